//! What the workers on one model share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use pant_model::{Model, Node, Property, Sort};
use pant_solvers::{Choice, Tuning};
use pant_terms::Features;

pub struct Job<'a> {
    pub model: &'a Model,
    pub solver: &'a Choice,
    pub tuning: &'a Tuning,
    /// Whether quantifiers over domains are expanded, where that is affordable.
    pub grounds_quantifiers: bool,
    /// A trace has all cells of the rules with no more than this many, and of others those read.
    pub traced_cells: u64,
    /// The ranges and recursions of definitions that some state may break.
    pub(crate) doubtful: OnceLock<Vec<Property>>,
    cancelled: AtomicBool,
}

impl<'a> Job<'a> {
    pub fn new(model: &'a Model, solver: &'a Choice, tuning: &'a Tuning) -> Self {
        Self {
            model,
            solver,
            tuning,
            grounds_quantifiers: true,
            traced_cells: pant_trace::MAX_SHOWN_CELLS,
            doubtful: OnceLock::new(),
            cancelled: AtomicBool::new(false),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// What an SMT solver is likely to be asked about, if one is likely to be needed.
    pub(crate) fn expected_features(&self) -> Option<Features> {
        let Model { sorts, nodes, rules, .. } = self.model;
        let mut features = Features::empty();
        let infinite = |sort| sorts.count(sort).is_none();
        for node in nodes.ids() {
            let sort = nodes.sort(node);
            match &nodes[node] {
                Node::Apply { rule, .. } if self.model.param_sorts(*rule).any(infinite) => {
                    features |= Features::QUANTIFIER
                }
                Node::Apply { rule, .. } if !infinite(rules[*rule].result) => {}
                Node::Apply { .. } | Node::Var(_) if infinite(sort) => {
                    let is_integer = matches!(sorts[sort], Sort::Int { .. });
                    features |=
                        if is_integer { Features::ARITHMETIC } else { Features::QUANTIFIER };
                }
                _ => {}
            }
        }
        (!features.is_empty()).then_some(features)
    }
}
