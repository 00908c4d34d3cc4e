//! One step of the specification from any state, in a solver that keeps what it learns.

use pant_engine::Budget;
use pant_model::relation::{self, holds};
use pant_model::{Fact, Model, Number, Start, Steps, Suspects, Unrolling, Value};
use pant_solvers::{SolverAnswer, SolverSession};
use pant_terms::{Assignment, Features, Preparer, SymbolInfo, SymbolRole, Term, TermKind, Terms};
use rustc_hash::FxHashMap;

use super::atom::{Atom, AtomLiteral, CellRef, Cube, LinearConstraint, Quantity};
use super::symmetry;
use crate::worker::Worker;
use crate::{Grounder, Unencodable};

const ANYWHERE: Unrolling = Unrolling { start: Start::Any, steps: Steps::Any };

/// Why an attempt at a proof ends without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// As far as the atoms can tell, a goal can be broken.
    Reached,
    /// The budget is spent, or a solver or the grounder gave up.
    Stopped,
}

impl From<Unencodable> for Halt {
    fn from(_: Unencodable) -> Self {
        Halt::Stopped
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    /// In a state that is built to satisfy Init, where most atoms are plainly true or false.
    Initially,
    Before,
    After,
}

/// That no state is in a cube, however its elements are renamed.
#[derive(Clone)]
pub struct Lemma {
    pub cube: Cube,
    /// While this is assumed, the lemma holds before the step.
    pub activation: Term,
    /// Each renaming of the cube, as its literals before the step.
    pub instances: Vec<Vec<Term>>,
}

pub struct System<'w, 'a> {
    worker: &'w mut Worker<'a>,
    pub model: &'a Model,
    session: SolverSession,
    atoms: FxHashMap<Phase, FxHashMap<Atom, Term>>,
    /// The activation literal for Init before the step.
    pub starts: Term,
    /// The activation literal for there being a step, from a state that satisfies the goals.
    pub steps: Term,
    /// That a goal is false after the step.
    pub breaks: Term,
}

impl<'w, 'a> System<'w, 'a> {
    pub fn new(worker: &'w mut Worker<'a>, claim: &Suspects) -> Result<Self, Halt> {
        let (model, definitions) = (worker.job.model, worker.job.is_well_formed());
        let (session, atoms) = (SolverSession::new(Preparer::new(2, None)), FxHashMap::default());
        let mut this = Self {
            worker,
            model,
            session,
            atoms,
            starts: Term::TRUE,
            steps: Term::TRUE,
            breaks: Term::TRUE,
        };

        let pins = model.pinned.iter().map(|(&rule, &element)| Fact::Cell {
            at: 0,
            rule,
            args: Vec::new(),
            value: Value::Element(element),
        });
        let assumptions = model.assumptions().map(|each| holds(each.statement.node, 0));
        let always = [definitions].into_iter().chain(assumptions).chain(pins);
        let always = this.fact(&Fact::All(always.collect()))?;
        this.assert(always);

        // A quantifier would slow every question, and leaving it out only admits more states.
        let mut init = Vec::new();
        for node in model.init.iter().flat_map(|each| model.nodes.conjuncts(each.node)) {
            let term = this.fact(&holds(node, 0))?;
            init.extend((!this.is_hard(term)).then_some(term));
        }
        this.starts = this.activation_for(init);

        let step = this.fact(&Fact::All(vec![
            relation::standing(model, &claim.standing, 0),
            relation::some_transition(model, 0),
        ]))?;
        this.steps = this.activation_for([step]);
        this.breaks = this.fact(&claim.reached(model, None))?;
        Ok(this)
    }

    fn grounder(&mut self) -> &mut Grounder<'a> {
        self.worker.tools(self.worker.encoding).0
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.grounder().terms
    }

    pub fn fact(&mut self, fact: &Fact) -> Result<Term, Unencodable> {
        self.grounder().fact(ANYWHERE, fact)
    }

    pub fn is_hard(&mut self, term: Term) -> bool {
        self.terms().features(term).intersects(Features::QUANTIFIER | Features::NONLINEAR)
    }

    fn assert(&mut self, term: Term) {
        self.session.assert(&mut self.worker.tools(self.worker.encoding).0.terms, term);
    }

    /// A new Boolean that implies all the terms.
    pub fn activation_for(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let (_, activation) =
            self.terms().fresh(SymbolInfo::named("activation", TermKind::Bool, SymbolRole::Free));
        terms.into_iter().for_each(|term| self.connect(activation, term));
        activation
    }

    pub fn connect(&mut self, activation: Term, term: Term) {
        let implication = self.terms().implies(activation, term);
        self.assert(implication);
    }

    pub fn quantity(&mut self, quantity: &Quantity, phase: Phase) -> Result<Term, Halt> {
        let ((unrolling, at), model) = (phase.place(), self.model);
        let grounder = self.grounder();
        Ok(match quantity {
            Quantity::Cell(CellRef { rule, args }) => {
                grounder.measure(unrolling, (*rule, at, args))?
            }
            Quantity::Total(rule) => {
                let cells = model.cells_of(*rule, u64::MAX).ok_or(Halt::Stopped)?;
                let each = cells.iter().map(|args| grounder.measure(unrolling, (*rule, at, args)));
                let each: Vec<_> = each.collect::<Result<_, _>>()?;
                grounder.terms.sum(each)
            }
        })
    }

    fn sides(&mut self, comparison: &LinearConstraint, phase: Phase) -> Result<(Term, Term), Halt> {
        let summands = comparison
            .summands
            .iter()
            .map(|(own, factor)| Ok((self.quantity(own, phase)?, factor.clone())));
        let summands: Vec<_> = summands.collect::<Result<_, Halt>>()?;
        Ok((self.terms().combination(summands), self.terms().number(comparison.limit.clone())))
    }

    pub fn atom(&mut self, atom: &Atom, phase: Phase) -> Result<Term, Halt> {
        if let Some(&term) = self.atoms.get(&phase).and_then(|known| known.get(atom)) {
            return Ok(term);
        }
        let (unrolling, at) = phase.place();
        let term = match atom.clone() {
            Atom::Is(CellRef { rule, args }, value) => {
                self.grounder().fact(unrolling, &Fact::Cell { at, rule, args, value })?
            }
            Atom::Has(CellRef { rule, args }, member) => {
                self.grounder().has_member(unrolling, (rule, at, &args), &member)?
            }
            Atom::Holds(node) => self.grounder().fact(unrolling, &holds(node, at))?,
            Atom::AtMost(comparison) => {
                let (sum, limit) = self.sides(&comparison, phase)?;
                self.terms().at_most(sum, limit)
            }
            Atom::Exactly(comparison) => {
                let (sum, limit) = self.sides(&comparison, phase)?;
                self.terms().equal(sum, limit)
            }
        };
        self.atoms.entry(phase).or_default().insert(atom.clone(), term);
        Ok(term)
    }

    pub fn literals(&mut self, cube: &[AtomLiteral], phase: Phase) -> Result<Vec<Term>, Halt> {
        cube.iter().map(|it| Ok(self.atom(&it.atom, phase)?.negate_if(!it.truth))).collect()
    }

    pub fn cube(&mut self, cube: &[AtomLiteral], phase: Phase) -> Result<Term, Halt> {
        let literals = self.literals(cube, phase)?;
        Ok(self.terms().all(literals))
    }

    pub fn lemma(&mut self, cube: Cube, budget: &Budget) -> Result<Lemma, Halt> {
        let mut instances = Vec::new();
        for instance in symmetry::instances(self.model, &cube).ok_or(Halt::Stopped)? {
            budget.spend(instance.len() as u64).then_some(()).ok_or(Halt::Stopped)?;
            instances.push(self.literals(&instance, Phase::Before)?);
        }
        instances.iter_mut().for_each(|literals| literals.sort_unstable());
        instances.sort_unstable();
        instances.dedup();
        let clauses: Vec<_> =
            instances.iter().map(|it| !self.terms().all(it.iter().copied())).collect();
        Ok(Lemma { cube, activation: self.activation_for(clauses), instances })
    }

    /// A model of the assumptions, if there is one.
    pub fn solve(&mut self, assumed: &[Term], budget: &Budget) -> Result<Option<Assignment>, Halt> {
        let bulk = self.worker.bulk(self.worker.encoding, &self.session);
        let answer = bulk.ask(budget, |limit| {
            if self.worker.is_stopped() {
                return Some(Err(Halt::Stopped));
            }
            let (grounder, solvers) = self.worker.tools(self.worker.encoding);
            match self.session.check(solvers, &mut grounder.terms, assumed, limit) {
                Ok(SolverAnswer::Satisfiable(assignment)) => Some(Ok(Some(assignment))),
                Ok(SolverAnswer::Unsatisfiable) => Some(Ok(None)),
                Ok(SolverAnswer::Exhausted(_)) => None,
                Ok(SolverAnswer::Unknown(_)) | Err(_) => Some(Err(Halt::Stopped)),
            }
        });
        answer.ok_or(Halt::Stopped)?
    }

    /// Whether an assumption may have been needed to refute the last question.
    pub fn was_needed(&self, assumed: Term) -> bool {
        self.session.was_needed(assumed)
    }

    pub fn is_initial(&mut self, cube: &[AtomLiteral], budget: &Budget) -> Result<bool, Halt> {
        if let Some(truth) = self.cube(cube, Phase::Initially)?.truth() {
            return Ok(truth);
        }
        let cube = self.cube(cube, Phase::Before)?;
        Ok(self.solve(&[self.starts, !self.steps, cube], budget)?.is_some())
    }

    /// A step from where the lemmas hold to where `after` does.
    pub fn step_to(
        &mut self,
        lemmas: &[Lemma],
        after: &[Term],
        budget: &Budget,
    ) -> Result<Option<Assignment>, Halt> {
        let activations = lemmas.iter().map(|lemma| lemma.activation).chain([self.steps]);
        self.solve(&activations.chain(after.iter().copied()).collect::<Vec<_>>(), budget)
    }

    /// Whether the goals and the lemmas together are kept by every step. By symmetry, one instance
    /// of each lemma will do.
    pub fn is_inductive(&mut self, lemmas: &[Lemma], budget: &Budget) -> Result<bool, Halt> {
        let broken = lemmas.iter().map(|lemma| self.cube(&lemma.cube, Phase::After));
        let mut broken: Vec<_> = broken.collect::<Result<_, _>>()?;
        broken.push(self.breaks);
        let broken = self.terms().any(broken);
        Ok(self.step_to(lemmas, &[broken], budget)?.is_none())
    }

    pub fn values(
        &mut self,
        quantities: &[Quantity],
        phase: Phase,
        assignment: &mut Assignment,
    ) -> Result<Vec<Number>, Halt> {
        let each = quantities.iter().map(|quantity| {
            let term = self.quantity(quantity, phase)?;
            let value = assignment.evaluate(self.terms(), term);
            self.terms().as_number(value).cloned().ok_or(Halt::Stopped)
        });
        each.collect()
    }
}

impl Phase {
    fn place(self) -> (Unrolling, usize) {
        match self {
            Phase::Initially => (Unrolling { start: Start::Initial, ..ANYWHERE }, 0),
            Phase::Before => (ANYWHERE, 0),
            Phase::After => (ANYWHERE, 1),
        }
    }
}
