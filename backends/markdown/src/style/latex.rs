//! Mathematical notation as LaTeX, for math mode with `amssymb`.

use pant_ir::print::{Conventions, Literal, Name, Style, Token, quoted};
use pant_ir::{BinaryOp, Combiner, Span, UnaryOp};

use super::{Face, Faces};

pub struct LatexStyle<'a, 'p> {
    faces: &'a Faces<'p>,
    text: String,
    space_is_due: bool,
    follows_operator: bool,
}

impl<'a, 'p> LatexStyle<'a, 'p> {
    pub fn new(faces: &'a Faces<'p>) -> Self {
        Self { faces, text: String::new(), space_is_due: false, follows_operator: false }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Math mode spaces operators by itself, and ignores a plain space anywhere else.
    fn write(&mut self, text: &str, is_operator: bool) {
        if std::mem::take(&mut self.space_is_due) {
            self.text.push_str(if is_operator || self.follows_operator { " " } else { r"\ " });
        }
        self.follows_operator = is_operator;
        self.text.push_str(text);
    }

    fn write_text(&mut self, command: &str, text: &str) {
        self.write(command, false);
        self.text.push('{');
        for character in text.chars() {
            match character {
                '#' | '$' | '%' | '&' | '_' | '{' | '}' => self.text.extend(['\\', character]),
                '\\' => self.text.push_str(r"\textbackslash{}"),
                '^' => self.text.push_str(r"\textasciicircum{}"),
                '~' => self.text.push_str(r"\textasciitilde{}"),
                '<' => self.text.push_str(r"\textless{}"),
                '>' => self.text.push_str(r"\textgreater{}"),
                '|' => self.text.push_str(r"\textbar{}"),
                // Two hyphens would join into a dash.
                '-' if self.text.ends_with('-') => self.text.push_str("{}-"),
                _ => self.text.push(character),
            }
        }
        self.text.push('}');
    }
}

impl Style for LatexStyle<'_, '_> {
    const CONVENTIONS: Conventions = Conventions::NOTATION;

    fn token(&mut self, token: Token, _: Option<Span>) {
        self.write(symbol(token), is_operator(token));
    }

    fn name(&mut self, name: Name<'_>) {
        if let Some(module) = name.qualifier {
            self.write_text(r"\textsf", module);
            self.text.push_str("{::}");
        }
        let command = match self.faces.of(name) {
            Face::Type => r"\textsf",
            Face::Context => r"\texttt",
            Face::Rule => r"\textbf",
            Face::Variable => r"\textit",
        };
        self.write_text(command, name.text);
    }

    fn literal(&mut self, literal: Literal<'_>, _: Option<Span>) {
        match literal {
            Literal::Bool(value) => self.write_text(r"\text", &value.to_string()),
            Literal::Number(digits) => self.write(digits, false),
            Literal::String(text) => self.write_text(r"\texttt", &quoted(text)),
            Literal::Label(text) => self.write_text(r"\text", text),
            Literal::Projection(index) => self.write(&format!(".{index}"), false),
        }
    }

    fn space(&mut self) {
        self.space_is_due = true;
    }
}

fn is_operator(token: Token) -> bool {
    use Token::*;
    matches!(
        token,
        Binary(_) | Product | Sum | Defines | FatArrow | ActionArrow | MapsTo | Bar | Colon
    )
}

fn symbol(token: Token) -> &'static str {
    match token {
        Token::All => r"\forall",
        Token::Some => r"\exists",
        Token::Unary(UnaryOp::Not) => r"\lnot ",
        Token::Unary(UnaryOp::Count) => r"\#",
        Token::Binary(BinaryOp::And) => r"\land",
        Token::Binary(BinaryOp::Or) => r"\lor",
        Token::Binary(BinaryOp::Implies) => r"\rightarrow",
        Token::Binary(BinaryOp::Iff) => r"\leftrightarrow",
        Token::Binary(BinaryOp::NotEqual) => r"\neq",
        Token::Binary(BinaryOp::LessEqual) => r"\leq",
        Token::Binary(BinaryOp::GreaterEqual) => r"\geq",
        Token::Binary(BinaryOp::In) => r"\in",
        Token::Binary(BinaryOp::Subset) => r"\subseteq",
        Token::Binary(BinaryOp::Multiply) => r"\cdot",
        Token::Combiner(Combiner::Add) => r"\sum",
        Token::Combiner(Combiner::Multiply) => r"\prod",
        Token::Combiner(Combiner::And) => r"\bigwedge",
        Token::Combiner(Combiner::Or) => r"\bigvee",
        Token::Combiner(Combiner::Min) => r"\min",
        Token::Combiner(Combiner::Max) => r"\max",
        Token::Each => r"\text{each}",
        Token::Over => r"\text{over}",
        Token::Cond => r"\text{cond}",
        Token::Initially => r"\text{initially}",
        Token::Closure => r"\text{closure}",
        Token::Product => r"\times",
        Token::Bar => r"\bullet",
        Token::FatArrow => r"\Rightarrow",
        Token::ActionArrow => r"\leadsto",
        Token::MapsTo => r"\mapsto",
        Token::OpenBrace => r"\{",
        Token::CloseBrace => r"\}",
        _ => token.text(),
    }
}
