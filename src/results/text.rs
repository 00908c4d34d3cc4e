//! The `short` and `human` formats of results.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use pant_interface::{Outcome, Premises, Standing, Verdict};

use super::claims::{by_claim, worst_first};
use crate::console::StyledLine;

/// More would make the summary hard to read.
const ASSUMPTIONS_SHOWN: usize = 5;

/// A result's line, with its details under it.
pub fn result(outcome: &Outcome) -> Vec<StyledLine> {
    let colour = match outcome.verdict {
        Verdict::Ok => AnsiColor::Green,
        Verdict::Warn | Verdict::Unknown => AnsiColor::Yellow,
        Verdict::Warning | Verdict::Fail | Verdict::Error => AnsiColor::Red,
    };
    let first = led_by(outcome.verdict.to_string(), colour, format!(": {}", outcome.text));
    let details = outcome.details.iter().map(|line| StyledLine::plain(format!("  {line}")));
    [first].into_iter().chain(details).collect()
}

/// A line for each claim, and then each result that has more to say. A `quiet` page leaves out what
/// is OK.
pub fn grouped(outcomes: &[Outcome], quiet: bool) -> Vec<StyledLine> {
    let is_shown = |outcome: &Outcome| !quiet || outcome.verdict != Verdict::Ok;
    let claims = by_claim(outcomes).into_iter();
    let claims = claims.filter(|claim| claim.outcomes.iter().any(|it| is_shown(it)));
    let claims = claims.map(|claim| (claim.standing(), claim.title));
    let listed = claims.sorted_by_key(|(standing, _)| *standing).map(|(standing, title)| {
        let colour = match standing {
            Standing::Proved => AnsiColor::Green,
            Standing::Assumed | Standing::Bounded => AnsiColor::Cyan,
            Standing::Suspect | Standing::Open => AnsiColor::Yellow,
            Standing::Broken => AnsiColor::Red,
        };
        led_by(format!("{standing:7}"), colour, format!("  {title}"))
    });
    let has_more = |it: &&Outcome| it.verdict != Verdict::Ok || !quiet && !it.details.is_empty();
    let explained = worst_first(outcomes.iter().filter(has_more)).into_iter();
    let explained = explained.flat_map(|it| [StyledLine::plain("")].into_iter().chain(result(it)));
    listed.chain(explained).collect()
}

/// How many results have each verdict, and how many claims that leaves open.
pub fn verdict_counts(outcomes: &[Outcome]) -> String {
    let counts = counts(outcomes.iter().map(|it| it.verdict));
    match by_claim(outcomes).iter().filter(|claim| claim.standing() == Standing::Open).count() {
        0 => counts,
        open => format!("{counts}; {} open", pant_ir::counted(open, "claim")),
    }
}

pub fn claim_counts(outcomes: &[Outcome]) -> String {
    counts(by_claim(outcomes).iter().map(|claim| claim.standing()))
}

fn counts(kinds: impl Iterator<Item = impl Ord + std::fmt::Display>) -> String {
    kinds.sorted().dedup_with_count().map(|(count, kind)| format!("{count} {kind}")).join(", ")
}

pub fn summary(counts: String, Premises { assumptions, bounds, steps }: &Premises) -> StyledLine {
    let mut parts = vec![counts];
    parts.extend(steps.map(|steps| format!("runs of up to {}", pant_ir::counted(steps, "step"))));
    if !assumptions.is_empty() {
        let shown =
            assumptions.iter().take(ASSUMPTIONS_SHOWN).map(|it| format!("'{it}'")).join(", ");
        parts.push(match assumptions.len().saturating_sub(ASSUMPTIONS_SHOWN) {
            0 => format!("assumed {shown}"),
            more => format!("assumed {shown} and {more} more"),
        });
    }
    if !bounds.is_empty() {
        parts.push(pant_interface::sizes_text(bounds));
    }
    let rest = format!(": {}", parts.join("; "));
    StyledLine { lead: "Summary".into(), style: Style::new().bold(), rest }
}

fn led_by(lead: String, colour: AnsiColor, rest: String) -> StyledLine {
    StyledLine { lead, style: colour.on_default().bold(), rest }
}
