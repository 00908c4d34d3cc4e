//! The places in a statement where an equation can assign a cell.

use crate::{Comparison, CoreBinder, Fold, Node, NodeId, Nodes};

/// A proposition that stands positively in a statement, and is no conjunction.
pub(crate) struct PositiveOccurrence {
    /// The binders and conditions that lead to it.
    pub path: Vec<CoreBinder>,
    pub node: NodeId,
    pub force: Force,
}

/// What the statement asks of a position that is reached, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Force {
    /// It must hold. The statement is the conjunction of such positions.
    Required,
    /// It must hold, as part of a `cond` that is required whole because it may have no true arm.
    Implied,
    /// It is one of several ways to satisfy the statement.
    Optional,
}

pub(crate) fn positions(nodes: &mut Nodes, statement: NodeId) -> Vec<PositiveOccurrence> {
    let mut walk = PositionWalk { nodes, path: Vec::new(), found: Vec::new() };
    walk.visit(statement, true, Force::Required);
    walk.found
}

struct PositionWalk<'a> {
    nodes: &'a mut Nodes,
    path: Vec<CoreBinder>,
    found: Vec<PositiveOccurrence>,
}

impl PositionWalk<'_> {
    /// `truth` is the value of `node` that helps the statement to hold.
    fn visit(&mut self, node: NodeId, truth: bool, force: Force) {
        let (depth, shape) = (self.path.len(), self.nodes[node].clone());
        let inner = match shape {
            _ if !truth => Force::Optional,
            Node::And(_) | Node::Implies(..) | Node::Fold { kind: Fold::All, .. } => force,
            Node::Cond { gap: None, .. } => force,
            Node::Cond { .. } => force.max(Force::Implied),
            _ => {
                self.note(node, force);
                Force::Optional
            }
        };
        match shape {
            Node::And(parts) | Node::Or(parts) => {
                parts.iter().for_each(|&part| self.visit(part, truth, inner));
            }
            Node::Not(operand) => self.visit(operand, !truth, inner),
            Node::Fold { kind: Fold::All | Fold::Some, binders, body } => {
                self.path.extend(binders);
                self.visit(body, truth, inner);
            }
            Node::Implies(antecedent, consequent) => {
                self.visit(antecedent, !truth, Force::Optional);
                self.path.push(CoreBinder::Filter(antecedent));
                self.visit(consequent, truth, inner);
            }
            Node::Cond { arms, gap } => {
                for (&(_, consequence), steps) in arms.iter().zip(self.nodes.arm_paths(&arms)) {
                    self.path.extend(steps);
                    self.visit(consequence, truth, inner);
                    self.path.truncate(depth);
                }
                if truth && gap.is_some() {
                    self.note(node, force);
                }
            }
            Node::Compare(Comparison::NotEqual, left, right) if !truth => {
                let equation = self.nodes.compare(Comparison::Equal, left, right);
                self.note(equation, inner);
            }
            _ => {}
        }
        self.path.truncate(depth);
    }

    fn note(&mut self, node: NodeId, force: Force) {
        self.found.push(PositiveOccurrence { path: self.path.clone(), node, force });
    }
}
