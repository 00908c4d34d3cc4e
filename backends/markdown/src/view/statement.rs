//! Declarations and propositions, which templates see as one kind of record.

use pant_ir::{Binder, DeclId, DeclKind, Ident, PropId, Span, TypeExprId};

use super::View;
use super::fragment::Fragment;
use super::prose::Prose;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StatementRef {
    /// Counts from 0.
    pub chapter: usize,
    pub item: Item,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Decl(DeclId),
    Prop(PropId),
    Check(PropId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Domain,
    Alias,
    Rule,
    Closure,
    Action,
    Invariant,
    Initial,
    Effect,
    Check,
}

impl StatementKind {
    pub fn name(self) -> &'static str {
        match self {
            StatementKind::Domain => "domain",
            StatementKind::Alias => "alias",
            StatementKind::Rule => "rule",
            StatementKind::Closure => "closure",
            StatementKind::Action => "action",
            StatementKind::Invariant => "invariant",
            StatementKind::Initial => "initial",
            StatementKind::Effect => "effect",
            StatementKind::Check => "check",
        }
    }

    pub fn is_type(self) -> bool {
        matches!(self, StatementKind::Domain | StatementKind::Alias)
    }

    pub fn is_rule(self) -> bool {
        matches!(self, StatementKind::Rule | StatementKind::Closure)
    }
}

impl StatementRef {
    pub fn each<T: Copy>(
        chapter: usize,
        ids: &[T],
        item: fn(T) -> Item,
    ) -> impl Iterator<Item = Self> {
        ids.iter().map(move |&id| Self { chapter, item: item(id) })
    }

    pub fn decl(self) -> Option<DeclId> {
        match self.item {
            Item::Decl(decl) => Some(decl),
            Item::Prop(_) | Item::Check(_) => None,
        }
    }

    pub fn prop(self) -> Option<PropId> {
        match self.item {
            Item::Decl(_) => None,
            Item::Prop(prop) | Item::Check(prop) => Some(prop),
        }
    }

    pub fn fragment(self) -> Fragment {
        match self.item {
            Item::Decl(decl) => Fragment::Decl(decl),
            Item::Prop(prop) | Item::Check(prop) => Fragment::Prop(prop),
        }
    }

    pub fn kind(self, view: &View<'_>) -> StatementKind {
        match self.item {
            Item::Decl(decl) => match view.program[decl].kind {
                DeclKind::Domain => StatementKind::Domain,
                DeclKind::Alias { .. } => StatementKind::Alias,
                DeclKind::Rule { .. } => StatementKind::Rule,
                DeclKind::Closure { .. } => StatementKind::Closure,
                DeclKind::Action { .. } => StatementKind::Action,
            },
            Item::Prop(prop) if view.program[prop].initially => StatementKind::Initial,
            Item::Prop(_) if view.action(self.chapter).is_some() => StatementKind::Effect,
            Item::Prop(_) => StatementKind::Invariant,
            Item::Check(_) => StatementKind::Check,
        }
    }

    pub fn span(self, view: &View<'_>) -> Span {
        match self.item {
            Item::Decl(decl) => view.program[decl].span,
            Item::Prop(prop) | Item::Check(prop) => view.program[prop].span,
        }
    }

    pub fn doc(self, view: &View<'_>) -> Option<Prose> {
        match self.item {
            Item::Decl(decl) => Prose::of_declaration(view, decl),
            Item::Prop(prop) | Item::Check(prop) => Prose::whole(view, view.program[prop].doc?),
        }
    }

    pub fn name<'a>(self, view: &View<'a>) -> Option<&'a str> {
        self.decl().map(|decl| view.program.decl_name(decl))
    }

    pub fn signature<'a>(self, view: &View<'a>) -> &'a [Binder] {
        self.decl().map_or(&[], |decl| view.program[decl].signature())
    }

    pub fn contexts<'a>(self, view: &View<'a>) -> &'a [Ident] {
        match self.decl().map(|decl| &view.program[decl].kind) {
            Some(DeclKind::Rule { contexts, .. } | DeclKind::Action { contexts, .. }) => contexts,
            _ => &[],
        }
    }

    /// The result of a rule or closure, or the definition of an alias.
    pub fn written_type(self, view: &View<'_>) -> Option<TypeExprId> {
        let decl = &view.program[self.decl()?];
        match decl.kind {
            DeclKind::Alias { ty } => Some(ty),
            _ => decl.result(),
        }
    }
}
