//! Holds the cells of one rule to their cases: a logged cell is compared, a hidden one filled in.

use pant_eval::Stuck;
use pant_model::{RuleId, Value};
use pant_trace::{Args, Violation};

use super::write_set::{Exception, Usually, WriteSet};
use super::{Judgement, MAX_CELLS, Machine};
use crate::store::{Content, NEXT, NOW};

/// A rule with more cells than this, all alike, is stored as one default.
const MAX_LISTED: u64 = 4096;
/// How many cells of a rule that is left free a simulation stirs in one step.
const STIRRED: usize = 4;

impl Machine<'_> {
    /// The cases are read in `state`: the current one for an action, the next for Init.
    pub(super) fn derive(
        &mut self,
        write_set: &WriteSet<'_>,
        state: usize,
        judgement: &mut Judgement,
    ) {
        let rule = write_set.rule;
        if let Err(stuck) = self.touch_candidates(write_set, state, judgement) {
            self.store_mut().blank(rule);
            (judgement.stuck, judgement.lost) = (Some(stuck), true);
        }
        for index in 0..self.store().touched(rule).len() {
            let slot = self.store().touched(rule)[index];
            let args = Args::from(&self.store().slot(rule, slot).0[..]);
            let evaluator = self.evaluator.at(state);
            let given =
                write_set.cases.iter().find_map(|case| evaluator.case(case, &args).transpose());
            let next = &self.store().slot(rule, slot).1[NEXT];
            let value = match given {
                None if next.is_logged => continue,
                Some(given) if next.is_logged => {
                    let agrees = given.map(|given| next.value == Some(given));
                    judgement.note(agrees, || Violation::Cell(rule, args));
                    continue;
                }
                Some(Ok(value)) => Some(value),
                Some(Err(stuck)) => {
                    (judgement.stuck, judgement.lost) = (Some(stuck), true);
                    None
                }
                None => {
                    let (old, sort) = (next.value.clone(), self.plan.model.rules[rule].result);
                    judgement.chose |= old.is_some() || self.generator.is_some();
                    self.generator
                        .as_mut()
                        .and_then(|generator| generator.perhaps_other(old.as_ref(), sort))
                        .or(old)
                }
            };
            self.store_mut().set(rule, slot, Content::hidden(value));
        }
    }

    /// Touches each cell that cannot simply stay as it is.
    fn touch_candidates(
        &mut self,
        write_set: &WriteSet<'_>,
        state: usize,
        judgement: &mut Judgement,
    ) -> Result<(), Stuck> {
        let (model, rule) = (self.plan.model, write_set.rule);
        let is_few = || model.cell_count(rule).is_some_and(|count| count <= MAX_LISTED);
        match write_set.usually {
            Usually::Kept => {}
            Usually::Uniform(value) if !is_few() => {
                let value = self.evaluator.at(state).value(value)?;
                let is_proper = model.sorts.in_range(&value, model.rules[rule].result);
                self.store_mut().set_default(rule, Some(value));
                is_proper.then_some(()).ok_or(Stuck::Unknown)?;
            }
            Usually::Uniform(_) | Usually::Varies => {
                return self.touch_each(rule, &Vec::new(), state);
            }
            Usually::Free if state == NOW => {
                judgement.chose |= !self.store().is_all_logged(rule);
                for _ in 0..STIRRED {
                    if let Some(args) =
                        self.generator.as_mut().and_then(|generator| generator.cell(rule))
                    {
                        self.store_mut().touch(rule, &args);
                    }
                }
            }
            Usually::Free => match &mut self.generator {
                None => {}
                Some(_) if is_few() => return self.touch_each(rule, &Vec::new(), state),
                Some(generator) => {
                    let value = generator.value(model.rules[rule].result);
                    self.store_mut().set_default(rule, value);
                    judgement.chose = true;
                }
            },
        }
        write_set
            .exceptions
            .iter()
            .try_for_each(|exception| self.touch_each(rule, exception, state))
    }

    fn touch_each(
        &mut self,
        rule: RuleId,
        exception: &Exception,
        state: usize,
    ) -> Result<(), Stuck> {
        let model = self.plan.model;
        let (mut args, mut open) = (Args::new(), Vec::new());
        for (position, sort) in model.param_sorts(rule).enumerate() {
            if let Some(&(_, node)) = exception.iter().find(|&&(own, _)| own == position) {
                let value = self.evaluator.at(state).value(node)?;
                if !model.sorts.contains(model.sorts.unranged(sort), &value) {
                    return Ok(());
                }
                args.push(value);
            } else {
                open.push((position, self.evaluator.values(sort).ok_or(Stuck::Infinite)?));
                args.push(Value::Absent);
            }
        }
        let count = open.iter().map(|(_, values)| values.len() as u64).fold(1, u64::saturating_mul);
        if count > MAX_CELLS {
            return Err(Stuck::TooLong);
        }
        for mut number in 0..count as usize {
            for (position, values) in open.iter().rev() {
                args[*position] = values[number % values.len()].clone();
                number /= values.len();
            }
            self.evaluator.world.touch(rule, &args);
        }
        Ok(())
    }
}
