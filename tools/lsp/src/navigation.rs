//! Hover, go to definition, references and the outline.

use itertools::Itertools;
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent, MarkupKind,
    ReferenceParams, SymbolKind, TextDocumentPositionParams,
};
use pant_frontend::Analysis;
use pant_ir::{DeclKind, DocId, Program, Span, print};

use crate::document::Lines;
use crate::names::{Identity, Named, occurrence_at, occurrences};
use crate::workspace::Workspace;

/// A target as it is declared.
pub fn signature(program: &Program, target: Named) -> String {
    let name = target.ident(program).map_or("", |ident| &program[ident.symbol]);
    match target {
        Named::Module(_) => format!("module {name}."),
        Named::Context(_) => format!("context {name}."),
        Named::Decl(decl) => print::source_with(program, |printer| printer.decl(decl)),
        Named::Var(var) => match program[var].annotation {
            Some(_) => print::source_with(program, |printer| printer.variable(var)),
            None => format!("{name}: {}", program.type_text(program.var_type(var))),
        },
    }
}

pub fn doc(program: &Program, target: Named) -> Option<String> {
    let doc: Option<DocId> = match target {
        Named::Module(module) => program[module].doc,
        Named::Decl(decl) => program[decl].doc,
        Named::Context(_) | Named::Var(_) => None,
    };
    Some(program[doc?].paragraphs.join("\n\n"))
}

pub fn hover(workspace: &Workspace<'_>, params: HoverParams) -> Option<Hover> {
    let (Analysis { program, module, .. }, offset) =
        workspace.at(&params.text_document_position_params)?;
    let name = occurrence_at(&program, module, offset)?;
    let code = format!("```pantagruel\n{}\n```", signature(&program, name.target));
    let value = [code].into_iter().chain(doc(&program, name.target)).join("\n\n");
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: Some(Lines::new(program[module].source.text()).range(name.span.range())),
    })
}

pub fn definition(
    workspace: &Workspace<'_>,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let (Analysis { program, module, .. }, offset) =
        workspace.at(&params.text_document_position_params)?;
    let declared = occurrence_at(&program, module, offset)?.target.ident(&program)?;
    workspace.location(&program, declared.span).map(GotoDefinitionResponse::Scalar)
}

pub fn identity_at(
    workspace: &Workspace<'_>,
    place: &TextDocumentPositionParams,
) -> Option<Identity> {
    let (Analysis { program, module, .. }, offset) = workspace.at(place)?;
    occurrence_at(&program, module, offset)?.target.identity(&program)
}

/// Where a module names something, each place with whether it declares it.
pub fn uses(Analysis { program, module, .. }: &Analysis, identity: &Identity) -> Vec<(Span, bool)> {
    let text = program[*module].source.text();
    let named = occurrences(program, *module)
        .into_iter()
        .filter(|it| text[it.span.range()] == identity.name);
    let same = named.filter(|it| it.target.identity(program).as_ref() == Some(identity));
    same.map(|it| (it.span, it.target.ident(program).is_some_and(|own| own.span == it.span)))
        .collect()
}

pub fn references(workspace: &Workspace<'_>, params: ReferenceParams) -> Option<Vec<Location>> {
    let identity = identity_at(workspace, &params.text_document_position)?;
    let (unsaved, mut found) = (workspace.unsaved(), Vec::new());
    for source in workspace.mentioning(&identity.name, &identity.path) {
        let (uri, lines) = (workspace.uri(&source.path)?, Lines::new(source.text()));
        let uses = uses(&workspace.host.analyse(source.clone(), &unsaved), &identity).into_iter();
        let wanted = uses.filter(|(_, declares)| params.context.include_declaration || !declares);
        found.extend(wanted.map(|(span, _)| Location::new(uri.clone(), lines.range(span.range()))));
    }
    Some(found)
}

pub fn outline(
    workspace: &Workspace<'_>,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let Analysis { program, module, .. } = &workspace.analyse(&params.text_document.uri)?;
    let (module, lines) = (&program[*module], Lines::new(program[*module].source.text()));
    let contexts = module
        .contexts
        .iter()
        .map(|&id| (Named::Context(id), SymbolKind::NAMESPACE, program[id].span));
    let decls = module.chapters.iter().flat_map(|chapter| {
        chapter.head.iter().map(|&decl| {
            let (own, last) = (program[decl].span, chapter.checks.last().or(chapter.body.last()));
            let (kind, span) = match program[decl].kind {
                DeclKind::Domain => (SymbolKind::CLASS, own),
                DeclKind::Alias { .. } => (SymbolKind::STRUCT, own),
                DeclKind::Rule { .. } | DeclKind::Closure { .. } => (SymbolKind::FUNCTION, own),
                DeclKind::Action { .. } => {
                    (SymbolKind::EVENT, last.map_or(own, |&prop| own.to(program[prop].span)))
                }
            };
            (Named::Decl(decl), kind, span)
        })
    });
    let symbols = contexts.chain(decls).filter_map(|(target, kind, span)| {
        let name = target.ident(program)?;
        #[expect(deprecated, reason = "the protocol's record still has the field")]
        Some(DocumentSymbol {
            name: Some(&program[name.symbol]).filter(|it| !it.is_empty()).unwrap_or("~>").into(),
            detail: Some(signature(program, target)),
            kind,
            range: lines.range(span.range()),
            selection_range: lines.range(name.span.range()),
            tags: None,
            deprecated: None,
            children: None,
        })
    });
    Some(DocumentSymbolResponse::Nested(symbols.collect()))
}
