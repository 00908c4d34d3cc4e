//! Evaluates the core language on concrete states, with exact arithmetic.
//!
//! The evaluator never guesses. What it cannot compute is [`Stuck`], and a stuck operand does not
//! block a result that the others settle: `false and x` is `false`.

mod evaluator;
mod fold;
mod limits;

pub use evaluator::{Cell, Evaluator, Stuck, World};
pub use limits::{Limits, Narrowing};
