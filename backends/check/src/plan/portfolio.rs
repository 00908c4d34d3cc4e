//! Runs the search for some targets beside the attempts to prove that there are none.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use pant_solvers::Interrupt;
use rustc_hash::FxHashSet;

use super::*;
use crate::budget::{Budget, SECOND, UNLIMITED};
use crate::obligations::reachability::{self, Search};
use crate::proof::{self, Proof};
use crate::settings::Reach;

/// What the search, the proof of all targets, and those of single ones may each take.
const SEARCH_WORK: u64 = 3 * SECOND / 2;
const PROOF_WORK: u64 = 3 * SECOND / 2;
const SINGLE_PROOFS_WORK: u64 = SECOND / 2;
/// A search that has found nothing new for this long gets help. That changes only how soon it ends.
const PATIENCE: Duration = Duration::from_millis(8);

/// A search and a proof that run side by side. If either succeeds the other cannot, so stopping it
/// changes no result.
pub(super) struct Started {
    search: Pending<Search>,
    proof: Option<Pending<Option<Proof>>>,
}

pub(super) struct Settled {
    pub search: Search,
    pub proofs: Vec<Proof>,
    /// What is neither reached nor, as far as was asked, ruled out.
    pub open: FxHashSet<Target>,
    pub cost: Cost,
}

impl Plan<'_, '_, '_> {
    pub(super) fn start_portfolio(&mut self, suspects: Suspects) -> Started {
        let Job { model, settings, .. } = *self.job;
        let (is_deep, deadline) = (settings.reach != Reach::Steps, self.job.deadline(3));
        // A search for faults that induction has not ruled out seldom ends by itself.
        let expects_proof = is_deep && !matches!(suspects.targets[..], [Target::Fires(_), ..]);
        let has_work =
            !suspects.targets.is_empty() || suspects.standing.len() < model.invariants.len();
        let (stop_search, (sender, targets)) = (Interrupt::default(), mpsc::channel());
        let interrupt = stop_search.clone();
        let search = self.pool.submit_last("runs", move |worker| {
            worker.solvers.interrupt = interrupt;
            let mut stop_proof = Interrupt::default();
            let retarget = |left: &Suspects| {
                std::mem::take(&mut stop_proof).raise();
                let _ = sender.send((left.clone(), stop_proof.clone()));
            };
            let budget = Budget::new(settings.reach.work(SEARCH_WORK), deadline);
            let search =
                reachability::search(worker, suspects, is_deep.then_some(&budget), retarget);
            if !is_deep || search.left.targets.is_empty() {
                stop_proof.raise();
            }
            search
        });
        let proof = has_work.then(|| {
            self.pool.apart("proof", move |worker| {
                let patience = if expects_proof { Duration::ZERO } else { PATIENCE };
                let work = if is_deep { settings.reach.work(PROOF_WORK) } else { UNLIMITED };
                prove_latest(worker, &targets, patience, (work, deadline))
                    .inspect(|_| stop_search.raise())
            })
        });
        Started { search, proof }
    }

    pub(super) fn settle(&mut self, started: Started) -> Result<Settled, Stop> {
        let (mut search, cost) = self.collect(started.search)?;
        let settings = self.job.settings;
        let needs_proof = search.doubt.is_some() || settings.reach != Reach::Steps;
        let proof = started.proof.filter(|_| needs_proof && !search.left.targets.is_empty());
        if let Some((Some(proof), _)) = self.collect_if(proof)? {
            (search.depth, search.doubt) = (settings.steps, None);
            return Ok(Settled { search, proofs: vec![proof], open: FxHashSet::default(), cost });
        }
        let (mut proofs, mut open) = (Vec::new(), search.left.targets.clone());
        if settings.reach != Reach::Steps && !open.is_empty() {
            let (left, deadline) = (search.left.clone(), self.job.deadline(4));
            let budget = move || Budget::new(settings.reach.work(SINGLE_PROOFS_WORK), deadline);
            let singly = self.pool.apart("proof", move |it| prove_singly(it, left, &budget()));
            (proofs, open) = self.collect(singly)?.0;
        }
        Ok(Settled { search, proofs, open: open.into_iter().collect(), cost })
    }
}

/// Tries to rule out each set of targets that the search lingers over, until it has ended.
fn prove_latest(
    worker: &mut Worker<'_>,
    targets: &Receiver<(Suspects, Interrupt)>,
    patience: Duration,
    (work, deadline): (u64, Instant),
) -> Option<Proof> {
    let mut latest = targets.recv().ok()?;
    loop {
        latest = match targets.recv_timeout(patience) {
            Ok(newer) => newer,
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                let (suspects, interrupt) = latest;
                worker.solvers.interrupt = interrupt;
                // An attempt that was cut short must leave no mark on the next.
                worker.forget_larger_than(0);
                if !worker.is_stopped()
                    && !suspects.targets.is_empty()
                    && let Some(proof) =
                        proof::prove(worker, suspects, &Budget::new(work, deadline))
                {
                    return Some(proof);
                }
                targets.recv().ok()?
            }
        };
    }
}

/// Proves what it can of the targets one at a time, and gives those that stay open. They include
/// whatever induction ruled out only by an invariant that is not proved.
fn prove_singly(
    worker: &mut Worker<'_>,
    Suspects { targets, mut standing }: Suspects,
    budget: &Budget,
) -> (Vec<Proof>, Vec<Target>) {
    let model = worker.job.model;
    let (mut proofs, mut open) = (Vec::new(), Vec::new());
    let claims = targets.iter().unique_by(|target| target.property().ok_or(**target)).collect_vec();
    let claims = claims.into_iter().map(|&target| match target.property() {
        Some(property) => {
            let actions = model.actions.keys().filter(|&it| model.at_risk(it).contains(&property));
            actions.map(|action| Target::Breaks(property, action)).collect()
        }
        None => vec![target],
    });
    let claims: Vec<Vec<_>> = claims.collect();
    let is_alone = claims.len() == 1 && standing.len() <= 1;
    for (left, claim) in (1..=claims.len() as u32).rev().zip(claims) {
        let own = claim[0].property().and_then(Property::invariant);
        let suspects = Suspects { targets: claim.clone(), standing: own.into_iter().collect() };
        let attempt =
            |part: &Budget| part.spend(1).then(|| proof::prove(worker, suspects, part))?;
        match (!is_alone).then(|| budget.part(left, attempt)).flatten() {
            Some(proof) => proofs.push(proof),
            None => open.extend(claim.into_iter().filter(|target| targets.contains(target))),
        }
    }
    // Houdini, on the invariants as they are written.
    loop {
        let before = standing.len();
        let is_open =
            |index| open.iter().any(|it| it.property() == Some(Property::Invariant(index)));
        let fallen = standing.extract_if(.., |&mut index| is_open(index)).collect_vec();
        if standing.len() == before {
            return (proofs, open);
        }
        let is_doubted = |target: Target| {
            let index = target.property().and_then(Property::invariant);
            !open.contains(&target)
                && index.is_none_or(|it| standing.contains(&it) && !fallen.contains(&it))
                && proofs.iter().all(|proof| !proof.targets.contains(&target))
        };
        let doubted = action::unpreserved(worker, &standing, is_doubted);
        open.extend(doubted);
    }
}
