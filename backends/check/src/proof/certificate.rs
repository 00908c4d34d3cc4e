//! Confirms a proof with plain questions, on the lemmas as propositions and in terms made afresh.

use pant_logic::{Fact, Start, Steps};
use pant_model::NodeId;

use super::Claim;
use super::atom::Cube;
use super::wording::Wording;
use crate::facts::{self, holds};
use crate::inquiry::{Inquiry, Purpose};
use crate::worker::Worker;

/// If the lemmas prove the claim: the text of those that are new, unless one has none.
pub fn confirm(
    worker: &mut Worker<'_>,
    claim: &Claim,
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

/// Whether the claim and the lemmas hold initially, and after each step from where they all do.
fn is_inductive(worker: &mut Worker<'_>, claim: &Claim, lemmas: &[NodeId]) -> bool {
    let model = worker.job.model;
    let all = |at| Fact::All(lemmas.iter().map(|&lemma| holds(lemma, at)).collect());
    let is_impossible = |mut inquiry: Inquiry<'_, '_>, facts| {
        matches!(inquiry.find(&Fact::Any(facts), Purpose::Decide), Ok(None))
    };
    let starts_broken = claim.pairs.is_none().then(|| !claim.premise(model, 0));
    is_impossible(
        Inquiry::new(worker, Start::Initial, Steps::Any),
        starts_broken.into_iter().chain([!all(0)]).collect(),
    ) && model.actions.keys().all(|action| {
        let mut inquiry = Inquiry::new(worker, Start::Any, Steps::Of(action));
        model.assumptions().for_each(|each| inquiry.assume(holds(each.statement.node, 0)));
        inquiry.assume(Fact::All(vec![
            claim.premise(model, 0),
            all(0),
            facts::transition(model, action, 0),
        ]));
        is_impossible(inquiry, vec![claim.broken(model, Some(action)), !all(1)])
    })
}
