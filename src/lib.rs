//! The `pant` command. It owns flags, files and the terminal, and holds no language logic.
//!
//! It is a library so that a tool which makes specifications can check them just as `pant` would.

mod cli;
mod console;
mod depfile;
mod destination;
mod editor;
mod files;
mod input;
mod install_solver;
mod interrupt;
mod junit;
mod logs;
mod messages;
mod module_path;
mod overwrite;
mod progress;
mod registry;
mod render;
mod results;
mod run;
mod stack;
mod templates;
mod terminal;
mod usage;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::CommandFactory;
use pant_interface::Verifier;
use pant_ir::{Diagnostic, Program, Source, Status};

use crate::cli::Cli;
use crate::input::Input;
pub use crate::input::read_file;
use crate::registry::Registered;
use crate::run::Run;
use crate::stack::on_deep_stack;
use crate::terminal::Terminal;
use crate::usage::misuse;

/// What a shell reports for a process that wrote to a closed pipe.
const CUT_SHORT: u8 = 141;

/// Every flag of `pant`, as its parser describes them.
pub fn command() -> clap::Command {
    Cli::command()
}

/// One run, with some of `pant`'s flags.
pub struct Session {
    cli: Cli,
    terminal: Terminal,
}

impl Session {
    /// The first argument is the program's name. A bad flag ends the process.
    pub fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let cli = Cli::read(&arguments.into_iter().map(Into::into).collect::<Vec<_>>());
        Self { terminal: Terminal::new(&cli), cli }
    }

    /// Does some work on a deep stack, and gives the exit status for it. Call it before anything
    /// else has an effect: under `ulimit -v` it starts the program again.
    pub fn run(&self, work: impl FnOnce(&Self) -> Result<Status, Diagnostic> + Send) -> ExitCode {
        let terminal = &self.terminal;
        let status = usage::check(&self.cli)
            .and_then(|()| on_deep_stack(|| work(self)))
            .unwrap_or_else(|refusal| {
                terminal.report(&refusal, None);
                Status::Usage
            });
        interrupt::give_way();
        ExitCode::from(match status {
            Status::Usage => 2,
            Status::Failure => 1,
            Status::Success | Status::Incomplete if terminal.has_failed() => 1,
            Status::Incomplete => 3,
            // An unfinished check must not pass for a success.
            Status::Success if terminal.is_closed() => CUT_SHORT,
            Status::Success => 0,
        })
    }

    /// Does what the flags say.
    pub fn obey(&self) -> Result<Status, Diagnostic> {
        dispatch(&self.cli, &self.terminal)
    }

    /// Does what the flags say with a specification that a program wrote, in place of any file.
    /// Its warnings are not shown, since the user cannot act on them. `wrap` may put another
    /// verifier around the one that the flags choose.
    pub fn process(
        &self,
        generated: Source,
        wrap: impl FnOnce(Box<dyn Verifier>) -> Box<dyn Verifier>,
    ) -> Result<Status, Diagnostic> {
        if let Some(file) = self.cli.files.first() {
            return Err(misuse(format!("the file {} has no effect here", file.display())));
        }
        let mut run = Run::new(&self.cli, &self.terminal)?;
        run.backend = run.backend.map(|backend| match backend {
            Registered::Verifier(verifier) => Registered::Verifier(wrap(verifier)),
            other @ Registered::Other(_) => other,
        });
        Ok(run.on(Ok(vec![Input::generated(generated)])))
    }

    pub fn print(&self, text: &str) {
        self.terminal.write_output(text.as_bytes());
    }

    pub fn report(&self, diagnostic: &Diagnostic, program: &Program) {
        self.terminal.report(diagnostic, Some(program));
    }
}

fn dispatch(cli: &Cli, terminal: &Terminal) -> Result<Status, Diagnostic> {
    if cli.list_backends {
        terminal.write_output(registry::listing(cli, terminal).as_bytes());
    } else if cli.lsp {
        return editor::serve(cli);
    } else if cli.print_man {
        let mut page = Vec::new();
        clap_mangen::Man::new(command()).render(&mut page).expect("memory can be written");
        terminal.write_output(&page);
    } else if let Some(shell) = cli.print_completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command(), "pant", &mut script);
        terminal.write_output(&script);
    } else if cli.install_solver {
        let outcome = install_solver::install()?;
        terminal.write_output(format!("{outcome}\n").as_bytes());
    } else if let Some(folder) = &cli.documents.print_template {
        templates::print_defaults(folder.as_deref(), terminal)?;
    } else {
        let run = Run::new(cli, terminal)?;
        return if cli.output.watch { watch::repeat(&run) } else { Ok(run.once()) };
    }
    Ok(Status::Success)
}
