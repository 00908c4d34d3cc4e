//! Claims that Node shows to be false. In `tests/false-claims`, each module is headed by whether
//! its claim is refuted or refused, and its `witness` returns `true` in Node.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::{on_text, ts2pant, witnesses};

fn none_is_proved(kind: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/false-claims/{kind}.txt"));
    let text = format!("\n{}", fs::read_to_string(path).unwrap());
    let (headings, modules): (Vec<_>, Vec<_>) =
        text.split("\n=== ").skip(1).map(|it| it.split_once('\n').unwrap()).unzip();
    assert!(modules.len() > 10);
    let mut faults = Vec::new();
    for ((heading, module), witness) in headings.iter().zip(&modules).zip(witnesses(&modules)) {
        assert_eq!(witness, true, "{heading}");
        let function = if module.contains("class C ") { "C.f" } else { "f" };
        let (status, report, errors) = on_text(module, &format!("{function} --check"));
        let is_expected = if heading.starts_with("refuted") {
            report.contains("FAIL: Not entailed") && !report.contains("OK: Entailed")
        } else {
            errors.starts_with("a.ts:") && errors.contains("error: cannot translate")
        };
        if status != 1 || !is_expected {
            faults.push(format!("{heading}\n{report}{errors}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.iter().join("\n"));
}

#[test]
fn nan_and_undefined_are_not_taken_for_numbers() {
    none_is_proved("numbers");
}

#[test]
fn a_change_is_not_missed_under_another_name() {
    none_is_proved("aliasing");
}

#[test]
fn a_member_is_the_one_that_node_uses() {
    none_is_proved("classes");
}

#[test]
fn a_name_or_a_claim_reaches_as_far_as_it_does_in_typescript() {
    none_is_proved("scopes");
}

#[test]
fn an_import_is_read_from_the_source_of_the_file_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    for (name, value) in [("rate.ts", 1), ("rate.mts", 2), ("rate.cts", 3)] {
        write(name, &format!("export const rate = {value};"));
    }
    for (specifier, value) in [("rate", 1), ("rate.js", 1), ("rate.mjs", 2), ("rate.cjs", 3)] {
        write("a.ts", &format!("import {{ rate }} from './{specifier}'; const f = () => rate;"));
        let (_, module, errors) = ts2pant(&folder.path().join("a.ts"), "f");
        assert!(module.ends_with(&format!("f = {value}.\n")), "{specifier}: {module}{errors}");
    }
}
