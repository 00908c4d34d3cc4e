//! The frontend's errors and warnings, the fixes for them, and formatting.

use itertools::Itertools;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse,
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DocumentFormattingParams,
    NumberOrString, TextEdit, WorkspaceEdit,
};
use pant_frontend::{Analysis, Fix, Sources, fixes};
use pant_ir::{Severity, Stage};

use crate::document::Lines;
use crate::workspace::Workspace;

/// Errors in an imported module are shown once, on the import that leads to them.
pub fn of(
    workspace: &Workspace<'_>,
    Analysis { program, module, diagnostics }: &Analysis,
) -> Vec<Diagnostic> {
    let lines = Lines::new(program[*module].source.text());
    let (own, imported): (Vec<_>, Vec<_>) =
        diagnostics.iter().partition(|it| it.span.is_none_or(|span| span.module == *module));
    let imported =
        imported.into_iter().filter(|it| it.severity == Severity::Error).filter_map(|error| {
            let (span, mut imports) = (error.span?, program[*module].imports.iter());
            let import = imports.find(|it| {
                it.target.is_some_and(|to| program.with_imports(to).contains(&span.module))
            })?;
            Some((import.span, span, error))
        });
    let imported = imported.unique_by(|(import, ..)| *import).map(|(import, span, error)| {
        let related = workspace.location(program, span).map(|location| {
            vec![DiagnosticRelatedInformation { location, message: error.message.clone() }]
        });
        Diagnostic {
            range: lines.range(import.range()),
            message: format!("{}: {}", program.locate(span), error.message),
            related_information: related,
            ..convert(error, &lines)
        }
    });
    imported.chain(own.into_iter().map(|own| convert(own, &lines))).collect()
}

fn convert(diagnostic: &pant_ir::Diagnostic, lines: &Lines<'_>) -> Diagnostic {
    let hint = diagnostic.help.iter().map(|help| format!("hint: {help}"));
    Diagnostic {
        range: diagnostic.span.map(|span| lines.range(span.range())).unwrap_or_default(),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_string())),
        source: Some("pant".into()),
        message: [diagnostic.message.clone()].into_iter().chain(hint).join("\n"),
        ..Diagnostic::default()
    }
}

pub fn quick_fixes(
    workspace: &Workspace<'_>,
    params: CodeActionParams,
) -> Option<CodeActionResponse> {
    let uri = &params.text_document.uri;
    let Analysis { program, module, diagnostics } = &workspace.analyse(uri)?;
    let (lines, mut actions) = (Lines::new(program[*module].source.text()), Vec::new());
    for diagnostic in
        diagnostics.iter().filter(|it| it.span.is_some_and(|span| span.module == *module))
    {
        let shown = convert(diagnostic, &lines);
        if shown.range.start.line > params.range.end.line
            || shown.range.end.line < params.range.start.line
        {
            continue;
        }
        actions.extend(fixes(program, diagnostic).into_iter().map(|Fix { title, range, text }| {
            let edits = vec![TextEdit::new(lines.range(range), text)];
            CodeActionOrCommand::CodeAction(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![shown.clone()]),
                edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
                ..CodeAction::default()
            })
        }));
    }
    Some(actions)
}

/// A document with a syntax error is left alone.
pub fn format(
    workspace: &Workspace<'_>,
    params: DocumentFormattingParams,
) -> Option<Vec<TextEdit>> {
    let source = &workspace.document(&params.text_document.uri)?.source;
    let parsed = pant_frontend::analyse(source.clone(), &mut Sources::default(), Stage::Parsed);
    let width = pant_format::DEFAULT_WIDTH;
    let new = parsed
        .diagnostics
        .is_empty()
        .then(|| pant_format::format(&parsed.program, parsed.module, width))?;
    let whole = Lines::new(source.text()).range(0..source.text().len());
    Some(Vec::from_iter((new != source.text()).then(|| TextEdit::new(whole, new))))
}
