//! The pieces of a text, for tools that must work where it does not parse.

use std::ops::Range;

use pant_ir::{CommentKind, ModuleId};

use super::lexer::Lexer;
use super::token::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    Keyword,
    UpperName,
    LowerName,
    Number,
    String,
    Label,
    Comment,
    Doc,
    Operator,
    Punctuation,
}

/// Every token and comment, in order.
pub fn lexemes(text: &str) -> Vec<(Lexeme, Range<usize>)> {
    use TokenKind::*;
    let (tokens, trivia) = Lexer::new(text, ModuleId::from_raw(0.into())).finish();
    let tokens = tokens.into_iter().filter(|token| token.start < token.end).map(|token| {
        let lexeme = match token.kind {
            Upper => Lexeme::UpperName,
            Lower => Lexeme::LowerName,
            Nat | Real | Projection => Lexeme::Number,
            String => Lexeme::String,
            Label => Lexeme::Label,
            Dot | Comma | Colon | DoubleColon | Invalid | OpenParen | CloseParen | OpenBracket
            | CloseBracket | OpenBrace | CloseBrace => Lexeme::Punctuation,
            _ if TokenKind::keyword(&text[token.range()]).is_some() => Lexeme::Keyword,
            _ => Lexeme::Operator,
        };
        (lexeme, token.range())
    });
    let comments = trivia.comments.into_iter().map(|comment| match comment.kind {
        CommentKind::Line => (Lexeme::Comment, comment.span.range()),
        CommentKind::Doc => (Lexeme::Doc, comment.span.range()),
    });
    itertools::merge_join_by(tokens, comments, |a, b| a.1.start < b.1.start)
        .map(|it| it.into_inner())
        .collect()
}
