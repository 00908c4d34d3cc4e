//! The states that satisfy the invariants or can be reached, and every transition from each.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_model::{ActionId, Model, Property, Value};

use crate::space::{Space, WholeState, defined_properties};

pub struct Edge {
    pub action: ActionId,
    pub args: Vec<Value>,
    pub next: WholeState,
    /// The properties that are false afterwards.
    pub broken: Vec<Property>,
}

impl Edge {
    pub fn is_well_formed(&self) -> bool {
        self.broken.iter().all(|property| property.invariant().is_some())
    }
}

#[derive(Default)]
pub struct Graph {
    /// From the states that satisfy the invariants.
    pub steps: BTreeMap<WholeState, Vec<Edge>>,
    /// From the other states that a run can reach and go on from.
    pub beyond: BTreeMap<WholeState, Vec<Edge>>,
    /// Each state of `steps` with an action and arguments that its guards permit.
    pub permitted: Vec<(WholeState, ActionId, Vec<Value>)>,
    /// Each state of `steps` with an action that its own body can block there.
    pub blocked: Vec<(WholeState, ActionId)>,
    /// The states that satisfy Init, if there is one, and the assumptions.
    pub initial: Vec<WholeState>,
    /// Those of them that a run can go on from.
    pub starts: Vec<WholeState>,
}

impl Graph {
    pub fn explore(model: &Model) -> Self {
        let (mut graph, space) = (Self::default(), &mut Space::new(model));
        let defined = defined_properties(model).map(|it| model.property(it)).collect_vec();
        if !model.init.is_empty() {
            let init = model.init.iter().chain(model.assumptions().map(|each| &each.statement));
            let init = init.map(|each| each.node).collect_vec();
            graph.initial = space.states(&init);
            graph.starts = space.states(&[&init[..], &defined].concat());
        }
        let invariants = model.invariants.iter().map(|each| each.statement.node).collect_vec();
        let steppers = model.actions.iter().map(|(id, it)| (id, it, space.stepper(it)));
        let steppers = steppers.collect_vec();
        let sound = space.states(&[&invariants[..], &defined].concat());
        let mut pending = graph.starts.iter().map(|state| (state.clone(), false)).collect_vec();
        pending.extend(sound.iter().map(|state| (state.clone(), true)));
        while let Some((state, is_sound)) = pending.pop() {
            if !is_sound && (sound.contains(&state) || graph.beyond.contains_key(&state)) {
                continue;
            }
            let mut transitions = Vec::new();
            space.enter(&state, None);
            for &(id, action, ref successors) in &steppers {
                for args in space.arguments(action) {
                    space.bind(action, &args);
                    let is_due = space.all(model.conditions(id).iter().map(|it| it.node), 0);
                    let all = successors(space);
                    graph.blocked.extend(
                        (is_sound && is_due && all.is_empty()).then(|| (state.clone(), id)),
                    );
                    for next in all {
                        space.enter(&state, Some(&next));
                        let properties = (0..invariants.len()).map(Property::Invariant);
                        let properties = properties.chain(model.well_formedness(id));
                        let broken = properties.filter(|&it| !space.holds(model.property(it), 1));
                        let broken = broken.collect();
                        transitions.push(Edge { action: id, args: args.clone(), next, broken });
                    }
                    graph.permitted.extend(is_sound.then(|| (state.clone(), id, args)));
                }
            }
            let onward =
                transitions.iter().filter(|it| it.is_well_formed() && !it.broken.is_empty());
            let onward = onward.filter(|_| !model.init.is_empty());
            pending.splice(..0, onward.map(|it| (it.next.clone(), false)));
            if is_sound { &mut graph.steps } else { &mut graph.beyond }.insert(state, transitions);
        }
        graph
    }

    /// The states that runs first reach at each depth, by transitions that pass the test.
    pub fn layers<'g>(
        &'g self,
        starts: impl Iterator<Item = &'g WholeState>,
        goes_on: impl Fn(&Edge) -> bool,
    ) -> Vec<Vec<&'g WholeState>> {
        let mut layers = vec![starts.collect_vec()];
        let mut seen: std::collections::BTreeSet<_> = layers[0].iter().copied().collect();
        while let Some(layer) = layers.last().filter(|layer| !layer.is_empty()) {
            let steps = layer.iter().flat_map(|state| self.from(state));
            let next = steps.filter(|it| it.is_well_formed() && goes_on(it)).map(|it| &it.next);
            layers.push(next.filter(|&state| seen.insert(state)).collect());
        }
        layers
    }

    pub fn from(&self, state: &WholeState) -> &[Edge] {
        self.steps.get(state).unwrap_or_else(|| &self.beyond[state])
    }
}
