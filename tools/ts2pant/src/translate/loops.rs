//! Loops. One turn is run with variables for the locals that it changes. If what comes out is a
//! sum, a search or the like, it becomes an aggregate, and otherwise a recursive rule.

use std::mem;

use itertools::Itertools;
use oxc_ast::ast::{
    BinaryOperator, Expression, ForOfStatement, ForStatement, ForStatementInit, ForStatementLeft,
    Statement,
};
use pant_ir::BinaryOp::{Equal, LessEqual};
use pant_ir::{Binder, Quantifier};

use super::aliasing::{Origin, Use};
use super::arrays::Element;
use super::collections::POSITION;
use super::places::Place;
use super::*;
use crate::module::Declaration;

type Step<'s, 'a> = &'s dyn Fn(&mut Translator<'a>) -> Outcome<()>;
type Body<'s, 'a> = &'s dyn Fn(&mut Translator<'a>, Vec<Value<'a>>) -> Outcome<()>;

/// A local that a loop changes.
pub struct Carried<'a> {
    pub slot: usize,
    pub ty: Type<'a>,
    binder: Binder,
    /// Its value at the start of a turn, and at the end of one that goes on.
    pub before: Term<'a>,
    pub after: Term<'a>,
}

/// One turn of a loop, from any state. Its paths start at the loop.
struct Turn<'a> {
    carried: Vec<Carried<'a>>,
    goes_on: Term<'a>,
    throws: Vec<Path<'a>>,
    returns: Vec<(State<'a>, Value<'a>)>,
    breaks: Vec<State<'a>>,
}

impl<'a> Translator<'a> {
    pub(super) fn for_of(&mut self, statement: &'a ForOfStatement<'a>) -> Outcome<()> {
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

    fn turn_of(&mut self, body: &'a Statement<'a>) -> Outcome<()> {
        let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.continues));
        self.statement(body)?;
        let continues = mem::replace(&mut self.frame.continues, outer);
        self.gather(&entry, continues)
    }

    fn break_unless(&mut self, test: Term<'a>) {
        let entry = self.run.state.clone();
        self.assume(!test);
        self.frame.breaks.push(mem::replace(&mut self.run.state, entry));
        self.assume(test);
    }

    pub(super) fn for_each(
        &mut self,
        list: &Value<'a>,
        wants_index: bool,
        body: Body<'_, 'a>,
    ) -> Outcome<()> {
        if let Value::Items(items) = list {
            let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.breaks));
            self.indexed(items).into_iter().try_for_each(|args| body(self, args))?;
            let breaks = mem::replace(&mut self.frame.breaks, outer);
            return self.gather(&entry, breaks);
        }
        let each = self.any_element(list, wants_index)?;
        if self.aggregate(&each, matches!(list, Value::Term(_, Type::Array(_))), body)? {
            return Ok(());
        }
        let Value::Term(list, Type::Array(element)) = list else {
            return self.refuse("a loop over a set whose outcome may depend on the order");
        };
        let one = self.terms.integer(1);
        self.scoped(|this| {
            let slot = this.declare("<position>", Value::Term(one, POSITION), Origin::Borrowed);
            this.recur(&|this| {
                let position = this.run.state.slots[slot].value.terms()[0];
                this.break_unless(position.compare(LessEqual, list.count()));
                let item = this.at_position(*list, position);
                let item = this.decode(item, element);
                body(this, vec![item, Value::int(position - one)])?;
                this.store(&Place::Local(slot), &Value::Term(position + one, POSITION), Use::Share)
            })
        })
    }

    pub(super) fn counted_loop(&mut self, statement: &'a ForStatement<'a>) -> Outcome<()> {
        let outside = self.run.state.slots.len();
        match &statement.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => {
                self.declaration(declaration)?
            }
            Some(other) => _ = self.value(other.to_expression())?,
            None => {}
        }
        if let Some((slot, each)) = self.counter(statement, outside)? {
            let body = |this: &mut Self, args: Vec<Value<'a>>| {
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
    ) -> Outcome<Option<(usize, Element<'a>)>> {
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
        let limit = self.used(&test.right, Use::Look);
        (self.run.state, self.names.variables) = (entry, names);
        let whole =
            |value: &Value<'a>| self.whole(value, "").ok().filter(|_| value.absence().is_none());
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
            Element {
                binders: vec![binder, Binder::Guard(known.id)],
                variable,
                known,
                args: vec![Value::int(value)],
            },
        )))
    }

    pub(super) fn while_loop(
        &mut self,
        first_test: Option<&'a Expression<'a>>,
        body: &'a Statement<'a>,
        update: Option<&'a Expression<'a>>,
        last_test: Option<&'a Expression<'a>>,
    ) -> Outcome<()> {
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

    /// Runs a turn until the locals that it changes, and their types, are all known. It leaves no trace.
    fn turn(&mut self, step: Step<'_, 'a>) -> Outcome<Turn<'a>> {
        const MAX_ROUNDS: usize = 64;
        let (entry, names) = (self.run.state.clone(), self.names.variables.clone());
        let mut types: IndexMap<usize, Type<'a>> = IndexMap::new();
        for _ in 0..MAX_ROUNDS {
            self.names.variables.clone_from(&names);
            let mut carried = Vec::new();
            for (&slot, ty) in &types {
                let (binder, before) = self.parameter(entry.slots[slot].name, ty);
                self.run.state.slots[slot].value = self.decode(before, ty);
                carried.push(Carried { slot, ty: ty.clone(), binder, before, after: before });
            }
            let (thrown, assigned) = (self.run.throws.len(), self.run.assigned.len());
            let outer = (mem::take(&mut self.frame.returns), mem::take(&mut self.frame.breaks));
            self.run.open_loops += 1;
            step(self)?;
            self.run.open_loops -= 1;
            let end = mem::replace(&mut self.run.state, entry.clone());
            let mut returns = mem::replace(&mut self.frame.returns, outer.0);
            let mut breaks = mem::replace(&mut self.frame.breaks, outer.1);
            let mut throws = self.run.throws.split_off(thrown);

            let mut widened = types.clone();
            for slot in self
                .run
                .assigned
                .split_off(assigned)
                .into_iter()
                .filter(|&slot| slot < entry.slots.len() && !end.is_dead)
            {
                let [first, last] = [&entry, &end].map(|state| state.slots[slot].value.ty());
                let ty =
                    types.get(&slot).cloned().or(first).zip(last).and_then(|(a, b)| a.join(&b));
                let ty = ty.ok_or_else(|| {
                    self.refusal(format!(
                        "a loop in which `{}` holds an object literal or changes its type",
                        entry.slots[slot].name
                    ))
                })?;
                let ty = if let Type::Tuple(parts) = &ty
                    && parts.len() == 1
                {
                    Type::Array(parts[0].clone().into())
                } else {
                    ty
                };
                widened.insert(slot, ty);
            }
            widened
                .retain(|_, ty| !matches!(ty, Type::Absent(_)) && *ty != Type::Tuple(Vec::new()));
            if mem::replace(&mut types, widened) != types {
                continue;
            }
            for it in &mut carried {
                it.after = self.encode(&end.slots[it.slot].value, &it.ty)?;
            }
            let paths = returns
                .iter_mut()
                .map(|(state, _)| state)
                .chain(&mut breaks)
                .map(|state| &mut state.path)
                .chain(&mut throws);
            paths.for_each(|path| _ = path.drain(..entry.path.len()));
            returns.retain(|(state, _)| !state.is_dead);
            breaks.retain(|state| !state.is_dead);
            let goes_on = self
                .terms
                .truth(!end.is_dead)
                .and(self.terms.all(end.path[entry.path.len()..].iter().copied()));
            return Ok(Turn { carried, goes_on, throws, returns, breaks });
        }
        self.refuse("a loop whose types do not settle")
    }

    /// Translates a loop without recursion, if it can.
    fn aggregate(
        &mut self,
        each: &Element<'a>,
        is_ordered: bool,
        body: Body<'_, 'a>,
    ) -> Outcome<bool> {
        let (entry, names) = (self.run.state.clone(), self.names.variables.clone());
        self.assume(each.known);
        let turn = self.turn(&|this| body(this, each.args.clone()));
        self.run.state = entry;
        let Turn { carried, throws, returns, breaks, .. } = turn?;
        let (befores, union) =
            (carried.iter().map(|it| it.before).collect_vec(), |paths: Vec<&Path<'a>>| {
                self.union(&paths.into_iter().map(Vec::as_slice).collect_vec())
            });
        let (throwing, returning) = (
            union(throws.iter().collect()),
            union(returns.iter().map(|(state, _)| &state.path).collect()),
        );
        let is_plain = breaks.is_empty()
            && !throwing.mentions(&befores)
            && (returns.is_empty() || carried.is_empty() && throws.is_empty());
        let recurrences = carried
            .iter()
            .map(|it| recurrence::recognise(self.terms, it, &befores, is_ordered))
            .collect::<Option<Vec<_>>>();
        let varies = returns.len() > 1
            || returns
                .iter()
                .flat_map(|(_, value)| value.terms())
                .any(|term| term.mentions(&[each.variable]));
        let changes_and_returns = returns.iter().any(|(state, _)| {
            state
                .slots
                .iter()
                .zip(&self.run.state.slots)
                .any(|(a, b)| a != b && a.value.terms() != each.args[0].terms())
        });
        let Some(recurrences) = recurrences.filter(|_| {
            is_plain && (is_ordered || !varies) && returns.len() < 2 && !changes_and_returns
        }) else {
            self.names.variables = names;
            return Ok(false);
        };

        self.throw_unless(!throwing.for_some(&each.binders));
        for (it, recurrence) in carried.iter().zip(recurrences) {
            let first = self.run.state.slots[it.slot].value.clone();
            let last = self.closed_form(&recurrence, &first, &it.ty, each)?;
            self.store(&Place::Local(it.slot), &last, Use::Look)?;
        }
        if let Some((_, value)) = returns.into_iter().next() {
            let value = if varies {
                let (item, ty) = self.settle(&value, None)?;
                self.decode(item.over(Quantifier::Each, &each.binders, returning).first(), &ty)
            } else {
                value
            };
            let returned = |this: &mut Self| {
                let state = this.leave();
                this.frame.returns.push((state, value));
                Ok(Value::UNDEFINED)
            };
            self.branch(returning.for_some(&each.binders), returned, |_| Ok(Value::UNDEFINED))?;
        }
        Ok(true)
    }

    /// Defines the state at the start of the last turn, and runs that turn. Such a rule calls itself
    /// last, so it is consistent even where the loop never ends.
    fn recur(&mut self, step: Step<'_, 'a>) -> Outcome<()> {
        let Turn { carried, goes_on, returns, throws, .. } = self.turn(step)?;
        if !carried.is_empty() {
            let [befores, afters] = [|it: &Carried<'a>| it.before, |it: &Carried<'a>| it.after]
                .map(|part| carried.iter().map(part).collect_vec());
            let (constants, constant_binders): (Vec<_>, Vec<_>) = self
                .free_variables(&[&afters[..], &[goes_on]].concat(), &befores)
                .into_iter()
                .unzip();
            let name = self.names.rule(&["loop"]);
            let apply =
                |state: &[Term<'a>]| self.terms.name(&name).apply(&[state, &constants].concat());
            let (last, ty) = match &carried[..] {
                [only] => (only.before, only.ty.clone()),
                _ => (
                    self.terms.tuple(&befores),
                    Type::Tuple(carried.iter().map(|it| it.ty.clone()).collect()),
                ),
            };
            let equation = apply(&befores).binary(Equal, goes_on.choose(apply(&afters), last));
            let firsts: Vec<_> = carried
                .iter()
                .map(|it| self.encode(&self.run.state.slots[it.slot].value.clone(), &it.ty))
                .try_collect()?;
            let reached = self.terms.name(&name).apply(&[firsts, constants].concat());
            let binders = carried.iter().map(|it| it.binder).chain(constant_binders).collect();
            self.helpers.push(Chapter {
                head: vec![Declaration::Rule(name, binders, ty)],
                body: vec![equation],
                is_uninterpreted: false,
            });
            for (index, it) in carried.iter().enumerate() {
                let value = self.decode(
                    if carried.len() == 1 { reached } else { reached.project(index) },
                    &it.ty,
                );
                self.store(&Place::Local(it.slot), &value, Use::Look)?;
            }
        }
        let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.breaks));
        self.run.open_loops += 1;
        step(self)?;
        self.run.open_loops -= 1;
        self.leave();
        let breaks = mem::replace(&mut self.frame.breaks, outer);
        self.gather(&entry, breaks)?;
        if returns.is_empty() && throws.is_empty() {
            self.run.state.path = entry.path;
        }
        Ok(())
    }

    /// The variables in some terms that no quantifier there binds, as parameters.
    fn free_variables(&self, terms: &[Term<'a>], except: &[Term<'a>]) -> Vec<(Term<'a>, Binder)> {
        let parts =
            terms.iter().flat_map(|term| term.parts()).unique_by(|part| part.id).collect_vec();
        let bound = parts.iter().flat_map(|part| part.bound_names()).collect_vec();
        let free = parts.into_iter().filter(|part| !except.contains(part)).filter_map(|part| {
            let name = part.as_name().filter(|name| !bound.contains(name))?;
            Some((part, self.terms.param(&name, self.variables.get(&name)?)))
        });
        free.collect()
    }
}
