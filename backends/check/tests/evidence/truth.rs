//! The result lines that a specification deserves, by exhaustive search.

use itertools::Itertools;
use pant_ir::{Expr, Program, print};
use pant_model::{
    Action, ActionId, CondSite, Goal, Invariant, Model, NodeId, Property, Scope, Statement, Value,
};

use crate::graph::Graph;
use crate::space::{Space, WholeState, defined_properties};

#[derive(Default)]
pub struct Truth {
    pub required: Vec<String>,
    /// Lines that depend on states outside the invariants, or on which counterexample is shown.
    pub optional: Vec<String>,
    /// True lines that are weaker than the required ones, and so only do beside an undecided result.
    pub weaker: Vec<String>,
}

struct Oracle<'m> {
    program: &'m Program,
    model: &'m Model,
    space: Space<'m>,
    graph: Graph,
    truth: Truth,
}

/// The steps that are searched in any case, when `--steps` is not given.
const USUAL_STEPS: usize = 5;
const REACHED: &str = "(reachable from initial state)";

/// Without `steps`, runs of any length count.
pub fn truth(program: &Program, model: &Model, steps: Option<usize>) -> Truth {
    let (space, graph) = (Space::new(model), Graph::explore(model));
    let mut oracle = Oracle { program, model, space, graph, truth: Truth::default() };
    oracle.states();
    oracle.definitions();
    let searches = !oracle.graph.initial.is_empty() && steps != Some(0);
    let unpreserved = oracle.actions(searches);
    oracle.goals();
    if searches {
        oracle.properties(steps, &unpreserved);
        oracle.progress(steps);
    }
    oracle.truth
}

impl Oracle<'_> {
    fn text(&self, statement: &Statement) -> String {
        print::source(self.program, statement.expr)
    }

    fn say(&mut self, line: String) {
        self.truth.required.push(line);
    }

    fn holds_initially(&mut self, node: NodeId) -> bool {
        self.graph.initial.iter().all(|state| {
            self.space.enter(state, None);
            self.space.holds(node, 0)
        })
    }

    fn states(&mut self) {
        let model = self.model;
        for definition in model.definitions.iter().filter(|each| each.follows_state) {
            self.say(format!(
                "OK: Rule '{}' follows its definition and is not checked as an invariant",
                model.rules[definition.rule].name
            ));
        }
        self.say(
            if self.graph.steps.is_empty() {
                "FAIL: Invariants are contradictory"
            } else {
                "OK: Invariants are jointly satisfiable"
            }
            .into(),
        );
        if model.init.is_empty() {
            return;
        }
        let possible = !self.graph.initial.is_empty();
        self.say(
            if possible {
                "OK: Initial state is satisfiable"
            } else {
                "FAIL: Initial state is impossible"
            }
            .into(),
        );
        for Invariant { statement, assumed, .. } in &model.invariants {
            let text = self.text(statement);
            let failure = format!("FAIL: Invariant '{text}' not satisfied in initial state");
            if !possible {
                self.truth.optional.extend(assumed.then_some(failure));
            } else if self.holds_initially(statement.node) {
                self.say(format!("OK: Invariant '{text}' holds in initial state"));
            } else {
                self.say(failure);
            }
        }
    }

    fn name(&self, property: Property) -> &str {
        &self.model.rules[property.rule().unwrap()].name
    }

    fn out_of_range(&self, property: Property) -> String {
        let sort = self.model.sorts.text(self.model.rules[property.rule().unwrap()].result);
        format!("'{}' out of {}", self.name(property), sort.trim_matches(['[', ']']))
    }

    fn definitions(&mut self) {
        for property in defined_properties(self.model) {
            let name = self.name(property);
            let (initially, anywhere) = match property {
                Property::Range(_) => (
                    format!("FAIL: Initial state takes {}", self.out_of_range(property)),
                    format!("WARN: A definition may take {}", self.out_of_range(property)),
                ),
                _ => (
                    format!("FAIL: Rule '{name}' is not well defined {REACHED} [0 steps]"),
                    format!("WARN: Rule '{name}' may not be well defined"),
                ),
            };
            if self.model.init.is_empty() {
                self.truth.optional.push(anywhere);
            } else if !self.holds_initially(self.model.property(property)) {
                self.say(initially);
            }
        }
    }

    fn may_break(&self, (property, action): (Property, ActionId)) -> String {
        let label = &self.model.actions[action].label;
        match property {
            Property::Invariant(index) => {
                let text = self.text(&self.model.invariants[index].statement);
                format!("FAIL: Invariant '{text}' may be violated by action '{label}'")
            }
            Property::Range(_) => {
                format!("WARN: Action '{label}' may take {}", self.out_of_range(property))
            }
            Property::Termination(_) => {
                format!(
                    "WARN: Action '{label}' may leave '{}' not well defined",
                    self.name(property)
                )
            }
        }
    }

    /// Returns what one step from the invariants can break.
    fn actions(&mut self, searches: bool) -> Vec<(Property, ActionId)> {
        let (model, mut unpreserved, mut lines) = (self.model, Vec::new(), Vec::new());
        for (id, Action { label, .. }) in model.actions.iter() {
            let steps =
                self.graph.steps.values().flatten().filter(|it| it.action == id).collect_vec();
            let outcomes = [
                format!("OK: Action '{label}' postconditions are satisfiable"),
                format!("FAIL: Action '{label}' is contradictory"),
            ];
            if self.graph.permitted.iter().any(|&(_, own, _)| own == id) {
                lines.push(format!("OK: Action '{label}' preconditions are satisfiable"));
                lines.push(
                    outcomes[usize::from(!steps.iter().any(|it| it.is_well_formed()))].clone(),
                );
            } else {
                lines.push(format!("WARNING: Action '{label}' is unreachable"));
                self.truth.optional.extend(outcomes);
            }
            let mut is_shown = false;
            for property in model.at_risk(id) {
                if steps.iter().any(|it| it.broken.contains(&property)) {
                    unpreserved.push((property, id));
                    // The counterexample to an invariant may show the very cell that a warning would.
                    let line = (!searches).then(|| self.may_break((property, id)));
                    is_shown |= property.invariant().is_some();
                    let is_optional = is_shown && property.invariant().is_none();
                    if is_optional { &mut self.truth.optional } else { &mut lines }.extend(line);
                } else if let Property::Invariant(index) = property {
                    let text = self.text(&model.invariants[index].statement);
                    lines.push(format!("OK: Invariant preserved by action '{label}': {text}"));
                }
            }
        }
        self.truth.required.extend(lines);
        if !searches {
            self.blocked(|_| true);
        }
        unpreserved
    }

    /// An action with no transition at all has been called contradictory instead.
    fn blocked(&mut self, counts: impl Fn(&WholeState) -> bool) {
        for (id, Action { label, .. }) in self.model.actions.iter() {
            let mut steps = self.graph.steps.values().flatten();
            if self.graph.blocked.iter().any(|(state, own)| *own == id && counts(state))
                && steps.any(|it| it.action == id && it.is_well_formed())
            {
                self.say(format!("WARN: Action '{label}' can be blocked by its own body"));
            }
        }
    }

    /// For each action, the fewest steps in which it is the first to break the property.
    fn shortest(&mut self, property: Property, limit: Option<usize>) -> Vec<(ActionId, usize)> {
        let (graph, node) = (&self.graph, self.model.property(property));
        let starts = graph.starts.iter().filter(|state| {
            self.space.enter(state, None);
            self.space.holds(node, 0)
        });
        let layers = graph.layers(starts, |step| !step.broken.contains(&property));
        let steps = layers.iter().zip(1..).take(limit.unwrap_or(usize::MAX));
        let steps = steps.flat_map(|(layer, depth)| {
            let steps = layer.iter().flat_map(|state| graph.from(state));
            steps.filter(|it| it.broken.contains(&property)).map(move |it| (it.action, depth))
        });
        steps.unique_by(|&(action, _)| action).collect()
    }

    fn properties(&mut self, limit: Option<usize>, unpreserved: &[(Property, ActionId)]) {
        let (model, steps) = (self.model, limit.unwrap_or(USUAL_STEPS));
        let is_inductive = unpreserved.iter().all(|(it, _)| it.invariant().is_none())
            && model.invariants.iter().all(|each| self.holds_initially(each.statement.node));
        for (index, Invariant { statement, .. }) in model.invariants.iter().enumerate() {
            let (text, property) = (self.text(statement), Property::Invariant(index));
            let (found, starts_well) =
                (self.shortest(property, limit), self.holds_initially(statement.node));
            for &(action, depth) in &found {
                if depth <= steps || starts_well && depth == found[0].1 {
                    let label = &model.actions[action].label;
                    self.say(format!("FAIL: Invariant '{text}' violated by action '{label}' {REACHED} [{depth} steps]"));
                }
            }
            let holds = |depth| format!("holds for {depth} steps from initial state");
            let warnings = |depth| {
                let text = &text;
                unpreserved.iter().filter(move |(own, _)| *own == property).map(
                    move |(_, action)| {
                        let label = &model.actions[*action].label;
                        format!(
                            "WARN: Invariant '{text}' not preserved by action '{label}' (but {})",
                            holds(depth)
                        )
                    },
                )
            };
            let survives = found.first().map_or(steps + 1, |&(_, depth)| depth);
            self.truth.weaker.extend((0..survives).filter(|_| starts_well).flat_map(warnings));
            let lines = match warnings(steps).collect_vec() {
                _ if !starts_well || !found.is_empty() => continue,
                _ if is_inductive => {
                    vec![format!("OK: Invariant '{text}' {}, and at every depth", holds(steps))]
                }
                _ if limit.is_none() => {
                    vec![format!("OK: Invariant '{text}' holds in every reachable state")]
                }
                none if none.is_empty() => vec![format!("OK: Invariant '{text}' {}", holds(steps))],
                warnings => warnings,
            };
            self.truth.required.extend(lines);
            self.truth.weaker.push(format!("OK: Invariant '{text}' {}", holds(steps)));
            let mut ever = self.shortest(property, None).into_iter();
            let proved = format!("OK: Invariant '{text}' holds in every reachable state");
            self.truth.weaker.extend(ever.next().is_none().then_some(proved));
        }

        for property in model.actions.keys().flat_map(|it| model.well_formedness(it)).unique() {
            let found = self.shortest(property, limit);
            for &(action, depth) in &found {
                let (label, name) = (&model.actions[action].label, self.name(property));
                self.say(match property {
                    Property::Range(_) => format!(
                        "FAIL: Action '{label}' takes {} {REACHED} [{depth} steps]",
                        self.out_of_range(property)
                    ),
                    _ if action != found[0].0 => continue,
                    _ => {
                        format!("FAIL: Rule '{name}' is not well defined {REACHED} [{depth} steps]")
                    }
                });
            }
            for &pair in unpreserved.iter().filter(|it| it.0 == property) {
                if limit.is_some() && found.is_empty() {
                    self.say(format!(
                        "{} (but not within {steps} steps from initial state)",
                        self.may_break(pair)
                    ));
                }
            }
        }
    }

    /// Deadlock, and actions that are blocked or never fire.
    fn progress(&mut self, limit: Option<usize>) {
        let (model, graph) = (self.model, &self.graph);
        let layers = graph.layers(graph.starts.iter(), |_| true).into_iter();
        let layers = layers.take(limit.map_or(usize::MAX, |steps| steps + 1));
        let layers = layers.map(|layer| layer.into_iter().cloned().collect_vec()).collect_vec();
        let is_stuck = |state: &WholeState| graph.steps.get(state).is_some_and(Vec::is_empty);
        let deadlock = layers.iter().position(|layer| layer.iter().any(is_stuck));
        let fired =
            layers.iter().flatten().flat_map(|it| graph.from(it)).map(|it| it.action).collect_vec();
        let is_always_enabled =
            |action| graph.steps.values().all(|all| all.iter().any(|each| each.action == action));
        let no_deadlock = match limit {
            Some(steps) => {
                format!("OK: No reachable deadlock within {steps} steps from initial state")
            }
            None => "OK: No reachable deadlock at any depth".into(),
        };
        match deadlock {
            Some(depth) => {
                self.say(format!("FAIL: Reachable deadlock - no action is enabled [{depth} steps]"))
            }
            None if model.actions.keys().any(is_always_enabled) => {
                self.truth.optional.push(no_deadlock)
            }
            None => self.say(no_deadlock),
        }
        self.blocked(|state| layers.iter().flatten().contains(state));
        let passes =
            self.truth.required.iter().all(|it| it.starts_with("OK:") || it.starts_with("WARN:"));
        for (_, Action { label, .. }) in model.actions.iter().filter(|(id, _)| !fired.contains(id))
        {
            let list = if passes { &mut self.truth.required } else { &mut self.truth.weaker };
            list.extend(limit.is_none().then(|| format!("WARNING: Action '{label}' never fires")));
        }
    }

    /// The truth of a proposition wherever its scope's premises hold.
    fn truths(&mut self, scope: Scope, node: NodeId, after_body: bool) -> Vec<bool> {
        let (model, space) = (self.model, &mut self.space);
        let mut judge = |state: &WholeState,
                         step: Option<(ActionId, &[Value])>,
                         next: Option<&WholeState>| {
            space.enter(state, next);
            step.into_iter().for_each(|(action, args)| space.bind(&model.actions[action], args));
            space.holds(node, 0)
        };
        match scope {
            Scope::Plain => self.graph.steps.keys().map(|state| judge(state, None, None)).collect(),
            Scope::Initial => {
                self.graph.initial.iter().map(|state| judge(state, None, None)).collect()
            }
            Scope::Action(id) if after_body => {
                let steps = self
                    .graph
                    .steps
                    .iter()
                    .flat_map(|(state, all)| all.iter().map(move |each| (state, each)));
                steps
                    .filter(|(_, each)| each.action == id)
                    .map(|(state, each)| judge(state, Some((id, &each.args)), Some(&each.next)))
                    .collect()
            }
            Scope::Action(id) => self
                .graph
                .permitted
                .iter()
                .filter(|each| each.1 == id)
                .map(|(state, _, args)| judge(state, Some((id, args)), None))
                .collect(),
        }
    }

    fn goals(&mut self) {
        let model = self.model;
        for CondSite { exhaustive, scope } in &model.conds {
            let text = self.text(exhaustive);
            let Expr::Cond(arms) = &self.program[exhaustive.expr] else { unreachable!() };
            let has_default =
                arms.iter().any(|arm| matches!(self.program[arm.test], Expr::Bool(true)));
            let line = match !has_default
                && self.truths(*scope, exhaustive.node, false).contains(&false)
            {
                true => format!("FAIL: Cond expression '{text}' may not be exhaustive"),
                false => format!("OK: Cond arms are exhaustive: {text}"),
            };
            self.say(line);
        }
        for &Goal { ref statement, scope, applicable } in &model.goals {
            let text = format!(
                "{}{}",
                if scope == Scope::Initial { "initially " } else { "" },
                self.text(statement)
            );
            let by = scope
                .action()
                .map(|action| format!(" by action '{}'", model.actions[action].label))
                .unwrap_or_default();
            let truths = self.truths(scope, statement.node, true);
            let line = if truths.contains(&false) {
                format!("FAIL: Not entailed: '{text}'")
            } else if truths.is_empty()
                || applicable.is_some_and(|node| !self.truths(scope, node, true).contains(&true))
            {
                self.truth.weaker.push(format!("OK: Entailed{by}: {text}"));
                format!("WARN: Entailed only vacuously: {text}")
            } else {
                format!("OK: Entailed{by}: {text}")
            };
            self.say(line);
        }
    }
}
