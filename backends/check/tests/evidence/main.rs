//! Evidence that the checker is right, on generated specifications.
//!
//! `SEEDS=0..20000` and `SOLVERS=auto,z3` choose what to run. `z3-quantified` keeps quantifiers.

mod agreement;
mod checker;
mod expressions;
mod generator;
mod graph;
mod grounding;
mod guards;
mod invariance;
mod laws;
mod logs;
mod seeds;
mod space;
mod truth;
