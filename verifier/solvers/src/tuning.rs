//! What the user asks of every solver that is started.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::smtlib::{Dialect, Emitter};
use pant_terms::{Features, Term, Terms};

use crate::Fault;

#[derive(Clone, Debug)]
pub struct Tuning {
    /// The longest that any one check may take.
    pub timeout: Duration,
    /// The most memory that a solver's process may use.
    pub megabytes: Option<u32>,
    pub options: Vec<SolverOption>,
    /// Receives each check as a script.
    pub task_folder: Option<PathBuf>,
}

/// A key and a value that are each one word of SMT-LIB, so that neither can become a command.
#[derive(Clone, Debug)]
pub struct SolverOption(String, String);

impl SolverOption {
    /// Reads `KEY=VALUE`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let (key, value) = text.trim_start_matches(':').split_once('=')?;
        (is_word(key) && is_word(value)).then(|| Self(key.into(), value.into()))
    }
}

impl Tuning {
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, megabytes: None, options: Vec::new(), task_folder: None }
    }

    /// Whether it asks for something that embedded CaDiCaL cannot honour.
    pub(crate) fn needs_smt(&self) -> bool {
        self.megabytes.is_some() || !self.options.is_empty()
    }

    pub(crate) fn preamble(&self, dialect: Dialect, features: Features) -> String {
        let options = self.options.iter().map(|SolverOption(key, value)| (&**key, &**value));
        dialect.preamble(features, options)
    }

    /// Writes a check into the task folder, if there is one, without replacing an earlier task.
    pub(crate) fn record(
        &self,
        dialect: impl FnOnce() -> Dialect,
        terms: &Terms,
        asserted: impl Iterator<Item = Term>,
        features: Features,
    ) -> Result<(), Fault> {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        let Some(folder) = &self.task_folder else { return Ok(()) };
        let mut emitter = Emitter::default();
        asserted.for_each(|term| emitter.assert(terms, term));
        let script =
            format!("{}{}(check-sat)\n", self.preamble(dialect(), features), emitter.script);
        let create = || loop {
            let name = format!("task-{:06}.smt2", NEXT.fetch_add(1, Ordering::Relaxed));
            match File::create_new(folder.join(name)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => return created,
            }
        };
        let written =
            std::fs::create_dir_all(folder).and_then(|()| create()?.write_all(script.as_bytes()));
        written.map_err(|error| Fault::Unrecorded(format!("{}: {error}", folder.display())))
    }
}
