//! Translates a TypeScript function into a Pantagruel module. `docs/ts2pant.md` says how.
//!
//! Deeply nested input needs a stack of [`pant_ir::STACK_SIZE`].

mod annotations;
mod assumptions;
mod callable;
mod claims;
mod files;
mod module;
mod names;
mod redefinitions;
mod syntax;
mod term;
mod translate;
mod types;

use std::path::Path;

use heck::ToShoutySnakeCase;
use itertools::Itertools;
use oxc_allocator::Allocator;
use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::{Diagnostic, Program, Severity, Source, Span, Stage};

use crate::annotations::Annotations;
pub use crate::assumptions::QualifyingChecker;
use crate::callable::Callable;
use crate::claims::Caveats;
use crate::files::{SourceFile, SourceFiles};
use crate::term::TermBuilder;
use crate::translate::{Translation, Translator};
pub use crate::types::Numeric;

type Fallible<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub struct TranslationOptions {
    /// What `number` is.
    pub numeric: Numeric,
    pub with_body: bool,
}

/// An error, and a program whose modules hold the text of the TypeScript files.
pub struct Untranslatable(pub Diagnostic, pub Program);

/// The module for a function or a `Class.method`. It type-checks.
pub fn translate(
    path: &Path,
    function: &str,
    options: TranslationOptions,
) -> Result<Source, Box<Untranslatable>> {
    let (allocator, terms) = (Allocator::default(), TermBuilder::new());
    let text = module_text(&allocator, &terms, path, function, options);
    text.map(|text| Source::new(format!("<{function}>"), text))
        .map_err(|error| Untranslatable(error, terms.program.take()).into())
}

fn module_text<'a>(
    allocator: &'a Allocator,
    terms: &'a TermBuilder,
    path: &Path,
    function: &'a str,
    options: TranslationOptions,
) -> Fallible<String> {
    let mut files = SourceFiles::new(allocator, terms);
    let file = files.load(path)?;
    let callable = find(&mut files, file, function)?.ok_or_else(|| {
        Diagnostic::error(
            "undefined-name",
            format!("{} has no function `{function}`", path.display()),
        )
        .help("name a method as `Class.method`")
    })?;
    let annotations = Annotations::of(callable)?;
    let translator = Translator::new(terms, files, file, options.numeric);
    let Translation { mut chapters, renamings, results, caveats } =
        translator.translate(callable, &annotations, options.with_body)?;

    let claims = annotations.claims.iter().filter(|_| options.with_body);
    let claims = claims
        .map(|(text, span)| (annotations::renamed(text, &renamings, &results), *span))
        .collect_vec();
    let words = claims.iter().flat_map(|(text, _)| {
        pant_frontend::lexemes(text).into_iter().map(|(_, range)| text[range].to_owned())
    });
    module::prune(terms, &mut chapters, words.collect());
    // A check block needs a body.
    if let Some(last) =
        chapters.last_mut().filter(|last| last.body.is_empty() && !claims.is_empty())
    {
        last.body.push(terms.truth(true));
    }
    let text =
        module::print(terms, &names::spelled(&function.to_shouty_snake_case(), 'M'), &chapters);
    let as_written = with_claims(&text, &claims, callable.key())?;
    let claims = guarded_claims(as_written, &claims, &caveats)?;
    let (Analysis { program, module, .. }, _) = with_claims(&text, &claims, callable.key())?;
    Ok(pant_format::format(&program, module, pant_format::DEFAULT_WIDTH))
}

/// A claim's text, and its place in the TypeScript.
type Claim = (String, Span);

/// Type-checks a module with a `check` block, and gives where each claim starts in it.
fn with_claims(module: &str, claims: &[Claim], function: Span) -> Fallible<(Analysis, Vec<u32>)> {
    let mut text = module.to_owned() + if claims.is_empty() { "" } else { "check\n" };
    let mut starts = Vec::new();
    for (claim, _) in claims {
        starts.push(text.len() as u32);
        text += &format!("{claim}\n");
    }
    let analysis = analyse(Source::new("", text), &mut Sources::default(), Stage::Typed);
    let Some(error) = analysis.diagnostics.iter().find(|it| it.severity == Severity::Error) else {
        return Ok((analysis, starts));
    };
    let (span, context) = match error.span.and_then(|span| claim_at(span, &starts, claims)) {
        Some(span) => (span, "in this claim"),
        None => (function, "the translation does not type-check"),
    };
    Err(Diagnostic { message: format!("{context}: {}", error.message), ..error.clone() }.at(span))
}

/// The place in the TypeScript of the claim that a part of the module comes from.
fn claim_at(span: Span, starts: &[u32], claims: &[Claim]) -> Option<Span> {
    Some(claims[starts.partition_point(|&start| start <= span.start).checked_sub(1)?].1)
}

/// Each goal as a claim that holds only where the translation is exact.
fn guarded_claims(
    (Analysis { mut program, module, .. }, starts): (Analysis, Vec<u32>),
    claims: &[Claim],
    caveats: &Caveats,
) -> Fallible<Vec<Claim>> {
    let goals = program[module].chapters.iter().flat_map(|it| it.checks.clone()).collect_vec();
    let each = goals.into_iter().map(|goal| {
        let (expr, written) = (program[goal].expr, program[goal].span);
        let span = claim_at(written, &starts, claims).expect("only claims are goals");
        if let Some(rule) = caveats.alias_in(&program, expr) {
            let what = format!("a claim about `{rule}'`, which may change under another name");
            return Err(untranslatable(&what, span));
        }
        let text = match caveats.strengthened(&mut program, expr) {
            same if same == expr => program[module].source.text()[written.range()].to_owned(),
            stronger => pant_ir::print::source(&program, stronger) + ".",
        };
        Ok((text, span))
    });
    each.collect()
}

fn untranslatable(what: &str, at: Span) -> Diagnostic {
    Diagnostic::error("untranslatable", format!("cannot translate {what}")).at(at)
}

fn find<'a>(
    files: &mut SourceFiles<'a>,
    file: SourceFile<'a>,
    function: &'a str,
) -> Fallible<Option<Callable<'a>>> {
    Ok(match function.split_once('.') {
        Some((class, method)) => files.find(file, class)?.into_iter().find_map(|class| {
            [false, true].into_iter().find_map(|is_static| {
                Callable::method(class, method, |it| {
                    it.r#static == is_static && !it.kind.is_constructor() && !it.kind.is_set()
                })
            })
        }),
        None => Callable::among(&files.find(file, function)?, function),
    })
}
