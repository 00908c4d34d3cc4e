//! Where each name leads, and what the appendix must hold for it to lead somewhere.

use indexmap::IndexSet;
use pant_ir::{ModuleId, Program, Request};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::scope::LinkScope;
use crate::target::{LinkTarget, module_name};
use crate::{anchor, escape, hover};

/// Where a module's declarations are shown.
enum Home<'a> {
    ThisPage,
    OtherPage { stem: &'a str },
    Appendix,
}

pub struct Links<'a> {
    request: Request<'a>,
    /// The attributes of the link to each target met so far.
    attributes: FxHashMap<LinkTarget, String>,
    scopes: FxHashMap<ModuleId, LinkScope<'a>>,
    /// The targets that links expect in the appendix, in the order first linked.
    borrowed: IndexSet<LinkTarget, FxBuildHasher>,
    /// The modules that links expect there.
    borrowed_modules: FxHashSet<ModuleId>,
}

impl<'a> Links<'a> {
    pub fn new(request: Request<'a>) -> Self {
        let (attributes, scopes, borrowed, borrowed_modules) = Default::default();
        Self { request, attributes, scopes, borrowed, borrowed_modules }
    }

    /// Appends a name as a link to its declaration, which it is itself if it `declares` the target.
    pub fn write_name(&mut self, out: &mut String, target: LinkTarget, declares: bool) {
        let program = self.request.program;
        out.push_str("<a");
        if declares {
            out.push_str(" id=\"");
            self.write_id(out, target);
            out.push('"');
        }
        if !self.attributes.contains_key(&target) {
            let attributes = self.attributes_of(target);
            self.attributes.insert(target, attributes);
        }
        out.extend([
            &self.attributes[&target],
            ">",
            &program[target.ident(program).symbol],
            "</a>",
        ]);
    }

    /// Appends the name of an imported module, as a link to its page or its part of the appendix.
    pub fn write_module(&mut self, out: &mut String, module: ModuleId) {
        let name = module_name(self.request.program, module);
        out.push_str("<a class=\"module\" href=\"");
        match self.home(module) {
            Home::OtherPage { stem } => anchor::write_route(out, self.request.stem, stem),
            Home::ThisPage | Home::Appendix => {
                self.borrowed_modules.insert(module);
                out.extend(["#", &anchor::of_module(name)]);
            }
        }
        out.extend(["\" title=\"module ", name, "\">", name, "</a>"]);
    }

    fn is_in_appendix(&self, module: ModuleId) -> bool {
        matches!(self.home(module), Home::Appendix)
    }

    /// Grows as the appendix is written, since its statements have links of their own.
    pub fn borrowed(&self, index: usize) -> Option<LinkTarget> {
        self.borrowed.get_index(index).copied()
    }

    pub fn borrowed_modules(&self) -> impl Iterator<Item = ModuleId> {
        self.borrowed_modules.iter().copied()
    }

    pub fn scope(&mut self, module: ModuleId) -> &LinkScope<'a> {
        self.scopes.entry(module).or_insert_with(|| LinkScope::of(self.request.program, module))
    }

    fn home(&self, module: ModuleId) -> Home<'a> {
        if module == self.request.module {
            return Home::ThisPage;
        }
        let stem = self.request.stems.get(module_name(self.request.program, module));
        stem.map_or(Home::Appendix, |stem| Home::OtherPage { stem })
    }

    fn write_id(&self, out: &mut String, target: LinkTarget) {
        let program = self.request.program;
        let module = target.module(program);
        if self.is_in_appendix(module) {
            out.extend([module_name(program, module), "::"]);
        }
        anchor::write(out, program, target);
    }

    fn attributes_of(&mut self, target: LinkTarget) -> String {
        let program = self.request.program;
        let mut out = String::with_capacity(96);
        out.extend([" class=\"", class(program, target), "\" href=\""]);
        match self.home(target.module(program)) {
            Home::ThisPage => {}
            Home::OtherPage { stem } => anchor::write_route(&mut out, self.request.stem, stem),
            Home::Appendix => _ = self.borrowed.insert(target),
        }
        out.push('#');
        self.write_id(&mut out, target);
        out.push_str("\" title=\"");
        escape::text(&mut out, &hover::text(program, target));
        out.push('"');
        out
    }
}

fn class(program: &Program, target: LinkTarget) -> &'static str {
    match target {
        LinkTarget::Context(_) => "context",
        LinkTarget::Decl(decl) if program[decl].result().is_some() => "rule",
        LinkTarget::Decl(_) => "type",
        LinkTarget::Var(_) => "var",
    }
}
