//! Mathematical notation as inline Markdown.

use pant_ir::Span;
use pant_ir::print::{Conventions, Literal, Name, SourceStyle, Style, Token, quoted};

use super::{Face, Faces};

pub struct MarkdownStyle<'a, 'p> {
    faces: &'a Faces<'p>,
    text: String,
}

impl<'a, 'p> MarkdownStyle<'a, 'p> {
    pub fn new(faces: &'a Faces<'p>) -> Self {
        Self { faces, text: String::new() }
    }

    /// The text may start a line, so it must not start like a heading, a list or a rule.
    pub fn into_text(mut self) -> String {
        let digits = self.text.bytes().take_while(u8::is_ascii_digit).count();
        let starts_block = match self.text.as_bytes()[digits..] {
            [b'.' | b')'] | [b'.' | b')', b' ' | b'\t', ..] => digits > 0,
            [b'#' | b'>' | b'=', ..] | [b'+' | b'-'] => digits == 0,
            [b'+' | b'-', b' ' | b'\t' | b'-', ..] => digits == 0,
            _ => false,
        };
        if starts_block {
            self.text.insert(digits, '\\');
        }
        self.text
    }

    /// Writes a label or a string, on one line.
    fn escape(&mut self, text: &str) {
        for character in text.chars() {
            if "\\`*_[]<&~|$#".contains(character) {
                self.text.push('\\');
            }
            self.text.push(if matches!(character, '\n' | '\r') { ' ' } else { character });
        }
    }

    /// An underscore is markup unless it has a letter or a digit on each side.
    fn escape_name(&mut self, name: &str) {
        let is_word = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        for (at, character) in name.char_indices() {
            if character == '_' && !(is_word(at.wrapping_sub(1)) && is_word(at + 1)) {
                self.text.push('\\');
            }
            self.text.push(character);
        }
    }
}

impl Style for MarkdownStyle<'_, '_> {
    const CONVENTIONS: Conventions = Conventions::NOTATION;

    fn token(&mut self, token: Token, _: Option<Span>) {
        self.text.push_str(token.notation());
    }

    fn name(&mut self, name: Name<'_>) {
        if let Some(module) = name.qualifier {
            self.text.extend(["`", module, "`::"]);
        }
        let emphasis = match self.faces.of(name) {
            Face::Type => return self.text.extend(["`", name.text, "`"]),
            Face::Context => return self.text.extend(["**`", name.text, "`**"]),
            Face::Rule => "**",
            Face::Variable => "*",
        };
        self.text.push_str(emphasis);
        self.escape_name(name.text);
        self.text.push_str(emphasis);
    }

    fn literal(&mut self, literal: Literal<'_>, span: Option<Span>) {
        match literal {
            Literal::Label(text) => self.escape(text),
            Literal::String(text) => self.escape(&quoted(text)),
            Literal::Bool(_) | Literal::Number(_) | Literal::Projection(_) => {
                let mut source = SourceStyle::default();
                source.literal(literal, span);
                self.text.push_str(&source.into_text());
            }
        }
    }

    fn space(&mut self) {
        self.text.push(' ');
    }
}
