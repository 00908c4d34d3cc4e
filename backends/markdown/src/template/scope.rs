//! Resolves a template's paths against the schema, as handlebars would against the data.

use handlebars::{Path, PathSeg};

use crate::view::MODULE;
use crate::view::schema::Shape;

/// What is wrong with a tag.
pub struct Fault {
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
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
pub struct Value {
    pub shape: Shape,
    /// The fields that lead to it from the module.
    pub route: Vec<usize>,
}

impl Value {
    /// A literal, or the result of a helper.
    pub const COMPUTED: Self = Self { shape: Shape::Scalar, route: Vec::new() };

    fn module() -> Self {
        Self { shape: Shape::Record(&MODULE), route: Vec::new() }
    }

    pub fn item(&self) -> Option<Self> {
        let shape = match self.shape {
            Shape::Scalars => Shape::Scalar,
            Shape::Records(schema) => Shape::Record(schema),
            Shape::Scalar | Shape::Record(_) => return None,
        };
        Some(Self { shape, route: self.route.clone() })
    }

    /// A field of a record, or a numbered item of a list.
    pub fn member(mut self, name: &str) -> Result<Self, Fault> {
        let Shape::Record(schema) = self.shape else {
            let item = self.item().filter(|_| name.parse::<usize>().is_ok());
            return item
                .ok_or_else(|| Fault::new(format!("{} has no field `{name}`", self.noun())));
        };
        let fields = schema.fields();
        let Some(position) = fields.iter().position(|&(field, _)| field == name) else {
            let fault = Fault::new(format!("{} has no field `{name}`", self.noun()));
            return Err(fault.choices("fields", fields.iter().map(|&(field, _)| field)));
        };
        self.route.push(position);
        Ok(Self { shape: fields[position].1, ..self })
    }

    pub fn noun(&self) -> String {
        match self.shape {
            Shape::Scalar => "a plain value".into(),
            Shape::Scalars | Shape::Records(_) => "a list".into(),
            Shape::Record(schema) => format!("a {}", schema.name()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opener {
    Template,
    Each,
    With,
}

pub struct Scope<'a> {
    pub opener: Opener,
    pub this: Value,
    /// Block parameters, or the named arguments of a partial.
    pub names: Vec<(&'a str, Value)>,
}

/// The open scopes, outermost first.
pub struct Scopes<'a>(pub Vec<Scope<'a>>);

impl Scopes<'_> {
    pub fn new() -> Self {
        Self(vec![Scope { opener: Opener::Template, this: Value::module(), names: Vec::new() }])
    }

    pub fn this(&self) -> Value {
        self.0.last().map_or_else(Value::module, |scope| scope.this.clone())
    }

    pub fn resolve(&self, path: &Path) -> Result<Value, Fault> {
        match path {
            Path::Local((levels, name, _)) => self.loop_variable(*levels, name),
            Path::Relative((segments, written)) => {
                let names: Vec<_> = segments.iter().filter_map(segment_name).collect();
                let (start, fields) = if written.starts_with("@root") {
                    (Value::module(), &names[..])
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

    fn named(&self, name: &str) -> Option<Value> {
        let mut names = self.0.iter().rev().flat_map(|scope| &scope.names);
        names.find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    /// The scopes that are left after so many `../`.
    fn leave(&self, levels: usize) -> Result<&[Scope<'_>], Fault> {
        let blocks = self.0.iter().rev().take_while(|scope| scope.opener != Opener::Template);
        if levels > blocks.count() {
            return Err(Fault::new("`../` leads out of this template")
                .help("start from `@root`, or pass the value to the partial as `NAME=VALUE`"));
        }
        Ok(&self.0[..self.0.len() - levels])
    }

    fn loop_variable(&self, levels: usize, name: &str) -> Result<Value, Fault> {
        if name == "root" {
            let fault = Fault::new("`@root` cannot stand alone");
            return Err(fault.help("name one of its fields, or write `@root.this`"));
        }
        if !["index", "first", "last"].contains(&name) {
            let fault = Fault::new(format!("unknown variable `@{name}`"));
            return Err(fault.choices("variables", ["@root", "@index", "@first", "@last"]));
        }
        if !self.leave(levels)?.iter().any(|scope| scope.opener == Opener::Each) {
            return Err(Fault::new(format!("`@{name}` is outside any `#each`")));
        }
        Ok(Value::COMPUTED)
    }
}

fn segment_name(segment: &PathSeg) -> Option<&str> {
    match segment {
        PathSeg::Named(name) => Some(name),
        _ => None,
    }
}
