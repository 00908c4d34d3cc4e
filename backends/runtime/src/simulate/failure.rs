//! A random run that ends in a fault, as a result.

use pant_explicit::NEXT;
use pant_interface::Verdict;
use pant_model::{Model, Property, Statement, Target};
use pant_solvers::Fault;
use pant_trace::{Explainer, StatementRole, Trace, Violation};

use super::{RandomRun, Simulation};
use crate::RunResult;

/// A failing run is shown from this many steps before its end.
const SHOWN_STEPS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Broken(Property),
    Deadlock,
}

impl Ending {
    pub fn of(model: &Model, violation: &Violation) -> Option<Self> {
        Some(Self::Broken(match *violation {
            Violation::OutOfRange(rule, _) | Violation::False(StatementRole::Range(rule), _) => {
                Property::Range(rule)
            }
            Violation::False(StatementRole::Termination(rule), _) => Property::Termination(rule),
            Violation::False(_, Statement { node, .. }) => Property::Invariant(
                model.invariants.iter().position(|it| it.statement.node == node)?,
            ),
            _ => return None,
        }))
    }
}

impl<'m> Simulation<'_, 'm, '_> {
    /// Shrinks the run, and shows it. `violation` is absent for a deadlock.
    pub(super) fn failure(
        &mut self,
        number: usize,
        run: &mut RandomRun<'m>,
        violation: Option<&Violation>,
    ) -> Result<RunResult, Fault> {
        let (program, model, made) = (self.job.request.program, self.namer.model, run.steps.len());
        let ending = violation.map_or(Some(Ending::Deadlock), |it| Ending::of(model, it));
        self.stepper.machine.share_unspecified(&mut run.first);
        if let Some(ending) = ending.filter(|_| self.stepper.means.computes) {
            self.shrink(run, &ending)?;
        }
        let (steps, skipped) = (run.steps.len(), run.steps.len().saturating_sub(SHOWN_STEPS));
        let trace = run.trace(skipped);
        let explainer = Explainer::new(program, model, &trace).after(skipped);
        let mut explanation = match ending {
            Some(Ending::Broken(property)) => explainer.breach(property),
            _ => explainer.run(Target::Deadlock, &[]),
        };
        if steps > 0 {
            let how = if steps < made {
                format!("Shrunk from {made} steps")
            } else {
                "The run is random".into()
            };
            explanation.lines.push(format!("{how}; a shorter run may exist."));
        }
        let action = trace.steps.last().map(|call| &model.actions[call.action].label);
        let headline = match (violation, explanation.out_of_range.first(), ending) {
            (None, ..) => "Deadlock - no action is enabled".into(),
            (_, Some((_, range)), Some(Ending::Broken(Property::Range(rule)))) => {
                let subject = action.map_or("Initial state".into(), |it| format!("Action '{it}'"));
                format!("{subject} takes '{}' out of {range}", model.rules[rule].name)
            }
            (Some(violation), ..) => violation.headline(program, self.namer, &trace),
        };
        let seed = self.job.settings.seed;
        let text = format!("Run {number} (seed {seed}) is invalid at step {steps}: {headline}");
        Ok(RunResult {
            span: violation.and_then(|it| it.span(program, model, None)),
            states: explanation.states,
            ..RunResult::new(Verdict::Fail, text, explanation.lines)
        })
    }
}

impl RandomRun<'_> {
    /// The run without so many of its first steps.
    fn trace(&self, skipped: usize) -> Trace {
        let (mut store, mut trace) = (self.first.clone(), Trace::default());
        for (at, step) in self.steps.iter().enumerate() {
            if at >= skipped {
                trace.states.push(store.state(NEXT));
                trace.steps.extend(step.entry.calls.first().cloned());
            }
            store.commit();
            step.apply(&mut store);
        }
        trace.states.push(store.state(NEXT));
        Trace { candidates: store.all_candidates(), ..trace }
    }
}
