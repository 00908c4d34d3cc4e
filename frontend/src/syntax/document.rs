//! The grammar of a document: its header, and the chapters that its statements fall into.

use pant_ir::{Chapter, Context, Expr, ExprId, Header, Ident, Import, Module, Prop, PropId, Span};

use super::cursor::{Failure, Parsed, Parser};
use super::hints;
use super::token::TokenKind;

impl Parser<'_> {
    pub fn document(&mut self) -> Module {
        let mut module = Module::default();
        self.header(&mut module);
        let mut opener = None;
        loop {
            let mut chapter = Chapter::default();
            chapter.markers.opener = opener;
            self.head(&mut chapter);
            self.body(&mut chapter);
            chapter.trailing_doc = self.doc();
            module.chapters.push(chapter);
            self.chapter += 1;
            if self.at(TokenKind::End) {
                return module;
            }
            opener = self.marker(TokenKind::Where);
        }
    }

    /// An expression that is the whole text, with or without a final dot.
    pub fn lone_expr(&mut self) -> Parsed<ExprId> {
        let expr = self.bounded(Self::expr)?;
        self.eat(TokenKind::Dot);
        self.at(TokenKind::End)
            .then_some(expr)
            .ok_or(Failure::Expected("the end of the expression"))
    }

    fn header(&mut self, module: &mut Module) {
        let has_header = self.at(TokenKind::Module);
        if has_header {
            module.doc = self.doc();
            module.header = self.header_line().map(|(name, span)| Header { name, span });
        }
        while matches!(self.kind(), TokenKind::Import | TokenKind::Context)
            && !self.is_keyword_a_name()
        {
            self.statement = self.position;
            let is_import = self.at(TokenKind::Import);
            if !has_header && self.position == 0 {
                self.report(Failure::Expected("`module`"), Some(hints::HEADER_ORDER));
            } else if is_import && !module.contexts.is_empty() {
                self.report(Failure::Expected("a declaration"), Some(hints::HEADER_ORDER));
            }
            match self.header_line() {
                Some((name, span)) if is_import => {
                    module.imports.push(Import { name, span, target: None });
                }
                Some((name, span)) => {
                    module.contexts.push(self.program.contexts.alloc(Context { name, span }));
                }
                None => self.damage.lost_import |= is_import,
            }
        }
    }

    /// `KEYWORD UPPER "."`
    fn header_line(&mut self) -> Option<(Ident, Span)> {
        self.statement = self.position;
        self.bump();
        let name = self.ident(TokenKind::Upper, "a name that starts with a capital letter");
        match name.and_then(|name| self.dot().map(|()| name)) {
            Ok(name) => Some((name, self.span_from(self.statement))),
            Err(failure) => {
                self.abandon(failure, None);
                self.lose_declaration();
                None
            }
        }
    }

    fn head(&mut self, chapter: &mut Chapter) {
        let start = self.position;
        self.section_end = None;
        while !self.ends_section(self.position) {
            self.statement = self.position;
            match self.decl() {
                Ok(decl) => chapter.head.push(decl),
                Err(failure) if !self.looks_like_decl() && !self.is_separator_ahead() => {
                    self.report(failure, Some(hints::MISSING_SEPARATOR));
                    self.position = self.statement;
                    return;
                }
                Err(failure) => {
                    let hint = self.declaration_hint();
                    self.abandon(failure, hint);
                    self.lose_declaration();
                }
            }
        }
        if self.position == start {
            self.statement = start;
            self.report(Failure::Expected("a declaration"), Some(hints::EMPTY_HEAD));
        } else if !self.at(TokenKind::Separator)
            && self.kind_at(self.position - 1) == TokenKind::Dot
        {
            self.statement = self.position;
            let failure = Failure::Expected("a declaration or `---`");
            self.report(failure, Some(hints::MISSING_SEPARATOR));
        }
        chapter.markers.separator = self.marker(TokenKind::Separator);
    }

    /// The body and check block. Stops early where a chapter seems to start without its `where`.
    fn body(&mut self, chapter: &mut Chapter) {
        self.section_end = None;
        // The first statement that could be a declaration, and how many propositions precede it.
        let mut possible_head = None;
        while self.at(TokenKind::Separator) || !self.ends_section(self.position) {
            if chapter.markers.check.is_none()
                && self.at(TokenKind::Check)
                && !self.is_keyword_a_name()
            {
                chapter.markers.check = self.marker(TokenKind::Check);
            }
            self.statement = self.position;
            let props = match chapter.markers.check {
                None => &mut chapter.body,
                Some(_) => &mut chapter.checks,
            };
            let is_decl = self.looks_like_decl();
            if is_decl {
                possible_head.get_or_insert((self.position, props.len()));
            }
            let failure = match self.prop() {
                Ok(prop) => {
                    props.push(prop);
                    continue;
                }
                Err(failure) => failure,
            };
            if let Some((start, count)) = possible_head
                && self.is_separator_ahead()
            {
                self.report(failure, Some(hints::MISSING_WHERE));
                props.truncate(count);
                self.position = start;
                return;
            }
            self.abandon(failure, is_decl.then_some(hints::DECLARATION_IN_BODY));
            if is_decl {
                self.lose_declaration();
            }
            props.push(self.missing_prop());
            if self.position == self.statement && self.eat(TokenKind::Separator) {
                self.section_end = None;
            }
        }
    }

    fn marker(&mut self, kind: TokenKind) -> Option<Span> {
        let span = self.span(self.token());
        self.eat(kind).then_some(span)
    }

    fn prop(&mut self) -> Parsed<PropId> {
        let doc = self.doc();
        let initially = self.eat(TokenKind::Initially);
        let expr = self.bounded(Self::expr)?;
        self.dot()?;
        let span = self.span_from(self.statement);
        Ok(self.program.props.alloc(Prop { initially, expr, span, doc }))
    }

    fn missing_prop(&mut self) -> PropId {
        let expr = self.node(self.statement, Expr::Missing);
        let span = self.span_from(self.statement);
        self.program.props.alloc(Prop { initially: false, expr, span, doc: None })
    }
}
