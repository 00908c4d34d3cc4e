//! Takes each input through the frontend and the chosen backend.

use std::collections::HashSet;
use std::mem;

use pant_ir::{Backend, Diagnostic, Options, Program, Request, Severity, Stage, Status};

use crate::cli::Cli;
use crate::console::BackendConsole;
use crate::input::Input;
use crate::module_path::ModulePath;
use crate::terminal::Terminal;
use crate::{interrupt, registry, render};

/// Returns the worst status among the inputs, or the reason why the run cannot start.
pub fn run(cli: &Cli, terminal: &Terminal) -> Result<Status, Diagnostic> {
    let options = cli.backend_options();
    let backend = registry::select(cli.backend_name(), &options)?;
    if backend.is_some() {
        interrupt::watch()?;
    }
    let inputs = Input::all(&cli.files);
    let mut run = Run {
        terminal,
        backend,
        options,
        module_path: ModulePath::new(&cli.module_path),
        has_several_inputs: inputs.len() > 1,
        reported: HashSet::new(),
        latest_program: None,
    };
    let wanted = inputs.iter().take_while(|_| !terminal.is_closed());
    let worst = wanted.map(|input| run.process(input)).max();
    // The process is about to end, which frees a large program much sooner than dropping it.
    mem::forget(run);
    Ok(worst.unwrap_or_default())
}

struct Run<'a> {
    terminal: &'a Terminal,
    backend: Option<&'static dyn Backend>,
    options: Options,
    module_path: ModulePath<'a>,
    has_several_inputs: bool,
    /// Inputs that share a faulty import, or a bad option, would otherwise each report it.
    reported: HashSet<String>,
    /// Freed only if another input follows.
    latest_program: Option<Program>,
}

impl Run<'_> {
    fn process(&mut self, input: &Input<'_>) -> Status {
        self.latest_program = None;
        if input.is_keyboard() {
            self.terminal
                .note("Reading standard input until Ctrl-D. For usage, run `pant --help`.");
        }
        let source = match input.read() {
            Ok(source) => source,
            Err(unreadable) => return self.report(&[unreadable], None),
        };
        let stage = self.backend.map_or(Stage::Typed, |backend| backend.info().stage);
        let mut loader = self.module_path.loader(input.folder());
        let analysis = pant_frontend::analyse(source, &mut loader, stage);
        let (program, module) = (analysis.program, analysis.module);
        let mut status = self.report(&analysis.diagnostics, Some(&program));
        if let (Status::Success, Some(backend)) = (status, self.backend) {
            let request = Request::new(&program, module, &self.options);
            let heading = self.has_several_inputs.then_some(&*program[module].source.path);
            let response = backend.run(&request, &BackendConsole::new(self.terminal, heading));
            for file in &response.files {
                self.terminal.write_output(&file.contents);
            }
            status = self.report(&response.diagnostics, Some(&program)).max(response.status);
        }
        self.latest_program = Some(program);
        status
    }

    fn report(&mut self, diagnostics: &[Diagnostic], program: Option<&Program>) -> Status {
        for diagnostic in diagnostics {
            if self.reported.insert(render::one_line(diagnostic, program)) {
                self.terminal.report(diagnostic, program);
            }
        }
        let has_error = diagnostics.iter().any(|it| it.severity == Severity::Error);
        if has_error { Status::Failure } else { Status::Success }
    }
}
