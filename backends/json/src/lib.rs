//! `pant --json`: a module as JSON, for programs that consume specifications.
//!
//! `docs/schemas/document.schema.json` is derived from the types in [`document`].

mod convert;
pub mod document;
mod layout;

use pant_ir::{Backend, Console, Info, Request, Response, Stage};

pub use layout::to_bytes;

pub struct Json;

impl Backend for Json {
    fn info(&self) -> Info {
        Info::new("json", "Print the specification as JSON", Stage::Typed)
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        request.document("json", to_bytes(&convert::document(request.program, request.module)))
    }
}
