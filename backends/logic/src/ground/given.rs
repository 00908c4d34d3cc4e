//! Facts that give cells concrete values.

use super::*;

impl Grounder<'_> {
    pub(super) fn constant_args(&mut self, rule: RuleId, args: &[Value]) -> Grounded<Vec<Sym>> {
        let sorts = self.model.param_sorts(rule);
        args.iter().zip(sorts).map(|(arg, sort)| self.constant(arg, sort)).collect()
    }

    pub(super) fn cell_is(
        &mut self,
        rule: RuleId,
        state: StateId,
        mut args: Vec<Sym>,
        value: &Value,
    ) -> Grounded<Term> {
        let value = self.constant(value, self.model.rules[rule].result)?;
        let cell = self.apply(rule, state, &mut args)?;
        self.equal(&cell, &value)
    }

    pub(super) fn other_cells_are(
        &mut self,
        rule: RuleId,
        state: StateId,
        except: &[Vec<Value>],
        value: &Value,
    ) -> Grounded<Term> {
        let model = self.model;
        let binders: Vec<_> = model.rules[rule].params.iter().copied().map(Binder::Over).collect();
        let differs = self.any_binding(None, &binders, |this| {
            let params = model.rules[rule].params.iter();
            let args: Vec<_> = params.filter_map(|&param| this.vars[param].clone()).collect();
            let listed = this.for_any(except, |this, listed| {
                let listed = this.constant_args(rule, listed)?;
                this.for_all(args.iter().zip(&listed), |this, (a, b)| this.equal(a, b))
            })?;
            this.and_then(!listed, |this| Ok(!this.cell_is(rule, state, args, value)?))
        })?;
        Ok(!differs)
    }
}
