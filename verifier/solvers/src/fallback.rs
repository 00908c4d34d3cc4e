//! When a question that one solver gave up on goes to the next, and what that may cost.

use std::time::{Duration, Instant};

use crate::{Limit, SolverAnswer};

/// What one solver gives up on at once, another may work at for ever. So the next gets no more
/// than this effort, and this part of the timeout.
const MAX_EFFORT: u32 = 20_000;
const TIMEOUT_DIVISOR: u32 = 10;
/// Enough for a solver to start, however short the timeout is.
const MIN_TIME: Duration = Duration::from_secs(1);

/// The limit for the next solver, if it is worth asking. It lies within the one that was `asked`.
pub fn limit(answer: &SolverAnswer, asked: Limit, timeout: Duration) -> Option<Limit> {
    let now = Instant::now();
    (matches!(answer, SolverAnswer::Unknown(_)) && now < asked.deadline).then(|| Limit {
        deadline: asked.deadline.min(now + (timeout / TIMEOUT_DIVISOR).max(MIN_TIME)),
        effort: Some(asked.effort.unwrap_or(MAX_EFFORT).min(MAX_EFFORT)),
    })
}

/// The first solver's reason for giving up stands, unless the second knows, or might if it were
/// asked again with more effort.
pub fn better(first: SolverAnswer, second: SolverAnswer, asked: Limit) -> SolverAnswer {
    match second {
        SolverAnswer::Satisfiable(_) | SolverAnswer::Unsatisfiable => second,
        SolverAnswer::Exhausted(_) if asked.effort.is_some_and(|effort| effort < MAX_EFFORT) => {
            second
        }
        SolverAnswer::Exhausted(_) | SolverAnswer::Unknown(_) => first,
    }
}
