//! The request and the response. A plugin describes itself with a [`pant_ir::Info`].

use std::borrow::Cow;
use std::collections::BTreeMap;

use pant_ir::{Severity, Status, Template};

use crate::program::{Program, Span};

crate::messages! {
    /// What a plugin is asked to work on.
    pub struct Request<'a> {
        /// Each option as a key and a value, in the order given. All are ones that the plugin lists.
        pub options: Cow<'a, [(String, String)]>,
        /// The files given with `--template`, if the plugin lists the option `template`.
        pub templates: Cow<'a, [Template]>,
        /// The path of this module's output in the output folder, without an extension.
        pub stem: Cow<'a, str>,
        /// The stem of each module of this program that the run writes, by the module's name.
        pub stems: BTreeMap<String, String>,
        #[serde(borrow)]
        pub program: Program<'a>,
    }

    /// What a plugin made.
    #[serde(deny_unknown_fields)]
    pub struct Response {
        /// Results for standard output, as `--check` prints.
        #[serde(default)]
        pub printed: String,
        #[serde(default)]
        pub files: Vec<File>,
        #[serde(default)]
        pub diagnostics: Vec<Diagnostic>,
        pub status: Status,
    }

    pub struct File {
        /// Relative to the output folder, which it may not leave.
        pub path: String,
        pub contents: Contents,
    }

    #[serde(untagged)]
    pub enum Contents {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub struct Diagnostic {
        pub severity: Severity,
        /// A stable name for the kind of problem.
        pub code: Cow<'static, str>,
        pub message: String,
        pub span: Option<Span>,
        pub help: Option<String>,
    }
}
