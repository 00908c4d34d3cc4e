//! How many threads with deep stacks a run may start, and how deep.
//!
//! A stack is only reserved, which costs nothing unless the address space is limited, as by
//! `ulimit -v`. Under a limit, stacks get fixed shares of it and leave the rest to the heap.

use std::{io, thread};

use pant_ir::{Diagnostic, Program, STACK_PER_LEVEL, STACK_SIZE};

/// What the frontend needs for the deepest input that it accepts, with a fifth to spare.
const FRONTEND_STACK: usize = 160 << 20;

/// The bytes that the process may map, if that is limited. Stacks count as data too.
#[cfg(target_os = "linux")]
pub fn address_space_limit() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};
    let limits = [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current);
    limits.min()?.try_into().ok()
}

#[cfg(not(target_os = "linux"))]
pub fn address_space_limit() -> Option<usize> {
    None
}

/// The stack of the thread that runs the frontend and calls the backends.
pub fn main_stack() -> usize {
    address_space_limit().map_or(STACK_SIZE, |limit| (limit / 6).clamp(FRONTEND_STACK, STACK_SIZE))
}

/// Refuses a program that a backend could not walk on the stack that the limit leaves.
pub fn require_stack_for(program: &Program) -> Result<(), Diagnostic> {
    let levels = main_stack() / STACK_PER_LEVEL;
    if address_space_limit().is_none()
        || program.exprs.len() <= levels
        || program.expression_depth() <= levels
    {
        return Ok(());
    }
    let message = format!("an expression is more than {levels} deep, which is all the stack holds");
    Err(Diagnostic::error("no-stack", message).help("split it, or raise `ulimit -v`"))
}

/// The threads that may work on a program beside the main one.
#[derive(Clone, Copy)]
pub struct Workers {
    /// How many can run at once.
    pub count: usize,
    /// How many there is room for.
    pub affordable: usize,
    pub stack_size: usize,
}

impl Workers {
    pub fn new(program: &Program) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let Some(limit) = address_space_limit() else {
            return Self { count: cores, affordable: usize::MAX, stack_size: STACK_SIZE };
        };
        // A walk may go through one definition into the next, so every node counts as a level.
        let levels = program.exprs.len() + program.type_exprs.len();
        let stack_size = (limit / 24 + levels.saturating_mul(STACK_PER_LEVEL)).min(main_stack());
        let affordable = (limit / 8 / stack_size).max(1);
        Self { count: affordable.min(cores), affordable, stack_size }
    }

    pub fn builder(self) -> thread::Builder {
        thread::Builder::new().stack_size(self.stack_size)
    }
}

pub fn spawn_failure(error: &io::Error) -> Diagnostic {
    Diagnostic::error("no-thread", format!("cannot start a thread: {error}"))
        .help("raise the limit on address space (`ulimit -v`) or on processes (`ulimit -u`)")
}
