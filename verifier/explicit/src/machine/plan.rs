//! What can be worked out about a model before any state is seen.

use cranelift_entity::PrimaryMap;
use itertools::Itertools;
use pant_model::{
    ActionId, Definition, Fact, Model, NodeId, Property, Rule, RuleId, RuleKind, RuleSet, Solved,
    Statement, relation,
};
use pant_trace::{StatementRole, Violation};

use super::aggregate::IncrementalAggregate;
use super::slice::Remainder;
use super::write_set::{WriteSet, write_sets};

/// A statement that every state must satisfy.
pub struct Watched {
    pub role: StatementRole,
    pub statement: Statement,
    pub(super) reads: RuleSet,
}

/// Init, or an action's body.
pub(super) struct Block<'m> {
    pub(super) write_sets: Vec<WriteSet<'m>>,
    pub(super) statements: Vec<(StatementRole, Statement, Remainder)>,
}

impl<'m> Block<'m> {
    fn new(
        model: &'m Model,
        solved: &'m Solved,
        rules: &[RuleId],
        next: bool,
        statements: impl Iterator<Item = (StatementRole, Statement)>,
    ) -> Self {
        let statements = statements.map(|(role, statement)| {
            let residual = solved.residuals.get(&statement.node).unwrap_or(&statement.node);
            (role, statement, Remainder::new(&model.nodes, *residual))
        });
        Self {
            write_sets: write_sets(model, solved, rules, next),
            statements: statements.collect(),
        }
    }
}

/// What depends on the model alone.
pub struct StepPlan<'m> {
    pub(super) model: &'m Model,
    /// The rules that some statement reads and no definition computes.
    pub(super) stored: Vec<RuleId>,
    pub(super) initial: Block<'m>,
    pub(super) actions: PrimaryMap<ActionId, Block<'m>>,
    pub watched: Vec<Watched>,
    pub(super) aggregates: Vec<IncrementalAggregate<'m>>,
    /// Each rule that is computed, with what from.
    pub(super) derived: Vec<(RuleId, RuleSet)>,
}

impl<'m> StepPlan<'m> {
    /// `is_always_in_range` says whether that is proved of a defined rule.
    pub fn new(model: &'m Model, mut is_always_in_range: impl FnMut(RuleId) -> bool) -> Self {
        // The range of a definition on endless arguments cannot be computed in any state.
        let mut is_settled = |rule| model.cell_count(rule).is_none() && is_always_in_range(rule);
        let invariants =
            model.invariants.iter().map(|each| (StatementRole::Invariant, each.statement));
        let definitions = model.defined_properties().filter_map(|property| {
            let Definition { rule, statement, .. } = *model.definition(property.rule()?)?;
            let role = match property {
                Property::Termination(_) => StatementRole::Termination(rule),
                _ => (!is_settled(rule)).then_some(StatementRole::Range(rule))?,
            };
            Some((role, Statement { node: model.property(property), ..statement }))
        });
        let watched = invariants.chain(definitions).map(|(role, statement)| Watched {
            role,
            statement,
            reads: model.reads([statement.node]),
        });
        let watched = watched.collect_vec();

        let bodies =
            model.actions.values().flat_map(|action| action.pre.iter().chain(&action.post));
        let definitions = model.definitions.iter().map(|each| &each.statement);
        let always = watched.iter().map(|each| &each.statement).chain(definitions);
        let read =
            model.reads(always.clone().chain(bodies).chain(&model.init).map(|each| each.node));
        let stored = read.into_iter().filter(|&rule| model.is_free(rule)).sorted().collect_vec();
        let actions = model.actions.values().map(|action| {
            let written = stored.iter().copied().filter(|rule| action.changes.contains(rule));
            let post = action.post.iter().map(|&each| (StatementRole::Postcondition, each));
            Block::new(model, &action.solved, &written.collect_vec(), true, post)
        });
        let init = model.init.iter().map(|&each| (StatementRole::Initial, each));
        let assumptions =
            model.assumptions().map(|each| (StatementRole::Invariant, each.statement));
        let derived = model.rules.keys().filter(|&rule| !model.is_free(rule));
        Self {
            model,
            initial: Block::new(model, &model.solved_init, &stored, false, init.chain(assumptions)),
            actions: actions.collect(),
            aggregates: IncrementalAggregate::under(model, always.map(|each| each.node)),
            derived: derived.map(|rule| (rule, model.sources([rule]))).collect(),
            stored,
            watched,
        }
    }

    /// Whether computing the node may need an unspecified value.
    pub(super) fn may_be_unspecified(&self, node: NodeId) -> bool {
        let model = self.model;
        let is_unspecified = |rule: &Rule| matches!(rule.kind, RuleKind::Unspecified);
        if !model.rules.values().any(is_unspecified) {
            return false;
        }
        let read = model.reads([node]);
        let cases = read.iter().filter_map(|&rule| model.case_of(rule));
        let roots = cases.flat_map(|case| [case.when, case.value]).chain([node]);
        read.iter().any(|&rule| is_unspecified(&model.rules[rule]))
            || model
                .nodes
                .descendants(roots)
                .into_iter()
                .any(|it| model.nodes[it].unspecified().is_some())
    }

    /// Each demand on a state, as a fact about state `at` of a run.
    pub fn demands(&self, at: usize) -> impl Iterator<Item = (Violation, Fact)> {
        let model = self.model;
        let statements = self
            .watched
            .iter()
            .map(|each| (Violation::False(each.role, each.statement), each.statement.node));
        let ranges =
            relation::assigned_rules(model).into_iter().filter(|&rule| model.is_free(rule));
        let ranges = ranges
            .filter_map(|rule| Some((Violation::OutOfRange(rule, None), model.rules[rule].range?)));
        statements
            .chain(ranges)
            .map(move |(violation, node)| (violation, relation::holds(node, at)))
    }
}
