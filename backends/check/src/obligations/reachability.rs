//! Looks for the shortest paths from an initial state that break an invariant.

use itertools::Itertools;
use pant_logic::{Fact, Start, Steps};
use pant_model::{ActionId, Model, RuleId};

use crate::budget::Budget;
use crate::explain::{self, Explanation};
use crate::facts::{self, holds, implied};
use crate::finding::Doubt;
use crate::inquiry::{Inquiry, Purpose};
use crate::replay::judge;
use crate::settings::Settings;
use crate::worker::Worker;

/// An invariant, by its index, and an action that may not preserve it.
pub type Pair = (usize, ActionId);

/// What a single step may break. Everything else holds along any path by induction.
#[derive(Clone, Default)]
pub struct Suspects {
    pub pairs: Vec<Pair>,
    pub ranges: Vec<RuleId>,
}

#[derive(Default)]
pub struct Search {
    /// The pairs that a path breaks, each with a shortest one.
    pub traces: Vec<(Pair, Explanation)>,
    /// The other pairs survive every path of this many steps.
    pub depth: usize,
    /// Why the search ended sooner than it should have.
    pub doubt: Option<Doubt>,
}

/// An inquiry into the paths from an initial state that satisfies the invariants.
pub fn paths<'w, 'a>(worker: &'w mut Worker<'a>) -> Inquiry<'w, 'a> {
    let model = worker.job.model;
    let mut inquiry = Inquiry::new(worker, Start::Initial, Steps::Any);
    inquiry.assume(facts::invariants(model, 0));
    inquiry
}

/// That a path goes on from state `at`. Of the invariants, only those that `may_break` need saying.
pub fn goes_on(
    model: &Model,
    at: usize,
    ranges: &[RuleId],
    may_break: impl Fn(usize) -> bool,
) -> Fact {
    let invariants = model.invariants.iter().enumerate().filter(|(_, each)| !each.assumed).map(
        |(index, each)| {
            let fact = holds(each.statement.node, at);
            if may_break(index) { fact } else { implied(fact, true) }
        },
    );
    let ranges =
        ranges.iter().filter_map(|&rule| model.rules[rule].range).map(|range| holds(range, at));
    Fact::All(invariants.chain(ranges).collect())
}

/// `beyond` is for going past `--steps`. Whenever some pairs are broken, `on_break` is told the rest.
pub fn search(
    worker: &mut Worker<'_>,
    suspects: &Suspects,
    beyond: Option<&Budget>,
    on_break: impl Fn(&[Pair]),
) -> Search {
    let (model, Settings { steps, reach, .. }) = (worker.job.model, worker.job.settings);
    let steps = *steps;
    let mut inquiry = paths(worker);
    let (mut open, mut search) = (suspects.pairs.clone(), Search::default());
    let last = if beyond.is_some() { steps.max(reach.deepest()) } else { steps };
    while search.depth < last && !open.is_empty() {
        let budget = beyond.filter(|_| search.depth >= steps);
        inquiry.assume(facts::any_transition(model, search.depth));
        inquiry.steps = search.depth + 1;
        let before = open.len();
        match breaks_at_last_step(&mut inquiry, &mut open, &mut search.traces, budget) {
            Ok(()) => {}
            // Nothing was promised about these steps.
            Err(Doubt::Unknown(_)) if budget.is_some() => return search,
            Err(doubt) => return Search { doubt: Some(doubt), ..search },
        }
        if open.len() < before {
            on_break(&open);
        }
        search.depth += 1;
        let broken = |index| search.traces.iter().any(|&((own, _), _)| own == index);
        inquiry.assume(goes_on(model, search.depth, &suspects.ranges, broken));
    }
    Search { depth: search.depth.max(steps), ..search }
}

/// That the step from `at` is by the pair's action, and breaks its invariant.
pub fn breaks(model: &Model, (invariant, action): Pair, at: usize) -> Fact {
    let kept = holds(model.invariants[invariant].statement.node, at + 1);
    Fact::All(vec![Fact::Taken { at, action }, !kept])
}

/// Moves each pair that the last step can break from `open` to `traces`.
fn breaks_at_last_step(
    inquiry: &mut Inquiry<'_, '_>,
    open: &mut Vec<Pair>,
    traces: &mut Vec<(Pair, Explanation)>,
    budget: Option<&Budget>,
) -> Result<(), Doubt> {
    let (model, at) = (inquiry.worker.job.model, inquiry.steps - 1);
    let breaks = |&pair: &Pair| breaks(model, pair, at);
    let mut batches = vec![open.clone()];
    while let Some(mut batch) = batches.pop().filter(|batch| !batch.is_empty()) {
        let goal = Fact::Any(batch.iter().map(breaks).collect());
        let found = match budget {
            Some(budget) => inquiry.find_within(&goal, budget)?,
            None => inquiry.find(&goal, Purpose::Show)?,
        };
        let Some(mut witness) = found else { continue };
        let (mut replay, alone) = (inquiry.replay(&mut witness), batch.len() == 1);
        let broken = batch
            .extract_if(.., |pair| alone || judge(&mut replay, &breaks(pair)) == Ok(true))
            .collect_vec();
        match broken[..] {
            // The evaluator cannot tell which it is, so each is asked about on its own.
            [] => batches.extend(batch.into_iter().map(|pair| vec![pair])),
            _ => batches.extend((!batch.is_empty()).then_some(batch)),
        }
        for pair in broken {
            open.retain(|&other| other != pair);
            traces.push((
                pair,
                explain::trace(inquiry, &mut witness, Some(&model.invariants[pair.0].statement)),
            ));
        }
    }
    Ok(())
}
