//! Reads a specification from a file or from standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use pant_frontend::limits::FILE_SIZE;
use pant_ir::{Diagnostic, Source};

pub enum Input<'a> {
    Stdin,
    File(&'a Path),
}

impl<'a> Input<'a> {
    pub fn all(arguments: &'a [PathBuf]) -> Vec<Self> {
        let named = |path: &'a PathBuf| {
            if path.as_os_str() == "-" { Self::Stdin } else { Self::File(path) }
        };
        if arguments.is_empty() { vec![Self::Stdin] } else { arguments.iter().map(named).collect() }
    }

    /// The empty path stands for the working directory.
    pub fn folder(&self) -> &'a Path {
        match self {
            Self::Stdin => None,
            Self::File(path) => path.parent(),
        }
        .unwrap_or(Path::new(""))
    }

    pub fn is_keyboard(&self) -> bool {
        matches!(self, Self::Stdin) && io::stdin().is_terminal()
    }

    pub fn read(&self) -> Result<Source, Diagnostic> {
        let (name, text) = match self {
            Self::Stdin => ("<stdin>".into(), read_text(io::stdin())),
            Self::File(path) => (path.display().to_string(), File::open(path).and_then(read_text)),
        };
        match text {
            Ok(text) => Ok(Source::new(name, text)),
            Err(error) => {
                Err(Diagnostic::error("unreadable-input", format!("cannot read {name}: {error}")))
            }
        }
    }
}

fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    // Stopping just past the limit bounds the cost of an endless stream.
    if reader.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes)? > FILE_SIZE {
        return Err(io::Error::other(format!("it is larger than {} MB", FILE_SIZE >> 20)));
    }
    pant_frontend::decode(&bytes).map_err(io::Error::other)
}
