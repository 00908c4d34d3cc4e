//! Writes terms as SMT-LIB2, and reads solvers' replies. Only this crate makes SMT names.

mod dialect;
mod emit;
mod model;
mod sexpr;

pub use dialect::Dialect;
pub use emit::Emitter;
pub use sexpr::{Malformed, Sexpr};
