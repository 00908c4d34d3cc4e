//! Takes the inputs through the frontend and the chosen backend.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::path::Path;

use indexmap::IndexMap;
use pant_frontend::Frontend;
use pant_ir::*;

use crate::cli::Cli;
use crate::destination::Destination;
use crate::input::Input;
use crate::module_path::ModulePath;
use crate::terminal::Terminal;
use crate::{interrupt, registry, render, templates};

mod batch;

use batch::Batch;

pub struct Run<'a> {
    pub cli: &'a Cli,
    pub terminal: &'a Terminal,
    pub options: Options,
    pub backend: Option<Box<dyn Backend>>,
    destination: Destination<'a>,
}

/// An input after the frontend.
struct Unit<'a> {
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
        Ok(Self { cli, terminal, options, backend, destination: Destination::new(cli)? })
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
        let reads_stdin = |name| self.options.get(name) == Some("-");
        if (reads_stdin("trace") || reads_stdin("state"))
            && (inputs.len() > 1 || inputs[0].path.is_none())
        {
            let misuse = "a log on standard input goes with one specification, in a file";
            return Ok(reporter
                .report(&[Diagnostic::error("bad-option", misuse)], None)
                .max(Status::Usage));
        }
        let templates = templates::read(&self.options)?;
        if let Err(misuse) = self.destination.accepts(&inputs) {
            return Ok(reporter.report(&[misuse], None).max(Status::Usage));
        }
        let mut frontends = IndexMap::new();
        let units = self.analyse(&inputs, &mut frontends);
        let stems = stems(&units);
        let batch = Batch { run: self, units: &units, templates: &templates, stems: &stems };
        let status = batch.process(reporter)?;
        if !self.cli.output.watch {
            // The process is about to end, which frees a large program much sooner than dropping it.
            drop(units);
            mem::forget(frontends);
        }
        Ok(status)
    }

    /// Inputs that search the same folders share one program, so each import is loaded once.
    fn analyse<'f, 'i: 'f>(
        &self,
        inputs: &'i [Input],
        frontends: &'f mut IndexMap<Option<&'i Path>, Frontend>,
    ) -> Vec<Unit<'f>> {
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
                Ok((module, term, diagnostics)) => {
                    Unit { input, place: Some((frontend.program(), module)), term, diagnostics }
                }
                Err(unreadable) => {
                    Unit { input, place: None, term: None, diagnostics: vec![unreadable] }
                }
            }
        });
        units.collect()
    }
}

/// The stem of each module that exactly one input claims to be.
fn stems(units: &[Unit<'_>]) -> BTreeMap<String, String> {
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
