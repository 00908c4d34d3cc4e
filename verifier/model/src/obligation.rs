//! Everything that a check asks of a model.

use pant_ir::{Program, Span};

use crate::relation::{self, holds};
use crate::{ActionId, Fact, Hypothesis, Model, Premise, Property, Scope, Statement, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obligation {
    /// Some state satisfies the invariants and the definitions.
    Consistent,
    /// There is an initial state.
    CanStart,
    HoldsInitially(Property),
    /// The action has a transition into a state that is well formed.
    HasTransition(ActionId),
    /// A step by the action, from a state that satisfies the invariants, keeps the property.
    Preserves(ActionId, Property),
    /// The action's body has a solution wherever its conditions and the invariants hold.
    Unblocked(ActionId),
    CanBeEnabled(ActionId),
    /// Some run takes the action.
    Fires(ActionId),
    NoDeadlock,
    /// The invariant with this index holds along every run.
    AlwaysHolds(usize),
    /// The `cond` with this index has a true arm wherever it is reached.
    Exhaustive(usize),
    /// The goal with this index follows from its premises.
    Entailed(usize),
}

impl Model {
    /// Whether there are runs to search.
    pub fn has_runs(&self) -> bool {
        !self.init.is_empty() && !self.actions.is_empty()
    }

    /// In the order in which they are reported.
    pub fn obligations(&self) -> Vec<Obligation> {
        let (actions, invariants) = (|| self.actions.keys(), 0..self.invariants.len());
        let checked = invariants.filter(|&index| !self.invariants[index].assumed);
        let steps = actions().flat_map(|it| self.at_risk(it).map(move |risk| (it, risk)));
        let (of_invariants, of_rules): (Vec<_>, Vec<_>) =
            steps.partition(|(_, property)| property.invariant().is_some());
        let preserves = |(action, property)| Obligation::Preserves(action, property);

        let mut all = Vec::new();
        if !self.invariants.is_empty() || !self.definitions.is_empty() {
            all.push(Obligation::Consistent);
        }
        if !self.init.is_empty() {
            all.push(Obligation::CanStart);
            all.extend(checked.clone().map(Property::Invariant).map(Obligation::HoldsInitially));
        }
        all.extend(actions().map(Obligation::HasTransition));
        all.extend(of_invariants.into_iter().map(preserves));
        if !self.init.is_empty() {
            all.extend(self.defined_properties().map(Obligation::HoldsInitially));
        }
        all.extend(of_rules.into_iter().map(preserves));
        all.extend(actions().map(Obligation::Unblocked));
        all.extend(actions().map(Obligation::CanBeEnabled));
        if self.has_runs() {
            all.extend(actions().map(Obligation::Fires));
            all.push(Obligation::NoDeadlock);
            all.extend(checked.map(Obligation::AlwaysHolds));
        }
        all.extend((0..self.conds.len()).map(Obligation::Exhaustive));
        all.extend((0..self.goals.len()).map(Obligation::Entailed));
        all
    }
}

impl Obligation {
    pub fn hypothesis(self, model: &Model) -> Hypothesis {
        match self {
            Obligation::Consistent => Hypothesis::Invariants,
            Obligation::CanStart
            | Obligation::HoldsInitially(_)
            | Obligation::Fires(_)
            | Obligation::NoDeadlock
            | Obligation::AlwaysHolds(_) => Hypothesis::Initial,
            Obligation::HasTransition(action) | Obligation::Preserves(action, _) => {
                Hypothesis::Step(action)
            }
            Obligation::Unblocked(action) | Obligation::CanBeEnabled(action) => {
                Hypothesis::Guards(action)
            }
            Obligation::Exhaustive(index) => {
                model.conds[index].scope.action().map_or(Hypothesis::Invariants, Hypothesis::Guards)
            }
            Obligation::Entailed(index) => match model.goals[index].scope {
                Scope::Plain => Hypothesis::Invariants,
                Scope::Initial => Hypothesis::Initial,
                Scope::Action(action) => Hypothesis::Step(action),
            },
        }
    }

    /// Whether finding what is [sought](Self::sought) shows that it holds, rather than fails.
    pub fn is_existential(self) -> bool {
        use Obligation::{CanBeEnabled, CanStart, Consistent, Fires, HasTransition};
        matches!(self, Consistent | CanStart | HasTransition(_) | CanBeEnabled(_) | Fires(_))
    }

    /// Whether it is about runs of any length, rather than one state or step.
    pub fn is_of_runs(self) -> bool {
        matches!(self, Obligation::Fires(_) | Obligation::NoDeadlock | Obligation::AlwaysHolds(_))
    }

    /// What is looked for under the hypothesis: a witness or a counterexample. For an obligation
    /// about runs, that is a run which ends in state `at`, or with the step into it.
    pub fn sought(self, model: &Model, at: usize) -> Fact {
        let denial = |node, scope: Scope| !Fact::Holds { node, at: 0, action: scope.action() };
        match self {
            Obligation::Consistent => {
                Fact::All(Premise::equations(model).map(|it| it.fact).collect())
            }
            Obligation::CanStart | Obligation::CanBeEnabled(_) => Fact::All(Vec::new()),
            Obligation::HoldsInitially(property) => !holds(model.property(property), 0),
            Obligation::HasTransition(action) => relation::assigned_in_range(model, action, 1),
            Obligation::Preserves(_, property) => !holds(model.property(property), 1),
            Obligation::Unblocked(action) => relation::blocked(model, action, 0),
            Obligation::Fires(action) => Target::Fires(action).reached(model, at, &[]),
            Obligation::NoDeadlock => Target::Deadlock.reached(model, at, &[]),
            Obligation::AlwaysHolds(index) => !holds(model.invariants[index].statement.node, at),
            Obligation::Exhaustive(index) => {
                denial(model.conds[index].exhaustive.node, model.conds[index].scope)
            }
            Obligation::Entailed(index) => {
                denial(model.goals[index].statement.node, model.goals[index].scope)
            }
        }
    }

    /// The invariant, definition, `cond` or goal that it is about.
    pub fn statement(self, model: &Model) -> Option<&Statement> {
        match self {
            Obligation::HoldsInitially(Property::Invariant(index))
            | Obligation::Preserves(_, Property::Invariant(index))
            | Obligation::AlwaysHolds(index) => Some(&model.invariants[index].statement),
            Obligation::HoldsInitially(property) => {
                model.definition(property.rule()?).map(|it| &it.statement)
            }
            Obligation::Exhaustive(index) => Some(&model.conds[index].exhaustive),
            Obligation::Entailed(index) => Some(&model.goals[index].statement),
            _ => None,
        }
    }

    pub fn action(self, model: &Model) -> Option<ActionId> {
        match self {
            Obligation::Fires(action) => Some(action),
            _ => self.hypothesis(model).action(),
        }
    }

    /// Where its statement or, failing that, its action is written.
    pub fn span(self, program: &Program, model: &Model) -> Option<Span> {
        let of_action = || self.action(model).map(|it| program[model.actions[it].decl].span);
        self.statement(model).map(|it| it.span).or_else(of_action)
    }
}
