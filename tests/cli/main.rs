//! What a user of the `pant` binary sees.
#![cfg(unix)]

mod address_space;
mod backend;
mod cases;
mod depfiles;
mod diagnostics;
mod editor;
mod editor_setup;
mod examples;
mod explanations;
mod flags;
mod formats;
mod formatting;
mod input;
mod install_solver;
mod json;
mod limits;
mod logs;
mod lsp_client;
mod modules;
mod normal_form;
mod overwriting;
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
mod warnings;
mod writing;
