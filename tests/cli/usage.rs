//! Flags that need no specification, and flags that are wrong.

use insta::assert_snapshot;

use crate::support::{Project, SOUND};

#[test]
fn version() {
    let outcome = Project::new().run("--version");
    assert_eq!(outcome.stdout, concat!("pant ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_eq!(outcome.status, 0);
}

#[test]
fn help() {
    assert_snapshot!(Project::new().run("--help").stdout);
}

#[test]
fn an_unknown_backend_is_refused_before_any_file_is_read() {
    assert_snapshot!(Project::new().run("--backend cobol absent.pant").complaints(2), @"pant: error: there is no backend `cobol` (hint: `pant --list-backends` lists them)");
}

#[test]
fn a_bad_option_is_named_and_gives_status_2() {
    let project = Project::new().with("a.pant", SOUND);
    for options in [
        "--colour",
        "--message-format xml",
        "--check --backend check",
        "--install-solver",
        "--steps 3",
        "--no-deadlock",
    ] {
        let complaints = project.run(&format!("{options} a.pant")).complaints(2);
        assert!(complaints.contains(options.split(' ').next().unwrap()), "{complaints}");
    }
}
