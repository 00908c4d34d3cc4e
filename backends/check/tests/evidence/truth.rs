//! The result lines that a specification deserves, by exhaustive search.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use pant_ir::{Expr, Program, print};
use pant_model::*;

use crate::graph::Graph;
use crate::space::{Space, State};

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

pub fn truth(program: &Program, model: &Model, steps: usize) -> Truth {
    let (space, graph) = (Space::new(model), Graph::explore(model));
    let mut oracle = Oracle { program, model, space, graph, truth: Truth::default() };
    let initially_broken = oracle.states();
    let searches = !oracle.graph.initial.is_empty() && steps > 0;
    let unpreserved = oracle.actions(searches);
    if searches {
        oracle.paths(steps, &unpreserved, initially_broken);
    }
    oracle.goals();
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

    /// Returns whether some invariant fails initially.
    fn states(&mut self) -> bool {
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
            return false;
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
        let mut any_broken = false;
        for Invariant { statement, assumed, .. } in &model.invariants {
            let text = self.text(statement);
            let failure = format!("FAIL: Invariant '{text}' not satisfied in initial state");
            if !possible {
                self.truth.optional.extend(assumed.then_some(failure));
            } else if self.holds_initially(statement.node) {
                self.say(format!("OK: Invariant '{text}' holds in initial state"));
            } else {
                any_broken = true;
                self.say(failure);
            }
        }
        any_broken
    }

    fn actions(&mut self, searches: bool) -> Vec<(usize, ActionId)> {
        let (model, mut unpreserved, mut lines) = (self.model, Vec::new(), Vec::new());
        for (id, Action { label, assigns, .. }) in model.actions.iter() {
            let transitions =
                self.graph.steps.values().flatten().filter(|each| each.action == id).collect_vec();
            let outcomes = [
                format!("OK: Action '{label}' postconditions are satisfiable"),
                format!("FAIL: Action '{label}' is contradictory"),
            ];
            if self.graph.permitted.iter().any(|&(_, own, _)| own == id) {
                lines.push(format!("OK: Action '{label}' preconditions are satisfiable"));
                lines.push(
                    outcomes[usize::from(transitions.iter().all(|each| !each.strays.is_empty()))]
                        .clone(),
                );
            } else {
                lines.push(format!("WARNING: Action '{label}' is unreachable"));
                self.truth.optional.extend(outcomes);
            }
            for (index, invariant) in model.invariants.iter().enumerate() {
                if transitions.iter().any(|each| each.broken.contains(&index)) {
                    unpreserved.push((index, id));
                    lines.extend((!searches).then(|| {
                        format!(
                            "FAIL: Invariant '{}' may be violated by action '{label}'",
                            self.text(&invariant.statement)
                        )
                    }));
                } else if model.affects(id, invariant) {
                    lines.push(format!("OK: Invariant preserved by action '{label}'"));
                }
            }
            for rule in assigns
                .iter()
                .filter(|rule| transitions.iter().any(|each| each.strays.contains(rule)))
            {
                let may_be_shown = unpreserved.iter().any(|&(_, own)| own == id);
                let list = if may_be_shown { &mut self.truth.optional } else { &mut lines };
                list.push(format!(
                    "WARN: Action '{label}' may take '{}' out of {}",
                    model.rules[*rule].name,
                    model.sorts.text(model.rules[*rule].result).trim_matches(['[', ']'])
                ));
            }
        }
        self.truth.required.extend(lines);
        unpreserved
    }

    fn paths(&mut self, steps: usize, unpreserved: &[(usize, ActionId)], initially_broken: bool) {
        let model = self.model;
        let mut layer: BTreeSet<_> = self
            .graph
            .initial
            .iter()
            .filter(|state| self.graph.steps.contains_key(*state))
            .collect();
        let (mut shortest, mut deadlock) = (BTreeMap::new(), None);
        for depth in 0..=steps {
            deadlock = deadlock
                .or(layer.iter().any(|state| self.graph.steps[*state].is_empty()).then_some(depth));
            let transitions = layer
                .iter()
                .flat_map(|state| &self.graph.steps[*state])
                .filter(|_| depth < steps)
                .collect_vec();
            for transition in &transitions {
                transition.broken.iter().for_each(|&index| {
                    _ = shortest.entry((index, transition.action)).or_insert(depth + 1)
                });
            }
            layer = transitions
                .iter()
                .map(|each| &each.next)
                .filter(|next| self.graph.steps.contains_key(*next))
                .collect();
        }

        let no_deadlock =
            format!("OK: No reachable deadlock within {steps} steps from initial state");
        let always_enabled = |action| {
            self.graph.steps.values().all(|all| all.iter().any(|each| each.action == action))
        };
        match deadlock {
            Some(depth) => {
                self.say(format!("FAIL: Reachable deadlock - no action is enabled [{depth} steps]"))
            }
            None if model.actions.keys().any(always_enabled) => {
                self.truth.optional.push(no_deadlock)
            }
            None => self.say(no_deadlock),
        }

        let something_breaks = initially_broken || !shortest.is_empty();
        for (index, invariant) in model.invariants.iter().enumerate() {
            let text = self.text(&invariant.statement);
            let pairs = unpreserved.iter().filter(|(own, _)| *own == index).collect_vec();
            for pair in &pairs {
                let label = &model.actions[pair.1].label;
                self.say(match shortest.get(pair) {
                    Some(length) => format!("FAIL: Invariant '{text}' violated by action '{label}' (reachable from initial state) [{length} steps]"),
                    None if something_breaks => format!("WARN: Invariant '{text}' not preserved by action '{label}' (no such step within {steps} steps)"),
                    None => format!("WARN: Invariant '{text}' not preserved by action '{label}' (but holds for {steps} steps from initial state)"),
                });
            }
            let holds = self.holds_initially(invariant.statement.node);
            let first_break = |pair| shortest.get(pair).copied().unwrap_or(steps + 1);
            let survives = pairs.iter().map(|&pair| first_break(pair)).min().unwrap_or(steps + 1);
            self.truth.weaker.extend((holds && survives > steps).then(|| {
                format!("OK: Invariant '{text}' holds for {steps} steps from initial state")
            }));
            for &pair in &pairs {
                let label = &model.actions[pair.1].label;
                let warning = format!("WARN: Invariant '{text}' not preserved by action '{label}'");
                self.truth.weaker.extend(
                    (0..first_break(pair))
                        .map(|depth| format!("{warning} (no such step within {depth} steps)")),
                );
                self.truth.weaker.extend((0..survives).filter(|_| holds).map(|depth| {
                    format!("{warning} (but holds for {depth} steps from initial state)")
                }));
            }
            if pairs.is_empty() && !something_breaks {
                let always = if unpreserved.is_empty() { ", and at every depth" } else { "" };
                self.say(format!(
                    "OK: Invariant '{text}' holds for {steps} steps from initial state{always}"
                ));
            }
        }
    }

    /// The truth of a proposition wherever its scope's premises hold.
    fn truths(&mut self, scope: Scope, node: NodeId, after_body: bool) -> Vec<bool> {
        let (model, space) = (self.model, &mut self.space);
        let mut judge = |state: &State,
                         step: Option<(ActionId, &[Value])>,
                         next: Option<&State>| {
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
