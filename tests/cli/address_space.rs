//! Runs under `ulimit -v`.
#![cfg(target_os = "linux")]

use crate::support::{COUNTER, CommandExt, Finished, Project, repository, shortest_lsp_session};

const GIGABYTE: &str = "ulimit -v 1000000";

fn limited(project: &Project, arguments: &str) -> Finished {
    project.pant_after(GIGABYTE, arguments).outcome()
}

#[test]
fn each_command_does_the_same_in_a_gigabyte() {
    let faulty =
        std::fs::read(repository().join("tests/cases/systems/ring-buffer-bug.pant")).unwrap();
    let project =
        Project::new().with("s/a.pant", COUNTER).with("s/b.pant", faulty).with("log", "{}");
    for arguments in [
        "s",
        "--check s/a.pant",
        "--check s --out-dir results",
        "--simulate 100 s/a.pant",
        "--trace log s/a.pant",
        "--backend html --out-dir site s",
    ] {
        assert_eq!(limited(&project, arguments), project.run(arguments), "{arguments}");
    }
}

#[test]
fn the_language_server_answers_in_a_gigabyte() {
    let outcome =
        Project::new().pant_after(GIGABYTE, "--lsp").typing(&shortest_lsp_session()).outcome();
    assert!(outcome.status == 0 && outcome.stdout.contains("hoverProvider"), "{outcome:?}");
}

#[test]
fn deep_input_is_checked_or_refused_and_never_overflows_the_stack() {
    let sum = |terms| format!("n => Int.\n---\n{} >= 0.\n", vec!["n"; terms].join(" + "));
    let project = Project::new().with("deep.pant", sum(20_000)).with("deepest.pant", sum(199_000));
    assert_eq!(limited(&project, "--check deep.pant").status, 0);
    limited(&project, "deepest.pant").assert_silent_success();
    let Finished { status, stderr, .. } = limited(&project, "--check deepest.pant");
    // Without optimisation, frames are nine times as large.
    assert_eq!(
        (status, stderr.contains("ulimit -v")),
        if cfg!(debug_assertions) { (2, true) } else { (0, false) }
    );
}

#[test]
fn a_recursion_that_outgrows_the_stack_is_incomplete() {
    let step = format!("f (k - 1){}", " + 0".repeat(40));
    let text = format!("f k: Nat0 => Int.\n---\nf k = (cond k = 0 => 0, true => {step}).\n");
    let outcome = limited(&Project::new().with("a.pant", text), "--eval 'f 19000' a.pant");
    assert_eq!((outcome.status, &*outcome.stderr), (3, ""));
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    let project = Project::new().with("a.pant", COUNTER);
    let outcome = project.pant_after("ulimit -v 150000", "--check a.pant").outcome();
    assert!(outcome.complaints(2).starts_with("pant: error: cannot start a thread: "));
    // There is room for the main thread's stack, and not for a worker's of the same size.
    let wide = format!("{COUNTER}{}", "n' > n.\n".repeat(70_000));
    let project = project.with("b.pant", wide);
    let outcome = project.pant_after("ulimit -v 330000", "--check b.pant").outcome();
    assert!(outcome.complaints(2).starts_with("pant: error: cannot start a thread: "));
}
