//! Renders Pantagruel specifications as Markdown, through templates.
//!
//! Templates are compiled once and checked against the schema of the view, which also tells which
//! fields they read. For each module those fields alone are computed and handed to handlebars.

mod style;
mod template;
mod view;

use std::sync::{Arc, Mutex, PoisonError};

use pant_ir::{
    Backend, Console, Diagnostic, Info, OptionInfo, Request, Response, Stage, Status, Template,
};

use template::Renderer;

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../templates/", $name, ".hbs")))),*]
    };
}

/// The name and text of each built-in template: [`Template::WHOLE`], then its partials.
pub const TEMPLATES: &[(&str, &str)] = built_in![
    "document",
    "introduction",
    "imports",
    "contexts",
    "chapter",
    "domains",
    "rules",
    "action",
    "body",
    "checks",
    "declaration",
    "proposition",
    "doc"
];

/// The Markdown backend.
#[derive(Default)]
pub struct Markdown {
    /// Every module of a run has the same templates, so the last compilation is kept.
    compiled: Mutex<Option<(Vec<Template>, Arc<Renderer>)>>,
}

impl Markdown {
    fn renderer(&self, templates: &[Template]) -> Result<Arc<Renderer>, Diagnostic> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, renderer)) = &*compiled
            && known == templates
        {
            return Ok(Arc::clone(renderer));
        }
        let renderer = Arc::new(Renderer::compile(templates)?);
        *compiled = Some((templates.to_vec(), Arc::clone(&renderer)));
        Ok(renderer)
    }
}

impl Backend for Markdown {
    fn info(&self) -> Info {
        let template = OptionInfo::new(
            "template",
            "A handlebars file for the whole document, or a folder of NAME.hbs partials",
        );
        let info = Info::new("markdown", "Render as Markdown, through templates", Stage::Resolved);
        Info { options: vec![template], ..info }
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        let renderer = self.renderer(request.templates);
        match renderer.and_then(|renderer| renderer.render(request.program, request.module)) {
            Ok(text) => request.document("md", text.into_bytes()),
            Err(diagnostic) => Response::refusal(Status::Usage, diagnostic),
        }
    }
}
