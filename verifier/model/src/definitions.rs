//! Sorts the propositions of plain chapters into definitions, assumptions and other invariants.

use itertools::Itertools;
use pant_ir::{BinaryOp, DeclId, DeclKind, Expr, Program};
use rustc_hash::FxHashSet;

use crate::assemble::Plain;
use crate::{
    Case, CoreVarId, Definition, Invariant, Model, Node, NodeId, Recursion, RuleId, RuleKind,
    RuleSet, select,
};

impl Model {
    pub(crate) fn classify(&mut self, program: &Program, plain: Vec<Plain<'_>>) {
        let mut barred = self.state_rules(program);
        let candidates = plain.iter().map(|each| {
            let (rule, case) = self.candidate(program, each)?;
            barred.insert(rule).then(|| {
                self.rules[rule].kind = RuleKind::Defined { case, recursion: Recursion::None };
                rule
            })
        });
        let candidates = candidates.collect_vec();

        // Only actions make an equation about state a definition: a claim must not turn it into
        // something that is assumed.
        let changes = self.actions.values().flat_map(|action| &action.changes);
        let writable: RuleSet = changes.copied().filter(|&rule| self.is_free(rule)).collect();
        let dependencies = self.dependencies();
        let following = dependencies.dependents(writable);
        let bodies = self.actions.values().flat_map(|action| action.pre.iter().chain(&action.post));
        let used = self.reads(bodies.map(|statement| statement.node));
        let axioms = match self.actions.is_empty() {
            true => self.axioms(&dependencies.dependents(self.written(program))),
            false => self.axioms(&following),
        };
        self.actions.values_mut().for_each(|it| it.changes.retain(|rule| !axioms.contains(rule)));
        let mut invariants = Vec::new();
        for (Plain { statement, .. }, candidate) in plain.into_iter().zip(candidates) {
            match candidate.map(|rule| (rule, following.contains(&rule))) {
                Some((rule, follows_state))
                    if !axioms.contains(&rule) && (!follows_state || used.contains(&rule)) =>
                {
                    self.definitions.push(Definition { rule, statement, follows_state });
                }
                _ => {
                    candidate.into_iter().for_each(|rule| self.rules[rule].kind = RuleKind::Free);
                    invariants.push((statement, candidate.filter(|it| !axioms.contains(it))));
                }
            }
        }
        self.classify_recursion();
        self.derive_changes();

        let written = self.written(program);
        let is_recursive = self.rules.values().any(|rule| rule.termination.is_some());
        for (mut statement, equates) in invariants {
            if is_recursive {
                statement.node = self.where_defined(statement.node);
            }
            let reads = self.reads([statement.node]);
            let assumed = reads.is_disjoint(&written);
            self.invariants.push(Invariant { statement, reads, assumed, equates });
        }
    }

    /// The rules that are state rather than constants.
    fn written(&self, program: &Program) -> RuleSet {
        if !self.actions.is_empty() {
            return self.actions.values().flat_map(|action| &action.changes).copied().collect();
        }
        let sources = self.sources(self.state_rules(program));
        sources.into_iter().filter(|&rule| self.is_free(rule)).collect()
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

    /// Recognises `f x y = e` and `f x y <-> e`, on the parameter names of a rule of the chapter.
    fn candidate(&mut self, program: &Program, plain: &Plain<'_>) -> Option<(RuleId, Case)> {
        let Expr::Binary(BinaryOp::Equal | BinaryOp::Iff, ..) = program[plain.statement.expr]
        else {
            return None;
        };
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
        when.extend(plain.defined);
        Some((rule, Case { params, when: self.nodes.and(when), value }))
    }

    /// That each variable is in its range, for a case that binds it to any argument.
    pub(crate) fn ranges_of(&mut self, vars: &[CoreVarId]) -> Vec<NodeId> {
        let ranges = vars.iter().filter_map(|&var| {
            let sort = self.nodes.vars[var].sort;
            let value = self.sorts.is_ranged(sort).then(|| self.nodes.var(var))?;
            Some(self.nodes.proposition(Node::InRange(value, sort)))
        });
        ranges.collect()
    }

    /// Narrows each action's `changes` to what it can write, then adds what derives from that.
    fn derive_changes(&mut self) {
        let dependencies = self.dependencies();
        for action in self.actions.values_mut() {
            let is_free = |rule: &RuleId| matches!(self.rules[*rule].kind, RuleKind::Free);
            action.changes = dependencies.dependents(action.changes.drain().filter(is_free));
        }
    }
}
