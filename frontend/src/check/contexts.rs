//! Contexts, the rules in them, and the actions that name them.

use itertools::Itertools;
use pant_ir::{ContextId, DeclId, DeclKind, Diagnostic, Ident, Symbol};

use super::TypeChecker;
use crate::code::Code;

impl TypeChecker<'_> {
    pub fn declare_contexts(&mut self) {
        for id in self.program[self.module].contexts.clone() {
            let context = &self.program[id];
            let name = context.name.symbol;
            if let Some(earlier) = self.scope.contexts.insert(name, [id].into()) {
                let place = self.program.locate(self.program[earlier[0]].span);
                let message =
                    format!("context `{}` is already declared, at {place}", self.text(name));
                self.report(Code::DuplicateContext.error(context.span, message));
                self.scope.damage.names.insert(name);
            }
            self.program.facts.context_members.insert(id, Vec::new());
        }
    }

    pub fn join_contexts(&mut self, rule: Symbol, contexts: &[Ident]) {
        for &name in contexts {
            if let Some(context) = self.local_context(name.symbol) {
                self.knowledge.memberships.insert((context, rule));
            } else {
                self.undefined_context(name);
                self.scope.damage.memberships.insert(rule);
            }
        }
    }

    fn local_context(&self, name: Symbol) -> Option<ContextId> {
        let context = *self.scope.contexts.get(&name)?.first()?;
        (self.program[context].span.module == self.module).then_some(context)
    }

    /// Waits for the last chapter, since a context takes in even the later overloads of its rules.
    pub fn record_context_members(&mut self) {
        let syntax = self.syntax;
        for &id in syntax.chapters.iter().flat_map(|chapter| &chapter.head) {
            let decl = &syntax.decls[id];
            let DeclKind::Rule { contexts, .. } = &decl.kind else { continue };
            for name in contexts {
                let Some(context) = self.local_context(name.symbol) else { continue };
                let overloads = self.scope.local(decl.name.symbol).iter().map(|entry| entry.decl);
                let rules = overloads.filter(|&rule| !self.is_closure(rule)).collect_vec();
                self.program.facts.context_members[context].extend(rules);
            }
        }
        for &context in &self.program.modules[self.module].contexts {
            let members = &mut self.program.facts.context_members[context];
            members.sort_unstable();
            members.dedup();
        }
    }

    pub fn resolve_actions(&mut self, head: &[DeclId]) {
        let decls = &self.syntax.decls;
        let (mut previous, mut last) = (None, None);
        for &id in head {
            if let DeclKind::Action { contexts, .. } = &decls[id].kind {
                self.resolve_action_contexts(id, contexts);
                previous = last.replace(id);
            }
        }
        let Some(last) = last else { return };
        let label = self.text(decls[last].name.symbol).to_owned();
        if let Some(previous) = previous {
            let other = self.text(decls[previous].name.symbol);
            let message =
                format!("a chapter has at most one action, but here are `{other}` and `{label}`");
            let help = "give each action a chapter of its own, after `where`";
            self.report(Code::SeveralActions.error(decls[previous].span, message).help(help));
            self.scope.damage.actions.insert(self.chapter);
        }
        if head.last() != Some(&last) {
            let message = format!("action `{label}` must be the last declaration of its head");
            self.report(Code::ActionNotLast.error(decls[last].span, message));
        }
    }

    fn resolve_action_contexts(&mut self, action: DeclId, names: &[Ident]) {
        let mut contexts = Vec::new();
        for &name in names {
            match self.scope.contexts.get(&name.symbol) {
                Some(found) if !self.scope.damage.names.contains(&name.symbol) => {
                    contexts.extend_from_slice(found);
                }
                _ => {
                    self.undefined_context(name);
                    self.scope.damage.actions.insert(self.chapter);
                }
            }
        }
        self.program.facts.action_contexts.insert(action, contexts.into());
    }

    fn undefined_context(&mut self, name: Ident) {
        if self.scope.damage.may_hide(name.symbol) {
            return;
        }
        let text = self.text(name.symbol);
        let help = if self.scope.contexts.contains_key(&name.symbol) {
            "a rule can join only the contexts that its own module declares".into()
        } else {
            let known = self.scope.contexts.keys().map(|&context| Some(self.text(context)));
            let declare =
                || format!("declare it with `context {text}.` after the module's imports");
            self.speller.suggest(text, known).unwrap_or_else(declare)
        };
        let message = format!("undefined context `{text}`");
        self.report(Code::UndefinedContext.error(name.span, message).help(help));
    }

    /// The complaint, if `action` may not change `rule`.
    pub fn outside_contexts(&self, action: DeclId, rule: Ident) -> Option<Diagnostic> {
        let contexts = &self.program.facts.action_contexts[&action];
        let first = self.text(self.program[*contexts.first()?].name.symbol);
        let has_rule = |&context| self.knowledge.memberships.contains(&(context, rule.symbol));
        if contexts.iter().any(has_rule) || self.scope.damage.memberships.contains(&rule.symbol) {
            return None;
        }
        let names = contexts.iter().map(|&it| self.text(self.program[it].name.symbol)).join(", ");
        let text = self.text(rule.symbol);
        let message = format!("`{text}` is primed outside the action's contexts ({names})");
        let help = format!(
            "declare it as `{{{first}}} {text} ...`, or give the action a context that has it"
        );
        Some(Code::PrimeOutsideContext.error(rule.span, message).help(help))
    }
}
