//! Makes a witness easy to read: nothing changes without need, and numbers are small.

use pant_solvers::{Limit, SolverAnswer, SolverSession};
use pant_terms::{Interval, Op, SymbolRole, Term, TermKind, TermSet, Terms};

use super::{HARD, Query};
use crate::replay::Witness;

/// How many more questions a solver is asked about one witness.
const MAX_CHECKS: usize = 24;
const EFFORT: u32 = 1_000;
const MAGNITUDES: [i64; 3] = [3, 20, 1000];

/// For each number under the roots that a solver chooses: that it is at most this far from zero.
pub(super) fn smallness(terms: &mut Terms, roots: &[Term], magnitude: i64) -> Vec<Term> {
    let mut numbers = Vec::new();
    terms.walk(roots, &mut TermSet::default(), |term| {
        if let Op::Apply(symbol, _) = terms[term]
            && matches!(terms.symbols[symbol].role, SymbolRole::Free | SymbolRole::Skolem)
            && matches!(terms.kind(term), TermKind::Int | TermKind::Real)
            && terms.open(term).is_empty()
        {
            numbers.push(term);
        }
    });
    numbers.sort_unstable();
    let range = Interval { least: Some(-magnitude), most: Some(magnitude) };
    numbers.into_iter().map(|number| terms.within(number, range)).collect()
}

impl Query<'_, '_> {
    pub(super) fn minimise(
        &mut self,
        session: &mut SolverSession,
        mut assumed: Vec<Term>,
        witness: &mut Witness,
        limit: Limit,
    ) {
        let (grounder, solvers) = self.worker.tools(witness.encoding);
        let still = grounder.stillness(self.unrolling, self.steps);
        let terms = &mut grounder.terms;
        let roots = [session.asserted(), &assumed].concat();
        // Wishes that cannot all come true are tried half by half, in order of importance.
        let mut wishes: Vec<_> = MAGNITUDES
            .iter()
            .map(|&magnitude| smallness(terms, &roots, magnitude))
            .chain([still])
            .collect();
        let mut checks = 0..MAX_CHECKS;
        while let Some(mut group) = wishes.pop() {
            let all = terms.all(group.iter().copied());
            if terms.features(all).intersects(HARD - session.features()) {
                continue;
            }
            assumed.push(all);
            if witness.assignment.evaluate(terms, all) == Term::TRUE {
                continue;
            }
            if checks.next().is_none() {
                return;
            }
            match session.check(solvers, terms, &assumed, Limit { effort: Some(EFFORT), ..limit }) {
                Ok(SolverAnswer::Satisfiable(better)) => witness.assignment = better,
                Ok(SolverAnswer::Unsatisfiable) => {
                    assumed.pop();
                    let later = group.split_off(group.len() / 2);
                    wishes.extend([later, group.clone()].into_iter().filter(|_| !group.is_empty()));
                }
                Ok(SolverAnswer::Unknown(_) | SolverAnswer::Exhausted(_)) | Err(_) => return,
            }
        }
    }
}
