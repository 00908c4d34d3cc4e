//! How fast the real binary checks a log and simulates, and how much memory it takes.
//!
//! Run it with `cargo bench --bench runtime`, after `scripts/test` has installed Quint.

#[path = "../samples/bank/bank.rs"]
mod bank;
mod measure;

use std::fs::File;
use std::io::{self, BufWriter};
use std::process::Command;

use measure::{measure, pant};

const BANK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/bank/bank");
const QUINT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/node_modules/.bin/quint");

/// Accounts and steps.
const LOGS: &[(usize, usize)] =
    &[(10, 100_000), (10, 10_000_000), (1_000, 1_000_000), (10_000, 1_000_000)];
/// Runs and steps.
const SIMULATIONS: &[(usize, usize)] = &[(100, 20), (10_000, 20), (100, 2_000)];

fn main() -> io::Result<()> {
    let (folder, specification) = (tempfile::tempdir()?, format!("{BANK}.pant"));
    println!("accounts     steps  steps/s  memory MB");
    for &(accounts, steps) in LOGS {
        let log = folder.path().join("log.jsonl");
        bank::run(BufWriter::new(File::create(&log)?), accounts, steps, None)?;
        // A step that needed a prover would be incomplete, which fails the run.
        let (time, peak) =
            measure(pant().args([&specification, "--rac-prover", "none", "--trace"]).arg(&log), 0)?;
        println!(
            "{accounts:8} {steps:9} {:8.0} {:10.1}",
            steps as f64 / time.as_secs_f64(),
            peak as f64 / 1e6
        );
    }

    println!("\n  runs  steps  pant ms  Quint ms  ratio");
    for &(runs, steps) in SIMULATIONS {
        let (runs, steps) = (runs.to_string(), steps.to_string());
        let (ours, _) =
            measure(pant().args([&specification, "--simulate", &runs, "--steps", &steps]), 0)?;
        let (theirs, _) = measure(
            Command::new(QUINT)
                .args(["run", &format!("{BANK}.qnt"), "--backend=typescript", "--invariant=sound"])
                .args(["--max-samples", &runs, "--max-steps", &steps, "--seed=1", "--verbosity=0"]),
            0,
        )?;
        let [ours, theirs] = [ours, theirs].map(|time| time.as_secs_f64() * 1e3);
        println!("{runs:>6} {steps:>6} {ours:8.1} {theirs:9.1} {:6.1}", theirs / ours);
    }
    Ok(())
}
