//! Doc comments, and how the first is shared between the document and its first declaration.

use pant_ir::{DeclId, DocId};

use super::View;

/// One or more consecutive paragraphs of a doc.
#[derive(Clone, Copy)]
pub struct Prose {
    doc: DocId,
    start: usize,
    end: usize,
}

impl Prose {
    fn new(doc: DocId, start: usize, end: usize) -> Option<Self> {
        (start < end).then_some(Self { doc, start, end })
    }

    pub fn whole(view: &View<'_>, doc: DocId) -> Option<Self> {
        Self::new(doc, 0, view.program[doc].paragraphs.len())
    }

    /// The first declaration's doc, less any paragraph that touches the declaration.
    pub fn introduction(view: &View<'_>) -> Option<Self> {
        let whole = Self::whole(view, view.program[view.first_declaration()?].doc?)?;
        Self::new(whole.doc, 0, whole.end - usize::from(!whole.is_floating(view)))
    }

    /// A declaration's doc, less the introduction.
    pub fn of_declaration(view: &View<'_>, decl: DeclId) -> Option<Self> {
        let whole = Self::whole(view, view.program[decl].doc?)?;
        let introduction = Self::introduction(view).filter(|prose| prose.doc == whole.doc);
        Self::new(whole.doc, introduction.map_or(0, |prose| prose.end), whole.end)
    }

    pub fn is_floating(self, view: &View<'_>) -> bool {
        view.program[self.doc].floating
    }

    pub fn paragraphs<'a>(self, view: &View<'a>) -> &'a [Box<str>] {
        &view.program[self.doc].paragraphs[self.start..self.end]
    }

    pub fn summary(self, view: &View<'_>) -> String {
        on_one_line(&self.paragraphs(view)[0])
    }

    pub fn quotation(self, view: &View<'_>) -> String {
        let mut quotation = String::new();
        for paragraph in self.paragraphs(view) {
            let marker = if quotation.is_empty() { "> " } else { "\n>\n> " };
            quotation.extend([marker, &on_one_line(paragraph)]);
        }
        quotation
    }
}

fn on_one_line(paragraph: &str) -> String {
    paragraph.replace('\n', " ")
}
