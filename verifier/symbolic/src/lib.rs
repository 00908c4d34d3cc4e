//! Decides questions about a model with solvers.

mod ground;

pub use ground::{Encoding, Grounder, Lists, MAX_GROUNDING, Unencodable};
