//! A recursive equation may have no solution, and the module would then prove anything.

use pant_ir::BinaryOp::{And, Greater, GreaterEqual, Less, LessEqual, Or};

use crate::term::{PantTerm, TermShape};

struct RecursiveCall<'a> {
    args: Vec<PantTerm<'a>>,
    known: Vec<PantTerm<'a>>,
    is_last: bool,
}

/// It has one if each call comes last, or if each lowers one parameter that is bounded from below.
pub fn is_consistent<'a>(
    rule: PantTerm<'a>,
    params: &[PantTerm<'a>],
    guards: &[PantTerm<'a>],
    body: PantTerm<'a>,
) -> bool {
    let mut calls = Vec::new();
    gather(rule, body, guards, true, &mut calls);
    let descends = |(index, &param): (usize, &PantTerm<'a>)| {
        calls.iter().all(|call| {
            let is_lowered = call
                .args
                .get(index)
                .is_some_and(|arg| arg.offset().0 == param && arg.offset().1 < 0);
            is_lowered
                && call.known.iter().any(|fact| match fact.shape() {
                    TermShape::Binary(Greater | GreaterEqual, high, low)
                    | TermShape::Binary(Less | LessEqual, low, high) => {
                        high == param && low.is_literal()
                    }
                    _ => false,
                })
        })
    };
    calls.iter().all(|call| call.is_last) || params.iter().enumerate().any(descends)
}

fn gather<'a>(
    rule: PantTerm<'a>,
    term: PantTerm<'a>,
    known: &[PantTerm<'a>],
    is_last: bool,
    calls: &mut Vec<RecursiveCall<'a>>,
) {
    if !term.mentions(&[rule]) {
        return;
    }
    let mut under = |test: PantTerm<'a>, part| {
        gather(rule, part, &[known, &test.conjuncts()].concat(), is_last, calls)
    };
    let rest = match (term.shape(), term.as_application()) {
        (TermShape::Choice(test, yes, no), _) => {
            under(test, yes);
            under(!test, no);
            vec![test]
        }
        (TermShape::Binary(op @ (And | Or), left, right), _) => {
            under(if op == And { left } else { !left }, right);
            vec![left]
        }
        (_, Some((head, args))) if head == rule => {
            calls.push(RecursiveCall { args: args.clone(), known: known.into(), is_last });
            args
        }
        _ if term == rule => {
            return calls.push(RecursiveCall { args: Vec::new(), known: known.into(), is_last });
        }
        _ => term.children(),
    };
    rest.into_iter().for_each(|part| gather(rule, part, known, false, calls));
}
