//! A statement on one line, with marks where it may or must break.
//!
//! The tree has spans for names and literals but not for punctuation. So a comment keeps its place
//! between two names or literals, and moves to the best spot in that gap to end a line.

use pant_ir::print::{Group, Literal, Name, SourceStyle, Style, Token};
use pant_ir::{BinaryOp, Comment, Span};

use crate::comments::split_at_offset;

#[derive(Clone, Copy)]
pub(crate) struct Mark<'a> {
    /// A byte offset in the text. A mark for a space stands before it.
    pub offset: usize,
    pub kind: MarkKind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum MarkKind<'a> {
    Open(DraftShape),
    Close,
    /// A space that breaks as its group's shape says.
    Break,
    /// A space that breaks only as a last resort.
    Space,
    /// A forced break.
    Comments(&'a [Comment]),
}

/// How a group breaks when it does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DraftShape {
    /// At every break, with the later parts indented under the first.
    Hanging,
    /// At every break, between operands of equal rank.
    Chain,
    /// Only where the next item does not fit.
    Filled,
}

#[derive(Default)]
pub(crate) struct Draft<'a> {
    line: SourceStyle,
    marks: Vec<Mark<'a>>,
    /// The index of the mark of each open group.
    open_groups: Vec<usize>,
    /// The index of the first mark since the last name or literal.
    gap: usize,
    unplaced: &'a [Comment],
    has_comments: bool,
    after_cond: bool,
}

impl<'a> Draft<'a> {
    /// Starts a statement that has these comments inside it.
    pub fn start(&mut self, comments: &'a [Comment]) {
        self.line.clear();
        self.marks.clear();
        self.gap = 0;
        self.unplaced = comments;
        self.has_comments = !comments.is_empty();
    }

    pub fn text(&self) -> &str {
        self.line.text()
    }

    pub fn marks(&self) -> &[Mark<'a>] {
        &self.marks
    }

    pub fn fits_one_line(&self, width: usize) -> bool {
        !self.has_comments && (self.text().len() <= width || self.text().chars().count() <= width)
    }

    /// Prints `KEYWORD NAME.`, a line of the module's header.
    pub fn header_line(&mut self, keyword: &str, name: &str, name_span: Span, span: Span) {
        self.open(Group::Statement, None);
        self.line.literal(Literal::Label(keyword), None);
        self.space();
        self.reach(Some(name_span));
        self.line.literal(Literal::Label(name), None);
        self.token(Token::Dot, Some(Span { start: span.end - 1, ..span }));
        self.close(Group::Statement, None);
    }

    fn mark(&mut self, kind: MarkKind<'a>) {
        self.marks.push(Mark { offset: self.text().len(), kind });
    }

    /// Forbids a break at the space that was just printed.
    fn glue(&mut self) {
        self.marks.pop_if(|mark| matches!(mark.kind, MarkKind::Space));
    }

    /// Places the comments that precede `span`, which is about to be printed.
    fn reach(&mut self, span: Option<Span>) {
        let Some(span) = span else { return };
        // A doc after a discarded `(` must not come first, where it would document the statement.
        if !self.unplaced.is_empty() && !self.text().is_empty() {
            let (due, later) = split_at_offset(self.unplaced, span.start);
            self.unplaced = later;
            if !due.is_empty() {
                self.place(due);
            }
        }
        self.gap = self.marks.len();
    }

    fn place(&mut self, comments: &'a [Comment]) {
        let gap = &mut self.marks[self.gap..];
        let first_break = gap.iter().position(|mark| matches!(mark.kind, MarkKind::Break));
        let last_space = || gap.iter().rposition(|mark| matches!(mark.kind, MarkKind::Space));
        match first_break.or_else(last_space) {
            Some(index) => gap[index].kind = MarkKind::Comments(comments),
            None => self.mark(MarkKind::Comments(comments)),
        }
    }

    fn reshape(&mut self, shape: DraftShape) {
        if let Some(&index) = self.open_groups.last() {
            self.marks[index].kind = MarkKind::Open(shape);
        }
    }
}

impl Style for Draft<'_> {
    fn token(&mut self, token: Token, span: Option<Span>) {
        use BinaryOp::{Add, And, Divide, Greater, Multiply, Or, Subtract};
        match token {
            Token::Dot => self.reach(span),
            Token::Cond => self.after_cond = true,
            // At the start of a line it would open a doc comment.
            Token::Binary(Greater) => self.glue(),
            Token::Binary(And | Or | Add | Subtract | Multiply | Divide)
            | Token::Sum
            | Token::Product => self.reshape(DraftShape::Chain),
            _ => {}
        }
        self.line.token(token, span);
    }

    fn name(&mut self, name: Name<'_>) {
        self.reach(name.span);
        self.line.name(name);
    }

    fn literal(&mut self, literal: Literal<'_>, span: Option<Span>) {
        if let Literal::Label(_) = literal {
            // A label is the rest of the line of its `~>`.
            self.glue();
        }
        self.reach(span);
        self.line.literal(literal, span);
    }

    fn space(&mut self) {
        // A `cond` that breaks puts all of its arms in one column, the first included.
        let kind =
            if std::mem::take(&mut self.after_cond) { MarkKind::Break } else { MarkKind::Space };
        self.mark(kind);
        self.line.space();
    }

    fn break_point(&mut self) {
        self.mark(MarkKind::Break);
        self.line.space();
    }

    fn open(&mut self, group: Group, _: Option<Span>) {
        self.open_groups.push(self.marks.len());
        self.mark(MarkKind::Open(match group {
            Group::Binders | Group::Application | Group::Items => DraftShape::Filled,
            Group::Statement | Group::Operators | Group::Quantified | Group::Cond | Group::Pair => {
                DraftShape::Hanging
            }
        }));
    }

    fn close(&mut self, _: Group, _: Option<Span>) {
        self.open_groups.pop();
        self.mark(MarkKind::Close);
    }
}
