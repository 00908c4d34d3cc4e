//! Runs of a model, and facts about them.

use crate::{ActionId, NodeId, RuleId, Value};

/// A run of any length: where it starts, and what it may do at each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unrolling {
    pub start: Start,
    pub steps: Steps,
}

/// A start other than `Any` is built to satisfy some statements, so they must then be asserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    Any,
    /// For the invariants.
    Invariant,
    /// For Init and the assumptions.
    Initial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Steps {
    /// Any action. Each is built to satisfy its body, which must be asserted for when it is taken.
    Any,
    /// One action, likewise.
    Of(ActionId),
    /// One action's frame, with every cell that it may write left free.
    FrameOf(ActionId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// A proposition in state `at`. With an action, it is about the step from there by that action.
    Holds {
        node: NodeId,
        at: usize,
        action: Option<ActionId>,
    },
    Taken {
        at: usize,
        action: ActionId,
    },
    Enabled {
        at: usize,
        action: ActionId,
    },
    /// That the action's body has a solution for the arguments of the step from `at`.
    Completes {
        at: usize,
        action: ActionId,
    },
    /// That a cell has a value in state `at`.
    Cell {
        at: usize,
        rule: RuleId,
        args: Vec<Value>,
        value: Value,
    },
    /// That all cells of a rule but those listed have one value, on arguments that are in range.
    OtherCells {
        at: usize,
        rule: RuleId,
        except: Vec<Vec<Value>>,
        value: Value,
    },
    /// That the step from `at`, if it is by the action, has this argument.
    Argument {
        at: usize,
        action: ActionId,
        index: usize,
        value: Value,
    },
    /// That the step from `at` names elements in order of first use. Any run can be renamed so.
    Canonical {
        at: usize,
    },
    /// Follows from the other facts. If it `helps`, a solver is told it where that is cheap.
    Implied {
        fact: Box<Fact>,
        helps: bool,
    },
    Not(Box<Fact>),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

impl std::ops::Not for Fact {
    type Output = Fact;

    fn not(self) -> Fact {
        Fact::Not(Box::new(self))
    }
}
