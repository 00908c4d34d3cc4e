//! Holds a solver's model against the evaluator.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Encoding, Grounder};
use pant_eval::{Evaluator, Stuck, World};
use pant_model::{ActionId, CoreVarId, Model, RuleId, Value};
use pant_model::{Fact, Unrolling};
use pant_terms::Assignment;
use pant_trace::{Call, State, Trace};
use rustc_hash::FxHashMap;

/// The most cells of one rule that are read in one state. Past that, a solver confirms the run.
const MAX_CELLS: usize = 60_000;

/// A run that a solver found.
pub struct Witness {
    pub unrolling: Unrolling,
    pub encoding: Encoding,
    pub assignment: Assignment,
}

/// The states of a witness, read from its assignment as they are asked for.
pub struct WitnessWorld<'w, 'm> {
    model: &'m Model,
    grounder: &'w mut Grounder<'m>,
    witness: &'w mut Witness,
    steps: FxHashMap<usize, Option<(ActionId, Vec<Value>)>>,
    cells: FxHashMap<(RuleId, usize), FxHashMap<Vec<Value>, Option<Value>>>,
    candidates: BTreeMap<CoreVarId, Vec<Value>>,
    is_full: bool,
}

pub type Replay<'w, 'm> = Evaluator<'m, WitnessWorld<'w, 'm>>;

impl<'w, 'm> WitnessWorld<'w, 'm> {
    pub fn replay(
        model: &'m Model,
        grounder: &'w mut Grounder<'m>,
        witness: &'w mut Witness,
    ) -> Replay<'w, 'm> {
        Evaluator::new(
            model,
            Self {
                model,
                grounder,
                witness,
                steps: Default::default(),
                cells: Default::default(),
                candidates: Default::default(),
                is_full: false,
            },
        )
    }

    /// The action taken from a state, and its arguments.
    pub fn step(&mut self, at: usize) -> Result<&(ActionId, Vec<Value>), Stuck> {
        let Witness { unrolling, assignment, .. } = self.witness;
        self.steps
            .entry(at)
            .or_insert_with(|| self.grounder.read_step(*unrolling, at, assignment))
            .as_ref()
            .ok_or(Stuck::Unknown)
    }

    /// The arguments at which each rule has been read so far, in any state.
    pub fn cells_read(&self) -> BTreeMap<RuleId, BTreeSet<Vec<Value>>> {
        let mut read = BTreeMap::<_, BTreeSet<_>>::new();
        for (&(rule, _), cells) in &self.cells {
            read.entry(rule).or_default().extend(cells.keys().cloned());
        }
        read
    }
}

impl World for WitnessWorld<'_, '_> {
    fn cell(&mut self, rule: RuleId, mut state: usize, args: &[Value]) -> Result<Value, Stuck> {
        // The frame is applied here, so that it does not rest on the grounder.
        let model = self.model;
        while state > 0 && !model.actions[self.step(state - 1)?.0].changes.contains(&rule) {
            state -= 1;
        }
        let cells = self.cells.entry((rule, state)).or_default();
        if cells.len() >= MAX_CELLS && !cells.contains_key(args) {
            self.is_full = true;
            return Err(Stuck::TooLong);
        }
        let value = cells.get(args).cloned().unwrap_or_else(|| {
            let value = self.grounder.read(
                self.witness.unrolling,
                (rule, state, args),
                &mut self.witness.assignment,
            );
            cells.insert(args.to_vec(), value.clone());
            value
        });
        value.ok_or(Stuck::Unknown)
    }

    fn is_late(&self) -> bool {
        self.is_full || self.grounder.is_late()
    }

    fn candidates(&mut self, var: CoreVarId) -> Vec<Value> {
        let values = self.grounder.candidates(var, &mut self.witness.assignment);
        self.candidates.insert(var, values.clone());
        values
    }
}

/// How much of a witness is a run.
#[derive(Clone, Copy)]
pub struct Extent {
    pub steps: usize,
    /// Whether an action and its arguments are chosen in the last state too.
    pub attempts_another: bool,
}

impl Extent {
    pub fn steps(steps: usize) -> Self {
        Self { steps, attempts_another: false }
    }
}

/// A witness as data: all cells of the rules that have no more than `few`, and the cells and
/// candidates that replaying the question and the steps reads.
pub fn trace(replay: &mut Replay<'_, '_>, question: &Fact, extent: Extent, few: u64) -> Trace {
    let model = replay.model;
    let calls = (0..extent.steps + usize::from(extent.attempts_another))
        .map_while(|at| replay.world.step(at).ok().cloned());
    let calls: Vec<_> = calls.collect();
    read_all(replay, question);
    for (at, (action, _)) in calls.iter().enumerate() {
        let action = &model.actions[*action];
        enter(replay, at, true);
        action.pre.iter().chain(&action.post).for_each(|it| _ = replay.holds(it.node));
        // An explanation follows a cell back to those that it is computed from.
        for (rule, keys) in replay.world.cells_read() {
            for case in action.solved.cases.get(&rule).into_iter().flatten() {
                keys.iter().for_each(|args| _ = replay.case(case, args));
            }
        }
    }
    let mut read = replay.world.cells_read();
    let mut states = vec![State::default(); extent.steps + 1];
    for rule in model.rules.keys() {
        let mut keys = read.remove(&rule).unwrap_or_default();
        if model.is_free(rule) {
            keys.extend(model.cells_of(rule, few).into_iter().flatten());
        }
        for (at, state) in states.iter_mut().enumerate() {
            for args in &keys {
                if let Ok(value) = replay.world.cell(rule, at, args) {
                    state.set(rule, args, value);
                }
            }
        }
    }
    let steps = calls.iter().map(|(action, args)| Call::complete(*action, args)).collect();
    Trace { states, steps, candidates: replay.world.candidates.clone() }
}

/// Evaluates every part of a fact, even those that do not decide it.
fn read_all(replay: &mut Replay<'_, '_>, fact: &Fact) {
    match fact {
        Fact::All(facts) | Fact::Any(facts) => facts.iter().for_each(|it| read_all(replay, it)),
        Fact::Not(fact) => read_all(replay, fact),
        _ => _ = judge(replay, fact),
    }
}

/// Moves to a state and, if the step from it is meant, gives the action its arguments.
pub fn enter(replay: &mut Replay<'_, '_>, at: usize, stepping: bool) {
    if let Some(Ok((action, args))) = stepping.then(|| replay.world.step(at).cloned()) {
        replay.bind(&replay.model.actions[action].params, &args);
    }
    replay.at(at);
}

/// The truth of a fact, or else the part of it that the evaluator cannot compute.
pub fn judge(replay: &mut Replay<'_, '_>, fact: &Fact) -> Result<bool, Fact> {
    let computed = match *fact {
        Fact::Holds { node, at, action } => {
            enter(replay, at, action.is_some());
            replay.holds(node).ok()
        }
        Fact::Taken { at, action } => replay.world.step(at).ok().map(|(taken, _)| *taken == action),
        Fact::Enabled { at, action } => {
            let permitted = replay.model.actions[action].permitted;
            replay.at(at).holds(permitted).ok().filter(|&permitted| !permitted)
        }
        Fact::Cell { at, rule, ref args, ref value } => {
            replay.at(at).cell(rule, at, args).ok().map(|own| own == *value)
        }
        Fact::Completes { .. } | Fact::OtherCells { .. } => None,
        Fact::Argument { at, action, index, ref value } => replay
            .world
            .step(at)
            .ok()
            .map(|(taken, args)| *taken != action || args[index] == *value),
        Fact::Canonical { .. } => Some(true),
        Fact::Implied { ref fact, .. } => Some(!matches!(judge(replay, fact), Ok(false))),
        Fact::Not(ref fact) => {
            return judge(replay, fact).map(|truth| !truth).map_err(|rest| !rest);
        }
        Fact::All(ref facts) => {
            return judge_any(replay, facts, false).map(|found| !found).map_err(Fact::All);
        }
        Fact::Any(ref facts) => return judge_any(replay, facts, true).map_err(Fact::Any),
    };
    computed.ok_or_else(|| fact.clone())
}

/// Whether any fact has the wanted truth.
pub fn judge_any<'f>(
    replay: &mut Replay<'_, '_>,
    facts: impl IntoIterator<Item = &'f Fact>,
    wanted: bool,
) -> Result<bool, Vec<Fact>> {
    let mut stuck = Vec::new();
    for fact in facts {
        match judge(replay, fact) {
            Ok(truth) if truth == wanted => return Ok(true),
            Ok(_) => {}
            Err(rest) => stuck.push(rest),
        }
    }
    if stuck.is_empty() { Ok(false) } else { Err(stuck) }
}
