//! Proves that invariants hold at every depth, by finding lemmas that make them inductive.
//!
//! Cheap guesses come first: the `initially` facts and signs ([`guesses`]), and the linear equations
//! that all reachable states share ([`hull`]). IC3 ([`frames`]) then learns whatever else is needed.
//! None of that is trusted: the lemmas count only once [`certificate`] has confirmed them.

mod atom;
mod certificate;
mod frames;
mod guesses;
mod hull;
mod symmetry;
mod system;
mod vocabulary;
mod wording;

use itertools::Itertools;
use pant_logic::Fact;
use pant_model::{ActionId, Model};

use crate::budget::Budget;
use crate::facts::holds;
use crate::obligations::reachability::{self, Pair};
use crate::worker::Worker;
use system::{Halt, Lemma, System};
use vocabulary::{Precision, Vocabulary};

/// That some invariants are kept, on paths along which they have held so far.
pub struct Claim {
    /// By index. Nothing else is assumed but the assumptions.
    invariants: Vec<usize>,
    /// If present, only these actions are claimed to keep only these invariants.
    pairs: Option<Vec<Pair>>,
}

impl Claim {
    fn premise(&self, model: &Model, at: usize) -> Fact {
        let each =
            self.invariants.iter().map(|&index| holds(model.invariants[index].statement.node, at));
        Fact::All(each.collect())
    }

    /// That the first step breaks the claim. It may be known to be by one action.
    fn broken(&self, model: &Model, by: Option<ActionId>) -> Fact {
        let Some(pairs) = &self.pairs else { return !self.premise(model, 1) };
        let pairs = pairs.iter().filter(|pair| by.is_none_or(|action| action == pair.1));
        Fact::Any(pairs.map(|&pair| reachability::breaks(model, pair, 0)).collect())
    }
}

pub struct Proof {
    /// The invariants that it proves, by index.
    pub goals: Vec<usize>,
    /// What must be added to them to make them inductive, if all of that can be written down.
    pub strengthening: Option<Vec<String>>,
}

/// Proves that the goals hold in every reachable state, whether or not other invariants do.
pub fn prove(worker: &mut Worker<'_>, goals: Vec<usize>, budget: &Budget) -> Option<Proof> {
    let claim = Claim { invariants: goals, pairs: None };
    let strengthening = establish(worker, &claim, budget)?;
    Some(Proof { goals: claim.invariants, strengthening })
}

/// Whether it can be proved that no path, of any length, ends with one of the pairs.
pub fn rules_out(worker: &mut Worker<'_>, pairs: Vec<Pair>, budget: &Budget) -> bool {
    let invariants = worker.job.model.invariants.iter().positions(|each| !each.assumed).collect();
    establish(worker, &Claim { invariants, pairs: Some(pairs) }, budget).is_some()
}

/// The text of the lemmas, where they have one, if the claim is proved.
fn establish(
    worker: &mut Worker<'_>,
    claim: &Claim,
    budget: &Budget,
) -> Option<Option<Vec<String>>> {
    let vocabulary = Vocabulary::new(worker.job.model, &claim.invariants);
    let mut system = System::new(worker, claim).ok()?;
    let mut lemmas = strengthen(&mut system, &vocabulary, budget).ok()?;
    if claim.pairs.is_none() {
        lemmas = fewest(&mut system, lemmas, budget);
    }
    certificate::confirm(worker, claim, &lemmas.into_iter().map(|it| it.cube).collect_vec())
}

fn strengthen(
    system: &mut System<'_, '_>,
    vocabulary: &Vocabulary,
    budget: &Budget,
) -> Result<Vec<Lemma>, Halt> {
    let mut lemmas = Vec::new();
    for guess in [guesses::inductive, hull::equations] {
        // A guess that comes to nothing is no reason to stop.
        lemmas.extend(
            budget.part(4, |part| guess(system, vocabulary, &lemmas, part)).unwrap_or_default(),
        );
        if system.step_to(&lemmas, &[system.breaks], budget)?.is_none() {
            return Ok(lemmas);
        }
    }
    let mut learn = |precision, parts| {
        budget.part(parts, |part| frames::learn(system, vocabulary, precision, &lemmas, part))
    };
    let learnt = match vocabulary.has_numbers() {
        true => learn(Precision::Order, 2).or_else(|_| learn(Precision::Values, 1))?,
        false => learn(Precision::Order, 1)?,
    };
    lemmas.extend(learnt);
    Ok(lemmas)
}

/// Drops each lemma that the rest can do without, the longest first, while the budget lasts.
fn fewest(system: &mut System<'_, '_>, mut lemmas: Vec<Lemma>, budget: &Budget) -> Vec<Lemma> {
    lemmas.sort_by_key(|lemma| lemma.cube.len());
    loop {
        let before = lemmas.len();
        for index in (0..before).rev() {
            let lemma = lemmas.remove(index);
            if system.is_inductive(&lemmas, budget) != Ok(true) {
                lemmas.insert(index, lemma);
            }
        }
        if lemmas.len() == before {
            return lemmas;
        }
    }
}
