//! Every name in a module, and what it stands for.

use std::collections::HashMap;

use pant_ir::print::{Literal, Name, Printer, Role, Style, Token};
use pant_ir::{ContextId, DeclId, Ident, Module, ModuleId, Program, Referent, Span, VarId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Module(ModuleId),
    Context(ContextId),
    Decl(DeclId),
    Var(VarId),
}

pub struct Occurrence {
    /// Of the name alone, without a qualifier or a prime.
    pub span: Span,
    pub target: Named,
}

/// What has to be renamed together. It is the same in the analysis of any module.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    /// The file that declares it.
    pub path: String,
    pub name: String,
    kind: Namespace,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Module,
    Context,
    /// A type, or all the overloads of a rule.
    Declared,
    /// All parameters of one name in the head of this chapter, since its body cannot tell them apart.
    Parameter(usize),
    /// A variable or an action, by where it is declared.
    Own(u32),
}

impl Named {
    /// The name, where it is declared. A module without a header has none.
    pub fn ident(self, program: &Program) -> Option<Ident> {
        Some(match self {
            Self::Module(module) => program[module].header.as_ref()?.name,
            Self::Context(context) => program[context].name,
            Self::Decl(decl) => program[decl].name,
            Self::Var(var) => program[var].name,
        })
    }

    pub fn identity(self, program: &Program) -> Option<Identity> {
        let Ident { symbol, span } = self.ident(program)?;
        let kind = match self {
            Self::Module(_) => Namespace::Module,
            Self::Context(_) => Namespace::Context,
            Self::Decl(decl) if !program[decl].is_action() => Namespace::Declared,
            Self::Var(var) if let Some(chapter) = chapter_of_parameter(program, var) => {
                Namespace::Parameter(chapter)
            }
            Self::Decl(_) | Self::Var(_) => Namespace::Own(span.start),
        };
        Some(Identity {
            path: program[span.module].source.path.clone(),
            name: program[symbol].into(),
            kind,
        })
    }
}

/// The index of the chapter that an offset is in.
pub fn chapter_at(module: &Module, offset: u32) -> usize {
    module.chapters[1..]
        .partition_point(|it| it.markers.opener.is_none_or(|span| span.start <= offset))
}

pub fn chapter_of_parameter(program: &Program, var: VarId) -> Option<usize> {
    let span = program[var].name.span;
    let chapter = chapter_at(&program[span.module], span.start);
    let head = &program[span.module].chapters[chapter].head;
    let decl = head.get(head.partition_point(|&decl| program[decl].span.end <= span.start))?;
    program[*decl].params().any(|param| param == var).then_some(chapter)
}

/// In source order.
pub fn occurrences(program: &Program, id: ModuleId) -> Vec<Occurrence> {
    let module = &program[id];
    let imports = module.imports.iter().filter_map(|import| Some((import.name, import.target?)));
    let contexts = program.with_imports(id).into_iter().flat_map(|each| &program[each].contexts);
    let mut finder = Finder {
        text: module.source.text(),
        modules: imports.clone().map(|(name, target)| (&program[name.symbol], target)).collect(),
        // The module's own come last, and so win.
        contexts: contexts
            .map(|&context| (&program[program[context].name.symbol], context))
            .collect(),
        found: Vec::new(),
    };
    let modules = module.header.iter().map(|header| (header.name, id)).chain(imports);
    let contexts =
        module.contexts.iter().map(|&context| (program[context].name, Named::Context(context)));
    let actions = module.declarations().filter(|&decl| program[decl].is_action());
    let named = modules.map(|(name, module)| (name, Named::Module(module))).chain(contexts);
    let named = named.chain(actions.map(|decl| (program[decl].name, Named::Decl(decl))));
    finder.found.extend(named.map(|(name, target)| Occurrence { span: name.span, target }));

    let mut printer = Printer::new(program, &mut finder);
    for chapter in &module.chapters {
        chapter.head.iter().for_each(|&decl| printer.decl(decl));
        chapter.body.iter().chain(&chapter.checks).for_each(|&prop| printer.prop(prop));
    }
    finder.found.sort_by_key(|occurrence| occurrence.span);
    finder.found
}

/// A cursor just after a name is on it too.
pub fn occurrence_at(program: &Program, module: ModuleId, offset: usize) -> Option<Occurrence> {
    let mut all = occurrences(program, module).into_iter();
    all.rfind(|it| it.span.start as usize <= offset).filter(|it| offset <= it.span.end as usize)
}

struct Finder<'a> {
    text: &'a str,
    modules: HashMap<&'a str, ModuleId>,
    contexts: HashMap<&'a str, ContextId>,
    found: Vec<Occurrence>,
}

impl Style for Finder<'_> {
    fn name(&mut self, name: Name<'_>) {
        let Some(whole) = name.span else { return };
        let target = match (name.referent, name.role) {
            (Some(Referent::Var(var)), _) => Some(Named::Var(var)),
            (Some(Referent::Rule(decl) | Referent::Type(decl)), _) => Some(Named::Decl(decl)),
            (None, Role::Context) => self.contexts.get(name.text).copied().map(Named::Context),
            (None, _) => None,
        };
        let written = &self.text[whole.range()];
        let module = name
            .qualifier
            .and_then(|it| Some((written.find(it)?, it, Named::Module(*self.modules.get(it)?))));
        let own = target.and_then(|target| Some((written.rfind(name.text)?, name.text, target)));
        self.found.extend(module.into_iter().chain(own).map(|(at, text, target)| {
            let start = whole.start + at as u32;
            Occurrence { span: Span { start, end: start + text.len() as u32, ..whole }, target }
        }));
    }

    fn token(&mut self, _: Token, _: Option<Span>) {}

    fn literal(&mut self, _: Literal<'_>, _: Option<Span>) {}

    fn space(&mut self) {}
}
