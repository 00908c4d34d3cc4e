//! The samples and the manual's code are sound.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::support::{CommandExt, Finished, Project, pant_in, repository};

pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

pub fn blocks_in(markdown: &str, wanted: &str) -> Vec<String> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                open = (&*language == wanted).then(String::new);
            }
            Event::Text(text) => open.iter_mut().for_each(|block| block.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

#[test]
fn every_sample_type_checks_without_a_warning() {
    let samples = files_under(&repository().join("samples"), "pant");
    assert!(!samples.is_empty());
    pant_in(repository(), "").args(samples).outcome().assert_silent_success();
}

#[test]
fn the_tour_and_the_systems_are_fully_verified() {
    let samples = files_under(&repository().join("samples"), "pant");
    let sound = samples.iter().filter(|path| !path.parent().unwrap().ends_with("smt-examples"));
    let outcome = pant_in(repository(), "--check --strict").args(sound).outcome();
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn each_faulty_sample_has_the_one_fault_that_it_is_named_for() {
    for (name, fault) in [
        ("contradiction", "postconditions are contradictory"),
        ("dead-operation", "is unreachable"),
        ("invariant-violation", "(reachable from initial state)"),
        ("underspecified", "may be violated by action"),
    ] {
        let arguments = format!("--check samples/smt-examples/{name}.pant");
        let Finished { status, stdout, stderr } = pant_in(repository(), &arguments).outcome();
        let is_fault =
            |line: &&str| !["OK: ", "Summary: ", " "].iter().any(|it| line.starts_with(it));
        let faults: Vec<_> = stdout.lines().filter(is_fault).collect();
        assert!(matches!(faults[..], [only] if only.contains(fault)), "{name}: {stdout}{stderr}");
        assert_eq!(status, 1);
    }
}

#[test]
fn the_tutorial_finds_its_fault_and_fixes_it() {
    let blocks = |language| blocks_in(include_str!("../../docs/tutorial.md"), language);
    let faulty = [blocks("pant"), blocks("pant continued")].concat().join("\n");
    let diff = blocks("diff").remove(0);
    let (old, new) = diff[1..].trim_end().split_once("\n+").unwrap();
    let fixed = faulty.replace(old, new);
    for ((text, status), shown) in [(faulty, 1), (fixed, 0)].into_iter().zip(blocks("text")) {
        let outcome = Project::new().with("lending.pant", text).run("--check lending.pant");
        assert!(outcome.status == status && outcome.stdout.contains(&shown), "{outcome:?}");
    }
}

#[test]
fn the_examples_of_checking_print_what_the_manual_shows() {
    let blocks = |language| blocks_in(include_str!("../../docs/checking.md"), language);
    for (text, shown) in blocks("pant").into_iter().zip(blocks("text")) {
        let report = Project::new().with("till.pant", text).run("--check till.pant").stdout;
        assert!(report.contains(&shown), "{report}");
    }
}

/// A block may import the samples.
#[test]
fn every_pant_block_in_the_manual_type_checks_without_a_warning() {
    let mut pages = files_under(&repository().join("docs"), "md");
    pages.push(repository().join("README.md"));
    let mut checked = 0;
    for page in pages {
        for block in blocks_in(&fs::read_to_string(&page).unwrap(), "pant") {
            let outcome = pant_in(repository(), "--module-path samples").typing(&block).outcome();
            assert_eq!(outcome, Finished::default(), "in {}:\n{block}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}
