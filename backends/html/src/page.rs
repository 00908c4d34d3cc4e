//! The layout of a page.

use std::collections::BTreeMap;
use std::mem;

use pant_ir::print::Printer;
use pant_ir::{ContextId, DeclId, DocId, Module, ModuleId, Program, PropId, Request};

use crate::links::Links;
use crate::markup::Markup;
use crate::outline::{self, Heading};
use crate::target::{LinkTarget, module_name};
use crate::{anchor, escape, prose};

const PROLOGUE: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; ",
    "script-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n",
    "<meta http-equiv=\"X-DNS-Prefetch-Control\" content=\"off\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<style>\n",
    include_str!("page.css"),
    "</style>\n",
);

pub fn render(request: &Request<'_>) -> String {
    let program = request.program;
    let module = &program[request.module];
    let headings = outline::headings(program, module);
    let mut page = Page { program, links: Links::new(*request), out: PROLOGUE.into() };

    page.element("title", module_name(program, request.module));
    page.out.push_str("</head>\n<body>\n");
    page.header(request.module);
    let end_of_contents = page.contents(module, &headings);
    page.out.push_str("<main>\n");
    page.contexts(&module.contexts);
    headings.iter().for_each(|heading| page.chapter(heading));
    page.appendix(end_of_contents);
    page.out.push_str("</main>\n</body>\n</html>\n");
    page.out
}

struct Page<'a> {
    program: &'a Program,
    links: Links<'a>,
    out: String,
}

impl<'a> Page<'a> {
    fn header(&mut self, id: ModuleId) {
        let module = &self.program[id];
        self.out.push_str("<header>\n");
        self.element("h1", module_name(self.program, id));
        self.doc(module.doc);
        let imports = module.imports.iter().filter_map(|import| import.target);
        self.list("<p class=\"imports\">Imports ", imports, "</p>\n", |page, import| {
            page.links.write_module(&mut page.out, import);
        });
        self.out.push_str("</header>\n");
    }

    /// Returns the offset at which more entries can be inserted.
    fn contents(&mut self, module: &Module, headings: &[Heading<'_>]) -> usize {
        let program = self.program;
        self.out.push_str("<nav aria-label=\"Contents\">\n<h2>Contents</h2>\n<ul>\n");
        if !module.contexts.is_empty() {
            self.out.push_str("<li><a href=\"#contexts\">Contexts</a></li>\n");
        }
        for heading in headings {
            self.out.push_str("<li><a href=\"#");
            escape::url_component(&mut self.out, &heading.id);
            self.out.push_str("\">");
            self.chapter_title(heading);
            self.out.push_str("</a>");
            let named = heading.chapter.head.iter().filter(|&&decl| !program[decl].is_action());
            self.names("<p>", named.copied(), "</p>");
            self.out.push_str("</li>\n");
        }
        let end = self.out.len();
        self.out.push_str("</ul>\n</nav>\n");
        end
    }

    fn contexts(&mut self, contexts: &[ContextId]) {
        if !contexts.is_empty() {
            self.out.push_str("<section id=\"contexts\">\n<h2>Contexts</h2>\n");
            contexts.iter().for_each(|&context| self.context(context));
            self.out.push_str("</section>\n");
        }
    }

    fn chapter(&mut self, heading: &Heading<'_>) {
        let chapter = heading.chapter;
        self.out.extend(["<section id=\"", &heading.id, "\">\n<h2>"]);
        self.chapter_title(heading);
        self.out.push_str("</h2>\n");
        chapter.head.iter().for_each(|&decl| self.decl(decl));
        let has_action = self.program.action_of(chapter).is_some();
        self.props(if has_action { "Effects" } else { "Propositions" }, &chapter.body);
        self.props("Checks", &chapter.checks);
        self.doc(chapter.trailing_doc);
        self.out.push_str("</section>\n");
    }

    fn chapter_title(&mut self, heading: &Heading<'_>) {
        match heading.label {
            Some(label) => escape::text(&mut self.out, label),
            None => self.out.extend(["Chapter ", &heading.number.to_string()]),
        }
    }

    /// What links expect of the modules that have no page, by module and in source order.
    fn borrowed_statements(&mut self) -> BTreeMap<&'a str, BTreeMap<u32, String>> {
        let program = self.program;
        let page = mem::take(&mut self.out);
        let mut modules: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for index in 0.. {
            let Some(target) = self.links.borrowed(index) else { break };
            match target {
                LinkTarget::Context(context) => self.context(context),
                LinkTarget::Decl(decl) => self.decl(decl),
                // It is only met inside the declaration that binds it.
                LinkTarget::Var(_) => continue,
            }
            let span = target.ident(program).span;
            let statements = modules.entry(module_name(program, span.module)).or_default();
            statements.insert(span.start, mem::take(&mut self.out));
        }
        for module in self.links.borrowed_modules() {
            modules.entry(module_name(program, module)).or_default();
        }
        self.out = page;
        modules
    }

    /// Only now is it known what the appendix holds, so its entries join the contents late.
    fn appendix(&mut self, end_of_contents: usize) {
        let mut entries = String::new();
        for (name, statements) in self.borrowed_statements() {
            let (id, title) = (anchor::of_module(name), format!("Appendix: {name}"));
            entries.extend(["<li><a href=\"#", &id, "\">", &title, "</a></li>\n"]);
            self.out.extend(["<section id=\"", &id, "\">\n"]);
            self.element("h2", &title);
            if statements.is_empty() {
                self.out.push_str("<p class=\"note\">This page uses nothing declared here.</p>\n");
            }
            self.out.extend(statements.into_values());
            self.out.push_str("</section>\n");
        }
        self.out.insert_str(end_of_contents, &entries);
    }

    fn context(&mut self, context: ContextId) {
        let members = self.program.facts.context_members.get(context).into_iter().flatten();
        self.statement(None, |page| {
            page.links.write_name(&mut page.out, LinkTarget::Context(context), true);
            page.names(" <span class=\"note\">holds</span> ", members.copied(), "");
        });
    }

    fn decl(&mut self, id: DeclId) {
        let decl = &self.program[id];
        self.statement(decl.doc, |page| page.print(decl.span.module, |printer| printer.decl(id)));
    }

    fn props(&mut self, title: &str, props: &[PropId]) {
        if !props.is_empty() {
            self.element("h3", title);
        }
        for &id in props {
            let prop = &self.program[id];
            self.statement(prop.doc, |page| page.print(prop.span.module, |it| it.prop(id)));
        }
    }

    /// A floating doc speaks of more than the next statement, so it stands apart.
    fn statement(&mut self, doc: Option<DocId>, formula: impl FnOnce(&mut Self)) {
        let is_floating = |&doc: &DocId| self.program[doc].floating;
        let (floating, attached) = (doc.filter(is_floating), doc.filter(|doc| !is_floating(doc)));
        self.doc(floating);
        self.out.push_str("<div class=\"statement\">");
        self.doc(attached);
        self.out.push_str("<p class=\"formula\">");
        formula(self);
        self.out.push_str("</p></div>\n");
    }

    fn print(&mut self, module: ModuleId, print: impl FnOnce(&mut Printer<'_, Markup<'a, '_>>)) {
        let mut markup = Markup::new(module, &mut self.links, &mut self.out);
        print(&mut Printer::new(self.program, &mut markup));
    }

    fn doc(&mut self, doc: Option<DocId>) {
        if let Some(doc) = doc {
            self.out.push_str("<div class=\"doc\">\n");
            prose::write(&mut self.out, &self.program[doc]);
            self.out.push_str("</div>\n");
        }
    }

    fn names(&mut self, before: &str, decls: impl Iterator<Item = DeclId>, after: &str) {
        self.list(before, decls, after, |page, decl| {
            page.links.write_name(&mut page.out, LinkTarget::Decl(decl), false);
        });
    }

    /// Writes items parted by commas, or nothing at all if there are none.
    fn list<T>(
        &mut self,
        before: &str,
        mut items: impl Iterator<Item = T>,
        after: &str,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let Some(first) = items.next() else { return };
        self.out.push_str(before);
        write(self, first);
        for item in items {
            self.out.push_str(", ");
            write(self, item);
        }
        self.out.push_str(after);
    }

    fn element(&mut self, tag: &str, text: &str) {
        self.out.extend(["<", tag, ">"]);
        escape::text(&mut self.out, text);
        self.out.extend(["</", tag, ">\n"]);
    }
}
