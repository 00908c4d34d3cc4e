//! Formatting keeps every statement and comment, and a second pass changes nothing.
#![no_main]

use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::print::source_with;
use pant_ir::{Source, Stage};

fn parse(text: &str) -> Analysis {
    analyse(Source::new("fuzz", text), &mut Sources::default(), Stage::Parsed)
}

fn contents(Analysis { program, module, .. }: &Analysis) -> Vec<String> {
    let module = &program[*module];
    let decls = module.declarations().map(|decl| source_with(program, |it| it.decl(decl)));
    let props = module.chapters.iter().flat_map(|it| it.body.iter().chain(&it.checks));
    let props = props.map(|&prop| source_with(program, |it| it.prop(prop)));
    let comments =
        module.comments.iter().map(|it| module.source.text()[it.span.range()][1..].trim().into());
    decls.chain(props).chain(comments).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (before, width) = (parse(text), 10 + text.len() % 90);
    if before.diagnostics.is_empty() {
        let formatted = pant_format::format(&before.program, before.module, width);
        let after = parse(&formatted);
        assert_eq!(after.diagnostics, [], "in\n{formatted}");
        assert_eq!(contents(&after), contents(&before));
        assert_eq!(pant_format::format(&after.program, after.module, width), formatted);
    }
});
