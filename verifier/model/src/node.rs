//! The core language. Guards are attached, head parameters are bound, overrides and whole-rule
//! equations are spelt out, and each unspecified value is a rule that nothing constrains.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use pant_ir::ExprId;

use crate::{RuleId, SortId, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);
entity_impl!(NodeId, "node");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CoreVarId(u32);
entity_impl!(CoreVarId, "var");

#[derive(Clone, Debug)]
pub struct CoreVar {
    pub name: String,
    pub sort: SortId,
}

/// Numbers of different sorts mix freely, so there are no conversions.
#[derive(Clone, Debug)]
pub enum Node {
    Constant(Value),
    Var(CoreVarId),
    /// A cell of this state, or of the next.
    Apply {
        rule: RuleId,
        next: bool,
        args: Box<[NodeId]>,
    },
    Not(NodeId),
    And(Box<[NodeId]>),
    Or(Box<[NodeId]>),
    Implies(NodeId, NodeId),
    Compare(Comparison, NodeId, NodeId),
    Arithmetic(Arithmetic, NodeId, NodeId),
    /// `by_zero` is applied to the dividend.
    Divide {
        dividend: NodeId,
        divisor: NodeId,
        euclidean: bool,
        by_zero: Option<RuleId>,
    },
    Concat(NodeId, NodeId),
    Tuple(Box<[NodeId]>),
    /// A value on one side of a sum. No specification can write this, but a lemma may need it.
    Inject(u32, NodeId),
    /// Counts from 0.
    Project(NodeId, usize),
    /// The list of all values of a sort.
    Elements(SortId),
    /// The set of some values and the members of some sets.
    Union {
        values: Box<[NodeId]>,
        sets: Box<[NodeId]>,
    },
    Count(NodeId),
    /// `missing` is applied to the list and the key.
    Lookup {
        kind: Lookup,
        list: NodeId,
        key: NodeId,
        missing: RuleId,
    },
    /// `gap` is applied to the consequences. It is absent when the last test is `true`.
    Cond {
        arms: Box<[(NodeId, NodeId)]>,
        gap: Option<RuleId>,
    },
    Fold {
        kind: Fold,
        binders: Box<[CoreBinder]>,
        body: NodeId,
    },
    Let {
        bindings: Box<[(CoreVarId, NodeId)]>,
        body: NodeId,
    },
    InRange(NodeId, SortId),
    /// Something that has no meaning yet, and why. Whatever depends on it is undecided.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    /// Equality that is written `<->`.
    Iff,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    Subset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Index,
    Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Some,
    Each,
    Sum,
    Product,
    /// `empty` is the value when there is no binding.
    Extremum {
        least: bool,
        empty: RuleId,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum CoreBinder {
    /// Ranges over the variable's sort.
    Over(CoreVarId),
    In(CoreVarId, NodeId),
    Filter(NodeId),
    /// A filter that a guarded rule brought with it.
    Guard(NodeId),
}

impl CoreBinder {
    pub fn var(self) -> Option<CoreVarId> {
        match self {
            CoreBinder::Over(var) | CoreBinder::In(var, _) => Some(var),
            CoreBinder::Filter(_) | CoreBinder::Guard(_) => None,
        }
    }

    pub fn node(self) -> Option<NodeId> {
        match self {
            CoreBinder::Over(_) => None,
            CoreBinder::In(_, node) | CoreBinder::Filter(node) | CoreBinder::Guard(node) => {
                Some(node)
            }
        }
    }
}

impl Node {
    /// The rule that gives its value where its operation is undefined, if it can be.
    pub fn unspecified(&self) -> Option<RuleId> {
        match *self {
            Node::Divide { by_zero: rule, .. } | Node::Cond { gap: rule, .. } => rule,
            Node::Lookup { missing: rule, .. }
            | Node::Fold { kind: Fold::Extremum { empty: rule, .. }, .. } => Some(rule),
            _ => None,
        }
    }

    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        match self {
            Node::Constant(_) | Node::Var(_) | Node::Elements(_) | Node::Unsupported(_) => {}
            Node::Not(a)
            | Node::Inject(_, a)
            | Node::Project(a, _)
            | Node::Count(a)
            | Node::InRange(a, _) => visit(*a),
            Node::Implies(a, b)
            | Node::Compare(_, a, b)
            | Node::Arithmetic(_, a, b)
            | Node::Concat(a, b)
            | Node::Divide { dividend: a, divisor: b, .. }
            | Node::Lookup { list: a, key: b, .. } => [*a, *b].into_iter().for_each(visit),
            Node::Apply { args: all, .. } | Node::And(all) | Node::Or(all) | Node::Tuple(all) => {
                all.iter().copied().for_each(visit);
            }
            Node::Union { values, sets } => values.iter().chain(sets).copied().for_each(visit),
            Node::Cond { arms, .. } => arms.iter().flat_map(|&(a, b)| [a, b]).for_each(visit),
            Node::Fold { binders, body, .. } => {
                binders.iter().filter_map(|binder| binder.node()).chain([*body]).for_each(visit);
            }
            Node::Let { bindings, body } => {
                bindings.iter().map(|&(_, value)| value).chain([*body]).for_each(visit);
            }
        }
    }
}

#[derive(Clone, Debug)]
struct NodeEntry {
    node: Node,
    sort: SortId,
    origin: Option<ExprId>,
}

/// The arena of nodes and their variables. A node may have several parents.
#[derive(Clone, Debug, Default)]
pub struct Nodes {
    entries: PrimaryMap<NodeId, NodeEntry>,
    pub vars: PrimaryMap<CoreVarId, CoreVar>,
}

impl Index<NodeId> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.entries[id].node
    }
}

impl Nodes {
    pub fn sort(&self, node: NodeId) -> SortId {
        self.entries[node].sort
    }

    /// The expression that a node was written as.
    pub fn origin(&self, node: NodeId) -> Option<ExprId> {
        self.entries[node].origin
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.entries.keys()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.entries.values().map(|entry| &entry.node)
    }

    /// Calls `visit` once on `root` and on each node under it.
    pub fn walk(&self, root: NodeId, mut visit: impl FnMut(&Node)) {
        self.descendants([root]).into_iter().for_each(|node| visit(&self[node]));
    }

    /// The roots and each node under them, once.
    pub fn descendants(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let (mut seen, mut found) = (rustc_hash::FxHashSet::default(), Vec::new());
        let mut stack = Vec::from_iter(roots.into_iter().filter(|&root| seen.insert(root)));
        while let Some(node) = stack.pop() {
            found.push(node);
            self[node].for_each_child(|child| stack.extend(seen.insert(child).then_some(child)));
        }
        found
    }

    /// Whether two nodes plainly name the same value.
    pub(crate) fn same(&self, a: NodeId, b: NodeId) -> bool {
        match (&self[a], &self[b]) {
            _ if a == b => true,
            (Node::Var(a), Node::Var(b)) => a == b,
            (Node::Constant(a), Node::Constant(b)) => a == b,
            (Node::Project(a, i), Node::Project(b, j)) => i == j && self.same(*a, *b),
            (Node::Apply { rule, next, args }, Node::Apply { rule: r, next: n, args: others }) => {
                (rule, next) == (r, n) && args.iter().zip(others).all(|(&a, &b)| self.same(a, b))
            }
            _ => false,
        }
    }

    pub fn mentions(&self, root: NodeId, test: impl Fn(CoreVarId) -> bool) -> bool {
        let mut found = false;
        self.walk(root, |node| found |= matches!(*node, Node::Var(var) if test(var)));
        found
    }

    /// The operands of `node` if it is a conjunction, however nested; otherwise itself.
    pub fn conjuncts(&self, node: NodeId) -> Vec<NodeId> {
        match &self[node] {
            Node::And(parts) => parts.iter().flat_map(|&part| self.conjuncts(part)).collect(),
            _ => vec![node],
        }
    }

    /// The propositions that a binding must satisfy to matter to a fold.
    pub fn conditions(&self, kind: Fold, binders: &[CoreBinder], body: NodeId) -> Vec<NodeId> {
        let filters = binders
            .iter()
            .filter(|binder| binder.var().is_none())
            .filter_map(|binder| binder.node());
        let in_body = match (kind, &self[body]) {
            (Fold::All, &Node::Implies(antecedent, _)) => Some(antecedent),
            (Fold::Some, _) => Some(body),
            _ => None,
        };
        filters.chain(in_body).flat_map(|node| self.conjuncts(node)).collect()
    }

    pub fn is_var(&self, node: NodeId, var: CoreVarId) -> bool {
        matches!(self[node], Node::Var(own) if own == var)
    }

    pub fn is_true(&self, node: NodeId) -> bool {
        matches!(self[node], Node::Constant(Value::Bool(true)))
    }

    pub fn add(&mut self, node: Node, sort: SortId) -> NodeId {
        self.entries.push(NodeEntry { node, sort, origin: None })
    }

    pub(crate) fn set_origin(&mut self, node: NodeId, origin: ExprId) {
        self.entries[node].origin.get_or_insert(origin);
    }

    pub fn new_var(&mut self, name: impl Into<String>, sort: SortId) -> CoreVarId {
        self.vars.push(CoreVar { name: name.into(), sort })
    }

    pub fn var(&mut self, var: CoreVarId) -> NodeId {
        self.add(Node::Var(var), self.vars[var].sort)
    }

    pub fn proposition(&mut self, node: Node) -> NodeId {
        self.add(node, SortId::BOOL)
    }

    pub fn truth(&mut self, truth: bool) -> NodeId {
        self.proposition(Node::Constant(Value::Bool(truth)))
    }

    pub fn not(&mut self, operand: NodeId) -> NodeId {
        self.proposition(Node::Not(operand))
    }

    pub fn and(&mut self, parts: Vec<NodeId>) -> NodeId {
        match parts[..] {
            [] => self.truth(true),
            [only] => only,
            _ => self.proposition(Node::And(parts.into())),
        }
    }

    pub fn or(&mut self, parts: Vec<NodeId>) -> NodeId {
        match parts[..] {
            [] => self.truth(false),
            [only] => only,
            _ => self.proposition(Node::Or(parts.into())),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, left: NodeId, right: NodeId) -> NodeId {
        self.proposition(Node::Compare(comparison, left, right))
    }

    pub fn all(&mut self, binders: Vec<CoreBinder>, body: NodeId) -> NodeId {
        if binders.is_empty() {
            return body;
        }
        self.proposition(Node::Fold { kind: Fold::All, binders: binders.into(), body })
    }

    pub fn some(&mut self, binders: Vec<CoreBinder>, body: NodeId) -> NodeId {
        self.proposition(Node::Fold { kind: Fold::Some, binders: binders.into(), body })
    }

    /// The condition under which each arm is the one taken, as a list of filters.
    pub(crate) fn arm_paths(&mut self, arms: &[(NodeId, NodeId)]) -> Vec<[CoreBinder; 2]> {
        let mut reached = self.truth(true);
        let paths = arms.iter().map(|&(test, _)| {
            let path = [CoreBinder::Filter(reached), CoreBinder::Filter(test)];
            let failed = self.not(test);
            reached = self.and(vec![reached, failed]);
            path
        });
        paths.collect()
    }
}
