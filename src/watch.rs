//! `--watch`: runs again whenever something that the run may read has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};
use pant_ir::{Diagnostic, Status};

use crate::files::real_path;
use crate::run::Run;
use crate::usage::misuse;
use crate::{logs, templates};

/// An editor saves in several steps, which are over once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(50);

pub fn repeat(run: &Run<'_>) -> Result<Status, Diagnostic> {
    let cli = run.cli;
    let given = || {
        let others = run.options.all("template").chain(logs::names(&run.options));
        cli.files.iter().map(PathBuf::as_path).chain(others.map(Path::new))
    };
    if given().any(|path| path.as_os_str() == "-") {
        return Err(misuse("`--watch` cannot watch standard input"));
    }
    let log_folders: Vec<_> = run.options.all("trace").map(|it| real_path(it.as_ref())).collect();
    let named: Vec<_> = given().map(real_path).collect();
    let outputs =
        [&cli.output.file, &cli.output.out_dir].into_iter().flatten().map(|path| real_path(path));
    let outputs: Vec<_> =
        outputs.filter(|output| !named.iter().any(|path| path.starts_with(output))).collect();

    // Folders are watched, since a file that is saved by renaming is a new file.
    let default_path = [PathBuf::new()];
    let imports = if cli.module_path.is_empty() { &default_path[..] } else { &cli.module_path };
    let beside = given()
        .chain(named.iter().map(PathBuf::as_path))
        .filter(|path| !path.is_dir())
        .filter_map(Path::parent);
    let shallow = beside
        .chain(imports.iter().map(PathBuf::as_path))
        .map(|folder| (real_path(folder), RecursiveMode::NonRecursive));
    let deep = named
        .iter()
        .filter(|path| path.is_dir())
        .map(|folder| (folder.clone(), RecursiveMode::Recursive));
    let folders: BTreeMap<_, _> =
        shallow.filter(|(folder, _)| folder.is_dir()).chain(deep).collect();

    let failure = |error: notify::Error| {
        Diagnostic::error("cannot-watch", format!("cannot watch for changes: {error}"))
    };
    let (sender, changes) = mpsc::channel();
    let matters = move |path: &PathBuf| {
        let is_source =
            path.extension().is_some_and(|own| own == "pant" || own == templates::EXTENSION);
        let is_log =
            logs::has_log_extension(path) && log_folders.iter().any(|it| path.starts_with(it));
        (is_source || is_log || named.contains(path) || path.is_dir())
            && !outputs.iter().any(|output| path.starts_with(output))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| {
            event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(&matters))
        }) {
            let _ = sender.send(());
        }
    })
    .map_err(failure)?;
    folders.iter().try_for_each(|(folder, &mode)| watcher.watch(folder, mode)).map_err(failure)?;

    loop {
        let status = run.once();
        let verdict = if status == Status::Success { "Done" } else { "Failed" };
        run.terminal.note(&format!("{verdict}. Watching for changes until Ctrl-C."));
        if run.terminal.is_closed() || changes.recv().is_err() {
            return Ok(status);
        }
        while changes.recv_timeout(QUIET).is_ok() {}
    }
}
