//! Domains as entities. A rule belongs to the domain of its first parameter: as a relationship if
//! it leads to other domains, and otherwise as an attribute.

use std::collections::BTreeMap;
use std::fmt::Write;

use pant_plugin::{DeclKind, ModuleId, Program, Type, TypeId};

use crate::label;

/// The entity of the rules that belong to no domain. No domain's name has brackets.
const SYSTEM: &str = "(system)";

pub fn diagram(program: &Program, module: ModuleId) -> String {
    let mut attributes: BTreeMap<&str, String> = BTreeMap::new();
    let mut relationships = Vec::new();
    for decl in program[module].declarations() {
        let name = program.decl_name(decl);
        if let DeclKind::Domain = program[decl].kind {
            attributes.entry(name).or_default();
        }
        let Some(result) = program[decl].result().map(|ty| program.facts.written_types[ty]) else {
            continue;
        };
        let params: Vec<_> = program[decl].params().map(|param| program.var_type(param)).collect();
        let owner = params.first().and_then(|&ty| domain(program, ty));
        let others = params
            .iter()
            .skip(owner.iter().count())
            .filter_map(|&ty| Some(("}o--o{", domain(program, ty)?)));
        let (owner, targets) =
            (owner.unwrap_or(SYSTEM), others.chain(target(program, result)).collect::<Vec<_>>());
        let lines = attributes.entry(owner).or_default();
        if targets.is_empty() {
            let _ = writeln!(lines, "        {} {}", word(&program.type_text(result)), word(name));
        }
        for (line, target) in targets {
            attributes.entry(target).or_default();
            relationships.push((owner, line, target, name));
        }
    }

    let numbers: BTreeMap<_, _> = attributes.keys().zip(0..).collect();
    let mut text = String::from("erDiagram\n");
    for (name, lines) in &attributes {
        let block = if lines.is_empty() { String::new() } else { format!(" {{\n{lines}    }}") };
        let _ = writeln!(text, "    e{}[\"{name}\"]{block}", numbers[name]);
    }
    for (from, line, to, name) in relationships {
        let _ =
            writeln!(text, "    e{} {line} e{} : {}", numbers[&from], numbers[&to], label(name));
    }
    text
}

fn domain(program: &Program, ty: TypeId) -> Option<&str> {
    if let Type::Domain(name) = program[ty] { Some(&program[name]) } else { None }
}

/// The domain that a result leads to, with the line that says how many of its elements.
fn target(program: &Program, result: TypeId) -> Option<(&'static str, &str)> {
    match &program[result] {
        Type::List(element) => Some(("}o--o{", domain(program, *element)?)),
        Type::Sum(sides) if sides[1..] == [TypeId::NOTHING] => {
            Some(("}o--o|", domain(program, sides[0])?))
        }
        _ => Some(("}o--||", domain(program, result)?)),
    }
}

/// An attribute's type or name, which cannot be quoted and must not start with a key marker.
fn word(text: &str) -> String {
    let text = text.replace(" * ", "_x_").replace(" + ", "_or_").replace(['?', '!'], "");
    let first =
        text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    match &*first {
        "" => format!("of{text}"),
        "pk" | "fk" | "uk" => format!("_{text}"),
        _ => text,
    }
}
