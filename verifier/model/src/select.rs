//! Chooses the statements that make up a module's transition system.

use pant_ir::{
    Chapter, ContextId, DeclId, DeclKind, Expr, ExprId, ModuleId, Program, PropId, Referent,
};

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

/// The actions of a module, each with its chapter.
pub(crate) fn actions(
    program: &Program,
    module: ModuleId,
) -> impl Iterator<Item = (DeclId, &Chapter)> {
    program[module].chapters.iter().filter_map(|it| Some((program.action_of(it)?, it)))
}

/// The propositions of an action's chapter that are its body.
pub(crate) fn body<'p>(program: &'p Program, chapter: &'p Chapter) -> impl Iterator<Item = PropId> {
    chapter.body.iter().copied().filter(|&prop| !program[prop].initially)
}

/// The contexts that an action names, if there are any.
pub(crate) fn contexts(program: &Program, action: DeclId) -> Option<&[ContextId]> {
    program.facts.action_contexts.get(&action).map(|all| &all[..]).filter(|all| !all.is_empty())
}

/// The members of an action's contexts or, with none, every rule that its module can see.
pub(crate) fn writable(program: &Program, action: DeclId) -> Vec<DeclId> {
    match contexts(program, action) {
        Some(contexts) => {
            let members = contexts.iter().filter_map(|&it| program.facts.context_members.get(it));
            members.flatten().copied().collect()
        }
        None => {
            let modules = program.with_imports(program[action].span.module).into_iter();
            let visible = modules.flat_map(|module| program[module].declarations());
            visible.filter(|&decl| matches!(program[decl].kind, DeclKind::Rule { .. })).collect()
        }
    }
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
        if let Expr::Quantified { binders, .. } = &program[expr] {
            for binder in binders {
                if let pant_ir::Binder::Member { var, .. } = binder {
                    note(program.facts.filters.get(var).copied());
                }
            }
        }
    });
    rules
}
