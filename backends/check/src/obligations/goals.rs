//! The goals of check blocks, and whether each `cond` has an arm for every case.

use pant_interface::Verdict;
use pant_ir::{Program, print};
use pant_model::{CondSite, Goal, Model, NodeId, Scope};
use pant_model::{Fact, Start, Steps};

use super::action::one_step;
use crate::claims;
use crate::explain;
use crate::finding::{Finding, UnknownReason};
use crate::query::{Purpose, Query};
use crate::worker::Worker;
use pant_model::relation;

fn holds_in(scope: Scope, node: NodeId) -> Fact {
    Fact::Holds { node, at: 0, action: scope.action() }
}

/// Decides `cond`s that share a scope.
pub fn exhaustive(worker: &mut Worker<'_>, scope: Scope, sites: &[CondSite]) -> Vec<Finding> {
    let (job, action) = (worker.job, scope.action());
    let mut query = Query::new(worker, Start::Invariant, action.map_or(Steps::Any, Steps::FrameOf));
    action.into_iter().for_each(|action| query.assume(relation::pre(job.model, action, 0)));
    let decide = |CondSite { exhaustive, .. }: &CondSite| {
        let text = job.text(exhaustive);
        let claim = claims::exhaustive(&text);
        match query.find(&!holds_in(scope, exhaustive.node), Purpose::Show) {
            Ok(None) => Finding::ok(claim),
            Ok(Some(mut witness)) => Finding::fail(
                format!("Cond expression '{text}' may not be exhaustive"),
                explain::state(&mut query, &mut witness, exhaustive, action, 0),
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

/// What is known of whether the premises of a scope can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Premises {
    Satisfiable,
    Contradictory,
    /// An earlier result says that it could not be decided.
    InDoubt,
    Unasked,
}

impl Premises {
    /// What the result of the claim that they are satisfiable shows.
    pub fn after(finding: &Finding) -> Self {
        match finding.verdict {
            Verdict::Ok => Self::Satisfiable,
            Verdict::Fail | Verdict::Warning => Self::Contradictory,
            Verdict::Warn | Verdict::Unknown | Verdict::Error => Self::InDoubt,
        }
    }
}

/// Decides goals that share a scope.
pub fn entailed(
    worker: &mut Worker<'_>,
    scope: Scope,
    mut premises: Premises,
    goals: &[Goal],
) -> Vec<Finding> {
    let (job, action) = (worker.job, scope.action());
    let mut query = match scope {
        Scope::Plain => Query::new(worker, Start::Invariant, Steps::Any),
        Scope::Initial => Query::new(worker, Start::Initial, Steps::Any),
        Scope::Action(action) => one_step(worker, action),
    };
    let mut findings = Vec::new();
    for goal @ Goal { statement, .. } in goals {
        let (claim, text) = wording(job.program, job.model, goal);
        let own = match query.find(&!holds_in(scope, statement.node), Purpose::Show) {
            Ok(None) => match vacuity(&mut query, &mut premises, goal) {
                Ok(None) => vec![Finding::ok(claim)],
                Ok(Some(reason)) => vec![
                    Finding::new(Verdict::Warn, format!("Entailed only vacuously: {text}"))
                        .with(vec![reason.into()]),
                ],
                Err(doubt) => {
                    vec![Finding::ok(claim), Finding::unsettled(claims::applies(&text), doubt)]
                }
            },
            Ok(Some(mut witness)) => vec![Finding::fail(
                format!("Not entailed: '{text}'"),
                explain::state(&mut query, &mut witness, statement, action, 0),
            )],
            Err(doubt) => vec![Finding::undecided(claim, doubt)],
        };
        findings.extend(own.into_iter().map(|finding| finding.at(statement.span)));
    }
    findings
}

/// Why an entailed goal says nothing, if that is so. A doubt about the premises is raised once.
fn vacuity(
    query: &mut Query<'_, '_>,
    premises: &mut Premises,
    goal: &Goal,
) -> Result<Option<&'static str>, UnknownReason> {
    if *premises == Premises::Unasked {
        *premises = Premises::InDoubt;
        let witness = query.find(&Fact::All(Vec::new()), Purpose::Glance)?;
        *premises = witness.map_or(Premises::Contradictory, |_| Premises::Satisfiable);
    }
    let never_applies = match (*premises, goal.applicable.map(|node| holds_in(goal.scope, node))) {
        (Premises::Contradictory, _) => return Ok(Some("Its premises are contradictory.")),
        (_, None) => false,
        // No witness is to be had where even the premises have none.
        (Premises::InDoubt, Some(guards)) => query.is_impossible(&guards),
        (_, Some(guards)) => query.find(&guards, Purpose::Glance)?.is_none(),
    };
    Ok(never_applies.then_some("The guards of the rules that it applies never hold."))
}
