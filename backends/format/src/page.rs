//! The output. Line breaks are written only when text follows them, so that blank lines never
//! double, and none starts or ends the page.

use std::iter;

use pant_ir::Comment;

use crate::comments::Comments;

pub(crate) struct Sheet<'a> {
    comments: Comments<'a>,
    text: String,
    /// How many line feeds must precede the next text.
    feeds_due: usize,
    indent: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(comments: Comments<'a>) -> Self {
        Self { comments, text: String::new(), feeds_due: 0, indent: 0 }
    }

    /// The indentation of the line that the next text goes on.
    pub fn indent(&self) -> usize {
        self.indent
    }

    pub fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if self.feeds_due > 0 && !self.text.is_empty() {
            self.text.extend(iter::repeat_n('\n', self.feeds_due));
            self.text.extend(iter::repeat_n(' ', self.indent));
        }
        self.feeds_due = 0;
        self.text.push_str(text);
    }

    pub fn new_line(&mut self, indent: usize) {
        self.feeds_due = self.feeds_due.max(1);
        self.indent = indent;
    }

    pub fn blank_line(&mut self) {
        self.feeds_due = 2;
    }

    /// Adds a comment to the current line, which the caller then ends.
    pub fn comment_beside(&mut self, comment: &Comment) {
        self.write(" ");
        self.write(self.comments.text(comment));
    }

    /// Gives each comment a line, and keeps the blank lines below them: those part a doc's
    /// paragraphs and make it float.
    pub fn comment_lines(&mut self, comments: &[Comment], indent: usize) {
        self.new_line(indent);
        for comment in comments {
            self.write(self.comments.text(comment));
            self.new_line(indent);
            if self.comments.is_blank_below(comment.span) {
                self.blank_line();
            }
        }
    }

    /// Ends the current line with comments from inside a statement.
    pub fn interrupt(&mut self, comments: &[Comment], indent: usize) {
        match comments {
            [first, rest @ ..] if !self.comments.starts_line(first) => {
                self.comment_beside(first);
                self.comment_lines(rest, indent);
            }
            _ => self.comment_lines(comments, indent),
        }
    }

    pub fn finish(mut self) -> String {
        self.text.push('\n');
        self.text
    }
}
