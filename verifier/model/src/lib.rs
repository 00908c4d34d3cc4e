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
mod dependencies;
mod domains;
mod equations;
mod fact;
mod hypothesis;
mod imports;
mod lower;
mod model;
mod node;
mod obligation;
mod positions;
mod property;
mod recursion;
pub mod relation;
mod select;
mod solve;
mod sort;
mod target;
mod termination;
mod value;
mod variants;

pub use domains::{Bounds, UnknownDomain};
pub use fact::{Fact, Start, Steps, Unrolling};
pub use hypothesis::{Hypothesis, Premise, PremiseRole};
pub use model::{
    Action, ActionId, Case, CondSite, Definition, Goal, Invariant, KeptRange, Model, OpenTerm,
    Recursion, Rule, RuleId, RuleKind, RuleSet, Scope, Solved, Statement,
};
pub use node::{
    Arithmetic, Comparison, CoreBinder, CoreVar, CoreVarId, Fold, Lookup, Node, NodeId, Nodes,
};
pub use obligation::Obligation;
pub use pant_number::Number;
pub use property::Property;
pub use sort::{Domain, DomainId, Sort, SortId, Sorts};
pub use target::{Suspects, Target};
pub use value::Value;
