//! What each obligation claims, as its result line and its script both put it.

use pant_model::{Model, Property};

use crate::explain::Explanation;

pub const CONSISTENT: &str = "Invariants are jointly satisfiable";
pub const CAN_START: &str = "Initial state is satisfiable";

pub fn holds_initially(invariant: &str) -> String {
    format!("Invariant '{invariant}' holds in initial state")
}

pub fn can_be_enabled(action: &str) -> String {
    format!("Action '{action}' preconditions are satisfiable")
}

pub fn has_transition(action: &str) -> String {
    format!("Action '{action}' postconditions are satisfiable")
}

pub fn preserved_by(action: &str, invariant: &str) -> String {
    format!("Invariant preserved by action '{action}': {invariant}")
}

pub fn keeps(model: &Model, action: &str, property: Property) -> String {
    format!("Action '{action}' keeps {}", well_formed(model, property))
}

/// `'stock' in range`
pub fn well_formed(model: &Model, property: Property) -> String {
    let name = property.rule().map_or("", |rule| &model.rules[rule].name);
    format!(
        "'{name}' {}",
        if let Property::Range(_) = property { "in range" } else { "well defined" }
    )
}

/// `'stock' out of Nat0`, by the range that the explanation shows it to leave.
pub fn out_of_range(model: &Model, property: Property, shown: &Explanation) -> String {
    let Some(rule) = property.rule() else { return String::new() };
    let range =
        shown.out_of_range.iter().find(|&&(own, _)| own == rule).map(|&(_, range)| range.into());
    let range = range.unwrap_or_else(|| model.sorts.text(model.rules[rule].result));
    format!("'{}' out of {range}", model.rules[rule].name)
}

pub fn is_never_blocked(action: &str) -> String {
    format!("Action '{action}' is never blocked by its own body")
}

pub fn no_deadlock(steps: usize) -> String {
    format!("No reachable deadlock within {steps} steps from initial state")
}

pub fn holds_for(invariant: &str, steps: usize) -> String {
    format!("Invariant '{invariant}' holds for {steps} steps from initial state")
}

pub fn exhaustive(cond: &str) -> String {
    format!("Cond arms are exhaustive: {cond}")
}

pub fn applies(goal: &str) -> String {
    format!("Premises and guards of '{goal}' are satisfiable")
}
