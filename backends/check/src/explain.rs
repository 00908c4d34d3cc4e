//! Witnesses as a person reads them.

use itertools::Itertools;
use pant_eval::{Blame, Cell, Namer};
use pant_interface::Snapshot;
use pant_model::Fact;
use pant_model::*;

use crate::query::{Purpose, Query};
use crate::replay::{Replay, Witness, enter};
use crate::worker::Job;
use pant_model::Target;
use pant_model::relation::holds;

mod export;
mod frame;
mod step;
mod trace;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub lines: Vec<String>,
    /// The states that the lines show, as data.
    pub states: Vec<Snapshot>,
    /// The rules that it shows out of range, each with that range's name.
    pub out_of_range: Vec<(RuleId, &'static str)>,
    /// The whole run as ITF, if that was asked for.
    pub itf: Option<Vec<u8>>,
}

impl From<Vec<String>> for Explanation {
    fn from(lines: Vec<String>) -> Self {
        Self { lines, ..Self::default() }
    }
}

/// Finds a simple witness for a denial that is known to have one. With an action, the statement is
/// about the state after it.
pub fn counterexample(
    query: &mut Query<'_, '_>,
    denial: &Fact,
    statement: &Statement,
    action: Option<ActionId>,
) -> Explanation {
    let Ok(Some(mut witness)) = query.find(denial, Purpose::Show) else {
        return Explanation::default();
    };
    state(query, &mut witness, statement, action, usize::from(action.is_some()))
}

/// Shows why a statement is false in state `at` of a run with at most one step.
pub fn state(
    query: &mut Query<'_, '_>,
    witness: &mut Witness,
    statement: &Statement,
    action: Option<ActionId>,
    at: usize,
) -> Explanation {
    let (job, stepped) = (query.worker.job, query.steps > 0);
    let mut writer = Writer::new(job, query.replay(witness));
    let blame = writer.blame(statement.node, at, action.is_some() && at == 0);
    writer.locate(Some(statement), action);
    match action {
        Some(action) => writer.step(action, &blame, stepped),
        None => writer.cells("State:", &blame.reads, false),
    }
    writer.conclude(&blame);
    if stepped {
        writer.frame_notes(0, &blame);
    }
    writer.export(stepped.into(), Some(statement.node).filter(|_| action.is_none() || at > 0));
    writer.explanation
}

/// Shows a step by the action after which a range or a recursion, which is `node`, is broken.
pub fn ill_formed_step(query: &mut Query<'_, '_>, action: ActionId, node: NodeId) -> Explanation {
    let job = query.worker.job;
    let Ok(Some(mut witness)) = query.find(&!holds(node, 1), Purpose::Show) else {
        return Explanation::default();
    };
    let mut writer = Writer::new(job, query.replay(&mut witness));
    let blame = writer.blame(node, 1, false);
    writer.locate(None, Some(action));
    writer.step(action, &blame, true);
    writer.explanation
}

/// Shows a first state, and arguments, for which the action's body has no solution.
pub fn block(query: &mut Query<'_, '_>, witness: &mut Witness, action: ActionId) -> Explanation {
    let mut writer = Writer::new(query.worker.job, query.replay(witness));
    writer.locate(None, Some(action));
    writer.block(0, action);
    writer.explanation
}

/// Shows a whole run that reaches a target.
pub fn trace(query: &mut Query<'_, '_>, witness: &mut Witness, target: Target) -> Explanation {
    let (job, steps) = (query.worker.job, query.steps);
    let mut writer = Writer::new(job, query.replay(witness));
    if !matches!(target, Target::Fires(_)) {
        writer.trace(steps, target);
    }
    writer.explanation
}

struct Writer<'w, 'a> {
    job: &'a Job<'a>,
    model: &'a Model,
    replay: Replay<'w, 'a>,
    namer: Namer<'a>,
    explanation: Explanation,
}

impl<'w, 'a> Writer<'w, 'a> {
    fn new(job: &'a Job<'a>, mut replay: Replay<'w, 'a>) -> Self {
        let (model, mut namer) = (job.model, Namer::new(job.model));
        for (rule, declared) in model.rules.iter() {
            if let Some(domain) = model.constant_of(rule)
                && model.is_constant(rule)
                && let Ok(Value::Element(element)) = replay.at(0).cell(rule, 0, &[])
            {
                namer.elements.entry((domain, element)).or_insert_with(|| declared.name.clone());
            }
        }
        Self { job, model, replay, namer, explanation: Explanation::default() }
    }

    fn line(&mut self, line: String) {
        self.explanation.lines.push(line);
    }

    fn section(&mut self, heading: &str, lines: Vec<String>) {
        self.explanation.lines.extend(pant_eval::section(heading, lines));
    }

    fn blame(&mut self, node: NodeId, at: usize, stepping: bool) -> Blame {
        enter(&mut self.replay, at, stepping);
        let blame = self.replay.blame(node, self.job.program, &self.namer);
        let out_of_range = blame.reads.iter().filter_map(|(cell, value)| {
            Some((
                cell.rule,
                self.model.sorts.broken_range(value, self.model.rules[cell.rule].result)?,
            ))
        });
        self.explanation.out_of_range.extend(out_of_range);
        blame
    }

    fn locate(&mut self, statement: Option<&Statement>, action: Option<ActionId>) {
        let program = self.job.program;
        let statement =
            statement.map(|statement| format!("Stated at {}", program.locate(statement.span)));
        let action =
            action.map(|action| program.locate(program[self.model.actions[action].decl].span));
        let action = action.map(|at| {
            format!("{} action is at {at}", if statement.is_some() { "the" } else { "The" })
        });
        self.line(statement.into_iter().chain(action).join("; "));
    }

    fn conclude(&mut self, blame: &Blame) {
        self.line(blame.conclusion(&self.namer));
    }

    /// `balance Account_0 = 1`, unless that only says that a constant is called by its name.
    fn equation(&self, cell: &Cell, value: &Value, primed: bool) -> Option<String> {
        let name = self.namer.cell(cell.rule, primed, &cell.args);
        let value = self.namer.value(value, self.model.rules[cell.rule].result);
        (name != value).then(|| format!("{name} = {value}"))
    }

    /// Lists some cells of the first state or, if `primed`, of the second.
    fn cells(&mut self, heading: &str, cells: &[(Cell, Value)], primed: bool) {
        let cells = cells.iter().sorted().dedup().collect_vec();
        self.section(
            heading,
            cells.iter().filter_map(|(cell, value)| self.equation(cell, value, primed)).collect(),
        );
        self.snapshot(
            primed.into(),
            cells.into_iter().map(|(cell, value)| (cell.rule, &*cell.args, value)),
        );
    }

    fn snapshot<'v>(
        &mut self,
        state: usize,
        cells: impl Iterator<Item = (RuleId, &'v [Value], &'v Value)>,
    ) {
        let (model, namer) = (self.model, &self.namer);
        let cells = cells.map(|(rule, args, value)| {
            (namer.cell(rule, false, args), namer.value(value, model.rules[rule].result))
        });
        let mut snapshot = Snapshot { cells: cells.collect(), ..Snapshot::default() };
        if let Some(Ok((action, args))) =
            state.checked_sub(1).map(|before| self.replay.world.step(before))
        {
            let params =
                model.actions[*action].params.iter().map(|&param| &model.nodes.vars[param]);
            snapshot.action = Some(model.actions[*action].label.clone());
            snapshot.arguments = params
                .zip(args)
                .map(|(param, arg)| (param.name.clone(), namer.value(arg, param.sort)))
                .collect();
        }
        self.explanation.states.push(snapshot);
    }

    fn value(&mut self, cell: &Cell, state: usize) -> Option<Value> {
        self.replay.at(state).cell(cell.rule, state, &cell.args).ok()
    }

    /// Each parameter of the step from `at`, with its argument.
    fn arguments(&mut self, at: usize) -> Vec<String> {
        let Ok((action, args)) = self.replay.world.step(at) else { return Vec::new() };
        self.model.actions[*action]
            .params
            .iter()
            .zip(args)
            .map(|(&param, arg)| self.namer.binding(param, arg))
            .collect()
    }
}
