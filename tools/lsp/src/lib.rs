//! The language server, on the same frontend as the command line.
//!
//! Specifications are small, so each request analyses afresh what it needs. `--check` runs as a
//! child process, which is how it can be cancelled at any point.

mod checking;
mod completion;
mod diagnostics;
mod document;
mod highlighting;
mod names;
mod navigation;
mod rename;
mod server;
mod workspace;

use std::error::Error;
use std::path::Path;
use std::process::Command;

use pant_frontend::Analysis;
use pant_ir::Source;

/// What the server needs from the files and programs around it.
pub trait Host {
    /// Type-checks a document. Imports are taken from `unsaved` where it has their file.
    fn analyse(&self, source: Source, unsaved: &[Source]) -> Analysis;

    /// The specifications at any depth in a folder.
    fn specifications(&self, folder: &Path) -> Vec<Source>;

    /// A command that verifies a file, and prints what is not OK as JSON Lines.
    fn check_command(&self, file: &Path) -> Command;
}

/// Serves one editor on standard input and output. Returns whether it asked to shut down first.
pub fn serve(host: &dyn Host) -> Result<bool, Box<dyn Error + Send + Sync>> {
    let (connection, threads) = lsp_server::Connection::stdio();
    let is_orderly = server::run(connection, host)?;
    threads.join()?;
    Ok(is_orderly)
}
