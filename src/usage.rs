//! Refuses a command line of which some part would have no effect.

use std::ffi::OsString;

use itertools::Itertools;
use pant_interface::Repetition;
use pant_ir::Diagnostic;

use crate::cli::{Cli, declared};
use crate::files::real_path;
use crate::registry;

pub fn check(cli: &Cli) -> Result<(), Diagnostic> {
    for (flag, values) in &cli.given {
        if let Some(place) = proper_place(cli, flag) {
            return Err(misuse(format!("`--{flag}` has no effect here"))
                .help(format!("it goes with {place}")));
        }
        agree(flag, values)?;
    }
    // A plugin is handed every value of its options, and decides for itself.
    if cli.lsp || cli.backend_name().is_some_and(registry::is_built_in) {
        let options = cli.backend_options();
        for (key, _) in &options.0 {
            agree(key, &options.all(key).map_into().collect_vec())?;
        }
    }
    match (&cli.checking.junit, [&cli.output.file, &cli.output.depfile]) {
        (Some(junit), others)
            if others.into_iter().flatten().any(|it| real_path(it) == real_path(junit)) =>
        {
            Err(misuse(format!("two flags would both write {}", junit.display())))
        }
        _ => Ok(()),
    }
}

fn repetition(name: &str) -> Repetition {
    match declared::flags().find(|(_, flag)| flag.name == name) {
        Some((_, flag)) => flag.repetition,
        None if name == "template" => Repetition::Accumulates,
        None => Repetition::MustAgree,
    }
}

fn agree(flag: &str, values: &[OsString]) -> Result<(), Diagnostic> {
    match values.iter().all_equal_value() {
        Err(Some((first, second))) if repetition(flag) == Repetition::MustAgree => {
            Err(misuse(format!(
                "`--{flag}` takes one value, and is given both `{}` and `{}`",
                first.display(),
                second.display()
            )))
        }
        _ => Ok(()),
    }
}

/// What a flag goes with, if that is not this command line.
fn proper_place(cli: &Cli, flag: &str) -> Option<&'static str> {
    let (backend, options) = (cli.backend_name(), cli.backend_options());
    let reads_files = !cli.lsp && !cli.list_backends;
    let has_backend = reads_files && (backend.is_some() || cli.plugin.is_some());
    let has_results = reads_files && cli.verifies() && options.get("eval").is_none();
    let (fits, place) = match flag {
        // These choose what to do, and the parser lets only one of them through.
        "backend" | "check" | "markdown" | "json" | "ast" | "format" | "normalize" | "lsp"
        | "list-backends" | "print-man" | "print-completions" | "print-template"
        | "install-solver" => return None,
        "module-path" => (!cli.list_backends, "a specification or `--lsp`"),
        "message-format" => (!cli.lsp, "a specification or `--list-backends`"),
        "watch" => (reads_files, "a specification"),
        "plugin" => (
            !cli.lsp && !backend.is_some_and(registry::is_built_in),
            "`--list-backends`, or takes the place of a built-in backend",
        ),
        "plugin-path" => (
            cli.list_backends || cli.backend.is_some() && cli.plugin.is_none(),
            "`--backend NAME` or `--list-backends`",
        ),
        "output" | "out-dir" => (has_backend, "a backend, such as `--markdown`"),
        "depfile" => (
            cli.output.file.as_ref().is_none_or(|path| path.as_os_str() != "-"),
            "output to a file or a folder",
        ),
        "write" | "diff" => (backend == Some("format"), "`--format`"),
        "junit" => (has_results, "`--check`, `--trace` or `--simulate`"),
        "quiet" => (has_results || cli.lsp, "`--check`, `--trace` or `--simulate`"),
        "dump-smt" => (backend == Some("check") || cli.lsp, "`--check`"),
        // The registry refuses an option that the chosen backend does not list.
        _ if flag == "option" || options.get(flag).is_some() => (!cli.list_backends, "a backend"),
        _ => (false, "no command"),
    };
    (!fits).then_some(place)
}

pub fn misuse(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-option", message)
}
