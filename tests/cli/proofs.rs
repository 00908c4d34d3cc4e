//! What `--check` does beyond `--steps`.

use std::fs;

use insta::assert_snapshot;

use crate::examples::files_under;
use crate::support::{CommandExt, Finished, Project, repository};

const PROVED: &str = "holds in every reachable state";

fn check(text: &str, flags: &str) -> Finished {
    Project::new().with("a.pant", text).run(&format!("--check a.pant {flags}"))
}

fn counter(invariants: &str, step: &str) -> String {
    format!(
        "a => Int.\nb => Int.\n---\n{invariants}\ninitially a = 0 and b = 0.\nwhere\n~> Step.\n---\n{step}\n"
    )
}

fn settling(report: &str) -> String {
    let lines = report.lines().skip_while(|line| !line.contains(PROVED));
    lines
        .take_while(|line| !line.contains("Cond") && !line.starts_with("Summary: "))
        .map(|line| format!("{line}\n"))
        .collect()
}

#[test]
fn a_pasted_strengthening_makes_the_specification_inductive() {
    let mut designs = files_under(&repository().join("benches/designs"), "pant");
    designs.retain(|path| {
        ["credit", "election", "readers"].iter().any(|it| path.file_stem().unwrap() == *it)
    });
    designs.extend(
        ["paxos", "ring-election", "ticket-lock"]
            .map(|name| repository().join(format!("tests/cases/systems/{name}.pant"))),
    );
    for path in designs {
        let text = fs::read_to_string(&path).unwrap();
        assert!(check(&text, "--steps 1").stdout.contains("not preserved"), "{}", path.display());
        let report = check(&text, "--prove").stdout;
        let lemmas = report.lines().skip_while(|line| !line.ends_with("add:")).skip(1);
        let lemmas: Vec<_> = lemmas.take_while(|line| line.starts_with("    ")).collect();
        assert!(!lemmas.is_empty(), "{}: {report}", path.display());
        let pasted = check(
            &text.replacen("\nwhere\n", &format!("\n{}\nwhere\n", lemmas.join("\n")), 1),
            "--steps 1 --strict",
        );
        assert!(
            pasted.status == 0 && pasted.stdout.contains("and at every depth"),
            "{}: {pasted:?}",
            path.display()
        );
        assert_eq!(pasted.stderr, "");
    }
}

#[test]
fn signs_equations_orders_and_values_each_prove_something() {
    let reports = [
        ("a >= 0.", "a' = a + b and b' = b + 1."),
        ("b = 50 -> a = 100.", "a' = a + 2 and b' = b + 1."),
        ("a <= 10.", "a' = b and b' = (cond b < 10 => b + 1, true => 0)."),
        ("a ~= 7.", "a' = a + 2 and b' = (cond b = a => 0, true => a)."),
    ];
    assert_snapshot!(
        reports
            .map(|(invariant, step)| settling(&check(&counter(invariant, step), "").stdout))
            .concat()
    );
}

#[test]
fn steps_fix_the_length_of_the_search_unless_a_proof_is_asked_for() {
    let text = counter("a < 40.", "a' = a + 1 and b' = b.");
    assert!(check(&text, "--steps 7").stdout.contains("(but holds for 7 steps"));
    for flags in ["", "--steps 7 --prove"] {
        let Finished { status, stdout, .. } = check(&text, flags);
        assert!(
            status == 1 && stdout.contains("Step 40:") && !stdout.contains("Step 41:"),
            "{stdout}"
        );
    }
}

#[test]
fn what_is_not_settled_gives_the_same_depth_on_every_run() {
    let text = counter("a < 1000000.", "a' = a + 1 and b' = b.");
    let Finished { status, stdout, .. } = check(&text, "");
    assert!(
        status == 3 && stdout.contains("(but holds for 1000 steps") && !stdout.contains(PROVED),
        "{stdout}"
    );
    assert_eq!(check(&text, "").stdout, stdout);
}

#[test]
fn a_proof_never_rests_on_an_invariant_that_is_not_proved() {
    // `b` stays at zero only for as long as the first invariant holds, which is not for ever.
    let step = "a' = a + 1 and b' = (cond a > 2000000 => b + 1, true => 2 * b).";
    let report = check(&counter("a < 1000000.\nb <= 1.", step), "").stdout;
    assert!(
        report.contains("WARN: Invariant 'b <= 1' not preserved") && !report.contains(PROVED),
        "{report}"
    );

    let report = check(&counter("a < 9.\nb <= 1.", "a' = a + 1 and b' = 2 * b."), "").stdout;
    assert!(
        report.contains("FAIL: Invariant 'a < 9'")
            && report.contains(&format!("'b <= 1' {PROVED}")),
        "{report}"
    );
}

#[test]
fn a_proof_that_ends_a_limited_search_early_leaves_its_warning() {
    let text = counter("a >= 0.", "a' = a + b and b' = b + 1.");
    let Finished { status, stdout, .. } = check(&text, "--steps 3000");
    assert!(status == 0 && stdout.contains("(but holds for 3000 steps"), "{stdout}");
}

#[test]
#[cfg(target_os = "linux")]
fn one_core_gives_the_same_results_as_several() {
    for design in ["ledger-bug", "mesi-bug", "ticket-lock"] {
        let path = repository().join(format!("tests/cases/systems/{design}.pant"));
        let project = Project::new().with("a.pant", fs::read(path).unwrap());
        let first_core = "$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')";
        let pin = format!("taskset -cp {first_core} $$ >/dev/null || exit 99");
        let alone = project.pant_after(&pin, "--check a.pant").outcome();
        assert_eq!(alone, project.run("--check a.pant"), "{design}");
    }
}

#[test]
fn a_blocked_action_shows_only_the_statements_that_conflict() {
    let body = "a' = a + 1.\nb' = a.\na = 2 -> b' = 7.";
    let report = check(&counter("a >= 0.", body), "--no-deadlock").stdout;
    let conflict = report.lines().skip_while(|line| !line.contains("Conflicting")).skip(1);
    let conflict: Vec<_> = conflict.map_while(|line| line.strip_prefix("    ")).collect();
    assert_eq!(conflict, ["a.pant:10:1: b' = a", "a.pant:11:1: a = 2 -> b' = 7"], "{report}");
}

#[test]
fn a_type_that_blocks_an_action_is_named_and_its_guard_is_not_blamed() {
    let text = "m => Nat0.\nn => Nat0.\n---\ninitially m = 0 and n = 1.\nwhere\n\
        ~> Shrink @ n > 0.\n---\nm' < m.\nn' = n.\n";
    let report = check(text, "--no-deadlock").stdout;
    assert!(report.contains("a.pant:8:1: m' < m\n    the type of 'm' is Nat0\n"), "{report}");
    assert!(report.contains("never fires") && !report.contains("state meets:"), "{report}");
}

#[test]
fn deadlock_is_no_surer_than_the_invariants() {
    let up_to = |invariant: u32, guard: u32| {
        let action = format!("where\n~> Up @ n < {guard}.\n---\nn' = n + 1.\n");
        check(&format!("n => Int.\n---\nn < {invariant}.\ninitially n = 0.\n{action}"), "").stdout
    };
    let (open, broken) = (up_to(1_000_000, 1_000_005), up_to(2, 4));
    assert!(open.contains("WARN: No reachable deadlock within 1000 steps"), "{open}");
    assert!(broken.contains("States that break an invariant are not counted."), "{broken}");
}
