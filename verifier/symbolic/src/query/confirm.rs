//! Makes sure that a solver's model is a real run.

use pant_model::Fact;
use pant_solvers::{Limit, SolverAnswer, SolverSession};
use pant_terms::{Assignment, Features, Preparer};

use super::attempt::{Miss, Question};
use super::{PATIENT, Query};
use crate::Encoding;
use crate::replay::{Witness, WitnessWorld, judge_any};

impl Query<'_, '_> {
    /// Replays the witness. What the evaluator cannot compute is proved with its values fixed.
    pub(super) fn confirm(
        &mut self,
        witness: &mut Witness,
        question: Question<'_>,
    ) -> Result<bool, Miss> {
        if witness.encoding.assume_recursion {
            // Its recursive calls have values of their own choosing.
            return Ok(false);
        }
        let model = self.worker.job.model;
        let mut replay =
            WitnessWorld::replay(model, self.worker.tools(witness.encoding).0, witness);
        let stuck = match judge_any(
            &mut replay,
            [question.goal].into_iter().chain(&self.premises),
            false,
        ) {
            Ok(refuted) => return Ok(!refuted),
            Err(stuck) => stuck,
        };
        let limit = Limit { effort: Some(PATIENT), ..question.limit };
        for fact in stuck {
            let denial = !fact;
            let answer =
                match self.refute(witness.encoding, Some(&witness.assignment), &denial, limit)? {
                    None => {
                        self.refute(self.encoding, None, &denial, limit)?.filter(|&refuted| refuted)
                    }
                    answer => answer,
                };
            if !answer.ok_or_else(|| {
                Miss::Inconclusive("the solver's model could not be confirmed".into())
            })? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a fact is impossible, under an assignment or outright; `None` if that is not settled.
    fn refute(
        &mut self,
        encoding: Encoding,
        fixed: Option<&Assignment>,
        fact: &Fact,
        limit: Limit,
    ) -> Result<Option<bool>, Miss> {
        let (grounder, solvers) = self.worker.tools(encoding);
        let Ok(term) = grounder.fact(self.unrolling, fact) else { return Ok(None) };
        let (terms, mut fixed) = (&mut grounder.terms, fixed.map(Assignment::without_witnesses));
        let term = fixed.as_mut().map_or(term, |fixed| fixed.evaluate(terms, term));
        if let Some(truth) = term.truth() {
            return Ok(Some(!truth));
        }
        let mut session = SolverSession::new(Preparer::new(6, fixed));
        session.assert(terms, term);
        if (session.features() | terms.features(term))
            .intersects(Features::PARTIAL | Features::ALGEBRAIC)
        {
            return Ok(None);
        }
        Ok(
            match session
                .check(solvers, terms, &[], limit)
                .map_err(|fault| Miss::Fatal(fault.into()))?
            {
                SolverAnswer::Unsatisfiable => Some(true),
                SolverAnswer::Satisfiable(_) if !session.features().contains(Features::LOOSE) => {
                    Some(false)
                }
                SolverAnswer::Satisfiable(_)
                | SolverAnswer::Unknown(_)
                | SolverAnswer::Exhausted(_) => None,
            },
        )
    }
}
