//! Reads a log entry by entry, in either format.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use pant_ir::{Position, Source};
use pant_model::Model;

use crate::entries::EntryDecoder;
use crate::json::{JsonMembers, JsonProblem, JsonText, member};
use crate::{Elements, Entry};

/// The longest line of JSON Lines, and the largest ITF document, in bytes.
const MAX_TEXT: u64 = 1 << 30;
const BUFFER_SIZE: usize = 1 << 16;

#[derive(Debug)]
pub struct Malformed {
    pub position: Position,
    pub message: String,
    pub help: Option<String>,
}

/// JSON Lines is read as a stream. ITF is one object, and is held whole.
pub struct Reader<'m, R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    entries: EntryDecoder<'m>,
    line: Vec<u8>,
    lines_read: usize,
    is_first: bool,
    /// An ITF document, and where its remaining states are.
    itf: Option<(Source, std::vec::IntoIter<Range<usize>>)>,
}

impl<'m, R: Read> Reader<'m, R> {
    /// New names are added to `elements`. The sizes of the model's domains do not matter.
    pub fn new(model: &'m Model, elements: Elements, input: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: BufReader::with_capacity(BUFFER_SIZE, text),
            entries: EntryDecoder::new(model, elements),
            line: Vec::new(),
            lines_read: 0,
            is_first: true,
            itf: None,
        }
    }

    pub fn elements(&mut self) -> &mut Elements {
        &mut self.entries.decoder.elements
    }

    /// Fills in the next entry, and says whether there was one. A log has at least one.
    pub fn read(&mut self, entry: &mut Entry) -> Result<bool, Malformed> {
        entry.calls.clear();
        entry.cells.clear();
        let is_first = std::mem::replace(&mut self.is_first, false);
        let found = self.read_entry(is_first, entry)?;
        if is_first && !found {
            return Err(
                LogPosition { text: "", line: 1 }.error(0, "the log has no state in it".into())
            );
        }
        Ok(found)
    }

    fn read_entry(&mut self, is_first: bool, entry: &mut Entry) -> Result<bool, Malformed> {
        if let Some((source, states)) = &mut self.itf {
            let Some(state) = states.next() else { return Ok(false) };
            let place = LogPosition { text: source.text(), line: 1 };
            entry.line = source.position(state.start as u32).line;
            let read = self.entries.itf_state(JsonText(&place.text[state]), is_first, entry);
            return read.map(|()| true).map_err(|problem| place.problem(*problem));
        }
        if !self.next_line()? {
            return Ok(false);
        }
        entry.line = self.lines_read;
        if is_first && is_unfinished(&self.line) {
            self.fill(|input, line| input.read_to_end(line))?;
        }
        let place = LogPosition::new(&self.line, entry.line)?;
        let members = place.members()?;
        if !is_first || member(&members, "states").or(member(&members, "vars")).is_none() {
            let read = self.entries.line(&members, is_first, entry);
            return read.map(|()| true).map_err(|problem| place.problem(*problem));
        }

        let states = member(&members, "states").and_then(JsonText::items);
        let states = states.ok_or_else(|| place.error(0, "ITF needs a list of `states`".into()))?;
        let header = self.entries.itf_header(&members, states.first().copied());
        header.map_err(|problem| place.problem(*problem))?;
        // Blank lines stand in for those that were skipped, so that positions hold.
        let skipped = "\n".repeat(entry.line - 1);
        let ranges = states.iter().map(|state| {
            let start = skipped.len() + state.offset_in(place.text);
            start..start + state.0.len()
        });
        let ranges: Vec<_> = ranges.collect();
        self.itf = Some((Source::new("", skipped + place.text), ranges.into_iter()));
        drop(members);
        if self.next_line()? {
            let place = LogPosition { text: "", line: self.lines_read };
            return Err(place.error(0, "there is more text after the ITF object".into()));
        }
        self.read_entry(is_first, entry)
    }

    /// Moves to the next line that is not blank.
    fn next_line(&mut self) -> Result<bool, Malformed> {
        loop {
            self.line.clear();
            self.lines_read += 1;
            if self.fill(|input, line| input.read_until(b'\n', line))? == 0 {
                return Ok(false);
            }
            if !self.line.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }

    fn fill(
        &mut self,
        read: impl FnOnce(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>,
    ) -> Result<usize, Malformed> {
        let place = LogPosition { text: "", line: self.lines_read };
        match read(&mut (&mut self.input).take(MAX_TEXT), &mut self.line) {
            Ok(length) if (length as u64) < MAX_TEXT => Ok(length),
            Ok(_) => Err(place.error(0, format!("this is larger than {} MB", MAX_TEXT >> 20))),
            Err(error) => Err(place.error(0, format!("cannot read further: {error}"))),
        }
    }
}

/// Whether a line opens an object that goes on over further lines.
fn is_unfinished(line: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(line).is_err_and(|error| error.is_eof())
}

/// The likeliest reason why a text stops being JSON at `offset`.
fn syntax_hint(text: &str, offset: usize) -> Option<&'static str> {
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    let starts_with = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
    Some(if before.ends_with('\r') {
        "a line ends in LF or CRLF, and this one ends in CR alone"
    } else if text.trim_start().starts_with('[') {
        "write each entry on a line of its own, with no array around them"
    } else if starts_with(&["NaN", "Infinity"]) {
        "a specification has no NaN and no infinity; `null` leaves a value out"
    } else if starts_with(&["```"]) {
        "remove the Markdown fence around the log"
    } else if starts_with(&["//", "/*", "#"]) {
        "JSON has no comments; a key that starts with `#` can hold a note"
    } else {
        return None;
    })
}

/// Some text of the log, and the line on which it starts.
#[derive(Clone, Copy)]
struct LogPosition<'t> {
    text: &'t str,
    line: usize,
}

impl<'t> LogPosition<'t> {
    fn new(bytes: &'t [u8], line: usize) -> Result<Self, Malformed> {
        str::from_utf8(bytes.trim_ascii_end()).map(|text| Self { text, line }).map_err(|error| {
            let text = &String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
            LogPosition { text, line }.error(text.len(), "the text is not valid UTF-8".into())
        })
    }

    fn members(self) -> Result<JsonMembers<'t>, Malformed> {
        JsonText::document(self.text).map_err(|error| {
            let before = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let help = syntax_hint(self.text, offset).map(String::from);
            Malformed { help, ..self.error(offset, format!("this is not a JSON object: {cause}")) }
        })
    }

    fn error(self, offset: usize, message: String) -> Malformed {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let own = Source::new("", before).position(before.len() as u32);
        Malformed {
            position: Position { line: self.line + own.line - 1, ..own },
            message,
            help: None,
        }
    }

    fn problem(self, JsonProblem { at, message, help }: JsonProblem<'_>) -> Malformed {
        Malformed { help, ..self.error(at.offset_in(self.text), message) }
    }
}
