//! Turns diagnostics into text.

use std::borrow::Cow;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use pant_ir::{Diagnostic, Program, Severity, Span};

/// `FILE:LINE:COL: error: MESSAGE`, which editors and scripts parse.
pub fn one_line(diagnostic: &Diagnostic, program: Option<&Program>) -> String {
    let place = match program.zip(diagnostic.span) {
        Some((program, span)) => program.locate(span),
        None => "pant".into(),
    };
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let hint = diagnostic.help.as_ref().map(|help| format!(" (hint: {help})")).unwrap_or_default();
    printable(&format!("{place}: {severity}: {}{hint}", diagnostic.message)).into_owned()
}

/// The message, the source with the place underlined, and the hint.
pub fn with_source(
    diagnostic: &Diagnostic,
    program: Option<&Program>,
    renderer: &Renderer,
) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(printable(&diagnostic.message)).id(&*diagnostic.code);
    let place = program.zip(diagnostic.span).map(|(program, span)| snippet(program, span));
    let help = diagnostic.help.as_ref().map(|help| Level::HELP.message(printable(help)));
    renderer.render(&[Group::with_title(title).elements(place).elements(help)])
}

/// Escapes whatever in a user's text could break a line or drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_disruptive) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_disruptive(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// Control characters, Unicode's own line breaks, and the overrides of text direction.
fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Holds only the lines that the span touches, since the renderer's time grows with its text.
fn snippet(program: &Program, span: Span) -> Snippet<'_, Annotation<'_>> {
    let source = &program[span.module].source;
    let (text, range) = (source.text(), span.range());
    let start = text[..range.start].rfind('\n').map_or(0, |line_break| line_break + 1);
    let end = text[range.end..].find('\n').map_or(text.len(), |length| range.end + length);
    // The renderer shows the other controls as pictures. `¿` is as long as these, so offsets hold.
    let lines = text[start..end].replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "¿");
    // An empty line at the end of the input must still be a line.
    Snippet::source(lines + "\n")
        .path(printable(&source.path))
        .line_start(source.position(span.start).line)
        .annotation(AnnotationKind::Primary.span(range.start - start..range.end - start))
}
