//! A run as plain data, whichever engine or log it came from.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_eval::{Evaluator, Stuck, World};
use pant_model::{ActionId, CoreVarId, Model, RuleId, Value};
use smallvec::SmallVec;

use crate::{Entry, Namer};

/// The arguments of a cell.
pub type Args = SmallVec<[Value; 2]>;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub states: Vec<State>,
    /// Step `i` starts in state `i`. A step from the last state is one that is only attempted.
    pub steps: Vec<Call>,
    /// Values worth trying for the quantified variables that have infinitely many.
    pub candidates: BTreeMap<CoreVarId, Vec<Value>>,
}

impl Trace {
    /// The arguments of each listed cell of a rule, whenever a step changes it.
    pub fn changed(&self, rule: RuleId) -> impl Iterator<Item = &[Value]> {
        self.states.iter().tuple_windows().flat_map(move |(old, new)| {
            let changed =
                new.cells(rule).filter(move |&(args, it)| old.get(rule, args) != Some(it));
            changed.map(|(args, _)| args)
        })
    }

    /// How many steps lead to the last state.
    pub fn depth(&self) -> usize {
        self.states.len().saturating_sub(1)
    }

    pub fn evaluator<'a>(&'a self, model: &'a Model) -> Evaluator<'a, &'a Trace> {
        Evaluator::new(model, self)
    }
}

impl World for &Trace {
    fn cell(&mut self, rule: RuleId, state: usize, args: &[Value]) -> Result<Value, Stuck> {
        self.states.get(state).and_then(|it| it.get(rule, args)).cloned().ok_or(Stuck::Unknown)
    }

    fn candidates(&mut self, var: CoreVarId) -> Vec<Value> {
        self.candidates.get(&var).cloned().unwrap_or_default()
    }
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

    /// Each parameter whose argument is known, with that argument.
    pub fn bindings<'a>(
        &'a self,
        model: &'a Model,
    ) -> impl Iterator<Item = (CoreVarId, &'a Value)> {
        let pairs = model.actions[self.action].params.iter().zip(&self.args);
        pairs.filter_map(|(&param, arg)| Some((param, arg.as_ref()?)))
    }

    /// `Deposit @ a = ann, amount = 5`
    pub fn describe(&self, namer: &Namer<'_>) -> String {
        let label = &namer.model.actions[self.action].label;
        let args = self.bindings(namer.model).map(|(var, arg)| namer.binding(var, arg)).join(", ");
        format!("{label}{}{args}", if args.is_empty() { "" } else { " @ " })
    }
}

/// The cells whose values are known. What a definition or a closure computes need not be here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    cells: BTreeMap<RuleId, BTreeMap<Args, Value>>,
    /// The value of every cell of a rule that is not listed.
    defaults: BTreeMap<RuleId, Value>,
}

impl State {
    pub fn get(&self, rule: RuleId, args: &[Value]) -> Option<&Value> {
        self.cells.get(&rule).and_then(|cells| cells.get(args)).or(self.defaults.get(&rule))
    }

    pub fn set(&mut self, rule: RuleId, args: &[Value], value: Value) {
        self.cells.entry(rule).or_default().insert(args.into(), value);
    }

    pub fn set_default(&mut self, rule: RuleId, value: Value) {
        self.defaults.insert(rule, value);
    }

    /// The listed cells of a rule, in ascending order.
    pub fn cells(&self, rule: RuleId) -> impl Iterator<Item = (&[Value], &Value)> {
        self.cells.get(&rule).into_iter().flatten().map(|(args, value)| (&args[..], value))
    }

    /// Takes in what a log says about the next state.
    pub fn enter(&mut self, entry: &Entry) {
        if entry.is_whole {
            self.cells.clear();
        }
        for (rule, args, value) in &entry.cells {
            let cells = self.cells.entry(*rule).or_default();
            match value {
                Some(value) => cells.insert(args.clone(), value.clone()),
                None => cells.remove(args),
            };
        }
    }

    pub fn into_entry(self) -> Entry {
        let cells = self.cells.into_iter().flat_map(|(rule, cells)| {
            cells.into_iter().map(move |(args, value)| (rule, args, Some(value)))
        });
        Entry { cells: cells.collect(), is_whole: true, ..Entry::default() }
    }
}
