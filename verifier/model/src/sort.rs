//! Types as the checker sees them: lists are sets or sequences, and domains have a size.

use std::ops::Index;
use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::{Number, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SortId(u32);
entity_impl!(SortId, "sort");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DomainId(u32);
entity_impl!(DomainId, "domain");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    /// `Nat` has the floor 1, and `Nat0` the floor 0.
    Int {
        floor: Option<i64>,
    },
    Real,
    String,
    /// `Nothing` outside a sum, which has no value.
    Empty,
    /// `Nothing` as a side of a sum, which has one.
    Absent,
    Domain(DomainId),
    Tuple(Box<[SortId]>),
    Sum(Box<[SortId]>),
    Set(SortId),
    Sequence(SortId),
}

impl Sort {
    pub fn parts(&self) -> &[SortId] {
        match self {
            Sort::Tuple(parts) | Sort::Sum(parts) => parts,
            Sort::Set(element) | Sort::Sequence(element) => std::slice::from_ref(element),
            Sort::Bool
            | Sort::Int { .. }
            | Sort::Real
            | Sort::String
            | Sort::Empty
            | Sort::Absent
            | Sort::Domain(_) => &[],
        }
    }
}

impl SortId {
    pub const BOOL: Self = Self(0);
    pub const INT: Self = Self(1);
}

#[derive(Clone, Debug)]
pub struct Domain {
    pub name: String,
    pub size: u32,
    /// The fewest elements that the specification plainly needs it to have.
    pub least: u32,
    /// Whether renaming its elements always maps states to states.
    pub symmetric: bool,
}

#[derive(Clone, Debug)]
pub struct Sorts {
    sorts: IndexSet<Sort, FxBuildHasher>,
    unranged: Vec<SortId>,
    pub domains: PrimaryMap<DomainId, Domain>,
}

impl Default for Sorts {
    fn default() -> Self {
        let sorts = [Sort::Bool, Sort::Int { floor: None }].into_iter().collect();
        Self { sorts, unranged: vec![SortId::BOOL, SortId::INT], domains: PrimaryMap::new() }
    }
}

impl Index<SortId> for Sorts {
    type Output = Sort;

    fn index(&self, id: SortId) -> &Sort {
        &self.sorts[id.index()]
    }
}

impl Sorts {
    pub fn intern(&mut self, sort: Sort) -> SortId {
        if let Some(index) = self.sorts.get_index_of(&sort) {
            return SortId::new(index);
        }
        let each = |parts: &[SortId]| parts.iter().map(|&part| self.unranged(part)).collect();
        let unranged = match &sort {
            Sort::Int { .. } => Sort::Int { floor: None },
            Sort::Tuple(parts) => Sort::Tuple(each(parts)),
            Sort::Sum(parts) => Sort::Sum(each(parts)),
            Sort::Set(element) => Sort::Set(self.unranged(*element)),
            Sort::Sequence(element) => Sort::Sequence(self.unranged(*element)),
            other => other.clone(),
        };
        let unranged = (unranged != sort).then(|| self.intern(unranged));
        let id = SortId::new(self.sorts.insert_full(sort).0);
        self.unranged.push(unranged.unwrap_or(id));
        id
    }

    /// The sort with `Int` in place of every `Nat` and `Nat0`.
    pub fn unranged(&self, sort: SortId) -> SortId {
        self.unranged[sort.index()]
    }

    /// Each domain's name and size.
    pub fn sizes(&self) -> impl Iterator<Item = (String, u32)> {
        self.domains.values().map(|domain| (domain.name.clone(), domain.size))
    }

    pub fn is_ranged(&self, sort: SortId) -> bool {
        self.unranged(sort) != sort
    }

    /// The sort of a list's elements.
    pub fn element(&self, list: SortId) -> SortId {
        self[list].parts()[0]
    }

    pub fn is_sequence(&self, sort: SortId) -> bool {
        matches!(self[sort], Sort::Sequence(_))
    }

    /// How many values there are, saturating; `None` for infinitely many.
    pub fn count(&self, sort: SortId) -> Option<u64> {
        let mut parts = self[sort].parts().iter().map(|&part| self.count(part));
        match self[sort] {
            Sort::Int { .. } | Sort::Real | Sort::String => None,
            Sort::Empty => Some(0),
            Sort::Absent => Some(1),
            Sort::Bool => Some(2),
            Sort::Domain(domain) => Some(self.domains[domain].size.into()),
            Sort::Tuple(_) => match parts.collect::<Vec<_>>() {
                counts if counts.contains(&Some(0)) => Some(0),
                counts => {
                    counts.into_iter().try_fold(1, |all: u64, part| Some(all.saturating_mul(part?)))
                }
            },
            Sort::Sum(_) => parts.fold_options(0, u64::saturating_add),
            Sort::Set(_) => {
                parts.next()?.map(|members| 2u64.saturating_pow(members.min(64) as u32))
            }
            Sort::Sequence(_) => (parts.next()? == Some(0)).then_some(1),
        }
    }

    /// All values in ascending order, if there are no more than `limit`.
    pub fn values(&self, sort: SortId, limit: u64) -> Option<Vec<Value>> {
        let count = self.count(sort).filter(|&count| count <= limit)?;
        if count == 0 {
            return Some(Vec::new());
        }
        let parts = self[sort].parts().iter().map(|&part| self.values(part, limit));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        Some(match self[sort] {
            Sort::Int { .. } | Sort::Real | Sort::String | Sort::Empty => return None,
            Sort::Absent => vec![Value::Absent],
            Sort::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Sort::Domain(_) => (0..count as u32).map(Value::Element).collect(),
            Sort::Tuple(_) => {
                let tuples = parts.into_iter().multi_cartesian_product();
                tuples.map(|tuple| Value::Tuple(tuple.into())).collect()
            }
            Sort::Sum(_) => (0..)
                .zip(parts)
                .flat_map(|(side, held)| {
                    held.into_iter().map(move |value| Value::Variant(side, Arc::new(value)))
                })
                .collect(),
            Sort::Set(_) | Sort::Sequence(_) => {
                parts.concat().into_iter().powerset().map(Value::set).sorted().collect()
            }
        })
    }

    /// The simplest value of a sort, if it has any.
    pub fn simplest(&self, sort: SortId) -> Option<Value> {
        Some(match &self[sort] {
            Sort::Empty => return None,
            Sort::Absent => Value::Absent,
            Sort::Bool => Value::Bool(false),
            Sort::Int { floor } => Value::Number(floor.unwrap_or(0).into()),
            Sort::Real => Value::Number(Number::ZERO),
            Sort::String => Value::text(""),
            Sort::Domain(domain) => {
                (self.domains[*domain].size > 0).then_some(Value::Element(0))?
            }
            Sort::Tuple(parts) => {
                Value::Tuple(parts.iter().map(|&part| self.simplest(part)).collect::<Option<_>>()?)
            }
            Sort::Sum(sides) => (0..).zip(sides).find_map(|(side, &held)| {
                Some(Value::Variant(side, Arc::new(self.simplest(held)?)))
            })?,
            Sort::Set(_) | Sort::Sequence(_) => Value::set(Vec::new()),
        })
    }

    /// The name of the first range in `sort` that `value` is outside.
    pub fn broken_range(&self, value: &Value, sort: SortId) -> Option<&'static str> {
        if !self.is_ranged(sort) {
            return None;
        }
        let parts = self[sort].parts();
        match (value, &self[sort]) {
            (Value::Number(number), &Sort::Int { floor: Some(floor) }) => {
                (*number < floor.into()).then_some(if floor == 0 { "Nat0" } else { "Nat" })
            }
            (Value::Tuple(values), _) => {
                values.iter().zip(parts).find_map(|(value, &part)| self.broken_range(value, part))
            }
            (Value::Variant(side, held), _) => self.broken_range(held, parts[*side as usize]),
            (Value::List(values), _) => {
                values.iter().find_map(|value| self.broken_range(value, parts[0]))
            }
            _ => None,
        }
    }

    pub fn in_range(&self, value: &Value, sort: SortId) -> bool {
        self.broken_range(value, sort).is_none()
    }

    /// Whether a value of some comparable sort is also one of `sort`.
    pub fn contains(&self, sort: SortId, value: &Value) -> bool {
        let parts = self[sort].parts();
        match (&self[sort], value) {
            (Sort::Int { .. }, Value::Number(n)) => n.is_integer() && self.in_range(value, sort),
            (Sort::Tuple(_), Value::Tuple(values)) => {
                parts.iter().zip(&**values).all(|(&part, value)| self.contains(part, value))
            }
            (Sort::Sum(_), Value::Variant(side, held)) => {
                self.contains(parts[*side as usize], held)
            }
            (Sort::Set(element) | Sort::Sequence(element), Value::List(values)) => {
                values.iter().all(|value| self.contains(*element, value))
            }
            (Sort::Bool, Value::Bool(_))
            | (Sort::Real, Value::Number(_))
            | (Sort::String, Value::Text(_))
            | (Sort::Absent, Value::Absent)
            | (Sort::Domain(_), Value::Element(_)) => true,
            _ => false,
        }
    }

    /// How many sorts stand one inside the other.
    pub fn depth(&self, sort: SortId) -> usize {
        1 + self[sort].parts().iter().map(|&part| self.depth(part)).max().unwrap_or(0)
    }

    /// Whether `test` holds for the sort or anything in it.
    pub fn mentions(&self, sort: SortId, test: &impl Fn(&Sort) -> bool) -> bool {
        test(&self[sort]) || self[sort].parts().iter().any(|&part| self.mentions(part, test))
    }

    /// The type as a specification writes it.
    pub fn text(&self, sort: SortId) -> String {
        let nested = |&part: &SortId| match self[part] {
            Sort::Tuple(_) | Sort::Sum(_) => format!("({})", self.text(part)),
            _ => self.text(part),
        };
        match &self[sort] {
            Sort::Bool => "Bool".into(),
            Sort::Int { floor: None } => "Int".into(),
            Sort::Int { floor: Some(0) } => "Nat0".into(),
            Sort::Int { floor: Some(_) } => "Nat".into(),
            Sort::Real => "Real".into(),
            Sort::String => "String".into(),
            Sort::Empty | Sort::Absent => "Nothing".into(),
            Sort::Domain(domain) => self.domains[*domain].name.clone(),
            Sort::Tuple(parts) => parts.iter().map(nested).join(" * "),
            Sort::Sum(parts) => parts.iter().map(nested).join(" + "),
            Sort::Set(element) | Sort::Sequence(element) => format!("[{}]", self.text(*element)),
        }
    }
}
