//! The loop statements, each reduced to a turn that is repeated.

use std::mem;

use itertools::Itertools;
use oxc_ast::ast::{
    BinaryOperator, Expression, ForOfStatement, ForStatement, ForStatementInit, ForStatementLeft,
    Statement,
};
use pant_ir::BinaryOp::LessEqual;
use pant_ir::Binder;

use super::aliasing::{Access, Origin};
use super::arrays::ListElement;
use super::collections::POSITION;
use super::places::Lvalue;
use super::turns::LoopBody;
use super::{Fallible, JsType, JsValue, PantTerm, Translator};

impl<'a> Translator<'a> {
    pub(super) fn for_of(&mut self, statement: &'a ForOfStatement<'a>) -> Fallible<()> {
        let ForStatementLeft::VariableDeclaration(left) = &statement.left else {
            return self.refuse("a loop without its own variable");
        };
        let list = self.value(&statement.right)?;
        self.throw_unless(self.is_present(&list)?);
        self.for_each(list.present(), false, &|this, mut args| {
            this.scoped(|this| {
                this.bind(&left.declarations[0].id, args.swap_remove(0), Origin::Borrowed)?;
                this.turn_of(&statement.body)
            })
        })
    }

    fn turn_of(&mut self, body: &'a Statement<'a>) -> Fallible<()> {
        let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.continues));
        self.statement(body)?;
        let continues = mem::replace(&mut self.frame.continues, outer);
        self.gather(&entry, continues)
    }

    fn break_unless(&mut self, test: PantTerm<'a>) {
        let entry = self.run.state.clone();
        self.assume(!test);
        self.frame.breaks.push(mem::replace(&mut self.run.state, entry));
        self.assume(test);
    }

    pub(super) fn for_each(
        &mut self,
        list: &JsValue<'a>,
        wants_index: bool,
        body: LoopBody<'_, 'a>,
    ) -> Fallible<()> {
        if let JsValue::Items(items) = list {
            let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.breaks));
            self.indexed(items).into_iter().try_for_each(|args| body(self, args))?;
            let breaks = mem::replace(&mut self.frame.breaks, outer);
            return self.gather(&entry, breaks);
        }
        let each = self.any_element(list, wants_index)?;
        if self.aggregate(&each, matches!(list, JsValue::Term(_, JsType::Array(_))), body)? {
            return Ok(());
        }
        let JsValue::Term(list, JsType::Array(element)) = list else {
            return self.refuse("a loop over a set whose outcome may depend on the order");
        };
        let one = self.terms.integer(1);
        self.scoped(|this| {
            let slot = this.declare("<position>", JsValue::Term(one, POSITION), Origin::Borrowed);
            this.recur(&|this| {
                let position = this.run.state.slots[slot].value.terms()[0];
                this.break_unless(position.compare(LessEqual, list.count()));
                let item = this.at_position(*list, position);
                let item = this.decode(item, element);
                body(this, vec![item, JsValue::int(position - one)])?;
                this.store(
                    &Lvalue::Local(slot),
                    &JsValue::Term(position + one, POSITION),
                    Access::Share,
                )
            })
        })
    }

    pub(super) fn counted_loop(&mut self, statement: &'a ForStatement<'a>) -> Fallible<()> {
        let outside = self.run.state.slots.len();
        match &statement.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => {
                self.declaration(declaration)?
            }
            Some(other) => _ = self.value(other.to_expression())?,
            None => {}
        }
        if let Some((slot, each)) = self.counter(statement, outside)? {
            let body = |this: &mut Self, args: Vec<JsValue<'a>>| {
                this.run.state.slots[slot].value = args[0].clone();
                this.turn_of(&statement.body)
            };
            if self.aggregate(&each, true, &body)? {
                return Ok(());
            }
        }
        self.while_loop(statement.test.as_ref(), &statement.body, statement.update.as_ref(), None)
    }

    /// The values of `i` in `for (let i = a; i < b; i++)`, if the body changes neither `i` nor `b`.
    fn counter(
        &mut self,
        statement: &'a ForStatement<'a>,
        slot: usize,
    ) -> Fallible<Option<(usize, ListElement<'a>)>> {
        let (Some(Expression::BinaryExpression(test)), Some(update)) =
            (&statement.test, &statement.update)
        else {
            return Ok(None);
        };
        let is_counter =
            matches!(&test.left, Expression::Identifier(it) if self.slot(&it.name) == Some(slot));
        let is_upward =
            matches!(test.operator, BinaryOperator::LessThan | BinaryOperator::LessEqualThan);
        if !is_counter || !is_upward {
            return Ok(None);
        }
        let (names, one) = (self.names.variables.clone(), self.terms.integer(1));
        let moved = self
            .turn(&|this| {
                this.turn_of(&statement.body).and_then(|()| this.value(update).map(drop))
            })?
            .carried;
        let in_body = self.turn(&|this| this.turn_of(&statement.body))?.carried;
        let steps = self.turn(&|this| this.value(update).map(drop))?.carried;
        let entry = self.run.state.clone();
        let bound = self.turn(&|this| this.value(&test.right).map(drop))?;
        moved
            .iter()
            .for_each(|it| self.run.state.slots[it.slot].value = self.decode(it.before, &it.ty));
        let limit = self.used(&test.right, Access::Look);
        (self.run.state, self.names.variables) = (entry, names);
        let whole =
            |value: &JsValue<'a>| self.whole(value, "").ok().filter(|_| value.absence().is_none());
        let (Some(first), Some(limit)) =
            (whole(&self.run.state.slots[slot].value), limit.ok().as_ref().and_then(whole))
        else {
            return Ok(None);
        };
        if !matches!(&steps[..], [only] if only.slot == slot && only.after == only.before + one)
            || in_body.iter().any(|it| it.slot == slot)
            || !bound.carried.is_empty()
            || limit.mentions(&moved.iter().map(|it| it.before).collect_vec())
        {
            return Ok(None);
        }
        let ((binder, variable), last) = (
            self.parameter("i", &POSITION),
            if test.operator == BinaryOperator::LessThan { limit - one } else { limit },
        );
        let (value, count) = if first.as_integer().is_some() {
            (variable + (first - one), last - (first - one))
        } else {
            (first + variable - one, last - first + one)
        };
        let known = variable.compare(LessEqual, count);
        Ok(Some((
            slot,
            ListElement {
                binders: vec![binder, Binder::Guard(known.id)],
                variable,
                known,
                args: vec![JsValue::int(value)],
                turns: Some(count),
            },
        )))
    }

    pub(super) fn while_loop(
        &mut self,
        first_test: Option<&'a Expression<'a>>,
        body: &'a Statement<'a>,
        update: Option<&'a Expression<'a>>,
        last_test: Option<&'a Expression<'a>>,
    ) -> Fallible<()> {
        let test = |this: &mut Self, test: Option<&'a Expression<'a>>| match test
            .filter(|_| !this.run.state.is_dead)
        {
            Some(test) => this.condition(test).map(|test| this.break_unless(test)),
            None => Ok(()),
        };
        self.recur(&|this| {
            test(this, first_test)?;
            this.turn_of(body)?;
            update.iter().try_for_each(|update| this.value(update).map(drop))?;
            test(this, last_test)
        })
    }
}
