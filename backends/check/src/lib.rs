//! The Pantagruel model checker.
