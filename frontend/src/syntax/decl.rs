//! The grammar of declarations and types.

use pant_ir::{
    Binder, Decl, DeclId, DeclKind, Ident, Path, TypeExpr, TypeExprId, TypeExprKind, Var,
};

use super::cursor::{Failure, Parsed, Parser};
use super::token::TokenKind;

impl Parser<'_> {
    pub fn decl(&mut self) -> Parsed<DeclId> {
        let doc = self.doc();
        let (name, kind) = match (self.kind(), self.kind_at(self.position + 1)) {
            (TokenKind::ActionArrow, _)
            | (TokenKind::Upper, TokenKind::Comma | TokenKind::ActionArrow) => self.action()?,
            (TokenKind::Upper, _) => self.type_decl()?,
            (TokenKind::Lower | TokenKind::OpenBrace, _) => self.rule()?,
            _ => return Err(Failure::Expected("a declaration")),
        };
        self.dot()?;
        let span = self.span_from(self.statement);
        Ok(self.program.decls.alloc(Decl { name, kind, span, doc }))
    }

    fn type_decl(&mut self) -> Parsed<(Ident, DeclKind)> {
        let name = self.ident(TokenKind::Upper, "a type name")?;
        if self.eat(TokenKind::Equal) {
            return Ok((name, DeclKind::Alias { ty: self.ty()? }));
        }
        Ok((name, DeclKind::Domain))
    }

    /// A rule or a closure.
    fn rule(&mut self) -> Parsed<(Ident, DeclKind)> {
        let mut contexts = Box::default();
        if self.eat(TokenKind::OpenBrace) {
            contexts = self.context_names()?;
            self.expect(TokenKind::CloseBrace, "`,` or `}`")?;
        }
        let name = self.ident(TokenKind::Lower, "a rule name")?;
        let (signature, expected) = if self.at(TokenKind::Lower) {
            (self.signature()?, "`,` or `=>`")
        } else {
            (Box::default(), "a parameter or `=>`")
        };
        self.expect(TokenKind::FatArrow, expected)?;
        let result = self.ty()?;
        if contexts.is_empty() && self.eat(TokenKind::Equal) {
            self.expect(TokenKind::Closure, "`closure`")?;
            let target = self.ident(TokenKind::Lower, "a rule name")?;
            return Ok((name, DeclKind::Closure { signature, result, target }));
        }
        Ok((name, DeclKind::Rule { contexts, signature, result }))
    }

    fn action(&mut self) -> Parsed<(Ident, DeclKind)> {
        let contexts =
            if self.at(TokenKind::Upper) { self.context_names()? } else { Box::default() };
        self.expect(TokenKind::ActionArrow, "`,` or `~>`")?;
        let label = self.ident(TokenKind::Label, "a label")?;
        let has_params = self.eat(TokenKind::At) || self.eat(TokenKind::Bar);
        // Unlike a rule's, an action's signature may start with a guard.
        let signature =
            if has_params { self.commas(Self::param_or_guard)? } else { Box::default() };
        Ok((label, DeclKind::Action { contexts, signature }))
    }

    fn context_names(&mut self) -> Parsed<Box<[Ident]>> {
        self.commas(|parser| parser.ident(TokenKind::Upper, "a context name"))
    }

    fn signature(&mut self) -> Parsed<Box<[Binder]>> {
        let first = self.param()?;
        self.list_from(first, TokenKind::Comma, Self::param_or_guard)
    }

    fn param_or_guard(&mut self) -> Parsed<Binder> {
        if self.at_pair(TokenKind::Lower, TokenKind::Colon) {
            return self.param();
        }
        self.bounded(|parser| parser.quantified_or(Self::disjunction)).map(Binder::Guard)
    }

    pub fn param(&mut self) -> Parsed<Binder> {
        let name = self.ident(TokenKind::Lower, "a variable name")?;
        self.expect(TokenKind::Colon, "`:`")?;
        let annotation = Some(self.ty()?);
        Ok(Binder::Param(self.program.vars.alloc(Var { name, annotation })))
    }

    fn ty(&mut self) -> Parsed<TypeExprId> {
        self.nested(|parser| {
            parser.compound_type(TokenKind::Plus, Self::product, TypeExprKind::Sum)
        })
    }

    fn product(&mut self) -> Parsed<TypeExprId> {
        self.compound_type(TokenKind::Star, Self::type_atom, TypeExprKind::Product)
    }

    fn compound_type(
        &mut self,
        separator: TokenKind,
        component: impl Fn(&mut Self) -> Parsed<TypeExprId>,
        compound: fn(Box<[TypeExprId]>) -> TypeExprKind,
    ) -> Parsed<TypeExprId> {
        let start = self.position;
        let first = component(self)?;
        if !self.at(separator) {
            return Ok(first);
        }
        let components = self.list_from(first, separator, component)?;
        Ok(self.type_node(start, compound(components)))
    }

    fn type_atom(&mut self) -> Parsed<TypeExprId> {
        let start = self.position;
        if self.eat(TokenKind::OpenParen) {
            let inner = self.ty()?;
            self.expect(TokenKind::CloseParen, "`)`")?;
            return Ok(inner);
        }
        if self.eat(TokenKind::OpenBracket) {
            let element = self.ty()?;
            self.expect(TokenKind::CloseBracket, "`]`")?;
            return Ok(self.type_node(start, TypeExprKind::List(element)));
        }
        let mut path =
            Path { qualifier: None, name: self.ident(TokenKind::Upper, "a type")?.symbol };
        if self.eat(TokenKind::DoubleColon) {
            let name = self.ident(TokenKind::Upper, "a type name")?.symbol;
            path = Path { qualifier: Some(path.name), name };
        }
        Ok(self.type_node(start, TypeExprKind::Name(path)))
    }

    fn type_node(&mut self, start: usize, kind: TypeExprKind) -> TypeExprId {
        let span = self.span_from(start);
        self.program.type_exprs.alloc(TypeExpr { kind, span })
    }
}
