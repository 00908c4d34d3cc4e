//! What every engine is asked, and what it answers.
//!
//! An invariant, a range, a deadlock and an action that never fires all come to one question: can
//! a run reach this [`Target`](pant_model::Target)? Engines answer with data. They choose no words,
//! start no threads, and stop when their caller's [`Budget`] is spent.

mod answer;
mod budget;

use pant_model::Suspects;

pub use answer::{Answer, Answers, Certificate, UnknownReason};
pub use budget::{Budget, SECOND, UNLIMITED};

/// Holds a model, and whatever it has learnt about it.
pub trait Engine {
    /// Answers for each target. When an invariant falls, whatever rested on it becomes a target too.
    fn run(&mut self, suspects: Suspects, budget: &Budget) -> Answers;
}
