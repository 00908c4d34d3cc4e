//! A lemma about some elements holds of any others, so it is learnt for all of them at once.

use std::sync::Arc;

use itertools::Itertools;
use pant_model::{Domain, DomainId, Fact, Model, Sort, SortId, Value};
use rustc_hash::FxHashMap;

use super::atom::{Atom, CellRef, Cube, Quantity};

/// A lemma with more instances than this is not worth having.
const MAX_INSTANCES: usize = 20_000;

pub type Element = (DomainId, u32);

/// The elements that nothing tells apart: those of a symmetric domain that no constant is pinned to.
pub fn interchangeable(model: &Model, domain: DomainId) -> std::ops::Range<u32> {
    let Domain { size, symmetric, .. } = model.sorts.domains[domain];
    let pinned = model.pinned.keys().filter(|&&rule| model.constant_of(rule) == Some(domain));
    (if symmetric { pinned.count() as u32 } else { size })..size
}

/// The interchangeable elements that a cube mentions, in order.
pub fn elements(model: &Model, cube: &Cube) -> Vec<Element> {
    let mut found = Vec::new();
    renamed(model, cube, &mut |element| {
        found.push(element);
        element.1
    });
    let found = found.into_iter().sorted().dedup();
    found.filter(|(domain, index)| interchangeable(model, *domain).contains(index)).collect()
}

/// The cube under each renaming of its elements, unless there are too many.
pub fn instances(model: &Model, cube: &Cube) -> Option<Vec<Cube>> {
    let own = elements(model, cube);
    let choices = own.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        interchangeable(model, alike[0].0)
            .permutations(alike.len())
            .take(MAX_INSTANCES + 1)
            .collect_vec()
    });
    let choices = choices.collect_vec();
    let count = choices.iter().map(Vec::len).fold(1, usize::saturating_mul);
    let renamings = choices.into_iter().multi_cartesian_product().map(|choice| choice.concat());
    let each = renamings.map(|images| {
        renamed(model, cube, &mut |element| {
            own.binary_search(&element).map_or(element.1, |at| images[at])
        })
    });
    (count <= MAX_INSTANCES).then(|| each.collect())
}

/// That the arguments of the first step are among the first elements, which leaves those of the
/// cubes and as many more as there are arguments. Any step can be renamed so.
pub fn first_arguments(model: &Model, cubes: &[Cube]) -> Fact {
    let mentioned = cubes.iter().flat_map(|cube| elements(model, cube)).into_grouping_map().max();
    let mut facts = Vec::new();
    for (action, declared) in model.actions.iter() {
        let mut ends = FxHashMap::default();
        for (index, &param) in declared.params.iter().enumerate() {
            if let Sort::Domain(domain) = model.sorts[model.nodes.vars[param].sort] {
                let all = interchangeable(model, domain);
                let end = ends
                    .entry(domain)
                    .or_insert(mentioned.get(&domain).map_or(all.start, |last| last + 1));
                *end += 1;
                facts.extend((*end..all.end).map(|element| {
                    let argument =
                        Fact::Argument { at: 0, action, index, value: Value::Element(element) };
                    !Fact::All(vec![Fact::Taken { at: 0, action }, argument])
                }));
            }
        }
    }
    Fact::All(facts)
}

/// Whether a cube's elements are the first of their domains. Each has a renaming that is.
pub fn is_representative(model: &Model, cube: &Cube) -> bool {
    elements(model, cube).chunk_by(|a, b| a.0 == b.0).all(|alike| {
        alike
            .iter()
            .zip(interchangeable(model, alike[0].0))
            .all(|(element, first)| element.1 == first)
    })
}

fn renamed(model: &Model, cube: &Cube, rename: &mut dyn FnMut(Element) -> u32) -> Cube {
    let mut renamer = Renamer { model, rename };
    let mut cube = cube.clone();
    for literal in &mut cube {
        match &mut literal.atom {
            Atom::Is(place, value) => {
                renamer.place(place);
                *value = renamer.value(value, model.rules[place.rule].result);
            }
            Atom::Has(place, member) => {
                renamer.place(place);
                *member =
                    renamer.value(member, model.sorts.element(model.rules[place.rule].result));
            }
            Atom::Holds(_) => {}
            Atom::AtMost(comparison) | Atom::Exactly(comparison) => {
                for (quantity, _) in &mut comparison.summands {
                    if let Quantity::Cell(place) = quantity {
                        renamer.place(place);
                    }
                }
            }
        }
    }
    cube
}

struct Renamer<'a> {
    model: &'a Model,
    rename: &'a mut dyn FnMut(Element) -> u32,
}

impl Renamer<'_> {
    fn place(&mut self, place: &mut CellRef) {
        for (arg, sort) in place.args.iter_mut().zip(self.model.param_sorts(place.rule)) {
            *arg = self.value(arg, sort);
        }
    }

    fn value(&mut self, value: &Value, sort: SortId) -> Value {
        let sort = &self.model.sorts[sort];
        let mut each = |values: &[Value]| {
            let parts = values.iter().zip(sort.parts().iter().cycle());
            parts.map(|(value, &part)| self.value(value, part)).collect_vec()
        };
        match (value, sort) {
            (&Value::Element(index), &Sort::Domain(domain)) => {
                Value::Element((self.rename)((domain, index)))
            }
            (Value::Tuple(parts), _) => Value::Tuple(each(parts).into()),
            (Value::List(members), _) => Value::set(each(members)),
            (&Value::Variant(side, ref held), _) => {
                Value::Variant(side, Arc::new(self.value(held, sort.parts()[side as usize])))
            }
            _ => value.clone(),
        }
    }
}
