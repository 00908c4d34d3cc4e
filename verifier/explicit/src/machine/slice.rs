//! Visits only some bindings of a fold.

use pant_eval::{Evaluator, Stuck};
use pant_model::{CoreBinder, CoreVarId, Fold, Model, Node, NodeId, Nodes, Value};
use smallvec::SmallVec;

use super::write_set::passing_values;
use crate::store::Store;

/// The bindings in which some variables have these values.
pub type Slice = SmallVec<[(CoreVarId, Value); 2]>;

pub fn each_in_slice<'m, 's>(
    evaluator: &mut Evaluator<'m, Store<'s>>,
    fold: (Fold, NodeId),
    binders: &[CoreBinder],
    slice: &[(CoreVarId, Value)],
    visit: impl FnMut(&mut Evaluator<'m, Store<'s>>) -> Result<(), Stuck>,
) -> Result<(), Stuck> {
    let Model { sorts, nodes, .. } = evaluator.model;
    let is_possible = slice.iter().all(|(var, value)| {
        sorts.contains(nodes.vars[*var].sort, value)
            && slice.iter().all(|(other, own)| other != var || own == value)
    });
    if !is_possible {
        return Ok(());
    }
    let is_pinned = |var| slice.iter().any(|(own, _)| *own == var);
    let mut others = SmallVec::<[CoreBinder; 4]>::new();
    for &binder in binders.iter().filter(|binder| !binder.var().is_some_and(is_pinned)) {
        others.push(binder);
    }
    // A variable that is left bound is hidden again by whatever fold next binds it.
    slice.iter().for_each(|(var, value)| evaluator.bind(&[*var], std::slice::from_ref(value)));
    evaluator.each_binding(fold, &others, visit)
}

/// What is left to check of a statement once every cell follows its cases.
pub struct Remainder(Vec<Conjunct>);

struct Conjunct {
    node: NodeId,
    /// For a quantifier whose filters pass few values: what gives each slice of those.
    slices: Option<Vec<Vec<(CoreVarId, NodeId)>>>,
}

impl Remainder {
    pub fn new(nodes: &Nodes, residual: NodeId) -> Self {
        let conjuncts = nodes.conjuncts(residual).into_iter().filter(|&node| !nodes.is_true(node));
        let each = conjuncts.map(|node| match &nodes[node] {
            Node::Fold { kind: Fold::All, binders, .. } => {
                Conjunct { node, slices: passing_values(nodes, binders) }
            }
            _ => Conjunct { node, slices: None },
        });
        Self(each.collect())
    }

    pub fn holds(&self, evaluator: &mut Evaluator<'_, Store<'_>>) -> Result<bool, Stuck> {
        let mut otherwise = Ok(true);
        for conjunct in &self.0 {
            match conjunct.holds(evaluator) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                stuck => otherwise = stuck,
            }
        }
        otherwise
    }
}

impl Conjunct {
    fn holds(&self, evaluator: &mut Evaluator<'_, Store<'_>>) -> Result<bool, Stuck> {
        let (Some(slices), &Node::Fold { kind, ref binders, body }) =
            (&self.slices, &evaluator.model.nodes[self.node])
        else {
            return evaluator.holds(self.node);
        };
        let mut all = true;
        for pins in slices {
            let mut slice = Slice::new();
            for &(var, node) in pins {
                slice.push((var, evaluator.value(node)?));
            }
            each_in_slice(evaluator, (kind, body), binders, &slice, |evaluator| {
                evaluator.holds(body).map(|truth| all &= truth)
            })?;
        }
        Ok(all)
    }
}
