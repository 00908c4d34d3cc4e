//! The goals of check blocks, and whether each `cond` has an arm for every case.

use pant_logic::{Fact, Start, Steps};
use pant_model::{ActionId, CondSite, Goal, NodeId, Scope};

use super::action::one_step;
use crate::explain;
use crate::facts;
use crate::finding::{Finding, Verdict};
use crate::inquiry::{Inquiry, Purpose};
use crate::worker::Worker;

fn action_of(scope: Scope) -> Option<ActionId> {
    match scope {
        Scope::Action(action) => Some(action),
        Scope::Plain | Scope::Initial => None,
    }
}

fn holds_in(scope: Scope, node: NodeId) -> Fact {
    Fact::Holds { node, at: 0, action: action_of(scope) }
}

/// Decides `cond`s that share a scope.
pub fn exhaustive(worker: &mut Worker<'_>, scope: Scope, sites: &[CondSite]) -> Vec<Finding> {
    let (job, action) = (worker.job, action_of(scope));
    let mut inquiry =
        Inquiry::new(worker, Start::Invariant, action.map_or(Steps::Any, Steps::FrameOf));
    action.into_iter().for_each(|action| inquiry.assume(facts::pre(job.model, action, 0)));
    let decide = |CondSite { exhaustive, .. }: &CondSite| {
        let text = job.text(exhaustive);
        let claim = format!("Cond arms are exhaustive: {text}");
        match inquiry.find(&!holds_in(scope, exhaustive.node), Purpose::Show) {
            Ok(None) => Finding::ok(claim),
            Ok(Some(mut witness)) => Finding::fail(
                format!("Cond expression '{text}' may not be exhaustive"),
                explain::state(&mut inquiry, &mut witness, exhaustive, action, 0).lines,
            ),
            Err(doubt) => Finding::undecided(claim, doubt),
        }
    };
    sites.iter().map(decide).collect()
}

/// Decides goals that share a scope.
pub fn entailed(worker: &mut Worker<'_>, scope: Scope, goals: &[Goal]) -> Vec<Finding> {
    let (job, action) = (worker.job, action_of(scope));
    let mut inquiry = match scope {
        Scope::Plain => Inquiry::new(worker, Start::Invariant, Steps::Any),
        Scope::Initial => Inquiry::new(worker, Start::Initial, Steps::Any),
        Scope::Action(action) => one_step(worker, action),
    };
    let by = action
        .map(|action| format!(" by action '{}'", job.model.actions[action].label))
        .unwrap_or_default();
    let mut contradictory = None;
    let decide = |Goal { statement, applicable, .. }: &Goal| {
        let text = format!(
            "{}{}",
            if scope == Scope::Initial { "initially " } else { "" },
            job.text(statement)
        );
        let claim = format!("Entailed{by}: {text}");
        match inquiry.find(&!holds_in(scope, statement.node), Purpose::Show) {
            Ok(None) => {
                let reason = if *contradictory
                    .get_or_insert_with(|| inquiry.is_impossible(&Fact::All(Vec::new())))
                {
                    "Its premises are contradictory."
                } else if applicable
                    .is_some_and(|node| inquiry.is_impossible(&holds_in(scope, node)))
                {
                    "The guards of the rules that it applies never hold."
                } else {
                    return Finding::ok(claim);
                };
                Finding::new(Verdict::Warn, format!("Entailed only vacuously: {text}"))
                    .with(vec![reason.into()])
            }
            Ok(Some(mut witness)) => Finding::fail(
                format!("Not entailed: '{text}'"),
                explain::state(&mut inquiry, &mut witness, statement, action, 0).lines,
            ),
            Err(doubt) => Finding::undecided(claim, doubt),
        }
    };
    goals.iter().map(decide).collect()
}
