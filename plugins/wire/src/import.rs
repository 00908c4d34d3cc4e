//! From the serialised form back to the IR. Rows keep their positions as their ids.

use la_arena::Idx;
use pant_ir as ir;

use crate::IR_VERSION;
use crate::program::{
    Binder, Chapter, Context, Decl, DeclKind, Doc, Expr, Id, Ident, Import, Module, Node, Path,
    Program, Prop, Referent, Span, Type, TypeExpr, Var, Written,
};

#[derive(Debug, thiserror::Error)]
pub enum Invalid {
    #[error("the program has IR version {0}, not {IR_VERSION}")]
    Version(u32),
    #[error("the program refers to a row that it does not have")]
    Dangling,
    #[error("the program is ill-formed: {0}")]
    IllFormed(ir::Malformation),
}

/// The program and its root, verified to have reached `stage`.
pub fn import(wire: Program<'_>, stage: ir::Stage) -> Result<(ir::Program, ir::ModuleId), Invalid> {
    if wire.version != IR_VERSION {
        return Err(Invalid::Version(wire.version));
    }
    let mut importer =
        Importer { program: ir::Program::default(), types: Vec::new(), dangling: false };
    wire.types.into_iter().for_each(|ty| importer.ty(ty));
    wire.modules.into_iter().for_each(|module| importer.module(module));
    wire.contexts.into_iter().for_each(|context| importer.context(context));
    wire.decls.into_iter().for_each(|decl| importer.decl(decl));
    wire.props.into_iter().for_each(|prop| importer.prop(prop));
    wire.exprs.into_iter().for_each(|expr| importer.expr(expr));
    wire.vars.into_iter().for_each(|var| importer.var(var));
    wire.type_exprs.into_iter().for_each(|written| importer.type_expr(written));

    let Importer { program, dangling, .. } = importer;
    if dangling || wire.root as usize >= program.modules.len() {
        return Err(Invalid::Dangling);
    }
    let violation = program
        .modules
        .iter()
        .find_map(|(module, _)| ir::verify(&program, module, stage).into_iter().next());
    violation.map_or(Ok((program, id(wire.root))), |violation| Err(Invalid::IllFormed(violation)))
}

fn id<T>(number: Id) -> Idx<T> {
    Idx::from_raw(number.into())
}

fn ids<T, All: FromIterator<Idx<T>>>(numbers: Vec<Id>) -> All {
    numbers.into_iter().map(id).collect()
}

fn span((module, start, end): Span) -> ir::Span {
    ir::Span { module: id(module), start, end }
}

fn binders(binders: Vec<Binder>) -> Box<[ir::Binder]> {
    let binder = |binder| match binder {
        Binder::Param(var) => ir::Binder::Param(id(var)),
        Binder::Member { var, list } => ir::Binder::Member { var: id(var), list: id(list) },
        Binder::Guard(guard) => ir::Binder::Guard(id(guard)),
    };
    binders.into_iter().map(binder).collect()
}

fn referent(referent: Referent) -> ir::Referent {
    match referent {
        Referent::Var(var) => ir::Referent::Var(id(var)),
        Referent::Rule(decl) => ir::Referent::Rule(id(decl)),
        Referent::Type(decl) => ir::Referent::Type(id(decl)),
    }
}

struct Importer {
    program: ir::Program,
    types: Vec<ir::TypeId>,
    dangling: bool,
}

impl Importer {
    fn ident(&mut self, Ident(name, place): Ident<'_>) -> ir::Ident {
        ir::Ident { symbol: self.program.names.intern(&name), span: span(place) }
    }

    fn idents(&mut self, idents: Vec<Ident<'_>>) -> Box<[ir::Ident]> {
        idents.into_iter().map(|ident| self.ident(ident)).collect()
    }

    fn path(&mut self, Path { qualifier, name }: Path<'_>) -> ir::Path {
        let names = &mut self.program.names;
        ir::Path {
            qualifier: qualifier.map(|module| names.intern(&module)),
            name: names.intern(&name),
        }
    }

    fn doc(&mut self, doc: Option<Doc<'_>>) -> Option<ir::DocId> {
        let Doc { paragraphs, floating } = doc?;
        Some(self.program.docs.alloc(ir::Doc {
            paragraphs: paragraphs.into_iter().map(Box::from).collect(),
            floating,
        }))
    }

    fn type_id(&mut self, number: Id) -> ir::TypeId {
        let found = self.types.get(number as usize).copied();
        self.dangling |= found.is_none();
        found.unwrap_or(ir::TypeId::ERROR)
    }

    fn ty(&mut self, ty: Type<'_>) {
        let mut each = |parts: Vec<Id>| parts.into_iter().map(|part| self.type_id(part)).collect();
        let ty = match ty {
            Type::Error => ir::Type::Error,
            Type::Nothing => ir::Type::Nothing,
            Type::Bool => ir::Type::Bool,
            Type::String => ir::Type::String,
            Type::Nat => ir::Type::Nat,
            Type::Nat0 => ir::Type::Nat0,
            Type::Int => ir::Type::Int,
            Type::Real => ir::Type::Real,
            Type::Product(parts) => ir::Type::Product(each(parts)),
            Type::Sum(parts) => ir::Type::Sum(each(parts)),
            Type::Function { params, result } => {
                ir::Type::Function { params: each(params), result: self.type_id(result) }
            }
            Type::List(element) => ir::Type::List(self.type_id(element)),
            Type::Domain(name) => ir::Type::Domain(self.program.names.intern(&name)),
        };
        self.types.push(self.program.types.intern(ty));
    }

    fn module(&mut self, wire: Module<'_>) {
        let import = |this: &mut Self, import: Import<'_>| ir::Import {
            name: this.ident(import.name),
            span: span(import.span),
            target: import.module.map(id),
        };
        let chapter =
            |this: &mut Self,
             Chapter { head, body, checks, trailing_doc, markers }: Chapter<'_>| {
                let [opener, separator, check] = markers.map(|marker| marker.map(span));
                let (trailing_doc, markers) =
                    (this.doc(trailing_doc), ir::Markers { opener, separator, check });
                ir::Chapter {
                    head: ids(head),
                    body: ids(body),
                    checks: ids(checks),
                    trailing_doc,
                    markers,
                }
            };
        let module = ir::Module {
            source: ir::Source::new(wire.path, wire.text),
            doc: self.doc(wire.doc),
            header: wire
                .header
                .map(|(name, place)| ir::Header { name: self.ident(name), span: span(place) }),
            imports: wire.imports.into_iter().map(|each| import(self, each)).collect(),
            contexts: ids(wire.contexts),
            chapters: wire.chapters.into_iter().map(|each| chapter(self, each)).collect(),
            comments: wire
                .comments
                .into_iter()
                .map(|(kind, place)| ir::Comment { kind, span: span(place) })
                .collect(),
        };
        let own = self.program.modules.alloc(module);
        self.program.facts.exports.extend(wire.exports.map(|decls| (own, ids(decls))));
    }

    fn context(&mut self, wire: Context<'_>) {
        let context = ir::Context { name: self.ident(wire.name), span: span(wire.span) };
        let own = self.program.contexts.alloc(context);
        self.program.facts.context_members.extend(wire.members.map(|decls| (own, ids(decls))));
    }

    fn decl(&mut self, wire: Decl<'_>) {
        let own = id(self.program.decls.len() as Id);
        let kind = match wire.kind {
            DeclKind::Domain => ir::DeclKind::Domain,
            DeclKind::Alias { type_expr } => ir::DeclKind::Alias { ty: id(type_expr) },
            DeclKind::Rule { contexts, signature, result } => ir::DeclKind::Rule {
                contexts: self.idents(contexts),
                signature: binders(signature),
                result: id(result),
            },
            DeclKind::Closure { signature, result, target, target_decl } => {
                self.program.facts.closure_targets.extend(target_decl.map(|decl| (own, id(decl))));
                ir::DeclKind::Closure {
                    signature: binders(signature),
                    result: id(result),
                    target: self.ident(target),
                }
            }
            DeclKind::Action { contexts, signature, context_ids } => {
                self.program.facts.action_contexts.extend(context_ids.map(|all| (own, ids(all))));
                ir::DeclKind::Action {
                    contexts: self.idents(contexts),
                    signature: binders(signature),
                }
            }
        };
        let (name, doc, ty) = (
            self.ident(wire.name),
            self.doc(wire.doc),
            wire.r#type.map(|ty| (own, self.type_id(ty))),
        );
        self.program.decls.alloc(ir::Decl { name, kind, span: span(wire.span), doc });
        self.program.facts.decl_types.extend(ty);
    }

    fn prop(&mut self, wire: Prop<'_>) {
        let doc = self.doc(wire.doc);
        self.program.props.alloc(ir::Prop {
            initially: wire.initially,
            expr: id(wire.expr),
            span: span(wire.span),
            doc,
        });
    }

    fn expr(&mut self, wire: Expr<'_>) {
        let (own, names) = (id(self.program.exprs.len() as Id), &mut self.program.names);
        let expr = match wire.node {
            Node::Bool(truth) => ir::Expr::Bool(truth),
            Node::Nat(text) => ir::Expr::Nat(names.intern(&text)),
            Node::Real(text) => ir::Expr::Real(names.intern(&text)),
            Node::String(text) => ir::Expr::String(names.intern(&text)),
            Node::Primed(name) => ir::Expr::Primed(names.intern(&name)),
            Node::Name(path) => ir::Expr::Name(self.path(path)),
            Node::TypeName(path) => ir::Expr::TypeName(self.path(path)),
            Node::Apply { head, args, meaning } => {
                self.program.facts.applications.extend(meaning.map(|meaning| (own, meaning)));
                ir::Expr::Apply { head: id(head), args: ids(args) }
            }
            Node::Override { rule, mappings } => {
                let mappings = mappings
                    .into_iter()
                    .map(|(key, value)| ir::Mapping { key: id(key), value: id(value) });
                ir::Expr::Override { rule: id(rule), mappings: mappings.collect() }
            }
            Node::Tuple(parts) => ir::Expr::Tuple(ids(parts)),
            Node::Project { tuple, index } => ir::Expr::Project { tuple: id(tuple), index },
            Node::Unary(op, operand) => ir::Expr::Unary(op, id(operand)),
            Node::Binary(op, left, right) => ir::Expr::Binary(op, id(left), id(right)),
            Node::Quantified { quantifier, binders: all, body } => {
                ir::Expr::Quantified { quantifier, binders: binders(all), body: id(body) }
            }
            Node::Cond(arms) => ir::Expr::Cond(
                arms.into_iter()
                    .map(|(a, b)| ir::Arm { test: id(a), consequence: id(b) })
                    .collect(),
            ),
        };
        let ty = wire.r#type.map(|ty| (own, self.type_id(ty)));
        self.program.exprs.alloc(expr);
        self.program.facts.spans.insert(own, span(wire.span));
        self.program.facts.types.extend(ty);
        self.program.facts.referents.extend(wire.referent.map(|each| (own, referent(each))));
    }

    fn var(&mut self, wire: Var<'_>) {
        let (name, ty) = (self.ident(wire.name), wire.r#type.map(|ty| self.type_id(ty)));
        let own = self.program.vars.alloc(ir::Var { name, annotation: wire.type_expr.map(id) });
        self.program.facts.var_types.extend(ty.map(|ty| (own, ty)));
        self.program.facts.filters.extend(wire.filters.map(|each| (own, referent(each))));
    }

    fn type_expr(&mut self, wire: TypeExpr<'_>) {
        let kind = match wire.node {
            Written::Name(path) => ir::TypeExprKind::Name(self.path(path)),
            Written::List(element) => ir::TypeExprKind::List(id(element)),
            Written::Product(parts) => ir::TypeExprKind::Product(ids(parts)),
            Written::Sum(parts) => ir::TypeExprKind::Sum(ids(parts)),
        };
        let ty = wire.r#type.map(|ty| self.type_id(ty));
        let own = self.program.type_exprs.alloc(ir::TypeExpr { kind, span: span(wire.span) });
        self.program.facts.written_types.extend(ty.map(|ty| (own, ty)));
        self.program.facts.type_decls.extend(wire.decl.map(|decl| (own, id(decl))));
    }
}
