//! The fields of the view.

use pant_ir::{DeclKind, Ident, VarId};

use super::fragment::Fragment;
use super::prose::Prose;
use super::schema::{Field, FieldShape, Record, record};
use super::statement::StatementRef;

record!(MODULE = "module", |view, (): ()| {
    name: scalar = view.module.header.as_ref().map(|header| &view.program[header.name.symbol]),
    doc: one(DOC) = view.module.doc.and_then(|doc| Prose::whole(view, doc)),
    introduction: one(DOC) = Prose::introduction(view),
    imports: scalars = view.module.imports.iter().map(|import| &view.program[import.name.symbol]),
    contexts: many(CONTEXT) = view.module.contexts.iter().map(|&id| view.program[id].name),
    chapters: many(CHAPTER) = view.chapters(),
    has_several_chapters: scalar = view.chapters().len() > 1,
    domains: many(STATEMENT) = view.chapters().flat_map(|chapter| view.domains(chapter)),
    rules: many(STATEMENT) = view.chapters().flat_map(|chapter| view.rules(chapter)),
    actions: many(STATEMENT) = view.actions(),
    index: many(STATEMENT) = view.index(),
});

record!(CHAPTER = "chapter", |view, chapter: usize| {
    number: scalar = chapter + 1,
    domains: many(STATEMENT) = view.domains(chapter),
    domains_fit_a_list: scalar = view.domains_fit_a_list(chapter),
    rules: many(STATEMENT) = view.rules(chapter),
    action: one(STATEMENT) = view.action(chapter),
    body: many(STATEMENT) = view.body(chapter),
    checks: many(STATEMENT) = view.checks(chapter),
    statements: many(STATEMENT) = view.statements_of(chapter),
    trailing_doc: one(DOC) =
        view.chapter(chapter).trailing_doc.and_then(|doc| Prose::whole(view, doc)),
});

record!(STATEMENT = "statement", |view, statement: StatementRef| {
    kind: scalar = statement.kind(view).name(),
    name: scalar = statement.name(view),
    title: one(NOTATION) = statement.decl().map(Fragment::Title),
    doc: one(DOC) = statement.doc(view),
    markdown: scalar = statement.fragment().markdown(view),
    source: scalar = statement.fragment().source(view),
    latex: scalar = statement.fragment().latex(view),
    chapter: scalar = statement.chapter + 1,
    line: scalar = view.module.source.position(statement.span(view).start).line,
    anchor: scalar = view.anchors().of(statement),
    contexts: many(CONTEXT) = statement.contexts(view).iter().copied(),
    parameters: many(PARAMETER) = statement.signature(view).iter().filter_map(|item| item.param()),
    guards: many(NOTATION) =
        statement.signature(view).iter().filter_map(|item| item.expr()).map(Fragment::Expr),
    type: one(NOTATION) = statement.written_type(view).map(Fragment::Type),
    closure_of: scalar = statement.decl().and_then(|decl| match view.program[decl].kind {
        DeclKind::Closure { target, .. } => Some(&view.program[target.symbol]),
        _ => None,
    }),
    expression: one(NOTATION) =
        statement.prop().map(|prop| Fragment::Expr(view.program[prop].expr)),
    action: one(STATEMENT) = statement.prop().and_then(|_| view.action(statement.chapter)),
    used_by: many(STATEMENT) = view.uses().of(statement).iter().copied(),
    written_by: many(STATEMENT) = view.writers().of(view, statement),
});

record!(PARAMETER = "parameter", |view, var: VarId| {
    name: scalar = view.program.var_name(var),
    type: one(NOTATION) = view.program[var].annotation.map(Fragment::Type),
    markdown: scalar = Fragment::Parameter(var).markdown(view),
    source: scalar = Fragment::Parameter(var).source(view),
    latex: scalar = Fragment::Parameter(var).latex(view),
});

record!(CONTEXT = "context", |view, name: Ident| {
    name: scalar = &view.program[name.symbol],
    markdown: scalar = Fragment::Context(name).markdown(view),
    latex: scalar = Fragment::Context(name).latex(view),
});

record!(NOTATION = "notation", |view, fragment: Fragment| {
    markdown: scalar = fragment.markdown(view),
    source: scalar = fragment.source(view),
    latex: scalar = fragment.latex(view),
});

record!(DOC = "doc", |view, prose: Prose| {
    text: scalar = prose.paragraphs(view).join("\n\n"),
    quotation: scalar = prose.quotation(view),
    paragraphs: scalars = prose.paragraphs(view).iter().map(|paragraph| &**paragraph),
    summary: scalar = prose.summary(view),
});
