//! The checker's way of finding runs, for backends that have questions of their own.

use pant_ir::Program;
use pant_model::{Fact, Unrolling};
use pant_model::{Model, RuleId};
use pant_solvers::{Choice, Fault, Tuning};

use crate::finding::UnknownReason;
use crate::obligations::definitions;
use crate::query::{Purpose, Query};
use crate::replay::Replay;
use crate::settings::Settings;
use crate::worker::{Job, Worker};
use pant_model::relation::holds;

/// Terms are never freed one by one, so all are dropped once there are this many.
const MAX_TERMS: usize = 200_000;

/// A choice of solver. Nothing runs until a question is asked.
pub struct ProverSetup {
    settings: Settings,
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
        Ok(Self { choice, settings: Settings::new(solver, tuning) })
    }

    /// Lends out a prover for one model. Its solver ends when `work` does.
    pub fn with<T>(
        &self,
        program: &Program,
        model: &Model,
        work: impl FnOnce(&mut Prover<'_>) -> T,
    ) -> T {
        let job = Job::new(program, model, &self.settings, &self.choice);
        work(&mut Prover { worker: Worker::new(&job), asked: 0 })
    }
}

impl Prover<'_> {
    /// Whether a defined rule is proved to be in range in every state, by induction if need be.
    pub fn is_always_in_range(&mut self, rule: RuleId) -> bool {
        let range = self.worker.job.model.rules[rule].range.map(|range| holds(range, 0));
        definitions::constraints(&mut self.worker).into_iter().all(|(_, fact)| Some(fact) != range)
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
        let mut query = Query::new(&mut self.worker, unrolling.start, unrolling.steps);
        query.assume(Fact::All(facts));
        let witness = query.find(&Fact::All(Vec::new()), Purpose::Decide)?;
        Ok(witness.map(|mut witness| read(&mut query.replay(&mut witness))))
    }
}
