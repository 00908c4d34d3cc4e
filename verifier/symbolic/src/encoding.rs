//! Which encoding a model's questions start with.

use pant_model::{Model, Node, RuleId, Sort};

use crate::{Encoding, MAX_GROUNDING};

const MAX_GROUND_CELLS: u64 = 50_000;

impl Encoding {
    /// Quantifiers are kept from the start if an invariant, which nearly every question assumes,
    /// is plainly too large to ground, or reads a rule so wide that an SMT solver would do better.
    pub fn suited_to(model: &Model, may_ground: bool, has_smt: impl FnOnce() -> bool) -> Self {
        let is_wide = |&rule: &RuleId| {
            let mut params = model.param_sorts(rule);
            params.all(|sort| matches!(model.sorts[sort], Sort::Domain(_)))
                && model.cell_count(rule) > Some(MAX_GROUND_CELLS)
        };
        let has_wide = model.invariants.iter().flat_map(|each| &each.reads).any(is_wide);
        let mut ground_domains = may_ground && !(has_wide && has_smt());
        for invariant in &model.invariants {
            if let Node::Fold { binders, .. } = &model.nodes[invariant.statement.node] {
                let over_domains = binders
                    .iter()
                    .filter_map(|binder| binder.var())
                    .all(|var| matches!(model.sorts[model.nodes.vars[var].sort], Sort::Domain(_)));
                ground_domains &=
                    !over_domains || model.combinations(binders) <= MAX_GROUNDING as u64;
            }
        }
        Encoding { ground_domains, ..Encoding::default() }
    }
}
