//! `pant --check`: turns a specification into proof obligations and decides them.
//!
//! `OK` and `FAIL` are never guesses. A proof comes from an encoding that admits at least every
//! real state, and a counterexample is replayed in the evaluator before it counts.

mod claims;
mod conflict;
mod explain;
mod facts;
mod finding;
mod inquiry;
mod obligations;
mod plan;
mod pool;
mod replay;
mod report;
mod scripts;
mod settings;
mod worker;

use std::time::Instant;

use pant_ir::{Backend, Console, Diagnostic, Info, Request, Response, Stage, Status};
use pant_model::Model;
use pant_solvers::{Choice, Fault};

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
            options: Settings::options(),
        }
    }

    fn run(&self, request: &Request<'_>, console: &dyn Console) -> Response {
        check(request, console).unwrap_or_else(|problem| Response::refusal(Status::Usage, problem))
    }
}

fn check(request: &Request<'_>, console: &dyn Console) -> Result<Response, Diagnostic> {
    let started = Instant::now();
    let settings = Settings::parse(request.options)?;
    let solver = Choice::new(&settings.solver).map_err(missing_solver)?;
    let model = model(request, &settings)?;
    let job = Job::new(request.program, &model, &settings, &solver);
    let mut report = Report::new(&job, console);
    match plan::run(&job, &mut report) {
        Err(report::Stop::NoSolver(fault)) => Err(missing_solver(fault)),
        Err(report::Stop::Unread) => {
            Ok(Response { status: report.status(), ..Response::default() })
        }
        Ok(()) => Ok(report.finish(started.elapsed())),
    }
}

fn missing_solver(fault: Fault) -> Diagnostic {
    let error = Diagnostic::error("missing-solver", fault.to_string());
    match fault {
        Fault::NotBuiltIn => error,
        _ => error.help("run `pant --install-solver` to install z3"),
    }
}

fn model(request: &Request<'_>, settings: &Settings) -> Result<Model, Diagnostic> {
    Model::new(request.program, request.module, &settings.bounds).map_err(|unknown| {
        let help = match &unknown.known[..] {
            [] => "the specification has no domains".into(),
            known => format!("the domains are {}", known.join(", ")),
        };
        Diagnostic::error("bad-option", format!("cannot apply --bound: {unknown}")).help(help)
    })
}
