//! Confirms a proof with plain questions, on the lemmas as propositions and in terms made afresh.

use pant_engine::Certificate;
use pant_model::relation::{self, holds};
use pant_model::{Fact, Hypothesis, NodeId, Steps, Suspects, Target};

use super::atom::Cube;
use super::proposition;
use crate::{Purpose, Query, Worker};

/// The certificate, if excluding the cubes proves the claim.
pub fn confirm(worker: &mut Worker<'_>, claim: &Suspects, cubes: &[Cube]) -> Option<Certificate> {
    let given = worker.job.model;
    let (model, mut lemmas) = given.extended(|nodes, sorts| -> Vec<_> {
        cubes.iter().map(|cube| proposition::excluding(given, nodes, sorts, cube)).collect()
    });
    worker.on_variant(&model, |worker| is_inductive(worker, claim, &lemmas)).then(|| {
        lemmas.retain(|&lemma| given.invariants.iter().all(|it| it.statement.node != lemma));
        Certificate { model: model.clone(), lemmas }
    })
}

/// Whether the lemmas hold and no target is reached initially, and after each step from there.
fn is_inductive(worker: &mut Worker<'_>, claim: &Suspects, lemmas: &[NodeId]) -> bool {
    let (model, is_well_formed) = (worker.job.model, worker.job.is_well_formed());
    let needs_next_step =
        claim.targets.iter().any(|it| matches!(it, Target::Blocked(_) | Target::Meets(..)));
    let all = |at| Fact::All(lemmas.iter().map(|&lemma| holds(lemma, at)).collect());
    let is_impossible = |mut query: Query<'_, '_>, facts| {
        matches!(query.find(&Fact::Any(facts), Purpose::Decide), Ok(None))
    };
    let starts_there = claim.targets.iter().map(|it| it.reached(model, 0, &claim.standing));
    let mut first = Query::under(worker, Hypothesis::Initial);
    first.assume(is_well_formed);
    is_impossible(first, starts_there.chain([!all(0)]).collect())
        && model.actions.keys().all(|action| {
            let steps = if needs_next_step { Steps::Any } else { Steps::Of(action) };
            let mut query = Query::anywhere(worker, steps);
            query.assume(Fact::All(vec![
                relation::standing(model, &claim.standing, 0),
                all(0),
                Fact::Taken { at: 0, action },
                relation::transition(model, action, 0),
            ]));
            is_impossible(query, vec![claim.reached(model, Some(action)), !all(1)])
        })
}
