//! Offers the names that are in scope at the cursor.

use itertools::Itertools;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation,
    TextEdit,
};
use pant_frontend::{Analysis, BUILTIN_TYPES, KEYWORDS, Lexeme, lexemes};
use pant_ir::{DeclKind, Module, Program};

use crate::names::{Named, chapter_at, occurrences};
use crate::navigation::{doc, signature};
use crate::workspace::Workspace;

type PlacedLexeme<'t> = (Lexeme, &'t str, usize);

pub fn complete(workspace: &Workspace<'_>, params: CompletionParams) -> Option<CompletionResponse> {
    let (Analysis { program, module: id, .. }, offset) =
        &workspace.at(&params.text_document_position)?;
    let (module, text) = (&program[*id], program[*id].source.text());
    let lexemes = lexemes(text).into_iter().take_while(|(_, range)| range.start < *offset);
    let mut before =
        lexemes.map(|(lexeme, range)| (lexeme, &text[range.clone()], range.start)).collect_vec();
    // The word that is being typed is not part of what leads up to it.
    let typed = before.pop_if(|(lexeme, own, start)| {
        *start + own.len() >= *offset && !matches!(lexeme, Lexeme::Operator | Lexeme::Punctuation)
    });
    if let Some((
        Lexeme::Comment | Lexeme::Doc | Lexeme::String | Lexeme::Label | Lexeme::Number,
        ..,
    )) = typed
    {
        return None;
    }
    before.retain(|(lexeme, ..)| !matches!(lexeme, Lexeme::Comment | Lexeme::Doc));

    let exports = |module| program.facts.exports.get(module).into_iter().flatten().copied();
    let item = |target| item(program, target);
    let mut items = Vec::new();
    if let [.., (_, qualifier, _), (_, "::", _)] = before[..] {
        let import =
            module.imports.iter().find(|import| program[import.name.symbol] == *qualifier)?;
        items.extend(exports(import.target?).map(Named::Decl).filter_map(item));
    } else {
        let statement = &before[before
            .iter()
            .rposition(|it| matches!(it.1, "." | "---" | "where" | "check"))
            .map_or(0, |at| at + 1)..];
        let names = occurrences(program, *id);
        items.extend(bound_in(statement).into_iter().rev().map(|(_, name, start)| {
            let known = names
                .iter()
                .find(|it| it.span.start as usize == start)
                .and_then(|it| item(it.target));
            known.unwrap_or_else(|| plain(name, CompletionItemKind::VARIABLE))
        }));
        let (chapter, is_in_body) = section(module, *offset as u32);
        let params = module.chapters[chapter].head.iter().flat_map(|&decl| program[decl].params());
        let visible = exports(*id).filter(|&decl| {
            let span = program[decl].span;
            span.module != *id
                || chapter_at(module, span.start) <= chapter + usize::from(is_in_body)
        });
        let contexts =
            program.with_imports(*id).into_iter().flat_map(|each| &program[each].contexts);
        let targets = (params.filter(|_| is_in_body).map(Named::Var))
            .chain(visible.map(Named::Decl))
            .chain(contexts.filter(|_| !is_in_body).copied().map(Named::Context))
            .chain(module.imports.iter().filter_map(|import| import.target.map(Named::Module)));
        items.extend(targets.filter_map(item));
        items.extend(BUILTIN_TYPES.iter().map(|(name, _)| plain(name, CompletionItemKind::CLASS)));
        items.extend(KEYWORDS.iter().map(|word| plain(word, CompletionItemKind::KEYWORD)));
    }

    // Editors do not know that `-` and `?` are part of a name, so the range is given.
    let range = crate::document::Lines::new(text).range(typed.map_or(*offset, |it| it.2)..*offset);
    let distinct = items.into_iter().unique_by(|item| {
        (
            item.label.clone(),
            item.detail.clone().filter(|_| item.kind != Some(CompletionItemKind::VARIABLE)),
        )
    });
    let items = distinct.map(|item| CompletionItem {
        text_edit: Some(TextEdit::new(range, item.label.clone()).into()),
        ..item
    });
    Some(CompletionResponse::Array(items.collect()))
}

fn section(module: &Module, offset: u32) -> (usize, bool) {
    let chapter = chapter_at(module, offset);
    (chapter, module.chapters[chapter].markers.separator.is_some_and(|span| span.end <= offset))
}

/// The variables that the start of a statement has bound and not yet closed. This reads tokens,
/// since a statement that is being typed seldom parses.
fn bound_in<'t>(statement: &[PlacedLexeme<'t>]) -> Vec<PlacedLexeme<'t>> {
    let (mut bound, mut depths) = (Vec::new(), Vec::new());
    for (index, &token) in statement.iter().enumerate() {
        let neighbour = |at: usize| statement.get(at).map_or("", |token| token.1);
        let opens_item = matches!(neighbour(index.wrapping_sub(1)), "all" | "some" | "each" | ",");
        match (token, neighbour(index + 1)) {
            ((_, "(", _), _) => depths.push(bound.len()),
            ((_, ")", _), _) => bound.truncate(depths.pop().unwrap_or(bound.len())),
            ((Lexeme::LowerName, ..), ":") => bound.push(token),
            ((Lexeme::LowerName, ..), "in") if opens_item => bound.push(token),
            _ => {}
        }
    }
    bound
}

fn plain(label: &str, kind: CompletionItemKind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() }
}

fn item(program: &Program, target: Named) -> Option<CompletionItem> {
    let kind = match target {
        Named::Module(_) | Named::Context(_) => CompletionItemKind::MODULE,
        Named::Var(_) => CompletionItemKind::VARIABLE,
        Named::Decl(decl) if let DeclKind::Domain | DeclKind::Alias { .. } = program[decl].kind => {
            CompletionItemKind::CLASS
        }
        Named::Decl(_) => CompletionItemKind::FUNCTION,
    };
    Some(CompletionItem {
        detail: Some(signature(program, target)),
        documentation: doc(program, target).map(Documentation::String),
        ..plain(&program[target.ident(program)?.symbol], kind)
    })
}
