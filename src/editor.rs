//! `--lsp`: gives the language server its files and its checker.

use std::path::{Path, PathBuf};
use std::process::Command;

use pant_frontend::{Analysis, analyse};
use pant_ir::{Diagnostic, Source, Stage, Status};
use pant_lsp::Host;

use crate::cli::Cli;
use crate::input::Input;
use crate::module_path::ModulePath;
use crate::registry;

pub fn serve(cli: &Cli) -> Result<Status, Diagnostic> {
    registry::select(cli, &cli.backend_options())?;
    // Editors name files by absolute paths, and imports must be named alike to be matched with them.
    let folders = cli.module_path.iter().map(std::path::absolute).collect::<Result<_, _>>();
    let served = folders.map_err(Into::into).and_then(|module_path| {
        let (executable, here) = (std::env::current_exe()?, std::env::current_dir()?);
        pant_lsp::serve(&EditorHost { cli, module_path, executable, here })
    });
    let is_orderly =
        served.map_err(|error| Diagnostic::error("language-server", error.to_string()))?;
    Ok(if is_orderly { Status::Success } else { Status::Failure })
}

struct EditorHost<'a> {
    cli: &'a Cli,
    module_path: Vec<PathBuf>,
    executable: PathBuf,
    here: PathBuf,
}

impl Host for EditorHost<'_> {
    fn analyse(&self, source: Source, unsaved: &[Source]) -> Analysis {
        let folder =
            Path::new(&source.path).parent().filter(|it| it.is_absolute()).unwrap_or(&self.here);
        let usual = [folder.to_owned(), self.here.clone()];
        let folders = if self.module_path.is_empty() { &usual[..] } else { &self.module_path };
        analyse(source, &mut ModulePath::new(folders, unsaved).loader(&self.here), Stage::Typed)
    }

    fn specifications(&self, folder: &Path) -> Vec<Source> {
        let inputs = folder.is_dir().then(|| Input::all(&[folder.into()], None).ok()).flatten();
        inputs.iter().flatten().filter_map(|input| input.read().ok()).collect()
    }

    fn check_command(&self, file: &Path) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(["--check", "--quiet", "--message-format", "json"]).arg(file);
        self.module_path.iter().for_each(|folder| _ = command.arg("--module-path").arg(folder));
        self.cli.checking.dump_smt.iter().for_each(|it| _ = command.arg("--dump-smt").arg(it));
        let options = self.cli.backend_options().0.into_iter();
        command.args(options.map(|(key, value)| format!("--option={key}={value}")));
        command
    }
}
