//! Enters each head's types, rules and closures into the module's scope.

use pant_ir::{Decl, DeclId, DeclKind, Ident, Path, Type, TypeId};

use super::lattice::has_error;
use super::lookup::NameUse;
use super::scope::Entries;
use super::written_types::builtin;
use super::{TypeChecker, counted};
use crate::code::Code;

impl TypeChecker<'_> {
    pub fn resolve_declarations(&mut self) {
        let syntax = self.syntax;
        self.enter_imports();
        self.declare_contexts();
        self.scope.reserve(syntax.chapters.iter().map(|chapter| chapter.head.len()).sum());
        self.declare_type_names();
        for (index, chapter) in syntax.chapters.iter().enumerate() {
            (self.chapter, self.horizon) = (index, index);
            chapter.head.iter().for_each(|&decl| self.check_type_name(decl));
            self.resolve_aliases(&chapter.head);
            chapter.head.iter().for_each(|&decl| self.resolve_signature(decl));
            self.resolve_actions(&chapter.head);
        }
        self.record_context_members();
        let mut exports: Vec<_> = self.scope.all_exports().map(|(_, entry)| entry.decl).collect();
        exports.sort_unstable();
        self.program.facts.exports.insert(self.module, exports);
    }

    fn enter_imports(&mut self) {
        for import in &self.program.modules[self.module].imports {
            match import.target {
                Some(target) if self.imports.insert(import.name.symbol, target).is_none() => {
                    self.scope.import(&self.knowledge.scopes[target]);
                }
                Some(_) => {}
                None => self.scope.damage.lost_import = true,
            }
        }
    }

    /// Takes all chapters at once, since a later `Nothing` changes the meaning of earlier ones.
    fn declare_type_names(&mut self) {
        for (index, chapter) in self.syntax.chapters.iter().enumerate() {
            for &id in &chapter.head {
                let Decl { name, kind, .. } = &self.syntax.decls[id];
                if matches!(kind, DeclKind::Domain | DeclKind::Alias { .. })
                    && builtin(self.text(name.symbol)).is_none_or(|ty| ty == TypeId::NOTHING)
                    && self.scope.local(name.symbol).is_empty()
                {
                    self.scope.declare(name.symbol, id, 0, index);
                }
            }
        }
    }

    fn check_type_name(&mut self, id: DeclId) {
        let Decl { name, kind, .. } = &self.syntax.decls[id];
        match kind {
            DeclKind::Domain => {
                let ty = self.intern(Type::Domain(name.symbol));
                self.program.facts.decl_types.insert(id, ty);
            }
            DeclKind::Alias { .. } => {}
            DeclKind::Rule { .. } | DeclKind::Closure { .. } | DeclKind::Action { .. } => return,
        }
        let text = self.text(name.symbol);
        let error = match self.scope.local(name.symbol).first() {
            Some(first) if first.decl == id => return,
            Some(first) => {
                let place = self.place_of(first.decl);
                let message = format!("type `{text}` is already declared, at {place}");
                Code::DuplicateType.error(name.span, message)
            }
            None => {
                let message = format!("the built-in type `{text}` cannot be redeclared");
                Code::BuiltinRedeclared.error(name.span, message)
            }
        };
        self.report(error);
        self.scope.damage.names.insert(name.symbol);
    }

    fn resolve_signature(&mut self, id: DeclId) {
        let decl = &self.syntax.decls[id];
        if let DeclKind::Rule { contexts, .. } = &decl.kind {
            self.join_contexts(decl.name.symbol, contexts);
        }
        let params: Box<[TypeId]> = decl.params().map(|var| self.resolve_param(var)).collect();
        let Some(result) = decl.result() else { return };
        let (arity, result) = (params.len(), self.resolve_type(result));
        let ty = if arity == 0 { result } else { self.intern(Type::Function { params, result }) };
        self.program.facts.decl_types.insert(id, ty);
        if let DeclKind::Closure { target, .. } = decl.kind {
            if arity != 1 || decl.guards().next().is_some() {
                self.reject_closure(decl.name, decl.name, "must have one parameter and no guards");
                self.scope.damage.names.insert(decl.name.symbol);
                return;
            }
            self.resolve_closure(id, ty, target);
        }
        self.declare_rule(id, arity);
    }

    fn declare_rule(&mut self, id: DeclId, arity: usize) {
        let name = self.syntax.decls[id].name;
        let earlier = Entries::from_slice(self.scope.local(name.symbol));
        if let Some(twin) = earlier.iter().find(|entry| entry.arity as usize == arity) {
            let message = format!(
                "rule `{}` with {} is already declared, at {}",
                self.text(name.symbol),
                counted(arity, "parameter"),
                self.place_of(twin.decl),
            );
            self.report(Code::DuplicateRule.error(name.span, message));
            if self.decl_type(twin.decl) != self.decl_type(id) {
                self.scope.damage.names.insert(name.symbol);
            }
            return;
        }
        let conflict =
            earlier.iter().find_map(|it| Some((it.decl, self.disagreement(it.decl, id)?)));
        if let Some((other, difference)) = conflict {
            let (rule, place) = (self.text(name.symbol), self.place_of(other));
            let message = format!("the overloads of `{rule}` disagree: {difference} at {place}");
            self.report(Code::OverloadsDisagree.error(name.span, message));
        }
        self.scope.declare(name.symbol, id, arity, self.chapter);
    }

    fn disagreement(&self, earlier: DeclId, later: DeclId) -> Option<String> {
        let (earlier, later) = (&self.syntax.decls[earlier], &self.syntax.decls[later]);
        let program = &*self.program;
        let differ = |old, new| old != new && old != TypeId::ERROR && new != TypeId::ERROR;
        let old = program.facts.written_types[earlier.result()?];
        let new = program.facts.written_types[later.result()?];
        if differ(old, new) {
            return Some(format!("it returns {} here but {}", self.show(new), self.show(old)));
        }
        let names_matter = !matches!(earlier.kind, DeclKind::Closure { .. });
        let (index, (old, new)) =
            earlier.params().zip(later.params()).enumerate().find(|&(_, (old, new))| {
                differ(program.var_type(old), program.var_type(new))
                    || names_matter && program[old].name.symbol != program[new].name.symbol
            })?;
        let describe = |var| {
            format!("`{}` of type {}", program.var_name(var), self.show(program.var_type(var)))
        };
        Some(format!("parameter {} is {} here but {}", index + 1, describe(new), describe(old)))
    }

    fn resolve_closure(&mut self, id: DeclId, ty: TypeId, target: Ident) {
        let name = self.syntax.decls[id].name;
        let Type::Function { ref params, result } = self.program[ty] else { return };
        let element = params[0];
        let list = self.intern(Type::List(element));
        if result != list && !has_error(&self.program.types, ty) {
            let problem = format!("must return {}, not {}", self.show(list), self.show(result));
            self.reject_closure(name, name, &problem);
        }
        let Some(rule) = self.closure_target(name, target) else { return };
        self.program.facts.closure_targets.insert(id, rule);

        let optional = self.intern(Type::Sum([element, TypeId::NOTHING].into()));
        let shapes = [list, optional]
            .map(|result| self.intern(Type::Function { params: [element].into(), result }));
        let found = self.decl_type(rule);
        if !shapes.contains(&found)
            && list != TypeId::ERROR
            && !has_error(&self.program.types, found)
        {
            let [many, one, found] = [shapes[0], shapes[1], found].map(|ty| self.show(ty));
            let rule = self.text(target.symbol);
            let problem = format!("needs `{rule}` to have type {many} or {one}, not {found}");
            self.reject_closure(name, target, &problem);
        }
    }

    fn closure_target(&mut self, closure: Ident, target: Ident) -> Option<DeclId> {
        let requirement = match self.overload(target.symbol, 1) {
            None if self.scope.damage.may_hide(target.symbol) => return None,
            None => "a rule with one parameter that is declared before it",
            Some(entry) if !entry.ambiguous && self.is_closure(entry.decl) => {
                "a plain rule, not another closure"
            }
            entry => {
                let path = Path { qualifier: None, name: target.symbol };
                return self.settle(entry, path, NameUse::Rule, target.span);
            }
        };
        let problem = format!("needs `{}` to be {requirement}", self.text(target.symbol));
        self.reject_closure(closure, target, &problem);
        None
    }

    fn reject_closure(&mut self, closure: Ident, culprit: Ident, problem: &str) {
        let message = format!("closure `{}` {problem}", self.text(closure.symbol));
        self.report(Code::InvalidClosure.error(culprit.span, message));
    }

    pub fn is_closure(&self, decl: DeclId) -> bool {
        matches!(self.syntax.decls[decl].kind, DeclKind::Closure { .. })
    }
}
