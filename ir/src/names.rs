//! Interned text.

use std::hash::BuildHasherDefault;
use std::ops::Index;

use rustc_hash::FxHasher;

use crate::Span;

/// A name, label or literal, interned in [`Names`].
pub type Symbol = lasso::Spur;

/// A name and the place where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

/// A name with its optional `MODULE::` qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub qualifier: Option<Symbol>,
    pub name: Symbol,
}

#[derive(Clone, Debug)]
pub struct Names(lasso::Rodeo<Symbol, BuildHasherDefault<FxHasher>>);

impl Default for Names {
    fn default() -> Self {
        Self(lasso::Rodeo::with_hasher(BuildHasherDefault::default()))
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.0.get_or_intern(text)
    }

    /// Like indexing, for a symbol that may come from another table.
    pub fn get(&self, symbol: Symbol) -> Option<&str> {
        self.0.try_resolve(&symbol)
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.0.get(text)
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        self.0.resolve(&symbol)
    }
}
