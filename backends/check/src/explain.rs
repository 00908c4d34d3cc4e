//! Turns witnesses into traces, and has them explained.

use pant_model::relation::holds;
use pant_model::{ActionId, Fact, NodeId, Statement, Target};
pub use pant_trace::Explanation;
use pant_trace::{Explainer, MAX_SHOWN_CELLS, MAX_WRITTEN_CELLS, Trace};

use crate::query::{Purpose, Query};
use crate::replay::{self, Extent, Witness};

fn explain(
    query: &mut Query<'_, '_>,
    witness: &mut Witness,
    (question, extent): (&Fact, Extent),
    write: impl FnOnce(Explainer<'_>) -> Explanation,
) -> Explanation {
    let job = query.worker.job;
    let keeps = job.settings.keeps_traces;
    let few = if keeps { MAX_WRITTEN_CELLS } else { MAX_SHOWN_CELLS };
    let trace: Trace = replay::trace(&mut query.replay(witness), question, extent, few);
    write(Explainer::new(job.program, job.model, &trace).with_itf(keeps))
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
    let is_taken = query.steps > 0;
    let question = Fact::Holds { node: statement.node, at, action: action.filter(|_| at == 0) };
    let extent = Extent::steps(usize::from(action.is_some()));
    explain(query, witness, (&question, extent), |explainer| match action {
        None => explainer.state(statement),
        Some(_) if is_taken => explainer.step(statement, at),
        Some(_) => explainer.attempt(statement),
    })
}

/// Shows a step by the action after which a range or a recursion, which is `node`, is broken.
pub fn ill_formed_step(query: &mut Query<'_, '_>, node: NodeId) -> Explanation {
    let question = !holds(node, 1);
    let Ok(Some(mut witness)) = query.find(&question, Purpose::Show) else {
        return Explanation::default();
    };
    explain(query, &mut witness, (&question, Extent::steps(1)), |it| it.ill_formed_step(node))
}

/// Shows a first state, and arguments, for which the action's body has no solution.
pub fn block(query: &mut Query<'_, '_>, witness: &mut Witness, action: ActionId) -> Explanation {
    let conflict = &query.worker.job.model.actions[action].post;
    let extent = Extent { steps: 0, attempts_another: true };
    explain(query, witness, (&Fact::All(Vec::new()), extent), |it| it.blocked(conflict))
}

/// Shows a whole run that reaches a target.
pub fn trace(query: &mut Query<'_, '_>, witness: &mut Witness, target: Target) -> Explanation {
    let (model, steps) = (query.worker.job.model, query.steps);
    let conflict = match target {
        Target::Fires(_) => return Explanation::default(),
        Target::Blocked(action) => &model.actions[action].post[..],
        Target::Breaks(..) | Target::Deadlock | Target::Meets(..) => &[],
    };
    let extent = Extent { steps, attempts_another: matches!(target, Target::Blocked(_)) };
    let question = target.reached(model, steps, &[]);
    explain(query, witness, (&question, extent), |it| it.run(target, conflict))
}
