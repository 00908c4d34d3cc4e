//! Finds the name that a misspelt one was meant to be.

use std::cell::Cell;

/// The steps that one speller may spend on suggestions. Without a bound, a file with many
/// names and many errors would take quadratic time.
const BUDGET: usize = 30_000_000;

/// The steps charged for fetching a candidate.
const CANDIDATE_COST: usize = 20;

pub struct Speller {
    budget: Cell<usize>,
}

impl Default for Speller {
    fn default() -> Self {
        Self { budget: Cell::new(BUDGET) }
    }
}

impl Speller {
    /// A hint that names the nearest candidate, if one is near enough. A `None` among the
    /// candidates is a name that was fetched but is not visible.
    pub fn suggest<'a>(
        &self,
        name: &str,
        candidates: impl Iterator<Item = Option<&'a str>>,
    ) -> Option<String> {
        self.nearest(name, candidates).map(did_you_mean)
    }

    /// The candidate that [`Self::suggest`] names.
    pub fn nearest<'a>(
        &self,
        name: &str,
        candidates: impl Iterator<Item = Option<&'a str>>,
    ) -> Option<&'a str> {
        let tolerance = name.len().div_ceil(4).min(name.len().saturating_sub(1));
        let mut nearest = None;
        for candidate in candidates {
            self.spend(CANDIDATE_COST)?;
            let Some(candidate) = candidate else { continue };
            if candidate == name || candidate.len().abs_diff(name.len()) > tolerance {
                continue;
            }
            self.spend(name.len().saturating_mul(candidate.len()))?;
            let differs_in_case = candidate.eq_ignore_ascii_case(name);
            let distance = if differs_in_case { 0 } else { strsim::osa_distance(name, candidate) };
            if distance <= tolerance && nearest.is_none_or(|best| (distance, candidate) < best) {
                nearest = Some((distance, candidate));
            }
        }
        nearest.map(|(_, candidate)| candidate)
    }

    fn spend(&self, steps: usize) -> Option<()> {
        let left = self.budget.get().checked_sub(steps);
        self.budget.set(left.unwrap_or(0));
        left.map(drop)
    }
}

pub fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}
