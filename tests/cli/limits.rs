//! Input at and past the limits in `docs/limits.md`.

use std::fs::File;

use itertools::Itertools;

use crate::support::Project;

const HEAD: &str = "Thing.\nn => Int.\np => Bool.\n---\n";
const BACKENDS: &[&str] = &[
    "",
    "--format",
    "--markdown",
    "--json",
    "--ast",
    "--normalize Thing",
    "--backend html",
    "--backend ir",
    "--backend z3",
    "--backend cvc5",
    "--check",
    "--simulate 2",
];

fn chain(operand: &str, operator: &str, length: usize) -> String {
    std::iter::repeat_n(operand, length).join(operator)
}

fn nested(depth: usize) -> String {
    format!("{HEAD}{}p{}.\n", "(".repeat(depth), ")".repeat(depth))
}

fn doubling_aliases(levels: usize) -> String {
    let aliases = (0..levels).map(|n| format!("A{} = A{n} * A{n}.\n", n + 1)).join("");
    format!("Thing.\nA0 = Thing.\n{aliases}x => A{levels}.\n---\nx = x.\n")
}

#[test]
fn every_backend_takes_long_chains_and_deep_nests() {
    let texts = [
        format!("{HEAD}{} >= 0.\n", chain("n", " + ", 100_000)),
        format!("{HEAD}{}.\n", chain("p", " and ", 100_000)),
        format!("{HEAD}{}.\n", chain("p", " -> ", 100_000)),
        nested(1_000),
        doubling_aliases(10),
    ];
    for (index, text) in texts.iter().enumerate() {
        let project = Project::new().with("a.pant", text);
        for backend in BACKENDS {
            let outcome = project.run(&format!("{backend} a.pant"));
            assert_eq!(outcome.status, 0, "text {index}, `{backend}`: {:.500}", outcome.stderr);
        }
    }
}

#[test]
fn what_is_past_a_limit_is_one_error_that_names_the_limit() {
    let refusals = [
        nested(5_001),
        format!("{HEAD}{} >= 0.\n", chain("n", " + ", 200_001)),
        format!("{HEAD}n < {}.\n", "9".repeat(100_001)),
        doubling_aliases(60),
    ]
    .map(|text| Project::new().with("a.pant", text).run("--check a.pant").complaints(1));

    let project = Project::new();
    File::create(project.path("a.pant")).unwrap().set_len(300 << 20).unwrap();
    let huge = project.run("a.pant").complaints(1);

    let module = |n: usize| format!("module M{n}.\nimport M{}.\nT{n}.\n---\n", n + 1);
    let project = Project::new().with("last.pant", "module M1002.\nLast.\n---\n");
    let project = (0..1_002).fold(project, |all, n| all.with(&format!("m{n}.pant"), module(n)));
    let far = project.run("m0.pant").complaints(1);

    insta::assert_snapshot!(refusals.concat() + &huge + &far);
}

#[test]
fn a_question_too_large_to_ground_is_never_ok_unless_it_is_true() {
    let text = "Node.\nlink? a: Node, b: Node => Bool.\n---\ntrue.\ncheck\n\
        all a: Node, b: Node, c: Node | link? a b and link? b c -> link? a c.\n";
    let outcome =
        Project::new().with("a.pant", text).run("--check --bound 1000 --timeout 2 a.pant");
    assert!(outcome.status == 1 && !outcome.stdout.contains("OK: Entailed"), "{outcome:?}");
}
