//! Whether a deadlock needs looking for.

use pant_eval::{Evaluator, Stuck, World};
use pant_model::{ActionId, Model, RuleId, Value};
use pant_model::{Start, Steps};

use crate::query::Query;
use crate::worker::Worker;
use pant_model::relation;

/// Actions with no more combinations of arguments than this are cheap to show enabled.
const FEW_INSTANCES: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deadlock {
    /// One action is always enabled, so nothing is said.
    LeftOut,
    /// The invariants imply that some action is enabled.
    RuledOut,
    Suspected,
}

pub fn screen(worker: &mut Worker<'_>) -> Deadlock {
    let model = worker.job.model;
    let mut anywhere = Query::new(worker, Start::Any, Steps::Any);
    let mut blank = Evaluator::new(model, Blank(model));
    let mut maybe_always =
        model.actions.iter().filter(|(_, action)| blank.at(0).holds(action.permitted) != Ok(false));
    if maybe_always.any(|(action, _)| anywhere.is_impossible(&relation::disabled([action], 0))) {
        return Deadlock::LeftOut;
    }
    let disabled = relation::disabled(cheap_actions(model), 0);
    match Query::new(worker, Start::Invariant, Steps::Any).is_impossible(&disabled) {
        true => Deadlock::RuledOut,
        false => Deadlock::Suspected,
    }
}

pub fn cheap_actions(model: &Model) -> impl Iterator<Item = ActionId> {
    model.actions.keys().filter(|&action| {
        let sorts = model.actions[action].params.iter().map(|&param| model.nodes.vars[param].sort);
        let counts = sorts.map(|sort| model.sorts.count(sort).unwrap_or(2));
        counts.fold(1, u64::saturating_mul) <= FEW_INSTANCES
    })
}

/// The state in which every cell has its simplest value.
struct Blank<'m>(&'m Model);

impl World for Blank<'_> {
    fn cell(&mut self, rule: RuleId, _: usize, _: &[Value]) -> Result<Value, Stuck> {
        self.0.sorts.simplest(self.0.rules[rule].result).ok_or(Stuck::Unknown)
    }
}
