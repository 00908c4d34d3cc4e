//! The results of a backend that verifies something, as data.

use std::borrow::Borrow;
use std::fmt;
use std::time::Duration;

use pant_ir::Span;
pub use pant_trace::Snapshot;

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

/// What a result shows of its claim, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Proved,
    /// It is an axiom or a definition, and is taken on trust.
    Assumed,
    /// It holds as far as the user asked to look.
    Bounded,
    /// Something looks wrong, but no run is known to break it.
    Suspect,
    /// It is neither proved nor refuted.
    Open,
    Broken,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Standing::Proved => "proved",
            Standing::Assumed => "assumed",
            Standing::Bounded => "bounded",
            Standing::Suspect => "suspect",
            Standing::Open => "open",
            Standing::Broken => "broken",
        })
    }
}

impl From<Verdict> for Standing {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ok => Standing::Proved,
            Verdict::Warn => Standing::Suspect,
            Verdict::Unknown | Verdict::Error => Standing::Open,
            Verdict::Warning | Verdict::Fail => Standing::Broken,
        }
    }
}

/// One result line. It displays as that line, with its details indented under it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// A stable name for the kind of question, such as `preservation`.
    pub obligation: &'static str,
    /// What it is about, such as `Invariant 'n >= 0'`. Several results may share one claim.
    pub claim: String,
    /// What was asked, in words that stay the same whatever the verdict and wherever the line is.
    pub name: String,
    pub standing: Standing,
    pub verdict: Verdict,
    /// Whether it lets the run succeed.
    pub passes: bool,
    pub text: String,
    pub details: Vec<String>,
    pub span: Option<Span>,
    /// The size of each domain.
    pub bounds: std::sync::Arc<[(String, u32)]>,
    /// The solvers that were asked.
    pub solvers: Vec<&'static str>,
    pub time: Duration,
    /// The states of the counterexample, if there is one.
    pub counterexample: Vec<Snapshot>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.verdict, self.text)?;
        self.details.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}

/// `#User = 3, #Room = 2`
pub fn sizes_text(sizes: impl IntoIterator<Item = impl Borrow<(String, u32)>>) -> String {
    let each = sizes.into_iter().map(|it| format!("#{} = {}", it.borrow().0, it.borrow().1));
    each.collect::<Vec<_>>().join(", ")
}
