//! Assignment, and the patterns that take a value apart.

use oxc_ast::ast::{
    AssignmentExpression, BinaryOperator, BindingPattern, Expression, MemberExpression,
    MethodDefinitionKind, SimpleAssignmentTarget, UpdateExpression, UpdateOperator,
};

use super::aliasing::{Holder, Origin, Use};
use super::classes::Field;
use super::expressions::Chain;
use super::{Absence, Outcome, Rc, Term, Translator, Type, Value};
use crate::callable::Callable;

pub enum Place<'a> {
    Local(usize),
    Field(Rc<Field<'a>>, Term<'a>),
}

/// What is assigned to.
enum Target<'a> {
    Place(Place<'a>),
    /// A setter, and its object.
    Accessor(Box<Callable<'a>>, Value<'a>),
}

impl<'a> Translator<'a> {
    fn local(&self, name: &str) -> Outcome<Place<'a>> {
        self.usable_slot(name)?
            .map(Place::Local)
            .ok_or_else(|| self.refusal(format!("a change to `{name}`, which is not a local")))
    }

    fn member_target(&mut self, member: &'a MemberExpression<'a>) -> Outcome<Target<'a>> {
        let object = self.receiver(member, Use::Look, &mut Chain::new())?;
        let (&Value::Term(own, _), Some(name), false) =
            (&object, self.frame.file.member_name(member), member.optional())
        else {
            return self.refuse(format!("a change to a part of {}", object.describe()));
        };
        Ok(match self.method(&object, name, MethodDefinitionKind::Set)? {
            Some(setter) => Target::Accessor(setter.into(), object),
            None => Target::Place(Place::Field(self.field_of(&object, name)?, own)),
        })
    }

    fn target(&mut self, target: Option<&'a SimpleAssignmentTarget<'a>>) -> Outcome<Target<'a>> {
        match target {
            Some(SimpleAssignmentTarget::AssignmentTargetIdentifier(it)) => {
                self.local(&it.name).map(Target::Place)
            }
            _ if let Some(member) = target.and_then(|it| it.as_member_expression()) => {
                self.member_target(member)
            }
            _ => self.refuse("an assignment to this"),
        }
    }

    /// Where the array or set that an expression gives is kept.
    pub(super) fn place(&mut self, expression: &'a Expression<'a>) -> Outcome<Place<'a>> {
        match expression {
            Expression::Identifier(it) => self.local(&it.name),
            _ if let Some(member) = expression.as_member_expression()
                && let Target::Place(place) = self.member_target(member)? =>
            {
                Ok(place)
            }
            _ => self.refuse("a change to an array or set that is not in a local or a field"),
        }
    }

    fn get(&mut self, target: &Target<'a>) -> Outcome<Value<'a>> {
        match target {
            Target::Place(place) => {
                let value = self.load(place)?;
                // `a.xs ??= []` gives the array that is there.
                self.touch(self.holder(place), &value, Use::Share);
                Ok(value)
            }
            Target::Accessor(setter, object) => self.escaping_property(object, setter.name),
        }
    }

    fn set(&mut self, target: &Target<'a>, value: &Value<'a>) -> Outcome<()> {
        match target {
            Target::Place(place) => {
                if let Place::Local(index) = place
                    && let slot = &self.run.state.slots[*index]
                    && slot.origin == Origin::Parameter
                    && [value, &slot.value].iter().any(|it| it.is_collection())
                {
                    return self.refuse("an assignment to a parameter that is an array or a set");
                }
                self.store(place, value, Use::Share)
            }
            Target::Accessor(setter, object) => self
                .inline(**setter, vec![object.clone(), value.clone()], Origin::Borrowed)
                .map(drop),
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

    pub(super) fn holder(&self, place: &Place<'a>) -> Holder<'a> {
        match place {
            Place::Local(index) => {
                let slot = &self.run.state.slots[*index];
                Holder::Local(slot.declared_at, slot.origin)
            }
            Place::Field(field, object) => Holder::Field(field.rule.clone(), Some(*object)),
        }
    }

    pub(super) fn assignment(
        &mut self,
        assignment: &'a AssignmentExpression<'a>,
    ) -> Outcome<Value<'a>> {
        let target = self.target(assignment.left.as_simple_assignment_target())?;
        let assign = |this: &mut Self| {
            let old = assignment
                .operator
                .to_binary_operator()
                .map(|op| this.get(&target).map(|old| (op, old)))
                .transpose()?;
            let mut value = this.value(&assignment.right)?;
            if let Some((operator, old)) = old {
                value = this.binary(operator, &old, &value)?;
            }
            this.set(&target, &value).map(|()| value)
        };
        match assignment.operator.to_logical_operator() {
            Some(operator) => self.get(&target).and_then(|old| self.logical(operator, old, assign)),
            None => assign(self),
        }
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>) -> Outcome<Value<'a>> {
        let target = self.target(Some(&update.argument))?;
        let by =
            self.terms.integer(if update.operator == UpdateOperator::Increment { 1 } else { -1 });
        let old = self.get(&target)?;
        let (term, numeric) = self.numeric(&old)?;
        let old = Value::Term(term, Type::Number(numeric));
        let new = self.binary(BinaryOperator::Addition, &old, &Value::int(by))?;
        self.set(&target, &new)?;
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
                        let name = this
                            .frame
                            .file
                            .key_name(&property.key)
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
