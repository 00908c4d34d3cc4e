//! The statements of a head, and types as they are written.

use la_arena::Idx;

use crate::{Binder, DocId, ExprId, Ident, Path, Span, VarId};

pub type DeclId = Idx<Decl>;
pub type TypeExprId = Idx<TypeExpr>;

#[derive(Clone, Debug)]
pub struct Decl {
    /// For an action, its label.
    pub name: Ident,
    pub kind: DeclKind,
    /// Includes the final dot.
    pub span: Span,
    pub doc: Option<DocId>,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    Domain,
    Alias { ty: TypeExprId },
    Rule { contexts: Box<[Ident]>, signature: Box<[Binder]>, result: TypeExprId },
    Closure { signature: Box<[Binder]>, result: TypeExprId, target: Ident },
    Action { contexts: Box<[Ident]>, signature: Box<[Binder]> },
}

impl Decl {
    /// Parameters and guards in the order written.
    pub fn signature(&self) -> &[Binder] {
        match &self.kind {
            DeclKind::Domain | DeclKind::Alias { .. } => &[],
            DeclKind::Rule { signature, .. }
            | DeclKind::Closure { signature, .. }
            | DeclKind::Action { signature, .. } => signature,
        }
    }

    pub fn params(&self) -> impl Iterator<Item = VarId> + Clone + '_ {
        self.signature().iter().filter_map(Binder::param)
    }

    pub fn guards(&self) -> impl Iterator<Item = ExprId> + Clone + '_ {
        self.signature().iter().filter_map(Binder::expr)
    }

    /// The written return type of a rule or closure.
    pub fn result(&self) -> Option<TypeExprId> {
        match self.kind {
            DeclKind::Rule { result, .. } | DeclKind::Closure { result, .. } => Some(result),
            DeclKind::Domain | DeclKind::Alias { .. } | DeclKind::Action { .. } => None,
        }
    }

    pub fn is_action(&self) -> bool {
        matches!(self.kind, DeclKind::Action { .. })
    }
}

/// A type as written, with its aliases and qualifiers.
#[derive(Clone, Debug)]
pub struct TypeExpr {
    pub kind: TypeExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeExprKind {
    /// Stands in for text that did not parse.
    Missing,
    Name(Path),
    List(TypeExprId),
    Product(Box<[TypeExprId]>),
    Sum(Box<[TypeExprId]>),
}
