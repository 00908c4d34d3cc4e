//! The open documents, and the files around them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use lsp_types::{Location, TextDocumentPositionParams, Uri};
use pant_frontend::Analysis;
use pant_ir::{Program, Source, Span};

use crate::Host;
use crate::document::{Lines, OpenDocument, path_of, uri_of};

pub struct Workspace<'h> {
    pub host: &'h dyn Host,
    pub folders: Vec<PathBuf>,
    /// By path.
    pub documents: BTreeMap<String, OpenDocument>,
}

impl Workspace<'_> {
    pub fn document(&self, uri: &Uri) -> Option<&OpenDocument> {
        self.documents.get(&path_of(uri))
    }

    pub fn unsaved(&self) -> Vec<Source> {
        self.documents.values().map(|document| document.source.clone()).collect()
    }

    pub fn analyse(&self, uri: &Uri) -> Option<Analysis> {
        Some(self.host.analyse(self.document(uri)?.source.clone(), &self.unsaved()))
    }

    /// The analysis of a document, and an offset in it.
    pub fn at(&self, place: &TextDocumentPositionParams) -> Option<(Analysis, usize)> {
        let analysis = self.analyse(&place.text_document.uri)?;
        let offset =
            Lines::new(analysis.program[analysis.module].source.text()).offset(place.position);
        Some((analysis, offset))
    }

    /// Every specification that has a word in it: open, in the workspace, or beside `home`.
    pub fn mentioning(&self, word: &str, home: &str) -> Vec<Source> {
        let beside = Path::new(home)
            .parent()
            .filter(|it| !self.folders.iter().any(|root| it.starts_with(root)));
        let folders =
            self.folders.iter().map(PathBuf::as_path).chain(beside.filter(|it| it.is_absolute()));
        let stored = folders.flat_map(|folder| self.host.specifications(folder));
        let all = self.unsaved().into_iter().chain(stored).unique_by(|source| source.path.clone());
        all.filter(|source| source.text().contains(word)).collect()
    }

    /// An open document keeps the spelling that the editor gave its URI.
    pub fn uri(&self, path: &str) -> Option<Uri> {
        self.documents.get(path).map(|document| document.uri.clone()).or_else(|| uri_of(path))
    }

    pub fn location(&self, program: &Program, span: Span) -> Option<Location> {
        let source = &program[span.module].source;
        Some(Location::new(self.uri(&source.path)?, Lines::new(source.text()).range(span.range())))
    }
}
