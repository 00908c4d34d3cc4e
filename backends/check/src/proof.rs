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

use crate::budget::Budget;
use crate::worker::Worker;
use system::{Halt, Lemma, System};
use vocabulary::{Precision, Vocabulary};

pub struct Proof {
    /// The invariants that it proves, by index.
    pub goals: Vec<usize>,
    /// What must be added to them to make them inductive, if all of that can be written down.
    pub strengthening: Option<Vec<String>>,
}

/// The proof rests on the assumptions and the goals alone, not on any other invariant.
pub fn prove(worker: &mut Worker<'_>, goals: Vec<usize>, budget: &Budget<'_>) -> Option<Proof> {
    let vocabulary = Vocabulary::new(worker.job.model, &goals);
    let mut system = System::new(worker, &goals).ok()?;
    let lemmas = strengthen(&mut system, &vocabulary, budget).ok()?;
    let cubes: Vec<_> = fewest(&mut system, lemmas, budget).into_iter().map(|it| it.cube).collect();
    certificate::confirm(worker, goals, &cubes)
}

fn strengthen(
    system: &mut System<'_, '_>,
    vocabulary: &Vocabulary,
    budget: &Budget<'_>,
) -> Result<Vec<Lemma>, Halt> {
    let mut lemmas = Vec::new();
    for guess in [guesses::inductive, hull::equations] {
        // A guess that comes to nothing is no reason to stop.
        lemmas.extend(
            budget.part(4, |part| guess(system, vocabulary, &lemmas, part)).unwrap_or_default(),
        );
        if system.is_inductive(&lemmas, budget)? {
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
fn fewest(system: &mut System<'_, '_>, mut lemmas: Vec<Lemma>, budget: &Budget<'_>) -> Vec<Lemma> {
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
