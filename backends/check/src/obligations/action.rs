//! Whether an action can be taken, and what it preserves.

use itertools::Itertools;
use pant_interface::Verdict;
use pant_model::{ActionId, Property};
use pant_model::{Fact, Start, Steps};

use super::definitions;
use super::goals::Premises;
use super::states::Standing;
use crate::claims;
use crate::conflict::Conflict;
use crate::explain::{self, Explanation};
use crate::finding::Finding;
use crate::query::{Purpose, Query};
use crate::worker::Worker;
use pant_model::Target;
use pant_model::relation::{self, during, holds};

pub struct Examined {
    pub transition: Finding,
    pub precondition: Finding,
    /// Whether it preserves each property that it can affect.
    pub properties: Vec<(Property, Standing)>,
    /// Whether its body can fail where its conditions and the invariants hold.
    pub is_blockable: bool,
}

impl Examined {
    pub fn breaks(&self, property: Property) -> bool {
        self.properties.iter().any(|(own, it)| *own == property && matches!(it, Standing::Refuted))
    }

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

/// A query into one step by the action, from a state that satisfies the invariants.
pub fn one_step<'w, 'a>(worker: &'w mut Worker<'a>, action: ActionId) -> Query<'w, 'a> {
    let model = worker.job.model;
    let mut query = Query::new(worker, Start::Invariant, Steps::Of(action));
    query.assume(relation::transition(model, action, 0));
    query.steps = 1;
    query
}

pub fn examine(worker: &mut Worker<'_>, action: ActionId) -> Examined {
    let model = worker.job.model;
    let declared = &model.actions[action];
    let mut query = one_step(worker, action);
    let stays_in_range =
        query.find(&relation::assigned_in_range(model, action, 1), Purpose::Glance);

    let denials = model.at_risk(action).map(|it| !holds(model.property(it), 1)).collect_vec();
    let properties = model.at_risk(action).zip(query.refute_each(&denials)).collect();

    let (enabled, steps) =
        (claims::can_be_enabled(&declared.label), claims::has_transition(&declared.label));
    let (mut transition, precondition) = match stays_in_range {
        Ok(Some(_)) => (Finding::ok(steps), Finding::ok(enabled)),
        stays_in_range => {
            let precondition = precondition(worker, action, enabled);
            let (start, outcome) = match precondition.verdict {
                Verdict::Warning => {
                    let goal = Fact::All(vec![
                        relation::transition(model, action, 0),
                        relation::assigned_in_range(model, action, 1),
                    ]);
                    (
                        Start::Any,
                        Query::new(worker, Start::Any, Steps::Of(action))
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
    let blocked = relation::blocked(model, action, 0);
    let blocks = (transition.verdict == Verdict::Ok).then(|| {
        Query::new(worker, Start::Invariant, Steps::FrameOf(action)).find(&blocked, Purpose::Screen)
    });
    if let Some(Err(_)) = blocks {
        transition =
            transition.with(vec!["Whether its body can ever block it is not decided.".into()]);
    }
    Examined {
        transition,
        precondition,
        properties,
        is_blockable: matches!(blocks, Some(Ok(Some(_)))),
    }
}

/// The `wanted` targets that one step may reach, from a state where only these invariants hold.
pub fn unpreserved(
    worker: &mut Worker<'_>,
    standing: &[usize],
    wanted: impl Fn(Target) -> bool,
) -> Vec<Target> {
    let (model, mut found) = (worker.job.model, Vec::new());
    for action in model.actions.keys() {
        let targets = model.at_risk(action).map(|property| Target::Breaks(property, action));
        let targets = targets.filter(|&target| wanted(target)).collect_vec();
        let mut query = Query::new(worker, Start::Any, Steps::Of(action));
        query.assume(relation::standing(model, standing, 0));
        query.assume(relation::transition(model, action, 0));
        let denials = targets.iter().map(|target| target.reached(model, 1, standing)).collect_vec();
        let each = targets.into_iter().zip(query.refute_each(&denials));
        found.extend(each.filter(|(_, it)| !matches!(it, Standing::Proved)).map(|(it, _)| it));
    }
    found
}

/// A state, and arguments, for which the action's body is known to have no solution.
pub fn blocking_state(worker: &mut Worker<'_>, action: ActionId) -> Finding {
    let model = worker.job.model;
    let mut query = Query::new(worker, Start::Invariant, Steps::FrameOf(action));
    let state = match query.find(&relation::blocked(model, action, 0), Purpose::Show) {
        Ok(Some(mut witness)) => explain::block(&mut query, &mut witness, action),
        _ => Explanation::default(),
    };
    blocked_by_body(&model.actions[action].label, state)
}

pub fn blocked_by_body(label: &str, explanation: Explanation) -> Finding {
    Finding::new(Verdict::Warn, format!("Action '{label}' can be blocked by its own body"))
        .with(explanation)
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
    let definitions = definitions::constraints(worker).into_iter();
    Conflict::among(worker, Some((action, with_post)), definitions.chain(invariants).chain(own))
}

fn precondition(worker: &mut Worker<'_>, action: ActionId, claim: String) -> Finding {
    let model = worker.job.model;
    match Query::new(worker, Start::Invariant, Steps::FrameOf(action))
        .find(&relation::pre(model, action, 0), Purpose::Glance)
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

/// A step by the action that breaks a property which it is known not to preserve.
pub fn breaking_step(worker: &mut Worker<'_>, action: ActionId, property: Property) -> Explanation {
    let model = worker.job.model;
    let (mut query, node) = (one_step(worker, action), model.property(property));
    match property.invariant().map(|index| &model.invariants[index].statement) {
        Some(statement) => {
            explain::counterexample(&mut query, &!holds(node, 1), statement, Some(action))
        }
        None => explain::ill_formed_step(&mut query, node),
    }
}
