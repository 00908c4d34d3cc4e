//! What an obligation takes for granted.

use crate::relation::{during, holds, implied};
use crate::{Action, ActionId, Fact, Model, Property, Start, Statement, Steps, Unrolling};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hypothesis {
    /// A state that satisfies the invariants.
    Invariants,
    /// An initial state.
    Initial,
    /// A state that satisfies the invariants, and arguments that satisfy the action's guards.
    Guards(ActionId),
    /// A step by the action from such a state.
    Step(ActionId),
}

/// One conjunct of a hypothesis.
#[derive(Clone, Debug)]
pub struct Premise {
    pub role: PremiseRole,
    /// Where it comes from, if it was written down.
    pub statement: Option<Statement>,
    pub fact: Fact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PremiseRole {
    /// The equation of a recursion that may not end, and so may have no solution.
    Equation,
    /// That a definition is in range, or that its recursion ends.
    WellFormed(Property),
    Initially,
    Invariant,
    Guard,
    Body,
    /// That what an action does not assign keeps its range.
    KeptRanges,
}

impl Hypothesis {
    pub fn action(self) -> Option<ActionId> {
        match self {
            Hypothesis::Guards(action) | Hypothesis::Step(action) => Some(action),
            Hypothesis::Invariants | Hypothesis::Initial => None,
        }
    }

    pub fn unrolling(self) -> Unrolling {
        let (start, steps) = match self {
            Hypothesis::Invariants => (Start::Invariant, Steps::Any),
            Hypothesis::Initial => (Start::Initial, Steps::Any),
            Hypothesis::Guards(action) => (Start::Invariant, Steps::FrameOf(action)),
            Hypothesis::Step(action) => (Start::Invariant, Steps::Of(action)),
        };
        Unrolling { start, steps }
    }

    /// Definitions are taken to be well formed, except in an initial state: they never remove one.
    pub fn premises(self, model: &Model) -> Vec<Premise> {
        let in_state = |role, it: &Statement| Premise::stated(role, it, holds(it.node, 0));
        let mut premises = Vec::new();
        if self == Hypothesis::Initial {
            premises.extend(model.init.iter().map(|it| in_state(PremiseRole::Initially, it)));
        } else {
            premises.extend(model.defined_properties().map(|it| Premise::well_formed(model, it)));
        }
        let invariants =
            model.invariants.iter().filter(|each| each.assumed || self != Hypothesis::Initial);
        premises.extend(invariants.map(|each| in_state(PremiseRole::Invariant, &each.statement)));

        let Some(action) = self.action() else { return premises };
        premises.extend(Premise::guards(model, action, 0));
        if self == Hypothesis::Step(action) {
            premises.extend(Premise::body(model, action, 0));
        }
        premises
    }
}

impl Premise {
    fn stated(role: PremiseRole, statement: &Statement, fact: Fact) -> Self {
        Self { role, statement: Some(*statement), fact }
    }

    /// The guards of an action, for the step from `at`.
    pub(crate) fn guards(model: &Model, action: ActionId, at: usize) -> impl Iterator<Item = Self> {
        let guards = model.actions[action].pre.iter();
        guards.map(move |it| Self::stated(PremiseRole::Guard, it, during(action, it.node, at)))
    }

    /// The body of an action and the ranges that it keeps, for the step from `at`.
    pub fn body(model: &Model, action: ActionId, at: usize) -> impl Iterator<Item = Self> {
        let Action { post, kept_ranges, .. } = &model.actions[action];
        let ranges = kept_ranges.iter().map(|kept| {
            let fact = during(action, kept.node, at);
            if kept.all_solved { implied(fact, false) } else { fact }
        });
        let fact = Fact::All(ranges.collect());
        let body = post
            .iter()
            .map(move |it| Self::stated(PremiseRole::Body, it, during(action, it.node, at)));
        body.chain([Self { role: PremiseRole::KeptRanges, statement: None, fact }])
    }

    pub fn well_formed(model: &Model, property: Property) -> Self {
        let definition = property.rule().and_then(|rule| model.definition(rule));
        Self {
            role: PremiseRole::WellFormed(property),
            statement: definition.map(|it| it.statement),
            fact: holds(model.property(property), 0),
        }
    }

    /// Only the question whether there is a state at all needs these. Others unfold a recursion
    /// where it is applied.
    pub fn equations(model: &Model) -> impl Iterator<Item = Self> {
        let unproven = model.definitions.iter().filter(|each| model.may_diverge(each.rule));
        unproven.map(|it| {
            Self::stated(PremiseRole::Equation, &it.statement, holds(it.statement.node, 0))
        })
    }
}
