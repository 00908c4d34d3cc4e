//! Every independent error is reported, and none that only follows from another.

use crate::support::{check, codes};

/// A line that ends `// expect: CODE...` must get just those diagnostics, and any other line none.
#[track_caller]
fn meets_expectations(text: &str) {
    let mut expected = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let codes = line.split_once("// expect:").map_or("", |(_, codes)| codes);
        expected.extend(codes.split_whitespace().map(|code| (number, code)));
    }
    let analysis = check(text);
    let source = &analysis.program[analysis.module].source;
    let lines = analysis.diagnostics.iter().map(|it| source.position(it.span.unwrap().start).line);
    let mut found: Vec<_> = lines.zip(codes(&analysis)).collect();
    found.sort_by_key(|&(line, _)| line);
    assert_eq!(found, expected);
}

#[test]
fn what_a_broken_declaration_names_is_not_undefined() {
    meets_expectations(
        "Boat
        size b: Boat => Nat. // expect: syntax
        Dock Pier. // expect: syntax
        speed v: Boat => . // expect: syntax
        fee b: Boat => Nat.
        fee b: Boat, days: => Nat. // expect: syntax
        ~> Sail @ crew: , tons: Nat. // expect: syntax
        ---
        speed v > fee b days.
        size' b = tons + crew + #Dock + #Pier.
        lenght > 0. // expect: undefined-name",
    );
}

#[test]
fn propositions_are_checked_after_a_broken_one() {
    meets_expectations(
        "Boat. size b: Boat => Nat. ---
        size b = = 1. // expect: syntax
        size b = $5. // expect: bad-character
        all x: Boat. size x > 0. // expect: syntax
        (widht + 1) * 2 > size b. // expect: undefined-name
        size true > hieght. // expect: type-mismatch undefined-name",
    );
}

#[test]
fn a_bad_declaration_is_not_blamed_again_where_it_is_used() {
    meets_expectations(
        "module PORT. context Quay.
        Tree = Nat * Branch.
        Branch = [Tree]. // expect: recursive-alias
        root => Tree.
        captain => Sailor. // expect: undefined-type
        {Office} takings => Nat. // expect: undefined-context
        Quay ~> Moor.
        ---
        root.1 = captain and takings' = 1.",
    );
}

#[test]
fn a_doc_line_that_takes_the_dot_is_named_as_the_cause() {
    let analysis = check("size n: Nat => Nat. calm => Bool.\n---\nsize 1\n  > 2.\ncalm.");
    let [error] = &analysis.diagnostics[..] else { panic!("{:?}", analysis.diagnostics) };
    assert!(error.help.as_ref().is_some_and(|help| help.contains("doc comment")), "{error:?}");
}
