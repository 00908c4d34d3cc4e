//! `pant --check`: turns a specification into proof obligations and decides them.
//!
//! `OK` and `FAIL` are never guesses. A proof comes from an encoding that admits at least every
//! real state, and a counterexample is replayed in the evaluator before it counts.

mod budget;
mod claims;
mod conflict;
mod explain;
mod finding;
mod obligations;
mod plan;
mod pool;
mod proof;
mod prover;
mod query;
mod replay;
mod report;
mod scripts;
mod settings;
mod worker;

use std::time::Instant;

use pant_interface::{Flag, PlainText, ResultSink, Verifier, model, solver_failure};
use pant_ir::{Backend, Console, Diagnostic, Info, Request, Response, Stage, Status};
use pant_solvers::Choice;

pub use finding::UnknownReason;
pub use prover::{Prover, ProverSetup};
pub use replay::Replay;
use report::Report;
pub use scripts::Scripts;
use settings::Settings;
use worker::Job;

pub struct Check;

impl Backend for Check {
    fn info(&self) -> Info {
        Info {
            name: "check".into(),
            description: "Verify the specification, and show the states and traces that break it"
                .into(),
            stage: Stage::Typed,
            options: self.flags().iter().map(Flag::info).collect(),
        }
    }

    fn run(&self, request: &Request<'_>, console: &dyn Console) -> Response {
        self.verify(request, &PlainText(console))
    }
}

impl Verifier for Check {
    fn flags(&self) -> &'static [Flag] {
        settings::FLAGS
    }

    fn verify(&self, request: &Request<'_>, sink: &dyn ResultSink) -> Response {
        check(request, sink).unwrap_or_else(|problem| Response::refusal(Status::Usage, problem))
    }
}

fn check(request: &Request<'_>, console: &dyn ResultSink) -> Result<Response, Diagnostic> {
    let started = Instant::now();
    let settings = Settings::parse(request.options)?;
    let solver = Choice::new(&settings.solver).map_err(solver_failure)?;
    let model = model(request, &settings.bounds)?;
    let job = Job::new(request.program, &model, &settings, &solver);
    let mut report = Report::new(&job, console);
    match plan::run(&job, &mut report) {
        Err(report::Stop::NoSolver(fault)) => Err(solver_failure(fault)),
        Err(report::Stop::NoThread(failure)) => Err(failure),
        Err(report::Stop::Unread) => {
            Ok(Response { status: report.status(), ..Response::default() })
        }
        Ok(()) => Ok(report.finish(started.elapsed())),
    }
}
