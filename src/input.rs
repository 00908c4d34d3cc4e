//! Finds the specifications that the command line names, and reads them.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pant_frontend::limits::FILE_SIZE;
use pant_ir::{Diagnostic, Source};
use walkdir::{DirEntry, WalkDir};

pub struct Input {
    /// Absent for standard input.
    pub path: Option<PathBuf>,
    /// Where its output goes in an output folder, without an extension.
    pub stem: String,
    /// Text that a program wrote, in place of standard input.
    pub generated: Option<Source>,
}

impl Input {
    /// A folder stands for the `*.pant` files under it, but not those under `out_dir`.
    pub fn all(arguments: &[PathBuf], out_dir: Option<&Path>) -> Result<Vec<Self>, Diagnostic> {
        let stdin = || Self { path: None, stem: "stdin".into(), generated: None };
        let each = arguments.iter().map(|path| match path {
            _ if path.as_os_str() == "-" => Ok(vec![stdin()]),
            _ if path.is_dir() => Self::under(path, out_dir),
            _ => Ok(vec![Self::file(path, path.parent().unwrap_or(path))]),
        });
        if arguments.is_empty() { Ok(vec![stdin()]) } else { each.flatten_ok().collect() }
    }

    pub fn generated(source: Source) -> Self {
        Self { path: None, stem: "generated".into(), generated: Some(source) }
    }

    fn file(path: &Path, base: &Path) -> Self {
        let relative = path.strip_prefix(base).unwrap_or(path).with_extension("");
        Self {
            path: Some(path.into()),
            stem: relative.iter().map(|part| part.to_string_lossy()).join("/"),
            generated: None,
        }
    }

    fn under(folder: &Path, out_dir: Option<&Path>) -> Result<Vec<Self>, Diagnostic> {
        let mut paths = files_under(folder, out_dir)?;
        paths.retain(|path| is_file_of_kind(path, "pant"));
        if paths.is_empty() {
            return Err(unreadable(&folder.display().to_string(), &"it has no `.pant` files"));
        }
        Ok(paths.iter().map(|path| Self::file(path, folder)).collect())
    }

    /// The empty path stands for the working directory.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub fn name(&self) -> String {
        let unsaved = self.generated.as_ref().map_or("<stdin>", |source| &source.path);
        self.path.as_ref().map_or(unsaved.into(), |path| path.display().to_string())
    }

    pub fn is_keyboard(&self) -> bool {
        self.path.is_none() && self.generated.is_none() && io::stdin().is_terminal()
    }

    pub fn read(&self) -> Result<Source, Diagnostic> {
        match (&self.path, &self.generated) {
            (Some(path), _) => read_file(path),
            (None, Some(source)) => Ok(source.clone()),
            (None, None) => read(self.name(), Ok(io::stdin())),
        }
    }
}

/// The files at any depth under a folder, in order, less hidden ones and those under `out_dir`.
pub fn files_under(folder: &Path, out_dir: Option<&Path>) -> Result<Vec<PathBuf>, Diagnostic> {
    let out_dir = out_dir.and_then(|folder| folder.canonicalize().ok());
    let is_skipped = |entry: &DirEntry| {
        let is_output =
            || entry.file_type().is_dir() && entry.path().canonicalize().ok() == out_dir;
        entry.depth() > 0 && (entry.file_name().as_encoded_bytes().starts_with(b".") || is_output())
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_skipped(entry));
    let files = entries.filter_ok(|entry| !entry.file_type().is_dir()).map_ok(DirEntry::into_path);
    files.try_collect().map_err(|error| unreadable(&folder.display().to_string(), &error))
}

/// Only a regular file counts, since opening a named pipe would wait for ever.
pub fn is_file_of_kind(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension) && path.is_file()
}

/// The files with an extension that are directly in a folder, in order.
pub fn files_in(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let paths = openable(folder).read_dir()?.flatten().map(|entry| folder.join(entry.file_name()));
    Ok(paths.filter(|path| is_file_of_kind(path, extension)).sorted().collect())
}

/// The empty path is the working directory, and adds nothing to its files' names.
pub fn openable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

pub fn read_file(path: &Path) -> Result<Source, Diagnostic> {
    read(path.display().to_string(), File::open(path))
}

fn read(name: String, reader: io::Result<impl Read>) -> Result<Source, Diagnostic> {
    let text = reader.and_then(read_text).map_err(|error| unreadable(&name, &error))?;
    Ok(Source::new(name, text))
}

pub fn unreadable(name: &str, reason: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unreadable-input", format!("cannot read {name}: {reason}"))
}

fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    // Stopping just past the limit bounds the cost of an endless stream.
    if reader.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes)? > FILE_SIZE {
        return Err(io::Error::other(format!("it is larger than {} MB", FILE_SIZE >> 20)));
    }
    pant_frontend::decode(&bytes).map_err(io::Error::other)
}
