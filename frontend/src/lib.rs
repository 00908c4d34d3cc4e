//! Turns the text of a specification into a typed [`Program`](pant_ir::Program).
//!
//! Each module is parsed, has its imports loaded, and is then checked: first its declarations,
//! then its expressions. Every pass recovers from errors, so that one run reports them all.
//!
//! This crate uses no files, threads or clocks: imports come from the caller's [`Loader`]. Deeply
//! nested input needs a stack of [`pant_ir::STACK_SIZE`].

mod check;
mod code;
mod damage;
mod decode;
mod fixes;
mod frontend;
pub mod limits;
mod loader;
mod syntax;

pub use check::BUILTIN_TYPES;
pub use decode::{DecodeError, decode};
pub use fixes::{Fix, fixes};
pub use frontend::{Analysis, Frontend, analyse};
pub use loader::{LoadError, Loader, Sources};
pub use syntax::{KEYWORDS, Lexeme, lexemes, module_name};
