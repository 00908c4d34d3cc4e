//! What the driver and the backends that verify agree on: options go in, and results come out.

mod flag;
pub mod options;
mod outcome;
mod premises;
mod setup;
mod verifier;

pub use flag::{Flag, Repetition};
pub use outcome::{Outcome, Snapshot, Standing, Verdict, sizes_text};
pub use premises::Premises;
pub use setup::{model, solver_failure};
pub use verifier::{PlainText, Recorder, ResultSink, Verifier};
