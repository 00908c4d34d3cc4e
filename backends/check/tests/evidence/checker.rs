//! Runs the checker in process, and words its results as the search does.

use std::sync::Mutex;

use pant_frontend::{Analysis, Sources, analyse};
use pant_interface::{Outcome, ResultSink, Verdict, Verifier};
use pant_ir::{Console, Options, Request, Response, Severity, Source, Stage};
use pant_model::{Bounds, Model};

use crate::generator::Specification;

#[derive(Default)]
pub struct Collector {
    outcomes: Mutex<Vec<Outcome>>,
    traces: Mutex<Vec<Vec<u8>>>,
}

impl Collector {
    pub fn into_outcomes(self) -> Vec<Outcome> {
        self.outcomes.into_inner().unwrap()
    }

    pub fn traces(&self) -> Vec<Vec<u8>> {
        self.traces.lock().unwrap().clone()
    }
}

impl Console for Collector {
    fn print(&self, _: &str) -> bool {
        true
    }

    fn progress(&self, _: usize, _: usize, _: &str) {}

    fn summary(&self, _: &str) {}
}

impl ResultSink for Collector {
    fn report(&self, outcomes: &[Outcome]) -> bool {
        self.outcomes.lock().unwrap().extend_from_slice(outcomes);
        true
    }

    fn keep_trace(&self, _: &str, itf: &[u8]) -> bool {
        self.traces.lock().unwrap().push(itf.into());
        true
    }
}

pub fn read(text: &str) -> Analysis {
    let analysis = analyse(Source::new("generated", text), &mut Sources(Vec::new()), Stage::Typed);
    assert!(
        analysis.diagnostics.iter().all(|each| each.severity == Severity::Warning),
        "{:?}\n{text}",
        analysis.diagnostics
    );
    analysis
}

pub fn model(analysis: &Analysis, specification: &Specification) -> std::sync::Arc<Model> {
    Model::new(
        &analysis.program,
        analysis.module,
        &Bounds { default: specification.size, exact: Vec::new() },
    )
    .unwrap()
}

pub fn run(
    backend: &dyn Verifier,
    analysis: &Analysis,
    options: &[(&str, &str)],
    console: &dyn ResultSink,
) -> Response {
    let options = Options(options.iter().map(|&(key, value)| (key.into(), value.into())).collect());
    let response =
        backend.verify(&Request::new(&analysis.program, analysis.module, &options), console);
    assert_eq!(response.diagnostics, [], "{}", analysis.program[analysis.module].source.text());
    response
}

pub fn check(analysis: &Analysis, specification: &Specification, solver: &str) -> Vec<Outcome> {
    let (bound, collector) = (specification.size.to_string(), Collector::default());
    let steps = specification.steps.map(|steps| steps.to_string());
    let (solver, keep) =
        solver.strip_suffix("-quantified").map_or((solver, "false"), |solver| (solver, "true"));
    let mut options = vec![
        ("bound", &*bound),
        ("solver", solver),
        ("timeout", "2"),
        ("no-ground-quantifiers", keep),
    ];
    options.extend(steps.as_deref().map(|steps| ("steps", steps)));
    run(&pant_check::Check, analysis, &options, &collector);
    collector.into_outcomes()
}

/// `is_deep` says that the search was not limited by `--steps`.
pub fn is_undecided(outcome: &Outcome, is_deep: bool) -> bool {
    let is_open = is_deep && ["reachability", "deadlock"].contains(&outcome.obligation);
    outcome.verdict == Verdict::Unknown
        || outcome.text.starts_with("Could not decide")
        || is_open && outcome.verdict == Verdict::Warn
}

pub fn trace_length(outcome: &Outcome) -> Option<usize> {
    let is_trace =
        outcome.text.to_lowercase().contains("reachable ") && outcome.verdict == Verdict::Fail;
    is_trace.then(|| outcome.counterexample.len() - 1)
}

/// A result line as the search words it, with the length of any trace.
pub fn line(outcome: &Outcome) -> String {
    let text = outcome.text.replace("postconditions are contradictory", "is contradictory");
    let text = text.replace("is assumed (it mentions only constants)", "holds in initial state");
    let note = trace_length(outcome).map(|length| format!(" [{length} steps]")).unwrap_or_default();
    format!("{}: {text}{note}", outcome.verdict)
}
