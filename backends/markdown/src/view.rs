//! What templates see of a module. `docs/templates.md` describes each field.

mod fragment;
mod prose;
mod records;
mod relations;
pub mod schema;
mod statement;

use std::cell::OnceCell;

use handlebars::JsonValue;
use pant_ir::{Chapter, DeclId, Module, ModuleId, Program};

use crate::style::Faces;
pub use records::MODULE;
use relations::{Anchors, Uses, Writers};
use schema::Selection;
use statement::{Item, StatementRef};

/// The selected fields of a module.
pub fn build(program: &Program, module: ModuleId, selection: &Selection) -> JsonValue {
    let view = View {
        program,
        module: &program[module],
        faces: Faces::new(program, module),
        uses: OnceCell::new(),
        writers: OnceCell::new(),
        anchors: OnceCell::new(),
    };
    MODULE.one(&view, selection, Some(()))
}

/// A module, with the tables that only some fields need. Each is built on first use.
pub struct View<'a> {
    program: &'a Program,
    module: &'a Module,
    faces: Faces<'a>,
    uses: OnceCell<Uses>,
    writers: OnceCell<Writers>,
    anchors: OnceCell<Anchors>,
}

impl View<'_> {
    fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::new(self))
    }

    fn writers(&self) -> &Writers {
        self.writers.get_or_init(|| Writers::new(self))
    }

    fn anchors(&self) -> &Anchors {
        self.anchors.get_or_init(|| Anchors::new(self))
    }

    fn chapter(&self, index: usize) -> &Chapter {
        &self.module.chapters[index]
    }

    fn chapters(&self) -> std::ops::Range<usize> {
        0..self.module.chapters.len()
    }

    fn first_declaration(&self) -> Option<DeclId> {
        self.module.chapters.first()?.head.first().copied()
    }

    fn head(&self, chapter: usize) -> impl Iterator<Item = StatementRef> {
        StatementRef::each(chapter, &self.chapter(chapter).head, Item::Decl)
    }

    fn body(&self, chapter: usize) -> impl Iterator<Item = StatementRef> {
        StatementRef::each(chapter, &self.chapter(chapter).body, Item::Prop)
    }

    fn checks(&self, chapter: usize) -> impl Iterator<Item = StatementRef> {
        StatementRef::each(chapter, &self.chapter(chapter).checks, Item::Check)
    }

    fn domains(&self, chapter: usize) -> impl Iterator<Item = StatementRef> {
        self.head(chapter).filter(|statement| statement.kind(self).is_type())
    }

    fn rules(&self, chapter: usize) -> impl Iterator<Item = StatementRef> {
        self.head(chapter).filter(|statement| statement.kind(self).is_rule())
    }

    fn action(&self, chapter: usize) -> Option<StatementRef> {
        let action = self.program.action_of(self.chapter(chapter))?;
        Some(StatementRef { chapter, item: Item::Decl(action) })
    }

    fn actions(&self) -> impl Iterator<Item = StatementRef> {
        self.chapters().filter_map(|chapter| self.action(chapter))
    }

    fn statements_of(&self, chapter: usize) -> impl Iterator<Item = StatementRef> {
        self.head(chapter).chain(self.body(chapter)).chain(self.checks(chapter))
    }

    /// Every statement, in source order.
    fn statements(&self) -> impl Iterator<Item = StatementRef> {
        self.chapters().flat_map(|chapter| self.statements_of(chapter))
    }

    /// Every declaration, in alphabetical order.
    fn index(&self) -> Vec<StatementRef> {
        let mut declarations: Vec<_> = self.chapters().flat_map(|at| self.head(at)).collect();
        declarations.sort_by_cached_key(|statement| statement.name(self).map(str::to_lowercase));
        declarations
    }

    /// Whether a list of names, under the first one's doc, says all there is to say.
    fn domains_fit_a_list(&self, chapter: usize) -> bool {
        self.domains(chapter).enumerate().all(|(position, domain)| {
            let may_head_the_list = |doc: prose::Prose| position == 0 && doc.is_floating(self);
            domain.kind(self) == statement::StatementKind::Domain
                && domain.doc(self).is_none_or(may_head_the_list)
        })
    }
}
