//! Finds and opens the logs that a runtime check reads.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use pant_ir::{Diagnostic, Options, counted};
use pant_rac::Log;

use crate::input::{files_under, is_file_of_kind, unreadable};

/// The files of a folder that count as logs.
const EXTENSIONS: [&str; 5] = ["jsonl", "ndjson", "json", "itf", "log"];

/// The logs that the options name.
pub fn names(options: &Options) -> impl Iterator<Item = &str> {
    options.all("trace").chain(options.all("state"))
}

/// The options, with a `trace` for each log in a folder in place of the folder.
pub fn expand(options: &Options, warn: &mut dyn FnMut(Diagnostic)) -> Result<Options, Diagnostic> {
    let mut expanded = Vec::new();
    for (key, value) in &options.0 {
        if key == "trace" && value != "-" && Path::new(value).is_dir() {
            expanded.extend(in_folder(value, warn)?.map(|log| (key.clone(), log)));
        } else {
            expanded.push((key.clone(), value.clone()));
        }
    }
    Ok(Options(expanded))
}

pub fn has_log_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn in_folder(
    folder: &str,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<impl Iterator<Item = String> + use<>, Diagnostic> {
    let files = files_under(Path::new(folder), None)?.into_iter();
    let (logs, others): (Vec<_>, Vec<_>) =
        files.filter(|path| !is_file_of_kind(path, "pant")).partition(|it| has_log_extension(it));
    let help = format!("a log in a folder ends in `.{}`", EXTENSIONS.iter().format("`, `."));
    if logs.is_empty() {
        return Err(unreadable(folder, &"it has no logs").help(help));
    }
    if let Some(first) = others.first() {
        let (count, first) = (counted(others.len(), "file"), first.display());
        let message = format!("left out {count} of {folder}, starting with {first}");
        warn(Diagnostic::warning("skipped-input", message).help(help));
    }
    Ok(logs.into_iter().map(|path| path.display().to_string()))
}

/// `-` is standard input.
pub fn named(name: &str) -> Box<dyn Log> {
    let path = PathBuf::from(name);
    if path.is_file() && name != "-" {
        return Box::new(Stored(path));
    }
    Box::new(Streamed(Rc::new(Stream {
        path: (name != "-").then_some(path),
        is_released: Cell::new(false),
        opened: RefCell::new(None),
    })))
}

struct Stored(PathBuf);

impl Log for Stored {
    fn name(&self) -> String {
        self.0.display().to_string()
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(&self.0)?))
    }

    fn is_live(&self) -> bool {
        false
    }

    fn release(&self) {}
}

/// A pipe can be read only once, so what comes through it is kept in a temporary file until that
/// is released.
#[derive(Clone)]
struct Streamed(Rc<Stream>);

struct Stream {
    path: Option<PathBuf>,
    is_released: Cell<bool>,
    opened: RefCell<Option<(Box<dyn Read>, File)>>,
}

impl Log for Streamed {
    fn name(&self) -> String {
        self.0.path.as_ref().map_or("<stdin>".into(), |path| path.display().to_string())
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        match &mut *self.0.opened.borrow_mut() {
            Some(_) if self.0.is_released.get() => {
                return Err(io::Error::other(
                    "it uses a name that its first line does not declare, and a stream is not read twice",
                ));
            }
            Some((_, copy)) => copy.rewind()?,
            unopened => {
                let source: Box<dyn Read> = match &self.0.path {
                    Some(path) => Box::new(File::open(path)?),
                    None => Box::new(io::stdin()),
                };
                *unopened = Some((source, tempfile::tempfile()?));
            }
        }
        Ok(Box::new(self.clone()))
    }

    fn is_live(&self) -> bool {
        true
    }

    fn release(&self) {
        self.0.is_released.set(true);
    }
}

impl Read for Streamed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some((source, copy)) = &mut *self.0.opened.borrow_mut() else { return Ok(0) };
        if let replayed @ 1.. = copy.read(buffer)? {
            return Ok(replayed);
        }
        let length = source.read(buffer)?;
        if !self.0.is_released.get() {
            copy.write_all(&buffer[..length])?;
        }
        Ok(length)
    }
}
