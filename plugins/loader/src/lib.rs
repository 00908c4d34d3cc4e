//! Finds plugins by their files' names, and loads one as a [`Backend`].

mod library;
mod search;

use std::path::Path;

use pant_ir::{Backend, Console, Diagnostic, Info, OutputFile, Request, Response, Status};
use pant_wire::Exporter;
use pant_wire::message::{self, Contents};

use library::PluginLibrary;
pub use search::{Candidate, SearchPath};

pub struct Plugin {
    library: PluginLibrary,
    info: Info,
}

impl Plugin {
    /// Runs the library's code, so the user must have named it.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let load = || {
            let library = PluginLibrary::open(path)?;
            let description = library.describe();
            let info: Info = serde_json::from_slice(&description).map_err(|error| {
                let start: String =
                    String::from_utf8_lossy(&description).chars().take(200).collect();
                format!("its description is malformed ({error}): {start}")
            })?;
            let is_word = |name: &str| {
                !name.is_empty()
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            };
            if let Some(name) = info
                .options
                .iter()
                .map(|option| &option.name)
                .chain([&info.name])
                .find(|name| !is_word(name))
            {
                return Err(format!("the name {name:?} is not letters, digits, `-` and `_`"));
            }
            Ok(Self { library, info })
        };
        load().map_err(|reason: String| {
            Diagnostic::error(
                "bad-plugin",
                format!("cannot load the plugin {}: {reason}", path.display()),
            )
        })
    }

    fn exchange(&self, request: &Request<'_>, console: &dyn Console) -> Result<Response, String> {
        let mut exporter = Exporter::new(request.program, request.module);
        let reply = self.library.run(&pant_wire::to_bytes(&exporter.request(request)));
        let message::Response { printed, files, diagnostics, status } =
            serde_json::from_slice(&reply).map_err(|error| error.to_string())?;
        let diagnostics = diagnostics.into_iter().map(
            |message::Diagnostic { severity, code, message, span, help }| {
                let span = span.map(|span| {
                    exporter.locate(span).ok_or(format!("the span {span:?} is not in the source"))
                });
                Ok(Diagnostic { severity, code, message, span: span.transpose()?, help })
            },
        );
        let mut diagnostics: Vec<_> = diagnostics.collect::<Result<_, String>>()?;
        let files = files.into_iter().map(|file| match file.contents {
            Contents::Text(text) => OutputFile { path: file.path, contents: text.into() },
            Contents::Bytes(contents) => OutputFile { path: file.path, contents },
        });
        if status != Status::Success && printed.is_empty() && diagnostics.is_empty() {
            diagnostics.push(Diagnostic::error(
                "plugin-failed",
                format!("the plugin `{}` failed without saying why", self.info.name),
            ));
        }
        if !printed.is_empty() {
            console.print(&printed);
        }
        // What a failed run made may be half of what it should be.
        Ok(Response {
            files: files.filter(|_| status == Status::Success).collect(),
            diagnostics,
            status,
        })
    }
}

impl Backend for Plugin {
    fn info(&self) -> Info {
        self.info.clone()
    }

    fn run(&self, request: &Request<'_>, console: &dyn Console) -> Response {
        self.exchange(request, console).unwrap_or_else(|reason| {
            let message =
                format!("the plugin `{}` gave a malformed response: {reason}", self.info.name);
            Response::refusal(Status::Failure, Diagnostic::error("bad-plugin", message))
        })
    }
}
