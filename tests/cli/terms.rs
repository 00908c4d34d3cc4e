//! `--eval`, and the three steps that decide a proposition.

use std::process::Command;

use insta::assert_snapshot;

use crate::support::{CommandExt, Finished, Project, fakes};

const SHOP: &str = "Item.\nstock i: Item => Nat0.\nprice i: Item => Int.\nlimit => Int.\nopen => Bool.\n\
    factorial n: Nat0 => Nat.\n---\nfactorial n = (cond n = 0 => 1, true => n * factorial (n - 1)).\n";
const STATE: &str = r#"{"domains": {"Item": ["pen", "ink"]},
    "state": {"stock": {"pen": 3}, "price": {"pen": 2, "ink": 7}, "open": false}}"#;
/// True, but beyond any solver.
const FERMAT: &str = "all a: Nat, b: Nat, c: Nat | a * a * a + b * b * b ~= c * c * c";

fn shop() -> Project {
    Project::new().with("a.pant", SHOP).with("state.json", STATE)
}

/// Without a definition, so that the prover is asked about the term alone.
fn plain_shop() -> Project {
    shop().with("a.pant", SHOP.split("factorial").next().unwrap().to_owned() + "---\n")
}

fn eval(project: &Project, term: &str, flags: &[&str]) -> Command {
    let mut command = project.pant("a.pant --eval");
    command.arg(term).args(flags);
    command
}

fn transcript(cases: &[(&str, &[&str])]) -> String {
    let project = shop();
    let each = cases.iter().map(|(term, flags)| {
        let Finished { status, stdout, stderr } = eval(&project, term, flags).outcome();
        format!("> {term} {flags:?}\n{stdout}{stderr}exit {status}\n\n")
    });
    each.collect()
}

const KNOWN: &[&str] = &["--state", "state.json"];

#[test]
fn a_term_gives_its_value_or_what_is_left_of_it() {
    assert_snapshot!(transcript(&[
        ("factorial 25", &[]),
        ("-7 / 2 + 1.0 / 3", &[]),
        ("(#Item, each j: Item | j)", &["--bound", "2"]),
        ("limit * (2 + 3) - factorial 3", &[]),
        ("+ over each j: Item | price j", KNOWN),
        ("+ over each j: Item | price j * stock j", KNOWN),
        ("cond open => limit, true => limit + 1", KNOWN),
        ("price i", &["--state", "state.json", "--let", "i=ink"]),
        ("stok i", &[]),
        ("1 +", &[]),
        ("limit'", &[]),
    ]));
}

#[test]
fn each_step_can_decide() {
    assert_snapshot!(transcript(&[
        ("open -> limit > 0", KNOWN),
        ("all j: Item | price j < 5", KNOWN),
        ("all j: Item | stock j >= 0", KNOWN),
        ("all j: Item, k: Int | k * price j ~= 7000", KNOWN),
        ("limit > limit", KNOWN),
        ("all j: Item | stock j > price j", KNOWN),
        ("all j: Item | stock j >= 0", &["--state", "state.json", "--rac-prover", "none"]),
        ("~open", &["--state", "state.json", "--rac-trans", "none"]),
        ("open", &["--state", "state.json", "--rac-trans", "none", "--rac-prover", "cvc5"]),
    ]));
}

#[test]
fn the_negation_decides_where_the_prover_gives_up_on_the_claim() {
    // It gives up on the first real question, and is z3 from then on.
    let script = "{ seen=0; while read -r line; do case $line in\n\
        '(check-sat'*) seen=$((seen + 1));; esac\n\
        case $seen$line in '2(check-sat'*) echo '(echo \"unknown\")';;\n\
        '2(get-info'*) echo '(echo \"(:reason-unknown incomplete)\")';; *) echo \"$line\";; esac\n\
        done; } | z3 \"$@\"\n";
    let (project, prover) = (plain_shop().with("script", script), fakes().join("scripted-z3"));
    let flags =
        ["--state", "state.json", "--rac-trans", "none", "--rac-prover", prover.to_str().unwrap()];
    let answer = |term| eval(&project, term, &flags).outcome().stdout;
    assert_eq!(answer("~open"), "valid (step 3: prove the negation)\n");
    assert!(answer("open").starts_with("invalid (step 3: prove the negation)\n"));
}

#[test]
fn nothing_is_valid_merely_because_the_state_is_impossible() {
    let project = shop().with("state.json", r#"{"state": {"stock": {"pen": -1}}}"#);
    let outcome = eval(&project, "limit > 0", KNOWN).outcome();
    assert!(outcome.status == 3 && outcome.stdout.contains("contradict"), "{outcome:?}");
}

#[test]
fn the_oracle_picks_the_instance() {
    let claim = "all k: Nat | all m: Int | k * k > k + m - m";
    assert_snapshot!(transcript(&[
        (claim, &["--let", "k=2", "--let", "m=-3"]),
        (claim, &["--let", "k=1", "--let", "m=0"]),
        (claim, &["--let", "k=2"]),
        (claim, &["--let", "k=0"]),
        (claim, &["--let", "k=x"]),
        ("some k: Nat | k > 1", &["--let", "k=1"]),
    ]));
}

#[test]
fn the_provers_time_and_memory_are_limited() {
    let reason = |term, prover| {
        let outcome = eval(&plain_shop(), term, &["--rac-prover", prover]).outcome();
        assert_eq!(outcome.status, 3, "{outcome:?}");
        outcome.stdout.lines().next().unwrap().to_owned()
    };
    assert_eq!(reason(FERMAT, "z3 0.3"), "incomplete (reason: timeout)");
    assert_eq!(
        eval(&shop(), "limit + 1 > limit", &["--rac-prover", "z3 20 1000"]).outcome().status,
        0
    );
    for prover in ["z3 20 2", "cvc5 20 2"] {
        assert_eq!(
            reason("limit * limit >= 0", prover),
            "incomplete (reason: memory limit of 2 MB)"
        );
    }
}

#[test]
fn each_task_is_kept_with_its_options_and_can_be_run() {
    let project = shop();
    let run = |term| {
        let flags = ["--solver-option", "smt.random_seed=7", "--rac-prover", "z3"];
        eval(&project, term, &flags).env("PANT_RAC_TASK_DIR", "tasks").outcome().status
    };
    assert_eq!((run("factorial 3 = 6"), project.path("tasks").exists()), (0, false));
    assert_eq!(run("limit > 0"), 3);
    let before = project.files_in("tasks").len();
    assert_eq!(run("limit > 0 or limit < 1"), 0);
    let answers = project.files_in("tasks").into_iter().map(|name| {
        assert!(project.read(&format!("tasks/{name}")).contains("(set-option :smt.random_seed 7)"));
        Command::new("z3").arg(project.path("tasks").join(name)).outcome().stdout
    });
    let answers: Vec<_> = answers.collect();
    assert_eq!(answers[before - 2..before], ["sat\n", "sat\n"]);
    assert_eq!(answers[answers.len() - 2..], ["unsat\n", "sat\n"]);
}

#[test]
fn bad_settings_are_refused() {
    assert_snapshot!(transcript(&[
        ("open", &["--rac-trans", "guess"]),
        ("open", &["--rac-prover", "z3 0"]),
        ("open", &["--rac-prover", "z3 1 0.5"]),
        ("open", &["--rac-prover", "no-such-prover"]),
        ("open", &["--solver-option", "a=b) (assert false"]),
        ("open", &["--seed", "1"]),
        ("open", &["--simulate", "1"]),
        ("open", &["--state", "missing.json"]),
    ]));
    let outcome = eval(&shop(), "open", &["--solver-option", "no.such=1"]).outcome();
    assert!(outcome.complaints(2).contains("which is no answer"));
}
