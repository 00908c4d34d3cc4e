//! Turning a file's bytes into text.

use encoding_rs::UTF_8;
use pant_ir::{Position, Source};

/// Bytes that are not text in the encoding that they claim.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "invalid {encoding} at line {}, column {}; save the file as UTF-8",
    position.line,
    position.column
)]
pub struct DecodeError {
    pub encoding: &'static str,
    /// Where the first character that could not be read stands.
    pub position: Position,
}

/// Reads UTF-8, or UTF-16 that starts with a byte-order mark. The mark is dropped.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, encoding, malformed) = UTF_8.decode(bytes);
    if !malformed {
        return Ok(text.into_owned());
    }
    let readable = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let position = Source::new("", readable).position(readable.len() as u32);
    Err(DecodeError { encoding: encoding.name(), position })
}
