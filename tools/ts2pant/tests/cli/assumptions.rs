//! A proof that needs whole numbers, or small domains, says so.

use crate::on_text;

/// The report on a claim that is proved.
fn proved(claim: &str, function: &str, flags: &str) -> String {
    let text = format!("interface User {{ age: number }}\n/** @pant {claim} */\n{function}");
    let (status, report, errors) = on_text(text, &format!("f --check{flags}"));
    assert!(
        status == 0 && report.contains(&format!("OK: Entailed: {claim}\n")),
        "{report}{errors}"
    );
    report
}

const AT_LEAST_ONE: &str = "function f(n: number) { return n > 0 ? n : 1; }";

#[test]
fn a_claim_that_fails_for_fractions_comes_with_one() {
    let report = proved("f n >= 1", AT_LEAST_ONE, "");
    assert!(report.contains("  Holds only for whole numbers"), "{report}");
    assert!(report.contains("n = 0.") || report.contains("n = 1/"), "{report}");
}

#[test]
fn a_claim_that_holds_for_fractions_too_has_no_note() {
    for flags in ["", " --numeric-type Real"] {
        assert!(!proved("f n > 0", AT_LEAST_ONE, flags).contains("\n  "));
    }
}

#[test]
fn a_function_that_needs_whole_numbers_says_that_fractions_were_not_tried() {
    let report = proved("f n < 2", "function f(n: number) { return n % 2; }", "");
    assert!(report.contains("  Proved for whole numbers. With fractions it is not decided: "));
}

#[test]
fn a_claim_about_objects_names_the_sizes_that_it_rests_on() {
    let function = "function f(users: Set<User>) { return users.size; }";
    let report = proved("f users <= 3", function, "");
    assert!(report.contains("  Holds only because #User = 3. With #User = 6:"), "{report}");
    let report = proved("f users <= 10", function, "");
    assert!(report.contains("and with #User = 6. Other sizes were not checked."), "{report}");
}

#[test]
fn a_proof_with_fractions_in_it_says_that_nothing_was_rounded() {
    let report = proved("f", "function f() { return 0.1 + 0.2 === 0.3; }", "");
    assert!(report.contains("  Proved for exact arithmetic."), "{report}");
}

#[test]
fn the_human_format_keeps_the_notes_of_a_proved_claim() {
    let report = proved("f n >= 1", AT_LEAST_ONE, " -- --message-format human");
    assert!(report.contains("proved   Goal 'f n >= 1' is entailed\n"), "{report}");
    assert!(report.contains("\n  Holds only for whole numbers."), "{report}");
    assert!(report.lines().last().unwrap().starts_with("Summary: "), "{report}");
}
