//! No flag is dropped in silence. These tests go over the parser's own list of flags.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use clap::{Arg, ArgAction};
use insta::assert_snapshot;
use itertools::Itertools;

use crate::support::{COUNTER, CommandExt, Project, shortest_lsp_session};

/// The name of each way to run `pant`, and its command line.
const MODES: [(&str, &str); 9] = [
    ("types", "a.pant"),
    ("check", "--check a.pant"),
    ("trace", "--trace one.jsonl a.pant"),
    ("eval", "--eval 1 a.pant"),
    ("simulate", "--simulate 1 a.pant"),
    ("format", "--format a.pant"),
    ("markdown", "--markdown -o one a.pant"),
    ("lsp", "--lsp"),
    ("list", "--list-backends"),
];

/// How long `--watch` must keep running to count as accepted.
const WATCHING: Duration = Duration::from_secs(2);

fn project() -> Project {
    let state = r#"{"state": {"n": 0}}"#;
    let project = Project::new().with("a.pant", COUNTER).with("t.hbs", "Text.");
    project.with("one.jsonl", state).with("two.jsonl", state)
}

/// Two different values that the flag takes.
fn values(flag: &str) -> [&'static str; 2] {
    match flag {
        "backend" => ["json", "html"],
        "option" => ["width=60", "width=70"],
        "message-format" => ["short", "json"],
        "print-completions" => ["bash", "zsh"],
        "normalize" => ["n", "Up"],
        "width" => ["60", "70"],
        "bound" | "steps" | "timeout" | "eval" | "simulate" | "seed" => ["1", "2"],
        "solver" | "rac-prover" => ["auto", "z3"],
        "solver-option" => ["random-seed=1", "random-seed=2"],
        "trace" | "state" => ["one.jsonl", "two.jsonl"],
        "template" => ["t.hbs", "./t.hbs"],
        "rac-trans" => ["compute", "none"],
        "let" => ["k=1", "k=2"],
        "junit" | "depfile" => ["report", "other"],
        _ => ["one", "two"],
    }
}

fn flags() -> Vec<(String, Arg)> {
    let command = pantagruel::command();
    command.get_arguments().filter_map(|arg| Some((arg.get_long()?.into(), arg.clone()))).collect()
}

fn is_accepted(arguments: &str) -> bool {
    let project = project();
    let mut command = project.pant(arguments);
    command.typing(&shortest_lsp_session());
    let mut pant = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let deadline = arguments.contains("--watch").then(|| Instant::now() + WATCHING);
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        match pant.try_wait().unwrap() {
            Some(status) => return status.code() != Some(2),
            None => thread::sleep(Duration::from_millis(2)),
        }
    }
    pant.kill().unwrap();
    pant.wait().is_ok()
}

/// A new flag changes this table. Before accepting it, see that the flag acts in each mode listed.
#[test]
fn each_flag_is_refused_except_where_it_has_an_effect() {
    let rows = flags().into_iter().map(|(flag, arg)| {
        let value = if arg.get_action().takes_values() { values(&flag)[0] } else { "" };
        let mut modes = MODES
            .iter()
            .filter(|(_, mode)| is_accepted(&format!("{mode} --{flag} {value}")))
            .map(|(name, _)| name);
        format!("--{flag:22} {}", modes.join(" ")).trim_end().to_owned()
    });
    assert_snapshot!(rows.format("\n").to_string());
}

#[test]
fn a_flag_that_takes_one_value_refuses_a_second_unless_it_is_an_overridable_setting() {
    let single = flags().into_iter().filter(|(_, arg)| matches!(arg.get_action(), ArgAction::Set));
    let overridable = single.map(|(flag, _)| flag).filter(|flag| {
        let twice = values(flag).map(|value| format!("--{flag} {value}")).join(" ");
        let modes = MODES.iter().map(|&(_, mode)| mode).chain([""]);
        let mut outcomes = modes.map(|mode| project().run(&format!("{mode} {twice}")));
        !outcomes
            .any(|it| it.status == 2 && it.stderr.contains(&format!("`--{flag}` takes one value")))
    });
    assert_eq!(overridable.collect_vec(), ["steps", "timeout", "solver"]);
}

#[test]
fn a_refusal_names_the_flag_and_its_place() {
    let refusals = [
        "--eval 1 --eval 2 a.pant",
        "--backend json --backend html a.pant",
        "--eval 1 -O eval=2 a.pant",
        "--eval 1 --let k=1 --let k=2 a.pant",
        "--check --plugin libx.so a.pant",
        "--lsp --width 60",
        "--eval 1 --junit report a.pant",
        "--json -o - --depfile deps a.pant",
        "--check -o report --junit ./report a.pant",
        "--check --trace-out runs a.pant ./a.pant",
        "--simulate 1 --rac-prover none --solver-option a=1 a.pant",
    ];
    assert_snapshot!(refusals.map(|arguments| project().run(arguments).complaints(2)).concat());
}

#[test]
fn a_script_may_override_a_setting_or_repeat_itself() {
    let project = project();
    let repeated =
        "--check --check --bound 2 --steps 1 --solver absent --bound 3 --steps 4 --solver auto";
    assert_eq!(
        project.run(&format!("{repeated} a.pant")),
        project.run("--check --bound 3 --steps 4 a.pant")
    );
    assert_eq!(project.run("--eval 1+1 --eval 1+1 a.pant").stdout, "2\n");
}

#[test]
fn no_deadlock_goes_with_a_simulation_but_not_with_an_expression() {
    let project = Project::new().with("a.pant", COUNTER);
    assert_eq!(project.run("a.pant --simulate 2 --no-deadlock").status, 0);
    assert_eq!(
        project.run("a.pant --eval 1 --no-deadlock").complaints(2),
        "pant: error: `--no-deadlock` goes with `--simulate`\n"
    );
}
