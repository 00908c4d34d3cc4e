//! Which rules are derived from which, by definitions and closures.

use itertools::Itertools;
use petgraph::Direction::Incoming;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxBuildHasher;

use crate::{Model, Node, NodeId, RuleId, RuleKind, RuleSet};

/// Has an edge from each rule to those that it is written in terms of.
pub(crate) struct Dependencies(DiGraphMap<RuleId, (), FxBuildHasher>);

impl Dependencies {
    /// The rules, and all that derive from them.
    pub fn dependents(&self, rules: impl IntoIterator<Item = RuleId>) -> RuleSet {
        closed_under(rules, |rule| self.0.neighbors_directed(rule, Incoming))
    }

    /// The groups of rules that are derived from each other.
    pub fn cycles(&self) -> Vec<Vec<RuleId>> {
        let groups = petgraph::algo::kosaraju_scc(&self.0).into_iter();
        let groups = groups.filter(|all| all.len() > 1 || self.0.contains_edge(all[0], all[0]));
        groups.map(|group| group.into_iter().sorted().collect()).collect()
    }
}

impl Model {
    pub(crate) fn dependencies(&self) -> Dependencies {
        let edges = |rule| self.derived_from(rule).into_iter().map(move |source| (rule, source));
        Dependencies(self.rules.keys().flat_map(edges).collect())
    }

    /// Every rule that the nodes depend on, through closures and definitions too.
    pub fn reads(&self, roots: impl IntoIterator<Item = NodeId>) -> RuleSet {
        self.sources(roots.into_iter().flat_map(|root| self.applied(root)))
    }

    /// The rules, and all that their closures and definitions depend on.
    pub fn sources(&self, rules: impl IntoIterator<Item = RuleId>) -> RuleSet {
        closed_under(rules, |rule| self.derived_from(rule))
    }

    /// The rules that a closure or definition is written in terms of.
    pub fn derived_from(&self, rule: RuleId) -> Vec<RuleId> {
        match &self.rules[rule].kind {
            RuleKind::Free | RuleKind::Unspecified => Vec::new(),
            RuleKind::Closure { target } => vec![*target],
            RuleKind::Defined { case, .. } => {
                self.applied(case.when).chain(self.applied(case.value)).collect()
            }
        }
    }

    /// The rules that are applied directly under `root`.
    pub(crate) fn applied(&self, root: NodeId) -> impl Iterator<Item = RuleId> + use<> {
        self.applications(root).into_iter().map(|(rule, _)| rule)
    }

    /// Likewise, each with whether it is primed there.
    pub(crate) fn applications(&self, root: NodeId) -> Vec<(RuleId, bool)> {
        let mut rules = Vec::new();
        self.nodes.walk(root, |node| {
            if let Node::Apply { rule, next, .. } = *node {
                rules.push((rule, next));
            }
        });
        rules
    }
}

/// The least set that has the rules, and the successors of each of its members.
pub(crate) fn closed_under<S: IntoIterator<Item = RuleId>>(
    rules: impl IntoIterator<Item = RuleId>,
    successors: impl Fn(RuleId) -> S,
) -> RuleSet {
    let (mut found, mut pending) = (RuleSet::default(), Vec::from_iter(rules));
    while let Some(rule) = pending.pop() {
        if found.insert(rule) {
            pending.extend(successors(rule));
        }
    }
    found
}
