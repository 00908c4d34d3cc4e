//! Where an expression is defined, in Kleene's strong three-valued logic.
//!
//! Every node also has a classical value, which is its three-valued one wherever it is defined.
//! So only the condition needs to be built.

use rustc_hash::FxHashMap;

use crate::{CoreBinder, Fold, Node, NodeId, Nodes};

/// Two conditions, either of which shows a node to be defined. The one that is named for the
/// node's value holds whenever it is. For anything but a connective, they are the same.
#[derive(Clone, Copy)]
struct Conditions {
    if_true: NodeId,
    if_false: NodeId,
}

impl Conditions {
    fn alike(condition: NodeId) -> Self {
        Self { if_true: condition, if_false: condition }
    }

    fn given(self, truth: bool) -> NodeId {
        if truth { self.if_true } else { self.if_false }
    }

    fn negated(self) -> Self {
        Self { if_true: self.if_false, if_false: self.if_true }
    }
}

/// What a fold makes of an undefined instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Instances {
    /// Its binders have left those out, so it is defined.
    Skipped,
    /// It is undefined too, unless another instance decides it.
    Needed,
}

/// Each method gives `None` for a node that is always defined.
pub(crate) struct Definedness<'a> {
    nodes: &'a mut Nodes,
    /// What a node needs beyond its operands being defined.
    needs: Box<dyn Fn(NodeId) -> Option<NodeId> + 'a>,
    instances: Instances,
    known: FxHashMap<NodeId, Option<Conditions>>,
}

impl<'a> Definedness<'a> {
    /// `defined` are nodes that the caller vouches for.
    pub fn new(
        nodes: &'a mut Nodes,
        instances: Instances,
        defined: &[NodeId],
        needs: impl Fn(NodeId) -> Option<NodeId> + 'a,
    ) -> Self {
        let known = defined.iter().map(|&node| (node, None)).collect();
        Self { nodes, needs: Box::new(needs), instances, known }
    }

    /// That the node is defined.
    pub fn whole(&mut self, node: NodeId) -> Option<NodeId> {
        let Conditions { if_true, if_false } = self.partial(node)?;
        Some(if if_true == if_false { if_true } else { self.nodes.or(vec![if_true, if_false]) })
    }

    /// That a proposition is defined, on the supposition that it has this value.
    pub fn given(&mut self, node: NodeId, truth: bool) -> Option<NodeId> {
        self.partial(node).map(|partial| partial.given(truth))
    }

    /// That a proposition is defined and has this value.
    pub fn is(&mut self, node: NodeId, truth: bool) -> NodeId {
        let literal = if truth { node } else { self.nodes.not(node) };
        let parts = self.given(node, truth).into_iter().chain([literal]).collect();
        self.nodes.and(parts)
    }

    /// Guards, and a body under them, which say that a proposition is true or undefined.
    /// Each conjunct gets its own guards, so that an equation in it can still be solved.
    pub fn not_false(&mut self, node: NodeId) -> (Vec<CoreBinder>, NodeId) {
        let Some(partial) = self.partial(node) else { return (Vec::new(), node) };
        let (guards, body) = match self.nodes[node].clone() {
            Node::And(parts) => {
                let parts = parts.iter().map(|&part| {
                    let (guards, body) = self.not_false(part);
                    self.nodes.all(guards, body)
                });
                (Vec::new(), Node::And(parts.collect()))
            }
            Node::Implies(antecedent, consequent) => {
                let first = self.given(antecedent, true).map(CoreBinder::Guard);
                let (guards, consequent) = self.not_false(consequent);
                (first.into_iter().chain(guards).collect(), Node::Implies(antecedent, consequent))
            }
            _ => return (vec![CoreBinder::Guard(partial.if_false)], node),
        };
        let body = self.nodes.proposition(body);
        self.nodes.origin(node).into_iter().for_each(|expr| self.nodes.set_origin(body, expr));
        (guards, body)
    }

    fn partial(&mut self, node: NodeId) -> Option<Conditions> {
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let partial = match self.nodes[node].clone() {
            Node::Not(operand) => self.partial(operand).map(Conditions::negated),
            Node::And(parts) => self.conjunction(parts.iter().map(|&part| (part, true)).collect()),
            Node::Or(parts) => {
                let denials = parts.iter().map(|&part| (part, false)).collect();
                self.conjunction(denials).map(Conditions::negated)
            }
            Node::Implies(a, b) => {
                self.conjunction(vec![(a, true), (b, false)]).map(Conditions::negated)
            }
            Node::Cond { arms, .. } => self.cond(&arms),
            Node::Fold { kind, binders, body } if self.instances == Instances::Needed => {
                self.fold(kind, &binders, body)
            }
            Node::Fold { .. } => (self.needs)(node).map(Conditions::alike),
            strict => {
                let mut conditions = Vec::new();
                strict.for_each_child(|child| conditions.extend(self.whole(child)));
                conditions.extend((self.needs)(node));
                (!conditions.is_empty()).then(|| Conditions::alike(self.nodes.and(conditions)))
            }
        };
        self.known.insert(node, partial);
        partial
    }

    /// For the claim that each proposition has the value beside it.
    fn conjunction(&mut self, literals: Vec<(NodeId, bool)>) -> Option<Conditions> {
        let each: Vec<_> =
            literals.iter().filter_map(|&(node, truth)| self.given(node, truth)).collect();
        if each.is_empty() {
            return None;
        }
        let refutations = literals.iter().map(|&(node, truth)| self.is(node, !truth)).collect();
        Some(Conditions { if_true: self.nodes.and(each), if_false: self.nodes.or(refutations) })
    }

    fn cond(&mut self, arms: &[(NodeId, NodeId)]) -> Option<Conditions> {
        let tests: Vec<_> = arms.iter().map(|&(test, _)| self.whole(test)).collect();
        let values: Vec<_> = arms.iter().map(|&(_, value)| self.partial(value)).collect();
        let last = (0..arms.len()).rfind(|&at| tests[at].is_some() || values[at].is_some())?;
        let (yes, no) = (self.nodes.truth(true), self.nodes.truth(false));
        let mut given = |truth| {
            let mut own = Vec::new();
            for at in 0..=last {
                own.extend(tests[at].map(|defined| (self.nodes.not(defined), no)));
                own.push((arms[at].0, values[at].map_or(yes, |value| value.given(truth))));
            }
            own.push((yes, yes));
            self.nodes.proposition(Node::Cond { arms: own.into(), gap: None })
        };
        let if_true = given(true);
        let are_alike = values.iter().flatten().all(|value| value.if_true == value.if_false);
        Some(Conditions { if_true, if_false: if are_alike { if_true } else { given(false) } })
    }

    fn fold(&mut self, kind: Fold, binders: &[CoreBinder], body: NodeId) -> Option<Conditions> {
        let innermost = self.whole(body);
        let everywhere = binders.iter().rev().fold(innermost, |inner, &binder| {
            let own = binder.node().and_then(|node| self.whole(node));
            let inner = inner.map(|inner| self.nodes.all(vec![binder], inner));
            own.into_iter().chain(inner).reduce(|a, b| self.nodes.and(vec![a, b]))
        })?;
        let decisive = match kind {
            Fold::All | Fold::Some => kind == Fold::Some,
            Fold::Each | Fold::Sum | Fold::Product | Fold::Extremum { .. } => {
                return Some(Conditions::alike(everywhere));
            }
        };
        let (binders, decides) = (self.skipping(binders), self.is(body, decisive));
        let some = Conditions { if_true: self.nodes.some(binders, decides), if_false: everywhere };
        Some(if decisive { some } else { some.negated() })
    }

    /// The binders, with guards that skip each binding in which one of them is undefined.
    pub fn skipping(&mut self, binders: &[CoreBinder]) -> Vec<CoreBinder> {
        let each = binders.iter().flat_map(|&binder| {
            let guard = match binder {
                CoreBinder::Over(_) => None,
                CoreBinder::In(_, list) => self.whole(list),
                CoreBinder::Filter(test) | CoreBinder::Guard(test) => self.given(test, true),
            };
            guard.map(CoreBinder::Guard).into_iter().chain([binder])
        });
        each.collect()
    }
}
