//! The type of a field or a parameter that has an initial value and no declared type.

use oxc_ast::ast::Expression;

use super::{Fallible, JsType, Numeric, Translator};

impl<'a> Translator<'a> {
    pub(super) fn type_from_initial(
        &mut self,
        initial: &'a Expression<'a>,
    ) -> Fallible<JsType<'a>> {
        self.within(initial, |this| match initial {
            Expression::NewExpression(new) if let Expression::Identifier(class) = &new.callee => {
                let found = this.files.find(this.frame.file, &class.name)?;
                this.named(class.name.as_str(), found, new.type_arguments.as_deref())
            }
            Expression::TSAsExpression(cast) if !cast.type_annotation.is_const_type_reference() => {
                this.resolve(&cast.type_annotation, "Item")
            }
            _ if !shows_its_type(initial) => this.refuse("this without a declared type"),
            _ => {
                let ty = this.constant(this.frame.file, initial)?.ty();
                let ty = ty.and_then(|ty| this.inferred(&ty));
                ty.ok_or_else(|| this.refusal("this without a declared type"))
            }
        })
    }

    /// The type that TypeScript infers from an initial value: `[1, 2]` is any array of numbers.
    fn inferred(&self, own: &JsType<'a>) -> Option<JsType<'a>> {
        Some(match own {
            JsType::Number(numeric) if *numeric < Numeric::Real => JsType::Number(self.numeric),
            JsType::Tuple(parts) => {
                let each = parts.iter().map(|part| self.inferred(part));
                JsType::Array(each.reduce(|a, b| a?.join(&b?))??.into())
            }
            JsType::Absent(_) => return None,
            _ => own.clone(),
        })
    }
}

/// Whether TypeScript's type for an expression is plainly that of its value. It is not for
/// `isOn ? 1 : null`.
fn shows_its_type(initial: &Expression<'_>) -> bool {
    match initial {
        Expression::ArrayExpression(array) => {
            array.elements.iter().all(|it| it.as_expression().is_some_and(shows_its_type))
        }
        Expression::TSAsExpression(cast) => {
            cast.type_annotation.is_const_type_reference() && shows_its_type(&cast.expression)
        }
        Expression::BinaryExpression(_)
        | Expression::Identifier(_)
        | Expression::StaticMemberExpression(_)
        | Expression::TemplateLiteral(_)
        | Expression::UnaryExpression(_) => true,
        _ => initial.is_literal(),
    }
}
