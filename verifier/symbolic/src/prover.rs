//! Finds runs for a backend that asks one question at a time.

use pant_engine::UnknownReason;
use pant_model::{Fact, Hypothesis, Model, Property, RuleId, Start, Unrolling};
use pant_solvers::{Choice, Fault, Tuning};

use crate::{Job, Purpose, Query, Replay, Worker};

/// Terms are never freed one by one, so all are dropped once there are this many.
const MAX_TERMS: usize = 200_000;

/// A choice of solver. Nothing runs until a question is asked.
pub struct ProverSetup {
    tuning: Tuning,
    choice: Choice,
}

pub struct Prover<'a> {
    worker: Worker<'a>,
    /// How many questions it has been asked.
    pub asked: usize,
}

impl ProverSetup {
    /// `solver` is `auto`, a solver's name, or a path.
    pub fn new(solver: &str, tuning: Tuning) -> Result<Self, Fault> {
        let choice = Choice::new(solver)?;
        if tuning.megabytes.is_some() && !choice.can_limit_memory() {
            let problem = "cannot be held to a memory limit here".into();
            return Err(Fault::Broken { solver: solver.into(), problem });
        }
        Ok(Self { choice, tuning })
    }

    /// Lends out a prover for one model. Its solver ends when `work` does.
    pub fn with<T>(&self, model: &Model, work: impl FnOnce(&mut Prover<'_>) -> T) -> T {
        let job = Job::new(model, &self.choice, &self.tuning);
        work(&mut Prover { worker: Worker::new(&job), asked: 0 })
    }
}

impl Prover<'_> {
    /// Whether a defined rule is proved to be in range in every state, by induction if need be.
    pub fn is_always_in_range(&mut self, rule: RuleId) -> bool {
        !self.worker.job.doubtful().contains(&Property::Range(rule))
    }

    /// Looks for a run that satisfies the facts, the definitions and what the unrolling's start is
    /// built for. `read` sees it once it has been replayed. `None` is a proof that there is none.
    pub fn find<T>(
        &mut self,
        unrolling: Unrolling,
        facts: Vec<Fact>,
        read: impl FnOnce(&mut Replay<'_, '_>) -> T,
    ) -> Result<Option<T>, UnknownReason> {
        self.asked += 1;
        self.worker.forget_larger_than(MAX_TERMS);
        let is_well_formed = self.worker.job.is_well_formed();
        let mut query = Query::bare(&mut self.worker, unrolling.start, unrolling.steps);
        match unrolling.start {
            Start::Any => query.assume(is_well_formed),
            Start::Invariant => query.assume_hypothesis(Hypothesis::Invariants),
            Start::Initial => query.assume_hypothesis(Hypothesis::Initial),
        }
        query.assume(Fact::All(facts));
        let witness = query.find(&Fact::All(Vec::new()), Purpose::Decide)?;
        Ok(witness.map(|mut witness| read(&mut query.replay(&mut witness))))
    }
}
