//! A fixed amount of solving, counted so that it ends at the same point on every run.

use std::cell::Cell;
use std::time::Instant;

use pant_solvers::Limit;

/// The effort that a question is first asked with. It is asked again with more until it is answered,
/// so what it is charged is within a small factor of what it took. An SMT solver loses more by
/// starting again, and starts higher.
const FIRST_EFFORT: u32 = 50;

/// Work is counted in units of roughly a microsecond.
pub const SECOND: u64 = 1_000_000;

/// So much work that only the deadline counts.
pub const UNLIMITED: u64 = u64::MAX;
const ENDLESS: u64 = 1_000_000 * SECOND;

pub struct Budget {
    left: Cell<u64>,
    deadline: Instant,
}

/// What the work of a question grows with.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub terms: usize,
    /// Whether it goes to another process.
    pub is_smt: bool,
}

impl Budget {
    pub fn new(work: u64, deadline: Instant) -> Self {
        Self { left: Cell::new(work), deadline }
    }

    /// Sets aside one of so many equal parts of what is left. What `work` does not use comes back.
    pub fn part<T>(&self, parts: u32, work: impl FnOnce(&Budget) -> T) -> T {
        let (now, share) = (Instant::now(), self.left.get() / u64::from(parts));
        let deadline = now + self.deadline.saturating_duration_since(now) / parts;
        let part = Budget::new(share, deadline);
        let result = work(&part);
        self.left.set(self.left.get() - share + part.left.get());
        result
    }

    /// Whether there was this much left.
    pub fn spend(&self, work: u64) -> bool {
        let left = self.left.get().checked_sub(work);
        self.left.set(left.unwrap_or(0));
        left.is_some() && Instant::now() < self.deadline
    }

    /// Asks with more and more effort until `ask` has an answer, or the budget is spent.
    pub fn ask<T>(&self, bulk: Bulk, mut ask: impl FnMut(Limit) -> Option<T>) -> Option<T> {
        if self.left.get() > ENDLESS {
            return ask(Limit { deadline: self.deadline, effort: None });
        }
        let terms = bulk.terms as u64;
        let (each_time, each_conflict, first) = match bulk.is_smt {
            true => (300 + terms / 2, 25, 10 * FIRST_EFFORT),
            false => (20 + terms / 50, 15 + terms / 2_000, FIRST_EFFORT),
        };
        let mut effort = first;
        while self.spend(each_time) {
            let affordable = u32::try_from(self.left.get() / each_conflict).unwrap_or(u32::MAX);
            let allowed = effort.min(affordable).max(1);
            if let answer @ Some(_) = ask(Limit { deadline: self.deadline, effort: Some(allowed) })
            {
                self.spend(u64::from(allowed.saturating_sub(first)) * each_conflict / 2);
                return answer;
            }
            self.spend(u64::from(allowed) * each_conflict);
            effort = effort.saturating_mul(3);
        }
        None
    }
}
