//! Builds syntax without a parser.

use std::cell::{RefCell, RefMut};

use pant_ir::{
    BinaryOp, Binder, Decl, DeclId, DeclKind, Expr, ExprId, Ident, Module, Path, Program, Prop,
    PropId, Quantifier, Source, Span, Symbol, Type, TypeExpr, TypeExprId, TypeExprKind, TypeId,
    UnaryOp, Var, VarId,
};

/// Makes a program of one module, in which every node spans the whole text.
pub struct ProgramBuilder {
    /// Shared, so that calls can nest as the tree does.
    program: RefCell<Program>,
    pub span: Span,
}

impl ProgramBuilder {
    pub fn new() -> Self {
        let mut program = Program::default();
        let source = Source::new("test.pant", "é text");
        let end = source.text().len() as u32;
        let module = program.modules.alloc(Module { source, ..Module::default() });
        Self { program: RefCell::new(program), span: Span { module, start: 0, end } }
    }

    pub fn program(&self) -> RefMut<'_, Program> {
        self.program.borrow_mut()
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        self.program().names.intern(text)
    }

    pub fn ident(&self, text: &str) -> Ident {
        Ident { symbol: self.symbol(text), span: self.span }
    }

    pub fn path(&self, text: &str) -> Path {
        let (module, name) = text.split_once("::").map_or((None, text), |(m, n)| (Some(m), n));
        Path { qualifier: module.map(|module| self.symbol(module)), name: self.symbol(name) }
    }

    pub fn expr(&self, expr: Expr) -> ExprId {
        let mut program = self.program();
        let id = program.exprs.alloc(expr);
        program.facts.spans.insert(id, self.span);
        id
    }

    pub fn name(&self, text: &str) -> ExprId {
        self.expr(Expr::Name(self.path(text)))
    }

    pub fn unary(&self, op: UnaryOp, operand: ExprId) -> ExprId {
        self.expr(Expr::Unary(op, operand))
    }

    pub fn binary(&self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        self.expr(Expr::Binary(op, left, right))
    }

    pub fn apply(&self, head: ExprId, args: &[ExprId]) -> ExprId {
        self.expr(Expr::Apply { head, args: args.into() })
    }

    pub fn all(&self, binders: &[Binder], body: ExprId) -> ExprId {
        self.expr(Expr::Quantified { quantifier: Quantifier::All, binders: binders.into(), body })
    }

    pub fn var(&self, name: &str, annotation: Option<TypeExprId>) -> VarId {
        let name = self.ident(name);
        self.program().vars.alloc(Var { name, annotation })
    }

    pub fn param(&self, name: &str, ty: &str) -> Binder {
        Binder::Param(self.var(name, Some(self.type_name(ty))))
    }

    pub fn written(&self, kind: TypeExprKind) -> TypeExprId {
        self.program().type_exprs.alloc(TypeExpr { kind, span: self.span })
    }

    pub fn type_name(&self, text: &str) -> TypeExprId {
        self.written(TypeExprKind::Name(self.path(text)))
    }

    pub fn ty(&self, ty: Type) -> TypeId {
        self.program().types.intern(ty)
    }

    pub fn decl(&self, name: &str, kind: DeclKind) -> DeclId {
        let name = self.ident(name);
        self.program().decls.alloc(Decl { name, kind, span: self.span, doc: None })
    }

    pub fn prop(&self, initially: bool, expr: ExprId) -> PropId {
        self.program().props.alloc(Prop { initially, expr, span: self.span, doc: None })
    }
}
