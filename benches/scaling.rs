//! How the time and memory of the real binary grow with its input.
//!
//! Run it with `cargo bench --bench scaling`. `growth` is the time for each rule against that at the
//! size before, so 1 is linear. `cost` is the time against that of type-checking the same input.

mod measure;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use measure::{measure, pant};

const SIZES: &[usize] = &[100, 10_000, 100_000];

/// What to time: a name, and the arguments that select it.
const JOBS: &[(&str, &[&str])] = &[
    ("type-check", &[]),
    ("markdown", &["--markdown"]),
    ("html", &["--backend", "html"]),
    ("json", &["--json"]),
    ("format", &["--format"]),
    ("normalize", &["--normalize", "User"]),
    ("ast", &["--ast"]),
    // A plugin with next to nothing to do for these inputs, so this times the round trip.
    ("plugin", &["--backend", "mermaid", "-O", "diagram=actions"]),
];

/// Writes an input of some size into a folder.
type Generator = fn(&Path, usize) -> io::Result<()>;

const SHAPES: &[(&str, Generator, &[usize])] = &[
    ("rules", |folder, size| module(folder, 0, |out| one_chapter(out, size)), SIZES),
    ("chapters", |folder, size| module(folder, 0, |out| a_chapter_each(out, size)), SIZES),
    (
        "modules",
        |folder, size| (0..size).try_for_each(|n| module(folder, n, |out| one_chapter(out, 100))),
        &[100, 1_000],
    ),
];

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

/// Each module but the first imports the first. The text is streamed, because a child's peak
/// memory starts from its parent's.
fn module(
    folder: &Path,
    index: usize,
    rules: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(folder.join(format!("m{index}.pant")))?);
    writeln!(out, "module M{index}.\n{}User.", if index > 0 { "import M0.\n" } else { "" })?;
    rules(&mut out)?;
    out.flush()
}

fn job_on(arguments: &[&str], path: &Path) -> io::Result<(Duration, u64)> {
    let mut command = pant();
    command.args(arguments).arg(path);
    command.env("PANT_PLUGIN_PATH", std::env::current_exe()?.with_file_name(""));
    if !arguments.is_empty() {
        command.arg("--out-dir").arg(path.join("out"));
    }
    measure(&mut command, 0)
}

fn main() -> io::Result<()> {
    println!("shape       size  source MB  job          time ms  growth   cost  memory/byte");
    for &(shape, generator, sizes) in SHAPES {
        let mut before = vec![None; JOBS.len()];
        for &size in sizes {
            let folder = tempfile::tempdir()?;
            generator(folder.path(), size)?;
            let lengths = fs::read_dir(&folder)?.map(|file| Ok(file?.metadata()?.len()));
            let (bytes, mut checking) = (lengths.sum::<io::Result<u64>>()? as f64, None);
            for ((job, arguments), before) in JOBS.iter().zip(&mut before) {
                let (time, peak) = job_on(arguments, folder.path())?;
                let each = time.as_secs_f64() / size as f64;
                println!(
                    "{shape:9} {size:6} {:10.1}  {job:10} {:9.1} {:7.2} {:6.1} {:12.1}",
                    bytes / 1e6,
                    time.as_secs_f64() * 1e3,
                    each / before.replace(each).unwrap_or(each),
                    time.div_duration_f64(*checking.get_or_insert(time)),
                    peak as f64 / bytes,
                );
            }
        }
    }
    Ok(())
}
