//! The meaning of a specification: a transition system over a small core language.
//!
//! Guards, head parameters, definitions, frames and assigned cells are worked out here, once.
//! The grounder and the evaluator both read the result and share nothing else, so that each can
//! catch the other's mistakes.

mod assemble;
mod assignments;
mod classes;
mod conds;
mod definedness;
mod definitions;
mod domains;
mod equations;
mod imports;
mod lower;
mod model;
mod node;
mod number;
mod property;
mod recursion;
mod select;
mod solve;
mod sort;
mod termination;
mod value;

pub use domains::*;
pub use model::*;
pub use node::*;
pub use number::*;
pub use property::Property;
pub use sort::*;
pub use value::*;
