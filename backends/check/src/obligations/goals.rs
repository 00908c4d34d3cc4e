//! The goals of check blocks, and whether each `cond` has an arm for every case.

use pant_ir::{Program, Verdict, print};
use pant_logic::{Fact, Start, Steps};
use pant_model::{CondSite, Goal, Model, NodeId, Scope};

use super::action::one_step;
use crate::claims;
use crate::explain;
use crate::facts;
use crate::finding::Finding;
use crate::inquiry::{Inquiry, Purpose};
use crate::worker::Worker;

fn holds_in(scope: Scope, node: NodeId) -> Fact {
    Fact::Holds { node, at: 0, action: scope.action() }
}

/// Decides `cond`s that share a scope.
pub fn exhaustive(worker: &mut Worker<'_>, scope: Scope, sites: &[CondSite]) -> Vec<Finding> {
    let (job, action) = (worker.job, scope.action());
    let mut inquiry =
        Inquiry::new(worker, Start::Invariant, action.map_or(Steps::Any, Steps::FrameOf));
    action.into_iter().for_each(|action| inquiry.assume(facts::pre(job.model, action, 0)));
    let decide = |CondSite { exhaustive, .. }: &CondSite| {
        let text = job.text(exhaustive);
        let claim = claims::exhaustive(&text);
        match inquiry.find(&!holds_in(scope, exhaustive.node), Purpose::Show) {
            Ok(None) => Finding::ok(claim),
            Ok(Some(mut witness)) => Finding::fail(
                format!("Cond expression '{text}' may not be exhaustive"),
                explain::state(&mut inquiry, &mut witness, exhaustive, action, 0),
            ),
            Err(doubt) => Finding::undecided(claim, doubt),
        }
    };
    sites
        .iter()
        .map(decide)
        .zip(sites)
        .map(|(finding, site)| finding.at(site.exhaustive.span))
        .collect()
}

/// The result line of a goal that holds, and the goal's own text.
pub fn wording(program: &Program, model: &Model, goal: &Goal) -> (String, String) {
    let by =
        goal.scope.action().map(|action| format!(" by action '{}'", model.actions[action].label));
    let initially = if goal.scope == Scope::Initial { "initially " } else { "" };
    let text = format!("{initially}{}", print::source(program, goal.statement.expr));
    (format!("Entailed{}: {text}", by.unwrap_or_default()), text)
}

/// Decides goals that share a scope.
pub fn entailed(worker: &mut Worker<'_>, scope: Scope, goals: &[Goal]) -> Vec<Finding> {
    let (job, action) = (worker.job, scope.action());
    let mut inquiry = match scope {
        Scope::Plain => Inquiry::new(worker, Start::Invariant, Steps::Any),
        Scope::Initial => Inquiry::new(worker, Start::Initial, Steps::Any),
        Scope::Action(action) => one_step(worker, action),
    };
    let mut contradictory = None;
    let decide = |goal @ Goal { statement, applicable, .. }: &Goal| {
        let (claim, text) = wording(job.program, job.model, goal);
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
                explain::state(&mut inquiry, &mut witness, statement, action, 0),
            ),
            Err(doubt) => Finding::undecided(claim, doubt),
        }
    };
    goals
        .iter()
        .map(decide)
        .zip(goals)
        .map(|(finding, goal)| finding.at(goal.statement.span))
        .collect()
}
