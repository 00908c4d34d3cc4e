//! Proves that invariants hold at every depth, by finding lemmas that make them inductive.
//!
//! Cheap guesses come first: the `initially` facts and signs ([`houdini`]), and the linear equations
//! that all reachable states share ([`karr`]). IC3 ([`ic3`]) then learns whatever else is needed.
//! None of that is trusted: the lemmas count only once [`certificate`] has confirmed them.

mod atom;
mod certificate;
mod houdini;
mod ic3;
mod karr;
mod proposition;
mod symmetry;
mod system;
mod vocabulary;

use std::sync::Arc;

use itertools::Itertools;
use pant_engine::{Answer, Answers, Budget, Certificate, Engine, UnknownReason};
use pant_model::Suspects;

use crate::Worker;
use system::{Halt, Lemma, System};
use vocabulary::{Precision, Vocabulary};

/// Proves that no run, along which the standing invariants have held so far, reaches a target. It
/// proves that of all the targets or of none.
pub struct Induction<'w, 'a> {
    pub worker: &'w mut Worker<'a>,
    /// Whether the lemmas will be shown, so that as few as possible are wanted.
    pub minimises: bool,
}

impl Engine for Induction<'_, '_> {
    fn run(&mut self, suspects: Suspects, budget: &Budget) -> Answers {
        let answer = match self.prove(suspects.clone(), budget) {
            Some(certificate) => Answer::Proved(Arc::new(certificate)),
            None => Answer::Unknown(UnknownReason::Unknown("no proof was found".into())),
        };
        Answers::all(suspects, &answer)
    }
}

impl Induction<'_, '_> {
    fn prove(&mut self, mut claim: Suspects, budget: &Budget) -> Option<Certificate> {
        if self.worker.is_stopped() {
            return None;
        }
        // The runs that matter to an invariant are those along which it has held.
        let broken = claim.targets.iter().map(|target| target.invariant());
        if let Ok(Some(index)) = broken.dedup().exactly_one()
            && let Err(place) = claim.standing.binary_search(&index)
        {
            claim.standing.insert(place, index);
        }
        let vocabulary = Vocabulary::new(self.worker.job.model, &claim);
        let mut system = System::new(self.worker, &claim).ok()?;
        let mut lemmas = strengthen(&mut system, &vocabulary, budget).ok()?;
        if self.minimises {
            lemmas = fewest(&mut system, lemmas, budget);
        }
        let cubes = lemmas.into_iter().map(|it| it.cube).collect_vec();
        certificate::confirm(self.worker, &claim, &cubes)
    }
}

fn strengthen(
    system: &mut System<'_, '_>,
    vocabulary: &Vocabulary,
    budget: &Budget,
) -> Result<Vec<Lemma>, Halt> {
    let mut lemmas = Vec::new();
    for guess in [houdini::inductive, karr::equations] {
        // A guess that comes to nothing is no reason to stop.
        lemmas.extend(
            budget.part(4, |part| guess(system, vocabulary, &lemmas, part)).unwrap_or_default(),
        );
        if system.step_to(&lemmas, &[system.breaks], budget)?.is_none() {
            return Ok(lemmas);
        }
    }
    let mut learn = |precision, parts| {
        budget.part(parts, |part| ic3::learn(system, vocabulary, precision, &lemmas, part))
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
