//! What [`Stage::Typed`](crate::Stage::Typed) promises: every name bound, every expression typed.
//!
//! Types are not inferred again. They are checked where a backend would take one apart.

use rustc_hash::FxHashSet;

use super::{Inspector, IrNode, Problem, is_plain_rule, is_rule_or_closure, is_type};
use crate::{Application, Binder, Chapter, DeclKind, Expr, ExprId, Referent, Type, TypeId, VarId};

pub(super) fn verify(verifier: &mut Inspector<'_>) {
    let chapters = &verifier.program[verifier.module].chapters;
    let mut walk = TypedWalk { verifier, scope: FxHashSet::default(), may_prime: false };
    chapters.iter().for_each(|chapter| walk.chapter(chapter));
}

enum WalkStep {
    Visit(ExprId),
    /// Visits a guard or proposition.
    VisitCondition(ExprId),
    Bind(VarId),
    Unbind(VarId),
    Filter(VarId, Referent),
}

struct TypedWalk<'v, 'a> {
    verifier: &'v mut Inspector<'a>,
    scope: FxHashSet<VarId>,
    may_prime: bool,
}

impl<'a> TypedWalk<'_, 'a> {
    fn chapter(&mut self, chapter: &Chapter) {
        let program = self.verifier.program;
        let head = chapter.head.iter().map(|&decl| &program[decl]);
        self.may_prime = false;
        for decl in head.clone() {
            let guards = decl.guards().map(WalkStep::VisitCondition);
            let params = decl.params();
            self.run(
                params
                    .clone()
                    .map(WalkStep::Bind)
                    .chain(guards)
                    .chain(params.map(WalkStep::Unbind)),
            );
        }

        self.may_prime = program.action_of(chapter).is_some();
        let free = head
            .filter(|decl| !matches!(decl.kind, DeclKind::Closure { .. }))
            .flat_map(|decl| decl.params());
        let props = chapter.body.iter().chain(&chapter.checks);
        self.scope.extend(free.clone());
        self.run(props.map(|&prop| WalkStep::VisitCondition(program[prop].expr)));
        self.run(free.map(WalkStep::Unbind));
    }

    fn run(&mut self, steps: impl Iterator<Item = WalkStep>) {
        let facts = &self.verifier.program.facts;
        let mut pending = Vec::from_iter(steps);
        pending.reverse();
        while let Some(step) = pending.pop() {
            match step {
                WalkStep::Visit(id) => {
                    self.expr(id);
                    let first = pending.len();
                    self.queue_parts(id, &mut pending);
                    pending[first..].reverse();
                }
                WalkStep::VisitCondition(id) => {
                    self.require_type(id, |ty| *ty == Type::Bool);
                    pending.push(WalkStep::Visit(id));
                }
                WalkStep::Bind(var) => {
                    self.verifier.type_fact(
                        IrNode::Var(var),
                        "var_types",
                        facts.var_types.get(var),
                    );
                    self.scope.insert(var);
                }
                WalkStep::Unbind(var) => _ = self.scope.remove(&var),
                WalkStep::Filter(var, tested) => self.value(IrNode::Var(var), "filters", tested),
            }
        }
    }

    /// Appends the steps for an expression's parts, in the order that scoping takes them.
    fn queue_parts(&self, id: ExprId, steps: &mut Vec<WalkStep>) {
        let program = self.verifier.program;
        let Expr::Quantified { binders, body, .. } = &program[id] else {
            return program[id].for_each_child(|child| steps.push(WalkStep::Visit(child)));
        };
        steps.extend(binders.iter().filter_map(Binder::param).map(WalkStep::Bind));
        for &binder in binders {
            match binder {
                Binder::Param(_) => {}
                Binder::Member { var, list } => {
                    let filter = program.facts.filters.get(&var);
                    let effect =
                        filter.map_or(WalkStep::Bind(var), |&tested| WalkStep::Filter(var, tested));
                    steps.extend([WalkStep::Visit(list), effect]);
                }
                Binder::Guard(guard) => steps.push(WalkStep::VisitCondition(guard)),
            }
        }
        steps.push(WalkStep::Visit(*body));
        steps.extend(binders.iter().filter_map(Binder::var).map(WalkStep::Unbind));
    }

    fn expr(&mut self, id: ExprId) {
        let (program, node) = (self.verifier.program, IrNode::Expr(id));
        self.verifier.type_fact(node, "types", program.facts.types.get(id));
        match &program[id] {
            Expr::Name(_) => {
                if let Some(referent) = self.verifier.fact(node, "referents", program.referent(id)) {
                    self.value(node, "referents", referent);
                }
            }
            Expr::Primed(_) => {
                let problem = Problem::Malformed("a prime outside the body of an action");
                self.verifier.require(node, self.may_prime, problem);
                self.require_decl(id, is_rule_or_closure);
            }
            Expr::TypeName(_) => self.require_decl(id, is_type),
            Expr::Override { rule, .. } => self.require_decl(*rule, is_plain_rule),
            Expr::Apply { head, args } => self.application(id, *head, args.len()),
            Expr::Project { tuple, index } => self.require_type(*tuple, |ty| {
                matches!(ty, Type::Product(parts) if (1..=parts.len()).contains(&(*index as usize)))
            }),
            Expr::Tuple(components) => self.require_type(id, |ty| {
                matches!(ty, Type::Product(parts) if parts.len() == components.len())
            }),
            Expr::Quantified { binders, .. } => {
                for &binder in binders {
                    if let Binder::Member { list, .. } = binder {
                        self.require_type(list, |ty| matches!(ty, Type::List(_)));
                    }
                }
            }
            Expr::Missing
            | Expr::Bool(_)
            | Expr::Nat(_)
            | Expr::Real(_)
            | Expr::String(_)
            | Expr::Unary(..)
            | Expr::Binary(..)
            | Expr::Cond(_) => {}
        }
    }

    fn application(&mut self, id: ExprId, head: ExprId, arity: usize) {
        let (facts, node) = (&self.verifier.program.facts, IrNode::Expr(id));
        let application = self.verifier.fact(node, "applications", facts.applications.get(id));
        let Some((application, head_type)) = application.zip(self.type_of(head)) else { return };
        let agrees = match (application, head_type) {
            (Application::Call, Type::Function { params, .. }) => params.len() == arity,
            (Application::Index | Application::Search, Type::List(_)) => arity == 1,
            _ => false,
        };
        self.verifier.require(node, agrees, Problem::WrongFact("applications"));
    }

    /// Requires a variable in scope, a rule or a closure.
    fn value(&mut self, node: IrNode, table: &'static str, referent: Referent) {
        match referent {
            Referent::Var(var) => {
                self.verifier.require(node, self.scope.contains(&var), Problem::OutOfScope);
            }
            Referent::Rule(decl) => self.verifier.decl_fact(node, table, decl, is_rule_or_closure),
            Referent::Type(_) => self.verifier.report(node, Problem::WrongFact(table)),
        }
    }

    /// Requires that a name refers to a declaration, and to one that `fits`.
    fn require_decl(&mut self, name: ExprId, fits: fn(&DeclKind) -> bool) {
        let (node, table) = (IrNode::Expr(name), "referents");
        match self.verifier.fact(node, table, self.verifier.program.referent(name)) {
            None => {}
            Some(Referent::Var(_)) => self.verifier.report(node, Problem::WrongFact(table)),
            Some(referent @ (Referent::Rule(decl) | Referent::Type(decl))) => {
                let claims_type = matches!(referent, Referent::Type(_));
                let agrees = |kind: &DeclKind| fits(kind) && is_type(kind) == claims_type;
                self.verifier.decl_fact(node, table, decl, agrees);
            }
        }
    }

    fn require_type(&mut self, id: ExprId, fits: impl FnOnce(&Type) -> bool) {
        let holds = self.type_of(id).is_none_or(fits);
        self.verifier.require(IrNode::Expr(id), holds, Problem::WrongFact("types"));
    }

    /// Absent if the entry is missing or broken, which the expression's own visit reports.
    fn type_of(&self, id: ExprId) -> Option<&'a Type> {
        let program = self.verifier.program;
        Some(program.type_of(id))
            .filter(|&ty| ty != TypeId::ERROR)
            .and_then(|ty| program.types.get(ty))
    }
}
