//! Keeps the value of a quantifier, sum or count up to date from the cells that changed.
//!
//! Each is a total of weights over its bindings: the summands, the members, or the bindings that
//! decide a quantifier. Only a binding that reads a changed cell can have a new weight.

use pant_eval::{Evaluator, Stuck};
use pant_model::{
    CoreBinder, CoreVarId, Fold, Model, Node, NodeId, Nodes, Number, RuleId, RuleKind, Value,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::slice::{Slice, each_in_slice};
use crate::store::{NEXT, NOW, Store};

/// With more changed cells than this, starting afresh is as quick.
const MAX_SLICES: usize = 64;

/// An application of a rule. Each argument that is a variable of the fold is given as that.
type RuleUse = (RuleId, Vec<Option<CoreVarId>>);

pub struct IncrementalAggregate<'m> {
    pub node: NodeId,
    pub kind: Fold,
    binders: &'m [CoreBinder],
    body: NodeId,
    uses: Vec<RuleUse>,
}

impl<'m> IncrementalAggregate<'m> {
    /// The aggregates under the roots, inner ones first.
    pub fn under(model: &'m Model, roots: impl Iterator<Item = NodeId>) -> Vec<Self> {
        let (mut seen, mut pending) = (FxHashSet::default(), roots.collect::<Vec<_>>());
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                model.nodes[node].for_each_child(|child| pending.push(child));
            }
        }
        let mut aggregates: Vec<_> =
            seen.into_iter().filter_map(|node| Self::new(model, node)).collect();
        aggregates.sort_by_key(|aggregate| aggregate.node);
        aggregates
    }

    fn new(model: &'m Model, node: NodeId) -> Option<Self> {
        let nodes = &model.nodes;
        let fold = if let Node::Count(list) = nodes[node] { list } else { node };
        let Node::Fold { kind, ref binders, body } = nodes[fold] else { return None };
        let mut vars = binders.iter().filter_map(|binder| binder.var());
        let is_additive = match kind {
            Fold::All | Fold::Some | Fold::Sum => true,
            // Otherwise two bindings could give the same member.
            Fold::Each => {
                fold != node
                    && vars.next().is_some_and(|var| nodes.is_var(body, var))
                    && vars.next().is_none()
            }
            Fold::Product | Fold::Extremum { .. } => false,
        };
        if !is_additive || !is_closed(nodes, fold) {
            return None;
        }
        let listed = binders.iter().filter_map(|&binder| match binder {
            CoreBinder::Over(var) => Some((var, var)),
            CoreBinder::In(..) | CoreBinder::Filter(_) | CoreBinder::Guard(_) => None,
        });
        let mut uses = Vec::new();
        find_uses(model, fold, &listed.collect::<Vec<_>>(), &mut uses);
        Some(Self { node, kind, binders, body, uses })
    }

    pub fn is_affected(&self, store: &Store<'_>) -> bool {
        self.uses.iter().any(|&(rule, _)| store.has_changed(rule))
    }

    /// The total in the next state.
    pub fn recount(&self, evaluator: &mut Evaluator<'_, Store<'_>>) -> Result<Number, Stuck> {
        let store = &evaluator.world;
        let Some((mut total, slices)) =
            store.total(self.node, NOW).cloned().zip(self.slices(evaluator))
        else {
            return self.weigh(evaluator.at(NEXT), &[], &[]);
        };
        let weighed_nothing = total.is_zero() && self.kind != Fold::Sum;
        for (index, slice) in slices.iter().enumerate() {
            total = &total + &self.weigh(evaluator.at(NEXT), slice, &slices[..index])?;
            if !weighed_nothing {
                total = &total - &self.weigh(evaluator.at(NOW), slice, &slices[..index])?;
            }
        }
        Ok(total)
    }

    /// The bindings that may read a changed cell, unless that may be all of them.
    fn slices(&self, evaluator: &Evaluator<'_, Store<'_>>) -> Option<SmallVec<[Slice; 4]>> {
        let mut slices = SmallVec::<[Slice; 4]>::new();
        for (rule, vars) in &self.uses {
            if evaluator.world.default_changed(*rule) {
                return None;
            }
            for (args, _) in evaluator.world.changed(*rule) {
                let pins =
                    vars.iter().zip(args).filter_map(|(var, arg)| Some(((*var)?, arg.clone())));
                let slice: Slice = pins.collect();
                if slice.is_empty() || slices.len() == MAX_SLICES {
                    return None;
                }
                if !slices.contains(&slice) {
                    slices.push(slice);
                }
            }
        }
        Some(slices)
    }

    /// The weight of the bindings in a slice that are in none of the `earlier` ones.
    fn weigh(
        &self,
        evaluator: &mut Evaluator<'_, Store<'_>>,
        slice: &[(CoreVarId, Value)],
        earlier: &[Slice],
    ) -> Result<Number, Stuck> {
        let mut total = Number::ZERO;
        each_in_slice(evaluator, (self.kind, self.body), self.binders, slice, |evaluator| {
            let is_in = |slice: &Slice| {
                slice.iter().all(|(var, value)| evaluator.bound(*var) == Some(value))
            };
            if !earlier.iter().any(is_in) {
                total = &total + &self.weight(evaluator)?;
            }
            Ok(())
        })?;
        Ok(total)
    }

    fn weight(&self, evaluator: &mut Evaluator<'_, Store<'_>>) -> Result<Number, Stuck> {
        Ok(match self.kind {
            Fold::Sum => evaluator.number(self.body)?,
            Fold::All | Fold::Some => {
                i64::from(evaluator.holds(self.body)? == (self.kind == Fold::Some)).into()
            }
            Fold::Each | Fold::Product | Fold::Extremum { .. } => Number::ONE,
        })
    }
}

fn is_closed(nodes: &Nodes, root: NodeId) -> bool {
    let mut bound = FxHashSet::default();
    nodes.walk(root, |node| match node {
        Node::Fold { binders, .. } => {
            bound.extend(binders.iter().filter_map(|binder| binder.var()))
        }
        Node::Let { bindings, .. } => bound.extend(bindings.iter().map(|&(var, _)| var)),
        _ => {}
    });
    !nodes.mentions(root, |var| !bound.contains(&var))
}

/// `aliases` pairs each variable that stands for one of the fold's with that one.
fn find_uses(
    model: &Model,
    root: NodeId,
    aliases: &[(CoreVarId, CoreVarId)],
    found: &mut Vec<RuleUse>,
) {
    model.nodes.walk(root, |node| {
        let Node::Apply { rule, ref args, .. } = *node else { return };
        let alias = |&arg: &NodeId| aliases.iter().find(|(own, _)| model.nodes.is_var(arg, *own));
        let own: RuleUse = (rule, args.iter().map(|arg| alias(arg).map(|&(_, var)| var)).collect());
        if found.contains(&own) {
            return;
        }
        found.push(own.clone());
        match &model.rules[rule].kind {
            RuleKind::Defined { case, .. } => {
                let passed = case.params.iter().zip(own.1);
                let aliases: Vec<_> =
                    passed.filter_map(|(&param, var)| Some((param, var?))).collect();
                [case.when, case.value]
                    .into_iter()
                    .for_each(|root| find_uses(model, root, &aliases, found));
            }
            RuleKind::Closure { .. } => {
                found.extend(model.sources([rule]).into_iter().map(|source| (source, Vec::new())));
            }
            RuleKind::Free | RuleKind::Unspecified => {}
        }
    });
}
