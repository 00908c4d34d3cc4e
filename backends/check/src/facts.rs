//! The premises that obligations are made of.

use itertools::Itertools;
use pant_logic::Fact;
use pant_model::{ActionId, Model, NodeId, RuleId, RuleKind, Statement};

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

/// Init and the assumptions.
pub fn initial(model: &Model) -> Fact {
    let statements = model.init.iter().chain(model.assumptions().map(|each| &each.statement));
    Fact::All(statements.map(|statement| holds(statement.node, 0)).collect())
}

/// The definitions that cannot be computed, and so constrain every state instead.
pub fn recursive_definitions(model: &Model) -> impl Iterator<Item = Statement> {
    let constrained = model
        .definitions
        .iter()
        .filter(|each| matches!(model.rules[each.rule].kind, RuleKind::Constrained));
    constrained.map(|each| each.statement)
}

pub fn pre(model: &Model, action: ActionId, at: usize) -> Fact {
    each_during(action, &model.actions[action].pre, at)
}

/// That the step from `at` is a transition of the action. Its frame is part of the scene.
pub fn transition(model: &Model, action: ActionId, at: usize) -> Fact {
    let post = each_during(action, &model.actions[action].post, at);
    Fact::All(vec![pre(model, action, at), post, after_step(model, action, at)])
}

/// What holds after a step by the action, whatever its body says.
pub fn after_step(model: &Model, action: ActionId, at: usize) -> Fact {
    let mut facts = Vec::new();
    facts.extend(model.actions[action].kept_ranges.iter().map(|kept| {
        let fact = during(action, kept.node, at);
        if kept.all_solved { implied(fact, false) } else { fact }
    }));
    facts.extend(recursive_definitions(model).map(|statement| holds(statement.node, at + 1)));
    Fact::All(facts)
}

/// That the step from `at` is a transition of whichever action it takes.
pub fn some_transition(model: &Model, at: usize) -> Fact {
    let each = model
        .actions
        .keys()
        .map(|action| Fact::Any(vec![!Fact::Taken { at, action }, transition(model, action, at)]));
    Fact::All(each.collect())
}

/// Likewise, in a run that stands for all its renamings.
pub fn any_transition(model: &Model, at: usize) -> Fact {
    Fact::All(vec![some_transition(model, at), Fact::Canonical { at }])
}

/// That the cells which the action assigns are in range in state `at`.
pub fn assigned_in_range(model: &Model, action: ActionId, at: usize) -> Fact {
    let ranges = model.actions[action].assigns.iter().filter_map(|&rule| model.rules[rule].range);
    Fact::All(ranges.map(|range| holds(range, at)).collect())
}

/// The ranged rules that some action assigns.
pub fn assigned_rules(model: &Model) -> Vec<RuleId> {
    model.actions.values().flat_map(|action| &action.assigns).copied().sorted().dedup().collect()
}
