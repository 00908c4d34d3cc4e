//! Interned types, with aliases expanded.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::Symbol;

/// Two types are equal exactly when their ids are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of something already reported, which fits everything.
    Error,
    Nothing,
    Bool,
    String,
    Nat,
    Nat0,
    Int,
    Real,
    /// Domains of one name are one type, whichever modules declare them.
    Domain(Symbol),
    List(TypeId),
    Product(Box<[TypeId]>),
    Sum(Box<[TypeId]>),
    Function {
        params: Box<[TypeId]>,
        result: TypeId,
    },
}

impl TypeId {
    pub const ERROR: Self = Self(0);
    pub const NOTHING: Self = Self(1);
    pub const BOOL: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const NAT: Self = Self(4);
    pub const NAT0: Self = Self(5);
    pub const INT: Self = Self(6);
    pub const REAL: Self = Self(7);

    pub fn is_numeric(self) -> bool {
        (Self::NAT..=Self::REAL).contains(&self)
    }
}

#[derive(Clone, Debug)]
pub struct Types(IndexSet<Type, FxBuildHasher>);

impl Default for Types {
    fn default() -> Self {
        use Type::*;
        Self([Error, Nothing, Bool, String, Nat, Nat0, Int, Real].into_iter().collect())
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        TypeId(self.0.insert_full(ty).0 as u32)
    }

    /// Like indexing, for an id that may come from another table.
    pub fn get(&self, id: TypeId) -> Option<&Type> {
        self.0.get_index(id.0 as usize)
    }

    /// Every type, each after its parts.
    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.0.iter().enumerate().map(|(index, ty)| (TypeId(index as u32), ty))
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.0 as usize]
    }
}
