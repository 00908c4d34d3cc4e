//! The goals of check blocks, and whether each `cond` has an arm for every case.

use pant_engine::UnknownReason;
use pant_interface::Verdict;
use pant_model::{Fact, Goal, Hypothesis, Obligation};
use pant_symbolic::{Purpose, Query, Worker};

use crate::checker::Checker;
use crate::finding::Finding;

/// What is known of whether a hypothesis can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Satisfiability {
    Satisfiable,
    Contradictory,
    /// An earlier result says that it could not be decided.
    InDoubt,
    Unasked,
}

impl Satisfiability {
    /// What the result of the claim that they are satisfiable shows.
    pub fn after(finding: &Finding) -> Self {
        match finding.verdict {
            Verdict::Ok => Self::Satisfiable,
            Verdict::Fail | Verdict::Warning => Self::Contradictory,
            Verdict::Warn | Verdict::Unknown | Verdict::Error => Self::InDoubt,
        }
    }
}

/// Decides goals and `cond`s that share a hypothesis.
pub fn decide(
    check: &Checker<'_>,
    worker: &mut Worker<'_>,
    (hypothesis, mut premises): (Hypothesis, Satisfiability),
    obligations: &[Obligation],
) -> Vec<Finding> {
    let (mut query, mut findings) = (Query::under(worker, hypothesis), Vec::new());
    for &obligation in obligations {
        let text = || check.claims.statement(obligation);
        match (query.find(&obligation.sought(check.model, 0), Purpose::Show), obligation) {
            (Ok(None), Obligation::Entailed(index)) => {
                match vacuity(&mut query, &mut premises, &check.model.goals[index]) {
                    Ok(None) => findings.push(check.proved(obligation)),
                    Ok(Some(reason)) => {
                        let text = format!("Entailed only vacuously: {}", text());
                        let finding = Finding::new(obligation, Verdict::Warn, text);
                        findings.push(finding.with(vec![reason.into()]));
                    }
                    Err(reason) => {
                        let claim = format!("Premises and guards of '{}' are satisfiable", text());
                        findings.push(check.proved(obligation));
                        findings.push(Finding::unsettled(obligation, &claim, reason));
                    }
                }
            }
            (Ok(None), _) => findings.push(check.proved(obligation)),
            (Ok(Some(witness)), _) => {
                let text = match obligation {
                    Obligation::Entailed(_) => format!("Not entailed: '{}'", text()),
                    _ => format!("Cond expression '{}' may not be exhaustive", text()),
                };
                let state = check.explain(&mut query, witness, obligation);
                findings.push(Finding::new(obligation, Verdict::Fail, text).with(state));
            }
            (Err(reason), _) => findings.push(check.undecided(obligation, reason)),
        }
    }
    findings
}

/// Why an entailed goal says nothing, if that is so. A doubt about the premises is raised once.
fn vacuity(
    query: &mut Query<'_, '_>,
    premises: &mut Satisfiability,
    goal: &Goal,
) -> Result<Option<&'static str>, UnknownReason> {
    if *premises == Satisfiability::Unasked {
        *premises = Satisfiability::InDoubt;
        let witness = query.find(&Fact::All(Vec::new()), Purpose::Glance)?;
        *premises = witness.map_or(Satisfiability::Contradictory, |_| Satisfiability::Satisfiable);
    }
    let applies = |node| Fact::Holds { node, at: 0, action: goal.scope.action() };
    let never_applies = match (*premises, goal.applicable.map(applies)) {
        (Satisfiability::Contradictory, _) => return Ok(Some("Its premises are contradictory.")),
        (_, None) => false,
        // No witness is to be had where even the premises have none.
        (Satisfiability::InDoubt, Some(guards)) => query.is_impossible(&guards),
        (_, Some(guards)) => query.find(&guards, Purpose::Glance)?.is_none(),
    };
    Ok(never_applies.then_some("The guards of the rules that it applies never hold."))
}
