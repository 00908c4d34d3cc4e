//! Writes terms as SMT-LIB2, and reads solvers' replies. Only this module makes SMT names.

mod dialect;
mod emit;
mod model;
mod sexpr;

pub use dialect::Dialect;
pub use emit::Emitter;
pub(crate) use model::GET_MODEL;
pub use sexpr::{BadReply, Sexpr};
