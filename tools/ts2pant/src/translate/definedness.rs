//! Where a result may be `NaN`, `Infinity` or an `undefined` that its type hides, a second rule
//! says for which arguments it is none of them.

use itertools::Itertools;
use pant_ir::BinaryOp::{And, Equal, NotEqual, Or};
use pant_ir::Binder;

use super::{DraftChapter, Fallible, JsType, MAX_SIZE, PantTerm, Translator};
use crate::module::Declaration;
use crate::term::TermShape;

impl<'a> Translator<'a> {
    /// Poison unless `test` holds, which the way here may already show.
    pub(super) fn valid_if(&self, term: PantTerm<'a>, test: PantTerm<'a>) -> PantTerm<'a> {
        let test = self.beyond(&self.run.state.path, &test.conjuncts());
        if test.is(true) || self.holds_by_cases(test) { term } else { term.poison_unless(test) }
    }

    /// Whether the way here implies `test` for each value of a term that has a literal type, as
    /// after a `switch` that covers them all.
    fn holds_by_cases(&self, test: PantTerm<'a>) -> bool {
        test.parts().any(|subject| {
            let Some(JsType::OneOf(_, literals)) = self.declared_type_of(subject) else {
                return false;
            };
            literals.iter().all(|&literal| {
                let truth = |term| truth_when(term, subject, literal);
                truth(test) == Some(true)
                    || self.run.state.path.iter().any(|&fact| truth(fact) == Some(false))
            })
        })
    }

    /// The type of a variable, or of a field as it was at the start.
    fn declared_type_of(&self, term: PantTerm<'a>) -> Option<&JsType<'a>> {
        let Some((rule, _)) = term.as_application() else {
            return self.variables.get(&term.as_name()?);
        };
        let rule = rule.as_name()?;
        self.classes.fields().find(|field| field.rule == rule).map(|field| &field.ty)
    }

    /// Guards that let a call through if it is poison that decides whether it throws.
    pub(super) fn lenient(&self, guards: &[PantTerm<'a>]) -> Vec<PantTerm<'a>> {
        let is_decided = self.terms.all(guards.iter().copied()).definedness(None);
        guards.iter().flat_map(|&guard| (!is_decided).or(guard).conjuncts()).collect()
    }

    /// Adds `name--defined` to the chapter that defines `name` by `value`, if that may be poison.
    /// It is true where the function throws, since no claim is about those calls.
    pub(super) fn add_definedness(
        &mut self,
        chapter: &mut DraftChapter<'a>,
        (name, args): (&str, &[PantTerm<'a>]),
        signature: Vec<Binder>,
        guards: &[PantTerm<'a>],
        value: PantTerm<'a>,
    ) -> Fallible<()> {
        let returns = self.terms.all(guards.iter().copied());
        let condition = |recursion| {
            let own = (!returns).or(value.definedness(recursion));
            returns.definedness(None).and(own)
        };
        if condition(None).is(true) {
            return Ok(());
        }
        let own = self.names.rule(&name.split("--").chain(["defined"]).collect_vec());
        let rule = self.terms.name(&own);
        let condition = self.printable(condition(Some((self.terms.name(name), rule))))?;
        chapter.body.push(rule.apply(args).binary(Equal, condition));
        chapter.head.push(Declaration::Rule(own.clone(), signature, JsType::Bool));
        self.caveats.definedness.push((name.into(), own));
        Ok(())
    }

    /// Like [`Self::add_definedness`], for all that an action leaves behind.
    pub(super) fn add_action_definedness(
        &mut self,
        name: &str,
        state: &mut DraftChapter<'a>,
        guards: &[PantTerm<'a>],
        body: &mut Vec<PantTerm<'a>>,
    ) -> Fallible<()> {
        let returns = self.terms.all(guards.iter().copied());
        let each = [returns].into_iter().chain(body.clone()).map(|it| it.definedness(None));
        let condition = self.terms.all(each.flat_map(PantTerm::conjuncts).unique_by(|it| it.id));
        if !condition.is(true) {
            let own = self.names.rule(&[name, "defined"]);
            body.push(self.terms.primed(&own).binary(Equal, self.printable(condition)?));
            state.head.push(Declaration::Rule(own.clone(), Vec::new(), JsType::Bool));
            self.caveats.action_definedness = Some(own);
        }
        Ok(())
    }

    fn printable(&self, condition: PantTerm<'a>) -> Fallible<PantTerm<'a>> {
        if condition.size() > MAX_SIZE {
            return self.refuse("a function with so many ways to give `NaN` or `undefined`");
        }
        Ok(condition)
    }

    /// A finished rule's result, which is poison where its `--defined` rule is false.
    pub(super) fn applied(&self, name: &str, args: &[PantTerm<'a>]) -> PantTerm<'a> {
        let result = self.terms.name(name).apply(args);
        let defined = self.caveats.definedness_of(name);
        defined.map_or(result, |own| result.poison_unless(self.terms.name(own).apply(args)))
    }
}

/// The truth of `test` where `subject` is `literal`, if that settles it.
fn truth_when<'a>(
    test: PantTerm<'a>,
    subject: PantTerm<'a>,
    literal: PantTerm<'a>,
) -> Option<bool> {
    let truth = |part| truth_when(part, subject, literal);
    match test.shape() {
        _ if test == subject => Some(literal.is(true)),
        TermShape::Not(denied) => truth(denied).map(|it| !it),
        TermShape::Binary(op @ (And | Or), left, right) => match [left, right].map(truth) {
            sides if sides.contains(&Some(op == Or)) => Some(op == Or),
            [left, right] => left.and(right),
        },
        TermShape::Binary(op @ (Equal | NotEqual), own, other)
            if own == subject && other.is_literal() && literal.is_literal() =>
        {
            Some((other == literal) == (op == Equal))
        }
        TermShape::Choice(test, yes, no) => match truth(test) {
            Some(known) => truth(if known { yes } else { no }),
            None => truth(yes).filter(|&own| truth(no) == Some(own)),
        },
        TermShape::Binary(..) | TermShape::Append(..) | TermShape::Other => None,
    }
}
