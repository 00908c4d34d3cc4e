//! The files that no output may replace: what the run reads, and any specification.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use pant_frontend::{Sources, analyse, decode, module_name};
use pant_ir::{Diagnostic, Source, Stage};

use crate::files::real_path;
use crate::input::is_file_of_kind;

/// How much of a file is read to tell whether it is a specification.
const SAMPLE_BYTES: usize = 1 << 16;

/// The outputs of this process, which `--watch` writes again and again.
#[derive(Default)]
pub struct WrittenFiles(Mutex<HashSet<PathBuf>>);

pub struct Protected<'a> {
    inputs: HashSet<PathBuf>,
    written: &'a WrittenFiles,
}

impl<'a> Protected<'a> {
    pub fn new<'p>(inputs: impl Iterator<Item = &'p Path>, written: &'a WrittenFiles) -> Self {
        Self { inputs: inputs.unique().map(real_path).collect(), written }
    }

    /// Where an output's path leads, provided that `contents` may be written there.
    pub fn permit(&self, output: &Path, contents: &[u8]) -> Result<PathBuf, Diagnostic> {
        let real = real_path(output);
        let refusal = |what| {
            let message = format!("writing {} would replace {what}", output.display());
            Diagnostic::error("unwritable-output", message)
        };
        if self.inputs.contains(&real) {
            return Err(refusal("an input"));
        }
        let mut written = self.written.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !written.contains(&real) && would_lose_specification(output, &real, contents) {
            return Err(refusal("a specification").help("name another file, or delete it first"));
        }
        written.insert(real.clone());
        Ok(real)
    }
}

fn would_lose_specification(output: &Path, real: &Path, contents: &[u8]) -> bool {
    if is_file_of_kind(output, "pant") || is_file_of_kind(real, "pant") {
        return fs::read(real).map_or(true, |old| !old.is_empty() && old != contents);
    }
    // Under another extension, only a specification may take the place of one, as `a.fmt` does.
    real.is_file() && File::open(real).is_ok_and(is_specification) && !is_specification(contents)
}

fn is_specification(file: impl Read) -> bool {
    let mut bytes = Vec::new();
    let is_whole = file
        .take(SAMPLE_BYTES as u64)
        .read_to_end(&mut bytes)
        .is_ok_and(|length| length < SAMPLE_BYTES);
    let text = decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
    let parses = |text| {
        analyse(Source::new("", text), &mut Sources::default(), Stage::Parsed)
            .diagnostics
            .is_empty()
    };
    module_name(&text).is_some() || is_whole && text.contains("---") && parses(text)
}
