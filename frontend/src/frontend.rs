//! Takes modules through the passes, loading their imports on the way.

use itertools::Itertools;
use pant_ir::{Diagnostic, ExprId, Import, Module, ModuleId, Program, Source, Span, Stage, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{self, Findings, Knowledge};
use crate::code::Code;
use crate::{LoadError, Loader, limits, syntax};

/// One document, with everything that it imports.
#[derive(Debug)]
pub struct Analysis {
    pub program: Program,
    pub module: ModuleId,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn analyse(source: Source, loader: &mut dyn Loader, stage: Stage) -> Analysis {
    let mut frontend = Frontend::new(stage);
    let module = frontend.add(source, loader);
    let diagnostics = frontend.diagnostics(module);
    Analysis { program: frontend.into_program(), module, diagnostics }
}

/// Builds one program from any number of documents.
#[derive(Debug)]
pub struct Frontend {
    stage: Stage,
    program: Program,
    knowledge: Knowledge,
    reports: FxHashMap<ModuleId, ModuleReport>,
    imported: FxHashMap<Symbol, ModuleId>,
    /// The modules whose imports are being loaded, outermost first.
    importers: Vec<Symbol>,
}

/// What each pass had to say about one module.
#[derive(Debug, Default)]
struct ModuleReport {
    syntax: Vec<Diagnostic>,
    imports: Vec<Result<ModuleId, Diagnostic>>,
    findings: Findings,
}

impl Frontend {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            program: Program::default(),
            knowledge: Knowledge::default(),
            reports: FxHashMap::default(),
            imported: FxHashMap::default(),
            importers: Vec::new(),
        }
    }

    /// Adds a document. `loader` is asked only for modules that no earlier document imported.
    pub fn add(&mut self, source: Source, loader: &mut dyn Loader) -> ModuleId {
        let module = self.program.modules.alloc(Module::default());
        let (syntax, damage) = syntax::parse(&mut self.program, module, source);
        let mut report = ModuleReport { syntax, ..ModuleReport::default() };
        if self.stage >= Stage::Resolved {
            report.imports = self.load_imports(module, loader);
            report.findings = check::check(&mut self.program, &mut self.knowledge, module, damage);
        }
        if self.stage < Stage::Typed {
            // Typing ran only to find what names refer to.
            report.findings.typing.clear();
            report.findings.warnings.clear();
        }
        self.reports.insert(module, report);
        if cfg!(debug_assertions) && self.diagnostics(module).is_empty() {
            let violations = pant_ir::verify(&self.program, module, self.stage);
            assert!(violations.is_empty(), "the frontend built a bad program: {violations:?}");
        }
        module
    }

    /// Adds an expression that may name anything in `module`, which must be free of errors.
    pub fn add_term(
        &mut self,
        module: ModuleId,
        source: Source,
    ) -> Result<ExprId, Vec<Diagnostic>> {
        let holder = self.program.modules.alloc(Module::default());
        let term = syntax::parse_term(&mut self.program, holder, source)?;
        let errors = check::check_term(&mut self.program, &mut self.knowledge, module, term);
        if errors.is_empty() { Ok(term) } else { Err(errors) }
    }

    /// The errors of `root` and its imports or, if there are none, their warnings.
    pub fn diagnostics(&self, root: ModuleId) -> Vec<Diagnostic> {
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        self.gather(root, &mut FxHashSet::default(), &mut errors, &mut warnings);
        if errors.is_empty() { warnings } else { errors }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn into_program(self) -> Program {
        self.program
    }

    fn gather(
        &self,
        module: ModuleId,
        visited: &mut FxHashSet<ModuleId>,
        errors: &mut Vec<Diagnostic>,
        warnings: &mut Vec<Diagnostic>,
    ) {
        if !visited.insert(module) {
            return;
        }
        let ModuleReport { syntax, imports, findings } = &self.reports[&module];
        errors.extend_from_slice(syntax);
        for import in imports {
            match import {
                Ok(target) => self.gather(*target, visited, errors, warnings),
                Err(error) => errors.push(error.clone()),
            }
        }
        errors.extend_from_slice(&findings.declarations);
        errors.extend_from_slice(&findings.typing);
        warnings.extend_from_slice(&findings.warnings);
    }

    fn load_imports(
        &mut self,
        module: ModuleId,
        loader: &mut dyn Loader,
    ) -> Vec<Result<ModuleId, Diagnostic>> {
        let Module { header, imports, .. } = &self.program[module];
        let distinct = imports.iter().unique_by(|import| import.name.symbol).cloned().collect_vec();
        let depth = self.importers.len();
        self.importers.extend(header.as_ref().map(|header| header.name.symbol));
        let outcomes = distinct.iter().map(|import| self.load(import, loader)).collect_vec();
        self.importers.truncate(depth);

        let names = distinct.iter().map(|import| import.name.symbol);
        let by_name: FxHashMap<_, _> = names.zip(&outcomes).collect();
        for import in &mut self.program.modules[module].imports {
            import.target = by_name[&import.name.symbol].as_ref().ok().copied();
        }
        outcomes
    }

    fn load(&mut self, import: &Import, loader: &mut dyn Loader) -> Result<ModuleId, Diagnostic> {
        let name = import.name.symbol;
        if let Some(start) = self.importers.iter().position(|&importer| importer == name) {
            let cycle = self.importers[start..].iter().chain([&name]);
            let chain = cycle.map(|&module| &self.program[module]).join(" -> ");
            return Err(Code::ImportCycle.error(import.span, format!("import cycle: {chain}")));
        }
        if let Some(&module) = self.imported.get(&name) {
            return Ok(module);
        }
        if self.importers.len() >= limits::IMPORT_DEPTH {
            let message = format!("imports are nested more than {} deep", limits::IMPORT_DEPTH);
            return Err(Code::LimitExceeded.error(import.span, message));
        }
        let text = &self.program[name];
        let source = loader.load(text).map_err(|error| load_failure(text, import.span, error))?;
        let module = self.add(source, loader);
        self.imported.insert(name, module);
        Ok(module)
    }
}

fn load_failure(name: &str, span: Span, error: LoadError) -> Diagnostic {
    match error {
        LoadError::NotFound { searched } => {
            let mut message = format!("module `{name}` not found");
            if !searched.is_empty() {
                message += &format!("; searched {}", searched.join(", "));
            }
            let help = format!("a module is a `.pant` file that starts with `module {name}.`");
            Code::ModuleNotFound.error(span, message).help(help)
        }
        LoadError::Ambiguous { paths } => {
            let message = format!("several files claim module `{name}`: {}", paths.join(", "));
            Code::AmbiguousModule.error(span, message)
        }
    }
}
