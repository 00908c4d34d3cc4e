//! Small specifications whose leading comments say what `pant` must make of them.
//!
//! The keys are `args`, `exit`, `expect` and `forbid` (text in the output), and `error-line`.
//! The expectations are model-labelled.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::support::{CommandExt, Finished, pant_in, repository};

fn complaint(path: &Path, solver: Option<&OsStr>) -> Option<String> {
    let text = fs::read_to_string(path).unwrap();
    let values = |key: &str| {
        let prefix = format!("// {key}: ");
        let lines = text.trim_start_matches('\u{feff}').lines();
        lines.filter_map(|line| line.strip_prefix(&prefix)).collect::<Vec<_>>()
    };
    let Finished { status, stdout, stderr } =
        pant_in(path.parent().unwrap(), &values("args").join(" "))
            .args(solver.into_iter().flat_map(|solver| ["--solver".as_ref(), solver]))
            .arg(path.file_name().unwrap())
            .outcome();
    let output = stdout + &stderr;
    let error_line = stderr
        .lines()
        .find(|line| line.contains(": error: "))
        .and_then(|line| line.split(':').nth(1));
    let agrees = values("exit").contains(&&*status.to_string())
        && values("expect").iter().all(|wanted| output.contains(wanted))
        && values("forbid").iter().all(|unwanted| !output.contains(unwanted))
        && values("error-line").iter().all(|&line| error_line == Some(line))
        && !output.lines().any(|line| line.starts_with("ERROR: "));
    (!agrees).then(|| format!("{} exits with {status}:\n{output}", path.display()))
}

fn run_cases(folder: &str, solver: Option<&OsStr>) {
    let entries = fs::read_dir(repository().join("tests/cases").join(folder)).unwrap();
    let cases: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    assert!(!cases.is_empty());
    let complaints: Vec<_> = cases.iter().filter_map(|case| complaint(case, solver)).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

/// Finds a z3 whose version starts with `prefix`, even if another hides it on `PATH`.
fn z3_of_version(prefix: &str) -> PathBuf {
    let has_version = |z3: &PathBuf| {
        let output = Command::new(z3).arg("--version").output();
        output.is_ok_and(|output| {
            output.stdout.starts_with(format!("Z3 version {prefix}").as_bytes())
        })
    };
    env::split_paths(&env::var_os("PATH").unwrap())
        .chain(pant_solvers::locate::data_folder())
        .map(|folder| folder.join("z3"))
        .find(has_version)
        .unwrap_or_else(|| panic!("z3 {prefix}x is missing; scripts/test installs it"))
}

#[test]
fn the_frontend_accepts_and_rejects_as_each_case_says() {
    run_cases("frontend", None);
}

#[test]
fn each_case_gets_its_verdict() {
    run_cases("check", None);
}

#[test]
fn each_case_gets_its_verdict_from_z3_5() {
    run_cases("check", Some(z3_of_version("5.").as_ref()));
}

#[test]
fn each_case_gets_its_verdict_from_z3_4_8() {
    run_cases("check", Some(z3_of_version("4.8.").as_ref()));
}

#[test]
fn each_case_gets_its_verdict_from_cvc5() {
    run_cases("check", Some("cvc5".as_ref()));
}

#[test]
#[cfg(feature = "cvc5-lib")]
fn each_case_gets_its_verdict_from_cvc5_lib() {
    run_cases("check", Some("cvc5-lib".as_ref()));
}

/// A brief attempt comes before this search, on the same solver.
#[test]
fn an_effort_limit_does_not_outlast_its_question() {
    let folder = repository().join("tests/cases/systems");
    let mut pant = pant_in(&folder, "--check --steps 8 ring-buffer-bug.pant --solver");
    let output = pant.arg(z3_of_version("4.8.")).outcome().stdout;
    assert!(output.contains("(reachable from initial state)"), "{output}");
    assert!(!output.contains("UNKNOWN"), "{output}");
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
