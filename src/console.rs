//! What a backend says while it works on one input.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstyle::{AnsiColor, Style};
use pant_ir::Console;

use crate::progress::Progress;
use crate::render::printable;
use crate::terminal::{Terminal, wants_colour};

pub struct BackendConsole<'a> {
    terminal: &'a Terminal,
    is_output_on_screen: bool,
    is_output_coloured: bool,
    shows_progress: bool,
    state: Mutex<State<'a>>,
}

struct State<'a> {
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
            state: Mutex::new(State { heading, progress: None }),
        }
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn paint(&self, text: &str, style: Style) -> String {
        if self.is_output_coloured { format!("{style}{text}{style:#}") } else { text.into() }
    }

    fn result_line(&self, line: &str) -> String {
        let line = if self.is_output_on_screen { printable(line) } else { line.into() };
        let verdict = line.split_once(':').map_or("", |(verdict, _)| verdict);
        let rest = &line[verdict.len()..];
        self.paint(verdict, verdict_style(verdict)) + rest + "\n"
    }
}

impl Console for BackendConsole<'_> {
    fn print(&self, text: &str) -> bool {
        let mut state = self.state();
        let heading = state.heading.take().map(|name| {
            self.paint(&format!("==> {} <==", printable(name)), Style::new().bold()) + "\n"
        });
        let results = text.lines().map(|line| self.result_line(line));
        let output: String = heading.into_iter().chain(results).collect();
        let write = || self.terminal.write_output(output.as_bytes());
        match &state.progress {
            Some(progress) => progress.step_aside(write),
            None => write(),
        }
        !self.terminal.is_closed()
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

fn verdict_style(word: &str) -> Style {
    let colour = match word {
        "OK" => AnsiColor::Green,
        "WARN" | "UNKNOWN" => AnsiColor::Yellow,
        "FAIL" | "ERROR" | "WARNING" => AnsiColor::Red,
        _ => return Style::new(),
    };
    colour.on_default().bold()
}
