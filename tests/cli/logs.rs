//! Several logs in one run, and logs that say something which cannot be meant.

use insta::assert_snapshot;

use crate::support::{COUNTER, Finished, Project};

const SHOP: &str = "Status.\nOrder.\npending => Status.\npaid => Status.\n\
    status o: Order => Status.\nstock k: Nat => Int.\nlink a: Order, b: Order => Int.\n\
    open => [Order].\nheld => [Nat] + Nothing.\nn => Int.\n---\n\
    all s: Status | s = pending or s = paid.\n\
    where\n~> Set @ by: Int.\n---\nn' = by.\n";

fn check(specification: &str, log: &str) -> Finished {
    Project::new().with("a.pant", specification).with("log", log).run("a.pant --trace log")
}

/// The shop, with constants that its action cannot change.
fn shop() -> String {
    let framed = SHOP.replace("\nn =>", "\n{C} n =>").replace("~>", "C ~>");
    format!("module SHOP.\ncontext C.\n{framed}")
}

fn counter() -> Project {
    let project = Project::new().with("a.pant", COUNTER);
    let project = project.with("logs/bad.jsonl", r#"{"state": {"n": 7}}"#);
    project.with("logs/more/good.itf.json", r#"{"vars": ["n"], "states": [{"n": 0}, {"n": 1}]}"#)
}

#[test]
fn every_log_is_checked_whether_named_or_in_a_folder() {
    let named = counter().run("a.pant --trace logs/bad.jsonl --trace logs/more/good.itf.json");
    assert_eq!((named.status, &named), (1, &counter().run("a.pant --trace logs")));
    assert_snapshot!(named.stdout);
}

#[test]
fn a_malformed_log_does_not_stop_the_others_and_a_stray_file_is_mentioned() {
    let project =
        counter().with("logs/a.jsonl", "[]").with("logs/notes.txt", "").with("logs/.b.json", "");
    let outcome = project.run("a.pant --trace logs");
    assert_eq!((outcome.status, outcome.stdout), (2, counter().run("a.pant --trace logs").stdout));
    assert_snapshot!(outcome.stderr);
}

#[test]
fn a_folder_without_logs_is_an_error() {
    let outcome = counter().with("none/notes.txt", "").run("a.pant --trace none");
    assert!(outcome.complaints(2).contains("it has no logs"));
}

#[test]
fn what_is_said_twice_or_cannot_exist_is_an_error_that_names_the_cause() {
    let states = [
        r#"{"n": 1, "n": 2}"#,
        r#"{"n": 1, "\u006e": 2}"#,
        r##"{"n": {"#bigint": "1", "#bigint": "2"}}"##,
        r#"{"link": {"a": {"a": 1}, "a": {"b": 2}}}"#,
        r#"{"stock": {"1": 1, "1.0": 2}}"#,
        r##"{"stock": {"#map": [[1, 1], [{"#bigint": "1"}, 2]]}}"##,
        r##"{"link": {"#map": [[["a", "b"], 1], ["a", {"b": 2}]]}}"##,
        r#"{"open": ["a", "b", "a"]}"#,
        r##"{"open": {"#set": [1, "1"]}}"##,
        r#"{"held": [9, 8, 7, 6, 5, 4, 3, 2, 1, 7]}"#,
        r#"{"stock": {"0": 1}}"#,
        r##"{"stock": {"#map": [[-4, 1]]}}"##,
        r#"{"status": {"a": "refunded"}}"#,
        r#"{"status": {"a": "paid"}, "paid": "P"}"#,
    ];
    let logs = [
        r#"{"domains": {"Order": ["a", "a"]}}"#,
        r#"{"domains": {"Order": ["a"], "Order": ["b"]}}"#,
        r#"{"domains": {"Status": ["paid", "lost"]}}"#,
        "{}\n{\"action\": \"Set\", \"action\": \"Set\"}",
        "{}\n{\"args\": {\"by\": 1, \"by\": 2}}",
        r#"{"states": [{"n": 0}], "states": []}"#,
        r#"{"states": [{"A::n": 0, "B::n": 0}]}"#,
        r#"{"states": [{"A::n": 0}, {"B::n": 0}]}"#,
        r#"{"states": [{}, {"mbt::actionTaken": "set", "mbt::nondetPicks": {"by": 1, "By": 2}}]}"#,
    ];
    let logs =
        states.map(|it| format!(r#"{{"state": {it}}}"#)).into_iter().chain(logs.map(String::from));
    let errors: String =
        logs.map(|log| format!("{log}\n  {}", check(&shop(), &log).complaints(2))).collect();
    assert_snapshot!(errors);
}

#[test]
fn distinct_constants_that_fill_a_domain_cover_it() {
    let filled = shop()
        .replace("all s: Status | s = pending or s = paid", "#Status = 2 and pending ~= paid");
    let log = r#"{"state": {"status": {"a": "refunded"}}}"#;
    assert!(check(&filled, log).complaints(2).contains("there is no `refunded` in `Status`"));
}

#[test]
fn a_log_may_have_its_own_names_for_constants() {
    for log in [
        r#"{"state": {"status": {"a": 1, "b": "pending"}, "paid": 1}}"#,
        r#"{"states": [{"status": {"a": {"tag": "Paid", "value": []}}}]}"#,
    ] {
        assert_eq!(check(&shop(), log).status, 0, "{log}");
    }
}

#[test]
fn runs_over_a_covered_domain_are_read_back() {
    let project = Project::new().with("a.pant", shop());
    assert_eq!(project.run("a.pant --simulate 5 --steps 2 --trace-out runs").status, 0);
    let outcome = project.run("a.pant --trace runs");
    assert_eq!((outcome.status, outcome.stdout.matches("OK: ").count()), (0, 5), "{outcome:?}");
}

#[test]
fn a_valid_log_says_which_rules_it_never_showed() {
    let log =
        "{\"state\": {\"status\": {\"a\": \"paid\"}, \"open\": null}}\n{\"changes\": {\"n\": 1}}";
    let report = check(&shop(), log).stdout;
    assert!(
        report.ends_with("  The log never showed 'pending', 'stock', 'link', 'open', 'held'.\n"),
        "{report}"
    );
}

#[test]
fn text_that_is_nearly_a_log_gets_a_hint() {
    for (log, hint) in [
        ("{}\r{}\r", "CR alone"),
        ("[\n{},\n{}\n]", "no array around them"),
        ("```json\n{}\n```", "Markdown fence"),
        ("// Monday\n{}", "no comments"),
        (r#"{"state": {"n": NaN}}"#, "no NaN"),
        (r#"{"state": {"n": -Infinity}}"#, "no infinity"),
        (r#"{"state": {"n": "12"}}"#, "without quotes"),
    ] {
        let error = check(COUNTER, log).complaints(2);
        assert!(error.contains(hint), "{log}: {error}");
    }
}

#[test]
fn a_name_that_the_declaration_lacks_is_pointed_out() {
    let log = r#"{"domains": {"Order": ["ann"]}, "state": {"open": ["Ann"]}}"#;
    let report = check(&shop(), log).stdout;
    assert!(report.contains("names that it does not declare in Order: \"Ann\"."), "{report}");
}

#[test]
fn a_counterexample_over_a_covered_domain_is_read_back() {
    let project =
        Project::new().with("a.pant", shop().replace("where", "n < 5.\ninitially n = 0.\nwhere"));
    assert_eq!(project.run("a.pant --check --trace-out runs").status, 1);
    let outcome = project.run("a.pant --trace runs");
    assert!(outcome.stdout.starts_with("FAIL: Trace is invalid at step 1 "), "{outcome:?}");
}
