use pant_frontend::{Sources, analyse};
use pant_ir::{Backend, Diagnostic, Options, Request, Source, Stage, Status, Template, Transcript};
use pant_markdown::Markdown;

/// Has every kind of statement.
pub const HARBOUR: &str = include_str!("../harbour.pant");

const IMPORTS: [&str; 2] = [
    "module GEO.\nPlace.\nhome => Place.\nspot => Place.\n---\n",
    "module SEA.\nspot => Nat.\n---\n",
];

/// Renders `text` with the named templates.
pub fn run(
    backend: &Markdown,
    text: &str,
    templates: &[(&str, &str)],
) -> Result<String, Diagnostic> {
    let mut imports = Sources(IMPORTS.map(|text| Source::new("import.pant", text)).into());
    let analysis = analyse(Source::new("spec.pant", text), &mut imports, Stage::Resolved);
    assert_eq!(analysis.diagnostics, []);
    let templates = Vec::from_iter(templates.iter().map(|&(name, text)| Template {
        name: name.into(),
        path: format!("mine/{name}.hbs"),
        text: text.into(),
    }));
    let options = Options::default();
    let request = Request::new(&analysis.program, analysis.module, &options);
    let mut response =
        backend.run(&Request { templates: &templates, ..request }, &Transcript::default());
    if let Some(diagnostic) = response.diagnostics.pop() {
        assert_eq!((response.status, response.files.len()), (Status::Usage, 0));
        return Err(diagnostic);
    }
    let file = response.files.remove(0);
    assert_eq!(file.path, "output.md");
    Ok(String::from_utf8(file.contents).unwrap())
}

pub fn render(text: &str, templates: &[(&str, &str)]) -> String {
    run(&Markdown::default(), text, templates).unwrap()
}
