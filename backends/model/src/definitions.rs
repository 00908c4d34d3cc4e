//! Sorts the propositions of plain chapters into definitions, assumptions and other invariants.

use itertools::Itertools;
use pant_ir::{BinaryOp, DeclId, DeclKind, Expr, ExprId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assemble::Plain;
use crate::*;

impl Model {
    /// `exprs` is everything written that the model uses.
    pub(crate) fn classify(&mut self, program: &Program, exprs: &[ExprId], plain: Vec<Plain<'_>>) {
        let mut barred = self.state_rules(program);
        let mut defines = Vec::new();
        for each in &plain {
            let candidate = self.candidate(program, each).filter(|(rule, _)| barred.insert(*rule));
            defines.push(candidate.map(|(rule, case)| {
                self.rules[rule].kind = RuleKind::Defined { case, recursive: false };
                rule
            }));
        }

        let defined: RuleSet = defines.iter().flatten().copied().collect();
        let changes = self.actions.values().flat_map(|action| &action.changes);
        let writable: RuleSet = changes.filter(|rule| !defined.contains(rule)).copied().collect();
        let mentions =
            exprs.iter().flat_map(|&e| select::mentions(program, e).into_iter().unique());
        let uses = mentions.chain(program.facts.closure_targets.values().copied()).counts();
        let mut recursive = Vec::new();
        for (each, rule) in plain.iter().zip(&mut defines) {
            let Some(id) = *rule else { continue };
            let RuleKind::Defined { case, .. } = &self.rules[id].kind else { continue };
            let reads = self.reads([case.when, case.value]);
            let follows_state = !reads.is_disjoint(&writable);
            let used_elsewhere = self.rules[id].decl.is_some_and(|decl| uses[&decl] > 1);
            if follows_state && !used_elsewhere {
                (self.rules[id].kind, *rule) = (RuleKind::Free, None);
            } else {
                self.definitions.push(Definition {
                    rule: id,
                    statement: each.statement,
                    follows_state,
                });
                recursive.extend(reads.contains(&id).then_some(id));
            }
        }
        self.settle_recursion(recursive);
        self.derive_changes();

        let changing: RuleSet = self.actions.values().flat_map(|a| &a.changes).copied().collect();
        for (each, _) in plain.into_iter().zip(defines).filter(|(_, rule)| rule.is_none()) {
            let reads = self.reads([each.statement.node]);
            let assumed = !self.actions.is_empty() && reads.is_disjoint(&changing);
            self.invariants.push(Invariant { statement: each.statement, reads, assumed });
        }
    }

    /// The rules that no equation can define: those in a context, primed, or mentioned initially.
    fn state_rules(&self, program: &Program) -> RuleSet {
        let in_context = program.facts.context_members.values().flatten().copied();
        let initial = self.init.iter().flat_map(|each| select::mentions(program, each.expr));
        let mut barred: FxHashSet<DeclId> = in_context.chain(initial).collect();
        for post in self.actions.values().flat_map(|action| &action.post) {
            program.walk(post.expr, &mut |expr| {
                if let Expr::Primed(_) = program[expr] {
                    barred.extend(select::mentions(program, expr));
                }
            });
        }
        let rules = self.rules.iter().filter(|(_, r)| r.decl.is_some_and(|d| barred.contains(&d)));
        rules.map(|(rule, _)| rule).collect()
    }

    /// Recognises `f x y = e` on the parameter names of a rule of the same chapter.
    fn candidate(&mut self, program: &Program, plain: &Plain<'_>) -> Option<(RuleId, Case)> {
        let Expr::Binary(BinaryOp::Equal, ..) = program[plain.statement.expr] else { return None };
        let Node::Compare(_, left, value) = self.nodes[plain.opened.body] else { return None };
        let Node::Apply { rule, ref args, .. } = self.nodes[left] else { return None };
        let decl = self.rules[rule].decl?;
        // A head's declarations are allocated together.
        let in_chapter =
            (*plain.chapter.head.first()?..=*plain.chapter.head.last()?).contains(&decl);
        let params = args.iter().zip(&self.rules[rule].params).map(|(&arg, &declared)| {
            let Node::Var(var) = self.nodes[arg] else { return None };
            let (own, declared) = (&self.nodes.vars[var], &self.nodes.vars[declared]);
            let alike = self.sorts.unranged(own.sort) == self.sorts.unranged(declared.sort);
            (own.name == declared.name && alike).then_some(var)
        });
        let params: Box<[_]> = params.collect::<Option<_>>()?;
        let plain_rule = matches!(program[decl].kind, DeclKind::Rule { .. });
        if !(plain_rule
            && in_chapter
            && params.iter().sorted().eq(plain.opened.free.iter().sorted()))
        {
            return None;
        }
        let mut when = self.ranges_of(&params);
        when.extend(&plain.opened.guards);
        Some((rule, Case { params, when: self.nodes.and(when), value }))
    }

    /// That each variable is in its range, for a case that binds it to any argument.
    pub(crate) fn ranges_of(&mut self, vars: &[VarId]) -> Vec<NodeId> {
        let ranges = vars.iter().filter_map(|&var| {
            let sort = self.nodes.vars[var].sort;
            let value = self.sorts.is_ranged(sort).then(|| self.nodes.var(var))?;
            Some(self.nodes.proposition(Node::InRange(value, sort)))
        });
        ranges.collect()
    }

    fn settle_recursion(&mut self, rules: Vec<RuleId>) {
        let terminating: Vec<_> = rules.iter().map(|&rule| self.terminates(rule)).collect();
        for (rule, terminates) in rules.into_iter().zip(terminating) {
            match &mut self.rules[rule].kind {
                RuleKind::Defined { recursive, .. } if terminates => *recursive = true,
                kind => *kind = RuleKind::Constrained,
            }
        }
    }

    /// Narrows each action's `changes` to what it can write, then adds what derives from that.
    fn derive_changes(&mut self) {
        let mut dependents: FxHashMap<RuleId, Vec<RuleId>> = FxHashMap::default();
        for rule in self.rules.keys() {
            for source in self.derived_from(rule) {
                dependents.entry(source).or_default().push(rule);
            }
        }
        for action in self.actions.values_mut() {
            let is_free = |rule: &RuleId| matches!(self.rules[*rule].kind, RuleKind::Free);
            let mut pending: Vec<_> = action.changes.drain().filter(is_free).collect();
            while let Some(rule) = pending.pop() {
                if action.changes.insert(rule) {
                    pending.extend(dependents.get(&rule).into_iter().flatten());
                }
            }
        }
    }
}
