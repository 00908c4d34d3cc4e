//! What is needed to write a node as a specification would.

use pant_model::Comparison;

/// How tightly a piece of text binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Quantifier,
    Iff,
    Implies,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Application,
    Atom,
}

impl Level {
    /// Text of this level, in a place that takes only `least` or tighter.
    pub fn within(self, least: Level, text: String) -> String {
        if self < least { format!("({text})") } else { text }
    }
}

pub fn operator(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => " = ",
        Comparison::Iff => " <-> ",
        Comparison::NotEqual => " ~= ",
        Comparison::Less => " < ",
        Comparison::LessEqual => " <= ",
        Comparison::Greater => " > ",
        Comparison::GreaterEqual => " >= ",
        Comparison::In => " in ",
        Comparison::Subset => " subset ",
    }
}
