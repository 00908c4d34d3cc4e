//! Asks the prover about an entry that computing has not settled.

use itertools::Itertools;
use pant_explicit::Judgement;
use pant_model::Fact;
use pant_solvers::Fault;
use pant_trace::{Entry, Violation};

use super::history::{History, MAX_STEPS, Past};
use super::{Fit, Monitor, Rejection};
use crate::prover::{Adopted, adopt, is_possible, reason};

impl Monitor<'_, '_, '_> {
    /// `example` is how the entry breaks the one run that has been kept, if it does.
    pub(super) fn fall_back(
        &mut self,
        entry: &Entry,
        judgement: &Judgement,
        example: Option<Rejection>,
    ) -> Result<Fit, Fault> {
        if let Some(violation) = self.inspect_log_alone(entry).filter(|_| self.means.computes) {
            return Ok(Fit::Invalid(self.explain(entry, &violation)));
        }
        let fit = match self.means.prover {
            Some(_) => self.prove(entry, judgement, example)?,
            None => Fit::Incomplete(
                self.means.excuse(judgement.stuck.or(Some(pant_eval::Stuck::Unknown))),
            ),
        };
        if let Fit::Incomplete(_) = fit {
            self.inspect_log_alone(entry);
            self.has_guessed = false;
            self.history = Some(History::Lost);
        }
        self.move_on(entry);
        Ok(fit)
    }

    fn prove(
        &mut self,
        entry: &Entry,
        judgement: &Judgement,
        example: Option<Rejection>,
    ) -> Result<Fit, Fault> {
        self.machine.store_mut().roll_back();
        // The kept run can be extended by one step, if all of its last state is known.
        let can_extend = self.history.is_some() && self.has_guessed && self.machine.is_complete();
        let is_determined = judgement.violation.is_none() && !judgement.chose && !judgement.lost;
        if is_determined {
            self.attempt(entry, self.explicit(entry));
        } else {
            self.machine.store_mut().enter(entry);
        }
        if can_extend {
            let past = Past::from_current_state(&self.machine, false);
            if let Ok(true) = self.extend(&past, entry, is_determined) {
                return Ok(Fit::Valid);
            }
        }

        let (past, is_whole) = match &self.history {
            None => (Past::NONE, true),
            Some(History::Settled) => (Past::from_current_state(&self.machine, false), true),
            Some(History::Kept(past)) => (past.clone(), true),
            Some(History::Lost) => (Past::from_current_state(&self.machine, true), false),
        };
        Ok(match self.extend(&past, entry, is_determined && !self.has_guessed) {
            Ok(true) if is_whole => Fit::Valid,
            Ok(true) => Fit::Incomplete(format!(
                "it depends on hidden cells, and on a step that is undecided or over {MAX_STEPS} back"
            )),
            Ok(false) => Fit::Invalid(self.locate(&past, entry, example)),
            Err(doubt) => Fit::Incomplete(reason(doubt)?),
        })
    }

    /// Whether some run with this past fits the entry. If so, it becomes the one that is kept.
    fn extend(
        &mut self,
        past: &Past,
        entry: &Entry,
        is_determined: bool,
    ) -> Result<bool, pant_engine::UnknownReason> {
        let demands = past.demands(&self.machine, entry).into_iter().map(|(_, fact)| fact);
        let facts = past.facts.iter().cloned().chain(demands).collect();
        let (model, machine) = (self.namer.model, &mut self.machine);
        let Some(prover) = &mut self.means.prover else { return Ok(false) };
        let is_left_alone = |rule| {
            past.states == 1
                && entry
                    .calls
                    .iter()
                    .all(|call| !model.actions[call.action].changes.contains(&rule))
        };
        let kept = |rule| is_determined || is_left_alone(rule);
        let found = adopt(prover, machine, (past.unrolling(entry), facts), past.states, kept)?;
        if let Some(Adopted { is_new, .. }) = found {
            self.has_guessed |= is_new || !is_determined;
            self.machine.take_as_passing();
        }
        Ok(found.is_some())
    }

    /// Finds the first demand of the entry that no run can meet along with those before it.
    fn locate(&mut self, past: &Past, entry: &Entry, example: Option<Rejection>) -> Rejection {
        let (mut violations, demands): (Vec<_>, Vec<Fact>) =
            past.demands(&self.machine, entry).into_iter().unzip();
        let counts = (0..demands.len()).collect_vec();
        let met = counts.partition_point(|&count| {
            let facts = [&past.facts[..], &demands[..count]].concat();
            let found = self
                .means
                .prover
                .as_mut()
                .map(|it| is_possible(it, self.namer.model, past.unrolling(entry), facts));
            !matches!(found, Some(Ok(false)))
        });
        let violation =
            met.checked_sub(1).map_or(Violation::Impossible, |index| violations.swap_remove(index));
        self.inspect_log_alone(entry);
        let mut explanation = self.explain(entry, &violation);
        match example.filter(|example| example.span.is_some()) {
            Some(example) if !self.has_guessed || example.headline == explanation.headline => {
                explanation = example
            }
            Some(Rejection { headline, details, .. }) => {
                explanation.details.push(format!("In one run that fits until here: {headline}"));
                explanation.details.extend(details.iter().map(|line| format!("  {line}")));
            }
            None => {}
        }
        if !explanation.rests_on_log {
            explanation.details.push("No values for what the log leaves out make it fit.".into());
        }
        explanation
    }
}
