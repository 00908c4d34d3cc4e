//! Claims do not change the system, and neither does the spelling of a step.

use std::collections::BTreeSet;

use fastrand::Rng;
use pant_interface::Verdict;

use crate::checker::{check, is_undecided, line, read};
use crate::generator::Specification;
use crate::seeds::{generate, seeds};

/// Each fault that a run reaches, with the length of its trace; `None` if something is undecided.
fn faults(specification: &Specification) -> Option<BTreeSet<String>> {
    let outcomes = check(&read(&specification.text()), specification, "auto");
    let reached = ["initially", "range", "deadlock", "reachability"];
    let faults = outcomes
        .iter()
        .filter(|it| it.verdict == Verdict::Fail && reached.contains(&it.obligation));
    let faults = faults.filter(|it| !it.details.iter().any(|line| line.contains("conflict above")));
    (!outcomes.iter().any(|it| is_undecided(it, false))).then(|| faults.map(line).collect())
}

/// `law` is given the faults before and after a change.
fn hold(
    change: impl Fn(Specification, &mut Rng) -> Specification,
    law: impl Fn(&BTreeSet<String>, &BTreeSet<String>) -> bool,
) {
    let mut seen = 0;
    for seed in seeds(2000..2150) {
        let original = Specification { steps: Some(4), ..generate(seed) };
        let changed = change(original.clone(), &mut Rng::with_seed(seed));
        if let Some((before, after)) = faults(&original).zip(faults(&changed)) {
            let (old, new) = (original.text(), changed.text());
            assert!(law(&before, &after), "seed {seed}\n{old}\n{before:#?}\n{new}\n{after:#?}");
            seen += before.len();
        }
    }
    assert!(seen > 0);
}

#[test]
fn a_goal_changes_no_fault() {
    hold(Specification::with_goal, |before, after| before == after);
}

#[test]
fn an_invariant_about_state_hides_no_fault() {
    hold(Specification::with_invariant, |before, after| {
        // A deadlock in a state that breaks the new invariant is reported as that.
        let has_new = after.difference(before).any(|line| line.contains("Invariant"));
        before.difference(after).all(|line| line.contains("deadlock") && has_new)
    });
}

#[test]
fn a_respelt_step_has_the_same_faults() {
    hold(Specification::respelt, |before, after| before == after);
}
