//! Results for continuous integration: `--message-format json`, `--junit` and `--quiet`.

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::Value;

use crate::support::{COUNTER, MISSPELT, Project, PublishedSchema};

const LAMP: &str = "Lamp.\nlit? l: Lamp => Bool.\n---\nall l: Lamp | ~lit? l.\ninitially all l: Lamp | ~lit? l.\n\
    where\n~> Light <one> & \"go\"\u{1} @ l: Lamp.\n---\nlit?' = lit?[l |-> true].\n";

fn project() -> Project {
    Project::new()
        .with("lamp.pant", LAMP)
        .with("bad.pant", MISSPELT)
        .with("good.pant", COUNTER)
        .with("empty.pant", "D.\n---\n")
}

#[test]
fn every_json_line_fits_the_schema() {
    let outcome =
        project().run("--check --message-format json lamp.pant bad.pant empty.pant absent.pant");
    assert_eq!((outcome.status, &*outcome.stderr), (1, ""));
    let schema = PublishedSchema::named("message");
    let lines = outcome.stdout.lines().map(|line| {
        let mut message: Value = serde_json::from_str(line).unwrap();
        schema.check(&message).unwrap();
        message.as_object_mut().unwrap().remove("time");
        format!("{message}\n")
    });
    assert_snapshot!(lines.collect::<String>());
}

#[test]
fn json_diagnostics_keep_out_of_a_document() {
    let complaints = project().run("--markdown --message-format json absent.pant").complaints(1);
    assert!(complaints.starts_with(r#"{"type":"diagnostic","#), "{complaints}");
}

#[test]
fn a_junit_report_has_every_claim_and_every_error() {
    let project = project();
    assert_eq!(project.run("--check --quiet --junit out/report.xml lamp.pant bad.pant").status, 1);
    let report = project.read("out/report.xml");
    let mut reader = quick_xml::Reader::from_str(&report);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    let mut pieces = report.split(" time=\"");
    let first = pieces.next().unwrap().to_owned();
    assert_snapshot!(pieces.fold(first, |text, piece| text + piece.split_once('"').unwrap().1));
}

#[test]
fn quiet_prints_only_what_is_not_ok() {
    let project = project();
    project.run("--check --quiet good.pant empty.pant").assert_silent_success();
    let all = project.run("--check lamp.pant").stdout;
    let faults: String = all
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("OK: ") && !line.starts_with("Summary: "))
        .collect();
    assert!(faults.starts_with("FAIL: "));
    assert_eq!(
        project.run("--check -q good.pant lamp.pant").stdout,
        format!("==> lamp.pant <==\n{faults}")
    );
}

#[test]
fn a_junit_report_replaces_neither_an_input_nor_an_import() {
    let files = [
        ("top.pant", "module TOP.\nimport BASE.\nE.\n---\n"),
        ("base.pant", "module BASE.\nD.\n---\n"),
    ];
    let project =
        files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    for (name, text) in files {
        let complaints = project.run(&format!("--check -q --junit {name} top.pant")).complaints(1);
        assert_eq!(complaints, format!("pant: error: writing {name} would replace an input\n"));
        assert_eq!(project.read(name), text);
    }
}

/// The names of the cases, in alphabetical order, and how many fail.
fn junit_cases(project: &Project, arguments: &str) -> (Vec<String>, usize) {
    project.run(&format!("--junit report.xml {arguments}"));
    let report = project.read("report.xml");
    let names = report.split("<testcase ").skip(1).map(|case| case.split('"').nth(3).unwrap());
    (names.map(String::from).sorted().collect(), report.matches("<failure ").count())
}

#[test]
fn junit_names_outlast_a_new_verdict_and_a_moved_line() {
    let cases = |text: &str| junit_cases(&Project::new().with("a.pant", text), "--check a.pant");
    let (names, failures) = cases(COUNTER);
    assert_eq!(failures, 0);
    assert_eq!(cases(&format!("\n\n{}", COUNTER.replace("n + 1", "n - 1"))), (names, 1));
}

#[test]
fn junit_tells_apart_claims_that_are_written_alike() {
    let project = Project::new().with("a.pant", "n => Nat.\n---\nn > 1.\ncheck\nn > 0.\nn > 0.\n");
    let (names, _) = junit_cases(&project, "--check a.pant");
    assert!(names.iter().all_unique(), "{names:?}");
    assert!(names.contains(&"Goal &apos;n &gt; 0&apos; is entailed (2)".into()), "{names:?}");
}

#[test]
fn junit_has_a_case_for_each_log() {
    let project = Project::new()
        .with("a.pant", COUNTER)
        .with("good.jsonl", "{\"state\": {\"n\": 0}}\n")
        .with("bad.jsonl", "{\"state\": {\"n\": 1}}\n");
    let (names, failures) = junit_cases(&project, "a.pant --trace good.jsonl --trace bad.jsonl");
    assert_eq!(names, ["Log &apos;bad.jsonl&apos;", "Log &apos;good.jsonl&apos;"]);
    assert_eq!(failures, 1);
}
