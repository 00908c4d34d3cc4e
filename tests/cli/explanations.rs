//! What `--check` shows under a failure. Each design has only one simplest witness.

use insta::assert_snapshot;

use crate::support::Project;

/// The output less its OK lines.
fn faults(arguments: &str, design: &str) -> String {
    let outcome = Project::new().with("a.pant", design).run(&format!("--check {arguments} a.pant"));
    assert_eq!(outcome.stderr, "");
    let lines = outcome
        .stdout
        .lines()
        .filter(|line| !line.starts_with("OK: ") && !line.starts_with("Summary: "));
    lines.map(|line| format!("{line}\n")).collect()
}

const DOOR: &str = "module DOOR.
context Door.
context Lock.
Position.
open => Position.
shut => Position.
{Door} door => Position.
{Lock} locked? => Bool.
---
open ~= shut.
all p: Position | p = open or p = shut.
locked? -> door = shut.
initially door = open and ~locked?.
where
Door ~> Move @ to: Position, to ~= door.
---
door' = to.
where
Lock ~> Turn the key @ at: Position, at = shut, door = at.
---
locked?'.
";

#[test]
fn every_result_comes_in_a_fixed_order() {
    let design = format!("{DOOR}check\nlocked?'.\n(cond door = shut => true).\n");
    assert_snapshot!(Project::new().with("a.pant", design).run("--check a.pant").stdout);
}

#[test]
fn without_a_search_a_fault_is_one_step() {
    assert_snapshot!(faults("--steps 0", DOOR));
}

#[test]
fn a_fault_past_the_last_step_is_a_warning() {
    assert_snapshot!(faults("--steps 2", DOOR));
}

#[test]
fn a_missing_frame_condition_is_given_and_mends_the_design() {
    let design = "User.\nadmin? u: User => Bool.\n---\nsome u: User | admin? u.\nwhere\n\
        ~> Demote @ u: User, some v: User | v ~= u and admin? v.\n---\n~admin?' u.\n";
    let output = faults("", design);
    let (_, condition) = output.split_once("If it should not change, add:\n").unwrap();
    assert_eq!(condition, "    all u2: User, u2 ~= u | admin?' u2 = admin? u2.\n");
    assert_eq!(faults("", &format!("{design}{condition}")), "");
}

#[test]
fn a_conflict_is_minimal_and_says_when_a_size_is_part_of_it() {
    let design = "Seat.\ntaken => [Seat].\nn => Int.\n---\nn > 0.\n#taken > n.\nn < 9.\nn > 2.\n";
    assert_snapshot!(faults("", design));
}

#[test]
fn a_deadlock_says_what_each_action_needs() {
    let design = "n => Nat0.\n---\ninitially n = 0.\nwhere\n\
        ~> Count @ by: Nat, by < 2, n < 1.\n---\nn' = n + by.\nwhere\n~> Reset @ k: Nat, n > 1.\n---\nn' = 0.\n";
    assert_snapshot!(faults("", design));
}

#[test]
fn a_cell_out_of_range_is_a_warning() {
    assert_snapshot!(faults("", "stock => Nat0.\n~> Sell.\n---\nstock' = stock - 1.\n"));
}

#[test]
fn a_quantifier_over_the_integers_shows_its_instance() {
    let design =
        "f n: Nat => Int.\n---\nall n: Nat | f n = 7 - n.\ncheck\nall k: Nat, k < 8 | f k > 0.\n";
    assert_snapshot!(faults("", design));
}

#[test]
fn a_design_with_nothing_to_check_says_so() {
    assert_eq!(faults("", "User.\n---\n"), "No verification queries generated.\n");
}

#[test]
fn a_bound_for_an_unknown_domain_is_a_bad_option() {
    let complaints =
        Project::new().with("a.pant", DOOR).run("--check --bound Door=2 a.pant").complaints(2);
    assert_snapshot!(complaints);
}
