//! `--trace`, `--simulate` and `--trace-out`.

#[path = "../../samples/bank/bank.rs"]
mod bank;

use std::io::Write;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use serde_json::Value;

use crate::examples::{blocks_in, files_under};
use crate::support::{CommandExt, Finished, Project, PublishedSchema, repository};

const BANK: &str = include_str!("../../samples/bank/bank.pant");
const START: &str = r#"{"domains": {"Account": ["ann", "bob"]}, "state": {"balance": {"ann": 0, "bob": 0}, "total": 0}}"#;
const DEPOSIT: &str = r#"{"action": "Deposit", "args": {"payee": "ann", "amount": 5}, "changes": {"balance": {"ann": 5}, "total": 5}}"#;

fn check(specification: &str, log: impl AsRef<[u8]>, flags: &str) -> Finished {
    Project::new()
        .with("a.pant", specification)
        .with("log", log)
        .run(&format!("a.pant --trace log {flags}"))
}

#[track_caller]
fn results(outcome: Finished, status: i32) -> String {
    assert_eq!((outcome.status, &*outcome.stderr), (status, ""), "{}", outcome.stdout);
    outcome.stdout
}

fn as_itf(text: &str) -> itf::Trace<itf::Value> {
    serde_json::from_str(text).unwrap()
}

fn bank_log(fault: Option<bank::Fault>) -> (Vec<u8>, Option<usize>) {
    let mut log = Vec::new();
    let spoilt = bank::run(&mut log, 10, 1000, fault).unwrap();
    (log, spoilt)
}

#[test]
fn the_bank_passes_with_no_prover_and_each_fault_is_found_at_its_step() {
    assert_eq!(
        results(check(BANK, bank_log(None).0, "--rac-prover none"), 0),
        "OK: Trace is valid for all 1000 steps\n"
    );
    for (name, fault) in
        [("lost_update", bank::Fault::LostUpdate), ("stray_write", bank::Fault::StrayWrite)]
    {
        let (log, Some(step)) = bank_log(Some(fault)) else { panic!("the fault never struck") };
        let report = results(check(BANK, log, "--rac-prover none"), 1);
        assert!(
            report
                .starts_with(&format!("FAIL: Trace is invalid at step {step} (log:{})", step + 1))
        );
        assert_snapshot!(name, report);
    }
}

#[test]
fn each_kind_of_violation_is_explained() {
    let steps = [
        r#"{"action": "Withdraw", "args": {"payer": "ann", "amount": 9}, "changes": {}}"#,
        r#"{"action": "Deposit", "args": {"payee": "ann", "amount": 0}, "changes": {}}"#,
        r#"{"action": "Deposit", "args": {"payee": "bob", "amount": 1}, "changes": {"total": 6}}"#,
        r#"{"action": "Transfer", "args": {"payer": "ann", "payee": "bob", "amount": 1}, "changes": {"balance": {"ann": 4, "bob": 1}, "total": 6}}"#,
        r#"{"changes": {"balance": {"ann": 6, "bob": 1}, "total": 7}}"#,
        r#"{"changes": {"balance": {"ann": 6}}}"#,
    ];
    let mut reports =
        steps.map(|step| results(check(BANK, [START, DEPOSIT, step].join("\n"), ""), 1)).concat();
    reports += &results(check(BANK, r#"{"state": {"balance": {"ann": 1}}}"#, ""), 1);
    let ranged = "n => Nat0.\ntwice => Int.\n---\ntwice = 2 * n.\n";
    for state in [r#"{"n": -1}"#, r#"{"n": 2, "twice": 5}"#] {
        reports += &results(check(ranged, format!(r#"{{"state": {state}}}"#), ""), 1);
    }
    assert_snapshot!(reports);
}

#[test]
fn a_partial_log_is_valid_while_some_run_fits_it() {
    let start = r#"{"domains": {"Account": ["ann", "bob"]}, "state": {"total": 0}}"#;
    let deposit = r#"{"action": "Deposit", "changes": {"total": 5}}"#;
    let withdraw = |payer, amount: u32| {
        format!(
            r#"{{"action": "Withdraw", "args": {{"payer": "{payer}", "amount": {amount}}}, "changes": {{"total": {}}}}}"#,
            5 - amount
        )
    };
    for payer in ["ann", "bob"] {
        let log = [start, deposit, &withdraw(payer, 3)].join("\n");
        assert!(
            results(check(BANK, &log, ""), 0).starts_with("OK: Trace is valid for all 2 steps")
        );
        assert!(
            results(check(BANK, &log, "--rac-prover none"), 3)
                .starts_with("UNKNOWN: Trace is incomplete at step 1 (log:2)")
        );
    }
    // The one deposit cannot have gone to both.
    let second =
        r#"{"action": "Withdraw", "args": {"payer": "bob", "amount": 1}, "changes": {"total": 1}}"#;
    assert_snapshot!(results(
        check(BANK, [start, deposit, &withdraw("ann", 3), second].join("\n"), ""),
        1
    ));
}

#[test]
fn a_long_log_of_actions_alone_needs_no_prover() {
    let deposits =
        r#"{"action": "Deposit", "args": {"payee": "ann", "amount": 1}}"#.to_owned() + "\n";
    let last = r#"{"action": "Withdraw", "args": {"payer": "ann", "amount": 1001}}"#;
    let report = results(
        check(BANK, format!("{{}}\n{}{last}", deposits.repeat(1000)), "--rac-prover none"),
        1,
    );
    assert!(
        report.starts_with("FAIL: Trace is invalid at step 1001 (log:1002): Precondition"),
        "{report}"
    );
}

#[test]
fn a_name_that_comes_late_is_an_element_from_the_start() {
    let specification = "User.\nseen u: User => Bool.\n---\nsome u: User | ~seen u.\nwhere\n~> Look @ u: User.\n---\nseen' = seen.\n";
    let start = r#"{"state": {"seen": {"ann": true}}}"#;
    let log = format!("{start}\n{}", r#"{"action": "Look", "args": {"u": "bob"}, "changes": {}}"#);
    assert_eq!(check(specification, start, "").status, 1);
    assert_eq!(check(specification, &log, "").status, 0);
    let project = Project::new().with("a.pant", BANK);
    let late = format!(
        "{{}}\n{DEPOSIT}\n{}",
        r#"{"action": "Withdraw", "args": {"payer": "cy", "amount": 1}}"#
    );
    let report = results(project.pant("a.pant --trace -").typing(&late).outcome(), 1);
    assert!(report.starts_with("FAIL: Trace is invalid at step 2 (<stdin>:3)"), "{report}");
}

#[test]
fn a_stream_gets_its_verdict_before_it_ends() {
    let project = Project::new().with("a.pant", BANK);
    let mut child = project
        .pant("a.pant --trace -")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{START}\n{DEPOSIT}\n{DEPOSIT}").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_log_is_an_error_with_its_place() {
    let steps = [
        r#"{"action": "Deposit", "args": {"#,
        r#"["Deposit"]"#,
        r#"{"action": "Deposti"}"#,
        r#"{"acton": "Deposit"}"#,
        r#"{"action": "Deposit", "args": {"amuont": 1}}"#,
        r#"{"action": "Deposit", "args": {"amount": 1.5}}"#,
        r#"{"args": {"sum": 1}}"#,
        r#"{"changes": {"ballance": {"ann": 1}}}"#,
        r#"{"changes": {"balance": {"é": "1"}}}"#,
        r#"{"changes": {"balance": 1}}"#,
        r#"{"changes": {"total": 1e99999}}"#,
        r#"{"domains": {}}"#,
    ];
    let mut errors =
        steps.map(|step| check(BANK, format!("{START}\n\n{step}\n"), "").complaints(2)).concat();
    let whole: [&[u8]; 5] = [
        b"",
        DEPOSIT.as_bytes(),
        b"{\"state\": \xff}",
        b"{\"vars\": [],\n\"states\": [\n{\"totl\": 1}]}",
        b"{\n\"states\": [",
    ];
    errors.extend(whole.map(|log| check(BANK, log, "").complaints(2)));
    assert_snapshot!(errors);
}

#[test]
fn a_log_is_read_however_it_was_saved() {
    let text = format!("{START}\n{}\n", DEPOSIT.replace("ann", "zoë")).replace("ann", "zoë");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n\r\n"),
        text.replace(' ', "\t"),
        text.trim_end().into(),
    ];
    for log in others.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(results(check(BANK, log, ""), 0), "OK: Trace is valid for all 1 step\n");
    }
}

#[test]
fn numbers_are_read_exactly() {
    let specification = "a => Real.\nb => Real.\nbig => Int.\n---\na + b = 0.3.\nbig = 9007199254740992 + 1 and true.\n";
    let log = |big| format!(r#"{{"state": {{"a": 0.1, "b": 2e-1, "big": {big}}}}}"#);
    assert_eq!(check(specification, log("9007199254740993"), "").status, 0);
    assert_eq!(check(specification, log("9007199254740992"), "").status, 1);
}

#[test]
fn every_kind_of_value_survives_being_written_and_read() {
    let specification = "User.\nowner => User + Nothing.\neither => Int + Int.\nrate u: User, v: User => Real.\n\
        tags => [String].\nqueue => [User * Nat].\ncount n: Nat => Int.\n---\n\
        owner = owner and either = either and tags = tags and queue 1 = queue 1 or true.\n\
        all u: User | rate u u = rate u u.\n\
        where\n~> Stir @ n: Nat, who: [User].\n---\ncount' n = count n + #who.\n";
    let project = Project::new().with("a.pant", specification);
    results(project.run("a.pant --simulate 5 --steps 5 --trace-out runs"), 0);
    for name in project.files_in("runs") {
        let trace = as_itf(&project.read(&format!("runs/{name}")));
        assert_eq!((trace.states.len(), trace.meta.var_types.len()), (6, trace.vars.len()));
        assert_eq!(trace.meta.var_types["rate"], "<<Str, Str>> -> { num: Int, den: Int }");
        assert!(results(project.run(&format!("a.pant --trace runs/{name}")), 0).starts_with("OK"));
    }
}

#[test]
fn counterexamples_are_rejected_at_their_last_step_and_simulated_runs_are_accepted() {
    for path in files_under(&repository().join("tests/cases/systems"), "pant") {
        let project = Project::new().with("a.pant", std::fs::read(&path).unwrap());
        let is_faulty = path.to_str().unwrap().ends_with("-bug.pant");
        let flags = if is_faulty { "--check --steps 12" } else { "--simulate 3 --steps 40" };
        results(project.run(&format!("a.pant {flags} --trace-out runs")), is_faulty.into());
        let names = project.files_in("runs");
        assert!(!names.is_empty());
        let mut is_last_step_blamed = false;
        for name in &names {
            let trace = as_itf(&project.read(&format!("runs/{name}")));
            let report =
                results(project.run(&format!("a.pant --trace runs/{name}")), is_faulty.into());
            let last_step = format!("FAIL: Trace is invalid at step {} ", trace.states.len() - 1);
            // A run to one fault may pass another, which the log then stops at.
            is_last_step_blamed |= report.starts_with(&last_step);
        }
        assert_eq!(is_last_step_blamed, is_faulty, "{}", path.display());
    }
}

#[test]
fn the_itf_crate_decodes_a_run_into_a_programs_own_types() {
    #[derive(serde::Deserialize)]
    struct BankState {
        balance: std::collections::HashMap<String, i64>,
        total: i64,
    }
    let project = Project::new().with("a.pant", BANK);
    results(project.run("a.pant --simulate 1 --trace-out runs"), 0);
    let trace = itf::trace_from_str::<BankState>(&project.read("runs/a-001-run.itf.json")).unwrap();
    let BankState { balance, total } = &trace.states[20].value;
    assert_eq!((balance.len(), balance.values().sum::<i64>()), (3, *total));
}

#[test]
fn a_trace_from_quint_is_accepted_until_a_value_is_altered() {
    let project = Project::new().with("a.pant", BANK);
    let quint = Command::new(repository().join("tests/fixtures/node_modules/.bin/quint"))
        .args([
            "run",
            "--backend=typescript",
            "--mbt",
            "--max-steps=30",
            "--max-samples=1",
            "--seed=1",
        ])
        .arg(repository().join("samples/bank/bank.qnt"))
        .arg("--out-itf")
        .arg(project.path("quint.itf.json"))
        .outcome();
    assert_eq!(quint.status, 0, "{}", quint.stderr);
    assert_eq!(
        results(project.run("a.pant --trace quint.itf.json --rac-prover none"), 0),
        "OK: Trace is valid for all 30 steps\n"
    );
    let mut trace: Value = serde_json::from_str(&project.read("quint.itf.json")).unwrap();
    trace["states"][17]["balance"]["#map"][1][1]["#bigint"] = "123456".into();
    assert!(
        results(check(BANK, format!("{trace:#}"), ""), 1)
            .starts_with("FAIL: Trace is invalid at step 17 ")
    );
}

#[test]
fn a_simulation_repeats_by_seed_and_reports_coverage() {
    let idle = "where\nVault ~> Audit @ n: Nat, total + n < 0.\n---\ntotal' = 0.\n";
    let project = Project::new().with("a.pant", [BANK, idle].concat());
    let report = |seed| {
        results(project.run(&format!("a.pant --simulate 20 --seed {seed} --trace-out runs")), 0)
            + &project.read("runs/a-020-run.itf.json")
    };
    assert_eq!(report(7), report(7));
    assert_ne!(report(7), report(8));
    assert_snapshot!(results(project.run("a.pant --simulate 20 --seed 7"), 0));
}

#[test]
fn a_simulation_shows_the_run_that_breaks_an_invariant() {
    let overdrawing = BANK.replace(",\n    amount <= balance payer.", ".");
    let project = Project::new().with("a.pant", overdrawing);
    assert_snapshot!(results(project.run("a.pant --simulate 20 --trace-out runs"), 1));
    let last = project.files_in("runs").pop().unwrap();
    assert_eq!(project.run(&format!("a.pant --trace runs/{last}")).status, 1);
}

#[test]
fn a_simulation_asks_a_solver_only_where_it_cannot_compute() {
    let walk =
        "n => Int.\n---\ninitially n = 0.\nwhere\n~> Leap.\n---\nn' = n + 5000 or n' = n - 7000.\n";
    let project = Project::new().with("a.pant", walk).with("bank.pant", BANK);
    assert_eq!(project.run("bank.pant --simulate 50 --rac-prover none").status, 0);
    assert_eq!(project.run("a.pant --simulate 1 --rac-prover none").status, 3);
    results(project.run("a.pant --simulate 1 --trace-out runs"), 0);
    let trace: Value = serde_json::from_str(&project.read("runs/a-001-run.itf.json")).unwrap();
    let values = trace["states"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["n"]["#bigint"].as_str().unwrap().parse().unwrap());
    let values: Vec<i64> = values.collect();
    let leaps: std::collections::BTreeSet<_> =
        values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert_eq!(leaps, [-7000, 5000].into());
}

#[test]
fn results_come_as_json_and_junit_too() {
    let project =
        Project::new().with("a.pant", BANK).with("log", [START, DEPOSIT, DEPOSIT].join("\n"));
    let report =
        results(project.run("a.pant --trace log --message-format json --junit report.xml"), 1);
    let result: Value = serde_json::from_str(&report).unwrap();
    PublishedSchema::named("message").check(&result).unwrap();
    assert_eq!((&result["obligation"], &result["bounds"]["Account"]), (&"trace".into(), &2.into()));
    assert!(project.read("report.xml").contains("<failure"));
    assert!(
        project.run("a.pant --trace log --junit log").stderr.contains("would replace an input")
    );
}

#[test]
fn the_manuals_logs_are_valid() {
    let logs = blocks_in(include_str!("../../docs/runtime.md"), "jsonl");
    assert!(!logs.is_empty());
    logs.iter().for_each(|log| _ = results(check(BANK, log, ""), 0));
}
