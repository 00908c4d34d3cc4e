//! Bounded model checking: looks for the shortest runs from an initial state to some targets.

use itertools::Itertools;
use pant_model::{Fact, Start, Steps};
use pant_model::{Model, Property};

use super::action::unpreserved;
use super::deadlock::cheap_actions;
use super::definitions::doubtful;
use crate::budget::Budget;
use crate::explain::{self, Explanation};
use crate::finding::UnknownReason;
use crate::query::{Purpose, Query};
use crate::replay::judge;
use crate::worker::Worker;
use pant_model::relation::{self, holds, implied};
use pant_model::{Suspects, Target};

#[derive(Default)]
pub struct Search {
    /// The targets that are reached, each with a shortest run.
    pub traces: Vec<(Target, Explanation)>,
    /// No run of this many steps reaches those that are left.
    pub left: Suspects,
    pub depth: usize,
    /// Why the search ended sooner than it should have.
    pub doubt: Option<UnknownReason>,
}

impl Search {
    pub fn has_broken(&self, property: Property) -> bool {
        self.traces.iter().any(|(target, _)| target.property() == Some(property))
    }

    fn is_refuted(&self, property: Property) -> bool {
        match property {
            Property::Invariant(index) => !self.left.standing.contains(&index),
            Property::Range(_) | Property::Termination(_) => false,
        }
    }

    /// Nothing may rest on an invariant that has fallen, so what did becomes a suspect.
    fn suspect_afresh(&mut self, worker: &mut Worker<'_>) {
        let Suspects { targets, standing } = &self.left;
        let is_new = |it| !targets.contains(&it) && self.traces.iter().all(|(own, _)| *own != it);
        let new = unpreserved(worker, standing, is_new);
        self.left.targets.extend(new);
    }
}

/// `beyond` is for going past `--steps`. `on_change` is told what is left, whenever that changes.
pub fn search(
    worker: &mut Worker<'_>,
    suspects: Suspects,
    beyond: Option<&Budget>,
    mut on_change: impl FnMut(&Suspects),
) -> Search {
    let (model, settings) = (worker.job.model, worker.job.settings);
    let last = beyond.map_or(settings.steps, |_| settings.steps.max(settings.reach.deepest()));
    let mut search = Search { left: suspects, ..Search::default() };
    let mut fragile = doubtful(worker);
    let mut query = Query::new(worker, Start::Initial, Steps::Any);
    let looks_for_faults = !matches!(search.left.targets[..], [Target::Fires(_), ..]);
    let (mut relied_on, mut told) =
        (if looks_for_faults { model.invariants.len() } else { 0 }, Vec::new());
    loop {
        if search.left.standing.len() < relied_on && search.depth < last {
            relied_on = search.left.standing.len();
            search.suspect_afresh(query.worker);
            told.clear();
        }
        let risks = search.left.targets.iter().filter_map(|target| target.property());
        fragile.extend(risks.filter(|it| !matches!(it, Property::Invariant(_))));
        fragile = fragile.into_iter().unique().collect();
        if search.depth >= settings.steps {
            // One way to break an invariant is enough, once the steps that were asked for are done.
            let mut targets = std::mem::take(&mut search.left.targets);
            targets.retain(|target| !target.property().is_some_and(|it| search.is_refuted(it)));
            search.left.targets = targets;
        }
        if told != search.left.targets {
            told.clone_from(&search.left.targets);
            on_change(&search.left);
        }
        query.assume(goes_on(model, search.depth, &fragile, &search.left.standing));

        let budget = |steps| beyond.filter(|_| steps > settings.steps);
        let depth = search.depth;
        let mut outcome = reach(&mut query, &mut search, false, budget(depth));
        let is_done = outcome.is_ok() && (depth == last || search.left.targets.is_empty());
        if outcome.is_ok() && !is_done {
            if told != search.left.targets {
                told.clone_from(&search.left.targets);
                on_change(&search.left);
            }
            query.assume(relation::any_transition(model, depth));
            query.steps = depth + 1;
            outcome = reach(&mut query, &mut search, true, budget(depth + 1));
        }
        let mut standing = std::mem::take(&mut search.left.standing);
        standing.retain(|&index| !search.has_broken(Property::Invariant(index)));
        search.left.standing = standing;
        match outcome {
            Ok(()) if is_done => return Search { depth: depth.max(settings.steps), ..search },
            Ok(()) => search.depth += 1,
            // Nothing was promised about these steps.
            Err(UnknownReason::Unknown(_)) if budget(query.steps).is_some() => {
                if search.left.standing.len() < relied_on {
                    search.suspect_afresh(query.worker);
                }
                return Search { depth: query.steps - 1, ..search };
            }
            Err(doubt) => return Search { doubt: Some(doubt), ..search },
        }
    }
}

/// That a run goes on from state `at`. Of its ranges and recursions, only the `fragile` need saying.
fn goes_on(model: &Model, at: usize, fragile: &[Property], standing: &[usize]) -> Fact {
    let invariants = standing.iter().map(|&index| &model.invariants[index]);
    let invariants = invariants.filter(|each| !each.assumed);
    let invariants = invariants.map(|each| implied(holds(each.statement.node, at), true));
    Fact::All(invariants.chain(fragile.iter().map(|&it| holds(model.property(it), at))).collect())
}

/// Gives a trace to each target that the last step, or else the last state, can reach.
fn reach(
    query: &mut Query<'_, '_>,
    search: &mut Search,
    by_step: bool,
    budget: Option<&Budget>,
) -> Result<(), UnknownReason> {
    let (model, steps) = (query.worker.job.model, query.steps);
    let Search { traces, left: Suspects { targets, standing }, .. } = search;
    let reached = |target: &Target| target.reached(model, steps, standing);
    let due = targets.iter().copied().filter(|it| it.last_action().is_some() == by_step);
    let mut batches = if by_step { vec![due.collect()] } else { due.map(|it| vec![it]).collect() };
    while let Some(mut batch) = batches.pop() {
        if batch.is_empty() || batch == [Target::Deadlock] && cheap_one_is_enabled(query, budget) {
            continue;
        }
        let goal = Fact::Any(batch.iter().map(reached).collect());
        let is_shown = !matches!(batch[0], Target::Fires(_));
        let purpose = if is_shown { Purpose::Show } else { Purpose::Decide };
        let found = match budget {
            Some(budget) => query.find_within(&goal, purpose, budget)?,
            None => query.find(&goal, purpose)?,
        };
        let Some(mut witness) = found else { continue };
        let (mut replay, alone) = (query.replay(&mut witness), batch.len() == 1);
        let is_met =
            |target: &mut Target| alone || judge(&mut replay, &reached(target)) == Ok(true);
        let met = batch.extract_if(.., is_met).collect_vec();
        match met[..] {
            // The evaluator cannot tell which it is, so each is asked about on its own.
            [] => batches.extend(batch.into_iter().map(|target| vec![target])),
            _ => batches.push(batch),
        }
        for target in met {
            targets.retain(|&other| other != target);
            traces.push((target, explain::trace(query, &mut witness, target)));
        }
    }
    Ok(())
}

/// It is usually enough to show that an action with few instances is enabled.
fn cheap_one_is_enabled(query: &mut Query<'_, '_>, budget: Option<&Budget>) -> bool {
    let model = query.worker.job.model;
    let cheap = cheap_actions(model).collect_vec();
    if cheap.len() == model.actions.len() {
        return false;
    }
    let disabled = relation::disabled(cheap, query.steps);
    match budget {
        Some(budget) => {
            matches!(query.find_within(&disabled, Purpose::Dismiss, budget), Ok(None))
        }
        None => query.is_impossible(&disabled),
    }
}
