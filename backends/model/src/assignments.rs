//! Finds the cells that an action assigns, which may leave their range. All others keep it.

use itertools::Itertools;

use crate::*;

/// An equation that stands positively in an action's body.
struct Site {
    path: Vec<Binder>,
    equation: NodeId,
    rule: RuleId,
    args: Box<[NodeId]>,
}

impl Model {
    /// `solved` are the equations that became cases.
    pub(crate) fn find_assignments(&mut self, action: ActionId, solved: &[NodeId]) {
        let mut sites = Vec::new();
        for statement in self.actions[action].post.clone() {
            self.sites(statement.node, &mut Vec::new(), &mut sites);
        }
        let changes = &self.actions[action].changes;
        let derived = changes.iter().copied().filter(|&rule| !self.is_free(rule));
        let assigned = sites.iter().map(|site| site.rule).filter(|rule| changes.contains(rule));
        let ranged = assigned.chain(derived).filter(|&rule| self.rules[rule].range.is_some());
        let assigns: Vec<_> = ranged.sorted().dedup().collect();

        let mut by_rule = sites.into_iter().into_group_map_by(|site| site.rule);
        for &rule in &assigns {
            let sites = by_rule.remove(&rule).unwrap_or_default();
            if self.is_free(rule) {
                let all_solved = sites.iter().all(|site| solved.contains(&site.equation));
                let node = self.kept_range(rule, sites);
                self.actions[action].kept_ranges.push(KeptRange { rule, node, all_solved });
            }
        }
        self.actions[action].assigns = assigns;
    }

    fn sites(&mut self, node: NodeId, path: &mut Vec<Binder>, found: &mut Vec<Site>) {
        let depth = path.len();
        match self.nodes[node].clone() {
            Node::And(parts) | Node::Or(parts) => {
                parts.iter().for_each(|&part| self.sites(part, path, found));
            }
            Node::Fold { kind: Fold::All | Fold::Some, binders, body } => {
                path.extend(binders);
                self.sites(body, path, found);
            }
            Node::Implies(antecedent, consequent) => {
                path.push(Binder::Filter(antecedent));
                self.sites(consequent, path, found);
            }
            Node::Cond { arms, .. } => {
                for (&(_, consequence), steps) in arms.iter().zip(self.nodes.arm_paths(&arms)) {
                    path.extend(steps);
                    self.sites(consequence, path, found);
                    path.truncate(depth);
                }
            }
            Node::Compare(Comparison::Equal, left, right) => {
                found.extend([left, right].into_iter().find_map(|side| match &self.nodes[side] {
                    Node::Apply { rule, next: true, args } => Some(Site {
                        path: path.clone(),
                        equation: node,
                        rule: *rule,
                        args: args.clone(),
                    }),
                    _ => None,
                }));
            }
            _ => {}
        }
        path.truncate(depth);
    }

    /// That each next cell of `rule` is in range, or assigned by a site that is reached and true.
    fn kept_range(&mut self, rule: RuleId, sites: Vec<Site>) -> NodeId {
        let Rule { params, result, .. } = self.rules[rule].clone();
        let cell = self.cell(rule, true, &params);
        let mut excuses = vec![self.nodes.proposition(Node::InRange(cell, result))];
        for Site { path, equation, args, .. } in sites {
            let same = params.iter().zip(args).map(|(&param, arg)| {
                let param = self.nodes.var(param);
                self.nodes.compare(Comparison::Equal, param, arg)
            });
            let conditions = same.chain([equation]).collect();
            let assigns = self.nodes.and(conditions);
            excuses.push(self.nodes.some(path, assigns));
        }
        let kept = self.nodes.or(excuses);
        self.nodes.all(params.into_iter().map(Binder::Over).collect(), kept)
    }
}
