//! Applications of rules, and of the expressions that stand for rules.

use pant_ir::{DeclId, Expr, ExprId, Mapping, Referent};

use super::{Lowerer, RULE_AS_VALUE};
use crate::classes::ShapeOwner;
use crate::{Comparison, CoreBinder, Node, NodeId, SortId};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, head: ExprId, args: &[NodeId], sort: SortId) -> NodeId {
        let program = self.program;
        match (&program[head], program.referent(head)) {
            (Expr::Name(_), Some(Referent::Rule(decl))) => self.apply(decl, false, args),
            (Expr::Primed(_), Some(Referent::Rule(decl))) => self.apply(decl, true, args),
            (Expr::Override { rule, mappings }, _) => self.overridden(*rule, mappings, args, sort),
            (Expr::Cond(arms), _) => {
                let node = self.written_cond(arms, sort, |this, rule| this.call(rule, args, sort));
                self.model.nodes.set_origin(node, head);
                node
            }
            (&Expr::Project { tuple, index }, _) if let Expr::Tuple(parts) = &program[tuple] => {
                self.call(parts[index as usize - 1], args, sort)
            }
            _ => self.model.nodes.add(Node::Unsupported(RULE_AS_VALUE), sort),
        }
    }

    pub(super) fn apply(&mut self, decl: DeclId, primed: bool, args: &[NodeId]) -> NodeId {
        let (rule, next) = (self.rule(decl), primed || self.guards.primed);
        let node = Node::Apply { rule, next, args: args.into() };
        let node = self.model.nodes.add(node, self.model.rules[rule].result);
        self.guard_application(node, decl, next, args);
        node
    }

    fn overridden(
        &mut self,
        rule: ExprId,
        mappings: &[Mapping],
        args: &[NodeId],
        sort: SortId,
    ) -> NodeId {
        let arms = mappings.iter().map(|it| (self.matches_key(args, it.key), self.expr(it.value)));
        let mut arms: Vec<_> = arms.collect();
        arms.push((self.model.nodes.truth(true), self.call(rule, args, sort)));
        self.cond(arms.into(), sort)
    }

    fn matches_key(&mut self, args: &[NodeId], key: ExprId) -> NodeId {
        let keys = match &self.program[key] {
            Expr::Tuple(parts) if args.len() > 1 => self.exprs(parts),
            _ => vec![self.expr(key)],
        };
        let nodes = &mut self.model.nodes;
        let equal = args.iter().zip(keys).map(|(&a, b)| nodes.compare(Comparison::Equal, a, b));
        let equal = equal.collect();
        nodes.and(equal)
    }

    /// Two rules are equal when they agree on all arguments, in range and guarded or not.
    pub(super) fn equal_rules(&mut self, left: ExprId, right: ExprId) -> NodeId {
        let shape = self.classes.shape(ShapeOwner::Expr(left));
        let mut sorts: Vec<_> = self.classes.parts(shape).iter().map(|&p| self.sort(p)).collect();
        let result = sorts.pop().unwrap_or(SortId::BOOL);
        let mut names = self.param_names(left).into_iter();
        let (mut binders, mut args) = (Vec::new(), Vec::new());
        for sort in sorts {
            let name = names.next().unwrap_or("argument");
            let var = self.model.nodes.new_var(name, self.model.sorts.unranged(sort));
            binders.push(CoreBinder::Over(var));
            args.push(self.model.nodes.var(var));
        }
        let are_attached = std::mem::take(&mut self.guards.are_attached);
        let (a, b) = (self.call(left, &args, result), self.call(right, &args, result));
        self.guards.are_attached = are_attached;
        let equal = self.model.nodes.compare(Comparison::Equal, a, b);
        let equal = self.model.nodes.all(binders, equal);
        // The keys and values of an override are ordinary expressions, and may be undefined.
        let mut operands = Vec::new();
        for side in [left, right].into_iter().filter(|_| are_attached) {
            if let Expr::Override { mappings, .. } = &self.program[side] {
                operands.extend(mappings.iter().flat_map(|it| self.exprs(&[it.key, it.value])));
            }
        }
        self.guard_by_operands(equal, &operands);
        equal
    }
}

impl<'p> Lowerer<'p> {
    fn param_names(&self, rule: ExprId) -> Vec<&'p str> {
        let program = self.program;
        match program.referent(rule) {
            Some(Referent::Rule(decl)) => {
                program[decl].params().map(|param| program.var_name(param)).collect()
            }
            _ => Vec::new(),
        }
    }
}
