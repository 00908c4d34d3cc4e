//! The typing rules of quantifiers, and the variables that they bind.

use pant_ir::{Binder, Combiner, ExprId, Quantifier, Referent, Span, Type, TypeId, VarId};

use super::TypeChecker;
use super::locals::{Local, LocalOwner};
use crate::code::Code;

impl TypeChecker<'_> {
    pub fn quantified(
        &mut self,
        quantifier: Quantifier,
        binders: &[Binder],
        body: ExprId,
    ) -> TypeId {
        let depth = self.locals.depth();
        for var in binders.iter().filter_map(Binder::param) {
            self.resolve_param(var);
            self.bind(var);
        }
        for (index, binder) in binders.iter().enumerate() {
            match *binder {
                Binder::Param(_) => {}
                Binder::Member { var, list } => self.member(var, list, index == 0),
                Binder::Guard(guard) => self.check_bool(guard),
            }
        }
        let ty = self.infer(body);
        self.locals.unwind(depth);
        match quantifier {
            Quantifier::All | Quantifier::Some => {
                self.require_bool(body, ty, Code::QuantifierBody, "the body of `all` or `some`")
            }
            Quantifier::Each => self.intern(Type::List(ty)),
            Quantifier::Over(combiner) => self.aggregate(combiner, body, ty),
        }
    }

    fn aggregate(&mut self, combiner: Combiner, body: ExprId, ty: TypeId) -> TypeId {
        let subject = || format!("the body of `{} over each`", combiner.text());
        match combiner {
            Combiner::And | Combiner::Or => {
                self.require_bool(body, ty, Code::AggregateBody, &subject())
            }
            _ if !ty.is_numeric() => {
                let demand = format!("expected {} to be numeric", subject());
                self.wrong_type(body, ty, Code::AggregateBody, &demand)
            }
            // A sum of nothing is 0.
            Combiner::Add => ty.max(TypeId::NAT0),
            Combiner::Multiply | Combiner::Min | Combiner::Max => ty,
        }
    }

    pub fn resolve_param(&mut self, var: VarId) -> TypeId {
        let ty = self.program[var].annotation.map_or(TypeId::ERROR, |ty| self.resolve_type(ty));
        self.program.facts.var_types.insert(var, ty);
        ty
    }

    /// `var in list`, which either binds `var` or tests what it already stands for.
    fn member(&mut self, var: VarId, list: ExprId, is_first: bool) {
        let list_type = self.infer(list);
        let element = self.element_of(list, list_type);
        if !is_first
            && let Some((referent, ty, owner)) = self.filterable(var)
            && self.fits(ty, element)
        {
            self.mentions_step |= owner == Some(LocalOwner::Action);
            if owner != Some(LocalOwner::Quantifier) {
                self.warn_of_filter(var, list, referent);
            }
            self.program.facts.filters.insert(var, referent);
            self.program.facts.var_types.insert(var, ty);
        } else {
            self.program.facts.var_types.insert(var, element);
            self.bind(var);
        }
    }

    // Its locals must not enlarge the frame that typing takes for each level of a tree.
    #[inline(never)]
    fn warn_of_filter(&mut self, var: VarId, list: ExprId, tested: Referent) {
        let (name, text) = (self.program[var].name, self.program.var_name(var));
        let kind = if let Referent::Var(_) = tested { "action's parameter" } else { "rule" };
        let message = format!("this tests the {kind} `{text}`, and binds no variable");
        let help = "to bind one, choose another name; to test, put the item in parentheses";
        let span = Span { end: self.program.span(list).end, ..name.span };
        self.warnings.push(Code::FilterLikeBinding.warning(span, message).help(help));
    }

    /// What `var in list` could test, with its type and, for a variable, its owner. A rule's
    /// parameter is bound anew instead.
    fn filterable(&self, var: VarId) -> Option<(Referent, TypeId, Option<LocalOwner>)> {
        let name = self.program[var].name.symbol;
        if let Some(Local { var, owner }) = self.locals.get(name) {
            return (owner != LocalOwner::Rule)
                .then(|| (Referent::Var(var), self.program.var_type(var), Some(owner)));
        }
        let rule = self.overload(name, 0).filter(|entry| !entry.ambiguous)?.decl;
        Some((Referent::Rule(rule), self.decl_type(rule), None))
    }

    fn bind(&mut self, var: VarId) {
        let (name, new) = (self.program[var].name, self.program.var_type(var));
        if let Some(old) = self.locals.get(name.symbol).map(|old| self.program.var_type(old.var))
            && !self.fits(new, old)
        {
            let (text, old, new) = (self.text(name.symbol), self.show(old), self.show(new));
            let message = format!("`{text}` of type {new} shadows a variable of type {old}");
            self.warnings.push(Code::ReboundVariable.warning(name.span, message));
        }
        self.warn_of_shadowed_rule(var);
        self.locals.bind(name.symbol, Local { var, owner: LocalOwner::Quantifier });
    }

    pub fn warn_of_shadowed_rule(&mut self, var: VarId) {
        let name = self.program[var].name;
        let Some(rule) = self.overload(name.symbol, 0) else { return };
        let message = format!(
            "`{}` of type {} shadows a rule of type {}",
            self.text(name.symbol),
            self.show(self.program.var_type(var)),
            self.show(self.decl_type(rule.decl)),
        );
        self.warnings.push(Code::ShadowedRule.warning(name.span, message));
    }
}
