//! Finds the few cells at which an action's equations can do anything but leave a rule alone.
//!
//! `all b | balance' b = balance[a |-> 0] b` speaks of every account. But wherever `b = a` is false
//! it only says that the cell keeps its value, so `a` is the one cell that needs a look.

use pant_model::{
    Case, Comparison, CoreBinder, CoreVarId, Fold, Model, Node, NodeId, Nodes, RuleId, RuleSet,
    Solved, Value,
};

/// The cells whose arguments, at some positions, are the values of some nodes.
pub type Exception = Vec<(usize, NodeId)>;

/// What the cases of a rule say about the cells that are no exception.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usually {
    Kept,
    /// They may keep their value, and some may take another.
    Free,
    /// They all have the value of this node.
    Uniform(NodeId),
    Varies,
}

pub struct WriteSet<'m> {
    pub rule: RuleId,
    pub cases: &'m [Case],
    pub usually: Usually,
    pub exceptions: Vec<Exception>,
}

/// The write set of each rule, after those that it is computed from. With `next`, the cases are
/// an action's; without, they are Init's.
pub fn write_sets<'m>(
    model: &'m Model,
    solved: &'m Solved,
    rules: &[RuleId],
    next: bool,
) -> Vec<WriteSet<'m>> {
    let cases = |rule| solved.cases.get(&rule).map_or(&[][..], Vec::as_slice);
    let (mut order, mut seen) = (Vec::new(), RuleSet::default());
    let mut pending: Vec<_> = rules.iter().rev().map(|&rule| (rule, false)).collect();
    while let Some((rule, is_ready)) = pending.pop() {
        if is_ready {
            order.push(rule);
        } else if seen.insert(rule) {
            pending.push((rule, true));
            pending.extend(model.derived_from(rule).into_iter().map(|source| (source, false)));
            for root in cases(rule).iter().flat_map(|case| [case.when, case.value]) {
                model.nodes.walk(root, |node| match *node {
                    Node::Apply { rule, next: own, .. } if own == next => {
                        pending.push((rule, false))
                    }
                    _ => {}
                });
            }
        }
    }
    let wanted: RuleSet = rules.iter().copied().collect();
    let order = order.into_iter().filter(|rule| wanted.contains(rule));
    order.map(|rule| WriteSet::new(model, rule, cases(rule), next)).collect()
}

impl<'m> WriteSet<'m> {
    fn new(model: &'m Model, rule: RuleId, cases: &'m [Case], next: bool) -> Self {
        let (mut usually, mut exceptions) = (Usually::Free, Vec::new());
        for case in cases {
            let mut reader = CaseReader::new(&model.nodes, &case.params, &mut exceptions);
            let applies = reader.truth(case.when);
            if applies == Some(false) {
                continue;
            }
            usually = match (next && reader.is_old_value(case.value, rule), applies) {
                (true, None) => continue,
                (true, Some(_)) => Usually::Kept,
                (false, Some(_)) if !next && reader.is_fixed(case.value) => {
                    Usually::Uniform(case.value)
                }
                (false, _) => Usually::Varies,
            };
            break;
        }
        if usually == Usually::Varies {
            exceptions.clear();
        }
        Self { rule, cases, usually, exceptions }
    }
}

/// For `all vars, filters | body`, where some filter passes only at a few values of the variables:
/// those values.
pub fn passing_values(
    nodes: &Nodes,
    binders: &[CoreBinder],
) -> Option<Vec<Vec<(CoreVarId, NodeId)>>> {
    let vars: Vec<_> = binders.iter().filter_map(|binder| binder.var()).collect();
    if binders.iter().any(|binder| matches!(binder, CoreBinder::In(..))) {
        return None;
    }
    let exceptions = binders.iter().filter_map(|binder| binder.node()).find_map(|filter| {
        let mut exceptions = Vec::new();
        let truth = CaseReader::new(nodes, &vars, &mut exceptions).truth(filter);
        (truth == Some(false)).then_some(exceptions)
    });
    let named = |pins: Exception| pins.into_iter().map(|(at, node)| (vars[at], node)).collect();
    Some(exceptions?.into_iter().map(named).collect())
}

/// Reads a case, or a filter, on the supposition that each of its parameters differs from whatever it is
/// compared with, and notes each such comparison as an exception.
struct CaseReader<'a> {
    nodes: &'a Nodes,
    /// Each parameter, or a variable that stands for one, with its position.
    params: Vec<(CoreVarId, usize)>,
    /// Inside a set that is built member by member: the variable for a member.
    member: Option<CoreVarId>,
    exceptions: &'a mut Vec<Exception>,
}

impl<'a> CaseReader<'a> {
    fn new(nodes: &'a Nodes, params: &[CoreVarId], exceptions: &'a mut Vec<Exception>) -> Self {
        Self { nodes, params: params.iter().copied().zip(0..).collect(), member: None, exceptions }
    }

    fn position(&self, node: NodeId) -> Option<usize> {
        self.params.iter().find(|(own, _)| self.nodes.is_var(node, *own)).map(|&(_, at)| at)
    }

    fn is_fixed(&self, node: NodeId) -> bool {
        !self.nodes.mentions(node, |var| {
            self.params.iter().any(|it| it.0 == var) || self.member == Some(var)
        })
    }

    /// Recognises a parameter and something fixed, either way round.
    fn pin(&self, a: NodeId, b: NodeId) -> Option<(usize, NodeId)> {
        [(a, b), (b, a)].into_iter().find_map(|(own, other)| {
            let position = self.position(own)?;
            self.is_fixed(other).then_some((position, other))
        })
    }

    fn truth(&mut self, node: NodeId) -> Option<bool> {
        let nodes = self.nodes;
        let pins = nodes.conjuncts(node).into_iter().filter_map(|part| match nodes[part] {
            Node::Compare(Comparison::Equal, a, b) => self.pin(a, b),
            _ => None,
        });
        let pins: Exception = pins.collect();
        if !pins.is_empty() {
            self.exceptions.push(pins);
            return Some(false);
        }
        match nodes[node] {
            Node::Constant(Value::Bool(truth)) => Some(truth),
            // Cells on arguments out of range are not part of a state.
            Node::InRange(value, sort) => {
                let mut params = self.params.iter().map(|(param, _)| param);
                params
                    .any(|&it| nodes.is_var(value, it) && nodes.vars[it].sort == sort)
                    .then_some(true)
            }
            Node::Compare(Comparison::NotEqual, a, b) => {
                self.exceptions.push(vec![self.pin(a, b)?]);
                Some(true)
            }
            Node::Let { ref bindings, body } => {
                let aliases =
                    bindings.iter().map(|&(var, value)| Some((var, self.position(value)?)));
                let (aliases, depth) = (aliases.collect::<Option<Vec<_>>>()?, self.params.len());
                self.params.splice(..0, aliases);
                let truth = self.truth(body);
                self.params.drain(..self.params.len() - depth);
                truth
            }
            Node::Not(operand) => self.truth(operand).map(|truth| !truth),
            Node::And(ref parts) => self.any_is(parts, false).map(|found| !found),
            Node::Or(ref parts) => self.any_is(parts, true),
            _ => None,
        }
    }

    fn any_is(&mut self, parts: &[NodeId], wanted: bool) -> Option<bool> {
        let mut otherwise = Some(false);
        for &part in parts {
            match self.truth(part) {
                Some(truth) if truth == wanted => return Some(true),
                Some(_) => {}
                None => otherwise = None,
            }
        }
        otherwise
    }

    fn is_own_cell(&self, node: NodeId, own: RuleId) -> bool {
        matches!(&self.nodes[node], Node::Apply { rule, next: false, args } if *rule == own
            && args.iter().enumerate().all(|(at, &arg)| self.position(arg) == Some(at)))
    }

    /// Whether the node is the cell's value before the step or, for a member, whether it is in that.
    fn is_old_value(&mut self, node: NodeId, rule: RuleId) -> bool {
        let nodes = self.nodes;
        match (&nodes[node], self.member) {
            (Node::Apply { .. }, None) => self.is_own_cell(node, rule),
            (&Node::Compare(Comparison::In, member, set), Some(var)) => {
                nodes.is_var(member, var) && self.is_own_cell(set, rule)
            }
            (Node::And(parts), _) => self.is_old_value_among(parts, true, rule),
            (Node::Or(parts), _) => self.is_old_value_among(parts, false, rule),
            (Node::Cond { arms, .. }, _) => {
                for &(test, consequence) in arms {
                    match self.truth(test) {
                        Some(false) => {}
                        _ if !self.is_old_value(consequence, rule) => return false,
                        Some(true) => return true,
                        None => {}
                    }
                }
                false
            }
            (&Node::Fold { kind: Fold::Each, ref binders, body }, None)
                if let [CoreBinder::Over(var), CoreBinder::Filter(test)] = binders[..]
                    && nodes.is_var(body, var) =>
            {
                self.member = Some(var);
                let is_old = self.is_old_value(test, rule);
                self.member = None;
                is_old
            }
            _ => false,
        }
    }

    fn is_old_value_among(&mut self, parts: &[NodeId], neutral: bool, rule: RuleId) -> bool {
        let others: Vec<_> =
            parts.iter().filter(|&&part| self.truth(part) != Some(neutral)).collect();
        !others.is_empty() && others.into_iter().all(|&part| self.is_old_value(part, rule))
    }
}
