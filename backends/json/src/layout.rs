//! Lays JSON out with one statement a line. Indenting every level would make the text quadratic
//! in the length of a chain of operators.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

/// One object and a line feed.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written =
        value.serialize(&mut Serializer::with_formatter(&mut bytes, JsonLayout::default()));
    written.expect("memory takes any write, and all keys are strings");
    bytes.push(b'\n');
    bytes
}

#[derive(Default)]
struct JsonLayout {
    depth: usize,
    /// How many of the open containers have a line for each item.
    tall: usize,
    in_array: bool,
    has_items: bool,
}

impl JsonLayout {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: u8) -> io::Result<()> {
        // The root and its members are tall, as are the objects in a list there, and their lists.
        let is_tall = match self.depth {
            0 | 1 => true,
            2 => self.in_array,
            3 => bracket == b'[',
            _ => false,
        };
        if self.depth == 1 {
            self.in_array = bracket == b'[';
        }
        self.tall += usize::from(is_tall && self.tall == self.depth);
        self.depth += 1;
        self.has_items = false;
        out.write_all(&[bracket])
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: u8) -> io::Result<()> {
        if self.tall == self.depth {
            self.tall -= 1;
            if self.has_items {
                self.new_line(out)?;
            }
        }
        self.depth -= 1;
        self.has_items = true;
        out.write_all(&[bracket])
    }

    fn item(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.has_items = true;
        if self.tall < self.depth {
            return if first { Ok(()) } else { out.write_all(b", ") };
        }
        out.write_all(if first { b"" } else { b"," })?;
        self.new_line(out)
    }

    fn new_line(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        out.write_all(&b"\n        "[..=2 * self.tall])
    }
}

impl Formatter for JsonLayout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'[')
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b']')
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'{')
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b'}')
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
