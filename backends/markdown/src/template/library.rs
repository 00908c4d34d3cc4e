//! The parsed templates by name, and the way back from them to their files.

use std::collections::BTreeMap;

use handlebars::{Handlebars, RenderError, TemplateErrorReason};
use pant_ir::{Diagnostic, Template};

use crate::TEMPLATES;

/// A line and column of a named template, both counting from 1.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub template: &'a str,
    pub line: usize,
    pub column: usize,
}

impl<'a> Place<'a> {
    pub fn start_of(template: &'a str) -> Self {
        Self { template, line: 1, column: 1 }
    }
}

pub struct TemplateLibrary {
    registry: Handlebars<'static>,
    files: BTreeMap<String, File>,
}

struct File {
    path: String,
    text: String,
}

impl File {
    /// The output has line feeds, whichever editor saved the template.
    fn new(path: String, text: &str) -> Self {
        Self { path, text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n") }
    }
}

impl TemplateLibrary {
    pub fn new(templates: &[Template]) -> Result<Self, Diagnostic> {
        let mut files = BTreeMap::new();
        for &(name, text) in TEMPLATES {
            files.insert(name.to_owned(), File::new(format!("<built-in>/{name}.hbs"), text));
        }
        for Template { name, path, text } in templates {
            files.insert(name.clone(), File::new(path.clone(), text));
        }
        let mut library = Self { registry: Handlebars::new(), files };
        library.registry.register_escape_fn(handlebars::no_escape);
        for (name, file) in &library.files {
            if let Err(error) = library.registry.register_template_string(name, &file.text) {
                let (line, column) = error.pos().unwrap_or((1, 1));
                let place = Place { template: name, line, column };
                return Err(library.syntax_error(place, error.reason()));
            }
        }
        Ok(library)
    }

    pub fn registry(&self) -> &Handlebars<'static> {
        &self.registry
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> Option<&handlebars::Template> {
        self.registry.get_template(name)
    }

    pub fn whole(&self) -> &handlebars::Template {
        self.get(Template::WHOLE).expect("the whole document is built in")
    }

    /// Where the last tag before `place` opens.
    pub fn tag_before<'a>(&self, place: Place<'a>) -> Option<Place<'a>> {
        let lines: Vec<_> = self.files.get(place.template)?.text.lines().take(place.line).collect();
        lines.iter().enumerate().rev().find_map(|(index, text)| {
            let line = index + 1;
            let columns = text.rmatch_indices("{{").map(|(at, _)| text[..at].chars().count() + 1);
            let mut places = columns.map(|column| Place { line, column, ..place });
            places.find(|tag| line < place.line || tag.column < place.column)
        })
    }

    /// `PATH:LINE:COL`
    pub fn locate(&self, Place { template, line, column }: Place<'_>) -> String {
        let path = self.files.get(template).map_or(template, |file| &file.path);
        format!("{path}:{line}:{column}")
    }

    pub fn error(&self, place: Place<'_>, message: &str) -> Diagnostic {
        Diagnostic::error("template", format!("{}: {message}", self.locate(place)))
    }

    fn syntax_error(&self, place: Place<'_>, reason: &TemplateErrorReason) -> Diagnostic {
        match reason {
            // The parser's own words name the rules of its grammar.
            TemplateErrorReason::InvalidSyntax(_) => self
                .error(place, "invalid handlebars syntax")
                .help("look for a tag without its `}}`, or a block without its `{{/NAME}}`"),
            _ => self.error(place, &reason.to_string()),
        }
    }

    pub fn render_error(&self, error: &RenderError) -> Diagnostic {
        let place = Place {
            template: error.template_name.as_deref().unwrap_or(Template::WHOLE),
            line: error.line_no.unwrap_or(1),
            column: error.column_no.unwrap_or(1),
        };
        self.error(place, &error.reason().to_string())
    }
}
