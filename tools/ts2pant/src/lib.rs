//! Translates a TypeScript function into a Pantagruel module. `docs/ts2pant.md` says how.
//!
//! Deeply nested input needs a stack of [`pant_ir::STACK_SIZE`].

mod annotations;
mod callable;
mod files;
mod module;
mod names;
mod term;
mod translate;
mod types;

use std::path::Path;

use heck::ToShoutySnakeCase;
use itertools::Itertools;
use oxc_allocator::Allocator;
use pant_frontend::{Sources, analyse};
use pant_ir::{Diagnostic, Program, Severity, Source, Stage};

use crate::annotations::Annotations;
use crate::callable::Callable;
use crate::files::{File, Files};
use crate::term::Terms;
use crate::translate::{Translation, Translator};
pub use crate::types::Numeric;

type Outcome<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub struct Options {
    /// What `number` is.
    pub numeric: Numeric,
    pub with_body: bool,
}

/// An error, and a program whose modules hold the text of the TypeScript files.
pub struct Refusal(pub Diagnostic, pub Program);

/// The module for a function or a `Class.method`. It type-checks.
pub fn translate(path: &Path, function: &str, options: Options) -> Result<Source, Box<Refusal>> {
    let (allocator, terms) = (Allocator::default(), Terms::new());
    let text = module_text(&allocator, &terms, path, function, options);
    text.map(|text| Source::new(format!("<{function}>"), text))
        .map_err(|error| Refusal(error, terms.program.take()).into())
}

fn module_text<'a>(
    allocator: &'a Allocator,
    terms: &'a Terms,
    path: &Path,
    function: &'a str,
    options: Options,
) -> Outcome<String> {
    let mut files = Files::new(allocator, terms);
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
    let Translation { mut chapters, renamings, results } =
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
    let mut text =
        module::print(terms, &names::spelled(&function.to_shouty_snake_case(), 'M'), &chapters);
    let mut starts = vec![(0, callable.key(), "the translation does not type-check")];
    for (claim, span) in &claims {
        text += if starts.len() == 1 { "check\n" } else { "" };
        starts.push((text.len() as u32, *span, "in this claim"));
        text += &format!("{claim}\n");
    }

    let analysis = analyse(Source::new("", text), &mut Sources::default(), Stage::Typed);
    match analysis.diagnostics.into_iter().find(|it| it.severity == Severity::Error) {
        None => {
            Ok(pant_format::format(&analysis.program, analysis.module, pant_format::DEFAULT_WIDTH))
        }
        Some(error) => {
            let index = starts
                .partition_point(|&(start, ..)| error.span.is_some_and(|span| start <= span.start));
            let (_, span, context) = starts[index.saturating_sub(1)];
            Err(Diagnostic { message: format!("{context}: {}", error.message), ..error }.at(span))
        }
    }
}

fn find<'a>(
    files: &mut Files<'a>,
    file: File<'a>,
    function: &'a str,
) -> Outcome<Option<Callable<'a>>> {
    Ok(match function.split_once('.') {
        Some((class, method)) => files.find(file, class)?.into_iter().find_map(|class| {
            Callable::method(class, method, |it| !it.kind.is_constructor() && !it.kind.is_set())
        }),
        None => Callable::among(&files.find(file, function)?, function),
    })
}
