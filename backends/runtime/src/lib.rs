//! Runtime assertion checking: `--eval`, `--trace` and `--simulate`.
//!
//! A proposition is decided on concrete values: by computing, then by a proof, then by a proof of
//! its negation. [`check_term`] and [`compute_term`] offer that to other programs.
//!
//! ```
//! use pant_trace::Namer;
//! use pant_frontend::{Frontend, Sources};
//! use pant_ir::{Source, Stage};
//! use pant_model::{Bounds, Model, Value};
//! use pant_rac::{DecidedBy, Procedure, Setting, Validity, check_term};
//!
//! let mut frontend = Frontend::new(Stage::Typed);
//! let source = Source::new("maths.pant", "square n: Int => Int.\n---\nsquare n = n * n.\n");
//! let module = frontend.add(source, &mut Sources::default());
//! let term = frontend.add_term(module, Source::new("term", "all k: Int | square k > k")).unwrap();
//! let program = frontend.program();
//! let model = Model::with_term(program, module, &Bounds::default(), Some(term)).unwrap();
//!
//! let setting = Setting { program, namer: &Namer::new(&model), state: &Default::default() };
//! let procedure = Procedure { computes: true, prover: None };
//! let mut oracle = |_: &_| Some(Value::Number(1i64.into()));
//! let checked = check_term(setting, model.term.as_ref().unwrap(), &mut oracle, &procedure).unwrap();
//! assert_eq!(checked.answer, Validity::Invalid(DecidedBy::Compute));
//! ```

mod decide;
mod evaluate;
mod fitting;
mod log;
mod monitor;
mod oracle;
mod prover;
mod settings;
mod simulate;
mod term;

use std::time::Instant;

use pant_interface::{Flag, Outcome, PlainText, ResultSink, Verdict, Verifier};
use pant_ir::{
    Backend, Console, Diagnostic, Info, Request, Response, Span, Stage, Status, counted,
};
use pant_model::Model;
use pant_trace::Snapshot;

pub use decide::{DecidedBy, Validity};
pub use log::Log;
pub use oracle::{Instance, InstanceOracle};
use settings::{Command, RuntimeSettings};
pub use term::{Checked, Computed, Procedure, Setting, check_term, compute_term};

/// The backend. It is given a way to get the log of a name, since it opens no file itself.
pub struct Rac<F>(pub F);

impl<F: Fn(&str) -> Box<dyn Log> + Sync> Backend for Rac<F> {
    fn info(&self) -> Info {
        let description = "Check a log, an expression or random runs against the specification";
        Info {
            options: self.flags().iter().map(Flag::info).collect(),
            ..Info::new("rac", description, Stage::Typed)
        }
    }

    fn run(&self, request: &Request<'_>, console: &dyn Console) -> Response {
        self.verify(request, &PlainText(console))
    }
}

impl<F: Fn(&str) -> Box<dyn Log> + Sync> Verifier for Rac<F> {
    fn flags(&self) -> &'static [Flag] {
        settings::FLAGS
    }

    fn verify(&self, request: &Request<'_>, sink: &dyn ResultSink) -> Response {
        self.check(request, sink)
            .unwrap_or_else(|problem| Response::refusal(Status::Usage, problem))
    }
}

impl<F: Fn(&str) -> Box<dyn Log>> Rac<F> {
    fn check(
        &self,
        request: &Request<'_>,
        console: &dyn ResultSink,
    ) -> Result<Response, Diagnostic> {
        let (started, settings) = (Instant::now(), RuntimeSettings::parse(request.options)?);
        let job = Invocation {
            request,
            console,
            model: pant_interface::model(request, &settings.bounds)?,
            settings,
        };
        let status = match (&job.settings.command, &job.model.term) {
            (Command::Trace(names), _) => return Ok(self.check_logs(&job, names)),
            (Command::Simulate { runs }, _) => {
                job.report("simulation", "Random runs", simulate::simulate(&job, *runs)?, started)
            }
            (Command::Eval { state }, Some(term)) => {
                evaluate::evaluate(&job, term, state.as_deref().map(&self.0).as_deref())?
            }
            (Command::Eval { .. }, None) => {
                return Err(Diagnostic::error("bad-option", "the request has no term to evaluate"));
            }
        };
        Ok(Response { status, ..Response::default() })
    }

    /// A log that is invalid or malformed does not stop the others.
    fn check_logs(&self, job: &Invocation<'_>, names: &[String]) -> Response {
        let mut response = Response::default();
        for name in names {
            let started = Instant::now();
            let status = match log::check(job, &*self.0(name), names.len() > 1) {
                Ok(findings) => job.report("trace", &format!("Log '{name}'"), findings, started),
                Err(problem) => {
                    response.diagnostics.push(problem);
                    Status::Usage
                }
            };
            response.status = response.status.max(status);
        }
        response
    }
}

struct Invocation<'a> {
    request: &'a Request<'a>,
    console: &'a dyn ResultSink,
    settings: RuntimeSettings,
    /// With domains of the size that `--bound` gives.
    model: std::sync::Arc<Model>,
}

impl Invocation<'_> {
    fn report(
        &self,
        obligation: &'static str,
        claim: &str,
        findings: Vec<RunResult>,
        started: Instant,
    ) -> Status {
        let status = findings.iter().map(RunResult::status).max().unwrap_or(Status::Failure);
        let time = started.elapsed().div_f64(findings.len().max(1) as f64);
        let outcomes = findings.into_iter().map(|finding| Outcome {
            obligation,
            claim: claim.into(),
            name: claim.into(),
            standing: finding.verdict.into(),
            passes: finding.status() == Status::Success,
            verdict: finding.verdict,
            text: finding.text,
            details: finding.details,
            span: finding.span,
            bounds: finding.bounds.into(),
            solvers: Vec::new(),
            time,
            counterexample: finding.states,
        });
        self.console.summary("");
        self.console.report(&outcomes.collect::<Vec<_>>());
        status
    }
}

/// One result line and what explains it.
struct RunResult {
    verdict: Verdict,
    text: String,
    details: Vec<String>,
    span: Option<Span>,
    bounds: Vec<(String, u32)>,
    states: Vec<Snapshot>,
}

impl RunResult {
    fn new(verdict: Verdict, text: String, details: Vec<String>) -> Self {
        Self { verdict, text, details, span: None, bounds: Vec::new(), states: Vec::new() }
    }

    fn about(mut self, model: &Model, note: Option<String>) -> Self {
        self.details.extend(note);
        Self { bounds: model.sorts.sizes().collect(), ..self }
    }

    fn status(&self) -> Status {
        match self.verdict {
            Verdict::Ok | Verdict::Warn => Status::Success,
            Verdict::Unknown => Status::Incomplete,
            Verdict::Warning | Verdict::Fail | Verdict::Error => Status::Failure,
        }
    }
}
