//! Answers the requests of `js/core.ts`, which come and go as JSON through [`exports`].

mod exports;

use std::collections::BTreeMap;

use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::{
    Backend, Diagnostic, Location, Options, Request, Severity, Source, Stage, Transcript,
};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WasmTask {
    Check,
    Parse,
    Format,
    Markdown,
    Html,
    Json,
}

#[derive(Deserialize)]
struct WasmRequest {
    task: WasmTask,
    text: String,
    path: String,
    /// Texts by their paths.
    imports: BTreeMap<String, String>,
    options: Vec<(String, String)>,
}

#[derive(Serialize)]
struct WasmResponse<'a> {
    output: Option<String>,
    diagnostics: Vec<WasmDiagnostic<'a>>,
}

#[derive(Serialize)]
struct WasmDiagnostic<'a> {
    severity: Severity,
    code: &'a str,
    message: &'a str,
    help: Option<&'a str>,
    position: Option<Location<'a>>,
}

impl WasmTask {
    fn backend(&self) -> Option<Box<dyn Backend>> {
        Some(match self {
            Self::Check => return None,
            Self::Parse => Box::new(pant_ast::Ast),
            Self::Format => Box::new(pant_format::Format),
            Self::Markdown => Box::new(pant_markdown::Markdown::default()),
            Self::Html => Box::new(pant_html::Html),
            Self::Json => Box::new(pant_json::Json),
        })
    }
}

/// Node leaves a byte-order mark in the text that it reads.
fn source((path, text): (String, String)) -> Source {
    Source::new(path, text.strip_prefix('\u{feff}').unwrap_or(&text))
}

fn answer(question: &[u8]) -> serde_json::Result<Vec<u8>> {
    let WasmRequest { task, text, path, imports, options } = serde_json::from_slice(question)?;
    let (backend, options) = (task.backend(), Options(options));
    let stage = backend.as_ref().map_or(Stage::Typed, |backend| backend.info().stage);
    let mut imports = Sources(imports.into_iter().map(source).collect());
    let Analysis { program, module, mut diagnostics } =
        analyse(source((path, text)), &mut imports, stage);

    let is_sound = diagnostics.iter().all(|it| it.severity != Severity::Error);
    let output = backend.filter(|_| is_sound).and_then(|backend| {
        let response =
            backend.run(&Request::new(&program, module, &options), &Transcript::default());
        diagnostics.extend(response.diagnostics);
        String::from_utf8(response.files.into_iter().next()?.contents).ok()
    });
    let problems = diagnostics.iter().map(|Diagnostic { severity, code, message, span, help }| {
        WasmDiagnostic {
            severity: *severity,
            code,
            message,
            help: help.as_deref(),
            position: span.map(|span| program.location(span)),
        }
    });
    serde_json::to_vec(&WasmResponse { output, diagnostics: problems.collect() })
}
