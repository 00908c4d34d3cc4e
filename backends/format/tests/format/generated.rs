//! Generated documents, with comments between any two tokens.
//!
//! A document is first written with one space between tokens; then each space is replaced.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::laws::{comments, lawful_format};
use crate::parse;
use crate::regrouped::reversed;

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "x", "ready?", "a-rather-long-name", "f '", "M :: g", "Boat", "true", "007", "1.50",
    r#""é//\n\"""#,
];

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "and", "or", "->", "<->", "=", "!=", "<", ">", ">=", "in", "subset", "+", "-", "*", "/",
];

/// Each capital letter from `A` to `C` stands for an expression.
const FORMS: &[&str] = &[
    "~ A",
    "- A",
    "# A",
    "f A B",
    "( A ) .1",
    "( A , B , C )",
    "f [ A |-> B , x |-> C ]",
    "cond A => B , true => C",
    "all x : T , A | B",
    "some x in A , y : [ T * U ] | B",
    "+ over each x : T | A",
];

const DECLARATIONS: &[&str] = &[
    "T .",
    "T = ( U + V ) * [ M :: W ] .",
    "f => T .",
    "{ K , L } f x : T , y : U , A => T + U .",
    "f x : T => [ T ] = closure g .",
];

/// No comment can come between `~>` and its label, so a tab joins them.
const ACTIONS: &[&str] =
    &["", "~>\tWait .", "K , L ~>\tTie\tup @ x : T , A .", "K ~>\t@ x : T .", "~> ."];

const HEADERS: &[&str] = &["", "module M .", "module M . import N . context K . context L ."];

/// `%` stands for a number, so that no two comments are alike.
const GAPS: &[&str] = &[
    "\n",
    "\n\n\n",
    " // beside %\n",
    " // beside %\n\n",
    "\n  // alone %  \n",
    "\n> doc %\n",
    "\n\n  >doc %  \n>\n\n",
    " // beside %\n> doc %\n\n// alone %\n> doc %\n",
];

fn filled(
    forms: &'static [&'static str],
    part: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (select(forms), vec(part, 3)).prop_map(|(form, parts)| {
        let fill = |token| ["A", "B", "C"].iter().position(|&hole| hole == token);
        let tokens = form.split(' ').map(|token| fill(token).map_or(token, |hole| &parts[hole]));
        tokens.collect::<Vec<_>>().join(" ")
    })
}

fn expression() -> BoxedStrategy<String> {
    let compound = |part: BoxedStrategy<String>| {
        let binary = (part.clone(), select(OPERATORS), part.clone())
            .prop_map(|(left, operator, right)| format!("{left} {operator} {right}"));
        prop_oneof![binary, filled(FORMS, part)].prop_map(|inner| format!("( {inner} )"))
    };
    select(ATOMS).prop_map(String::from).prop_recursive(4, 24, 3, compound).boxed()
}

fn chapter() -> impl Strategy<Value = String> {
    let props = || vec(filled(&["A .", "( A ) .", "initially A ."], expression()), 0..3);
    let head = (vec(filled(DECLARATIONS, expression()), 1..3), filled(ACTIONS, expression()));
    (head, props(), props()).prop_map(|((decls, action), body, checks)| {
        let check = if checks.is_empty() { "" } else { "check" };
        let [decls, body, checks] = [decls, body, checks].map(|section| section.join(" "));
        format!("{decls} {action} --- {body} {check} {checks}")
    })
}

fn document() -> impl Strategy<Value = String> {
    let gap = prop_oneof![3 => Just(" "), 1 => select(GAPS)];
    (select(HEADERS), vec(chapter(), 1..3), vec(gap, 1..60)).prop_map(|(header, chapters, gaps)| {
        let tokens = format!("{header} {}", chapters.join(" where "));
        let tokens = tokens.split(' ').filter(|token| !token.is_empty()).chain([""]);
        let mut text = String::new();
        for (token, gap) in tokens.zip(gaps.iter().cycle()) {
            let gap = if token == ">" { " " } else { gap };
            text += &gap.replace('%', &text.len().to_string());
            text += token;
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn formatting_loses_nothing(text in document(), width in 1..100_usize) {
        lawful_format(&text, width);
    }

    #[test]
    fn regrouping_loses_no_comment(text in document()) {
        let (before, after) = (parse(&text), parse(&reversed(&text)));
        let [mut before, mut after] = [&before, &after].map(comments);
        before.sort_unstable();
        after.sort_unstable();
        prop_assert_eq!(after, before);
    }
}
