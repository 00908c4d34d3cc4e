//! How tightly each form binds, and the two places where that alone does not keep the tree.

use crate::{BinaryOp, Expr, ExprId, Path, Program, UnaryOp};

/// From loosest to tightest. An expression is parenthesised where a tighter one is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    /// Quantifiers and `cond`, which take all that they can to their right.
    Open,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Term,
    Prefix,
    Application,
    Simple,
}

impl Precedence {
    pub(super) fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Quantified { .. } | Expr::Cond(_) => Self::Open,
            Expr::Binary(op, ..) => Fixity::of(*op).own,
            Expr::Unary(UnaryOp::Not, _) => Self::Not,
            Expr::Unary(UnaryOp::Negate | UnaryOp::Count, _) => Self::Prefix,
            Expr::Apply { .. } => Self::Application,
            Expr::Missing
            | Expr::Bool(_)
            | Expr::Nat(_)
            | Expr::Real(_)
            | Expr::String(_)
            | Expr::Name(_)
            | Expr::Primed(_)
            | Expr::TypeName(_)
            | Expr::Override { .. }
            | Expr::Tuple(_)
            | Expr::Project { .. } => Self::Simple,
        }
    }
}

/// The precedence of an infix operator, and the loosest that may stand bare on each side of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fixity {
    pub left: Precedence,
    pub own: Precedence,
    pub right: Precedence,
}

impl Fixity {
    pub(super) fn of(op: BinaryOp) -> Self {
        use Precedence::*;
        let (left, own, right) = match op {
            BinaryOp::Iff => (Implies, Iff, Implies),
            BinaryOp::Implies => (Or, Implies, Implies),
            BinaryOp::Or => (Or, Or, And),
            BinaryOp::And => (And, And, Not),
            BinaryOp::Equal
            | BinaryOp::NotEqual
            | BinaryOp::Less
            | BinaryOp::Greater
            | BinaryOp::LessEqual
            | BinaryOp::GreaterEqual
            | BinaryOp::In
            | BinaryOp::Subset => (Sum, Comparison, Sum),
            BinaryOp::Add | BinaryOp::Subtract => (Sum, Sum, Term),
            BinaryOp::Multiply | BinaryOp::Divide => (Term, Term, Prefix),
        };
        Self { left, own, right }
    }
}

/// Whether a comma after the bare expression would start another arm of a `cond`.
pub(super) fn ends_in_cond(program: &Program, mut expr: ExprId) -> bool {
    while let Expr::Quantified { body, .. } = program[expr] {
        expr = body;
    }
    matches!(program[expr], Expr::Cond(_))
}

/// Whether the bare guard would start with `x in`, which a quantifier reads as a binding.
pub(super) fn starts_like_binding(program: &Program, mut guard: ExprId) -> bool {
    while let Expr::Binary(BinaryOp::And, left, _) = program[guard] {
        guard = left;
    }
    matches!(
        program[guard],
        Expr::Binary(BinaryOp::In, element, _)
            if matches!(program[element], Expr::Name(Path { qualifier: None, .. }))
    )
}
