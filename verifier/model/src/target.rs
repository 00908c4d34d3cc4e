//! The one question that invariants, ranges, deadlock and idle actions all come to: can a run from
//! an initial state end like this?

use crate::{ActionId, Fact, Model, NodeId, Property};

use crate::relation::{self, during, holds};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A step by the action is the first to break the property.
    Breaks(Property, ActionId),
    /// A state satisfies the invariants, and no action is enabled in it.
    Deadlock,
    /// A state satisfies the invariants and an action's conditions, but its body has no solution.
    Blocked(ActionId),
    Fires(ActionId),
    /// A state meets one of an action's conditions, for some arguments.
    Meets(ActionId, NodeId),
}

impl Target {
    /// The action of the last step, if it is a step that reaches it. Otherwise a state does.
    pub fn last_action(self) -> Option<ActionId> {
        match self {
            Target::Breaks(_, action) | Target::Fires(action) => Some(action),
            Target::Deadlock | Target::Blocked(_) | Target::Meets(..) => None,
        }
    }

    pub fn property(self) -> Option<Property> {
        if let Target::Breaks(property, _) = self { Some(property) } else { None }
    }

    /// The index of the invariant that it breaks, if it is about one.
    pub fn invariant(self) -> Option<usize> {
        self.property()?.invariant()
    }

    /// That a run reaches it in so many steps. The invariants that are `standing` are known to
    /// have held before the last state.
    pub fn reached(self, model: &Model, steps: usize, standing: &[usize]) -> Fact {
        let taken = |at, action| Fact::Taken { at, action };
        let mut all = Vec::new();
        match (self, steps.checked_sub(1)) {
            (Target::Breaks(..) | Target::Fires(_), None) => return Fact::Any(Vec::new()),
            (Target::Fires(action), Some(last)) => return taken(last, action),
            (Target::Breaks(property, action), Some(last)) => {
                let node = model.property(property);
                all.extend([taken(last, action), !holds(node, steps)]);
                if matches!(property, Property::Invariant(it) if !standing.contains(&it)) {
                    all.extend((0..steps).map(|at| holds(node, at)));
                }
                return Fact::All(all);
            }
            (Target::Deadlock, _) => all.push(relation::disabled(model.actions.keys(), steps)),
            (Target::Blocked(action), _) => {
                all.extend([taken(steps, action), relation::blocked(model, action, steps)]);
            }
            (Target::Meets(action, condition), _) => {
                all.extend([taken(steps, action), during(action, condition, steps)]);
            }
        }
        all.push(relation::sound(model, steps));
        Fact::All(all)
    }
}

/// What runs may reach, given that some invariants hold along them. Induction rules out the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suspects {
    pub targets: Vec<Target>,
    /// By index, in order: the invariants that hold initially and have not been refuted.
    pub standing: Vec<usize>,
}

impl Suspects {
    /// Whether the invariant that a target would break, if it is about one, is still standing.
    pub fn is_unrefuted(&self, target: Target) -> bool {
        target.invariant().is_none_or(|index| self.standing.binary_search(&index).is_ok())
    }

    /// That the first step reaches a target. It may be known to be by one action.
    pub fn reached(&self, model: &Model, by: Option<ActionId>) -> Fact {
        let is_possible = |it: &&Target| it.last_action().zip(by).is_none_or(|(a, b)| a == b);
        let targets = self.targets.iter().filter(is_possible);
        Fact::Any(targets.map(|target| target.reached(model, 1, &self.standing)).collect())
    }
}
