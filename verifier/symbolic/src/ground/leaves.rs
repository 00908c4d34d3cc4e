//! Values as flat rows of terms: making unknown values, and passing values to functions.

use std::rc::Rc;

use pant_model::{Number, Sort, SortId, Value};
use pant_terms::{
    Interval, Lambda, Meaning, SymbolId, SymbolInfo, SymbolOrigin, SymbolRole, Term, TermKind,
};

use super::list::{List, ListLayout, Piece};
use super::sym::Sym;
use super::{Grounded, Grounder, Lists, MAX_ENUMERATED, Unencodable, sym};

/// The symbols that make up one unknown value, or one function's values.
#[derive(Clone)]
pub(super) struct Leaves {
    /// What each new symbol is like.
    pub template: SymbolInfo,
    pub symbols: Vec<SymbolId>,
    pub ranged: bool,
}

struct Row<'a> {
    leaves: &'a mut Leaves,
    args: &'a [Term],
    used: usize,
}

/// The deepest type that a solver chooses a value of.
const MAX_DEPTH: usize = 64;
/// A new symbol takes about as much memory as this many terms.
const SYMBOL_WORK: usize = 8;

const NO_VALUES: Unencodable = Unencodable::Unsupported("it needs a value of a type that has none");

impl Leaves {
    pub fn new(template: SymbolInfo, ranged: bool) -> Self {
        Self { template, symbols: Vec::new(), ranged }
    }
}

impl Grounder<'_> {
    /// Whether a sort's lists cannot be given a Boolean for each possible member.
    pub fn has_long_lists(&self, sort: SortId) -> bool {
        let sorts = &self.model.sorts;
        sorts.mentions(sort, &|part| match *part {
            Sort::Sequence(element) => sorts.count(element) != Some(0),
            Sort::Set(element) => sorts.count(element).is_none_or(|count| count > MAX_ENUMERATED),
            _ => false,
        })
    }

    /// A value for a quantifier to range over: its variables, the value, and when it is in range.
    pub(super) fn quantified(
        &mut self,
        name: &str,
        sort: SortId,
    ) -> Grounded<(Vec<SymbolId>, Sym, Term)> {
        let partial = self.encoding.lists != Lists::Abstract && self.has_long_lists(sort);
        let mut leaves = Leaves::new(
            SymbolInfo::named(name, TermKind::Bool, SymbolRole::Bound { partial }),
            true,
        );
        let value = self.assemble(&mut leaves, sort, &[])?;
        let in_range = self.in_range(&value, sort)?;
        Ok((leaves.symbols, value, in_range))
    }

    /// The value that `leaves` have at `args`. The symbols are made on first use.
    pub(super) fn assemble(
        &mut self,
        leaves: &mut Leaves,
        sort: SortId,
        args: &[Term],
    ) -> Grounded {
        let first_use = leaves.symbols.is_empty();
        if first_use && self.model.sorts.depth(sort) > MAX_DEPTH {
            return Err(Unencodable::Unsupported("a type is nested too deeply"));
        }
        self.spend(if first_use { SYMBOL_WORK } else { 0 })?;
        let value = self.build(&mut Row { leaves, args, used: 0 }, sort)?;
        if let [only] = leaves.symbols[..] {
            self.terms.symbols[only].piece = None;
        }
        // A number's range is part of its symbol, but that of a handle's members takes an axiom.
        let is_bound = matches!(leaves.template.role, SymbolRole::Bound { .. });
        if first_use
            && leaves.ranged
            && !is_bound
            && self.uses_handles(sort)
            && self.model.sorts.is_ranged(sort)
        {
            let kinds = leaves.template.params.clone();
            let (params, args): (Vec<_>, Vec<_>) =
                kinds.iter().map(|&kind| self.terms.variable("argument", kind)).unzip();
            let general = self.assemble(leaves, sort, &args)?;
            let axiom = Lambda { params: params.into(), body: self.in_range(&general, sort)? };
            for &symbol in &leaves.symbols {
                self.terms.symbols[symbol].meaning.get_or_insert(Meaning::Axiom(axiom.clone()));
            }
        }
        Ok(value)
    }

    pub(super) fn uses_handles(&self, sort: SortId) -> bool {
        self.encoding.lists == Lists::Abstract && self.has_long_lists(sort)
    }

    fn leaf(&mut self, row: &mut Row<'_>, adjust: impl FnOnce(&mut SymbolInfo)) -> Term {
        if row.used == row.leaves.symbols.len() {
            let mut info =
                SymbolInfo { piece: Some(row.used as u32), ..row.leaves.template.clone() };
            adjust(&mut info);
            row.leaves.symbols.push(self.terms.symbols.push(info));
        }
        row.used += 1;
        self.terms.apply(row.leaves.symbols[row.used - 1], row.args)
    }

    fn scalar(
        &mut self,
        row: &mut Row<'_>,
        kind: TermKind,
        least: Option<i64>,
        most: Option<i64>,
    ) -> Term {
        self.leaf(row, |info| (info.kind, info.range) = (kind, Interval { least, most }))
    }

    fn flag(&mut self, row: &mut Row<'_>) -> Term {
        self.scalar(row, TermKind::Bool, None, None)
    }

    /// Tests of which exactly one is true.
    fn one_of(&mut self, row: &mut Row<'_>, count: usize) -> Grounded<Vec<Term>> {
        self.spend(count)?;
        if count <= 2 || !row.args.is_empty() || row.leaves.template.role != SymbolRole::Free {
            // The first flag that is set wins, which needs no axiom.
            let mut none = Term::TRUE;
            let tests = (1..count).map(|_| {
                let flag = self.flag(row);
                let test = self.terms.and(none, flag);
                none = self.terms.and(none, !flag);
                test
            });
            let tests: Vec<_> = tests.collect();
            return if count == 0 { Err(NO_VALUES) } else { Ok([tests, vec![none]].concat()) };
        }
        let first = row.used;
        let tests: Vec<_> = (0..count).map(|_| self.flag(row)).collect();
        let axiom = Lambda { params: Rc::default(), body: self.terms.exactly_one(&tests) };
        for (index, &symbol) in row.leaves.symbols[first..row.used].iter().enumerate() {
            let info = &mut self.terms.symbols[symbol];
            (info.meaning, info.true_by_default) =
                (Some(Meaning::Axiom(axiom.clone())), index == 0);
        }
        Ok(tests)
    }

    /// New tests for a solver to choose one of.
    pub(super) fn fresh_choice(
        &mut self,
        name: &str,
        time: u32,
        count: usize,
    ) -> Grounded<Vec<Term>> {
        let origin = SymbolOrigin { text: name.into(), time: Some(time) };
        let leaves =
            &mut Leaves::new(SymbolInfo::new(origin, TermKind::Bool, SymbolRole::Free), false);
        self.one_of(&mut Row { leaves, args: &[], used: 0 }, count)
    }

    fn build(&mut self, row: &mut Row<'_>, sort: SortId) -> Grounded {
        let sorts = &self.model.sorts;
        Ok(match sorts[sort] {
            _ if sorts.count(sort) == Some(0) => return Err(NO_VALUES),
            Sort::Empty | Sort::Absent => Sym::Absent,
            Sort::Domain(_) if sorts.count(sort) == Some(1) => {
                self.constant(&Value::Element(0), sort)?
            }
            Sort::Bool => Sym::Scalar(self.flag(row)),
            Sort::Int { floor }
                if self.encoding.small_integers && row.leaves.template.role == SymbolRole::Free =>
            {
                let flags = [self.flag(row), self.flag(row)].map(|flag| self.terms.indicator(flag));
                let offset =
                    self.terms.combination(flags.into_iter().zip([1i64, 2].map(Number::from)));
                Sym::Scalar(self.terms.offset(offset, floor.unwrap_or(0)))
            }
            Sort::Int { floor } => Sym::Scalar(self.scalar(
                row,
                TermKind::Int,
                floor.filter(|_| row.leaves.ranged),
                None,
            )),
            Sort::Real => Sym::Scalar(self.scalar(row, TermKind::Real, None, None)),
            Sort::String => Sym::Scalar(self.scalar(row, self.values.string_kind(), None, None)),
            Sort::Domain(domain) => match sorts.domains[domain].size {
                size if self.encoding.ground_domains => {
                    Sym::choice(self.one_of(row, size as usize)?)
                }
                size => {
                    Sym::Scalar(self.scalar(row, TermKind::Int, Some(0), Some(i64::from(size) - 1)))
                }
            },
            Sort::Tuple(ref parts) => Sym::Tuple(
                parts.iter().map(|&part| self.build(row, part)).collect::<Grounded<_>>()?,
            ),
            Sort::Sum(ref sides) => {
                let inhabited = |&&side: &&SortId| sorts.count(side) != Some(0);
                let mut tests =
                    self.one_of(row, sides.iter().filter(inhabited).count())?.into_iter();
                let sides = sides.iter().map(|side| {
                    match inhabited(&side).then(|| tests.next()).flatten() {
                        Some(taken) => Ok((taken, self.build(row, *side)?)),
                        None => Ok((Term::FALSE, Sym::Absent)),
                    }
                });
                Sym::Sum(sides.collect::<Grounded<_>>()?)
            }
            Sort::Set(_) | Sort::Sequence(_) => self.build_list(row, sort)?,
        })
    }

    fn build_list(&mut self, row: &mut Row<'_>, sort: SortId) -> Grounded {
        if let Some(members) = self.possible_members(sort) {
            self.spend(members.len())?;
            let pieces = members.iter().map(|member| Piece::ground(self.flag(row), member.clone()));
            return Ok(List::listed(sort, ListLayout::Aligned, pieces.collect()));
        }
        let Lists::Bounded(length) = self.encoding.lists else {
            let handle = self.leaf(row, |info| {
                info.kind = TermKind::Int;
                if info.role == SymbolRole::Free {
                    info.role = SymbolRole::Derived { exact: false };
                }
            });
            return Ok(self.handled(sort, handle));
        };
        self.spend(length as usize)?;
        let mut present = Term::TRUE;
        let pieces = (0..length).map(|_| {
            let more = self.flag(row);
            present = self.terms.and(present, more);
            Ok(Piece::ground(present, self.build(row, self.model.sorts.element(sort))?))
        });
        Ok(List::listed(sort, ListLayout::Dense, pieces.collect::<Grounded<_>>()?))
    }

    /// The kinds of the terms that [`Self::flatten`] gives for values of these sorts.
    pub(super) fn flat_kinds(
        &mut self,
        sorts: impl IntoIterator<Item = SortId>,
    ) -> Grounded<Rc<[TermKind]>> {
        let mut kinds = Vec::new();
        for sort in sorts {
            let (_, value, _) = self.quantified("argument", sort)?;
            kinds.extend(self.flat(&value, sort)?.into_iter().map(|term| self.terms.kind(term)));
        }
        Ok(kinds.into())
    }

    pub(super) fn flat(&mut self, value: &Sym, sort: SortId) -> Grounded<Vec<Term>> {
        let mut terms = Vec::new();
        self.flatten(value, sort, Term::TRUE, &mut terms)?;
        Ok(terms)
    }

    /// Appends terms that are equal for equal values, and all blank unless `live` holds. They tell
    /// different values apart, except bounded lists, of which they are only a digest.
    fn flatten(
        &mut self,
        value: &Sym,
        sort: SortId,
        live: Term,
        out: &mut Vec<Term>,
    ) -> Grounded<()> {
        let sorts = &self.model.sorts;
        let parts = sorts[sort].parts().iter().copied();
        match (value, &sorts[sort]) {
            _ if sorts.count(sort).is_some_and(|count| count <= 1) => {}
            (Sym::Absent, _) if live == Term::FALSE => {
                let blank = self.constant(&sorts.simplest(sort).ok_or(NO_VALUES)?, sort)?;
                self.flatten(&blank, sort, live, out)?;
            }
            (&Sym::Scalar(term), _) => out.push(self.blanked(term, live)),
            (Sym::Element(_) | Sym::Choice(_), &Sort::Domain(domain)) => {
                let all_but_last = 0..sorts.domains[domain].size as usize - 1;
                out.extend(all_but_last.map(|index| self.terms.and(live, value.is_element(index))));
            }
            (Sym::Tuple(values), _) => {
                values
                    .iter()
                    .zip(parts)
                    .try_for_each(|(value, sort)| self.flatten(value, sort, live, out))?;
            }
            (Sym::Sum(sides), _) => {
                let sides =
                    sides.iter().zip(parts).filter(|&(_, sort)| sorts.count(sort) != Some(0));
                let sides: Vec<_> = sides
                    .map(|((taken, held), sort)| (self.terms.and(live, *taken), held, sort))
                    .collect();
                out.extend(sides[..sides.len() - 1].iter().map(|&(live, ..)| live));
                sides
                    .into_iter()
                    .try_for_each(|(live, held, sort)| self.flatten(held, sort, live, out))?;
            }
            (Sym::List(list), _) => self.flatten_list(list, sort, live, out)?,
            _ => return Err(sym::MISSHAPEN),
        }
        Ok(())
    }

    fn blanked(&mut self, term: Term, live: Term) -> Term {
        let blank = match self.terms.kind(term) {
            _ if live == Term::TRUE => return term,
            TermKind::Bool => Term::FALSE,
            TermKind::Int | TermKind::Real => self.terms.number(0i64),
            TermKind::String => self.terms.text(Default::default()),
        };
        self.terms.ite(live, term, blank)
    }

    fn flatten_list(
        &mut self,
        list: &Rc<List>,
        sort: SortId,
        live: Term,
        out: &mut Vec<Term>,
    ) -> Grounded<()> {
        if let Some(members) = self.possible_members(sort) {
            for member in members.iter() {
                out.push(self.and_then(live, |this| this.member(member, list))?);
            }
            return Ok(());
        }
        let Lists::Bounded(length) = self.encoding.lists else {
            let handle = self.handle(list, sort)?;
            out.push(self.blanked(handle, live));
            return Ok(());
        };
        let (count, element) = (self.count(list)?, self.model.sorts.element(sort));
        out.push(self.blanked(count, live));
        if self.model.sorts.is_sequence(sort) {
            for position in 1..=i64::from(length) {
                let position = self.terms.number(position);
                let (present, value) = self.at(list, position)?;
                let live = self.terms.and(live, present);
                self.flatten(&value, element, live, out)?;
            }
            return Ok(());
        }
        // A set has no order, so its members are added up, column by column.
        let mut rows = vec![Vec::new()];
        self.flatten(&Sym::Absent, element, Term::FALSE, &mut rows[0])?;
        let distinct = self.distinct_pieces(list)?;
        if distinct.iter().any(|piece| !piece.vars.is_empty()) {
            return Err(Unencodable::Unsupported("a set of unknown size is passed to a rule"));
        }
        for piece in distinct {
            let (live, mut row) = (self.terms.and(live, piece.present), Vec::new());
            self.flatten(&piece.value, element, live, &mut row)?;
            rows.push(row);
        }
        for column in 0..rows[0].len() {
            let cells = rows.iter().filter_map(|row| match self.terms.kind(row[column]) {
                TermKind::Bool => Some(self.terms.indicator(row[column])),
                TermKind::Int | TermKind::Real => Some(row[column]),
                TermKind::String => None,
            });
            let cells: Vec<_> = cells.collect();
            out.push(self.terms.sum(cells));
        }
        Ok(())
    }
}
