//! The edits that carry out a diagnostic's hint. They are worked out only when an editor asks.

mod warnings;

use std::ops::Range;

use pant_ir::{Diagnostic, Program, Severity};

use crate::syntax::{Lexeme, MISSING_DOT, lexemes};

/// A replacement in the diagnostic's own module.
#[derive(Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub range: Range<usize>,
    pub text: String,
}

pub fn fixes(program: &Program, diagnostic: &Diagnostic) -> Vec<Fix> {
    let Some((span, hint)) = diagnostic.span.zip(diagnostic.help.as_deref()) else {
        return Vec::new();
    };
    let (module, place) = (&program[span.module], span.range());
    let text = module.source.text();
    let mut tokens = lexemes(text);
    tokens.retain(|(lexeme, _)| !matches!(lexeme, Lexeme::Comment | Lexeme::Doc));
    let before = || tokens.iter().filter(|(_, range)| range.start < place.end);
    let replace =
        |range, new: &str| Fix { title: format!("Write `{new}`"), range, text: new.into() };
    let insert = |at: usize, title: &str, new: String| Fix {
        title: format!("Add `{title}`"),
        range: at..at,
        text: new,
    };
    let name = before().rfind(|(it, _)| matches!(it, Lexeme::UpperName | Lexeme::LowerName));
    let name = name.map(|(_, range)| range.clone()).filter(|range| range.start >= place.start);
    let after_header = |with_imports: bool| {
        let imports = module.imports.last().filter(|_| with_imports).map(|import| import.span);
        imports.or(module.header.as_ref().map(|header| header.span)).map(|span| span.end as usize)
    };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };

    if diagnostic.severity == Severity::Warning {
        return warnings::fixes(program, &diagnostic.code, span, &tokens, newline);
    }

    // A hint quotes what it is about, so its words and its quotations alternate.
    let fix = match hint.split('`').collect::<Vec<_>>()[..] {
        ["did you mean ", new, "?"] => name.map(|name| replace(name, new)),
        ["write ", new, " instead of ", old, ""] => {
            let found = before().rfind(|(_, range)| text[range.start..].starts_with(old));
            found.map(|(_, range)| replace(range.start..range.start + old.len(), new))
        }
        ["write ", new, ""] if !new.contains(' ') => {
            // A word must not run into its neighbours.
            let gap = |neighbour: Option<char>| {
                let would_join =
                    neighbour.is_some_and(|it| it.is_alphanumeric() || "-_?!".contains(it));
                if would_join && new.ends_with(char::is_alphabetic) { " " } else { "" }
            };
            let (left, right) =
                (text[..place.start].chars().next_back(), text[place.end..].chars().next());
            let text = format!("{}{new}{}", gap(left), gap(right));
            Some(Fix { text, ..replace(place.clone(), new) })
        }
        ["a module cannot qualify its own names; write ", new, ""] => Some(replace(place, new)),
        ["write ", _, " or ", ..] => {
            let choices = hint.split('`').skip(1).step_by(2).filter(|choice| choice.contains("::"));
            return choices.filter_map(|choice| Some(replace(name.clone()?, choice))).collect();
        }
        ["add ", line, "."] | ["add ", line, ""] => {
            after_header(false).map(|at| insert(at, line, format!("{newline}{line}")))
        }
        ["declare it with ", line, _] => {
            after_header(true).map(|at| insert(at, line, format!("{newline}{line}")))
        }
        _ if hint == MISSING_DOT || hint == "end the statement with `.`" => {
            let mut earlier = tokens.windows(2).filter(|pair| pair[1].1.start <= place.start);
            let line_end =
                earlier.rfind(|pair| text[pair[0].1.end..pair[1].1.start].contains('\n'));
            let last = tokens.last().filter(|(_, range)| range.end <= place.start);
            let previous = before().rfind(|(_, range)| range.end <= place.start);
            let end =
                if hint == MISSING_DOT { last.or(line_end.map(|pair| &pair[0])) } else { previous };
            end.map(|(_, range)| insert(range.end, ".", ".".into()))
        }
        _ => None,
    };
    fix.into_iter().collect()
}
