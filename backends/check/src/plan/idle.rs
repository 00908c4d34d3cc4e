//! Finds the actions that no run takes, and the conditions that keep them from it.

use itertools::Itertools;
use pant_engine::{Answer, Budget, Engine, SECOND};
use pant_interface::Verdict;
use pant_model::{ActionId, Obligation, Statement, Suspects, Target};
use pant_symbolic::{Induction, Worker};

use super::Plan;
use super::portfolio::Settled;
use super::runs::why_open;
use crate::checker::Checker;
use crate::finding::Finding;
use crate::report::Stop;

/// What may go on finding the conditions that keep actions from firing.
const DIAGNOSIS_WORK: u64 = SECOND / 2;

impl Plan<'_, '_, '_> {
    /// Looks for a run that takes each action. All invariants must have been proved, or left open.
    pub(super) fn idle_actions(&mut self, safety: &Settled) -> Result<(), Stop> {
        let check @ Checker { model, .. } = self.check;
        let are_proved = safety.answers.open().targets.iter().all(|it| it.property().is_none());
        let standing = (0..model.invariants.len()).filter(|_| are_proved).collect_vec();
        let targets = model.actions.keys().map(Target::Fires).collect();
        let started = self.start_portfolio(Suspects { targets, standing: standing.clone() });
        let settled = self.settle(started)?;
        let is_idle =
            |action| matches!(settled.answer(Target::Fires(action)), Some(Answer::Proved(_)));
        let work =
            DIAGNOSIS_WORK / model.actions.keys().filter(|&it| is_idle(it)).count().max(2) as u64;
        for action in model.actions.keys() {
            let obligation = Obligation::Fires(action);
            let finding = if is_idle(action) {
                let standing = standing.clone();
                let unmet = self.pool.apart(obligation.into(), move |worker| {
                    let budget = Budget::new(work, check.deadline(4));
                    unmet_conditions(check, worker, action, &standing, &budget)
                });
                let text = format!("Action '{}' never fires", check.claims.label(action));
                Some(Finding::new(obligation, Verdict::Warning, text).with(self.collect(unmet)?.0))
            } else {
                let reason = settled.answer(Target::Fires(action)).and_then(why_open);
                reason.map(|reason| check.unsettled(obligation, reason))
            };
            self.report.add(&settled.cost, finding)?;
        }
        Ok(())
    }
}

/// Names the condition that no reachable state meets or, if none is alone in that, all of them.
fn unmet_conditions(
    check: &Checker<'_>,
    worker: &mut Worker<'_>,
    action: ActionId,
    standing: &[usize],
    budget: &Budget,
) -> Vec<String> {
    let (conditions, mut prover) =
        (check.model.conditions(action), Induction { worker, minimises: false });
    let unmet = conditions.iter().find(|condition| {
        let targets = vec![Target::Meets(action, condition.node)];
        let suspects = Suspects { targets, standing: standing.to_vec() };
        budget.part(2, |part| prover.run(suspects, part)).is_settled()
    });
    let (heading, shown) = match unmet {
        Some(condition) => ("No reachable state meets:", std::slice::from_ref(condition)),
        None => ("No reachable state meets all of these, and lets the body hold:", &conditions[..]),
    };
    let line = |it: &Statement| format!("{}: {}", check.program.locate(it.span), check.text(it));
    pant_trace::section(heading, shown.iter().map(line).collect())
}
