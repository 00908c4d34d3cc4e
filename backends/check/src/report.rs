//! Prints findings as they come, and sums them up.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use pant_engine::UnknownReason;
use pant_interface::{Outcome, Premises, ResultSink, Standing, Verdict};
use pant_ir::{Response, Status};
use pant_solvers::Fault;

use crate::checker::Checker;
use crate::cost::Cost;
use crate::finding::Finding;

/// Why a check ends early.
pub enum Stop {
    NoSolver(Fault),
    NoThread(pant_ir::Diagnostic),
    /// Nobody is reading the results any more.
    Unread,
}

pub struct Report<'a> {
    check: &'a Checker<'a>,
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
    pub fn new(check: &'a Checker<'a>, console: &'a dyn ResultSink) -> Self {
        let bounds = check.model.sorts.sizes().collect();
        Self {
            check,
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
        cost: &Cost,
        findings: impl IntoIterator<Item = Finding>,
    ) -> Result<(), Stop> {
        for finding in findings {
            if let Some(UnknownReason::Fault(fault @ Fault::NoneInstalled)) = finding.reason {
                self.flush()?;
                return Err(Stop::NoSolver(fault));
            }
            *self.counts.entry(finding.verdict).or_default() += 1;
            let Finding { subject, verdict, standing, text, explanation, .. } = finding;
            let (claims, obligation) = (self.check.claims, subject.kind());
            self.has_open |= standing == Standing::Open;
            if let Some(itf) = explanation.itf.filter(|_| verdict == Verdict::Fail) {
                self.traces += 1;
                if !self.console.keep_trace(&format!("{:03}-{obligation}", self.traces), &itf) {
                    return Err(Stop::Unread);
                }
            }
            self.unsent.push(Outcome {
                obligation,
                claim: claims.heading(subject),
                name: claims.name(subject),
                standing,
                verdict,
                passes: self.passes(verdict),
                text,
                details: explanation.lines,
                span: claims.span(subject),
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
        verdict <= if self.check.settings.strict { Verdict::Ok } else { Verdict::Warn }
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
        let Checker { model, settings, .. } = self.check;
        let assumed = model.invariants.iter().filter(|invariant| invariant.assumed);
        Premises {
            assumptions: assumed.map(|it| self.check.text(&it.statement)).collect(),
            bounds: self.bounds.to_vec(),
            steps: (!settings.is_deep()).then_some(settings.steps),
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
