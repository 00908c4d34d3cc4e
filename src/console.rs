//! What a backend says while it works on one input.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstyle::Style;
use pant_ir::{Console, Transcript};

use crate::progress::Progress;
use crate::render::printable;
use crate::terminal::{Terminal, wants_colour};

/// A line of output whose first word may stand out.
pub struct StyledLine {
    pub lead: String,
    pub style: Style,
    pub rest: String,
}

impl StyledLine {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { lead: String::new(), style: Style::new(), rest: text.into() }
    }
}

/// Where the results for one input go.
pub trait StyledConsole: Console {
    /// Like [`Console::print`].
    fn show(&self, lines: &[StyledLine]) -> bool;

    fn is_on_screen(&self) -> bool;

    /// Whether anybody still waits for output.
    fn is_read(&self) -> bool;
}

impl StyledConsole for Transcript {
    fn show(&self, lines: &[StyledLine]) -> bool {
        lines.iter().all(|line| self.print(&format!("{}{}\n", line.lead, line.rest)))
    }

    fn is_on_screen(&self) -> bool {
        false
    }

    fn is_read(&self) -> bool {
        true
    }
}

pub struct BackendConsole<'a> {
    terminal: &'a Terminal,
    is_output_on_screen: bool,
    is_output_coloured: bool,
    shows_progress: bool,
    state: Mutex<ConsoleState<'a>>,
}

struct ConsoleState<'a> {
    /// The input's name, until the first result has been put under it.
    heading: Option<&'a str>,
    progress: Option<Progress>,
}

impl<'a> BackendConsole<'a> {
    pub fn new(terminal: &'a Terminal, heading: Option<&'a str>) -> Self {
        Self {
            terminal,
            is_output_on_screen: io::stdout().is_terminal(),
            is_output_coloured: wants_colour(&io::stdout()),
            shows_progress: io::stderr().is_terminal(),
            state: Mutex::new(ConsoleState { heading, progress: None }),
        }
    }

    fn state(&self) -> MutexGuard<'_, ConsoleState<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn paint(&self, text: &str, style: Style) -> String {
        if self.is_output_coloured { format!("{style}{text}{style:#}") } else { text.into() }
    }

    fn render(&self, StyledLine { lead, style, rest }: &StyledLine) -> String {
        let rest = if self.is_output_on_screen { printable(rest) } else { rest.into() };
        self.paint(lead, *style) + &rest + "\n"
    }
}

impl StyledConsole for BackendConsole<'_> {
    fn show(&self, lines: &[StyledLine]) -> bool {
        let mut state = self.state();
        let heading = state.heading.take().map(|name| {
            self.paint(&format!("==> {} <==", printable(name)), Style::new().bold()) + "\n"
        });
        let results = lines.iter().map(|line| self.render(line));
        let output: String = heading.into_iter().chain(results).collect();
        let write = || self.terminal.write_output(output.as_bytes());
        match &state.progress {
            Some(progress) => progress.step_aside(write),
            None => write(),
        }
        self.is_read()
    }

    fn is_on_screen(&self) -> bool {
        self.is_output_on_screen
    }

    fn is_read(&self) -> bool {
        !self.terminal.is_closed()
    }
}

impl Console for BackendConsole<'_> {
    fn print(&self, text: &str) -> bool {
        self.show(&text.lines().map(StyledLine::plain).collect::<Vec<_>>())
    }

    fn progress(&self, done: usize, total: usize, activity: &str) {
        if self.shows_progress {
            let mut state = self.state();
            let progress = state.progress.get_or_insert_with(Progress::start);
            progress.update(done, total, &printable(activity));
        }
    }

    fn summary(&self, text: &str) {
        self.state().progress = None;
        text.lines().for_each(|line| self.terminal.note(line));
    }
}
