//! Turns the bytes of a document into text.

use encoding_rs::{DecoderResult, UTF_8};
use pant_ir::{Position, Source};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not valid {encoding} at line {}, column {}", position.line, position.column)]
pub struct DecodeError {
    encoding: &'static str,
    /// Where the first bad byte is.
    pub position: Position,
}

/// Reads UTF-8, or UTF-16 if a byte-order mark says so. The mark is dropped.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    if decoder.decode_to_string_without_replacement(bytes, &mut text, true).0
        == DecoderResult::InputEmpty
    {
        text.shrink_to_fit();
        return Ok(text);
    }
    let end = text.len() as u32;
    Err(DecodeError {
        encoding: decoder.encoding().name(),
        position: Source::new("", text).position(end),
    })
}
