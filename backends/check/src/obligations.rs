//! The obligations, each decided on one worker.

pub mod action;
pub mod deadlock;
pub mod definitions;
pub mod goals;
pub mod reachability;
pub mod states;
