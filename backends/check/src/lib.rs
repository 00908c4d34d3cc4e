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
pub mod options;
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

use pant_ir::{Backend, Console, Diagnostic, Info, Request, Response, Stage, Status};
use pant_model::{Bounds, Model};
use pant_solvers::{Choice, Fault};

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

/// For a solver without which nothing more can be done.
pub fn solver_failure(fault: Fault) -> Diagnostic {
    let error = Diagnostic::error("missing-solver", fault.to_string());
    match fault {
        Fault::NoneInstalled | Fault::Missing(_) => {
            error.help("run `pant --install-solver` to install z3")
        }
        Fault::NotBuiltIn => error,
        Fault::Broken { .. } | Fault::Unrecorded(_) => {
            Diagnostic { code: "solver-fault".into(), ..error }
        }
    }
}

/// The transition system that a request is about.
pub fn model(request: &Request<'_>, bounds: &Bounds) -> Result<Model, Diagnostic> {
    Model::with_term(request.program, request.module, bounds, request.term).map_err(|unknown| {
        let help = match &unknown.known[..] {
            [] => "the specification has no domains".into(),
            known => format!("the domains are {}", known.join(", ")),
        };
        Diagnostic::error("bad-option", format!("cannot apply --bound: {unknown}")).help(help)
    })
}
