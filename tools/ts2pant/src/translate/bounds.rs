//! Difference bounds on whole numbers, which show that an index is in range.
//!
//! A solver would need induction to see that a loop's counter stays in range.

use pant_ir::BinaryOp::{self, Greater, GreaterEqual, Less, LessEqual};

use super::turns::Carried;
use super::{JsType, JsValue, Numeric, PantTerm, Translator};
use crate::term::TermShape;

/// A local that a loop moves one way only, so that it compares in one way with its first value.
pub struct Monotone<'a> {
    slot: usize,
    op: BinaryOp,
    first: PantTerm<'a>,
}

/// `low - high <= limit`, where a side that is absent is zero.
struct Difference<'a> {
    sides: [Option<PantTerm<'a>>; 2],
    limit: i128,
}

impl<'a> Difference<'a> {
    fn of(comparison: PantTerm<'a>) -> Option<Self> {
        let TermShape::Binary(op, left, right) = comparison.shape() else { return None };
        let sides = match op {
            Less | LessEqual => [left, right],
            Greater | GreaterEqual => [right, left],
            _ => return None,
        };
        let [(low, added), (high, allowed)] = sides.map(|side| match side.as_integer() {
            Some(constant) => (None, constant),
            None => (Some(side.offset().0), side.offset().1),
        });
        let strictness = i128::from(matches!(op, Less | Greater));
        Some(Self {
            sides: [low, high],
            limit: i128::from(allowed) - i128::from(added) - strictness,
        })
    }
}

impl<'a> Translator<'a> {
    /// `low <= high` for whole numbers, or `true` if one known fact implies that.
    pub(super) fn at_most(&self, low: PantTerm<'a>, high: PantTerm<'a>) -> PantTerm<'a> {
        let test = low.compare(LessEqual, high);
        let facts = self.run.state.path.iter().chain(&self.run.loop_invariants);
        let mut facts = facts.filter_map(|&fact| Difference::of(fact));
        let is_known = Difference::of(test).is_some_and(|wanted| {
            facts.any(|fact| fact.sides == wanted.sides && fact.limit <= wanted.limit)
        });
        if is_known { self.terms.truth(true) } else { test }
    }

    /// The way that a local moves in the loop that starts here, if it is always the same.
    pub(super) fn monotone(&self, local: &Carried<'a>) -> Option<Monotone<'a>> {
        let JsValue::Term(first, _) = self.run.state.slots[local.slot].value else { return None };
        let is_whole = matches!(local.ty, JsType::Number(own) if own < Numeric::Real);
        let mut ways = [(GreaterEqual, 1), (LessEqual, -1)].into_iter();
        let (op, _) = ways.find(|&(_, sign)| is_whole && moves(local.before, local.after, sign))?;
        Some(Monotone { slot: local.slot, op, first })
    }

    /// Runs a turn, knowing that these locals have moved only their own way so far.
    pub(super) fn with_invariants<T>(
        &mut self,
        locals: &[Monotone<'a>],
        turn: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.run.loop_invariants.len();
        for &Monotone { slot, op, first } in locals {
            if let JsValue::Term(now, _) = self.run.state.slots[slot].value {
                self.run.loop_invariants.push(now.compare(op, first));
            }
        }
        let result = turn(self);
        self.run.loop_invariants.truncate(outer);
        result
    }
}

/// Whether `after` is `before` plus constants of one sign.
fn moves<'a>(before: PantTerm<'a>, after: PantTerm<'a>, sign: i64) -> bool {
    if let TermShape::Choice(_, yes, no) = after.shape() {
        return moves(before, yes, sign) && moves(before, no, sign);
    }
    let (base, step) = after.offset();
    base == before && step.signum() != -sign
}
