//! What a check's threads share, and what each has to itself.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pant_ir::Program;
use pant_model::{Model, Node, Property, Sort, Statement};
use pant_solvers::{Choice, SolverSession, Solvers};
use pant_symbolic::{Encoding, Grounder};
use pant_terms::Features;
use rustc_hash::FxHashMap;

use crate::budget::Bulk;
use crate::settings::Settings;

pub struct Job<'a> {
    pub program: &'a Program,
    pub model: &'a Model,
    pub settings: &'a Settings,
    pub solver: &'a Choice,
    /// The ranges and recursions of definitions that some state may break.
    pub doubtful: OnceLock<Vec<Property>>,
    started: Instant,
    cancelled: AtomicBool,
}

impl<'a> Job<'a> {
    pub fn new(
        program: &'a Program,
        model: &'a Model,
        settings: &'a Settings,
        solver: &'a Choice,
    ) -> Self {
        Self {
            program,
            model,
            settings,
            solver,
            doubtful: OnceLock::new(),
            started: Instant::now(),
            cancelled: AtomicBool::new(false),
        }
    }

    /// When so many quarters of the time for settling, which is twice the timeout, have passed.
    pub fn deadline(&self, quarters: u32) -> Instant {
        let allowed = self.settings.tuning.timeout * quarters / 2;
        // What `--prove` has used up still leaves a little for each later question.
        (self.started + allowed).max(Instant::now() + allowed / 16)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn text(&self, statement: &Statement) -> String {
        pant_ir::print::source(self.program, statement.expr)
    }

    /// What an SMT solver is likely to be asked about, if one is likely to be needed.
    fn expected_features(&self) -> Option<Features> {
        let Model { sorts, nodes, rules, .. } = self.model;
        let mut features = Features::empty();
        let infinite = |sort| sorts.count(sort).is_none();
        for node in nodes.ids() {
            let sort = nodes.sort(node);
            match &nodes[node] {
                Node::Apply { rule, .. } if self.model.param_sorts(*rule).any(infinite) => {
                    features |= Features::QUANTIFIER
                }
                Node::Apply { rule, .. } if !infinite(rules[*rule].result) => {}
                Node::Apply { .. } | Node::Var(_) if infinite(sort) => {
                    let is_integer = matches!(sorts[sort], Sort::Int { .. });
                    features |=
                        if is_integer { Features::ARITHMETIC } else { Features::QUANTIFIER };
                }
                _ => {}
            }
        }
        (!features.is_empty()).then_some(features)
    }
}

/// What some obligations took.
#[derive(Clone, Default)]
pub struct Cost {
    pub time: Duration,
    pub solvers: Vec<&'static str>,
}

impl Cost {
    pub fn shared_by(self, obligations: usize) -> Self {
        Self { time: self.time.div_f64(obligations.max(1) as f64), ..self }
    }
}

pub struct Worker<'a> {
    pub job: &'a Job<'a>,
    pub solvers: Solvers<'a>,
    grounders: FxHashMap<Encoding, Grounder<'a>>,
    /// How often grounders have been dropped. Terms from before then mean nothing.
    pub generation: u32,
    /// The encoding that proofs use.
    pub encoding: Encoding,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let solvers = Solvers::new(job.solver, &job.settings.tuning);
        Self {
            job,
            solvers,
            grounders: FxHashMap::default(),
            generation: 0,
            encoding: job.settings.encoding(job.model, || job.solver.has_smt()),
        }
    }

    /// Lets a solver start up while the first obligation is being grounded.
    pub fn warm_up(&mut self) {
        self.job
            .expected_features()
            .into_iter()
            .for_each(|features| self.solvers.warm_up(features));
    }

    pub fn tools(&mut self, encoding: Encoding) -> (&mut Grounder<'a>, &mut Solvers<'a>) {
        let grounder = self
            .grounders
            .entry(encoding)
            .or_insert_with(|| Grounder::new(self.job.model, encoding));
        (grounder, &mut self.solvers)
    }

    /// Whether nobody wants what it is working on any more.
    pub fn is_stopped(&self) -> bool {
        self.job.is_cancelled() || self.solvers.interrupt.is_raised()
    }

    /// What a question to the session would weigh.
    pub fn bulk(&mut self, encoding: Encoding, session: &SolverSession) -> Bulk {
        let (grounder, solvers) = self.tools(encoding);
        Bulk { terms: grounder.terms.size(), is_smt: !session.fits_sat(solvers) }
    }

    /// Frees the terms of an encoding that will not be used again.
    pub fn forget(&mut self, encoding: Encoding) {
        self.grounders.remove(&encoding);
        self.generation += 1;
    }

    pub fn forget_larger_than(&mut self, terms: usize) {
        self.grounders.retain(|_, grounder| grounder.terms.size() <= terms);
        self.generation += 1;
    }

    /// Runs `work` on a variation of the model, with this worker's solvers.
    pub fn on_variant<T>(&mut self, model: &Model, work: impl FnOnce(&mut Worker<'_>) -> T) -> T {
        let Job { program, settings, solver, .. } = *self.job;
        let job = Job {
            doubtful: self.job.doubtful.clone(),
            ..Job::new(program, model, settings, solver)
        };
        let mut worker = Worker { encoding: self.encoding, ..Worker::new(&job) };
        worker.solvers.interrupt = self.solvers.interrupt.clone();
        worker.solvers.exchange(&mut self.solvers);
        let result = work(&mut worker);
        worker.solvers.exchange(&mut self.solvers);
        result
    }
}
