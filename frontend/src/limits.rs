//! The largest input that the frontend accepts. Anything beyond is an ordinary error, so later
//! passes may recurse over a tree or expand a type without guards of their own.

/// Bytes of UTF-8 in one document.
pub const FILE_SIZE: usize = 1 << 28;

/// Brackets, quantifiers, `cond`s and prefix operators inside one another.
pub const NESTING: usize = 5_000;

/// Levels of an expression's tree. Each operator of a chain adds one.
pub const TREE_DEPTH: usize = 200_000;

/// Characters in one numeral.
pub const NUMERAL_LENGTH: usize = 100_000;

/// Parts of an alias or of a tuple's type, once every alias in it is expanded.
pub const EXPANDED_TYPE_SIZE: usize = 1 << 17;

/// Modules in one chain of imports.
pub const IMPORT_DEPTH: usize = 1_000;
