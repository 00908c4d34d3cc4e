//! Hash-consed terms over Booleans, numbers and strings.

mod arithmetic;
mod assignment;
mod boolean;
mod circuit;
mod prepare;
mod quantifier;
mod rewrite;
mod symbol;
mod term;

pub use arithmetic::Linear;
pub use assignment::Assignment;
pub use circuit::CircuitBuilder;
pub use prepare::Preparer;
pub use quantifier::SolvedBound;
pub use rewrite::{Rewriter, Substitution, TermSet};
pub use symbol::{
    Interval, Lambda, Meaning, SymbolId, SymbolInfo, SymbolOrigin, SymbolRole, TermKind,
};
pub use term::{Features, Op, OpId, Term, Terms};
