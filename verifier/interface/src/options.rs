//! The options that the verifying backends share, and readers for the values of any option.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use pant_ir::{Diagnostic, Options};
use pant_model::Bounds;
use pant_solvers::SolverOption;

use crate::Flag;

pub const BOUND: Flag = Flag::valued(
    "bound",
    "[DOMAIN=]N",
    "Elements in every domain, or in one; repeatable [default: 3]",
)
.accumulating();
pub const STEPS: Flag = Flag::valued("steps", "N", "The most actions in a run; 0 turns the search off [default: 5 and then further, or 20 in a random run]").overriding();
pub const SOLVER_OPTION: Flag =
    Flag::valued("solver-option", "KEY=VALUE", "Set an option of the SMT solver; repeatable")
        .accumulating();
pub const NO_DEADLOCK: Flag =
    Flag::switch("no-deadlock", "Allow states in which no action is possible");
pub const TRACE_OUT: Flag = Flag::valued(
    "trace-out",
    "DIR",
    "Write each counterexample, or each random run, into DIR as ITF",
);

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SIZES: RangeInclusive<u32> = 1..=1_000_000;
/// A week.
const MAX_SECONDS: f64 = 604_800.0;

pub fn bounds(options: &Options) -> Result<Bounds, Diagnostic> {
    let mut bounds = Bounds::default();
    for bound in BOUND.all(options) {
        match bound.split_once('=') {
            Some((domain, size)) => bounds.exact.push((domain.into(), whole(BOUND, size, SIZES)?)),
            None => bounds.default = whole(BOUND, bound, SIZES)?,
        }
    }
    Ok(bounds)
}

pub fn solver_options(options: &Options) -> Result<Vec<SolverOption>, Diagnostic> {
    let wanted = "KEY=VALUE, each of letters, digits, `.`, `_` and `-`";
    let parse = |text| SolverOption::parse(text).ok_or_else(|| bad(SOLVER_OPTION, text, wanted));
    SOLVER_OPTION.all(options).map(parse).collect()
}

pub fn seconds(flag: Flag, text: &str) -> Result<Duration, Diagnostic> {
    let seconds = text.parse().ok().filter(|&seconds| 0.0 < seconds && seconds <= MAX_SECONDS);
    let wanted = || bad(flag, text, &format!("a positive number of seconds, up to {MAX_SECONDS}"));
    seconds.map(Duration::from_secs_f64).ok_or_else(wanted)
}

pub fn whole<T: FromStr + PartialOrd + Display>(
    flag: Flag,
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, Diagnostic> {
    let wanted =
        || bad(flag, text, &format!("a whole number from {} to {}", range.start(), range.end()));
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(wanted)
}

pub fn switch(options: &Options, flag: Flag) -> Result<bool, Diagnostic> {
    let text = flag.get(options).unwrap_or("false");
    text.parse().map_err(|_| bad(flag, text, "true or false"))
}

pub fn bad(flag: Flag, text: &str, wanted: &str) -> Diagnostic {
    Diagnostic::error("bad-option", format!("--{} takes {wanted}, not `{text}`", flag.name))
}
