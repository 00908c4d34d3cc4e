//! New models that differ a little from an old one. Its identifiers mean the same in them.

use std::sync::Arc;

use crate::{DomainId, Model, NodeId, Nodes, Sorts};

impl Model {
    /// With other sizes for some domains. No constant is then taken to be a particular element.
    pub fn resized(&self, sizes: impl IntoIterator<Item = (DomainId, u32)>) -> Arc<Model> {
        let mut model = self.copy();
        model.pinned.clear();
        sizes.into_iter().for_each(|(domain, size)| model.sorts.domains[domain].size = size);
        Arc::new(model)
    }

    /// With the nodes and sorts that `build` adds.
    pub fn extended<T>(&self, build: impl FnOnce(&mut Nodes, &mut Sorts) -> T) -> (Arc<Model>, T) {
        let mut model = self.copy();
        let built = build(&mut model.nodes, &mut model.sorts);
        (Arc::new(model), built)
    }

    /// With a weaker proposition in place of each invariant that is checked, rather than assumed.
    pub fn narrowed(&self, mut narrow: impl FnMut(&mut Nodes, NodeId) -> NodeId) -> Arc<Model> {
        let mut model = self.copy();
        for invariant in model.invariants.iter_mut().filter(|each| !each.assumed) {
            invariant.statement.node = narrow(&mut model.nodes, invariant.statement.node);
        }
        Arc::new(model)
    }

    fn copy(&self) -> Model {
        Model {
            sorts: self.sorts.clone(),
            nodes: self.nodes.clone(),
            rules: self.rules.clone(),
            actions: self.actions.clone(),
            invariants: self.invariants.clone(),
            definitions: self.definitions.clone(),
            init: self.init.clone(),
            goals: self.goals.clone(),
            conds: self.conds.clone(),
            term: self.term.clone(),
            solved_init: self.solved_init.clone(),
            solved_invariants: self.solved_invariants.clone(),
            pinned: self.pinned.clone(),
        }
    }
}
