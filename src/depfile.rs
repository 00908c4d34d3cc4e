//! What each output was made from, in the syntax that make and ninja read.

use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::Itertools;
use pant_ir::{Diagnostic, Template};

use crate::destination::Product;

pub struct Rule<'a> {
    targets: Vec<PathBuf>,
    /// The input, all that it imports, and the templates.
    pub sources: Vec<&'a str>,
}

impl<'a> Rule<'a> {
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

pub fn text(rules: &[Rule<'_>]) -> Result<String, Diagnostic> {
    let (mut text, mut all_sources) = (String::new(), IndexSet::new());
    for rule in rules.iter().filter(|rule| !rule.targets.is_empty()) {
        let targets: Vec<_> =
            rule.targets.iter().map(|path| escaped(&path.to_string_lossy())).try_collect()?;
        let sources: Vec<_> = rule.sources.iter().map(|path| escaped(path)).try_collect()?;
        text += &format!("{}: {}\n", targets.join(" "), sources.join(" "));
        all_sources.extend(sources);
    }
    // With a rule of its own, a source that has since been deleted does not stop make.
    text.extend(all_sources.into_iter().map(|source| source + ":\n"));
    Ok(text)
}

fn escaped(path: &str) -> Result<String, Diagnostic> {
    // These would end the rule or start a command, and the two tools agree on no escape for them.
    if path.contains(['\n', '\r', '\t', ';', '=', '|']) {
        return Err(Diagnostic::error(
            "unwritable-output",
            format!("a depfile cannot name {path:?}"),
        )
        .help("rename the file"));
    }
    Ok(path.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#").replace(':', "\\:"))
}
