//! Which comments belong to a stretch of source, and how they stand among its lines.

use pant_ir::{Comment, CommentKind, Module, Span};

/// The comments of a statement or of a marker such as `---`. Each comment of a module is in one
/// such set, or else ends the module.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attached<'a> {
    /// On lines of their own, since the previous token.
    pub above: &'a [Comment],
    pub inside: &'a [Comment],
    /// At the end of the last line.
    pub beside: Option<&'a Comment>,
}

#[derive(Clone, Copy)]
pub(crate) struct Comments<'a> {
    source: &'a str,
    all: &'a [Comment],
}

impl<'a> Comments<'a> {
    pub fn of(module: &'a Module) -> Self {
        Self { source: module.source.text(), all: &module.comments }
    }

    pub fn attached_to(self, span: Span) -> Attached<'a> {
        let (before, rest) = split_at_offset(self.all, span.start);
        let inside = rest.iter().take_while(|comment| comment.span.start < span.end).count();
        let (inside, after) = rest.split_at(inside);
        let beside = after.first().filter(|comment| {
            self.is_white(span.end, comment.span.start) && !self.starts_line(comment)
        });
        Attached { above: self.run_up_to(before, span.start), inside, beside }
    }

    /// The comments on lines of their own after the last token.
    pub fn at_end(self) -> &'a [Comment] {
        self.run_up_to(self.all, self.source.len() as u32)
    }

    /// The longest tail of `comments` that has whole lines to itself and no token before `end`.
    fn run_up_to(self, comments: &'a [Comment], mut end: u32) -> &'a [Comment] {
        let run = comments.iter().rev().take_while(|comment| {
            let next = std::mem::replace(&mut end, comment.span.start);
            self.is_white(comment.span.end, next) && self.starts_line(comment)
        });
        &comments[comments.len() - run.count()..]
    }

    /// The comment with its marker. A doc keeps its final spaces, which Markdown reads.
    pub fn text(self, comment: &Comment) -> &'a str {
        let text = &self.source[comment.span.range()];
        match comment.kind {
            CommentKind::Line => text.trim_end(),
            CommentKind::Doc => text,
        }
    }

    pub fn starts_line(self, comment: &Comment) -> bool {
        let before = &self.source[..comment.span.start as usize];
        let before = before.trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
        before.is_empty() || before.ends_with('\n')
    }

    pub fn is_blank_above(self, span: Span) -> bool {
        starts_with_blank_line(self.source[..span.start as usize].chars().rev())
    }

    pub fn is_blank_below(self, span: Span) -> bool {
        starts_with_blank_line(self.source[span.end as usize..].chars())
    }

    fn is_white(self, start: u32, end: u32) -> bool {
        self.source[start as usize..end as usize].chars().all(char::is_whitespace)
    }
}

/// The comments that start before `offset`, and the rest.
pub(crate) fn split_at_offset(comments: &[Comment], offset: u32) -> (&[Comment], &[Comment]) {
    comments.split_at(comments.partition_point(|comment| comment.span.start < offset))
}

fn starts_with_blank_line(text: impl Iterator<Item = char>) -> bool {
    text.take_while(|c| c.is_whitespace()).filter(|&c| c == '\n').nth(1).is_some()
}
