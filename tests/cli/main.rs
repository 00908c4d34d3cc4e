//! What a user of the `pant` binary sees.
#![cfg(unix)]

mod backend;
mod diagnostics;
mod examples;
mod input;
mod install_solver;
mod modules;
mod support;
mod terminal;
mod usage;
