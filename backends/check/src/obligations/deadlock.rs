//! Whether a deadlock needs looking for.

use pant_eval::{Evaluator, Stuck, World};
use pant_model::{Hypothesis, Model, RuleId, Steps, Value, relation};
use pant_symbolic::{Query, Worker, cheap_actions};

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
    let mut anywhere = Query::anywhere(worker, Steps::Any);
    let mut blank = Evaluator::new(model, Blank(model));
    let mut maybe_always =
        model.actions.iter().filter(|(_, action)| blank.at(0).holds(action.permitted) != Ok(false));
    if maybe_always.any(|(action, _)| anywhere.is_impossible(&relation::disabled([action], 0))) {
        return Deadlock::LeftOut;
    }
    let disabled = relation::disabled(cheap_actions(model), 0);
    match Query::under(worker, Hypothesis::Invariants).is_impossible(&disabled) {
        true => Deadlock::RuledOut,
        false => Deadlock::Suspected,
    }
}

/// The state in which every cell has its simplest value.
struct Blank<'m>(&'m Model);

impl World for Blank<'_> {
    fn cell(&mut self, rule: RuleId, _: usize, _: &[Value]) -> Result<Value, Stuck> {
        self.0.sorts.simplest(self.0.rules[rule].result).ok_or(Stuck::Unknown)
    }
}
