//! Shows a check's results in the form that the flags ask for, and keeps them for a report.

use std::sync::{Mutex, OnceLock, PoisonError};

use pant_interface::{Outcome, ResultSink, Verdict};
use pant_ir::{Console, Diagnostic, ModuleId, Program};

use crate::cli::{Cli, MessageFormat};
use crate::messages;

/// Writes a trace of some name.
type KeepTrace<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<(), Diagnostic> + Sync);

pub struct Results<'a> {
    cli: &'a Cli,
    program: &'a Program,
    module: ModuleId,
    console: &'a dyn Console,
    kept: Mutex<Vec<Outcome>>,
    keep_trace: KeepTrace<'a>,
    unwritten: OnceLock<Diagnostic>,
}

impl<'a> Results<'a> {
    pub fn new(
        cli: &'a Cli,
        program: &'a Program,
        module: ModuleId,
        console: &'a dyn Console,
        keep_trace: KeepTrace<'a>,
    ) -> Self {
        Self {
            cli,
            program,
            module,
            console,
            keep_trace,
            kept: Mutex::default(),
            unwritten: OnceLock::new(),
        }
    }

    /// The results that were kept for a report, and why a trace could not be written.
    pub fn finish(self) -> (Vec<Outcome>, Option<Diagnostic>) {
        (
            self.kept.into_inner().unwrap_or_else(PoisonError::into_inner),
            self.unwritten.into_inner(),
        )
    }

    fn is_json(&self) -> bool {
        self.cli.message_format == Some(MessageFormat::Json)
    }
}

impl Console for Results<'_> {
    fn print(&self, text: &str) -> bool {
        self.console.print(text)
    }

    fn remark(&self, text: &str) {
        if !self.cli.checking.quiet && !self.is_json() {
            self.console.remark(text);
        }
    }

    fn progress(&self, done: usize, total: usize, activity: &str) {
        self.console.progress(done, total, activity);
    }

    fn summary(&self, text: &str) {
        self.console.summary(if self.cli.checking.quiet { "" } else { text });
    }
}

impl ResultSink for Results<'_> {
    fn report(&self, outcomes: &[Outcome]) -> bool {
        if self.cli.checking.junit.is_some() {
            self.kept.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(outcomes);
        }
        let shown = outcomes
            .iter()
            .filter(|outcome| !self.cli.checking.quiet || outcome.verdict != Verdict::Ok);
        let file = &self.program[self.module].source.path;
        let render = |outcome: &Outcome| {
            if self.is_json() {
                messages::result(outcome, self.program, file) + "\n"
            } else {
                outcome.to_string()
            }
        };
        let text: String = shown.map(render).collect();
        text.is_empty() || self.console.print(&text)
    }

    fn keep_trace(&self, name: &str, itf: &[u8]) -> bool {
        (self.keep_trace)(name, itf).map_err(|problem| self.unwritten.set(problem)).is_ok()
    }
}
