//! Logic and arithmetic on terms, with the simplifications that keep a translation readable.

use std::ops::{self, Mul, Neg, Not, Sub};

use pant_ir::BinaryOp::{
    self, Add, And, Equal, Greater, GreaterEqual, Less, LessEqual, Multiply, NotEqual, Or, Subtract,
};
use pant_ir::{Arm, Expr, UnaryOp};

use super::{PantTerm, TermShape};

impl PantTerm<'_> {
    pub fn equals(self, other: Self) -> Self {
        match () {
            _ if self == other || self.is_literal() && other.is_literal() => {
                self.terms.truth(self == other)
            }
            _ if other.is(true) => self,
            _ if other.is(false) => !self,
            _ => self.binary(Equal, other),
        }
    }

    pub fn compare(self, op: BinaryOp, other: Self) -> Self {
        let Some((a, b)) = self.as_integer().zip(other.as_integer()) else {
            return self.binary(op, other);
        };
        self.terms.truth(match op {
            Less => a < b,
            LessEqual => a <= b,
            Greater => a > b,
            _ => a >= b,
        })
    }

    pub fn and(self, other: Self) -> Self {
        self.connect(And, other)
    }

    pub fn or(self, other: Self) -> Self {
        self.connect(Or, other)
    }

    /// A guarded rule on the right must stand in a `cond`, or its guard would spread to the left.
    fn connect(self, op: BinaryOp, other: Self) -> Self {
        let deciding = self.terms.truth(op == Or);
        match () {
            _ if self == deciding || other == deciding || self == !other => deciding,
            _ if self == !deciding || self == other => other,
            _ if other == !deciding => self,
            _ if !other.traits().is_partial => self.binary(op, other),
            _ => {
                let (yes, no) = if op == And { (other, deciding) } else { (deciding, other) };
                self.cond(yes, no).built_as(TermShape::Binary(op, self.id, other.id))
            }
        }
    }

    /// `yes` if this holds, and otherwise `no`.
    pub fn choose(self, yes: Self, no: Self) -> Self {
        match () {
            _ if self.is(true) || yes == no => yes,
            _ if self.is(false) => no,
            _ if yes.is(true) => self.or(no),
            _ if yes.is(false) => (!self).and(no),
            _ if no.is(true) => (!self).or(yes),
            _ if no.is(false) => self.and(yes),
            _ => self.cond(yes, no).built_as(TermShape::Choice(self.id, yes.id, no.id)),
        }
    }

    /// Like [`Self::choose`], with a large summand of both sides written once. Otherwise each
    /// conditional `+=` would double a local.
    pub fn choose_sum(self, yes: Self, no: Self, zero: Self) -> Option<Self> {
        const LARGE: usize = 12;
        // Each way to see a term as a first summand and the rest.
        let splits = |whole: Self| {
            std::iter::successors(Some((whole, zero)), move |&(first, rest)| {
                let (first, next) = match first.shape() {
                    TermShape::Binary(Add, first, next) => (first, next),
                    TermShape::Binary(Subtract, first, next) => (first, -next),
                    _ => return None,
                };
                Some((first, if rest == zero { next } else { next + rest }))
            })
        };
        splits(yes).take(LARGE).filter(|(first, _)| first.size() > LARGE).find_map(
            |(first, yes)| {
                let (_, no) = splits(no).take(LARGE).find(|&(other, _)| other == first)?;
                Some(first + self.choose(yes, no))
            },
        )
    }

    fn cond(self, yes: Self, no: Self) -> Self {
        let rest = match no.expr() {
            Expr::Cond(arms) => arms.into_vec(),
            _ => vec![Arm { test: self.terms.truth(true).id, consequence: no.id }],
        };
        self.terms.make(Expr::Cond(
            [Arm { test: self.id, consequence: yes.id }].into_iter().chain(rest).collect(),
        ))
    }

    /// Its term and its constant, if it is their sum.
    pub fn offset(self) -> (Self, i64) {
        match self.shape() {
            TermShape::Binary(Add, base, size) if let Some(size) = size.as_integer() => {
                (base, size)
            }
            TermShape::Binary(Subtract, base, size) if let Some(size) = size.as_integer() => {
                (base, -size)
            }
            _ => (self, 0),
        }
    }

    fn shifted(self, by: i64) -> Option<Self> {
        if let Some(own) = self.as_integer() {
            return Some(self.terms.integer(own.checked_add(by)?));
        }
        let (base, own) = self.offset();
        Some(match own.checked_add(by)? {
            0 => base,
            sum @ 1.. => base.binary(Add, self.terms.integer(sum)),
            sum => base.binary(Subtract, self.terms.integer(sum.checked_neg()?)),
        })
    }
}

impl Not for PantTerm<'_> {
    type Output = Self;

    fn not(self) -> Self {
        const OPPOSITES: [(BinaryOp, BinaryOp); 3] =
            [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual)];
        let opposite = |op| {
            OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == op)
        };
        match self.expr() {
            Expr::Bool(truth) => self.terms.truth(!truth),
            Expr::Unary(UnaryOp::Not, denied) => self.with(denied),
            Expr::Binary(op, a, b) if let Some((_, op)) = opposite(op) => {
                self.with(a).binary(op, self.with(b))
            }
            _ => self.terms.make(Expr::Unary(UnaryOp::Not, self.id)),
        }
    }
}

impl Neg for PantTerm<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        let folded = self.as_integer().map(|own| self.terms.integer(-own));
        folded.unwrap_or_else(|| self.terms.make(Expr::Unary(UnaryOp::Negate, self.id)))
    }
}

impl ops::Add for PantTerm<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let folded = other.as_integer().and_then(|by| self.shifted(by));
        folded
            .or((self.as_integer() == Some(0)).then_some(other))
            .unwrap_or_else(|| self.binary(Add, other))
    }
}

impl Sub for PantTerm<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        other
            .as_integer()
            .and_then(|by| self.shifted(-by))
            .unwrap_or_else(|| self.binary(Subtract, other))
    }
}

impl Mul for PantTerm<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.as_integer() == Some(1) { other } else { self.binary(Multiply, other) }
    }
}
