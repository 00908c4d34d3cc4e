//! What an expression evaluates to, and how that becomes one term and back.

use itertools::Itertools;
use pant_ir::{BinaryOp, Quantifier};

use super::{Absence, IndexMap, Numeric, Outcome, Rc, Term, Translator, Type};

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    /// Never of an optional, tuple or literal type.
    Term(Term<'a>, Type<'a>),
    /// A tuple, or an array whose elements are known.
    Items(Vec<Self>),
    /// An object literal. It has no identity, since a finite domain may have no element for it.
    Record(IndexMap<&'a str, Self>, Extent),
    Optional {
        is_present: Term<'a>,
        value: Rc<Self>,
        absence: Absence,
    },
    Absent(Absence),
}

/// Whether an object literal has only the properties that are known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Exact,
    /// It was copied from an object, which may have more properties than its type declares.
    Open,
}

impl<'a> Value<'a> {
    pub const UNDEFINED: Self = Self::Absent(Absence::Undefined);

    pub fn bool(term: Term<'a>) -> Self {
        Self::Term(term, Type::Bool)
    }

    pub fn int(term: Term<'a>) -> Self {
        Self::Term(term, Type::INT)
    }

    pub fn optional(is_present: Term<'a>, value: Self, absence: Absence) -> Self {
        match value {
            _ if is_present.is(true) => value,
            _ if is_present.is(false) => Self::Absent(absence),
            Self::Absent(own) => Self::Absent(own.join(absence)),
            Self::Optional { is_present: inner, value, absence: own } => Self::Optional {
                is_present: is_present.and(inner),
                value,
                absence: own.join(absence),
            },
            _ => Self::Optional { is_present, value: value.into(), absence },
        }
    }

    /// What it is where it is present. Elsewhere that is unspecified.
    pub fn present(&self) -> &Self {
        if let Self::Optional { value, .. } = self { value } else { self }
    }

    pub fn absence(&self) -> Option<Absence> {
        if let Self::Optional { absence, .. } | Self::Absent(absence) = self {
            Some(*absence)
        } else {
            None
        }
    }

    pub fn ty(&self) -> Option<Type<'a>> {
        Some(match self {
            Self::Term(_, ty) => ty.clone(),
            Self::Items(items) => Type::Tuple(items.iter().map(Self::ty).collect::<Option<_>>()?),
            Self::Record(..) => return None,
            Self::Optional { value, absence, .. } => value.ty()?.or_absent(*absence),
            Self::Absent(absence) => Type::Absent(*absence),
        })
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.present(), Self::Items(_) | Self::Term(_, Type::Array(_) | Type::Set(_)))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Record(..) => "an object literal".into(),
            Self::Items(_) => "an array literal".into(),
            Self::Absent(_) => "`null` or `undefined`".into(),
            Self::Optional { value, .. } => format!("{} that may be absent", value.describe()),
            Self::Term(_, ty) => format!("a value of type `{}`", ty.word()),
        }
    }

    pub fn terms(&self) -> Vec<Term<'a>> {
        match self {
            Self::Term(term, _) => vec![*term],
            Self::Items(items) => items.iter().flat_map(Self::terms).collect(),
            Self::Record(fields, _) => fields.values().flat_map(Self::terms).collect(),
            Self::Optional { is_present, value, .. } => [vec![*is_present], value.terms()].concat(),
            Self::Absent(_) => Vec::new(),
        }
    }
}

impl<'a> Translator<'a> {
    pub(super) fn is_present(&self, value: &Value<'a>) -> Outcome<Term<'a>> {
        match value {
            Value::Optional { is_present, .. } => Ok(*is_present),
            Value::Term(_, Type::Opaque(name)) if self.classes.may_be_absent(name) => {
                self.refuse(format!("a test for the absence of {}", value.describe()))
            }
            _ => Ok(self.terms.truth(value.absence().is_none())),
        }
    }

    pub(super) fn decode(&self, term: Term<'a>, ty: &Type<'a>) -> Value<'a> {
        match ty {
            Type::OneOf(base, _) => self.decode(term, base),
            Type::Tuple(parts) => Value::Items(
                parts
                    .iter()
                    .enumerate()
                    .map(|(at, part)| self.decode(term.project(at), part))
                    .collect(),
            ),
            Type::Optional(inner, absence) => {
                Value::optional(self.is_filled(term), self.decode(term.first(), inner), *absence)
            }
            Type::Absent(absence) => Value::Absent(*absence),
            _ => Value::Term(term, ty.clone()),
        }
    }

    fn is_filled(&self, list: Term<'a>) -> Term<'a> {
        !list.count().equals(self.terms.integer(0))
    }

    pub(super) fn encode(&mut self, value: &Value<'a>, ty: &Type<'a>) -> Outcome<Term<'a>> {
        match (value, ty) {
            // `undefined` must not pass for `null`.
            (_, Type::Optional(inner, declared))
                if let Some(own) = value.absence().filter(|&own| !declared.covers(own)) =>
            {
                let list = self.encode(value, &Type::Optional(inner.clone(), own))?;
                Ok(self.valid_if(list, self.is_present(value)?))
            }
            (Value::Absent(_), Type::Optional(inner, _)) => Ok(self.empty_list(inner)),
            (_, Type::Optional(inner, _)) => {
                let is_present = if let Value::Optional { is_present, .. } = value {
                    *is_present
                } else {
                    self.terms.truth(true)
                };
                let held = self.encode(value.present(), inner)?;
                if let Some((list, _)) = held.as_application()
                    && (list.first(), self.is_filled(list)) == (held, is_present)
                {
                    return Ok(list);
                }
                let (binder, position) = self.parameter("i", &Type::Number(Numeric::Nat));
                Ok(held.over(
                    Quantifier::Each,
                    &[binder],
                    position.equals(self.terms.integer(1)).and(is_present),
                ))
            }
            (Value::Optional { is_present, value, .. }, _) => {
                self.encode(value, ty).map(|held| self.valid_if(held, *is_present))
            }
            (Value::Items(items), Type::Tuple(parts))
                if items.len() == parts.len() && parts.len() > 1 =>
            {
                let parts: Vec<_> = items
                    .iter()
                    .zip(parts)
                    .map(|(item, part)| self.encode(item, part))
                    .try_collect()?;
                Ok(self.terms.tuple(&parts))
            }
            (Value::Items(items), Type::Array(element)) => self.array_of(items, element),
            (Value::Term(term, own), _) if own.fits(ty) => Ok(*term),
            (Value::Term(_, own), _) if own.fits(&ty.widened(Numeric::Real)) => Err(self
                .refusal("a fraction where a whole number is kept")
                .help("pass `--numeric-type Real`")),
            _ => self.refuse(format!("{} as a `{}`", value.describe(), ty.word())),
        }
    }

    /// As one term, of the declared type if it has that, and otherwise of its own.
    pub(super) fn settle(
        &mut self,
        value: &Value<'a>,
        declared: Option<&Type<'a>>,
    ) -> Outcome<(Term<'a>, Type<'a>)> {
        let widths = [Numeric::Int, Numeric::Real].into_iter();
        for ty in widths.filter_map(|least| Some(declared?.widened(least))) {
            if let Ok(term) = self.encode(value, &ty) {
                return Ok((term, ty));
            }
        }
        let ty =
            value.ty().ok_or_else(|| self.refusal("an object literal here"))?.widened(Numeric::Int);
        let ty = match ty {
            Type::Tuple(parts) if parts.len() == 1 => Type::Array(parts[0].clone().into()),
            _ => ty,
        };
        Ok((self.encode(value, &ty)?, ty))
    }

    /// What TypeScript's type says of a term, and Pantagruel's does not.
    pub(super) fn well_formed(&mut self, term: Term<'a>, ty: &Type<'a>) -> Term<'a> {
        let (own, element) = match ty {
            Type::OneOf(_, literals) => {
                return self.terms.any(literals.iter().map(|&it| term.equals(it)));
            }
            Type::Tuple(parts) => {
                let each = parts
                    .iter()
                    .enumerate()
                    .map(|(at, part)| self.well_formed(term.project(at), part))
                    .collect_vec();
                return self.terms.all(each);
            }
            // Only a list that is indexed somewhere is a sequence, and may repeat elements.
            Type::Array(element) => (
                (!self.is_filled(term)).or(term.first().binary(BinaryOp::Equal, term.first())),
                element,
            ),
            Type::Optional(element, _) => {
                (term.count().compare(BinaryOp::LessEqual, self.terms.integer(1)), element)
            }
            Type::Set(element) => (self.terms.truth(true), element),
            _ => return self.terms.truth(true),
        };
        if !matches!(
            **element,
            Type::OneOf(..) | Type::Tuple(_) | Type::Array(_) | Type::Optional(..) | Type::Set(_)
        ) {
            return own;
        }
        let (name, member) = self.variable("item", element);
        own.and(self.well_formed(member, element).for_all(&[self.terms.member(&name, term)]))
    }

    /// `yes` if the test holds, and otherwise `no`.
    pub(super) fn choose(
        &mut self,
        test: Term<'a>,
        yes: &Value<'a>,
        no: &Value<'a>,
    ) -> Outcome<Value<'a>> {
        use Value::{Absent, Items, Record, Term};
        Ok(match (yes, no) {
            _ if yes == no || test.is(true) => yes.clone(),
            _ if test.is(false) => no.clone(),
            _ if let Some(absence) =
                yes.absence().into_iter().chain(no.absence()).reduce(Absence::join) =>
            {
                let is_present = test.choose(self.is_present(yes)?, self.is_present(no)?);
                let value = match (yes, no) {
                    (Absent(_), only) | (only, Absent(_)) => only.present().clone(),
                    _ => self.choose(test, yes.present(), no.present())?,
                };
                Value::optional(is_present, value, absence)
            }
            (Items(a), Items(b)) if a.len() == b.len() => {
                Items(a.iter().zip(b).map(|(a, b)| self.choose(test, a, b)).try_collect()?)
            }
            (Record(..), _) | (_, Record(..)) => self.choose_record(test, yes, no)?,
            _ => {
                let ty = yes.ty().zip(no.ty()).and_then(|(a, b)| a.join(&b));
                let ty = ty.ok_or_else(|| {
                    self.refusal(format!(
                        "a choice between {} and {}",
                        yes.describe(),
                        no.describe()
                    ))
                })?;
                let (yes, no) = (self.encode(yes, &ty)?, self.encode(no, &ty)?);
                let factored = match ty {
                    Type::Number(_) => test.choose_sum(yes, no, self.terms.integer(0)),
                    Type::String => test.choose_sum(yes, no, self.terms.text("")),
                    _ => None,
                };
                Term(factored.unwrap_or_else(|| test.choose(yes, no)), ty)
            }
        })
    }
}
