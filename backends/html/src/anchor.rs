//! The ids that links end in, and the way from one page to another.

use pant_ir::Program;

use crate::escape;
use crate::target::LinkTarget;

/// Appends the id of a target on its own module's page.
///
/// It depends on the declaration alone, so other pages can work it out. Every character of a name
/// is allowed in a URL's fragment, and each kind of target has punctuation that no name contains.
pub fn write(out: &mut String, program: &Program, target: LinkTarget) {
    let ident = target.ident(program);
    let name = &program[ident.symbol];
    match target {
        LinkTarget::Context(_) => out.extend(["context:", name]),
        LinkTarget::Decl(decl) if program[decl].result().is_none() => out.push_str(name),
        LinkTarget::Decl(decl) => {
            out.extend([name, "/", &program[decl].params().count().to_string()])
        }
        LinkTarget::Var(_) => out.extend([name, ".", &ident.span.start.to_string()]),
    }
}

/// The id of a module's part of the appendix.
pub fn of_module(name: &str) -> String {
    format!("module:{name}")
}

/// Appends the URL of the page with the stem `to`, relative to the page with the stem `from`.
pub fn write_route(out: &mut String, from: &str, to: &str) {
    let shared = folders(from).zip(folders(to)).take_while(|(from, to)| from == to).count();
    out.extend(folders(from).skip(shared).map(|_| "../"));
    for (position, part) in to.split('/').skip(shared).enumerate() {
        if position > 0 {
            out.push('/');
        }
        escape::url_component(out, part);
    }
    out.push_str(".html");
}

fn folders(stem: &str) -> impl Iterator<Item = &str> {
    stem.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'))
}
