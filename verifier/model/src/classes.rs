//! Decides which lists are sequences: those that meet a list which is indexed or searched.

use pant_ir::{
    Application, BinaryOp, Binder, DeclId, Expr, ExprId, Program, Quantifier, Referent, Type,
    TypeId, VarId,
};
use rustc_hash::FxHashMap;

/// A type whose lists, in the order written, are the classes from `first` on.
#[derive(Clone, Copy)]
pub(crate) struct ListShape {
    pub ty: TypeId,
    first: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ShapeOwner {
    Expr(ExprId),
    Var(VarId),
    Result(DeclId),
}

pub(crate) struct Classes<'p> {
    program: &'p Program,
    shapes: FxHashMap<ShapeOwner, ListShape>,
    parents: Vec<usize>,
    ordered: Vec<bool>,
}

impl<'p> Classes<'p> {
    pub fn infer(program: &'p Program, roots: impl Iterator<Item = ExprId>) -> Self {
        let mut classes =
            Self { program, shapes: FxHashMap::default(), parents: vec![], ordered: vec![] };
        for root in roots {
            program.walk(root, &mut |expr| classes.constrain(expr));
        }
        classes
    }

    pub fn is_sequence(&mut self, list: ListShape) -> bool {
        let root = self.root(list.first);
        self.ordered[root]
    }

    pub fn shape(&mut self, owner: ShapeOwner) -> ListShape {
        let program = self.program;
        let ty = match owner {
            ShapeOwner::Expr(expr) => program.type_of(expr),
            ShapeOwner::Var(var) => program.var_type(var),
            ShapeOwner::Result(decl) => {
                program[decl].result().map_or(TypeId::ERROR, |ty| program.facts.written_types[ty])
            }
        };
        let (first, lists) = (self.parents.len(), self.lists_in(ty));
        if lists == 0 {
            return ListShape { ty, first: 0 };
        }
        *self.shapes.entry(owner).or_insert_with(|| {
            self.parents.extend(first..first + lists);
            self.ordered.resize(first + lists, false);
            ListShape { ty, first }
        })
    }

    /// In the order of [`part_types`].
    pub fn parts(&self, shape: ListShape) -> Vec<ListShape> {
        let mut first = shape.first + usize::from(matches!(self.program[shape.ty], Type::List(_)));
        let parts = part_types(self.program, shape.ty).map(|ty| {
            let part = ListShape { ty, first };
            first += self.lists_in(ty);
            part
        });
        parts.collect()
    }

    fn lists_in(&self, ty: TypeId) -> usize {
        let own = usize::from(matches!(self.program[ty], Type::List(_)));
        own + part_types(self.program, ty).map(|part| self.lists_in(part)).sum::<usize>()
    }

    fn root(&mut self, mut class: usize) -> usize {
        while self.parents[class] != class {
            self.parents[class] = self.parents[self.parents[class]];
            class = self.parents[class];
        }
        class
    }

    /// Merges the outermost lists alone, whatever their elements.
    fn merge(&mut self, a: ListShape, b: ListShape) {
        let (a, b) = (self.root(a.first), self.root(b.first));
        self.parents[a] = b;
        self.ordered[b] |= self.ordered[a];
    }

    fn meet(&mut self, a: ListShape, b: ListShape) {
        if let (Type::List(_), Type::List(_)) = (&self.program[a.ty], &self.program[b.ty]) {
            self.merge(a, b);
        }
        let parts = self.parts(b);
        self.meet_parts(a, parts);
    }

    fn meet_parts(&mut self, whole: ListShape, parts: Vec<ListShape>) {
        for (own, other) in self.parts(whole).into_iter().zip(parts) {
            self.meet(own, other);
        }
    }

    fn of(&mut self, expr: ExprId) -> ListShape {
        self.shape(ShapeOwner::Expr(expr))
    }

    fn of_each(&mut self, exprs: impl IntoIterator<Item = ExprId>) -> Vec<ListShape> {
        exprs.into_iter().map(|expr| self.of(expr)).collect()
    }

    fn meet_exprs(&mut self, a: ExprId, b: ExprId) {
        let (a, b) = (self.of(a), self.of(b));
        self.meet(a, b);
    }

    fn meet_referent(&mut self, shape: ListShape, referent: Option<Referent>) {
        match referent {
            Some(Referent::Var(var)) => {
                let var = self.shape(ShapeOwner::Var(var));
                self.meet(shape, var);
            }
            Some(Referent::Rule(decl)) => {
                let params = self.program[decl].params().map(ShapeOwner::Var);
                let parts: Vec<_> =
                    params.chain([ShapeOwner::Result(decl)]).map(|part| self.shape(part)).collect();
                match parts[..] {
                    [result] => self.meet(shape, result),
                    _ => self.meet_parts(shape, parts),
                }
            }
            Some(Referent::Type(_)) | None => {}
        }
    }

    fn constrain(&mut self, expr: ExprId) {
        let program = self.program;
        let own = self.of(expr);
        match &program[expr] {
            Expr::Name(_) | Expr::Primed(_) => self.meet_referent(own, program.referent(expr)),
            Expr::Apply { head, args } => {
                let application = program.facts.applications[expr];
                let parts = match application {
                    Application::Call => self.of_each(args.iter().copied().chain([expr])),
                    Application::Index => vec![own],
                    Application::Search => vec![self.of(args[0])],
                };
                let head = self.of(*head);
                self.meet_parts(head, parts);
                if application != Application::Call {
                    let root = self.root(head.first);
                    self.ordered[root] = true;
                }
            }
            Expr::Override { rule, mappings } => {
                self.meet_exprs(expr, *rule);
                for mapping in mappings {
                    let key = self.of(mapping.key);
                    let unary = self.parts(own).len() == 2;
                    let mut parts = if unary { vec![key] } else { self.parts(key) };
                    parts.push(self.of(mapping.value));
                    self.meet_parts(own, parts);
                }
            }
            Expr::Tuple(parts) => {
                let parts = self.of_each(parts.iter().copied());
                self.meet_parts(own, parts);
            }
            Expr::Project { tuple, index } => {
                let tuple = self.of(*tuple);
                self.meet(own, self.parts(tuple)[*index as usize - 1]);
            }
            Expr::Binary(BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::Subset, a, b) => {
                self.meet_exprs(*a, *b);
            }
            Expr::Binary(BinaryOp::In, member, list) => {
                let (member, list) = (self.of(*member), self.of(*list));
                self.meet_parts(list, vec![member]);
            }
            Expr::Quantified { quantifier, binders, body } => {
                let collects = *quantifier == Quantifier::Each;
                binders.iter().for_each(|&binder| self.bind(binder, collects.then_some(own)));
                if collects {
                    let body = self.of(*body);
                    self.meet_parts(own, vec![body]);
                }
            }
            Expr::Cond(arms) => arms.iter().for_each(|arm| self.meet_exprs(expr, arm.consequence)),
            Expr::Missing
            | Expr::Bool(_)
            | Expr::Nat(_)
            | Expr::Real(_)
            | Expr::String(_)
            | Expr::TypeName(_)
            | Expr::Unary(..)
            | Expr::Binary(..) => {}
        }
    }

    fn bind(&mut self, binder: Binder, result: Option<ListShape>) {
        let Binder::Member { var, list } = binder else { return };
        let list = self.of(list);
        let element = self.parts(list)[0];
        match self.program.facts.filters.get(&var) {
            Some(&tested) => self.meet_referent(element, Some(tested)),
            None => {
                self.meet_referent(element, Some(Referent::Var(var)));
                result.into_iter().for_each(|result| self.merge(list, result));
            }
        }
    }
}

/// A list's element; a product's or sum's components; a function's parameters, then its result.
pub(crate) fn part_types(program: &Program, ty: TypeId) -> impl Iterator<Item = TypeId> {
    let (leading, last): (&[TypeId], _) = match &program[ty] {
        Type::List(element) => (&[], Some(*element)),
        Type::Product(parts) | Type::Sum(parts) => (parts, None),
        Type::Function { params, result } => (params, Some(*result)),
        _ => (&[], None),
    };
    leading.iter().copied().chain(last)
}
