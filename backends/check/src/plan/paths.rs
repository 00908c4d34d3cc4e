//! What the search of paths says about each invariant.

use pant_ir::Verdict;
use rustc_hash::{FxHashMap, FxHashSet};

use super::settling::Settled;
use super::*;
use crate::obligations::reachability::Search;
use crate::proof::Proof;
use crate::report::with_sizes;

impl Plan<'_, '_, '_> {
    pub(super) fn paths(
        &mut self,
        initially: &[Standing],
        entries: &[Entry],
        Settled { search, mut proofs, cost }: Settled,
    ) -> Result<(), Stop> {
        let Search { traces, depth, doubt } = search;
        let (steps, cost) = (self.job.settings.steps, &cost.shared_by(initially.len()));
        let proved: FxHashSet<_> = proofs.iter().flat_map(|proof| &proof.goals).copied().collect();
        let something_breaks =
            !traces.is_empty() || initially.iter().any(|each| matches!(each, Standing::Refuted));
        let unproved =
            suspects(entries).pairs.into_iter().into_group_map_by(|&(invariant, _)| invariant);
        let inductive =
            unproved.is_empty() && initially.iter().all(|each| matches!(each, Standing::Proved));
        let mut traces: FxHashMap<_, _> = traces.into_iter().collect();
        let untraced = refuted_pairs(entries)
            .filter(|pair| !traces.contains_key(pair) && !proved.contains(&pair.0));
        let mut explanations: FxHashMap<_, _> =
            untraced.map(|pair| (pair, self.explain(pair))).collect();

        for (index, invariant) in self.job.model.invariants.iter().enumerate() {
            let text = self.job.text(&invariant.statement);
            let claim = claims::holds_for(&text, steps);
            let (mut findings, mut cut_short) = (Vec::new(), None);
            let mut pairs = unproved.get(&index).map_or(&[][..], Vec::as_slice);
            if proved.contains(&index) && !std::mem::take(&mut pairs).is_empty() {
                // A proof of several invariants is shown under the first.
                let proof = proofs.extract_if(.., |proof| proof.goals.contains(&index)).next();
                let finding =
                    Finding::ok(format!("Invariant '{text}' holds in every reachable state"));
                findings.push(finding.with(self.proof_lines(proof)));
            }
            for &pair in pairs {
                let label = &self.job.model.actions[pair.1].label;
                if let Some(trace) = traces.remove(&pair) {
                    let text = format!(
                        "Invariant '{text}' violated by action '{label}' (reachable from initial state)"
                    );
                    findings.push(Finding::fail(text, trace));
                    continue;
                }
                cut_short = doubt.clone();
                if let Some((explanation, _)) = self.collect_if(explanations.remove(&pair))? {
                    let outlook =
                        match something_breaks || matches!(initially[index], Standing::Open(_)) {
                            true => format!("no such step within {depth} steps"),
                            false => format!("but holds for {depth} steps from initial state"),
                        };
                    let text =
                        format!("Invariant '{text}' not preserved by action '{label}' ({outlook})");
                    findings.push(Finding::new(Verdict::Warn, text).with(explanation));
                }
            }
            if let Standing::Open(doubt) = &initially[index] {
                cut_short = Some(doubt.clone());
            }
            match cut_short {
                Some(doubt) => findings.push(Finding::undecided(claim, doubt)),
                None if something_breaks || !findings.is_empty() => {}
                None => findings
                    .push(Finding::ok(claim + if inductive { ", and at every depth" } else { "" })),
            }
            self.report.add(
                "reachability",
                cost,
                findings.into_iter().map(|finding| finding.at(invariant.statement.span)),
            )?;
        }
        Ok(())
    }

    fn proof_lines(&self, proof: Option<Proof>) -> Vec<String> {
        let mut lines = vec![format!("Proved for every depth{}.", with_sizes(self.job.model))];
        let lemmas = proof.and_then(|proof| proof.strengthening).unwrap_or_default();
        lines.extend((!lemmas.is_empty()).then(|| "To make it inductive, add:".into()));
        lines.extend(lemmas.iter().map(|lemma| format!("  {lemma}.")));
        lines
    }
}
