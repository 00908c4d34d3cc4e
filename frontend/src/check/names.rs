//! Resolves the names in expressions.

use pant_ir::{DeclId, ExprId, Ident, Path, Referent, Symbol, Type, TypeId};

use super::locals::LocalOwner;
use super::lookup::NameUse;
use super::scope::ScopeEntry;
use super::{Primes, TypeChecker};
use crate::code::Code;

impl TypeChecker<'_> {
    pub fn name(&mut self, expr: ExprId, path: Path, arity: Option<usize>) -> TypeId {
        let local = self.locals.get(path.name).filter(|_| path.qualifier.is_none());
        // A bare variable, the commonest name, needs no look at the rules.
        let rule = match (local, arity) {
            (Some(_), None) => None,
            (Some(_), Some(_)) => with_arity(&self.candidates(path), arity),
            (None, _) => self.choose_overload(path, arity),
        };
        if let (Some(local), None) = (local, rule) {
            self.mentions_step |= local.owner == LocalOwner::Action;
            self.program.facts.referents.insert(expr, Referent::Var(local.var));
            let may_be_lost_rule = arity.is_some() && self.scope.damage.may_hide(path.name);
            return if may_be_lost_rule { TypeId::ERROR } else { self.program.var_type(local.var) };
        }
        let decl = self.settle(rule, path, NameUse::VariableOrRule, self.program.span(expr));
        self.refer_to_rule(expr, decl)
    }

    pub fn primed(&mut self, expr: ExprId, name: Symbol, arity: Option<usize>) -> TypeId {
        self.mentions_step = true;
        let (span, text) = (self.program.span(expr), self.text(name));
        if let Primes::Forbidden = self.primes {
            let message = format!("`{text}` is primed where there is no action");
            let help = "primes belong in the body of a chapter whose head ends with `~> Action.`";
            return self.report(Code::PrimeWithoutAction.error(span, message).help(help));
        }
        if self.locals.get(name).is_some() {
            let message = format!("`{text}` is a variable, and only rules can be primed");
            return self.report(Code::PrimeOnVariable.error(span, message));
        }
        let path = Path { qualifier: None, name };
        let decl = self.settle(self.choose_overload(path, arity), path, NameUse::Rule, span);
        if let (Some(rule), Primes::InContextsOf(action)) = (decl, self.primes)
            && !self.is_closure(rule)
            && !self.scope.damage.names.contains(&name)
        {
            self.errors.extend(self.outside_contexts(action, Ident { symbol: name, span }));
        }
        self.refer_to_rule(expr, decl)
    }

    pub fn type_name(&mut self, expr: ExprId, path: Path) -> TypeId {
        let Some(decl) = self.find_type(path, NameUse::Values, self.program.span(expr)) else {
            return TypeId::ERROR;
        };
        self.program.facts.referents.insert(expr, Referent::Type(decl));
        self.intern(Type::List(self.decl_type(decl)))
    }

    /// The overload of the given arity or, failing that, the lowest.
    fn choose_overload(&self, path: Path, arity: Option<usize>) -> Option<ScopeEntry> {
        let overloads = self.candidates(path);
        with_arity(&overloads, arity).or(overloads.first().copied())
    }

    pub fn refer_to_rule(&mut self, expr: ExprId, decl: Option<DeclId>) -> TypeId {
        let Some(decl) = decl else { return TypeId::ERROR };
        self.program.facts.referents.insert(expr, Referent::Rule(decl));
        self.decl_type(decl)
    }
}

pub(super) fn with_arity(overloads: &[ScopeEntry], arity: Option<usize>) -> Option<ScopeEntry> {
    overloads.iter().copied().find(|entry| Some(entry.arity as usize) == arity)
}
