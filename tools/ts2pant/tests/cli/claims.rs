//! Each function in `tests/cases` has a true claim and then a false one.

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::Value;

use crate::{CASES, case, functions, on_text, ts2pant};

#[test]
fn the_true_claim_is_entailed_the_false_one_refuted_and_all_else_is_ok() {
    let all = CASES
        .into_iter()
        .flat_map(|file| functions(file).into_iter().map(move |it| (file, it)))
        .collect_vec();
    assert!(all.len() >= 60);
    for (file, function) in all {
        let (status, report, errors) =
            ts2pant(&case(file), &format!("{function} --check -- --message-format json"));
        let results = report.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let (goals, others): (Vec<_>, Vec<_>) = results.partition(|it| it["obligation"] == "goal");
        let verdicts = goals.iter().map(|it| it["verdict"].as_str().unwrap()).collect_vec();
        let is_consistent = !others.is_empty() && others.iter().all(|it| it["verdict"] == "OK");
        assert!(
            status == 1 && verdicts == ["OK", "FAIL"] && is_consistent,
            "{function}: {report}{errors}"
        );
    }
}

#[test]
fn translations_read_well() {
    let chosen = [
        ("expressions", "max"),
        ("control", "gap"),
        ("control", "days"),
        ("control", "withTax"),
        ("objects", "perimeter"),
        ("objects", "shift"),
        ("objects", "step"),
        ("lists", "balance"),
        ("lists", "fibonacci"),
        ("effects", "tally"),
        ("effects", "Counter.bump"),
        ("effects", "Counter.bump --numeric-type Nat0"),
        ("effects", "deposit --no-body --numeric-type Real"),
    ];
    assert_snapshot!(chosen.map(|(file, arguments)| ts2pant(&case(file), arguments).1).join("\n"));
}

#[test]
fn every_function_translates_with_each_numeric_type_or_says_why_not() {
    for (file, flags) in CASES.into_iter().cartesian_product([
        "--numeric-type Nat0",
        "--numeric-type Real",
        "--no-body",
    ]) {
        for function in functions(file) {
            let (status, _, errors) = ts2pant(&case(file), &format!("{function} {flags}"));
            let is_excused = flags.ends_with("Real")
                && (errors.contains("may have a fraction") || errors.contains("`Math."));
            // A claim may not suit another type.
            let is_excused = is_excused || flags != "--no-body" && errors.contains("in this claim");
            assert!(status == 0 || is_excused, "{function} {flags}: {errors}");
        }
    }
}

#[test]
fn the_fields_of_a_result_are_judged_only_where_it_is_there() {
    let text = "class Box<T> { size = 0; }\n/** @pant f--size box > 0 and (f box <-> box--size box > 0) */\n\
        function f(box: Box<string>) { return box.size > 0 ? { size: box.size } : null; }";
    let (status, report, errors) = on_text(text, "f --check");
    assert!(status == 0 && report.contains("OK: Entailed"), "{report}{errors}");
}

#[test]
fn four_objects_have_room_to_differ() {
    let text = "interface T { n: number }\n/** @pant f a b c d */\n\
        function f(a: T, b: T, c: T, d: T) { return a === b || a === c || a === d || b === c || b === d || c === d; }";
    assert!(on_text(text, "f --check").1.contains("FAIL: Not entailed"));
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let text =
        "/**\n * Déjà vu.\n * @pant f n > n\n */\nfunction f(n: number) {\n\treturn n + 1;\n}";
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    assert!(on_text(text, "f").1.ends_with("f n > n.\n"));
    assert_eq!(
        [on_text(marked, "f"), on_text(wide, "f")],
        [on_text(text, "f"), on_text(text, "f")]
    );
}

#[test]
fn a_sibling_class_overrides_nothing() {
    let text = "import { Widget } from 'widgets';\n\
        class Other extends Widget { width() { return 2; } }\n\
        class Own extends Widget { width() { return 1; }\n/** @pant f this = 1 */\n\
        f() { return this.width(); } }";
    let (status, report, errors) = on_text(text, "Own.f --check");
    assert!(status == 0 && report.contains("OK: Entailed"), "{report}{errors}");
}
