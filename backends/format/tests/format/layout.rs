//! What formatted text looks like.

use std::thread;

use pant_format::Format;
use pant_ir::{Backend, Options, Request, Response, STACK_SIZE, Status, Transcript};

use crate::laws::lawful_format;
use crate::{format, parse};

#[test]
fn spacing_and_parentheses_are_standard() {
    insta::assert_snapshot!("spacing", lawful_format(include_str!("inputs/spacing.pant"), 80));
}

#[test]
fn comments_keep_their_places() {
    insta::assert_snapshot!("comments", lawful_format(include_str!("inputs/comments.pant"), 80));
}

#[test]
fn long_statements_wrap_within_the_width() {
    for width in [40, 80] {
        let formatted = lawful_format(include_str!("inputs/long.pant"), width);
        assert!(formatted.lines().all(|line| line.len() <= width), "{formatted}");
        insta::assert_snapshot!(format!("long-{width}"), formatted);
    }
}

#[test]
fn width_counts_characters_and_not_a_final_comment() {
    let text = "T.\n\n---\n\nx = \"éé\". // remark\n";
    assert_eq!(format(text, 9), text);
    assert_eq!(format(text, 8), "T.\n\n---\n\nx =\n    \"éé\". // remark\n");
}

#[test]
fn a_doc_keeps_its_final_spaces() {
    assert_eq!(format("> a  \n// b  \nT. ---", 80), "> a  \n// b\nT.\n\n---\n");
}

#[test]
fn output_is_linear_in_long_chains_and_deep_nesting() {
    let chain = vec!["x"; 100_000].join(" and ");
    let nest = format!("{}x{}", "x and (".repeat(990), ")".repeat(990));
    let test = move || {
        for expr in [chain, nest] {
            let formatted = format(&format!("T. --- {expr}."), 80);
            assert_eq!(formatted.matches('x').count(), expr.matches('x').count());
            assert!(formatted.len() < 10 * expr.len());
        }
    };
    thread::Builder::new().stack_size(STACK_SIZE).spawn(test).unwrap().join().unwrap();
}

fn run_with_width(width: &str) -> Response {
    let analysis = parse("T. --- first and second.");
    let options = Options(vec![("width".into(), width.into())]);
    Format.run(&Request::new(&analysis.program, analysis.module, &options), &Transcript::default())
}

#[test]
fn the_backend_wraps_at_the_given_width() {
    let [file] = &run_with_width("16").files[..] else { panic!("expected one file") };
    assert_eq!(file.path, "output.pant");
    assert_eq!(file.contents, b"T.\n\n---\n\nfirst\n    and second.\n");
}

#[test]
fn a_bad_width_is_a_usage_error() {
    for width in ["0", "-1", "wide", ""] {
        let response = run_with_width(width);
        assert_eq!((response.status, response.files.len()), (Status::Usage, 0));
        assert_eq!(response.diagnostics[0].code, "bad-option");
    }
}
