use pant_ir::BinaryOp::*;
use pant_ir::UnaryOp::*;
use pant_ir::print::{self, Conventions, Group, Literal, Name, Printer, SourceStyle, Style, Token};
use pant_ir::{
    Arm, Binder, Combiner, DeclKind, Expr, ExprId, Mapping, Quantifier, Span, Type, TypeExprKind,
    TypeId,
};

use crate::builder::ProgramBuilder;

/// Marks groups with `‹›` and break points with `·`, under the conventions of documents.
#[derive(Default)]
struct GroupMarker(SourceStyle);

impl Style for GroupMarker {
    const CONVENTIONS: Conventions = Conventions::NOTATION;

    fn token(&mut self, token: Token, span: Option<Span>) {
        self.0.token(token, span);
    }

    fn name(&mut self, name: Name<'_>) {
        self.0.name(name);
    }

    fn literal(&mut self, literal: Literal<'_>, span: Option<Span>) {
        self.0.literal(literal, span);
    }

    fn space(&mut self) {
        self.0.space();
    }

    fn break_point(&mut self) {
        self.literal(Literal::Label("·"), None);
    }

    fn open(&mut self, _: Group, _: Option<Span>) {
        self.literal(Literal::Label("‹"), None);
    }

    fn close(&mut self, _: Group, _: Option<Span>) {
        self.literal(Literal::Label("›"), None);
    }
}

impl ProgramBuilder {
    fn source(&self, expr: ExprId) -> String {
        print::source(&self.program(), expr)
    }

    fn outline(&self, expr: ExprId) -> String {
        let mut outline = GroupMarker::default();
        Printer::new(&self.program(), &mut outline).expr(expr);
        outline.0.into_text()
    }

    fn decl_source(&self, name: &str, kind: DeclKind) -> String {
        let decl = self.decl(name, kind);
        print::source_with(&self.program(), |printer| printer.decl(decl))
    }

    fn cond(&self, test: ExprId, consequence: ExprId) -> ExprId {
        self.expr(Expr::Cond([Arm { test, consequence }].into()))
    }
}

#[test]
fn infix_operators_get_the_parentheses_that_keep_the_tree() {
    let b = ProgramBuilder::new();
    let x = b.name("x");
    for (inner, outer, nested_left, nested_right) in [
        (And, And, "x and x and x", "x and (x and x)"),
        (Or, And, "(x or x) and x", "x and (x or x)"),
        (And, Or, "x and x or x", "x or x and x"),
        (Implies, Implies, "(x -> x) -> x", "x -> x -> x"),
        (Implies, Iff, "x -> x <-> x", "x <-> x -> x"),
        (Iff, Iff, "(x <-> x) <-> x", "x <-> (x <-> x)"),
        (Less, NotEqual, "(x < x) ~= x", "x ~= (x < x)"),
        (Add, Subtract, "x + x - x", "x - (x + x)"),
        (Add, Multiply, "(x + x) * x", "x * (x + x)"),
        (Multiply, Divide, "x * x / x", "x / (x * x)"),
    ] {
        let inner = b.binary(x, inner, x);
        assert_eq!(b.source(b.binary(inner, outer, x)), nested_left);
        assert_eq!(b.source(b.binary(x, outer, inner)), nested_right);
    }
}

#[test]
fn only_simple_operands_stand_bare() {
    let b = ProgramBuilder::new();
    let (f, x) = (b.name("M::f"), b.name("x"));
    let (call, not) = (b.apply(f, &[x]), b.unary(Not, x));
    let project = |tuple| b.expr(Expr::Project { tuple, index: 2 });
    assert_eq!(b.source(b.unary(Count, call)), "#(M::f x)");
    assert_eq!(b.source(b.unary(Not, not)), "~(~x)");
    assert_eq!(b.source(b.binary(not, Equal, b.unary(Negate, x))), "(~x) = -x");
    assert_eq!(b.source(b.apply(call, &[b.unary(Negate, x), project(x)])), "(M::f x) (-x) x.2");
    assert_eq!(b.source(project(project(call))), "(M::f x).2.2");
    assert_eq!(b.source(project(b.expr(Expr::Nat(b.symbol("1"))))), "(1).2");
    assert_eq!(print::source_operand(&b.program(), call), "(M::f x)");
    assert_eq!(print::source_operand(&b.program(), x), "x");
}

#[test]
fn open_forms_are_bare_only_where_they_cannot_take_too_much() {
    let b = ProgramBuilder::new();
    let x = b.name("x");
    let cond = b.cond(x, x);
    let (all, all_cond) = (b.all(&[b.param("x", "T")], x), b.all(&[b.param("x", "T")], cond));
    assert_eq!(b.source(b.binary(x, Implies, all)), "x -> (all x: T | x)");
    assert_eq!(b.source(b.cond(all, cond)), "cond (all x: T | x) => (cond x => x)");
    assert_eq!(
        b.source(b.expr(Expr::Tuple([all, all_cond, cond].into()))),
        "(all x: T | x, (all x: T | cond x => x), cond x => x)"
    );
    let mappings = [Mapping { key: cond, value: cond }, Mapping { key: x, value: cond }].into();
    assert_eq!(
        b.source(b.expr(Expr::Override { rule: b.name("f"), mappings })),
        "f[cond x => x |-> (cond x => x), x |-> cond x => x]"
    );
}

#[test]
fn guards_never_read_back_as_bindings() {
    let b = ProgramBuilder::new();
    let (x, xs) = (b.name("x"), b.name("xs"));
    let member = b.binary(x, In, xs);
    for (guard, text) in [
        (member, "(x in xs)"),
        (b.binary(member, And, x), "(x in xs and x)"),
        (b.binary(member, Or, x), "(x in xs or x)"),
        (b.binary(x, And, member), "x and x in xs"),
        (b.binary(b.name("M::x"), In, xs), "M::x in xs"),
    ] {
        let all = b.all(&[b.param("x", "T"), Binder::Guard(guard)], x);
        assert_eq!(b.source(all), format!("all x: T, {text} | x"));
    }
}

#[test]
fn strings_escape_only_what_they_must() {
    let b = ProgramBuilder::new();
    let string = b.expr(Expr::String(b.symbol("é\"\\\n\t\r'")));
    assert_eq!(b.source(string), r#""é\"\\\n\t\r'""#);
}

#[test]
fn statements_print_as_they_are_written() {
    let b = ProgramBuilder::new();
    let contexts = || [b.ident("C"), b.ident("D")].into();
    let guard = Binder::Guard(b.binary(b.name("x"), In, b.name("xs")));
    let signature = || [b.param("x", "T"), guard].into();
    let result = b.written(TypeExprKind::List(b.type_name("M::T")));
    let sum = b.written(TypeExprKind::Sum([result, result].into()));
    let product = b.written(TypeExprKind::Product([sum, result].into()));
    let ty = b.written(TypeExprKind::Sum([product, sum].into()));

    assert_eq!(b.decl_source("T", DeclKind::Domain), "T.");
    assert_eq!(
        b.decl_source("A", DeclKind::Alias { ty }),
        "A = ([M::T] + [M::T]) * [M::T] + ([M::T] + [M::T])."
    );
    let rule = DeclKind::Rule { contexts: contexts(), signature: signature(), result };
    assert_eq!(b.decl_source("f", rule), "{C, D} f x: T, x in xs => [M::T].");
    let closure =
        DeclKind::Closure { signature: [b.param("x", "T")].into(), result, target: b.ident("f") };
    assert_eq!(b.decl_source("g", closure), "g x: T => [M::T] = closure f.");
    let action = DeclKind::Action { contexts: contexts(), signature: signature() };
    assert_eq!(b.decl_source("Tie up", action), "C, D ~> Tie up @ x: T, x in xs.");
    let unlabelled = DeclKind::Action { contexts: [].into(), signature: [].into() };
    assert_eq!(b.decl_source("", unlabelled), "~>.");

    let total = b.expr(Expr::Quantified {
        quantifier: Quantifier::Over(Combiner::Max),
        binders: [b.param("x", "T")].into(),
        body: b.expr(Expr::Primed(b.symbol("n"))),
    });
    let prop = b.prop(true, total);
    let text = print::source_with(&b.program(), |printer| printer.prop(prop));
    assert_eq!(text, "initially max over each x: T | n'.");
}

#[test]
fn a_chain_is_one_group_and_no_line_can_start_with_a_comparison() {
    let b = ProgramBuilder::new();
    let x = b.name("x");
    let chain = b.binary(b.binary(x, And, x), And, b.binary(x, Greater, x));
    assert_eq!(b.outline(b.binary(chain, Implies, x)), "‹‹x·and x·and ‹x >·x›› ->·x›");
}

#[test]
fn notation_drops_prefix_parentheses_and_puts_parameters_first() {
    let b = ProgramBuilder::new();
    let x = b.name("x");
    assert_eq!(b.outline(b.unary(Not, b.unary(Not, b.apply(x, &[x])))), "~~‹x·x›");
    assert_eq!(b.outline(b.unary(Not, b.binary(x, Equal, x))), "~(‹x =·x›)");
    let all = b.all(&[Binder::Member { var: b.var("y", None), list: x }, b.param("x", "T")], x);
    assert_eq!(b.outline(all), "‹all ‹x: T,·y in x› |·x›");
    assert_eq!(b.source(all), "all y in x, x: T | x");
}

#[test]
fn inferred_types_show_their_structure() {
    let b = ProgramBuilder::new();
    let boat = b.ty(Type::Domain(b.symbol("Boat")));
    let sum = b.ty(Type::Sum([boat, TypeId::NOTHING].into()));
    let pair = b.ty(Type::Product([TypeId::NAT0, sum].into()));
    let function = b.ty(Type::Function { params: [pair, sum].into(), result: TypeId::BOOL });
    let mixed = b.ty(Type::Product([function, pair, b.ty(Type::List(sum))].into()));
    assert_eq!(
        b.program().type_text(mixed),
        "((Nat0 * (Boat + Nothing), Boat + Nothing) -> Bool) \
         * (Nat0 * (Boat + Nothing)) * [Boat + Nothing]"
    );
}
