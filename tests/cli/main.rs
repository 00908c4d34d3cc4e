//! What a user of the `pant` binary sees.
#![cfg(unix)]

mod backend;
mod cases;
mod diagnostics;
mod editor;
mod editor_setup;
mod examples;
mod explanations;
mod formatting;
mod input;
mod install_solver;
mod json;
mod limits;
mod lsp_client;
mod modules;
mod normal_form;
mod pipelines;
mod plugin_examples;
mod plugins;
mod proofs;
mod reports;
mod scripts;
mod solvers;
mod support;
mod terminal;
mod terms;
mod traces;
mod usage;
mod writing;
