//! The intermediate representation that the frontend builds and every backend reads.
//!
//! A [`Program`] holds syntax in arenas, and what later passes learn about it in side tables
//! ([`Facts`]). This crate neither parses nor does I/O.

mod backend;
mod decl;
mod diagnostic;
mod expr;
mod facts;
mod module;
mod names;
pub mod print;
mod program;
mod source;
mod spelling;
mod types;
pub mod verify;

pub use backend::{
    Backend, Console, Info, OptionInfo, Options, OutputFile, Request, Response, Stage, Status,
    Template, Transcript,
};
pub use decl::{Decl, DeclId, DeclKind, TypeExpr, TypeExprId, TypeExprKind};
pub use diagnostic::{Diagnostic, Severity, counted};
pub use expr::{
    Arm, BinaryOp, Binder, Combiner, Expr, ExprId, Mapping, Quantifier, UnaryOp, Var, VarId,
};
pub use facts::{Application, Facts, Referent};
pub use module::{
    Chapter, Comment, CommentKind, Context, ContextId, Doc, DocId, Header, Import, Markers, Module,
    ModuleId, Prop, PropId,
};
pub use names::{Ident, Names, Path, Symbol};
pub use program::Program;
pub use source::{Location, Position, Source, Span};
pub use spelling::{Speller, did_you_mean};
pub use types::{Type, TypeId, Types};
pub use verify::{Malformation, verify};

/// The stack that a thread needs to recurse over the deepest tree that the frontend accepts.
/// It is only reserved: pages that a run does not reach cost nothing.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 3 << 29 } else { 1 << 30 };

/// The most stack that any pass takes for one level of a tree. The largest frames measured are
/// 670 bytes with optimisation, and 5,900 without.
pub const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 7_000 } else { 800 };
