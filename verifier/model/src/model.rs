//! The transition system.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use itertools::Itertools;
use pant_ir::{DeclId, ExprId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{CoreBinder, CoreVarId, NodeId, Nodes, SortId, Sorts, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(u32);
entity_impl!(RuleId, "rule");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId(u32);
entity_impl!(ActionId, "action");

pub type RuleSet = FxHashSet<RuleId>;

/// It is handed out in an [`Arc`] and cannot be cloned, so it never changes once it is built. Other
/// sizes or further nodes make a new one, as [`Model::resized`] and [`Model::extended`] do.
#[derive(Debug, Default)]
pub struct Model {
    pub sorts: Sorts,
    pub nodes: Nodes,
    pub rules: PrimaryMap<RuleId, Rule>,
    pub actions: PrimaryMap<ActionId, Action>,
    pub invariants: Vec<Invariant>,
    pub definitions: Vec<Definition>,
    pub init: Vec<Statement>,
    pub goals: Vec<Goal>,
    pub conds: Vec<CondSite>,
    /// The expression that the model was asked to hold beside the specification.
    pub term: Option<OpenTerm>,
    /// The cells that Init and the assumptions fix.
    pub solved_init: Solved,
    /// The rules over infinite sorts that the invariants fix.
    pub solved_invariants: Solved,
    /// Constants that the assumptions keep distinct, and the element that each can be taken to be.
    pub pinned: FxHashMap<RuleId, u32>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    /// Absent for a rule that the model made, such as an unspecified value.
    pub decl: Option<DeclId>,
    pub params: Box<[CoreVarId]>,
    pub result: SortId,
    pub kind: RuleKind,
    /// That the rule is in range on all arguments of its parameter sorts; absent if it has no range.
    pub range: Option<NodeId>,
    /// For a finite recursion: that it ends on all arguments.
    pub termination: Option<NodeId>,
}

impl Rule {
    pub(crate) fn internal(
        name: String,
        params: Box<[CoreVarId]>,
        result: SortId,
        kind: RuleKind,
    ) -> Self {
        Self { name, decl: None, params, result, kind, range: None, termination: None }
    }
}

#[derive(Clone, Debug)]
pub enum RuleKind {
    /// Any value in range.
    Free,
    /// Division by zero and the like: any value in range, the same in every state.
    Unspecified,
    /// Computed by its definition where that applies, and free elsewhere.
    Defined {
        case: Case,
        recursion: Recursion,
    },
    Closure {
        target: RuleId,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recursion {
    None,
    /// An integer parameter moves towards a limit, so it ends.
    Decreasing,
    /// These rules, which have finitely many cells, call each other. A call that is more than
    /// [`Model::unfoldings`] deep gives the simplest value, which matters only if it never ends.
    Finite(Arc<[RuleId]>),
    /// It has infinitely many cells, and may not end.
    Unproven,
}

/// A proposition as the user wrote it.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub node: NodeId,
    pub expr: ExprId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Invariant {
    pub statement: Statement,
    /// Everything that it depends on, through guards, closures and definitions too.
    pub reads: RuleSet,
    /// Whether it is an axiom about constants.
    pub assumed: bool,
    /// The rule that it would define, if an action used that.
    pub equates: Option<RuleId>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub rule: RuleId,
    pub statement: Statement,
    /// Whether an action can change its value.
    pub follows_state: bool,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub label: String,
    pub decl: DeclId,
    pub params: Box<[CoreVarId]>,
    pub pre: Vec<Statement>,
    pub post: Vec<Statement>,
    /// That some arguments satisfy `pre`: a quantifier over `params`.
    pub permitted: NodeId,
    /// The rules that may differ afterwards: those that it can write, and what derives from them.
    pub changes: RuleSet,
    /// The cells that the body fixes.
    pub solved: Solved,
    /// The ranged rules in which it assigns some cell, in order.
    pub assigns: Vec<RuleId>,
    pub kept_ranges: Vec<KeptRange>,
}

/// That the cells of `rule` which an action does not assign stay in range.
#[derive(Clone, Copy, Debug)]
pub struct KeptRange {
    pub rule: RuleId,
    pub node: NodeId,
    /// Whether every assignment is one of the action's cases, so that free cells are just in range.
    pub all_solved: bool,
}

/// Statements rearranged so that cells can be computed instead of searched for.
///
/// In a state where each cell follows the first of its cases that applies, a statement holds
/// exactly when its residual does. No case depends on its own rule.
#[derive(Clone, Debug, Default)]
pub struct Solved {
    pub cases: FxHashMap<RuleId, Vec<Case>>,
    pub residuals: FxHashMap<NodeId, NodeId>,
}

/// The value of the cell at `params`, if `when` holds.
#[derive(Clone, Debug)]
pub struct Case {
    pub params: Box<[CoreVarId]>,
    pub when: NodeId,
    pub value: NodeId,
}

/// What a goal or a `cond` may rely on, and which variables and states it can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Plain,
    Initial,
    Action(ActionId),
}

impl Scope {
    pub fn action(self) -> Option<ActionId> {
        match self {
            Scope::Action(action) => Some(action),
            Scope::Plain | Scope::Initial => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub statement: Statement,
    pub scope: Scope,
    /// That some instance of it is defined; absent if one always is.
    pub applicable: Option<NodeId>,
}

/// An expression of any type, outside the specification.
#[derive(Clone, Debug)]
pub struct OpenTerm {
    /// A proposition quantifies over the parameters that it uses free, and has its guards.
    pub statement: Statement,
    /// The parameters that anything else uses free.
    pub free: Vec<CoreVarId>,
}

#[derive(Clone, Debug)]
pub struct CondSite {
    /// That some arm is true wherever the `cond` is reached.
    pub exhaustive: Statement,
    pub scope: Scope,
}

impl Model {
    pub fn param_sorts(&self, rule: RuleId) -> impl Iterator<Item = SortId> + Clone + '_ {
        self.rules[rule].params.iter().map(|&param| self.nodes.vars[param].sort)
    }

    /// How many cells a rule has, saturating; `None` for infinitely many.
    pub fn cell_count(&self, rule: RuleId) -> Option<u64> {
        self.param_sorts(rule)
            .try_fold(1u64, |all, sort| Some(all.saturating_mul(self.sorts.count(sort)?)))
    }

    /// The arguments of each cell of a rule in ascending order, if there are no more than `limit`.
    pub fn cells_of(&self, rule: RuleId, limit: u64) -> Option<Vec<Vec<Value>>> {
        self.cell_count(rule).filter(|&count| count <= limit)?;
        let values = self.param_sorts(rule).map(|sort| self.sorts.values(sort, limit));
        Some(values.collect::<Option<Vec<_>>>()?.into_iter().multi_cartesian_product().collect())
    }

    /// Whether no action can change the rule.
    pub fn is_constant(&self, rule: RuleId) -> bool {
        !self.actions.values().any(|action| action.changes.contains(&rule))
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &Invariant> {
        self.invariants.iter().filter(|invariant| invariant.assumed)
    }

    /// Whether the action can change the truth of the invariant.
    pub fn affects(&self, action: ActionId, invariant: &Invariant) -> bool {
        !self.actions[action].changes.is_disjoint(&invariant.reads)
    }

    /// How many combinations of values the binders list before any filter can narrow them.
    pub fn combinations(&self, binders: &[CoreBinder]) -> u64 {
        let counts = binders.iter().map_while(|binder| match *binder {
            CoreBinder::Over(var) => self.sorts.count(self.nodes.vars[var].sort),
            CoreBinder::In(..) | CoreBinder::Filter(_) | CoreBinder::Guard(_) => None,
        });
        counts.fold(1, u64::saturating_mul)
    }

    /// An action's guards, and the conjuncts of its body that do not speak of the next state.
    pub fn conditions(&self, action: ActionId) -> Vec<Statement> {
        let Action { pre, post, .. } = &self.actions[action];
        let is_primed = |node| matches!(self.nodes[node], crate::Node::Apply { next: true, .. });
        let unprimed = post.iter().flat_map(|statement| {
            let conjuncts = self.nodes.conjuncts(statement.node).into_iter();
            let unprimed =
                conjuncts.filter(|&it| !self.nodes.descendants([it]).into_iter().any(is_primed));
            unprimed.map(|node| Statement {
                node,
                expr: self.nodes.origin(node).unwrap_or(statement.expr),
                ..*statement
            })
        });
        pre.iter().copied().chain(unprimed).collect()
    }

    pub fn case_of(&self, rule: RuleId) -> Option<&Case> {
        match &self.rules[rule].kind {
            RuleKind::Defined { case, .. } => Some(case),
            RuleKind::Free | RuleKind::Unspecified | RuleKind::Closure { .. } => None,
        }
    }

    /// New variables for a rule's parameters, which take arguments outside their ranges too.
    pub(crate) fn unranged_params(&mut self, rule: RuleId) -> Box<[CoreVarId]> {
        let each = self.rules[rule].params.iter().map(|&param| {
            let crate::CoreVar { name, sort } = self.nodes.vars[param].clone();
            self.nodes.new_var(name, self.sorts.unranged(sort))
        });
        each.collect()
    }

    /// The cell of `rule` at some variables.
    pub(crate) fn cell(&mut self, rule: RuleId, next: bool, vars: &[CoreVarId]) -> NodeId {
        let args = vars.iter().map(|&var| self.nodes.var(var)).collect();
        self.nodes.add(crate::Node::Apply { rule, next, args }, self.rules[rule].result)
    }
}
