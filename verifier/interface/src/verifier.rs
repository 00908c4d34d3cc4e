//! The contract between the driver and a backend that gives verdicts.

use std::sync::{Mutex, PoisonError};

use pant_ir::{Backend, Console, Request, Response};

use crate::{Flag, Outcome, Premises};

/// A backend that can hand over its results as data. Its [`Backend::run`] prints them, through
/// [`PlainText`].
pub trait Verifier: Backend {
    /// Its options, each of which is also a flag of the command line.
    fn flags(&self) -> &'static [Flag];

    fn verify(&self, request: &Request<'_>, sink: &dyn ResultSink) -> Response;
}

/// A console that also takes results.
pub trait ResultSink: Console {
    /// It returns false once nobody is reading, and the backend should then stop.
    fn report(&self, outcomes: &[Outcome]) -> bool;

    /// Hands over a run of the specification for `--trace-out`. It returns false if the run could
    /// not be kept, and the backend should then stop.
    fn keep_trace(&self, _name: &str, _itf: &[u8]) -> bool {
        true
    }

    /// Says that every result has been reported, and what they rest on.
    fn conclude(&self, _premises: Premises) {}
}

/// Prints each result as its line.
pub struct PlainText<'a>(pub &'a dyn Console);

impl Console for PlainText<'_> {
    fn print(&self, text: &str) -> bool {
        self.0.print(text)
    }

    fn remark(&self, text: &str) {
        self.0.remark(text);
    }

    fn progress(&self, done: usize, total: usize, activity: &str) {
        self.0.progress(done, total, activity);
    }

    fn summary(&self, text: &str) {
        self.0.summary(text);
    }
}

impl ResultSink for PlainText<'_> {
    fn report(&self, outcomes: &[Outcome]) -> bool {
        self.print(&outcomes.iter().map(Outcome::to_string).collect::<String>())
    }
}

/// Keeps results and shows nothing.
#[derive(Default)]
pub struct Recorder(Mutex<Vec<Outcome>>);

impl Recorder {
    pub fn into_outcomes(self) -> Vec<Outcome> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Console for Recorder {
    fn print(&self, _: &str) -> bool {
        true
    }

    fn progress(&self, _: usize, _: usize, _: &str) {}

    fn summary(&self, _: &str) {}
}

impl ResultSink for Recorder {
    fn report(&self, outcomes: &[Outcome]) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(outcomes);
        true
    }
}
