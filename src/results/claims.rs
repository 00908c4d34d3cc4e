//! Groups results by what they are about.

use std::collections::HashMap;

use itertools::Itertools;
use pant_interface::{Outcome, Standing};

/// The results about one invariant, action, goal or the like. There is at least one.
pub struct ClaimResults<'a> {
    /// Unique among the claims of one input.
    pub title: String,
    pub outcomes: Vec<&'a Outcome>,
}

impl ClaimResults<'_> {
    /// The worst that any result shows.
    pub fn standing(&self) -> Standing {
        self.outcomes.iter().map(|it| it.standing).max().expect("a claim has a result")
    }
}

/// The claims, in the order of their first results. Where the same question is asked at two places,
/// two claims are written alike, and the later gets a number.
pub fn by_claim(outcomes: &[Outcome]) -> Vec<ClaimResults<'_>> {
    let mut claims: Vec<ClaimResults<'_>> = Vec::new();
    let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
    for outcome in outcomes {
        let candidates = namesakes.entry(&outcome.claim).or_default();
        let results = |index: &usize| claims[*index].outcomes.iter();
        let same_place = |index: &&usize| results(index).any(|it| it.span == outcome.span);
        let not_asked = |index: &&usize| results(index).all(|it| it.name != outcome.name);
        match candidates.iter().find(same_place).or_else(|| candidates.iter().find(not_asked)) {
            Some(&index) => claims[index].outcomes.push(outcome),
            None => {
                candidates.push(claims.len());
                let title = numbered(&outcome.claim, candidates.len());
                claims.push(ClaimResults { title, outcomes: vec![outcome] });
            }
        }
    }
    claims
}

/// Tells apart equal titles without a position, which would change with every edit above it.
pub fn numbered(title: &str, occurrence: usize) -> String {
    if occurrence == 1 { title.into() } else { format!("{title} ({occurrence})") }
}

/// Failures come first, so that no arbitrary state stands before a real fault.
pub fn worst_first<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Vec<&'a Outcome> {
    let rank = |it: &&Outcome| (it.standing, it.verdict, !it.counterexample.is_empty());
    outcomes.sorted_by_key(|it| std::cmp::Reverse(rank(it))).collect()
}
