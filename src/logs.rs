//! Opens the logs that a runtime check reads.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::rc::Rc;

use pant_rac::Log;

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
