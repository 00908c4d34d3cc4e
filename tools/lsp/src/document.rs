//! Texts, and the protocol's ways to name them and places in them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, TextDocumentContentChangeEvent, Uri};
use pant_ir::Source;
use url::Url;

/// Converts between byte offsets and positions, which count UTF-16 units.
pub struct Lines<'t> {
    pub text: &'t str,
    index: LineIndex,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, index: LineIndex::new(text) }
    }

    pub fn position(&self, offset: usize) -> Position {
        let narrow =
            self.index.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
        let wide = self.index.to_wide(WideEncoding::Utf16, narrow);
        Position::new(narrow.line, wide.map_or(narrow.col, |wide| wide.col))
    }

    pub fn range(&self, range: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let own = self.line(line);
        let wide = WideLineCol { line, col: character.min(own.len() as u32) };
        let column = self.index.to_utf8(WideEncoding::Utf16, wide).map_or(0, |narrow| narrow.col);
        self.text.floor_char_boundary(own.end.min(own.start + column as usize))
    }

    /// The offset of a line and a column as `pant` prints them: from 1, and in characters.
    pub fn printed_offset(&self, line: u32, column: usize) -> usize {
        let own = self.line(line.saturating_sub(1));
        let character = self.text[own.clone()].char_indices().nth(column.saturating_sub(1));
        character.map_or(own.end, |(at, _)| own.start + at)
    }

    /// Without its line break.
    fn line(&self, line: u32) -> Range<usize> {
        let range = self.index.line(line).map_or(self.text.len()..self.text.len(), Range::from);
        range.start..range.start + self.text[range].trim_end_matches(['\r', '\n']).len()
    }
}

/// A file that is open in the editor.
pub struct OpenDocument {
    pub uri: Uri,
    pub version: i32,
    pub source: Source,
}

impl OpenDocument {
    pub fn new(uri: Uri, version: i32, text: String) -> Self {
        let mut document = Self { source: Source::new(path_of(&uri), ""), uri, version };
        document.set_text(text);
        document
    }

    pub fn edit(
        &mut self,
        TextDocumentContentChangeEvent { range, text, .. }: TextDocumentContentChangeEvent,
    ) {
        let Some(range) = range else { return self.set_text(text) };
        let (lines, mut whole) = (Lines::new(self.source.text()), self.source.text().to_owned());
        let start = lines.offset(range.start);
        whole.replace_range(start..lines.offset(range.end).max(start), &text);
        self.set_text(whole);
    }

    /// Some editors count a byte-order mark as text. This space is as long in both encodings.
    fn set_text(&mut self, text: String) {
        let text =
            text.strip_prefix('\u{feff}').map(|rest| format!("\u{2002}{rest}")).unwrap_or(text);
        self.source = Source::new(&self.source.path, text);
    }
}

pub fn file_of(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// What a source is called: its file or, if it has none yet, its URI.
pub fn path_of(uri: &Uri) -> String {
    file_of(uri).map_or_else(|| uri.as_str().into(), |file| file.display().to_string())
}

pub fn uri_of(path: &str) -> Option<Uri> {
    // `Url` leaves some characters as they are that a URI may not have in its path.
    let url = Url::from_file_path(std::path::absolute(Path::new(path)).ok()?).ok()?;
    let escaped = ['[', ']', '^', '|'].into_iter().fold(String::from(url), |text, character| {
        text.replace(character, &format!("%{:02X}", u32::from(character)))
    });
    escaped.parse().ok()
}
