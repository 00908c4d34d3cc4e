//! Decides a proposition on the cells that are known: compute, prove, prove the negation.

use std::fmt;

use pant_eval::Evaluator;
use pant_explicit::{NEXT, Store};
use pant_model::{Fact, Model, NodeId, RuleId, RuleKind, Start, Steps, Unrolling, relation};
use pant_solvers::Fault;
use pant_symbolic::Prover;

use crate::prover::{self, reason};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Validity {
    Valid(DecidedBy),
    Invalid(DecidedBy),
    /// With the reason.
    Incomplete(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecidedBy {
    Compute,
    Prove,
    ProveNegation,
}

impl fmt::Display for Validity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (answer, step) = match self {
            Validity::Valid(step) => ("valid", step),
            Validity::Invalid(step) => ("invalid", step),
            Validity::Incomplete(reason) => return write!(f, "incomplete (reason: {reason})"),
        };
        let step = match step {
            DecidedBy::Compute => "1: compute",
            DecidedBy::Prove => "2: prove",
            DecidedBy::ProveNegation => "3: prove the negation",
        };
        write!(f, "{answer} (step {step})")
    }
}

/// The ways of deciding that the user has allowed.
pub struct Means<'a, 'p> {
    pub computes: bool,
    pub prover: Option<&'a mut Prover<'p>>,
}

impl Means<'_, '_> {
    /// How many questions the prover has been asked.
    pub fn questions(&self) -> usize {
        self.prover.as_ref().map_or(0, |prover| prover.asked)
    }

    pub fn is_always_in_range(&mut self, rule: RuleId) -> bool {
        self.prover.as_mut().is_some_and(|prover| prover.is_always_in_range(rule))
    }

    /// Why nothing can be said once computing has failed and there is no prover.
    pub fn excuse(&self, stuck: Option<pant_eval::Stuck>) -> String {
        let cause = stuck.filter(|_| self.computes).map(|stuck| stuck.to_string());
        format!("{}, and there is no prover", cause.as_deref().unwrap_or("nothing was computed"))
    }
}

/// Decides `node` in the store's next state.
pub fn decide(
    evaluator: &mut Evaluator<'_, Store<'_>>,
    node: NodeId,
    means: &mut Means<'_, '_>,
) -> Result<Validity, Fault> {
    let answer = |truth, step| if truth { Validity::Valid(step) } else { Validity::Invalid(step) };
    let stuck = match means.computes.then(|| evaluator.at(NEXT).holds(node)) {
        Some(Ok(truth)) => return Ok(answer(truth, DecidedBy::Compute)),
        computed => computed.and_then(Result::err),
    };
    let Some(prover) = &mut means.prover else {
        return Ok(Validity::Incomplete(means.excuse(stuck)));
    };

    let (model, store) = (evaluator.model, &evaluator.world);
    let mut premises = store.facts(NEXT, 0, false);
    premises.extend(model.assumptions().map(|each| relation::holds(each.statement.node, 0)));
    let unrolling = Unrolling { start: Start::Any, steps: Steps::Any };
    let mut is_possible = |fact: Option<Fact>| {
        prover::is_possible(
            prover,
            model,
            unrolling,
            premises.iter().cloned().chain(fact).collect(),
        )
    };
    let (is_determined, mut why) = (is_determined(model, store, node), None);
    let claim = relation::holds(node, 0);
    for (step, denial, truth) in
        [(DecidedBy::Prove, !claim.clone(), true), (DecidedBy::ProveNegation, claim, false)]
    {
        match is_possible(Some(denial)) {
            // From premises that contradict each other, anything would follow.
            Ok(false) if matches!(is_possible(None), Ok(false)) => {
                let clash = "the known cells contradict the ranges, definitions or assumptions";
                return Ok(Validity::Incomplete(clash.into()));
            }
            Ok(false) => return Ok(answer(truth, step)),
            Ok(true) if is_determined => return Ok(answer(!truth, step)),
            Ok(true) => {}
            Err(doubt) => why = why.or(Some(reason(doubt)?)),
        }
    }
    Ok(Validity::Incomplete(why.unwrap_or_else(|| pant_eval::Stuck::Unknown.to_string())))
}

/// Whether the node plainly depends on no unknown cell and no unspecified value.
fn is_determined(model: &Model, store: &Store<'_>, node: NodeId) -> bool {
    let mut roots = vec![node];
    let mut is_determined =
        model.reads([node]).into_iter().all(|rule| match &model.rules[rule].kind {
            RuleKind::Free => store.is_all_known(rule) && model.cell_count(rule).is_some(),
            RuleKind::Closure { .. } => true,
            RuleKind::Defined { case, .. } => {
                roots.push(case.value);
                model.nodes.is_true(case.when)
            }
            RuleKind::Unspecified => false,
        });
    for root in roots {
        model.nodes.walk(root, |node| is_determined &= node.unspecified().is_none());
    }
    is_determined
}
