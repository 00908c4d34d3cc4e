//! Chooses the statements that make up a module's transition system.

use pant_ir::{Chapter, DeclId, ExprId, ModuleId, Program, PropId, Referent};
use rustc_hash::{FxHashMap, FxHashSet};

/// A proposition and the chapter that it stands in.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'p> {
    pub prop: PropId,
    pub chapter: &'p Chapter,
}

/// The invariants, definitions and `initially` facts of a module.
pub(crate) fn facts(program: &Program, module: ModuleId) -> impl Iterator<Item = Placed<'_>> {
    program[module].chapters.iter().flat_map(move |chapter| {
        let plain = program.action_of(chapter).is_none();
        let facts = chapter.body.iter().filter(move |&&prop| plain || program[prop].initially);
        facts.map(move |&prop| Placed { prop, chapter })
    })
}

/// Every guard, proposition and goal of a module.
pub(crate) fn expressions(program: &Program, module: ModuleId) -> impl Iterator<Item = ExprId> {
    let guards = program[module].declarations().flat_map(|decl| program[decl].guards());
    let props =
        program[module].chapters.iter().flat_map(|each| each.body.iter().chain(&each.checks));
    guards.chain(props.map(|&prop| program[prop].expr))
}

/// The rules that an expression names.
pub(crate) fn mentions(program: &Program, root: ExprId) -> Vec<DeclId> {
    let mut rules = Vec::new();
    let mut note = |referent| {
        if let Some(Referent::Rule(decl)) = referent {
            rules.push(decl);
        }
    };
    program.walk(root, &mut |expr| {
        note(program.referent(expr));
        if let pant_ir::Expr::Quantified { binders, .. } = &program[expr] {
            for binder in binders {
                if let pant_ir::Binder::Member { var, .. } = binder {
                    note(program.facts.filters.get(var).copied());
                }
            }
        }
    });
    rules
}

/// The imported facts that share a rule with the root or `term`, directly or through each other, and the
/// guards of the imported rules that all of them reach.
pub(crate) fn contributed(
    program: &Program,
    root: ModuleId,
    term: Option<ExprId>,
) -> (Vec<Placed<'_>>, Vec<ExprId>) {
    let imports = program.with_imports(root).into_iter().filter(|&module| module != root);
    let candidates: Vec<_> = imports.flat_map(|module| facts(program, module)).collect();
    // A fact about a closure is a fact about its target.
    let about = |rule| program.facts.closure_targets.get(&rule).copied().unwrap_or(rule);
    let mut users: FxHashMap<DeclId, Vec<usize>> = FxHashMap::default();
    for (index, fact) in candidates.iter().enumerate() {
        for rule in mentions(program, program[fact.prop].expr) {
            users.entry(about(rule)).or_default().push(index);
        }
    }

    let (mut reached, mut guards) = (FxHashSet::default(), Vec::new());
    let mut chosen = vec![false; candidates.len()];
    let mut pending: Vec<_> = expressions(program, root).chain(term).collect();
    while let Some(expr) = pending.pop() {
        for rule in mentions(program, expr).into_iter().map(about) {
            if program[rule].span.module != root && reached.insert(rule) {
                guards.extend(program[rule].guards());
                pending.extend(program[rule].guards());
                for &index in users.get(&rule).into_iter().flatten() {
                    if !std::mem::replace(&mut chosen[index], true) {
                        pending.push(program[candidates[index].prop].expr);
                    }
                }
            }
        }
    }
    let facts = candidates.into_iter().zip(chosen).filter_map(|(fact, used)| used.then_some(fact));
    (facts.collect(), guards)
}
