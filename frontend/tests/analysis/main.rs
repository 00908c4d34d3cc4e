//! What the frontend makes of a document, tested through its public interface.

mod facts;
mod limits;
mod modules;
mod recovery;
mod support;
mod text;
