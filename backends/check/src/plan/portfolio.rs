//! Runs the search for some targets beside the attempts to prove that there are none.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use pant_engine::{Answer, Answers, Budget, Engine, SECOND, UNLIMITED};
use pant_model::{Obligation, Suspects, Target};
use pant_solvers::Interrupt;
use pant_symbolic::{BoundedSearch, Induction, Worker, unpreserved};

use super::Plan;
use crate::checker::Checker;
use crate::claims::Subject;
use crate::cost::Cost;
use crate::pool::Pending;
use crate::report::Stop;

/// What the search, the proof of all targets, and those of single ones may each take.
const SEARCH_WORK: u64 = 3 * SECOND / 2;
const PROOF_WORK: u64 = 3 * SECOND / 2;
const SINGLE_PROOFS_WORK: u64 = SECOND / 2;
/// A search that has found nothing new for this long gets help. That changes only how soon it ends.
const PATIENCE: Duration = Duration::from_millis(8);

/// A search and a proof that run side by side. If either succeeds the other cannot, so stopping it
/// changes no result.
pub(super) struct Started {
    search: Pending<Answers>,
    proof: Option<Pending<Option<Answers>>>,
}

pub(super) struct Settled {
    pub answers: Answers,
    pub cost: Cost,
}

impl Settled {
    /// There is none for a target that one step cannot reach from the standing invariants.
    pub fn answer(&self, target: Target) -> Option<&Answer> {
        self.answers.by_target.get(&target)
    }

    /// Of the answers for some targets that are not violated, the one that says least.
    pub fn weakest(&self, is_wanted: impl Fn(&Target) -> bool) -> Option<&Answer> {
        let wanted = self.answers.by_target.iter().filter(|(target, _)| is_wanted(target));
        let ranked = wanted.filter_map(|(_, answer)| match answer {
            Answer::Unknown(_) => Some((0, answer)),
            Answer::HoldsFor(_) => Some((1, answer)),
            Answer::Proved(_) => Some((2, answer)),
            Answer::Violated(_) => None,
        });
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, answer)| answer)
    }

    /// Whether some answer fails the check.
    pub fn fails(&self) -> bool {
        self.answers.violations().any(|(target, _)| !matches!(target, Target::Blocked(_)))
            || matches!(self.weakest(|_| true), Some(Answer::Unknown(_)))
    }
}

/// What progress calls the work on some targets.
fn subject(targets: &[Target]) -> Subject {
    match targets.first() {
        Some(&Target::Breaks(property, action)) => Obligation::Preserves(action, property).into(),
        Some(Target::Deadlock) => Obligation::NoDeadlock.into(),
        Some(&(Target::Blocked(action) | Target::Fires(action) | Target::Meets(action, _))) => {
            Obligation::Fires(action).into()
        }
        None => Obligation::Consistent.into(),
    }
}

impl Plan<'_, '_, '_> {
    pub(super) fn start_portfolio(&mut self, suspects: Suspects) -> Started {
        let Checker { model, settings, .. } = *self.check;
        let (is_deep, deadline) = (settings.is_deep(), self.check.deadline(3));
        // A search for faults that induction has not ruled out seldom ends by itself.
        let expects_proof = is_deep && !matches!(suspects.targets[..], [Target::Fires(_), ..]);
        let has_work =
            !suspects.targets.is_empty() || suspects.standing.len() < model.invariants.len();
        let (stop_search, (sender, targets)) = (Interrupt::default(), mpsc::channel());
        let (interrupt, subject) = (stop_search.clone(), subject(&suspects.targets));
        let search = self.pool.submit_last(subject, move |worker| {
            worker.solvers.interrupt = interrupt;
            let mut stop_proof = Interrupt::default();
            let on_change = &mut |left: &Suspects| {
                std::mem::take(&mut stop_proof).raise();
                let _ = sender.send((left.clone(), stop_proof.clone()));
            };
            let (steps, deepest) = (settings.steps, settings.deepest());
            let budget = Budget::new(settings.reach.work(SEARCH_WORK), deadline);
            let answers =
                BoundedSearch { worker, steps, deepest, on_change }.run(suspects, &budget);
            if !is_deep || answers.is_settled() {
                stop_proof.raise();
            }
            answers
        });
        let proof = has_work.then(|| {
            self.pool.apart(subject, move |worker| {
                let patience = if expects_proof { Duration::ZERO } else { PATIENCE };
                let work = if is_deep { settings.reach.work(PROOF_WORK) } else { UNLIMITED };
                let prover = Induction { worker, minimises: is_deep };
                prove_latest(prover, &targets, patience, (work, deadline))
                    .inspect(|_| stop_search.raise())
            })
        });
        Started { search, proof }
    }

    pub(super) fn settle(&mut self, started: Started) -> Result<Settled, Stop> {
        let (answers, cost) = self.collect(started.search)?;
        let (mut settled, Checker { settings, .. }) = (Settled { answers, cost }, self.check);
        let needs_proof = match settled.weakest(|_| true) {
            Some(Answer::HoldsFor(_)) => settings.is_deep(),
            answer => answer.is_some(),
        };
        let mut proof = self.collect_if(started.proof.filter(|_| needs_proof))?.and_then(|it| it.0);
        if needs_proof && proof.is_none() && !settings.is_deep() {
            // The search gave up and stopped the proof, which on another run might have been first.
            let (left, deadline) = (settled.answers.open(), self.check.deadline(3));
            let again = self.pool.apart(subject(&left.targets), move |worker| {
                Induction { worker, minimises: false }.run(left, &Budget::new(PROOF_WORK, deadline))
            });
            proof = Some(self.collect(again)?.0).filter(Answers::is_settled);
        }
        if let Some(mut proof) = proof {
            if !settings.is_deep() {
                // With `--steps` a proof only saves time, so no result may show that there was one.
                proof.by_target.values_mut().for_each(|it| *it = Answer::HoldsFor(settings.steps));
            }
            settled.answers.absorb(proof);
        }
        if settings.is_deep() && !settled.answers.is_settled() {
            let (mut answers, deadline) = (settled.answers, self.check.deadline(4));
            let singly = self.pool.apart(subject(&answers.open().targets), move |worker| {
                let budget = Budget::new(settings.reach.work(SINGLE_PROOFS_WORK), deadline);
                prove_singly(&mut Induction { worker, minimises: true }, &mut answers, &budget);
                reopen_dependents(worker, &mut answers);
                answers
            });
            settled.answers = self.collect(singly)?.0;
        }
        Ok(settled)
    }
}

/// Tries to rule out each set of targets that the search lingers over, until it has ended.
fn prove_latest(
    mut prover: Induction<'_, '_>,
    targets: &Receiver<(Suspects, Interrupt)>,
    patience: Duration,
    (work, deadline): (u64, Instant),
) -> Option<Answers> {
    let mut latest = targets.recv().ok()?;
    loop {
        latest = match targets.recv_timeout(patience) {
            Ok(newer) => newer,
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                let (suspects, interrupt) = latest;
                prover.worker.solvers.interrupt = interrupt;
                // An attempt that was cut short must leave no mark on the next.
                prover.worker.forget_larger_than(0);
                if !suspects.targets.is_empty() {
                    let answers = prover.run(suspects, &Budget::new(work, deadline));
                    if answers.is_settled() {
                        return Some(answers);
                    }
                }
                targets.recv().ok()?
            }
        };
    }
}

/// Proves what it can of the open targets, one claim at a time and resting on no other.
fn prove_singly(prover: &mut Induction<'_, '_>, answers: &mut Answers, budget: &Budget) {
    let (model, Suspects { targets, standing }) = (prover.worker.job.model, answers.open());
    let claims = targets.into_iter().unique_by(|it| it.property().ok_or(*it)).collect_vec();
    if claims.len() == 1 && standing.len() <= 1 {
        // That is the very proof which has just failed.
        return;
    }
    for (left, claim) in (1..=claims.len() as u32).rev().zip(claims) {
        let targets = claim.property().map_or(vec![claim], |property| {
            let actions = model.actions.keys().filter(|&it| model.at_risk(it).contains(&property));
            actions.map(|action| Target::Breaks(property, action)).collect()
        });
        let standing = claim.invariant().into_iter().collect();
        let attempt =
            |it: &Budget| it.spend(1).then(|| prover.run(Suspects { targets, standing }, it));
        if let Some(proof) = budget.part(left, attempt).filter(Answers::is_settled) {
            answers.absorb(proof);
        }
    }
}

/// Opens whatever induction ruled out only by an invariant that is itself open. This is Houdini, on
/// the invariants as they are written.
fn reopen_dependents(worker: &mut Worker<'_>, answers: &mut Answers) {
    let mut standing = answers.standing.clone();
    loop {
        let mut open = answers.by_target.iter().filter(|(_, answer)| answer.is_open());
        let Some((index, answer)) = open.find_map(|(target, answer)| {
            Some((target.invariant().filter(|it| standing.contains(it))?, answer.clone()))
        }) else {
            return;
        };
        let fallen = open.filter_map(|(target, _)| target.invariant()).chain([index]).collect_vec();
        standing.retain(|index| !fallen.contains(index));
        let is_new = |target: Target| {
            !answers.by_target.contains_key(&target)
                && target.invariant().is_none_or(|it| standing.contains(&it))
        };
        let dependents = unpreserved(worker, &standing, is_new);
        answers.by_target.extend(dependents.into_iter().map(|target| (target, answer.clone())));
    }
}
