//! `--json` and its schema, and `--ast`.

use insta::assert_snapshot;
use serde_json::json;

use crate::examples::files_under;
use crate::support::{CommandExt, Project, PublishedSchema, pant_in, repository};

const EVERYTHING: &str = r#"module PORT.
import GEO.
context Quay.
> A boat.
>
> It floats.
Boat.
Spot = Nat * GEO::Place + [Nothing].
{Quay} fee b: Boat, b in Boat => Real.
fee b: Boat, days: Nat => Real.
tows b: Boat => [Boat].
train b: Boat => [Boat] = closure tows.
Quay ~> Moor @ at: Spot.
---
> Free of charge.
initially all b in Boat, c: Boat, ~(b = c) | fee b = 0.00001.
fee[GEO::ferry |-> 1.50] = fee[GEO::ferry |-> -18446744073709551616].
check
(cond true => ("é", 1)).2 < (+ over each b: Boat | #(tows b) * fee' b).
> The end.
"#;

fn project() -> Project {
    Project::new()
        .with("a.pant", EVERYTHING)
        .with("geo.pant", "module GEO.\nPlace.\nBoat.\nferry => Boat.\n---\n")
}

#[test]
fn every_construct_as_json() {
    assert_snapshot!(project().run("--json a.pant").stdout);
}

#[test]
fn every_construct_as_a_tree() {
    assert_snapshot!(project().run("--ast a.pant").stdout);
}

#[test]
fn the_output_fits_the_published_schema() {
    let schema = PublishedSchema::published::<pant_json::document::Document<'_>>("document");
    let parse = |text: String| serde_json::from_str::<serde_json::Value>(&text).unwrap();
    for sample in files_under(&repository().join("samples"), "pant") {
        schema.check(&parse(pant_in(repository(), "--json").arg(sample).outcome().stdout)).unwrap();
    }
    let mut document = parse(project().run("--json a.pant").stdout);
    schema.check(&document).unwrap();
    document["chapters"][0]["body"][1]["binop"]["op"] = json!("xor");
    assert!(schema.check(&document).is_err());
}

#[test]
fn a_long_chain_takes_linear_room() {
    let text = format!("n => Int.\n---\nn = 0{}.\n", " + n".repeat(50_000));
    let output = Project::new().with("a.pant", &text).run("--json a.pant").stdout;
    assert!((text.len()..text.len() * 20).contains(&output.len()));
}
