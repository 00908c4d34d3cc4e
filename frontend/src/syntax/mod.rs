//! From text to the syntax arenas.

mod cursor;
mod decl;
mod document;
mod expr;
mod hints;
mod lexemes;
mod lexer;
mod literal;
mod recovery;
mod token;

use pant_ir::{Diagnostic, ExprId, Module, ModuleId, Program, Source, Span};

use self::cursor::Parser;
use self::lexer::Lexer;
use self::token::TokenKind;
use crate::code::Code;
use crate::damage::Damage;
use crate::limits;

pub(crate) use self::hints::{DOC_IN_EXPRESSION, MISSING_DOT, foreign_word};
pub use self::lexemes::{Lexeme, lexemes};
pub use self::token::KEYWORDS;

/// Fills in the empty `module`. Returns its errors in source order, and what they cost.
pub(crate) fn parse(
    program: &mut Program,
    module: ModuleId,
    source: Source,
) -> (Vec<Diagnostic>, Damage) {
    if source.text().len() > limits::FILE_SIZE {
        program.modules[module].source = source;
        let message = format!("the document is larger than {} bytes", limits::FILE_SIZE);
        let error = Code::LimitExceeded.error(Span { module, start: 0, end: 0 }, message);
        return (vec![error], Damage { lost_import: true, ..Damage::default() });
    }
    let (tokens, trivia) = Lexer::new(source.text(), module).finish();
    let mut parser = Parser::new(program, module, source.text(), tokens, trivia.docs);
    let document = parser.document();
    let Parser { mut errors, damage, .. } = parser;
    errors.extend(trivia.errors);
    errors.sort_by_key(|error| error.span);
    program.modules[module] = Module { source, comments: trivia.comments, ..document };
    (errors, damage)
}

/// Parses a lone expression. The empty `module` only holds its text.
pub(crate) fn parse_term(
    program: &mut Program,
    module: ModuleId,
    source: Source,
) -> Result<ExprId, Vec<Diagnostic>> {
    let (tokens, trivia) = Lexer::new(source.text(), module).finish();
    let mut parser = Parser::new(program, module, source.text(), tokens, trivia.docs);
    let term = parser.lone_expr().map_err(|failure| parser.report(failure, None));
    let errors = [parser.errors, trivia.errors].concat();
    program.modules[module].source = source;
    term.ok().filter(|_| errors.is_empty()).ok_or(errors)
}

/// The name in a document's `module` header. The rest of the text is not read.
pub fn module_name(text: &str) -> Option<&str> {
    let mut lexer = Lexer::new(text, ModuleId::from_raw(0.into()));
    let mut next = |kind| Some(lexer.next_token()).filter(|token| token.kind == kind);
    next(TokenKind::Module)?;
    let name = next(TokenKind::Upper)?;
    next(TokenKind::Dot)?;
    text.get(name.range())
}
