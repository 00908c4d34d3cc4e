//! A growing set of assertions, and the routing of each check to a solver.

use std::sync::atomic::{AtomicU64, Ordering};

use pant_terms::{Assignment, Features, Preparer, Term, Terms};

use crate::sat::{Refusal, Sat};
use crate::smt::{Smt, SmtCheck};
use crate::{Choice, Fault, Interrupt, Limit, SolverAnswer, Tuning, fallback};

/// One worker's solver processes, which its sessions take turns on.
pub struct Solvers<'c> {
    choice: &'c Choice,
    tuning: &'c Tuning,
    pub interrupt: Interrupt,
    running: Vec<Smt>,
    /// All that has been asked of them. A logic only ever widens, since changing it takes a restart.
    features: Features,
    used: std::collections::BTreeSet<&'static str>,
}

impl<'c> Solvers<'c> {
    pub fn new(choice: &'c Choice, tuning: &'c Tuning) -> Self {
        Self {
            choice,
            tuning,
            interrupt: Interrupt::default(),
            running: Vec::new(),
            features: Features::empty(),
            used: Default::default(),
        }
    }

    /// The solvers that have been asked since the last call.
    pub fn take_used(&mut self) -> Vec<&'static str> {
        std::mem::take(&mut self.used).into_iter().collect()
    }

    /// Starts the first solver in the background, for terms that will have these features.
    /// If that fails, the first check that needs it says so.
    pub fn warm_up(&mut self, features: Features) {
        self.features |= features;
        self.find_engines();
        if let Some(first) = self.running.first_mut() {
            let _ = first.start(self.features);
        }
    }

    /// Swaps processes with other solvers of the same choice.
    pub fn exchange(&mut self, other: &mut Solvers<'_>) {
        std::mem::swap(&mut self.running, &mut other.running);
        std::mem::swap(&mut self.features, &mut other.features);
    }

    fn allow_sat(&self) -> bool {
        matches!(self.choice, Choice::Auto(_)) && !self.tuning.needs_smt()
    }

    fn find_engines(&mut self) {
        if self.running.is_empty() {
            let engines = self.choice.engines().into_iter();
            self.running = engines.map(|engine| Smt::new(engine, self.tuning.clone())).collect();
        }
    }

    /// Asks each solver in turn until one knows.
    fn check(&mut self, terms: &mut Terms, mut query: SmtCheck<'_>) -> Result<SolverAnswer, Fault> {
        self.features |= query.features;
        query.features = self.features;
        self.find_engines();
        let (first, others) = self.running.split_first_mut().ok_or(Fault::NoneInstalled)?;
        self.used.insert(first.name());
        let mut answer = first.check(terms, &query)?;
        for other in others {
            let Some(limit) = fallback::limit(&answer, query.limit, self.tuning.timeout) else {
                break;
            };
            self.used.insert(other.name());
            // Nobody asked for this solver, so its faults should not fail the check.
            if let Ok(second) = other.check(terms, &SmtCheck { limit, ..query }) {
                answer = fallback::better(answer, second, query.limit);
            }
        }
        Ok(answer)
    }
}

pub struct SolverSession {
    id: u64,
    preparer: Preparer,
    asserted: Vec<Term>,
    features: Features,
    /// CaDiCaL and how many assertions it holds, until one turns out not to fit.
    sat: Result<Option<(Sat, usize)>, Refusal>,
    /// Whether CaDiCaL answered the last check, and with no.
    is_refuted_by_sat: bool,
}

impl SolverSession {
    pub fn new(preparer: Preparer) -> Self {
        static SESSIONS: AtomicU64 = AtomicU64::new(0);
        let id = SESSIONS.fetch_add(1, Ordering::Relaxed);
        Self {
            id,
            preparer,
            asserted: Vec::new(),
            features: Features::empty(),
            sat: Ok(None),
            is_refuted_by_sat: false,
        }
    }

    /// The assertions, with what their symbols mean.
    pub fn asserted(&self) -> &[Term] {
        &self.asserted
    }

    /// What occurs in anything asserted or assumed so far.
    pub fn features(&self) -> Features {
        self.features
    }

    pub fn assert(&mut self, terms: &mut Terms, term: Term) {
        let term = self.prepare(terms, term);
        self.asserted.extend((term != Term::TRUE).then_some(term));
    }

    /// The form in which a term reaches a solver. What its symbols mean is asserted.
    pub fn prepare(&mut self, terms: &mut Terms, term: Term) -> Term {
        let before = self.asserted.len();
        let term = self.preparer.prepare(terms, term, &mut self.asserted);
        self.features |= self.asserted[before..]
            .iter()
            .chain([&term])
            .map(|&each| terms.features(each))
            .collect();
        term
    }

    /// Whether the assertions can hold together with `assumed`.
    pub fn check(
        &mut self,
        solvers: &mut Solvers<'_>,
        terms: &mut Terms,
        assumed: &[Term],
        limit: Limit,
    ) -> Result<SolverAnswer, Fault> {
        let assumed: Vec<_> = assumed
            .iter()
            .map(|&term| self.prepare(terms, term))
            .filter(|&term| term != Term::TRUE)
            .collect();
        let all = self.asserted.iter().chain(&assumed).copied();
        solvers.tuning.record(|| solvers.choice.dialect(), terms, all, self.features)?;
        self.is_refuted_by_sat = false;
        if solvers.allow_sat() {
            if assumed.contains(&Term::FALSE) || self.asserted.contains(&Term::FALSE) {
                return Ok(SolverAnswer::Unsatisfiable);
            }
            if assumed.is_empty() && self.asserted.is_empty() {
                return Ok(SolverAnswer::Satisfiable(Assignment::default()));
            }
            if self.features.is_finite() {
                solvers.used.insert("cadical");
                match self.check_finite(terms, &assumed, limit, &solvers.interrupt) {
                    Ok(answer) => {
                        self.is_refuted_by_sat = matches!(answer, SolverAnswer::Unsatisfiable);
                        return Ok(answer);
                    }
                    Err(Refusal::Late) => return Ok(SolverAnswer::out_of(limit)),
                    Err(Refusal::NotFinite) => self.sat = Err(Refusal::NotFinite),
                }
            }
        }
        solvers.check(
            terms,
            SmtCheck {
                session: self.id,
                asserted: &self.asserted,
                assumed: &assumed,
                features: self.features,
                limit,
                interrupt: &solvers.interrupt.clone(),
            },
        )
    }

    /// Whether all that it has been told so far would go to CaDiCaL.
    pub fn fits_sat(&self, solvers: &Solvers<'_>) -> bool {
        solvers.allow_sat() && self.features.is_finite() && self.sat.is_ok()
    }

    /// Whether an assumption of the last check may have had a part in refuting it. Only CaDiCaL is
    /// asked; for any other solver, each may.
    pub fn was_needed(&self, assumed: Term) -> bool {
        match &self.sat {
            Ok(Some((sat, _))) if self.is_refuted_by_sat => sat.was_needed(assumed),
            _ => true,
        }
    }

    fn check_finite(
        &mut self,
        terms: &mut Terms,
        assumed: &[Term],
        limit: Limit,
        interrupt: &Interrupt,
    ) -> Result<SolverAnswer, Refusal> {
        let sat = self.sat.as_mut().map_err(|refusal| *refusal)?;
        let (sat, held) = sat.get_or_insert_with(|| (Sat::new(limit.deadline), 0));
        sat.deadline = limit.deadline;
        while let Some(&term) = self.asserted.get(*held) {
            sat.assert(terms, term)?;
            *held += 1;
        }
        sat.check(terms, assumed, limit, interrupt)
    }
}
