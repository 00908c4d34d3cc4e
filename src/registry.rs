//! The backends that `pant` knows, and the choice of one.

use pant_ir::{Backend, Diagnostic, Info, Options};

fn built_in() -> Vec<Box<dyn Backend>> {
    vec![
        Box::new(pant_check::Check),
        Box::new(pant_markdown::Markdown::default()),
        Box::new(pant_html::Html),
        Box::new(pant_json::Json),
        Box::new(pant_format::Format),
        Box::new(pant_normalize::Normalize),
        Box::new(pant_ast::Ast),
    ]
}

/// The backend of that name, if one is named, provided that it takes all the options.
pub fn select(
    name: Option<&str>,
    options: &Options,
) -> Result<Option<Box<dyn Backend>>, Diagnostic> {
    let backend = name.map(find).transpose()?;
    let accepted = |key: &str| backend.as_ref().is_some_and(|backend| takes(&backend.info(), key));
    match options.0.iter().find(|(key, _)| !accepted(key)) {
        Some((key, _)) => Err(misplaced_option(key, name)),
        None => Ok(backend),
    }
}

/// The text of `--list-backends`.
pub fn listing() -> String {
    let mut rows = Vec::new();
    for Info { name, description, options, .. } in infos() {
        rows.push((name, description));
        rows.extend(options.into_iter().map(|it| (format!("  --{}", it.name), it.description)));
    }
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter().map(|(name, description)| format!("{name:width$}  {description}\n")).collect()
}

fn infos() -> impl Iterator<Item = Info> {
    built_in().into_iter().map(|backend| backend.info())
}

fn takes(info: &Info, key: &str) -> bool {
    info.options.iter().any(|option| option.name == key)
}

fn find(name: &str) -> Result<Box<dyn Backend>, Diagnostic> {
    built_in().into_iter().find(|backend| backend.info().name == name).ok_or_else(|| {
        Diagnostic::error("unknown-backend", format!("there is no backend `{name}`"))
            .help("`pant --list-backends` lists them")
    })
}

fn misplaced_option(key: &str, chosen: Option<&str>) -> Diagnostic {
    let message = match chosen {
        Some(name) => format!("the backend `{name}` has no option `--{key}`"),
        None => format!("`--{key}` has no effect on type-checking"),
    };
    let help = infos()
        .find(|info| takes(info, key))
        .map(|owner| format!("it goes with `--backend {}`", owner.name));
    Diagnostic { help, ..Diagnostic::error("unknown-option", message) }
}
