//! How commands reach an SMT solver, wherever it runs.

use std::time::Instant;

/// Each batch of commands gets one reply, in order. Dropping the channel discards the solver.
pub trait Channel: Send {
    /// Queues commands whose reply is of no use after `deadline`. A solver that has gone is
    /// noticed by [`Self::receive`].
    fn send(&self, commands: String, deadline: Instant);

    /// All that the oldest unanswered batch printed.
    fn receive(&self, deadline: Instant) -> Result<String, Silence>;
}

#[derive(Debug)]
pub enum Silence {
    TimedOut,
    /// The solver has gone. `output` is what it printed after its last whole reply.
    Ended {
        status: String,
        output: String,
    },
}
