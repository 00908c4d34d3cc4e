//! The states that satisfy the invariants, and every transition from each.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_model::*;

use crate::space::{Space, State};

pub struct Transition {
    pub action: ActionId,
    pub args: Vec<Value>,
    pub next: State,
    /// The invariants that it breaks, and the rules that it takes out of range.
    pub broken: Vec<usize>,
    pub strays: Vec<RuleId>,
}

#[derive(Default)]
pub struct Graph {
    pub steps: BTreeMap<State, Vec<Transition>>,
    /// Each of those states with an action and arguments that its guards permit.
    pub permitted: Vec<(State, ActionId, Vec<Value>)>,
    /// The states that satisfy Init, if there is one, and the assumptions.
    pub initial: Vec<State>,
}

impl Graph {
    pub fn explore(model: &Model) -> Self {
        let (mut graph, space) = (Self::default(), &mut Space::new(model));
        if !model.init.is_empty() {
            let init = model.init.iter().chain(model.assumptions().map(|each| &each.statement));
            graph.initial = space.states(&init.map(|each| each.node).collect_vec());
        }
        let invariants = model.invariants.iter().map(|each| each.statement.node).collect_vec();
        let steppers = model
            .actions
            .iter()
            .map(|(id, action)| (id, action, space.stepper(action)))
            .collect_vec();
        for state in space.states(&invariants) {
            let mut transitions = Vec::new();
            space.enter(&state, None);
            for (id, action, successors) in &steppers {
                for args in space.arguments(action) {
                    space.bind(action, &args);
                    for next in successors(space) {
                        space.enter(&state, Some(&next));
                        let broken = (0..invariants.len())
                            .filter(|&index| !space.holds(invariants[index], 1))
                            .collect();
                        let strays = action
                            .assigns
                            .iter()
                            .copied()
                            .filter(|&rule| !space.all(model.rules[rule].range, 1))
                            .collect();
                        transitions.push(Transition {
                            action: *id,
                            args: args.clone(),
                            next,
                            broken,
                            strays,
                        });
                    }
                    graph.permitted.push((state.clone(), *id, args));
                }
            }
            graph.steps.insert(state, transitions);
        }
        graph
    }
}
