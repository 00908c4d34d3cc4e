//! Sets and sequences.

use std::rc::Rc;

use pant_model::{Arithmetic, SortId};
use pant_terms::{Substitution, SymbolId, Term, TermKind};

use super::sym::Sym;
use super::{Grounded, Grounder};

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct List {
    pub sort: SortId,
    pub form: Form,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// The elements of each piece in turn. In a set, one may occur twice.
    Listed(ListLayout, Vec<Piece>),
    /// An integer that stands for the list.
    Handle(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ListLayout {
    /// One piece for each value of the element sort, in order.
    Aligned,
    /// No piece is present unless the one before it is.
    Dense,
    Loose,
}

/// An element for each value of `vars` under which it is present; without any, at most one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Piece {
    pub vars: Vec<SymbolId>,
    pub present: Term,
    pub value: Sym,
    /// Whether it is known to have finitely many elements, in the order of its variables.
    pub finite: bool,
}

impl Piece {
    pub fn ground(present: Term, value: Sym) -> Self {
        Self { vars: Vec::new(), present, value, finite: true }
    }

    pub fn map(&self, map: &mut dyn FnMut(Term) -> Term) -> Self {
        Self {
            vars: self.vars.clone(),
            present: map(self.present),
            value: self.value.map(map),
            ..*self
        }
    }
}

impl List {
    pub fn listed(sort: SortId, layout: ListLayout, pieces: Vec<Piece>) -> Sym {
        Sym::List(Rc::new(List { sort, form: Form::Listed(layout, pieces) }))
    }

    pub fn map(&self, map: &mut dyn FnMut(Term) -> Term) -> Self {
        let form = match &self.form {
            Form::Listed(layout, pieces) => {
                Form::Listed(*layout, pieces.iter().map(|p| p.map(map)).collect())
            }
            Form::Handle(handle) => Form::Handle(map(*handle)),
        };
        Self { sort: self.sort, form }
    }

    pub fn ground_pieces(&self) -> Option<&[Piece]> {
        let Form::Listed(_, pieces) = &self.form else { return None };
        pieces.iter().all(|piece| piece.vars.is_empty()).then_some(pieces)
    }

    /// The pieces of two lists that have one for each value of the same sort.
    fn aligned_with<'a>(
        &'a self,
        other: &'a List,
    ) -> Option<impl Iterator<Item = (&'a Piece, &'a Piece)>> {
        match (&self.form, &other.form) {
            (Form::Listed(ListLayout::Aligned, a), Form::Listed(ListLayout::Aligned, b))
                if self.sort == other.sort =>
            {
                Some(a.iter().zip(b))
            }
            _ => None,
        }
    }
}

impl Grounder<'_> {
    /// The values that a list of this sort has a Boolean for, if it is that kind of list.
    pub(super) fn possible_members(&mut self, sort: SortId) -> Option<Rc<[Sym]>> {
        let element = self.model.sorts.element(sort);
        (!self.has_long_lists(sort)).then(|| self.enumeration(element)).flatten()
    }

    pub(super) fn list_of(&mut self, sort: SortId, pieces: Vec<Piece>) -> Grounded {
        let Some(members) = self.possible_members(sort) else {
            return Ok(List::listed(sort, ListLayout::Loose, pieces));
        };
        let mut reasons = vec![Vec::new(); members.len()];
        for piece in &pieces {
            if let (Sym::Element(index), []) = (&piece.value, &piece.vars[..]) {
                reasons[*index as usize].push(piece.present);
                continue;
            }
            self.spend(members.len())?;
            for (member, reasons) in members.iter().zip(&mut reasons) {
                reasons.push(self.some_element(piece, |this, value| this.equal(member, value))?);
            }
        }
        let pieces = reasons.into_iter().zip(members.iter());
        let pieces =
            pieces.map(|(reasons, member)| Piece::ground(self.terms.any(reasons), member.clone()));
        Ok(List::listed(sort, ListLayout::Aligned, pieces.collect()))
    }

    /// A list's pieces, on variables of their own. With `counted`, a handle's come by position.
    pub(super) fn pieces(&mut self, list: &List, counted: bool) -> Grounded<Vec<Piece>> {
        match &list.form {
            Form::Listed(_, pieces) => Ok(pieces.iter().map(|piece| self.renamed(piece)).collect()),
            &Form::Handle(handle) => Ok(vec![self.handle_piece(handle, list.sort, counted)?]),
        }
    }

    pub(super) fn renamed(&mut self, piece: &Piece) -> Piece {
        if piece.vars.is_empty() {
            return piece.clone();
        }
        let fresh = piece.vars.iter().map(|&var| self.terms.fresh(self.terms.symbols[var].clone()));
        let (vars, terms): (Vec<_>, Vec<_>) = fresh.unzip();
        let mut renaming = Substitution::new(&self.terms, piece.vars.iter().copied().zip(terms));
        Piece { vars, ..piece.map(&mut |term| self.terms.rewrite(term, &mut renaming)) }
    }

    /// Pieces that give each member of a set once, or each element of a sequence.
    pub(super) fn distinct_pieces(&mut self, list: &Rc<List>) -> Grounded<Vec<Piece>> {
        let mut pieces = self.pieces(list, true)?;
        let repeats = matches!(list.form, Form::Listed(ListLayout::Dense | ListLayout::Loose, _));
        if !repeats || self.model.sorts.is_sequence(list.sort) {
            return Ok(pieces);
        }
        if list.ground_pieces().is_none() {
            if let [Piece { vars, value: Sym::Scalar(value), .. }] = &pieces[..]
                && let [var] = vars[..]
                && *value == self.terms.apply(var, &[])
            {
                return Ok(pieces);
            }
            let handle = self.handle(list, list.sort)?;
            return Ok(vec![self.handle_piece(handle, list.sort, true)?]);
        }
        self.spend(pieces.len() * pieces.len() / 16)?;
        for index in (1..pieces.len()).rev() {
            let (earlier, own) = (&pieces[..index], &pieces[index]);
            let repeated = self.for_any(earlier, |this, piece| {
                this.some_element(piece, |this, value| this.equal(value, &own.value))
            })?;
            pieces[index].present = self.terms.and(pieces[index].present, !repeated);
        }
        Ok(pieces)
    }

    fn some_element(
        &mut self,
        piece: &Piece,
        test: impl FnOnce(&mut Self, &Sym) -> Grounded<Term>,
    ) -> Grounded<Term> {
        let found = self.and_then(piece.present, |this| test(this, &piece.value))?;
        Ok(self.terms.exists(&piece.vars, found))
    }

    pub(super) fn every_member(
        &mut self,
        list: &List,
        mut test: impl FnMut(&mut Self, &Sym) -> Grounded<Term>,
    ) -> Grounded<Term> {
        let pieces = self.pieces(list, false)?;
        self.spend(pieces.len())?;
        self.for_all(&pieces, |this, piece| {
            Ok(!this.some_element(piece, |this, value| Ok(!test(this, value)?))?)
        })
    }

    pub(super) fn member(&mut self, value: &Sym, list: &List) -> Grounded<Term> {
        match (&list.form, value) {
            (Form::Listed(ListLayout::Aligned, pieces), Sym::Element(index)) => {
                Ok(pieces.get(*index as usize).map_or(Term::FALSE, |piece| piece.present))
            }
            (&Form::Handle(handle), _) if self.can_hold(list.sort, value) => {
                self.handle_member(handle, list.sort, value)
            }
            _ => Ok(!self.every_member(list, |this, own| Ok(!this.equal(own, value)?))?),
        }
    }

    pub(super) fn subset(&mut self, a: &List, b: &List) -> Grounded<Term> {
        match a.aligned_with(b) {
            Some(pairs) => {
                self.for_all(pairs, |this, (a, b)| Ok(this.terms.implies(a.present, b.present)))
            }
            None => self.every_member(a, |this, value| this.member(value, b)),
        }
    }

    pub(super) fn equal_lists(&mut self, a: &Rc<List>, b: &Rc<List>) -> Grounded<Term> {
        match (&a.form, &b.form) {
            (&Form::Handle(x), &Form::Handle(y)) if a.sort == b.sort => {
                self.same_handle(x, y, a.sort)
            }
            _ => self.equal_contents(a, b),
        }
    }

    pub(super) fn equal_contents(&mut self, a: &Rc<List>, b: &Rc<List>) -> Grounded<Term> {
        if let Some(pairs) = a.aligned_with(b) {
            return self.for_all(pairs, |this, (a, b)| Ok(this.terms.iff(a.present, b.present)));
        }
        if !self.model.sorts.is_sequence(a.sort) {
            return self.for_all([(a, b), (b, a)], |this, (a, b)| this.subset(a, b));
        }
        let (length, other_length) = (self.count(a)?, self.count(b)?);
        let same_length = self.terms.equal(length, other_length);
        let agree_at = |this: &mut Self, position| {
            let ((in_a, x), (in_b, y)) = (this.at(a, position)?, this.at(b, position)?);
            let in_both = this.terms.and(in_a, in_b);
            Ok(!this.and_then(in_both, |this| Ok(!this.equal(&x, &y)?))?)
        };
        self.and_then(same_length, |this| {
            match [a, b].iter().filter_map(|list| list.ground_pieces()).map(<[_]>::len).min() {
                Some(most) => this.for_all(1..=most, |this, position| {
                    let position = this.terms.number(position);
                    agree_at(this, position)
                }),
                None => {
                    let (var, position) = this.terms.variable("position", TermKind::Int);
                    let agree = agree_at(this, position)?;
                    Ok(this.terms.forall(&[var], agree))
                }
            }
        })
    }

    pub(super) fn count(&mut self, list: &Rc<List>) -> Grounded<Term> {
        if let Form::Handle(handle) = list.form {
            return self.handle_length(handle, list.sort);
        }
        let mut pieces = self.distinct_pieces(list)?;
        let one = self.terms.number(1i64);
        pieces.iter_mut().for_each(|piece| piece.value = Sym::Scalar(one));
        self.total(Arithmetic::Add, &pieces)
    }

    /// A sequence's ground pieces, each with its position if it is present.
    fn positioned<'a>(&mut self, list: &'a List) -> Option<Vec<(Term, &'a Piece)>> {
        let dense = matches!(list.form, Form::Listed(ListLayout::Dense, _));
        let mut next = self.terms.number(1i64);
        let pieces = list.ground_pieces()?.iter().map(|piece| {
            let (position, step) =
                (next, self.terms.indicator(if dense { Term::TRUE } else { piece.present }));
            next = self.terms.add(position, step);
            (position, piece)
        });
        Some(pieces.collect())
    }

    /// Whether a sequence has this position, and the element there if so.
    pub(super) fn at(&mut self, list: &Rc<List>, position: Term) -> Grounded<(Term, Sym)> {
        let Some(pieces) = self.positioned(list) else {
            let handle = self.handle(list, list.sort)?;
            return self.handle_at(handle, list.sort, position);
        };
        let options = pieces.into_iter().map(|(own, piece)| {
            let here = self.terms.equal(own, position);
            (self.terms.and(piece.present, here), piece.value.clone())
        });
        let options = options.collect();
        self.first_found(options, self.model.sorts.element(list.sort))
    }

    /// Whether a sequence has this element, and its first position if so.
    pub(super) fn search(&mut self, list: &Rc<List>, value: &Sym) -> Grounded<(Term, Sym)> {
        let Some(pieces) = self.positioned(list) else {
            let handle = self.handle(list, list.sort)?;
            return self.handle_search(handle, list.sort, value);
        };
        let options = pieces.into_iter().map(|(position, piece)| {
            Ok((
                self.some_element(piece, |this, own| this.equal(own, value))?,
                Sym::Scalar(position),
            ))
        });
        let options = options.collect::<Grounded<_>>()?;
        self.first_found(options, SortId::INT)
    }

    fn first_found(
        &mut self,
        mut options: Vec<(Term, Sym)>,
        sort: SortId,
    ) -> Grounded<(Term, Sym)> {
        options.retain(|&(test, _)| test != Term::FALSE);
        let found = self.terms.any(options.iter().map(|&(test, _)| test));
        let last = options.pop().map_or(Sym::Absent, |(_, value)| value);
        Ok((found, self.first_of(&options, last, sort)?))
    }

    pub(super) fn choose_list(&mut self, test: Term, a: &List, b: &List, sort: SortId) -> Grounded {
        if let Some(pairs) = a.aligned_with(b) {
            let pieces = pairs.map(|(a, b)| {
                Piece::ground(self.terms.ite(test, a.present, b.present), a.value.clone())
            });
            return Ok(List::listed(a.sort, ListLayout::Aligned, pieces.collect()));
        }
        match (&a.form, &b.form) {
            (&Form::Handle(x), &Form::Handle(y)) if a.sort == b.sort => {
                let handle = self.terms.ite(test, x, y);
                Ok(self.handled(a.sort, handle))
            }
            (Form::Listed(ListLayout::Dense, a), Form::Listed(ListLayout::Dense, b))
                if a.len() == b.len() =>
            {
                let pieces = a.iter().zip(b).map(|(a, b)| {
                    let value =
                        self.ite(test, &a.value, &b.value, self.model.sorts.element(sort))?;
                    Ok(Piece::ground(self.terms.ite(test, a.present, b.present), value))
                });
                Ok(List::listed(sort, ListLayout::Dense, pieces.collect::<Grounded<_>>()?))
            }
            _ => {
                let mut pieces = Vec::new();
                for (list, taken) in [(a, test), (b, !test)] {
                    for piece in self.pieces(list, self.model.sorts.is_sequence(sort))? {
                        pieces
                            .push(Piece { present: self.terms.and(taken, piece.present), ..piece });
                    }
                }
                // A piece that is never present has lost the limits by which it could be counted.
                pieces.retain(|piece| !self.is_impossible(&piece.vars, piece.present));
                self.spend(pieces.len())?;
                self.list_of(sort, pieces)
            }
        }
    }
}
