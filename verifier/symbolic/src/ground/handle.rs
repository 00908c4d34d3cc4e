//! Lists of any length, as integers that stand for them.
//!
//! Number all the finite lists of a sort, and give each set some order. Every axiom here is true
//! of that numbering, so whatever a solver proves from them is true of lists.

use std::rc::Rc;

use pant_model::{Arithmetic, Sort, SortId};
use pant_terms::{
    Features, Interval, Lambda, Meaning, SymbolId, SymbolInfo, SymbolRole, Term, TermKind,
};
use rustc_hash::FxHashMap;

use super::leaves::Leaves;
use super::list::{Form, List, ListLayout, Piece};
use super::sym::Sym;
use super::{Grounded, Grounder, Lists, Unencodable};

#[derive(Default)]
pub(super) struct Handles {
    theories: FxHashMap<SortId, Rc<Theory>>,
    /// The function that gives the handle of a listed list, by that list on canonical variables.
    reified: FxHashMap<(SortId, Sym), SymbolId>,
}

/// The functions on the handles of one sort.
struct Theory {
    length: SymbolId,
    at: Leaves,
    member: SymbolId,
    /// The first position of a member.
    position: SymbolId,
    same: SymbolId,
}

const LOOSE: SymbolRole = SymbolRole::Derived { exact: false };

impl Grounder<'_> {
    pub(super) fn handled(&self, sort: SortId, handle: Term) -> Sym {
        Sym::List(Rc::new(List {
            sort: self.model.sorts.unranged(sort),
            form: Form::Handle(handle),
        }))
    }

    /// Whether a value can be an argument of the functions on a sort's handles. A real cannot be
    /// one for a list of integers.
    pub(super) fn can_hold(&self, sort: SortId, value: &Sym) -> bool {
        self.model.sorts.mentions(sort, &|part| *part == Sort::Real)
            || value.terms().iter().all(|&term| !self.terms.features(term).contains(Features::REAL))
    }

    fn theory(&mut self, sort: SortId) -> Grounded<Rc<Theory>> {
        let sort = self.model.sorts.unranged(sort);
        if let Some(theory) = self.handles.theories.get(&sort) {
            return Ok(theory.clone());
        }
        let element = self.model.sorts.element(sort);
        let with_member = [&[TermKind::Int], &*self.flat_kinds([element])?].concat();
        let info = |name: &str, params: &[TermKind], kind| SymbolInfo {
            params: params.into(),
            ..SymbolInfo::named(&format!("{name} {}", self.model.sorts.text(sort)), kind, LOOSE)
        };
        let range = Interval { least: Some(0), most: None };
        let mut at = Leaves::new(info("at", &[TermKind::Int; 2], TermKind::Int), false);
        let [length, member, position, same] = [
            SymbolInfo { range, ..info("length", &[TermKind::Int], TermKind::Int) },
            info("member", &with_member, TermKind::Bool),
            info("position", &with_member, TermKind::Int),
            info("same", &[TermKind::Int; 2], TermKind::Bool),
        ]
        .map(|info| self.terms.symbols.push(info));
        let zero = self.terms.number(0i64);
        self.assemble(&mut at, element, &[zero, zero])?;
        let theory = Rc::new(Theory { length, at, member, position, same });
        self.handles.theories.insert(sort, theory.clone());
        self.axiomatise(&theory, sort)?;
        Ok(theory)
    }

    fn axiomatise(&mut self, theory: &Theory, sort: SortId) -> Grounded<()> {
        let element = self.model.sorts.element(sort);
        let state = |this: &mut Self, symbols: &[SymbolId], params: Vec<SymbolId>, body| {
            let axiom = Meaning::Axiom(Lambda { params: params.into(), body });
            symbols
                .iter()
                .for_each(|&symbol| this.terms.symbols[symbol].meaning = Some(axiom.clone()));
        };
        let (list, handle) = self.terms.variable("list", TermKind::Int);

        // A member stands at its position.
        let (vars, value, _) = self.quantified("member", element)?;
        let (is_member, position) = self.handle_search(handle, sort, &value)?;
        let (exists, there) = self.handle_at(handle, sort, position.term()?)?;
        let stands = self.and_then(exists, |this| this.equal(&there, &value))?;
        let body = self.terms.iff(is_member, stands);
        state(self, &[theory.member, theory.position], [vec![list], vars].concat(), body);

        // What stands at a position is a member; in a set, it stands nowhere else.
        let (var, index) = self.terms.variable("position", TermKind::Int);
        let (exists, there) = self.handle_at(handle, sort, index)?;
        let (is_member, first) = self.handle_search(handle, sort, &there)?;
        let placed = match self.model.sorts.is_sequence(sort) {
            true => self.terms.at_most(first.term()?, index),
            false => self.terms.equal(first.term()?, index),
        };
        let placed = self.terms.and(is_member, placed);
        let body = self.terms.implies(exists, placed);
        state(self, &theory.at.symbols, vec![list, var], body);

        // A list that is not empty has a first member.
        let one = self.terms.number(1i64);
        let body = self.terms.substitute(body, [(var, one)]);
        state(self, &[theory.length], vec![list], body);

        let (var, other) = self.terms.variable("other", TermKind::Int);
        let (a, b) = (self.handled(sort, handle), self.handled(sort, other));
        let same = self.terms.apply(theory.same, &[handle, other]);
        let senses = [self.terms.equal(handle, other), self.equal_contents(a.list()?, b.list()?)?];
        let body = self.for_all(senses, |this, sense| Ok(this.terms.iff(same, sense)))?;
        state(self, &[theory.same], vec![list, var], body);
        Ok(())
    }

    pub(super) fn handle_length(&mut self, handle: Term, sort: SortId) -> Grounded<Term> {
        let length = self.theory(sort)?.length;
        Ok(self.terms.apply(length, &[handle]))
    }

    pub(super) fn same_handle(&mut self, a: Term, b: Term, sort: SortId) -> Grounded<Term> {
        let same = self.theory(sort)?.same;
        Ok(self.terms.apply(same, &[a.min(b), a.max(b)]))
    }

    pub(super) fn handle_at(
        &mut self,
        handle: Term,
        sort: SortId,
        position: Term,
    ) -> Grounded<(Term, Sym)> {
        let (mut leaves, length) =
            (self.theory(sort)?.at.clone(), self.handle_length(handle, sort)?);
        let one = self.terms.number(1i64);
        let ends = [self.terms.at_most(one, position), self.terms.at_most(position, length)];
        let value =
            self.assemble(&mut leaves, self.model.sorts.element(sort), &[handle, position])?;
        Ok((self.terms.all(ends), value))
    }

    pub(super) fn handle_member(
        &mut self,
        handle: Term,
        sort: SortId,
        value: &Sym,
    ) -> Grounded<Term> {
        Ok(self.handle_search(handle, sort, value)?.0)
    }

    pub(super) fn handle_search(
        &mut self,
        handle: Term,
        sort: SortId,
        value: &Sym,
    ) -> Grounded<(Term, Sym)> {
        let theory = self.theory(sort)?;
        let args = [vec![handle], self.flat(value, self.model.sorts.element(sort))?].concat();
        Ok((
            self.terms.apply(theory.member, &args),
            Sym::Scalar(self.terms.apply(theory.position, &args)),
        ))
    }

    /// All the elements of a handle: by position where order or number matters, else by value.
    pub(super) fn handle_piece(
        &mut self,
        handle: Term,
        sort: SortId,
        counted: bool,
    ) -> Grounded<Piece> {
        if counted || self.model.sorts.is_sequence(sort) {
            let (var, position) = self.terms.variable("position", TermKind::Int);
            let (present, value) = self.handle_at(handle, sort, position)?;
            return Ok(Piece { vars: vec![var], present, value, finite: true });
        }
        let element = self.model.sorts.unranged(self.model.sorts.element(sort));
        let (vars, value, _) = self.quantified("member", element)?;
        Ok(Piece { vars, present: self.handle_member(handle, sort, &value)?, value, finite: true })
    }

    /// The handle of a list, as one of `sort`.
    pub(super) fn handle(&mut self, list: &Rc<List>, sort: SortId) -> Grounded<Term> {
        let sort = self.model.sorts.unranged(sort);
        match &list.form {
            &Form::Handle(handle) if list.sort == sort => return Ok(handle),
            Form::Listed(_, pieces) if !pieces.iter().all(|piece| piece.finite) => {
                return Err(Unencodable::Unsupported(
                    "it needs the size or order of a list that may be infinite",
                ));
            }
            _ if self.encoding.lists != Lists::Abstract => {
                return Err(Unencodable::Unsupported(
                    "it needs the size or order of a list of unknown size",
                ));
            }
            _ => {}
        }
        let pieces = self.pieces(list, self.model.sorts.is_sequence(sort))?;
        let (params, args, pieces) = self.lift(&pieces);
        let layout =
            if let Form::Listed(layout, _) = list.form { layout } else { ListLayout::Loose };
        let general = List::listed(list.sort, layout, pieces);
        let key = (sort, general.clone());
        if let Some(&symbol) = self.handles.reified.get(&key) {
            return Ok(self.terms.apply(symbol, &args));
        }
        let (symbol, own) = self.derived("list", TermKind::Int, LOOSE, &params);
        self.handles.reified.insert(key, symbol);
        let body = self.describe(own, sort, general.list()?)?;
        self.terms.symbols[symbol].meaning = Some(Meaning::Axiom(Lambda { params, body }));
        Ok(self.terms.apply(symbol, &args))
    }

    /// What is known of the handle of a listed list.
    fn describe(&mut self, handle: Term, sort: SortId, list: &Rc<List>) -> Grounded<Term> {
        let own = self.handled(sort, handle);
        let (own, length) = (own.list()?, self.handle_length(handle, sort)?);
        let ordered = self.model.sorts.is_sequence(sort);
        let mut facts = Vec::new();
        if list.ground_pieces().is_some() {
            let count = self.count(list)?;
            facts.extend([self.terms.equal(length, count), self.equal_contents(own, list)?]);
            return Ok(self.terms.all(facts));
        }
        facts.extend([self.subset(own, list)?, self.subset(list, own)?]);
        let pieces = self.pieces(list, ordered)?;
        let one = Sym::Scalar(self.terms.number(1i64));
        let counted: Vec<_> =
            pieces.iter().map(|piece| Piece { value: one.clone(), ..piece.clone() }).collect();
        if pieces.iter().all(|piece| piece.vars.is_empty() || self.stretch(piece).is_some()) {
            let count = self.total(Arithmetic::Add, &counted)?;
            facts.push(if ordered {
                self.terms.equal(length, count)
            } else {
                self.terms.at_most(length, count)
            });
        }
        // A sequence that maps a stretch of integers, with no filter, has them in order.
        if let ([piece], true) = (&pieces[..], ordered)
            && let Some(stretch) = self
                .stretch(piece)
                .filter(|stretch| !self.terms.open(stretch.filter).contains(&stretch.var))
        {
            let index = self.terms.apply(stretch.var, &[]);
            let offset = self.terms.subtract(index, stretch.first);
            let position = self.terms.offset(offset, 1);
            let (_, there) = self.handle_at(handle, sort, position)?;
            let agree = self.equal(&there, &piece.value)?;
            let agree = self.terms.implies(piece.present, agree);
            facts.push(self.terms.forall(&piece.vars, agree));
        }
        Ok(self.terms.all(facts))
    }
}
