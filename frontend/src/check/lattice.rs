//! Subtyping, as the join of two types: S is a subtype of T exactly when their join is T.

use pant_ir::{Type, TypeId, Types};
use rustc_hash::FxHashMap;

/// Types share their parts, so without these tables a small text could take very long to check.
#[derive(Debug, Default)]
pub(super) struct Lattice {
    sizes: FxHashMap<TypeId, usize>,
    joins: FxHashMap<(TypeId, TypeId), Option<TypeId>>,
}

impl Lattice {
    /// A list, product or sum with an erroneous part is itself the error type. A function keeps
    /// its shape, so that its other parameters are still checked.
    pub fn intern(&mut self, types: &mut Types, ty: Type) -> TypeId {
        let size_of = |parts: &[TypeId]| parts.iter().map(|&part| self.size(part)).sum::<usize>();
        let size = match &ty {
            Type::List(TypeId::ERROR) => return TypeId::ERROR,
            Type::Product(parts) | Type::Sum(parts) if parts.contains(&TypeId::ERROR) => {
                return TypeId::ERROR;
            }
            Type::List(element) => self.size(*element),
            Type::Product(parts) | Type::Sum(parts) => size_of(parts),
            Type::Function { params, result } => size_of(params) + self.size(*result),
            _ => return types.intern(ty),
        };
        let id = types.intern(ty);
        self.sizes.insert(id, size + 1);
        id
    }

    /// The number of parts that `ty` has when written out in full.
    pub fn size(&self, ty: TypeId) -> usize {
        self.sizes.get(&ty).copied().unwrap_or(1)
    }

    pub fn join(&mut self, types: &mut Types, left: TypeId, right: TypeId) -> Option<TypeId> {
        match (left, right) {
            _ if left == right => Some(left),
            (TypeId::ERROR, _) | (_, TypeId::ERROR) => Some(TypeId::ERROR),
            (TypeId::NOTHING, other) | (other, TypeId::NOTHING) => Some(other),
            // The numeric ids rise along the chain of subtypes.
            _ if left.is_numeric() && right.is_numeric() => Some(left.max(right)),
            _ => self.joins.get(&(left, right)).copied().unwrap_or_else(|| {
                let join = self.join_compound(types, left, right);
                self.joins.insert((left, right), join);
                join
            }),
        }
    }

    fn join_compound(&mut self, types: &mut Types, left: TypeId, right: TypeId) -> Option<TypeId> {
        let join = match (types[left].clone(), types[right].clone()) {
            (Type::List(left), Type::List(right)) => Type::List(self.join(types, left, right)?),
            (Type::Product(left), Type::Product(right)) => {
                Type::Product(self.join_each(types, &left, &right)?)
            }
            (Type::Sum(left), Type::Sum(right)) => Type::Sum(self.join_each(types, &left, &right)?),
            _ => return None,
        };
        Some(self.intern(types, join))
    }

    fn join_each(
        &mut self,
        types: &mut Types,
        left: &[TypeId],
        right: &[TypeId],
    ) -> Option<Box<[TypeId]>> {
        if left.len() != right.len() {
            return None;
        }
        left.iter().zip(right).map(|(&left, &right)| self.join(types, left, right)).collect()
    }
}

/// Whether an error was reported in `ty`, or in the signature that it is the type of.
pub(super) fn has_error(types: &Types, ty: TypeId) -> bool {
    match &types[ty] {
        Type::Function { params, result } => {
            *result == TypeId::ERROR || params.contains(&TypeId::ERROR)
        }
        _ => ty == TypeId::ERROR,
    }
}
