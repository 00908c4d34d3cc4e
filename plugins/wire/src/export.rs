//! From the IR to its serialised form.

use std::marker::PhantomData;
use std::ops::Range;

use la_arena::{Arena, Idx};
use pant_ir as ir;
use rustc_hash::FxHashMap;

use crate::program::{
    Binder, Chapter, Context, Decl, DeclKind, Doc, Expr, Id, Ident, Import, Module, Node, Path,
    Program, Prop, Referent, Span, Type, TypeExpr, Var, Written,
};
use crate::{IR_VERSION, message};

/// The part of an arena that belongs to the exported modules, numbered from 0 in the same order.
struct Rows<T> {
    /// Each module's ids, with the number of the first.
    runs: Vec<(Range<u32>, Id)>,
    of: PhantomData<T>,
}

fn raw<T>(id: Idx<T>) -> u32 {
    id.into_raw().into_u32()
}

impl<T> Rows<T> {
    /// A module is parsed in one go, so its nodes are together, and in the order of the modules.
    fn new(
        arena: &Arena<T>,
        modules: &[ir::ModuleId],
        owner: impl Fn(Idx<T>) -> ir::ModuleId,
    ) -> Self {
        let first_from = |module: u32| {
            let mut unsure = 0..arena.len() as u32;
            while !unsure.is_empty() {
                let middle = unsure.start.midpoint(unsure.end);
                let is_before = raw(owner(Idx::from_raw(middle.into()))) < module;
                unsure = if is_before { middle + 1..unsure.end } else { unsure.start..middle };
            }
            unsure.start
        };
        let runs = modules.iter().scan(0, |next, &module| {
            let run = first_from(raw(module))..first_from(raw(module) + 1);
            Some((run.clone(), std::mem::replace(next, *next + run.len() as Id)))
        });
        Self { runs: runs.collect(), of: PhantomData }
    }

    fn ids(&self) -> impl Iterator<Item = Idx<T>> + use<T> {
        self.runs.clone().into_iter().flat_map(|(run, _)| run).map(|id| Idx::from_raw(id.into()))
    }

    fn number(&self, id: Idx<T>) -> Id {
        let (run, first) = &self.runs[self.runs.partition_point(|(run, _)| run.end <= raw(id))];
        first + (raw(id) - run.start)
    }

    fn numbers(&self, ids: &[Idx<T>]) -> Vec<Id> {
        ids.iter().map(|&id| self.number(id)).collect()
    }
}

/// Serialises one module with its imports, and nothing else that the program holds.
pub struct Exporter<'a> {
    program: &'a ir::Program,
    root: ir::ModuleId,
    modules: Vec<ir::ModuleId>,
    contexts: Rows<ir::Context>,
    decls: Rows<ir::Decl>,
    props: Rows<ir::Prop>,
    exprs: Rows<ir::Expr>,
    vars: Rows<ir::Var>,
    type_exprs: Rows<ir::TypeExpr>,
    types: Vec<Type<'a>>,
    type_numbers: FxHashMap<ir::TypeId, Id>,
}

impl<'a> Exporter<'a> {
    pub fn new(program: &'a ir::Program, root: ir::ModuleId) -> Self {
        let mut modules = program.with_imports(root);
        modules.sort_unstable();
        Self {
            contexts: Rows::new(&program.contexts, &modules, |id| program[id].span.module),
            decls: Rows::new(&program.decls, &modules, |id| program[id].span.module),
            props: Rows::new(&program.props, &modules, |id| program[id].span.module),
            exprs: Rows::new(&program.exprs, &modules, |id| program.span(id).module),
            vars: Rows::new(&program.vars, &modules, |id| program[id].name.span.module),
            type_exprs: Rows::new(&program.type_exprs, &modules, |id| program[id].span.module),
            program,
            root,
            modules,
            types: Vec::new(),
            type_numbers: FxHashMap::default(),
        }
    }

    pub fn request(&mut self, request: &ir::Request<'a>) -> message::Request<'a> {
        let names = self.modules.iter().filter_map(|&module| {
            Some(&self.program[self.program[module].header.as_ref()?.name.symbol])
        });
        let stems = names
            .filter_map(|name| Some((name.into(), request.stems.get(name)?.clone())))
            .collect();
        let (options, templates) = (request.options.0[..].into(), request.templates.into());
        message::Request {
            options,
            templates,
            stem: request.stem.into(),
            stems,
            program: self.program(),
        }
    }

    /// The place that a span in a response stands for, if it is one.
    pub fn locate(&self, (module, start, end): Span) -> Option<ir::Span> {
        let span = ir::Span { module: *self.modules.get(module as usize)?, start, end };
        self.program[span.module].source.text().get(span.range()).map(|_| span)
    }

    pub fn program(&mut self) -> Program<'a> {
        Program {
            version: IR_VERSION,
            root: self.module_number(self.root),
            modules: self.modules.iter().map(|&id| self.module(id)).collect(),
            contexts: self.contexts.ids().map(|id| self.context(id)).collect(),
            decls: self.decls.ids().map(|id| self.decl(id)).collect(),
            props: self.props.ids().map(|id| self.prop(id)).collect(),
            exprs: self.exprs.ids().map(|id| self.expr(id)).collect(),
            vars: self.vars.ids().map(|id| self.var(id)).collect(),
            type_exprs: self.type_exprs.ids().map(|id| self.type_expr(id)).collect(),
            types: {
                self.type_numbers.clear();
                std::mem::take(&mut self.types)
            },
        }
    }

    fn module_number(&self, module: ir::ModuleId) -> Id {
        self.modules.partition_point(|&own| own < module) as Id
    }

    fn span(&self, span: ir::Span) -> Span {
        (self.module_number(span.module), span.start, span.end)
    }

    fn ident(&self, ident: &ir::Ident) -> Ident<'a> {
        Ident(self.program[ident.symbol].into(), self.span(ident.span))
    }

    fn path(&self, path: ir::Path) -> Path<'a> {
        Path {
            qualifier: path.qualifier.map(|module| self.program[module].into()),
            name: self.program[path.name].into(),
        }
    }

    fn doc(&self, doc: Option<ir::DocId>) -> Option<Doc<'a>> {
        let ir::Doc { paragraphs, floating } = &self.program[doc?];
        Some(Doc {
            paragraphs: paragraphs.iter().map(|text| (**text).into()).collect(),
            floating: *floating,
        })
    }

    fn module(&self, id: ir::ModuleId) -> Module<'a> {
        let module = &self.program[id];
        let import = |import: &ir::Import| Import {
            name: self.ident(&import.name),
            span: self.span(import.span),
            module: import.target.map(|target| self.module_number(target)),
        };
        let chapter = |chapter: &ir::Chapter| {
            let ir::Markers { opener, separator, check } = chapter.markers;
            Chapter {
                head: self.decls.numbers(&chapter.head),
                body: self.props.numbers(&chapter.body),
                checks: self.props.numbers(&chapter.checks),
                trailing_doc: self.doc(chapter.trailing_doc),
                markers: [opener, separator, check]
                    .map(|marker| marker.map(|span| self.span(span))),
            }
        };
        Module {
            path: module.source.path.as_str().into(),
            text: module.source.text().into(),
            doc: self.doc(module.doc),
            header: module
                .header
                .as_ref()
                .map(|header| (self.ident(&header.name), self.span(header.span))),
            imports: module.imports.iter().map(import).collect(),
            contexts: self.contexts.numbers(&module.contexts),
            chapters: module.chapters.iter().map(chapter).collect(),
            comments: module
                .comments
                .iter()
                .map(|comment| (comment.kind, self.span(comment.span)))
                .collect(),
            exports: self.program.facts.exports.get(id).map(|decls| self.decls.numbers(decls)),
        }
    }

    fn context(&self, id: ir::ContextId) -> Context<'a> {
        let members =
            self.program.facts.context_members.get(id).map(|decls| self.decls.numbers(decls));
        Context {
            name: self.ident(&self.program[id].name),
            span: self.span(self.program[id].span),
            members,
        }
    }

    fn decl(&mut self, id: ir::DeclId) -> Decl<'a> {
        let (decl, facts) = (&self.program[id], &self.program.facts);
        let (signature, idents) = (self.binders(decl.signature()), |all: &[ir::Ident]| {
            all.iter().map(|each| self.ident(each)).collect()
        });
        let kind = match &decl.kind {
            ir::DeclKind::Domain => DeclKind::Domain,
            ir::DeclKind::Alias { ty } => {
                DeclKind::Alias { type_expr: self.type_exprs.number(*ty) }
            }
            ir::DeclKind::Rule { contexts, result, .. } => DeclKind::Rule {
                contexts: idents(contexts),
                signature,
                result: self.type_exprs.number(*result),
            },
            ir::DeclKind::Closure { result, target, .. } => {
                let target_decl =
                    facts.closure_targets.get(&id).map(|&target| self.decls.number(target));
                DeclKind::Closure {
                    signature,
                    result: self.type_exprs.number(*result),
                    target: self.ident(target),
                    target_decl,
                }
            }
            ir::DeclKind::Action { contexts, .. } => {
                let context_ids =
                    facts.action_contexts.get(&id).map(|ids| self.contexts.numbers(ids));
                DeclKind::Action { contexts: idents(contexts), signature, context_ids }
            }
        };
        let r#type = facts.decl_types.get(id).map(|&ty| self.ty(ty));
        Decl {
            name: self.ident(&decl.name),
            kind,
            span: self.span(decl.span),
            doc: self.doc(decl.doc),
            r#type,
        }
    }

    fn binders(&self, binders: &[ir::Binder]) -> Vec<Binder> {
        let binder = |binder: &ir::Binder| match *binder {
            ir::Binder::Param(var) => Binder::Param(self.vars.number(var)),
            ir::Binder::Member { var, list } => {
                Binder::Member { var: self.vars.number(var), list: self.exprs.number(list) }
            }
            ir::Binder::Guard(guard) => Binder::Guard(self.exprs.number(guard)),
        };
        binders.iter().map(binder).collect()
    }

    fn referent(&self, referent: Option<&ir::Referent>) -> Option<Referent> {
        referent.map(|referent| match *referent {
            ir::Referent::Var(var) => Referent::Var(self.vars.number(var)),
            ir::Referent::Rule(decl) => Referent::Rule(self.decls.number(decl)),
            ir::Referent::Type(decl) => Referent::Type(self.decls.number(decl)),
        })
    }

    fn var(&mut self, id: ir::VarId) -> Var<'a> {
        let (var, facts) = (&self.program[id], &self.program.facts);
        Var {
            name: self.ident(&var.name),
            type_expr: var.annotation.map(|ty| self.type_exprs.number(ty)),
            r#type: facts.var_types.get(id).map(|&ty| self.ty(ty)),
            filters: self.referent(facts.filters.get(&id)),
        }
    }

    fn prop(&self, id: ir::PropId) -> Prop<'a> {
        let ir::Prop { initially, expr, span, doc } = self.program[id];
        Prop { initially, expr: self.exprs.number(expr), span: self.span(span), doc: self.doc(doc) }
    }

    fn expr(&mut self, id: ir::ExprId) -> Expr<'a> {
        let (program, child) = (self.program, |child| self.exprs.number(child));
        let node = match program[id] {
            ir::Expr::Missing => unreachable!("a backend only gets modules that parse"),
            ir::Expr::Bool(truth) => Node::Bool(truth),
            ir::Expr::Nat(text) => Node::Nat(program[text].into()),
            ir::Expr::Real(text) => Node::Real(program[text].into()),
            ir::Expr::String(text) => Node::String(program[text].into()),
            ir::Expr::Name(path) => Node::Name(self.path(path)),
            ir::Expr::Primed(name) => Node::Primed(program[name].into()),
            ir::Expr::TypeName(path) => Node::TypeName(self.path(path)),
            ir::Expr::Apply { head, ref args } => Node::Apply {
                head: child(head),
                args: self.exprs.numbers(args),
                meaning: program.facts.applications.get(id).copied(),
            },
            ir::Expr::Override { rule, ref mappings } => Node::Override {
                rule: child(rule),
                mappings: mappings.iter().map(|it| (child(it.key), child(it.value))).collect(),
            },
            ir::Expr::Tuple(ref parts) => Node::Tuple(self.exprs.numbers(parts)),
            ir::Expr::Project { tuple, index } => Node::Project { tuple: child(tuple), index },
            ir::Expr::Unary(op, operand) => Node::Unary(op, child(operand)),
            ir::Expr::Binary(op, left, right) => Node::Binary(op, child(left), child(right)),
            ir::Expr::Quantified { quantifier, ref binders, body } => {
                Node::Quantified { quantifier, binders: self.binders(binders), body: child(body) }
            }
            ir::Expr::Cond(ref arms) => Node::Cond(
                arms.iter().map(|arm| (child(arm.test), child(arm.consequence))).collect(),
            ),
        };
        let r#type = program.facts.types.get(id).map(|&ty| self.ty(ty));
        Expr {
            node,
            span: self.span(program.span(id)),
            r#type,
            referent: self.referent(program.facts.referents.get(id)),
        }
    }

    fn type_expr(&mut self, id: ir::TypeExprId) -> TypeExpr<'a> {
        let (written, facts) = (&self.program[id], &self.program.facts);
        let node = match &written.kind {
            ir::TypeExprKind::Missing => unreachable!("a backend only gets modules that parse"),
            ir::TypeExprKind::Name(path) => Written::Name(self.path(*path)),
            ir::TypeExprKind::List(element) => Written::List(self.type_exprs.number(*element)),
            ir::TypeExprKind::Product(parts) => Written::Product(self.type_exprs.numbers(parts)),
            ir::TypeExprKind::Sum(parts) => Written::Sum(self.type_exprs.numbers(parts)),
        };
        let r#type = facts.written_types.get(id).map(|&ty| self.ty(ty));
        TypeExpr {
            node,
            span: self.span(written.span),
            r#type,
            decl: facts.type_decls.get(id).map(|&decl| self.decls.number(decl)),
        }
    }

    fn ty(&mut self, id: ir::TypeId) -> Id {
        if let Some(&number) = self.type_numbers.get(&id) {
            return number;
        }
        let program = self.program;
        let mut each = |parts: &[ir::TypeId]| parts.iter().map(|&part| self.ty(part)).collect();
        let ty = match &program[id] {
            ir::Type::Error => Type::Error,
            ir::Type::Nothing => Type::Nothing,
            ir::Type::Bool => Type::Bool,
            ir::Type::String => Type::String,
            ir::Type::Nat => Type::Nat,
            ir::Type::Nat0 => Type::Nat0,
            ir::Type::Int => Type::Int,
            ir::Type::Real => Type::Real,
            ir::Type::Domain(name) => Type::Domain(program[*name].into()),
            ir::Type::Product(parts) => Type::Product(each(parts)),
            ir::Type::Sum(parts) => Type::Sum(each(parts)),
            ir::Type::Function { params, result } => {
                Type::Function { params: each(params), result: self.ty(*result) }
            }
            ir::Type::List(element) => Type::List(self.ty(*element)),
        };
        self.type_numbers.insert(id, self.types.len() as Id);
        self.types.push(ty);
        self.types.len() as Id - 1
    }
}
