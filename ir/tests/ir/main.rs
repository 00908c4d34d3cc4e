//! Tests of the printer and the verifier, on programs built by hand.

mod builder;
mod print;
mod verify;
