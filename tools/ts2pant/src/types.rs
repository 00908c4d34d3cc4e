//! The types of TypeScript, as far as a translation tells them apart.

use std::rc::Rc;

use itertools::Itertools;
use pant_ir::{TypeExprId, TypeExprKind};

use crate::term::{PantTerm, TermBuilder};

/// From narrowest to widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Numeric {
    #[value(skip)]
    Nat,
    Nat0,
    Int,
    Real,
}

/// What JavaScript has in place of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    Null,
    Undefined,
    Either,
}

impl Absence {
    pub fn covers(self, other: Self) -> bool {
        self.join(other) == self
    }

    pub fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }
}

#[derive(Clone, PartialEq)]
pub enum JsType<'a> {
    Number(Numeric),
    String,
    Bool,
    /// Some literals of a type.
    OneOf(Rc<Self>, Vec<PantTerm<'a>>),
    Array(Rc<Self>),
    Set(Rc<Self>),
    Tuple(Vec<Self>),
    Optional(Rc<Self>, Absence),
    Absent(Absence),
    /// An object or a map, by the name of its domain.
    Object(Rc<str>),
    Opaque(Rc<str>),
    Union(Vec<Self>),
}

impl<'a> JsType<'a> {
    pub const INT: Self = Self::Number(Numeric::Int);

    pub fn or_absent(self, absence: Absence) -> Self {
        match self {
            Self::Optional(inner, own) => Self::Optional(inner, own.join(absence)),
            Self::Absent(own) => Self::Absent(own.join(absence)),
            _ => Self::Optional(self.into(), absence),
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// The types that it is made of.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Array(inner) | Self::Set(inner) | Self::Optional(inner, _) => {
                std::slice::from_ref(inner)
            }
            Self::Tuple(parts) | Self::Union(parts) => parts,
            Self::Number(_)
            | Self::String
            | Self::Bool
            | Self::OneOf(..)
            | Self::Absent(_)
            | Self::Object(_)
            | Self::Opaque(_) => &[],
        }
    }

    /// The types of the arrays, sets and tuples that a value of it is or holds, outermost first.
    pub fn collections(&self) -> Vec<&Self> {
        let own = self.is_collection().then_some(self);
        own.into_iter().chain(self.parts().iter().flat_map(Self::collections)).collect()
    }

    /// Whether one value may have both types. Arrays are covariant and objects structural, so few
    /// types are known to be apart.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_primitive =
            |ty: &Self| matches!(ty, Self::Number(_) | Self::String | Self::Bool | Self::Absent(_));
        match (self, other) {
            (Self::Opaque(_), _) | (_, Self::Opaque(_)) => true,
            (Self::Optional(..) | Self::Absent(_), Self::Optional(..) | Self::Absent(_)) => true,
            (whole @ (Self::Optional(..) | Self::Union(_)), it)
            | (it, whole @ (Self::Optional(..) | Self::Union(_))) => {
                whole.parts().iter().any(|side| side.overlaps(it))
            }
            (Self::OneOf(_, a), Self::OneOf(_, b)) => a.iter().any(|it| b.contains(it)),
            (Self::OneOf(base, _), it) | (it, Self::OneOf(base, _)) => base.overlaps(it),
            // A string has a `length`.
            (Self::Object(_), it) | (it, Self::Object(_)) => {
                !is_primitive(it) || *it == Self::String
            }
            (Self::Array(_) | Self::Tuple(_), Self::Array(_) | Self::Tuple(_))
            | (Self::Set(_), Self::Set(_)) => {
                let pairs = self.parts().iter().cartesian_product(other.parts());
                pairs.clone().next().is_none() || pairs.into_iter().any(|(a, b)| a.overlaps(b))
            }
            _ => {
                is_primitive(self) && std::mem::discriminant(self) == std::mem::discriminant(other)
            }
        }
    }

    pub fn present(&self) -> &Self {
        if let Self::Optional(inner, _) = self { inner } else { self }
    }

    /// With any literal allowed, and no number narrower than `least`.
    pub fn widened(&self, least: Numeric) -> Self {
        let wide = |inner: &Self| inner.widened(least);
        match self {
            Self::Number(own) => Self::Number(least.max(*own)),
            Self::OneOf(base, _) => wide(base),
            Self::Array(element) => Self::Array(wide(element).into()),
            Self::Set(element) => Self::Set(wide(element).into()),
            Self::Optional(inner, absence) => Self::Optional(wide(inner).into(), *absence),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(wide).collect()),
            _ => self.clone(),
        }
    }

    /// A type that holds the values of both, where Pantagruel has one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        let elements = |first: &Self, rest: &[Self]| {
            Some(Self::Array(
                rest.iter().try_fold(first.clone(), |all, next| all.join(next))?.into(),
            ))
        };
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Self::OneOf(base, _), it) | (it, Self::OneOf(base, _)) => base.join(it)?,
            (Self::Number(a), Self::Number(b)) => Self::Number(*a.max(b)),
            (Self::Absent(absence), it) | (it, Self::Absent(absence)) => {
                it.clone().or_absent(*absence)
            }
            (Self::Optional(inner, absence), it) | (it, Self::Optional(inner, absence)) => {
                inner.join(it)?.or_absent(*absence)
            }
            (Self::Array(a), Self::Array(b)) => Self::Array(a.join(b)?.into()),
            (Self::Set(a), Self::Set(b)) => Self::Set(a.join(b)?.into()),
            (Self::Array(element), Self::Tuple(parts))
            | (Self::Tuple(parts), Self::Array(element)) => elements(element, parts)?,
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                Self::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>()?)
            }
            (Self::Tuple(a), Self::Tuple(b)) => {
                elements(a.first().or(b.first())?, &[&a[..], b].concat())?
            }
            _ => return None,
        })
    }

    /// Whether a term of this type can be equated with one of `target`, and lose nothing.
    pub fn fits(&self, target: &Self) -> bool {
        let target = target.widened(Numeric::Int);
        self.join(&target) == Some(target)
    }

    pub fn written(&self, terms: &TermBuilder) -> TypeExprId {
        let each = |parts: &[Self]| parts.iter().map(|part| part.written(terms)).collect();
        terms.written(match self {
            Self::OneOf(base, _) => return base.written(terms),
            Self::Array(inner) | Self::Set(inner) | Self::Optional(inner, _) => {
                TypeExprKind::List(inner.written(terms))
            }
            Self::Tuple(parts) => TypeExprKind::Product(each(parts)),
            Self::Union(parts) => TypeExprKind::Sum(each(parts)),
            _ => TypeExprKind::Name(terms.path(&self.word())),
        })
    }

    /// Its name, or one word that describes it.
    pub fn word(&self) -> String {
        match self {
            Self::Number(numeric) => format!("{numeric:?}"),
            Self::String => "String".into(),
            Self::Bool => "Bool".into(),
            Self::Absent(_) => "Nothing".into(),
            Self::Object(name) | Self::Opaque(name) => name.to_string(),
            Self::OneOf(base, _) => base.word(),
            Self::Array(element) => element.word() + "Array",
            Self::Set(element) => element.word() + "Set",
            Self::Optional(inner, _) => format!("Optional{}", inner.word()),
            Self::Tuple(parts) => parts.iter().map(Self::word).join("And"),
            Self::Union(parts) => parts.iter().map(Self::word).join("Or"),
        }
    }
}
