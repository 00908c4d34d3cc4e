//! Runs the search of paths and, unless `--steps` has fixed its length, the attempts at a proof.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::*;
use crate::budget::{Budget, SECOND};
use crate::obligations::reachability::Search;
use crate::proof::{self, Proof};
use crate::settings::Reach;

/// What the search, the proof of all invariants, and those of single ones may each take.
const SEARCH_WORK: u64 = 2 * SECOND;
const PROOF_WORK: u64 = 2 * SECOND;
const SINGLE_PROOFS_WORK: u64 = SECOND / 2;

pub(super) struct Started {
    search: Pending<Search>,
    proof: Option<Pending<Option<Proof>>>,
    /// When everything must have ended, if anything goes beyond `--steps`.
    deadline: Option<Instant>,
}

pub(super) struct Settled {
    pub search: Search,
    pub proofs: Vec<Proof>,
    pub cost: Cost,
}

impl Plan<'_, '_, '_> {
    /// The search and the proof run side by side. If either succeeds the other cannot, so stopping
    /// it changes no result.
    pub(super) fn start_settling(&mut self, entries: &[Entry], initially: &[Standing]) -> Started {
        let (&Job { model, settings, .. }, suspects) = (self.job, suspects(entries));
        if settings.reach == Reach::Steps || refuted_pairs(entries).next().is_none() {
            let search = self
                .pool
                .submit("paths", move |worker| reachability::search(worker, &suspects, None));
            return Started { search, proof: None, deadline: None };
        }
        let (now, time) = (Instant::now(), 2 * settings.tuning.timeout);
        let has_singles = model.invariants.iter().filter(|each| !each.assumed).count() > 1;
        let deadline = now + if has_singles { time * 3 / 4 } else { time };
        let [is_proved, is_broken] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));

        let (moot, found) = (is_proved.clone(), is_broken.clone());
        let search = self.pool.apart("paths", move |worker| {
            let budget = Budget::new(settings.reach.work(SEARCH_WORK), deadline, &moot);
            let on_break = || {
                found.store(true, Ordering::Relaxed);
                // The user has a fault to mend, and should not wait long to hear of it.
                budget.cut_to(settings.reach.work(SEARCH_WORK / 8));
            };
            reachability::search(worker, &suspects, Some((&budget, &on_break)))
        });
        let starts_well = initially.iter().all(|each| matches!(each, Standing::Proved));
        let proof = starts_well.then(|| {
            self.pool.apart("proof", move |worker| {
                let goals = model.invariants.iter().positions(|each| !each.assumed).collect();
                let budget = Budget::new(settings.reach.work(PROOF_WORK), deadline, &is_broken);
                proof::prove(worker, goals, &budget)
                    .inspect(|_| is_proved.store(true, Ordering::Relaxed))
            })
        });
        Started { search, proof, deadline: (has_singles).then_some(now + time) }
    }

    /// If the invariants cannot be proved together, each that has not been broken is tried alone.
    pub(super) fn settle(&mut self, started: Started, entries: &[Entry]) -> Result<Settled, Stop> {
        let proof = self.collect_if(started.proof)?;
        let (search, cost) = self.collect(started.search)?;
        if let Some((Some(proof), cost)) = proof {
            return Ok(Settled { search: Search::default(), proofs: vec![proof], cost });
        }
        let is_broken = |index| search.traces.iter().any(|&((own, _), _)| own == index);
        let open = refuted_pairs(entries).map(|(index, _)| index).sorted().dedup();
        let (open, reach) =
            (open.filter(|&index| !is_broken(index)).collect_vec(), self.job.settings.reach);
        let singles = started.deadline.filter(|_| !open.is_empty()).map(|deadline| {
            self.pool.apart("proof", move |worker| {
                let wanted = AtomicBool::new(false);
                let budget = Budget::new(reach.work(SINGLE_PROOFS_WORK), deadline, &wanted);
                let each =
                    open.iter().zip((1..=open.len() as u32).rev()).filter_map(|(&goal, left)| {
                        budget.part(left, |part| {
                            part.spend(1).then(|| proof::prove(worker, vec![goal], part))?
                        })
                    });
                each.collect()
            })
        });
        let proofs = self.collect_if(singles)?.map(|(proofs, _)| proofs).unwrap_or_default();
        Ok(Settled { search, proofs, cost })
    }
}
