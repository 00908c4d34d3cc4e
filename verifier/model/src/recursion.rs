//! Gives each recursive definition a meaning, and states that its recursion ends.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::definedness::{Definedness, Instances};
use crate::{
    Case, CoreBinder, Model, Node, NodeId, Recursion, Rule, RuleId, RuleKind, RuleSet, SortId,
};

impl Model {
    pub(crate) fn classify_recursion(&mut self) {
        for group in self.dependencies().cycles() {
            let is_closure = |&rule: &RuleId| self.case_of(rule).is_none();
            let recursion = match group[..] {
                _ if group.iter().any(is_closure) => {
                    self.refuse(&group, "a definition refers to itself through a closure");
                    continue;
                }
                [rule] if self.decreases(rule) => Recursion::Decreasing,
                _ if group.iter().all(|&rule| self.cell_count(rule).is_some()) => {
                    self.state_termination(&group);
                    Recursion::Finite(group.as_slice().into())
                }
                _ => Recursion::Unproven,
            };
            for rule in group {
                if let RuleKind::Defined { recursion: own, .. } = &mut self.rules[rule].kind {
                    *own = recursion.clone();
                }
            }
        }
    }

    /// The rules whose equations are axioms about constants, such as `distance a b = distance b a`,
    /// rather than ways to compute them. Recursion on `state` is never that.
    pub(crate) fn axioms(&self, state: &RuleSet) -> RuleSet {
        let is_axiom = |group: &Vec<RuleId>| {
            let mut values = group.iter().filter_map(|&rule| Some(self.case_of(rule)?.value));
            !state.contains(&group[0])
                && (group.iter().all(|&rule| self.cell_count(rule).is_some())
                    || values.all(|value| self.always_calls(value, group)))
        };
        self.dependencies().cycles().into_iter().filter(is_axiom).flatten().collect()
    }

    /// Whether a value has no base case.
    fn always_calls(&self, node: NodeId, group: &[RuleId]) -> bool {
        let mut calls = false;
        match &self.nodes[node] {
            Node::Apply { rule, .. } if group.contains(rule) => return true,
            Node::And(_)
            | Node::Or(_)
            | Node::Implies(..)
            | Node::Cond { .. }
            | Node::Fold { .. } => {}
            strict => strict.for_each_child(|child| calls |= self.always_calls(child, group)),
        }
        calls
    }

    fn refuse(&mut self, group: &[RuleId], reason: &'static str) {
        for &rule in group {
            let Rule { kind, result, .. } = &mut self.rules[rule];
            if let RuleKind::Defined { case, .. } = kind {
                case.when = self.nodes.truth(true);
                case.value = self.nodes.add(Node::Unsupported(reason), *result);
            }
        }
    }

    /// Gives each rule a companion that is true of the cells at which its recursion ends. The
    /// companions are recursive in the same way, and unfolding them from `false` finds those cells.
    fn state_termination(&mut self, group: &[RuleId]) {
        let companions = group.iter().map(|&rule| {
            let Rule { name, params, .. } = self.rules[rule].clone();
            let name = format!("{name} ends");
            self.rules.push(Rule::internal(name, params, SortId::BOOL, RuleKind::Unspecified))
        });
        let companions: Arc<[_]> = companions.collect();
        for (&rule, &companion) in group.iter().zip(&*companions) {
            let Some(Case { params, when, value }) = self.case_of(rule).cloned() else { continue };
            let mut needs = FxHashMap::default();
            for node in self.nodes.descendants([when, value]) {
                if let Node::Apply { rule, next, args } = self.nodes[node].clone()
                    && let Ok(index) = group.binary_search(&rule)
                {
                    let ends = Node::Apply { rule: companions[index], next, args };
                    needs.insert(node, self.nodes.proposition(ends));
                }
            }
            let always = self.nodes.truth(true);
            let body = Node::Cond { arms: [(when, value)].into(), gap: None };
            let body = self.nodes.add(body, self.rules[rule].result);
            let needs = |node| needs.get(&node).copied();
            let ends = Definedness::new(&mut self.nodes, Instances::Needed, &[], needs).whole(body);
            self.rules[companion].kind = RuleKind::Defined {
                case: Case { params, when: always, value: ends.unwrap_or(always) },
                recursion: Recursion::Finite(companions.clone()),
            };

            let params = self.rules[rule].params.clone();
            let ends = self.cell(companion, false, &params);
            let everywhere =
                self.nodes.all(params.into_iter().map(CoreBinder::Over).collect(), ends);
            self.rules[rule].termination = self.rules[rule].decl.map(|_| everywhere);
        }
    }

    /// A claim about a state, which says nothing where a recursion that it reads does not end.
    /// That state is a fault of its own, and the values in it mean nothing.
    pub(crate) fn where_defined(&mut self, claim: NodeId) -> NodeId {
        let reads = self.reads([claim]).into_iter().sorted();
        let guards = reads.filter_map(|rule| self.rules[rule].termination).map(CoreBinder::Guard);
        let guards = guards.collect();
        self.nodes.all(guards, claim)
    }

    /// How deep the calls within a finite recursion can go without meeting a cell twice.
    pub fn unfoldings(&self, group: &[RuleId]) -> u64 {
        group.iter().filter_map(|&rule| self.cell_count(rule)).fold(0, u64::saturating_add)
    }
}
