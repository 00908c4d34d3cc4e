//! The part of lexing that depends on context: labels, strings, comments and docs.

use std::mem;
use std::ops::Range;

use logos::Logos;
use pant_ir::{Comment, CommentKind, Diagnostic, Doc, ModuleId, Span};

use super::hints;
use super::token::{SourceToken, TokenKind};
use crate::code::Code;

/// Everything that the lexer finds besides tokens.
#[derive(Default)]
pub(super) struct Trivia {
    pub comments: Vec<Comment>,
    pub docs: Vec<AttachedDoc>,
    pub errors: Vec<Diagnostic>,
}

pub(super) struct AttachedDoc {
    /// Where the token after the doc starts.
    pub before: u32,
    /// Absent once a statement has claimed it.
    pub doc: Option<Doc>,
}

pub(super) struct Lexer<'a> {
    raw: logos::Lexer<'a, TokenKind>,
    module: ModuleId,
    trivia: Trivia,
    /// The doc that awaits the next token.
    paragraphs: Vec<String>,
    line_is_empty: bool,
    blank_since_doc: bool,
    label_is_next: bool,
    /// Saves searching the rest of the text again after an unterminated string.
    out_of_quotes: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, module: ModuleId) -> Self {
        Self {
            raw: TokenKind::lexer(text),
            module,
            trivia: Trivia::default(),
            paragraphs: Vec::new(),
            line_is_empty: true,
            blank_since_doc: false,
            label_is_next: false,
            out_of_quotes: false,
        }
    }

    /// All the tokens, of which the last is [`TokenKind::End`].
    pub fn finish(mut self) -> (Vec<SourceToken>, Trivia) {
        let mut tokens = Vec::new();
        loop {
            let token = self.next_token();
            tokens.push(token);
            if token.kind == TokenKind::End {
                return (tokens, self.trivia);
            }
        }
    }

    pub fn next_token(&mut self) -> SourceToken {
        if mem::take(&mut self.label_is_next) {
            return self.label();
        }
        loop {
            let Some(kind) = self.raw.next() else {
                let end = self.raw.source().len();
                return self.token(TokenKind::End, end..end);
            };
            let kind = match kind.unwrap_or(TokenKind::Invalid) {
                TokenKind::LineFeed => {
                    self.blank_since_doc |= mem::replace(&mut self.line_is_empty, true);
                    continue;
                }
                TokenKind::Comment => {
                    self.comment(CommentKind::Line);
                    continue;
                }
                TokenKind::Greater if self.line_is_empty => {
                    self.doc_line();
                    continue;
                }
                TokenKind::Lower => {
                    TokenKind::keyword(self.raw.slice()).unwrap_or(TokenKind::Lower)
                }
                TokenKind::String => self.string(),
                TokenKind::Invalid => self.bad_character(),
                kind => kind,
            };
            self.label_is_next = kind == TokenKind::ActionArrow;
            return self.token(kind, self.raw.span());
        }
    }

    fn token(&mut self, kind: TokenKind, range: Range<usize>) -> SourceToken {
        let Span { start, end, .. } = self.span(range);
        if !self.paragraphs.is_empty() {
            let paragraphs = self.paragraphs.drain(..).map(String::into_boxed_str).collect();
            let doc = Some(Doc { paragraphs, floating: self.blank_since_doc });
            self.trivia.docs.push(AttachedDoc { before: start, doc });
        }
        SourceToken { kind, starts_line: mem::take(&mut self.line_is_empty), start, end }
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { module: self.module, start: range.start as u32, end: range.end as u32 }
    }

    fn rest_of_line(&self) -> &'a str {
        let rest = self.raw.remainder();
        let line = rest.split_once('\n').map_or(rest, |(line, _)| line);
        line.trim_end_matches('\r')
    }

    /// Returns the text after the comment's marker.
    fn comment(&mut self, kind: CommentKind) -> &'a str {
        let text = self.rest_of_line();
        if let Some(at) = text.find('\r') {
            // What follows looks like a new line in some editors, and would be lost in the comment.
            let at = self.raw.span().end + at;
            let message = "a line ends with a carriage return alone";
            let error = Code::BadCharacter.error(self.span(at..at + 1), message);
            self.trivia.errors.push(error.help("save the file with LF or CRLF line endings"));
        }
        self.raw.bump(text.len());
        self.trivia.comments.push(Comment { kind, span: self.span(self.raw.span()) });
        self.line_is_empty = false;
        text
    }

    fn doc_line(&mut self) {
        let text = self.comment(CommentKind::Doc);
        let text = text.strip_prefix(' ').unwrap_or(text);
        let starts_paragraph = mem::take(&mut self.blank_since_doc);
        match self.paragraphs.last_mut() {
            Some(paragraph) if !starts_paragraph => paragraph.extend(["\n", text]),
            _ => self.paragraphs.push(text.into()),
        }
    }

    fn label(&mut self) -> SourceToken {
        let rest = self.raw.remainder();
        let ends_label = |&at: &usize| match rest.as_bytes()[at..] {
            [b'@' | b'.' | b'\n', ..] | [b'/', b'/', ..] => true,
            [b'|', ..] => starts_with_param(&rest[at + 1..]),
            _ => false,
        };
        let label = rest[..(0..rest.len()).find(ends_label).unwrap_or(rest.len())].trim_end();
        self.raw.bump(label.len());
        let end = self.raw.span().end;
        self.token(TokenKind::Label, end - label.trim_start().len()..end)
    }

    fn string(&mut self) -> TokenKind {
        if !self.out_of_quotes
            && let Some(quote) = closing_quote(self.raw.remainder())
        {
            self.raw.bump(quote + 1);
            return TokenKind::String;
        }
        self.out_of_quotes = true;
        let error =
            Code::UnterminatedString.error(self.span(self.raw.span()), "unterminated string");
        self.trivia.errors.push(error.help("close it with `\"`"));
        // The string was most likely meant to end with its line, before the statement's dot.
        self.raw.bump(self.rest_of_line().trim_end().trim_end_matches('.').len());
        TokenKind::Invalid
    }

    fn bad_character(&mut self) -> TokenKind {
        let character = self.raw.slice().chars().next().unwrap_or_default();
        if self.raw.slice().len() == character.len_utf8() {
            let rest = self.raw.remainder();
            self.raw.bump(rest.len() - rest.trim_start_matches(character).len());
        }
        let message = match character {
            '!'..='~' => format!("unexpected character `{character}`"),
            _ => format!("unexpected character `{character}` (U+{:04X})", u32::from(character)),
        };
        let error = Code::BadCharacter.error(self.span(self.raw.span()), message);
        let help = hints::ascii_spelling(character).map(|ascii| format!("write `{ascii}`"));
        self.trivia.errors.push(Diagnostic { help, ..error });
        TokenKind::Invalid
    }
}

fn starts_with_param(text: &str) -> bool {
    TokenKind::lexer(text).take(2).eq([Ok(TokenKind::Lower), Ok(TokenKind::Colon)])
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}
