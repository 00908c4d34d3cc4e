//! No output replaces a specification, or anything else that the run reads.

use std::os::unix::fs::symlink;

use crate::support::{COUNTER, Project, SOUND};

#[track_caller]
fn assert_spared(project: &Project, arguments: &str, file: &str, what: &str) {
    let before = project.read(file);
    let outcome = project.run(arguments);
    assert_ne!(outcome.status, 0, "{arguments}");
    assert!(outcome.stderr.contains(&format!("would replace {what}")), "{arguments}: {outcome:?}");
    assert_eq!(project.read(file), before, "{arguments}");
}

#[test]
fn a_specification_is_spared_though_it_is_no_input() {
    let project = Project::new().with("a.pant", SOUND).with("b.pant", COUNTER);
    symlink("a.pant", project.path("link")).unwrap();
    for flags in [
        "--check --junit a.pant",
        "--check --junit link",
        "--simulate 1 --junit a.pant",
        "--check -o a.pant",
        "--format -o a.pant",
        "--normalize n -o a.pant",
        "--json -o b.json --depfile a.pant",
    ] {
        assert_spared(&project, &format!("{flags} b.pant"), "a.pant", "a specification");
    }
}

#[test]
fn a_specification_is_spared_under_any_name() {
    for (flags, file, text) in [
        ("--format --out-dir out", "out/b.pant", "Half written"),
        ("--check --junit design", "design", SOUND),
        ("--json --out-dir out", "out/b.json", "module M.\nHalf written"),
        ("--simulate 1 --trace-out out", "out/b-001-run.itf.json", SOUND),
        ("--check --dump-smt out", "out/b-001-invariants.smt2", SOUND),
    ] {
        let project = Project::new().with("b.pant", COUNTER).with(file, text);
        assert_spared(&project, &format!("{flags} b.pant"), file, "a specification");
    }
}

#[test]
fn logs_and_templates_are_spared() {
    let project = Project::new().with("b.pant", COUNTER).with("t/doc.hbs", "Text.");
    let project = project.with("logs/one.jsonl", "{}").with("logs/two.jsonl", "{}");
    for (flags, file) in [
        ("--trace logs/one.jsonl --trace logs/two.jsonl --junit", "logs/one.jsonl"),
        ("--trace logs -o", "logs/two.jsonl"),
        ("--eval 1 --state logs/one.jsonl -o", "logs/one.jsonl"),
        ("--markdown --template t -o", "t/doc.hbs"),
    ] {
        assert_spared(&project, &format!("{flags} {file} b.pant"), file, "an input");
    }
}

#[test]
fn earlier_output_is_replaced() {
    let project = Project::new().with("b.pant", COUNTER);
    let commands = ["--markdown -o b.md", "--format -o b.fmt", "--check -q --junit b.xml"];
    commands.iter().for_each(|it| project.run(&format!("{it} b.pant")).assert_silent_success());
    let project = project.with("b.pant", format!("{SOUND}check\n#User > 0.\n"));
    commands.iter().for_each(|it| project.run(&format!("{it} b.pant")).assert_silent_success());
    assert!(project.read("b.md").contains("admin?") && project.read("b.fmt").contains("admin?"));
}
