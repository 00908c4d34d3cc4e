//! Unrolls the transition relation, and grounds facts about the run.

use std::rc::Rc;

use cranelift_entity::entity_impl;
use pant_model::{
    ActionId, CoreVar, DomainId, Fact, Fold, Node, NodeId, RuleId, Solved, Sort, SortId, Start,
    Steps, Unrolling, Value,
};
use pant_terms::{Assignment, Features, SymbolInfo, SymbolOrigin, SymbolRole, Term, TermKind};

use super::leaves::Leaves;
use super::sym::Sym;
use super::{Grounded, Grounder, Moment, Unencodable, sym};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StateId(u32);
entity_impl!(StateId);

#[derive(Clone)]
pub(super) struct SymbolicState<'m> {
    pub origin: Provenance,
    pub solved: Option<&'m Solved>,
    pub time: u32,
}

#[derive(Clone)]
pub(super) enum Provenance {
    Start,
    /// If `quantified`, the cells that the action leaves free are bound variables.
    Action {
        from: StateId,
        action: ActionId,
        args: Rc<[Sym]>,
        quantified: bool,
    },
    Choice {
        from: StateId,
        options: Rc<[Branch]>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub action: ActionId,
    pub taken: Term,
    pub after: StateId,
}

pub(super) struct SymbolicStep {
    to: StateId,
    options: Rc<[Branch]>,
    /// The elements that serve as arguments, each with when it is used.
    elements: Vec<(DomainId, Sym, Term)>,
}

impl<'m> SymbolicState<'m> {
    pub fn start(solved: Option<&'m Solved>) -> Self {
        Self { origin: Provenance::Start, solved, time: 0 }
    }

    pub fn arguments(&self) -> Option<(ActionId, Rc<[Sym]>)> {
        match &self.origin {
            Provenance::Action { action, args, .. } => Some((*action, args.clone())),
            Provenance::Start | Provenance::Choice { .. } => None,
        }
    }
}

impl Grounder<'_> {
    pub fn fact(&mut self, unrolling: Unrolling, fact: &Fact) -> Result<Term, Unencodable> {
        self.renew_budget();
        self.nested_fact(unrolling, fact)
    }

    /// The value of a cell that no definition or closure computes; `None` if that needs a solver.
    pub fn read(
        &mut self,
        unrolling: Unrolling,
        (rule, at, args): (RuleId, usize, &[Value]),
        assignment: &mut Assignment,
    ) -> Option<Value> {
        self.renew_budget();
        let state = self.state(unrolling, at).ok()?;
        self.read_stored(rule, state, args, assignment)
    }

    /// The action taken from state `at`, and its arguments.
    pub fn read_step(
        &mut self,
        unrolling: Unrolling,
        at: usize,
        assignment: &mut Assignment,
    ) -> Option<(ActionId, Vec<Value>)> {
        let step = self.step_at(unrolling, at).ok()?;
        let taken = step
            .options
            .iter()
            .find(|option| assignment.evaluate(&mut self.terms, option.taken) == Term::TRUE)?;
        let (action, args) = self.states[taken.after].arguments()?;
        let sorts = self.model.actions[action]
            .params
            .iter()
            .map(|&param| self.model.nodes.vars[param].sort);
        let args = args.iter().zip(sorts).map(|(arg, sort)| self.decode(arg, sort, assignment));
        Some((action, args.collect::<Option<_>>()?))
    }

    /// For each cell that a step of the run leaves free: that it does not change.
    pub fn stillness(&mut self, unrolling: Unrolling, steps: usize) -> Vec<Term> {
        let steps = (0..steps).filter_map(|at| self.step_at(unrolling, at).ok());
        let afters: Vec<_> =
            steps.flat_map(|step| step.options.to_vec()).map(|option| option.after).collect();
        let unfixed = self.cells.unfixed.iter().filter(|(_, state, _)| afters.contains(state));
        let still =
            unfixed.cloned().collect::<Vec<_>>().into_iter().filter_map(|(rule, state, args)| {
                let Provenance::Action { from, .. } = self.states[state].origin else {
                    return None;
                };
                let (before, after) =
                    (self.cell(rule, from, &args).ok()?, self.cell(rule, state, &args).ok()?);
                self.equal(&before, &after).ok().filter(|&same| self.terms.open(same).is_empty())
            });
        still.collect()
    }

    fn nested_fact(&mut self, unrolling: Unrolling, fact: &Fact) -> Grounded<Term> {
        match *fact {
            Fact::Holds { node, at, action } => {
                let now = self.state(unrolling, at)?;
                let next = action.map_or(Ok(now), |action| {
                    self.option(unrolling, at, action).map(|option| option.after)
                })?;
                self.statement(node, Moment { now, next })
            }
            Fact::Taken { at, action } => Ok(self.option(unrolling, at, action)?.taken),
            Fact::Enabled { at, action } => {
                let state = self.state(unrolling, at)?;
                self.enabled(state, action)
            }
            Fact::Completes { at, action } => {
                let (state, after) =
                    (self.state(unrolling, at)?, self.option(unrolling, at, action)?.after);
                let (_, args) = self.states[after].arguments().ok_or(sym::MISSHAPEN)?;
                self.completes(state, action, args)
            }
            Fact::Cell { at, rule, ref args, ref value } => {
                let (state, args) = (self.state(unrolling, at)?, self.constant_args(rule, args)?);
                self.cell_is(rule, state, args, value)
            }
            Fact::OtherCells { at, rule, ref except, ref value } => {
                let state = self.state(unrolling, at)?;
                self.other_cells_are(rule, state, except, value)
            }
            Fact::Argument { at, action, index, ref value } => {
                let after = self.option(unrolling, at, action)?.after;
                let (_, args) = self.states[after].arguments().ok_or(sym::MISSHAPEN)?;
                let param = self.model.actions[action].params[index];
                let value = self.constant(value, self.model.nodes.vars[param].sort)?;
                self.equal(&args[index], &value)
            }
            Fact::Canonical { at } => self.canonical_step(unrolling, at),
            Fact::Implied { helps: false, .. } => Ok(Term::TRUE),
            Fact::Implied { ref fact, helps: true } => {
                let term = self.nested_fact(unrolling, fact)?;
                let dear = Features::QUANTIFIER | Features::LOOSE | Features::NONLINEAR;
                Ok(if self.terms.features(term).intersects(dear) { Term::TRUE } else { term })
            }
            Fact::Not(ref fact) => Ok(!self.nested_fact(unrolling, fact)?),
            Fact::All(ref facts) => {
                self.for_all(facts, |this, fact| this.nested_fact(unrolling, fact))
            }
            Fact::Any(ref facts) => {
                self.for_any(facts, |this, fact| this.nested_fact(unrolling, fact))
            }
        }
    }

    fn statement(&mut self, node: NodeId, moment: Moment) -> Grounded<Term> {
        if let Some(&term) = self.statements.get(&(node, moment)) {
            return Ok(term);
        }
        let residual =
            self.states[moment.next].solved.and_then(|solved| solved.residuals.get(&node));
        let term = self.during(moment, |this| this.term(residual.copied().unwrap_or(node)))?;
        self.statements.insert((node, moment), term);
        Ok(term)
    }

    pub(super) fn state(&mut self, unrolling: Unrolling, at: usize) -> Grounded<StateId> {
        let start = *self.starts.entry(unrolling.start).or_insert_with(|| {
            let initial = unrolling.start == Start::Initial;
            self.states.push(SymbolicState::start(Some(if initial {
                &self.model.solved_init
            } else {
                &self.model.solved_invariants
            })))
        });
        (0..at).try_fold(start, |from, _| Ok(self.step(from, unrolling.steps)?.to))
    }

    fn step_at(&mut self, unrolling: Unrolling, at: usize) -> Grounded<Rc<SymbolicStep>> {
        let from = self.state(unrolling, at)?;
        self.step(from, unrolling.steps)
    }

    fn option(&mut self, unrolling: Unrolling, at: usize, action: ActionId) -> Grounded<Branch> {
        let step = self.step_at(unrolling, at)?;
        let option = step.options.iter().find(|option| option.action == action);
        option.copied().ok_or(Unencodable::Unsupported("the run cannot take that action"))
    }

    /// The latest state, up to this one, in which a rule may have changed.
    pub(super) fn last_change(&self, rule: RuleId, mut state: StateId) -> StateId {
        let changes = |action| self.model.actions[action].changes.contains(&rule);
        loop {
            state = match self.states[state].origin {
                Provenance::Action { from, action, .. } if !changes(action) => from,
                Provenance::Choice { from, ref options }
                    if !options.iter().any(|option| changes(option.action)) =>
                {
                    from
                }
                _ => return state,
            }
        }
    }

    fn fresh_value(&mut self, name: &str, time: u32, sort: SortId) -> Grounded {
        let origin = SymbolOrigin { text: name.into(), time: Some(time) };
        self.assemble(
            &mut Leaves::new(SymbolInfo::new(origin, TermKind::Bool, SymbolRole::Free), true),
            sort,
            &[],
        )
    }

    fn step(&mut self, from: StateId, steps: Steps) -> Grounded<Rc<SymbolicStep>> {
        if let Some(step) = self.steps.get(&(from, steps)) {
            return Ok(step.clone());
        }
        let (model, time) = (self.model, self.states[from].time + 1);
        let actions = match steps {
            Steps::Any => model.actions.keys().collect(),
            Steps::Of(action) | Steps::FrameOf(action) => vec![action],
        };
        let tests = self.fresh_choice("action", time, actions.len())?;
        // Only one action is taken, so they can all draw their arguments from one pool.
        let (mut pool, mut options) = (Vec::<(SortId, Sym, Term)>::new(), Vec::new());
        for (action, taken) in actions.into_iter().zip(tests) {
            let (mut drawn, mut args) = (Vec::new(), Vec::new());
            for &param in &model.actions[action].params {
                let CoreVar { name, sort } = &model.nodes.vars[param];
                let unused =
                    (0..pool.len()).find(|slot| pool[*slot].0 == *sort && !drawn.contains(slot));
                if unused.is_none() {
                    pool.push((*sort, self.fresh_value(name, time, *sort)?, Term::FALSE));
                }
                let slot = unused.unwrap_or(pool.len() - 1);
                pool[slot].2 = self.terms.or(pool[slot].2, taken);
                drawn.push(slot);
                args.push(pool[slot].1.clone());
            }
            let origin = Provenance::Action { from, action, args: args.into(), quantified: false };
            let solved = (steps != Steps::FrameOf(action)).then_some(&model.actions[action].solved);
            options.push(Branch {
                action,
                taken,
                after: self.states.push(SymbolicState { origin, solved, time }),
            });
        }
        let options: Rc<[_]> = options.into();
        let to = self.states.push(SymbolicState {
            origin: Provenance::Choice { from, options: options.clone() },
            solved: None,
            time,
        });
        let elements = pool.into_iter().filter_map(|(sort, value, used)| match model.sorts[sort] {
            Sort::Domain(domain) if model.sorts.domains[domain].symmetric => {
                Some((domain, value, used))
            }
            _ => None,
        });
        let step = Rc::new(SymbolicStep { to, options, elements: elements.collect() });
        Ok(self.steps.entry((from, steps)).or_insert(step).clone())
    }

    fn canonical_step(&mut self, unrolling: Unrolling, at: usize) -> Grounded<Term> {
        let steps: Vec<_> =
            (0..=at).map(|at| self.step_at(unrolling, at)).collect::<Grounded<_>>()?;
        let all: Vec<_> = steps.iter().flat_map(|step| &step.elements).collect();
        let mut facts = Vec::new();
        for index in all.len() - steps[at].elements.len()..all.len() {
            let (domain, value, _) = all[index];
            let pins = self
                .model
                .pinned
                .keys()
                .filter(|&&rule| self.model.constant_of(rule) == Some(*domain));
            let pinned = if unrolling.start == Start::Any { 0 } else { pins.count() };
            for element in pinned + 1..self.model.sorts.domains[*domain].size as usize {
                let earlier = all[..index].iter().filter(|(own, ..)| own == domain);
                let named = self.for_any(earlier, |this, (_, value, used)| {
                    Ok(this.terms.and(*used, value.is_element(element - 1)))
                })?;
                facts.push(self.terms.implies(value.is_element(element), named));
            }
        }
        Ok(self.terms.all(facts))
    }

    /// That there are arguments and a next state which satisfy the action.
    fn enabled(&mut self, from: StateId, action: ActionId) -> Grounded<Term> {
        let declared = &self.model.actions[action];
        let Node::Fold { ref binders, body, .. } = self.model.nodes[declared.permitted] else {
            unreachable!("`permitted` is a quantifier");
        };
        self.during(Moment { now: from, next: from }, |this| {
            this.any_binding(Some((Fold::Some, body)), binders, |this| {
                let args =
                    declared.params.iter().filter_map(|&param| this.vars[param].clone()).collect();
                this.completes(from, action, args)
            })
        })
    }

    /// That some next state satisfies the action's body, for these arguments.
    fn completes(&mut self, from: StateId, action: ActionId, args: Rc<[Sym]>) -> Grounded<Term> {
        let declared = &self.model.actions[action];
        let next = self.states.push(SymbolicState {
            origin: Provenance::Action { from, action, args, quantified: true },
            solved: Some(&declared.solved),
            time: self.states[from].time + 1,
        });
        let ranges = declared.kept_ranges.iter().filter(|kept| !kept.all_solved);
        let nodes = declared.post.iter().map(|post| post.node).chain(ranges.map(|kept| kept.node));
        let body =
            self.for_all(nodes, |this, node| this.statement(node, Moment { now: from, next }));
        let chosen: Vec<_> = self.cells.choices.drain(..).flat_map(|(_, vars, _)| vars).collect();
        Ok(self.terms.exists_eagerly(&chosen, body?))
    }
}
