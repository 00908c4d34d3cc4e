//! What a user of the `pant` binary sees.
#![cfg(unix)]

mod backend;
mod cases;
mod diagnostics;
mod examples;
mod explanations;
mod input;
mod install_solver;
mod modules;
mod solvers;
mod support;
mod terminal;
mod usage;
