//! What the engines' answers say about each obligation.

use std::sync::Arc;

use pant_engine::{Answer, Certificate, UnknownReason};
use pant_interface::{Standing, Verdict};
use pant_model::{ActionId, Obligation, Property, Target};
use pant_symbolic::Provability;
use pant_trace::{Explanation, Trace};
use rustc_hash::FxHashMap;

use super::portfolio::Settled;
use super::{Actions, Plan, blockable, suspects, unpreserved_invariants};
use crate::checker::Checker;
use crate::finding::Finding;
use crate::lemmas;
use crate::report::Stop;

const REACHED: &str = "(reachable from initial state)";

/// Why nothing is known about a target that is open.
pub(super) fn why_open(answer: &Answer) -> Option<UnknownReason> {
    match answer {
        Answer::HoldsFor(depth) => {
            Some(UnknownReason::Unknown(format!("no such run within {depth} steps, and no proof")))
        }
        Answer::Unknown(reason) => Some(reason.clone()),
        Answer::Proved(_) | Answer::Violated(_) => None,
    }
}

impl Plan<'_, '_, '_> {
    fn shown(&self, trace: &Trace, target: Target) -> Explanation {
        self.check.explainer(trace).run(target, &[])
    }

    pub(super) fn reachable_well_formedness(
        &mut self,
        actions: &Actions,
        settled: &Settled,
    ) -> Result<(), Stop> {
        let check @ Checker { model, claims, .. } = self.check;
        for (results, cost) in actions {
            let action = results.action;
            for property in model.well_formedness(action) {
                let target = Target::Breaks(property, action);
                let Some(answer) = settled.answer(target) else { continue };
                let obligation = Obligation::Preserves(action, property);
                let first = settled.answers.first_to_break(property);
                let finding = match (answer, property) {
                    (Answer::Violated(trace), Property::Range(rule)) => {
                        let run = self.shown(trace, target);
                        let (label, fault) =
                            (claims.label(action), claims.out_of_range(rule, &run));
                        let text = format!("Action '{label}' takes {fault} {REACHED}");
                        Finding::new(obligation, Verdict::Fail, text).with(run)
                    }
                    // The line names no action, so only the shortest trace gets one.
                    (Answer::Violated(trace), _) if first == Some(target) => {
                        let name = claims.rule(property);
                        let text = format!("Rule '{name}' is not well defined {REACHED}");
                        Finding::new(obligation, Verdict::Fail, text)
                            .with(self.shown(trace, target))
                    }
                    _ if first.is_some() => continue,
                    (Answer::HoldsFor(steps), _) if !check.settings.is_deep() => {
                        if !results.breaks(property) {
                            continue;
                        }
                        let mut finding = self.ill_formed_step(action, property)?;
                        finding.text +=
                            &format!(" (but not within {steps} steps from initial state)");
                        finding
                    }
                    _ => match why_open(answer) {
                        Some(reason) => check.unsettled(obligation, reason),
                        None => continue,
                    },
                };
                self.report.add(cost, [finding])?;
            }
        }
        Ok(())
    }

    pub(super) fn reachable_blocks(
        &mut self,
        actions: &Actions,
        settled: &Settled,
    ) -> Result<(), Stop> {
        for (action, cost) in blockable(actions) {
            let (target, obligation) = (Target::Blocked(action), Obligation::Unblocked(action));
            let finding = match settled.answer(target) {
                Some(Answer::Violated(trace)) => {
                    let trace = trace.clone();
                    let pending = self.submit(obligation, move |check, worker| {
                        check.blocked_at_end(worker, &trace, |it, body| it.run(target, body))
                    });
                    let (run, _) = self.collect(pending)?;
                    Some(self.blocked(action, run))
                }
                Some(Answer::HoldsFor(_)) if !self.check.settings.is_deep() => None,
                answer => answer.and_then(why_open).map(|it| self.check.unsettled(obligation, it)),
            };
            self.report.add(cost, finding)?;
        }
        Ok(())
    }

    pub(super) fn deadlock(&self, settled: &Settled) -> Finding {
        match settled.answer(Target::Deadlock) {
            Some(Answer::Violated(trace)) => {
                let text = "Reachable deadlock - no action is enabled".into();
                Finding::new(Obligation::NoDeadlock, Verdict::Fail, text)
                    .with(self.shown(trace, Target::Deadlock))
            }
            // Only states that satisfy the invariants count, so it is no surer than they are.
            _ => {
                let rests_on = |it: &Target| *it == Target::Deadlock || it.invariant().is_some();
                let finding = self.unviolated(Obligation::NoDeadlock, settled.weakest(rests_on));
                if settled.answers.standing.len() == self.check.model.invariants.len() {
                    return finding;
                }
                let note = "States that break an invariant are not counted.";
                let standing = finding.standing.max(Standing::Bounded);
                finding.with(vec![note.into()]).standing(standing)
            }
        }
    }

    /// The line for an obligation about runs that none is known to break.
    fn unviolated(&self, obligation: Obligation, answer: Option<&Answer>) -> Finding {
        let check @ Checker { claims, settings, .. } = self.check;
        match answer {
            Some(Answer::Unknown(reason)) => check.undecided(obligation, reason.clone()),
            _ if !settings.is_deep() => Finding::new(
                obligation,
                Verdict::Ok,
                claims.line_within(obligation, settings.steps),
            )
            .standing(Standing::Bounded),
            Some(&Answer::HoldsFor(depth)) => {
                let text = claims.line_within(obligation, depth) + ", but that is not proved";
                Finding::new(obligation, Verdict::Warn, text).standing(Standing::Open)
            }
            _ => check.proved(obligation),
        }
    }

    pub(super) fn reachable_invariants(
        &mut self,
        initially: &[Provability],
        actions: &Actions,
        settled: &Settled,
    ) -> Result<(), Stop> {
        let check @ Checker { model, claims, settings, .. } = self.check;
        let cost = &settled.cost.clone().shared_by(initially.len());
        let is_inductive = suspects(actions).all(|it| it.invariant().is_none())
            && initially.iter().all(|each| matches!(each, Provability::Proved));
        let mut warnings = FxHashMap::default();
        for (index, action) in unpreserved_invariants(actions) {
            let property = Property::Invariant(index);
            if let Some(&Answer::HoldsFor(depth)) = settled.answer(Target::Breaks(property, action))
                && settled.answers.standing.contains(&index)
            {
                let step = self.explain(Obligation::Preserves(action, property));
                warnings.insert((index, action), (depth, step));
            }
        }

        let mut shown_proofs = Vec::new();
        for (index, invariant) in model.invariants.iter().enumerate() {
            let (obligation, property) =
                (Obligation::AlwaysHolds(index), Property::Invariant(index));
            let mut findings = Vec::new();
            for action in model.actions.keys() {
                let (target, label) = (Target::Breaks(property, action), claims.label(action));
                if let Some(Answer::Violated(trace)) = settled.answer(target) {
                    let how = format!("violated by action '{label}' {REACHED}");
                    findings.push(check.broken(obligation, index, &how, self.shown(trace, target)));
                } else if let Some((depth, step)) = warnings.remove(&(index, action)) {
                    findings.push(
                        self.unpreserved(obligation, action, depth).with(self.collect(step)?.0),
                    );
                }
            }
            let mut answer = settled.weakest(|it| it.property() == Some(property));
            if !settings.is_deep() && !is_inductive && !invariant.assumed {
                // Once a search is cut short, even what is preserved may rest on something unproved.
                answer = settled.weakest(|_| true);
            }
            match (&initially[index], answer) {
                (Provability::Refuted, _) => {}
                _ if settled.answers.first_to_break(property).is_some() => {}
                (Provability::Open(reason), _) | (_, Some(Answer::Unknown(reason))) => {
                    findings.push(check.undecided(obligation, reason.clone()));
                }
                _ if !findings.is_empty() => {}
                _ if is_inductive => {
                    let text =
                        claims.line_within(obligation, settings.steps) + ", and at every depth";
                    findings.push(Finding::new(obligation, Verdict::Ok, text));
                }
                // A proof of several invariants is shown under the first.
                (_, Some(Answer::Proved(proof))) if !shown_proofs.contains(&Arc::as_ptr(proof)) => {
                    shown_proofs.push(Arc::as_ptr(proof));
                    findings.push(check.proved(obligation).with(self.proof_lines(proof)));
                }
                _ => findings.push(self.unviolated(obligation, answer)),
            }
            // How far the search went has no bearing on an assumption.
            let assumed =
                findings.iter_mut().filter(|it| invariant.assumed && it.verdict == Verdict::Ok);
            assumed.for_each(|finding| finding.standing = Standing::Proved);
            self.report.add(cost, findings)?;
        }
        Ok(())
    }

    fn unpreserved(&self, invariant: Obligation, action: ActionId, depth: usize) -> Finding {
        let Checker { claims, settings, .. } = self.check;
        let text = format!(
            "Invariant '{}' not preserved by action '{}' \
             (but holds for {depth} steps from initial state)",
            claims.statement(invariant),
            claims.label(action)
        );
        let standing = if settings.is_deep() { Standing::Open } else { Standing::Suspect };
        Finding::new(invariant, Verdict::Warn, text).standing(standing)
    }

    fn proof_lines(&self, proof: &Certificate) -> Vec<String> {
        let mut lines = vec![format!("Proved for every depth{}.", self.check.with_sizes())];
        let lemmas = lemmas::source(self.check.program, proof).unwrap_or_default();
        lines.extend((!lemmas.is_empty()).then(|| "To make it inductive, add:".into()));
        lines.extend(lemmas.iter().map(|lemma| format!("  {lemma}.")));
        lines
    }
}
