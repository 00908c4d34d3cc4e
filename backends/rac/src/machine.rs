//! Takes steps by computing alone: fills in the cells that follow, and checks what is left.
//!
//! A step is tried in the store's next state, and then committed or rolled back.

use cranelift_entity::PrimaryMap;
use itertools::Itertools;
use pant_check::{Replay, facts};
use pant_eval::{Evaluator, Stuck};
use pant_logic::Fact;
use pant_model::*;
use pant_trace::Args;

use crate::breach::{Breach, Role};
use crate::decide::Means;
use crate::dice::Dice;
use crate::store::{Content, NEXT, NOW, Store};

mod derive;
mod footprint;
mod tally;

use footprint::{Footprint, footprints};
use tally::Tally;

/// The most cells of one rule that are ever listed.
const MAX_CELLS: u64 = 1 << 22;

/// What computing has shown. If it found no breach and did not get stuck, all is well.
#[derive(Default)]
pub struct Judgement {
    pub breach: Option<Breach>,
    pub stuck: Option<Stuck>,
    /// Whether a hidden cell could have taken another value.
    pub chose: bool,
    /// Whether a hidden cell could not be computed.
    pub lost: bool,
}

impl Judgement {
    pub fn passes(&self) -> bool {
        self.breach.is_none() && self.stuck.is_none()
    }

    fn note(&mut self, truth: Result<bool, Stuck>, breach: impl FnOnce() -> Breach) {
        match truth {
            Ok(true) => {}
            Ok(false) => _ = self.breach.get_or_insert_with(breach),
            Err(stuck) => self.stuck = Some(stuck),
        }
    }
}

/// A statement that every state must satisfy.
pub struct Watched {
    pub role: Role,
    pub statement: Statement,
    reads: RuleSet,
}

/// What depends on the model alone.
pub struct Plan<'m> {
    model: &'m Model,
    /// The rules that some statement reads and no definition computes.
    stored: Vec<RuleId>,
    initial: Vec<Footprint<'m>>,
    actions: PrimaryMap<ActionId, Vec<Footprint<'m>>>,
    pub watched: Vec<Watched>,
    tallies: Vec<Tally<'m>>,
    /// Each rule that is computed, with what from.
    derived: Vec<(RuleId, RuleSet)>,
}

impl<'m> Plan<'m> {
    pub fn new(model: &'m Model, means: &mut Means<'_, '_>) -> Self {
        // The range of a definition on endless arguments cannot be computed in any state.
        let mut is_settled = |rule| {
            model.cell_count(rule).is_none()
                && means.prover.as_mut().is_some_and(|prover| prover.is_always_in_range(rule))
        };
        let invariants = model.invariants.iter().map(|each| (Role::Invariant, each.statement));
        let recursive = facts::recursive_definitions(model).map(|each| (Role::Definition, each));
        let ranges = model.definitions.iter().filter_map(|each| {
            let node = model.rules[each.rule].range.filter(|_| !is_settled(each.rule))?;
            Some((Role::Range(each.rule), Statement { node, ..each.statement }))
        });
        let watched = invariants.chain(recursive).chain(ranges).map(|(role, statement)| Watched {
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
        let stored = read.into_iter().filter(|&rule| is_stored(model, rule)).sorted().collect_vec();
        let actions = model.actions.values().map(|action| {
            let written = stored.iter().copied().filter(|rule| action.changes.contains(rule));
            footprints(model, &action.solved, &written.collect_vec(), true)
        });
        let derived = model.rules.keys().filter(|&rule| !is_stored(model, rule));
        Self {
            model,
            initial: footprints(model, &model.solved_init, &stored, false),
            actions: actions.collect(),
            tallies: Tally::under(model, always.map(|each| each.node)),
            derived: derived.map(|rule| (rule, model.sources([rule]))).collect(),
            stored,
            watched,
        }
    }

    /// Each demand on a state, as a fact about state `at` of a run.
    pub fn demands(&self, at: usize) -> impl Iterator<Item = (Breach, Fact)> {
        let model = self.model;
        let statements = self
            .watched
            .iter()
            .map(|each| (Breach::False(each.role, each.statement), each.statement.node));
        let ranges = facts::assigned_rules(model).into_iter().filter(|&rule| model.is_free(rule));
        let ranges = ranges
            .filter_map(|rule| Some((Breach::OutOfRange(rule, None), model.rules[rule].range?)));
        statements.chain(ranges).map(move |(breach, node)| (breach, facts::holds(node, at)))
    }
}

pub fn is_stored(model: &Model, rule: RuleId) -> bool {
    matches!(model.rules[rule].kind, RuleKind::Free | RuleKind::Constrained)
}

pub struct Machine<'m> {
    pub plan: &'m Plan<'m>,
    pub evaluator: Evaluator<'m, Store<'m>>,
    /// If present, a hidden cell that is left free takes a random value. If not, it keeps its own.
    pub dice: Option<Dice<'m>>,
}

impl<'m> Machine<'m> {
    pub fn new(plan: &'m Plan<'m>, dice: Option<Dice<'m>>) -> Self {
        Self { plan, evaluator: Evaluator::new(plan.model, Store::new(plan.model)), dice }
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
        self.plan.stored.iter().all(|&rule| self.store().is_all_known(rule))
    }

    /// Makes the next state a first one, and checks Init.
    pub fn start(&mut self) -> Judgement {
        let (plan, mut judgement) = (self.plan, Judgement::default());
        let init = plan.model.init.iter().map(|&each| (Role::Initial, each));
        let assumptions = plan.model.assumptions().map(|each| (Role::Invariant, each.statement));
        self.satisfy(
            &plan.initial,
            &plan.model.solved_init,
            init.chain(assumptions),
            NEXT,
            &mut judgement,
        );
        judgement
    }

    /// Binds the arguments, and checks the action's guards in the current state.
    pub fn permits(&mut self, action: ActionId, args: &[Value]) -> Judgement {
        let (model, mut judgement) = (self.plan.model, Judgement::default());
        let Action { params, pre, .. } = &model.actions[action];
        self.evaluator.at(NOW).bind(params, args);
        for (&param, arg) in params.iter().zip(args) {
            let in_range = model.sorts.in_range(arg, model.nodes.vars[param].sort);
            judgement.note(Ok(in_range), || Breach::Argument(param, arg.clone()));
        }
        for &guard in pre {
            if judgement.breach.is_none() {
                judgement
                    .note(self.evaluator.holds(guard.node), || Breach::False(Role::Guard, guard));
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
                judgement.note(is_kept, || Breach::Frame(rule, args.clone()));
            }
        }
        let post = declared.post.iter().map(|&each| (Role::Postcondition, each));
        self.satisfy(&plan.actions[action], &declared.solved, post, NOW, judgement);
    }

    /// Where every cell follows its cases, a statement holds if its residual does. Only when
    /// something is wrong are the statements evaluated as written, to find the one to blame.
    fn satisfy(
        &mut self,
        footprints: &[Footprint<'_>],
        solved: &Solved,
        statements: impl Iterator<Item = (Role, Statement)>,
        state: usize,
        judgement: &mut Judgement,
    ) {
        let mut cells = Judgement::default();
        footprints.iter().for_each(|footprint| self.derive(footprint, state, &mut cells));
        for (role, statement) in statements {
            let residual = solved.residuals.get(&statement.node).filter(|_| cells.passes());
            let truth = self.evaluator.at(state).holds(residual.copied().unwrap_or(statement.node));
            judgement.note(truth, || Breach::False(role, statement));
        }
        judgement.breach = judgement.breach.take().or(cells.breach);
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
            judgement.note(truth, || Breach::False(*role, *statement));
        }
        for &rule in changed.iter().filter(|&&rule| plan.model.rules[rule].range.is_some()) {
            let sorts = &plan.model.sorts;
            for (args, [_, next]) in self.store().changed(rule) {
                let counts = || {
                    args.iter()
                        .zip(plan.model.param_sorts(rule))
                        .all(|(arg, sort)| sorts.in_range(arg, sort))
                };
                let strays =
                    next.value.iter().any(|it| !sorts.in_range(it, plan.model.rules[rule].result));
                judgement.note(Ok(!(strays && counts())), || {
                    Breach::OutOfRange(rule, Some(args.clone()))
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
                judgement.note(agrees, || Breach::Derived(rule, args));
            }
        }
    }

    fn recount(&mut self, afresh: bool) {
        let is_stale = |tally: &&Tally<'_>| afresh || tally.is_affected(self.store());
        let stale: smallvec::SmallVec<[_; 8]> = self.plan.tallies.iter().filter(is_stale).collect();
        // One may read another through a definition, and must not see its old total.
        stale.iter().for_each(|tally| self.evaluator.world.set_total(tally.node, tally.kind, None));
        for tally in stale {
            let total = tally.recount(&mut self.evaluator).ok();
            self.evaluator.world.set_total(tally.node, tally.kind, total);
        }
    }

    /// Notes that a solver has shown the next state to pass, so that a quantifier which cannot be
    /// computed need only be looked at where later steps change something.
    pub fn take_as_passing(&mut self) {
        self.recount(true);
        let nodes = &self.plan.model.nodes;
        for node in self.plan.watched.iter().flat_map(|each| nodes.conjuncts(each.statement.node)) {
            if self.plan.tallies.iter().any(|tally| tally.node == node && tally.kind == Fold::All) {
                self.evaluator.world.set_total(node, Fold::All, Some(Number::ZERO));
            }
        }
    }

    /// Gives the hidden cells of the next state their values in state `at` of a solver's run, and
    /// says whether any is new. The defaults that are `kept` must be true of that run.
    pub fn adopt(
        &mut self,
        run: &mut Replay<'_, '_>,
        at: usize,
        kept: impl Fn(RuleId) -> bool,
    ) -> bool {
        let (model, mut read, mut is_new) = (self.plan.model, run.world.cells_read(), false);
        let (stored, store) = (&self.plan.stored, &mut self.evaluator.world);
        for rule in model.rules.keys() {
            let all = stored
                .binary_search(&rule)
                .ok()
                .filter(|_| !kept(rule) || !store.is_all_known(rule));
            let all = all.and_then(|_| model.cells_of(rule, MAX_CELLS));
            for args in all.into_iter().flatten().chain(read.remove(&rule).into_iter().flatten()) {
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
