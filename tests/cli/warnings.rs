//! Text that reads as one thing and means another gets a warning, and a fix that silences it.

use insta::assert_snapshot;
use pant_frontend::{Analysis, Fix, Sources, analyse, fixes};
use pant_ir::{Source, Stage};

use crate::examples::files_under;
use crate::support::{CommandExt, Project, pant_in, repository};

const HEAD: &str = "User.\nboss => User.\nstaff => [User].\nn => Int.\nfree_count => Int.\n\
    due-day => Int.\nr => Real.\nrs => [Real].\npair => Real * Int.\nscale x: Real => Real.\n---\n";

fn analysed(text: &str) -> Analysis {
    analyse(Source::new("a", text), &mut Sources::default(), Stage::Typed)
}

/// The one diagnostic for what follows [`HEAD`], and what each of its fixes makes of that text.
#[track_caller]
fn mended(tail: &str) -> String {
    let text = [HEAD, tail].concat();
    let Analysis { program, diagnostics, .. } = analysed(&text);
    let [diagnostic] = &diagnostics[..] else { panic!("{tail}: {diagnostics:?}") };
    let results = fixes(&program, diagnostic).into_iter().map(|Fix { title, range, text: new }| {
        let fixed = [&text[..range.start], &new, &text[range.end..]].concat();
        assert_eq!(analysed(&fixed).diagnostics, [], "{fixed}");
        format!("  {title}: {:?}\n", &fixed[HEAD.len()..])
    });
    let results: String = results.collect();
    assert!(!results.is_empty(), "{tail}");
    format!("{tail:?}\n  {}\n{results}", diagnostic.message)
}

#[test]
fn a_precondition_in_a_body() {
    assert_snapshot!([
        "where\n~> Sell.\n---\nn' = n - 1.\n\n> Never negative.\nn >= 0.",
        "n < 9.\nwhere\n~> Hire @ u: User.\n---\nall u: User | u in staff -> n > 0.\nboss' = u.",
    ].map(mended).concat());
}

#[test]
fn a_guard_in_a_label() {
    assert_snapshot!(
        [
            "where\n~> Take, n < 2.\n---",
            "where\n~> Take, then keep, n ~= 2, (n, 1) = (1, n) and true.\n---",
            "where\n~> Fire, u in staff @ u: User.\n---",
        ]
        .map(mended)
        .concat()
    );
}

#[test]
fn a_quotient_of_integers_used_as_a_real() {
    assert_snapshot!(
        [
            "r = n / 2.",
            "(n + 1) / 2 * 1.5 > 0.",
            "r < -(n / 2 / 3) + 1.",
            "scale (1 / 2) > 0.",
            "n / 2 in rs.",
            "pair = (n / 2, n / 3).",
            "r = (cond n / 2 > 0 => n / 3, true => 0).",
            "r = (+ over each u: User | n / #staff).",
            "scale[1 |-> n / 2] 1 > 0.",
            "where\n~> Set @ y: Real, y > n / 2.\n---",
        ]
        .map(mended)
        .concat()
    );
}

#[test]
fn a_filter_that_looks_like_a_binding() {
    assert_snapshot!(
        [
            "all k: Nat, boss in staff | k > n.",
            "where\n~> Fire @ u: User.\n---\nall k: Nat, u in (each v in staff | v) | k > n.",
        ]
        .map(mended)
        .concat()
    );
}

#[test]
fn a_subtraction_without_spaces() {
    assert_snapshot!(
        [
            "free_count-1 > 0.",
            "free_count-n-1 > 0.",
            "due-day-1 > 0.",
            "n-due-day > 0.",
            "free_count- 1 > 0.",
            "fre_count-1 > 0.",
            "due-dya > 0.",
            "#User-1 > 0.",
        ]
        .map(mended)
        .concat()
    );
}

#[test]
fn what_means_what_it_says_gets_no_warning() {
    for tail in [
        "n = n / 2 and r = r / 2 and r = 1.0 / 2.",
        "n / 2 > 0 -> r > 0.",
        "r = rs (4 / 2).",
        "all u: User, u in staff | n > 0.",
        "all u: User | all k: Nat, u in staff | n > k.",
        "where\n~> Log out, log in again, and rest.\n---\ntrue.",
        "where\n~> Make n > 2.\n---\ninitially n = 0.\nn' > 2.\ncheck\nn = n.",
        "where\n~> Hire @ u: User, n > 0.\n---\nu in staff.",
    ] {
        assert_eq!(analysed(&[HEAD, tail].concat()).diagnostics, [], "{tail}");
    }
}

#[test]
fn the_samples_get_no_warning() {
    for path in files_under(&repository().join("samples"), "pant") {
        pant_in(path.parent().unwrap(), "").arg(&path).outcome().assert_silent_success();
    }
}

#[test]
fn an_action_without_parameters_may_have_a_guard() {
    let text = "n => Int.\n\n---\n\nn <= 2.\ninitially n = 0.\n\nwhere\n\n~> Take @ n < 2.\n\n---\n\nn' = n + 1.\n";
    let project = Project::new().with("a.pant", text).with("b.pant", text.replace("< 2", "< 3"));
    assert_eq!(project.run("--format a.pant").stdout, text);
    project.run("--check --quiet --no-deadlock a.pant").assert_silent_success();
    assert_eq!(project.run("--check --no-deadlock b.pant").status, 1);
}
