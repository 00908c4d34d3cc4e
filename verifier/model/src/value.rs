//! Concrete values.

use std::sync::Arc;

use crate::Number;

/// A value does not know its sort: the same element stands for itself in any domain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Number(Number),
    Text(Arc<String>),
    /// A position in a domain.
    Element(u32),
    /// The `Nothing` side of a sum.
    Absent,
    Tuple(Arc<[Value]>),
    /// The side of a sum, and what it holds.
    Variant(u32, Arc<Value>),
    /// A sequence, or the members of a set in ascending order.
    List(Arc<[Value]>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Arc::new(text.into()))
    }

    pub fn set(mut members: Vec<Value>) -> Self {
        members.sort_unstable();
        members.dedup();
        Self::List(members.into())
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The components of a tuple or the elements of a list.
    pub fn parts(&self) -> &[Value] {
        if let Self::Tuple(parts) | Self::List(parts) = self { parts } else { &[] }
    }
}
