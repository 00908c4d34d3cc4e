//! Statements other than loops.

use std::mem;

use oxc_ast::ast::{Expression, Statement, SwitchStatement, VariableDeclaration};

use super::aliasing::{Access, Origin};
use super::{Fallible, JsType, JsValue, Numeric, Translator};
use crate::callable::annotated;

impl<'a> Translator<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement<'a>]) -> Fallible<()> {
        self.scoped(|this| statements.iter().try_for_each(|statement| this.statement(statement)))
    }

    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) -> Fallible<()> {
        if self.run.state.is_dead {
            Ok(())
        } else {
            self.within(statement, |this| this.execute(statement))
        }
    }

    fn execute(&mut self, statement: &'a Statement<'a>) -> Fallible<()> {
        match statement {
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => {}
            Statement::BlockStatement(it) => self.block(&it.body)?,
            Statement::ExpressionStatement(it) => _ = self.used(&it.expression, Access::Look)?,
            Statement::VariableDeclaration(it) => self.declaration(it)?,
            Statement::IfStatement(it) => {
                let test = self.condition(&it.test)?;
                let run = |this: &mut Self, arm: Option<&'a Statement<'a>>| {
                    arm.map_or(Ok(()), |arm| this.statement(arm)).map(|()| JsValue::UNDEFINED)
                };
                self.branch(
                    test,
                    |this| run(this, Some(&it.consequent)),
                    |this| run(this, it.alternate.as_ref()),
                )?;
            }
            Statement::SwitchStatement(it) => self.scoped(|this| this.switch(it))?,
            Statement::ReturnStatement(it) => {
                let value =
                    it.argument.as_ref().map_or(Ok(JsValue::UNDEFINED), |it| self.value(it))?;
                let state = self.leave();
                self.frame.returns.push((state, value));
            }
            Statement::ThrowStatement(_) => self.throw_unless(self.terms.truth(false)),
            Statement::BreakStatement(it) if it.label.is_none() => {
                let state = self.leave();
                self.frame.breaks.push(state);
            }
            Statement::ContinueStatement(it) if it.label.is_none() => {
                let state = self.leave();
                self.frame.continues.push(state);
            }
            Statement::ForOfStatement(it) if !it.r#await => self.for_of(it)?,
            Statement::ForStatement(it) => self.scoped(|this| this.counted_loop(it))?,
            Statement::WhileStatement(it) => {
                self.while_loop(Some(&it.test), &it.body, None, None)?
            }
            Statement::DoWhileStatement(it) => {
                self.while_loop(None, &it.body, None, Some(&it.test))?
            }
            _ => return self.refuse("this kind of statement"),
        }
        Ok(())
    }

    pub(super) fn declaration(&mut self, declaration: &'a VariableDeclaration<'a>) -> Fallible<()> {
        for declarator in &declaration.declarations {
            let declared = annotated(&declarator.type_annotation)
                .and_then(|it| self.resolve(it, "Local").ok());
            let value = match (&declarator.init, declared.map(|ty| ty.widened(Numeric::Int))) {
                (None, _) => JsValue::UNDEFINED,
                (Some(Expression::NewExpression(new)), Some(JsType::Set(element)))
                    if self.is_empty_set(new)? =>
                {
                    JsValue::Term(self.empty_set(&element), JsType::Set(element))
                }
                (Some(initial), _) => self.value(initial)?,
            };
            let is_fresh = declarator
                .init
                .as_ref()
                .map(Expression::get_inner_expression)
                .is_some_and(|initial| {
                    matches!(initial, Expression::ArrayExpression(_) | Expression::NewExpression(_))
                        || self.run.last_made == Some(self.frame.file.span(initial))
                });
            self.bind(
                &declarator.id,
                value,
                if is_fresh { Origin::Fresh } else { Origin::Borrowed },
            )?;
        }
        Ok(())
    }

    fn switch(&mut self, switch: &'a SwitchStatement<'a>) -> Fallible<()> {
        let subject = self.value(&switch.discriminant)?;
        // All cases share one scope, and a jump may skip a declaration in it.
        for statement in switch.cases.iter().flat_map(|case| &case.consequent) {
            let Statement::VariableDeclaration(all) = statement else { continue };
            let names = all.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
            names.for_each(|id| self.hide(id.name.as_str()));
        }
        let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.breaks));
        // The states in which each case is jumped to. What is left over matches none.
        let mut jumps = Vec::new();
        for case in &switch.cases {
            let Some(label) = &case.test else {
                jumps.push(None);
                continue;
            };
            let label = self.value(label)?;
            let (matches, before) = (self.equal(&subject, &label, true)?, self.run.state.clone());
            self.assume(matches);
            jumps.push(Some(mem::replace(&mut self.run.state, before)));
            self.assume(!matches);
        }
        let mut unmatched = Some(self.leave());
        for (case, jump) in switch.cases.iter().zip(jumps) {
            self.gather(&entry, jump.or_else(|| unmatched.take()).into_iter().collect())?;
            self.block(&case.consequent)?;
        }
        let breaks = mem::replace(&mut self.frame.breaks, outer);
        self.gather(&entry, breaks.into_iter().chain(unmatched).collect())
    }
}
