//! JavaScript's operators.

use oxc_ast::ast::{BinaryOperator, Expression, LogicalOperator, UnaryExpression, UnaryOperator};
use pant_ir::BinaryOp::{Divide, Greater, GreaterEqual, Less, LessEqual, Multiply};

use super::aliasing::Access;
use super::{Absence, Fallible, JsType, JsValue, Numeric, PantTerm, Translator};

impl<'a> Translator<'a> {
    /// Only whether an expression is truthy, which it has even if its sides have no common type.
    pub(super) fn condition(&mut self, expression: &'a Expression<'a>) -> Fallible<PantTerm<'a>> {
        let value = match expression {
            Expression::LogicalExpression(it) if !it.operator.is_coalesce() => {
                let left = JsValue::bool(self.condition(&it.left)?);
                self.logical(it.operator, left, |this| {
                    this.condition(&it.right).map(JsValue::bool)
                })?
            }
            _ => self.used(expression, Access::Look)?,
        };
        self.within(expression, |this| this.is_truthy(&value))
    }

    pub(super) fn is_truthy(&self, value: &JsValue<'a>) -> Fallible<PantTerm<'a>> {
        let truth = match value {
            JsValue::Term(term, JsType::Bool) => return Ok(*term),
            JsValue::Term(term, JsType::Number(_)) => !term.equals(self.terms.integer(0)),
            JsValue::Term(term, JsType::String) => !term.equals(self.terms.text("")),
            JsValue::Term(_, ty) if self.may_be_falsy_primitive(ty) => {
                return self.refuse(format!("whether {} is truthy", value.describe()));
            }
            JsValue::Optional { is_present, value, .. } => {
                return Ok(is_present.and(self.is_truthy(value)?));
            }
            JsValue::Term(..) | JsValue::Items(_) | JsValue::Record(..) | JsValue::Absent(_) => {
                return self.tested_presence(value);
            }
        };
        Ok(truth.resting_on(&value.terms()))
    }

    fn may_be_falsy_primitive(&self, ty: &JsType<'a>) -> bool {
        // The empty string is a `{ length: number }`.
        let takes_strings =
            |domain: &str| self.fields_alone("length").any(|it| *it.owner == *domain);
        matches!(ty, JsType::Opaque(_) | JsType::Union(_))
            || matches!(ty, JsType::Object(domain) if takes_strings(domain))
    }

    /// Whether a value is there, when the program asks. Poison may stand for `undefined`.
    fn tested_presence(&self, value: &JsValue<'a>) -> Fallible<PantTerm<'a>> {
        let is_present = self.is_present(value)?;
        Ok(match value.present() {
            JsValue::Term(held, _) => is_present.and(self.terms.truth(true).resting_on(&[*held])),
            JsValue::Items(_)
            | JsValue::Record(..)
            | JsValue::Optional { .. }
            | JsValue::Absent(_) => is_present,
        })
    }

    pub(super) fn logical(
        &mut self,
        operator: LogicalOperator,
        left: JsValue<'a>,
        right: impl FnOnce(&mut Self) -> Fallible<JsValue<'a>>,
    ) -> Fallible<JsValue<'a>> {
        let is_kept = if operator.is_coalesce() {
            self.tested_presence(&left)?
        } else {
            self.is_truthy(&left)?
        };
        let kept = match (&left, operator) {
            (JsValue::Term(_, JsType::Bool), LogicalOperator::And | LogicalOperator::Or) => {
                JsValue::bool(self.terms.truth(operator.is_or()))
            }
            // Only an absent object is falsy.
            (JsValue::Optional { value, absence, .. }, LogicalOperator::And)
                if self.is_truthy(value)?.is(true) =>
            {
                JsValue::Absent(*absence)
            }
            (_, LogicalOperator::And) => left,
            _ => left.present().clone(),
        };
        if operator.is_and() {
            self.branch(is_kept, right, |_| Ok(kept))
        } else {
            self.branch(is_kept, |_| Ok(kept), right)
        }
    }

    pub(super) fn unary(&mut self, unary: &'a UnaryExpression<'a>) -> Fallible<JsValue<'a>> {
        if unary.operator.is_not() {
            return Ok(JsValue::bool(!self.condition(&unary.argument)?));
        }
        let operand = self.value(&unary.argument)?;
        match unary.operator {
            UnaryOperator::UnaryNegation => self
                .numeric(&operand)
                .map(|(term, numeric)| JsValue::Term(-term, JsType::Number(numeric))),
            UnaryOperator::UnaryPlus => self
                .numeric(&operand)
                .map(|(term, numeric)| JsValue::Term(term, JsType::Number(numeric))),
            UnaryOperator::Void => Ok(JsValue::UNDEFINED),
            other => self.refuse(format!("`{}`", other.as_str())),
        }
    }

    /// The number in a value. It is poison where the value is absent.
    pub(super) fn numeric(&self, value: &JsValue<'a>) -> Fallible<(PantTerm<'a>, Numeric)> {
        match value.present() {
            JsValue::Term(term, JsType::Number(numeric)) => {
                Ok((self.valid_if(*term, self.is_present(value)?), Numeric::Int.max(*numeric)))
            }
            _ => self.refuse(format!("{} as a number", value.describe())),
        }
    }

    pub(super) fn whole(&self, value: &JsValue<'a>, purpose: &str) -> Fallible<PantTerm<'a>> {
        match self.numeric(value)? {
            (_, Numeric::Real) => {
                self.refuse(format!("{purpose} a number that may have a fraction"))
            }
            (term, _) => Ok(term),
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: &JsValue<'a>,
        right: &JsValue<'a>,
    ) -> Fallible<JsValue<'a>> {
        use BinaryOperator::{
            Addition, Division, Equality, Exponential, GreaterEqualThan, GreaterThan, Inequality,
            LessEqualThan, LessThan, Multiplication, Remainder, StrictEquality, StrictInequality,
            Subtraction,
        };
        let zero = self.terms.integer(0);
        let is_text =
            |value: &JsValue<'_>| matches!(value.present(), JsValue::Term(_, JsType::String));
        match operator {
            StrictEquality | Equality => {
                return self.equal(left, right, operator == StrictEquality).map(JsValue::bool);
            }
            StrictInequality | Inequality => {
                return self
                    .equal(left, right, operator == StrictInequality)
                    .map(|it| JsValue::bool(!it));
            }
            Addition if is_text(left) || is_text(right) => {
                let parts = [self.as_text(left)?, self.as_text(right)?]
                    .into_iter()
                    .filter(|&it| it != self.terms.text(""));
                let joined = parts.reduce(|a, b| a + b).unwrap_or(self.terms.text(""));
                // Unless one side is a string, JavaScript adds numbers.
                let strings = [left, right].into_iter().filter(|it| is_text(it));
                let has_string = strings.map(|it| self.is_present(it));
                let has_string = self.terms.any(has_string.collect::<Fallible<Vec<_>>>()?);
                return Ok(JsValue::Term(self.valid_if(joined, has_string), JsType::String));
            }
            Remainder => {
                // Pantagruel's `/` leaves a remainder that is never negative.
                let (a, b) = (self.whole(left, "`%` of")?, self.whole(right, "`%` by")?);
                let remainder = a
                    .compare(GreaterEqual, zero)
                    .choose(a - b * a.binary(Divide, b), a + b * (-a).binary(Divide, b));
                return Ok(JsValue::int(self.valid_if(remainder, self.is_divisor(b))));
            }
            _ => {}
        }
        let ((a, own), (b, other)) = (self.numeric(left)?, self.numeric(right)?);
        let number = |term| JsValue::Term(term, JsType::Number(own.max(other)));
        // Every comparison with `undefined` is false.
        let are_there = [left, right]
            .into_iter()
            .filter(|it| it.absence().is_some())
            .map(|it| self.is_present(it));
        let are_there = self.terms.all(are_there.collect::<Fallible<Vec<_>>>()?);
        if [left, right]
            .iter()
            .any(|it| it.absence().is_some_and(|absence| absence != Absence::Undefined))
        {
            return self.refuse("arithmetic on what may be `null`");
        }
        let [(held, _), (other_held, _)] =
            [self.numeric(left.present())?, self.numeric(right.present())?];
        let compare = |op| {
            let outcome = held.compare(op, other_held).resting_on(&[held, other_held]);
            JsValue::bool(are_there.and(outcome))
        };
        Ok(match operator {
            Addition => number(a + b),
            Subtraction => number(a - b),
            Multiplication => number(a * b),
            Division => {
                let quotient = a.binary(Multiply, self.terms.numeral("1.0")).binary(Divide, b);
                let quotient = self.valid_if(quotient, self.is_divisor(b));
                self.run.ratios.remove(&quotient.id);
                self.run
                    .ratios
                    .extend((own.max(other) == Numeric::Int).then_some((quotient.id, (a, b))));
                JsValue::Term(quotient, JsType::Number(Numeric::Real))
            }
            Exponential if let Some(power @ 0..=8) = b.as_integer() => {
                number((0..power).fold(self.terms.integer(1), |all, _| all * a))
            }
            LessThan => compare(Less),
            LessEqualThan => compare(LessEqual),
            GreaterThan => compare(Greater),
            GreaterEqualThan => compare(GreaterEqual),
            _ => return self.refuse(format!("this use of `{}`", operator.as_str())),
        })
    }

    /// That a number is not zero. A test that it is positive shows that too.
    fn is_divisor(&self, number: PantTerm<'a>) -> PantTerm<'a> {
        let zero = self.terms.integer(0);
        let is_positive = self.beyond(&self.run.state.path, &[number.compare(Greater, zero)]);
        if is_positive.is(true) || number.is_fraction_literal() {
            self.terms.truth(true)
        } else {
            !number.equals(zero)
        }
    }

    pub(super) fn as_text(&mut self, value: &JsValue<'a>) -> Fallible<PantTerm<'a>> {
        let text = |text| self.terms.text(text);
        match value {
            JsValue::Term(term, JsType::String) => Ok(*term),
            JsValue::Term(term, JsType::Bool) => Ok(term.choose(text("true"), text("false"))),
            JsValue::Term(term, JsType::Number(_)) => Ok(match term.as_integer() {
                Some(known) => text(&known.to_string()),
                None => self.uninterpreted("digits", &[*term], JsType::String).terms()[0],
            }),
            JsValue::Absent(Absence::Null) => Ok(text("null")),
            JsValue::Absent(Absence::Undefined) => Ok(text("undefined")),
            JsValue::Optional { is_present, value, absence } => {
                Ok(is_present
                    .choose(self.as_text(value)?, self.as_text(&JsValue::Absent(*absence))?))
            }
            _ => self.refuse(format!("{} as text", value.describe())),
        }
    }

    pub(super) fn equal(
        &self,
        left: &JsValue<'a>,
        right: &JsValue<'a>,
        is_strict: bool,
    ) -> Fallible<PantTerm<'a>> {
        if left.absence().or(right.absence()).is_some() {
            let (own, other) = (self.tested_presence(left)?, self.tested_presence(right)?);
            let are_absences_equal = match left.absence().zip(right.absence()) {
                Some((Absence::Either, _) | (_, Absence::Either)) if is_strict => {
                    return Err(self
                        .refusal("a strict test of what may be `null` or `undefined`")
                        .help("write `== null` for either"));
                }
                absences => absences.is_some_and(|(a, b)| a == b || !is_strict),
            };
            let are_values_equal = match (left, right) {
                (JsValue::Absent(_), _) | (_, JsValue::Absent(_)) => self.terms.truth(false),
                _ => own.and(other).and(self.equal(left.present(), right.present(), is_strict)?),
            };
            let are_both_absent = self.terms.truth(are_absences_equal).and(!own).and(!other);
            return Ok(are_values_equal.or(are_both_absent).resting_on(&[own, other]));
        }
        match (left, right) {
            (JsValue::Term(a, own), JsValue::Term(b, other)) => {
                let is_comparable = match own.join(other) {
                    Some(JsType::Number(_) | JsType::String | JsType::Bool | JsType::Object(_)) => {
                        true
                    }
                    Some(JsType::Opaque(_)) => is_strict,
                    // Arrays and sets are compared by identity, which their terms do not have.
                    Some(JsType::Union(sides)) => {
                        is_strict && !sides.iter().any(JsType::is_collection)
                    }
                    _ => false,
                };
                if is_comparable {
                    return Ok(a.equals(*b).resting_on(&[*a, *b]));
                }
            }
            _ => {
                return self
                    .refuse("a comparison of arrays or object literals, which is by identity");
            }
        }
        self.refuse(format!("a comparison of {} with {}", left.describe(), right.describe()))
    }
}
