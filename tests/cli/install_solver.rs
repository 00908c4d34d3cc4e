//! `--install-solver`, against a fake Python.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use insta::assert_snapshot;

use crate::support::{CommandExt, Project, fakes};

const Z3: &str = if cfg!(target_os = "macos") {
    "Library/Application Support/pant/solvers/z3"
} else {
    ".local/share/pant/solvers/z3"
};

fn install(project: &Project) -> Command {
    let mut command = project.pant("--install-solver");
    command.env("PATH", fakes()).env("HOME", project.path("")).env_remove("XDG_DATA_HOME");
    command
}

fn installed(project: &Project) -> Vec<PathBuf> {
    let entries = fs::read_dir(project.path(Z3).parent().unwrap()).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// The message for a fault, which must leave an earlier z3 as it was.
fn failure(variable: &str, value: &str) -> String {
    let project = Project::new().with(Z3, "earlier");
    let complaints = install(&project).env(variable, value).outcome().complaints(2);
    assert_eq!(installed(&project), [project.path(Z3)]);
    assert_eq!(fs::read_to_string(project.path(Z3)).unwrap(), "earlier");
    complaints
}

#[test]
fn only_the_executable_of_the_pinned_wheel_is_kept() {
    let project = Project::new();
    let z3 = project.path(Z3);
    let outcome = install(&project).outcome();
    assert_eq!(outcome.stdout, format!("Installed z3 5.5.0 as {}\n", z3.display()));
    assert_eq!((outcome.status, installed(&project)), (0, vec![z3]));
    let arguments = fs::read_to_string(project.path("pip-arguments")).unwrap();
    assert!(arguments.contains(" --only-binary=:all: "), "{arguments}");
    assert!(arguments.contains(" z3-solver==5.5.0.0 "), "{arguments}");
}

#[test]
fn a_broken_z3_is_replaced_and_a_working_one_needs_no_download() {
    let project = Project::new().with(Z3, "broken");
    assert_eq!(install(&project).outcome().status, 0);
    let again = install(&project).env("FAULT", "offline").outcome();
    assert!(again.status == 0 && again.stdout.contains("already"), "{again:?}");
}

#[test]
fn a_pip_py_in_the_working_directory_is_never_run() {
    let project = Project::new().with("pip.py", "");
    assert_eq!(install(&project).outcome().status, 0);
    assert!(!project.path("ran-pip.py").exists());
}

#[test]
fn without_python() {
    assert_snapshot!(failure("PATH", "absent"), @"pant: error: installing z3 needs Python, and neither `python3` nor `python` is on PATH (hint: install Python 3, or put a z3 from your package manager on PATH)");
}

#[test]
fn without_pip() {
    assert_snapshot!(failure("FAULT", "no-pip"), @"pant: error: installing z3 needs pip, and `python3` does not have it (hint: run `python3 -m ensurepip`, or put a z3 from your package manager on PATH)");
}

#[test]
fn when_pip_fails() {
    assert_snapshot!(failure("FAULT", "offline"), @"pant: error: pip could not install z3-solver==5.5.0.0 (hint: put a z3 from your package manager on PATH)");
}

#[test]
fn when_the_wheel_has_no_executable() {
    assert_snapshot!(failure("FAULT", "no-executable"), @"pant: error: z3-solver==5.5.0.0 holds no z3 that runs on this system (hint: put a z3 from your package manager on PATH)");
}
