//! The formatter, from source text to source text.

mod generated;
mod laws;
mod layout;
mod regrouped;

use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::{Source, Stage};

fn parse(text: &str) -> Analysis {
    let analysis = analyse(Source::new("test.pant", text), &mut Sources::default(), Stage::Parsed);
    assert_eq!(analysis.diagnostics, [], "in\n{text}");
    analysis
}

fn format(text: &str, width: usize) -> String {
    let Analysis { program, module, .. } = parse(text);
    pant_format::format(&program, module, width)
}
