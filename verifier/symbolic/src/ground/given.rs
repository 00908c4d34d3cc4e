//! Terms about cells at concrete arguments.

use pant_model::{CoreBinder, RuleId, Unrolling, Value};
use pant_terms::{Term, TermKind};

use super::sym::Sym;
use super::unroll::StateId;
use super::{Grounded, Grounder, Unencodable};

/// A rule, a state of a run, and arguments.
type GivenCell<'a> = (RuleId, usize, &'a [Value]);

impl Grounder<'_> {
    /// A cell's number, the size of its list, or 1 if it is true.
    pub fn measure(
        &mut self,
        unrolling: Unrolling,
        cell: GivenCell<'_>,
    ) -> Result<Term, Unencodable> {
        match self.given_cell(unrolling, cell)? {
            Sym::Scalar(test) if self.terms.kind(test) == TermKind::Bool => {
                Ok(self.terms.indicator(test))
            }
            Sym::List(list) => self.count(&list),
            number => number.term(),
        }
    }

    pub fn has_member(
        &mut self,
        unrolling: Unrolling,
        cell: GivenCell<'_>,
        member: &Value,
    ) -> Result<Term, Unencodable> {
        let (list, sort) = (self.given_cell(unrolling, cell)?, self.model.rules[cell.0].result);
        let member = self.constant(member, self.model.sorts.element(sort))?;
        self.member(&member, list.list()?)
    }

    fn given_cell(&mut self, unrolling: Unrolling, (rule, at, args): GivenCell<'_>) -> Grounded {
        self.renew_budget();
        let (state, mut args) = (self.state(unrolling, at)?, self.constant_args(rule, args)?);
        self.apply(rule, state, &mut args)
    }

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
        let binders: Vec<_> =
            model.rules[rule].params.iter().copied().map(CoreBinder::Over).collect();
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
