//! Statements in chapters other than their own.

use pant_frontend::Analysis;
use pant_ir::Chapter;

use crate::parse;

/// The chapters in reverse order, each with its body repeated among its checks.
pub fn reversed(text: &str) -> String {
    let Analysis { program, module, .. } = parse(text);
    let regroup = |chapter: &Chapter| Chapter {
        head: chapter.head.clone(),
        body: chapter.body.clone(),
        checks: [&chapter.body[..], &chapter.checks].concat(),
        ..Chapter::default()
    };
    let chapters: Vec<_> = program[module].chapters.iter().rev().map(regroup).collect();
    pant_format::regrouped(&program, module, &chapters, 80)
}

#[test]
fn comments_travel_with_their_statements_and_appear_once() {
    insta::assert_snapshot!("comments", reversed(include_str!("inputs/comments.pant")));
}
