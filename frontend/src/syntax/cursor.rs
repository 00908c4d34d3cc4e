//! The parser's state, and the small steps that the grammar is written in.

use pant_ir::{Diagnostic, DocId, Ident, ModuleId, Program, Span, Symbol};
use rustc_hash::FxHashSet;

use super::lexer::AttachedDoc;
use super::token::{SourceToken, TokenKind};
use crate::code::Code;
use crate::damage::Damage;
use crate::limits;

/// Why the current statement was abandoned. The cursor rests on the token at fault.
#[derive(Clone, Copy)]
pub(super) enum Failure {
    Expected(&'static str),
    /// A dot would have completed the statement.
    Unterminated,
    /// A limit was exceeded, and that has been reported.
    TooLarge,
}

pub(super) type Parsed<T> = Result<T, Failure>;

pub(super) struct Parser<'a> {
    pub program: &'a mut Program,
    pub errors: Vec<Diagnostic>,
    pub damage: Damage,
    pub text: &'a str,
    pub tokens: Vec<SourceToken>,
    /// The index of the next token.
    pub position: usize,
    /// The index of the current statement's first token.
    pub statement: usize,
    pub chapter: usize,
    /// Keywords that were declared as names, whose uses need no errors of their own.
    pub misused_keywords: FxHashSet<TokenKind>,
    /// The latest statement to get a syntax error. None gets a second.
    pub blamed_statement: Option<usize>,
    /// The index of the token that ends the current head or body, once recovery has looked.
    pub section_end: Option<usize>,
    module: ModuleId,
    docs: Vec<AttachedDoc>,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(
        program: &'a mut Program,
        module: ModuleId,
        text: &'a str,
        tokens: Vec<SourceToken>,
        docs: Vec<AttachedDoc>,
    ) -> Self {
        Self {
            program,
            errors: Vec::new(),
            damage: Damage::default(),
            text,
            tokens,
            position: 0,
            statement: 0,
            chapter: 0,
            misused_keywords: FxHashSet::default(),
            blamed_statement: None,
            section_end: None,
            module,
            docs,
            nesting: 0,
        }
    }

    pub fn token(&self) -> SourceToken {
        self.tokens[self.position]
    }

    pub fn kind(&self) -> TokenKind {
        self.token().kind
    }

    pub fn kind_at(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::End, |token| token.kind)
    }

    pub fn at(&self, kind: TokenKind) -> bool {
        self.kind() == kind
    }

    pub fn at_pair(&self, first: TokenKind, second: TokenKind) -> bool {
        self.at(first) && self.kind_at(self.position + 1) == second
    }

    pub fn bump(&mut self) -> SourceToken {
        let token = self.token();
        self.position += usize::from(token.kind != TokenKind::End);
        token
    }

    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    pub fn expect(&mut self, kind: TokenKind, expected: &'static str) -> Parsed<SourceToken> {
        if self.at(kind) { Ok(self.bump()) } else { Err(Failure::Expected(expected)) }
    }

    pub fn dot(&mut self) -> Parsed<()> {
        if self.eat(TokenKind::Dot) { Ok(()) } else { Err(Failure::Unterminated) }
    }

    pub fn ident(&mut self, kind: TokenKind, expected: &'static str) -> Parsed<Ident> {
        let token = self.expect(kind, expected)?;
        Ok(Ident { symbol: self.intern(token), span: self.span(token) })
    }

    pub fn intern(&mut self, token: SourceToken) -> Symbol {
        self.program.names.intern(self.text_of(token))
    }

    pub fn text_of(&self, token: SourceToken) -> &'a str {
        &self.text[token.range()]
    }

    pub fn span(&self, token: SourceToken) -> Span {
        Span { module: self.module, start: token.start, end: token.end }
    }

    /// From the token at `first` to the last one taken.
    pub fn span_from(&self, first: usize) -> Span {
        let last = self.position.saturating_sub(1).max(first);
        self.span(self.tokens[first]).to(self.span(self.tokens[last]))
    }

    /// `first { separator item }`
    pub fn list_from<T>(
        &mut self,
        first: T,
        separator: TokenKind,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Box<[T]>> {
        let mut items = vec![first];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items.into())
    }

    /// `item { "," item }`
    pub fn commas<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Box<[T]>> {
        let first = item(self)?;
        self.list_from(first, TokenKind::Comma, item)
    }

    /// Every cycle of the grammar passes through here, which bounds the parser's stack.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == limits::NESTING {
            let message = format!("this is nested more than {} deep", limits::NESTING);
            return Err(self.too_large(self.span(self.token()), message));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    pub fn too_large(&mut self, span: Span, message: String) -> Failure {
        self.errors.push(Code::LimitExceeded.error(span, message));
        Failure::TooLarge
    }

    /// Claims the doc that stands before the next token.
    pub fn doc(&mut self) -> Option<DocId> {
        let start = self.token().start;
        let index = self.docs.binary_search_by_key(&start, |doc| doc.before).ok()?;
        Some(self.program.docs.alloc(self.docs[index].doc.take()?))
    }

    /// Whether a doc line interrupts what has been read of the current statement.
    pub fn has_inner_doc(&self) -> bool {
        let start = self.tokens[self.statement].start;
        let next = self.docs.partition_point(|doc| doc.before <= start);
        self.docs.get(next).is_some_and(|doc| doc.before <= self.token().start)
    }
}
