//! What an expression evaluates to, and how that becomes one term and back.

use itertools::Itertools;
use pant_ir::{BinaryOp, Quantifier};

use super::{Absence, Fallible, IndexMap, JsType, Numeric, PantTerm, Rc, Translator};

#[derive(Clone, PartialEq)]
pub enum JsValue<'a> {
    /// Never of an optional, tuple or literal type.
    Term(PantTerm<'a>, JsType<'a>),
    /// A tuple, or an array whose elements are known.
    Items(Vec<Self>),
    /// An object literal. It has no identity, since a finite domain may have no element for it.
    Record(IndexMap<&'a str, Self>, Exactness),
    Optional {
        is_present: PantTerm<'a>,
        value: Rc<Self>,
        absence: Absence,
    },
    Absent(Absence),
}

/// Whether an object literal has only the properties that are known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    Exact,
    /// It was copied from an object, which may have more properties than its type declares.
    Open,
}

impl<'a> JsValue<'a> {
    pub const UNDEFINED: Self = Self::Absent(Absence::Undefined);

    pub fn bool(term: PantTerm<'a>) -> Self {
        Self::Term(term, JsType::Bool)
    }

    pub fn int(term: PantTerm<'a>) -> Self {
        Self::Term(term, JsType::INT)
    }

    pub fn optional(is_present: PantTerm<'a>, value: Self, absence: Absence) -> Self {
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

    pub fn ty(&self) -> Option<JsType<'a>> {
        Some(match self {
            Self::Term(_, ty) => ty.clone(),
            Self::Items(items) => JsType::Tuple(items.iter().map(Self::ty).collect::<Option<_>>()?),
            Self::Record(..) => return None,
            Self::Optional { value, absence, .. } => value.ty()?.or_absent(*absence),
            Self::Absent(absence) => JsType::Absent(*absence),
        })
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.present(), Self::Items(_) | Self::Term(_, JsType::Array(_) | JsType::Set(_)))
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

    pub fn terms(&self) -> Vec<PantTerm<'a>> {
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
    pub(super) fn is_present(&self, value: &JsValue<'a>) -> Fallible<PantTerm<'a>> {
        match value {
            JsValue::Optional { is_present, .. } => Ok(*is_present),
            JsValue::Term(_, JsType::Opaque(name)) if self.classes.may_be_absent(name) => {
                self.refuse(format!("a test for the absence of {}", value.describe()))
            }
            _ => Ok(self.terms.truth(value.absence().is_none())),
        }
    }

    pub(super) fn decode(&self, term: PantTerm<'a>, ty: &JsType<'a>) -> JsValue<'a> {
        match ty {
            JsType::OneOf(base, _) => self.decode(term, base),
            JsType::Tuple(parts) => JsValue::Items(
                parts
                    .iter()
                    .enumerate()
                    .map(|(at, part)| self.decode(term.project(at), part))
                    .collect(),
            ),
            JsType::Optional(inner, absence) => {
                JsValue::optional(self.is_filled(term), self.decode(term.first(), inner), *absence)
            }
            JsType::Absent(absence) => JsValue::Absent(*absence),
            _ => JsValue::Term(term, ty.clone()),
        }
    }

    fn is_filled(&self, list: PantTerm<'a>) -> PantTerm<'a> {
        !list.count().equals(self.terms.integer(0))
    }

    pub(super) fn encode(
        &mut self,
        value: &JsValue<'a>,
        ty: &JsType<'a>,
    ) -> Fallible<PantTerm<'a>> {
        match (value, ty) {
            // `undefined` must not pass for `null`.
            (_, JsType::Optional(inner, declared))
                if let Some(own) = value.absence().filter(|&own| !declared.covers(own)) =>
            {
                let list = self.encode(value, &JsType::Optional(inner.clone(), own))?;
                Ok(self.valid_if(list, self.is_present(value)?))
            }
            (JsValue::Absent(_), JsType::Optional(inner, _)) => Ok(self.empty_list(inner)),
            (_, JsType::Optional(inner, _)) => {
                let is_present = if let JsValue::Optional { is_present, .. } = value {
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
                let (binder, position) = self.parameter("i", &JsType::Number(Numeric::Nat));
                Ok(held.over(
                    Quantifier::Each,
                    &[binder],
                    position.equals(self.terms.integer(1)).and(is_present),
                ))
            }
            (JsValue::Optional { is_present, value, .. }, _) => {
                self.encode(value, ty).map(|held| self.valid_if(held, *is_present))
            }
            (JsValue::Items(items), JsType::Tuple(parts))
                if items.len() == parts.len() && parts.len() > 1 =>
            {
                let parts: Vec<_> = items
                    .iter()
                    .zip(parts)
                    .map(|(item, part)| self.encode(item, part))
                    .try_collect()?;
                Ok(self.terms.tuple(&parts))
            }
            (JsValue::Items(items), JsType::Array(element)) => self.array_of(items, element),
            (JsValue::Term(term, own), _) if own.fits(ty) => Ok(*term),
            (JsValue::Term(_, own), _) if own.fits(&ty.widened(Numeric::Real)) => Err(self
                .refusal("a fraction where a whole number is kept")
                .help("pass `--numeric-type Real`")),
            _ => self.refuse(format!("{} as a `{}`", value.describe(), ty.word())),
        }
    }

    /// As one term, of the declared type if it has that, and otherwise of its own.
    pub(super) fn settle(
        &mut self,
        value: &JsValue<'a>,
        declared: Option<&JsType<'a>>,
    ) -> Fallible<(PantTerm<'a>, JsType<'a>)> {
        let widths = [Numeric::Int, Numeric::Real].into_iter();
        for ty in widths.filter_map(|least| Some(declared?.widened(least))) {
            if let Ok(term) = self.encode(value, &ty) {
                return Ok((term, ty));
            }
        }
        let ty =
            value.ty().ok_or_else(|| self.refusal("an object literal here"))?.widened(Numeric::Int);
        let ty = match ty {
            JsType::Tuple(parts) if parts.len() == 1 => JsType::Array(parts[0].clone().into()),
            _ => ty,
        };
        Ok((self.encode(value, &ty)?, ty))
    }

    /// What TypeScript's type says of a term, and Pantagruel's does not.
    pub(super) fn well_formed(&mut self, term: PantTerm<'a>, ty: &JsType<'a>) -> PantTerm<'a> {
        let (own, element) = match ty {
            JsType::OneOf(_, literals) => {
                return self.terms.any(literals.iter().map(|&it| term.equals(it)));
            }
            JsType::Tuple(parts) => {
                let each = parts
                    .iter()
                    .enumerate()
                    .map(|(at, part)| self.well_formed(term.project(at), part))
                    .collect_vec();
                return self.terms.all(each);
            }
            // Only a list that is indexed somewhere is a sequence, and may repeat elements.
            JsType::Array(element) => (
                (!self.is_filled(term)).or(term.first().binary(BinaryOp::Equal, term.first())),
                element,
            ),
            JsType::Optional(element, _) => {
                (term.count().compare(BinaryOp::LessEqual, self.terms.integer(1)), element)
            }
            JsType::Set(element) => (self.terms.truth(true), element),
            _ => return self.terms.truth(true),
        };
        if !matches!(
            **element,
            JsType::OneOf(..)
                | JsType::Tuple(_)
                | JsType::Array(_)
                | JsType::Optional(..)
                | JsType::Set(_)
        ) {
            return own;
        }
        let (name, member) = self.variable("item", element);
        own.and(self.well_formed(member, element).for_all(&[self.terms.member(&name, term)]))
    }

    /// `yes` if the test holds, and otherwise `no`.
    pub(super) fn choose(
        &mut self,
        test: PantTerm<'a>,
        yes: &JsValue<'a>,
        no: &JsValue<'a>,
    ) -> Fallible<JsValue<'a>> {
        use JsValue::{Absent, Items, Record, Term};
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
                JsValue::optional(is_present, value, absence)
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
                    JsType::Number(_) => test.choose_sum(yes, no, self.terms.integer(0)),
                    JsType::String => test.choose_sum(yes, no, self.terms.text("")),
                    _ => None,
                };
                Term(factored.unwrap_or_else(|| test.choose(yes, no)), ty)
            }
        })
    }
}
