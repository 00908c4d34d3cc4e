//! What is said about definitions.

use pant_engine::UnknownReason;
use pant_interface::{Standing, Verdict};
use pant_model::{Definition, Hypothesis, Obligation, Property, Start, Steps, relation};
use pant_symbolic::{Purpose, Query, Worker};

use crate::checker::Checker;
use crate::claims::Subject;
use crate::finding::Finding;

pub fn announcements<'a>(check: &'a Checker<'_>) -> impl Iterator<Item = Finding> + 'a {
    check.model.definitions.iter().filter(|each| each.follows_state).map(|each| {
        let name = &check.model.rules[each.rule].name;
        let text =
            format!("Rule '{name}' follows its definition and is not checked as an invariant");
        Finding::new(Subject::Definition(each.rule), Verdict::Ok, text).standing(Standing::Assumed)
    })
}

/// Whether the definitions are in range, and well defined, in each first state. Without Init, that
/// is any state that satisfies the invariants.
pub fn well_formedness(check: &Checker<'_>, worker: &mut Worker<'_>) -> Vec<Finding> {
    let (Checker { model, claims, .. }, mut findings) = (check, Vec::new());
    let (properties, has_init) = (worker.job.doubtful(), !model.init.is_empty());
    let (mut query, verdict, purpose) = if has_init {
        (Query::under(worker, Hypothesis::Initial), Verdict::Fail, Purpose::Show)
    } else {
        let mut query = Query::bare(worker, Start::Invariant, Steps::Any);
        query.assume(relation::invariants(model, 0));
        (query, Verdict::Warn, Purpose::Screen)
    };
    for &property in properties {
        let (obligation, name) = (Obligation::HoldsInitially(property), claims.rule(property));
        match query.find(&obligation.sought(model, 0), purpose) {
            Ok(Some(witness)) => {
                let state = check.explain(&mut query, witness, obligation);
                let text = match (has_init, property) {
                    (true, Property::Range(rule)) => {
                        format!("Initial state takes {}", claims.out_of_range(rule, &state))
                    }
                    (false, Property::Range(rule)) => {
                        format!("A definition may take {}", claims.out_of_range(rule, &state))
                    }
                    (true, _) => {
                        format!("Rule '{name}' is not well defined (reachable from initial state)")
                    }
                    (false, _) => format!("Rule '{name}' may not be well defined"),
                };
                findings.push(Finding::new(obligation, verdict, text).with(state));
            }
            Err(reason) if has_init => findings.push(check.unsettled(obligation, reason)),
            // Without Init it is assumed, like a type.
            Ok(None) | Err(_) => {}
        }
    }
    for &Definition { rule, follows_state, .. } in &model.definitions {
        let reads_state = || model.sources([rule]).into_iter().any(|it| model.is_free(it));
        if model.may_diverge(rule) && (follows_state || has_init && reads_state()) {
            let claim = format!("Rule '{}' is well defined", model.rules[rule].name);
            let reason = "it has infinitely many cells, and no argument moves towards a limit";
            let reason = UnknownReason::Unknown(reason.into());
            findings.push(Finding::unsettled(Subject::Definition(rule), &claim, reason));
        }
    }
    findings
}
