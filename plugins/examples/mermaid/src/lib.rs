//! A plugin that draws a specification as Mermaid diagrams.

mod actions;
mod entities;

use pant_plugin::{
    Backend, Console, Diagnostic, Info, OptionInfo, Request, Response, Stage, Status, export,
};

struct Mermaid;

export!(Mermaid);

impl Backend for Mermaid {
    fn info(&self) -> Info {
        let diagram = OptionInfo::new(
            "diagram",
            "`entities` or `actions`, alone; by default both, in Markdown",
        );
        Info {
            options: vec![diagram],
            ..Info::new("mermaid", "Draw the domains, rules and actions", Stage::Typed)
        }
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        let (program, module) = (request.program, request.module);
        match request.options.get("diagram") {
            Some("entities") => request.document("mmd", entities::diagram(program, module).into()),
            Some("actions") => request.document("mmd", actions::diagram(program, module).into()),
            None => {
                let (entities, actions) =
                    (entities::diagram(program, module), actions::diagram(program, module));
                let page = format!(
                    "## Entities\n\n```mermaid\n{entities}```\n\n## Actions\n\n```mermaid\n{actions}```\n"
                );
                request.document("md", page.into())
            }
            Some(other) => {
                let message = format!("`diagram` is `entities` or `actions`, not `{other}`");
                Response::refusal(Status::Usage, Diagnostic::error("bad-option", message))
            }
        }
    }
}

/// Text in quotes, with an entity code for whatever Mermaid might take as syntax or markup.
fn label(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " -?!".contains(c);
    let text: String = text
        .chars()
        .map(|c| if plain(c) { c.into() } else { format!("#{};", u32::from(c)) })
        .collect();
    // Mermaid finds `direction LR` anywhere on a line, even in quotes, and has no empty labels.
    let text = text.replace("direction ", "direction#32;");
    format!("\"{}\"", if text.is_empty() { "#32;" } else { &text })
}
