//! Hash-consed logical terms, and the grounding of Pantagruel models into them.
