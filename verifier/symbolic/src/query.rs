//! Asks whether a run exists, and only ever answers what has been established.

use std::time::Instant;

use pant_engine::{Budget, UnknownReason};
use pant_model::{Fact, Hypothesis, PremiseRole, Start, Steps, Unrolling};
use pant_solvers::Limit;
use pant_terms::Features;
use pant_trace::Trace;

use crate::replay::{self, Extent, Replay, Witness, WitnessWorld, judge};
use crate::{Encoding, Worker};
use attempt::{Attempt, Miss, Question};

mod attempt;
mod confirm;
mod minimise;
mod strategy;

/// Limits on a solver's effort, in about conflicts: for a first try, for each other encoding, and
/// for confirming a witness.
const GLIMPSE: u32 = 200;
const BRIEF: u32 = 2_000;
const PATIENT: u32 = 20_000;
/// The limit for the last try at a question whose purpose is [`Purpose::Glance`].
const LAST_GLANCE: u32 = 8_000;
/// The features of a question that a solver may never answer.
const HARD: Features =
    Features::QUANTIFIER.union(Features::LOOSE).union(Features::NONLINEAR).union(Features::STRING);

/// A run that satisfies the question, or `None` if it is proved that there is none.
pub type Found = Result<Option<Witness>, UnknownReason>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A verdict depends on the answer, so it is worth the whole timeout.
    Decide,
    /// Likewise, and the witness will be shown, so it should be simple.
    Show,
    /// The answer is only a reassurance or a detail. Where solvers are incomplete, give up early.
    Glance,
    /// The question will be taken apart if it is not easy, so one brief attempt will do.
    Screen,
    /// Only a proof is of use, and one brief attempt will do.
    Dismiss,
}

/// How a claim about one state or step has fared.
#[derive(Clone, Debug)]
pub enum Provability {
    Proved,
    Refuted,
    Open(UnknownReason),
}

/// Questions that share an unrolling and a growing list of premises.
pub struct Query<'w, 'a> {
    pub worker: &'w mut Worker<'a>,
    unrolling: Unrolling,
    premises: Vec<Fact>,
    /// The attempt that every question starts with, which keeps what it learns.
    first: Option<Attempt>,
    pub(crate) encoding: Encoding,
    /// How many steps the questions are about.
    pub steps: usize,
}

impl<'w, 'a> Query<'w, 'a> {
    /// A query with no premises at all.
    pub fn bare(worker: &'w mut Worker<'a>, start: Start, steps: Steps) -> Self {
        Self {
            encoding: worker.encoding,
            worker,
            unrolling: Unrolling { start, steps },
            premises: Vec::new(),
            first: None,
            steps: 0,
        }
    }

    /// A query about any first state in which the definitions are well formed.
    pub fn anywhere(worker: &'w mut Worker<'a>, steps: Steps) -> Self {
        let is_well_formed = worker.job.is_well_formed();
        let mut query = Self::bare(worker, Start::Any, steps);
        query.assume(is_well_formed);
        query
    }

    pub fn under(worker: &'w mut Worker<'a>, hypothesis: Hypothesis) -> Self {
        let Unrolling { start, steps } = hypothesis.unrolling();
        let mut query = Self::bare(worker, start, steps);
        query.assume_hypothesis(hypothesis);
        query.steps = usize::from(matches!(hypothesis, Hypothesis::Step(_)));
        query
    }

    pub(crate) fn assume_hypothesis(&mut self, hypothesis: Hypothesis) {
        let doubtful = self.worker.job.doubtful();
        for premise in hypothesis.premises(self.worker.job.model) {
            if !matches!(premise.role, PremiseRole::WellFormed(it) if !doubtful.contains(&it)) {
                self.assume(premise.fact);
            }
        }
    }

    pub fn assume(&mut self, premise: Fact) {
        match premise {
            Fact::All(premises) => premises.into_iter().for_each(|premise| self.assume(premise)),
            premise => self.premises.push(premise),
        }
    }

    pub fn replay<'r>(&'r mut self, witness: &'r mut Witness) -> Replay<'r, 'a> {
        let model = self.worker.job.model;
        WitnessWorld::replay(model, self.worker.tools(witness.encoding).0, witness)
    }

    /// A witness as data, with all that `question` reads.
    pub fn trace(&mut self, witness: &mut Witness, question: &Fact, extent: Extent) -> Trace {
        let few = self.worker.job.traced_cells;
        replay::trace(&mut self.replay(witness), question, extent, few)
    }

    /// Looks for a run that satisfies the premises and `goal`.
    pub fn find(&mut self, goal: &Fact, purpose: Purpose) -> Found {
        let deadline = Instant::now() + self.worker.job.tuning.timeout;
        let mut first = self.take_first();
        let outcome = self.pursue(
            &mut first,
            Question { goal, purpose, limit: Limit { deadline, effort: None } },
        );
        self.first = Some(first);
        outcome
    }

    fn take_first(&mut self) -> Attempt {
        self.first.take().unwrap_or_else(|| Attempt::new(self.encoding, 2, None))
    }

    /// Like [`Self::find`], but with the first encoding alone, and only while the budget lasts.
    pub fn find_within(&mut self, goal: &Fact, purpose: Purpose, budget: &Budget) -> Found {
        let mut first = self.take_first();
        let bulk = self.worker.bulk(first.encoding, &first.session);
        let outcome = bulk.ask(budget, |limit| {
            match self.attempt(&mut first, Question { goal, purpose, limit }, u32::MAX) {
                Err(Miss::ResourceOut(_)) => None,
                outcome => Some(outcome.map_err(UnknownReason::from)),
            }
        });
        self.first = Some(first);
        outcome.unwrap_or_else(|| Err(UnknownReason::Unknown("effort limit".into())))
    }

    /// Whether a quick look proves that no run satisfies `goal`. This looks for no witness.
    pub fn is_impossible(&mut self, goal: &Fact) -> bool {
        matches!(self.find(goal, Purpose::Dismiss), Ok(None))
    }

    /// For each denial of a claim, whether some run satisfies it. They are asked about together
    /// first, since usually none does.
    pub fn refute_each(&mut self, denials: &[Fact]) -> Vec<Provability> {
        let mut results = vec![Provability::Proved; denials.len()];
        let mut open: Vec<_> = (0..denials.len()).collect();
        while open.len() > 1 {
            let any = Fact::Any(open.iter().map(|&index| denials[index].clone()).collect());
            let before = open.len();
            match self.find(&any, Purpose::Screen) {
                Ok(None) => return results,
                Ok(Some(mut witness)) => {
                    let mut replay = self.replay(&mut witness);
                    let refuted = open.extract_if(.., |&mut index| {
                        judge(&mut replay, &denials[index]) == Ok(true)
                    });
                    refuted.for_each(|index| results[index] = Provability::Refuted);
                }
                Err(_) => {}
            }
            if open.len() == before {
                break;
            }
        }
        for index in open {
            results[index] = match self.find(&denials[index], Purpose::Decide) {
                Ok(None) => Provability::Proved,
                Ok(Some(_)) => Provability::Refuted,
                Err(reason) => Provability::Open(reason),
            };
        }
        results
    }
}
