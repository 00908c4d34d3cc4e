//! The one walk that turns syntax back into text.
//!
//! A [`Printer`] decides the order of tokens, the parentheses and where a line may break. A
//! [`Style`] decides what they look like. Printing needs only a parsed program, and takes time
//! linear in the tree.

mod decl;
mod expr;
mod precedence;
mod source_style;
mod style;
mod token;
mod types;

pub use source_style::{SourceStyle, quoted};
pub use style::{Conventions, Group, Literal, Name, Role, Style};
pub use token::Token;

use crate::{ExprId, Ident, Path, Program, Referent, Span};

/// An expression as source text on one line.
pub fn source(program: &Program, expr: ExprId) -> String {
    source_with(program, |printer| printer.expr(expr))
}

/// Like [`source`], but in parentheses unless the expression could stand bare as an argument.
pub fn source_operand(program: &Program, expr: ExprId) -> String {
    source_with(program, |printer| printer.operand(expr))
}

/// Whatever `print` prints, as source text on one line.
pub fn source_with(program: &Program, print: impl FnOnce(&mut Printer<'_, SourceStyle>)) -> String {
    let mut style = SourceStyle::default();
    print(&mut Printer::new(program, &mut style));
    style.into_text()
}

/// Walks the syntax of a program and emits it to a style.
pub struct Printer<'a, S> {
    program: &'a Program,
    style: &'a mut S,
}

impl<'a, S: Style> Printer<'a, S> {
    pub fn new(program: &'a Program, style: &'a mut S) -> Self {
        Self { program, style }
    }

    fn token(&mut self, token: Token) {
        self.style.token(token, None);
    }

    fn token_then_space(&mut self, token: Token) {
        self.token(token);
        self.style.space();
    }

    /// An infix token that stays on the line of both its neighbours.
    fn infix(&mut self, token: Token) {
        self.style.space();
        self.token_then_space(token);
    }

    /// An infix token that may end a line.
    fn infix_then_break(&mut self, token: Token) {
        self.style.space();
        self.token(token);
        self.style.break_point();
    }

    /// An infix token that may start a line.
    fn break_then_infix(&mut self, token: Token) {
        self.style.break_point();
        self.token_then_space(token);
    }

    fn path(&mut self, path: Path, role: Role, referent: Option<Referent>, span: Option<Span>) {
        let program = self.program;
        let qualifier = path.qualifier.map(|module| &program[module]);
        self.style.name(Name { qualifier, text: &program[path.name], role, referent, span });
    }

    fn ident(&mut self, ident: Ident, role: Role, referent: Option<Referent>) {
        self.path(Path { qualifier: None, name: ident.symbol }, role, referent, Some(ident.span));
    }

    fn group(&mut self, group: Group, span: Option<Span>, contents: impl FnOnce(&mut Self)) {
        self.style.open(group, span);
        contents(self);
        self.style.close(group, span);
    }

    fn enclosed(&mut self, open: Token, close: Token, contents: impl FnOnce(&mut Self)) {
        self.token(open);
        contents(self);
        self.token(close);
    }

    fn parenthesised_if(&mut self, needed: bool, contents: impl FnOnce(&mut Self)) {
        if needed {
            self.enclosed(Token::OpenParen, Token::CloseParen, contents);
        } else {
            contents(self);
        }
    }

    /// Prints each item, telling `print` whether a comma follows it.
    fn comma_separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T, bool),
    ) {
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next() {
            let before_comma = items.peek().is_some();
            print(self, item, before_comma);
            if before_comma {
                self.token(Token::Comma);
                self.style.break_point();
            }
        }
    }
}
