//! The unknowns that terms are built from.

use std::rc::Rc;

use cranelift_entity::entity_impl;

use crate::Term;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u32);
entity_impl!(SymbolId, "symbol");

/// The sort of a term. Everything richer is taken apart by the grounder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    Bool,
    Int,
    Real,
    String,
}

/// What is known of an integer's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolRole {
    /// Part of a state, for a solver to choose.
    Free,
    /// A quantified variable, or a parameter of a [`Lambda`]. A partial one has only some of the
    /// values of what it stands for.
    Bound { partial: bool },
    /// The witness of an existential claim.
    Skolem,
    /// Has an intended value, which its meaning pins down exactly or only in part.
    Derived { exact: bool },
}

#[derive(Clone, Debug)]
pub struct Lambda {
    pub params: Rc<[SymbolId]>,
    pub body: Term,
}

/// What a solver must be told wherever a symbol is used.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// The symbol's value, perhaps in terms of itself.
    Definition(Lambda),
    /// A proposition about the symbol at these arguments.
    Axiom(Lambda),
}

/// What a symbol is part of. Only an emitter turns this into a name.
#[derive(Clone, Debug, Default)]
pub struct SymbolOrigin {
    pub text: Rc<str>,
    /// The state or step that it belongs to, if it belongs to one.
    pub time: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct SymbolInfo {
    pub origin: SymbolOrigin,
    /// Which piece of its origin it is, such as one element of a domain.
    pub piece: Option<u32>,
    pub params: Rc<[TermKind]>,
    pub kind: TermKind,
    /// Part of the symbol's sort: simplification relies on it, and a quantifier keeps within it.
    pub range: Interval,
    pub role: SymbolRole,
    pub meaning: Option<Meaning>,
    /// For a Boolean: its value when a solver was never asked about it.
    pub true_by_default: bool,
}

impl SymbolInfo {
    pub fn new(origin: SymbolOrigin, kind: TermKind, role: SymbolRole) -> Self {
        let (params, range) = (Rc::default(), Interval::default());
        Self {
            origin,
            piece: None,
            params,
            kind,
            range,
            role,
            meaning: None,
            true_by_default: false,
        }
    }

    pub fn named(text: &str, kind: TermKind, role: SymbolRole) -> Self {
        Self::new(SymbolOrigin { text: text.into(), time: None }, kind, role)
    }
}
