//! The obligations as SMT-LIB2 scripts, held against the real solvers.

use std::process::Command;

use insta::assert_snapshot;

use crate::support::{CommandExt, Project, pant_in, repository};

const BANK: &str = "Account.\nbalance a: Account => Int.\n---\nall a: Account | balance a >= 0.\nwhere\n\
    ~> Pay /out; \"now\" @ a: Account, n: Nat.\n---\nbalance' = balance[a |-> balance a - n].\n";

/// Runs each script of a design through its solver, and compares the answers with `--check`.
/// Returns how many of them hold and fail.
fn compare(solver: &str, arguments: &str) -> [usize; 2] {
    let project = Project::new();
    let mut emit = pant_in(repository(), &format!("--backend {solver} {arguments} --out-dir"));
    emit.arg(project.path("")).outcome().assert_silent_success();
    let results = pant_in(repository(), &format!("--check {arguments}")).outcome().stdout;
    let scripts: Vec<_> = project.files_in("").iter().map(|file| project.read(file)).collect();
    let answers = match solver {
        "z3" => {
            Command::new("z3").args(["-in", "-t:60000"]).typing(&scripts.concat()).outcome().stdout
        }
        _ => scripts
            .iter()
            .map(|script| {
                Command::new("cvc5")
                    .args(["--lang=smt2", "--tlimit-per=60000"])
                    .typing(script)
                    .outcome()
                    .stdout
            })
            .collect(),
    };
    assert_eq!(answers.lines().count(), scripts.len(), "{arguments}: {answers}");

    let (mut unmatched, mut counts): (Vec<_>, _) = (results.lines().collect(), [0, 0]);
    let mut failed = Vec::new();
    for (script, answer) in scripts.iter().zip(answers.lines()) {
        assert!(["sat", "unsat"].contains(&answer), "{answer}\n{script}");
        let (title, holds) = (
            &script.lines().next().unwrap()[2..],
            script.contains(&format!("; {answer}: this holds")),
        );
        let claim = format!(
            "OK: {}",
            title
                .rsplit_once(" (")
                .filter(|(_, place)| place.contains(".pant:"))
                .map_or(title, |(claim, _)| claim)
        );
        let line = unmatched.iter().position(|line| line.starts_with(&claim)).filter(|_| holds);
        // These have no line when they hold, or when something else fails.
        let may_be_silent = ["in range", "never blocked", "deadlock", "steps from initial state"]
            .iter()
            .any(|words| claim.contains(words));
        assert!(
            !holds || line.is_some() || may_be_silent,
            "{arguments}: no `{claim}` in\n{results}"
        );
        line.map(|at| unmatched.remove(at));
        let judged_again =
            script.contains("without the invariants") && results.contains("is unreachable");
        failed.extend((!holds && !judged_again).then_some(claim));
        counts[usize::from(!holds)] += 1;
    }
    for claim in failed {
        assert!(
            !unmatched.iter().any(|line| line.starts_with(&claim)),
            "{arguments}: `{claim}` fails in {solver}"
        );
    }
    counts
}

#[test]
fn the_real_solvers_give_the_same_verdicts() {
    let designs = [
        "samples/10-cond.pant",
        "samples/09-closure.pant --no-ground-quantifiers",
        "samples/smt-examples/contradiction.pant",
        "samples/smt-examples/dead-operation.pant",
        "tests/cases/systems/ledger-bug.pant --steps 2",
        "tests/cases/systems/mesi-bug.pant --steps 2",
        "tests/cases/check/bmc-deadlock-early.pant --steps 3",
        "tests/cases/check/string-unicode.pant",
        "tests/cases/check/div-real-by-nat.pant",
        "tests/cases/check/list-card-members.pant --no-deadlock",
    ];
    for solver in ["z3", "cvc5"] {
        let counts = designs.map(|design| compare(solver, design));
        assert!(
            counts.iter().map(|[_, fail]| fail).sum::<usize>() >= 6
                && counts.iter().all(|[hold, _]| *hold > 0)
        );
    }
}

#[test]
fn a_script_points_to_its_source_and_says_what_sat_means() {
    let project = Project::new().with("bank.pant", BANK);
    project.run("--backend z3 --bound 2 --out-dir out bank.pant").assert_silent_success();
    let files = project.files_in("out");
    assert_snapshot!(files.join("\n") + "\n\n" + &project.read(&format!("out/{}", files[2])));
}

#[test]
fn a_check_dumps_the_same_scripts() {
    let project = Project::new().with("bank.pant", BANK);
    project.run("--backend z3 --out-dir emitted bank.pant").assert_silent_success();
    assert_eq!(
        project.run("--check --dump-smt dumped bank.pant"),
        project.run("--check bank.pant")
    );
    let contents = |folder| {
        project
            .files_in(folder)
            .into_iter()
            .map(|file| (project.read(&format!("{folder}/{file}")), file))
            .collect::<Vec<_>>()
    };
    assert_eq!(contents("dumped"), contents("emitted"));
    assert_eq!(contents("dumped").len(), 5);
}

#[test]
fn quantifiers_are_kept_on_request_and_where_grounding_would_be_too_large() {
    let design = "Node.\nlinked? a: Node, b: Node => Bool.\n---\n\
        all a: Node, b: Node, c: Node | linked? a b and linked? b c -> linked? a c.\nall a: Node | ~linked? a a.\n\
        check\nall a: Node, b: Node | ~(linked? a b and linked? b a).\n";
    let project = Project::new().with("a.pant", design);
    assert!(!project.run("--backend z3 a.pant").stdout.contains("(forall"));
    assert!(project.run("--backend z3 --no-ground-quantifiers a.pant").stdout.contains("(forall"));
    for arguments in ["--no-ground-quantifiers", "--bound 1000"] {
        let outcome = project.run(&format!("--check {arguments} a.pant"));
        assert!(
            outcome.status == 0 && outcome.stdout.contains("OK: Entailed"),
            "{}",
            outcome.stdout
        );
    }
}
