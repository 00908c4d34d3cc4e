//! Runs CaDiCaL, z3 and cvc5 on logical terms.

pub mod locate;
mod process;

pub use process::{Process, kill_all};
