//! What single steps say about each obligation.

use itertools::Itertools;
use pant_interface::{Standing, Verdict};
use pant_model::{ActionId, Obligation, Property};
use pant_symbolic::Provability;
use pant_trace::Explanation;

use super::{Actions, Plan, blockable, unpreserved_invariants};
use crate::finding::Finding;
use crate::obligations::action::ActionResults;
use crate::report::Stop;

impl Plan<'_, '_, '_> {
    /// With `failures` off, they are left for the search to refine.
    pub(super) fn preservation(&mut self, actions: &Actions, failures: bool) -> Result<(), Stop> {
        let check = self.check;
        // With `--steps 0` nothing shows that the invariants which this rests on ever hold.
        let is_bounded = failures && check.model.has_runs();
        let standing = if is_bounded { Standing::Bounded } else { Standing::Proved };
        let shown = unpreserved_invariants(actions).filter(|_| failures);
        let shown =
            shown.map(|(it, action)| Obligation::Preserves(action, Property::Invariant(it)));
        let mut explanations = shown.map(|it| self.explain(it)).collect_vec().into_iter();
        for &(ActionResults { action, ref properties, .. }, ref cost) in actions {
            for (property, result) in properties {
                let Some(index) = property.invariant() else { continue };
                let obligation = Obligation::Preserves(action, *property);
                let finding = match result {
                    Provability::Proved => check.proved(obligation).standing(standing),
                    Provability::Open(reason) => check.undecided(obligation, reason.clone()),
                    Provability::Refuted => {
                        let Some((step, _)) = self.collect_if(explanations.next())? else {
                            continue;
                        };
                        self.out_of_range.extend(step.out_of_range.iter().map(|it| (action, it.0)));
                        let label = check.claims.label(action);
                        let how = format!("may be violated by action '{label}'");
                        check.broken(obligation, index, &how, step)
                    }
                };
                self.report.add(cost, [finding])?;
            }
        }
        Ok(())
    }

    /// Ranges and recursions, where no runs are searched.
    pub(super) fn well_formedness(&mut self, actions: &Actions) -> Result<(), Stop> {
        for &(ActionResults { action, ref properties, .. }, ref cost) in actions {
            for &(property, ref result) in properties {
                let Some(rule) = property.rule() else { continue };
                let finding = match result {
                    Provability::Proved => continue,
                    Provability::Refuted if self.out_of_range.contains(&(action, rule)) => continue,
                    Provability::Refuted => self.ill_formed_step(action, property)?,
                    Provability::Open(reason) => self
                        .check
                        .unsettled(Obligation::Preserves(action, property), reason.clone()),
                };
                self.report.add(cost, [finding])?;
            }
        }
        Ok(())
    }

    pub(super) fn ill_formed_step(
        &mut self,
        action: ActionId,
        property: Property,
    ) -> Result<Finding, Stop> {
        let (claims, obligation) = (self.check.claims, Obligation::Preserves(action, property));
        let pending = self.explain(obligation);
        let (step, _) = self.collect(pending)?;
        let fault = match property {
            Property::Range(rule) => format!("take {}", claims.out_of_range(rule, &step)),
            _ => format!("leave '{}' not well defined", claims.rule(property)),
        };
        let text = format!("Action '{}' may {fault}", claims.label(action));
        Ok(Finding::new(obligation, Verdict::Warn, text).with(step))
    }

    /// Bodies that can fail, where no runs are searched.
    pub(super) fn blocks(&mut self, actions: &Actions) -> Result<(), Stop> {
        for (action, cost) in blockable(actions) {
            let pending = self.explain(Obligation::Unblocked(action));
            let (state, _) = self.collect(pending)?;
            self.report.add(cost, [self.blocked(action, state)])?;
        }
        Ok(())
    }

    pub(super) fn blocked(&self, action: ActionId, explanation: Explanation) -> Finding {
        let label = self.check.claims.label(action);
        let text = format!("Action '{label}' can be blocked by its own body");
        Finding::new(Obligation::Unblocked(action), Verdict::Warn, text).with(explanation)
    }
}
