//! Picks a first state, or a step, at random: by generating values and, where they fail, by a solver.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use pant_engine::UnknownReason;
use pant_eval::{Narrowing, Stuck};
use pant_explicit::{Judgement, Machine, NEXT, NOW, Store};
use pant_model::{ActionId, Fact, Fold, Node, RuleId, Start, Steps, Unrolling, Value, relation};
use pant_solvers::Fault;
use pant_trace::Call;
use smallvec::SmallVec;

use crate::decide::Means;
use crate::prover::{Adopted, adopt, reason};

/// How often values are generated for one action, and then for all of them again, before a solver
/// is asked.
const DRAWS: usize = 6;
const ROUNDS: usize = 8;
/// An action that has never fired goes to a solver after this many misses, and at each doubling.
const PATIENCE: u64 = 256;
/// The most answers of a solver that are turned down for the sake of variety.
const MAX_REFUSALS: usize = 4;

pub enum Move {
    /// The machine's next state holds it. A first state has no call.
    Made(Option<Call>),
    Impossible,
    Unknown(String),
}

pub struct Stepper<'a, 'm, 'p> {
    pub machine: Machine<'m>,
    pub means: Means<'a, 'p>,
    /// What the guards say about each parameter, given those before it.
    narrowings: PrimaryMap<ActionId, Vec<Narrowing>>,
    order: Vec<ActionId>,
    /// For each action, how often it was tried in vain; absent once it has fired.
    misses: SecondaryMap<ActionId, Option<u64>>,
}

impl<'a, 'm, 'p> Stepper<'a, 'm, 'p> {
    pub fn new(machine: Machine<'m>, means: Means<'a, 'p>) -> Self {
        let model = machine.evaluator.model;
        let narrowings = model.actions.values().map(|action| {
            let Node::Fold { ref binders, body, .. } = model.nodes[action.permitted] else {
                unreachable!("`permitted` is a quantifier");
            };
            let params = action.params.iter().enumerate();
            params
                .map(|(at, &param)| {
                    Narrowing::new(&model.nodes, param, (Fold::Some, body), &binders[at..])
                })
                .collect()
        });
        let (order, misses) = (model.actions.keys().collect(), SecondaryMap::with_default(Some(0)));
        Self { machine, means, narrowings: narrowings.collect(), order, misses }
    }

    /// Without Init, any state that satisfies the invariants is a first one.
    pub fn start(&mut self) -> Result<Move, Fault> {
        let model = self.machine.evaluator.model;
        let mut judgement = Judgement::default();
        for _ in 0..DRAWS * ROUNDS {
            *self.machine.store_mut() = Store::new(model);
            judgement = self.machine.start();
            if model.init.is_empty() {
                self.machine.inspect(true, &mut judgement);
            }
            if self.means.computes && judgement.passes() {
                return Ok(Move::Made(None));
            }
            if judgement.violation.is_none() || !judgement.chose {
                break;
            }
        }
        let start = if model.init.is_empty() { Start::Invariant } else { Start::Initial };
        let unrolling = Unrolling { start, steps: Steps::Any };
        // A rule with endless cells stays known only if the solver accepts its default.
        let mut defaults = self.machine.store().facts(NEXT, 0, false);
        defaults.retain(|fact| matches!(fact, Fact::OtherCells { .. }));
        if !defaults.is_empty()
            && let Ok(made @ Move::Made(_)) = self.ask(unrolling, 0, defaults, |_| true, None)
        {
            return Ok(made);
        }
        self.ask(unrolling, 0, Vec::new(), |_| false, judgement.stuck).or_else(undecided)
    }

    pub fn step(&mut self) -> Result<Move, Fault> {
        for _ in 0..if self.means.computes { ROUNDS } else { 0 } {
            for tried in 0..self.order.len() {
                let pick = self
                    .machine
                    .generator
                    .as_mut()
                    .map_or(tried, |generator| generator.rng.usize(tried..self.order.len()));
                self.order.swap(tried, pick);
                let action = self.order[tried];
                if let Some(call) = self.attempt(action) {
                    self.misses[action] = None;
                    return Ok(Move::Made(Some(call)));
                }
            }
        }
        self.solve(Steps::Any, Vec::new()).or_else(undecided)
    }

    /// Whether it is proved that no action is enabled in the current state.
    pub fn is_stuck(&mut self) -> Result<bool, Fault> {
        Ok(matches!(self.step()?, Move::Impossible))
    }

    fn attempt(&mut self, action: ActionId) -> Option<Call> {
        let mut promising = None;
        for _ in 0..DRAWS {
            let Some(args) = self.arguments(action) else { continue };
            let mut judgement = self.machine.permits(action, &args);
            if judgement.violation.is_none() {
                self.machine.take(action, &mut judgement);
                if judgement.passes() {
                    return Some(Call::complete(action, &args));
                }
                self.machine.store_mut().roll_back();
                if judgement.chose || judgement.violation.is_none() {
                    promising = Some(Call::complete(action, &args));
                }
            }
            if args.is_empty() && !judgement.chose {
                break;
            }
        }
        let misses = self.misses[action].as_mut().map(|misses| {
            *misses += 1;
            *misses
        });
        let is_overdue =
            misses.is_some_and(|misses| misses >= PATIENCE && misses.is_power_of_two());
        let facts = match promising {
            Some(call) => vec![crate::monitor::is_call(&call, 0)],
            None => is_overdue.then(Vec::new)?,
        };
        // If the solver fails here, it does so again when nothing else is left to try.
        match self.solve(Steps::Of(action), facts) {
            Ok(Move::Made(call)) => call,
            _ => None,
        }
    }

    fn arguments(&mut self, action: ActionId) -> Option<SmallVec<[Value; 4]>> {
        let Machine { evaluator, generator, .. } = &mut self.machine;
        let (model, generator) = (evaluator.model, generator.as_mut()?);
        let params = model.actions[action].params.iter().zip(&self.narrowings[action]);
        let args = params.map(|(&param, narrowing)| {
            let value = generator
                .within(evaluator.at(NOW).limits(narrowing)?, model.nodes.vars[param].sort)?;
            evaluator.bind(&[param], std::slice::from_ref(&value));
            Some(value)
        });
        args.collect()
    }

    /// Asks for a step from the current state.
    fn solve(&mut self, steps: Steps, mut facts: Vec<Fact>) -> Result<Move, UnknownReason> {
        let model = self.machine.evaluator.model;
        if model.actions.is_empty() {
            return Ok(Move::Impossible);
        }
        if !self.machine.is_complete() {
            return Ok(Move::Unknown(
                "a rule with endless cells, or an unspecified value, is known only in part".into(),
            ));
        }
        let actions = model
            .actions
            .keys()
            .filter(|&action| steps == Steps::Any || steps == Steps::Of(action))
            .collect::<Vec<_>>();
        let each = actions.iter().map(|&action| {
            Fact::All(vec![Fact::Taken { at: 0, action }, relation::transition(model, action, 0)])
        });
        facts.push(Fact::Any(each.collect()));
        facts.extend(self.machine.store().facts(NOW, 0, false));
        let is_kept =
            |rule| actions.iter().all(|&action| !model.actions[action].changes.contains(&rule));
        self.ask(Unrolling { start: Start::Any, steps }, 1, facts, is_kept, Some(Stuck::Unknown))
    }

    /// Takes state `at` of a run that the solver finds. A solver would give the same one every time,
    /// so each is turned down with even odds, for as long as there is another.
    fn ask(
        &mut self,
        unrolling: Unrolling,
        at: usize,
        mut facts: Vec<Fact>,
        is_kept: impl Fn(RuleId) -> bool,
        stuck: Option<Stuck>,
    ) -> Result<Move, UnknownReason> {
        let Some(prover) = &mut self.means.prover else {
            return Ok(Move::Unknown(self.means.excuse(stuck)));
        };
        let (machine, mut made) = (&mut self.machine, Move::Impossible);
        for _ in 0..=MAX_REFUSALS {
            let found = adopt(prover, machine, (unrolling, facts.clone()), at, &is_kept);
            made = match (found, made) {
                (Ok(Some(Adopted { call: None, .. })), _) if at > 0 => {
                    Move::Unknown("the solver's arguments could not be read".into())
                }
                (Ok(Some(Adopted { call, .. })), _) => Move::Made(call),
                (Err(doubt), Move::Impossible) => return Err(doubt),
                (_, earlier) => return Ok(earlier),
            };
            if machine.generator.as_mut().is_none_or(|generator| generator.rng.bool()) {
                break;
            }
            let mut cells = machine.store().facts(NEXT, at, false);
            cells.retain(|fact| matches!(fact, Fact::Cell { .. }));
            facts.push(!Fact::All(cells));
        }
        if !matches!(made, Move::Made(_)) {
            machine.store_mut().roll_back();
        }
        Ok(made)
    }
}

fn undecided(doubt: UnknownReason) -> Result<Move, Fault> {
    reason(doubt).map(Move::Unknown)
}
