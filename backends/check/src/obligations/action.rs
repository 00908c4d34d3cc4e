//! Whether an action can be taken, and what it preserves.

use itertools::Itertools;
use pant_engine::UnknownReason;
use pant_interface::Verdict;
use pant_model::{ActionId, Fact, Hypothesis, Obligation, PremiseRole, Property, Steps, relation};
use pant_symbolic::{Conflict, Provability, Purpose, Query, Worker};

use super::goals::Satisfiability;
use crate::checker::Checker;
use crate::finding::Finding;

pub struct ActionResults {
    pub action: ActionId,
    pub transition: Finding,
    pub precondition: Finding,
    /// Whether it preserves each property that it can affect.
    pub properties: Vec<(Property, Provability)>,
    /// Whether its body may fail where its conditions and the invariants hold.
    pub is_blockable: bool,
    /// Says that this could not be decided, where that matters.
    pub undecided_block: Option<Finding>,
}

impl ActionResults {
    pub fn breaks(&self, property: Property) -> bool {
        let mut all = self.properties.iter();
        all.any(|(own, result)| *own == property && matches!(result, Provability::Refuted))
    }

    /// Whether it has a transition from a state that satisfies the invariants.
    pub fn premises(&self) -> Satisfiability {
        match (Satisfiability::after(&self.precondition), Satisfiability::after(&self.transition)) {
            (Satisfiability::Contradictory, _) => Satisfiability::Contradictory,
            // It may still have transitions that leave the ranges.
            (_, Satisfiability::Contradictory) => Satisfiability::Unasked,
            (_, premises) => premises,
        }
    }
}

pub fn examine(check: &Checker<'_>, worker: &mut Worker<'_>, action: ActionId) -> ActionResults {
    let (model, has_transition) = (check.model, Obligation::HasTransition(action));
    let mut query = Query::under(worker, Hypothesis::Step(action));
    let mut step = query.find(&has_transition.sought(model, 0), Purpose::Glance);
    let denials =
        model.at_risk(action).map(|it| Obligation::Preserves(action, it).sought(model, 0));
    let properties = model.at_risk(action).zip(query.refute_each(&denials.collect_vec())).collect();

    let precondition = match step {
        Ok(Some(_)) => check.proved(Obligation::CanBeEnabled(action)),
        Ok(None) | Err(_) => precondition(check, worker, action),
    };
    // The body is not to be blamed for a clash between the guards and the invariants.
    let is_unreachable = precondition.verdict == Verdict::Warning;
    if is_unreachable {
        let goal = [relation::transition(model, action, 0), has_transition.sought(model, 0)];
        let mut query = Query::anywhere(worker, Steps::Of(action));
        step = query.find(&Fact::All(goal.into()), Purpose::Glance);
    }
    let mut transition = match step {
        Ok(Some(_)) => check.proved(has_transition),
        Ok(None) => contradictory(check, worker, action, is_unreachable),
        Err(reason) => check.unsettled(has_transition, reason),
    };

    let blocks = (transition.verdict == Verdict::Ok).then(|| {
        let blocked = Obligation::Unblocked(action).sought(model, 0);
        Query::under(worker, Hypothesis::Guards(action)).find(&blocked, Purpose::Screen)
    });
    let is_blockable = matches!(blocks, Some(Ok(Some(_))));
    let mut undecided_block = None;
    match blocks {
        // At worst the answer is a WARN, which changes the exit status only of a strict check.
        Some(Err(UnknownReason::Unknown(_))) if !check.settings.strict => {
            let note = "Whether its body can ever block it is not decided.";
            transition = transition.with(vec![note.into()]);
        }
        Some(Err(reason)) => {
            undecided_block = Some(check.unsettled(Obligation::Unblocked(action), reason));
        }
        Some(Ok(_)) | None => {}
    }
    ActionResults { action, transition, precondition, properties, is_blockable, undecided_block }
}

fn precondition(check: &Checker<'_>, worker: &mut Worker<'_>, action: ActionId) -> Finding {
    let (obligation, hypothesis) = (Obligation::CanBeEnabled(action), Hypothesis::Guards(action));
    let sought = obligation.sought(check.model, 0);
    match Query::under(worker, hypothesis).find(&sought, Purpose::Glance) {
        Ok(Some(_)) => check.proved(obligation),
        Ok(None) => {
            let premises = hypothesis.premises(check.model);
            let conflict = Conflict::among(worker, Some((action, false)), premises);
            let text = format!("Action '{}' is unreachable", check.claims.label(action));
            Finding::new(obligation, Verdict::Warning, text).with(check.conflict_lines(&conflict))
        }
        Err(reason) => check.unsettled(obligation, reason),
    }
}

fn contradictory(
    check: &Checker<'_>,
    worker: &mut Worker<'_>,
    action: ActionId,
    without_invariants: bool,
) -> Finding {
    let declared = &check.model.actions[action];
    let mut premises = Hypothesis::Step(action).premises(check.model);
    premises.retain(|premise| !without_invariants || premise.role != PremiseRole::Invariant);
    let conflict = Conflict::among(worker, Some((action, true)), premises);
    let blames_body = declared.post.iter().any(|post| conflict.includes(post));
    let subject = if blames_body { "postconditions are" } else { "is" };
    let text = format!("Action '{}' {subject} contradictory", declared.label);
    Finding::new(Obligation::HasTransition(action), Verdict::Fail, text)
        .with(check.conflict_lines(&conflict))
}
