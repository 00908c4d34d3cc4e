//! The blocks of a document: its header, statements and markers, and the comments between them.

use std::slice;

use pant_ir::print::Printer;
use pant_ir::{
    Chapter, Comment, CommentKind, DeclId, Ident, Markers, Module, ModuleId, Program, PropId, Span,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::comments::{Attached, Comments};
use crate::draft::Draft;
use crate::page::Sheet;
use crate::wrap::wrap;

pub(crate) struct Document<'a> {
    program: &'a Program,
    module: &'a Module,
    width: usize,
    comments: Comments<'a>,
    page: Sheet<'a>,
    draft: Draft<'a>,
    printed_props: FxHashSet<PropId>,
    /// The markers that a regrouped chapter inherits comments from, by a declaration in it.
    lost_markers: FxHashMap<DeclId, Markers>,
}

impl<'a> Document<'a> {
    pub fn new(program: &'a Program, module: ModuleId, width: usize) -> Self {
        let module = &program[module];
        let comments = Comments::of(module);
        Self {
            program,
            module,
            width,
            comments,
            page: Sheet::new(comments),
            draft: Draft::default(),
            printed_props: FxHashSet::default(),
            lost_markers: FxHashMap::default(),
        }
    }

    pub fn in_source_order(mut self) -> String {
        self.header();
        self.chapters(&self.module.chapters);
        self.closing_comments(self.comments.at_end());
        self.page.finish()
    }

    pub fn regrouped(mut self, chapters: &[Chapter]) -> String {
        let written = &self.module.chapters;
        self.lost_markers = written
            .iter()
            .filter_map(|chapter| Some((*chapter.head.last()?, chapter.markers)))
            .collect();
        self.header();
        self.chapters(chapters);
        for chapter in written {
            self.comment_block(self.attached_to(chapter.markers.opener).above);
        }
        self.comment_block(self.comments.at_end());
        self.page.finish()
    }

    fn header(&mut self) {
        let (program, module) = (self.program, self.module);
        if let Some(header) = &module.header {
            self.header_line("module", header.name, header.span);
        }
        for import in &module.imports {
            self.header_line("import", import.name, import.span);
        }
        for &context in &module.contexts {
            self.header_line("context", program[context].name, program[context].span);
        }
        self.page.blank_line();
    }

    fn header_line(&mut self, keyword: &str, name: Ident, span: Span) {
        let text = &self.program[name.symbol];
        self.with_comments(self.comments.attached_to(span), |draft| {
            draft.header_line(keyword, text, name.span, span);
        });
    }

    fn chapters(&mut self, chapters: &[Chapter]) {
        for (index, chapter) in chapters.iter().enumerate() {
            if index > 0 {
                self.marker("where", chapter.markers.opener);
            }
            for &decl in &chapter.head {
                self.decl(decl);
            }
            self.comments_of_lost_markers(chapter);
            self.marker("---", chapter.markers.separator);
            self.props(&chapter.body);
            if !chapter.checks.is_empty() {
                self.marker("check", chapter.markers.check);
                self.props(&chapter.checks);
            }
        }
    }

    /// These go before `---`, where a doc among them still attaches to nothing.
    fn comments_of_lost_markers(&mut self, chapter: &Chapter) {
        for decl in &chapter.head {
            let Some(markers) = self.lost_markers.remove(decl) else { continue };
            // What stands above `where` closes the chapter before.
            let opener = Attached { above: &[], ..self.attached_to(markers.opener) };
            let [separator, check] =
                [markers.separator, markers.check].map(|span| self.attached_to(span));
            for attached in [opener, separator, check] {
                self.comment_block(attached.above);
                self.comment_block(attached.beside.map_or(&[], slice::from_ref));
            }
        }
    }

    fn marker(&mut self, text: &str, span: Option<Span>) {
        let attached = self.attached_to(span);
        self.closing_comments(attached.above);
        self.page.blank_line();
        self.page.write(text);
        self.end_line(attached.beside);
        self.page.blank_line();
    }

    fn decl(&mut self, decl: DeclId) {
        let span = self.program[decl].span;
        self.statement(span, self.comments.attached_to(span), |printer| printer.decl(decl));
    }

    fn props(&mut self, props: &[PropId]) {
        for &prop in props {
            let span = self.program[prop].span;
            let is_first_time = self.printed_props.insert(prop);
            let attached = self.attached_to(is_first_time.then_some(span));
            self.statement(span, attached, |printer| printer.prop(prop));
        }
    }

    fn statement(
        &mut self,
        span: Span,
        attached: Attached<'a>,
        print: impl FnOnce(&mut Printer<'_, Draft<'a>>),
    ) {
        let program = self.program;
        self.keep_blank_above(attached.above.first().map_or(span, |comment| comment.span));
        self.with_comments(attached, |draft| print(&mut Printer::new(program, draft)));
    }

    fn with_comments(&mut self, attached: Attached<'a>, print: impl FnOnce(&mut Draft<'a>)) {
        self.page.comment_lines(attached.above, 0);
        self.draft.start(attached.inside);
        print(&mut self.draft);
        wrap(&self.draft, self.width, &mut self.page);
        self.end_line(attached.beside);
    }

    /// The comments after a section's last statement. Its docs start a block of their own.
    fn closing_comments(&mut self, comments: &[Comment]) {
        let first_doc = comments.iter().position(|comment| comment.kind == CommentKind::Doc);
        let (remarks, docs) = comments.split_at(first_doc.unwrap_or(comments.len()));
        if let Some(first) = remarks.first() {
            self.keep_blank_above(first.span);
            self.page.comment_lines(remarks, 0);
        }
        self.comment_block(docs);
    }

    fn comment_block(&mut self, comments: &[Comment]) {
        if !comments.is_empty() {
            self.page.blank_line();
            self.page.comment_lines(comments, 0);
        }
    }

    fn keep_blank_above(&mut self, span: Span) {
        if self.comments.is_blank_above(span) {
            self.page.blank_line();
        }
    }

    fn end_line(&mut self, comment: Option<&Comment>) {
        if let Some(comment) = comment {
            self.page.comment_beside(comment);
        }
        self.page.new_line(0);
    }

    fn attached_to(&self, span: Option<Span>) -> Attached<'a> {
        span.map(|span| self.comments.attached_to(span)).unwrap_or_default()
    }
}
