//! Renders Pantagruel specifications as HTML pages.
//!
//! A page is self-contained: it runs no script and fetches nothing. Every name on it links to its
//! declaration, which is on the page itself, on another page of the same run, or in an appendix.

mod anchor;
mod escape;
mod hover;
mod links;
mod markup;
mod outline;
mod page;
mod prose;
mod scope;
mod target;

use pant_ir::{Backend, Console, Info, Request, Response, Stage};

pub struct Html;

impl Backend for Html {
    fn info(&self) -> Info {
        Info::new("html", "Render a self-contained, cross-linked web page", Stage::Typed)
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        request.document("html", page::render(request).into_bytes())
    }
}
