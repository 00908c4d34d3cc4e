//! What formatting any document must keep.

use pant_frontend::Analysis;
use pant_ir::print::source_with;
use pant_ir::{DeclId, DocId, PropId};

use crate::{format, parse};

/// Formats the text, and checks the result against every law.
pub fn lawful_format(text: &str, width: usize) -> String {
    let formatted = format(text, width);
    let (before, after) = (parse(text), parse(&formatted));
    assert_eq!(shape(&after), shape(&before), "the tree changes in\n{formatted}");
    assert_eq!(statements(&after), statements(&before), "a statement changes in\n{formatted}");
    assert_eq!(comments(&after), comments(&before), "the comments change in\n{formatted}");
    assert_eq!(format(&formatted, width), formatted, "a second pass changes the text");
    assert_eq!(format(&text.replace('\n', "\r\n"), width), formatted, "CRLF changes the text");
    assert!(!formatted.contains("\n\n\n") && !formatted.ends_with("\n\n"), "in\n{formatted}");
    formatted
}

pub fn comments(Analysis { program, module, .. }: &Analysis) -> Vec<&str> {
    let module = &program[*module];
    let text = module.source.text();
    module.comments.iter().map(|comment| text[comment.span.range()].trim_end()).collect()
}

/// Every node without its spans. This does not rely on the printer, which may drop parentheses.
fn shape(Analysis { program, .. }: &Analysis) -> String {
    let dump =
        format!("{:?}", (&program.decls, &program.props, &program.exprs, &program.type_exprs));
    let mut parts = dump.split("Span {");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once('}')?.1))).collect()
}

/// Each section's statements and docs.
fn statements(Analysis { program, module, .. }: &Analysis) -> Vec<Vec<String>> {
    let module = &program[*module];
    let documented = |doc: Option<DocId>, text| format!("{:?} {text}", doc.map(|id| &program[id]));
    let decl = |&id: &DeclId| documented(program[id].doc, source_with(program, |p| p.decl(id)));
    let prop = |&id: &PropId| documented(program[id].doc, source_with(program, |p| p.prop(id)));
    let mut sections = vec![vec![documented(module.doc, String::new())]];
    for chapter in &module.chapters {
        let trailing = chapter.trailing_doc.iter().flat_map(|&doc| &program[doc].paragraphs);
        sections.extend([
            chapter.head.iter().map(decl).collect(),
            chapter.body.iter().map(prop).collect(),
            chapter.checks.iter().map(prop).collect(),
            trailing.map(ToString::to_string).collect(),
        ]);
    }
    sections
}
