//! `pant --ast`: how a document parses, as one S-expression a statement.

use std::fmt::Write;

use pant_ir::print::{quoted, source, source_with};
use pant_ir::{
    Backend, Binder, Console, DeclId, DeclKind, Expr, ExprId, Ident, Info, Module, Program, Prop,
    PropId, Quantifier, Request, Response, Stage, TypeExprId, TypeExprKind,
};

pub struct Ast;

impl Backend for Ast {
    fn info(&self) -> Info {
        Info::new("ast", "Print the syntax tree", Stage::Parsed)
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        let mut writer = AstWriter { program: request.program, text: String::new() };
        writer.module(&request.program[request.module]);
        request.document("ast", writer.text.into())
    }
}

struct AstWriter<'a> {
    program: &'a Program,
    text: String,
}

impl AstWriter<'_> {
    fn word(&mut self, word: &str) {
        if !self.text.ends_with(['(', ' ', '\n']) && !self.text.is_empty() {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }

    fn name(&mut self, name: Ident) {
        self.word(&self.program[name.symbol]);
    }

    fn list(&mut self, head: &str, items: impl FnOnce(&mut Self)) {
        self.word("(");
        self.word(head);
        items(self);
        self.text.push(')');
    }

    fn module(&mut self, module: &Module) {
        let program = self.program;
        let header = module.header.iter().map(|header| ("module", header.name));
        let imports = module.imports.iter().map(|import| ("import", import.name));
        let contexts = module.contexts.iter().map(|&context| ("context", program[context].name));
        for (head, name) in header.chain(imports).chain(contexts) {
            let _ = writeln!(self.text, "({head} {})", &program[name.symbol]);
        }
        for chapter in &module.chapters {
            self.list("chapter", |this| {
                this.part("head", &chapter.head, Self::decl);
                this.part("body", &chapter.body, Self::prop);
                this.part("check", &chapter.checks, Self::prop);
            });
            self.text.push('\n');
        }
    }

    fn part<T: Copy>(&mut self, head: &str, statements: &[T], write: fn(&mut Self, T)) {
        if !statements.is_empty() {
            self.text.push_str("\n  ");
            self.list(head, |this| {
                for &statement in statements {
                    this.text.push_str("\n    ");
                    write(this, statement);
                }
            });
        }
    }

    fn decl(&mut self, id: DeclId) {
        let decl = &self.program[id];
        let (head, contexts): (_, &[Ident]) = match &decl.kind {
            DeclKind::Domain => ("domain", &[]),
            DeclKind::Alias { .. } => ("alias", &[]),
            DeclKind::Closure { .. } => ("closure", &[]),
            DeclKind::Rule { contexts, .. } => ("rule", contexts),
            DeclKind::Action { contexts, .. } => ("action", contexts),
        };
        self.list(head, |this| {
            if decl.is_action() {
                this.word(&quoted(this.program.decl_name(id)))
            } else {
                this.name(decl.name)
            }
            contexts.iter().for_each(|&context| this.list("context", |this| this.name(context)));
            this.binders(decl.signature());
            match decl.kind {
                DeclKind::Alias { ty } | DeclKind::Rule { result: ty, .. } => this.ty(ty),
                DeclKind::Closure { result, target, .. } => {
                    this.ty(result);
                    this.name(target);
                }
                DeclKind::Domain | DeclKind::Action { .. } => {}
            }
        });
    }

    fn ty(&mut self, ty: TypeExprId) {
        let program = self.program;
        let (head, parts) = match &program[ty].kind {
            TypeExprKind::Missing | TypeExprKind::Name(_) => {
                return self.word(&source_with(program, |printer| printer.written_type(ty)));
            }
            TypeExprKind::List(element) => ("list", std::slice::from_ref(element)),
            TypeExprKind::Product(parts) => ("product", &**parts),
            TypeExprKind::Sum(parts) => ("sum", &**parts),
        };
        self.list(head, |this| parts.iter().for_each(|&part| this.ty(part)));
    }

    fn binders(&mut self, binders: &[Binder]) {
        for binder in binders {
            let head = match binder {
                Binder::Param(_) => "param",
                Binder::Member { .. } => "member",
                Binder::Guard(_) => "guard",
            };
            self.list(head, |this| {
                if let Some(var) = binder.var() {
                    this.name(this.program[var].name);
                    this.program[var].annotation.into_iter().for_each(|ty| this.ty(ty));
                }
                binder.expr().into_iter().for_each(|expr| this.expr(expr));
            });
        }
    }

    fn prop(&mut self, prop: PropId) {
        let Prop { initially, expr, .. } = self.program[prop];
        if initially { self.list("initially", |this| this.expr(expr)) } else { self.expr(expr) }
    }

    fn expr(&mut self, id: ExprId) {
        let expr = &self.program[id];
        let head = match expr {
            Expr::Missing
            | Expr::Bool(_)
            | Expr::Nat(_)
            | Expr::Real(_)
            | Expr::String(_)
            | Expr::Name(_)
            | Expr::Primed(_)
            | Expr::TypeName(_) => return self.word(&source(self.program, id)),
            Expr::Quantified { quantifier, binders, body } => {
                let head = match quantifier {
                    Quantifier::All => "all",
                    Quantifier::Some => "some",
                    Quantifier::Each => "each",
                    Quantifier::Over(combiner) => &format!("over {}", combiner.text()),
                };
                return self.list(head, |this| {
                    this.binders(binders);
                    this.expr(*body);
                });
            }
            Expr::Apply { .. } => "apply",
            Expr::Override { .. } => "override",
            Expr::Tuple(_) => "tuple",
            Expr::Project { index, .. } => &format!(".{index}"),
            Expr::Unary(op, _) => op.text(),
            Expr::Binary(op, ..) => op.text(),
            Expr::Cond(_) => "cond",
        };
        self.list(head, |this| expr.for_each_child(|child| this.expr(child)));
    }
}
