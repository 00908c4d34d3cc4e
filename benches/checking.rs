//! How long `pant --check` takes, start to exit, and how much memory it takes without its solvers.
//!
//! Run it with `cargo bench --bench checking`. A name after `--` picks the designs that start so.

mod measure;

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

use itertools::Itertools;
use measure::{measure, pant};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A line of stages that work passes along, with three invariants and an action for each.
fn pipeline(stages: usize) -> Result<String, std::fmt::Error> {
    let mut text = String::from("module PIPELINE.\n");
    (0..=stages).try_for_each(|n| writeln!(text, "context Stage{n}."))?;
    writeln!(text, "Part.")?;
    for n in 0..=stages {
        writeln!(text, "{{Stage{n}}} done{n} => [Part].\n{{Stage{n}}} busy{n}? p: Part => Bool.")?;
    }
    writeln!(text, "---\ninitially done0 = Part.")?;
    for (before, n) in (0..=stages).tuple_windows() {
        writeln!(text, "done{n} subset done{before}.\nall p: Part | busy{n}? p -> p in done{n}.")?;
        writeln!(text, "#(each p: Part, busy{n}? p | p) <= 1.")?;
        writeln!(text, "initially #done{n} = 0 and (all p: Part | ~busy{n}? p).")?;
    }
    for (before, n) in (0..=stages).tuple_windows() {
        writeln!(text, "where\nStage{n} ~> Step {n} @ p: Part, p in done{before}.\n---")?;
        writeln!(text, "all q: Part | q in done{n}' <-> q in done{n} or q = p.")?;
        writeln!(text, "all q: Part | busy{n}?' q <-> q = p.")?;
    }
    Ok(text)
}

fn time(path: &Path, flags: &str, status: i32) -> io::Result<()> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let wanted = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect_vec();
    if wanted.is_empty() || wanted.iter().any(|prefix| name.starts_with(prefix)) {
        let (time, peak) =
            measure(pant().arg("--check").args(flags.split_whitespace()).arg(path), status)?;
        println!(
            "{name:26} {flags:22} {:9.1} {:10.1}",
            time.as_secs_f64() * 1e3,
            peak as f64 / 1e6
        );
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("{:26} {:22} {:>9} {:>10}", "design", "flags", "time ms", "memory MB");
    let systems = Path::new(ROOT).join("tests/cases/systems");
    let manifest: Vec<Value> = serde_json::from_slice(&fs::read(systems.join("manifest.json"))?)?;
    for entry in &manifest {
        let path = systems.join(entry["name"].as_str().unwrap_or_default()).with_extension("pant");
        let fails_within = |steps: &Value| {
            entry["shortest_trace_steps"].as_u64().is_some_and(|own| Some(own) <= steps.as_u64())
        };
        let (bound, steps) = (&entry["large"]["bound"], &entry["large"]["steps"]);
        time(&path, "", (entry["safe"] == false).into())?;
        time(&path, &format!("--bound {bound} --steps {steps}"), fails_within(steps).into())?;
        if entry["inductive"] == true {
            time(&path, "--bound 8", 0)?;
        }
    }

    let designs: Vec<_> = fs::read_dir(Path::new(ROOT).join("benches/designs"))?
        .map_ok(|it| it.path())
        .try_collect()?;
    for path in designs.iter().sorted() {
        let is_faulty = path.to_string_lossy().ends_with("-bug.pant");
        ["", "--bound 8 --steps 15"]
            .iter()
            .try_for_each(|flags| time(path, flags, is_faulty.into()))?;
    }

    let folder = tempfile::tempdir()?;
    for stages in [100, 1_000] {
        let path = folder.path().join(format!("pipeline-{stages}.pant"));
        fs::write(&path, pipeline(stages).map_err(io::Error::other)?)?;
        time(&path, "", 0)?;
    }
    Ok(())
}
