//! Evidence that the checker is right, on generated specifications.
//!
//! `SEEDS=0..20000` and `SOLVERS=auto,z3` choose what to run. `z3-quantified` keeps quantifiers.

mod expressions;
mod generator;
mod space;
mod truth;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;
use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::*;
use pant_model::{Bounds, Model};

use generator::Specification;

#[derive(Default)]
struct Collector(Mutex<Vec<Outcome>>);

impl Console for Collector {
    fn print(&self, _: &str) -> bool {
        true
    }

    fn report(&self, outcomes: &[Outcome]) -> bool {
        self.0.lock().unwrap().extend_from_slice(outcomes);
        true
    }

    fn progress(&self, _: usize, _: usize, _: &str) {}

    fn summary(&self, _: &str) {}
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("SEEDS") else { return usual };
    let (start, end) = text.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

fn read(text: &str) -> Analysis {
    let analysis = analyse(Source::new("generated", text), &mut Sources(Vec::new()), Stage::Typed);
    assert!(
        analysis.diagnostics.iter().all(|each| each.severity == Severity::Warning),
        "{:?}\n{text}",
        analysis.diagnostics
    );
    analysis
}

fn model(analysis: &Analysis, specification: &Specification) -> Model {
    Model::new(
        &analysis.program,
        analysis.module,
        &Bounds { default: specification.size, exact: Vec::new() },
    )
    .unwrap()
}

/// Most random specifications cannot even start, so for four seeds in five those are passed over.
fn generate(seed: u64) -> Specification {
    let can_start = |specification: &Specification| {
        let model = model(&read(&specification.text()), specification);
        let facts = model.init.iter().chain(model.invariants.iter().map(|each| &each.statement));
        let mut space = space::Space::new(&model);
        space.states(&facts.map(|each| each.node).collect_vec()).iter().any(|state| {
            space.enter(state, None);
            model.actions.values().any(|action| !space.arguments(action).is_empty())
        })
    };
    let mut drafts = (0..).map(|draft| Specification::new(seed + (draft << 32)));
    drafts.find(|draft| seed.is_multiple_of(5) || can_start(draft)).unwrap()
}

fn run(
    backend: &dyn Backend,
    analysis: &Analysis,
    options: &[(&str, &str)],
    console: &dyn Console,
) -> Response {
    let options = Options(options.iter().map(|&(key, value)| (key.into(), value.into())).collect());
    let response =
        backend.run(&Request::new(&analysis.program, analysis.module, &options), console);
    assert_eq!(response.diagnostics, [], "{}", analysis.program[analysis.module].source.text());
    response
}

fn check(analysis: &Analysis, specification: &Specification, solver: &str) -> Vec<Outcome> {
    let (bound, steps, collector) =
        (specification.size.to_string(), specification.steps.to_string(), Collector::default());
    let (solver, keep) =
        solver.strip_suffix("-quantified").map_or((solver, "false"), |solver| (solver, "true"));
    let options = [
        ("bound", &*bound),
        ("steps", &steps),
        ("solver", solver),
        ("timeout", "2"),
        ("no-ground-quantifiers", keep),
    ];
    run(&pant_check::Check, analysis, &options, &collector);
    collector.0.into_inner().unwrap()
}

fn is_undecided(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::Unknown || outcome.text.starts_with("Could not decide")
}

/// A result line as the search words it, with the length of any trace.
fn line(outcome: &Outcome) -> String {
    let text = outcome.text.replace("postconditions are contradictory", "is contradictory");
    let text = text.replace("is assumed (it mentions only constants)", "holds in initial state");
    let is_trace = outcome.verdict == Verdict::Fail
        && ["reachability", "deadlock"].contains(&outcome.obligation);
    let length = if is_trace {
        format!(" [{} steps]", outcome.counterexample.len() - 1)
    } else {
        String::new()
    };
    format!("{}: {text}{length}", outcome.verdict)
}

/// What the checker said that is not so, and what it left unsaid.
fn disagreements(outcomes: &[Outcome], truth: &truth::Truth) -> Vec<String> {
    let (mut missing, mut wrong) = (truth.required.clone(), Vec::new());
    let complete = !outcomes.iter().any(is_undecided);
    // Next to an undecided result, these weaker ones are true even if they are not the best.
    let is_hedged = |outcome: &Outcome| {
        outcome.verdict == Verdict::Warn && outcome.obligation == "reachability" && !complete
    };
    for said in
        outcomes.iter().filter(|outcome| !is_undecided(outcome) && !is_hedged(outcome)).map(line)
    {
        match missing.iter().position(|own| *own == said || (!complete && own.starts_with(&said))) {
            Some(index) => _ = missing.swap_remove(index),
            None => {
                wrong.extend((!truth.optional.contains(&said)).then(|| format!("said   {said}")))
            }
        }
    }
    wrong
        .into_iter()
        .chain(missing.iter().filter(|_| complete).map(|line| format!("missed {line}")))
        .collect()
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
            truth::truth(&analysis.program, &model(&analysis, &specification), specification.steps);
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
            undecided += outcomes.iter().filter(|outcome| is_undecided(outcome)).count();
            outcomes.iter().for_each(|outcome| {
                *tally.entry((outcome.obligation, outcome.verdict)).or_default() += 1
            });
        }
        if seed % 500 == 499 {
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

#[test]
fn verdicts_survive_renaming_reordering_formatting_and_normalising() {
    let renamings = [
        ("D", "Array"),
        ("bag", "select"),
        ("at", "ite"),
        ("n", "distinct"),
        ("a", "t1"),
        ("on?", "not"),
        ("p", "let"),
    ];
    for seed in seeds(1000..1060) {
        let specification = generate(seed);
        let (text, original) = (specification.text(), read(&specification.text()));
        let is_name = |c: &char| c.is_alphanumeric() || "-?\"".contains(*c);
        let words = text
            .chars()
            .chunk_by(is_name)
            .into_iter()
            .map(|(_, word)| word.collect::<String>())
            .collect_vec();
        let renamed = words
            .iter()
            .map(|word| {
                renamings.iter().find(|(old, _)| old == word).map_or(&**word, |(_, new)| new)
            })
            .collect();
        let rewritten = |backend: &dyn Backend, term| {
            String::from_utf8(
                run(backend, &original, &[("term", term)], &Transcript::default())
                    .files
                    .remove(0)
                    .contents,
            )
            .unwrap()
        };
        let variants = [
            renamed,
            specification.clone().reordered(&mut fastrand::Rng::with_seed(seed)).text(),
            rewritten(&pant_format::Format, ""),
            rewritten(&pant_normalize::Normalize, "Act 0"),
        ];
        // Which statements a conflict blames, and so which lines follow it, depends on their order.
        let verdicts = |analysis: &Analysis| {
            let outcomes = check(analysis, &specification, "auto");
            let traced = |outcome: &Outcome| {
                line(outcome)
                    .rsplit_once(" [")
                    .filter(|_| outcome.verdict == Verdict::Fail)
                    .map(|(_, length)| length.to_owned())
            };
            let settled = outcomes.iter().filter(|each| {
                each.obligation != "range"
                    && !each.details.iter().any(|line| line.contains("conflict above"))
            });
            settled
                .map(|each| {
                    (
                        each.obligation,
                        each.verdict,
                        traced(each).filter(|length| length.ends_with("steps]")),
                    )
                })
                .collect::<std::collections::BTreeSet<_>>()
        };
        let expected = verdicts(&original);
        for variant in variants {
            assert_eq!(
                verdicts(&read(&variant)),
                expected,
                "seed {seed}:\n{text}\nbecame\n{variant}"
            );
        }
    }
}
