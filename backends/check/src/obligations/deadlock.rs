//! Looks for a reachable state in which no action is enabled.

use pant_eval::{Evaluator, Stuck, World};
use pant_logic::{Fact, Start, Steps};
use pant_model::{ActionId, Model, RuleId, Value};

use super::reachability::{goes_on, paths};
use crate::claims;
use crate::explain::{self, Explanation};
use crate::facts;
use crate::finding::{Doubt, Finding};
use crate::inquiry::{Inquiry, Outcome, Purpose};
use crate::worker::Worker;

/// Actions with no more combinations of arguments than this are cheap to show enabled.
const FEW_INSTANCES: u64 = 100;

/// The obligation is left out if some action is always enabled.
pub fn deadlock(worker: &mut Worker<'_>) -> Option<Finding> {
    let (model, steps) = (worker.job.model, worker.job.settings.steps);
    let mut anywhere = Inquiry::new(worker, Start::Any, Steps::Any);
    let mut blank = Evaluator::new(model, Blank(model));
    let mut maybe_always =
        model.actions.iter().filter(|(_, action)| blank.at(0).holds(action.permitted) != Ok(false));
    if maybe_always.any(|(action, _)| anywhere.is_impossible(&!Fact::Enabled { at: 0, action })) {
        return None;
    }
    let claim = claims::no_deadlock(steps);
    Some(match search(worker, steps) {
        Ok(None) => Finding::ok(claim),
        Ok(Some(trace)) => Finding::fail("Reachable deadlock - no action is enabled".into(), trace),
        Err(doubt) => Finding::undecided(claim, doubt),
    })
}

fn search(worker: &mut Worker<'_>, steps: usize) -> Result<Option<Explanation>, Doubt> {
    let model = worker.job.model;
    let mut actions = Actions::new(model);
    if Inquiry::new(worker, Start::Invariant, Steps::Any)
        .is_impossible(&actions.cheap_ones_disabled(0))
    {
        return Ok(None);
    }
    let ranges = facts::assigned_rules(model);
    let mut inquiry = paths(worker);
    for at in 0..=steps {
        if at > 0 {
            inquiry.assume(facts::any_transition(model, at - 1));
            inquiry.assume(goes_on(model, at, &ranges, |_| true));
        }
        inquiry.steps = at;
        if let Some(mut witness) = actions.all_disabled(&mut inquiry, at)? {
            return Ok(Some(explain::trace(&mut inquiry, &mut witness, None)));
        }
    }
    Ok(None)
}

/// It is usually enough to show that one of the cheap actions is enabled.
struct Actions {
    cheap: Vec<ActionId>,
    dear: Vec<ActionId>,
}

impl Actions {
    fn new(model: &Model) -> Self {
        let (cheap, dear) = model.actions.keys().partition(|&action| {
            let counts = model.actions[action]
                .params
                .iter()
                .map(|&param| model.sorts.count(model.nodes.vars[param].sort));
            counts.map(|count| count.unwrap_or(2)).fold(1, u64::saturating_mul) <= FEW_INSTANCES
        });
        Self { cheap, dear }
    }

    fn cheap_ones_disabled(&self, at: usize) -> Fact {
        Fact::All(self.cheap.iter().map(|&action| !Fact::Enabled { at, action }).collect())
    }

    fn all_disabled(&mut self, inquiry: &mut Inquiry<'_, '_>, at: usize) -> Outcome {
        if !self.dear.is_empty() && inquiry.is_impossible(&self.cheap_ones_disabled(at)) {
            return Ok(None);
        }
        self.cheap.append(&mut self.dear);
        inquiry.find(&self.cheap_ones_disabled(at), Purpose::Show)
    }
}

/// The state in which every cell has its simplest value.
struct Blank<'m>(&'m Model);

impl World for Blank<'_> {
    fn cell(&mut self, rule: RuleId, _: usize, _: &[Value]) -> Result<Value, Stuck> {
        self.0.sorts.simplest(self.0.rules[rule].result).ok_or(Stuck::Unknown)
    }
}
