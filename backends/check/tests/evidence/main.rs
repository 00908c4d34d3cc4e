//! Evidence that the checker is right, on generated specifications.
//!
//! `SEEDS=0..20000` and `SOLVERS=auto,z3` choose what to run. `z3-quantified` keeps quantifiers.

mod agreement;
mod checker;
mod expressions;
mod generator;
mod graph;
mod invariance;
mod logs;
mod proofs;
mod seeds;
mod space;
mod truth;
