//! How the time and memory of the real binary grow with its input.
//!
//! Run it with `cargo bench --bench scaling`. Linear growth gives a time ratio of 10.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

const SIZES: [usize; 2] = [10_000, 100_000];
const RUNS: usize = 5;

/// What to time: a name, and the arguments that select it.
const JOBS: &[(&str, &[&str])] = &[("type-check", &[])];

/// Writes a specification with so many rules.
type Generator = fn(&mut dyn Write, usize) -> io::Result<()>;

const SHAPES: &[(&str, Generator)] = &[("rules", one_chapter), ("chapters", a_chapter_each)];

fn one_chapter(out: &mut dyn Write, rules: usize) -> io::Result<()> {
    (0..rules).try_for_each(|index| declaration(out, index))?;
    writeln!(out, "---")?;
    (0..rules).try_for_each(|index| invariant(out, index))
}

fn a_chapter_each(out: &mut dyn Write, rules: usize) -> io::Result<()> {
    for index in 0..rules {
        if index > 0 {
            writeln!(out, "where")?;
        }
        declaration(out, index)?;
        writeln!(out, "---")?;
        invariant(out, index)?;
    }
    Ok(())
}

fn declaration(out: &mut dyn Write, index: usize) -> io::Result<()> {
    writeln!(out, "> Score number {index}.\nscore{index} u: User => Nat.")
}

fn invariant(out: &mut dyn Write, index: usize) -> io::Result<()> {
    writeln!(out, "all u: User | score{index} u >= score{} u.", index / 2)
}

/// The text is streamed, because a child's peak memory starts from its parent's.
fn generate(path: &Path, generator: Generator, rules: usize) -> io::Result<u64> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(out, "module SCALING.\nUser.")?;
    generator(&mut out, rules)?;
    out.flush()?;
    Ok(fs::metadata(path)?.len())
}

/// The best time of several runs, and the highest peak of memory in bytes.
fn measure(arguments: &[&str], path: &Path) -> io::Result<(Duration, u64)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pant"));
    command.args(arguments).arg(path).stdout(Stdio::null());
    let (mut best, mut peak) = (Duration::MAX, 0);
    for _ in 0..RUNS {
        let start = Instant::now();
        let usage = command.spawn()?.wait4()?;
        best = best.min(start.elapsed());
        peak = peak.max(usage.rusage.maxrss);
        if !usage.status.success() {
            return Err(io::Error::other(format!("{command:?} ended with {}", usage.status)));
        }
    }
    Ok((best, peak))
}

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("scaling.pant");
    println!("job          shape       size  source MB   time ms  time ratio  memory/byte");
    for (job, arguments) in JOBS {
        for (shape, generator) in SHAPES {
            let mut smallest = None;
            for size in SIZES {
                let bytes = generate(&path, *generator, size)? as f64;
                let (time, peak) = measure(arguments, &path)?;
                println!(
                    "{job:12} {shape:9} {size:6} {:10.1} {:9.1} {:11.1} {:12.1}",
                    bytes / 1e6,
                    time.as_secs_f64() * 1e3,
                    time.div_duration_f64(*smallest.get_or_insert(time)),
                    peak as f64 / bytes,
                );
            }
        }
    }
    Ok(())
}
