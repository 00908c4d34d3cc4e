//! Looks up types and rules, and explains why a name was not found.

use itertools::Itertools;
use pant_ir::{DeclId, Diagnostic, Path, Span, Symbol, TypeId, did_you_mean};

use super::TypeChecker;
use super::scope::{Entries, ScopeEntry};
use super::written_types::BUILTIN_TYPES;
use crate::code::Code;
use crate::syntax::foreign_word;

/// What a name is used as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameUse {
    Type,
    /// A type name in an expression.
    Values,
    VariableOrRule,
    Rule,
}

impl TypeChecker<'_> {
    /// What `path` can mean here, by rising arity.
    pub fn candidates(&self, path: Path) -> Entries {
        match path.qualifier.map(|module| self.imports.get(&module)) {
            None => self.scope.visible(path.name, self.horizon),
            Some(Some(&module)) => self.knowledge.scopes[module].exports(path.name),
            Some(None) => Entries::new(),
        }
    }

    /// The visible rule of this name and arity.
    pub fn overload(&self, name: Symbol, arity: u32) -> Option<ScopeEntry> {
        self.scope.visible(name, self.horizon).into_iter().find(|entry| entry.arity == arity)
    }

    /// The type of a declaration, unless another one that is broken may have been meant.
    pub fn decl_type(&self, decl: DeclId) -> TypeId {
        let is_in_doubt = self.scope.damage.names.contains(&self.syntax.decls[decl].name.symbol);
        let ty = self.program.facts.decl_types.get(decl).filter(|_| !is_in_doubt);
        ty.copied().unwrap_or(TypeId::ERROR)
    }

    /// Accepts the entry chosen for `path`, or reports that it is missing or ambiguous.
    pub fn settle(
        &mut self,
        chosen: Option<ScopeEntry>,
        path: Path,
        role: NameUse,
        span: Span,
    ) -> Option<DeclId> {
        let error = match chosen {
            Some(entry) if !entry.ambiguous => return Some(entry.decl),
            Some(entry) => self.ambiguous(path.name, entry.arity, span),
            None if self.is_lost(path) => return None,
            None => match path.qualifier {
                Some(module) => self.undefined_export(module, path.name, span),
                None => self.undefined(path.name, role, span),
            },
        };
        self.report(error);
        None
    }

    fn is_lost(&self, path: Path) -> bool {
        let damage = &self.scope.damage;
        match path.qualifier.map(|module| self.imports.get(&module)) {
            None => {
                damage.may_hide(path.name) || damage.params.contains(&(self.chapter, path.name))
            }
            Some(Some(&module)) => self.knowledge.scopes[module].damage.may_hide(path.name),
            Some(None) => damage.lost_import,
        }
    }

    fn ambiguous(&self, name: Symbol, arity: u32, span: Span) -> Diagnostic {
        let exporters = self.imports.iter().filter(|&(_, &module)| {
            self.knowledge.scopes[module].exports(name).iter().any(|entry| entry.arity == arity)
        });
        let modules = exporters.map(|(&module, _)| self.text(module)).sorted().collect_vec();
        let name = self.text(name);
        let message = format!("`{name}` is ambiguous: it comes from `{}`", modules.join("` and `"));
        let choices = modules.iter().map(|module| format!("`{module}::{name}`")).join(" or ");
        Code::AmbiguousName.error(span, message).help(format!("write {choices}"))
    }

    fn undefined_export(&self, qualifier: Symbol, name: Symbol, span: Span) -> Diagnostic {
        let (module, name) = (self.text(qualifier), self.text(name));
        let header = self.program[self.module].header.as_ref();
        let help = match self.imports.get(&qualifier) {
            Some(&import) => {
                let names = self.knowledge.scopes[import].names();
                self.speller.suggest(name, names.map(|name| Some(self.text(name))))
            }
            None if header.is_some_and(|header| header.name.symbol == qualifier) => {
                Some(format!("a module cannot qualify its own names; write `{name}`"))
            }
            None => Some(format!("add `import {module}.`")),
        };
        let message = format!("undefined name `{module}::{name}`");
        Diagnostic { help, ..Code::UndefinedQualifiedName.error(span, message) }
    }

    fn undefined(&self, name: Symbol, role: NameUse, span: Span) -> Diagnostic {
        let text = self.text(name);
        let (code, noun) = match role {
            NameUse::Type | NameUse::Values => (Code::UndefinedType, "type"),
            NameUse::VariableOrRule => (Code::UndefinedName, "variable or rule"),
            NameUse::Rule => (Code::UndefinedName, "rule"),
        };
        let help = self
            .declared_later(name)
            .or_else(|| foreign_word(text))
            .or_else(|| (role == NameUse::Values).then(|| builtin_as_value(text)).flatten())
            .or_else(|| self.unspaced_subtraction(text, role))
            .or_else(|| self.nearest_visible(text, role).map(did_you_mean))
            .or_else(|| (role == NameUse::Values).then(|| upper_case_constant(text)));
        Diagnostic { help, ..code.error(span, format!("undefined {noun} `{text}`")) }
    }

    fn declared_later(&self, name: Symbol) -> Option<String> {
        let entry = self.scope.local(name).first()?;
        Some(format!(
            "`{}` is declared in chapter {}, at {}, but only chapters up to {} are visible here; \
             declare it earlier",
            self.text(name),
            entry.chapter + 1,
            self.place_of(entry.decl),
            self.horizon + 1,
        ))
    }

    /// Whether a variable, a rule or a type of this name is in scope.
    pub fn is_visible(&self, name: &str) -> bool {
        self.program.names.find(name).is_some_and(|name| {
            self.locals.get(name).is_some() || !self.scope.visible(name, self.horizon).is_empty()
        })
    }

    /// A hyphen continues a name, so `count-1` is one name where a subtraction was meant.
    fn unspaced_subtraction(&self, name: &str, role: NameUse) -> Option<String> {
        const MAX_HYPHENS: usize = 16;
        if role == NameUse::Type || !(1..=MAX_HYPHENS).contains(&name.matches('-').count()) {
            return None;
        }
        let is_numeral = |text: &str| text.bytes().all(|it| it.is_ascii_digit());
        // Names may have hyphens too, so the longest operand is taken each time.
        let (mut operands, mut rest) = (Vec::new(), name);
        while let Some(end) = (rest.rmatch_indices('-').map(|(at, _)| at))
            .find(|&end| self.is_visible(&rest[..end]) || is_numeral(&rest[..end]))
            .filter(|_| !self.is_visible(rest))
        {
            operands.push(&rest[..end]);
            rest = &rest[end + 1..];
        }
        // What is left may be misspelt as well.
        let (last, numeral) = match rest.rsplit_once('-') {
            Some((last, numeral)) if is_numeral(numeral) && !self.is_visible(rest) => {
                (last, Some(numeral))
            }
            _ => (rest, None),
        };
        let is_operand = is_numeral(last) || self.is_visible(last);
        let nearest = self.nearest_visible(name, role);
        // A name that is merely misspelt keeps its hyphens.
        let is_misspelt =
            nearest.is_some_and(|it| it.matches('-').count() >= name.matches('-').count());
        let last = match is_operand {
            true => last,
            false if is_misspelt => return None,
            false if operands.is_empty() => {
                self.nearest_visible(last, role).filter(|_| numeral.is_some())?
            }
            false => self.nearest_visible(last, role).unwrap_or(last),
        };
        let spaced = operands.into_iter().chain([last]).chain(numeral).join(" - ");
        Some(format!("write `{}` instead of `{name}`", spaced.trim_end()))
    }

    fn nearest_visible(&self, name: &str, role: NameUse) -> Option<&str> {
        let declared = self.scope.names().map(|name| {
            let text = self.text(name);
            let is_wanted = role != NameUse::Type || text.starts_with(char::is_uppercase);
            (is_wanted && !self.scope.visible(name, self.horizon).is_empty()).then_some(text)
        });
        let takes_variable = matches!(role, NameUse::VariableOrRule | NameUse::Values);
        let variables = self.locals.names().map(|name| takes_variable.then(|| self.text(name)));
        let builtins =
            BUILTIN_TYPES.iter().map(|&(name, _)| (role == NameUse::Type).then_some(name));
        self.speller.nearest(name, variables.chain(builtins).chain(declared))
    }

    /// `FILE:LINE:COL`
    pub fn place_of(&self, decl: DeclId) -> String {
        self.program.locate(self.syntax.decls[decl].name.span)
    }
}

fn builtin_as_value(name: &str) -> Option<String> {
    let is_builtin = BUILTIN_TYPES.iter().any(|&(builtin, _)| builtin == name);
    is_builtin.then(|| "a built-in type is not a value; only domains and aliases are".into())
}

fn upper_case_constant(name: &str) -> String {
    let rule = name.to_lowercase();
    format!("an upper-case name is a type; for a constant, declare a rule such as `{rule} => T.`")
}
