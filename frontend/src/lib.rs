//! From source text to a checked [`Program`].

mod decode;
mod loader;

use pant_ir::{Diagnostic, Module, ModuleId, Program, Source, Stage};

pub use decode::{DecodeError, decode};
pub use loader::{LoadError, Loader, Sources};

pub fn module_name(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("module ")?.split('.').next())
}

pub struct Frontend {
    program: Program,
}

impl Frontend {
    pub fn new(_stage: Stage) -> Self {
        Self { program: Program::default() }
    }

    pub fn add(&mut self, source: Source, _loader: &mut dyn Loader) -> ModuleId {
        self.program.modules.alloc(Module { source, ..Module::default() })
    }

    pub fn diagnostics(&self, _root: ModuleId) -> Vec<Diagnostic> {
        vec![Diagnostic::error("unsupported", "this build has no parser")]
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn into_program(self) -> Program {
        self.program
    }
}

pub struct Analysis {
    pub program: Program,
    pub module: ModuleId,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn analyse(source: Source, loader: &mut dyn Loader, stage: Stage) -> Analysis {
    let mut frontend = Frontend::new(stage);
    let module = frontend.add(source, loader);
    Analysis { diagnostics: frontend.diagnostics(module), program: frontend.into_program(), module }
}
