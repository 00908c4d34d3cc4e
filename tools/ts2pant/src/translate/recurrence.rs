//! Recognises what one turn of a loop does to a local, and gives the effect of all turns.

use itertools::Itertools;
use pant_ir::BinaryOp::{
    self, Add, And, Greater, GreaterEqual, Less, LessEqual, Multiply, Or, Subtract,
};
use pant_ir::{Combiner, Quantifier};

use super::arrays::Element;
use super::turns::Carried;
use super::{Outcome, Term, Terms, Translator, Type, Value};
use crate::term::Shape;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Combine(Combiner),
    Append,
}

/// In each turn in which `when` holds, the local is combined with `operand`.
pub struct Recurrence<'a> {
    kind: Kind,
    when: Term<'a>,
    operand: Term<'a>,
}

/// `changing` has the variable of each local that the loop changes.
pub fn recognise<'a>(
    terms: &'a Terms,
    local: &Carried<'a>,
    changing: &[Term<'a>],
    is_ordered: bool,
) -> Option<Recurrence<'a>> {
    use Combiner::{Add, And, Max, Min, Multiply, Or};
    let kinds = match local.ty {
        Type::Number(_) => [Add, Multiply, Max, Min].map(Kind::Combine).into(),
        Type::Bool => [And, Or].map(Kind::Combine).into(),
        Type::Array(_) if is_ordered => vec![Kind::Append],
        _ => Vec::new(),
    };
    kinds.into_iter().find_map(|kind| {
        let (mut when, operand) = update(terms, kind, local.before, local.after)?;
        if let Kind::Combine(extreme @ (Max | Min)) = kind {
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
    terms: &'a Terms,
    kind: Kind,
    before: Term<'a>,
    after: Term<'a>,
) -> Option<(Term<'a>, Term<'a>)> {
    let always = |operand| Some((terms.truth(true), operand));
    let operator = match kind {
        Kind::Combine(Combiner::Add) => Some(Add),
        Kind::Combine(Combiner::Multiply) => Some(Multiply),
        Kind::Combine(Combiner::And) => Some(And),
        Kind::Combine(Combiner::Or) => Some(Or),
        _ => None,
    };
    // The local is on one side, which may combine it with something first.
    let combined = |op: BinaryOp, own: Term<'a>, other: Term<'a>| {
        let (when, first) = update(terms, kind, before, own)?;
        always(when.choose(first.binary(op, other), other))
    };
    match (after.shape(), kind) {
        _ if after == before => Some((terms.truth(false), before)),
        (Shape::Choice(test, yes, no), _)
            if after.mentions(&[before])
                && (yes == before
                    || no == before
                    || operator.is_some()
                    || kind == Kind::Append) =>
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
        (_, Kind::Combine(Combiner::Max | Combiner::Min)) => always(after),
        (Shape::Append(list, item), Kind::Append) if list == before => always(item),
        (Shape::Binary(Subtract, own, other), Kind::Combine(Combiner::Add)) => {
            combined(Add, own, -other)
        }
        (Shape::Binary(op, a, b), _) if Some(op) == operator => {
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
        first: &Value<'a>,
        ty: &Type<'a>,
        each: &Element<'a>,
    ) -> Outcome<Value<'a>> {
        let &Recurrence { kind, when, operand } = recurrence;
        let Kind::Combine(combiner) = kind else {
            // Over plain numbers, `each` would give a set and lose the repeats.
            let binders = match each.turns.zip(each.variable.as_name()) {
                Some((turns, name)) => vec![self.terms.member(&name, self.positions_up_to(turns))],
                None => each.binders.clone(),
            };
            let pushed = operand.over(Quantifier::Each, &binders, when);
            return self.concatenated(first, &Value::Term(pushed, ty.clone()));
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
        Ok(Value::Term(last, ty.clone()))
    }
}
