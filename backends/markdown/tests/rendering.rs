//! The output of the built-in templates.

mod common;

use common::{HARBOUR, render};
use pulldown_cmark::{Event, Options, Parser, Tag};

fn blocks(text: &str) -> Vec<String> {
    render(text, &[]).split_terminator("\n\n").map(str::to_owned).collect()
}

fn proposition(text: &str) -> String {
    let head = "module M.\nimport GEO.\nimport SEA.\nT.\nf t: T => Bool.\nn => Nat.";
    blocks(&format!("{head}\n---\n{text}\n")).pop().unwrap()
}

#[test]
fn every_kind_of_statement() {
    insta::assert_snapshot!(render(HARBOUR, &[]));
}

#[test]
fn every_block_is_followed_by_a_blank_line_and_empty_parts_are_left_out() {
    assert_eq!(render("A.\nB.\n---\n", &[]), "### Domains\n\n`A`, `B`\n\n");
}

#[test]
fn docs_before_the_module_and_after_a_chapter_are_kept() {
    let text = "> Before.\nmodule M.\n> Floating.\n\nA.\n---\ntrue.\n> After\n> all.\n";
    let expected = ["Before.", "Floating.", "### Domains", "`A`", "---", "true.", "After\nall."];
    assert_eq!(blocks(text), expected);
}

#[test]
fn the_paragraph_that_touches_the_first_declaration_stays_with_it() {
    assert_eq!(blocks("> One.\n\n> Two.\nA.\n---\n"), ["One.", "### Domains", "> Two.", "`A`."]);
}

#[test]
fn a_name_list_never_drops_a_definition_or_a_doc() {
    let domains = |head| blocks(&format!("Z.\n---\nwhere\n{head}\n---\n")).split_off(5);
    assert_eq!(domains("> Both.\n\nA.\nB."), ["> Both.", "`A`, `B`"]);
    assert_eq!(domains("> Both.\n\nA.\n> Late.\nB."), ["> Both.", "`A`.", "> Late.", "`B`."]);
    assert_eq!(domains("A.\nB = [A]."), ["`A`.", "`B` = [`A`]."]);
}

#[test]
fn the_last_application_stays_on_one_line() {
    assert_eq!(blocks("g a: Nat, b: Nat => Bool.\n---\ng 1 2.\n").pop().unwrap(), "**g** 1 2.");
}

#[test]
fn of_prefix_operands_only_a_negated_comparison_gains_parentheses() {
    assert_eq!(proposition("~(n = 1)."), "¬(**n** = 1).");
    assert_eq!(proposition("all t: T | ~(~(f t))."), "∀ *t*: `T` · ¬¬**f** *t*.");
}

#[test]
fn a_variable_named_like_a_rule_is_italic() {
    assert_eq!(proposition("all n: Nat | n > 0."), "∀ *n*: `Nat` · *n* > 0.");
}

#[test]
fn a_qualified_name_is_bold_only_if_it_is_an_unambiguous_rule() {
    assert_eq!(proposition("GEO::home = GEO::spot."), "`GEO`::**home** = `GEO`::*spot*.");
}

#[test]
fn literals_are_exact() {
    assert_eq!(proposition("0.000000123456789 < 100.0."), "0.000000123456789 < 100.0.");
    assert_eq!(proposition(r#""é" = "\n"."#), r#""é" = "\\n"."#);
}

/// What a reader with GitHub's extensions sees of a block, which must be one plain paragraph.
#[track_caller]
fn seen(block: &str) -> String {
    let extensions = Options::ENABLE_GFM
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    String::from_iter(Parser::new_ext(block, extensions).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        Event::Start(Tag::Paragraph | Tag::Emphasis | Tag::Strong) | Event::End(_) => None,
        markup => panic!("{block} has {markup:?}"),
    }))
}

#[test]
fn labels_and_strings_stay_text() {
    let markup = "a *b* _c_ `d` [e](f) <i> &amp; ~g~ ~~h~~ $i$ | [^j] ![k](l) #";
    let blocks = blocks(&format!("~> {markup}.\n---\n\"{markup}\" = \"\".\n"));
    assert_eq!(seen(&blocks[1]), format!("↝ {markup}."));
    assert_eq!(seen(&blocks[3]), format!("\"{markup}\" = \"\"."));
}

#[test]
fn no_formula_turns_into_markup() {
    for (source, text) in [
        ("+ over each t: T | n.", "+ over each t: T · n."),
        ("1.", "1."),
        ("-(-(-n)) < 0.", "---n < 0."),
        ("a-_b_-c = d_ + e__f.", "a-_b_-c = d_ + e__f."),
        ("f![x? |-> y_] z.", "f![x? ↦ y_] z."),
        ("n * n = (* over each t: T | n).", "n × n = (× over each t: T · n)."),
    ] {
        assert_eq!(seen(&proposition(source)), text);
    }
}

/// Some renderers take any line that starts with `#` for a heading.
#[test]
fn a_leading_count_is_escaped() {
    assert_eq!(proposition("#T <= #T."), r"\#`T` ≤ #`T`.");
}

#[test]
fn a_label_may_start_a_line_of_a_template() {
    let template = [("action", "{{action.title.markdown}}\n\n")];
    for label in ["# One", "- one", "+ one", "1) one", "> one", "---", "~~~", "```"] {
        let page = render(&format!("~> {label}.\n---\n"), &template);
        assert_eq!(seen(&page), label);
    }
}

#[test]
fn docs_pass_through() {
    assert_eq!(blocks("> *a* <b> & {{c}}\nA.\n---\n")[1], "> *a* <b> & {{c}}");
}

#[test]
fn an_ill_typed_module_renders() {
    assert_eq!(proposition("f 1 2 + lost = n'."), "**f** 1 2 + *lost* = **n**′.");
    assert_eq!(proposition("all n in 3 | n Lost."), "∀ *n* ∈ 3 · *n* `Lost`.");
}
