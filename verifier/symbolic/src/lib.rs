//! Decides questions about a model with solvers.
//!
//! A [`Query`] asks about one state or step. [`BoundedSearch`] and [`Induction`] are the engines for
//! runs of any length. Nothing is guessed: a proof comes from an encoding that admits at least every
//! real state, and a witness is replayed in the evaluator before it counts.

mod bmc;
mod conflict;
mod definitions;
mod effort;
mod encoding;
mod ground;
mod job;
mod proof;
mod prover;
mod query;
mod replay;
mod worker;

pub use bmc::{BoundedSearch, cheap_actions, unpreserved};
pub use conflict::{Conflict, SizeEffect};
pub use ground::{Encoding, Grounder, Lists, MAX_GROUNDING, Unencodable};
pub use job::Job;
pub use proof::Induction;
pub use prover::{Prover, ProverSetup};
pub use query::{Found, Provability, Purpose, Query};
pub use replay::{Extent, Replay, Witness};
pub use worker::Worker;
