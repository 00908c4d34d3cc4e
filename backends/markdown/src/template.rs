//! Compiles the built-in templates with the user's, and renders a module through them.

mod check;
mod inline;
mod library;
mod scope;

use handlebars::{Context, RenderContext, RenderError, Renderable, StringOutput};
use pant_ir::{Diagnostic, ModuleId, Program, Template};

use crate::view::{self, schema::Selection};
use library::TemplateLibrary;

pub struct Renderer {
    library: TemplateLibrary,
    selection: Selection,
    /// The whole document, with as many partials inlined as can be.
    document: handlebars::Template,
}

impl Renderer {
    pub fn compile(templates: &[Template]) -> Result<Self, Diagnostic> {
        let library = TemplateLibrary::new(templates)?;
        let usage = check::check(&library)?;
        let mut document = library.whole().clone();
        if !usage.has_local_partials {
            inline::inline_partials(&mut document, &library);
        }
        Ok(Self { library, selection: usage.selection, document })
    }

    pub fn render(&self, program: &Program, module: ModuleId) -> Result<String, Diagnostic> {
        let context = Context::from(view::build(program, module, &self.selection));
        // Inlining loses positions, so a failure is repeated on the templates as written.
        self.render_with(&self.document, &context)
            .or_else(|_| self.render_with(self.library.whole(), &context))
            .map_err(|error| self.library.render_error(&error))
    }

    fn render_with(
        &self,
        document: &handlebars::Template,
        context: &Context,
    ) -> Result<String, RenderError> {
        let mut output = StringOutput::new();
        let mut state = RenderContext::new(document.name.as_ref());
        document.render(self.library.registry(), context, &mut state, &mut output)?;
        Ok(output.into_string()?)
    }
}
