use la_arena::Idx;
use pant_ir::verify::Problem::{self, *};
use pant_ir::{
    Application, Binder, Chapter, Context, ContextId, DeclId, DeclKind, Expr, ExprId, Facts,
    Import, ModuleId, Names, Program, PropId, Referent, Span, Stage, Type, TypeExprId,
    TypeExprKind, TypeId, Types, UnaryOp, VarId, verify,
};

use crate::builder::ProgramBuilder;

/// A typed module, with the ids that the tests damage:
///
/// ```text
/// context C.
/// T.
/// f a: T => Bool.
/// C ~> Go.
/// ---
/// all x: T | f' x.
/// ```
struct Sample {
    b: ProgramBuilder,
    module: ModuleId,
    context: ContextId,
    domain: DeclId,
    rule: DeclId,
    action: DeclId,
    annotation: TypeExprId,
    x: VarId,
    head: ExprId,
    arg: ExprId,
    call: ExprId,
    all: ExprId,
    prop: PropId,
}

impl Sample {
    fn new() -> Self {
        let b = ProgramBuilder::new();
        let (module, context) = (b.span.module, Context { name: b.ident("C"), span: b.span });
        let context = b.program().contexts.alloc(context);
        let [param_type, annotation, result] = ["T", "T", "Bool"].map(|name| b.type_name(name));
        let (a, x) = (b.var("a", Some(param_type)), b.var("x", Some(annotation)));
        let domain = b.decl("T", DeclKind::Domain);
        let signature = [Binder::Param(a)].into();
        let rule = b.decl("f", DeclKind::Rule { contexts: [].into(), signature, result });
        let contexts = [b.ident("C")].into();
        let action = b.decl("Go", DeclKind::Action { contexts, signature: [].into() });
        let (head, arg) = (b.expr(Expr::Primed(b.symbol("f"))), b.name("x"));
        let call = b.apply(head, &[arg]);
        let all = b.all(&[Binder::Param(x)], call);
        let prop = b.prop(false, all);
        let t = b.ty(Type::Domain(b.symbol("T")));
        let function = b.ty(Type::Function { params: [t].into(), result: TypeId::BOOL });

        let mut program = b.program();
        let chapter =
            Chapter { head: vec![domain, rule, action], body: vec![prop], ..Chapter::default() };
        program.modules[module].contexts.push(context);
        program.modules[module].chapters.push(chapter);
        let facts = &mut program.facts;
        facts.written_types.extend([(param_type, t), (annotation, t), (result, TypeId::BOOL)]);
        facts.type_decls.extend([(param_type, domain), (annotation, domain)]);
        facts.decl_types.extend([(domain, t), (rule, function)]);
        facts.action_contexts.insert(action, [context].into());
        facts.context_members.insert(context, vec![rule]);
        facts.exports.insert(module, vec![domain, rule]);
        facts.types.extend([(head, function), (arg, t), (call, TypeId::BOOL), (all, TypeId::BOOL)]);
        facts.var_types.extend([(a, t), (x, t)]);
        facts.referents.extend([(head, Referent::Rule(rule)), (arg, Referent::Var(x))]);
        facts.applications.insert(call, Application::Call);
        drop(program);
        Self { b, module, context, domain, rule, action, annotation, x, head, arg, call, all, prop }
    }

    fn problems(&self, stage: Stage) -> Vec<Problem> {
        let violations = verify(&self.b.program(), self.module, stage);
        violations.into_iter().map(|violation| violation.problem).collect()
    }
}

/// Asserts that the damage shows from `stage` on, and no earlier.
#[track_caller]
fn catches<T>(stage: Stage, problem: Problem, damage: impl FnOnce(&mut Program, &Sample) -> T) {
    let sample = Sample::new();
    damage(&mut sample.b.program(), &sample);
    for tried in [Stage::Parsed, Stage::Resolved, Stage::Typed] {
        let problems = sample.problems(tried);
        if tried < stage {
            assert_eq!(problems, [], "at {tried:?}");
        } else {
            assert!(problems.contains(&problem), "{problems:?} at {tried:?}");
        }
    }
}

fn dangling<T>() -> Idx<T> {
    Idx::from_raw(u32::MAX.into())
}

#[test]
fn a_sound_module_passes() {
    assert_eq!(Sample::new().problems(Stage::Typed), []);
}

#[test]
fn a_violation_names_its_node() {
    let violations = verify(&Program::default(), Idx::from_raw(3.into()), Stage::Typed);
    assert_eq!(violations[0].to_string(), "module 3 does not exist");
}

#[test]
fn dangling_ids_and_symbols_are_caught() {
    let stage = Stage::Parsed;
    catches(stage, Dangling, |p, s| p.modules[s.module].contexts.push(dangling()));
    catches(stage, Dangling, |p, s| p.modules[s.module].chapters[0].head.push(dangling()));
    catches(stage, Dangling, |p, s| p.modules[s.module].chapters[0].checks.push(dangling()));
    catches(stage, Dangling, |p, s| p.props[s.prop].expr = dangling());
    catches(stage, Dangling, |p, s| p.decls[s.rule].doc = Some(dangling()));
    catches(stage, Dangling, |p, s| p.vars[s.x].annotation = Some(dangling()));
    catches(stage, Dangling, |p, _| p.vars.clear());
    catches(stage, UnknownSymbol, |p, _| p.names = Names::default());
}

#[test]
fn cycles_and_sharing_are_caught() {
    let stage = Stage::Parsed;
    catches(stage, Shared, |p, s| p.exprs[s.arg] = Expr::Unary(UnaryOp::Not, s.all));
    catches(stage, Shared, |p, s| p.exprs[s.call] = Expr::Tuple([s.arg, s.arg].into()));
    catches(stage, Shared, |p, s| {
        p.type_exprs[s.annotation].kind = TypeExprKind::List(s.annotation);
    });
}

#[test]
fn bad_spans_are_caught() {
    let stage = Stage::Parsed;
    catches(stage, MissingFact("spans"), |p, s| p.facts.spans.remove(s.arg));
    catches(stage, BadSpan, |p, s| p.decls[s.rule].span.end += 1);
    catches(stage, BadSpan, |p, s| p.facts.spans[s.arg].module = dangling());
    catches(stage, BadSpan, |p, s| p.facts.spans[s.arg] = Span { start: 4, end: 3, ..s.b.span });
    // Inside the two bytes of `é`.
    catches(stage, BadSpan, |p, s| p.facts.spans[s.arg].start = 1);
    // No longer around its children.
    catches(stage, BadSpan, |p, s| p.facts.spans[s.call].end = 3);
}

#[test]
fn shapes_that_the_grammar_lacks_are_caught() {
    let stage = Stage::Parsed;
    catches(stage, Unparsed, |p, s| p.exprs[s.arg] = Expr::Missing);
    catches(stage, Malformed("no chapter"), |p, s| p.modules[s.module].chapters.clear());
    catches(stage, Malformed("no arm"), |p, s| p.exprs[s.arg] = Expr::Cond([].into()));
    catches(stage, Malformed("fewer than two components"), |p, s| {
        p.exprs[s.call] = Expr::Tuple([s.arg].into());
    });
    let flaw = Malformed("a binder that disagrees with its variable's annotation");
    catches(stage, flaw, |p, s| p.vars[s.x].annotation = None);
    let flaw = Malformed("a numeral that is not in its shortest form");
    catches(stage, flaw, |p, s| p.exprs[s.arg] = Expr::Nat(p.names.intern("07")));
    catches(stage, flaw, |p, s| p.exprs[s.arg] = Expr::Real(p.names.intern("1.50")));
}

#[test]
fn damage_to_resolved_facts_is_caught() {
    let missing = |table, damage: fn(&mut Facts, &Sample)| {
        catches(Stage::Resolved, MissingFact(table), |p, s| damage(&mut p.facts, s));
    };
    missing("written_types", |facts, s| _ = facts.written_types.remove(s.annotation));
    missing("type_decls", |facts, s| _ = facts.type_decls.remove(s.annotation));
    missing("decl_types", |facts, s| _ = facts.decl_types.remove(s.rule));
    missing("action_contexts", |facts, _| facts.action_contexts.clear());
    missing("context_members", |facts, _| facts.context_members.clear());
    missing("exports", |facts, _| facts.exports.clear());

    let wrong = |table, damage: fn(&mut Facts, &Sample)| {
        catches(Stage::Resolved, WrongFact(table), |p, s| damage(&mut p.facts, s));
    };
    wrong("written_types", |facts, s| facts.written_types[s.annotation] = TypeId::ERROR);
    wrong("type_decls", |facts, s| facts.type_decls[s.annotation] = s.rule);
    wrong("action_contexts", |facts, s| {
        facts.action_contexts.insert(s.action, [dangling()].into());
    });
    wrong("context_members", |facts, s| facts.context_members[s.context].push(s.domain));
    wrong("exports", |facts, s| facts.exports[s.module].push(dangling()));
}

#[test]
fn unresolved_declarations_are_caught() {
    let stage = Stage::Resolved;
    catches(stage, Malformed("an import that is not loaded"), |p, s| {
        let import = Import { name: p[s.domain].name, span: s.b.span, target: None };
        p.modules[s.module].imports.push(import);
    });
    let flaw = Malformed("a declaration after it, though it is an action");
    catches(stage, flaw, |p, s| p.modules[s.module].chapters[0].head.reverse());
    catches(stage, MissingFact("closure_targets"), |p, s| {
        let rule = &mut p.decls[s.rule];
        let (signature, result) = (rule.signature().into(), rule.result().unwrap());
        rule.kind = DeclKind::Closure { signature, result, target: rule.name };
    });
    catches(stage, WrongFact("written_types"), |p, _| p.types = Types::default());
}

#[test]
fn damage_to_typed_facts_is_caught() {
    let damaged = |problem, damage: fn(&mut Facts, &Sample)| {
        catches(Stage::Typed, problem, |p, s| damage(&mut p.facts, s));
    };
    damaged(MissingFact("types"), |facts, s| _ = facts.types.remove(s.arg));
    damaged(MissingFact("var_types"), |facts, s| _ = facts.var_types.remove(s.x));
    damaged(MissingFact("referents"), |facts, s| _ = facts.referents.remove(s.arg));
    damaged(MissingFact("applications"), |facts, _| facts.applications.clear());
    damaged(WrongFact("types"), |facts, s| facts.types[s.all] = TypeId::NAT);
    damaged(WrongFact("referents"), |facts, s| facts.referents[s.head] = Referent::Var(s.x));
    damaged(WrongFact("referents"), |facts, s| facts.referents[s.arg] = Referent::Rule(s.action));
    damaged(WrongFact("applications"), |facts, s| facts.applications[s.call] = Application::Index);
    catches(Stage::Typed, WrongFact("types"), |p, s| {
        p.facts.types[s.arg] = p.types.intern(Type::List(TypeId::ERROR));
    });
    catches(Stage::Typed, WrongFact("types"), |p, s| {
        p.exprs[s.call] = Expr::Project { tuple: s.arg, index: 1 };
    });
}

#[test]
fn uses_outside_their_scope_are_caught() {
    catches(Stage::Typed, OutOfScope, |p, s| p.props[s.prop].expr = s.call);
    let flaw = Malformed("a prime outside the body of an action");
    catches(Stage::Typed, flaw, |p, s| p.modules[s.module].chapters[0].head.pop());
}

#[test]
fn a_deep_tree_needs_no_stack() {
    let sample = Sample::new();
    let mut root = sample.all;
    for _ in 0..200_000 {
        root = sample.b.unary(UnaryOp::Not, root);
        sample.b.program().facts.types.insert(root, TypeId::BOOL);
    }
    sample.b.program().props[sample.prop].expr = root;
    assert_eq!(sample.problems(Stage::Typed), []);
}
