//! A pure function gives the same results in Node as its translation does in the evaluator.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use pant_frontend::{Sources, analyse};
use pant_ir::print::source_with;
use pant_ir::{DeclKind, Source, Stage};
use serde_json::Value;

use crate::{case, outcome, repository, ts2pant};

/// A chapter that holds the runs, and the proposition that the module agrees with them.
fn comparison(module: &str) -> (String, String) {
    let analysis = analyse(Source::new("", module), &mut Sources::default(), Stage::Typed);
    let program = &analysis.program;
    let written = |ty| source_with(program, |printer| printer.written_type(ty));
    let rules = &program[analysis.module].chapters.last().unwrap().head;
    let params = program[rules[0]]
        .params()
        .map(|var| written(program[var].annotation.unwrap()))
        .collect_vec();
    let mut head = params
        .iter()
        .enumerate()
        .map(|(at, ty)| format!("given-{at} run: Sample => {ty}.\n"))
        .join("");
    let args = (0..params.len()).map(|at| format!(" (given-{at} run)")).join("");
    let agreements = rules.iter().map(|&rule| {
        let (name, DeclKind::Rule { result, .. }) = (program.decl_name(rule), &program[rule].kind) else { panic!("{module}") };
        // The rule of a function that is named like a keyword has a number.
        let got = format!("got-{}", name.trim_end_matches('1'));
        head += &format!("{got} run: Sample => {}.\n", written(*result));
        // Under `some`, applying a rule asserts its guards.
        format!(
            "(all run: Sample | cond returns? run => (some same: Sample, same = run | {name}{args} = {got} run), \
             true => ~(some same: Sample, same = run | {name}{args} = {name}{args}))"
        )
    });
    let claim = agreements.collect_vec().join(" and ");
    (format!("where\nSample.\nreturns? run: Sample => Bool.\n{head}---\n"), claim)
}

fn evaluate(specification: &str, claim: &str, log: &Value) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.pant"), specification).unwrap();
    fs::write(folder.path().join("log.jsonl"), log.to_string()).unwrap();
    // The workspace's tests build both programs into one folder.
    let mut pant = Command::new(Path::new(env!("CARGO_BIN_EXE_ts2pant")).with_file_name("pant"));
    pant.args(["a.pant", "--state", "log.jsonl", "--rac-prover", "none", "--eval", claim]);
    let (_, answer, errors) = outcome(pant.current_dir(folder.path()));
    answer + &errors
}

#[test]
fn node_and_the_evaluator_agree_on_random_arguments() {
    let mut disagreements = Vec::new();
    for file in ["control", "expressions", "lists", "mixtures", "objects"] {
        let (_, runs, errors) = outcome(
            Command::new("node")
                .arg(repository().join("tests/fixtures/samples.cjs"))
                .arg(case(file)),
        );
        let runs: Value = serde_json::from_str(&runs).expect(&errors);
        // One calls a function that has no body, and one takes fewer numbers than its type does.
        for function in runs
            .as_object()
            .unwrap()
            .keys()
            .filter(|it| !["withTax", "stretch"].contains(&it.as_str()))
        {
            let (status, module, errors) = ts2pant(&case(file), function);
            assert_eq!(status, 0, "{errors}");
            let (chapter, claim) = comparison(&module);
            let (specification, mut log) = (module + &chapter, runs[function].clone());
            let is_declared =
                |rule: &str| !rule.starts_with("got-") || chapter.contains(&format!("{rule} "));
            log["state"].as_object_mut().unwrap().retain(|rule, _| is_declared(rule));
            let answer = evaluate(&specification, &claim, &log);
            if !answer.starts_with("valid") {
                disagreements.push(format!("{function}: {answer:.600}"));
            }
            let returns = &mut log["state"]["returns?"];
            let first =
                returns.as_object_mut().unwrap().values_mut().find(|it| **it == true).unwrap();
            *first = false.into();
            assert!(!evaluate(&specification, &claim, &log).starts_with("valid"), "{function}");
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}
