//! Small specifications whose leading comments say what `pant` must make of them.
//!
//! The keys are `args`, `exit`, `expect` and `forbid` (text in the output), and `error-line`.
//! The expectations are model-labelled.

use std::fs;
use std::path::Path;

use crate::support::{CommandExt, Outcome, pant_in, repository};

fn complaint(path: &Path, extra_arguments: &str) -> Option<String> {
    let text = fs::read_to_string(path).unwrap();
    let values = |key: &str| {
        let prefix = format!("// {key}: ");
        let lines = text.trim_start_matches('\u{feff}').lines();
        lines.filter_map(|line| line.strip_prefix(&prefix)).collect::<Vec<_>>()
    };
    let arguments = format!("{} {extra_arguments}", values("args").join(" "));
    let Outcome { status, stdout, stderr } =
        pant_in(path.parent().unwrap(), &arguments).arg(path.file_name().unwrap()).outcome();
    let output = stdout + &stderr;
    let error_line = stderr
        .lines()
        .find(|line| line.contains(": error: "))
        .and_then(|line| line.split(':').nth(1));
    let agrees = values("exit").contains(&&*status.to_string())
        && values("expect").iter().all(|wanted| output.contains(wanted))
        && values("forbid").iter().all(|unwanted| !output.contains(unwanted))
        && values("error-line").iter().all(|&line| error_line == Some(line));
    (!agrees).then(|| format!("{} exits with {status}:\n{output}", path.display()))
}

fn run_cases(folder: &str, extra_arguments: &str) {
    let entries = fs::read_dir(repository().join("tests/cases").join(folder)).unwrap();
    let cases: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    assert!(!cases.is_empty());
    let complaints: Vec<_> =
        cases.iter().filter_map(|case| complaint(case, extra_arguments)).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn the_frontend_accepts_and_rejects_as_each_case_says() {
    run_cases("frontend", "");
}

#[test]
fn each_case_gets_its_verdict() {
    run_cases("check", "");
}

#[test]
fn each_case_gets_its_verdict_from_z3_alone() {
    run_cases("check", "--solver z3");
}

/// The manifest says which designs are safe, and how long the others' shortest traces are.
#[test]
fn a_faulty_system_fails_at_its_shortest_trace_and_a_safe_one_passes() {
    let folder = repository().join("tests/cases/systems");
    let manifest: Vec<serde_json::Value> =
        serde_json::from_slice(&fs::read(folder.join("manifest.json")).unwrap()).unwrap();
    for entry in &manifest {
        let (name, shortest) =
            (entry["name"].as_str().unwrap(), entry["shortest_trace_steps"].as_u64());
        let outcome =
            pant_in(&folder, &format!("--check --steps {} {name}.pant", shortest.unwrap_or(5)))
                .outcome();
        let first_trace =
            outcome.stdout.split("(reachable from initial state)").skip(1).map(|trace| {
                trace
                    .lines()
                    .skip(1)
                    .take_while(|line| line.starts_with(' '))
                    .filter(|line| line.starts_with("  Step "))
                    .count() as u64
            });
        assert_eq!(
            (outcome.status, first_trace.min()),
            (shortest.is_some().into(), shortest),
            "{name}: {}",
            outcome.stdout
        );
    }
}
