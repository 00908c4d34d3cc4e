//! Writes and reads SMT-LIB2 for Pantagruel's logical terms.
