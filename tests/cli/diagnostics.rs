//! Diagnostics through a pipe, and the exit statuses that go with them.

use insta::assert_snapshot;

use crate::support::{CommandExt, MISSPELT, Project, SOUND, closed_pipe};

#[test]
fn every_error_is_one_line_with_its_hint() {
    let project = Project::new().with("a.pant", format!("{MISSPELT}\t#User = true.\n"));
    assert_snapshot!(project.run("a.pant").complaints(1), @"
    a.pant:4:16: error: undefined variable or rule `admni?` (hint: did you mean `admin?`?)
    a.pant:5:10: error: type mismatch: expected `Nat0`, found `Bool`
    ");
}

#[test]
fn a_warning_is_still_a_success() {
    let project = Project::new().with("a.pant", "fee member: Bool => Nat.\n---\n");
    assert_snapshot!(project.run("a.pant").complaints(0), @"a.pant:1:1: warning: parameter `member` of `fee` has type `Bool` (hint: two declarations, or a rule that returns `Bool`, often read better)");
}

#[test]
fn the_status_is_the_worst_among_the_files() {
    let project = Project::new().with("good.pant", SOUND).with("bad.pant", MISSPELT);
    assert_eq!(project.run("good.pant bad.pant").status, 1);
    assert_eq!(project.run("bad.pant good.pant").status, 1);
}

#[test]
fn control_characters_in_names_and_labels_are_escaped() {
    let name = "two\nlines.pant";
    let project = Project::new().with(name, "~> Clear\u{1b}[2J\r\u{9b}\u{2028}it.\nUser.\n---\n");
    assert_snapshot!(project.pant("").arg(name).outcome().complaints(1), @r"two\nlines.pant:1:1: error: action `Clear\u{1b}[2J\r\u{9b}\u{2028}it` must be the last declaration of its head");
}

#[test]
fn a_closed_pipe_does_not_change_the_verdict() {
    let project = Project::new().with("a.pant", MISSPELT);
    assert_eq!(project.pant("a.pant").stderr(closed_pipe()).outcome().complaints(1), "");
}
