mod browser;
mod inert;
mod links;
mod site;

use site::{BuiltSite, HARBOUR};

#[test]
fn a_page_with_an_appendix() {
    let site = BuiltSite::new(&HARBOUR, &[("HARBOUR", "harbour")]);
    let (_, after_style) = site.page("harbour.html").split_once("</style>\n").unwrap();
    insta::assert_snapshot!("harbour", after_style);
}

#[test]
fn a_page_does_not_depend_on_what_was_loaded_before_it() {
    let [geo, fleet, harbour] = HARBOUR;
    let stems = [("HARBOUR", "harbour")];
    let (one, other) =
        (BuiltSite::new(&HARBOUR, &stems), BuiltSite::new(&[harbour, fleet, geo], &stems));
    assert_eq!(one.page("harbour.html"), other.page("harbour.html"));
}

#[test]
fn a_module_without_a_header_is_named_after_its_file() {
    assert!(site::page("Boat.\n---\n").contains("<h1>spec</h1>"));
}

#[test]
fn hover_text_is_short_however_large_the_type() {
    let doublings: String = (1..14).map(|n| format!("T{n} = T{0} * T{0}.\n", n - 1)).collect();
    let wide = ["T0"; 200].join(" * ");
    let source =
        format!("T0.\n{doublings}wide => {wide}.\nxs => [T13].\n---\nall x in xs | x = x.");
    let page = site::page(&source);
    let longest = site::attributes(&page, "title").map(|title| title.chars().count()).max();
    assert_eq!(longest, Some(121));
    assert!(page.contains("title=\"x: …\""));
}
