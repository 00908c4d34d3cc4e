//! How printed syntax looks in each notation that a template can ask for.

mod latex;
mod markdown;

use std::cell::OnceCell;

use pant_ir::print::{Name, Role};
use pant_ir::{ModuleId, Program, Referent};
use rustc_hash::FxHashSet;

pub use latex::LatexStyle;
pub use markdown::MarkdownStyle;

/// The kinds of name that are set apart by their type face.
#[derive(Clone, Copy)]
enum Face {
    Type,
    Context,
    Rule,
    Variable,
}

/// Chooses a face for each name in a module.
pub struct Faces<'a> {
    program: &'a Program,
    module: ModuleId,
    rule_names: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Faces<'a> {
    pub fn new(program: &'a Program, module: ModuleId) -> Self {
        Self { program, module, rule_names: OnceCell::new() }
    }

    fn of(&self, name: Name<'_>) -> Face {
        let is_qualified = name.qualifier.is_some();
        match (name.role, name.referent) {
            (Role::Context, _) => Face::Context,
            (Role::TypeAsValue, _) if is_qualified => Face::Variable,
            (Role::DeclaredType | Role::Type | Role::TypeAsValue, _) => Face::Type,
            (_, Some(Referent::Var(_))) => Face::Variable,
            (_, Some(Referent::Rule(_))) if !is_qualified => Face::Rule,
            _ if self.rule_names().contains(name.text) => Face::Rule,
            _ => Face::Variable,
        }
    }

    /// The rules and closures that are local, or imported without ambiguity.
    fn rule_names(&self) -> &FxHashSet<&'a str> {
        self.rule_names.get_or_init(|| {
            let program = self.program;
            let exports = program.facts.exports.get(self.module).into_iter().flatten();
            let rules = exports.filter(|&&decl| program[decl].result().is_some());
            rules.map(|&rule| program.decl_name(rule)).collect()
        })
    }
}
