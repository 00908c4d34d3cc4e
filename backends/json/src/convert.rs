//! From the IR to the shape of the output.

use std::borrow::Cow;

use itertools::Itertools;
use pant_ir as ir;
use pant_ir::{BinaryOp, Binder, DeclId, DeclKind, ExprId, ModuleId, Program, Quantifier, UnaryOp};

use crate::document::{
    Arm, Binop, Chapter, Combiner, Decl, Document, Documented, Each, Expr, Func, Guard, Mapping,
    Paragraphs, Param, Prop, Qualified, Quantified, Signature, Type, TypeEntry, Unop,
};

pub fn document(program: &Program, id: ModuleId) -> Document<'_> {
    let (module, convert) = (&program[id], Converter(program));
    let key = |&decl: &DeclId| (program.decl_name(decl), program[decl].params().count());
    let visible = program.facts.exports[id].iter().copied().sorted_by_cached_key(key);
    let (rules, types): (Vec<_>, Vec<_>) =
        visible.partition(|&decl| program[decl].result().is_some());
    let rules = rules.chunk_by(|a, b| program[*a].name.symbol == program[*b].name.symbol).flat_map(
        |overloads| {
            overloads.iter().map(move |&decl| {
                let (name, arity) = key(&decl);
                let key = if overloads.len() == 1 {
                    Cow::from(name)
                } else {
                    format!("{name}/{arity}").into()
                };
                (key, convert.signature(decl).func)
            })
        },
    );
    let types = types.into_iter().map(|decl| match program[decl].kind {
        DeclKind::Alias { ty } => {
            (program.decl_name(decl), TypeEntry::Alias { r#type: convert.resolved(ty) })
        }
        _ => (program.decl_name(decl), TypeEntry::Domain),
    });
    Document {
        module: module.header.as_ref().map(|header| &program[header.name.symbol]),
        imports: module.imports.iter().map(|import| &program[import.name.symbol]).collect(),
        contexts: module
            .contexts
            .iter()
            .map(|&context| &program[program[context].name.symbol])
            .collect(),
        types: types.collect(),
        rules: rules.collect(),
        chapters: module.chapters.iter().map(|chapter| convert.chapter(chapter)).collect(),
    }
}

#[derive(Clone, Copy)]
struct Converter<'a>(&'a Program);

impl<'a> Converter<'a> {
    fn chapter(self, chapter: &ir::Chapter) -> Chapter<'a> {
        let documented =
            |&decl: &DeclId| Documented { doc: self.doc(self.0[decl].doc), decl: self.decl(decl) };
        Chapter {
            head: chapter.head.iter().map(documented).collect(),
            body: chapter.body.iter().map(|&prop| self.prop(prop)).collect(),
            checks: chapter.checks.iter().map(|&prop| self.prop(prop)).collect(),
            trailing_docs: self.doc(chapter.trailing_doc),
        }
    }

    fn doc(self, doc: Option<ir::DocId>) -> Paragraphs<'a> {
        let paragraphs = doc.into_iter().flat_map(|doc| &self.0[doc].paragraphs);
        paragraphs.map(|paragraph| paragraph.split('\n').collect()).collect()
    }

    fn decl(self, id: DeclId) -> Decl<'a> {
        let program = self.0;
        let (name, (mut params, guards)) =
            (program.decl_name(id), self.binders(program[id].signature()));
        let names =
            |idents: &[ir::Ident]| idents.iter().map(|ident| &program[ident.symbol]).collect();
        match &program[id].kind {
            DeclKind::Domain => Decl::Domain { name },
            &DeclKind::Alias { ty } => {
                Decl::Alias { name, r#type: self.written(ty), resolved: self.resolved(ty) }
            }
            DeclKind::Rule { contexts, result, .. } => {
                let (r#return, resolved) = (self.written(*result), self.signature(id));
                Decl::Rule { name, params, guards, r#return, contexts: names(contexts), resolved }
            }
            DeclKind::Closure { result, target, .. } => {
                let (r#return, resolved) = (self.written(*result), self.signature(id));
                Decl::Closure {
                    name,
                    param: params.remove(0),
                    r#return,
                    target: &program[target.symbol],
                    resolved,
                }
            }
            DeclKind::Action { contexts, .. } => Decl::Action {
                label: name,
                params,
                guards,
                contexts: names(contexts),
                resolved: self.signature(id),
            },
        }
    }

    fn signature(self, decl: DeclId) -> Func<'a> {
        let params =
            self.0[decl].params().map(|param| self.expanded(self.0.var_type(param))).collect();
        Func {
            func: Signature { params, r#return: self.0[decl].result().map(|ty| self.resolved(ty)) },
        }
    }

    fn resolved(self, ty: ir::TypeExprId) -> Type<'a> {
        self.expanded(self.0.facts.written_types[ty])
    }

    fn expanded(self, ty: ir::TypeId) -> Type<'a> {
        let each = |parts: &[ir::TypeId]| parts.iter().map(|&part| self.expanded(part)).collect();
        match &self.0[ty] {
            &ir::Type::Domain(name) => Type::Name(self.0[name].into()),
            &ir::Type::List(element) => Type::List { list: self.expanded(element).into() },
            ir::Type::Product(parts) => Type::Product { product: each(parts) },
            ir::Type::Sum(parts) => Type::Sum { sum: each(parts) },
            _ => Type::Name(self.0.type_text(ty).into()),
        }
    }

    fn written(self, ty: ir::TypeExprId) -> Type<'a> {
        let each =
            |parts: &[ir::TypeExprId]| parts.iter().map(|&part| self.written(part)).collect();
        match &self.0[ty].kind {
            ir::TypeExprKind::Missing => unreachable!("the module has parsed"),
            &ir::TypeExprKind::Name(path) => match self.qualified(path) {
                Some(qualified) => Type::Qualified { qualified },
                None => Type::Name(self.0[path.name].into()),
            },
            &ir::TypeExprKind::List(element) => Type::List { list: self.written(element).into() },
            ir::TypeExprKind::Product(parts) => Type::Product { product: each(parts) },
            ir::TypeExprKind::Sum(parts) => Type::Sum { sum: each(parts) },
        }
    }

    fn qualified(self, path: ir::Path) -> Option<Qualified<'a>> {
        path.qualifier.map(|module| Qualified { module: &self.0[module], name: &self.0[path.name] })
    }

    fn binders(self, binders: &[Binder]) -> (Vec<Param<'a>>, Vec<Guard<'a>>) {
        let params = binders.iter().filter_map(Binder::param).filter_map(|var| {
            Some(Param {
                name: self.0.var_name(var),
                r#type: self.written(self.0[var].annotation?),
            })
        });
        let guards = binders.iter().filter_map(|&binder| match binder {
            Binder::Param(_) => None,
            Binder::Member { var, list } => {
                Some(Guard::In { name: self.0.var_name(var), list: self.expr(list) })
            }
            Binder::Guard(guard) => Some(Guard::Expr(self.expr(guard))),
        });
        (params.collect(), guards.collect())
    }

    fn prop(self, prop: ir::PropId) -> Prop<'a> {
        let ir::Prop { initially, expr, doc, .. } = self.0[prop];
        let expr = if initially { Expr::Initially(self.boxed(expr)) } else { self.expr(expr) };
        if doc.is_some() { Prop::Documented { doc: self.doc(doc), expr } } else { Prop::Bare(expr) }
    }

    fn boxed(self, expr: ExprId) -> Box<Expr<'a>> {
        Box::new(self.expr(expr))
    }

    fn expr(self, expr: ExprId) -> Expr<'a> {
        let program = self.0;
        let each = |parts: &[ExprId]| parts.iter().map(|&part| self.expr(part)).collect();
        let number = |digits: ir::Symbol| {
            serde_json::from_str(&program[digits]).expect("a numeral is a JSON number")
        };
        match program[expr] {
            ir::Expr::Missing => unreachable!("the module has parsed"),
            ir::Expr::Bool(truth) => Expr::Bool(truth),
            ir::Expr::Nat(digits) => Expr::Nat(number(digits)),
            ir::Expr::Real(digits) => Expr::Real(number(digits)),
            ir::Expr::String(text) => Expr::String(&program[text]),
            ir::Expr::Name(path) => {
                self.qualified(path).map_or(Expr::Var(&program[path.name]), Expr::Qualified)
            }
            ir::Expr::TypeName(path) => {
                self.qualified(path).map_or(Expr::Domain(&program[path.name]), Expr::Qualified)
            }
            ir::Expr::Primed(name) => Expr::Primed(&program[name]),
            ir::Expr::Apply { head, ref args } => {
                Expr::App { func: self.boxed(head), args: each(args) }
            }
            ir::Expr::Override { rule, ref mappings } => {
                let ir::Expr::Name(path) = program[rule] else {
                    unreachable!("only a name is overridden")
                };
                let mappings = mappings
                    .iter()
                    .map(|it| Mapping { key: self.expr(it.key), value: self.expr(it.value) });
                Expr::Override { func: &program[path.name], mappings: mappings.collect() }
            }
            ir::Expr::Tuple(ref parts) => Expr::Tuple(each(parts)),
            ir::Expr::Project { tuple, index } => Expr::Proj { expr: self.boxed(tuple), index },
            ir::Expr::Unary(op, operand) => Expr::Unop { op: unop(op), arg: self.boxed(operand) },
            ir::Expr::Binary(op, left, right) => {
                Expr::Binop { op: binop(op), left: self.boxed(left), right: self.boxed(right) }
            }
            ir::Expr::Quantified { quantifier, ref binders, body } => {
                self.quantified(quantifier, binders, body)
            }
            ir::Expr::Cond(ref arms) => Expr::Cond(
                arms.iter()
                    .map(|arm| Arm {
                        arm: self.expr(arm.test),
                        consequence: self.expr(arm.consequence),
                    })
                    .collect(),
            ),
        }
    }

    fn quantified(self, quantifier: Quantifier, binders: &[Binder], body: ExprId) -> Expr<'a> {
        let ((params, guards), body) = (self.binders(binders), self.expr(body));
        let combiner = match quantifier {
            Quantifier::All => return Expr::Forall(Quantified { params, guards, body }.into()),
            Quantifier::Some => return Expr::Exists(Quantified { params, guards, body }.into()),
            Quantifier::Each => None,
            Quantifier::Over(ir::Combiner::Add) => Some(Combiner::Add),
            Quantifier::Over(ir::Combiner::Multiply) => Some(Combiner::Mul),
            Quantifier::Over(ir::Combiner::And) => Some(Combiner::And),
            Quantifier::Over(ir::Combiner::Or) => Some(Combiner::Or),
            Quantifier::Over(ir::Combiner::Min) => Some(Combiner::Min),
            Quantifier::Over(ir::Combiner::Max) => Some(Combiner::Max),
        };
        Expr::Each(Each { params, guards, combiner, body }.into())
    }
}

fn unop(op: UnaryOp) -> Unop {
    match op {
        UnaryOp::Not => Unop::Not,
        UnaryOp::Negate => Unop::Neg,
        UnaryOp::Count => Unop::Card,
    }
}

fn binop(op: BinaryOp) -> Binop {
    match op {
        BinaryOp::And => Binop::And,
        BinaryOp::Or => Binop::Or,
        BinaryOp::Implies => Binop::Impl,
        BinaryOp::Iff => Binop::Iff,
        BinaryOp::Equal => Binop::Eq,
        BinaryOp::NotEqual => Binop::Neq,
        BinaryOp::Less => Binop::Lt,
        BinaryOp::Greater => Binop::Gt,
        BinaryOp::LessEqual => Binop::Le,
        BinaryOp::GreaterEqual => Binop::Ge,
        BinaryOp::In => Binop::In,
        BinaryOp::Subset => Binop::Subset,
        BinaryOp::Add => Binop::Add,
        BinaryOp::Subtract => Binop::Sub,
        BinaryOp::Multiply => Binop::Mul,
        BinaryOp::Divide => Binop::Div,
    }
}
