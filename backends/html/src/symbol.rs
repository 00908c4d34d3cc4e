//! Mathematical notation for tokens.

use pant_ir::print::Token;
use pant_ir::{BinaryOp, Combiner, UnaryOp};

pub fn symbol(token: Token) -> &'static str {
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
        Token::MapsTo => "↦",
        Token::ActionArrow => "↝",
        Token::Prime => "′",
        _ => token.text(),
    }
}
