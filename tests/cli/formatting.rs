//! `--format --write` and `--format --diff`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use insta::assert_snapshot;

use crate::support::{CommandExt, Project, pant_in, repository};

const LOOSE: &str = "n=>Nat. --- n  >  true. // Ill-typed.\n";
const TIDY: &str = "n => Nat.\n\n---\n\nn > true. // Ill-typed.\n";

#[test]
fn writing_keeps_permissions_and_links() {
    let project = Project::new().with("real/a.pant", LOOSE);
    fs::set_permissions(project.path("real/a.pant"), Permissions::from_mode(0o640)).unwrap();
    symlink("real/a.pant", project.path("link.pant")).unwrap();
    project.run("--format --write link.pant").assert_silent_success();
    assert!(project.path("link.pant").is_symlink());
    assert_eq!((project.files_in("real").len(), &*project.read("real/a.pant")), (1, TIDY));
    assert_eq!(fs::metadata(project.path("real/a.pant")).unwrap().mode() & 0o777, 0o640);
}

#[test]
fn writing_leaves_tidy_and_unparsable_files_alone() {
    let project = Project::new().with("a.pant", "n =>").with("b.pant", LOOSE).with("c.pant", TIDY);
    let identities =
        || ["a.pant", "c.pant"].map(|name| fs::metadata(project.path(name)).unwrap().ino());
    let before = identities();
    assert!(project.run("--format --write .").complaints(1).starts_with("./a.pant:1:5: error: "));
    assert_eq!((identities(), &*project.read("b.pant")), (before, TIDY));
}

#[test]
fn a_diff_fails_only_when_a_file_would_change() {
    let project = Project::new().with("a.pant", LOOSE).with("b.pant", TIDY);
    project.run("--format --diff b.pant").assert_silent_success();
    let outcome = project.run("--format --diff a.pant b.pant");
    assert_eq!((outcome.status, &*project.read("a.pant")), (1, LOOSE));
    assert_snapshot!(outcome.stdout);
}

#[test]
fn only_a_formatted_file_is_written_in_place() {
    let project = Project::new().with("a.pant", LOOSE);
    assert!(project.run("--json --write a.pant").complaints(2).contains("goes with `--format`"));
    assert!(project.run("--format --write").complaints(2).contains("standard input"));
}

#[test]
fn the_samples_are_formatted() {
    pant_in(repository(), "--format --diff samples").outcome().assert_silent_success();
}
