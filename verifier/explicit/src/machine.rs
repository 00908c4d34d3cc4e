//! Takes steps by computing alone: fills in the cells that follow, and checks what is left.
//!
//! A step is tried in the store's next state, and then committed or rolled back.

use pant_eval::{Evaluator, Stuck, World};
use pant_model::{Action, ActionId, Fold, NodeId, Number, RuleId, RuleKind, RuleSet, Value};
use pant_trace::{Args, StatementRole, Violation};

use crate::generator::ValueGenerator;
use crate::store::{Content, NEXT, NOW, Store};

mod aggregate;
mod derive;
mod plan;
mod recorded;
mod slice;
mod write_set;

use aggregate::IncrementalAggregate;
use plan::Block;
pub use plan::{StepPlan, Watched};
pub use recorded::RecordedStep;

/// The most cells of one rule that are ever listed.
const MAX_CELLS: u64 = 1 << 22;

/// What computing has shown. If it found no violation and did not get stuck, all is well.
#[derive(Default)]
pub struct Judgement {
    pub violation: Option<Violation>,
    pub stuck: Option<Stuck>,
    /// Whether a hidden cell could have taken another value.
    pub chose: bool,
    /// Whether a hidden cell could not be computed.
    pub lost: bool,
}

impl Judgement {
    pub fn passes(&self) -> bool {
        self.violation.is_none() && self.stuck.is_none()
    }

    fn note(&mut self, truth: Result<bool, Stuck>, violation: impl FnOnce() -> Violation) {
        match truth {
            Ok(true) => {}
            Ok(false) => _ = self.violation.get_or_insert_with(violation),
            Err(stuck) => self.stuck = Some(stuck),
        }
    }
}

pub struct Machine<'m> {
    pub plan: &'m StepPlan<'m>,
    pub evaluator: Evaluator<'m, Store<'m>>,
    /// If present, a hidden cell that is left free takes a random value. If not, it keeps its own.
    pub generator: Option<ValueGenerator<'m>>,
}

impl<'m> Machine<'m> {
    pub fn new(plan: &'m StepPlan<'m>, generator: Option<ValueGenerator<'m>>) -> Self {
        Self { plan, evaluator: Evaluator::new(plan.model, Store::new(plan.model)), generator }
    }

    pub fn store(&self) -> &Store<'m> {
        &self.evaluator.world
    }

    pub fn store_mut(&mut self) -> &mut Store<'m> {
        self.evaluator.forget();
        &mut self.evaluator.world
    }

    /// Whether every cell that matters has a value in the next state.
    pub fn is_complete(&self) -> bool {
        !self.store().has_unlisted_values
            && self.plan.stored.iter().all(|&rule| self.store().is_all_known(rule))
    }

    /// Makes the next state a first one, and checks Init.
    pub fn start(&mut self) -> Judgement {
        let mut judgement = Judgement::default();
        self.satisfy(&self.plan.initial, NEXT, &mut judgement);
        judgement
    }

    /// Binds the arguments, and checks the action's guards in the current state.
    pub fn permits(&mut self, action: ActionId, args: &[Value]) -> Judgement {
        let (model, mut judgement) = (self.plan.model, Judgement::default());
        let Action { params, pre, .. } = &model.actions[action];
        self.evaluator.at(NOW).bind(params, args);
        for (&param, arg) in params.iter().zip(args) {
            let in_range = model.sorts.in_range(arg, model.nodes.vars[param].sort);
            judgement.note(Ok(in_range), || Violation::Argument(param, arg.clone()));
        }
        for &guard in pre {
            if judgement.violation.is_none() {
                judgement.note(self.evaluator.holds(guard.node), || {
                    Violation::False(StatementRole::Guard, guard)
                });
            }
        }
        judgement
    }

    /// Checks the frame and the body of the action whose arguments are bound.
    pub fn take(&mut self, action: ActionId, judgement: &mut Judgement) {
        let (plan, store) = (self.plan, self.store());
        let declared = &plan.model.actions[action];
        let is_framed =
            |&&rule: &&RuleId| plan.model.is_free(rule) && !declared.changes.contains(&rule);
        for &rule in store.touched_rules().iter().filter(is_framed) {
            for (args, [now, _]) in store.changed(rule) {
                let is_kept = now.value.as_ref().map(|_| false).ok_or(Stuck::Unknown);
                judgement.note(is_kept, || Violation::Frame(rule, args.clone()));
            }
        }
        self.satisfy(&plan.actions[action], NOW, judgement);
    }

    /// Where every cell follows its cases, a statement holds if its residual does. Only when
    /// something is wrong are the statements evaluated as written, to find the one to blame.
    fn satisfy(&mut self, block: &Block<'_>, state: usize, judgement: &mut Judgement) {
        let mut cells = Judgement::default();
        block.write_sets.iter().for_each(|write_set| self.derive(write_set, state, &mut cells));
        for &(role, statement, ref remainder) in &block.statements {
            let evaluator = self.evaluator.at(state);
            let truth = if cells.passes() {
                remainder.holds(evaluator)
            } else {
                evaluator.holds(statement.node)
            };
            judgement.note(truth, || Violation::False(role, statement));
        }
        judgement.violation = judgement.violation.take().or(cells.violation);
        judgement.stuck = judgement.stuck.or(cells.stuck);
        judgement.chose |= cells.chose;
        judgement.lost |= cells.lost;
    }

    /// Checks what must hold in any state. Unless `afresh`, the current one is taken to pass.
    pub fn inspect(&mut self, afresh: bool, judgement: &mut Judgement) {
        let plan = self.plan;
        self.recount(afresh);
        let store = self.store();
        let changed: smallvec::SmallVec<[_; 8]> =
            store.touched_rules().iter().copied().filter(|&rule| store.has_changed(rule)).collect();
        let is_stale = |reads: &RuleSet| afresh || changed.iter().any(|rule| reads.contains(rule));
        for Watched { role, statement, .. } in
            plan.watched.iter().filter(|each| is_stale(&each.reads))
        {
            let truth = self.evaluator.at(NEXT).holds(statement.node);
            judgement.note(truth, || Violation::False(*role, *statement));
        }
        for &rule in changed.iter().filter(|&&rule| plan.model.rules[rule].range.is_some()) {
            let sorts = &plan.model.sorts;
            for (args, [_, next]) in self.store().changed(rule) {
                let counts = || {
                    args.iter()
                        .zip(plan.model.param_sorts(rule))
                        .all(|(arg, sort)| sorts.in_range(arg, sort))
                };
                let is_out_of_range =
                    next.value.iter().any(|it| !sorts.in_range(it, plan.model.rules[rule].result));
                judgement.note(Ok(!(is_out_of_range && counts())), || {
                    Violation::OutOfRange(rule, Some(args.clone()))
                });
            }
        }
        for (rule, _) in plan.derived.iter().filter(|(_, sources)| is_stale(sources)) {
            self.compare_with_log(*rule, judgement);
        }
    }

    fn compare_with_log(&mut self, rule: RuleId, judgement: &mut Judgement) {
        for slot in 0..self.store().slot_count(rule) {
            if let (args, [_, Content { value: Some(logged), is_logged: true }]) =
                self.store().slot(rule, slot)
            {
                let (args, logged) = (args.clone(), logged.clone());
                let agrees =
                    self.evaluator.at(NEXT).cell(rule, NEXT, &args).map(|own| own == logged);
                judgement.note(agrees, || Violation::Derived(rule, args));
            }
        }
    }

    fn recount(&mut self, afresh: bool) {
        let is_stale =
            |aggregate: &&IncrementalAggregate<'_>| afresh || aggregate.is_affected(self.store());
        let stale: smallvec::SmallVec<[_; 8]> =
            self.plan.aggregates.iter().filter(is_stale).collect();
        // One may read another through a definition, and must not see its old total.
        stale.iter().for_each(|aggregate| {
            self.evaluator.world.set_total(aggregate.node, aggregate.kind, None)
        });
        for aggregate in stale {
            let total = aggregate.recount(&mut self.evaluator).ok();
            self.evaluator.world.set_total(aggregate.node, aggregate.kind, total);
        }
    }

    /// Notes that a solver has shown the next state to pass, so that a quantifier which cannot be
    /// computed need only be looked at where later steps change something.
    pub fn take_as_passing(&mut self) {
        self.recount(true);
        let nodes = &self.plan.model.nodes;
        for node in self.plan.watched.iter().flat_map(|each| nodes.conjuncts(each.statement.node)) {
            if self
                .plan
                .aggregates
                .iter()
                .any(|aggregate| aggregate.node == node && aggregate.kind == Fold::All)
            {
                self.evaluator.world.set_total(node, Fold::All, Some(Number::ZERO));
            }
        }
    }

    /// Makes room for the unspecified values that a proposition rests on in a solver's run, so
    /// that [`Self::adopt`] keeps them for later steps. Says whether they are too many to list.
    pub fn note_unspecified<W: World>(&mut self, run: &mut Evaluator<'_, W>, node: NodeId) -> bool {
        if !self.plan.may_be_unspecified(node) {
            return false;
        }
        let (truth, reads) = run.recording(|run| run.holds(node));
        let store = &mut self.evaluator.world;
        for (cell, _) in reads {
            if matches!(self.plan.model.rules[cell.rule].kind, RuleKind::Unspecified) {
                store.touch(cell.rule, &cell.args);
            }
        }
        store.has_unlisted_values |= truth.is_err();
        truth.is_err()
    }

    /// Gives the hidden cells of the next state their values in state `at` of a solver's run, and
    /// says whether any is new. The defaults that are `kept` must be true of that run.
    pub fn adopt<W: World>(
        &mut self,
        run: &mut Evaluator<'_, W>,
        at: usize,
        kept: impl Fn(RuleId) -> bool,
    ) -> bool {
        let (model, mut is_new) = (self.plan.model, false);
        let (stored, store) = (&self.plan.stored, &mut self.evaluator.world);
        for rule in model.rules.keys() {
            let all = stored
                .binary_search(&rule)
                .ok()
                .filter(|_| !kept(rule) || !store.is_all_known(rule));
            let all = all.and_then(|_| model.cells_of(rule, MAX_CELLS));
            for args in all.into_iter().flatten() {
                store.touch(rule, &args);
            }
            if !kept(rule) {
                store.set_default(rule, None);
            }
            for slot in 0..store.slot_count(rule) {
                let (args, [_, next]): (&Args, _) = store.slot(rule, slot);
                let own = Content::hidden(run.at(at).cell(rule, at, args).ok());
                if !next.is_logged && *next != own {
                    store.set(rule, slot, own);
                    is_new = true;
                }
            }
        }
        self.evaluator.forget();
        is_new
    }
}
