//! `--normalize`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use insta::assert_snapshot;
use pant_frontend::{Analysis, Sources, analyse};
use pant_ir::{Backend, Options, Request, Source, Stage, Transcript, print};

use crate::examples::files_under;
use crate::support::{Project, repository};

fn read(text: &str, imports: &[Source]) -> Analysis {
    let analysis = analyse(Source::new("a", text), &mut Sources(imports.to_vec()), Stage::Typed);
    assert!(
        analysis.diagnostics.iter().all(|each| each.severity != pant_ir::Severity::Error),
        "{:?}\n{text}",
        analysis.diagnostics
    );
    analysis
}

/// Every statement, with the part that it plays when the specification is checked.
fn roles(Analysis { program, module, .. }: &Analysis) -> BTreeSet<(String, String)> {
    let model = pant_model::Model::new(program, *module, &Default::default()).unwrap();
    let text = |statement: &pant_model::Statement| print::source(program, statement.expr);
    let heads = program[*module].chapters.iter().flat_map(|chapter| &chapter.head);
    let mut roles: BTreeSet<_> =
        heads.map(|&decl| ("head".into(), print::source_with(program, |p| p.decl(decl)))).collect();
    roles.extend(
        model
            .invariants
            .iter()
            .map(|each| (format!("invariant {}", each.assumed), text(&each.statement))),
    );
    roles.extend(model.definitions.iter().map(|each| ("definition".into(), text(&each.statement))));
    roles.extend(model.init.iter().map(|each| ("initially".into(), text(each))));
    for action in model.actions.values() {
        roles
            .extend(action.post.iter().map(|each| (format!("after {}", action.label), text(each))));
    }
    roles.extend(model.goals.iter().map(|goal| match goal.scope {
        pant_model::Scope::Action(action) => {
            (format!("goal of {}", model.actions[action].label), text(&goal.statement))
        }
        scope => (format!("goal {scope:?}"), text(&goal.statement)),
    }));
    roles
}

#[test]
fn every_root_of_every_sample_and_case_keeps_each_role() {
    let folders = ["samples", "tests/cases/check", "tests/cases/systems"];
    let paths = folders.iter().flat_map(|folder| files_under(&repository().join(folder), "pant"));
    let sources: Vec<_> = paths
        .map(|path| Source::new(path.to_str().unwrap(), fs::read_to_string(&path).unwrap()))
        .collect();
    let mut refusals = Vec::new();
    for source in &sources {
        // A sample and a case may each have a module of the same name.
        let is_sample = |it: &Source| Path::new(&it.path).starts_with(repository().join("samples"));
        let mut imports = sources.clone();
        imports.retain(|other| is_sample(other) == is_sample(source));
        let before = read(source.text(), &imports);
        let (program, module, expected) = (&before.program, before.module, roles(&before));
        for &root in program[module].chapters.iter().flat_map(|chapter| &chapter.head) {
            let options = Options(vec![("term".into(), program.decl_name(root).into())]);
            let response = pant_normalize::Normalize
                .run(&Request::new(program, module, &options), &Transcript::default());
            let Some(file) = response.files.first() else {
                refusals.push(format!("{} from {}", source.path, program.decl_name(root)));
                continue;
            };
            let text = str::from_utf8(&file.contents).unwrap();
            assert_eq!(roles(&read(text, &imports)), expected, "{text}");
        }
    }
    assert_eq!(refusals, [""; 0]);
}

const SHOP: &str = "module SHOP.
context Till.
Clerk.
Item.
// In pence.
price i: Item => Nat.
dear? i: Item => Bool.
{Till} takings => Nat0.
---
dear? i = (price i > 100).
takings < 1000. // The drawer is small.
initially takings = 0.
where
> One item at a time.
Till ~> Sell @ item: Item, ~dear? item.
---
takings' = takings + price item.
check
takings' > 0.
> The end.
";

#[test]
fn the_term_comes_first_and_comments_travel() {
    assert_snapshot!(Project::new().with("a.pant", SHOP).run("--normalize takings a.pant").stdout);
}

#[test]
fn an_unknown_term_is_named() {
    assert_snapshot!(
        Project::new().with("a.pant", SHOP).run("--normalize Shelf a.pant").complaints(1)
    );
}
