//! A solver that is missing or misbehaves never leads to a verdict.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;

use crate::support::{CommandExt, Outcome, Project, SOUND, fakes};

const INTEGERS: &str = "n => Int.\nm => Int.\n---\nn > m.\nm > 5.\ncheck\nn > 6.\n";

/// Runs a check with a shell script for its solver.
fn with_solver(script: &str, arguments: &str) -> Outcome {
    let project = Project::new().with("a.pant", INTEGERS).with("script", script);
    // The script is read by a ready-made program, since one that was just written can be busy.
    let outcome = project
        .pant(&format!("--check a.pant {arguments} --solver"))
        .arg(fakes().join("scripted-z3"))
        .outcome();
    let verdicts =
        outcome.stdout.lines().filter(|line| line.starts_with("OK") || line.starts_with("FAIL"));
    assert_eq!(verdicts.count(), 0, "{}", outcome.stdout);
    Outcome { stdout: outcome.stdout.replace(fakes().to_str().unwrap(), "."), ..outcome }
}

/// A solver that answers the opening question properly, and each later one with `answer`.
fn answering(answer: &str, model: &str) -> String {
    format!(
        "answer=sat\nwhile read -r line; do case $line in\n\
        '(check-sat'*) echo \"$answer\"; answer='{answer}';;\n\
        '(get-value'*) echo '{model}';;\n\
        '(get-info'*) echo '(:reason-unknown \"incomplete\")';;\n\
        '(echo'*) echo '<end of reply>';;\nesac; done\n"
    )
}

#[track_caller]
fn failure(outcome: Outcome) -> String {
    assert_eq!((outcome.status, &*outcome.stderr), (1, ""), "{}", outcome.stdout);
    outcome.stdout
}

fn without_solvers(project: &Project) -> Outcome {
    project
        .pant("--check a.pant")
        .env("PATH", "")
        .env("XDG_DATA_HOME", project.path("data"))
        .env("HOME", project.path("home"))
        .outcome()
}

#[test]
fn a_finite_design_needs_no_solver() {
    let design = format!("{SOUND}#(each u: User, admin? u | u) * 2 < #User.\n");
    assert_eq!(without_solvers(&Project::new().with("a.pant", design)).status, 0);
}

#[test]
fn a_missing_solver_says_what_to_run() {
    assert_snapshot!(without_solvers(&Project::new().with("a.pant", INTEGERS)).complaints(2));
}

#[test]
fn a_named_solver_must_exist_and_be_a_program() {
    let project = Project::new().with("a.pant", SOUND).with("z3", "");
    fs::set_permissions(project.path("z3"), Permissions::from_mode(0o644)).unwrap();
    for name in ["yices", "./z3"] {
        let complaints = project.run(&format!("--check a.pant --solver {name}")).complaints(2);
        assert!(complaints.contains(&format!("the solver `{name}` was not found")), "{complaints}");
    }
}

#[test]
fn a_crash_is_an_error() {
    assert_snapshot!(failure(with_solver("echo 'out of memory' >&2; exit 3", "")));
}

#[test]
fn a_hang_is_a_timeout() {
    assert_snapshot!(failure(with_solver("sleep 60", "--timeout 0.1")));
}

#[test]
fn nonsense_is_an_error() {
    assert_snapshot!(failure(with_solver(&answering("banana", ""), "")));
    assert!(failure(with_solver(&answering("sat", "((|n@0| true))"), "")).starts_with("ERROR: "));
}

#[test]
fn a_solver_that_proves_anything_is_not_believed() {
    let script = answering("unsat", "").replace("answer=sat", "answer=unsat");
    assert!(failure(with_solver(&script, "")).lines().all(|line| line.starts_with("ERROR: ")));
}

#[test]
fn a_false_model_is_an_error() {
    assert_snapshot!(failure(with_solver(&answering("sat", "((|n@0| 1) (|m@0| 1))"), "")));
}

#[test]
fn giving_up_is_undecided() {
    assert_snapshot!(failure(with_solver(&answering("unknown", ""), "")));
}
