//! Whether there is a state at all, and whether the initial ones satisfy the invariants.

use pant_model::Invariant;
use pant_model::{Fact, Start, Steps};

use super::definitions;
use crate::claims;
use crate::conflict::Conflict;
use crate::explain;
use crate::finding::{Finding, UnknownReason};
use crate::query::{Purpose, Query};
use crate::worker::Worker;
use pant_model::relation::{self, holds};

pub fn consistency(worker: &mut Worker<'_>) -> Finding {
    let (model, claim) = (worker.job.model, claims::CONSISTENT.to_owned());
    let equations = Fact::All(definitions::equations(model).map(|(_, fact)| fact).collect());
    match Query::new(worker, Start::Invariant, Steps::Any).find(&equations, Purpose::Glance) {
        Ok(Some(_)) => Finding::ok(claim),
        Ok(None) => {
            let invariants =
                model.invariants.iter().map(|each| (each.statement, holds(each.statement.node, 0)));
            let statements = definitions::constraints(worker).into_iter();
            let statements = statements.chain(definitions::equations(model)).chain(invariants);
            Finding::fail(
                "Invariants are contradictory".into(),
                Conflict::among(worker, None, statements).lines,
            )
        }
        Err(doubt) => Finding::unsettled(claim, doubt),
    }
}

/// How a claim has fared.
#[derive(Clone, Debug)]
pub enum Standing {
    Proved,
    Refuted,
    Open(UnknownReason),
}

pub struct Initial {
    pub findings: Vec<Finding>,
    /// For each invariant; absent if there is no initial state.
    pub standings: Option<Vec<Standing>>,
}

pub fn initial(worker: &mut Worker<'_>) -> Initial {
    let (job, claim) = (worker.job, claims::CAN_START.to_owned());
    let mut query = Query::new(worker, Start::Initial, Steps::Any);
    let mut findings = vec![match query.find(&Fact::All(Vec::new()), Purpose::Glance) {
        Ok(Some(_)) => Finding::ok(claim),
        Ok(None) => return impossible(worker),
        Err(doubt) => Finding::unsettled(claim, doubt),
    }];

    let invariants = &job.model.invariants;
    let denial = |invariant: &Invariant| !holds(invariant.statement.node, 0);
    let checked: Vec<_> = invariants
        .iter()
        .map(|each| if each.assumed { Fact::Any(Vec::new()) } else { denial(each) })
        .collect();
    let standings = query.refute_each(&checked);
    for ((invariant, denial), standing) in invariants.iter().zip(&checked).zip(&standings) {
        let claim = claims::holds_initially(&job.text(&invariant.statement));
        findings.push(match standing {
            Standing::Proved => Finding::ok(claim),
            Standing::Open(doubt) => Finding::undecided(claim, doubt.clone()),
            Standing::Refuted => unsatisfied(query.worker, invariant, Vec::new())
                .with(explain::counterexample(&mut query, denial, &invariant.statement, None))
                .with_hint(job, invariant),
        });
    }

    for (invariant, finding) in invariants.iter().zip(&mut findings[1..]) {
        finding.span = Some(invariant.statement.span);
    }

    // An assumption holds initially in any case. This only says whether Init restates it.
    let mut alone = Query::new(worker, Start::Any, Steps::Any);
    job.model.init.iter().for_each(|statement| alone.assume(holds(statement.node, 0)));
    for (invariant, finding) in invariants.iter().zip(&mut findings[1..]) {
        if invariant.assumed && !alone.is_impossible(&denial(invariant)) {
            finding.text = format!(
                "Invariant '{}' is assumed (it mentions only constants)",
                job.text(&invariant.statement)
            );
        }
    }
    Initial { findings, standings: Some(standings) }
}

fn unsatisfied(worker: &Worker<'_>, invariant: &Invariant, details: Vec<String>) -> Finding {
    Finding::fail(
        format!(
            "Invariant '{}' not satisfied in initial state",
            worker.job.text(&invariant.statement)
        ),
        details,
    )
}

fn impossible(worker: &mut Worker<'_>) -> Initial {
    let model = worker.job.model;
    let statements = model.init.iter().chain(model.assumptions().map(|each| &each.statement));
    let conflict = Conflict::among(
        worker,
        None,
        statements.map(|&each| (each, relation::holds(each.node, 0))),
    );
    let blamed = model.assumptions().filter(|each| conflict.includes(&each.statement));
    let note = || vec!["It is part of the conflict above.".to_owned()];
    let blamed: Vec<_> =
        blamed.map(|each| unsatisfied(worker, each, note()).at(each.statement.span)).collect();
    let findings =
        [vec![Finding::fail("Initial state is impossible".into(), conflict.lines)], blamed]
            .concat();
    Initial { findings, standings: None }
}
