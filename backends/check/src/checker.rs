//! What all parts of one check share.

use std::time::Instant;

use pant_interface::sizes_text;
use pant_ir::Program;
use pant_model::{Model, Statement};
use pant_solvers::Choice;
use pant_symbolic::Job;

use crate::claims::Claims;
use crate::settings::Settings;

pub struct Checker<'a> {
    pub program: &'a Program,
    pub model: &'a Model,
    pub settings: &'a Settings,
    pub claims: Claims<'a>,
    pub job: Job<'a>,
    started: Instant,
}

impl<'a> Checker<'a> {
    pub fn new(
        program: &'a Program,
        model: &'a Model,
        settings: &'a Settings,
        solver: &'a Choice,
    ) -> Self {
        let mut job = Job::new(model, solver, &settings.tuning);
        job.grounds_quantifiers = settings.ground_quantifiers;
        if settings.keeps_traces {
            job.traced_cells = pant_trace::MAX_WRITTEN_CELLS;
        }
        Self {
            program,
            model,
            settings,
            claims: Claims { program, model },
            job,
            started: Instant::now(),
        }
    }

    /// When so many quarters of the time for settling, which is twice the timeout, have passed.
    pub fn deadline(&self, quarters: u32) -> Instant {
        let allowed = self.settings.tuning.timeout * quarters / 2;
        // If `--prove` has used all of it up, a later question still gets a sixteenth.
        (self.started + allowed).max(Instant::now() + allowed / 16)
    }

    pub fn text(&self, statement: &Statement) -> String {
        pant_ir::print::source(self.program, statement.expr)
    }

    /// ` with #User = 3, #Room = 2`, or nothing if there are no domains.
    pub fn with_sizes(&self) -> String {
        let sizes = sizes_text(self.model.sorts.sizes());
        if sizes.is_empty() { sizes } else { format!(" with {sizes}") }
    }
}
