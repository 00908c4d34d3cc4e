//! What holds of any input.

use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::{Source, Stage, print, verify};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const WORDS: &str = "all and check closure cond context each false import in initially max module or \
    over some subset true where --- => ~> -> <-> = ~= < > + - * / # ~ ' . , : :: @ ( ) [ ] { } | |-> \
    0 1.5 .1 \"s\" \" f x Boat Nat Nothing M // \n \n> é";

fn read(text: &str, stage: Stage) -> Analysis {
    analyse(Source::new("a", text), &mut Sources(Vec::new()), stage)
}

fn soup() -> impl Strategy<Value = String> {
    let words = prop::sample::select(WORDS.split(' ').collect::<Vec<_>>());
    prop::collection::vec(words, 0..24).prop_map(|words| words.join(" "))
}

/// An expression with parentheses around every part, so that its tree is beyond doubt.
fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["x", "f'", "1", "2.5", "\"a\\\"\"", "Boat", "M::g", "true"]);
    leaf.prop_map(String::from).prop_recursive(4, 24, 3, |part| {
        let forms = prop::sample::select(&[
            "A and B",
            "A or B",
            "A -> B",
            "A <-> B",
            "A = B",
            "A > B",
            "A in B",
            "A + B",
            "A - B",
            "A * B",
            "A / B",
            "~A",
            "#A",
            "-A",
            "A B",
            "A B C",
            "A.1",
            "A, B",
            "f[A |-> B, C |-> A]",
            "cond A => B, C => A",
            "all y: Boat, A | B",
            "some y in A, B | C",
            "+ over each y in A | B",
        ]);
        (forms, [part.clone(), part.clone(), part]).prop_map(|(form, parts)| {
            let pieces =
                form.split_inclusive(['A', 'B', 'C']).map(|piece| match piece.as_bytes() {
                    _ if form.contains("Boat") && piece.ends_with(": B") => piece.to_owned(),
                    [.., slot @ b'A'..=b'C'] => format!(
                        "{}({})",
                        &piece[..piece.len() - 1],
                        parts[usize::from(slot - b'A')]
                    ),
                    _ => piece.to_owned(),
                });
            format!("({})", pieces.collect::<String>())
        })
    })
}

/// The only proposition of a document, printed, and its tree.
fn parse(expression: &str) -> (String, String) {
    let Analysis { program, module, diagnostics } =
        read(&format!("Boat. --- {expression} ."), Stage::Parsed);
    assert_eq!(diagnostics, [], "{expression}");
    let root = program[program[module].chapters[0].body[0]].expr;
    (print::source(&program, root), format!("{:?}", program.exprs))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]

    #[test]
    fn any_text_gives_errors_or_a_sound_program(head in soup(), body in soup(), well_begun: bool) {
        let text = if well_begun { format!("Boat. f x: Nat => Bool. --- {body}.") } else { head + &body };
        let Analysis { program, module, diagnostics } = read(&text, Stage::Typed);
        for span in diagnostics.iter().filter_map(|each| each.span) {
            prop_assert!(text.get(span.range()).is_some());
        }
        prop_assert!(!diagnostics.is_empty() || verify(&program, module, Stage::Typed).is_empty());
    }

    #[test]
    fn a_printed_expression_reads_back_as_the_same_tree(written in expression()) {
        let (printed, tree) = parse(&written);
        prop_assert_eq!(parse(&printed), (printed.clone(), tree));
    }
}
