//! Mathematical notation as inline Markdown.

use pant_ir::print::{Conventions, Literal, Name, SourceStyle, Style, Token, quoted};
use pant_ir::{BinaryOp, Combiner, Span, UnaryOp};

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
        self.text.push_str(symbol(token));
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

fn symbol(token: Token) -> &'static str {
    match token {
        Token::All => "∀",
        Token::Some => "∃",
        Token::Unary(UnaryOp::Not) => "¬",
        Token::Binary(BinaryOp::And) | Token::Combiner(Combiner::And) => "∧",
        Token::Binary(BinaryOp::Or) | Token::Combiner(Combiner::Or) => "∨",
        Token::Binary(BinaryOp::Implies) => "→",
        Token::Binary(BinaryOp::Iff) => "↔",
        Token::Binary(BinaryOp::NotEqual) => "≠",
        Token::Binary(BinaryOp::LessEqual) => "≤",
        Token::Binary(BinaryOp::GreaterEqual) => "≥",
        Token::Binary(BinaryOp::In) => "∈",
        Token::Binary(BinaryOp::Subset) => "⊆",
        Token::Binary(BinaryOp::Multiply) | Token::Bar => "·",
        Token::Product | Token::Combiner(Combiner::Multiply) => "×",
        Token::FatArrow => "⇒",
        Token::ActionArrow => "↝",
        Token::MapsTo => "↦",
        Token::Prime => "′",
        _ => token.text(),
    }
}
