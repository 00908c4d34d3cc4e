//! Recognises what one turn of a loop does to a local, and gives the effect of all turns.

use itertools::Itertools;
use pant_ir::BinaryOp::{
    self, Add, And, Greater, GreaterEqual, Less, LessEqual, Multiply, Or, Subtract,
};
use pant_ir::{Combiner, Quantifier};

use super::arrays::ListElement;
use super::turns::Carried;
use super::{Fallible, JsType, JsValue, PantTerm, TermBuilder, Translator};
use crate::term::TermShape;

#[derive(Clone, Copy, PartialEq)]
enum RecurrenceKind {
    Combine(Combiner),
    Append,
}

/// In each turn in which `when` holds, the local is combined with `operand`.
pub struct Recurrence<'a> {
    kind: RecurrenceKind,
    when: PantTerm<'a>,
    operand: PantTerm<'a>,
}

/// `changing` has the variable of each local that the loop changes.
pub fn recognise<'a>(
    terms: &'a TermBuilder,
    local: &Carried<'a>,
    changing: &[PantTerm<'a>],
    is_ordered: bool,
) -> Option<Recurrence<'a>> {
    use Combiner::{Add, And, Max, Min, Multiply, Or};
    let kinds = match local.ty {
        JsType::Number(_) => [Add, Multiply, Max, Min].map(RecurrenceKind::Combine).into(),
        JsType::Bool => [And, Or].map(RecurrenceKind::Combine).into(),
        JsType::Array(_) if is_ordered => vec![RecurrenceKind::Append],
        _ => Vec::new(),
    };
    kinds.into_iter().find_map(|kind| {
        let (mut when, operand) = update(terms, kind, local.before, local.after)?;
        if let RecurrenceKind::Combine(extreme @ (Max | Min)) = kind {
            let (tests, others): (Vec<_>, Vec<_>) =
                when.conjuncts().into_iter().partition(|test| test.mentions(&[local.before]));
            let (high, low) =
                if extreme == Max { (operand, local.before) } else { (local.before, operand) };
            let improves = [
                high.binary(Greater, low),
                high.binary(GreaterEqual, low),
                low.binary(Less, high),
                low.binary(LessEqual, high),
            ];
            tests.into_iter().exactly_one().ok().filter(|test| improves.contains(test))?;
            when = terms.all(others);
        }
        (!when.mentions(changing) && !operand.mentions(changing)).then_some(Recurrence {
            kind,
            when,
            operand,
        })
    })
}

/// When `after` differs from `before`, and by what.
fn update<'a>(
    terms: &'a TermBuilder,
    kind: RecurrenceKind,
    before: PantTerm<'a>,
    after: PantTerm<'a>,
) -> Option<(PantTerm<'a>, PantTerm<'a>)> {
    let always = |operand| Some((terms.truth(true), operand));
    let operator = match kind {
        RecurrenceKind::Combine(Combiner::Add) => Some(Add),
        RecurrenceKind::Combine(Combiner::Multiply) => Some(Multiply),
        RecurrenceKind::Combine(Combiner::And) => Some(And),
        RecurrenceKind::Combine(Combiner::Or) => Some(Or),
        _ => None,
    };
    // The local is on one side, which may combine it with something first.
    let combined = |op: BinaryOp, own: PantTerm<'a>, other: PantTerm<'a>| {
        let (when, first) = update(terms, kind, before, own)?;
        always(when.choose(first.binary(op, other), other))
    };
    match (after.shape(), kind) {
        _ if after == before => Some((terms.truth(false), before)),
        (TermShape::Choice(test, yes, no), _)
            if after.mentions(&[before])
                && (yes == before
                    || no == before
                    || operator.is_some()
                    || kind == RecurrenceKind::Append) =>
        {
            let ((if_yes, yes), (if_no, no)) =
                (update(terms, kind, before, yes)?, update(terms, kind, before, no)?);
            Some((
                test.choose(if_yes, if_no),
                if if_yes.is(false) {
                    no
                } else if if_no.is(false) {
                    yes
                } else {
                    test.choose(yes, no)
                },
            ))
        }
        (_, RecurrenceKind::Combine(Combiner::Max | Combiner::Min)) => always(after),
        (TermShape::Append(list, item), RecurrenceKind::Append) if list == before => always(item),
        (TermShape::Binary(Subtract, own, other), RecurrenceKind::Combine(Combiner::Add)) => {
            combined(Add, own, -other)
        }
        (TermShape::Binary(op, a, b), _) if Some(op) == operator => {
            if a.mentions(&[before]) {
                combined(op, a, b)
            } else {
                combined(op, b, a)
            }
        }
        _ => None,
    }
}

impl<'a> Translator<'a> {
    pub(super) fn closed_form(
        &mut self,
        recurrence: &Recurrence<'a>,
        first: &JsValue<'a>,
        ty: &JsType<'a>,
        each: &ListElement<'a>,
    ) -> Fallible<JsValue<'a>> {
        let &Recurrence { kind, when, operand } = recurrence;
        let RecurrenceKind::Combine(combiner) = kind else {
            // Over plain numbers, `each` would give a set and lose the repeats.
            let binders = match each.turns.zip(each.variable.as_name()) {
                Some((turns, name)) => vec![self.terms.member(&name, self.positions_up_to(turns))],
                None => each.binders.clone(),
            };
            let pushed = operand.over(Quantifier::Each, &binders, when);
            return self.concatenated(first, &JsValue::Term(pushed, ty.clone()));
        };
        let (first, all) = (
            self.encode(first, ty)?,
            operand.over(Quantifier::Over(combiner), &each.binders, when),
        );
        let unless_beaten =
            |op| when.and(operand.compare(op, first)).for_some(&each.binders).choose(all, first);
        let last = match combiner {
            Combiner::Add => first + all,
            Combiner::Multiply => first * all,
            Combiner::And => first.and(!when.and(!operand).for_some(&each.binders)),
            Combiner::Or => first.or(when.and(operand).for_some(&each.binders)),
            Combiner::Max => unless_beaten(Greater),
            Combiner::Min => unless_beaten(Less),
        };
        Ok(JsValue::Term(last, ty.clone()))
    }
}
