//! What a user of the `ts2pant` binary sees.

mod assumptions;
mod claims;
mod differential;
mod false_claims;
mod generated;
mod manual;
mod refusals;

use std::path::{Path, PathBuf};
use std::process::Command;

const CASES: [&str; 6] = ["control", "effects", "expressions", "lists", "objects", "partial"];

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{name}.ts"))
}

/// The exit status, standard output and standard error.
fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn ts2pant(file: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ts2pant"));
    outcome(
        command
            .current_dir(file.parent().unwrap())
            .arg(file.file_name().unwrap())
            .args(arguments.split(' ')),
    )
}

fn on_text(text: impl AsRef<[u8]>, arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ts"), text).unwrap();
    ts2pant(&folder.path().join("a.ts"), arguments)
}

/// What the `witness` function of each TypeScript module returns in Node.
fn witnesses(modules: &[impl AsRef<str>]) -> Vec<serde_json::Value> {
    let list = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&list, &modules.iter().map(AsRef::as_ref).collect::<Vec<_>>()).unwrap();
    let script = case("witnesses").with_extension("cjs");
    let (_, results, errors) = outcome(Command::new("node").arg(script).arg(list.path()));
    serde_json::from_str(&results).expect(&errors)
}

/// The functions of a case that have claims.
fn functions(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(case(name)).unwrap();
    let each = text.split("*/\n").skip(1).map(|rest| {
        let mut words = rest.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let own = words.find(|word| !["export", "function", "const"].contains(word)).unwrap();
        if rest.starts_with("export") { own.into() } else { format!("Counter.{own}") }
    });
    each.collect()
}
