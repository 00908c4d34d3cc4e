//! What the printer emits, and the choices that it leaves to its reader.

use super::Token;
use crate::{Referent, Span};

/// A way to render printed syntax. Everything arrives in reading order.
pub trait Style {
    const CONVENTIONS: Conventions = Conventions::SOURCE;

    /// The tree has no place for most punctuation, so most tokens have no span.
    fn token(&mut self, token: Token, span: Option<Span>);

    fn name(&mut self, name: Name<'_>);

    fn literal(&mut self, literal: Literal<'_>, span: Option<Span>);

    /// A space at which the line must not break.
    fn space(&mut self);

    /// A space that may become a line break if the innermost open group does not fit.
    fn break_point(&mut self) {
        self.space();
    }

    /// Starts a group. Groups nest, and the outer ones hold the looser operators.
    fn open(&mut self, _group: Group, _span: Option<Span>) {}

    /// Ends a group, repeating the arguments that opened it.
    fn close(&mut self, _group: Group, _span: Option<Span>) {}
}

/// The choices in which text for readers differs from text for the parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conventions {
    /// `~f x` and `#f x` instead of `~(f x)` and `#(f x)`. A negated comparison keeps its pair.
    pub bare_prefix_operands: bool,
    /// Typed parameters come before guards and `in` bindings, instead of in written order.
    pub parameters_first: bool,
    /// An `@` parts an action's label from its parameters.
    pub action_marker: bool,
}

impl Conventions {
    /// Text that parses back to the same tree.
    pub const SOURCE: Self =
        Self { bare_prefix_operands: false, parameters_first: false, action_marker: true };

    /// Mathematical notation, as in rendered documents.
    pub const NOTATION: Self =
        Self { bare_prefix_operands: true, parameters_first: true, action_marker: false };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// The module before `::`.
    pub qualifier: Option<&'a str>,
    pub text: &'a str,
    pub role: Role,
    /// Absent for contexts, built-in types and names that are not resolved.
    pub referent: Option<Referent>,
    pub span: Option<Span>,
}

/// What the syntax alone says about a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    DeclaredType,
    DeclaredRule,
    DeclaredVariable,
    /// A name in a written type.
    Type,
    /// A domain or alias used as the list of its values.
    TypeAsValue,
    /// A primed or overridden name, or the target of a closure.
    Rule,
    /// A variable or a rule.
    Value,
    Context,
}

/// Text that the author chose, with no quotes or escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal<'a> {
    Bool(bool),
    Number(&'a str),
    String(&'a str),
    /// An action's label.
    Label(&'a str),
    /// The `.2` of a projection.
    Projection(u32),
}

/// A stretch of output whose break points belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// A declaration or proposition with its final dot.
    Statement,
    /// A signature or a quantifier's list.
    Binders,
    /// A run of infix operators of one precedence, in an expression or a type.
    Operators,
    Application,
    Quantified,
    Cond,
    /// One `test => consequence` or `key |-> value`.
    Pair,
    /// The items of a tuple, an override or a list of contexts.
    Items,
}
