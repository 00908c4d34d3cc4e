//! Every solver gives the result lines that exhaustive search does.

use std::collections::BTreeMap;

use pant_ir::{Outcome, Verdict};

use crate::checker::{check, is_undecided, line, model, read};
use crate::generator::Specification;
use crate::seeds::{generate, seeds};
use crate::truth::{Truth, truth};

/// What the checker said that is not so, and what it left unsaid.
fn disagreements(outcomes: &[Outcome], truth: &Truth) -> Vec<String> {
    let (mut missing, mut wrong) = (truth.required.clone(), Vec::new());
    let complete = !outcomes.iter().any(is_undecided);
    for said in outcomes.iter().filter(|outcome| !is_undecided(outcome)).map(line) {
        if let Some(index) = missing.iter().position(|own| *own == said) {
            missing.swap_remove(index);
        } else if !truth.optional.contains(&said) && (complete || !truth.weaker.contains(&said)) {
            wrong.push(format!("said   {said}"));
        }
    }
    wrong.extend(missing.iter().filter(|_| complete).map(|line| format!("missed {line}")));
    wrong
}

#[test]
fn every_solver_agrees_with_exhaustive_search() {
    let solvers = std::env::var("SOLVERS").unwrap_or("auto,z3,cvc5".into());
    let (mut tally, mut failures) = (BTreeMap::<_, usize>::new(), Vec::new());
    let (mut results, mut undecided) = (0, 0);
    for seed in seeds(0..200) {
        let specification = generate(seed);
        let analysis = read(&specification.text());
        let truth =
            truth(&analysis.program, &model(&analysis, &specification), specification.steps);
        for solver in solvers.split(',') {
            let outcomes = check(&analysis, &specification, solver);
            let wrong = disagreements(&outcomes, &truth);
            if !wrong.is_empty() {
                let Specification { size, steps, .. } = specification;
                eprintln!(
                    "seed {seed}, --solver {solver} --bound {size} --steps {steps}\n{}{}\n",
                    specification.text(),
                    wrong.join("\n")
                );
                failures.push((seed, solver));
            }
            results += outcomes.len();
            undecided += outcomes.iter().filter(|each| is_undecided(each)).count();
            outcomes.iter().for_each(|outcome| {
                *tally.entry((outcome.obligation, outcome.verdict)).or_default() += 1
            });
        }
        if seed % 250 == 249 {
            eprintln!(
                "through seed {seed}: {results} results, {undecided} undecided, {} wrong",
                failures.len()
            );
        }
    }
    eprintln!("{results} results, {undecided} undecided: {tally:?}");
    assert_eq!(failures, []);
    assert!(undecided * 100 <= results, "{undecided} of {results} are undecided");
    for obligation in [
        "invariants",
        "initially",
        "postconditions",
        "preservation",
        "deadlock",
        "reachability",
        "cond",
        "goal",
    ] {
        assert!(
            [Verdict::Ok, Verdict::Fail]
                .iter()
                .all(|&verdict| tally.contains_key(&(obligation, verdict))),
            "{obligation}"
        );
    }
}
