//! What the prover must be told of the log so far.

use pant_explicit::{Machine, NEXT, NOW};
use pant_model::{Fact, Start, Steps, Unrolling, relation};
use pant_trace::{Call, Entry, StatementRole, Violation};

/// The most steps that are kept for the prover.
pub const MAX_STEPS: usize = 200;

pub enum History {
    /// The current state is known for certain, so nothing before it matters.
    Settled,
    Kept(Past),
    /// It grew too long, or has a step that could not be decided.
    Lost,
}

/// Facts about a run, up to some state.
#[derive(Clone)]
pub struct Past {
    start: Start,
    pub facts: Vec<Fact>,
    /// How many states they are about, which is also the index of the next.
    pub states: usize,
}

impl History {
    /// Adds the entry that the machine is about to commit.
    pub fn extended(history: Option<Self>, machine: &Machine<'_>, entry: &Entry) -> Self {
        let mut past = match history {
            None => Past::NONE,
            Some(Self::Settled) => Past::from_current_state(machine, false),
            Some(Self::Kept(past)) if past.states <= MAX_STEPS => past,
            Some(Self::Kept(_) | Self::Lost) => return Self::Lost,
        };
        let demands = past.demands(machine, entry);
        past.facts.extend(demands.into_iter().map(|(_, fact)| fact));
        Self::Kept(Past { states: past.states + 1, ..past })
    }
}

impl Past {
    pub const NONE: Self = Self { start: Start::Initial, facts: Vec::new(), states: 0 };

    pub fn from_current_state(machine: &Machine<'_>, only_logged: bool) -> Self {
        let mut facts = machine.store().facts(NOW, 0, only_logged);
        facts.extend(machine.plan.demands(0).filter(|_| only_logged).map(|(_, fact)| fact));
        Self { start: Start::Any, facts, states: 1 }
    }

    pub fn unrolling(&self, entry: &Entry) -> Unrolling {
        let steps = match &entry.calls[..] {
            [call] if self.states == 1 => Steps::Of(call.action),
            _ => Steps::Any,
        };
        Unrolling { start: self.start, steps }
    }

    /// What the entry in the machine's next state adds, each part with what its failure would be.
    pub fn demands(&self, machine: &Machine<'_>, entry: &Entry) -> Vec<(Violation, Fact)> {
        let (model, mut demands) = (machine.evaluator.model, Vec::new());
        match (self.states.checked_sub(1), &entry.calls[..]) {
            (None, _) => {}
            (Some(at), [call]) => {
                let action = &model.actions[call.action];
                demands.push((Violation::Impossible, is_call(call, at)));
                for (role, statements) in [
                    (StatementRole::Guard, &action.pre),
                    (StatementRole::Postcondition, &action.post),
                ] {
                    demands.extend(statements.iter().map(|&statement| {
                        (
                            Violation::False(role, statement),
                            relation::during(call.action, statement.node, at),
                        )
                    }));
                }
            }
            (Some(at), calls) => {
                let each = calls.iter().map(|call| {
                    Fact::All(vec![is_call(call, at), relation::transition(model, call.action, at)])
                });
                demands.push((Violation::Impossible, Fact::Any(each.collect())));
            }
        }
        demands.extend(machine.store().facts(NEXT, self.states, true).into_iter().map(|fact| {
            match &fact {
                Fact::Cell { rule, args, .. } => (Violation::Cell(*rule, args[..].into()), fact),
                _ => (Violation::Impossible, fact),
            }
        }));
        demands.extend(machine.plan.demands(self.states));
        demands
    }
}

pub fn is_call(&Call { action, ref args }: &Call, at: usize) -> Fact {
    let args = args
        .iter()
        .enumerate()
        .filter_map(|(index, arg)| Some(Fact::Argument { at, action, index, value: arg.clone()? }));
    Fact::All(args.chain([Fact::Taken { at, action }]).collect())
}
