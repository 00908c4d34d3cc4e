//! Follows a log, and asks at each entry whether some run of the specification fits it so far.
//!
//! The monitor keeps one run that fits, and extends it by computing. Hidden cells take the values
//! that follow, or else a guess. Only where that fails does [`fallback`] turn to the prover.

use itertools::Itertools;
use pant_explicit::{Judgement, Machine, NEXT, NOW};
use pant_ir::{Program, Span};
use pant_model::{ActionId, RuleKind, Value};
use pant_solvers::Fault;
use pant_trace::{Call, Entry, Explainer, Namer, Trace, Violation};
use smallvec::SmallVec;

use crate::decide::Means;

mod fallback;
mod history;

use history::History;
pub use history::is_call;

/// The most ways to fill in a step's action and arguments that are tried by computing.
const MAX_COMPLETIONS: usize = 4096;

type CallArguments = SmallVec<[Value; 4]>;

pub enum Fit {
    Valid,
    Invalid(Rejection),
    Incomplete(String),
}

/// Why an entry does not fit.
pub struct Rejection {
    pub headline: String,
    pub span: Option<Span>,
    pub details: Vec<String>,
    /// Whether it needs no hidden cell.
    rests_on_log: bool,
}

pub struct Monitor<'a, 'm, 'p> {
    program: &'a Program,
    namer: &'a Namer<'a>,
    machine: Machine<'m>,
    means: Means<'a, 'p>,
    /// `None` until the first state has been seen.
    history: Option<History>,
    /// Whether another run that fits could differ from this one in a cell that has a value.
    has_guessed: bool,
}

impl<'a, 'm, 'p> Monitor<'a, 'm, 'p> {
    pub fn new(
        program: &'a Program,
        namer: &'a Namer<'a>,
        machine: Machine<'m>,
        means: Means<'a, 'p>,
    ) -> Self {
        Self { program, namer, machine, means, history: None, has_guessed: false }
    }

    /// How many questions the prover has been asked.
    pub fn questions(&self) -> usize {
        self.means.questions()
    }

    /// Whether the last state left nothing to be worked out.
    pub fn is_fully_logged(&self) -> bool {
        matches!(self.history, Some(History::Settled)) && !self.machine.store().has_hidden_values()
    }

    pub fn follow(&mut self, entry: &Entry) -> Result<Fit, Fault> {
        let is_explicit = self.history.is_none()
            || matches!(&entry.calls[..], [call] if call.args.iter().all(Option::is_some));
        let mut judgement = if is_explicit {
            self.attempt(entry, self.explicit(entry))
        } else {
            self.search(entry)
        };
        if self.means.computes && judgement.passes() {
            self.has_guessed |= judgement.chose || !is_explicit;
            self.move_on(entry);
            return Ok(Fit::Valid);
        }
        let mut example = None;
        if let Some(violation) = &judgement.violation {
            let explanation = self.explain(entry, violation);
            let is_forced =
                !self.has_guessed && !judgement.chose && (is_explicit || judgement.stuck.is_none());
            if self.means.computes
                && (is_forced
                    || explanation.rests_on_log && (is_explicit || violation.is_of_state()))
            {
                return Ok(Fit::Invalid(explanation));
            }
            example = Some(explanation);
        }
        judgement.chose |= !is_explicit;
        self.fall_back(entry, &judgement, example)
    }

    fn explicit(&self, entry: &Entry) -> Option<(ActionId, CallArguments)> {
        let call = entry.calls.first()?;
        Some((call.action, call.args.iter().flatten().cloned().collect()))
    }

    /// Tries the entry as a step or, without one, as the first state.
    fn attempt(&mut self, entry: &Entry, step: Option<(ActionId, CallArguments)>) -> Judgement {
        self.machine.store_mut().roll_back();
        let mut judgement = Judgement::default();
        if let Some((action, args)) = &step {
            judgement = self.machine.permits(*action, args);
            if judgement.violation.is_some() {
                return judgement;
            }
        }
        self.machine.store_mut().enter(entry);
        match &step {
            Some((action, _)) => self.machine.take(*action, &mut judgement),
            None => judgement = self.machine.start(),
        }
        if judgement.violation.is_none() {
            self.machine.inspect(step.is_none(), &mut judgement);
        }
        judgement
    }

    /// Tries each way to fill in what the entry leaves out of its step, until one passes.
    fn search(&mut self, entry: &Entry) -> Judgement {
        let mut all = Judgement::default();
        for call in &entry.calls {
            let Some(completions) = self.completions(call) else {
                all.stuck = Some(pant_eval::Stuck::Infinite);
                continue;
            };
            for args in completions {
                let judgement = self.attempt(entry, Some((call.action, args)));
                if judgement.passes() {
                    return judgement;
                }
                all.stuck = all.stuck.or(judgement.stuck.filter(|_| judgement.violation.is_none()));
                all.chose |= judgement.chose;
            }
        }
        // The log's own state may be at fault, which says more than that no action fits.
        let of_state = self.inspect_log_alone(entry);
        all.violation = of_state.or(all.stuck.is_none().then_some(Violation::Impossible));
        all
    }

    fn completions(&mut self, call: &Call) -> Option<Vec<CallArguments>> {
        let model = self.namer.model;
        let options = model.actions[call.action].params.iter().zip(&call.args).map(
            |(&param, arg)| match arg {
                Some(arg) => Some(vec![arg.clone()]),
                None => model.sorts.values(model.nodes.vars[param].sort, MAX_COMPLETIONS as u64),
            },
        );
        let options: Vec<_> = options.collect::<Option<_>>()?;
        let count = options.iter().map(Vec::len).fold(1, usize::saturating_mul);
        (count <= MAX_COMPLETIONS).then(|| {
            options.into_iter().multi_cartesian_product().map(CallArguments::from).collect()
        })
    }

    /// Leaves the next state with nothing but what is logged, and finds what that alone breaks.
    fn inspect_log_alone(&mut self, entry: &Entry) -> Option<Violation> {
        let (store, mut judgement) = (self.machine.store_mut(), Judgement::default());
        store.roll_back();
        store.enter(entry);
        self.namer.model.rules.keys().for_each(|rule| store.blank(rule));
        self.machine.inspect(true, &mut judgement);
        judgement.violation
    }

    fn explain(&self, entry: &Entry, violation: &Violation) -> Rejection {
        let (program, namer, store) = (self.program, self.namer, self.machine.store());
        let (model, call) = (namer.model, entry.calls.iter().exactly_one().ok());
        let trace = Trace {
            states: vec![store.state(NOW), store.state(NEXT)],
            steps: Vec::from_iter(call.cloned()),
            candidates: store.all_candidates(),
        };
        let explanation =
            Explainer::new(program, model, &trace).with_names(namer).violation(violation);
        let is_certain = |cell: &pant_eval::Cell| match &model.rules[cell.rule].kind {
            RuleKind::Closure { .. } => true,
            RuleKind::Defined { case, .. } if model.nodes.is_true(case.when) => true,
            _ => store.is_logged(cell.rule, cell.state, &cell.args),
        };
        Rejection {
            headline: violation.headline(program, namer, &trace),
            span: violation.span(program, model, call.map(|call| call.action)),
            details: explanation.lines,
            rests_on_log: explanation.grounds.is_some_and(|cells| cells.iter().all(is_certain)),
        }
    }

    fn move_on(&mut self, entry: &Entry) {
        self.has_guessed = self.has_guessed && self.machine.store().has_hidden_values();
        self.history = Some(match !self.has_guessed && self.machine.is_complete() {
            true => History::Settled,
            false => History::extended(self.history.take(), &self.machine, entry),
        });
        self.machine.store_mut().commit();
    }
}
