//! Finite terms as clauses, on embedded CaDiCaL.

use std::time::Instant;

use pant_terms::{Assignment, CircuitBuilder, Op, SymbolId, Term, Terms};
use rustc_hash::FxHashMap;

use crate::{Interrupt, Limit, SolverAnswer};

type SatLiteral = i32;

/// Why a term was not turned into clauses.
#[derive(Clone, Copy)]
pub enum Refusal {
    /// It has arithmetic that is too large for a circuit.
    NotFinite,
    Late,
}

/// How many terms are turned into clauses between looks at the clock.
const CLOCK_INTERVAL: usize = 1024;

struct Deadline(Instant, Interrupt);

impl cadical::Callbacks for Deadline {
    fn terminate(&mut self) -> bool {
        Instant::now() >= self.0 || self.1.is_raised()
    }
}

pub struct Sat {
    solver: cadical::Solver<Deadline>,
    literals: FxHashMap<Term, SatLiteral>,
    variables: SatLiteral,
    circuits: CircuitBuilder,
    pub deadline: Instant,
    /// Each symbol's applications so far, as the literals of their arguments and their value.
    applications: FxHashMap<SymbolId, Vec<(Vec<SatLiteral>, SatLiteral)>>,
}

const TRUE: SatLiteral = 1;

impl Sat {
    pub fn new(deadline: Instant) -> Self {
        let mut solver = cadical::Solver::new();
        solver.add_clause([TRUE]);
        let literals = [(Term::TRUE, TRUE)].into_iter().collect();
        Self {
            solver,
            literals,
            variables: TRUE,
            circuits: CircuitBuilder::default(),
            deadline,
            applications: FxHashMap::default(),
        }
    }

    pub fn assert(&mut self, terms: &mut Terms, term: Term) -> Result<(), Refusal> {
        for conjunct in terms.conjuncts(term) {
            let options = if self.literals.contains_key(&conjunct.positive()) {
                vec![!conjunct]
            } else {
                terms.conjuncts(!conjunct)
            };
            let clause = self.literals_of(terms, &options)?;
            self.solver.add_clause(clause.into_iter().map(|literal| -literal));
        }
        Ok(())
    }

    pub fn check(
        &mut self,
        terms: &mut Terms,
        assumed: &[Term],
        limit: Limit,
        interrupt: &Interrupt,
    ) -> Result<SolverAnswer, Refusal> {
        let assumed = self.literals_of(terms, assumed)?;
        self.solver.reserve(self.variables);
        self.solver.set_callbacks(Some(Deadline(limit.deadline, interrupt.clone())));
        if let Some(effort) = limit.effort {
            let _ = self.solver.set_limit("conflicts", effort.try_into().unwrap_or(i32::MAX));
        }
        Ok(match self.solver.solve_with(assumed) {
            Some(true) => SolverAnswer::Satisfiable(self.assignment()),
            Some(false) => SolverAnswer::Unsatisfiable,
            None => SolverAnswer::out_of(limit),
        })
    }

    pub fn was_needed(&self, assumed: Term) -> bool {
        let literal = self.literals.get(&assumed.positive());
        literal.is_none_or(|&own| self.solver.failed(if assumed.is_negated() { -own } else { own }))
    }

    fn assignment(&self) -> Assignment {
        let value = |&literal: &SatLiteral| {
            Term::from(self.solver.value(literal.abs()) == Some(true)).negate_if(literal < 0)
        };
        let mut assignment = Assignment::default();
        for (&symbol, applications) in &self.applications {
            for (args, result) in applications {
                assignment.set(symbol, args.iter().map(value).collect(), value(result));
            }
        }
        assignment
    }

    fn literals_of(&mut self, terms: &mut Terms, all: &[Term]) -> Result<Vec<SatLiteral>, Refusal> {
        all.iter().map(|&term| self.literal(terms, term)).collect()
    }

    fn variable(&mut self) -> SatLiteral {
        self.variables += 1;
        self.variables
    }

    fn literal(&mut self, terms: &mut Terms, term: Term) -> Result<SatLiteral, Refusal> {
        let positive = term.positive();
        let literal = match self.literals.get(&positive) {
            Some(&literal) => literal,
            None if self.literals.len().is_multiple_of(CLOCK_INTERVAL)
                && Instant::now() >= self.deadline =>
            {
                return Err(Refusal::Late);
            }
            None => {
                let literal = self.define(terms, positive)?;
                self.literals.insert(positive, literal);
                literal
            }
        };
        Ok(if term.is_negated() { -literal } else { literal })
    }

    fn define(&mut self, terms: &mut Terms, term: Term) -> Result<SatLiteral, Refusal> {
        let (test, then, otherwise) = match terms[term].clone() {
            Op::Apply(symbol, args) => {
                let args = self.literals_of(terms, &args)?;
                return Ok(self.apply(symbol, args));
            }
            Op::And(parts) => {
                let (parts, all) = (self.literals_of(terms, &parts)?, self.variable());
                parts.iter().for_each(|&part| self.solver.add_clause([-all, part]));
                self.solver.add_clause(parts.iter().map(|&part| -part).chain([all]));
                return Ok(all);
            }
            Op::NonPositive(_) | Op::Zero(_) => {
                let circuit = self.circuits.circuit(terms, term).ok_or(Refusal::NotFinite)?;
                return self.literal(terms, circuit);
            }
            Op::Iff(a, b) => (a, b, !b),
            Op::Ite(test, then, otherwise) => (test, then, otherwise),
            _ => return Err(Refusal::NotFinite),
        };
        let (test, then, otherwise) = (
            self.literal(terms, test)?,
            self.literal(terms, then)?,
            self.literal(terms, otherwise)?,
        );
        let result = self.variable();
        for sign in [1, -1] {
            self.solver.add_clause([-test, -sign * then, sign * result]);
            self.solver.add_clause([test, -sign * otherwise, sign * result]);
            // Redundant, but it lets the result propagate before the test is known.
            if then != -otherwise {
                self.solver.add_clause([-sign * then, -sign * otherwise, sign * result]);
            }
        }
        Ok(result)
    }

    /// A new variable that agrees with each earlier application on equal arguments.
    fn apply(&mut self, symbol: SymbolId, args: Vec<SatLiteral>) -> SatLiteral {
        let result = self.variable();
        let mut earlier = self.applications.remove(&symbol).unwrap_or_default();
        for (others, other) in &earlier {
            let pairs = args.iter().zip(others).filter(|(a, b)| a != b);
            if pairs.clone().all(|(&a, &b)| a != -b) {
                let differences: Vec<_> = pairs.map(|(&a, &b)| self.difference(a, b)).collect();
                for sign in [1, -1] {
                    self.solver.add_clause(
                        differences.iter().copied().chain([sign * result, -sign * other]),
                    );
                }
            }
        }
        earlier.push((args, result));
        self.applications.insert(symbol, earlier);
        result
    }

    /// A literal that can only be true if the two differ.
    fn difference(&mut self, a: SatLiteral, b: SatLiteral) -> SatLiteral {
        let differ = self.variable();
        self.solver.add_clause([-differ, a, b]);
        self.solver.add_clause([-differ, -a, -b]);
        differ
    }
}
