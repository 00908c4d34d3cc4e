//! Symbolic values: terms arranged in the shape of a sort.

use std::rc::Rc;

use pant_model::{Sort, SortId};
use pant_terms::{Interval, Op, Term};

use super::list::List;
use super::{Grounded, Grounder, Unencodable};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sym {
    /// A Boolean, number or string; also an element, where domains are not grounded.
    Scalar(Term),
    Element(u32),
    /// An element, with a test for each that it may be. Exactly one is true.
    Choice(Rc<[Term]>),
    Absent,
    Tuple(Rc<[Sym]>),
    /// For each side of a sum, whether it is the one taken, and what it then holds.
    Sum(Rc<[(Term, Sym)]>),
    List(Rc<List>),
}

pub(super) const MISSHAPEN: Unencodable =
    Unencodable::Unsupported("`Nothing` is used as another type");

impl Sym {
    pub fn term(&self) -> Grounded<Term> {
        if let Sym::Scalar(term) = self { Ok(*term) } else { Err(MISSHAPEN) }
    }

    pub fn list(&self) -> Grounded<&Rc<List>> {
        if let Sym::List(list) = self { Ok(list) } else { Err(MISSHAPEN) }
    }

    /// Whether this is element `index` of its domain.
    pub fn is_element(&self, index: usize) -> Term {
        match self {
            Sym::Element(own) => (*own as usize == index).into(),
            Sym::Choice(tests) => tests[index],
            _ => Term::FALSE,
        }
    }

    pub fn choice(tests: Vec<Term>) -> Sym {
        let known = tests.iter().position(|&test| test == Term::TRUE);
        known.map_or_else(|| Sym::Choice(tests.into()), |index| Sym::Element(index as u32))
    }

    /// A value of a sum with so many sides.
    pub fn on_side(sides: usize, side: u32, held: Sym) -> Sym {
        let mut sides = vec![(Term::FALSE, Sym::Absent); sides];
        sides[side as usize] = (Term::TRUE, held);
        Sym::Sum(sides.into())
    }

    /// The same shape around other terms.
    pub fn map(&self, map: &mut dyn FnMut(Term) -> Term) -> Sym {
        match self {
            Sym::Scalar(term) => Sym::Scalar(map(*term)),
            Sym::Element(_) | Sym::Absent => self.clone(),
            Sym::Choice(tests) => Sym::choice(tests.iter().map(|&test| map(test)).collect()),
            Sym::Tuple(parts) => Sym::Tuple(parts.iter().map(|part| part.map(map)).collect()),
            Sym::Sum(sides) => {
                Sym::Sum(sides.iter().map(|(on, held)| (map(*on), held.map(map))).collect())
            }
            Sym::List(list) => Sym::List(Rc::new(list.map(map))),
        }
    }

    pub fn terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        self.map(&mut |term| {
            terms.push(term);
            term
        });
        terms
    }
}

impl Grounder<'_> {
    pub(super) fn equal(&mut self, a: &Sym, b: &Sym) -> Grounded<Term> {
        Ok(match (a, b) {
            (Sym::Scalar(a), Sym::Scalar(b)) => self.terms.equal(*a, *b),
            (Sym::Element(index), other) | (other, Sym::Element(index)) => {
                other.is_element(*index as usize)
            }
            _ if a == b => Term::TRUE,
            (Sym::Choice(a), Sym::Choice(b)) => {
                let both: Vec<_> =
                    a.iter().zip(&**b).map(|(&a, &b)| self.terms.and(a, b)).collect();
                self.terms.any(both)
            }
            (Sym::Tuple(a), Sym::Tuple(b)) => {
                self.for_all(a.iter().zip(&**b), |this, (a, b)| this.equal(a, b))?
            }
            (Sym::Sum(a), Sym::Sum(b)) => self.for_any(a.iter().zip(&**b), |this, (a, b)| {
                let both = this.terms.and(a.0, b.0);
                this.and_then(both, |this| this.equal(&a.1, &b.1))
            })?,
            (Sym::List(a), Sym::List(b)) => self.equal_lists(a, b)?,
            _ => Term::FALSE,
        })
    }

    /// The conjunction over some items, which stops at the first that is false.
    pub(super) fn for_all<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Grounded<Term>,
    ) -> Grounded<Term> {
        let mut parts = Vec::new();
        for item in items {
            match test(self, item)? {
                Term::FALSE => return Ok(Term::FALSE),
                Term::TRUE => {}
                part => parts.push(part),
            }
        }
        Ok(self.terms.all(parts))
    }

    pub(super) fn for_any<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Grounded<Term>,
    ) -> Grounded<Term> {
        Ok(!self.for_all(items, |this, item| Ok(!test(this, item)?))?)
    }

    pub(super) fn and_then(
        &mut self,
        first: Term,
        second: impl FnOnce(&mut Self) -> Grounded<Term>,
    ) -> Grounded<Term> {
        if first == Term::FALSE {
            return Ok(first);
        }
        let second = second(self)?;
        Ok(self.terms.and(first, second))
    }

    pub(super) fn ite(
        &mut self,
        test: Term,
        then: &Sym,
        otherwise: &Sym,
        sort: SortId,
    ) -> Grounded {
        if test == Term::TRUE || then == otherwise {
            return Ok(then.clone());
        }
        let sorts = &self.model.sorts;
        let parts = sorts[sort].parts().iter().copied();
        Ok(match (then, otherwise, &sorts[sort]) {
            _ if test == Term::FALSE => otherwise.clone(),
            (Sym::Scalar(a), Sym::Scalar(b), _) => Sym::Scalar(self.terms.ite(test, *a, *b)),
            (Sym::Absent, ..) | (_, Sym::Absent, _) => return Err(MISSHAPEN),
            (_, _, &Sort::Domain(domain)) => {
                let elements = 0..sorts.domains[domain].size as usize;
                Sym::choice(
                    elements
                        .map(|at| {
                            self.terms.ite(test, then.is_element(at), otherwise.is_element(at))
                        })
                        .collect(),
                )
            }
            (Sym::Tuple(a), Sym::Tuple(b), _) => {
                let parts = itertools::izip!(&**a, &**b, parts)
                    .map(|(a, b, sort)| self.ite(test, a, b, sort));
                Sym::Tuple(parts.collect::<Grounded<_>>()?)
            }
            (Sym::Sum(a), Sym::Sum(b), _) => {
                let sides = itertools::izip!(&**a, &**b, parts).map(|(a, b, sort)| {
                    let held = match (a.0, b.0) {
                        (Term::FALSE, _) => b.1.clone(),
                        (_, Term::FALSE) => a.1.clone(),
                        _ => self.ite(test, &a.1, &b.1, sort)?,
                    };
                    Ok((self.terms.ite(test, a.0, b.0), held))
                });
                Sym::Sum(sides.collect::<Grounded<_>>()?)
            }
            (Sym::List(a), Sym::List(b), _) => self.choose_list(test, a, b, sort)?,
            _ => return Err(MISSHAPEN),
        })
    }

    /// The value beside the first test that holds, or else `otherwise`.
    pub(super) fn first_of(
        &mut self,
        options: &[(Term, Sym)],
        otherwise: Sym,
        sort: SortId,
    ) -> Grounded {
        options
            .iter()
            .rev()
            .try_fold(otherwise, |rest, (test, value)| self.ite(*test, value, &rest, sort))
    }

    /// The value beside the one test that holds. There must be exactly one.
    pub(super) fn select(&mut self, options: &[(Term, Sym)], sort: SortId) -> Grounded {
        let ((_, last), others) = options.split_last().ok_or(MISSHAPEN)?;
        let differing: Vec<_> = others.iter().filter(|(_, value)| value != last).cloned().collect();
        if sort != SortId::BOOL || differing.len() < 2 {
            return self.first_of(&differing, last.clone(), sort);
        }
        let holds =
            self.for_any(options, |this, (test, value)| Ok(this.terms.and(*test, value.term()?)));
        holds.map(Sym::Scalar)
    }

    pub(super) fn in_range(&mut self, value: &Sym, sort: SortId) -> Grounded<Term> {
        let sorts = &self.model.sorts;
        let parts = sorts[sort].parts();
        match (value, &sorts[sort]) {
            _ if !sorts.is_ranged(sort) => Ok(Term::TRUE),
            (&Sym::Scalar(number), &Sort::Int { floor: Some(floor) }) => {
                Ok(self.at_least(number, floor, 8))
            }
            (Sym::Tuple(values), _) => self
                .for_all(values.iter().zip(parts), |this, (value, &sort)| {
                    this.in_range(value, sort)
                }),
            (Sym::Sum(sides), _) => {
                self.for_all(sides.iter().zip(parts), |this, ((taken, held), &sort)| {
                    Ok(!this.and_then(*taken, |this| Ok(!this.in_range(held, sort)?))?)
                })
            }
            (Sym::List(list), _) => {
                self.every_member(list, |this, member| this.in_range(member, parts[0]))
            }
            _ => Ok(Term::TRUE),
        }
    }

    /// Looks into choices, so that a branch which is known to be in range drops out.
    fn at_least(&mut self, number: Term, floor: i64, depth: u32) -> Term {
        let known = self.terms.range(number).least.is_some_and(|least| least >= floor);
        match self.terms[number] {
            Op::Ite(test, a, b) if !known && depth > 0 => {
                let (a, b) =
                    (self.at_least(a, floor, depth - 1), self.at_least(b, floor, depth - 1));
                self.terms.ite(test, a, b)
            }
            _ => self.terms.within(number, Interval { least: Some(floor), most: None }),
        }
    }
}
