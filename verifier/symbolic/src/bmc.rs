//! Bounded model checking: looks for the shortest runs from an initial state to some targets.

use itertools::Itertools;
use pant_engine::{Answer, Answers, Budget, Engine, UnknownReason};
use pant_model::relation::{self, holds, implied};
use pant_model::{ActionId, Fact, Hypothesis, Model, Property, Steps, Suspects, Target};
use pant_trace::Trace;

use crate::replay::judge;
use crate::{Extent, Provability, Purpose, Query, Worker};

/// Actions with no more combinations of arguments than this are cheap to show enabled.
const FEW_INSTANCES: u64 = 100;

pub struct BoundedSearch<'w, 'a> {
    pub worker: &'w mut Worker<'a>,
    /// Runs of this many steps are searched whatever the budget.
    pub steps: usize,
    /// Longer ones, up to this many steps, are searched while it lasts. What is then left may be
    /// handed to a prover. Without this, the answers say nothing of longer runs.
    pub deepest: Option<usize>,
    /// Is told what is left to reach, whenever that changes.
    pub on_change: &'w mut dyn FnMut(&Suspects),
}

impl Engine for BoundedSearch<'_, '_> {
    fn run(&mut self, suspects: Suspects, budget: &Budget) -> Answers {
        let relied_on = match suspects.targets[..] {
            [Target::Fires(_), ..] => 0,
            _ => self.worker.job.model.invariants.len(),
        };
        let mut search = SearchState { traces: Vec::new(), left: suspects, relied_on };
        let rest = self.deepen(&mut search, budget).map_or_else(Answer::Unknown, Answer::HoldsFor);
        if self.deepest.is_some() {
            // An engine that comes after may prove only what is left, so that must be complete.
            search.suspect_afresh(self.worker);
        }
        let SearchState { traces, left: Suspects { targets, standing }, .. } = search;
        let violated = traces.into_iter().map(|(target, trace)| (target, Answer::Violated(trace)));
        let left = targets.into_iter().map(|target| (target, rest.clone()));
        Answers { by_target: violated.chain(left).collect(), standing }
    }
}

struct SearchState {
    /// The targets that are reached, each with a shortest run.
    traces: Vec<(Target, Trace)>,
    left: Suspects,
    /// How many invariants were standing when induction ruled out all other targets.
    relied_on: usize,
}

impl SearchState {
    /// Nothing may rest on an invariant that has fallen, so what did becomes a suspect.
    fn suspect_afresh(&mut self, worker: &mut Worker<'_>) {
        let Suspects { targets, standing } = &self.left;
        if standing.len() < self.relied_on {
            self.relied_on = standing.len();
            let is_new =
                |it| !targets.contains(&it) && self.traces.iter().all(|(own, _)| *own != it);
            let new = unpreserved(worker, standing, is_new);
            self.left.targets.extend(new);
        }
    }

    fn drop_refuted_invariants(&mut self) {
        let broken = self.traces.iter().filter_map(|(it, _)| it.invariant());
        let broken = broken.collect_vec();
        self.left.standing.retain(|index| !broken.contains(index));
    }

    /// Stops looking for other ways to break the invariants that have fallen.
    fn drop_their_targets(&mut self) {
        let kept = self.left.targets.iter().copied().filter(|&it| self.left.is_unrefuted(it));
        self.left.targets = kept.collect();
    }
}

impl BoundedSearch<'_, '_> {
    /// Returns the length of the runs that are known to reach nothing that is left.
    fn deepen(
        &mut self,
        search: &mut SearchState,
        budget: &Budget,
    ) -> Result<usize, UnknownReason> {
        let (model, promised, mut told) = (self.worker.job.model, self.steps, None);
        let (is_deep, deepest) = (self.deepest.is_some(), self.deepest.unwrap_or(promised));
        let mut tell = |left: &Suspects| {
            // Targets that will be dropped would give the prover two different things to prove.
            let is_final = !is_deep || left.targets.iter().all(|it| left.is_unrefuted(*it));
            if is_final && told.as_ref() != Some(left) {
                (self.on_change)(told.insert(left.clone()));
            }
        };
        let mut fragile = self.worker.job.doubtful().to_vec();
        let mut query = Query::under(self.worker, Hypothesis::Initial);
        let allowance = |steps| (steps > promised).then_some(budget);
        for depth in 0..=deepest {
            if is_deep || depth < deepest {
                search.suspect_afresh(query.worker);
            }
            if depth >= promised {
                search.drop_their_targets();
            }
            let risks = search.left.targets.iter().filter_map(|target| target.property());
            let risks = risks.filter(|it| it.invariant().is_none());
            fragile = fragile.into_iter().chain(risks).unique().collect();
            query.assume(goes_on(model, depth, &fragile, &search.left.standing));

            tell(&search.left);
            let mut outcome = reach(&mut query, search, false, allowance(depth));
            if outcome.is_ok() && (depth == deepest || search.left.targets.is_empty()) {
                break;
            }
            if outcome.is_ok() {
                tell(&search.left);
                query.assume(relation::canonical_transition(model, depth));
                query.steps = depth + 1;
                outcome = reach(&mut query, search, true, allowance(depth + 1));
            }
            search.drop_refuted_invariants();
            match outcome {
                // Nothing was promised about these steps.
                Err(UnknownReason::Unknown(_)) if query.steps > promised => {
                    return Ok(query.steps - 1);
                }
                outcome => outcome?,
            }
        }
        Ok(deepest)
    }
}

/// The `wanted` targets that one step may reach, from a state where only these invariants hold.
pub fn unpreserved(
    worker: &mut Worker<'_>,
    standing: &[usize],
    wanted: impl Fn(Target) -> bool,
) -> Vec<Target> {
    let (model, mut found) = (worker.job.model, Vec::new());
    for action in model.actions.keys() {
        let targets = model.at_risk(action).map(|property| Target::Breaks(property, action));
        let targets = targets.filter(|&target| wanted(target)).collect_vec();
        let mut query = Query::anywhere(worker, Steps::Of(action));
        query.assume(relation::standing(model, standing, 0));
        query.assume(relation::transition(model, action, 0));
        let denials = targets.iter().map(|target| target.reached(model, 1, standing)).collect_vec();
        let each = targets.into_iter().zip(query.refute_each(&denials));
        found.extend(each.filter(|(_, it)| !matches!(it, Provability::Proved)).map(|(it, _)| it));
    }
    found
}

/// That state `at` satisfies the standing invariants and is well formed, so that it has successors.
/// Only the `fragile` ranges and recursions are stated, since no step breaks the others.
fn goes_on(model: &Model, at: usize, fragile: &[Property], standing: &[usize]) -> Fact {
    let invariants = standing.iter().map(|&index| &model.invariants[index]);
    let invariants = invariants.filter(|each| !each.assumed);
    let invariants = invariants.map(|each| implied(holds(each.statement.node, at), true));
    Fact::All(invariants.chain(fragile.iter().map(|&it| holds(model.property(it), at))).collect())
}

/// Gives a trace to each target that the last step, or else the last state, can reach.
fn reach(
    query: &mut Query<'_, '_>,
    search: &mut SearchState,
    by_step: bool,
    budget: Option<&Budget>,
) -> Result<(), UnknownReason> {
    let (model, steps) = (query.worker.job.model, query.steps);
    let SearchState { traces, left: Suspects { targets, standing }, .. } = search;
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
            let extent = Extent { steps, attempts_another: matches!(target, Target::Blocked(_)) };
            let question = target.reached(model, steps, &[]);
            traces.push((target, query.trace(&mut witness, &question, extent)));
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

pub fn cheap_actions(model: &Model) -> impl Iterator<Item = ActionId> {
    model.actions.keys().filter(|&action| {
        let sorts = model.actions[action].params.iter().map(|&param| model.nodes.vars[param].sort);
        let counts = sorts.map(|sort| model.sorts.count(sort).unwrap_or(2));
        counts.fold(1, u64::saturating_mul) <= FEW_INSTANCES
    })
}
