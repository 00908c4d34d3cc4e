//! Puts questions to the prover, and takes from its answers only what can be relied on.

use pant_engine::UnknownReason;
use pant_explicit::Machine;
use pant_model::{ActionId, Fact, Model, NodeId, RuleId, Start, Unrolling, relation};
use pant_solvers::Fault;
use pant_symbolic::Prover;
use pant_trace::Call;

/// Why a question is open, unless the solver is missing, broken or wrong.
pub fn reason(doubt: UnknownReason) -> Result<String, Fault> {
    match doubt {
        UnknownReason::Unknown(reason) => Ok(reason),
        UnknownReason::Refuted => Err(Fault::Refuted),
        UnknownReason::Fault(fault) => Err(fault),
    }
}

/// Whether some run satisfies the facts.
pub fn is_possible(
    prover: &mut Prover<'_>,
    model: &Model,
    unrolling: Unrolling,
    facts: Vec<Fact>,
) -> Result<bool, UnknownReason> {
    let doubt = divergence(prover, model, unrolling, &facts);
    match prover.find(unrolling, facts, |_| ())? {
        Some(()) => Ok(true),
        None => doubt.map_or(Ok(false), Err),
    }
}

/// A solver's run, of which one state has become the machine's next.
pub struct Adopted {
    /// The step into that state, if there is one and it can be read.
    pub call: Option<Call>,
    /// Whether the solver chose a value that the machine did not have.
    pub is_new: bool,
}

/// Looks for a run that satisfies the facts, and gives the machine its state `at`. The defaults
/// that are `kept` must be true of any such run.
pub fn adopt(
    prover: &mut Prover<'_>,
    machine: &mut Machine<'_>,
    (unrolling, facts): (Unrolling, Vec<Fact>),
    at: usize,
    kept: impl Fn(RuleId) -> bool,
) -> Result<Option<Adopted>, UnknownReason> {
    let model = machine.evaluator.model;
    let (doubt, asked) =
        (divergence(prover, model, unrolling, &facts), propositions(model, unrolling, &facts));
    let found = prover.find(unrolling, facts, |run| {
        let steps = (0..at).map(|at| run.world.step(at).ok().cloned()).collect::<Vec<_>>();
        let mut is_new = false;
        for (node, state, action) in asked {
            match (action, steps.get(state)) {
                (None, _) => {}
                (Some(action), Some(Some((taken, args)))) if action == *taken => {
                    run.bind(&model.actions[action].params, args);
                }
                (Some(_), _) => continue,
            }
            is_new |= machine.note_unspecified(run.at(state), node);
        }
        is_new |= machine.adopt(run, at, kept);
        let call = steps.last().cloned().flatten();
        Adopted { call: call.map(|(action, args)| Call::complete(action, &args)), is_new }
    })?;
    match (found, doubt) {
        (None, Some(doubt)) => Err(doubt),
        (found, _) => Ok(found),
    }
}

/// The equations of a recursion that may not end may have no solution. Then no run satisfies any
/// question that unfolds them, and that proves nothing.
fn divergence(
    prover: &mut Prover<'_>,
    model: &Model,
    unrolling: Unrolling,
    facts: &[Fact],
) -> Option<UnknownReason> {
    let mut suspects = model.rules.keys().filter(|&rule| model.may_diverge(rule)).peekable();
    suspects.peek()?;
    let mut read = model.reads(propositions(model, unrolling, facts).into_iter().map(|it| it.0));
    read.extend(model.sources(facts.iter().filter_map(|fact| match fact {
        Fact::Cell { rule, .. } => Some(*rule),
        _ => None,
    })));
    // The prover assumes each range that it cannot prove.
    let ranged = model.definitions.iter().map(|it| it.rule);
    let ranged = ranged.filter(|&rule| model.rules[rule].range.is_some());
    read.extend(model.sources(ranged.filter(|&rule| !prover.is_always_in_range(rule))));
    let name = &model.rules[suspects.find(|rule| read.contains(rule))?].name;
    Some(UnknownReason::Unknown(format!("the recursion of '{name}' may not end")))
}

/// Each proposition in a question, with its state and the action whose step it is about.
fn propositions(
    model: &Model,
    unrolling: Unrolling,
    facts: &[Fact],
) -> Vec<(NodeId, usize, Option<ActionId>)> {
    let start = match unrolling.start {
        Start::Any => None,
        Start::Invariant => Some(relation::invariants(model, 0)),
        Start::Initial => Some(relation::initial(model)),
    };
    let (mut pending, mut found) = (Vec::from_iter(facts.iter().chain(&start)), Vec::new());
    while let Some(fact) = pending.pop() {
        match fact {
            &Fact::Holds { node, at, action } => found.push((node, at, action)),
            Fact::All(facts) | Fact::Any(facts) => pending.extend(facts),
            Fact::Not(fact) | Fact::Implied { fact, .. } => pending.push(fact),
            _ => {}
        }
    }
    found
}
