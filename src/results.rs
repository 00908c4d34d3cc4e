//! Shows a check's results in the form that the flags ask for, and keeps them for a report.

use std::sync::{Mutex, PoisonError};

use pant_ir::{Console, ModuleId, Outcome, Program, Verdict};

use crate::cli::{Cli, MessageFormat};
use crate::messages;

pub struct Results<'a> {
    cli: &'a Cli,
    program: &'a Program,
    module: ModuleId,
    console: &'a dyn Console,
    kept: Mutex<Vec<Outcome>>,
}

impl<'a> Results<'a> {
    pub fn new(
        cli: &'a Cli,
        program: &'a Program,
        module: ModuleId,
        console: &'a dyn Console,
    ) -> Self {
        Self { cli, program, module, console, kept: Mutex::default() }
    }

    pub fn into_kept(self) -> Vec<Outcome> {
        self.kept.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_json(&self) -> bool {
        self.cli.message_format == Some(MessageFormat::Json)
    }
}

impl Console for Results<'_> {
    fn print(&self, text: &str) -> bool {
        self.console.print(text)
    }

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
