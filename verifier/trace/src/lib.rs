//! Runs of a specification as files: JSON Lines in, and ITF in and out.
//!
//! Both formats are read into the same [`Entry`], one for each state, with values in the model's
//! own terms. `docs/runtime.md` describes them.

mod decode;
mod elements;
mod entries;
mod json;
mod names;
mod reader;
mod repeats;
mod write;

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_eval::Namer;
use pant_model::{ActionId, RuleId, Value};
use smallvec::SmallVec;

pub use decode::parse_value;
pub use elements::Elements;
pub use names::rule_names;
pub use reader::{Malformed, Reader};
pub use write::{MAX_WRITTEN_CELLS, to_itf};

/// The variables in which Quint records the step that led to a state.
const ACTION_TAKEN: &str = "mbt::actionTaken";
const NONDET_PICKS: &str = "mbt::nondetPicks";

/// The arguments of a cell.
pub type Args = SmallVec<[Value; 2]>;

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

/// An action, with those of its arguments that are known.
#[derive(Clone, Debug)]
pub struct Call {
    pub action: ActionId,
    pub args: SmallVec<[Option<Value>; 4]>,
}

impl Call {
    pub fn complete(action: ActionId, args: &[Value]) -> Self {
        Self { action, args: args.iter().cloned().map(Some).collect() }
    }

    /// `Deposit @ a = ann, amount = 5`
    pub fn describe(&self, namer: &Namer<'_>) -> String {
        let action = &namer.model.actions[self.action];
        let args = action.params.iter().zip(&self.args);
        let args =
            args.filter_map(|(&param, arg)| Some(namer.binding(param, arg.as_ref()?))).join(", ");
        format!("{}{}{args}", action.label, if args.is_empty() { "" } else { " @ " })
    }
}

/// The cells that some entries, taken in turn, leave with a value.
#[derive(Default)]
pub struct State(BTreeMap<RuleId, BTreeMap<Args, Value>>);

impl State {
    pub fn enter(&mut self, entry: &Entry) {
        if entry.is_whole {
            self.0.clear();
        }
        for (rule, args, value) in &entry.cells {
            let cells = self.0.entry(*rule).or_default();
            match value {
                Some(value) => cells.insert(args.clone(), value.clone()),
                None => cells.remove(args),
            };
        }
    }

    fn cells(&self, rule: RuleId) -> impl Iterator<Item = (&[Value], &Value)> {
        self.0.get(&rule).into_iter().flatten().map(|(args, value)| (&args[..], value))
    }

    pub fn into_entry(self) -> Entry {
        let cells = self.0.into_iter().flat_map(|(rule, cells)| {
            cells.into_iter().map(move |(args, value)| (rule, args, Some(value)))
        });
        Entry { cells: cells.collect(), is_whole: true, ..Entry::default() }
    }
}
