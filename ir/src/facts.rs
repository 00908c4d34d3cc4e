//! What the frontend has worked out about the syntax.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use crate::{ContextId, DeclId, ExprId, ModuleId, Span, TypeExprId, TypeId, VarId};

/// Side tables. Each is complete once a module reaches the [`Stage`](crate::Stage) it is under.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    // Parsed.
    /// An expression's span leaves out the parentheses around it.
    pub spans: ArenaMap<ExprId, Span>,

    // Resolved.
    pub written_types: ArenaMap<TypeExprId, TypeId>,
    /// The domain or alias that a written name refers to; built-in types have none.
    pub type_decls: ArenaMap<TypeExprId, DeclId>,
    /// The type that a domain or alias names, or that a rule or closure has when it stands bare.
    pub decl_types: ArenaMap<DeclId, TypeId>,
    pub closure_targets: FxHashMap<DeclId, DeclId>,
    pub action_contexts: FxHashMap<DeclId, Box<[ContextId]>>,
    /// The rules of each context, with all their overloads.
    pub context_members: ArenaMap<ContextId, Vec<DeclId>>,
    /// The types, rules and closures that a module can use unqualified, imported ones included.
    pub exports: ArenaMap<ModuleId, Vec<DeclId>>,

    // Typed. A module that is only resolved has the entries that its errors left possible.
    pub types: ArenaMap<ExprId, TypeId>,
    pub var_types: ArenaMap<VarId, TypeId>,
    /// For each name, primed name and type name.
    pub referents: ArenaMap<ExprId, Referent>,
    pub applications: ArenaMap<ExprId, Application>,
    /// The `x in xs` items that test an existing `x` instead of binding a new one.
    pub filters: FxHashMap<VarId, Referent>,
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Var(VarId),
    /// A rule or closure.
    Rule(DeclId),
    /// A domain or alias.
    Type(DeclId),
}

/// What juxtaposition means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Application {
    Call,
    /// The element at a position of a list.
    Index,
    /// The position of an element in a list.
    Search,
}
