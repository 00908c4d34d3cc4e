//! Keywords, operators and punctuation.

use crate::{BinaryOp, Combiner, UnaryOp};

/// A token with a fixed spelling. Tokens that are spelt alike but mean different things are kept
/// apart, since a style may give each its own symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Combiner(Combiner),
    All,
    Some,
    Each,
    Over,
    Cond,
    Initially,
    Closure,
    /// The `*` of a type.
    Product,
    /// The `+` of a type.
    Sum,
    /// The `=` of an alias or closure.
    Defines,
    FatArrow,
    ActionArrow,
    MapsTo,
    Bar,
    At,
    Prime,
    Colon,
    Comma,
    Dot,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    /// Stands in for text that did not parse.
    Missing,
}

impl Token {
    /// The token in mathematical notation.
    pub fn notation(self) -> &'static str {
        match self {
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
            Token::Bar => "·",
            Token::Product
            | Token::Binary(BinaryOp::Multiply)
            | Token::Combiner(Combiner::Multiply) => "×",
            Token::FatArrow => "⇒",
            Token::MapsTo => "↦",
            Token::ActionArrow => "↝",
            Token::Prime => "′",
            _ => self.text(),
        }
    }

    /// The spelling in source text.
    pub fn text(self) -> &'static str {
        match self {
            Token::Unary(op) => op.text(),
            Token::Binary(op) => op.text(),
            Token::Combiner(combiner) => combiner.text(),
            Token::All => "all",
            Token::Some => "some",
            Token::Each => "each",
            Token::Over => "over",
            Token::Cond => "cond",
            Token::Initially => "initially",
            Token::Closure => "closure",
            Token::Product => "*",
            Token::Sum => "+",
            Token::Defines => "=",
            Token::FatArrow => "=>",
            Token::ActionArrow => "~>",
            Token::MapsTo => "|->",
            Token::Bar => "|",
            Token::At => "@",
            Token::Prime => "'",
            Token::Colon => ":",
            Token::Comma => ",",
            Token::Dot => ".",
            Token::OpenParen => "(",
            Token::CloseParen => ")",
            Token::OpenBracket => "[",
            Token::CloseBracket => "]",
            Token::OpenBrace => "{",
            Token::CloseBrace => "}",
            Token::Missing => "?",
        }
    }
}

impl UnaryOp {
    /// The spelling in source text.
    pub fn text(self) -> &'static str {
        match self {
            UnaryOp::Not => "~",
            UnaryOp::Negate => "-",
            UnaryOp::Count => "#",
        }
    }
}

impl BinaryOp {
    /// The spelling in source text.
    pub fn text(self) -> &'static str {
        match self {
            BinaryOp::And => "and",
            BinaryOp::Or => "or",
            BinaryOp::Implies => "->",
            BinaryOp::Iff => "<->",
            BinaryOp::Equal => "=",
            BinaryOp::NotEqual => "~=",
            BinaryOp::Less => "<",
            BinaryOp::Greater => ">",
            BinaryOp::LessEqual => "<=",
            BinaryOp::GreaterEqual => ">=",
            BinaryOp::In => "in",
            BinaryOp::Subset => "subset",
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
        }
    }
}

impl Combiner {
    /// The spelling in source text.
    pub fn text(self) -> &'static str {
        match self {
            Combiner::Add => "+",
            Combiner::Multiply => "*",
            Combiner::And => "and",
            Combiner::Or => "or",
            Combiner::Min => "min",
            Combiner::Max => "max",
        }
    }
}
