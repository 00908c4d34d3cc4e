//! Assignment, and the patterns that take a value apart.

use oxc_ast::ast::*;

use super::aliasing::{Holder, Origin, Use};
use super::classes::Field;
use super::expressions::{Chain, member_name};
use super::{Absence, Outcome, Rc, Term, Translator, Type, Value};
use crate::callable::key_name;

pub enum Place<'a> {
    Local(usize),
    Field(Rc<Field<'a>>, Term<'a>),
}

impl<'a> Translator<'a> {
    fn local(&self, name: &str) -> Outcome<Place<'a>> {
        self.slot(name)
            .map(Place::Local)
            .ok_or_else(|| self.refusal(format!("a change to `{name}`, which is not a local")))
    }

    fn member_place(&mut self, member: &'a MemberExpression<'a>) -> Outcome<Place<'a>> {
        let object = self.receiver(member, Use::Look, &mut Chain::new())?;
        let (Value::Term(own, _), Some(name), false) =
            (&object, member_name(member), member.optional())
        else {
            return self.refuse(format!("a change to a part of {}", object.describe()));
        };
        Ok(Place::Field(self.field_of(&object, name)?, *own))
    }

    fn target(&mut self, target: Option<&'a SimpleAssignmentTarget<'a>>) -> Outcome<Place<'a>> {
        match target {
            Some(SimpleAssignmentTarget::AssignmentTargetIdentifier(it)) => self.local(&it.name),
            _ if let Some(member) = target.and_then(|it| it.as_member_expression()) => {
                self.member_place(member)
            }
            _ => self.refuse("an assignment to this"),
        }
    }

    /// Where the array or set that an expression gives is kept.
    pub(super) fn place(&mut self, expression: &'a Expression<'a>) -> Outcome<Place<'a>> {
        match expression {
            Expression::Identifier(it) => self.local(&it.name),
            _ if let Some(member) = expression.as_member_expression() => self.member_place(member),
            _ => self.refuse("a change to an array or set that is not in a local or a field"),
        }
    }

    pub(super) fn load(&mut self, place: &Place<'a>) -> Outcome<Value<'a>> {
        match place {
            Place::Local(index) => Ok(self.narrowed(self.run.state.slots[*index].value.clone())),
            Place::Field(field, object) => self.read(field, &[*object]),
        }
    }

    pub(super) fn store(&mut self, place: &Place<'a>, value: &Value<'a>, how: Use) -> Outcome<()> {
        match place {
            Place::Local(index) => {
                self.run.state.slots[*index].value = value.clone();
                self.run.assigned.push(*index);
            }
            Place::Field(field, object) => self.write(field, &[*object], value)?,
        }
        self.touch(self.holder(place), value, how);
        Ok(())
    }

    pub(super) fn holder(&self, place: &Place<'a>) -> Holder {
        match place {
            Place::Local(index) => {
                let slot = &self.run.state.slots[*index];
                Holder::Local(slot.declared_at, slot.origin)
            }
            Place::Field(field, _) => Holder::Field(field.rule.clone()),
        }
    }

    pub(super) fn assignment(
        &mut self,
        assignment: &'a AssignmentExpression<'a>,
    ) -> Outcome<Value<'a>> {
        let place = self.target(assignment.left.as_simple_assignment_target())?;
        let assign = |this: &mut Self| {
            let old = assignment
                .operator
                .to_binary_operator()
                .map(|op| this.load(&place).map(|old| (op, old)))
                .transpose()?;
            let mut value = this.value(&assignment.right)?;
            if let Some((operator, old)) = old {
                value = this.binary(operator, &old, &value)?;
            }
            if let Place::Local(index) = place
                && this.run.state.slots[index].origin == Origin::Parameter
                && matches!(
                    value.present(),
                    Value::Items(_) | Value::Term(_, Type::Array(_) | Type::Set(_))
                )
            {
                return this.refuse("an assignment to a parameter that is an array or a set");
            }
            this.store(&place, &value, Use::Share).map(|()| value)
        };
        match assignment.operator.to_logical_operator() {
            Some(operator) => self.load(&place).and_then(|old| self.logical(operator, old, assign)),
            None => assign(self),
        }
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>) -> Outcome<Value<'a>> {
        let place = self.target(Some(&update.argument))?;
        let by =
            self.terms.integer(if update.operator == UpdateOperator::Increment { 1 } else { -1 });
        let old = self.load(&place)?;
        let new = self.binary(BinaryOperator::Addition, &old, &Value::int(by))?;
        self.store(&place, &new, Use::Share)?;
        Ok(if update.prefix { new } else { old })
    }

    pub(super) fn or_default(
        &mut self,
        value: Value<'a>,
        default: &'a Expression<'a>,
    ) -> Outcome<Value<'a>> {
        let is_undefined = self.equal(&value, &Value::UNDEFINED, true)?;
        let kept = if value.absence() == Some(Absence::Undefined) {
            value.present().clone()
        } else {
            value
        };
        self.branch(is_undefined, |this| this.value(default), |_| Ok(kept))
    }

    pub(super) fn bind(
        &mut self,
        pattern: &'a BindingPattern<'a>,
        value: Value<'a>,
        origin: Origin,
    ) -> Outcome<()> {
        self.within(pattern, |this| {
            if pattern.is_destructuring_pattern() && !pattern.is_assignment_pattern() {
                this.throw_unless(this.is_present(&value)?);
            }
            match pattern {
                BindingPattern::BindingIdentifier(it) => {
                    _ = this.declare(it.name.as_str(), value, origin)
                }
                BindingPattern::AssignmentPattern(it) => {
                    let value = this.or_default(value, &it.right)?;
                    this.bind(&it.left, value, Origin::Borrowed)?;
                }
                BindingPattern::ObjectPattern(it) if it.rest.is_none() => {
                    for property in &it.properties {
                        let name = key_name(&property.key)
                            .ok_or_else(|| this.refusal("a computed name"))?;
                        let part = this.escaping_property(value.present(), name)?;
                        this.bind(&property.value, part, Origin::Borrowed)?;
                    }
                }
                BindingPattern::ArrayPattern(it) if it.rest.is_none() => {
                    for (index, element) in (0..)
                        .zip(&it.elements)
                        .filter_map(|(index, it)| Some((index, it.as_ref()?)))
                    {
                        let part =
                            this.element(value.present(), &Value::int(this.terms.integer(index)))?;
                        this.bind(element, part, Origin::Borrowed)?;
                    }
                }
                _ => return this.refuse("a rest pattern"),
            }
            Ok(())
        })
    }
}
