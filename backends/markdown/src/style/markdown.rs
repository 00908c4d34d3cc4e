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

    pub fn into_text(self) -> String {
        self.text
    }

    fn escape(&mut self, text: &str) {
        for character in text.chars() {
            if matches!(character, '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&') {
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
        let (open, close) = match self.faces.of(name) {
            Face::Type => ("`", "`"),
            Face::Context => ("**`", "`**"),
            Face::Rule => ("**", "**"),
            Face::Variable => ("*", "*"),
        };
        self.text.extend([open, name.text, close]);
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
