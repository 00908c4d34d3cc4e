//! The Pantagruel formatter.
//!
//! `document` arranges statements and the comments between them. Each statement is printed on one
//! line as a `draft`, which `wrap` breaks if it is too long or holds comments.
//!
//! Deeply nested input needs a stack of [`pant_ir::STACK_SIZE`].

mod comments;
mod document;
mod draft;
mod page;
mod wrap;

use std::num::NonZeroUsize;

use pant_ir::{
    Backend, Chapter, Console, Diagnostic, Info, ModuleId, OptionInfo, Options, Program, Request,
    Response, Stage, Status,
};

use crate::document::Document;

pub const DEFAULT_WIDTH: usize = 80;

/// The backend that prints a module in the standard layout.
pub struct Format;

impl Backend for Format {
    fn info(&self) -> Info {
        let width = format!("The column at which statements wrap (default {DEFAULT_WIDTH})");
        Info {
            options: vec![OptionInfo::new("width", &width)],
            ..Info::new("format", "The source in the standard layout", Stage::Parsed)
        }
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        match width(request.options) {
            Ok(width) => {
                request.document("pant", format(request.program, request.module, width).into())
            }
            Err(problem) => Response::refusal(Status::Usage, problem),
        }
    }
}

/// The value of the `width` option.
pub fn width(options: &Options) -> Result<usize, Diagnostic> {
    let Some(value) = options.get("width") else { return Ok(DEFAULT_WIDTH) };
    value.parse().map(NonZeroUsize::get).map_err(|_| {
        let message = format!("--width takes a positive whole number, not `{value}`");
        Diagnostic::error("bad-option", message)
    })
}

/// A module that has no syntax errors, in the standard layout.
pub fn format(program: &Program, module: ModuleId, width: usize) -> String {
    Document::new(program, module, width).in_source_order()
}

/// The module's header, then `chapters`, which hold its statements in another order and grouping.
///
/// Comments travel with their statements, and a repeated proposition has them only the first time.
/// The module's trailing docs gather at the end.
pub fn regrouped(
    program: &Program,
    module: ModuleId,
    chapters: &[Chapter],
    width: usize,
) -> String {
    Document::new(program, module, width).regrouped(chapters)
}
