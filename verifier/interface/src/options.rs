//! Reads the values of options, for every backend that verifies something.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use pant_ir::{Diagnostic, Options};
use pant_model::Bounds;
use pant_solvers::SolverOption;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SIZES: RangeInclusive<u32> = 1..=1_000_000;
const STEPS: RangeInclusive<usize> = 0..=10_000;
/// A week.
const MAX_SECONDS: f64 = 604_800.0;

pub fn bounds(options: &Options) -> Result<Bounds, Diagnostic> {
    let mut bounds = Bounds::default();
    for bound in options.all("bound") {
        match bound.split_once('=') {
            Some((domain, size)) => {
                bounds.exact.push((domain.into(), whole("bound", size, SIZES)?))
            }
            None => bounds.default = whole("bound", bound, SIZES)?,
        }
    }
    Ok(bounds)
}

pub fn steps(options: &Options) -> Result<Option<usize>, Diagnostic> {
    options.get("steps").map(|steps| whole("steps", steps, STEPS)).transpose()
}

pub fn solver_options(options: &Options) -> Result<Vec<SolverOption>, Diagnostic> {
    let wanted = "KEY=VALUE, each of letters, digits, `.`, `_` and `-`";
    let parse = |text| SolverOption::parse(text).ok_or_else(|| bad("solver-option", text, wanted));
    options.all("solver-option").map(parse).collect()
}

pub fn seconds(name: &str, text: &str) -> Result<Duration, Diagnostic> {
    let seconds = text.parse().ok().filter(|&seconds| 0.0 < seconds && seconds <= MAX_SECONDS);
    let wanted = || bad(name, text, &format!("a positive number of seconds, up to {MAX_SECONDS}"));
    seconds.map(Duration::from_secs_f64).ok_or_else(wanted)
}

pub fn whole<T: FromStr + PartialOrd + Display>(
    name: &str,
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, Diagnostic> {
    let wanted =
        || bad(name, text, &format!("a whole number from {} to {}", range.start(), range.end()));
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(wanted)
}

pub fn switch(options: &Options, name: &str) -> Result<bool, Diagnostic> {
    let text = options.get(name).unwrap_or("false");
    text.parse().map_err(|_| bad(name, text, "true or false"))
}

pub fn bad(name: &str, text: &str, wanted: &str) -> Diagnostic {
    Diagnostic::error("bad-option", format!("--{name} takes {wanted}, not `{text}`"))
}
