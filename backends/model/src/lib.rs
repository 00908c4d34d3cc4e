//! The meaning of a Pantagruel specification, as a transition system.
