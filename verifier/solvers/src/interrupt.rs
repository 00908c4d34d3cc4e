//! Lets one thread end the checks of another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// While it is raised, every check by the solvers that have it ends as if out of time.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
