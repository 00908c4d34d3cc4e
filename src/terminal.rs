//! Standard output and standard error: who reads them, and whether anyone still does.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use annotate_snippets::Renderer;
use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use pant_ir::{Diagnostic, Program};
use terminal_size::{Width, terminal_size_of};

use crate::cli::{Cli, MessageFormat};
use crate::{interrupt, messages, render};

pub struct Terminal {
    format: Option<MessageFormat>,
    /// Whether standard output has no document on it, so that JSON diagnostics can go there.
    output_is_messages: bool,
    closed: AtomicBool,
    failed: AtomicBool,
}

impl Terminal {
    pub fn new(cli: &Cli) -> Self {
        let output_is_messages = cli
            .backend_name()
            .map_or(cli.plugin.is_none() && !cli.list_backends, |_| cli.verifies());
        Self {
            format: cli.message_format,
            output_is_messages,
            closed: AtomicBool::new(false),
            failed: AtomicBool::new(false),
        }
    }

    /// Whether there is no point in producing more output.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed) || interrupt::is_pending()
    }

    /// Whether output was lost that somebody wanted, as on a full disk.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    pub fn write_output(&self, bytes: &[u8]) {
        if self.is_closed() {
            return;
        }
        let mut stdout = io::stdout().lock();
        let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush()) else { return };
        if error.kind() != ErrorKind::BrokenPipe {
            let message = format!("cannot write to standard output: {error}");
            self.failed.store(true, Relaxed);
            self.report(&Diagnostic::error("unwritable-output", message), None);
        }
        self.closed.store(true, Relaxed);
    }

    /// Shows a diagnostic. Its span, if it has one, lies in `program`.
    pub fn report(&self, diagnostic: &Diagnostic, program: Option<&Program>) {
        let for_a_person = match self.format {
            Some(MessageFormat::Json) => {
                let line = messages::diagnostic(diagnostic, program);
                let to_output = self.output_is_messages && !self.has_failed();
                return if to_output {
                    self.write_output((line + "\n").as_bytes())
                } else {
                    self.write_message(line)
                };
            }
            Some(format) => format == MessageFormat::Human,
            None => io::stderr().is_terminal(),
        };
        self.write_message(if for_a_person {
            render::with_source(diagnostic, program, &snippet_renderer()) + "\n"
        } else {
            render::one_line(diagnostic, program)
        });
    }

    /// Says something that only a person at a terminal needs.
    pub fn note(&self, text: &str) {
        if io::stderr().is_terminal() {
            self.write_message(render::printable(text).into_owned());
        }
    }

    fn write_message(&self, text: String) {
        // One write keeps the line whole when several processes share the stream.
        if !self.is_closed() && io::stderr().write_all((text + "\n").as_bytes()).is_err() {
            self.closed.store(true, Relaxed);
        }
    }
}

/// Follows `NO_COLOR`, `CLICOLOR`, `CLICOLOR_FORCE` and `TERM`.
pub fn wants_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

fn snippet_renderer() -> Renderer {
    let stderr = io::stderr();
    let renderer = if wants_colour(&stderr) { Renderer::styled() } else { Renderer::plain() };
    match terminal_size_of(stderr) {
        Some((Width(columns), _)) => renderer.term_width(columns.into()),
        None => renderer,
    }
}
