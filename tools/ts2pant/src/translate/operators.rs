//! JavaScript's operators.

use oxc_ast::ast::{BinaryOperator, Expression, LogicalOperator, UnaryExpression, UnaryOperator};
use pant_ir::BinaryOp::{Divide, Greater, GreaterEqual, Less, LessEqual, Multiply};

use super::aliasing::Use;
use super::{Absence, Numeric, Outcome, Term, Translator, Type, Value};

impl<'a> Translator<'a> {
    /// Only whether an expression is truthy, which it has even if its sides have no common type.
    pub(super) fn condition(&mut self, expression: &'a Expression<'a>) -> Outcome<Term<'a>> {
        let value = match expression {
            Expression::LogicalExpression(it) if !it.operator.is_coalesce() => {
                let left = Value::bool(self.condition(&it.left)?);
                self.logical(it.operator, left, |this| this.condition(&it.right).map(Value::bool))?
            }
            _ => self.used(expression, Use::Look)?,
        };
        self.within(expression, |this| this.is_truthy(&value))
    }

    pub(super) fn is_truthy(&self, value: &Value<'a>) -> Outcome<Term<'a>> {
        let truth = match value {
            Value::Term(term, Type::Bool) => return Ok(*term),
            Value::Term(term, Type::Number(_)) => !term.equals(self.terms.integer(0)),
            Value::Term(term, Type::String) => !term.equals(self.terms.text("")),
            Value::Term(_, ty) if self.may_be_falsy_primitive(ty) => {
                return self.refuse(format!("whether {} is truthy", value.describe()));
            }
            Value::Optional { is_present, value, .. } => {
                return Ok(is_present.and(self.is_truthy(value)?));
            }
            Value::Term(..) | Value::Items(_) | Value::Record(..) | Value::Absent(_) => {
                return self.tested_presence(value);
            }
        };
        Ok(truth.resting_on(&value.terms()))
    }

    fn may_be_falsy_primitive(&self, ty: &Type<'a>) -> bool {
        // The empty string is a `{ length: number }`.
        let takes_strings =
            |domain: &str| self.fields_alone("length").any(|it| *it.owner == *domain);
        matches!(ty, Type::Opaque(_) | Type::Union(_))
            || matches!(ty, Type::Object(domain) if takes_strings(domain))
    }

    /// Whether a value is there, when the program asks. Poison may stand for `undefined`.
    fn tested_presence(&self, value: &Value<'a>) -> Outcome<Term<'a>> {
        let is_present = self.is_present(value)?;
        Ok(match value.present() {
            Value::Term(held, _) => is_present.and(self.terms.truth(true).resting_on(&[*held])),
            Value::Items(_) | Value::Record(..) | Value::Optional { .. } | Value::Absent(_) => {
                is_present
            }
        })
    }

    pub(super) fn logical(
        &mut self,
        operator: LogicalOperator,
        left: Value<'a>,
        right: impl FnOnce(&mut Self) -> Outcome<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let is_kept = if operator.is_coalesce() {
            self.tested_presence(&left)?
        } else {
            self.is_truthy(&left)?
        };
        let kept = match (&left, operator) {
            (Value::Term(_, Type::Bool), LogicalOperator::And | LogicalOperator::Or) => {
                Value::bool(self.terms.truth(operator.is_or()))
            }
            // Only an absent object is falsy.
            (Value::Optional { value, absence, .. }, LogicalOperator::And)
                if self.is_truthy(value)?.is(true) =>
            {
                Value::Absent(*absence)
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

    pub(super) fn unary(&mut self, unary: &'a UnaryExpression<'a>) -> Outcome<Value<'a>> {
        if unary.operator.is_not() {
            return Ok(Value::bool(!self.condition(&unary.argument)?));
        }
        let operand = self.value(&unary.argument)?;
        match unary.operator {
            UnaryOperator::UnaryNegation => self
                .numeric(&operand)
                .map(|(term, numeric)| Value::Term(-term, Type::Number(numeric))),
            UnaryOperator::UnaryPlus => self
                .numeric(&operand)
                .map(|(term, numeric)| Value::Term(term, Type::Number(numeric))),
            UnaryOperator::Void => Ok(Value::UNDEFINED),
            other => self.refuse(format!("`{}`", other.as_str())),
        }
    }

    /// The number in a value. It is poison where the value is absent.
    pub(super) fn numeric(&self, value: &Value<'a>) -> Outcome<(Term<'a>, Numeric)> {
        match value.present() {
            Value::Term(term, Type::Number(numeric)) => {
                Ok((self.valid_if(*term, self.is_present(value)?), Numeric::Int.max(*numeric)))
            }
            _ => self.refuse(format!("{} as a number", value.describe())),
        }
    }

    pub(super) fn whole(&self, value: &Value<'a>, purpose: &str) -> Outcome<Term<'a>> {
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
        left: &Value<'a>,
        right: &Value<'a>,
    ) -> Outcome<Value<'a>> {
        use BinaryOperator::{
            Addition, Division, Equality, Exponential, GreaterEqualThan, GreaterThan, Inequality,
            LessEqualThan, LessThan, Multiplication, Remainder, StrictEquality, StrictInequality,
            Subtraction,
        };
        let zero = self.terms.integer(0);
        let is_text = |value: &Value<'_>| matches!(value.present(), Value::Term(_, Type::String));
        match operator {
            StrictEquality | Equality => {
                return self.equal(left, right, operator == StrictEquality).map(Value::bool);
            }
            StrictInequality | Inequality => {
                return self
                    .equal(left, right, operator == StrictInequality)
                    .map(|it| Value::bool(!it));
            }
            Addition if is_text(left) || is_text(right) => {
                let parts = [self.as_text(left)?, self.as_text(right)?]
                    .into_iter()
                    .filter(|&it| it != self.terms.text(""));
                let joined = parts.reduce(|a, b| a + b).unwrap_or(self.terms.text(""));
                // Unless one side is a string, JavaScript adds numbers.
                let strings = [left, right].into_iter().filter(|it| is_text(it));
                let has_string = strings.map(|it| self.is_present(it));
                let has_string = self.terms.any(has_string.collect::<Outcome<Vec<_>>>()?);
                return Ok(Value::Term(self.valid_if(joined, has_string), Type::String));
            }
            Remainder => {
                // Pantagruel's `/` leaves a remainder that is never negative.
                let (a, b) = (self.whole(left, "`%` of")?, self.whole(right, "`%` by")?);
                let remainder = a
                    .compare(GreaterEqual, zero)
                    .choose(a - b * a.binary(Divide, b), a + b * (-a).binary(Divide, b));
                return Ok(Value::int(self.valid_if(remainder, self.is_divisor(b))));
            }
            _ => {}
        }
        let ((a, own), (b, other)) = (self.numeric(left)?, self.numeric(right)?);
        let number = |term| Value::Term(term, Type::Number(own.max(other)));
        // Every comparison with `undefined` is false.
        let are_there = [left, right]
            .into_iter()
            .filter(|it| it.absence().is_some())
            .map(|it| self.is_present(it));
        let are_there = self.terms.all(are_there.collect::<Outcome<Vec<_>>>()?);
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
            Value::bool(are_there.and(outcome))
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
                Value::Term(quotient, Type::Number(Numeric::Real))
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
    fn is_divisor(&self, number: Term<'a>) -> Term<'a> {
        let zero = self.terms.integer(0);
        let is_positive = self.beyond(&self.run.state.path, &[number.compare(Greater, zero)]);
        if is_positive.is(true) || number.is_fraction_literal() {
            self.terms.truth(true)
        } else {
            !number.equals(zero)
        }
    }

    pub(super) fn as_text(&mut self, value: &Value<'a>) -> Outcome<Term<'a>> {
        let text = |text| self.terms.text(text);
        match value {
            Value::Term(term, Type::String) => Ok(*term),
            Value::Term(term, Type::Bool) => Ok(term.choose(text("true"), text("false"))),
            Value::Term(term, Type::Number(_)) => Ok(match term.as_integer() {
                Some(known) => text(&known.to_string()),
                None => self.uninterpreted("digits", &[*term], Type::String).terms()[0],
            }),
            Value::Absent(Absence::Null) => Ok(text("null")),
            Value::Absent(Absence::Undefined) => Ok(text("undefined")),
            Value::Optional { is_present, value, absence } => {
                Ok(is_present.choose(self.as_text(value)?, self.as_text(&Value::Absent(*absence))?))
            }
            _ => self.refuse(format!("{} as text", value.describe())),
        }
    }

    pub(super) fn equal(
        &self,
        left: &Value<'a>,
        right: &Value<'a>,
        is_strict: bool,
    ) -> Outcome<Term<'a>> {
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
                (Value::Absent(_), _) | (_, Value::Absent(_)) => self.terms.truth(false),
                _ => own.and(other).and(self.equal(left.present(), right.present(), is_strict)?),
            };
            let are_both_absent = self.terms.truth(are_absences_equal).and(!own).and(!other);
            return Ok(are_values_equal.or(are_both_absent).resting_on(&[own, other]));
        }
        match (left, right) {
            (Value::Term(a, own), Value::Term(b, other)) => {
                let is_comparable = match own.join(other) {
                    Some(Type::Number(_) | Type::String | Type::Bool | Type::Object(_)) => true,
                    Some(Type::Opaque(_)) => is_strict,
                    // Arrays and sets are compared by identity, which their terms do not have.
                    Some(Type::Union(sides)) => is_strict && !sides.iter().any(Type::is_collection),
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
