//! Runs of a model, and facts about them.

use cranelift_entity::entity_impl;

use super::leaves::Leaves;
use super::*;

/// A run of any length: where it starts, and what it may do at each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scene {
    pub start: Start,
    pub steps: Steps,
}

/// A start other than `Any` is built to satisfy some statements, so they must then be asserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    Any,
    /// For the invariants.
    Invariant,
    /// For Init and the assumptions.
    Initial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Steps {
    /// Any action. Each is built to satisfy its body, which must be asserted for when it is taken.
    Any,
    /// One action, likewise.
    Of(ActionId),
    /// One action's frame, with every cell that it may write left free.
    FrameOf(ActionId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// A proposition in state `at`. With an action, it is about the step from there by that action.
    Holds {
        node: NodeId,
        at: usize,
        action: Option<ActionId>,
    },
    Taken {
        at: usize,
        action: ActionId,
    },
    Enabled {
        at: usize,
        action: ActionId,
    },
    /// That the action's body has a solution for the arguments of the step from `at`.
    Completes {
        at: usize,
        action: ActionId,
    },
    /// That a cell has a value in state `at`.
    Cell {
        at: usize,
        rule: RuleId,
        args: Vec<Value>,
        value: Value,
    },
    /// That all cells of a rule but those listed have one value, on arguments that are in range.
    OtherCells {
        at: usize,
        rule: RuleId,
        except: Vec<Vec<Value>>,
        value: Value,
    },
    /// That the step from `at`, if it is by the action, has this argument.
    Argument {
        at: usize,
        action: ActionId,
        index: usize,
        value: Value,
    },
    /// That the step from `at` names elements in order of first use. Any run can be renamed so.
    Canonical {
        at: usize,
    },
    /// Follows from the other facts. If it `helps`, a solver is told it where that is cheap.
    Implied {
        fact: Box<Fact>,
        helps: bool,
    },
    Not(Box<Fact>),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

impl std::ops::Not for Fact {
    type Output = Fact;

    fn not(self) -> Fact {
        Fact::Not(Box::new(self))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StateId(u32);
entity_impl!(StateId);

#[derive(Clone)]
pub(super) struct State<'m> {
    pub origin: Origin,
    pub solved: Option<&'m Solved>,
    pub time: u32,
}

#[derive(Clone)]
pub(super) enum Origin {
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

pub(super) struct Step {
    to: StateId,
    options: Rc<[Branch]>,
    /// The elements that serve as arguments, each with when it is used.
    elements: Vec<(DomainId, Sym, Term)>,
}

impl<'m> State<'m> {
    pub fn start(solved: Option<&'m Solved>) -> Self {
        Self { origin: Origin::Start, solved, time: 0 }
    }

    pub fn arguments(&self) -> Option<(ActionId, Rc<[Sym]>)> {
        match &self.origin {
            Origin::Action { action, args, .. } => Some((*action, args.clone())),
            Origin::Start | Origin::Choice { .. } => None,
        }
    }
}

impl Grounder<'_> {
    pub fn fact(&mut self, scene: Scene, fact: &Fact) -> Result<Term, Unencodable> {
        self.renew_budget();
        self.nested_fact(scene, fact)
    }

    /// The value of a cell that no definition or closure computes; `None` if that needs a solver.
    pub fn read(
        &mut self,
        scene: Scene,
        (rule, at, args): (RuleId, usize, &[Value]),
        assignment: &mut Assignment,
    ) -> Option<Value> {
        self.renew_budget();
        let state = self.state(scene, at).ok()?;
        self.read_stored(rule, state, args, assignment)
    }

    /// The action taken from state `at`, and its arguments.
    pub fn read_step(
        &mut self,
        scene: Scene,
        at: usize,
        assignment: &mut Assignment,
    ) -> Option<(ActionId, Vec<Value>)> {
        let step = self.step_at(scene, at).ok()?;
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
    pub fn stillness(&mut self, scene: Scene, steps: usize) -> Vec<Term> {
        let steps = (0..steps).filter_map(|at| self.step_at(scene, at).ok());
        let afters: Vec<_> =
            steps.flat_map(|step| step.options.to_vec()).map(|option| option.after).collect();
        let unfixed = self.cells.unfixed.iter().filter(|(_, state, _)| afters.contains(state));
        let still =
            unfixed.cloned().collect::<Vec<_>>().into_iter().filter_map(|(rule, state, args)| {
                let Origin::Action { from, .. } = self.states[state].origin else { return None };
                let (before, after) =
                    (self.cell(rule, from, &args).ok()?, self.cell(rule, state, &args).ok()?);
                self.equal(&before, &after).ok().filter(|&same| self.terms.open(same).is_empty())
            });
        still.collect()
    }

    fn nested_fact(&mut self, scene: Scene, fact: &Fact) -> Grounded<Term> {
        match *fact {
            Fact::Holds { node, at, action } => {
                let now = self.state(scene, at)?;
                let next = action.map_or(Ok(now), |action| {
                    self.option(scene, at, action).map(|option| option.after)
                })?;
                self.statement(node, Moment { now, next })
            }
            Fact::Taken { at, action } => Ok(self.option(scene, at, action)?.taken),
            Fact::Enabled { at, action } => {
                let state = self.state(scene, at)?;
                self.enabled(state, action)
            }
            Fact::Completes { at, action } => {
                let (state, after) =
                    (self.state(scene, at)?, self.option(scene, at, action)?.after);
                let (_, args) = self.states[after].arguments().ok_or(sym::MISSHAPEN)?;
                self.completes(state, action, args)
            }
            Fact::Cell { at, rule, ref args, ref value } => {
                let (state, args) = (self.state(scene, at)?, self.constant_args(rule, args)?);
                self.cell_is(rule, state, args, value)
            }
            Fact::OtherCells { at, rule, ref except, ref value } => {
                let state = self.state(scene, at)?;
                self.other_cells_are(rule, state, except, value)
            }
            Fact::Argument { at, action, index, ref value } => {
                let after = self.option(scene, at, action)?.after;
                let (_, args) = self.states[after].arguments().ok_or(sym::MISSHAPEN)?;
                let param = self.model.actions[action].params[index];
                let value = self.constant(value, self.model.nodes.vars[param].sort)?;
                self.equal(&args[index], &value)
            }
            Fact::Canonical { at } => self.canonical_step(scene, at),
            Fact::Implied { helps: false, .. } => Ok(Term::TRUE),
            Fact::Implied { ref fact, helps: true } => {
                let term = self.nested_fact(scene, fact)?;
                let dear = Features::QUANTIFIER | Features::LOOSE | Features::NONLINEAR;
                Ok(if self.terms.features(term).intersects(dear) { Term::TRUE } else { term })
            }
            Fact::Not(ref fact) => Ok(!self.nested_fact(scene, fact)?),
            Fact::All(ref facts) => self.for_all(facts, |this, fact| this.nested_fact(scene, fact)),
            Fact::Any(ref facts) => self.for_any(facts, |this, fact| this.nested_fact(scene, fact)),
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

    pub(super) fn state(&mut self, scene: Scene, at: usize) -> Grounded<StateId> {
        let start = *self.starts.entry(scene.start).or_insert_with(|| {
            let initial = scene.start == Start::Initial;
            self.states.push(State::start(Some(if initial {
                &self.model.solved_init
            } else {
                &self.model.solved_invariants
            })))
        });
        (0..at).try_fold(start, |from, _| Ok(self.step(from, scene.steps)?.to))
    }

    fn step_at(&mut self, scene: Scene, at: usize) -> Grounded<Rc<Step>> {
        let from = self.state(scene, at)?;
        self.step(from, scene.steps)
    }

    fn option(&mut self, scene: Scene, at: usize, action: ActionId) -> Grounded<Branch> {
        let step = self.step_at(scene, at)?;
        let option = step.options.iter().find(|option| option.action == action);
        option.copied().ok_or(Unencodable::Unsupported("the run cannot take that action"))
    }

    /// The latest state, up to this one, in which a rule may have changed.
    pub(super) fn last_change(&self, rule: RuleId, mut state: StateId) -> StateId {
        let changes = |action| self.model.actions[action].changes.contains(&rule);
        loop {
            state = match self.states[state].origin {
                Origin::Action { from, action, .. } if !changes(action) => from,
                Origin::Choice { from, ref options }
                    if !options.iter().any(|option| changes(option.action)) =>
                {
                    from
                }
                _ => return state,
            }
        }
    }

    fn fresh_value(&mut self, name: &str, time: u32, sort: SortId) -> Grounded {
        let origin = crate::Origin { text: name.into(), time: Some(time) };
        self.assemble(
            &mut Leaves::new(SymbolInfo::new(origin, Kind::Bool, Role::Free), true),
            sort,
            &[],
        )
    }

    fn step(&mut self, from: StateId, steps: Steps) -> Grounded<Rc<Step>> {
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
                let Var { name, sort } = &model.nodes.vars[param];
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
            let origin = Origin::Action { from, action, args: args.into(), quantified: false };
            let solved = (steps != Steps::FrameOf(action)).then_some(&model.actions[action].solved);
            options.push(Branch {
                action,
                taken,
                after: self.states.push(State { origin, solved, time }),
            });
        }
        let options: Rc<[_]> = options.into();
        let to = self.states.push(State {
            origin: Origin::Choice { from, options: options.clone() },
            solved: None,
            time,
        });
        let elements = pool.into_iter().filter_map(|(sort, value, used)| match model.sorts[sort] {
            Sort::Domain(domain) if model.sorts.domains[domain].symmetric => {
                Some((domain, value, used))
            }
            _ => None,
        });
        let step = Rc::new(Step { to, options, elements: elements.collect() });
        Ok(self.steps.entry((from, steps)).or_insert(step).clone())
    }

    fn canonical_step(&mut self, scene: Scene, at: usize) -> Grounded<Term> {
        let steps: Vec<_> = (0..=at).map(|at| self.step_at(scene, at)).collect::<Grounded<_>>()?;
        let all: Vec<_> = steps.iter().flat_map(|step| &step.elements).collect();
        let mut facts = Vec::new();
        for index in all.len() - steps[at].elements.len()..all.len() {
            let (domain, value, _) = all[index];
            let pins = self
                .model
                .pinned
                .keys()
                .filter(|&&rule| self.model.constant_of(rule) == Some(*domain));
            let pinned = if scene.start == Start::Any { 0 } else { pins.count() };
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
        let next = self.states.push(State {
            origin: Origin::Action { from, action, args, quantified: true },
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
