//! Source text on one line.

use super::{Literal, Name, Style, Token};
use crate::Span;

/// Collects text that parses back to the tree that was printed.
#[derive(Clone, Debug, Default)]
pub struct SourceStyle {
    text: String,
}

impl SourceStyle {
    pub fn into_text(self) -> String {
        self.text
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Starts again, keeping the buffer.
    pub fn clear(&mut self) {
        self.text.clear();
    }
}

impl Style for SourceStyle {
    fn token(&mut self, token: Token, _: Option<Span>) {
        self.text.push_str(token.text());
    }

    fn name(&mut self, name: Name<'_>) {
        if let Some(module) = name.qualifier {
            self.text.extend([module, "::"]);
        }
        self.text.push_str(name.text);
    }

    fn literal(&mut self, literal: Literal<'_>, _: Option<Span>) {
        match literal {
            Literal::Bool(value) => self.text.push_str(if value { "true" } else { "false" }),
            Literal::Number(text) | Literal::Label(text) => self.text.push_str(text),
            Literal::String(text) => self.text.push_str(&quoted(text)),
            Literal::Projection(index) => self.text.push_str(&format!(".{index}")),
        }
    }

    fn space(&mut self) {
        self.text.push(' ');
    }
}

/// The string literal that denotes `text`.
pub fn quoted(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            '\t' => literal.push_str("\\t"),
            '\r' => literal.push_str("\\r"),
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}
