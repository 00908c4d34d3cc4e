//! Shortens a failing run by delta debugging. Each candidate is taken again from the first state.

use pant_explicit::RecordedStep;
use pant_model::{Number, Value};
use pant_solvers::Fault;

use super::{Ending, RandomRun, Simulation};

/// The most steps that shrinking may take in all. A question to the prover counts as many.
const EFFORT: usize = 100_000;
const QUESTION: usize = 500;

impl<'m> Simulation<'_, 'm, '_> {
    /// Leaves a run that ends in the same fault, with the machine in any state.
    pub(super) fn shrink(&mut self, run: &mut RandomRun<'m>, ending: &Ending) -> Result<(), Fault> {
        let mut left = EFFORT;
        loop {
            let mut is_smaller = false;
            let mut width = run.steps.len();
            while width > 0 {
                let mut from = 0;
                while from + width <= run.steps.len() && left > 0 {
                    let candidate = [&run.steps[..from], &run.steps[from + width..]].concat();
                    match self.improve(run, &candidate, ending, &mut left)? {
                        true => is_smaller = true,
                        false => from += width.div_ceil(2),
                    }
                }
                width /= 2;
            }
            let mut at = 0;
            while at < run.steps.len() && left > 0 {
                for simpler in simplifications(&run.steps[at]) {
                    let mut candidate = run.steps.clone();
                    candidate[at] = simpler;
                    if left > 0 && self.improve(run, &candidate, ending, &mut left)? {
                        is_smaller = true;
                        break;
                    }
                }
                at += 1;
            }
            if !is_smaller {
                return Ok(());
            }
        }
    }

    /// Replaces the run if those of the steps that can be taken lead to the same fault, and are
    /// simpler than its own.
    fn improve(
        &mut self,
        run: &mut RandomRun<'m>,
        steps: &[RecordedStep],
        ending: &Ending,
        left: &mut usize,
    ) -> Result<bool, Fault> {
        let asked = self.stepper.means.questions();
        let found = self.retake(run, steps, ending)?;
        let questions = self.stepper.means.questions() - asked;
        let cost = 1 + steps.len() + run.first.size() / 16 + QUESTION * questions;
        *left = left.saturating_sub(cost);
        let found = found.filter(|steps| measure(steps) < measure(&run.steps));
        Ok(found.map(|steps| run.steps = steps).is_some())
    }

    fn retake(
        &mut self,
        run: &RandomRun<'m>,
        steps: &[RecordedStep],
        ending: &Ending,
    ) -> Result<Option<Vec<RecordedStep>>, Fault> {
        *self.stepper.machine.store_mut() = run.first.clone();
        self.is_certain = true;
        if self.inspect(true)?.is_some() {
            return Ok(None);
        }
        self.stepper.machine.store_mut().commit();
        let mut taken = Vec::new();
        for step in steps {
            if !self.stepper.machine.retake(step) {
                continue;
            }
            taken.push(self.stepper.machine.record(step.entry.calls.first().cloned()));
            if let Some(violation) = self.inspect(false)? {
                let own = Ending::of(self.namer.model, &violation);
                return Ok((own == Some(*ending)).then_some(taken));
            }
            self.stepper.machine.store_mut().commit();
        }
        let is_stuck = *ending == Ending::Deadlock && self.is_certain && self.stepper.is_stuck()?;
        Ok(is_stuck.then_some(taken))
    }
}

/// What shrinking lowers: the steps, then the size of their arguments, then the cells changed.
fn measure(steps: &[RecordedStep]) -> (usize, Number, usize) {
    let args = steps.iter().flat_map(|it| &it.entry.calls).flat_map(|it| it.args.iter().flatten());
    let sizes = args.filter_map(Value::as_number).map(|it| it.clone().max(-it));
    let cells = steps.iter().map(|it| it.entry.cells.len()).sum();
    (steps.len(), sizes.fold(Number::ZERO, |sum, size| &sum + &size), cells)
}

/// The step with one argument nearer to 0, or with one cell fewer changed by choice.
fn simplifications(step: &RecordedStep) -> Vec<RecordedStep> {
    const MAX_CHOICES: usize = 16;
    let mut all = Vec::new();
    for (index, arg) in step.entry.calls.iter().flat_map(|call| call.args.iter().enumerate()) {
        let Some(Value::Number(number)) = arg else { continue };
        let unit = if *number < Number::ZERO { -&Number::ONE } else { Number::ONE };
        let half = number.floor().divide_euclidean(&2i64.into());
        let nearer = [Some(Number::ZERO), Some(unit.clone()), half, Some(number - &unit)];
        for other in nearer.into_iter().flatten().filter(|it| it != number && !number.is_zero()) {
            let mut simpler = step.clone();
            simpler.entry.calls[0].args[index] = Some(Value::Number(other));
            all.push(simpler);
        }
    }
    for index in 0..step.entry.cells.len().min(MAX_CHOICES) {
        let mut simpler = step.clone();
        simpler.entry.cells.remove(index);
        all.push(simpler);
    }
    all
}
