//! Puts questions to the prover, and takes from its answers only what can be relied on.

use pant_engine::UnknownReason;
use pant_explicit::Machine;
use pant_model::{
    ActionId, Fact, Hypothesis, Model, NodeId, PremiseRole, RuleId, Start, Unrolling,
};
use pant_solvers::Fault;
use pant_symbolic::{Prover, Replay};
use pant_trace::Call;

/// A proposition in a question, with its state and the action whose step it is about.
type Asked = (NodeId, usize, Option<ActionId>);

/// Why a question is open, unless the solver is missing, broken or wrong.
pub fn reason(doubt: UnknownReason) -> Result<String, Fault> {
    match doubt {
        UnknownReason::Unknown(reason) => Ok(reason),
        UnknownReason::SpuriousModel => Err(Fault::SpuriousModel),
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
    Ok(find(prover, model, (unrolling, facts), |_, _| ())?.is_some())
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
    question: (Unrolling, Vec<Fact>),
    at: usize,
    kept: impl Fn(RuleId) -> bool,
) -> Result<Option<Adopted>, UnknownReason> {
    let model = machine.evaluator.model;
    find(prover, model, question, |run, asked| {
        let mut is_new = false;
        for &proposition in asked {
            is_new |= enter(run, proposition) && machine.note_unspecified(run, proposition.0);
        }
        is_new |= machine.adopt(run, at, kept);
        let step = at.checked_sub(1).and_then(|before| run.world.step(before).ok());
        Adopted { call: step.map(|(action, args)| Call::complete(*action, args)), is_new }
    })
}

/// Where a recursion may not end, only a run on which the evaluator ends it is an answer.
fn find<T>(
    prover: &mut Prover<'_>,
    model: &Model,
    (unrolling, facts): (Unrolling, Vec<Fact>),
    read: impl FnOnce(&mut Replay<'_, '_>, &[Asked]) -> T,
) -> Result<Option<T>, UnknownReason> {
    let asked = propositions(model, unrolling, &facts);
    let Some(doubt) = divergence(prover, model, &asked, &facts) else {
        return prover.find(unrolling, facts, |run| read(run, &asked));
    };
    let is_suspect = |it: &&Asked| model.reads([it.0]).into_iter().any(|it| model.may_diverge(it));
    let found = prover.find(unrolling, facts, |run| {
        let mut suspects = asked.iter().filter(is_suspect);
        suspects.all(|&it| !enter(run, it) || run.holds(it.0).is_ok()).then(|| read(run, &asked))
    })?;
    found.flatten().map(Some).ok_or(doubt)
}

/// Moves to where a proposition is read, unless it is about an action that the run does not take.
fn enter(run: &mut Replay<'_, '_>, (_, at, action): Asked) -> bool {
    if let Some(action) = action {
        let step = run.world.step(at).ok().filter(|(taken, _)| *taken == action);
        let Some((_, args)) = step.cloned() else { return false };
        run.bind(&run.model.actions[action].params, &args);
    }
    run.at(at);
    true
}

/// The equations of a recursion that may not end may have no solution. Then no run satisfies any
/// question that unfolds them, and that proves nothing.
fn divergence(
    prover: &mut Prover<'_>,
    model: &Model,
    asked: &[Asked],
    facts: &[Fact],
) -> Option<UnknownReason> {
    let mut suspects = model.rules.keys().filter(|&rule| model.may_diverge(rule)).peekable();
    suspects.peek()?;
    let mut read = model.reads(asked.iter().map(|it| it.0));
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

fn propositions(model: &Model, unrolling: Unrolling, facts: &[Fact]) -> Vec<Asked> {
    let start = match unrolling.start {
        Start::Any => Vec::new(),
        Start::Invariant => Hypothesis::Invariants.premises(model),
        Start::Initial => Hypothesis::Initial.premises(model),
    };
    let stated = start.iter().filter(|it| !matches!(it.role, PremiseRole::WellFormed(_)));
    let mut pending = Vec::from_iter(facts.iter().chain(stated.map(|premise| &premise.fact)));
    let mut found = Vec::new();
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
