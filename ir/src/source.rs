//! Source text and places in it.

use std::iter;
use std::ops::Range;
use std::sync::OnceLock;

use crate::ModuleId;

/// A range of bytes in one module's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub module: ModuleId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Lines and columns count from 1, columns in characters. The end is just past the last one.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Position"))]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// Decoded text, without its byte-order mark.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// What diagnostics call the file.
    pub path: String,
    text: String,
    index: OnceLock<LineIndex>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), index: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn position(&self, offset: u32) -> Position {
        let index = self.index.get_or_init(|| LineIndex::new(&self.text));
        let line = index.line_starts.partition_point(|&start| start <= offset);
        let characters_before = |offset| index.characters_before(&self.text, offset as usize);
        let column = characters_before(offset) - characters_before(index.line_starts[line - 1]) + 1;
        Position { line, column }
    }
}

/// Finds a position without reading its whole line, which in a generated file may be megabytes.
#[derive(Clone, Debug)]
struct LineIndex {
    line_starts: Vec<u32>,
    /// The characters before each block of bytes.
    block_starts: Vec<usize>,
}

impl LineIndex {
    const BLOCK: usize = 256;

    fn new(text: &str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let after_blocks = text.as_bytes().chunks(Self::BLOCK).scan(0, |total, block| {
            *total += count_characters(block);
            Some(*total)
        });
        Self {
            line_starts: iter::once(0).chain(after_breaks).collect(),
            block_starts: iter::once(0).chain(after_blocks).collect(),
        }
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        let block = offset / Self::BLOCK;
        self.block_starts[block] + count_characters(&text.as_bytes()[block * Self::BLOCK..offset])
    }
}

/// Counts the bytes that start a character, since a block may begin or end inside one.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0b1100_0000 != 0b1000_0000).count()
}

#[cfg(test)]
mod tests {
    use super::{Position, Source};

    #[test]
    fn columns_count_characters_however_long_the_line() {
        let source = Source::new("", format!("é\n{}", "aé→".repeat(300)));
        let second_line = source.text().char_indices().skip(2).map(|(offset, _)| offset);
        for (offset, column) in second_line.chain([source.text().len()]).zip(1..) {
            assert_eq!(source.position(offset as u32), Position { line: 2, column });
        }
    }
}
