//! The canonical text of literals.

/// Drops leading zeros.
pub(super) fn natural(digits: &str) -> &str {
    let zeros = digits.len() - digits.trim_start_matches('0').len();
    &digits[zeros.min(digits.len() - 1)..]
}

/// Drops the zeros at both ends, but keeps a digit on each side of the point.
pub(super) fn real(text: &str) -> &str {
    let point = text.find('.').expect("a real literal has a point");
    let start = point - natural(&text[..point]).len();
    let end = text.trim_end_matches('0').len().max(point + 2);
    &text[start..end]
}

/// Drops the quotes and decodes the escapes.
pub(super) fn string(quoted: &str) -> String {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    let mut text = String::with_capacity(quoted.len());
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('r') => '\r',
                other => other.unwrap_or(character),
            },
            _ => character,
        });
    }
    text
}
