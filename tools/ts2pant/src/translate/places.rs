//! Assignment, and the patterns that take a value apart.

use oxc_ast::ast::{
    AssignmentExpression, BinaryOperator, BindingPattern, Expression, MemberExpression,
    MethodDefinitionKind, SimpleAssignmentTarget, UpdateExpression, UpdateOperator,
};

use super::aliasing::{Access, Holder, Origin};
use super::classes::ClassField;
use super::expressions::Chain;
use super::{Absence, Fallible, JsType, JsValue, PantTerm, Rc, Translator};
use crate::callable::Callable;

pub enum Lvalue<'a> {
    Local(usize),
    Field(Rc<ClassField<'a>>, PantTerm<'a>),
}

/// What is assigned to.
enum AssignmentTarget<'a> {
    Place(Lvalue<'a>),
    /// A setter, and its object.
    Accessor(Box<Callable<'a>>, JsValue<'a>),
}

impl<'a> Translator<'a> {
    fn local(&self, name: &str) -> Fallible<Lvalue<'a>> {
        self.usable_slot(name)?
            .map(Lvalue::Local)
            .ok_or_else(|| self.refusal(format!("a change to `{name}`, which is not a local")))
    }

    fn member_target(
        &mut self,
        member: &'a MemberExpression<'a>,
    ) -> Fallible<AssignmentTarget<'a>> {
        let object = self.receiver(member, Access::Look, &mut Chain::new())?;
        let (&JsValue::Term(own, _), Some(name), false) =
            (&object, self.frame.file.member_name(member), member.optional())
        else {
            return self.refuse(format!("a change to a part of {}", object.describe()));
        };
        Ok(match self.method(&object, name, MethodDefinitionKind::Set)? {
            Some(setter) => AssignmentTarget::Accessor(setter.into(), object),
            None => AssignmentTarget::Place(Lvalue::Field(self.field_of(&object, name)?, own)),
        })
    }

    fn target(
        &mut self,
        target: Option<&'a SimpleAssignmentTarget<'a>>,
    ) -> Fallible<AssignmentTarget<'a>> {
        match target {
            Some(SimpleAssignmentTarget::AssignmentTargetIdentifier(it)) => {
                self.local(&it.name).map(AssignmentTarget::Place)
            }
            _ if let Some(member) = target.and_then(|it| it.as_member_expression()) => {
                self.member_target(member)
            }
            _ => self.refuse("an assignment to this"),
        }
    }

    /// Where the array or set that an expression gives is kept.
    pub(super) fn place(&mut self, expression: &'a Expression<'a>) -> Fallible<Lvalue<'a>> {
        match expression {
            Expression::Identifier(it) => self.local(&it.name),
            _ if let Some(member) = expression.as_member_expression()
                && let AssignmentTarget::Place(place) = self.member_target(member)? =>
            {
                Ok(place)
            }
            _ => self.refuse("a change to an array or set that is not in a local or a field"),
        }
    }

    fn get(&mut self, target: &AssignmentTarget<'a>) -> Fallible<JsValue<'a>> {
        match target {
            AssignmentTarget::Place(place) => {
                let value = self.load(place)?;
                // `a.xs ??= []` gives the array that is there.
                self.touch(self.holder(place), &value, Access::Share);
                Ok(value)
            }
            AssignmentTarget::Accessor(setter, object) => {
                self.escaping_property(object, setter.name)
            }
        }
    }

    fn set(&mut self, target: &AssignmentTarget<'a>, value: &JsValue<'a>) -> Fallible<()> {
        match target {
            AssignmentTarget::Place(place) => {
                if let Lvalue::Local(index) = place
                    && let slot = &self.run.state.slots[*index]
                    && slot.origin == Origin::Parameter
                    && [value, &slot.value].iter().any(|it| it.is_collection())
                {
                    return self.refuse("an assignment to a parameter that is an array or a set");
                }
                self.store(place, value, Access::Share)
            }
            AssignmentTarget::Accessor(setter, object) => self
                .inline(**setter, vec![object.clone(), value.clone()], Origin::Borrowed)
                .map(drop),
        }
    }

    pub(super) fn load(&mut self, place: &Lvalue<'a>) -> Fallible<JsValue<'a>> {
        match place {
            Lvalue::Local(index) => Ok(self.narrowed(self.run.state.slots[*index].value.clone())),
            Lvalue::Field(field, object) => self.read(field, &[*object]),
        }
    }

    pub(super) fn store(
        &mut self,
        place: &Lvalue<'a>,
        value: &JsValue<'a>,
        how: Access,
    ) -> Fallible<()> {
        match place {
            Lvalue::Local(index) => {
                self.run.state.slots[*index].value = value.clone();
                self.run.assigned.push(*index);
            }
            Lvalue::Field(field, object) => self.write(field, &[*object], value)?,
        }
        self.touch(self.holder(place), value, how);
        Ok(())
    }

    pub(super) fn holder(&self, place: &Lvalue<'a>) -> Holder<'a> {
        match place {
            Lvalue::Local(index) => {
                let slot = &self.run.state.slots[*index];
                Holder::Local(slot.declared_at, slot.origin)
            }
            Lvalue::Field(field, object) => Holder::Field(field.rule.clone(), Some(*object)),
        }
    }

    pub(super) fn assignment(
        &mut self,
        assignment: &'a AssignmentExpression<'a>,
    ) -> Fallible<JsValue<'a>> {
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

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>) -> Fallible<JsValue<'a>> {
        let target = self.target(Some(&update.argument))?;
        let by =
            self.terms.integer(if update.operator == UpdateOperator::Increment { 1 } else { -1 });
        let old = self.get(&target)?;
        let (term, numeric) = self.numeric(&old)?;
        let old = JsValue::Term(term, JsType::Number(numeric));
        let new = self.binary(BinaryOperator::Addition, &old, &JsValue::int(by))?;
        self.set(&target, &new)?;
        Ok(if update.prefix { new } else { old })
    }

    pub(super) fn or_default(
        &mut self,
        value: JsValue<'a>,
        default: &'a Expression<'a>,
    ) -> Fallible<JsValue<'a>> {
        let is_undefined = self.equal(&value, &JsValue::UNDEFINED, true)?;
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
        value: JsValue<'a>,
        origin: Origin,
    ) -> Fallible<()> {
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
                        let part = this
                            .element(value.present(), &JsValue::int(this.terms.integer(index)))?;
                        this.bind(element, part, Origin::Borrowed)?;
                    }
                }
                _ => return this.refuse("a rest pattern"),
            }
            Ok(())
        })
    }
}
