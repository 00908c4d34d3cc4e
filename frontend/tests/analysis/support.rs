//! Ways to run the frontend and read its results.

use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::{Source, Stage};

/// Documents named `1.pant`, `2.pant` and so on.
pub fn library(modules: &[impl AsRef<str>]) -> Sources {
    let numbered = modules.iter().zip(1..);
    Sources(numbered.map(|(text, n)| Source::new(format!("{n}.pant"), text.as_ref())).collect())
}

pub fn analyse_with(text: &str, mut modules: Sources, stage: Stage) -> Analysis {
    analyse(Source::new("main.pant", text), &mut modules, stage)
}

pub fn check(text: &str) -> Analysis {
    analyse_with(text, Sources::default(), Stage::Typed)
}

#[track_caller]
pub fn accepted(text: &str) -> Analysis {
    let analysis = check(text);
    assert_eq!(analysis.diagnostics, []);
    analysis
}

pub fn codes(analysis: &Analysis) -> Vec<&str> {
    analysis.diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
}
