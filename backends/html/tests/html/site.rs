//! The pages of one run, in memory.

use std::collections::BTreeMap;

use pant_frontend::{Frontend, Sources, analyse, module_name};
use pant_html::Html;
use pant_ir::{Backend, Options, Request, Severity, Source, Stage, Transcript};

pub const HARBOUR: [&str; 3] = [
    include_str!("harbour/geo.pant"),
    include_str!("harbour/fleet.pant"),
    include_str!("harbour/harbour.pant"),
];

pub struct BuiltSite {
    /// By path.
    pub pages: BTreeMap<String, String>,
}

impl BuiltSite {
    /// Loads every module in order, and renders those that `stems` names.
    pub fn new(modules: &[&str], stems: &[(&str, &str)]) -> Self {
        let stems: BTreeMap<String, String> =
            stems.iter().map(|&(name, stem)| (name.into(), stem.into())).collect();
        let name = |text| module_name(text).unwrap();
        let source = |text| Source::new(format!("{}.pant", name(text)), text);
        let mut loader = Sources(modules.iter().copied().map(source).collect());
        let mut frontend = Frontend::new(Stage::Typed);
        let options = Options::default();
        let mut pages = BTreeMap::new();
        for &text in modules {
            let module = frontend.add(source(text), &mut loader);
            assert_eq!(frontend.diagnostics(module), []);
            if let Some(stem) = stems.get(name(text)) {
                let alone = Request::new(frontend.program(), module, &options);
                pages.extend([render(&Request { stem, stems: &stems, ..alone })]);
            }
        }
        Self { pages }
    }

    pub fn page(&self, path: &str) -> &str {
        &self.pages[path]
    }
}

/// The page of a document that imports nothing.
pub fn page(text: &str) -> String {
    page_among(Source::new("specs/spec.pant", text), &[])
}

/// The only page of a run, whose imports are found in `library`.
pub fn page_among(source: Source, library: &[Source]) -> String {
    let analysis = analyse(source, &mut Sources(library.into()), Stage::Typed);
    assert!(
        !analysis.diagnostics.iter().any(|it| it.severity == Severity::Error),
        "{:?}",
        analysis.diagnostics
    );
    render(&Request::new(&analysis.program, analysis.module, &Options::default())).1
}

fn render(request: &Request<'_>) -> (String, String) {
    let [file] = Html.run(request, &Transcript::default()).files.try_into().unwrap();
    (file.path, String::from_utf8(file.contents).unwrap())
}

/// What stands between each `<` and its `>`.
pub fn tags(page: &str) -> impl Iterator<Item = &str> {
    page.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0)
}

/// The values of every attribute with this name.
pub fn attributes<'a>(page: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let opening = format!(" {name}=\"");
    tags(page).filter_map(move |tag| Some(tag.split_once(&opening)?.1.split_once('"')?.0))
}
