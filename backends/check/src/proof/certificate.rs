//! Confirms a proof with plain questions, on the lemmas as propositions and in terms made afresh.

use pant_model::NodeId;
use pant_model::{Fact, Start, Steps};

use super::atom::Cube;
use super::wording::Wording;
use crate::obligations::definitions;
use crate::query::{Purpose, Query};
use crate::worker::Worker;
use pant_model::relation::{self, holds};
use pant_model::{Suspects, Target};

/// If the lemmas prove the claim: the text of those that are new, unless one has none.
pub fn confirm(
    worker: &mut Worker<'_>,
    claim: &Suspects,
    cubes: &[Cube],
) -> Option<Option<Vec<String>>> {
    let (job, mut variant) = (worker.job, worker.job.model.clone());
    let lemmas =
        cubes.iter().map(|cube| Wording::lemma(job.program, job.model, &mut variant, cube));
    let (lemmas, texts): (Vec<_>, Vec<_>) = lemmas.unzip();
    let is_stated =
        |node: NodeId| job.model.invariants.iter().any(|each| each.statement.node == node);
    let new = lemmas.iter().zip(texts).filter(|(node, _)| !is_stated(**node)).map(|(_, text)| text);
    worker
        .on_variant(&variant, |worker| is_inductive(worker, claim, &lemmas))
        .then(|| new.collect())
}

/// Whether the lemmas hold and no target is reached initially, and after each step from there.
fn is_inductive(worker: &mut Worker<'_>, claim: &Suspects, lemmas: &[NodeId]) -> bool {
    let (model, constraints) = (worker.job.model, definitions::constraints(worker));
    let needs_next_step =
        claim.targets.iter().any(|it| matches!(it, Target::Blocked(_) | Target::Meets(..)));
    let all = |at| Fact::All(lemmas.iter().map(|&lemma| holds(lemma, at)).collect());
    let is_impossible = |mut query: Query<'_, '_>, facts| {
        matches!(query.find(&Fact::Any(facts), Purpose::Decide), Ok(None))
    };
    let starts_there = claim.targets.iter().map(|it| it.reached(model, 0, &claim.standing));
    let mut first = Query::new(worker, Start::Initial, Steps::Any);
    constraints.into_iter().for_each(|(_, fact)| first.assume(fact));
    is_impossible(first, starts_there.chain([!all(0)]).collect())
        && model.actions.keys().all(|action| {
            let steps = if needs_next_step { Steps::Any } else { Steps::Of(action) };
            let mut query = Query::new(worker, Start::Any, steps);
            query.assume(Fact::All(vec![
                relation::standing(model, &claim.standing, 0),
                all(0),
                Fact::Taken { at: 0, action },
                relation::transition(model, action, 0),
            ]));
            is_impossible(query, vec![claim.reached(model, Some(action)), !all(1)])
        })
}
