//! One result line and what explains it.

use std::fmt;

use pant_solvers::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Ok,
    /// Passes, unless the check is strict.
    Warn,
    /// An action that can never be taken, which fails the check.
    Warning,
    Fail,
    Unknown,
    Error,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Verdict::Ok => "OK",
            Verdict::Warn => "WARN",
            Verdict::Warning => "WARNING",
            Verdict::Fail => "FAIL",
            Verdict::Unknown => "UNKNOWN",
            Verdict::Error => "ERROR",
        })
    }
}

/// Why a question has no answer.
#[derive(Clone, Debug)]
pub enum Doubt {
    Unknown(String),
    /// The evaluator disagrees with a solver's model, so one of them is at fault.
    Refuted,
    Fault(Fault),
}

impl From<Fault> for Doubt {
    fn from(fault: Fault) -> Self {
        Doubt::Fault(fault)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub text: String,
    pub details: Vec<String>,
    pub doubt: Option<Doubt>,
}

impl Finding {
    pub fn new(verdict: Verdict, text: String) -> Self {
        Self { verdict, text, details: Vec::new(), doubt: None }
    }

    pub fn ok(text: String) -> Self {
        Self::new(Verdict::Ok, text)
    }

    pub fn fail(text: String, details: Vec<String>) -> Self {
        Self::new(Verdict::Fail, text).with(details)
    }

    pub fn with(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }

    /// A claim that could be neither proved nor refuted.
    pub fn undecided(claim: String, doubt: Doubt) -> Self {
        let (verdict, text) = match &doubt {
            Doubt::Unknown(reason) => (Verdict::Unknown, format!("{claim} (reason: {reason})")),
            Doubt::Refuted => (
                Verdict::Error,
                format!("{claim}: the solver's model does not satisfy the specification"),
            ),
            Doubt::Fault(fault) => (Verdict::Error, format!("{claim}: {fault}")),
        };
        Self { doubt: Some(doubt), ..Self::new(verdict, text) }
    }

    /// An undecided claim on which no other verdict rests, such as that something is satisfiable.
    pub fn unsettled(claim: String, doubt: Doubt) -> Self {
        match doubt {
            Doubt::Unknown(reason) => {
                Self::new(Verdict::Warn, format!("Could not decide: {claim}"))
                    .with(vec![format!("Reason: {reason}")])
            }
            Doubt::Refuted | Doubt::Fault(_) => Self::undecided(claim, doubt),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.verdict, self.text)?;
        self.details.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}
