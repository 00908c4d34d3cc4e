//! The user's templates: replacing parts, the samples, and mistakes.

mod common;

use common::{HARBOUR, render, run};
use pant_markdown::{Markdown, TEMPLATES};

fn whole(template: &str) -> String {
    render(HARBOUR, &[("document", template)])
}

fn error(templates: &[(&str, &str)]) -> String {
    run(&Markdown::default(), "A.\n---\n", templates).unwrap_err().message
}

#[test]
fn latex_sample() {
    insta::assert_snapshot!(whole(include_str!("../../../samples/templates/latex.hbs")));
}

#[test]
fn reference_sample() {
    insta::assert_snapshot!(whole(include_str!("../../../samples/templates/reference.hbs")));
}

#[test]
fn labels_and_strings_stay_text_in_latex() {
    let template = "{{#each chapters.[0].statements}}{{latex}}\n{{/each}}";
    let output =
        render("~> 5% of $x_1 & #2.\n---\n\"}^~\\\\--\" = \"\".\n", &[("document", template)]);
    let label = r"\leadsto \text{5\% of \$x\_1 \& \#2}.";
    let string =
        r#"\texttt{"\}\textasciicircum{}\textasciitilde{}\textbackslash{}\textbackslash{}-{}-"}"#;
    assert_eq!(output, format!("{label}\n{string} = \\texttt{{\"\"}}.\n"));
}

#[test]
fn a_partial_can_be_replaced_or_added_and_the_later_wins() {
    let templates =
        [("proposition", "x"), ("proposition", "{{> code}}\n"), ("code", "`{{source}}`\n")];
    assert_eq!(
        render("A.\n---\n1 <= 2.\n", &templates),
        "### Domains\n\n`A`\n\n---\n\n`1 <= 2.`\n"
    );
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let texts = TEMPLATES.iter().map(|(_, text)| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let texts = Vec::from_iter(texts);
    let templates = TEMPLATES.iter().zip(&texts).map(|(&(name, _), text)| (name, text.as_str()));
    assert_eq!(render(HARBOUR, &Vec::from_iter(templates)), render(HARBOUR, &[]));
}

#[test]
fn inlining_partials_changes_nothing() {
    // Defining a partial of one's own turns inlining off.
    let document = format!("{{{{#*inline \"unused\"}}}}{{{{/inline~}}}}\n{}", TEMPLATES[0].1);
    assert_eq!(whole(&document), render(HARBOUR, &[]));
}

#[test]
fn one_backend_serves_different_templates() {
    let backend = Markdown::default();
    for text in ["a", "b", "b", "a"] {
        assert_eq!(run(&backend, HARBOUR, &[("document", text)]).unwrap(), text);
    }
}

#[test]
fn fields_are_found_through_every_kind_of_path() {
    let cases = [
        ("{{#if doc}}yes{{/if}} {{len rules}} {{actions.[1].name}}", "yes 6 Cash up"),
        (
            "{{#each contexts as |c i|}}{{i}}{{c.name}}/{{../name}} {{/each}}",
            "0Quay/HARBOUR 1Till/HARBOUR ",
        ),
        ("{{#with (lookup actions 2)}}{{name}} {{@root.imports.[0]}}{{/with}}", "Wait GEO"),
        (
            "{{#each imports}}{{#each @root.contexts}}{{@../index}}{{@index}}{{/each}}{{/each}}",
            "0001",
        ),
        (
            r#"{{#*inline "p"}}{{kind}} {{d.summary}}{{/inline}}{{> p rules.[0] d=doc}}"#,
            "rule A small harbour.",
        ),
        (r#"{{#*inline "p"}}({{> @partial-block}}){{/inline}}{{#> p}}{{name}}{{/p}}"#, "(HARBOUR)"),
        ("{{#> absent}}{{name}}{{/absent}} {{{{raw}}}}{{x}}{{{{/raw}}}}", "HARBOUR {{x}}"),
        (
            "{{#each rules}}{{#if closure_of}}c{{else if guards}}g{{else}}-{{/if}}{{/each}}",
            "-g--c-",
        ),
    ];
    for (template, expected) in cases {
        assert_eq!(whole(template), expected, "{template}");
    }
}

#[test]
fn mistakes_are_located_even_where_the_module_does_not_lead() {
    let cases = [
        ("\n  {{nmae}}", "2:3: a module has no field `nmae`"),
        ("a\r\n{{#if nmae}}{{/if}}", "2:1: a module has no field `nmae`"),
        ("{{#each rulez}}{{/each}}", "1:1: a module has no field `rulez`"),
        ("{{#each rules}}\n{{doc.txt}}\n{{/each}}", "2:1: a doc has no field `txt`"),
        ("{{#if name}}\n{{else if nmae}}\nx\n{{/if}}", "2:1: a module has no field `nmae`"),
        ("{{#if name}}\n{{else if nmae}}\n{{name}}{{/if}}", "2:1: a module has no field `nmae`"),
        ("{{#if (not (eq nmae 1))}}{{/if}}", "1:1: a module has no field `nmae`"),
        ("{{rules.name}}", "1:1: a list has no field `name`"),
        ("{{doc}}", "1:1: a doc cannot be printed"),
        ("{{#each name}}{{/each}}", "1:1: `#each` needs a list, not a plain value"),
        ("{{#each rules}}{{@frist}}{{/each}}", "1:16: unknown variable `@frist`"),
        ("{{@last}}", "1:1: `@last` is outside any `#each`"),
        ("{{../name}}", "1:1: `../` leads out of this template"),
        ("{{#with @root}}{{/with}}", "1:1: `@root` cannot stand alone"),
        (r#"{{#if name}}{{#*inline "p"}}{{/inline}}{{/if}}"#, "1:13: a partial cannot be defined"),
        (r#"{{#> a}}{{#*inline "p"}}{{/inline}}{{/a}}{{> p}}"#, "1:42: unknown partial `p`"),
        ("{{upper name}}", "1:1: unknown helper `upper`"),
        ("{{#eahc rules}}{{/eahc}}", "1:1: unknown block `#eahc`"),
        ("{{#if}}{{/if}}", "1:1: wrong number of arguments for `if`"),
        ("\n{{> absent}}", "2:1: unknown partial `absent`"),
        ("{{> (name)}}", "1:1: the name of a partial cannot be computed"),
        ("{{> document}}", "1:1: partial `document` includes itself"),
        ("\n{{> @partial-block}}", "2:1: "),
        ("\n{{#if name}}", "2:13: invalid handlebars syntax"),
        ("{{#if name}}\n{{/each}}", "2:1: helper \"if\" was opened"),
    ];
    for (template, expected) in cases {
        let message = error(&[("document", template)]);
        assert!(
            message.starts_with(&format!("mine/document.hbs:{expected}")),
            "{template}: {message}"
        );
    }
}

#[test]
fn a_mistake_in_a_partial_names_its_file_and_its_callers() {
    assert_eq!(
        error(&[("document", "\n{{> a}}"), ("a", "{{> b}}"), ("b", "\n\n{{> a}}")]),
        "mine/b.hbs:3:1: partial `a` includes itself: a > b > a\n  \
         included from mine/a.hbs:1:1\n  included from mine/document.hbs:2:1"
    );
}
