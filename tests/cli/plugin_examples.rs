//! The example plugins, held against the tools that read their output.

use std::process::Command;

use insta::assert_snapshot;

use crate::plugins::{built, compile};
use crate::support::{CommandExt, Project, repository};

const SHOP: &str = "module SHOP.
context Till.
> Something on sale. */
Item.
Clerk.
Basket = [Item * Nat].
price i: Item => Nat.
seller i: Item => Clerk + Nothing.
stocks? c: Clerk, i: Item => Bool.
{Till} takings => Nat0.
{Till} on-duty => [Clerk].
---
where
Till ~> Sell @ item: Item, by: Clerk, by in on-duty.
---
takings' = takings + price item.
on-duty' = on-duty.
";

const ODD: &str = r#"State.
Action.
Array.
A-b.
A_b.
Mixed = [[A-b] + A_b * (Real + String)] + Nothing.
pk? class: State, class: A-b, new?: A_b => Mixed.
fk => [Nat] * Bool.
end s: State => Action.
end s: State, a: Array => Action.
~> Say "hi" & <b>bye</b>; `x` [a](b) {c} | #35; 100%% \ é 日本 --> end @ s: State, s: Nat.
---
fk' = fk.
where
~> change direction LR style a:b#c;.
---
fk'.2.
where
~> .
---
"#;

/// Runs a plugin on the samples and on both designs here, and returns the files in `out`.
fn render(plugin: &str, arguments: &str) -> (Project, Vec<String>) {
    let project = Project::new().with("shop.pant", SHOP).with("odd.pant", ODD);
    let mut pant = project.pant(&format!("--out-dir out {arguments} shop.pant odd.pant"));
    let outcome =
        pant.arg(repository().join("samples")).arg("--plugin").arg(built(plugin)).outcome();
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let files = project
        .files_in("out")
        .iter()
        .map(|file| project.path("out").join(file).display().to_string())
        .collect();
    (project, files)
}

/// Node, with the packages that `scripts/test` installs.
fn node() -> Command {
    let mut node = Command::new("node");
    node.current_dir(repository().join("tests/fixtures"));
    node
}

#[test]
fn mermaid_parses_every_diagram() {
    let script = "const { window } = new (await import('jsdom')).JSDOM();
        Object.assign(globalThis, { window, document: window.document });
        const [{ default: mermaid }, fs] = [await import('mermaid'), await import('node:fs')];
        for (const file of process.argv.slice(1)) await mermaid.parse(fs.readFileSync(file, 'utf8'));";
    let parse = |files: &[String]| {
        node().args(["--input-type=module", "--eval", script]).args(files).outcome()
    };
    let [(project, entities), (_kept, actions)] =
        ["entities", "actions"].map(|kind| render("mermaid", &format!("-O diagram={kind}")));
    parse(&[entities, actions].concat()).assert_silent_success();
    let project = project.with("broken.mmd", "flowchart LR\n    n0([\"a\"b\"])\n");
    assert_ne!(parse(&[project.path("broken.mmd").display().to_string()]).status, 0);
    assert_snapshot!(
        project.pant("shop.pant odd.pant --plugin").arg(built("mermaid")).outcome().stdout
    );
}

#[test]
fn typescript_accepts_the_types_and_tells_domains_apart() {
    let (project, mut files) = render("typescript", "-O integers=bigint");
    let usage = "import type { Action, Clerk, Item, State } from './out/shop';
        export const sell = (item: Item, by: Clerk): Action => ({ action: 'Sell', args: { item, by } });
        export const total = (state: State, item: Item): bigint => state.takings + state.price(item);
        // @ts-expect-error: a clerk has no price.
        export const wrong = (state: State, clerk: Clerk) => state.price(clerk);";
    let project = project.with("usage.ts", usage);
    files.push(project.path("usage.ts").display().to_string());
    let tsc = [
        "node_modules/typescript/bin/tsc",
        "--strict",
        "--noEmit",
        "--lib",
        "es2020",
        "--typeRoots",
        "none",
    ];
    node().args(tsc).args(files).outcome().assert_silent_success();
    assert_snapshot!(project.read("out/shop.ts") + &project.read("out/odd.ts"));
}

#[test]
fn the_c_example_builds_from_the_header_alone() {
    let project = Project::new().with("a.pant", format!("// \"kind\":\"domain\"\n{SHOP}"));
    compile(&repository().join("plugins/examples/census/census.c"), &project.path("census"));
    assert_eq!(project.run("--plugin census a.pant").stdout, "2 domains, 5 rules, 1 actions\n");
}
