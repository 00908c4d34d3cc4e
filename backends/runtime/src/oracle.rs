//! Puts chosen values in place of the variables that a term quantifies over at its top.

use pant_model::{Comparison, CoreBinder, CoreVar, CoreVarId, Fold, Node, NodeId, Nodes, Value};

/// Gives a value for a variable, or leaves it quantified.
pub type InstanceOracle<'a> = &'a mut dyn FnMut(&CoreVar) -> Option<Value>;

pub type Instance = Vec<(CoreVarId, Value)>;

/// The instance of `node` that the oracle picks. `free` are variables that nothing in it binds.
pub fn instantiate(
    nodes: &mut Nodes,
    node: NodeId,
    free: &[CoreVarId],
    oracle: InstanceOracle<'_>,
    instance: &mut Instance,
) -> NodeId {
    let first = instance.len();
    instance.extend(free.iter().filter_map(|&var| Some((var, oracle(&nodes.vars[var])?))));
    let body = without_chosen(nodes, node, oracle, instance);
    if instance.len() == first {
        return node;
    }
    let bindings = instance[first..].iter().map(|(var, value)| {
        (*var, nodes.add(Node::Constant(value.clone()), nodes.vars[*var].sort))
    });
    let bindings = bindings.collect();
    nodes.add(Node::Let { bindings, body }, nodes.sort(node))
}

/// Each binder whose variable gets a value becomes a test of that value.
fn without_chosen(
    nodes: &mut Nodes,
    node: NodeId,
    oracle: InstanceOracle<'_>,
    instance: &mut Instance,
) -> NodeId {
    let Node::Fold { kind: Fold::All, binders, body } = nodes[node].clone() else { return node };
    let binders = binders.into_iter().map(|binder| {
        let chosen = binder.var().and_then(|var| Some((var, oracle(&nodes.vars[var])?)));
        let Some((var, value)) = chosen else { return binder };
        instance.push((var, value));
        let own = nodes.var(var);
        CoreBinder::Filter(match binder.node() {
            Some(list) => nodes.compare(Comparison::In, own, list),
            None => nodes.proposition(Node::InRange(own, nodes.vars[var].sort)),
        })
    });
    let binders = binders.collect();
    let body = without_chosen(nodes, body, oracle, instance);
    nodes.all(binders, body)
}
