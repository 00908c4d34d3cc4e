//! What the verifier reports.

use std::fmt::{self, Display, Formatter};

use crate::{ContextId, DeclId, DocId, ExprId, ModuleId, PropId, TypeExprId, VarId};

/// A broken promise: a bug in whatever built the program, never a mistake in a specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformation {
    pub node: IrNode,
    pub problem: Problem,
}

/// An id into any of a program's arenas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IrNode {
    Module(ModuleId),
    Context(ContextId),
    Decl(DeclId),
    Prop(PropId),
    Expr(ExprId),
    Var(VarId),
    TypeExpr(TypeExprId),
    Doc(DocId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The id is past the end of its arena.
    Dangling,
    /// The node has two parents, or is its own ancestor.
    Shared,
    /// The node stands in for text that did not parse.
    Unparsed,
    UnknownSymbol,
    /// A span is not a range of characters inside the node's parent.
    BadSpan,
    /// The node has a shape that the language rules out, as described.
    Malformed(&'static str),
    /// The named table has no entry for the node.
    MissingFact(&'static str),
    /// The named table's entry for the node dangles, or contradicts the syntax or another fact.
    WrongFact(&'static str),
    /// The node uses a variable that is not bound where it stands.
    OutOfScope,
}

impl Display for Malformation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.node, self.problem)
    }
}

impl std::error::Error for Malformation {}

impl Display for IrNode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (kind, index) = match *self {
            IrNode::Module(id) => ("module", id.into_raw()),
            IrNode::Context(id) => ("context", id.into_raw()),
            IrNode::Decl(id) => ("declaration", id.into_raw()),
            IrNode::Prop(id) => ("proposition", id.into_raw()),
            IrNode::Expr(id) => ("expression", id.into_raw()),
            IrNode::Var(id) => ("variable", id.into_raw()),
            IrNode::TypeExpr(id) => ("written type", id.into_raw()),
            IrNode::Doc(id) => ("doc", id.into_raw()),
        };
        write!(f, "{kind} {index}")
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Problem::Dangling => f.write_str("does not exist"),
            Problem::Shared => f.write_str("occurs twice in the tree"),
            Problem::Unparsed => f.write_str("stands in for text that did not parse"),
            Problem::UnknownSymbol => f.write_str("uses a symbol that is not interned"),
            Problem::BadSpan => f.write_str("has a span that is out of place"),
            Problem::Malformed(flaw) => write!(f, "has {flaw}"),
            Problem::MissingFact(table) => write!(f, "has no entry in `{table}`"),
            Problem::WrongFact(table) => write!(f, "has a wrong entry in `{table}`"),
            Problem::OutOfScope => f.write_str("uses a variable outside its scope"),
        }
    }
}
