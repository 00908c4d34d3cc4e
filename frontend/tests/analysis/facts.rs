//! What backends read from the side tables.

use pant_frontend::Sources;
use pant_ir::{Application, DeclId, Expr, ExprId, Program, Referent, Stage, print};

use crate::support::{accepted, analyse_with, check, codes};

/// The last expression that prints as `text`.
fn find(program: &Program, text: &str) -> ExprId {
    let mut ids = program.exprs.iter().map(|(id, _)| id);
    ids.rfind(|&id| print::source(program, id) == text).expect(text)
}

fn decls_named(program: &Program, name: &str) -> Vec<DeclId> {
    program.decls.iter().map(|(id, _)| id).filter(|&id| program.decl_name(id) == name).collect()
}

#[test]
fn expressions_have_the_types_that_the_language_gives() {
    let head = "Boat. Spot = Int * Int. size b: Boat => Nat. fleet => [Boat]. calm => Bool.";
    for (expr, ty) in [
        ("0", "Nat0"),
        ("1 - 2", "Nat"),
        ("-1", "Int"),
        ("1 / 2.0", "Real"),
        ("\"a\" + \"b\"", "String"),
        ("Spot", "[Int * Int]"),
        ("size", "(Boat) -> Nat"),
        ("size[b |-> 1]", "(Boat) -> Nat"),
        ("each x in fleet | (x, 0)", "[Boat * Nat0]"),
        ("+ over each x: Boat | size x", "Nat0"),
        ("max over each x: Boat | size x", "Nat"),
        ("cond calm => (1, 0.5), true => (-1, 1)", "Int * Real"),
    ] {
        let program = accepted(&format!("{head} --- ({expr}) = ({expr}).")).program;
        assert_eq!(program.type_text(program.type_of(find(&program, expr))), ty, "{expr}");
    }
}

#[test]
fn juxtaposition_calls_indexes_or_searches() {
    let text = "Boat. size b: Boat => Nat. fleet => [Boat]. --- size (fleet 1) = fleet b.";
    let program = accepted(text).program;
    let meaning = |text| program.facts.applications[find(&program, text)];
    assert_eq!(meaning("size (fleet 1)"), Application::Call);
    assert_eq!(meaning("fleet 1"), Application::Index);
    assert_eq!(meaning("fleet b"), Application::Search);
}

#[test]
fn a_free_parameter_is_the_last_of_its_name() {
    let program = accepted("Boat. size x: Boat => Nat. twice x: Nat => Nat. --- x > 0.").program;
    let last = program[decls_named(&program, "twice")[0]].params().next();
    assert_eq!(program.referent(find(&program, "x")), last.map(Referent::Var));
}

#[test]
fn an_override_chooses_its_overload_by_the_key() {
    let head = "Boat. fee b: Boat => Nat. fee b: Boat, days: Nat => Nat.";
    let program = accepted(&format!("{head} --- fee[(b, 1) |-> 2] b 1 = 2.")).program;
    let Expr::Override { rule, .. } = program[find(&program, "fee[(b, 1) |-> 2]")] else {
        panic!("not an override")
    };
    assert_eq!(program.referent(rule), Some(Referent::Rule(decls_named(&program, "fee")[1])));
    assert_eq!(program.type_text(program.type_of(rule)), "(Boat, Nat) -> Nat");
}

#[test]
fn a_later_membership_filters_only_what_is_already_bound() {
    let head = "Boat. fleet => [Boat]. flagship => Boat. size r: Boat => Nat. ~> Sail @ a: Boat.";
    for (binders, filters) in [
        ("x: Boat, x in fleet", true),
        ("x: Boat, a in fleet", true),
        ("x: Boat, flagship in fleet", true),
        ("x: Boat, y in fleet", false),
        ("x: Boat, r in fleet", false),
        ("x: Nat, x in fleet", false),
        ("a in fleet", false),
    ] {
        let program = check(&format!("{head} --- all {binders} | true.")).program;
        assert_eq!(program.facts.filters.len(), usize::from(filters), "{binders}");
    }
}

#[test]
fn a_context_holds_every_overload_of_a_member() {
    let text = "module M. context C. {C} f => Nat. g => Nat. --- where f n: Nat => Nat. ---";
    let analysis = accepted(text);
    let (program, context) = (&analysis.program, analysis.program[analysis.module].contexts[0]);
    assert_eq!(program.facts.context_members[context], decls_named(program, "f"));
}

#[test]
fn each_stage_reports_only_its_own_errors() {
    let text = "size => Nat. owner => Sailor. --- size. size = .";
    let at = |stage| analyse_with(text, Sources::default(), stage);
    assert_eq!(codes(&at(Stage::Parsed)), ["syntax"]);
    assert_eq!(codes(&at(Stage::Typed)), ["syntax", "undefined-type", "proposition-not-bool"]);

    let resolved = at(Stage::Resolved);
    assert_eq!(codes(&resolved), ["syntax", "undefined-type"]);
    let program = &resolved.program;
    let (_, first) = program.props.iter().next().unwrap();
    assert_eq!(program.referent(first.expr), Some(Referent::Rule(decls_named(program, "size")[0])));
}
