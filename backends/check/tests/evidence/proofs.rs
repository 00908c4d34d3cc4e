//! Without `--steps`, what is said about every depth is what exhaustive search finds.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_ir::{Outcome, Verdict};

use crate::checker::{Collector, is_undecided, line, model, read, run};
use crate::seeds::{generate, seeds};
use crate::truth::truth;

/// Longer than any shortest path among a generated specification's states.
const EVERY_DEPTH: usize = 1_000;
const PROVED: &str = " holds in every reachable state";

#[test]
fn proofs_and_deep_searches_agree_with_exhaustive_search() {
    let solvers = std::env::var("SOLVERS").unwrap_or("auto".into());
    let mut tally = BTreeMap::<&str, usize>::new();
    for (seed, solver) in seeds(0..200).cartesian_product(solvers.split(',')) {
        let mut specification = generate(seed);
        let analysis = read(&specification.text());
        let lines =
            truth(&analysis.program, &model(&analysis, &specification), EVERY_DEPTH).required;
        if !lines
            .iter()
            .any(|line| line.starts_with("WARN: Invariant") || line.contains("(reachable"))
        {
            continue;
        }
        let (bound, collector) = (specification.size.to_string(), Collector::default());
        run(
            &pant_check::Check,
            &analysis,
            &[("bound", &bound), ("solver", solver), ("timeout", "2")],
            &collector,
        );
        let outcomes = collector.into_outcomes();
        // A search that timed out says so, and its warnings claim only the depth that it reached.
        let is_cut_short =
            outcomes.iter().any(|it| it.obligation == "reachability" && is_undecided(it));
        let settled = outcomes
            .iter()
            .filter(|it| it.obligation == "reachability" && !is_undecided(it))
            .filter(|it| !is_cut_short || it.verdict != Verdict::Warn)
            .collect_vec();
        let context =
            format!("seed {seed}, --solver {solver} --bound {bound}\n{}", specification.text());
        for outcome in &settled {
            let kind = judge(outcome, &lines).unwrap_or_else(|| panic!("{outcome}{context}"));
            *tally.entry(kind).or_default() += 1;
        }

        let lemmas = settled.iter().flat_map(|it| it.details.iter().skip(2)).collect_vec();
        let is_proved = settled.len() == model(&analysis, &specification).invariants.len()
            && settled.iter().all(|it| it.verdict == Verdict::Ok);
        if is_proved && !lemmas.is_empty() {
            specification
                .facts
                .extend(lemmas.iter().map(|lemma| lemma.trim_end_matches('.').into()));
            let pasted = read(&specification.text());
            let lines = truth(&pasted.program, &model(&pasted, &specification), 1).required;
            let is_inductive = lines.iter().any(|line| line.ends_with("and at every depth"));
            assert!(is_inductive, "{lemmas:?}\n{context}");
            *tally.entry("pasted").or_default() += 1;
        }
    }
    eprintln!("{tally:?}");
    assert!(["proved", "refuted", "pasted"].iter().all(|kind| tally.contains_key(kind)));
}

/// What kind of result it is, if it is true.
fn judge(outcome: &Outcome, truth: &[String]) -> Option<&'static str> {
    let any_starts = |start: String| truth.iter().any(|line| line.starts_with(&start));
    if let Some(invariant) = outcome.text.strip_suffix(PROVED) {
        let holds = any_starts(format!("OK: {invariant} holds in initial"))
            && !any_starts(format!("FAIL: {invariant} "));
        return holds.then_some("proved");
    }
    match outcome.verdict {
        Verdict::Fail => truth.contains(&line(outcome)).then_some("refuted"),
        // A warning is wrong here if there is a path at all, since every one is short.
        Verdict::Warn => {
            any_starts(format!("WARN: {} (", outcome.text.rsplit_once(" (")?.0)).then_some("warned")
        }
        _ => (!any_starts(format!("FAIL: {} ", outcome.text.split_once(" holds for ")?.0)))
            .then_some("bounded"),
    }
}
