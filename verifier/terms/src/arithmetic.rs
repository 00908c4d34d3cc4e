//! Numbers, kept as linear combinations so that equal sums are the same term.

use itertools::{EitherOrBoth, Itertools};
use pant_number::Number;

use crate::{Interval, Op, Term, TermKind, Terms};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    /// Distinct terms in ascending order, each with a factor other than zero.
    pub summands: Vec<(Term, Number)>,
    pub constant: Number,
}

impl Linear {
    pub fn is_integral(&self) -> bool {
        self.constant.is_integer() && self.summands.iter().all(|(_, factor)| factor.is_integer())
    }

    /// `self + factor * other`
    pub(crate) fn plus(&self, factor: &Number, other: &Linear) -> Linear {
        let pairs = self.summands.iter().merge_join_by(&other.summands, |a, b| a.0.cmp(&b.0));
        let summands = pairs.map(|pair| match pair {
            EitherOrBoth::Left(own) => own.clone(),
            EitherOrBoth::Right((term, b)) => (*term, factor * b),
            EitherOrBoth::Both((term, a), (_, b)) => (*term, a + &(factor * b)),
        });
        let summands = summands.filter(|(_, factor)| !factor.is_zero()).collect();
        Linear { summands, constant: &self.constant + &(factor * &other.constant) }
    }

    pub(crate) fn times(&self, factor: &Number) -> Linear {
        Linear::from(Number::ZERO).plus(factor, self)
    }

    fn minus(&self, other: &Linear) -> Linear {
        self.plus(&(-1i64).into(), other)
    }
}

impl From<Number> for Linear {
    fn from(constant: Number) -> Self {
        Self { summands: Vec::new(), constant }
    }
}

impl Terms {
    pub fn number(&mut self, number: impl Into<Number>) -> Term {
        self.intern(Op::Number(number.into()))
    }

    pub fn as_number(&self, term: Term) -> Option<&Number> {
        if let Op::Number(number) = &self[term] { Some(number) } else { None }
    }

    pub fn linear(&self, term: Term) -> Linear {
        match &self[term] {
            Op::Number(number) => number.clone().into(),
            Op::Sum(sum) => sum.clone(),
            _ => Linear { summands: vec![(term, Number::ONE)], constant: Number::ZERO },
        }
    }

    pub(crate) fn of_linear(&mut self, sum: Linear) -> Term {
        match &sum.summands[..] {
            [] => self.number(sum.constant),
            [(term, factor)] if *factor == Number::ONE && sum.constant.is_zero() => *term,
            _ => self.intern(Op::Sum(sum)),
        }
    }

    /// The sum of each term times its factor.
    pub fn combination(&mut self, parts: impl IntoIterator<Item = (Term, Number)>) -> Term {
        let parts = parts.into_iter().map(|(term, factor)| self.linear(term).times(&factor));
        let sum = parts.tree_reduce(|a, b| a.plus(&Number::ONE, &b));
        self.of_linear(sum.unwrap_or(Number::ZERO.into()))
    }

    pub fn sum(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.combination(parts.into_iter().map(|part| (part, Number::ONE)))
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.of_linear(self.linear(a).plus(&Number::ONE, &self.linear(b)))
    }

    pub fn offset(&mut self, term: Term, by: i64) -> Term {
        self.of_linear(self.linear(term).plus(&Number::ONE, &Number::from(by).into()))
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.of_linear(self.linear(a).minus(&self.linear(b)))
    }

    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        for (a, b) in [(a, b), (b, a)] {
            match self[a] {
                Op::Number(ref factor) if factor.bits() < 1 << 20 => {
                    return self.of_linear(self.linear(b).times(factor));
                }
                // A choice between constants keeps the product linear.
                Op::Ite(test, x, y) if self.as_number(x).and(self.as_number(y)).is_some() => {
                    let (x, y) = (self.multiply(x, b), self.multiply(y, b));
                    return self.ite(test, x, y);
                }
                _ => {}
            }
        }
        self.intern(Op::Multiply(a.min(b), a.max(b)))
    }

    /// The caller sees to a zero divisor, for which the result means nothing.
    pub fn divide(&mut self, dividend: Term, divisor: Term, euclidean: bool) -> Term {
        match (self.as_number(dividend), self.as_number(divisor)) {
            (_, Some(b)) if b.is_zero() || *b == Number::ONE => dividend,
            (Some(a), Some(b)) if euclidean && let Some(quotient) = a.divide_euclidean(b) => {
                self.number(quotient)
            }
            (_, Some(b)) if !euclidean && let Some(inverse) = Number::ONE.divide(b) => {
                self.combination([(dividend, inverse)])
            }
            _ => self.intern(Op::Divide { dividend, divisor, euclidean }),
        }
    }

    /// Takes what both branches share out of the choice, so that a conserved sum cancels.
    pub(crate) fn choose_number(&mut self, test: Term, then: Term, otherwise: Term) -> Term {
        let (a, b) = (self.linear(then), self.linear(otherwise));
        let shared = a.summands.iter().filter(|summand| b.summands.binary_search(summand).is_ok());
        let shared = Linear { summands: shared.cloned().collect(), constant: Number::ZERO };
        // A counter that becomes a circuit is better left as a function of its last value.
        if shared.summands.iter().all(|&(term, _)| self.features(term).is_finite()) {
            return self.intern(Op::Ite(test, then, otherwise));
        }
        let (then, otherwise) =
            (self.of_linear(a.minus(&shared)), self.of_linear(b.minus(&shared)));
        let (choice, shared) = (self.ite(test, then, otherwise), self.of_linear(shared));
        self.add(shared, choice)
    }

    /// `1` if the test holds, else `0`.
    pub fn indicator(&mut self, test: Term) -> Term {
        let (one, zero) = (self.number(1i64), self.number(0i64));
        self.ite(test, one, zero)
    }

    /// The lesser of two numbers if `least`, else the greater.
    pub fn extreme(&mut self, a: Term, b: Term, least: bool) -> Term {
        let ordered = self.at_most(a, b);
        if least { self.ite(ordered, a, b) } else { self.ite(ordered, b, a) }
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        !self.at_most(b, a)
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let mut sum = self.primitive(self.linear(a).minus(&self.linear(b)));
        let Some((_, leading)) = sum.summands.first() else {
            return (sum.constant <= Number::ZERO).into();
        };
        let integers = self.over_integers(&sum);
        // `s <= 0` is `~(1 - s <= 0)` for integers, so one of the two forms will do for both.
        let flip = integers && leading.is_negative();
        if integers {
            sum.constant = -&(-&sum.constant).floor();
        }
        let sum = self.of_linear(if flip { Linear::from(Number::ONE).minus(&sum) } else { sum });
        let atom = match self.range(sum) {
            Interval { most: Some(..=0), .. } => Term::TRUE,
            Interval { least: Some(1..), .. } => Term::FALSE,
            _ => self.intern(Op::NonPositive(sum)),
        };
        atom.negate_if(flip)
    }

    pub(crate) fn same_number(&mut self, a: Term, b: Term) -> Term {
        let sum = self.primitive(self.linear(a).minus(&self.linear(b)));
        let Some((_, leading)) = sum.summands.first() else { return sum.constant.is_zero().into() };
        if self.over_integers(&sum) && !sum.constant.is_integer() {
            return Term::FALSE;
        }
        let sum =
            self.of_linear(if leading.is_negative() { sum.times(&(-1i64).into()) } else { sum });
        match self.range(sum) {
            Interval { most: Some(..0), .. } | Interval { least: Some(1..), .. } => Term::FALSE,
            _ => self.intern(Op::Zero(sum)),
        }
    }

    /// That `term` lies within `range`. Unlike a comparison, this is never simplified by
    /// knowing that it does, so it is what tells a solver of a symbol's range.
    pub fn range_fact(&mut self, term: Term, range: Interval) -> Term {
        let below = range.least.map(|least| (1 - least, true));
        let facts = below.into_iter().chain(range.most.map(|most| (-most, false))).map(
            |(shift, negated)| {
                let shifted = self.offset(term, shift);
                self.intern(Op::NonPositive(shifted)).negate_if(negated)
            },
        );
        let facts: Vec<_> = facts.collect();
        self.all(facts)
    }

    pub fn within(&mut self, term: Term, range: Interval) -> Term {
        let (least, most) =
            (range.least.map(|n| self.number(n)), range.most.map(|n| self.number(n)));
        let above = least.map_or(Term::TRUE, |least| self.at_most(least, term));
        let below = most.map_or(Term::TRUE, |most| self.at_most(term, most));
        self.and(above, below)
    }

    fn over_integers(&self, sum: &Linear) -> bool {
        sum.summands.iter().all(|&(term, _)| self.kind(term) == TermKind::Int)
    }

    /// The sum scaled by a positive number, so that its factors are coprime integers.
    fn primitive(&self, sum: Linear) -> Linear {
        let divisor = sum.summands.iter().fold(Number::ZERO, |gcd, (_, factor)| gcd.gcd(factor));
        match Number::ONE.divide(&divisor) {
            Some(factor) if factor != Number::ONE => sum.times(&factor),
            _ => sum,
        }
    }

    pub(crate) fn interval(&self, op: &Op) -> Interval {
        let both = |a: Option<i64>, b: Option<i64>, pick: fn(i64, i64) -> Option<i64>| pick(a?, b?);
        match *op {
            Op::Number(ref number) => Interval { least: number.to_i64(), most: number.to_i64() },
            Op::Apply(symbol, _) => self.symbols[symbol].range,
            Op::Ite(_, a, b) => {
                let (a, b) = (self.range(a), self.range(b));
                let least = both(a.least, b.least, |a, b| Some(a.min(b)));
                Interval { least, most: both(a.most, b.most, |a, b| Some(a.max(b))) }
            }
            Op::Sum(ref sum) => {
                let end = |upper: bool| {
                    sum.summands.iter().try_fold(sum.constant.to_i64()?, |total, (term, factor)| {
                        let range = self.range(*term);
                        let end =
                            if upper == factor.is_negative() { range.least } else { range.most };
                        total.checked_add(end?.checked_mul(factor.to_i64()?)?)
                    })
                };
                Interval { least: end(false), most: end(true) }
            }
            Op::Multiply(a, b) => match (self.range(a), self.range(b)) {
                (a @ Interval { least: Some(0..), .. }, b @ Interval { least: Some(0..), .. }) => {
                    let least = both(a.least, b.least, i64::checked_mul);
                    Interval { least, most: both(a.most, b.most, i64::checked_mul) }
                }
                _ => Interval::default(),
            },
            _ => Interval::default(),
        }
    }
}
