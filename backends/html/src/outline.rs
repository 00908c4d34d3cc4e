//! The titles and ids of a module's chapters.

use pant_ir::{Chapter, Module, Program};
use rustc_hash::FxHashMap;

pub struct Heading<'a> {
    pub chapter: &'a Chapter,
    /// Counts from 1.
    pub number: usize,
    /// The label of the chapter's action, unless that is missing or empty.
    pub label: Option<&'a str>,
    /// Letters, digits and hyphens.
    pub id: String,
}

/// A chapter with an action is named after it, so that links to it outlive a new chapter.
pub fn headings<'a>(program: &'a Program, module: &'a Module) -> Vec<Heading<'a>> {
    let mut uses = FxHashMap::default();
    let heading = |(chapter, number)| {
        let label = program.action_of(chapter).map(|action| program.decl_name(action));
        let label = label.filter(|label| !label.is_empty());
        let id = match label.map(slug) {
            None => format!("chapter-{number}"),
            Some(slug) => match *uses.entry(slug.clone()).and_modify(|n| *n += 1).or_insert(1) {
                1 => format!("action-{slug}"),
                // No slug has two hyphens in a row.
                repeat => format!("action-{slug}--{repeat}"),
            },
        };
        Heading { chapter, number, label, id }
    };
    module.chapters.iter().zip(1..).map(heading).collect()
}

fn slug(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
