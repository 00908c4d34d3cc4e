//! Traces as a person reads them.

use itertools::Itertools;
use pant_eval::{Cell, Evaluator};
use pant_ir::Program;
use pant_model::{ActionId, Model, NodeId, RuleId, Statement, Value};

use crate::{Blame, Entry, Namer, NodePrinter, Trace, section, to_itf};

mod deadlock;
mod frame;
mod run;
mod step;
mod violation;

pub use run::MAX_SHOWN_CELLS;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub lines: Vec<String>,
    /// The states that the lines show, as data.
    pub states: Vec<Snapshot>,
    /// The rules that it shows out of range, each with that range's name.
    pub out_of_range: Vec<(RuleId, &'static str)>,
    /// The cells from which a violation plainly follows, if it does.
    pub grounds: Option<Vec<Cell>>,
    /// The whole run as ITF, if that was asked for.
    pub itf: Option<Vec<u8>>,
}

/// Part of a state, and the step that led to it. Values are as the lines show them.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub action: Option<String>,
    pub arguments: Vec<(String, String)>,
    pub cells: Vec<(String, String)>,
}

impl From<Vec<String>> for Explanation {
    fn from(lines: Vec<String>) -> Self {
        Self { lines, ..Self::default() }
    }
}

/// Writes one explanation of one trace.
pub struct Explainer<'a> {
    program: &'a Program,
    model: &'a Model,
    trace: &'a Trace,
    replay: Evaluator<'a, &'a Trace>,
    namer: Namer<'a>,
    writes_itf: bool,
    /// How many steps came before the trace.
    skipped: usize,
    explanation: Explanation,
}

impl<'a> Explainer<'a> {
    /// An element that a constant names is called by that name.
    pub fn new(program: &'a Program, model: &'a Model, trace: &'a Trace) -> Self {
        let (mut replay, mut namer) = (trace.evaluator(model), Namer::new(model));
        for (rule, declared) in model.rules.iter() {
            if let Some(domain) = model.constant_of(rule)
                && model.is_constant(rule)
                && let Ok(Value::Element(element)) = replay.at(0).cell(rule, 0, &[])
            {
                namer.elements.entry((domain, element)).or_insert_with(|| declared.name.clone());
            }
        }
        let explanation = Explanation::default();
        Self { program, model, trace, replay, namer, writes_itf: false, skipped: 0, explanation }
    }

    /// Whether the explanation is to hold the trace as ITF too.
    pub fn with_itf(self, writes_itf: bool) -> Self {
        Self { writes_itf, ..self }
    }

    /// Calls the elements as a log does.
    pub fn with_names(self, namer: &Namer<'a>) -> Self {
        Self { namer: namer.clone(), ..self }
    }

    /// Says that the trace is the end of a run, of which so many steps are left out.
    pub fn after(self, skipped: usize) -> Self {
        Self { skipped, ..self }
    }

    /// Shows why a statement is false in the first state.
    pub fn state(mut self, statement: &Statement) -> Explanation {
        let blame = self.blame(statement.node, 0, false);
        self.locate(Some(statement), None);
        self.cells("State:", &blame.reads, false);
        self.conclude(&blame);
        self.export(0);
        self.explanation
    }

    /// Shows why a statement is false of the first step (`at` is 0), or after it (`at` is 1).
    pub fn step(mut self, statement: &Statement, at: usize) -> Explanation {
        let blame = self.blame(statement.node, at, at == 0);
        self.locate(Some(statement), self.action(0));
        self.first_step(&blame, true);
        self.conclude(&blame);
        self.frame_notes(0, &blame);
        self.export(1);
        self.explanation
    }

    /// Shows why a statement is false of the first step, in which the action's body need not hold.
    pub fn attempt(mut self, statement: &Statement) -> Explanation {
        let blame = self.blame(statement.node, 0, true);
        self.locate(Some(statement), self.action(0));
        self.first_step(&blame, false);
        self.conclude(&blame);
        self.export(0);
        self.explanation
    }

    /// Shows the first step, after which a range or a recursion, which is `node`, is broken.
    pub fn ill_formed_step(mut self, node: NodeId) -> Explanation {
        let blame = self.blame(node, 1, false);
        self.locate(None, self.action(0));
        self.first_step(&blame, true);
        self.conclude(&blame);
        self.explanation
    }

    /// Shows the last state, and the step attempted there, for which these statements conflict.
    pub fn blocked(mut self, conflict: &[Statement]) -> Explanation {
        self.locate(None, self.action(self.trace.depth()));
        self.block(conflict);
        self.explanation
    }

    /// The action of the step from `at`.
    fn action(&self, at: usize) -> Option<ActionId> {
        self.trace.steps.get(at).map(|call| call.action)
    }

    /// Moves to a state, and gives the action of the step from there its arguments.
    fn enter(&mut self, at: usize) {
        for (param, arg) in self.trace.steps.get(at).iter().flat_map(|it| it.bindings(self.model)) {
            self.replay.bind(&[param], std::slice::from_ref(arg));
        }
        self.replay.at(at);
    }

    /// Writes so many steps of the trace as ITF, which `--trace` can read back.
    fn export(&mut self, steps: usize) {
        if !self.writes_itf {
            return;
        }
        let entries = self.trace.states.iter().take(steps + 1).enumerate().map(|(at, state)| {
            let mut entry = state.clone().into_entry();
            entry.cells.retain(|&(rule, ..)| self.model.is_free(rule));
            let call = at.checked_sub(1).and_then(|before| self.trace.steps.get(before));
            Entry { calls: call.cloned().into_iter().collect(), ..entry }
        });
        self.explanation.itf = Some(to_itf(&self.namer, &entries.collect_vec()));
    }

    fn printer(&self) -> NodePrinter<'_> {
        NodePrinter { program: self.program, namer: &self.namer }
    }

    fn text(&self, statement: &Statement) -> String {
        pant_ir::print::source(self.program, statement.expr)
    }

    fn line(&mut self, line: String) {
        self.explanation.lines.push(line);
    }

    fn section(&mut self, heading: &str, lines: Vec<String>) {
        self.explanation.lines.extend(section(heading, lines));
    }

    fn blame(&mut self, node: NodeId, at: usize, stepping: bool) -> Blame {
        if stepping {
            self.enter(at);
        }
        self.replay.at(at);
        let printer = NodePrinter { program: self.program, namer: &self.namer };
        let blame = Blame::of(node, &mut self.replay, printer);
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
        let program = self.program;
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
        self.line(blame.conclusion());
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
        if let Some(call) = state.checked_sub(1).and_then(|before| self.trace.steps.get(before)) {
            snapshot.action = Some(model.actions[call.action].label.clone());
            let arguments = call.bindings(model).map(|(param, arg)| {
                let param = &model.nodes.vars[param];
                (param.name.clone(), namer.value(arg, param.sort))
            });
            snapshot.arguments = arguments.collect();
        }
        self.explanation.states.push(snapshot);
    }

    fn value(&mut self, cell: &Cell, state: usize) -> Option<Value> {
        self.replay.at(state).cell(cell.rule, state, &cell.args).ok()
    }

    /// Each parameter of the step from `at`, with its argument.
    fn arguments(&self, at: usize) -> Vec<String> {
        let bindings = self.trace.steps.get(at).into_iter().flat_map(|it| it.bindings(self.model));
        bindings.map(|(param, arg)| self.namer.binding(param, arg)).collect()
    }
}
