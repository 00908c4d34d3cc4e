//! Hash-consed terms over Booleans, numbers and strings, and the grounding of a model into them.

mod arithmetic;
mod assignment;
mod blast;
mod boolean;
mod ground;
mod prepare;
mod quantifier;
mod rewrite;
mod symbol;
mod term;

pub use arithmetic::Linear;
pub use assignment::Assignment;
pub use blast::Blaster;
pub use ground::{
    Encoding, Fact, Grounder, Lists, MAX_GROUNDING, Scene, Start, Steps, Unencodable,
};
pub use prepare::Preparer;
pub use rewrite::{Rewriter, Substitution, TermSet};
pub use symbol::*;
pub use term::*;
