//! Imports.

use pant_frontend::{Analysis, Frontend, LoadError, Loader, Sources};
use pant_ir::{Source, Stage};

use crate::support::{analyse_with, codes, library};

const GEO: &str = "module GEO. Place. home => Place. ---";
const POST: &str = "module POST. Place. home => Place. ---";

fn check_with(text: &str, modules: &[&str]) -> Analysis {
    analyse_with(text, library(modules), Stage::Typed)
}

#[test]
fn an_import_stays_visible_until_a_local_declaration_hides_it() {
    let text = "module M. import GEO. A. --- home in Place.
        where B. --- home = 1.
        where home => Nat. --- GEO::home in Place.";
    assert_eq!(check_with(text, &[GEO]).diagnostics, []);
}

#[test]
fn a_clash_is_an_error_only_where_it_is_unqualified() {
    let text = "module M. import GEO. import POST. to => Place. ~> Go. ---
        GEO::home = POST::home. home' = GEO::home.";
    assert_eq!(codes(&check_with(text, &[GEO, POST])), ["ambiguous-name"; 2]);
}

#[test]
fn failed_imports_are_reported_and_nothing_that_follows_from_them() {
    let text = "module M. import GONE. import GEO. import RING. to => Town. --- GONE::far to.";
    let analysis = check_with(text, &[GEO, GEO, "module RING. import M. A. ---"]);
    assert_eq!(codes(&analysis), ["module-not-found", "ambiguous-module", "import-cycle"]);
}

struct Recording {
    sources: Sources,
    asked: Vec<String>,
}

impl Loader for Recording {
    fn load(&mut self, name: &str) -> Result<Source, LoadError> {
        self.asked.push(name.into());
        self.sources.load(name)
    }
}

#[test]
fn roots_share_an_import_and_each_hears_of_its_errors() {
    let mut loader = Recording { sources: library(&["module BAD. A. --- 1."]), asked: Vec::new() };
    let mut frontend = Frontend::new(Stage::Typed);
    let roots = ["module A. import BAD. B. ---", "module B. import BAD. C. ---", "D. ---"]
        .map(|text| frontend.add(Source::new("root.pant", text), &mut loader));
    assert_eq!(loader.asked, ["BAD"]);
    assert_eq!(roots.map(|root| frontend.diagnostics(root).len()), [1, 1, 0]);
}
