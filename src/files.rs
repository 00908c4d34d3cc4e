//! Replaces files atomically: a reader, or a crash, sees the old contents or the new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pant_ir::Diagnostic;
use tempfile::{NamedTempFile, TempPath};

use crate::input::openable;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// Files that are all written out before any takes its place, so that a full disk changes nothing.
#[derive(Default)]
pub struct StagedFiles(Vec<(TempPath, PathBuf)>);

impl StagedFiles {
    pub fn stage(&mut self, path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
        let staged = match fs::metadata(path) {
            // A device or a pipe cannot be replaced, only written to.
            Ok(existing) if !existing.is_file() => fs::write(path, contents),
            _ => {
                let target = real_path(path);
                twin(&target, contents).map(|file| self.0.push((file.into_temp_path(), target)))
            }
        };
        staged.map_err(|error| unwritable(path, &error))
    }

    pub fn commit(self) -> Result<(), Diagnostic> {
        self.0.into_iter().try_for_each(|(file, target)| {
            file.persist(&target).map_err(|failed| unwritable(&target, &failed.error))
        })
    }
}

/// For a file that cannot be made again: its new contents reach the disk before the old ones go.
pub fn replace_durably(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let target = real_path(path);
    let replaced = twin(&target, contents).and_then(|file| {
        file.as_file().sync_all()?;
        Ok(file.persist(&target)?)
    });
    replaced.map(drop).map_err(|error| unwritable(path, &error))
}

/// Where a path leads once links are followed, whether or not anything is there yet.
pub fn real_path(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.set_file_name(target);
    }
    openable(&path).canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !folder.is_symlink() || folder.exists() => {
            real_path(folder).join(name)
        }
        _ => path,
    })
}

/// A temporary file beside `target`, with these contents and the target's owner and permissions.
fn twin(target: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = openable(target.parent().unwrap_or(target));
    fs::create_dir_all(folder)?;
    let existing = fs::metadata(target).ok();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        // What any new file gets, once the umask has had its say.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let file = builder
        .prefix(".pant-")
        .tempfile_in(folder)
        .map_err(|error| io::Error::from(error.kind()))?;
    file.as_file().write_all(contents)?;
    if let Some(existing) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away; anyone else's stays their own.
            let _ = fchown(&file, Some(existing.uid()), Some(existing.gid()));
        }
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("unwritable-output", format!("cannot write {}: {error}", path.display()))
}
