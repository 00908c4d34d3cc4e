//! What [`Stage::Resolved`](crate::Stage::Resolved) promises: imports and declarations.

use super::{Inspector, IrNode, Problem, is_plain_rule, is_rule_or_closure, is_type, lookup};
use crate::{Binder, ContextId, DeclId, DeclKind, ModuleId, TypeExprId, TypeExprKind, TypeId};

pub(super) fn verify(verifier: &mut Inspector<'_>, nodes: &[IrNode]) {
    for &node in nodes {
        match node {
            IrNode::Module(id) => module(verifier, id),
            IrNode::Context(id) => context(verifier, id),
            IrNode::Decl(id) => decl(verifier, id),
            IrNode::TypeExpr(id) => written_type(verifier, id),
            IrNode::Prop(_) | IrNode::Expr(_) | IrNode::Var(_) | IrNode::Doc(_) => {}
        }
    }
}

fn module(verifier: &mut Inspector<'_>, id: ModuleId) {
    let (program, node) = (verifier.program, IrNode::Module(id));
    for import in &program[id].imports {
        let target = import.target.filter(|&target| target != id);
        let is_loaded = target.and_then(|target| lookup(&program.modules, target)).is_some();
        verifier.require(node, is_loaded, Problem::Malformed("an import that is not loaded"));
    }
    for chapter in &program[id].chapters {
        for &decl in chapter.head.iter().rev().skip(1) {
            let problem = Problem::Malformed("a declaration after it, though it is an action");
            verifier.require(IrNode::Decl(decl), !program[decl].is_action(), problem);
        }
    }
    let exports = verifier.fact(node, "exports", program.facts.exports.get(id));
    for &decl in exports.into_iter().flatten() {
        verifier.decl_fact(node, "exports", decl, |kind| is_type(kind) || is_rule_or_closure(kind));
    }
}

fn context(verifier: &mut Inspector<'_>, id: ContextId) {
    let (facts, node) = (&verifier.program.facts, IrNode::Context(id));
    let members = verifier.fact(node, "context_members", facts.context_members.get(id));
    for &member in members.into_iter().flatten() {
        verifier.decl_fact(node, "context_members", member, is_rule_or_closure);
    }
}

fn decl(verifier: &mut Inspector<'_>, id: DeclId) {
    let (program, node) = (verifier.program, IrNode::Decl(id));
    let facts = &program.facts;
    if !program[id].is_action() {
        verifier.type_fact(node, "decl_types", facts.decl_types.get(id));
    }
    match &program[id].kind {
        DeclKind::Domain | DeclKind::Alias { .. } | DeclKind::Rule { .. } => {}
        DeclKind::Closure { signature, .. } => {
            let problem = Problem::Malformed("a closure signature that is not one parameter");
            verifier.require(node, matches!(**signature, [Binder::Param(_)]), problem);
            let target = verifier.fact(node, "closure_targets", facts.closure_targets.get(&id));
            if let Some(&target) = target {
                verifier.decl_fact(node, "closure_targets", target, is_plain_rule);
            }
        }
        DeclKind::Action { contexts: written, .. } => {
            let contexts = verifier.fact(node, "action_contexts", facts.action_contexts.get(&id));
            if let Some(contexts) = contexts {
                let holds = contexts.is_empty() == written.is_empty()
                    && contexts.iter().all(|&id| lookup(&program.contexts, id).is_some());
                verifier.require(node, holds, Problem::WrongFact("action_contexts"));
            }
        }
    }
}

fn written_type(verifier: &mut Inspector<'_>, id: TypeExprId) {
    let (program, node) = (verifier.program, IrNode::TypeExpr(id));
    let ty = program.facts.written_types.get(id);
    verifier.type_fact(node, "written_types", ty);
    let is_name = matches!(program[id].kind, TypeExprKind::Name(_));
    if let Some(&decl) = program.facts.type_decls.get(id) {
        verifier.decl_fact(node, "type_decls", decl, |kind| is_name && is_type(kind));
    } else if is_name && ty.is_some_and(|&ty| ty > TypeId::REAL) {
        // Only the built-in types, which are interned first, have no declaration.
        verifier.report(node, Problem::MissingFact("type_decls"));
    }
}
