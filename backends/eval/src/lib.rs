//! Evaluates Pantagruel propositions on concrete states.
