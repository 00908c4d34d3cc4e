//! Expressions and the variables that they bind.

use la_arena::Idx;

use crate::{Ident, Path, Symbol, TypeExprId};

pub type ExprId = Idx<Expr>;
pub type VarId = Idx<Var>;

/// Children are allocated before their parents, so a child's id is always the smaller.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// Stands in for text that did not parse.
    Missing,
    Bool(bool),
    /// Decimal digits without leading zeros.
    Nat(Symbol),
    /// The shortest exact decimal with a digit on each side of its point.
    Real(Symbol),
    /// The text with its escapes decoded.
    String(Symbol),
    /// A variable or rule.
    Name(Path),
    Primed(Symbol),
    /// A domain or alias, used as the list of its values.
    TypeName(Path),
    Apply {
        head: ExprId,
        args: Box<[ExprId]>,
    },
    /// `rule` is a [`Expr::Name`].
    Override {
        rule: ExprId,
        mappings: Box<[Mapping]>,
    },
    Tuple(Box<[ExprId]>),
    /// `index` counts from 1.
    Project {
        tuple: ExprId,
        index: u32,
    },
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Quantified {
        quantifier: Quantifier,
        binders: Box<[Binder]>,
        body: ExprId,
    },
    Cond(Box<[Arm]>),
}

impl Expr {
    /// Calls `visit` on each direct child, in source order.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        match self {
            Expr::Missing
            | Expr::Bool(_)
            | Expr::Nat(_)
            | Expr::Real(_)
            | Expr::String(_)
            | Expr::Name(_)
            | Expr::Primed(_)
            | Expr::TypeName(_) => {}
            Expr::Apply { head, args } => {
                visit(*head);
                args.iter().copied().for_each(visit);
            }
            Expr::Override { rule, mappings } => {
                visit(*rule);
                mappings.iter().flat_map(|mapping| [mapping.key, mapping.value]).for_each(visit);
            }
            Expr::Tuple(parts) => parts.iter().copied().for_each(visit),
            Expr::Project { tuple: operand, .. } | Expr::Unary(_, operand) => visit(*operand),
            Expr::Binary(_, left, right) => [*left, *right].into_iter().for_each(visit),
            Expr::Quantified { binders, body, .. } => {
                binders.iter().filter_map(Binder::expr).chain([*body]).for_each(visit);
            }
            Expr::Cond(arms) => {
                arms.iter().flat_map(|arm| [arm.test, arm.consequence]).for_each(visit);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mapping {
    pub key: ExprId,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arm {
    pub test: ExprId,
    pub consequence: ExprId,
}

/// A parameter or quantified variable. Uses refer to it by id, never by name.
#[derive(Clone, Debug)]
pub struct Var {
    pub name: Ident,
    /// Absent for `x in xs`.
    pub annotation: Option<TypeExprId>,
}

/// One item of a signature or of a quantifier's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    /// `x: T`
    Param(VarId),
    /// `x in xs`, in quantifiers only. It binds `x`, unless [`Facts::filters`] has it.
    ///
    /// [`Facts::filters`]: crate::Facts::filters
    Member {
        var: VarId,
        list: ExprId,
    },
    Guard(ExprId),
}

impl Binder {
    pub fn param(&self) -> Option<VarId> {
        match *self {
            Binder::Param(var) => Some(var),
            Binder::Member { .. } | Binder::Guard(_) => None,
        }
    }

    /// The variable of a parameter or of an `in` item.
    pub fn var(&self) -> Option<VarId> {
        match *self {
            Binder::Param(var) | Binder::Member { var, .. } => Some(var),
            Binder::Guard(_) => None,
        }
    }

    pub fn expr(&self) -> Option<ExprId> {
        match *self {
            Binder::Param(_) => None,
            Binder::Member { list: expr, .. } | Binder::Guard(expr) => Some(expr),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum UnaryOp {
    Not,
    Negate,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum BinaryOp {
    And,
    Or,
    Implies,
    Iff,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    In,
    Subset,
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Quantifier {
    All,
    Some,
    Each,
    /// `COMBINER over each`
    Over(Combiner),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Combiner {
    Add,
    Multiply,
    And,
    Or,
    Min,
    Max,
}
