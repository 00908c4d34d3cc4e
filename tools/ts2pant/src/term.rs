//! Expressions of the IR, each built once and then shared.

mod algebra;
mod poison;

use std::cell::RefCell;

use pant_ir::BinaryOp::{self, And, Or};
use pant_ir::{
    Binder, Expr, ExprId, Ident, Module, ModuleId, Path, Program, Quantifier, Source, Span, Symbol,
    TypeExpr, TypeExprId, TypeExprKind, UnaryOp, Var, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::types::JsType;

pub struct TermBuilder {
    pub program: RefCell<Program>,
    /// The module that is being built.
    pub module: ModuleId,
    shared: RefCell<FxHashMap<Expr, ExprId>>,
    traits: RefCell<FxHashMap<ExprId, Traits>>,
}

#[derive(Clone, Copy, Default)]
struct Traits {
    /// Nodes, when it is written out.
    size: usize,
    /// Whether it applies a guarded rule.
    is_partial: bool,
    origin: Option<TermShape<ExprId>>,
    may_be_poison: bool,
    /// What it is to everything but the printer. See [`poison`].
    sealed: Option<ExprId>,
}

/// What a term was built as, whatever it is written as.
#[derive(Clone, Copy)]
pub enum TermShape<T> {
    Binary(BinaryOp, T, T),
    Not(T),
    Choice(T, T, T),
    /// A list with one more element.
    Append(T, T),
    Other,
}

#[derive(Clone, Copy)]
pub struct PantTerm<'a> {
    pub id: ExprId,
    terms: &'a TermBuilder,
}

impl PartialEq for PantTerm<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl TermBuilder {
    pub fn new() -> Self {
        let mut program = Program::default();
        let module =
            program.modules.alloc(Module { source: Source::new("", " "), ..Module::default() });
        Self {
            program: program.into(),
            module,
            shared: Default::default(),
            traits: Default::default(),
        }
    }

    /// The place of everything that is built.
    pub fn nowhere(&self) -> Span {
        Span { module: self.module, start: 0, end: 1 }
    }

    pub fn ident(&self, name: &str) -> Ident {
        Ident { symbol: self.symbol(name), span: self.nowhere() }
    }

    pub fn path(&self, name: &str) -> Path {
        Path { qualifier: None, name: self.symbol(name) }
    }

    fn symbol(&self, text: &str) -> Symbol {
        self.program.borrow_mut().names.intern(text)
    }

    pub fn make(&self, expr: Expr) -> PantTerm<'_> {
        let id = *self.shared.borrow_mut().entry(expr).or_insert_with_key(|expr| {
            let (mut all, mut own) =
                (self.traits.borrow_mut(), Traits { size: 1, ..Traits::default() });
            expr.for_each_child(|child| {
                own.size = own.size.saturating_add(all[&child].size);
                own.is_partial |= all[&child].is_partial;
            });
            let id = self.program.borrow_mut().exprs.alloc(expr.clone());
            all.insert(id, own);
            id
        });
        PantTerm { id, terms: self }
    }

    pub fn at(&self, id: ExprId) -> PantTerm<'_> {
        PantTerm { id, terms: self }
    }

    pub fn truth(&self, truth: bool) -> PantTerm<'_> {
        self.make(Expr::Bool(truth))
    }

    pub fn integer(&self, value: i64) -> PantTerm<'_> {
        let size = self.numeral(&value.unsigned_abs().to_string());
        if value < 0 { self.make(Expr::Unary(UnaryOp::Negate, size.id)) } else { size }
    }

    pub fn numeral(&self, digits: &str) -> PantTerm<'_> {
        let symbol = self.symbol(digits);
        self.make(if digits.contains('.') { Expr::Real(symbol) } else { Expr::Nat(symbol) })
    }

    pub fn text(&self, text: &str) -> PantTerm<'_> {
        self.make(Expr::String(self.symbol(text)))
    }

    pub fn name(&self, name: &str) -> PantTerm<'_> {
        self.make(Expr::Name(self.path(name)))
    }

    pub fn primed(&self, name: &str) -> PantTerm<'_> {
        self.make(Expr::Primed(self.symbol(name)))
    }

    pub fn tuple(&self, parts: &[PantTerm<'_>]) -> PantTerm<'_> {
        self.make(Expr::Tuple(parts.iter().map(|part| part.id).collect()))
    }

    pub fn all<'a>(&'a self, conjuncts: impl IntoIterator<Item = PantTerm<'a>>) -> PantTerm<'a> {
        conjuncts.into_iter().fold(self.truth(true), PantTerm::and)
    }

    pub fn any<'a>(&'a self, disjuncts: impl IntoIterator<Item = PantTerm<'a>>) -> PantTerm<'a> {
        disjuncts.into_iter().fold(self.truth(false), PantTerm::or)
    }

    pub fn written(&self, kind: TypeExprKind) -> TypeExprId {
        self.program.borrow_mut().type_exprs.alloc(TypeExpr { kind, span: self.nowhere() })
    }

    fn var(&self, name: &str, annotation: Option<TypeExprId>) -> VarId {
        let name = self.ident(name);
        self.program.borrow_mut().vars.alloc(Var { name, annotation })
    }

    pub fn param(&self, name: &str, ty: &JsType<'_>) -> Binder {
        Binder::Param(self.var(name, Some(ty.written(self))))
    }

    pub fn member(&self, name: &str, list: PantTerm<'_>) -> Binder {
        Binder::Member { var: self.var(name, None), list: list.id }
    }
}

impl<'a> PantTerm<'a> {
    fn with(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    fn expr(self) -> Expr {
        self.terms.program.borrow()[self.traits().sealed.unwrap_or(self.id)].clone()
    }

    fn traits(self) -> Traits {
        self.terms.traits.borrow()[&self.id]
    }

    fn mark(self, change: impl FnOnce(&mut Traits)) -> Self {
        self.terms.traits.borrow_mut().entry(self.id).and_modify(change);
        self
    }

    pub fn size(self) -> usize {
        self.traits().size
    }

    /// Notes that it is the application of a guarded rule.
    pub fn guarded(self) -> Self {
        self.mark(|traits| traits.is_partial = true)
    }

    pub fn built_as_append(self, list: Self, item: Self) -> Self {
        self.built_as(TermShape::Append(list.id, item.id))
    }

    fn built_as(self, origin: TermShape<ExprId>) -> Self {
        self.mark(|traits| traits.origin = Some(origin))
    }

    pub fn shape(self) -> TermShape<Self> {
        match (self.traits().origin, self.expr()) {
            (Some(TermShape::Binary(op, a, b)), _) | (_, Expr::Binary(op, a, b)) => {
                TermShape::Binary(op, self.with(a), self.with(b))
            }
            (Some(TermShape::Choice(test, a, b)), _) => {
                TermShape::Choice(self.with(test), self.with(a), self.with(b))
            }
            (Some(TermShape::Append(list, item)), _) => {
                TermShape::Append(self.with(list), self.with(item))
            }
            (_, Expr::Unary(UnaryOp::Not, denied)) => TermShape::Not(self.with(denied)),
            _ => TermShape::Other,
        }
    }

    pub fn is(self, truth: bool) -> bool {
        self.expr() == Expr::Bool(truth)
    }

    pub fn as_integer(self) -> Option<i64> {
        match self.expr() {
            Expr::Nat(digits) => self.terms.program.borrow()[digits].parse().ok(),
            Expr::Unary(UnaryOp::Negate, size) => self.with(size).as_integer()?.checked_neg(),
            _ => None,
        }
    }

    pub fn as_name(self) -> Option<String> {
        let Expr::Name(path) = self.expr() else { return None };
        Some(self.terms.program.borrow()[path.name].into())
    }

    pub fn as_application(self) -> Option<(Self, Vec<Self>)> {
        let Expr::Apply { head, args } = self.expr() else { return None };
        Some((self.with(head), args.iter().map(|&arg| self.with(arg)).collect()))
    }

    pub fn is_literal(self) -> bool {
        matches!(self.expr(), Expr::Bool(_) | Expr::String(_)) || self.as_integer().is_some()
    }

    /// A numeral with a fraction, which is never zero.
    pub fn is_fraction_literal(self) -> bool {
        matches!(self.expr(), Expr::Real(_))
    }

    pub fn children(self) -> Vec<Self> {
        let mut children = Vec::new();
        self.expr().for_each_child(|child| children.push(self.with(child)));
        children
    }

    pub fn printed(self) -> String {
        pant_ir::print::source(&self.terms.program.borrow(), self.id)
    }

    /// The variables of a quantifier.
    pub fn bound_names(self) -> Vec<String> {
        let Expr::Quantified { binders, .. } = self.expr() else { return Vec::new() };
        binders
            .iter()
            .filter_map(Binder::var)
            .map(|var| self.terms.program.borrow().var_name(var).into())
            .collect()
    }

    /// Itself and all that is in it, once each.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let (mut seen, mut due) = (FxHashSet::default(), vec![self]);
        std::iter::from_fn(move || {
            let next = due.pop()?;
            due.extend(next.children().into_iter().rev().filter(|child| seen.insert(child.id)));
            Some(next)
        })
    }

    pub fn mentions(self, any_of: &[Self]) -> bool {
        self.parts().any(|part| any_of.contains(&part))
    }

    pub fn conjuncts(self) -> Vec<Self> {
        match self.shape() {
            TermShape::Binary(And, a, b) => [a.conjuncts(), b.conjuncts()].concat(),
            TermShape::Not(denied) if let TermShape::Binary(Or, a, b) = denied.shape() => {
                [(!a).conjuncts(), (!b).conjuncts()].concat()
            }
            _ if self.is(true) => Vec::new(),
            _ => vec![self],
        }
    }

    pub fn apply(self, args: &[Self]) -> Self {
        let args: Box<[_]> = args.iter().map(|arg| arg.id).collect();
        if args.is_empty() { self } else { self.terms.make(Expr::Apply { head: self.id, args }) }
    }

    pub fn first(self) -> Self {
        self.apply(&[self.terms.integer(1)])
    }

    pub fn count(self) -> Self {
        self.terms.make(Expr::Unary(UnaryOp::Count, self.id))
    }

    /// `index` counts from 0.
    pub fn project(self, index: usize) -> Self {
        self.terms.make(Expr::Project { tuple: self.id, index: index as u32 + 1 })
    }

    /// This as the body of a quantifier.
    pub fn over(self, quantifier: Quantifier, binders: &[Binder], filter: Self) -> Self {
        let filter = (!filter.is(true)).then_some(Binder::Guard(filter.id));
        let binders = binders.iter().copied().chain(filter).collect();
        self.terms.make(Expr::Quantified { quantifier, binders, body: self.id })
    }

    pub fn for_all(self, binders: &[Binder]) -> Self {
        if self.is(true) {
            self
        } else {
            self.over(Quantifier::All, binders, self.terms.truth(true))
        }
    }

    pub fn for_some(self, binders: &[Binder]) -> Self {
        if self.is(false) {
            self
        } else {
            self.over(Quantifier::Some, binders, self.terms.truth(true))
        }
    }

    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        self.terms.make(Expr::Binary(op, self.id, other.id))
    }
}
