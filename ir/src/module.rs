//! Documents, their chapters, and the comments between them.

use la_arena::Idx;

use crate::{DeclId, ExprId, Ident, Source, Span};

pub type ModuleId = Idx<Module>;
pub type ContextId = Idx<Context>;
pub type PropId = Idx<Prop>;
pub type DocId = Idx<Doc>;

/// One document.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub source: Source,
    /// The doc that stands before `module`.
    pub doc: Option<DocId>,
    pub header: Option<Header>,
    pub imports: Vec<Import>,
    pub contexts: Vec<ContextId>,
    pub chapters: Vec<Chapter>,
    /// Every comment and doc line in source order, attached to something or not.
    pub comments: Vec<Comment>,
}

impl Module {
    /// The heads of all its chapters, in source order.
    pub fn declarations(&self) -> impl Iterator<Item = DeclId> {
        self.chapters.iter().flat_map(|chapter| chapter.head.iter().copied())
    }
}

/// `module NAME.`
#[derive(Clone, Debug)]
pub struct Header {
    pub name: Ident,
    pub span: Span,
}

/// `import NAME.`
#[derive(Clone, Debug)]
pub struct Import {
    pub name: Ident,
    pub span: Span,
    /// Absent until the import is loaded.
    pub target: Option<ModuleId>,
}

/// `context NAME.`
#[derive(Clone, Debug)]
pub struct Context {
    pub name: Ident,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Chapter {
    pub head: Vec<DeclId>,
    pub body: Vec<PropId>,
    pub checks: Vec<PropId>,
    pub trailing_doc: Option<DocId>,
    pub markers: Markers,
}

/// Where a chapter's `where`, `---` and `check` are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Markers {
    pub opener: Option<Span>,
    pub separator: Option<Span>,
    pub check: Option<Span>,
}

/// A statement of a body or check block.
#[derive(Clone, Debug)]
pub struct Prop {
    pub initially: bool,
    pub expr: ExprId,
    /// Includes `initially` and the final dot.
    pub span: Span,
    pub doc: Option<DocId>,
}

#[derive(Clone, Debug)]
pub struct Doc {
    /// Each paragraph's lines, joined by line feeds.
    pub paragraphs: Box<[Box<str>]>,
    /// Whether a blank line parts the doc from what it is attached to.
    pub floating: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Comment {
    pub kind: CommentKind,
    /// From the `//` or `>` up to the line break.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum CommentKind {
    Line,
    Doc,
}
