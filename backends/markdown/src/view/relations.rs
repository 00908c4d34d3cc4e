//! What links the statements of a module: uses, writers and anchors.

use pant_ir::print::{Literal, Name, Role, Style, Token};
use pant_ir::{ContextId, DeclId, Referent, Span};
use rustc_hash::FxHashMap;

use super::View;
use super::statement::StatementRef;

/// The statements that mention each declaration, in source order.
pub struct Uses(FxHashMap<DeclId, Vec<StatementRef>>);

impl Uses {
    pub fn new(view: &View<'_>) -> Self {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for statement in view.statements() {
            for decl in statement.fragment().print(view.program, Mentions::default()).0 {
                let users = uses.entry(decl).or_default();
                if users.last() != Some(&statement) {
                    users.push(statement);
                }
            }
        }
        Self(uses)
    }

    pub fn of(&self, statement: StatementRef) -> &[StatementRef] {
        statement.decl().and_then(|decl| self.0.get(&decl)).map_or(&[], Vec::as_slice)
    }
}

/// Keeps only the declarations that printed names refer to.
#[derive(Default)]
struct Mentions(Vec<DeclId>);

impl Style for Mentions {
    fn name(&mut self, name: Name<'_>) {
        if let Some(Referent::Rule(decl) | Referent::Type(decl)) = name.referent
            && !matches!(name.role, Role::DeclaredRule | Role::DeclaredType)
        {
            self.0.push(decl);
        }
    }

    fn token(&mut self, _: Token, _: Option<Span>) {}

    fn literal(&mut self, _: Literal<'_>, _: Option<Span>) {}

    fn space(&mut self) {}
}

/// The actions that may change each rule.
#[derive(Default)]
pub struct Writers {
    /// An action that names no context may change any rule.
    unconfined: Vec<StatementRef>,
    by_context: FxHashMap<ContextId, Vec<StatementRef>>,
    contexts_of_rule: FxHashMap<DeclId, Vec<ContextId>>,
}

impl Writers {
    pub fn new(view: &View<'_>) -> Self {
        let facts = &view.program.facts;
        let mut writers = Self::default();
        for action in view.actions() {
            if action.contexts(view).is_empty() {
                writers.unconfined.push(action);
            }
            let contexts = action.decl().and_then(|decl| facts.action_contexts.get(&decl));
            for &context in contexts.into_iter().flatten() {
                writers.by_context.entry(context).or_default().push(action);
            }
        }
        for &context in writers.by_context.keys() {
            for &rule in facts.context_members.get(context).into_iter().flatten() {
                writers.contexts_of_rule.entry(rule).or_default().push(context);
            }
        }
        writers
    }

    /// In source order. A closure changes with the rule that it closes.
    pub fn of(&self, view: &View<'_>, statement: StatementRef) -> Vec<StatementRef> {
        let Some(decl) = statement.decl().filter(|_| statement.kind(view).is_rule()) else {
            return Vec::new();
        };
        let rule = view.program.facts.closure_targets.get(&decl).unwrap_or(&decl);
        let contexts = self.contexts_of_rule.get(rule).into_iter().flatten();
        let confined = contexts.flat_map(|context| &self.by_context[context]);
        let mut actions: Vec<_> = confined.chain(&self.unconfined).copied().collect();
        actions.sort_by_key(|action| action.chapter);
        actions.dedup();
        actions
    }
}

/// A link target for each statement, unique in its module.
pub struct Anchors(FxHashMap<StatementRef, String>);

impl Anchors {
    pub fn new(view: &View<'_>) -> Self {
        let mut occurrences = FxHashMap::<String, usize>::default();
        let anchors = view.statements().map(|statement| {
            let stem = stem(view, statement);
            let count = occurrences.entry(stem.clone()).or_default();
            *count += 1;
            // No stem holds a dot, so a numbered anchor cannot clash with one.
            (statement, if *count == 1 { stem } else { format!("{stem}.{count}") })
        });
        Self(anchors.collect())
    }

    pub fn of(&self, statement: StatementRef) -> &str {
        &self.0[&statement]
    }
}

fn stem(view: &View<'_>, statement: StatementRef) -> String {
    let name = statement.name(view).unwrap_or_default();
    let words = name.split(|character: char| !character.is_alphanumeric());
    let mut stem = statement.kind(view).name().to_owned();
    stem.extend(words.filter(|word| !word.is_empty()).flat_map(|word| ["-", word]));
    stem.to_lowercase()
}
