//! Asks whether a run exists, and only ever answers what has been established.

use std::time::{Duration, Instant};

use pant_logic::*;
use pant_solvers::{Answer, Limit, Session};

use crate::budget::Budget;
use crate::finding::Doubt;
use crate::obligations::states::Standing;
use crate::replay::{Replay, Run, Witness, judge};
use crate::worker::Worker;
use crate::{facts, obligations};

mod attempt;
mod confirm;
mod polish;
mod strategy;

use attempt::{Attempt, Miss, Question};

/// The effort of the first attempts at a question that solvers may never answer.
const GLIMPSE: u32 = 200;
const BRIEF: u32 = 2_000;
const PATIENT: u32 = 20_000;
/// Where solvers are incomplete.
const HARD: Features =
    Features::QUANTIFIER.union(Features::LOOSE).union(Features::NONLINEAR).union(Features::STRING);

/// A run that satisfies the question, or `None` if it is proved that there is none.
pub type Outcome = Result<Option<Witness>, Doubt>;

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

/// Questions that share a scene and a growing list of premises.
pub struct Inquiry<'w, 'a> {
    pub worker: &'w mut Worker<'a>,
    scene: Scene,
    premises: Vec<Fact>,
    /// The attempt that every question starts with, which keeps what it learns.
    first: Option<Attempt>,
    pub encoding: Encoding,
    /// How many steps the questions are about.
    pub steps: usize,
}

impl<'w, 'a> Inquiry<'w, 'a> {
    /// An inquiry with no premises at all.
    pub fn bare(worker: &'w mut Worker<'a>, start: Start, steps: Steps) -> Self {
        Self {
            encoding: worker.encoding,
            worker,
            scene: Scene { start, steps },
            premises: Vec::new(),
            first: None,
            steps: 0,
        }
    }

    /// An inquiry whose first state satisfies what `start` is built for. Its definitions are in
    /// range and well defined, unless it is an initial state: they never remove one.
    pub fn new(worker: &'w mut Worker<'a>, start: Start, steps: Steps) -> Self {
        let model = worker.job.model;
        let definitions = obligations::definitions::constraints(worker);
        let mut inquiry = Self::bare(worker, start, steps);
        let definitions = definitions.into_iter().filter(|_| start != Start::Initial);
        definitions.for_each(|(_, fact)| inquiry.assume(fact));
        match start {
            Start::Any => {}
            Start::Invariant => inquiry.assume(facts::invariants(model, 0)),
            Start::Initial => inquiry.assume(facts::initial(model)),
        }
        inquiry
    }

    pub fn assume(&mut self, premise: Fact) {
        match premise {
            Fact::All(premises) => premises.into_iter().for_each(|premise| self.assume(premise)),
            premise => self.premises.push(premise),
        }
    }

    pub fn replay<'r>(&'r mut self, witness: &'r mut Witness) -> Replay<'r, 'a> {
        let model = self.worker.job.model;
        Run::replay(model, self.worker.tools(witness.encoding).0, witness)
    }

    /// Looks for a run that satisfies the premises and `goal`.
    pub fn find(&mut self, goal: &Fact, purpose: Purpose) -> Outcome {
        let deadline = Instant::now() + self.worker.job.settings.tuning.timeout;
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
    pub fn find_within(&mut self, goal: &Fact, purpose: Purpose, budget: &Budget) -> Outcome {
        let mut first = self.take_first();
        let bulk = self.worker.bulk(first.encoding, &first.session);
        let outcome = budget.ask(bulk, |limit| {
            match self.attempt(&mut first, Question { goal, purpose, limit }, u32::MAX) {
                Err(Miss::Tired(_)) => None,
                outcome => Some(outcome.map_err(Doubt::from)),
            }
        });
        self.first = Some(first);
        outcome.unwrap_or_else(|| Err(Doubt::Unknown("effort limit".into())))
    }

    /// Whether a quick look proves that no run satisfies `goal`. This looks for no witness.
    pub fn is_impossible(&mut self, goal: &Fact) -> bool {
        matches!(self.find(goal, Purpose::Dismiss), Ok(None))
    }

    /// For each denial of a claim, whether some run satisfies it. They are asked about together
    /// first, since usually none does.
    pub fn refute_each(&mut self, denials: &[Fact]) -> Vec<Standing> {
        let mut standings = vec![Standing::Proved; denials.len()];
        let mut open: Vec<_> = (0..denials.len()).collect();
        while open.len() > 1 {
            let any = Fact::Any(open.iter().map(|&index| denials[index].clone()).collect());
            let before = open.len();
            match self.find(&any, Purpose::Screen) {
                Ok(None) => return standings,
                Ok(Some(mut witness)) => {
                    let mut replay = self.replay(&mut witness);
                    let refuted = open.extract_if(.., |&mut index| {
                        judge(&mut replay, &denials[index]) == Ok(true)
                    });
                    refuted.for_each(|index| standings[index] = Standing::Refuted);
                }
                Err(_) => {}
            }
            if open.len() == before {
                break;
            }
        }
        for index in open {
            standings[index] = match self.find(&denials[index], Purpose::Decide) {
                Ok(None) => Standing::Proved,
                Ok(Some(_)) => Standing::Refuted,
                Err(doubt) => Standing::Open(doubt),
            };
        }
        standings
    }
}
