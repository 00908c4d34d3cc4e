//! The next-state cells that an equation can fix, however it is spelt.

use crate::{Arithmetic, Comparison, CoreBinder, Lookup, Model, Node, NodeId, Number};
use crate::{RuleId, RuleSet, Sort, SortId, Value};

/// A next-state cell, or a part of one.
#[derive(Clone)]
pub(crate) struct NextPlace {
    pub rule: RuleId,
    pub args: Box<[NodeId]>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Component(usize),
    /// `missing` is the rule for a position that the sequence does not have.
    Element {
        position: NodeId,
        missing: RuleId,
    },
}

/// What else an equation reads of the next state.
#[derive(Clone)]
pub(crate) enum EquationInput {
    NextPlace(NextPlace),
    AnyCell(RuleId),
}

/// That an equation fixes a place under some conditions, once its inputs are assigned.
pub(crate) struct Fixing {
    /// Where the place is written.
    pub node: NodeId,
    pub place: NextPlace,
    pub conditions: Vec<CoreBinder>,
    pub inputs: Vec<EquationInput>,
}

/// A place that one side of an equation is linear in.
struct LinearOccurrence {
    node: NodeId,
    /// Absent if it is not a numeral. The conditions then say that it is not zero.
    factor: Option<Number>,
    conditions: Vec<CoreBinder>,
}

/// Reads equations for an action that can write some rules.
pub(crate) struct Equations<'a> {
    pub model: &'a mut Model,
    pub writable: &'a RuleSet,
}

impl Equations<'_> {
    pub fn fixings(&mut self, left: NodeId, right: NodeId) -> Vec<Fixing> {
        if let Some(components) = self.components(left, right) {
            return components.into_iter().flat_map(|(a, b)| self.fixings(a, b)).collect();
        }
        let mut all = Vec::new();
        for (side, sign) in [(left, 1i64), (right, -1)] {
            self.occurrences(side, Some(sign.into()), Vec::new(), &mut all);
        }
        let (model, mut fixings) = (&*self.model, Vec::new());
        for LinearOccurrence { node, conditions, .. } in &all {
            let Some(place) = self.place(*node) else { continue };
            let alike: Vec<_> = all.iter().filter(|it| model.nodes.same(it.node, *node)).collect();
            let total = alike.iter().try_fold(Number::ZERO, |sum, it| {
                it.factor.as_ref().filter(|_| it.conditions.is_empty()).map(|own| &sum + own)
            });
            if alike.len() > 1 && total.is_none_or(|total| total.is_zero()) {
                continue;
            }
            // `f' x = e` assigns whatever `e` reads, unless that is just another cell.
            let is_alone = |side, other| side == *node && self.place(other).is_none();
            let mut inputs = Vec::new();
            if alike.len() > 1 || !(is_alone(left, right) || is_alone(right, left)) {
                [left, right].into_iter().for_each(|side| self.inputs(side, *node, &mut inputs));
            }
            fixings.push(Fixing { node: *node, place, conditions: conditions.clone(), inputs });
        }
        fixings
    }

    /// The equations between the components, if a side is a tuple with the next state in it.
    pub fn components(&mut self, left: NodeId, right: NodeId) -> Option<Vec<(NodeId, NodeId)>> {
        let count = [left, right].into_iter().find_map(|side| match &self.model.nodes[side] {
            Node::Tuple(parts) if self.reads_next(side) => Some(parts.len()),
            _ => None,
        })?;
        Some((0..count).map(|at| (self.component(left, at), self.component(right, at))).collect())
    }

    fn component(&mut self, tuple: NodeId, index: usize) -> NodeId {
        let Model { nodes, sorts, .. } = &mut *self.model;
        match (&nodes[tuple], sorts[nodes.sort(tuple)].parts().get(index)) {
            (Node::Tuple(parts), _) => parts[index],
            (_, Some(&sort)) => nodes.add(Node::Project(tuple, index), sort),
            (_, None) => tuple,
        }
    }

    /// Moves all that is added to the one next-state cell of `side` over to `other`.
    pub fn isolated(&mut self, side: NodeId, other: NodeId) -> (NodeId, NodeId) {
        let Node::Arithmetic(op @ (Arithmetic::Add | Arithmetic::Subtract), a, b) =
            self.model.nodes[side]
        else {
            return (side, other);
        };
        let (own, value) = match (op, [a, b, other].map(|node| self.reads_next(node))) {
            (Arithmetic::Add, [true, false, false]) => (a, (Arithmetic::Subtract, other, b)),
            (Arithmetic::Add, [false, true, false]) => (b, (Arithmetic::Subtract, other, a)),
            (_, [true, false, false]) => (a, (Arithmetic::Add, other, b)),
            (_, [false, true, false]) => (b, (Arithmetic::Subtract, a, other)),
            _ => return (side, other),
        };
        let Model { nodes, sorts, .. } = &mut *self.model;
        let mut operands = [value.1, value.2].into_iter().map(|node| nodes.sort(node));
        let sort = operands.find(|&sort| sorts[sort] == Sort::Real).unwrap_or(SortId::INT);
        let value = nodes.add(Node::Arithmetic(value.0, value.1, value.2), sort);
        self.isolated(own, value)
    }

    pub fn place(&self, node: NodeId) -> Option<NextPlace> {
        let (whole, part) = match self.model.nodes[node] {
            Node::Apply { rule, next: true, ref args } if self.writable.contains(&rule) => {
                return Some(NextPlace { rule, args: args.clone(), parts: Vec::new() });
            }
            Node::Project(tuple, index) => (tuple, Part::Component(index)),
            Node::Lookup { kind: Lookup::Index, list, key, missing } => {
                (list, Part::Element { position: key, missing })
            }
            _ => return None,
        };
        let mut place = self.place(whole)?;
        place.parts.push(part);
        Some(place)
    }

    /// The writable rules that a node reads in the next state.
    fn next_rules(&self, root: NodeId) -> Vec<RuleId> {
        let mut primed = Vec::new();
        self.model.nodes.walk(root, |node| {
            if let Node::Apply { rule, next: true, .. } = *node {
                primed.push(rule);
            }
        });
        let mut rules =
            Vec::from_iter(self.model.sources(primed).intersection(self.writable).copied());
        rules.sort_unstable();
        rules
    }

    fn reads_next(&self, node: NodeId) -> bool {
        !self.next_rules(node).is_empty()
    }

    /// The inputs under `node`, other than `own`. Positions and tests choose, and are no inputs.
    fn inputs(&self, node: NodeId, own: NodeId, found: &mut Vec<EquationInput>) {
        match (self.place(node), &self.model.nodes[node]) {
            (Some(_), _) if self.model.nodes.same(node, own) => {}
            (Some(place), _) => found.push(EquationInput::NextPlace(place)),
            (None, Node::Cond { arms, .. }) => {
                let holds_own = |&arm: &NodeId| self.model.nodes.descendants([arm]).contains(&own);
                let consequences = arms.iter().map(|&(_, consequence)| consequence);
                match consequences.clone().find(holds_own) {
                    Some(taken) => self.inputs(taken, own, found),
                    None => consequences.for_each(|each| self.inputs(each, own, found)),
                }
            }
            (None, Node::Fold { .. } | Node::Let { .. } | Node::Apply { .. }) => {
                found.extend(self.next_rules(node).into_iter().map(EquationInput::AnyCell));
            }
            (None, other) => other.for_each_child(|child| self.inputs(child, own, found)),
        }
    }

    fn occurrences(
        &mut self,
        node: NodeId,
        factor: Option<Number>,
        conditions: Vec<CoreBinder>,
        found: &mut Vec<LinearOccurrence>,
    ) {
        let scaled = match self.model.nodes[node].clone() {
            _ if self.place(node).is_some() => {
                return found.push(LinearOccurrence { node, factor, conditions });
            }
            Node::Arithmetic(op @ (Arithmetic::Add | Arithmetic::Subtract), a, b) => {
                self.occurrences(a, factor.clone(), conditions.clone(), found);
                let factor = factor.map(|it| if op == Arithmetic::Add { it } else { -&it });
                return self.occurrences(b, factor, conditions, found);
            }
            Node::Cond { arms, .. } if self.reads_next(node) => {
                for (&(_, consequence), path) in arms.iter().zip(self.model.nodes.arm_paths(&arms))
                {
                    let conditions = [&conditions[..], &path].concat();
                    self.occurrences(consequence, factor.clone(), conditions, found);
                }
                return;
            }
            Node::Arithmetic(Arithmetic::Multiply, a, b) => vec![(a, b, true), (b, a, true)],
            Node::Divide { dividend, divisor, euclidean: false, .. } => {
                vec![(dividend, divisor, false)]
            }
            _ => return,
        };
        for (own, scale, multiplies) in scaled {
            if self.reads_next(own) && !self.reads_next(scale) {
                let nodes = &mut self.model.nodes;
                let numeral = match &nodes[scale] {
                    Node::Constant(Value::Number(it)) if multiplies && !it.is_zero() => Some(it),
                    _ => None,
                };
                let (mut conditions, is_numeral) = (conditions.clone(), numeral.is_some());
                let factor = factor.as_ref().zip(numeral).map(|(a, b)| a * b);
                if !is_numeral {
                    let zero = nodes.add(Node::Constant(Value::Number(Number::ZERO)), SortId::INT);
                    conditions.push(CoreBinder::Filter(nodes.compare(
                        Comparison::NotEqual,
                        scale,
                        zero,
                    )));
                }
                self.occurrences(own, factor, conditions, found);
            }
        }
    }
}
