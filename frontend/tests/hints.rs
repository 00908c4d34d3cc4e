//! The commonest mistakes each get one error, with the fix.

use insta::assert_snapshot;
use pant_frontend::{Sources, analyse};
use pant_ir::{Source, Stage};

const HEAD: &str = "Boat.\nsize b: Boat => Nat.\ncalm => Bool.\n";

fn complaints(text: &str) -> String {
    let analysis = analyse(Source::new("a", text), &mut Sources(Vec::new()), Stage::Typed);
    let lines = analysis.diagnostics.iter().map(|each| {
        let place = each.span.map(|span| analysis.program.locate(span)).unwrap_or_default();
        format!(
            "{place} [{}] {}\n    {}\n",
            each.code,
            each.message,
            each.help.as_deref().unwrap_or("(no hint)")
        )
    });
    lines.collect()
}

fn report(documents: impl IntoIterator<Item = (&'static str, String)>) -> String {
    documents
        .into_iter()
        .map(|(mistake, text)| format!("{mistake:?}\n{}", complaints(&text)))
        .collect()
}

#[test]
fn in_a_body() {
    let mistakes = [
        "clam.",
        "not calm.",
        "forall b: Boat | calm.",
        "exists b: Boat | calm.",
        "calm && calm.",
        "calm || calm.",
        "calm == calm.",
        "∀ b: Boat | calm.",
        "all max: Boat | calm.",
        "1 in [1, 2].",
        "all b: Boat | b = Ferry.",
        "calm and all b: Boat | size b > 1.",
        "calm\nall b: Boat | size b > 1.",
        "all b: Boat | size b\n  > 1.",
        "tide > 0.\nwhere\nDock.\n---\nwhere\ntide => Nat.\n---",
    ];
    assert_snapshot!(report(mistakes.map(|mistake| (mistake, format!("{HEAD}---\n{mistake}\n")))));
}

#[test]
fn in_a_head() {
    let mistakes = [
        "Boat.\nall b: Boat | true.",
        "Boat\nDock.\n---",
        "Boat.\nsize b: Boat.\n---",
        "Boat.\nsize b: Baot => Nat.\n---",
        "module M.\ncontext Quay.\n{Quay} a => Nat.\nb => Nat.\nQuay ~> Moor.\n---\nb' = 1.",
        "// Boats.\rBoat.\r---\r",
    ];
    assert_snapshot!(report(mistakes.map(|mistake| (mistake, mistake.to_owned()))));
}

#[test]
fn aliases_that_keep_doubling_are_refused_once() {
    let aliases: String =
        (1..60).map(|level| format!("T{level} = T{0} * T{0}.\n", level - 1)).collect();
    let complaints = complaints(&format!("T0.\n{aliases}x => T59.\n---\nx = x.\n"));
    assert_eq!(complaints.matches("[limit-exceeded]").count(), 1, "{complaints}");
    assert_eq!(complaints.lines().count(), 2, "{complaints}");
}
