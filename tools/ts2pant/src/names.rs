//! Pantagruel names for TypeScript's. A clash, or a keyword, gets a number.

use heck::{ToKebabCase, ToUpperCamelCase};
use pant_frontend::{BUILTIN_TYPES, KEYWORDS};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct NameSupply {
    globals: FxHashSet<String>,
    /// Those of the chapter that is being built.
    pub variables: FxHashSet<String>,
    /// Those of every chapter. No rule may be hidden by one.
    all_variables: FxHashSet<String>,
}

impl NameSupply {
    pub fn domain(&mut self, name: &str) -> String {
        self.global(&spelled(&name.to_upper_camel_case(), 'T'))
    }

    /// A field's rule has two parts, as in `account--balance`.
    pub fn rule(&mut self, parts: &[&str]) -> String {
        self.global(&spelled(&kebab(parts), 'r'))
    }

    pub fn variable(&mut self, name: &str) -> String {
        let name = self.free(&spelled(name, 'v'), &self.variables);
        self.variables.insert(name.clone());
        self.all_variables.insert(name.clone());
        name
    }

    fn global(&mut self, name: &str) -> String {
        let name = self.free(name, &self.all_variables);
        self.globals.insert(name.clone());
        name
    }

    fn free(&self, name: &str, variables: &FxHashSet<String>) -> String {
        let is_taken = |name: &str| {
            self.globals.contains(name)
                || variables.contains(name)
                || KEYWORDS.contains(&name)
                || BUILTIN_TYPES.iter().any(|(own, _)| *own == name)
        };
        let mut candidates =
            [name.to_owned()].into_iter().chain((1..).map(|n| format!("{name}{n}")));
        candidates.find(|name| !is_taken(name)).expect("there are numbers enough")
    }
}

pub fn kebab(parts: &[&str]) -> String {
    parts.iter().map(|part| part.to_kebab_case()).collect::<Vec<_>>().join("--")
}

/// Keeps what the lexer takes in a name, which must start with a letter of `initial`'s case.
pub fn spelled(name: &str, initial: char) -> String {
    let mut kept: String =
        name.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '_').collect();
    match kept.chars().next() {
        Some(first) if first.is_ascii_alphabetic() && initial.is_lowercase() => {
            kept[..1].make_ascii_lowercase()
        }
        Some(first) if first.is_ascii_alphabetic() => {}
        _ => kept.insert(0, initial),
    }
    kept
}
