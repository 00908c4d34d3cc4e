//! Prints findings as they come, and sums them up.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use pant_interface::{Outcome, Premises, ResultSink, Verdict};
use pant_ir::{Response, Status, print};
use pant_model::Model;
use pant_solvers::Fault;

use crate::finding::{Finding, UnknownReason};
use crate::settings::Reach;
use crate::worker::{Cost, Job};

/// Why a check ends early.
pub enum Stop {
    NoSolver(Fault),
    NoThread(pant_ir::Diagnostic),
    /// Nobody is reading the results any more.
    Unread,
}

pub struct Report<'a> {
    job: &'a Job<'a>,
    pub console: &'a dyn ResultSink,
    counts: BTreeMap<Verdict, usize>,
    /// Lines that are printed together when the next has to be waited for.
    unsent: Vec<Outcome>,
    bounds: Arc<[(String, u32)]>,
    /// How many counterexamples have been handed over.
    traces: usize,
    has_open: bool,
}

impl<'a> Report<'a> {
    pub fn new(job: &'a Job<'a>, console: &'a dyn ResultSink) -> Self {
        let bounds = job.model.sorts.sizes().collect();
        Self {
            job,
            console,
            counts: BTreeMap::new(),
            unsent: Vec::new(),
            bounds,
            traces: 0,
            has_open: false,
        }
    }

    pub fn add(
        &mut self,
        obligation: &'static str,
        cost: &Cost,
        findings: impl IntoIterator<Item = Finding>,
    ) -> Result<(), Stop> {
        for finding in findings {
            if let Some(UnknownReason::Fault(fault @ Fault::NoneInstalled)) = finding.doubt {
                self.flush()?;
                return Err(Stop::NoSolver(fault));
            }
            *self.counts.entry(finding.verdict).or_default() += 1;
            self.has_open |= finding.is_open;
            let Finding { verdict, text, explanation, span, .. } = finding;
            if let Some(itf) = explanation.itf.filter(|_| verdict == Verdict::Fail) {
                self.traces += 1;
                if !self.console.keep_trace(&format!("{:03}-{obligation}", self.traces), &itf) {
                    return Err(Stop::Unread);
                }
            }
            self.unsent.push(Outcome {
                obligation,
                claim: text.clone(),
                name: text.clone(),
                standing: verdict.into(),
                verdict,
                passes: self.passes(verdict),
                text,
                details: explanation.lines,
                span,
                bounds: self.bounds.clone(),
                solvers: cost.solvers.clone(),
                time: cost.time,
                counterexample: explanation.states,
            });
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        let outcomes = std::mem::take(&mut self.unsent);
        if outcomes.is_empty() || self.console.report(&outcomes) {
            Ok(())
        } else {
            Err(Stop::Unread)
        }
    }

    fn passes(&self, verdict: Verdict) -> bool {
        verdict <= if self.job.settings.strict { Verdict::Ok } else { Verdict::Warn }
    }

    pub fn status(&self) -> Status {
        match self.counts.keys().all(|&verdict| self.passes(verdict)) {
            true if self.has_open => Status::Incomplete,
            true => Status::Success,
            false => Status::Failure,
        }
    }

    pub fn has_failures(&self) -> bool {
        self.counts.keys().any(|&verdict| verdict > Verdict::Warn)
    }

    fn premises(&self) -> Premises {
        let Job { program, model, settings, .. } = self.job;
        let assumed = model.invariants.iter().filter(|invariant| invariant.assumed);
        Premises {
            assumptions: assumed.map(|it| print::source(program, it.statement.expr)).collect(),
            bounds: self.bounds.to_vec(),
            steps: (settings.reach == Reach::Steps).then_some(settings.steps),
        }
    }

    pub fn finish(self, elapsed: Duration) -> Response {
        if self.counts.is_empty() {
            self.console.remark("No verification queries generated.");
        } else {
            self.console.conclude(self.premises());
            self.console.summary(&format!("Checked in {elapsed:.1?}"));
        }
        Response { status: self.status(), ..Response::default() }
    }
}

/// ` with #User = 3, #Room = 2`, or nothing if there are no domains.
pub fn with_sizes(model: &Model) -> String {
    let sizes = model.sorts.sizes().map(|(domain, size)| format!("#{domain} = {size}")).join(", ");
    if sizes.is_empty() { sizes } else { format!(" with {sizes}") }
}
