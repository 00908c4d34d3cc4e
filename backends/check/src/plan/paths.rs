//! What the search of runs says about each obligation.

use pant_interface::Verdict;
use rustc_hash::FxHashMap;

use super::portfolio::Settled;
use super::*;
use crate::budget::{Budget, SECOND};
use crate::finding::UnknownReason;
use crate::proof::{self, Proof};
use crate::report::with_sizes;
use crate::settings::Reach;

const REACHED: &str = "(reachable from initial state)";
/// What may go on finding the one condition that keeps an action from firing.
const DIAGNOSIS_WORK: u64 = SECOND / 4;

impl Settled {
    fn take_trace(&mut self, target: Target) -> Option<Explanation> {
        let index = self.search.traces.iter().position(|(own, _)| *own == target)?;
        Some(std::mem::take(&mut self.search.traces[index].1))
    }

    fn has_open(&self, property: Property) -> bool {
        self.open.iter().any(|target| target.property() == Some(property))
    }

    /// Why nothing is known about a target that is open.
    fn doubt(&self) -> UnknownReason {
        let searched = format!("no such run within {} steps, and no proof", self.search.depth);
        self.search.doubt.clone().unwrap_or(UnknownReason::Unknown(searched))
    }
}

impl Plan<'_, '_, '_> {
    fn is_deep(&self) -> bool {
        self.job.settings.reach != Reach::Steps
    }

    pub(super) fn reachable_well_formedness(
        &mut self,
        entries: &[ActionResults],
        settled: &mut Settled,
    ) -> Result<(), Stop> {
        let model = self.job.model;
        for ActionResults { action, span, examined, cost } in entries {
            let label = &model.actions[*action].label;
            for property in model.well_formedness(*action) {
                let target = Target::Breaks(property, *action);
                let finding = match (settled.take_trace(target), property) {
                    (Some(trace), Property::Termination(rule)) => {
                        // The line names no action, so only the shortest trace gets one.
                        let mut found = settled.search.traces.iter().map(|(it, _)| *it);
                        if found.find(|it| it.property() == Some(property)) != Some(target) {
                            continue;
                        }
                        let name = &model.rules[rule].name;
                        Finding::fail(format!("Rule '{name}' is not well defined {REACHED}"), trace)
                    }
                    (Some(trace), _) => {
                        let fault = claims::out_of_range(model, property, &trace);
                        Finding::fail(format!("Action '{label}' takes {fault} {REACHED}"), trace)
                    }
                    (None, _) if !settled.open.contains(&target) => continue,
                    (None, _) if settled.search.has_broken(property) => continue,
                    (None, _) if self.is_deep() || settled.search.doubt.is_some() => {
                        Finding::unsettled(claims::keeps(model, label, property), settled.doubt())
                    }
                    (None, _) if !examined.breaks(property) => continue,
                    (None, _) => {
                        let mut finding = self.ill_formed_step(*action, property)?;
                        let steps = settled.search.depth;
                        finding.text +=
                            &format!(" (but not within {steps} steps from initial state)");
                        finding
                    }
                };
                self.report.add("range", cost, [finding.at(*span)])?;
            }
        }
        Ok(())
    }

    pub(super) fn reachable_block(
        &mut self,
        action: ActionId,
        settled: &mut Settled,
    ) -> Option<Finding> {
        let (target, label) = (Target::Blocked(action), &self.job.model.actions[action].label);
        match settled.take_trace(target) {
            Some(trace) => Some(action::blocked_by_body(label, trace)),
            None => (self.is_deep() && settled.open.contains(&target))
                .then(|| Finding::unsettled(claims::is_never_blocked(label), settled.doubt())),
        }
    }

    pub(super) fn deadlock(&self, settled: &mut Settled) -> Finding {
        if let Some(trace) = settled.take_trace(Target::Deadlock) {
            return Finding::fail("Reachable deadlock - no action is enabled".into(), trace);
        }
        let (is_open, steps) = (settled.open.contains(&Target::Deadlock), self.job.settings.steps);
        match (&settled.search.doubt, self.is_deep()) {
            (Some(doubt), _) if is_open => {
                Finding::undecided(claims::no_deadlock(steps), doubt.clone())
            }
            (_, false) => Finding::ok(claims::no_deadlock(steps)),
            (_, true) if is_open => Finding::open(
                claims::no_deadlock(settled.search.depth) + ", but that is not proved",
            ),
            (_, true) => Finding::ok("No reachable deadlock at any depth".into()),
        }
    }

    /// Looks for a run that takes each action. All invariants must have been proved, or left open.
    pub(super) fn idle_actions(
        &mut self,
        entries: &[ActionResults],
        safety: &Settled,
    ) -> Result<(), Stop> {
        let (job, all) = (self.job, 0..self.job.model.invariants.len());
        let standing = all.filter(|_| safety.open.iter().all(|it| it.property().is_none()));
        let targets = job.model.actions.keys().map(Target::Fires).collect();
        let started = self.start_portfolio(Suspects { targets, standing: standing.collect() });
        let settled = self.settle(started)?;
        for &ActionResults { action, span, .. } in entries {
            let (target, label) = (Target::Fires(action), &job.model.actions[action].label);
            let finding = if settled.open.contains(&target) {
                Finding::unsettled(format!("Action '{label}' can fire"), settled.doubt())
            } else if settled.search.left.targets.contains(&target) {
                let standing = settled.search.left.standing.clone();
                let unmet =
                    self.pool.apart("proof", move |it| unmet_conditions(it, action, standing));
                Finding::new(Verdict::Warning, format!("Action '{label}' never fires"))
                    .with(self.collect(unmet)?.0)
            } else {
                continue;
            };
            self.report.add("fires", &settled.cost, [finding.at(span)])?;
        }
        Ok(())
    }

    pub(super) fn reachable_invariants(
        &mut self,
        initially: &[Standing],
        entries: &[ActionResults],
        mut settled: Settled,
    ) -> Result<(), Stop> {
        let (model, steps, depth) = (self.job.model, self.job.settings.steps, settled.search.depth);
        let cost = &settled.cost.clone().shared_by(initially.len());
        let is_inductive = suspects(entries)
            .all(|it| it.property().and_then(Property::invariant).is_none())
            && initially.iter().all(|each| matches!(each, Standing::Proved));
        let is_shown = |&(property, action): &(Property, ActionId)| {
            property.invariant().is_some_and(|it| settled.search.left.standing.contains(&it))
                && settled.open.contains(&Target::Breaks(property, action))
        };
        let unpreserved = refuted_pairs(entries).filter(is_shown).collect_vec().into_iter();
        let mut explanations: FxHashMap<_, _> =
            unpreserved.map(|pair| (pair, self.explain(pair))).collect();

        for (index, invariant) in model.invariants.iter().enumerate() {
            let (text, property) =
                (self.job.text(&invariant.statement), Property::Invariant(index));
            let (claim, mut findings) = (claims::holds_for(&text, steps), Vec::new());
            for (action, Action { label, .. }) in model.actions.iter() {
                if let Some(trace) = settled.take_trace(Target::Breaks(property, action)) {
                    let text = format!("Invariant '{text}' violated by action '{label}' {REACHED}");
                    findings.push(Finding::fail(text, trace).with_hint(self.job, invariant));
                } else if let Some((step, _)) =
                    self.collect_if(explanations.remove(&(property, action)))?
                {
                    let text = format!(
                        "Invariant '{text}' not preserved by action '{label}' \
                         (but holds for {depth} steps from initial state)"
                    );
                    let finding = Finding::new(Verdict::Warn, text).with(step);
                    findings.push(Finding { is_open: self.is_deep(), ..finding });
                }
            }
            // Once a search is cut short, even what is preserved may rest on something unproved.
            let is_open = settled.has_open(property)
                || !self.is_deep()
                    && !is_inductive
                    && !invariant.assumed
                    && !settled.open.is_empty();
            match (&initially[index], &settled.search.doubt) {
                (Standing::Refuted, _) => {}
                _ if settled.search.has_broken(property) => {}
                (Standing::Open(doubt), _) => {
                    findings.push(Finding::undecided(claim, doubt.clone()))
                }
                (_, Some(doubt)) if is_open => {
                    findings.push(Finding::undecided(claim, doubt.clone()))
                }
                _ if !findings.is_empty() => {}
                _ if is_inductive => findings.push(Finding::ok(claim + ", and at every depth")),
                _ if !self.is_deep() => findings.push(Finding::ok(claim)),
                _ if is_open => findings.push(Finding::open(
                    claims::holds_for(&text, depth) + ", but that is not proved",
                )),
                _ => {
                    // A proof of several invariants is shown under the first.
                    let proves =
                        |it: &mut Proof| it.targets.iter().any(|t| t.property() == Some(property));
                    let proof = settled.proofs.extract_if(.., proves).next();
                    let finding =
                        Finding::ok(format!("Invariant '{text}' holds in every reachable state"));
                    findings.push(
                        finding.with(proof.map(|it| self.proof_lines(it)).unwrap_or_default()),
                    );
                }
            }
            let findings = findings.into_iter().map(|it| it.at(invariant.statement.span));
            self.report.add("reachability", cost, findings)?;
        }
        Ok(())
    }

    fn proof_lines(&self, proof: Proof) -> Vec<String> {
        let mut lines = vec![format!("Proved for every depth{}.", with_sizes(self.job.model))];
        let lemmas = proof.strengthening.unwrap_or_default();
        lines.extend((!lemmas.is_empty()).then(|| "To make it inductive, add:".into()));
        lines.extend(lemmas.iter().map(|lemma| format!("  {lemma}.")));
        lines
    }
}

/// Names the condition that no reachable state meets or, if none is alone in that, all of them.
fn unmet_conditions(
    worker: &mut Worker<'_>,
    action: ActionId,
    standing: Vec<usize>,
) -> Vec<String> {
    let (job, budget) = (worker.job, Budget::new(DIAGNOSIS_WORK, worker.job.deadline(4)));
    let conditions = job.model.conditions(action);
    let unmet = conditions.iter().find(|condition| {
        let targets = vec![Target::Meets(action, condition.node)];
        let suspects = Suspects { targets, standing: standing.clone() };
        conditions.len() == 1 || budget.part(2, |it| proof::prove(worker, suspects, it)).is_some()
    });
    let (heading, shown) = match unmet {
        Some(condition) => ("No reachable state meets:", std::slice::from_ref(condition)),
        None => ("No reachable state meets all of these, and lets the body hold:", &conditions[..]),
    };
    let lines = shown.iter().map(|it| format!("{}: {}", job.program.locate(it.span), job.text(it)));
    pant_eval::section(heading, lines.collect())
}
