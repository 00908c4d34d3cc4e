//! Every solver gives the result lines that exhaustive search does, within some steps and at all.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_interface::{Outcome, Verdict};

use crate::checker::{check, is_undecided, line, model, read};
use crate::generator::Specification;
use crate::seeds::{generate, generate_faultless, seeds};
use crate::truth::{Truth, truth};

/// What the checker said that is not so, and what it left unsaid.
fn disagreements(outcomes: &[Outcome], truth: &Truth, is_deep: bool) -> Vec<String> {
    let (mut missing, mut wrong) = (truth.required.clone(), Vec::new());
    let complete = !outcomes.iter().any(|it| is_undecided(it, is_deep));
    for said in outcomes.iter().filter(|outcome| !is_undecided(outcome, is_deep)).map(line) {
        if let Some(index) = missing.iter().position(|own| *own == said) {
            missing.swap_remove(index);
        } else if !truth.optional.contains(&said) && (complete || !truth.weaker.contains(&said)) {
            wrong.push(format!("said   {said}"));
        }
    }
    let mut details = outcomes.iter().flat_map(|outcome| &outcome.details);
    if details.any(|line| line.contains("block it is not decided")) {
        missing.retain(|line| !line.contains("blocked by its own body"));
    }
    wrong.extend(missing.iter().filter(|_| complete).map(|line| format!("missed {line}")));
    wrong
}

/// How many results there were of each obligation and verdict.
type Tally = BTreeMap<(&'static str, Verdict), usize>;

/// `on_result` sees each specification with the results that were held against the search.
fn agree(
    solvers: &str,
    is_deep: bool,
    mut on_result: impl FnMut(&Specification, &[Outcome]),
) -> Tally {
    let solvers = std::env::var("SOLVERS").unwrap_or(solvers.into());
    let (mut tally, mut failures, mut reasons) = (Tally::new(), Vec::new(), BTreeMap::new());
    for seed in seeds(0..200) {
        let mut specification =
            if is_deep && seed % 3 == 2 { generate_faultless(seed) } else { generate(seed) };
        specification.steps = specification.steps.filter(|_| !is_deep);
        if seeds(0..200).count() == 1 {
            eprintln!("// --bound {}\n{}", specification.size, specification.text());
        }
        let analysis = read(&specification.text());
        let truth =
            truth(&analysis.program, &model(&analysis, &specification), specification.steps);
        for solver in solvers.split(',') {
            let outcomes = check(&analysis, &specification, solver);
            let wrong = disagreements(&outcomes, &truth, is_deep);
            if !wrong.is_empty() {
                let Specification { size, steps, .. } = specification;
                let (text, wrong) = (specification.text(), wrong.join("\n"));
                eprintln!(
                    "seed {seed}, --solver {solver} --bound {size} --steps {steps:?}\n{text}{wrong}\n"
                );
                failures.push((seed, solver));
            }
            for outcome in &outcomes {
                *tally.entry((outcome.obligation, outcome.verdict)).or_default() += 1;
                if is_undecided(outcome, is_deep) {
                    let seeds: &mut Vec<_> =
                        reasons.entry((outcome.obligation, reason(outcome))).or_default();
                    seeds.push(seed);
                }
            }
            on_result(&specification, &outcomes);
        }
    }
    let (results, undecided) =
        (tally.values().sum(), reasons.values().map(Vec::len).sum::<usize>());
    eprintln!("{results} results, {undecided} undecided: {tally:?}");
    for ((obligation, reason), seeds) in reasons {
        eprintln!(
            "{} x {obligation}: {reason} (seeds {})",
            seeds.len(),
            seeds.iter().dedup().take(12).join(" ")
        );
    }
    assert_eq!(failures, []);
    assert!(undecided * 100 <= results, "{undecided} of {results} are undecided");
    tally
}

fn reason(outcome: &Outcome) -> String {
    let stated = outcome.details.iter().find_map(|line| line.strip_prefix("Reason: "));
    let stated = stated.or(outcome.text.rsplit_once("(reason: ").map(|(_, reason)| reason));
    stated.unwrap_or("no proof").trim_end_matches(')').replace(|c: char| c.is_ascii_digit(), "")
}

#[test]
fn every_solver_agrees_with_exhaustive_search() {
    let tally = agree("auto,z3,cvc5", false, |_, _| {});
    let kinds = "invariants initially postconditions preservation deadlock reachability cond goal";
    for (obligation, verdict) in kinds.split(' ').cartesian_product([Verdict::Ok, Verdict::Fail]) {
        assert!(tally.contains_key(&(obligation, verdict)), "{obligation}");
    }
    assert!(tally.contains_key(&("range", Verdict::Fail)));
    assert!(tally.contains_key(&("blocked", Verdict::Warn)));
}

#[test]
fn proofs_and_deep_searches_agree_with_exhaustive_search() {
    let mut pasted = 0;
    let tally = agree("auto", true, |specification, outcomes| {
        let paths = outcomes.iter().filter(|it| it.obligation == "reachability").collect_vec();
        let lemmas = paths.iter().flat_map(|it| it.details.iter().skip(2)).collect_vec();
        let initially = outcomes.iter().filter(|it| it.obligation == "initially");
        let is_proved = initially.chain(paths).all(|it| it.verdict == Verdict::Ok);
        if is_proved && !lemmas.is_empty() {
            let mut stronger = specification.clone();
            stronger.facts.extend(lemmas.iter().map(|lemma| lemma.trim_end_matches('.').into()));
            let analysis = read(&stronger.text());
            let lines = truth(&analysis.program, &model(&analysis, &stronger), Some(1)).required;
            let is_inductive = lines.iter().any(|line| line.ends_with("and at every depth"));
            assert!(is_inductive, "{lemmas:?}\n{}", specification.text());
            pasted += 1;
        }
    });
    assert!(pasted > 0);
    assert!(tally.contains_key(&("fires", Verdict::Warning)));
}
