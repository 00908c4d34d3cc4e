//! What the search of paths says about each invariant.

use pant_ir::Verdict;
use rustc_hash::FxHashMap;

use super::*;
use crate::obligations::reachability::Search;

impl Plan<'_, '_, '_> {
    pub(super) fn paths(
        &mut self,
        initially: &[Standing],
        entries: &[Entry],
        search: Search,
        cost: &Cost,
    ) -> Result<(), Stop> {
        let Search { traces, depth, doubt } = search;
        let steps = self.job.settings.steps;
        let something_breaks =
            !traces.is_empty() || initially.iter().any(|each| matches!(each, Standing::Refuted));
        let unproved =
            suspects(entries).pairs.into_iter().into_group_map_by(|&(invariant, _)| invariant);
        let inductive =
            unproved.is_empty() && initially.iter().all(|each| matches!(each, Standing::Proved));
        let mut traces: FxHashMap<_, _> = traces.into_iter().collect();
        let untraced = refuted_pairs(entries).filter(|pair| !traces.contains_key(pair));
        let mut explanations: FxHashMap<_, _> =
            untraced.map(|pair| (pair, self.explain(pair))).collect();

        for (index, invariant) in self.job.model.invariants.iter().enumerate() {
            let text = self.job.text(&invariant.statement);
            let claim = claims::holds_for(&text, steps);
            let (mut findings, mut cut_short) = (Vec::new(), None);
            for &pair in unproved.get(&index).into_iter().flatten() {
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
}
