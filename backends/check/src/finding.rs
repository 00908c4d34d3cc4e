//! One result line and what explains it.

use pant_engine::UnknownReason;
use pant_interface::{Standing, Verdict};
use pant_model::Obligation;
use pant_trace::Explanation;

use crate::checker::Checker;
use crate::claims::Subject;

#[derive(Clone, Debug)]
pub struct Finding {
    pub subject: Subject,
    pub verdict: Verdict,
    pub standing: Standing,
    pub text: String,
    pub explanation: Explanation,
    pub reason: Option<UnknownReason>,
}

impl Finding {
    pub fn new(subject: impl Into<Subject>, verdict: Verdict, text: String) -> Self {
        let (subject, explanation) = (subject.into(), Explanation::default());
        Self { subject, verdict, standing: verdict.into(), text, explanation, reason: None }
    }

    pub fn with(self, explanation: impl Into<Explanation>) -> Self {
        Self { explanation: explanation.into(), ..self }
    }

    pub fn standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
    }

    /// A claim that could be neither proved nor refuted.
    pub fn undecided(subject: impl Into<Subject>, claim: &str, reason: UnknownReason) -> Self {
        let (verdict, text) = match &reason {
            UnknownReason::Unknown(reason) => {
                (Verdict::Unknown, format!("{claim} (reason: {reason})"))
            }
            UnknownReason::SpuriousModel => (
                Verdict::Error,
                format!("{claim}: the solver's model does not satisfy the specification"),
            ),
            UnknownReason::Fault(fault) => (Verdict::Error, format!("{claim}: {fault}")),
        };
        Self { reason: Some(reason), ..Self::new(subject, verdict, text) }
    }

    /// An undecided claim on which no other verdict rests, such as that something is satisfiable.
    pub fn unsettled(subject: impl Into<Subject>, claim: &str, reason: UnknownReason) -> Self {
        match reason {
            UnknownReason::Unknown(reason) => {
                Self::new(subject, Verdict::Warn, format!("Could not decide: {claim}"))
                    .standing(Standing::Open)
                    .with(vec![format!("Reason: {reason}")])
            }
            reason => Self::undecided(subject, claim, reason),
        }
    }
}

impl Checker<'_> {
    pub fn proved(&self, obligation: Obligation) -> Finding {
        Finding::new(obligation, Verdict::Ok, self.claims.line(obligation))
    }

    pub fn undecided(&self, obligation: Obligation, reason: UnknownReason) -> Finding {
        let claim = self.claims.line_within(obligation, self.settings.steps);
        Finding::undecided(obligation, &claim, reason)
    }

    pub fn unsettled(&self, obligation: Obligation, reason: UnknownReason) -> Finding {
        Finding::unsettled(obligation, &self.claims.line(obligation), reason)
    }

    /// The failure of an invariant, which may be an equation that was meant as a definition.
    pub fn broken(
        &self,
        obligation: Obligation,
        invariant: usize,
        how: &str,
        mut explanation: Explanation,
    ) -> Finding {
        explanation.lines.extend(self.model.invariants[invariant].equates.map(|rule| {
            let name = &self.model.rules[rule].name;
            format!(
                "This equation is checked as an invariant. \
                 It defines '{name}' only if an action uses '{name}'."
            )
        }));
        let text = format!("Invariant '{}' {how}", self.claims.statement(obligation));
        Finding::new(obligation, Verdict::Fail, text).with(explanation)
    }
}
