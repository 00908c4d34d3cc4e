//! The elements of each domain, which are the names that a trace uses or declares.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use itertools::Itertools;
use pant_model::{DomainId, Model};
use rustc_hash::FxBuildHasher;

use crate::Namer;

use crate::names::letters;

#[derive(Clone, Default)]
struct ElementNames {
    /// Each name, and whether the trace itself has used it.
    used: IndexMap<Box<str>, bool, FxBuildHasher>,
    /// How many names the trace declares, if it declares the domain. They come first.
    declared: Option<usize>,
    /// The only names that there can be, where constants cover the domain.
    enumeration: Option<Vec<String>>,
}

#[derive(Clone, Default)]
pub struct Elements {
    domains: SecondaryMap<DomainId, ElementNames>,
    /// How many names there are in all.
    total: usize,
    /// Whether a name in an enumeration may be written as another language would.
    pub(crate) is_loose: bool,
}

impl Elements {
    /// Declares each domain at the size that it has in the model, with the usual names.
    pub fn numbered(model: &Model) -> Self {
        let (mut elements, namer) = (Self::default(), Namer::new(model));
        for (id, domain) in model.sorts.domains.iter() {
            elements.declare(id, domain.size as usize);
            (0..domain.size).for_each(|index| elements.expect(id, &namer.element(id, index)));
        }
        elements
    }

    /// The element of this name, which is a new one if there is none.
    pub fn intern(&mut self, domain: DomainId, name: &str) -> u32 {
        self.enter(domain, name, true)
    }

    /// Like [`Self::intern`], but a name outside an enumeration fails with the names in it.
    pub(crate) fn admit(&mut self, domain: DomainId, name: &str) -> Result<u32, Vec<String>> {
        match &self.domains[domain].enumeration {
            Some(known) if !known.iter().any(|it| it == name) => {
                let alike = known.iter().filter(|it| self.is_loose && letters(it) == letters(name));
                let meant = alike.exactly_one().map_err(|_| known.clone())?.clone();
                Ok(self.intern(domain, &meant))
            }
            _ => Ok(self.intern(domain, name)),
        }
    }

    pub(crate) fn enumerate(&mut self, domain: DomainId, names: Vec<String>) {
        self.domains[domain].enumeration = Some(names);
    }

    /// Adds a name that the trace is likely to use later.
    pub fn expect(&mut self, domain: DomainId, name: &str) {
        self.enter(domain, name, false);
    }

    fn enter(&mut self, domain: DomainId, name: &str, is_used: bool) -> u32 {
        let names = &mut self.domains[domain].used;
        if let Some((index, _, used)) = names.get_full_mut(name) {
            *used |= is_used;
            return index as u32;
        }
        self.total += 1;
        names.insert_full(name.into(), is_used).0 as u32
    }

    /// Drops the names that were only expected, and numbers the rest anew.
    pub fn drop_unused(&mut self) {
        self.domains.values_mut().for_each(|names| names.used.retain(|_, used| *used));
        self.total = self.domains.values().map(|names| names.used.len()).sum();
    }

    pub(crate) fn declare(&mut self, domain: DomainId, size: usize) {
        self.domains[domain].declared = Some(size);
    }

    pub fn is_declared(&self, domain: DomainId) -> bool {
        self.domains[domain].declared.is_some()
    }

    /// The names of a declared domain that its declaration does not have.
    pub fn undeclared(&self, domain: DomainId) -> impl Iterator<Item = &str> {
        self.names(domain).skip(self.domains[domain].declared.unwrap_or(usize::MAX))
    }

    /// Whether the trace itself has used no name of the domain.
    pub fn is_only_expected(&self, domain: DomainId) -> bool {
        !self.domains[domain].used.values().any(|&used| used)
    }

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn get(&self, domain: DomainId, name: &str) -> Option<u32> {
        self.domains[domain].used.get_index_of(name).map(|index| index as u32)
    }

    pub fn names(&self, domain: DomainId) -> impl ExactSizeIterator<Item = &str> {
        self.domains[domain].used.keys().map(|name| &**name)
    }

    pub fn namer<'m>(&self, model: &'m Model) -> Namer<'m> {
        let elements = model.sorts.domains.keys().flat_map(|domain| {
            (0..).zip(self.names(domain)).map(move |(index, name)| {
                // A name goes into result lines, so it must not be able to break one.
                let is_plain = !name.is_empty() && !name.contains(|c: char| c.is_control());
                ((domain, index), if is_plain { name.into() } else { format!("{name:?}") })
            })
        });
        Namer { model, elements: elements.collect() }
    }
}
