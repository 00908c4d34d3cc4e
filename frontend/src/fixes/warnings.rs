//! The edits that make a statement say what it seems to say.

use std::ops::Range;

use pant_ir::{Chapter, Decl, Program, Span};

use super::Fix;
use crate::code::Code;
use crate::syntax::Lexeme;

/// `tokens` are those of the warning's module, less its comments.
pub fn fixes(
    program: &Program,
    code: &str,
    span: Span,
    tokens: &[(Lexeme, Range<usize>)],
    newline: &str,
) -> Vec<Fix> {
    let (text, place) = (program[span.module].source.text(), span.range());
    let chapters = &program[span.module].chapters;
    let starts_before = |chapter: &Chapter| {
        chapter.head.first().is_some_and(|&it| program[it].span.start <= span.start)
    };
    let chapters = &chapters[..chapters.partition_point(starts_before)];
    let action =
        chapters.last().and_then(|chapter| program.action_of(chapter)).map(|it| &program[it]);
    let fixes = if code == Code::IntegerDivision.name() {
        let (title, range) = ("Divide exactly".into(), place.start..place.start);
        [Some(Fix { title, range, text: "1.0 * ".into() }), None]
    } else if code == Code::FilterLikeBinding.name() {
        let range = balanced(text, tokens, place);
        let (title, text) = ("Write it as a test".into(), format!("({})", &text[range.clone()]));
        [Some(Fix { title, range, text }), None]
    } else if code == Code::GuardInLabel.name() {
        let guard = text[place.start + 1..place.end].trim();
        [action.map(|action| as_guard(text, action, place.clone(), guard)), None]
    } else if code == Code::PreconditionInBody.name() {
        // A guard cannot have `->` or a quantifier at its top.
        let guard = format!("({})", &text[place.start..place.end - 1]);
        let plain = chapters.iter().rfind(|chapter| program.action_of(chapter).is_none());
        [
            plain.and_then(|plain| as_invariant(program, plain, span, newline)),
            action.map(|action| as_guard(text, action, place.clone(), &guard)),
        ]
    } else {
        [None, None]
    };
    fixes.into_iter().flatten().collect()
}

fn as_guard(text: &str, action: &Decl, from: Range<usize>, guard: &str) -> Fix {
    let separator = if action.signature().is_empty() { " @" } else { "," };
    let dot = action.span.end as usize - 1;
    moved("Make it a guard", text, from, dot, &format!("{separator} {guard}"))
}

/// The statement takes the doc lines directly above it along.
fn as_invariant(program: &Program, plain: &Chapter, statement: Span, newline: &str) -> Option<Fix> {
    let module = &program[statement.module];
    let (text, mut from) = (module.source.text(), statement.range());
    for comment in module.comments.iter().rev().skip_while(|it| it.span.start > statement.start) {
        let gap = &text[comment.span.end as usize..from.start];
        let starts_line =
            text[..comment.span.start as usize].trim_end_matches([' ', '\t']).ends_with('\n');
        if !starts_line || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
            break;
        }
        from.start = comment.span.start as usize;
    }
    let last = plain.body.last().map(|&prop| program[prop].span).or(plain.markers.separator)?;
    let new = format!("{newline}{}", &text[from.clone()]);
    Some(moved("Make it an invariant", text, from, last.end as usize, &new))
}

/// Deletes `from` and inserts `new` at `to`, as one replacement.
fn moved(title: &str, text: &str, from: Range<usize>, to: usize, new: &str) -> Fix {
    let (range, text) = match to < from.start {
        true => (to..from.end, [new, text[to..from.start].trim_end_matches([' ', '\t'])].concat()),
        false => (from.start..to, [&text[from.end..to], new].concat()),
    };
    Fix { title: title.into(), range, text }
}

/// A span leaves out the parentheses that close after its last operand. This takes them in.
fn balanced(text: &str, tokens: &[(Lexeme, Range<usize>)], place: Range<usize>) -> Range<usize> {
    let mut depth = 0;
    let mut tokens = tokens.iter().map(|(_, range)| range).skip_while(|it| it.start < place.start);
    let last = tokens.find(|&token| {
        depth += match &text[token.clone()] {
            "(" => 1,
            ")" => -1,
            _ => 0,
        };
        depth == 0 && token.end >= place.end
    });
    place.start..last.map_or(place.end, |token| token.end)
}
