//! `pant --check`: turns a specification into proof obligations and decides them.
//!
//! The model lists the obligations and the engines answer them. This crate schedules that work,
//! and puts the answers into words.

mod checker;
mod claims;
mod cost;
mod explain;
mod finding;
mod lemmas;
mod obligations;
mod plan;
mod pool;
mod report;
mod scripts;
mod settings;

use std::time::Instant;

use pant_interface::{Flag, PlainText, ResultSink, Verifier, model, solver_failure};
use pant_ir::{Backend, Console, Diagnostic, Info, Request, Response, Stage, Status};
use pant_solvers::Choice;

use checker::Checker;
use report::Report;
pub use scripts::Scripts;
use settings::Settings;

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
    let check = Checker::new(request.program, &model, &settings, &solver);
    let mut report = Report::new(&check, console);
    match plan::run(&check, &mut report) {
        Err(report::Stop::NoSolver(fault)) => Err(solver_failure(fault)),
        Err(report::Stop::NoThread(failure)) => Err(failure),
        Err(report::Stop::Unread) => {
            Ok(Response { status: report.status(), ..Response::default() })
        }
        Ok(()) => Ok(report.finish(started.elapsed())),
    }
}
