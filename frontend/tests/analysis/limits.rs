//! Large input works, and input past a limit gets one error.

use std::thread;

use pant_frontend::{Analysis, limits};
use pant_ir::{STACK_SIZE, Stage};

use crate::support::{analyse_with, codes, library};

fn check_large(text: &str, modules: &[String]) -> Analysis {
    thread::scope(|scope| {
        let run = || analyse_with(text, library(modules), Stage::Typed);
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        builder.spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

fn proposition(text: &str) -> Analysis {
    check_large(&format!("p => Bool. --- {text}."), &[])
}

#[track_caller]
fn assert_refused(analysis: &Analysis) {
    assert_eq!(codes(analysis), ["limit-exceeded"]);
}

#[test]
fn chains() {
    for operator in [" and ", " -> "] {
        let chain = |operands| proposition(&vec!["p"; operands].join(operator));
        assert_eq!(chain(100_000).diagnostics, []);
        assert_refused(&chain(limits::TREE_DEPTH + 2));
    }
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("~", ""), ("all x: Nat | ", ""), ("cond p => ", "")] {
        let nest = |depth| proposition(&format!("{}p{}", open.repeat(depth), close.repeat(depth)));
        assert_eq!(nest(1_000).diagnostics, []);
        assert_refused(&nest(limits::NESTING + 1));
    }
}

#[test]
fn numerals() {
    let numeral = |digits| proposition(&format!("{} > 0", "9".repeat(digits)));
    assert_eq!(numeral(limits::NUMERAL_LENGTH).diagnostics, []);
    assert_refused(&numeral(limits::NUMERAL_LENGTH + 1));
}

#[test]
fn import_depth() {
    let link = |n: usize| format!("module M{n}. import M{}. A. ---", n + 1);
    let modules: Vec<_> = (1..=limits::IMPORT_DEPTH).map(link).collect();
    assert_refused(&check_large(&link(0), &modules));
}

#[test]
fn spelling_suggestions_stop_before_they_take_quadratic_time() {
    let head: String = (0..5_000).map(|n| format!("rule{n} => Bool. ")).collect();
    let body: String = (0..5_000).map(|n| format!("rulx{n}. ")).collect();
    let errors = check_large(&format!("{head} --- {body}"), &[]).diagnostics;
    assert_eq!(errors.len(), 5_000);
    assert_eq!(errors[0].help.as_deref(), Some("did you mean `rule0`?"));
    assert_eq!(errors[4_999].help, None);
}
