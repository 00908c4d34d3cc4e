//! The style in which the printer writes statements on a page.

use pant_ir::print::{Conventions, Group, Literal, Name, Role, Style, Token, quoted};
use pant_ir::{ModuleId, Span};

use crate::escape;
use crate::links::Links;
use crate::target::LinkTarget;

/// A `cond` nested deeper than this is indented no further.
const MAX_INDENT: usize = 4;

pub struct Markup<'a, 'page> {
    /// The module in which the statement is written.
    module: ModuleId,
    links: &'page mut Links<'a>,
    out: &'page mut String,
    groups: Vec<Group>,
    open_conds: usize,
}

impl<'a, 'page> Markup<'a, 'page> {
    pub fn new(module: ModuleId, links: &'page mut Links<'a>, out: &'page mut String) -> Self {
        Self { module, links, out, groups: Vec::new(), open_conds: 0 }
    }

    fn span(&mut self, class: &str, text: &str) {
        self.out.extend(["<span class=\"", class, "\">"]);
        escape::text(self.out, text);
        self.out.push_str("</span>");
    }

    fn qualifier(&mut self, name: &str) {
        match self.links.scope(self.module).import(name) {
            Some(module) => self.links.write_module(self.out, module),
            None => self.span("module", name),
        }
        self.out.push_str("::");
    }
}

impl Style for Markup<'_, '_> {
    const CONVENTIONS: Conventions = Conventions::NOTATION;

    fn token(&mut self, token: Token, _: Option<Span>) {
        let text = token.notation();
        if text.starts_with(|first: char| first.is_ascii_alphabetic()) {
            self.span("keyword", text);
        } else {
            escape::text(self.out, text);
        }
    }

    fn name(&mut self, name: Name<'_>) {
        if let Some(module) = name.qualifier {
            self.qualifier(module);
        }
        let target = match name.role {
            Role::Context => {
                self.links.scope(self.module).context(name.text).map(LinkTarget::Context)
            }
            _ => name.referent.map(LinkTarget::from),
        };
        let declares =
            matches!(name.role, Role::DeclaredType | Role::DeclaredRule | Role::DeclaredVariable);
        match target {
            Some(target) => self.links.write_name(self.out, target, declares),
            // Only the built-in types have no declaration.
            None => self.span("type", name.text),
        }
    }

    fn literal(&mut self, literal: Literal<'_>, _: Option<Span>) {
        match literal {
            Literal::Bool(value) => self.span("literal", if value { "true" } else { "false" }),
            Literal::Number(digits) => self.span("literal", digits),
            Literal::String(text) => self.span("literal string", &quoted(text)),
            Literal::Label(text) => self.span("label", text),
            Literal::Projection(index) => self.out.extend([".", &index.to_string()]),
        }
    }

    fn space(&mut self) {
        self.out.push('\u{a0}');
    }

    /// A browser breaks at the last point that fits, which would often split an application.
    fn break_point(&mut self) {
        match self.groups.last() {
            Some(Group::Application) => self.space(),
            _ => self.out.push(' '),
        }
    }

    fn open(&mut self, group: Group, _: Option<Span>) {
        let is_arm = group == Group::Pair && self.groups.last() == Some(&Group::Cond);
        if is_arm {
            self.out.push_str("<br>");
            self.out.extend((1..self.open_conds.min(MAX_INDENT)).map(|_| "&emsp;&ensp;"));
        }
        self.open_conds += usize::from(group == Group::Cond);
        self.groups.push(group);
    }

    fn close(&mut self, group: Group, _: Option<Span>) {
        self.open_conds -= usize::from(group == Group::Cond);
        self.groups.pop();
    }
}
