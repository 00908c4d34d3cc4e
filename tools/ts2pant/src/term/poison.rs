//! Poison: a term that stands for a JavaScript value only while some test holds.
//!
//! Where the test fails, JavaScript has `NaN`, `Infinity` or `undefined`, and no term can say so.
//! As in LLVM, poison spreads to whatever uses it, but not out of the arm that a choice leaves.

use pant_ir::BinaryOp::{And, Or};
use pant_ir::{Binder, Expr, ExprId};
use rustc_hash::FxHashMap;

use super::{PantTerm, TermShape, Traits};

/// A recursive rule, and the rule that says where its result is not poison.
pub type RecursiveRule<'a> = (PantTerm<'a>, PantTerm<'a>);

impl<'a> PantTerm<'a> {
    /// This where `test` holds, and poison elsewhere.
    pub fn poison_unless(self, test: Self) -> Self {
        if test.is(true) { self } else { self.sealed(&[test]) }
    }

    /// This, as the outcome of looking at `operands`. If one may be poison, no simplification may
    /// drop it: `x === x` and `x < 0 || x >= 0` are false for `NaN`.
    pub fn resting_on(self, operands: &[Self]) -> Self {
        if operands.iter().any(|it| it.may_be_poison()) {
            self.sealed(&[&[self.terms.truth(true)], operands].concat())
        } else {
            self
        }
    }

    /// A new term that is printed as this one. To all else it is a tuple of this one, a test, and
    /// any operands.
    fn sealed(self, test_and_operands: &[Self]) -> Self {
        let contents = self.terms.tuple(&[&[self], test_and_operands].concat()).id;
        let printed = self.terms.program.borrow()[self.id].clone();
        let id = self.terms.program.borrow_mut().exprs.alloc(printed);
        let traits =
            Traits { sealed: Some(contents), may_be_poison: true, origin: None, ..self.traits() };
        self.terms.traits.borrow_mut().insert(id, traits);
        self.with(id)
    }

    /// Notes that a variable or a recursive call may stand for poison.
    pub fn suspected(self) -> Self {
        self.mark(|traits| traits.may_be_poison = true)
    }

    pub fn may_be_poison(self) -> bool {
        self.parts().any(|part| part.traits().may_be_poison)
    }

    /// The condition under which it is not poison.
    pub fn definedness(self, recursion: Option<RecursiveRule<'a>>) -> Self {
        PoisonAnalysis { recursion, known: FxHashMap::default() }.of(self)
    }
}

struct PoisonAnalysis<'a> {
    recursion: Option<RecursiveRule<'a>>,
    known: FxHashMap<ExprId, PantTerm<'a>>,
}

impl<'a> PoisonAnalysis<'a> {
    fn of(&mut self, term: PantTerm<'a>) -> PantTerm<'a> {
        if let Some(&known) = self.known.get(&term.id) {
            return known;
        }
        let found = self.work_out(term);
        self.known.insert(term.id, found);
        found
    }

    fn work_out(&mut self, term: PantTerm<'a>) -> PantTerm<'a> {
        let (terms, always) = (term.terms, term.terms.truth(true));
        let conditions = match (term.shape(), term.expr()) {
            (_, Expr::Tuple(contents)) if term.traits().sealed.is_some() => {
                let test = term.with(contents[1]);
                let others = [&contents[2..], &contents[..1]].concat();
                let others = others.into_iter().map(|id| self.of(term.with(id)));
                let others: Vec<_> = others.collect();
                [vec![self.of(test), test], others].concat()
            }
            (TermShape::Choice(test, yes, no), _) => self.of_choice(test, yes, no),
            (TermShape::Binary(And, left, right), _) => self.of_choice(left, right, always),
            (TermShape::Binary(Or, left, right), _) => self.of_choice(left, always, right),
            (_, Expr::Quantified { binders, body, .. }) => {
                let parts = binders.iter().map(Binder::expr).chain([Some(body)]).enumerate();
                let each = parts.filter_map(|(at, part)| {
                    let own = self.of(term.with(part?));
                    Some(if at == 0 { own } else { own.for_all(&binders[..at]) })
                });
                each.collect()
            }
            _ => {
                let call = self.recursion.and_then(|(rule, defined)| {
                    let (head, args) = term.as_application()?;
                    (head == rule).then(|| defined.apply(&args))
                });
                term.children().into_iter().map(|child| self.of(child)).chain(call).collect()
            }
        };
        let mut distinct = Vec::new();
        for condition in conditions.into_iter().flat_map(PantTerm::conjuncts) {
            if !distinct.contains(&condition) {
                distinct.push(condition);
            }
        }
        terms.all(distinct)
    }

    fn of_choice(
        &mut self,
        test: PantTerm<'a>,
        yes: PantTerm<'a>,
        no: PantTerm<'a>,
    ) -> Vec<PantTerm<'a>> {
        let known = self.of(test).conjuncts();
        let [yes, no] = [yes, no].map(|arm| {
            test.terms.all(self.of(arm).conjuncts().into_iter().filter(|it| !known.contains(it)))
        });
        [known, vec![test.choose(yes, no)]].concat()
    }
}
