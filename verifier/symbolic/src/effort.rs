//! Charges a solver's effort to a budget.

use pant_engine::Budget;
use pant_solvers::Limit;

/// The effort that a question is first asked with. It is asked again with more until it is answered,
/// so what it is charged is within a small factor of what it took. An SMT solver loses more by
/// starting again, and starts higher.
const FIRST_EFFORT: u32 = 50;

/// What the work of a question grows with.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub terms: usize,
    /// Whether it goes to another process.
    pub is_smt: bool,
}

impl Bulk {
    /// Asks with more and more effort until `ask` has an answer, or the budget is spent.
    pub fn ask<T>(self, budget: &Budget, mut ask: impl FnMut(Limit) -> Option<T>) -> Option<T> {
        let (terms, deadline) = (self.terms as u64, budget.deadline());
        if budget.left().is_none() {
            return ask(Limit { deadline, effort: None });
        }
        let (each_time, each_conflict, first) = match self.is_smt {
            true => (300 + terms / 2, 25, 10 * FIRST_EFFORT),
            // A conflict in a large problem propagates further, and out of the cache.
            false => (20 + terms / 50, 10 + terms / 450 + (terms / 5_000).pow(2), FIRST_EFFORT),
        };
        let mut effort = first;
        while budget.spend(each_time) {
            let affordable = u32::try_from(budget.left()? / each_conflict).unwrap_or(u32::MAX);
            let allowed = effort.min(affordable).max(1);
            if let answer @ Some(_) = ask(Limit { deadline, effort: Some(allowed) }) {
                budget.spend(u64::from(allowed.saturating_sub(first)) * each_conflict / 2);
                return answer;
            }
            budget.spend(u64::from(allowed) * each_conflict);
            effort = effort.saturating_mul(3);
        }
        None
    }
}
