//! Whether there is a state at all, and whether the initial ones satisfy the invariants.

use itertools::Itertools;
use pant_interface::{Standing, Verdict};
use pant_model::relation::holds;
use pant_model::{Fact, Hypothesis, Obligation, Premise, Property, Steps};
use pant_symbolic::{Conflict, Provability, Purpose, Query, Worker};

use crate::checker::Checker;
use crate::finding::Finding;

const UNSATISFIED: &str = "not satisfied in initial state";

pub fn consistency(check: &Checker<'_>, worker: &mut Worker<'_>) -> Finding {
    let (model, obligation) = (check.model, Obligation::Consistent);
    let sought = obligation.sought(model, 0);
    match Query::under(worker, Hypothesis::Invariants).find(&sought, Purpose::Glance) {
        Ok(Some(_)) => check.proved(obligation),
        Ok(None) => {
            let premises = Premise::equations(model).chain(Hypothesis::Invariants.premises(model));
            let conflict = Conflict::among(worker, None, premises.collect());
            Finding::new(obligation, Verdict::Fail, "Invariants are contradictory".into())
                .with(check.conflict_lines(&conflict))
        }
        Err(reason) => check.unsettled(obligation, reason),
    }
}

pub struct InitialResults {
    /// That there is an initial state, and then those of the invariants.
    pub findings: Vec<Finding>,
    /// For each invariant; absent if there is no initial state.
    pub invariants: Option<Vec<Provability>>,
}

fn initially(invariant: usize) -> Obligation {
    Obligation::HoldsInitially(Property::Invariant(invariant))
}

pub fn initial(check: &Checker<'_>, worker: &mut Worker<'_>) -> InitialResults {
    let (model, mut query) = (check.model, Query::under(worker, Hypothesis::Initial));
    let can_start = match query.find(&Obligation::CanStart.sought(model, 0), Purpose::Glance) {
        Ok(Some(_)) => check.proved(Obligation::CanStart),
        Ok(None) => return impossible(check, worker),
        Err(reason) => check.unsettled(Obligation::CanStart, reason),
    };

    let denials = model.invariants.iter().enumerate().map(|(index, invariant)| {
        if invariant.assumed { Fact::Any(Vec::new()) } else { initially(index).sought(model, 0) }
    });
    let results = query.refute_each(&denials.collect_vec());
    let findings = results.iter().enumerate().map(|(index, result)| match result {
        Provability::Proved => check.proved(initially(index)),
        Provability::Open(reason) => check.undecided(initially(index), reason.clone()),
        Provability::Refuted => {
            let state = check.counterexample(&mut query, initially(index));
            check.broken(initially(index), index, UNSATISFIED, state)
        }
    });
    let mut findings = findings.collect_vec();

    // An assumption holds initially in any case. This only says whether Init restates it.
    let mut alone = Query::anywhere(worker, Steps::Any);
    model.init.iter().for_each(|statement| alone.assume(holds(statement.node, 0)));
    for (index, invariant) in model.invariants.iter().enumerate().filter(|(_, it)| it.assumed) {
        if !alone.is_impossible(&initially(index).sought(model, 0)) {
            let text = check.text(&invariant.statement);
            let text = format!("Invariant '{text}' is assumed (it mentions only constants)");
            findings[index] =
                Finding::new(initially(index), Verdict::Ok, text).standing(Standing::Assumed);
        }
    }
    findings.insert(0, can_start);
    InitialResults { findings, invariants: Some(results) }
}

fn impossible(check: &Checker<'_>, worker: &mut Worker<'_>) -> InitialResults {
    let conflict = Conflict::among(worker, None, Hypothesis::Initial.premises(check.model));
    let text = "Initial state is impossible".into();
    let first = Finding::new(Obligation::CanStart, Verdict::Fail, text);
    let invariants = check.model.invariants.iter();
    let blamed = invariants.positions(|it| it.assumed && conflict.includes(&it.statement));
    let blamed = blamed.map(|index| {
        let note = vec!["It is part of the conflict above.".to_owned()];
        check.broken(initially(index), index, UNSATISFIED, note.into())
    });
    let findings = [first.with(check.conflict_lines(&conflict))].into_iter().chain(blamed);
    InitialResults { findings: findings.collect(), invariants: None }
}
