//! Runs the backend on inputs that have been through the frontend, and delivers what it makes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use pant_check::Scripts;
use pant_interface::Outcome;
use pant_ir::{
    Diagnostic, Options, OutputFile, Request, Response, STACK_SIZE, Status, Template, Transcript,
};
use pant_solvers::threads::{address_space_limit, require_stack_for};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::{AnalysedInput, Reporter, Run, has_error};
use crate::cli::MessageFormat;
use crate::console::{BackendConsole, StyledConsole};
use crate::destination::{Destination, Product};
use crate::overwrite::Protected;
use crate::registry::Registered;
use crate::results::Results;
use crate::{files, junit, logs};

pub(super) struct Batch<'a> {
    pub run: &'a Run<'a>,
    /// The run's options, with each folder of logs replaced by its files.
    pub options: &'a Options,
    pub units: &'a [AnalysedInput<'a>],
    pub templates: &'a [Template],
    pub stems: &'a BTreeMap<String, String>,
}

/// What came of one input.
#[derive(Default)]
struct Made {
    /// Absent if no backend ran.
    response: Option<Response>,
    outcomes: Vec<Outcome>,
}

impl Batch<'_> {
    pub fn process(&self, reporter: &mut Reporter<'_>) -> Result<Status, Diagnostic> {
        let Run { cli, terminal, backend, destination, .. } = self.run;
        let backend = backend.as_ref();
        if let Some(path) = &cli.checking.junit {
            // A slip in this flag should not cost the time of the whole check.
            self.protected().permit(path, &[])?;
        }
        if let Some(folder) = &cli.checking.dump_smt {
            self.dump(folder, reporter)?;
        }
        let streams = matches!(destination, Destination::Terminal);
        let ahead = if streams {
            Vec::new()
        } else {
            in_parallel(self.units, |unit| self.transcribe(backend, unit))
        };
        let (mut ahead, mut status) = (ahead.into_iter(), Status::Success);
        let (mut products, mut report) = (Vec::new(), junit::JunitReport::default());
        for unit in self.units.iter().take_while(|_| !terminal.is_closed()) {
            let program = unit.place.map(|(program, _)| program);
            reporter.report(&unit.diagnostics, program);
            let Made { response, outcomes } =
                ahead.next().unwrap_or_else(|| self.stream(backend, unit));
            let diagnostics =
                response.as_ref().map_or(&unit.diagnostics, |response| &response.diagnostics);
            reporter.report(diagnostics, program);
            if cli.checking.junit.is_some() {
                report.add(&unit.input.name(), program, diagnostics, &outcomes);
            }
            status =
                status.max(response.as_ref().map_or(Status::Success, |response| response.status));
            products
                .extend(response.filter(|_| !streams).and_then(|response| product(unit, response)));
        }
        if let Some(path) = cli.checking.junit.as_ref().filter(|_| !terminal.is_closed()) {
            write_report(&self.protected(), path, &report.to_xml())?;
        }
        let complete = products.len() == self.units.len();
        Ok(status.max(destination.deliver(
            &products,
            complete,
            self.templates,
            &self.protected(),
            terminal,
        )?))
    }

    /// Every input, read or not, all that it imports, the logs, the templates and the plugin.
    fn protected(&self) -> Protected<'_> {
        let inputs = self.units.iter().filter_map(|unit| unit.input.path.as_deref());
        let imports =
            self.units.iter().filter_map(|unit| unit.place).flat_map(|(program, root)| {
                let imports =
                    program.with_imports(root).into_iter().filter(move |&each| each != root);
                imports.map(|module| Path::new(&program[module].source.path))
            });
        let templates = self.templates.iter().map(|template| &*template.path);
        let others = logs::names(self.options).chain(templates).map(Path::new);
        let read = inputs.chain(imports).chain(others).chain(self.run.cli.plugin.as_deref());
        Protected::new(read, &self.run.written)
    }

    /// The scripts come first, so that they are there even if the check never ends.
    fn dump(&self, folder: &Path, reporter: &mut Reporter<'_>) -> Result<Status, Diagnostic> {
        let for_cvc5 = self.run.options.get("solver").is_some_and(|solver| solver.contains("cvc5"));
        let scripts =
            Registered::Other(Box::new(if for_cvc5 { Scripts::CVC5 } else { Scripts::Z3 }));
        let made = self
            .units
            .iter()
            .zip(in_parallel(self.units, |unit| self.transcribe(Some(&scripts), unit)));
        let products = made.filter_map(|(unit, Made { response, .. })| {
            reporter
                .report(&response.as_ref()?.diagnostics, unit.place.map(|(program, _)| program));
            product(unit, response?)
        });
        let products: Vec<_> = products.collect();
        Destination::Folder { path: folder, depfile: None }.deliver(
            &products,
            true,
            &[],
            &self.protected(),
            self.run.terminal,
        )
    }

    fn make(
        &self,
        backend: Option<&Registered>,
        unit: &AnalysedInput<'_>,
        console: &dyn StyledConsole,
    ) -> Made {
        let Some((backend, (program, module))) =
            backend.zip(unit.place).filter(|_| !has_error(&unit.diagnostics))
        else {
            return Made::default();
        };
        if let Err(too_deep) = require_stack_for(program) {
            return Made {
                response: Some(Response::refusal(Status::Usage, too_deep)),
                ..Made::default()
            };
        }
        let Batch { run, options, templates, stems, .. } = *self;
        let request = Request {
            program,
            module,
            options,
            term: unit.term,
            templates,
            stem: &unit.input.stem,
            stems,
        };
        let protected = OnceLock::new();
        let keep_trace = |name: &str, itf: &[u8]| {
            let Some(folder) = run.options.get("trace-out") else { return Ok(()) };
            let path = Path::new(folder).join(format!("{}-{name}.itf.json", unit.input.stem));
            write_report(protected.get_or_init(|| self.protected()), &path, itf)
        };
        let results = Results::new(run.cli, program, module, console, &keep_trace);
        let mut response = backend.run(&request, &results);
        let (outcomes, unwritten) = results.finish();
        response.diagnostics.extend(unwritten);
        Made { response: Some(response), outcomes }
    }

    /// Sends all that the backend makes to standard output.
    fn stream(&self, backend: Option<&Registered>, unit: &AnalysedInput<'_>) -> Made {
        let Run { cli, terminal, .. } = self.run;
        let (name, is_json) = (unit.input.name(), cli.message_format == Some(MessageFormat::Json));
        let heading = (self.units.len() > 1 && !is_json).then_some(&*name);
        let made = self.make(backend, unit, &BackendConsole::new(terminal, heading));
        made.response
            .iter()
            .flat_map(|response| &response.files)
            .for_each(|file| terminal.write_output(&file.contents));
        made
    }

    /// Makes a file of whatever the backend prints.
    fn transcribe(&self, backend: Option<&Registered>, unit: &AnalysedInput<'_>) -> Made {
        let transcript = Transcript::default();
        let (mut made, text) = (self.make(backend, unit, &transcript), transcript.into_text());
        if let Some(response) = made.response.as_mut().filter(|response| {
            !text.is_empty() || response.files.is_empty() && self.run.cli.checking.quiet
        }) {
            response.files.push(OutputFile {
                path: format!("{}.txt", unit.input.stem),
                contents: text.into(),
            });
        }
        made
    }
}

fn write_report(protected: &Protected<'_>, path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    protected.permit(path, contents)?;
    let mut files = files::StagedFiles::default();
    files.stage(path, contents)?;
    files.commit()
}

fn product<'a>(unit: &AnalysedInput<'a>, response: Response) -> Option<Product<'a>> {
    let (program, module) = unit.place.filter(|_| !has_error(&response.diagnostics))?;
    Some(Product { input: unit.input, program, module, files: response.files })
}

/// Works in turn where threads cannot start, or where a backend's own need the address space.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let pool = (items.len() > 1 && address_space_limit().is_none())
        .then(|| rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());
    match pool.flatten() {
        Some(pool) => pool.install(|| items.par_iter().map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}
