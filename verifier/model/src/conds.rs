//! States that each written `cond` has a true arm wherever it is reached.

use pant_ir::{Expr, ExprId, Program};
use rustc_hash::FxHashSet;

use crate::{CoreBinder, Node, NodeId, Nodes};

/// Each `cond` under `root` in source order, with the proposition that it is exhaustive.
/// `path` binds the variables of `root`.
pub(crate) fn exhaustiveness(
    program: &Program,
    nodes: &mut Nodes,
    root: NodeId,
    path: Vec<CoreBinder>,
) -> Vec<(ExprId, NodeId)> {
    let mut search =
        CondFinder { program, nodes, path, seen: FxHashSet::default(), found: Vec::new() };
    search.visit(root);
    search.found.sort_by_key(|&(expr, _)| program.span(expr));
    search.found
}

struct CondFinder<'a> {
    program: &'a Program,
    nodes: &'a mut Nodes,
    path: Vec<CoreBinder>,
    seen: FxHashSet<NodeId>,
    found: Vec<(ExprId, NodeId)>,
}

impl CondFinder<'_> {
    fn visit(&mut self, node: NodeId) {
        if !self.seen.insert(node) {
            return;
        }
        let depth = self.path.len();
        match self.nodes[node].clone() {
            Node::Cond { arms, .. } => {
                let written = |expr: &ExprId| matches!(self.program[*expr], Expr::Cond(_));
                if let Some(expr) = self.nodes.origin(node).filter(written) {
                    let some_arm = self.nodes.or(arms.iter().map(|&(test, _)| test).collect());
                    self.found.push((expr, self.nodes.all(self.path.clone(), some_arm)));
                }
                for (&(test, consequence), steps) in arms.iter().zip(self.nodes.arm_paths(&arms)) {
                    self.path.truncate(depth);
                    for (step, part) in steps.into_iter().zip([test, consequence]) {
                        self.path.push(step);
                        self.visit(part);
                    }
                }
            }
            Node::Implies(antecedent, consequent) => {
                self.visit(antecedent);
                self.path.push(CoreBinder::Filter(antecedent));
                self.visit(consequent);
            }
            Node::Fold { binders, body, .. } => {
                for binder in binders {
                    // An attached guard is a copy, whose conds are found where it is written.
                    if let CoreBinder::In(_, node) | CoreBinder::Filter(node) = binder {
                        self.visit(node);
                    }
                    self.path.push(binder);
                }
                self.visit(body);
            }
            other => other.for_each_child(|child| self.visit(child)),
        }
        self.path.truncate(depth);
    }
}
