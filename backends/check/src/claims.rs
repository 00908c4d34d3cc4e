//! What each obligation claims, as its result line and its script both put it.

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

pub fn preserved_by(action: &str) -> String {
    format!("Invariant preserved by action '{action}'")
}

pub fn keeps_in_range(action: &str, rule: &str) -> String {
    format!("Action '{action}' keeps '{rule}' in range")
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
