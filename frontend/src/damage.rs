//! What errors have left unknown about a module.

use pant_ir::Symbol;
use rustc_hash::FxHashSet;

/// Later passes consult this to keep quiet about whatever only follows from an earlier error.
#[derive(Debug, Default)]
pub(crate) struct Damage {
    /// Types, rules and contexts whose declarations are broken or contradict each other.
    pub names: FxHashSet<Symbol>,
    /// The parameters of declarations that did not parse, each with its chapter.
    pub params: FxHashSet<(usize, Symbol)>,
    /// The chapters whose action did not parse, or that have several.
    pub actions: FxHashSet<usize>,
    /// Rules that were put in an undefined context.
    pub memberships: FxHashSet<Symbol>,
    /// Whether an import failed, which could have supplied any name.
    pub lost_import: bool,
}

impl Damage {
    pub fn may_hide(&self, name: Symbol) -> bool {
        self.lost_import || self.names.contains(&name)
    }

    pub fn inherit(&mut self, import: &Damage) {
        self.names.extend(&import.names);
        self.memberships.extend(&import.memberships);
        self.lost_import |= import.lost_import;
    }
}
