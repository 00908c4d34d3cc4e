//! Renames something in every module, unless that would change what any name stands for.

use std::collections::HashMap;

use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use pant_frontend::{Analysis, lexemes};
use pant_ir::{Severity, Source};

use crate::document::Lines;
use crate::names::{occurrence_at, occurrences};
use crate::navigation::{identity_at, uses};
use crate::workspace::Workspace;

pub fn prepare(
    workspace: &Workspace<'_>,
    place: TextDocumentPositionParams,
) -> Option<PrepareRenameResponse> {
    let (Analysis { program, module, .. }, offset) = workspace.at(&place)?;
    let span = occurrence_at(&program, module, offset)?.span;
    Some(PrepareRenameResponse::Range(
        Lines::new(program[module].source.text()).range(span.range()),
    ))
}

pub fn rename(
    workspace: &Workspace<'_>,
    params: RenameParams,
) -> Result<Option<WorkspaceEdit>, String> {
    let Some(identity) = identity_at(workspace, &params.text_document_position) else {
        return Ok(None);
    };
    let (old, new, unsaved) = (&identity.name, &params.new_name, workspace.unsaved());
    let (mut changes, mut before, mut edited) = (Vec::new(), Vec::new(), Vec::new());
    for source in workspace.mentioning(old, &identity.path) {
        let analysis = workspace.host.analyse(source.clone(), &unsaved);
        let (uses, lines) = (uses(&analysis, &identity), Lines::new(source.text()));
        let is_related =
            analysis.program.modules.iter().any(|(_, it)| it.source.path == identity.path);
        // A statement that does not parse may have the name in it unseen.
        if is_related && analysis.diagnostics.iter().any(|it| it.code == "syntax") {
            return Err(format!("mend the syntax errors in {} first", source.path));
        }
        let mut text = source.text().to_owned();
        uses.iter().rev().for_each(|(span, _)| text.replace_range(span.range(), new));
        if !uses.is_empty() {
            let edits =
                uses.iter().map(|(span, _)| TextEdit::new(lines.range(span.range()), new.clone()));
            changes.extend(workspace.uri(&source.path).map(|uri| (uri, edits.collect())));
            before.push(Fingerprint::of(&analysis));
            edited.push(Source::new(&source.path, text));
        }
    }
    let all: Vec<_> = edited.iter().cloned().chain(unsaved).collect();
    for (source, before) in edited.into_iter().zip(before) {
        let after = Fingerprint::of(&workspace.host.analyse(source, &all));
        if after.lexemes != before.lexemes {
            return Err(format!("`{new}` is not the kind of name that `{old}` is"));
        }
        if after != before {
            return Err(format!("`{new}` would clash with another name"));
        }
    }
    Ok(Some(WorkspaceEdit::new(changes.into_iter().collect())))
}

/// What renaming must leave as it is.
#[derive(PartialEq)]
struct Fingerprint {
    lexemes: Vec<pant_frontend::Lexeme>,
    /// For each name, the first one in the module that stands for the same thing.
    firsts: Vec<usize>,
    errors: usize,
}

impl Fingerprint {
    fn of(Analysis { program, module, diagnostics }: &Analysis) -> Self {
        let (names, mut seen) = (occurrences(program, *module), HashMap::new());
        let firsts = names
            .iter()
            .enumerate()
            .map(|(at, it)| *seen.entry(it.target.identity(program)).or_insert(at));
        Self {
            lexemes: lexemes(program[*module].source.text())
                .into_iter()
                .map(|(lexeme, _)| lexeme)
                .collect(),
            firsts: firsts.collect(),
            errors: diagnostics.iter().filter(|it| it.severity == Severity::Error).count(),
        }
    }
}
