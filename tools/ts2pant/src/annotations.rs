//! `@pant`, `@pant-begin` and `@pant-type` in a function's JSDoc.

use itertools::Itertools;
use pant_frontend::{Lexeme, Sources, analyse, lexemes};
use pant_ir::{DeclKind, Diagnostic, Program, Source, Span, Stage, TypeExprId, TypeExprKind};

use crate::Fallible;
use crate::callable::Callable;
use crate::types::{JsType, Numeric};

#[derive(Default)]
pub struct Annotations {
    pub claims: Vec<(String, Span)>,
    types: Vec<(String, Span)>,
}

fn malformed(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("bad-annotation", message).at(span)
}

fn append_line(claim: &mut String, line: &str) {
    // At the start of a line, `>` would begin documentation and hide the comparison.
    claim.extend([if line.starts_with('>') { " " } else { "\n" }, line]);
}

/// Whether a line starts as only the middle of a proposition does.
fn continues(line: &str) -> bool {
    let first = line.split([' ', '(']).next().unwrap_or_default();
    matches!(first, "and" | "or" | "->" | "<->")
}

impl Annotations {
    pub fn of(callable: Callable<'_>) -> Fallible<Self> {
        let (syntax, mut all) = (callable.file.syntax, Self::default());
        let mut block: Option<(String, Span)> = None;
        // The claim that the next line may continue, and whether a blank line has come since.
        let mut open: Option<(usize, bool)> = None;
        for comment in syntax.comments.iter().filter(|it| {
            it.is_leading() && (callable.start..=callable.key().start).contains(&it.attached_to)
        }) {
            let whole = callable.file.span(&comment.content_span());
            let mut start = whole.start;
            for line in syntax.source_text[whole.range()].split_inclusive('\n') {
                let indent =
                    line.len() - line.trim_start().trim_start_matches('*').trim_start().len();
                let text = line[indent..].trim_end();
                let span = Span {
                    start: start + indent as u32,
                    end: start + (indent + text.len()) as u32,
                    ..whole
                };
                start += line.len() as u32;
                let (tag, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
                if let Some((claim, is_parted)) = open.take() {
                    if text.is_empty() {
                        open = Some((claim, true));
                    } else if !text.starts_with('@') && (!is_parted || continues(text)) {
                        let (lines, whole) = &mut all.claims[claim];
                        append_line(lines, text);
                        (whole.end, open) = (span.end, Some((claim, false)));
                        continue;
                    }
                }
                match (tag, &mut block) {
                    ("@pant-end", Some(_)) => all.claims.extend(block.take()),
                    (_, Some((lines, _))) => append_line(lines, text),
                    ("@pant", _) => {
                        open = Some((all.claims.len(), false));
                        all.claims.push((rest.into(), span));
                    }
                    ("@pant-begin", _) => block = Some((rest.into(), span)),
                    ("@pant-type", _) => all.types.push((rest.into(), span)),
                    // A claim that went unseen would pass for a true one.
                    _ if text.split_whitespace().any(|word| word.starts_with("@pant")) => {
                        return Err(malformed("this is not an annotation", span)
                            .help("start a line with `@pant`, `@pant-begin` or `@pant-type`"));
                    }
                    _ => {}
                }
            }
            // Prose may follow in a comment of its own.
            open = open.map(|(claim, is_parted)| (claim, is_parted || comment.is_block()));
        }
        block.map_or(Ok(all), |(_, span)| Err(malformed("`@pant-begin` has no `@pant-end`", span)))
    }

    pub fn retype<'a>(
        &self,
        signature: &mut [(&str, JsType<'a>)],
        opaque: &mut dyn FnMut(&str) -> JsType<'a>,
    ) -> Fallible<()> {
        for (text, span) in &self.types {
            let misspelt = || malformed("expected `@pant-type name: Type`", *span);
            let (name, written) = text.split_once(':').ok_or_else(misspelt)?;
            let param = signature.iter_mut().find(|(own, _)| *own == name.trim());
            let (_, ty) = param.ok_or_else(|| {
                malformed(format!("there is no parameter `{}`", name.trim()), *span)
            })?;
            let parsed = analyse(
                Source::new("", format!("T = {written}.\n---")),
                &mut Sources::default(),
                Stage::Parsed,
            );
            let Some(&DeclKind::Alias { ty: written }) = parsed
                .program
                .decls
                .values()
                .next()
                .map(|it| &it.kind)
                .filter(|_| parsed.diagnostics.is_empty())
            else {
                return Err(misspelt());
            };
            *ty = refined(ty, &parsed.program, written, opaque).ok_or_else(|| {
                malformed(format!("this does not describe a `{}`", ty.word()), *span)
            })?;
        }
        Ok(())
    }
}

/// A written type says what a number or an opaque value is, and must otherwise agree with
/// TypeScript's.
fn refined<'a>(
    own: &JsType<'a>,
    program: &Program,
    written: TypeExprId,
    opaque: &mut dyn FnMut(&str) -> JsType<'a>,
) -> Option<JsType<'a>> {
    let mut part = |own: &JsType<'a>, written| refined(own, program, written, opaque);
    Some(match (&program[written].kind, own) {
        (&TypeExprKind::List(element), JsType::Array(own)) => {
            JsType::Array(part(own, element)?.into())
        }
        (&TypeExprKind::List(element), JsType::Set(own)) => JsType::Set(part(own, element)?.into()),
        (&TypeExprKind::List(element), JsType::Opaque(_)) => {
            JsType::Array(part(own, element)?.into())
        }
        (&TypeExprKind::List(element), JsType::Optional(own, absence)) => {
            part(own, element)?.or_absent(*absence)
        }
        (_, JsType::Optional(own, absence)) => part(own, written)?.or_absent(*absence),
        (TypeExprKind::Product(parts), JsType::Tuple(own)) if parts.len() == own.len() => {
            JsType::Tuple(
                own.iter()
                    .zip(parts)
                    .map(|(own, &written)| part(own, written))
                    .collect::<Option<_>>()?,
            )
        }
        (TypeExprKind::Name(path), _) => {
            let name = &program[path.name];
            let numbers =
                [Numeric::Nat, Numeric::Nat0, Numeric::Int, Numeric::Real].map(JsType::Number);
            match (
                numbers
                    .into_iter()
                    .chain([JsType::String, JsType::Bool])
                    .find(|it| it.word() == name),
                own,
            ) {
                (Some(new), _) if matches!(own, JsType::Opaque(_)) || new.join(own).is_some() => {
                    new
                }
                (None, JsType::Opaque(_)) => opaque(name),
                _ => (own.word() == name).then(|| own.clone())?,
            }
        }
        _ => return None,
    })
}

/// A claim in the module's names, with its final dot.
pub fn renamed(claim: &str, renamings: &[(String, String)], results: &[String]) -> String {
    let mut tokens = lexemes(claim);
    tokens.retain(|(lexeme, _)| *lexeme != Lexeme::Comment);
    let word = |index: usize| tokens.get(index).map_or("", |(_, range)| &claim[range.clone()]);
    let mut words = (0..tokens.len())
        .map(|index| {
            let is_syntax = match word(index) {
                "min" | "max" => word(index + 1) == "over",
                "all" | "some" | "each" => matches!(word(index + 2), ":" | "in"),
                "and" | "or" | "in" | "over" | "subset" | "cond" => true,
                _ => false,
            };
            let new = renamings.iter().find(|(old, _)| old == word(index) && !is_syntax);
            new.map_or(word(index), |(_, new)| new).to_owned()
        })
        .collect_vec();
    // `point--x (origin a)` is `(origin--x a)` where `origin` returns an object literal.
    for index in (0..words.len()).rev() {
        let Some((_, field)) = words[index].split_once("--") else { continue };
        let callee = (index + 1..words.len()).find(|&at| !matches!(&*words[at], "(" | ""));
        let rule = callee.map(|at| (at, format!("{}--{field}", words[at])));
        if let Some((at, rule)) = rule.filter(|(_, rule)| {
            results.iter().any(|own| format!("{own}--").starts_with(&format!("{rule}--")))
        }) {
            words[at] = rule;
            words[index].clear();
        }
    }
    let mut text = claim.to_owned();
    for ((_, range), word) in tokens.iter().zip(&words).rev() {
        text.replace_range(range.clone(), word);
    }
    // The last line may end in a comment.
    if words.last().is_some_and(|last| last == ".") { text } else { text + "\n." }
}
