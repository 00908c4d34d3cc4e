//! `--check` in the background, with its results as diagnostics.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;

use crossbeam_channel::Sender;
use itertools::Itertools;
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString};
use serde::Deserialize;

use crate::document::Lines;

/// A line of `--message-format json`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum CheckMessage {
    Diagnostic {
        message: String,
        help: Option<String>,
        position: Option<PrintedSpan>,
    },
    Result {
        obligation: String,
        verdict: String,
        passes: bool,
        text: String,
        details: Vec<String>,
        position: Option<PrintedSpan>,
    },
}

#[derive(Deserialize)]
pub struct PrintedSpan {
    file: String,
    line: u32,
    column: usize,
    end_line: u32,
    end_column: usize,
}

/// The number of a check, and its next message. `None` is its end.
pub type Event = (u64, Option<CheckMessage>);

/// Dropping it cancels it.
pub struct BackgroundCheck {
    pub number: u64,
    child: Child,
}

impl BackgroundCheck {
    pub fn start(mut command: Command, number: u64, events: Sender<Event>) -> io::Result<Self> {
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = child
            .stdout
            .take()
            .into_iter()
            .flat_map(|out| BufReader::new(out).lines().map_while(Result::ok));
        let messages = lines.filter_map(|line| serde_json::from_str(&line).ok());
        // From here on, an early return ends the child.
        let check = Self { number, child };
        thread::Builder::new().spawn(move || {
            messages.map(Some).chain([None]).try_for_each(|it| events.send((number, it)).ok())
        })?;
        Ok(check)
    }

    /// Whether it ran to its end, rather than crashing or being killed.
    pub fn has_completed(&mut self) -> bool {
        self.child.wait().is_ok_and(|status| matches!(status.code(), Some(0..=3)))
    }
}

impl Drop for BackgroundCheck {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            // Asked to end, `pant` first ends its solvers. Killed, it could not.
            #[cfg(unix)]
            let _ = nix::sys::signal::kill(
                nix::unistd::Pid::from_raw(self.child.id().cast_signed()),
                nix::sys::signal::SIGTERM,
            );
            #[cfg(not(unix))]
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

impl CheckMessage {
    /// What has no place in the file itself goes on its first line. The frontend's own diagnostics,
    /// which have one, are shown already.
    pub fn into_diagnostic(self, path: &str, lines: &Lines<'_>) -> Option<Diagnostic> {
        let (code, passes, parts, position) = match self {
            CheckMessage::Diagnostic { position: Some(_), .. } => return None,
            CheckMessage::Diagnostic { message, help, position } => {
                (None, false, [message].into_iter().chain(help).collect_vec(), position)
            }
            CheckMessage::Result { obligation, verdict, passes, text, details, position } => (
                Some(obligation),
                passes,
                [vec![format!("{verdict}: {text}")], details].concat(),
                position,
            ),
        };
        let range = position.filter(|it| it.file == path).map_or(
            0..lines.printed_offset(1, usize::MAX),
            |it| {
                lines.printed_offset(it.line, it.column)
                    ..lines.printed_offset(it.end_line, it.end_column)
            },
        );
        Some(Diagnostic {
            range: lines.range(range),
            severity: Some(if passes {
                DiagnosticSeverity::WARNING
            } else {
                DiagnosticSeverity::ERROR
            }),
            code: code.map(NumberOrString::String),
            source: Some("pant --check".into()),
            message: parts.join("\n"),
            ..Diagnostic::default()
        })
    }
}
