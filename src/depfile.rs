//! What each output was made from, in the syntax that make and ninja read.

use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::Itertools;
use pant_ir::{Diagnostic, Template};

use crate::destination::Product;

pub struct MakeRule<'a> {
    targets: Vec<PathBuf>,
    /// The input, all that it imports, and the templates.
    sources: Vec<&'a str>,
}

impl<'a> MakeRule<'a> {
    pub fn new(targets: Vec<PathBuf>, product: &Product<'a>, templates: &'a [Template]) -> Self {
        let modules = product.program.with_imports(product.module).into_iter().rev();
        let files =
            modules.filter(|&module| module != product.module || product.input.path.is_some());
        let files = files.map(|module| &*product.program[module].source.path);
        Self {
            targets,
            sources: files.chain(templates.iter().map(|template| &*template.path)).collect(),
        }
    }
}

pub fn text(rules: &[MakeRule<'_>]) -> Result<String, Diagnostic> {
    let (mut text, mut all_sources) = (String::new(), IndexSet::new());
    for rule in rules.iter().filter(|rule| !rule.targets.is_empty()) {
        let targets: Vec<_> = rule
            .targets
            .iter()
            .map(|path| escaped(&path.to_string_lossy()).map(as_target))
            .try_collect()?;
        let sources: Vec<_> = rule.sources.iter().map(|path| escaped(path)).try_collect()?;
        text += &format!("{}: {}\n", targets.join(" "), sources.join(" "));
        all_sources.extend(sources);
    }
    // With a rule of its own, a source that has since been deleted does not stop make.
    text.extend(all_sources.into_iter().map(|source| as_target(source) + ":\n"));
    Ok(text)
}

fn escaped(path: &str) -> Result<String, Diagnostic> {
    // Make has no escape for what would end the rule, start a command, group targets, or name an
    // archive's member or a home folder.
    let is_unwritable = path.contains(['\n', '\r', '\t', ';', '=', '|'])
        || path.ends_with([')', '&'])
        || path.trim_start_matches("./").starts_with("~/")
        || path.contains('\\') && !cfg!(windows);
    if is_unwritable {
        let message = format!("a depfile cannot name {path:?}");
        return Err(Diagnostic::error("unwritable-output", message).help("rename the file"));
    }
    let mut text = String::new();
    for character in path.chars() {
        match character {
            '$' => text.push('$'),
            ' ' | '#' | ':' | '*' | '?' | '[' => text.push('\\'),
            _ => {}
        }
        text.push(character);
    }
    Ok(text)
}

/// A `%` makes a pattern of a target, and is an ordinary character in a prerequisite.
fn as_target(escaped: String) -> String {
    escaped.replace('%', "\\%")
}
