//! The things that a name can lead to.

use pant_ir::{ContextId, DeclId, Ident, ModuleId, Program, Referent, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Context(ContextId),
    Decl(DeclId),
    Var(VarId),
}

impl From<Referent> for Target {
    fn from(referent: Referent) -> Self {
        match referent {
            Referent::Var(var) => Self::Var(var),
            Referent::Rule(decl) | Referent::Type(decl) => Self::Decl(decl),
        }
    }
}

impl Target {
    /// The name, where it is declared.
    pub fn ident(self, program: &Program) -> Ident {
        match self {
            Self::Context(context) => program[context].name,
            Self::Decl(decl) => program[decl].name,
            Self::Var(var) => program[var].name,
        }
    }

    pub fn module(self, program: &Program) -> ModuleId {
        self.ident(program).span.module
    }

    /// The context or declaration that has to be on a page for this target to be there.
    pub fn statement(self, program: &Program) -> Option<Self> {
        let Self::Var(var) = self else { return Some(self) };
        let span = program[var].name.span;
        let starts_before = |&decl: &DeclId| program[decl].span.start <= span.start;
        let chapters = &program[span.module].chapters;
        let begun = chapters.partition_point(|it| it.head.first().is_none_or(starts_before));
        let head = &chapters[..begun].last()?.head;
        head[..head.partition_point(starts_before)].last().copied().map(Self::Decl)
    }
}

/// The name in a module's header, or else that of its file.
pub fn module_name(program: &Program, module: ModuleId) -> &str {
    let module = &program[module];
    match &module.header {
        Some(header) => &program[header.name.symbol],
        None => {
            let file = module.source.path.rsplit(['/', '\\']).next().unwrap_or_default();
            file.strip_suffix(".pant").unwrap_or(file)
        }
    }
}
