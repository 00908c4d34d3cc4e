//! The variables in scope.

use pant_ir::{Symbol, VarId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) struct Local {
    pub var: VarId,
    pub owner: LocalOwner,
}

/// What binds a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LocalOwner {
    Rule,
    Action,
    Quantifier,
}

#[derive(Default)]
pub(super) struct Locals {
    innermost: FxHashMap<Symbol, Local>,
    /// Each binding in order, with the one that it hides.
    trail: Vec<(Symbol, Option<Local>)>,
}

impl Locals {
    pub fn get(&self, name: Symbol) -> Option<Local> {
        self.innermost.get(&name).copied()
    }

    pub fn bind(&mut self, name: Symbol, local: Local) {
        self.trail.push((name, self.innermost.insert(name, local)));
    }

    pub fn depth(&self) -> usize {
        self.trail.len()
    }

    /// Undoes the bindings made since [`Self::depth`] returned `depth`.
    pub fn unwind(&mut self, depth: usize) {
        for (name, hidden) in self.trail.drain(depth..).rev() {
            match hidden {
                Some(local) => self.innermost.insert(name, local),
                None => self.innermost.remove(&name),
            };
        }
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.trail.iter().map(|&(name, _)| name)
    }
}
