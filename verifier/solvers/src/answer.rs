//! What every solver is told, and what it replies.

use std::time::Instant;

use pant_terms::Assignment;

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub deadline: Instant,
    /// A bound on work that gives the same answer on every run, in about as many SAT conflicts.
    pub effort: Option<u32>,
}

#[derive(Debug)]
pub enum SolverAnswer {
    Satisfiable(Assignment),
    Unsatisfiable,
    /// The solver gave up.
    Unknown(String),
    /// It ran into the limit that this names.
    Exhausted(&'static str),
}

impl SolverAnswer {
    pub(crate) fn out_of(limit: Limit) -> Self {
        let late = Instant::now() >= limit.deadline || limit.effort.is_none();
        SolverAnswer::Exhausted(if late { "timeout" } else { "effort limit" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("this specification needs an SMT solver, and neither z3 nor cvc5 was found")]
    NoneInstalled,
    #[error("the solver `{0}` was not found")]
    Missing(String),
    #[error("the solver `cvc5-lib` needs a pant that was built with `--features cvc5-lib`")]
    NotBuiltIn,
    #[error("cannot write a task into {0}")]
    Unrecorded(String),
    #[error("the solver's model does not satisfy the specification")]
    SpuriousModel,
    #[error("the solver `{solver}` {problem}")]
    Broken { solver: String, problem: String },
}
