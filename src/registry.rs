//! The backends that `pant` knows, and the choice of one.

use std::path::Path;

use itertools::Itertools;
use pant_check::{Check, Scripts};
use pant_interface::{ResultSink, Verifier};
use pant_ir::{Backend, Diagnostic, Info, Options, Request, Response, Severity};
use pant_loader::{Plugin, SearchPath};
use pant_rac::{Log, Rac};

use crate::cli::Cli;
use crate::render::printable;
use crate::terminal::Terminal;

type OpenLog = fn(&str) -> Box<dyn Log>;

pub const CHECK: Check = Check;
pub const RAC: Rac<OpenLog> = Rac(crate::logs::named);

/// A backend, and whether it has results to give as data.
pub enum Registered {
    Verifier(Box<dyn Verifier>),
    Other(Box<dyn Backend>),
}

impl Registered {
    pub fn info(&self) -> Info {
        match self {
            Self::Verifier(verifier) => verifier.info(),
            Self::Other(backend) => backend.info(),
        }
    }

    pub fn run(&self, request: &Request<'_>, sink: &dyn ResultSink) -> Response {
        match self {
            Self::Verifier(verifier) => verifier.verify(request, sink),
            Self::Other(backend) => backend.run(request, sink),
        }
    }
}

fn built_in() -> Vec<Registered> {
    use Registered::{Other, Verifier};
    vec![
        Verifier(Box::new(CHECK)),
        Other(Box::new(Scripts::Z3)),
        Other(Box::new(Scripts::CVC5)),
        Verifier(Box::new(RAC)),
        Other(Box::new(pant_markdown::Markdown::default())),
        Other(Box::new(pant_html::Html)),
        Other(Box::new(pant_json::Json)),
        Other(Box::new(pant_format::Format)),
        Other(Box::new(pant_normalize::Normalize)),
        Other(Box::new(pant_ast::Ast)),
        Other(Box::new(pant_wire::Ir)),
    ]
}

fn built_in_named(name: &str) -> Option<Registered> {
    built_in().into_iter().find(|backend| backend.info().name == name)
}

pub fn is_built_in(name: &str) -> bool {
    built_in_named(name).is_some()
}

/// The backend that the command line names, if any, provided that it takes all the options.
pub fn select(cli: &Cli, options: &Options) -> Result<Option<Registered>, Diagnostic> {
    // The language server passes its options on to `--check`.
    let name = if cli.lsp { Some("check") } else { cli.backend_name() };
    let backend: Option<Registered> = match (name.and_then(built_in_named), &cli.plugin, name) {
        (Some(backend), ..) => Some(backend),
        (None, Some(path), _) => Some(Registered::Other(Box::new(load(path, name)?))),
        (None, None, Some(name)) => Some(Registered::Other(Box::new(find(cli, name)?))),
        (None, None, None) => None,
    };
    let info = backend.as_ref().map(|backend| backend.info());
    match options.0.iter().find(|(key, _)| !info.as_ref().is_some_and(|info| takes(info, key))) {
        Some((key, _)) => Err(misplaced_option(key, info.as_ref())),
        None => Ok(backend),
    }
}

/// The text of `--list-backends`. A library that is no usable plugin gets a warning.
pub fn listing(cli: &Cli, terminal: &Terminal) -> String {
    let search = SearchPath::new(&cli.plugin_path);
    let found = search.candidates().map(|candidate| {
        let plugin = match built_in_named(&candidate.name) {
            Some(_) => Err(impostor(&candidate.path, &candidate.name)),
            None => load(&candidate.path, Some(&candidate.name)),
        };
        (candidate.path, plugin)
    });
    let plugins = cli
        .plugin
        .iter()
        .map(|path| (path.clone(), load(path, None)))
        .chain(found)
        .filter_map(|(path, plugin)| {
            let warn = |problem| {
                terminal.report(&Diagnostic { severity: Severity::Warning, ..problem }, None)
            };
            let info = plugin.map_err(warn).ok()?.info();
            Some(Info { description: format!("{} ({})", info.description, path.display()), ..info })
        });
    let mut rows = Vec::new();
    for Info { name, description, options, .. } in
        built_in().iter().map(|backend| backend.info()).chain(plugins)
    {
        rows.push((name, description));
        rows.extend(options.into_iter().map(|it| (format!("  -O {}", it.name), it.description)));
    }
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter()
        .map(|(name, description)| format!("{name:width$}  {}\n", printable(description)))
        .collect()
}

fn find(cli: &Cli, name: &str) -> Result<Plugin, Diagnostic> {
    let search = SearchPath::new(&cli.plugin_path);
    let candidate =
        search.candidates().find(|candidate| candidate.is_named(name)).ok_or_else(|| {
            Diagnostic::error("unknown-backend", format!("there is no backend `{name}`"))
                .help("`pant --list-backends` lists them")
        })?;
    load(&candidate.path, Some(name))
}

fn load(path: &Path, expected: Option<&str>) -> Result<Plugin, Diagnostic> {
    let plugin = Plugin::load(path)?;
    let name = plugin.info().name;
    if is_built_in(&name) {
        return Err(impostor(path, &name));
    }
    match expected.filter(|expected| expected.replace('_', "-") != name.replace('_', "-")) {
        Some(expected) => Err(Diagnostic::error(
            "bad-plugin",
            format!("{} holds the backend `{name}`, not `{expected}`", path.display()),
        )),
        None => Ok(plugin),
    }
}

fn impostor(path: &Path, name: &str) -> Diagnostic {
    Diagnostic::error(
        "bad-plugin",
        format!(
            "the plugin {} cannot take the name of the built-in backend `{name}`",
            path.display()
        ),
    )
}

fn takes(info: &Info, key: &str) -> bool {
    info.options.iter().any(|option| option.name == key)
}

fn misplaced_option(key: &str, chosen: Option<&Info>) -> Diagnostic {
    let message = match chosen {
        Some(info) => format!("the backend `{}` has no option `{key}`", info.name),
        None => format!("`--{key}` has no effect on type-checking"),
    };
    let owner = built_in().iter().map(|backend| backend.info()).find(|info| takes(info, key));
    let own = chosen.filter(|info| !info.options.is_empty());
    let help =
        owner.map(|owner| format!("it goes with `--backend {}`", owner.name)).or_else(|| {
            own.map(|info| {
                format!(
                    "its options are {}",
                    info.options.iter().map(|option| &option.name).join(", ")
                )
            })
        });
    Diagnostic { help, ..Diagnostic::error("unknown-option", message) }
}
