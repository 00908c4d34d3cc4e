//! The obligations about one state or step, each decided on one worker.

pub mod action;
pub mod deadlock;
pub mod definitions;
pub mod goals;
pub mod states;
