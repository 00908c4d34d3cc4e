//! Decides terms: on embedded CaDiCaL where they are finite, and otherwise on z3 or cvc5.

mod answer;
mod channel;
mod choice;
mod fallback;
mod interrupt;
mod kind;
#[cfg(feature = "cvc5-lib")]
mod library;
pub mod locate;
mod process;
mod sat;
mod session;
mod smt;
pub mod smtlib;
pub mod threads;
mod tuning;

pub use answer::{Fault, Limit, SolverAnswer};
pub use choice::{Choice, External};
pub use interrupt::Interrupt;
pub use process::kill_all;
pub use session::{SolverSession, Solvers};
pub use tuning::{SolverOption, Tuning};
