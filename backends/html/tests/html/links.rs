//! Every link leads to exactly one place.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use pant_ir::Source;

use crate::site::{self, BuiltSite, HARBOUR, attributes};

const STEMS: [(&str, &str); 3] =
    [("GEO", "lib/maps #1/géo?"), ("FLEET", "lib/c:fleet"), ("HARBOUR", "harbour")];

fn decode(url: &str) -> String {
    let mut pieces = url.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap());
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

fn follow(from: &str, route: &str) -> String {
    let mut parts: Vec<String> = from.split('/').map(String::from).collect();
    parts.pop();
    for step in route.split('/') {
        match step {
            ".." => assert!(parts.pop().is_some(), "{route} leaves the output folder"),
            _ => parts.push(decode(step)),
        }
    }
    parts.join("/")
}

fn assert_links_resolve(site: &BuiltSite) {
    for (path, page) in &site.pages {
        let mut ids = BTreeSet::new();
        for id in attributes(page, "id") {
            assert!(ids.insert(id), "{path} has the id {id} twice");
        }
        for href in attributes(page, "href").filter(|&href| href != "tariff.html") {
            let (route, fragment) = href.split_once('#').unwrap_or((href, ""));
            let target = if route.is_empty() { page } else { site.page(&follow(path, route)) };
            let found = attributes(target, "id").any(|id| id == decode(fragment));
            assert!(found || fragment.is_empty(), "{href} dangles in {path}");
        }
    }
}

fn sources_in(path: &Path) -> Vec<Source> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| sources_in(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "pant") {
        vec![Source::new(path.display().to_string(), fs::read_to_string(path).unwrap())]
    } else {
        Vec::new()
    }
}

#[test]
fn in_the_samples() {
    let samples = sources_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples"));
    assert!(samples.len() >= 20);
    let page = |sample: &Source| (sample.path.clone(), site::page_among(sample.clone(), &samples));
    assert_links_resolve(&BuiltSite { pages: samples.iter().map(page).collect() });
}

#[test]
fn whichever_modules_a_run_writes() {
    for chosen in 1..1 << STEMS.len() {
        let stems = STEMS.into_iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
        let stems: Vec<_> = stems.map(|(_, stem)| stem).collect();
        let site = BuiltSite::new(&HARBOUR, &stems);
        assert_eq!(site.pages.len(), stems.len());
        assert_links_resolve(&site);
    }
}

#[test]
fn across_pages_that_need_no_appendix() {
    let site = BuiltSite::new(&HARBOUR, &STEMS);
    let (harbour, fleet) = (site.page("harbour.html"), site.page("lib/c:fleet.html"));
    assert!(harbour.contains("href=\"lib/c%3Afleet.html#home/1\""));
    assert!(fleet.contains("href=\"maps%20%231/g%C3%A9o%3F.html#Place\""));
    assert!(!harbour.contains("Appendix"));
}

#[test]
fn to_chapters_whose_labels_look_alike() {
    let labels = ["Go", "Go", "go!", "Go 2", "Gå", "???", "!!!"];
    let page = site::page(&labels.map(|label| format!("~> {label}.\n---\n")).join("where\n"));
    assert_eq!(attributes(&page, "id").count(), labels.len());
    assert_links_resolve(&BuiltSite { pages: [("spec.html".into(), page)].into() });
}
