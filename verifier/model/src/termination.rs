//! Recognises recursive definitions that terminate, and so have exactly one solution.

use crate::{Arithmetic, Comparison, CoreVarId, Model, Node, NodeId, RuleId, RuleKind, Sort};

/// What is known to be true, or false, where a call is reached.
type CallCondition = Vec<(NodeId, bool)>;

impl Model {
    /// Whether some integer parameter moves towards a fixed limit at every recursive call.
    pub(crate) fn decreases(&self, rule: RuleId) -> bool {
        let RuleKind::Defined { case, .. } = &self.rules[rule].kind else { return false };
        let mut calls = Vec::new();
        let mut path: CallCondition = Vec::new();
        for condition in self.nodes.conjuncts(case.when) {
            self.calls(rule, condition, &mut path, &mut calls);
            path.push((condition, true));
        }
        self.calls(rule, case.value, &mut path, &mut calls);

        let passed_on = |index: usize| {
            calls.iter().all(|(args, _)| self.nodes.is_var(args[index], case.params[index]))
        };
        let moving: Vec<_> =
            (0..case.params.len()).filter(|&at| !passed_on(at)).map(|at| case.params[at]).collect();
        let fixed = |node| {
            let local = |var| moving.contains(&var) || !case.params.contains(&var);
            !self.nodes.mentions(node, local) && self.applied(node).all(|own| own != rule)
        };
        case.params.iter().enumerate().any(|(index, &param)| {
            [true, false].into_iter().any(|falling| {
                calls.iter().all(|(args, path)| {
                    self.moves(param, args[index], falling, path)
                        && path.iter().any(|&fact| self.limits(fact, param, falling, &fixed))
                })
            })
        })
    }

    fn calls<'a>(
        &'a self,
        rule: RuleId,
        node: NodeId,
        path: &mut CallCondition,
        found: &mut Vec<(&'a [NodeId], CallCondition)>,
    ) {
        let depth = path.len();
        let mut visit = |child, path: &mut CallCondition| self.calls(rule, child, path, found);
        match &self.nodes[node] {
            Node::Cond { arms, .. } => {
                for &(test, consequence) in arms {
                    visit(test, path);
                    path.push((test, true));
                    visit(consequence, path);
                    path.pop();
                    path.push((test, false));
                }
            }
            Node::And(parts) | Node::Or(parts) => {
                for &part in parts {
                    visit(part, path);
                    path.push((part, matches!(self.nodes[node], Node::And(_))));
                }
            }
            &Node::Implies(antecedent, consequent) => {
                visit(antecedent, path);
                path.push((antecedent, true));
                visit(consequent, path);
            }
            other => other.for_each_child(|child| visit(child, path)),
        }
        path.truncate(depth);
        if let Node::Apply { rule: called, args, .. } = &self.nodes[node]
            && *called == rule
        {
            found.push((args, path.clone()));
        }
    }

    fn constant(&self, node: NodeId) -> Option<i64> {
        let Node::Constant(value) = &self.nodes[node] else { return None };
        value.as_number()?.to_i64()
    }

    /// Whether `arg` is at least one below `param`, or above it.
    fn moves(&self, param: CoreVarId, arg: NodeId, falling: bool, path: &CallCondition) -> bool {
        let by = |a, b, least| {
            self.nodes.is_var(a, param) && self.constant(b).is_some_and(|n| n >= least)
        };
        match self.nodes[arg] {
            Node::Arithmetic(Arithmetic::Subtract, a, b) => falling && by(a, b, 1),
            Node::Arithmetic(Arithmetic::Add, a, b) => !falling && (by(a, b, 1) || by(b, a, 1)),
            Node::Divide { dividend, divisor, euclidean: true, .. } => {
                falling && by(dividend, divisor, 2) && self.is_positive(param, path)
            }
            _ => false,
        }
    }

    fn is_positive(&self, param: CoreVarId, path: &CallCondition) -> bool {
        let floor = match self.sorts[self.nodes.vars[param].sort] {
            Sort::Int { floor } => floor,
            _ => None,
        };
        let excludes = |&(fact, truth): &(NodeId, bool)| match self.nodes[fact] {
            Node::Compare(op, a, b) if self.nodes.is_var(a, param) => {
                self.constant(b).is_some_and(|limit| match (op, truth) {
                    (Comparison::Greater, true) | (Comparison::LessEqual, false) => limit >= 0,
                    (Comparison::GreaterEqual, true) | (Comparison::Less, false) => limit >= 1,
                    (Comparison::NotEqual, true) | (Comparison::Equal, false) => {
                        limit == 0 && floor == Some(0)
                    }
                    _ => false,
                })
            }
            _ => false,
        };
        floor == Some(1) || path.iter().any(excludes)
    }

    /// Whether a fact bounds `param` on the side that it moves towards.
    fn limits(
        &self,
        (fact, truth): (NodeId, bool),
        param: CoreVarId,
        falling: bool,
        fixed: &impl Fn(NodeId) -> bool,
    ) -> bool {
        let any = |parts: &[NodeId]| {
            parts.iter().any(|&p| self.limits((p, truth), param, falling, fixed))
        };
        let (low, high) = match self.nodes[fact] {
            Node::Not(operand) => return self.limits((operand, !truth), param, falling, fixed),
            Node::And(ref parts) => return truth && any(parts),
            Node::Or(ref parts) => return !truth && any(parts),
            Node::InRange(value, _) => return truth && falling && self.nodes.is_var(value, param),
            Node::Compare(Comparison::Less | Comparison::LessEqual, a, b) => (a, b),
            Node::Compare(Comparison::Greater | Comparison::GreaterEqual, a, b) => (b, a),
            _ => return false,
        };
        let (limit, limited) = if truth == falling { (low, high) } else { (high, low) };
        let limited = match self.nodes[limited] {
            Node::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, own, by) if fixed(by) => own,
            _ => limited,
        };
        self.nodes.is_var(limited, param) && fixed(limit)
    }
}
