//! Resolves a template's paths against the schema, as handlebars would against the data.

use handlebars::{Path, PathSeg};

use crate::view::MODULE;
use crate::view::schema::FieldShape;

/// What is wrong with a tag.
pub struct TagFault {
    pub message: String,
    pub help: Option<String>,
}

impl TagFault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn choices<'a>(self, what: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.help(format!("the {what} are {}", Vec::from_iter(names).join(", ")))
    }
}

/// All that is known of a value before there is a module.
#[derive(Clone)]
pub struct TemplateValue {
    pub shape: FieldShape,
    /// The fields that lead to it from the module.
    pub route: Vec<usize>,
}

impl TemplateValue {
    /// A literal, or the result of a helper.
    pub const COMPUTED: Self = Self { shape: FieldShape::Scalar, route: Vec::new() };

    fn module() -> Self {
        Self { shape: FieldShape::Record(&MODULE), route: Vec::new() }
    }

    pub fn item(&self) -> Option<Self> {
        let shape = match self.shape {
            FieldShape::Scalars => FieldShape::Scalar,
            FieldShape::Records(schema) => FieldShape::Record(schema),
            FieldShape::Scalar | FieldShape::Record(_) => return None,
        };
        Some(Self { shape, route: self.route.clone() })
    }

    /// A field of a record, or a numbered item of a list.
    pub fn member(mut self, name: &str) -> Result<Self, TagFault> {
        let FieldShape::Record(schema) = self.shape else {
            let item = self.item().filter(|_| name.parse::<usize>().is_ok());
            return item
                .ok_or_else(|| TagFault::new(format!("{} has no field `{name}`", self.noun())));
        };
        let fields = schema.fields();
        let Some(position) = fields.iter().position(|&(field, _)| field == name) else {
            let fault = TagFault::new(format!("{} has no field `{name}`", self.noun()));
            return Err(fault.choices("fields", fields.iter().map(|&(field, _)| field)));
        };
        self.route.push(position);
        Ok(Self { shape: fields[position].1, ..self })
    }

    pub fn noun(&self) -> String {
        match self.shape {
            FieldShape::Scalar => "a plain value".into(),
            FieldShape::Scalars | FieldShape::Records(_) => "a list".into(),
            FieldShape::Record(schema) => format!("a {}", schema.name()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opener {
    Template,
    Each,
    With,
}

pub struct TemplateScope<'a> {
    pub opener: Opener,
    pub this: TemplateValue,
    /// Block parameters, or the named arguments of a partial.
    pub names: Vec<(&'a str, TemplateValue)>,
}

/// The open scopes, outermost first.
pub struct Scopes<'a>(pub Vec<TemplateScope<'a>>);

impl Scopes<'_> {
    pub fn new() -> Self {
        Self(vec![TemplateScope {
            opener: Opener::Template,
            this: TemplateValue::module(),
            names: Vec::new(),
        }])
    }

    pub fn this(&self) -> TemplateValue {
        self.0.last().map_or_else(TemplateValue::module, |scope| scope.this.clone())
    }

    pub fn resolve(&self, path: &Path) -> Result<TemplateValue, TagFault> {
        match path {
            Path::Local((levels, name, _)) => self.loop_variable(*levels, name),
            Path::Relative((segments, written)) => {
                let names: Vec<_> = segments.iter().filter_map(segment_name).collect();
                let (start, fields) = if written.starts_with("@root") {
                    (TemplateValue::module(), &names[..])
                } else {
                    let scopes = self.leave(segments.len() - names.len())?;
                    match names.first().and_then(|name| self.named(name)) {
                        Some(value) => (value, &names[1..]),
                        None => (scopes[scopes.len() - 1].this.clone(), &names[..]),
                    }
                };
                fields.iter().try_fold(start, |value, field| value.member(field))
            }
        }
    }

    fn named(&self, name: &str) -> Option<TemplateValue> {
        let mut names = self.0.iter().rev().flat_map(|scope| &scope.names);
        names.find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    /// The scopes that are left after so many `../`.
    fn leave(&self, levels: usize) -> Result<&[TemplateScope<'_>], TagFault> {
        let blocks = self.0.iter().rev().take_while(|scope| scope.opener != Opener::Template);
        if levels > blocks.count() {
            return Err(TagFault::new("`../` leads out of this template")
                .help("start from `@root`, or pass the value to the partial as `NAME=VALUE`"));
        }
        Ok(&self.0[..self.0.len() - levels])
    }

    fn loop_variable(&self, levels: usize, name: &str) -> Result<TemplateValue, TagFault> {
        if name == "root" {
            let fault = TagFault::new("`@root` cannot stand alone");
            return Err(fault.help("name one of its fields, or write `@root.this`"));
        }
        if !["index", "first", "last"].contains(&name) {
            let fault = TagFault::new(format!("unknown variable `@{name}`"));
            return Err(fault.choices("variables", ["@root", "@index", "@first", "@last"]));
        }
        if !self.leave(levels)?.iter().any(|scope| scope.opener == Opener::Each) {
            return Err(TagFault::new(format!("`@{name}` is outside any `#each`")));
        }
        Ok(TemplateValue::COMPUTED)
    }
}

fn segment_name(segment: &PathSeg) -> Option<&str> {
    match segment {
        PathSeg::Named(name) => Some(name),
        _ => None,
    }
}
