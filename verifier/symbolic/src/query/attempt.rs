//! One question, in one encoding, put to a solver.

use std::time::{Duration, Instant};

use pant_engine::UnknownReason;
use pant_model::Fact;
use pant_solvers::{Limit, SolverAnswer, SolverSession};
use pant_terms::{Features, Preparer, Term};

use super::{HARD, Purpose, Query, minimise};
use crate::replay::Witness;
use crate::{Encoding, Lists, Unencodable};

/// So many attempts with a limited effort always fit in the timeout.
const SHARES_OF_TIMEOUT: u32 = 6;

/// One encoding of the premises.
pub(super) struct Attempt {
    pub encoding: Encoding,
    pub session: SolverSession,
    /// How many premises the session has.
    grounded: usize,
    /// That of the worker, when it was given them.
    generation: u32,
    unfoldings: u32,
    /// If set, integers are kept this small, so that few unfoldings reach the end of a recursion.
    magnitude: Option<i64>,
}

#[derive(Clone, Copy)]
pub(super) struct Question<'q> {
    pub goal: &'q Fact,
    pub purpose: Purpose,
    pub limit: Limit,
}

/// Why an attempt settled nothing.
pub(super) enum Miss {
    Unencodable(Unencodable),
    /// More effort might have helped.
    ResourceOut(String),
    Inconclusive(String),
    Fatal(UnknownReason),
}

impl From<Miss> for UnknownReason {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::Unencodable(reason) => UnknownReason::Unknown(reason.to_string()),
            Miss::ResourceOut(reason) | Miss::Inconclusive(reason) => {
                UnknownReason::Unknown(reason)
            }
            Miss::Fatal(reason) => reason,
        }
    }
}

impl Attempt {
    pub fn new(encoding: Encoding, unfoldings: u32, magnitude: Option<i64>) -> Self {
        Self {
            encoding,
            session: SolverSession::new(Preparer::new(unfoldings, None)),
            grounded: 0,
            generation: 0,
            unfoldings,
            magnitude,
        }
    }

    /// Whether every real run is among those that it admits.
    pub fn can_prove(&self) -> bool {
        self.encoding.lists == Lists::Abstract
            && !self.encoding.small_integers
            && self.magnitude.is_none()
    }
}

impl Query<'_, '_> {
    /// Gives the attempt the premises that it lacks, unless the goal is false as it stands.
    pub(super) fn ground(
        &mut self,
        attempt: &mut Attempt,
        question: Question<'_>,
    ) -> Result<Term, Unencodable> {
        let Attempt { encoding, generation, unfoldings, magnitude, .. } = *attempt;
        if generation != self.worker.generation {
            *attempt = Attempt::new(encoding, unfoldings, magnitude);
            attempt.generation = self.worker.generation;
        }
        let (grounder, _) = self.worker.tools(encoding);
        grounder.deadline = Some(question.limit.deadline);
        let goal = grounder.fact(self.unrolling, question.goal).and_then(|goal| {
            for premise in self.premises[attempt.grounded..].iter().filter(|_| goal != Term::FALSE)
            {
                let premise = grounder.fact(self.unrolling, premise)?;
                attempt.session.assert(&mut grounder.terms, premise);
                attempt.grounded += 1;
            }
            Ok(goal)
        });
        grounder.deadline = None;
        if let Err(Unencodable::TooLarge | Unencodable::Timeout) = goal {
            self.worker.forget(encoding);
        }
        goal
    }

    /// `effort` applies only where solvers are incomplete, or the attempt is a gamble anyway.
    pub(super) fn attempt(
        &mut self,
        attempt: &mut Attempt,
        mut question: Question<'_>,
        effort: u32,
    ) -> Result<Option<Witness>, Miss> {
        if self.worker.is_stopped() || Instant::now() >= question.limit.deadline {
            return Err(Miss::Inconclusive("timeout".into()));
        }
        let (deadline, timeout) = (question.limit.deadline, self.worker.job.tuning.timeout);
        let (unrolling, encoding) = (self.unrolling, attempt.encoding);
        let goal = self.ground(attempt, question).map_err(Miss::Unencodable)?;
        let (grounder, solvers) = self.worker.tools(encoding);
        let terms = &mut grounder.terms;
        let mut assumed = vec![attempt.session.prepare(terms, goal)];
        if let Some(magnitude) = attempt.magnitude {
            assumed.extend(minimise::smallness(
                terms,
                &[attempt.session.asserted(), &assumed].concat(),
                magnitude,
            ));
        }
        let features = attempt.session.features();
        if effort != u32::MAX
            && (features.intersects(HARD)
                || !attempt.can_prove()
                || question.purpose == Purpose::Screen)
        {
            question.limit.effort = Some(effort);
            if features.intersects(HARD) {
                // There a solver may lose count of its work, and must not starve the next attempt.
                let share = (timeout / SHARES_OF_TIMEOUT).max(Duration::from_secs(1));
                question.limit.deadline = question.limit.deadline.min(Instant::now() + share);
            }
        }
        let assignment = match attempt.session.check(solvers, terms, &assumed, question.limit) {
            Ok(SolverAnswer::Satisfiable(_)) if question.purpose == Purpose::Dismiss => {
                return Err(Miss::Inconclusive(String::new()));
            }
            Ok(SolverAnswer::Satisfiable(assignment)) => assignment,
            Ok(SolverAnswer::Unsatisfiable)
                if features.contains(Features::ALGEBRAIC) && assumed[0] != Term::FALSE =>
            {
                return Err(Miss::Inconclusive(
                    "the solver's proof may rest on irrational numbers".into(),
                ));
            }
            Ok(SolverAnswer::Unsatisfiable) => return Ok(None),
            Ok(SolverAnswer::Unknown(reason)) => return Err(Miss::Inconclusive(reason)),
            Ok(SolverAnswer::Exhausted(reason)) => return Err(Miss::ResourceOut(reason.into())),
            Err(fault) => return Err(Miss::Fatal(fault.into())),
        };

        let exact =
            !features.intersects(Features::LOOSE | Features::PARTIAL) && !encoding.assume_recursion;
        let mut witness = Witness { unrolling, encoding, assignment };
        if question.purpose == Purpose::Show {
            self.minimise(&mut attempt.session, assumed, &mut witness, question.limit);
        }
        self.worker.tools(encoding).0.deadline = Some(deadline);
        let is_real = self.confirm(&mut witness, question);
        self.worker.tools(encoding).0.deadline = None;
        match is_real {
            Ok(true) => Ok(Some(witness)),
            Ok(false) if exact => Err(Miss::Fatal(UnknownReason::SpuriousModel)),
            Err(Miss::Inconclusive(_)) if Instant::now() >= deadline => {
                Err(Miss::Inconclusive("timeout".into()))
            }
            Ok(false) => {
                Err(Miss::Inconclusive("no proof was found, and no counterexample either".into()))
            }
            Err(miss) => Err(miss),
        }
    }
}
