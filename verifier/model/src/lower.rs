//! Translates typed expressions into the core language.

use indexmap::IndexMap;
use itertools::Itertools;
use pant_ir as ir;
use pant_ir::{Application, BinaryOp, Combiner, DeclId, Expr, ExprId, Program, Quantifier};
use pant_ir::{Referent, Type, UnaryOp};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::classes::{Classes, ListShape, ShapeOwner};
use crate::{
    Arithmetic, Comparison, CoreBinder, CoreVarId, Domain, DomainId, Fold, Lookup, Model, Node,
    NodeId, Number, Rule, RuleId, RuleKind, Sort, SortId, Value,
};

mod call;
mod guards;

use guards::Guards;
pub(crate) use guards::Searches;

const RULE_AS_VALUE: &str = "a rule is used as a value";

pub(crate) struct Lowerer<'p> {
    pub program: &'p Program,
    pub model: Model,
    pub rules: FxHashMap<DeclId, RuleId>,
    classes: Classes<'p>,
    domains: FxHashMap<ir::Symbol, DomainId>,
    unspecified: FxHashMap<(&'static str, Vec<SortId>, SortId), RuleId>,
    /// What each variable in scope stands for.
    scope: FxHashMap<ir::VarId, NodeId>,
    /// The head parameters that the current statement uses free.
    free: IndexMap<ir::VarId, CoreVarId, FxBuildHasher>,
    guards: Guards,
}

/// A statement, before its head parameters and guards are put around it.
pub(crate) struct Opened {
    pub free: Vec<CoreVarId>,
    pub body: NodeId,
}

impl<'p> Lowerer<'p> {
    pub fn new(program: &'p Program, classes: Classes<'p>) -> Self {
        Self {
            program,
            classes,
            model: Model::default(),
            rules: FxHashMap::default(),
            domains: FxHashMap::default(),
            unspecified: FxHashMap::default(),
            scope: FxHashMap::default(),
            free: IndexMap::default(),
            guards: Guards::default(),
        }
    }

    pub fn domain(&mut self, name: ir::Symbol) -> DomainId {
        *self.domains.entry(name).or_insert_with(|| {
            self.model.sorts.domains.push(Domain {
                name: self.program[name].into(),
                size: 0,
                least: 0,
                symmetric: false,
            })
        })
    }

    pub fn rule(&mut self, decl: DeclId) -> RuleId {
        if let Some(&rule) = self.rules.get(&decl) {
            return rule;
        }
        let program = self.program;
        let kind = match program.facts.closure_targets.get(&decl) {
            Some(&target) => RuleKind::Closure { target: self.rule(target) },
            None => RuleKind::Free,
        };
        let params = program[decl].params().map(|param| self.new_var(param)).collect();
        let (name, result) =
            (program.decl_name(decl).into(), self.sort_of(ShapeOwner::Result(decl)));
        let rule = Rule { decl: Some(decl), ..Rule::internal(name, params, result, kind) };
        let rule = self.model.rules.push(rule);
        self.rules.insert(decl, rule);
        rule
    }

    /// Lowers one statement. `params` are the action's, which are not quantified over.
    pub fn open(&mut self, expr: ExprId, params: &[(ir::VarId, CoreVarId)]) -> Opened {
        self.guards.are_attached = true;
        self.open_as_it_is(expr, params)
    }

    /// Lowers a statement of an action's body, in which nothing is undefined.
    pub fn open_body(&mut self, expr: ExprId, params: &[(ir::VarId, CoreVarId)]) -> Opened {
        self.guards.are_attached = false;
        self.open_as_it_is(expr, params)
    }

    fn open_as_it_is(&mut self, expr: ExprId, params: &[(ir::VarId, CoreVarId)]) -> Opened {
        self.scope = params.iter().map(|&(var, own)| (var, self.model.nodes.var(own))).collect();
        let body = self.expr(expr);
        let free = self.free.drain(..).sorted_by_key(|&(var, _)| var).map(|(_, own)| own).collect();
        Opened { free, body }
    }

    pub fn new_var(&mut self, var: ir::VarId) -> CoreVarId {
        let sort = self.sort_of(ShapeOwner::Var(var));
        self.model.nodes.new_var(self.program.var_name(var), sort)
    }

    fn sort_of(&mut self, owner: ShapeOwner) -> SortId {
        let shape = self.classes.shape(owner);
        self.sort(shape)
    }

    fn sort(&mut self, shape: ListShape) -> SortId {
        let parts = self.classes.parts(shape);
        let sort = match self.program[shape.ty] {
            Type::Bool => Sort::Bool,
            Type::Nat => Sort::Int { floor: Some(1) },
            Type::Nat0 => Sort::Int { floor: Some(0) },
            Type::Int => Sort::Int { floor: None },
            Type::Real => Sort::Real,
            Type::String => Sort::String,
            // A function only ever ends up in `Node::Unsupported`, whose sort does not matter.
            Type::Nothing | Type::Error | Type::Function { .. } => Sort::Empty,
            Type::Domain(name) => Sort::Domain(self.domain(name)),
            Type::List(_) if self.classes.is_sequence(shape) => Sort::Sequence(self.sort(parts[0])),
            Type::List(_) => Sort::Set(self.sort(parts[0])),
            Type::Product(_) => Sort::Tuple(parts.iter().map(|&part| self.sort(part)).collect()),
            Type::Sum(_) => Sort::Sum(parts.iter().map(|&side| self.side(side)).collect()),
        };
        self.model.sorts.intern(sort)
    }

    fn side(&mut self, side: ListShape) -> SortId {
        match self.program[side.ty] {
            Type::Nothing => self.model.sorts.intern(Sort::Absent),
            _ => self.sort(side),
        }
    }

    /// The rule that gives the value of an undefined operation on these operands.
    fn unspecified(&mut self, name: &'static str, operands: &[NodeId], result: SortId) -> RuleId {
        let Model { sorts, nodes, rules, .. } = &mut self.model;
        let operands: Vec<_> = operands.iter().map(|&a| sorts.unranged(nodes.sort(a))).collect();
        *self.unspecified.entry((name, operands.clone(), result)).or_insert_with(|| {
            let params = operands.iter().map(|&sort| nodes.new_var("operand", sort)).collect();
            rules.push(Rule::internal(name.into(), params, result, RuleKind::Unspecified))
        })
    }

    fn exprs(&mut self, exprs: &[ExprId]) -> Vec<NodeId> {
        exprs.iter().map(|&expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: ExprId) -> NodeId {
        let sort = self.sort_of(ShapeOwner::Expr(expr));
        let node = self.unlabelled(expr, sort);
        self.model.nodes.set_origin(node, expr);
        node
    }

    fn unlabelled(&mut self, expr: ExprId, sort: SortId) -> NodeId {
        let program = self.program;
        let node = match &program[expr] {
            Expr::Missing => Node::Unsupported("the text did not parse"),
            Expr::Bool(truth) => Node::Constant(Value::Bool(*truth)),
            Expr::Nat(digits) | Expr::Real(digits) => Number::parse(&program[*digits])
                .map_or(Node::Unsupported("a numeral is malformed"), |number| {
                    Node::Constant(Value::Number(number))
                }),
            Expr::String(text) => Node::Constant(Value::text(&program[*text])),
            Expr::Name(_) | Expr::Primed(_) => {
                let primed = matches!(program[expr], Expr::Primed(_));
                return self.name(program.facts.referents[expr], primed, sort);
            }
            Expr::TypeName(_) => Node::Elements(self.model.sorts.element(sort)),
            Expr::Apply { head, args } => match program.facts.applications[expr] {
                Application::Call => {
                    let args = self.exprs(args);
                    return self.call(*head, &args, sort);
                }
                Application::Index => return self.lookup(Lookup::Index, *head, args[0], sort),
                Application::Search => return self.lookup(Lookup::Search, *head, args[0], sort),
            },
            Expr::Override { .. } => Node::Unsupported(RULE_AS_VALUE),
            Expr::Tuple(parts) => Node::Tuple(self.exprs(parts).into()),
            Expr::Project { tuple, index } => Node::Project(self.expr(*tuple), *index as usize - 1),
            Expr::Unary(UnaryOp::Not, operand) => Node::Not(self.expr(*operand)),
            Expr::Unary(UnaryOp::Count, list) => Node::Count(self.expr(*list)),
            Expr::Unary(UnaryOp::Negate, operand) => {
                let zero = self.model.nodes.add(Node::Constant(Value::Number(Number::ZERO)), sort);
                Node::Arithmetic(Arithmetic::Subtract, zero, self.expr(*operand))
            }
            Expr::Binary(op, left, right) => return self.binary(*op, *left, *right, sort),
            Expr::Quantified { quantifier, binders, body } => {
                return self.quantified(*quantifier, binders, *body, sort);
            }
            Expr::Cond(arms) => return self.written_cond(arms, sort, Self::expr),
        };
        self.model.nodes.add(node, sort)
    }

    fn name(&mut self, referent: Referent, primed: bool, sort: SortId) -> NodeId {
        match referent {
            Referent::Var(var) => self.scope.get(&var).copied().unwrap_or_else(|| {
                let own = self.free.get(&var).copied().unwrap_or_else(|| self.new_var(var));
                self.free.insert(var, own);
                self.model.nodes.var(own)
            }),
            Referent::Rule(decl) if self.program[decl].params().next().is_none() => {
                self.apply(decl, primed, &[])
            }
            Referent::Rule(_) | Referent::Type(_) => {
                self.model.nodes.add(Node::Unsupported(RULE_AS_VALUE), sort)
            }
        }
    }

    fn lookup(&mut self, kind: Lookup, list: ExprId, key: ExprId, sort: SortId) -> NodeId {
        let (list, key) = (self.expr(list), self.expr(key));
        let name = if kind == Lookup::Index { "index out of range" } else { "failed search" };
        let missing = self.unspecified(name, &[list, key], sort);
        let node = self.model.nodes.add(Node::Lookup { kind, list, key, missing }, sort);
        if kind == Lookup::Search {
            self.guard_search(node, list, key);
        }
        node
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, sort: SortId) -> NodeId {
        if let BinaryOp::And | BinaryOp::Or = op {
            return self.chain(op, left, right);
        }
        if let Type::Function { .. } = self.program[self.program.type_of(left)] {
            let equal = self.equal_rules(left, right);
            return if op == BinaryOp::Equal { equal } else { self.model.nodes.not(equal) };
        }
        let (a, b) = (self.expr(left), self.expr(right));
        let node = match op {
            BinaryOp::And | BinaryOp::Or => unreachable!("chains are lowered above"),
            BinaryOp::Implies => Node::Implies(a, b),
            BinaryOp::Iff => Node::Compare(Comparison::Iff, a, b),
            BinaryOp::Equal => Node::Compare(Comparison::Equal, a, b),
            BinaryOp::NotEqual => Node::Compare(Comparison::NotEqual, a, b),
            BinaryOp::Less => Node::Compare(Comparison::Less, a, b),
            BinaryOp::Greater => Node::Compare(Comparison::Greater, a, b),
            BinaryOp::LessEqual => Node::Compare(Comparison::LessEqual, a, b),
            BinaryOp::GreaterEqual => Node::Compare(Comparison::GreaterEqual, a, b),
            BinaryOp::In => Node::Compare(Comparison::In, a, b),
            BinaryOp::Subset => Node::Compare(Comparison::Subset, a, b),
            BinaryOp::Add if self.model.sorts[sort] == Sort::String => Node::Concat(a, b),
            BinaryOp::Add => Node::Arithmetic(Arithmetic::Add, a, b),
            BinaryOp::Subtract => Node::Arithmetic(Arithmetic::Subtract, a, b),
            BinaryOp::Multiply => Node::Arithmetic(Arithmetic::Multiply, a, b),
            BinaryOp::Divide => {
                let safe = matches!(&self.model.nodes[b], Node::Constant(Value::Number(n)) if !n.is_zero());
                let by_zero = (!safe).then(|| self.unspecified("division by zero", &[a], sort));
                let euclidean = self.model.sorts[sort] != Sort::Real;
                Node::Divide { dividend: a, divisor: b, euclidean, by_zero }
            }
        };
        self.model.nodes.add(node, sort)
    }

    fn chain(&mut self, op: BinaryOp, mut left: ExprId, right: ExprId) -> NodeId {
        let mut operands = vec![right];
        while let Expr::Binary(inner, a, b) = self.program[left]
            && inner == op
        {
            operands.push(b);
            left = a;
        }
        operands.push(left);
        operands.reverse();
        let operands = self.exprs(&operands);
        let nodes = &mut self.model.nodes;
        if op == BinaryOp::And { nodes.and(operands) } else { nodes.or(operands) }
    }

    fn quantified(
        &mut self,
        quantifier: Quantifier,
        written: &[ir::Binder],
        body: ExprId,
        sort: SortId,
    ) -> NodeId {
        let mut binders = Vec::new();
        for var in written.iter().filter_map(ir::Binder::param) {
            binders.push(CoreBinder::Over(self.bind(var)));
        }
        for &item in written {
            let binder = match item {
                ir::Binder::Param(_) => continue,
                ir::Binder::Guard(guard) => CoreBinder::Filter(self.expr(guard)),
                ir::Binder::Member { var, list } => {
                    let list = self.expr(list);
                    match self.program.facts.filters.get(&var) {
                        None => CoreBinder::In(self.bind(var), list),
                        Some(&tested) => {
                            let tested = self.name(tested, false, sort);
                            CoreBinder::Filter(self.model.nodes.compare(
                                Comparison::In,
                                tested,
                                list,
                            ))
                        }
                    }
                }
            };
            binders.push(binder);
        }
        let body = self.expr(body);

        let mut extremum =
            |least, name| Fold::Extremum { least, empty: self.unspecified(name, &[], sort) };
        let kind = match quantifier {
            Quantifier::All | Quantifier::Over(Combiner::And) => Fold::All,
            Quantifier::Some | Quantifier::Over(Combiner::Or) => Fold::Some,
            Quantifier::Each => Fold::Each,
            Quantifier::Over(Combiner::Add) => Fold::Sum,
            Quantifier::Over(Combiner::Multiply) => Fold::Product,
            Quantifier::Over(Combiner::Min) => extremum(true, "min of nothing"),
            Quantifier::Over(Combiner::Max) => extremum(false, "max of nothing"),
        };
        if let Fold::Sum | Fold::Product = kind {
            binders = binders.into_iter().flat_map(|it| self.every_binding(it)).collect();
        }
        self.guarded_fold(kind, binders, body, sort)
    }

    /// `x in (each ...)` visits every binding of the `each`, even those with equal values.
    fn every_binding(&mut self, binder: CoreBinder) -> Vec<CoreBinder> {
        let CoreBinder::In(var, list) = binder else { return vec![binder] };
        let sort = self.model.nodes.sort(list);
        match self.model.nodes[list].clone() {
            Node::Fold { kind: Fold::Each, binders, body }
                if !self.model.sorts.is_sequence(sort) =>
            {
                let only = Node::Union { values: [body].into(), sets: [].into() };
                let only = CoreBinder::In(var, self.model.nodes.add(only, sort));
                binders.into_iter().flat_map(|it| self.every_binding(it)).chain([only]).collect()
            }
            _ => vec![binder],
        }
    }

    fn bind(&mut self, var: ir::VarId) -> CoreVarId {
        let own = self.new_var(var);
        self.scope.insert(var, self.model.nodes.var(own));
        own
    }

    fn written_cond(
        &mut self,
        arms: &[ir::Arm],
        sort: SortId,
        mut consequence: impl FnMut(&mut Self, ExprId) -> NodeId,
    ) -> NodeId {
        let arms = arms.iter().map(|arm| (self.expr(arm.test), consequence(self, arm.consequence)));
        let arms = arms.collect();
        self.cond(arms, sort)
    }

    fn cond(&mut self, arms: Box<[(NodeId, NodeId)]>, sort: SortId) -> NodeId {
        let total = arms.last().is_some_and(|&(test, _)| self.model.nodes.is_true(test));
        let consequences: Vec<_> = arms.iter().map(|&(_, consequence)| consequence).collect();
        let gap = (!total).then(|| self.unspecified("cond with no true arm", &consequences, sort));
        self.model.nodes.add(Node::Cond { arms, gap }, sort)
    }
}
