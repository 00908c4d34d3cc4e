//! Turns propositions about a model's states into terms.

use std::rc::Rc;
use std::time::Instant;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use pant_model::{CoreVarId, Model, NodeId, Start, Steps};
use pant_terms::{Op, Term, Terms};
use rustc_hash::FxHashMap;

use sym::Sym;
use unroll::{StateId, SymbolicState, SymbolicStep};

mod aggregate;
mod cell;
mod closure;
mod fold;
mod given;
mod handle;
mod leaves;
mod list;
mod node;
mod sym;
mod unroll;
mod values;

/// The most bindings, cells and terms that one proposition may be grounded into.
pub const MAX_GROUNDING: usize = 3_000_000;
/// How much work is done between looks at the clock.
const CLOCK_INTERVAL: usize = 256;
/// A set has one Boolean for each possible member, and a quantifier one instance for each value,
/// up to this many.
const MAX_ENUMERATED: u64 = 4096;

/// The choices that grounding makes. None of them changes what an unsatisfiable answer means,
/// except [`Lists::Bounded`] and `small_integers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding {
    pub lists: Lists,
    /// Whether quantifiers over domains are expanded. If not, elements are small integers.
    pub ground_domains: bool,
    /// Whether strings stay strings even where nothing joins them, and integers would do.
    pub keep_strings: bool,
    /// Whether each integer that a solver chooses has only a few values, so that CaDiCaL can choose
    /// it. This admits too little, so it serves witnesses.
    pub small_integers: bool,
    /// Whether free cells keep to their ranges.
    pub ranges: bool,
    /// Whether a recursive call is any value in range: the hypothesis of a proof by induction.
    pub assume_recursion: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self {
            lists: Lists::Abstract,
            ground_domains: true,
            keep_strings: false,
            small_integers: false,
            ranges: true,
            assume_recursion: false,
        }
    }
}

/// How to encode sequences, and sets with too many possible members for a Boolean each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lists {
    /// As opaque handles with axioms. This admits too much, so it serves proofs.
    Abstract,
    /// With at most this many elements. This admits too little, so it serves witnesses.
    Bounded(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unencodable {
    #[error("grounding it takes more than {MAX_GROUNDING} terms")]
    TooLarge,
    #[error("timeout")]
    Timeout,
    #[error("{0}")]
    Unsupported(&'static str),
}

type Grounded<T = Sym> = Result<T, Unencodable>;

/// The states that unprimed and primed rules are read in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Moment {
    now: StateId,
    next: StateId,
}

pub struct Grounder<'m> {
    model: &'m Model,
    pub terms: Terms,
    encoding: Encoding,
    /// Grounding ends in [`Unencodable::Timeout`] once this has passed.
    pub deadline: Option<Instant>,
    /// The work left until the next look at the clock.
    unclocked: usize,

    states: PrimaryMap<StateId, SymbolicState<'m>>,
    starts: FxHashMap<Start, StateId>,
    steps: FxHashMap<(StateId, Steps), Rc<SymbolicStep>>,
    statements: FxHashMap<(NodeId, Moment), Term>,
    cells: cell::Cells,
    closures: closure::Closures,
    handles: handle::Handles,
    lifted: aggregate::Lifted,
    values: values::Values,

    moment: Moment,
    vars: SecondaryMap<CoreVarId, Option<Sym>>,
    /// What the arms and filters around the current node have established.
    assumed: Vec<Term>,
    /// What has stood for each variable whose values were not listed.
    unlisted: FxHashMap<CoreVarId, Vec<Sym>>,
    /// The work left for the current proposition, and the number of terms at which it ends.
    budget: (usize, usize),
}

impl<'m> Grounder<'m> {
    pub fn new(model: &'m Model, encoding: Encoding) -> Self {
        let mut states = PrimaryMap::new();
        let any = states.push(SymbolicState::start(None));
        Self {
            model,
            terms: Terms::default(),
            encoding,
            deadline: None,
            unclocked: 0,
            states,
            starts: [(Start::Any, any)].into_iter().collect(),
            steps: FxHashMap::default(),
            statements: FxHashMap::default(),
            cells: Default::default(),
            closures: Default::default(),
            handles: Default::default(),
            lifted: Default::default(),
            values: values::Values::new(model, encoding),
            moment: Moment { now: any, next: any },
            vars: SecondaryMap::new(),
            assumed: Vec::new(),
            unlisted: FxHashMap::default(),
            budget: (0, 0),
        }
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn renew_budget(&mut self) {
        self.budget = (MAX_GROUNDING, self.terms.size() + MAX_GROUNDING);
    }

    fn spend(&mut self, work: usize) -> Grounded<()> {
        self.budget.0 = self.budget.0.checked_sub(work).ok_or(Unencodable::TooLarge)?;
        self.unclocked = self.unclocked.saturating_sub(work);
        if self.unclocked == 0 {
            if self.is_late() {
                return Err(Unencodable::Timeout);
            }
            self.unclocked = CLOCK_INTERVAL;
        }
        if self.terms.size() > self.budget.1 { Err(Unencodable::TooLarge) } else { Ok(()) }
    }

    /// Binds variables for the length of a call. A recursive call finds them bound already.
    fn with<T>(
        &mut self,
        vars: &[CoreVarId],
        values: &[Sym],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some((&var, rest)) = vars.split_first() else { return run(self) };
        let outer = self.vars[var].replace(values[0].clone());
        let result = self.with(rest, &values[1..], run);
        self.vars[var] = outer;
        result
    }

    /// Runs at another moment. Results there are cached, so they may rely on no assumption.
    fn during<T>(&mut self, moment: Moment, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer =
            (std::mem::replace(&mut self.moment, moment), std::mem::take(&mut self.assumed));
        let result = match self.states[moment.next].arguments() {
            Some((action, args)) if moment.next != moment.now => {
                self.with(&self.model.actions[action].params, &args, run)
            }
            _ => run(self),
        };
        (self.moment, self.assumed) = outer;
        result
    }

    fn assuming<T>(&mut self, fact: Term, run: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.assumed.len();
        match &self.terms[fact] {
            Op::True => {}
            Op::And(parts) if !fact.is_negated() && parts.len() <= 4 => self.assumed.extend(parts),
            _ => self.assumed.push(fact),
        }
        let result = run(self);
        self.assumed.truncate(depth);
        result
    }
}
