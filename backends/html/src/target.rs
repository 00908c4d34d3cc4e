//! The things that a name can lead to.

use pant_ir::{ContextId, DeclId, Ident, ModuleId, Program, Referent, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkTarget {
    Context(ContextId),
    Decl(DeclId),
    Var(VarId),
}

impl From<Referent> for LinkTarget {
    fn from(referent: Referent) -> Self {
        match referent {
            Referent::Var(var) => Self::Var(var),
            Referent::Rule(decl) | Referent::Type(decl) => Self::Decl(decl),
        }
    }
}

impl LinkTarget {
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
