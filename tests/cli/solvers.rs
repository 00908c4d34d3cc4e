//! A solver that is missing or misbehaves never leads to a verdict, and one that gives up is
//! followed by the next.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, Instant};

use insta::assert_snapshot;

use crate::support::{CommandExt, Finished, Project, SOUND, fakes};

const INTEGERS: &str = "n => Int.\nm => Int.\n---\nn > m.\nm > 5.\ncheck\nn > 6.\n";

/// Runs a check with a shell script for its solver.
fn with_solver(script: &str, arguments: &str) -> Finished {
    let project = Project::new().with("a.pant", INTEGERS).with("script", script);
    // The script is read by a ready-made program, since one that was just written can be busy.
    let outcome = project
        .pant(&format!("--check a.pant {arguments} --solver"))
        .arg(fakes().join("scripted-z3"))
        .outcome();
    let verdicts =
        outcome.stdout.lines().filter(|line| line.starts_with("OK") || line.starts_with("FAIL"));
    assert_eq!(verdicts.count(), 0, "{}", outcome.stdout);
    Finished { stdout: outcome.stdout.replace(fakes().to_str().unwrap(), "."), ..outcome }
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

/// The results of a check that must fail.
#[track_caller]
fn failure(outcome: Finished) -> String {
    assert_eq!((outcome.status, &*outcome.stderr), (1, ""), "{}", outcome.stdout);
    outcome.stdout.split_once("Summary: ").unwrap().0.into()
}

fn without_solvers(project: &Project) -> Finished {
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
fn a_false_model_is_an_error_in_a_runtime_check() {
    let script = answering("sat", "((|n@0| 1) (|m@0| 1))");
    let project = Project::new().with("a.pant", INTEGERS).with("script", script);
    let mut command = project.pant("a.pant --eval n>6 --rac-prover");
    let Finished { status, stdout, stderr } = command.arg(fakes().join("scripted-z3")).outcome();
    assert_eq!(status, 2, "{stdout}{stderr}");
    assert!(stderr.contains("model does not satisfy the specification"), "{stderr}");
}

#[test]
fn giving_up_is_undecided() {
    assert_snapshot!(failure(with_solver(&answering("unknown", ""), "")));
}

/// Runs `--solver auto` with a script for z3, and for cvc5 another or else the real one. Also says
/// whether cvc5's script was started.
fn with_fallback(z3: &str, cvc5: Option<&str>, arguments: &str) -> (Finished, bool) {
    let script =
        format!("case $1 in\n-smt2) {z3};;\n*) : >asked\n{};;\nesac\n", cvc5.unwrap_or("exit 1"));
    let project = Project::new().with("a.pant", INTEGERS).with("script", script);
    let fake = fakes().join("scripted-z3");
    let real = || pant_solvers::locate::find("cvc5").expect("cvc5 should be installed");
    fs::create_dir(project.path("bin")).unwrap();
    symlink(&fake, project.path("bin/z3")).unwrap();
    symlink(cvc5.map_or_else(real, |_| fake), project.path("bin/cvc5")).unwrap();
    let outcome = project
        .pant(&format!("--check a.pant {arguments}"))
        .env("PATH", format!("{}:/bin:/usr/bin", project.path("bin").display()))
        .env("XDG_DATA_HOME", project.path("data"))
        .env("HOME", project.path("home"))
        .outcome();
    (outcome, project.path("asked").exists())
}

#[track_caller]
fn assert_undecided(outcome: Finished, reason: &str) {
    let output = failure(outcome);
    assert!(output.contains(&format!("UNKNOWN: Entailed: n > 6 (reason: {reason})")), "{output}");
}

#[test]
fn what_z3_gives_up_on_goes_to_cvc5() {
    let (outcome, _) = with_fallback(&answering("unknown", ""), None, "--message-format json");
    assert_eq!(outcome.status, 0, "{}", outcome.stdout);
    assert!(outcome.stdout.contains("cvc5"), "{}", outcome.stdout);
}

#[test]
fn a_question_that_ran_into_a_limit_goes_no_further() {
    for reason in ["max. resource limit exceeded", "canceled", "timeout"] {
        let z3 = answering("unknown", "").replace("incomplete", reason);
        let (outcome, asked) = with_fallback(&z3, Some(&answering("unsat", "")), "");
        assert!(!asked, "{reason}");
        assert_undecided(outcome, "timeout");
    }
}

#[test]
fn a_second_solver_that_fails_leaves_the_reason_of_the_first() {
    let z3 = answering("unknown", "");
    for cvc5 in ["exit 3", &answering("banana", ""), &z3] {
        let (outcome, asked) = with_fallback(&z3, Some(cvc5), "");
        assert!(asked);
        assert_undecided(outcome, "z3 gave up: incomplete");
    }
}

#[test]
fn a_second_solver_gets_only_a_part_of_the_timeout() {
    let started = Instant::now();
    let (outcome, asked) =
        with_fallback(&answering("unknown", ""), Some("sleep 60"), "--timeout 15");
    assert!(asked && started.elapsed() < Duration::from_secs(15));
    assert_undecided(outcome, "z3 gave up: incomplete");
}

#[test]
fn a_solver_under_another_name_is_known_by_its_version() {
    for solver in ["z3", "cvc5"] {
        let project = Project::new().with("a.pant", INTEGERS);
        let path = pant_solvers::locate::find(solver).expect("it should be installed");
        symlink(path, project.path("prover")).unwrap();
        let outcome = project.run("--check a.pant --solver ./prover");
        assert!(outcome.status == 0 && outcome.stdout.contains("OK: Entailed"), "{outcome:?}");
    }
}

#[test]
#[cfg(not(feature = "cvc5-lib"))]
fn a_build_without_cvc5_lib_names_the_feature() {
    let outcome = Project::new().with("a.pant", SOUND).run("--check a.pant --solver cvc5-lib");
    assert!(outcome.complaints(2).contains("built with `--features cvc5-lib`"));
}

#[test]
#[cfg(feature = "cvc5-lib")]
fn cvc5_lib_needs_no_executable_and_stops_at_the_timeout() {
    let cubes = "x => Nat.\ny => Nat.\nz => Nat.\n---\nx > 0.\ncheck\nx * x * x + y * y * y ~= z * z * z.\n";
    let project = Project::new().with("a.pant", cubes);
    let started = Instant::now();
    let outcome =
        project.pant("--check a.pant --solver cvc5-lib --timeout 1").env("PATH", "").outcome();
    assert!(started.elapsed() < Duration::from_secs(15));
    let output = failure(outcome);
    assert!(output.starts_with("OK: ") && output.contains("UNKNOWN: Entailed"), "{output}");
}
