//! The view, and that `docs/templates.md` describes it exactly.

mod common;

use common::{HARBOUR, render, run};
use pant_markdown::{Markdown, TEMPLATES};

const GUIDE: &str = include_str!("../../../docs/templates.md");

/// Each kind of record, with a path to one that has much in it.
const RECORDS: [(&str, &str); 7] = [
    ("module", "@root.this"),
    ("chapter", "chapters.[0]"),
    ("statement", "rules.[1]"),
    ("parameter", "rules.[1].parameters.[0]"),
    ("context", "contexts.[0]"),
    ("notation", "rules.[1].guards.[0]"),
    ("doc", "rules.[1].doc"),
];

/// The first two cells of each row of the table under a heading.
fn table(heading: &str) -> Vec<(&'static str, &'static str)> {
    let (_, section) = GUIDE.split_once(&format!("# {heading}\n")).unwrap();
    let lines = section.lines().take_while(|line| !line.starts_with('#'));
    let rows = lines.filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    rows.map(|(name, rest)| (name, rest.split_once(" | ").unwrap().0)).collect()
}

fn names(heading: &str) -> Vec<&'static str> {
    table(heading).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn the_guide_lists_the_built_in_templates() {
    assert_eq!(
        names("Built-in templates"),
        Vec::from_iter(TEMPLATES.iter().map(|&(name, _)| name))
    );
    assert_eq!(TEMPLATES[0].0, pant_ir::Template::WHOLE);
}

#[test]
fn the_guide_lists_exactly_the_fields_that_exist() {
    for (record, path) in RECORDS {
        let template = format!("{{{{{path}.absent}}}}");
        let error = run(&Markdown::default(), HARBOUR, &[("document", &template)]).unwrap_err();
        assert!(error.message.ends_with(&format!("a {record} has no field `absent`")));
        assert_eq!(error.help.unwrap(), format!("the fields are {}", names(record).join(", ")));
    }
}

/// A template that prints a value of the type that the guide gives it.
fn show(holds: &str) -> String {
    if let Some(item) = holds.strip_prefix("list of ") {
        return ["{{#each this}}«", &show(item), "»{{/each}}"].concat();
    }
    let field = match holds {
        "statement" => "anchor",
        "chapter" => "number",
        "parameter" | "notation" => "source",
        "context" => "name",
        "doc" => "summary",
        _ => "this",
    };
    ["{{", field, "}}"].concat()
}

/// A template that prints each field of a record that is present.
fn show_fields(record: &str) -> String {
    let fields = table(record).into_iter().map(|(name, holds)| {
        ["{{#with ", name, "}}  ", name, ": ", &show(holds), "\n{{/with}}"].concat()
    });
    format!("{record}\n{}", String::from_iter(fields))
}

#[test]
fn every_field_of_each_record() {
    let parts = RECORDS
        .map(|(record, path)| ["{{#with ", path, "}}", &show_fields(record), "{{/with}}"].concat());
    insta::assert_snapshot!(render(HARBOUR, &[("document", &parts.concat())]));
}

#[test]
fn every_field_of_each_statement() {
    let fields = show_fields("statement");
    let template = ["{{#each chapters}}{{#each statements}}", &fields, "{{/each}}{{/each}}"];
    insta::assert_snapshot!(render(HARBOUR, &[("document", &template.concat())]));
}
