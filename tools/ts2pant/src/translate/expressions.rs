//! Literals and members.

use oxc_ast::ast::{
    BinaryOperator, ChainElement, Expression, MemberExpression, MethodDefinitionKind,
    StringLiteral, TemplateLiteral,
};

use super::aliasing::{Access, Holder};
use super::{Absence, Fallible, JsType, JsValue, MAX_SIZE, Numeric, PantTerm, Translator};

/// The largest whole number that JavaScript holds exactly, with all below it.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// The tests that an optional chain has passed so far.
pub type Chain<'a> = Vec<PantTerm<'a>>;

impl<'a> Translator<'a> {
    pub(super) fn value(&mut self, expression: &'a Expression<'a>) -> Fallible<JsValue<'a>> {
        self.used(expression, Access::Share)
    }

    pub(super) fn used(
        &mut self,
        expression: &'a Expression<'a>,
        how: Access,
    ) -> Fallible<JsValue<'a>> {
        self.link(expression, how, &mut Chain::new())
    }

    /// An expression that may be a link of an optional chain.
    pub(super) fn link(
        &mut self,
        expression: &'a Expression<'a>,
        how: Access,
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        self.within(expression, |this| {
            let value = this.evaluate(expression, how, chain)?;
            if value.terms().iter().any(|term| term.size() > MAX_SIZE) {
                return this.refuse(format!(
                    "a value of more than {MAX_SIZE} parts, with its locals written out"
                ));
            }
            Ok(this.narrowed(value))
        })
    }

    fn evaluate(
        &mut self,
        expression: &'a Expression<'a>,
        how: Access,
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        match expression {
            Expression::BooleanLiteral(it) => Ok(JsValue::bool(self.terms.truth(it.value))),
            Expression::NullLiteral(_) => Ok(JsValue::Absent(Absence::Null)),
            Expression::NumericLiteral(it) => self.number(it.value),
            Expression::StringLiteral(it) => self.string(it),
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::Identifier(it) => self.named_value(it.name.as_str(), how),
            Expression::ThisExpression(_) => self.named_value("this", how),
            Expression::ArrayExpression(it) => self.array_literal(it),
            Expression::ObjectExpression(it) => self.object_literal(it),
            Expression::UnaryExpression(it) => self.unary(it),
            Expression::BinaryExpression(it) => {
                let (left, right) =
                    (self.used(&it.left, Access::Look)?, self.used(&it.right, Access::Look)?);
                self.binary(it.operator, &left, &right)
            }
            Expression::LogicalExpression(it) => {
                let left = self.value(&it.left)?;
                self.logical(it.operator, left, |this| this.value(&it.right))
            }
            Expression::ConditionalExpression(it) => {
                let test = self.condition(&it.test)?;
                self.branch(
                    test,
                    |this| this.value(&it.consequent),
                    |this| this.value(&it.alternate),
                )
            }
            Expression::SequenceExpression(it) => {
                it.expressions.iter().try_fold(JsValue::UNDEFINED, |_, part| self.value(part))
            }
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => self.update(it),
            Expression::CallExpression(it) => self.call(it, how, chain),
            Expression::NewExpression(it) => self.construction(it),
            Expression::ChainExpression(it) => self.chain(&it.expression, how),
            Expression::TSAsExpression(it) => self.used(&it.expression, how),
            Expression::TSTypeAssertion(it) => self.used(&it.expression, how),
            Expression::TSSatisfiesExpression(it) => self.used(&it.expression, how),
            Expression::TSNonNullExpression(it) => self.link(&it.expression, how, chain),
            _ if let Some(member) = expression.as_member_expression() => {
                self.member(member, how, chain)
            }
            Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_) => {
                self.refuse("a function as a value")
            }
            _ => self.refuse("this kind of expression"),
        }
    }

    pub(super) fn number(&self, value: f64) -> Fallible<JsValue<'a>> {
        if value.abs() > MAX_SAFE_INTEGER {
            return self.refuse("a number too large for JavaScript to count with");
        }
        let numeric = if value.fract() == 0.0 { Numeric::Int } else { Numeric::Real };
        Ok(JsValue::Term(self.terms.numeral(&value.to_string()), JsType::Number(numeric)))
    }

    pub(super) fn string(&self, literal: &StringLiteral<'_>) -> Fallible<JsValue<'a>> {
        self.text(&literal.value, literal.lone_surrogates)
    }

    fn text(&self, text: &str, has_lone_surrogates: bool) -> Fallible<JsValue<'a>> {
        if has_lone_surrogates {
            self.refuse("a string that is not Unicode")
        } else {
            Ok(JsValue::Term(self.terms.text(text), JsType::String))
        }
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>) -> Fallible<JsValue<'a>> {
        let mut all = self.text("", false)?;
        for (index, part) in template.quasis.iter().enumerate() {
            let text =
                self.text(part.value.cooked.as_deref().unwrap_or_default(), part.lone_surrogates)?;
            all = self.binary(BinaryOperator::Addition, &all, &text)?;
            if let Some(hole) = template.expressions.get(index) {
                let value = self.value(hole)?;
                all =
                    self.within(hole, |this| this.binary(BinaryOperator::Addition, &all, &value))?;
            }
        }
        Ok(all)
    }

    fn chain(&mut self, last: &'a ChainElement<'a>, how: Access) -> Fallible<JsValue<'a>> {
        let (entry, mut chain) = (self.run.state.clone(), Chain::new());
        let value = match last {
            ChainElement::CallExpression(call) => self.call(call, how, &mut chain)?,
            ChainElement::TSNonNullExpression(inner) => {
                self.link(&inner.expression, how, &mut chain)?
            }
            _ => self.member(last.to_member_expression(), how, &mut chain)?,
        };
        if self.run.state.slots != entry.slots {
            return self.refuse("a change to a local in an optional chain");
        }
        self.run.state = entry;
        Ok(JsValue::optional(self.terms.all(chain), value, Absence::Undefined))
    }

    /// The object before `.` or `?.`. If it is absent, the first throws and the second ends the
    /// chain.
    pub(super) fn receiver(
        &mut self,
        member: &'a MemberExpression<'a>,
        how: Access,
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        let object = self.link(member.object(), how, chain)?;
        let is_present = self.is_present(&object)?;
        if member.optional() {
            chain.push(is_present);
            self.assume(is_present);
        } else {
            self.throw_unless(is_present);
        }
        Ok(object.present().clone())
    }

    fn member(
        &mut self,
        member: &'a MemberExpression<'a>,
        how: Access,
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        if let Some(value) = self.qualified(member)? {
            return Ok(value);
        }
        let object = self.receiver(member, Access::Look, chain)?;
        match (member, self.frame.file.member_name(member)) {
            (_, Some(name)) => self.property(&object, name, how),
            (MemberExpression::ComputedMemberExpression(it), _) => {
                let index = self.sparing(&object, |this| this.value(&it.expression))?;
                self.element(&object, &index)
            }
            _ => self.refuse("this member"),
        }
    }

    pub(super) fn escaping_property(
        &mut self,
        object: &JsValue<'a>,
        name: &'a str,
    ) -> Fallible<JsValue<'a>> {
        self.property(object, name, Access::Share)
    }

    pub(super) fn property(
        &mut self,
        object: &JsValue<'a>,
        name: &'a str,
        how: Access,
    ) -> Fallible<JsValue<'a>> {
        match (object, name) {
            _ if self.run.state.is_dead => Ok(JsValue::UNDEFINED),
            (JsValue::Record(fields, extent), _) => self.record_property(fields, *extent, name),
            (JsValue::Items(items), "length") => {
                Ok(JsValue::int(self.terms.integer(items.len() as i64)))
            }
            (JsValue::Term(list, JsType::Array(_)), "length")
            | (JsValue::Term(list, JsType::Set(_)), "size") => Ok(JsValue::int(list.count())),
            (JsValue::Term(text, JsType::String), "length") => {
                Ok(self.uninterpreted("length", &[*text], JsType::Number(Numeric::Nat0)))
            }
            _ if let Some(getter) = self.method(object, name, MethodDefinitionKind::Get)? => {
                self.invoke(getter, vec![object.clone()])
            }
            (JsValue::Term(own, JsType::Object(_)), _) => {
                let field = self.field_of(object, name)?;
                let value = self.read(&field, &[*own])?;
                self.touch(Holder::Field(field.rule.clone(), Some(*own)), &value, how);
                Ok(value)
            }
            _ => self.refuse(format!("`.{name}` of {}", object.describe())),
        }
    }
}
