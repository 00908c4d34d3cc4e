//! One result line and what explains it.

use pant_interface::Verdict;
use pant_ir::Span;
use pant_model::Invariant;
use pant_solvers::Fault;

use crate::explain::Explanation;
use crate::worker::Job;

/// Why a question has no answer.
#[derive(Clone, Debug)]
pub enum UnknownReason {
    Unknown(String),
    /// The evaluator disagrees with a solver's model, so one of them is at fault.
    Refuted,
    Fault(Fault),
}

impl From<Fault> for UnknownReason {
    fn from(fault: Fault) -> Self {
        UnknownReason::Fault(fault)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub text: String,
    pub explanation: Explanation,
    pub span: Option<Span>,
    pub doubt: Option<UnknownReason>,
    /// Whether it is a warning that something is neither proved nor refuted.
    pub is_open: bool,
}

impl Finding {
    pub fn new(verdict: Verdict, text: String) -> Self {
        Self {
            verdict,
            text,
            explanation: Explanation::default(),
            span: None,
            doubt: None,
            is_open: false,
        }
    }

    pub fn ok(text: String) -> Self {
        Self::new(Verdict::Ok, text)
    }

    pub fn open(text: String) -> Self {
        Self { is_open: true, ..Self::new(Verdict::Warn, text) }
    }

    /// For the failure of an equation that may have been meant as a definition.
    pub fn with_hint(mut self, job: &Job<'_>, invariant: &Invariant) -> Self {
        self.explanation.lines.extend(invariant.equates.map(|rule| {
            let name = &job.model.rules[rule].name;
            format!("This equation is checked as an invariant. It defines '{name}' only if an action uses '{name}'.")
        }));
        self
    }

    pub fn fail(text: String, explanation: impl Into<Explanation>) -> Self {
        Self::new(Verdict::Fail, text).with(explanation)
    }

    pub fn with(self, explanation: impl Into<Explanation>) -> Self {
        Self { explanation: explanation.into(), ..self }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    /// A claim that could be neither proved nor refuted.
    pub fn undecided(claim: String, doubt: UnknownReason) -> Self {
        let (verdict, text) = match &doubt {
            UnknownReason::Unknown(reason) => {
                (Verdict::Unknown, format!("{claim} (reason: {reason})"))
            }
            UnknownReason::Refuted => (
                Verdict::Error,
                format!("{claim}: the solver's model does not satisfy the specification"),
            ),
            UnknownReason::Fault(fault) => (Verdict::Error, format!("{claim}: {fault}")),
        };
        Self { doubt: Some(doubt), ..Self::new(verdict, text) }
    }

    /// An undecided claim on which no other verdict rests, such as that something is satisfiable.
    pub fn unsettled(claim: String, doubt: UnknownReason) -> Self {
        match doubt {
            UnknownReason::Unknown(reason) => Self::open(format!("Could not decide: {claim}"))
                .with(vec![format!("Reason: {reason}")]),
            UnknownReason::Refuted | UnknownReason::Fault(_) => Self::undecided(claim, doubt),
        }
    }
}
