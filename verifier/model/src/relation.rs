//! The premises that obligations are made of.

use crate::{ActionId, Fact, Model, NodeId, Premise, RuleId, Statement};
use itertools::Itertools;

pub fn holds(node: NodeId, at: usize) -> Fact {
    Fact::Holds { node, at, action: None }
}

/// A proposition about the step from `at` by an action.
pub fn during(action: ActionId, node: NodeId, at: usize) -> Fact {
    Fact::Holds { node, at, action: Some(action) }
}

pub fn implied(fact: Fact, helps: bool) -> Fact {
    Fact::Implied { fact: Box::new(fact), helps }
}

fn each_during(action: ActionId, statements: &[Statement], at: usize) -> Fact {
    Fact::All(statements.iter().map(|statement| during(action, statement.node, at)).collect())
}

pub fn invariants(model: &Model, at: usize) -> Fact {
    Fact::All(model.invariants.iter().map(|each| holds(each.statement.node, at)).collect())
}

/// The assumptions, and the invariants with these indices, which are in order.
pub fn standing(model: &Model, indices: &[usize], at: usize) -> Fact {
    let all = model.invariants.iter().enumerate();
    let chosen = all.filter(|(index, each)| each.assumed || indices.binary_search(index).is_ok());
    Fact::All(chosen.map(|(_, each)| holds(each.statement.node, at)).collect())
}

/// That state `at` satisfies the invariants, and is in range and well defined.
pub fn sound(model: &Model, at: usize) -> Fact {
    Fact::All(vec![well_formed(model, at), invariants(model, at)])
}

/// That a run may go on from state `at`.
pub fn well_formed(model: &Model, at: usize) -> Fact {
    let all = model.actions.keys().flat_map(|action| model.well_formedness(action));
    Fact::All(all.sorted().dedup().map(|it| holds(model.property(it), at)).collect())
}

pub fn disabled(actions: impl IntoIterator<Item = ActionId>, at: usize) -> Fact {
    Fact::All(actions.into_iter().map(|action| !Fact::Enabled { at, action }).collect())
}

/// That the arguments of the step from `at` meet the action's conditions, and its body fails.
pub fn blocked(model: &Model, action: ActionId, at: usize) -> Fact {
    let conditions = each_during(action, &model.conditions(action), at);
    Fact::All(vec![!Fact::Completes { at, action }, conditions])
}

/// That the step from `at` is a transition of the action. Its frame is part of the unrolling.
pub fn transition(model: &Model, action: ActionId, at: usize) -> Fact {
    let premises = Premise::guards(model, action, at).chain(Premise::body(model, action, at));
    Fact::All(premises.map(|premise| premise.fact).collect())
}

/// That the step from `at` is a transition of whichever action it takes.
pub fn some_transition(model: &Model, at: usize) -> Fact {
    let each = model
        .actions
        .keys()
        .map(|action| Fact::Any(vec![!Fact::Taken { at, action }, transition(model, action, at)]));
    Fact::All(each.collect())
}

/// The same with symmetry breaking: arguments name unused elements in increasing order.
pub fn canonical_transition(model: &Model, at: usize) -> Fact {
    Fact::All(vec![some_transition(model, at), Fact::Canonical { at }])
}

/// That what the action assigns is in range, and well defined, in state `at`.
pub fn assigned_in_range(model: &Model, action: ActionId, at: usize) -> Fact {
    Fact::All(model.well_formedness(action).map(|it| holds(model.property(it), at)).collect())
}

/// The ranged rules that some action assigns.
pub fn assigned_rules(model: &Model) -> Vec<RuleId> {
    model.actions.values().flat_map(|action| &action.assigns).copied().sorted().dedup().collect()
}
