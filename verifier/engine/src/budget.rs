//! A fixed amount of solving, counted so that it ends at the same point on every run.

use std::cell::Cell;
use std::time::Instant;

/// Work is counted in units of roughly a microsecond.
pub const SECOND: u64 = 1_000_000;

/// So much work that only the deadline counts.
pub const UNLIMITED: u64 = u64::MAX;
const ENDLESS: u64 = 1_000_000 * SECOND;

pub struct Budget {
    left: Cell<u64>,
    deadline: Instant,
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

    /// The work that is left, unless only the deadline counts.
    pub fn left(&self) -> Option<u64> {
        Some(self.left.get()).filter(|&left| left <= ENDLESS)
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }
}
