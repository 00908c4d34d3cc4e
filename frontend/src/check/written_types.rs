//! Gives written types their meaning.

use pant_ir::{DeclId, Path, Span, Type, TypeExprId, TypeExprKind, TypeId};

use super::TypeChecker;
use super::lookup::NameUse;
use crate::code::Code;
use crate::limits;

pub const BUILTIN_TYPES: [(&str, TypeId); 7] = [
    ("Bool", TypeId::BOOL),
    ("String", TypeId::STRING),
    ("Nat", TypeId::NAT),
    ("Nat0", TypeId::NAT0),
    ("Int", TypeId::INT),
    ("Real", TypeId::REAL),
    ("Nothing", TypeId::NOTHING),
];

pub(super) fn builtin(name: &str) -> Option<TypeId> {
    BUILTIN_TYPES.iter().find_map(|&(builtin, ty)| (builtin == name).then_some(ty))
}

impl TypeChecker<'_> {
    pub fn resolve_type(&mut self, written: TypeExprId) -> TypeId {
        let node = &self.syntax.type_exprs[written];
        let ty = match &node.kind {
            TypeExprKind::Missing => TypeId::ERROR,
            TypeExprKind::Name(path) => self.named_type(written, *path, node.span),
            TypeExprKind::List(element) => {
                let element = self.resolve_type(*element);
                self.intern(Type::List(element))
            }
            TypeExprKind::Product(parts) => self.resolve_parts(parts, Type::Product),
            TypeExprKind::Sum(parts) => self.resolve_parts(parts, Type::Sum),
        };
        let ty = self.within_size_limit(ty, node.span);
        self.program.facts.written_types.insert(written, ty);
        ty
    }

    fn resolve_parts(&mut self, parts: &[TypeExprId], shape: fn(Box<[TypeId]>) -> Type) -> TypeId {
        let parts = parts.iter().map(|&part| self.resolve_type(part)).collect();
        self.intern(shape(parts))
    }

    fn named_type(&mut self, written: TypeExprId, path: Path, span: Span) -> TypeId {
        // A document that has a `Nothing` of its own gives up the built-in one.
        if path.qualifier.is_none()
            && let Some(ty) = builtin(self.text(path.name))
            && (ty != TypeId::NOTHING || !self.scope.has(path.name))
        {
            return ty;
        }
        let Some(decl) = self.find_type(path, NameUse::Type, span) else { return TypeId::ERROR };
        self.program.facts.type_decls.insert(written, decl);
        self.decl_type(decl)
    }

    pub fn find_type(&mut self, path: Path, role: NameUse, span: Span) -> Option<DeclId> {
        self.settle(self.candidates(path).first().copied(), path, role, span)
    }

    pub fn within_size_limit(&mut self, ty: TypeId, span: Span) -> TypeId {
        let limit = limits::EXPANDED_TYPE_SIZE;
        if self.knowledge.lattice.size(ty) <= limit {
            return ty;
        }
        let message = format!("this type has more than {limit} parts when written out in full");
        self.report(Code::LimitExceeded.error(span, message))
    }
}
