//! Breaks a draft into lines, in two passes over its marks: one backwards to measure, and one
//! forwards to decide. An outer group breaks before the groups inside it.

use crate::draft::{Draft, DraftShape, MarkKind};
use crate::page::Sheet;

const INDENT: usize = 4;

/// A number of columns. It has room for [`ENDLESS`] once for each comment.
type Columns = u64;

/// The width of a comment, so that nothing fits around one.
const ENDLESS: Columns = 1 << 32;

pub(crate) fn wrap(draft: &Draft<'_>, width: usize, page: &mut Sheet<'_>) {
    if draft.fits_one_line(width) {
        return page.write(draft.text());
    }
    let width = width.min(u32::MAX as usize);
    let mut wrapper = Wrapper { page, width, column: 0, rest: draft.text(), groups: Vec::new() };
    for (mark, need) in draft.marks().iter().zip(needs(draft)) {
        wrapper.write_until_left(draft.text().len() - mark.offset);
        wrapper.obey(mark.kind, need);
    }
    wrapper.write_until_left(0);
}

/// For each mark, the columns that must be free there to do without a break: up to the first
/// chance to break after the group that it opens, or after the item or word that it precedes.
fn needs(draft: &Draft<'_>) -> Vec<Columns> {
    /// Like every place here, these are counted from the end of the statement.
    struct Ends {
        group: Columns,
        item: Columns,
    }
    let mut needs = vec![0; draft.marks().len()];
    let mut groups: Vec<Ends> = Vec::new();
    let mut text = draft.text();
    let (mut here, mut next_break, mut next_space) = (0, 0, 0);
    for (mark, need) in draft.marks().iter().zip(&mut needs).rev() {
        let (before, passed) = text.split_at(mark.offset);
        text = before;
        here += columns(passed);
        match mark.kind {
            MarkKind::Close => groups.push(Ends { group: next_break, item: next_break }),
            MarkKind::Open(_) => *need = groups.pop().map_or(0, |ends| here - ends.group),
            MarkKind::Space => {
                *need = here - next_space;
                next_space = here;
            }
            MarkKind::Break | MarkKind::Comments(_) => {
                if let MarkKind::Comments(_) = mark.kind {
                    here += ENDLESS;
                }
                if let Some(ends) = groups.last_mut() {
                    *need = here - ends.item;
                    ends.item = here;
                }
                (next_break, next_space) = (here, here);
            }
        }
    }
    needs
}

fn columns(text: &str) -> Columns {
    text.chars().count() as Columns
}

#[derive(Clone, Copy)]
struct OpenGroup {
    shape: DraftShape,
    fits: bool,
    /// The indentation of the lines that its breaks start.
    indent: usize,
}

struct Wrapper<'a, 'p> {
    page: &'a mut Sheet<'p>,
    width: usize,
    column: Columns,
    /// The text still to write.
    rest: &'a str,
    groups: Vec<OpenGroup>,
}

impl Wrapper<'_, '_> {
    fn write_until_left(&mut self, left: usize) {
        let (text, rest) = self.rest.split_at(self.rest.len().saturating_sub(left));
        self.page.write(text);
        self.column += columns(text);
        self.rest = rest;
    }

    fn obey(&mut self, mark: MarkKind<'_>, need: Columns) {
        let fits_at = |column: Columns| column + need <= self.width as Columns;
        let fits = fits_at(self.column);
        match (mark, self.groups.last().copied()) {
            (MarkKind::Open(shape), parent) => {
                let indent = self.indent_of(shape, parent);
                self.groups.push(OpenGroup { shape, fits, indent });
            }
            (MarkKind::Close, _) | (_, None) => drop(self.groups.pop()),
            (MarkKind::Break, Some(group)) => {
                if !(group.fits || group.shape == DraftShape::Filled && fits) {
                    self.new_line(group.indent);
                }
            }
            (MarkKind::Space, Some(group)) => {
                // The need counts the space, which a break drops.
                if !fits && fits_at(group.indent as Columns - 1) {
                    self.new_line(group.indent);
                }
            }
            (MarkKind::Comments(comments), Some(group)) => {
                self.page.interrupt(comments, group.indent);
                self.new_line(group.indent);
            }
        }
    }

    fn indent_of(&self, shape: DraftShape, parent: Option<OpenGroup>) -> usize {
        let line = self.page.indent();
        let starts_continuation = line > 0 && self.column == line as Columns;
        let has_no_peers = parent.is_some_and(|parent| parent.shape == DraftShape::Hanging);
        if shape == DraftShape::Chain && starts_continuation && has_no_peers {
            return line;
        }
        // The limit leaves room for text, and keeps the output linear however deep the nesting.
        let deepest = (self.width / 2 / INDENT).max(1) * INDENT;
        (line + INDENT).min(deepest)
    }

    fn new_line(&mut self, indent: usize) {
        self.page.new_line(indent);
        self.column = indent as Columns;
        self.rest = self.rest.strip_prefix(' ').unwrap_or(self.rest);
    }
}
