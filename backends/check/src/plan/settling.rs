//! Runs the search of paths beside the attempts at a proof.

use std::cell::Cell;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use pant_solvers::Interrupt;

use super::*;
use crate::budget::{Budget, SECOND, UNLIMITED};
use crate::obligations::reachability::Search;
use crate::proof::{self, Proof};
use crate::settings::Reach;

/// What the search, the proof of all invariants, and those of single ones may each take.
const SEARCH_WORK: u64 = 2 * SECOND;
const PROOF_WORK: u64 = 2 * SECOND;
const SINGLE_PROOFS_WORK: u64 = SECOND / 2;
/// A search of fixed length that has found nothing new for this long gets help.
const PATIENCE: Duration = Duration::from_millis(8);

/// A search and a proof that run side by side. If either succeeds the other cannot, so stopping it
/// changes no result.
pub(super) enum Started {
    /// The proof shows that the rest of the search would find nothing.
    Fixed { search: Pending<Search>, is_ruled_out: Pending<bool> },
    Open {
        search: Pending<Search>,
        proof: Option<Pending<Option<Proof>>>,
        /// When proofs of single invariants must end, if there are several.
        singles: Option<Instant>,
    },
}

pub(super) struct Settled {
    pub search: Search,
    pub proofs: Vec<Proof>,
    pub cost: Cost,
}

impl Plan<'_, '_, '_> {
    pub(super) fn start_settling(&mut self, entries: &[Entry], initially: &[Standing]) -> Started {
        if self.job.settings.reach == Reach::Steps || refuted_pairs(entries).next().is_none() {
            return self.start_fixed(suspects(entries));
        }
        self.start_open(
            suspects(entries),
            initially.iter().all(|it| matches!(it, Standing::Proved)),
        )
    }

    fn start_fixed(&mut self, suspects: Suspects) -> Started {
        let (stop_search, (sender, targets)) = (Interrupt::default(), mpsc::channel());
        let interrupt = stop_search.clone();
        let search = self.pool.submit_last("paths", move |worker| {
            worker.solvers.interrupt = interrupt;
            let stop_proof = Cell::new(Interrupt::default());
            let retarget = |open: &[Pair]| {
                let next = Interrupt::default();
                stop_proof.replace(next.clone()).raise();
                let _ = sender.send((open.to_vec(), next));
            };
            retarget(&suspects.pairs);
            let search = reachability::search(worker, &suspects, None, retarget);
            stop_proof.into_inner().raise();
            search
        });
        let is_ruled_out = self.pool.apart("proof", move |worker| {
            let is_ruled_out = rule_out_latest(worker, &targets);
            is_ruled_out.then(|| stop_search.raise()).is_some()
        });
        Started::Fixed { search, is_ruled_out }
    }

    fn start_open(&mut self, suspects: Suspects, starts_well: bool) -> Started {
        let Job { model, settings, .. } = *self.job;
        let goals = model.invariants.iter().positions(|each| !each.assumed).collect_vec();
        let (now, time) = (Instant::now(), 2 * settings.tuning.timeout);
        let singles = (goals.len() > 1).then_some(now + time);
        let deadline = now + if singles.is_some() { time * 3 / 4 } else { time };
        let (stop_search, stop_proof) = (Interrupt::default(), Interrupt::default());

        let (interrupt, rival) = (stop_search.clone(), stop_proof.clone());
        let search = self.pool.submit_last("paths", move |worker| {
            worker.solvers.interrupt = interrupt;
            let budget = Budget::new(settings.reach.work(SEARCH_WORK), deadline);
            reachability::search(worker, &suspects, Some(&budget), |_| {
                rival.raise();
                // The user has a fault to mend, and should not wait long to hear of it.
                budget.cut_to(settings.reach.work(SEARCH_WORK / 8));
            })
        });
        let proof = starts_well.then(|| {
            self.pool.apart("proof", move |worker| {
                worker.solvers.interrupt = stop_proof;
                let budget = Budget::new(settings.reach.work(PROOF_WORK), deadline);
                proof::prove(worker, goals, &budget).inspect(|_| stop_search.raise())
            })
        });
        Started::Open { search, proof, singles }
    }

    pub(super) fn settle(&mut self, started: Started, entries: &[Entry]) -> Result<Settled, Stop> {
        match started {
            Started::Fixed { search, is_ruled_out } => {
                let (mut search, cost) = self.collect(search)?;
                if search.doubt.is_some() && self.collect(is_ruled_out)?.0 {
                    (search.depth, search.doubt) = (self.job.settings.steps, None);
                }
                Ok(Settled { search, proofs: Vec::new(), cost })
            }
            Started::Open { search, proof, singles } => {
                if let Some((Some(proof), cost)) = self.collect_if(proof)? {
                    return Ok(Settled { search: Search::default(), proofs: vec![proof], cost });
                }
                let (search, cost) = self.collect(search)?;
                let is_broken = |index| search.traces.iter().any(|&((own, _), _)| own == index);
                let open = refuted_pairs(entries).map(|(index, _)| index).sorted().dedup();
                let open = open.filter(|&index| !is_broken(index)).collect_vec();
                let proofs = match singles.filter(|_| !open.is_empty()) {
                    Some(deadline) => self.prove_singly(open, deadline)?,
                    None => Vec::new(),
                };
                Ok(Settled { search, proofs, cost })
            }
        }
    }

    fn prove_singly(&mut self, goals: Vec<usize>, deadline: Instant) -> Result<Vec<Proof>, Stop> {
        let work = self.job.settings.reach.work(SINGLE_PROOFS_WORK);
        let proofs = self.pool.apart("proof", move |worker| {
            let budget = Budget::new(work, deadline);
            let each =
                goals.iter().zip((1..=goals.len() as u32).rev()).filter_map(|(&goal, left)| {
                    budget.part(left, |part| {
                        part.spend(1).then(|| proof::prove(worker, vec![goal], part))?
                    })
                });
            each.collect()
        });
        Ok(self.collect(proofs)?.0)
    }
}

/// Tries to rule out each set of pairs that the search lingers over, until it has ended.
fn rule_out_latest(worker: &mut Worker<'_>, targets: &Receiver<(Vec<Pair>, Interrupt)>) -> bool {
    let mut latest = targets.recv().ok();
    while let Some((pairs, interrupt)) = latest {
        latest = match targets.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => {
                worker.solvers.interrupt = interrupt;
                let deadline = Instant::now() + worker.job.settings.tuning.timeout;
                if proof::rules_out(worker, pairs, &Budget::new(UNLIMITED, deadline)) {
                    return true;
                }
                targets.recv().ok()
            }
            newer => newer.ok(),
        };
    }
    false
}
