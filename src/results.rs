//! Shows a check's results in the form that the flags ask for, and keeps them for a report.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use pant_interface::{Outcome, Premises, ResultSink, Verdict};
use pant_ir::{Console, Diagnostic, ModuleId, Program};

use crate::cli::{Cli, MessageFormat};
use crate::console::{StyledConsole, StyledLine};
use crate::messages;

pub mod claims;
mod text;

/// Writes a trace of some name.
type KeepTrace<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<(), Diagnostic> + Sync);

pub struct Results<'a> {
    cli: &'a Cli,
    program: &'a Program,
    module: ModuleId,
    console: &'a dyn StyledConsole,
    format: MessageFormat,
    kept: Mutex<Vec<Outcome>>,
    premises: OnceLock<Premises>,
    keep_trace: KeepTrace<'a>,
    unwritten: OnceLock<Diagnostic>,
}

impl<'a> Results<'a> {
    pub fn new(
        cli: &'a Cli,
        program: &'a Program,
        module: ModuleId,
        console: &'a dyn StyledConsole,
        keep_trace: KeepTrace<'a>,
    ) -> Self {
        let usual =
            if console.is_on_screen() { MessageFormat::Human } else { MessageFormat::Short };
        let format = match cli.message_format.unwrap_or(usual) {
            // A log or a simulation is one claim, so there is nothing to group.
            MessageFormat::Human if cli.backend_name() != Some("check") => MessageFormat::Short,
            format => format,
        };
        Self {
            cli,
            program,
            module,
            console,
            format,
            keep_trace,
            kept: Mutex::default(),
            premises: OnceLock::new(),
            unwritten: OnceLock::new(),
        }
    }

    /// Shows what had to wait for the last result. It returns the results, and why a trace could
    /// not be written.
    pub fn finish(self) -> (Vec<Outcome>, Option<Diagnostic>) {
        let (outcomes, quiet) = (std::mem::take(&mut *self.kept()), self.cli.checking.quiet);
        let premises = self.premises.get().filter(|_| !quiet);
        let mut lines = Vec::new();
        match self.format {
            MessageFormat::Human => {
                lines = text::grouped(&outcomes, quiet);
                if let Some(premises) = premises {
                    let summary = text::summary(text::claim_counts(&outcomes), premises);
                    lines.extend([StyledLine::plain(""), summary]);
                }
            }
            MessageFormat::Short => {
                lines.extend(premises.map(|it| text::summary(text::verdict_counts(&outcomes), it)));
            }
            MessageFormat::Json => {}
        }
        self.show(&lines);
        (outcomes, self.unwritten.into_inner())
    }

    fn kept(&self) -> MutexGuard<'_, Vec<Outcome>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With nothing to show, not even the input's heading is printed.
    fn show(&self, lines: &[StyledLine]) -> bool {
        lines.is_empty() || self.console.show(lines)
    }
}

impl Console for Results<'_> {
    fn print(&self, text: &str) -> bool {
        self.console.print(text)
    }

    fn remark(&self, text: &str) {
        if !self.cli.checking.quiet && self.format != MessageFormat::Json {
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
        self.kept().extend_from_slice(outcomes);
        let shown = outcomes
            .iter()
            .filter(|outcome| !self.cli.checking.quiet || outcome.verdict != Verdict::Ok);
        let file = &self.program[self.module].source.path;
        let json = |outcome| StyledLine::plain(messages::result(outcome, self.program, file));
        match self.format {
            MessageFormat::Human => self.console.is_read(),
            MessageFormat::Short => self.show(&shown.flat_map(text::result).collect::<Vec<_>>()),
            MessageFormat::Json => self.show(&shown.map(json).collect::<Vec<_>>()),
        }
    }

    fn keep_trace(&self, name: &str, itf: &[u8]) -> bool {
        (self.keep_trace)(name, itf).map_err(|problem| self.unwritten.set(problem)).is_ok()
    }

    fn conclude(&self, premises: Premises) {
        self.premises.get_or_init(|| premises);
    }
}
