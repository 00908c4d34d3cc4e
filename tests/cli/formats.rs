//! The `short` and `human` formats of results, and the summary.

use anstream::adapter::strip_str;
use insta::assert_snapshot;

use crate::support::{COUNTER, CommandExt, Project, SOUND};

/// Within five steps, the first invariant about state is not inductive, and the second is broken.
const RACE: &str = "module RACE.\ncontext C.\nLane.\nlaps => Nat.\n{C} hare => Int.\n{C} tortoise => Int.\n---\n\
    laps > 2.\ntortoise = 50 -> hare = 100.\nhare < 4.\ntortoise >= 0.\n\
    initially hare = 0 and tortoise = 0.\n\
    where\nC ~> Run.\n---\nhare' = hare + 2 and tortoise' = tortoise + 1.\n";

fn project() -> Project {
    Project::new().with("race.pant", RACE).with("counter.pant", COUNTER)
}

fn last_line(project: &Project, arguments: &str) -> String {
    project.run(arguments).stdout.lines().last().unwrap().into()
}

#[test]
fn the_summary_gives_counts_assumptions_and_sizes() {
    let project = Project::new().with("a.pant", format!("{SOUND}check\n#User > 0.\n"));
    assert_eq!(
        last_line(&project, "--check --bound 4 a.pant"),
        "Summary: 2 OK; assumed 'some u: User | admin? u'; #User = 4"
    );
}

#[test]
fn the_summary_cuts_a_long_list_of_assumptions_short() {
    let axioms: String = (1..=7).map(|it| format!("n > {it}.\n")).collect();
    let project = Project::new().with("a.pant", format!("n => Int.\n---\n{axioms}check\nn > 0.\n"));
    assert!(last_line(&project, "--check a.pant").ends_with("'n > 5' and 2 more"));
}

#[test]
fn each_file_has_its_own_summary_also_when_written_to_a_file() {
    let project = project();
    let piped = project.run("--check --steps 2 counter.pant race.pant").stdout;
    assert_eq!(piped.matches("\nSummary: ").count(), 2, "{piped}");
    project.run("--check --steps 2 -o out.txt counter.pant").assert_silent_success();
    assert!(project.read("out.txt").ends_with(" OK; runs of up to 2 steps\n"));
}

#[test]
fn there_is_no_summary_in_json_when_quiet_or_without_obligations() {
    let project = project().with("empty.pant", "D.\n---\n");
    for flags in ["--message-format json", "-q", "-q --message-format human"] {
        let report = project.run(&format!("--check {flags} race.pant")).stdout;
        assert!(report.contains("FAIL") && !report.contains("Summary"), "{report}");
    }
    for format in ["short", "human"] {
        let report = project.run(&format!("--check --message-format {format} empty.pant")).stdout;
        assert_eq!(report, "No verification queries generated.\n");
    }
}

#[test]
fn claims_come_first_and_a_failure_before_a_warning() {
    let outcome = project().run("--check --steps 5 --message-format human race.pant");
    assert_eq!((outcome.status, &*outcome.stderr), (1, ""));
    let headings = outcome.stdout.lines().filter(|line| !line.starts_with(' '));
    assert_snapshot!(headings.collect::<Vec<_>>().join("\n"));
}

#[test]
fn quiet_lists_only_the_claims_that_are_not_ok() {
    let project = project();
    project.run("--check -q --message-format human counter.pant").assert_silent_success();
    let report = project.run("--check -q --message-format human race.pant").stdout;
    assert!(report.starts_with("broken   Invariant 'hare < 4'\n\nFAIL: "), "{report}");
}

#[test]
fn a_terminal_gets_the_human_format_and_the_time() {
    let project = project();
    for (on_screen, in_a_pipe) in [("", "--message-format human"), ("--message-format short", "")] {
        let screen = project.pant(&format!("--check {on_screen} race.pant")).screen();
        let piped = project.run(&format!("--check {in_a_pipe} race.pant")).stdout;
        let plain = strip_str(&screen).to_string();
        assert!(plain.contains("Checked in ") && !piped.contains("Checked in "), "{plain}");
        assert!(piped.lines().all(|line| plain.contains(line)), "{plain}");
        assert_eq!(plain.lines().last(), piped.lines().last());
    }
}

#[test]
fn runtime_checks_read_the_same_in_both_formats() {
    let project = project().with("run.jsonl", "{\"state\": {\"n\": 0}}\n");
    for flags in ["--trace run.jsonl", "--simulate 3", "--eval 1+1"] {
        let [short, human] = ["short", "human"]
            .map(|format| project.run(&format!("counter.pant {flags} --message-format {format}")));
        assert!(short.status == 0 && !short.stdout.is_empty(), "{short:?}");
        assert_eq!(short, human);
    }
}
