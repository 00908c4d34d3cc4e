//! Prints findings as they come, and sums them up.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use pant_ir::{Console, Response, Status};
use pant_solvers::Fault;

use crate::finding::{Doubt, Finding, Verdict};
use crate::worker::Job;

/// Why a check ends early.
pub enum Stop {
    NoSolver(Fault),
    /// Nobody is reading the results any more.
    Unread,
}

pub struct Report<'a> {
    job: &'a Job<'a>,
    pub console: &'a dyn Console,
    counts: BTreeMap<Verdict, usize>,
    /// Lines that are printed together when the next has to be waited for.
    unsent: String,
}

impl<'a> Report<'a> {
    pub fn new(job: &'a Job<'a>, console: &'a dyn Console) -> Self {
        Self { job, console, counts: BTreeMap::new(), unsent: String::new() }
    }

    pub fn add(&mut self, findings: impl IntoIterator<Item = Finding>) -> Result<(), Stop> {
        for finding in findings {
            if let Some(Doubt::Fault(fault @ Fault::NoneInstalled)) = finding.doubt {
                self.flush()?;
                return Err(Stop::NoSolver(fault));
            }
            *self.counts.entry(finding.verdict).or_default() += 1;
            self.unsent += &finding.to_string();
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        let text = std::mem::take(&mut self.unsent);
        if text.is_empty() || self.console.print(&text) { Ok(()) } else { Err(Stop::Unread) }
    }

    pub fn status(&self) -> Status {
        let tolerated = if self.job.settings.strict { Verdict::Ok } else { Verdict::Warn };
        if self.counts.keys().all(|&verdict| verdict <= tolerated) {
            Status::Success
        } else {
            Status::Failure
        }
    }

    pub fn finish(self, elapsed: Duration) -> Response {
        if self.counts.is_empty() {
            self.console.print("No verification queries generated.\n");
        } else {
            let counts =
                self.counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).join(", ");
            let domains = self.job.model.sorts.domains.values();
            let sizes =
                domains.map(|domain| format!("#{} = {}", domain.name, domain.size)).join(", ");
            let sizes = if sizes.is_empty() { sizes } else { format!(" with {sizes}") };
            self.console.summary(&format!("{counts}{sizes}, in {elapsed:.1?}"));
        }
        Response { status: self.status(), ..Response::default() }
    }
}
