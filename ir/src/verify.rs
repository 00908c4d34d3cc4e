//! Checks that a module is what its [`Stage`] promises, so that backends can index without care.
//!
//! Nothing here trusts the program: ids are tested before they are followed, and the walks keep
//! their own stacks, so neither a cycle nor a deep tree can bring the verifier down.

mod resolved;
mod syntax;
mod typed;
mod violation;

pub use violation::{IrNode, Malformation, Problem};

use la_arena::{Arena, Idx};
use rustc_hash::FxHashSet;

use crate::{DeclId, DeclKind, ModuleId, Program, Stage, Type, TypeId};

/// Lists the ways in which `module` differs from an error-free module that has reached `stage`.
///
/// Each stage relies on the one before, so only the first that is at fault is reported. Imported
/// modules are not entered: verify each of them too. It takes time linear in the module.
pub fn verify(program: &Program, module: ModuleId, stage: Stage) -> Vec<Malformation> {
    let mut verifier =
        Inspector { program, module, seen_types: FxHashSet::default(), violations: Vec::new() };
    let nodes = syntax::verify(&mut verifier);
    if stage >= Stage::Resolved && verifier.violations.is_empty() {
        resolved::verify(&mut verifier, &nodes);
    }
    if stage >= Stage::Typed && verifier.violations.is_empty() {
        typed::verify(&mut verifier);
    }
    verifier.violations
}

fn lookup<T>(arena: &Arena<T>, id: Idx<T>) -> Option<&T> {
    ((id.into_raw().into_u32() as usize) < arena.len()).then(|| &arena[id])
}

fn is_type(kind: &DeclKind) -> bool {
    matches!(kind, DeclKind::Domain | DeclKind::Alias { .. })
}

fn is_plain_rule(kind: &DeclKind) -> bool {
    matches!(kind, DeclKind::Rule { .. })
}

fn is_rule_or_closure(kind: &DeclKind) -> bool {
    matches!(kind, DeclKind::Rule { .. } | DeclKind::Closure { .. })
}

/// What the checks of all stages share.
struct Inspector<'a> {
    program: &'a Program,
    module: ModuleId,
    seen_types: FxHashSet<TypeId>,
    violations: Vec<Malformation>,
}

impl Inspector<'_> {
    fn report(&mut self, node: IrNode, problem: Problem) {
        self.violations.push(Malformation { node, problem });
    }

    fn require(&mut self, node: IrNode, holds: bool, problem: Problem) {
        if !holds {
            self.report(node, problem);
        }
    }

    /// Passes on the entry that `node` must have in `table`.
    fn fact<T>(&mut self, node: IrNode, table: &'static str, entry: Option<T>) -> Option<T> {
        self.require(node, entry.is_some(), Problem::MissingFact(table));
        entry
    }

    /// Requires that a declaration which `table` gives for `node` exists and is of the right kind.
    fn decl_fact(
        &mut self,
        node: IrNode,
        table: &'static str,
        decl: DeclId,
        fits: impl FnOnce(&DeclKind) -> bool,
    ) {
        let holds = lookup(&self.program.decls, decl).is_some_and(|decl| fits(&decl.kind));
        self.require(node, holds, Problem::WrongFact(table));
    }

    /// Requires that `table` gives `node` a well-formed type.
    fn type_fact(&mut self, node: IrNode, table: &'static str, entry: Option<&TypeId>) {
        let mut pending = Vec::from_iter(self.fact(node, table, entry.copied()));
        while let Some(id) = pending.pop() {
            if self.seen_types.insert(id) {
                let holds = self.queue_type_parts(id, &mut pending);
                self.require(node, holds, Problem::WrongFact(table));
            }
        }
    }

    /// Says whether the type is well formed, supposing that its parts are.
    fn queue_type_parts(&self, id: TypeId, pending: &mut Vec<TypeId>) -> bool {
        let mut queue = |parts: &[TypeId]| {
            pending.extend(parts);
            parts.iter().all(|&part| part < id)
        };
        match self.program.types.get(id) {
            None | Some(Type::Error) => false,
            Some(Type::Nothing | Type::Bool | Type::String) => true,
            Some(Type::Nat | Type::Nat0 | Type::Int | Type::Real) => true,
            Some(Type::Domain(name)) => self.program.names.get(*name).is_some(),
            Some(Type::List(element)) => queue(&[*element]),
            Some(Type::Product(parts) | Type::Sum(parts)) => parts.len() >= 2 && queue(parts),
            Some(Type::Function { params, result }) => {
                !params.is_empty() && queue(params) && queue(&[*result])
            }
        }
    }
}
