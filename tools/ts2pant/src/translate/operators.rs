//! JavaScript's operators, and `Math`.

use itertools::Itertools;
use oxc_ast::ast::{BinaryOperator, Expression, LogicalOperator, UnaryExpression, UnaryOperator};
use pant_ir::BinaryOp::{Divide, Greater, GreaterEqual, Less, LessEqual, Multiply};

use super::aliasing::Use;
use super::*;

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
        Ok(match value {
            Value::Term(term, Type::Bool) => *term,
            Value::Term(term, Type::Number(_)) => !term.equals(self.terms.integer(0)),
            Value::Term(term, Type::String) => !term.equals(self.terms.text("")),
            Value::Term(_, Type::Opaque(_) | Type::Union(_)) => {
                return self.refuse(format!("whether {} is truthy", value.describe()));
            }
            Value::Optional { is_present, value, .. } => is_present.and(self.is_truthy(value)?),
            _ => self.is_present(value)?,
        })
    }

    pub(super) fn logical(
        &mut self,
        operator: LogicalOperator,
        left: Value<'a>,
        right: impl FnOnce(&mut Self) -> Outcome<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let is_kept =
            if operator.is_coalesce() { self.is_present(&left)? } else { self.is_truthy(&left)? };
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

    pub(super) fn numeric(&self, value: &Value<'a>) -> Outcome<(Term<'a>, Numeric)> {
        match value.present() {
            Value::Term(term, Type::Number(numeric)) => Ok((*term, Numeric::Int.max(*numeric))),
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
        use BinaryOperator::*;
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
                return Ok(Value::Term(
                    parts.reduce(|a, b| a + b).unwrap_or(self.terms.text("")),
                    Type::String,
                ));
            }
            Remainder => {
                // Pantagruel's `/` leaves a remainder that is never negative.
                let (a, b) = (self.whole(left, "`%` of")?, self.whole(right, "`%` by")?);
                let is_natural = a.compare(GreaterEqual, self.terms.integer(0));
                return Ok(Value::int(
                    is_natural.choose(a - b * a.binary(Divide, b), a + b * (-a).binary(Divide, b)),
                ));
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
        let compare = |op| Value::bool(are_there.and(a.compare(op, b)));
        Ok(match operator {
            Addition => number(a + b),
            Subtraction => number(a - b),
            Multiplication => number(a * b),
            Division => {
                let quotient = a.binary(Multiply, self.terms.numeral("1.0")).binary(Divide, b);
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
            let (own, other) = (self.is_present(left)?, self.is_present(right)?);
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
            return Ok(are_values_equal.or(self
                .terms
                .truth(are_absences_equal)
                .and(!own)
                .and(!other)));
        }
        match (left, right) {
            (Value::Term(a, own), Value::Term(b, other)) => match own.join(other) {
                Some(Type::Number(_) | Type::String | Type::Bool | Type::Object(_)) => {
                    return Ok(a.equals(*b));
                }
                Some(Type::Opaque(_) | Type::Union(_)) if is_strict => return Ok(a.equals(*b)),
                _ => {}
            },
            _ => {
                return self
                    .refuse("a comparison of arrays or object literals, which is by identity");
            }
        }
        self.refuse(format!("a comparison of {} with {}", left.describe(), right.describe()))
    }

    pub(super) fn math(&mut self, name: &str, args: &[Value<'a>]) -> Outcome<Value<'a>> {
        let numbers: Vec<_> = args.iter().map(|arg| self.numeric(arg)).try_collect()?;
        let Some(numeric) = numbers.iter().map(|&(_, numeric)| numeric).max() else {
            return self.refuse(format!("`Math.{name}()`"));
        };
        let (terms, zero) =
            (numbers.into_iter().map(|(term, _)| term).collect_vec(), self.terms.integer(0));
        let extreme = |op| {
            terms[1..]
                .iter()
                .fold(terms[0], |best, &next| best.compare(op, next).choose(best, next))
        };
        let term = match (name, &terms[..]) {
            ("max", _) => extreme(GreaterEqual),
            ("min", _) => extreme(LessEqual),
            ("abs", &[x]) => x.compare(GreaterEqual, zero).choose(x, -x),
            ("sign", &[x]) => {
                let [up, down] = [1, -1].map(|sign| self.terms.integer(sign));
                return Ok(Value::int(
                    x.compare(Greater, zero).choose(up, x.compare(Less, zero).choose(down, zero)),
                ));
            }
            ("floor" | "ceil" | "trunc" | "round", &[x]) if numeric == Numeric::Int => x,
            ("floor" | "ceil" | "trunc" | "round", &[x])
                if let Some(&(a, b)) = self.run.ratios.get(&x.id) =>
            {
                let floor = |a: Term<'a>, b: Term<'a>| {
                    b.compare(Greater, zero).choose(a.binary(Divide, b), (-a).binary(Divide, -b))
                };
                let two = self.terms.integer(2);
                return Ok(Value::int(match name {
                    "floor" => floor(a, b),
                    "ceil" => -floor(-a, b),
                    "trunc" => x.compare(GreaterEqual, zero).choose(floor(a, b), -floor(-a, b)),
                    _ => floor(
                        two * a + b,
                        b.as_integer().map_or(two * b, |b| self.terms.integer(2 * b)),
                    ),
                }));
            }
            _ => return self.refuse(format!("this use of `Math.{name}`")),
        };
        Ok(Value::Term(term, Type::Number(numeric)))
    }
}
