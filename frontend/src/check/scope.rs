//! The types, rules and contexts that one module can name.

use pant_ir::{ContextId, DeclId, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::damage::Damage;

/// A type, or one overload of a rule.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScopeEntry {
    pub decl: DeclId,
    /// Zero for a type.
    pub arity: u32,
    /// The chapter of a local declaration. Zero for an import, which every chapter sees.
    pub chapter: u32,
    /// Whether another import has a different declaration of this name and arity.
    pub ambiguous: bool,
}

pub(super) type Entries = SmallVec<[ScopeEntry; 1]>;

/// Types and rules share the tables, since their names differ in case.
#[derive(Debug)]
pub(super) struct NameScope {
    local: FxHashMap<Symbol, Entries>,
    imported: FxHashMap<Symbol, Entries>,
    /// Several imports may each supply a context of one name.
    pub contexts: FxHashMap<Symbol, SmallVec<[ContextId; 1]>>,
    pub damage: Damage,
}

impl NameScope {
    pub fn new(damage: Damage) -> Self {
        let (local, imported, contexts) = Default::default();
        Self { local, imported, contexts, damage }
    }

    pub fn import(&mut self, other: &NameScope) {
        for (name, export) in other.all_exports() {
            let entries = self.imported.entry(name).or_default();
            match entries.iter_mut().find(|entry| entry.arity == export.arity) {
                Some(entry) => entry.ambiguous |= entry.decl != export.decl,
                None => entries.push(ScopeEntry { chapter: 0, ..export }),
            }
        }
        for (&name, exported) in &other.contexts {
            if let [context] = exported[..] {
                let contexts = self.contexts.entry(name).or_default();
                if !contexts.contains(&context) {
                    contexts.push(context);
                }
            }
        }
        self.damage.inherit(&other.damage);
    }

    pub fn reserve(&mut self, declarations: usize) {
        self.local.reserve(declarations);
    }

    pub fn declare(&mut self, name: Symbol, decl: DeclId, arity: usize, chapter: usize) {
        let entry =
            ScopeEntry { decl, arity: arity as u32, chapter: chapter as u32, ambiguous: false };
        self.local.entry(name).or_default().push(entry);
    }

    /// The module's own declarations of `name` in any chapter, in source order.
    pub fn local(&self, name: Symbol) -> &[ScopeEntry] {
        self.local.get(&name).map_or(&[], |entries| entries)
    }

    pub fn has(&self, name: Symbol) -> bool {
        self.local.contains_key(&name) || self.imported.contains_key(&name)
    }

    /// What `name` can mean where the chapters up to `horizon` are visible, by rising arity.
    pub fn visible(&self, name: Symbol, horizon: usize) -> Entries {
        let is_visible = |entry: &&ScopeEntry| entry.chapter as usize <= horizon;
        let mut entries: Entries = self.local(name).iter().filter(is_visible).copied().collect();
        entries.extend(self.imported.get(&name).into_iter().flatten().copied());
        if entries.len() > 1 {
            // The sort is stable, so a local declaration stays first and hides the import.
            entries.sort_by_key(|entry| entry.arity);
            entries.dedup_by_key(|entry| entry.arity);
        }
        entries
    }

    pub fn exports(&self, name: Symbol) -> Entries {
        let mut entries = self.visible(name, usize::MAX);
        entries.retain(|entry| !entry.ambiguous);
        entries
    }

    pub fn all_exports(&self) -> impl Iterator<Item = (Symbol, ScopeEntry)> {
        self.names().flat_map(|name| self.exports(name).into_iter().map(move |entry| (name, entry)))
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        let only_imported = self.imported.keys().filter(|name| !self.local.contains_key(name));
        self.local.keys().chain(only_imported).copied()
    }
}
