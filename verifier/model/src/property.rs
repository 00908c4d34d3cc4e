//! What is asked of every reachable state.

use itertools::Itertools;

use crate::{ActionId, Definition, Model, NodeId, Recursion, RuleId, RuleKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    /// By its index.
    Invariant(usize),
    /// That the rule's cells are in range. A state where they are not has no successors.
    Range(RuleId),
    /// That the rule's recursion ends. A state where it does not has no successors.
    Termination(RuleId),
}

impl Property {
    pub fn invariant(self) -> Option<usize> {
        if let Property::Invariant(index) = self { Some(index) } else { None }
    }

    /// The rule that it is about, unless it is an invariant.
    pub fn rule(self) -> Option<RuleId> {
        match self {
            Property::Invariant(_) => None,
            Property::Range(rule) | Property::Termination(rule) => Some(rule),
        }
    }
}

impl Model {
    /// The proposition that a state has the property.
    pub fn property(&self, property: Property) -> NodeId {
        let node = match property {
            Property::Invariant(index) => Some(self.invariants[index].statement.node),
            Property::Range(rule) => self.rules[rule].range,
            Property::Termination(rule) => self.rules[rule].termination,
        };
        node.expect("the model only lists the properties that it has")
    }

    /// The properties that computing the definitions can break, in any state.
    pub fn defined_properties(&self) -> impl Iterator<Item = Property> + '_ {
        self.definitions.iter().flat_map(|each| {
            let rule = &self.rules[each.rule];
            let termination = rule.termination.map(|_| Property::Termination(each.rule));
            termination.into_iter().chain(rule.range.map(|_| Property::Range(each.rule)))
        })
    }

    /// The ranges and recursions that a step by the action can break.
    pub fn well_formedness(&self, action: ActionId) -> impl Iterator<Item = Property> + '_ {
        let action = &self.actions[action];
        let changed = action.changes.iter().copied();
        let recursive = changed.filter(|&rule| self.rules[rule].termination.is_some()).sorted();
        let ranges = action.assigns.iter().copied().map(Property::Range);
        ranges.chain(recursive.map(Property::Termination))
    }

    /// Every property that a step by the action can break.
    pub fn at_risk(&self, action: ActionId) -> impl Iterator<Item = Property> + '_ {
        let affected = self.invariants.iter().positions(move |each| self.affects(action, each));
        affected.map(Property::Invariant).chain(self.well_formedness(action))
    }

    pub fn definition(&self, rule: RuleId) -> Option<&Definition> {
        self.definitions.iter().find(|each| each.rule == rule)
    }

    /// Whether a rule is recursive, and is not unfolded to its end.
    pub fn is_infinite_recursion(&self, rule: RuleId) -> bool {
        use Recursion::{Decreasing, Unproven};
        matches!(self.rules[rule].kind, RuleKind::Defined { recursion: Decreasing | Unproven, .. })
    }

    /// Whether a rule is recursive in a way that is not known to end, and cannot be searched.
    pub fn may_diverge(&self, rule: RuleId) -> bool {
        matches!(self.rules[rule].kind, RuleKind::Defined { recursion: Recursion::Unproven, .. })
    }
}
