//! Puts chapters into the IR, and prints them.

use pant_ir::{Binder, Decl, DeclKind, ExprId, Header, Prop};

use crate::term::{PantTerm, TermBuilder};
use crate::types::JsType;

pub enum Declaration<'a> {
    Domain(String),
    Rule(String, Vec<Binder>, JsType<'a>),
    Action(String, Vec<Binder>),
}

#[derive(Default)]
pub struct DraftChapter<'a> {
    pub head: Vec<Declaration<'a>>,
    pub body: Vec<PantTerm<'a>>,
    /// Whether its rules are state, which an action must keep.
    pub is_uninterpreted: bool,
}

impl DraftChapter<'_> {
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.head.iter().filter_map(|it| {
            if let Declaration::Rule(name, ..) = it { Some(&**name) } else { None }
        })
    }

    pub fn declares(&self, rule: &str) -> bool {
        self.rules().any(|own| own == rule)
    }

    /// Its guards and its propositions.
    pub fn terms(&self) -> impl Iterator<Item = ExprId> {
        let signatures = self.head.iter().flat_map(|it| match it {
            Declaration::Domain(_) => &[][..],
            Declaration::Rule(_, signature, _) | Declaration::Action(_, signature) => signature,
        });
        signatures.filter_map(Binder::expr).chain(self.body.iter().map(|term| term.id))
    }
}

/// Drops each helper that neither a later chapter nor one of `wanted` names.
pub fn prune<'a>(
    terms: &'a TermBuilder,
    chapters: &mut Vec<DraftChapter<'a>>,
    mut wanted: Vec<String>,
) {
    for index in (0..chapters.len()).rev() {
        let chapter = &chapters[index];
        let is_helper = chapter
            .head
            .iter()
            .all(|it| matches!(it, Declaration::Rule(_, own, _) if !own.is_empty()));
        if is_helper
            && index + 1 < chapters.len()
            && !wanted.iter().any(|name| chapter.declares(name))
        {
            chapters.remove(index);
        } else {
            wanted.extend(
                chapter.terms().flat_map(|id| terms.at(id).parts()).filter_map(PantTerm::as_name),
            );
        }
    }
}

pub fn print(terms: &TermBuilder, name: &str, chapters: &[DraftChapter<'_>]) -> String {
    let span = terms.nowhere();
    let chapters = chapters.iter().map(|chapter| {
        let head = chapter.head.iter().map(|declaration| {
            let (name, kind) = match declaration {
                Declaration::Domain(name) => (name, DeclKind::Domain),
                Declaration::Rule(name, signature, result) => (
                    name,
                    DeclKind::Rule {
                        contexts: [].into(),
                        signature: signature[..].into(),
                        result: result.written(terms),
                    },
                ),
                Declaration::Action(label, signature) => (
                    label,
                    DeclKind::Action { contexts: [].into(), signature: signature[..].into() },
                ),
            };
            let decl = Decl { name: terms.ident(name), kind, span, doc: None };
            terms.program.borrow_mut().decls.alloc(decl)
        });
        let body = chapter.body.iter().map(|term| {
            terms.program.borrow_mut().props.alloc(Prop {
                initially: false,
                expr: term.id,
                span,
                doc: None,
            })
        });
        pant_ir::Chapter { head: head.collect(), body: body.collect(), ..Default::default() }
    });
    let (chapters, header) = (chapters.collect(), Header { name: terms.ident(name), span });
    let mut program = terms.program.borrow_mut();
    let module = &mut program.modules[terms.module];
    (module.header, module.chapters) = (Some(header), chapters);
    pant_format::format(&program, terms.module, pant_format::DEFAULT_WIDTH)
}
