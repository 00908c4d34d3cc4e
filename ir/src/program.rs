//! The arenas, and the questions that backends ask of them most.

use std::ops::Index;

use la_arena::{Arena, ArenaMap};
use rustc_hash::FxHashSet;

use crate::{
    Chapter, Context, ContextId, Decl, DeclId, Doc, DocId, Expr, ExprId, Facts, Location, Module,
    ModuleId, Names, Position, Prop, PropId, Referent, Span, Symbol, Type, TypeExpr, TypeExprId,
    TypeId, Types, Var, VarId,
};

/// Some modules and everything that they import. Ids are unique across the program.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub names: Names,
    pub types: Types,
    pub modules: Arena<Module>,
    pub contexts: Arena<Context>,
    pub decls: Arena<Decl>,
    pub props: Arena<Prop>,
    pub exprs: Arena<Expr>,
    pub vars: Arena<Var>,
    pub type_exprs: Arena<TypeExpr>,
    pub docs: Arena<Doc>,
    pub facts: Facts,
}

macro_rules! index_by_id {
    ($($id:ty => $field:ident: $node:ty,)*) => {$(
        impl Index<$id> for Program {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$field[id]
            }
        }
    )*};
}

index_by_id! {
    Symbol => names: str,
    TypeId => types: Type,
    ModuleId => modules: Module,
    ContextId => contexts: Context,
    DeclId => decls: Decl,
    PropId => props: Prop,
    ExprId => exprs: Expr,
    VarId => vars: Var,
    TypeExprId => type_exprs: TypeExpr,
    DocId => docs: Doc,
}

impl Program {
    pub fn span(&self, expr: ExprId) -> Span {
        self.facts.spans[expr]
    }

    pub fn type_of(&self, expr: ExprId) -> TypeId {
        self.facts.types.get(expr).copied().unwrap_or(TypeId::ERROR)
    }

    pub fn var_type(&self, var: VarId) -> TypeId {
        self.facts.var_types.get(var).copied().unwrap_or(TypeId::ERROR)
    }

    pub fn referent(&self, expr: ExprId) -> Option<Referent> {
        self.facts.referents.get(expr).copied()
    }

    pub fn decl_name(&self, decl: DeclId) -> &str {
        &self[self[decl].name.symbol]
    }

    pub fn var_name(&self, var: VarId) -> &str {
        &self[self[var].name.symbol]
    }

    pub fn action_of(&self, chapter: &Chapter) -> Option<DeclId> {
        chapter.head.last().copied().filter(|&decl| self[decl].is_action())
    }

    /// A module and all that it imports, each after its own imports.
    pub fn with_imports(&self, root: ModuleId) -> Vec<ModuleId> {
        fn visit(
            program: &Program,
            module: ModuleId,
            seen: &mut FxHashSet<ModuleId>,
            found: &mut Vec<ModuleId>,
        ) {
            if seen.insert(module) {
                let imports = program[module].imports.iter().filter_map(|import| import.target);
                imports.for_each(|import| visit(program, import, seen, found));
                found.push(module);
            }
        }
        let mut found = Vec::new();
        visit(self, root, &mut FxHashSet::default(), &mut found);
        found
    }

    pub fn location(&self, span: Span) -> Location<'_> {
        let source = &self[span.module].source;
        let (Position { line, column }, end) =
            (source.position(span.start), source.position(span.end));
        Location { file: &source.path, line, column, end_line: end.line, end_column: end.column }
    }

    /// `FILE:LINE:COL`
    pub fn locate(&self, span: Span) -> String {
        let Location { file, line, column, .. } = self.location(span);
        format!("{file}:{line}:{column}")
    }

    /// The levels of the deepest expression.
    pub fn expression_depth(&self) -> usize {
        let mut depths = ArenaMap::<ExprId, usize>::with_capacity(self.exprs.len());
        for (id, expr) in self.exprs.iter() {
            let mut deepest = 0;
            expr.for_each_child(|child| deepest = deepest.max(depths[child]));
            depths.insert(id, deepest + 1);
        }
        depths.values().copied().max().unwrap_or(0)
    }

    /// Calls `visit` on `root` and everything in it, parents first and in source order.
    pub fn walk(&self, root: ExprId, visit: &mut impl FnMut(ExprId)) {
        visit(root);
        self[root].for_each_child(|child| self.walk(child, visit));
    }
}
