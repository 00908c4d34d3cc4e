//! Concrete states and their successors, by computing alone.
//!
//! This crate works from the model's core language and knows no grounder or solver, so that it
//! can catch their mistakes.

mod generator;
mod machine;
mod store;

pub use generator::ValueGenerator;
pub use machine::{Judgement, Machine, RecordedStep, StepPlan, Watched};
pub use store::{NEXT, NOW, Store};
