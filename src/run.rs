//! Takes the inputs through the frontend and the chosen backend.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use pant_frontend::Frontend;
use pant_ir::{Diagnostic, ExprId, ModuleId, Options, Program, Severity, Source, Stage, Status};

use crate::cli::Cli;
use crate::destination::Destination;
use crate::input::Input;
use crate::module_path::ModulePath;
use crate::overwrite::WrittenFiles;
use crate::registry::Registered;
use crate::terminal::Terminal;
use crate::usage::misuse;
use crate::{interrupt, logs, registry, render, templates};

mod batch;

use batch::Batch;

pub struct Run<'a> {
    pub cli: &'a Cli,
    pub terminal: &'a Terminal,
    pub options: Options,
    pub backend: Option<Registered>,
    destination: Destination<'a>,
    written: WrittenFiles,
}

/// An input after the frontend.
struct AnalysedInput<'a> {
    input: &'a Input,
    /// Absent if it could not be read.
    place: Option<(&'a Program, ModuleId)>,
    /// The expression of `--eval`.
    term: Option<ExprId>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Run<'a> {
    /// Fails if the options do not go together.
    pub fn new(cli: &'a Cli, terminal: &'a Terminal) -> Result<Self, Diagnostic> {
        let options = cli.backend_options();
        let backend = registry::select(cli, &options)?;
        if backend.is_some() {
            interrupt::watch()?;
        }
        let (destination, written) = (Destination::new(cli), WrittenFiles::default());
        Ok(Self { cli, terminal, options, backend, destination, written })
    }

    /// Returns the worst status among the inputs.
    pub fn once(&self) -> Status {
        self.on(Input::all(&self.cli.files, self.cli.output.out_dir.as_deref()))
    }

    pub fn on(&self, inputs: Result<Vec<Input>, Diagnostic>) -> Status {
        let mut reporter =
            Reporter { terminal: self.terminal, reported: HashSet::new(), any_error: false };
        let status = inputs
            .and_then(|inputs| self.attempt(inputs, &mut reporter))
            .unwrap_or_else(|problem| reporter.report(&[problem], None));
        if reporter.any_error { status.max(Status::Failure) } else { status }
    }

    fn attempt(
        &self,
        inputs: Vec<Input>,
        reporter: &mut Reporter<'_>,
    ) -> Result<Status, Diagnostic> {
        let mut warn = |warning| _ = reporter.report(&[warning], None);
        let options = self.accepts(&inputs).and_then(|()| logs::expand(&self.options, &mut warn));
        let options = match options {
            Ok(options) => options,
            Err(refusal) => return Ok(reporter.report(&[refusal], None).max(Status::Usage)),
        };
        let templates = templates::read(&options)?;
        let mut frontends = IndexMap::new();
        let units = self.analyse(&inputs, &mut frontends);
        let stems = stems(&units);
        let batch = Batch {
            run: self,
            options: &options,
            units: &units,
            templates: &templates,
            stems: &stems,
        };
        let status = batch.process(reporter)?;
        if !self.cli.output.watch {
            // The process is about to end, which frees a large program much sooner than dropping it.
            drop(units);
            mem::forget(frontends);
        }
        Ok(status)
    }

    /// Whether the flags make sense for these inputs.
    fn accepts(&self, inputs: &[Input]) -> Result<(), Diagnostic> {
        if logs::names(&self.options).contains(&"-")
            && (inputs.len() > 1 || inputs[0].path.is_none())
        {
            return Err(misuse("a log on standard input goes with one specification, in a file"));
        }
        if self.options.get("trace-out").is_some()
            && let Some(stem) = inputs.iter().map(|input| &input.stem).duplicates().next()
        {
            return Err(misuse(format!("two inputs called `{stem}` would write the same traces")));
        }
        self.destination.accepts(inputs)
    }

    /// Inputs that search the same folders share one program, so each import is loaded once.
    fn analyse<'f, 'i: 'f>(
        &self,
        inputs: &'i [Input],
        frontends: &'f mut IndexMap<Option<&'i Path>, Frontend>,
    ) -> Vec<AnalysedInput<'f>> {
        let stage = self.backend.as_ref().map_or(Stage::Typed, |backend| backend.info().stage);
        let mut module_path = ModulePath::new(&self.cli.module_path, &[]);
        let search = |input: &'i Input| self.cli.module_path.is_empty().then(|| input.folder());
        let modules = inputs.iter().map(|input| {
            if input.is_keyboard() {
                self.terminal
                    .note("Reading standard input until Ctrl-D. For usage, run `pant --help`.");
            }
            let frontend = frontends.entry(search(input)).or_insert_with(|| Frontend::new(stage));
            let module = frontend.add(input.read()?, &mut module_path.loader(input.folder()));
            let mut diagnostics = frontend.diagnostics(module);
            diagnostics.retain(|it| it.severity == Severity::Error || input.generated.is_none());
            let term =
                self.options.get("eval").filter(|_| !has_error(&diagnostics)).and_then(|text| {
                    let term = frontend.add_term(module, Source::new("<eval>", text));
                    term.map_err(|errors| diagnostics = errors).ok()
                });
            Ok((module, term, diagnostics))
        });
        let modules: Vec<_> = modules.collect();
        let frontends = &*frontends;
        let units = inputs.iter().zip(modules).map(|(input, module)| {
            let frontend = &frontends[&search(input)];
            match module {
                Ok((module, term, diagnostics)) => AnalysedInput {
                    input,
                    place: Some((frontend.program(), module)),
                    term,
                    diagnostics,
                },
                Err(unreadable) => {
                    AnalysedInput { input, place: None, term: None, diagnostics: vec![unreadable] }
                }
            }
        });
        units.collect()
    }
}

/// The stem of each module that exactly one input claims to be.
fn stems(units: &[AnalysedInput<'_>]) -> BTreeMap<String, String> {
    let mut claims: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (unit, (program, module)) in units.iter().filter_map(|unit| Some((unit, unit.place?))) {
        if let Some(header) = &program[module].header {
            claims.entry(&program[header.name.symbol]).or_default().push(&unit.input.stem);
        }
    }
    claims
        .into_iter()
        .filter(|(_, stems)| stems.len() == 1)
        .map(|(name, stems)| (name.into(), stems[0].into()))
        .collect()
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

struct Reporter<'a> {
    terminal: &'a Terminal,
    /// Inputs that share a faulty import, or a bad option, would otherwise each report it.
    reported: HashSet<String>,
    any_error: bool,
}

impl Reporter<'_> {
    fn report(&mut self, diagnostics: &[Diagnostic], program: Option<&Program>) -> Status {
        for diagnostic in diagnostics {
            if self.reported.insert(render::one_line(diagnostic, program)) {
                self.terminal.report(diagnostic, program);
            }
        }
        self.any_error |= has_error(diagnostics);
        if has_error(diagnostics) { Status::Failure } else { Status::Success }
    }
}
