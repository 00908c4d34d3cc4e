//! Confirms a proof with plain questions, on the lemmas as propositions and in terms made afresh.

use pant_logic::{Fact, Start, Steps};
use pant_model::NodeId;

use super::Proof;
use super::atom::Cube;
use super::wording::Wording;
use crate::facts::{self, holds};
use crate::inquiry::{Inquiry, Purpose};
use crate::worker::Worker;

pub fn confirm(worker: &mut Worker<'_>, goals: Vec<usize>, cubes: &[Cube]) -> Option<Proof> {
    let (job, mut variant) = (worker.job, worker.job.model.clone());
    let lemmas =
        cubes.iter().map(|cube| Wording::lemma(job.program, job.model, &mut variant, cube));
    let (mut claims, texts): (Vec<_>, Vec<_>) = lemmas.unzip();
    let is_stated =
        |node: &NodeId| job.model.invariants.iter().any(|each| each.statement.node == *node);
    let strengthening = claims
        .iter()
        .zip(texts)
        .filter(|(node, _)| !is_stated(node))
        .map(|(_, text)| text)
        .collect();
    claims.extend(goals.iter().map(|&goal| job.model.invariants[goal].statement.node));
    worker
        .on_variant(&variant, |worker| is_inductive(worker, &claims))
        .then_some(Proof { goals, strengthening })
}

/// Whether the claims hold initially, and after every step from a state in which they all do.
fn is_inductive(worker: &mut Worker<'_>, claims: &[NodeId]) -> bool {
    let model = worker.job.model;
    let all = |at| Fact::All(claims.iter().map(|&claim| holds(claim, at)).collect());
    let is_proved = |mut inquiry: Inquiry<'_, '_>, at| {
        matches!(inquiry.find(&!all(at), Purpose::Decide), Ok(None))
    };
    is_proved(Inquiry::new(worker, Start::Initial, Steps::Any), 0)
        && model.actions.keys().all(|action| {
            let mut inquiry = Inquiry::new(worker, Start::Any, Steps::Of(action));
            model.assumptions().for_each(|each| inquiry.assume(holds(each.statement.node, 0)));
            inquiry.assume(all(0));
            inquiry.assume(facts::transition(model, action, 0));
            is_proved(inquiry, 1)
        })
}
