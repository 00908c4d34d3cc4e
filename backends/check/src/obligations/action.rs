//! Whether an action can be taken, and what it preserves.

use pant_ir::Verdict;
use pant_logic::{Fact, Start, Steps};
use pant_model::{ActionId, RuleId};

use super::goals::Premises;
use super::states::Standing;
use crate::claims;
use crate::conflict::Conflict;
use crate::explain::{self, Explanation};
use crate::facts::{self, during, holds};
use crate::finding::Finding;
use crate::inquiry::{Inquiry, Purpose};
use crate::worker::Worker;

pub struct Examined {
    pub transition: Finding,
    pub precondition: Finding,
    /// Whether it preserves each invariant that it can affect, by the invariant's index.
    pub invariants: Vec<(usize, Standing)>,
    /// Whether it keeps each rule that it assigns in range.
    pub ranges: Vec<(RuleId, Standing)>,
}

impl Examined {
    /// Whether it has a transition from a state that satisfies the invariants.
    pub fn premises(&self) -> Premises {
        match (Premises::after(&self.precondition), Premises::after(&self.transition)) {
            (Premises::Contradictory, _) => Premises::Contradictory,
            // It may still have transitions that leave the ranges.
            (_, Premises::Contradictory) => Premises::Unasked,
            (_, premises) => premises,
        }
    }
}

/// An inquiry into one step by the action, from a state that satisfies the invariants.
pub fn one_step<'w, 'a>(worker: &'w mut Worker<'a>, action: ActionId) -> Inquiry<'w, 'a> {
    let model = worker.job.model;
    let mut inquiry = Inquiry::new(worker, Start::Invariant, Steps::Of(action));
    inquiry.assume(facts::transition(model, action, 0));
    inquiry.steps = 1;
    inquiry
}

pub fn examine(worker: &mut Worker<'_>, action: ActionId) -> Examined {
    let model = worker.job.model;
    let declared = &model.actions[action];
    let mut inquiry = one_step(worker, action);
    let stays_in_range = inquiry.find(&facts::assigned_in_range(model, action, 1), Purpose::Glance);

    let affected =
        model.invariants.iter().enumerate().filter(|(_, each)| model.affects(action, each));
    let ranges = declared.assigns.iter().filter_map(|&rule| model.rules[rule].range);
    let claims = affected.clone().map(|(_, each)| each.statement.node).chain(ranges);
    let mut standings =
        inquiry.refute_each(&claims.map(|node| !holds(node, 1)).collect::<Vec<_>>()).into_iter();
    let invariants = affected.map(|(index, _)| index).zip(&mut standings).collect();
    let ranges = declared.assigns.iter().copied().zip(standings).collect();

    let (enabled, steps) =
        (claims::can_be_enabled(&declared.label), claims::has_transition(&declared.label));
    let (transition, precondition) = match stays_in_range {
        Ok(Some(_)) => (Finding::ok(steps), Finding::ok(enabled)),
        stays_in_range => {
            let precondition = precondition(worker, action, enabled);
            let (start, outcome) = match precondition.verdict {
                Verdict::Warning => {
                    let goal = Fact::All(vec![
                        facts::transition(model, action, 0),
                        facts::assigned_in_range(model, action, 1),
                    ]);
                    (
                        Start::Any,
                        Inquiry::new(worker, Start::Any, Steps::Of(action))
                            .find(&goal, Purpose::Glance),
                    )
                }
                _ => (Start::Invariant, stays_in_range),
            };
            let transition = match outcome {
                Ok(Some(_)) => Finding::ok(steps),
                Ok(None) => contradictory(worker, action, start),
                Err(doubt) => Finding::unsettled(steps, doubt),
            };
            (transition, precondition)
        }
    };
    Examined { transition, precondition, invariants, ranges }
}

fn conflict(worker: &mut Worker<'_>, action: ActionId, start: Start, with_post: bool) -> Conflict {
    let model = worker.job.model;
    let invariants = model.invariants.iter().filter(|_| start == Start::Invariant);
    let invariants = invariants.map(|each| (each.statement, holds(each.statement.node, 0)));
    let own = model.actions[action]
        .pre
        .iter()
        .chain(model.actions[action].post.iter().filter(|_| with_post));
    let own = own.map(|&each| (each, during(action, each.node, 0)));
    Conflict::among(worker, Some((action, with_post)), invariants.chain(own))
}

fn precondition(worker: &mut Worker<'_>, action: ActionId, claim: String) -> Finding {
    let model = worker.job.model;
    match Inquiry::new(worker, Start::Invariant, Steps::FrameOf(action))
        .find(&facts::pre(model, action, 0), Purpose::Glance)
    {
        Ok(Some(_)) => Finding::ok(claim),
        Ok(None) => Finding::new(
            Verdict::Warning,
            format!("Action '{}' is unreachable", model.actions[action].label),
        )
        .with(conflict(worker, action, Start::Invariant, false).lines),
        Err(doubt) => Finding::unsettled(claim, doubt),
    }
}

fn contradictory(worker: &mut Worker<'_>, action: ActionId, start: Start) -> Finding {
    let declared = &worker.job.model.actions[action];
    let conflict = conflict(worker, action, start, true);
    let subject = if declared.post.iter().any(|post| conflict.includes(post)) {
        "postconditions are"
    } else {
        "is"
    };
    Finding::fail(format!("Action '{}' {subject} contradictory", declared.label), conflict.lines)
}

/// A step by the action that breaks an invariant which it is known not to preserve.
pub fn broken_invariant(
    worker: &mut Worker<'_>,
    action: ActionId,
    invariant: usize,
) -> Explanation {
    let statement = worker.job.model.invariants[invariant].statement;
    explain::counterexample(
        &mut one_step(worker, action),
        &!holds(statement.node, 1),
        &statement,
        Some(action),
    )
}

/// A step by the action that takes a rule out of range, which it is known to be able to do.
pub fn broken_range(worker: &mut Worker<'_>, action: ActionId, rule: RuleId) -> Finding {
    let model = worker.job.model;
    let (name, sort) = (&model.rules[rule].name, model.rules[rule].result);
    let explanation = explain::stray_cell(&mut one_step(worker, action), action, rule);
    let range = explanation
        .strays
        .iter()
        .find(|&&(own, _)| own == rule)
        .map_or_else(|| model.sorts.text(sort), |(_, range)| (*range).into());
    Finding::new(
        Verdict::Warn,
        format!("Action '{}' may take '{name}' out of {range}", model.actions[action].label),
    )
    .with(explanation)
}
