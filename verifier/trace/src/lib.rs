//! Runs of a specification: as data, explained to a person, and as files (JSON Lines in, and ITF
//! in and out).
//!
//! Both formats are read into the same [`Entry`], one for each state, with values in the model's
//! own terms. `docs/runtime.md` describes them.

mod blame;
mod decode;
mod elements;
mod entries;
mod explain;
mod json;
mod namer;
mod names;
mod printer;
mod reader;
mod repeats;
mod residual;
mod trace;
mod violation;
mod write;

use pant_model::{RuleId, Value};

pub use blame::Blame;
pub use decode::parse_value;
pub use elements::Elements;
pub use explain::{Explainer, Explanation, MAX_SHOWN_CELLS, Snapshot};
pub use namer::{Namer, section};
pub use names::rule_names;
pub use printer::{NodePrinter, operator};
pub use reader::{Malformed, Reader};
pub use trace::{Args, Call, State, Trace};
pub use violation::{StatementRole, Violation};
pub use write::{MAX_WRITTEN_CELLS, to_itf};

/// The variables in which Quint records the step that led to a state.
const ACTION_TAKEN: &str = "mbt::actionTaken";
const NONDET_PICKS: &str = "mbt::nondetPicks";

/// What a log says about one state, and about the step that led to it.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Where it starts in its file.
    pub line: usize,
    /// The actions that the step may be. There are none for the first state.
    pub calls: Vec<Call>,
    /// A cell without a value is one that the log stops following.
    pub cells: Vec<(RuleId, Args, Option<Value>)>,
    /// Whether nothing is known of the other cells. If not, they are unchanged.
    pub is_whole: bool,
}
