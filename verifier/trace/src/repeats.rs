//! Finds what a log says twice.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Up to this many items, comparing every pair is faster than hashing.
const FEW: usize = 8;

/// The position of the first item whose key is that of an earlier one.
pub fn first_repeat<'a, T, K: Hash + Ord>(
    items: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Option<usize> {
    // Programs mostly write keys in order, which is quick to see.
    if items.len() < 2 || items.iter().map(&key).is_sorted_by(|a, b| a < b) {
        return None;
    }
    if items.len() <= FEW {
        return (1..items.len())
            .find(|&at| items[..at].iter().any(|it| key(it) == key(&items[at])));
    }
    let mut seen = FxHashSet::default();
    items.iter().position(|item| !seen.insert(key(item)))
}
