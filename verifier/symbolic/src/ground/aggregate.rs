//! Sums, products and extremes, over listed elements and over stretches of integers.

use std::rc::Rc;

use itertools::Itertools;
use pant_model::Arithmetic;
use pant_terms::{
    Features, Interval, Lambda, Meaning, SolvedBound, Substitution, SymbolId, SymbolInfo,
    SymbolRole, Term, TermKind,
};
use rustc_hash::FxHashMap;

use super::list::Piece;
use super::sym::Sym;
use super::{Grounded, Grounder};

/// The derived functions made so far, by what they compute on canonical variables.
#[derive(Default)]
pub(super) struct Lifted {
    canonical: Vec<Vec<SymbolId>>,
    functions: FxHashMap<(&'static str, Piece), SymbolId>,
}

/// A piece with one element for each integer from `first` to `last` that passes `filter`.
pub(super) struct Stretch {
    pub var: SymbolId,
    pub first: Term,
    pub last: Term,
    pub filter: Term,
}

impl Grounder<'_> {
    /// Renames all bound variables in the pieces canonically, so that like computations get one
    /// function. Returns the new names of those from outside, their old values, and the pieces.
    pub(super) fn lift(&mut self, pieces: &[Piece]) -> (Rc<[SymbolId]>, Vec<Term>, Vec<Piece>) {
        let own: Vec<_> = pieces.iter().flat_map(|piece| piece.vars.clone()).unique().collect();
        let terms =
            pieces.iter().flat_map(|piece| piece.value.terms().into_iter().chain([piece.present]));
        let open = terms.flat_map(|term| self.terms.open(term).to_vec());
        let outer: Vec<_> = open.filter(|var| !own.contains(var)).sorted().dedup().collect();
        let renamed = outer.iter().chain(&own).enumerate().map(|(index, &var)| {
            // A parameter has no range, since the function must be right for any argument.
            let range = if index < outer.len() {
                Interval::default()
            } else {
                self.terms.symbols[var].range
            };
            (var, self.canonical(index, SymbolInfo { range, ..self.terms.symbols[var].clone() }))
        });
        let renamed: FxHashMap<_, _> = renamed.collect();
        let values: Vec<_> =
            renamed.iter().map(|(&old, &new)| (old, self.terms.apply(new, &[]))).collect();
        let mut renaming = Substitution::new(&self.terms, values);
        let pieces = pieces.iter().map(|piece| Piece {
            vars: piece.vars.iter().map(|var| renamed[var]).collect(),
            ..piece.map(&mut |term| self.terms.rewrite(term, &mut renaming))
        });
        let pieces = pieces.collect();
        let args = outer.iter().map(|&var| self.terms.apply(var, &[])).collect();
        (outer.iter().map(|var| renamed[var]).collect(), args, pieces)
    }

    fn canonical(&mut self, index: usize, info: SymbolInfo) -> SymbolId {
        let (pools, symbols) = (&mut self.lifted.canonical, &mut self.terms.symbols);
        pools.resize(pools.len().max(index + 1), Vec::new());
        let traits = |info: &SymbolInfo| (info.kind, info.range, info.role);
        pools[index]
            .iter()
            .copied()
            .find(|&var| traits(&symbols[var]) == traits(&info))
            .unwrap_or_else(|| {
                pools[index].push(symbols.next_key());
                symbols.push(info)
            })
    }

    /// A new function of `params`, and its application to them.
    pub(super) fn derived(
        &mut self,
        name: &str,
        kind: TermKind,
        role: SymbolRole,
        params: &[SymbolId],
    ) -> (SymbolId, Term) {
        let kinds = params.iter().map(|&param| self.terms.symbols[param].kind).collect();
        let symbol = self
            .terms
            .symbols
            .push(SymbolInfo { params: kinds, ..SymbolInfo::named(name, kind, role) });
        let args: Vec<_> = params.iter().map(|&param| self.terms.apply(param, &[])).collect();
        (symbol, self.terms.apply(symbol, &args))
    }

    /// Applies the function that computes `name` of a piece, first making it if need be.
    /// `meaning` gets the piece on canonical variables, and the function's application to them.
    fn function_of(
        &mut self,
        (name, kind, exact): (&'static str, TermKind, bool),
        piece: &Piece,
        meaning: impl FnOnce(&mut Self, &Piece, Term) -> Grounded<Term>,
    ) -> Grounded<Term> {
        let (params, args, mut general) = self.lift(std::slice::from_ref(piece));
        let key = (name, general.remove(0));
        if let Some(&symbol) = self.lifted.functions.get(&key) {
            return Ok(self.terms.apply(symbol, &args));
        }
        let (symbol, own) = self.derived(name, kind, SymbolRole::Derived { exact }, &params);
        let body = meaning(self, &key.1, own)?;
        self.terms.symbols[symbol].meaning = Some(Meaning::Axiom(Lambda { params, body }));
        self.lifted.functions.insert(key, symbol);
        Ok(self.terms.apply(symbol, &args))
    }

    /// The tightest bounds that `condition` puts on an integer variable, and the rest of it.
    pub(super) fn limits(
        &mut self,
        var: SymbolId,
        condition: Term,
    ) -> (Option<Term>, Option<Term>, Term) {
        let range = self.terms.symbols[var].range;
        let mut lows: Vec<_> =
            range.least.map(|least| self.terms.number(least)).into_iter().collect();
        let mut highs: Vec<_> =
            range.most.map(|most| self.terms.number(most)).into_iter().collect();
        let mut rest = Vec::new();
        for fact in self.terms.conjuncts(condition) {
            match self
                .terms
                .limit(var, fact)
                .filter(|_| self.terms.symbols[var].kind == TermKind::Int)
            {
                Some(SolvedBound::AtLeast(low)) => lows.push(low),
                Some(SolvedBound::AtMost(high)) => highs.push(high),
                Some(SolvedBound::Exactly(value)) => {
                    [&mut lows, &mut highs].into_iter().for_each(|all| all.push(value))
                }
                None => rest.push(fact),
            }
        }
        let first = lows.into_iter().reduce(|a, b| self.terms.extreme(a, b, false));
        let last = highs.into_iter().reduce(|a, b| self.terms.extreme(a, b, true));
        (first, last, self.terms.all(rest))
    }

    pub(super) fn stretch(&mut self, piece: &Piece) -> Option<Stretch> {
        let [var] = piece.vars[..] else { return None };
        let (first, last, filter) = self.limits(var, piece.present);
        Some(Stretch { var, first: first?, last: last?, filter })
    }

    /// The sum or product of all the elements.
    pub(super) fn total(&mut self, op: Arithmetic, pieces: &[Piece]) -> Grounded<Term> {
        let unit = self.terms.number(i64::from(op == Arithmetic::Multiply));
        let parts = pieces.iter().map(|piece| {
            let value = piece.value.term()?;
            if piece.vars.is_empty() {
                return Ok(self.terms.ite(piece.present, value, unit));
            }
            let total = match self.stretch(piece) {
                Some(stretch) => self.total_of_stretch(op, &stretch, value, unit),
                None => {
                    let name =
                        if op == Arithmetic::Add { "endless sum" } else { "endless product" };
                    self.function_of((name, self.terms.kind(value), false), piece, |_, _, _| {
                        Ok(Term::TRUE)
                    })?
                }
            };
            // Induction would show this, but a solver does not find it.
            let never_below_unit = self.terms.range(value).least >= self.terms.range(unit).least;
            Ok(if never_below_unit && piece.finite {
                self.terms.extreme(total, unit, false)
            } else {
                total
            })
        });
        let parts: Vec<_> = parts.collect::<Grounded<_>>()?;
        Ok(match op {
            Arithmetic::Multiply => parts.into_iter().fold(unit, |a, b| self.terms.multiply(a, b)),
            Arithmetic::Add | Arithmetic::Subtract => self.terms.sum(parts),
        })
    }

    fn total_of_stretch(
        &mut self,
        op: Arithmetic,
        stretch: &Stretch,
        value: Term,
        unit: Term,
    ) -> Term {
        let Stretch { var, first, last, filter } = *stretch;
        let summand = self.terms.ite(filter, value, unit);
        if op == Arithmetic::Add && !self.terms.open(summand).contains(&var) {
            let span = self.terms.subtract(last, first);
            let count = self.terms.offset(span, 1);
            let count = self.terms.extreme(count, unit, false);
            return self.terms.multiply(count, summand);
        }
        let piece = Piece { vars: vec![var], ..Piece::ground(Term::TRUE, Sym::Scalar(summand)) };
        let (params, mut args, mut general) = self.lift(&[piece]);
        args.extend([first, last]);
        let key = (if op == Arithmetic::Add { "sum" } else { "product" }, general.remove(0));
        let symbol = self.lifted.functions.get(&key).copied().unwrap_or_else(|| {
            let [(low, from), (high, to)] =
                ["first", "last"].map(|name| self.terms.variable(name, TermKind::Int));
            let params: Rc<[_]> = params.iter().copied().chain([low, high]).collect();
            let (symbol, own) = self.derived(
                key.0,
                self.terms.kind(summand),
                SymbolRole::Derived { exact: false },
                &params,
            );
            let before = self.terms.offset(to, -1);
            let rest = self.terms.substitute(own, [(high, before)]);
            let latest = self.terms.substitute(key.1.value.terms()[0], [(key.1.vars[0], to)]);
            let whole = if op == Arithmetic::Add {
                self.terms.add(rest, latest)
            } else {
                self.terms.multiply(rest, latest)
            };
            let empty = self.terms.less(to, from);
            let body = self.terms.ite(empty, unit, whole);
            self.terms.symbols[symbol].meaning = Some(Meaning::Definition(Lambda { params, body }));
            symbol
        });
        self.lifted.functions.insert(key, symbol);
        self.terms.apply(symbol, &args)
    }

    /// Whether there is any element, and the least or greatest if so.
    pub(super) fn extremum(&mut self, least: bool, pieces: &[Piece]) -> Grounded<(Term, Sym)> {
        let (mut any, mut best) = (Term::FALSE, None);
        for piece in pieces {
            let (present, value) = match piece.vars[..] {
                [] => (piece.present, piece.value.term()?),
                _ => (self.is_inhabited(piece)?, self.extremum_of_piece(least, piece)?),
            };
            let rival = best.unwrap_or(value);
            let better =
                if least { self.terms.less(value, rival) } else { self.terms.less(rival, value) };
            let better = self.terms.implies(any, better);
            let wins = self.terms.and(present, better);
            (any, best) = (self.terms.or(any, present), Some(self.terms.ite(wins, value, rival)));
        }
        Ok((any, best.map_or(Sym::Absent, Sym::Scalar)))
    }

    /// Solvers handle a quantifier better in an axiom than in the test of a numeric choice.
    fn is_inhabited(&mut self, piece: &Piece) -> Grounded<Term> {
        let exists = self.terms.exists(&piece.vars, piece.present);
        if !self.terms.features(exists).contains(Features::QUANTIFIER) {
            return Ok(exists);
        }
        self.function_of(
            ("inhabited", TermKind::Bool, true),
            &Piece::ground(exists, Sym::Absent),
            |this, piece, own| Ok(this.terms.iff(own, piece.present)),
        )
    }

    fn extremum_of_piece(&mut self, least: bool, piece: &Piece) -> Grounded<Term> {
        let value = piece.value.term()?;
        let limited = matches!(piece.vars[..], [var] if value == self.terms.apply(var, &[]) && {
            let (first, last, _) = self.limits(var, piece.present);
            if least { first.is_some() } else { last.is_some() }
        });
        // Whether having any element is enough to have an extreme one.
        let attained = piece.finite || limited;
        let function = (if least { "min" } else { "max" }, self.terms.kind(value), attained);
        self.function_of(function, piece, |this, piece, own| {
            let bounds = |this: &mut Self, limit| {
                let other = this.renamed(piece);
                let (a, b) =
                    if least { (limit, other.value.term()?) } else { (other.value.term()?, limit) };
                let beyond = this.terms.less(b, a);
                let beyond = this.terms.and(other.present, beyond);
                Ok(this.terms.forall(&other.vars, !beyond))
            };
            let Piece { vars, present, value, .. } = this.renamed(piece);
            let is_own = this.terms.equal(own, value.term()?);
            if !attained {
                let is_extreme = this.and_then(present, |this| bounds(this, value.term()?))?;
                let fact = this.terms.implies(is_extreme, is_own);
                return Ok(this.terms.forall(&vars, fact));
            }
            let is_own = this.terms.and(present, is_own);
            let (inhabited, reached) =
                (this.terms.exists(&vars, present), this.terms.exists(&vars, is_own));
            let reached = this.terms.implies(inhabited, reached);
            this.and_then(reached, |this| bounds(this, own))
        })
    }
}
