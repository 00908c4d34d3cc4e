//! The contract between the driver and a backend.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::{Diagnostic, ExprId, ModuleId, Program};

pub trait Backend: Sync {
    fn info(&self) -> Info;

    /// With several inputs, this may be called for them all at once, on different threads.
    fn run(&self, request: &Request<'_>, console: &dyn Console) -> Response;
}

/// How far the frontend must get without an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Stage {
    /// Syntax alone; imports are not loaded.
    Parsed,
    /// Imports and declarations.
    Resolved,
    Typed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Info {
    pub name: String,
    pub description: String,
    pub stage: Stage,
    pub options: Vec<OptionInfo>,
}

impl Info {
    /// A backend with no options.
    pub fn new(name: &str, description: &str, stage: Stage) -> Self {
        Self { name: name.into(), description: description.into(), stage, options: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OptionInfo {
    pub name: String,
    pub description: String,
}

impl OptionInfo {
    pub fn new(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub program: &'a Program,
    /// The module to work on; the program also holds its imports.
    pub module: ModuleId,
    pub options: &'a Options,
    /// The expression that the user gave with `--eval`, typed in the module's scope.
    pub term: Option<ExprId>,
    /// The templates that the user gave with `--template`. Of two with one name, the later wins.
    pub templates: &'a [Template],
    /// The path of this module's output in the output folder, with `/` between its parts and
    /// without an extension.
    pub stem: &'a str,
    /// The stem of each module that this run writes, by the module's name.
    pub stems: &'a BTreeMap<String, String>,
}

impl<'a> Request<'a> {
    /// A request for one module alone, with no templates.
    pub fn new(program: &'a Program, module: ModuleId, options: &'a Options) -> Self {
        static NO_STEMS: BTreeMap<String, String> = BTreeMap::new();
        Self {
            program,
            module,
            options,
            term: None,
            templates: &[],
            stem: "output",
            stems: &NO_STEMS,
        }
    }

    /// The response of a backend that makes one file for each module.
    pub fn document(&self, extension: &str, contents: Vec<u8>) -> Response {
        let file = OutputFile { path: format!("{}.{extension}", self.stem), contents };
        Response { files: vec![file], ..Response::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Template {
    /// [`Template::WHOLE`], or the name of a partial.
    pub name: String,
    /// What diagnostics call it.
    pub path: String,
    pub text: String,
}

impl Template {
    /// The name of the template that makes the whole document.
    pub const WHOLE: &str = "document";
}

/// `KEY=VALUE` pairs in the order given. A switch has the value `true`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(pub Vec<(String, String)>);

impl Options {
    pub fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The last value given.
    pub fn get<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        self.all(key).last()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Response {
    pub files: Vec<OutputFile>,
    pub diagnostics: Vec<Diagnostic>,
    pub status: Status,
}

impl Response {
    /// A run that produced nothing but this error.
    pub fn refusal(status: Status, diagnostic: Diagnostic) -> Self {
        Self { files: Vec::new(), diagnostics: vec![diagnostic], status }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFile {
    /// Relative to the output folder.
    pub path: String,
    pub contents: Vec<u8>,
}

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Status {
    #[default]
    Success,
    /// Nothing is known to be wrong, but something could not be decided.
    Incomplete,
    /// The specification is at fault.
    Failure,
    /// An option is wrong, or something that the run needs is missing.
    Usage,
}

/// What a backend may tell the user before it has finished.
pub trait Console: Sync {
    /// Writes results. It returns false once nobody is reading, and the backend should then stop.
    fn print(&self, text: &str) -> bool;

    /// Writes a line among the results that is not one of them.
    fn remark(&self, text: &str) {
        self.print(&format!("{text}\n"));
    }

    /// Says how far a run has got. It is shown on a terminal, if the run lasts.
    fn progress(&self, done: usize, total: usize, activity: &str);

    /// Ends the progress display with a closing line, on a terminal only.
    fn summary(&self, text: &str);
}

/// A console that keeps what is printed.
#[derive(Default)]
pub struct Transcript(Mutex<String>);

impl Transcript {
    pub fn into_text(self) -> String {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Console for Transcript {
    fn print(&self, text: &str) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push_str(text);
        true
    }

    fn progress(&self, _: usize, _: usize, _: &str) {}

    fn summary(&self, _: &str) {}
}
