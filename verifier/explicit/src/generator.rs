//! Random values, with a taste for the small ones and for those that the specification mentions.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use pant_eval::Limits;
use pant_model::{Model, Node, Number, RuleId, Sort, SortId, Value};
use pant_trace::Args;

const MAX_LIST_LENGTH: usize = 3;
/// A set of up to this many possible members has each with even odds.
const FEW_MEMBERS: u64 = 64;
const WORDS: [&str; 4] = ["", "a", "b", "c"];

pub struct ValueGenerator<'m> {
    pub rng: Rng,
    model: &'m Model,
    numbers: Vec<Number>,
    texts: Vec<Value>,
}

impl<'m> ValueGenerator<'m> {
    pub fn new(model: &'m Model) -> Self {
        let constants = model.nodes.iter().filter_map(|node| match node {
            Node::Constant(value) => Some(value),
            _ => None,
        });
        let constants = constants.unique().collect_vec();
        let texts = constants.iter().copied().filter(|value| matches!(value, Value::Text(_)));
        Self {
            rng: Rng::with_seed(0),
            model,
            numbers: constants
                .iter()
                .filter_map(|value| value.as_number())
                .map(Number::floor)
                .collect(),
            texts: texts.cloned().chain(WORDS.map(Value::text)).collect(),
        }
    }

    /// Each run has a sequence of its own, whatever came before it.
    pub fn reseed(&mut self, seed: u64, run: usize) {
        self.rng.seed(Rng::with_seed(Rng::with_seed(seed).u64(..) ^ run as u64).u64(..));
    }

    /// A new value for a cell, if it has none, and otherwise half of the time.
    pub fn perhaps_other(&mut self, old: Option<&Value>, sort: SortId) -> Option<Value> {
        (old.is_none() || self.rng.bool()).then(|| self.value(sort))?
    }

    pub fn cell(&mut self, rule: RuleId) -> Option<Args> {
        self.model.param_sorts(rule).map(|sort| self.value(sort)).collect()
    }

    /// `None` if the sort has no value.
    pub fn value(&mut self, sort: SortId) -> Option<Value> {
        let sorts = &self.model.sorts;
        Some(match &sorts[sort] {
            Sort::Empty => return None,
            Sort::Absent => Value::Absent,
            Sort::Bool => Value::Bool(self.rng.bool()),
            Sort::Int { floor } => Value::Number(self.integer(floor.map(Number::from), None)?),
            Sort::Real => {
                Value::Number(self.integer(None, None)?.divide(&self.rng.i64(1..=4).into())?)
            }
            Sort::String => self.rng.choice(&self.texts)?.clone(),
            &Sort::Domain(domain) => {
                Value::Element(self.rng.choice(0..sorts.domains[domain].size)?)
            }
            Sort::Tuple(parts) => {
                Value::Tuple(parts.iter().map(|&part| self.value(part)).collect::<Option<_>>()?)
            }
            Sort::Sum(sides) => {
                let side = self.rng.usize(..sides.len());
                Value::Variant(side as u32, Arc::new(self.value(sides[side])?))
            }
            &Sort::Set(element) => Value::set(match sorts.values(element, FEW_MEMBERS) {
                Some(all) => all.into_iter().filter(|_| self.rng.bool()).collect(),
                None => self.some_values(element),
            }),
            &Sort::Sequence(element) => Value::List(self.some_values(element).into()),
        })
    }

    fn some_values(&mut self, sort: SortId) -> Vec<Value> {
        (0..self.rng.usize(..=MAX_LIST_LENGTH)).filter_map(|_| self.value(sort)).collect()
    }

    pub fn within(&mut self, Limits { least, most, among }: Limits, sort: SortId) -> Option<Value> {
        let sorts = &self.model.sorts;
        match (among, &sorts[sort]) {
            (Some(among), _) => self.rng.choice(among).filter(|value| sorts.contains(sort, value)),
            (None, Sort::Int { .. }) => self.integer(least, most).map(Value::Number),
            (None, Sort::Real) if (least.is_some() || most.is_some()) && self.rng.bool() => {
                self.integer(least, most).map(Value::Number)
            }
            (None, _) => self.value(sort),
        }
    }

    /// Faults gather at the ends of a range, so those are favoured.
    fn integer(&mut self, least: Option<Number>, most: Option<Number>) -> Option<Number> {
        let fits = |number: &Number| {
            least.as_ref().is_none_or(|least| least <= number)
                && most.as_ref().is_none_or(|most| number <= most)
        };
        let distance: Number = match self.rng.u8(..8) {
            0 if let Some(literal) = self.rng.choice(&self.numbers) => {
                let near = literal + &self.rng.i64(-1..=1).into();
                if fits(&near) {
                    return Some(near);
                }
                0
            }
            0 | 1 => 0,
            2 => self.rng.i64(..).rem_euclid(1000),
            _ => self.rng.i64(0..10),
        }
        .into();
        let upwards = self.rng.bool();
        let number = match (&least, &most) {
            (Some(least), Some(most))
                if upwards && let Some(width @ 0..) = (most - least).to_i64() =>
            {
                least + &self.rng.i64(0..=width).into()
            }
            (Some(least), Some(most)) if self.rng.bool() => (most - &distance).max(least.clone()),
            (Some(least), Some(most)) => (least + &distance).min(most.clone()),
            (Some(least), None) => least + &distance,
            (None, Some(most)) => most - &distance,
            (None, None) if upwards => distance,
            (None, None) => -&distance,
        };
        fits(&number).then_some(number)
    }
}
