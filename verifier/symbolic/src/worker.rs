//! The terms and solvers that one thread has to itself.

use pant_model::Model;
use pant_solvers::{SolverSession, Solvers};
use rustc_hash::FxHashMap;

use crate::effort::Bulk;
use crate::{Encoding, Grounder, Job};

pub struct Worker<'a> {
    pub job: &'a Job<'a>,
    pub solvers: Solvers<'a>,
    grounders: FxHashMap<Encoding, Grounder<'a>>,
    /// How often grounders have been dropped. Terms from before then mean nothing.
    pub(crate) generation: u32,
    /// The encoding that proofs use.
    pub(crate) encoding: Encoding,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let solvers = Solvers::new(job.solver, job.tuning);
        Self {
            job,
            solvers,
            grounders: FxHashMap::default(),
            generation: 0,
            encoding: Encoding::suited_to(job.model, job.grounds_quantifiers, || {
                job.solver.has_smt()
            }),
        }
    }

    /// Lets a solver start up while the first obligation is being grounded.
    pub fn warm_up(&mut self) {
        self.job
            .expected_features()
            .into_iter()
            .for_each(|features| self.solvers.warm_up(features));
    }

    pub(crate) fn tools(&mut self, encoding: Encoding) -> (&mut Grounder<'a>, &mut Solvers<'a>) {
        let grounder = self
            .grounders
            .entry(encoding)
            .or_insert_with(|| Grounder::new(self.job.model, encoding));
        (grounder, &mut self.solvers)
    }

    /// Whether nobody wants what it is working on any more.
    pub(crate) fn is_stopped(&self) -> bool {
        self.job.is_cancelled() || self.solvers.interrupt.is_raised()
    }

    /// What a question to the session would weigh.
    pub(crate) fn bulk(&mut self, encoding: Encoding, session: &SolverSession) -> Bulk {
        let (grounder, solvers) = self.tools(encoding);
        Bulk { terms: grounder.terms.size(), is_smt: !session.fits_sat(solvers) }
    }

    /// Frees the terms of an encoding that will not be used again.
    pub(crate) fn forget(&mut self, encoding: Encoding) {
        self.grounders.remove(&encoding);
        self.generation += 1;
    }

    pub fn forget_larger_than(&mut self, terms: usize) {
        self.grounders.retain(|_, grounder| grounder.terms.size() <= terms);
        self.generation += 1;
    }

    /// Runs `work` on a variation of the model, with this worker's solvers.
    pub(crate) fn on_variant<T>(
        &mut self,
        model: &Model,
        work: impl FnOnce(&mut Worker<'_>) -> T,
    ) -> T {
        let mut job = Job::new(model, self.job.solver, self.job.tuning);
        job.doubtful.clone_from(&self.job.doubtful);
        let mut worker = Worker { encoding: self.encoding, ..Worker::new(&job) };
        worker.solvers.interrupt = self.solvers.interrupt.clone();
        worker.solvers.exchange(&mut self.solvers);
        let result = work(&mut worker);
        worker.solvers.exchange(&mut self.solvers);
        result
    }
}
