//! The names for which the printer gives no referent: those of contexts and modules.

use pant_ir::{ContextId, ModuleId, Program};
use rustc_hash::FxHashMap;

pub struct LinkScope<'a> {
    /// The module's own contexts, and the imported ones that its actions work in.
    contexts: FxHashMap<&'a str, ContextId>,
    imports: FxHashMap<&'a str, ModuleId>,
}

impl<'a> LinkScope<'a> {
    pub fn of(program: &'a Program, module: ModuleId) -> Self {
        let module = &program[module];
        let actions = module.chapters.iter().filter_map(|chapter| program.action_of(chapter));
        let worked_in = actions.filter_map(|action| program.facts.action_contexts.get(&action));
        let contexts = worked_in.flatten().chain(&module.contexts);
        let imports = module.imports.iter();
        Self {
            contexts: contexts.map(|&id| (&program[program[id].name.symbol], id)).collect(),
            imports: imports
                .filter_map(|it| Some((&program[it.name.symbol], it.target?)))
                .collect(),
        }
    }

    pub fn context(&self, name: &str) -> Option<ContextId> {
        self.contexts.get(name).copied()
    }

    pub fn import(&self, name: &str) -> Option<ModuleId> {
        self.imports.get(name).copied()
    }
}
