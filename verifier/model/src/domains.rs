//! The sizes of domains, and the constants that can be pinned to their elements.

use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::{
    Comparison, CoreBinder, CoreVarId, DomainId, Fold, Model, Node, NodeId, RuleId, RuleKind, Sort,
    SortId,
};

/// The domain sizes that the user asked for.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub default: u32,
    /// Exact sizes by domain name. A later entry wins.
    pub exact: Vec<(String, u32)>,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { default: 3, exact: Vec::new() }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no domain `{name}`")]
pub struct UnknownDomain {
    pub name: String,
    pub known: Vec<String>,
}

impl Model {
    pub(crate) fn size_domains(&mut self, bounds: &Bounds) -> Result<(), UnknownDomain> {
        let mut limits = SecondaryMap::<DomainId, _>::with_default((0, i64::MAX));
        let facts = self.assumptions().flat_map(|each| self.nodes.conjuncts(each.statement.node));
        for (domain, least, most) in facts.filter_map(|f| self.stated_size(f).or(self.cover(f))) {
            limits[domain] = (limits[domain].0.max(least), limits[domain].1.min(most));
        }
        let constants = self.rules.keys().filter_map(|rule| self.constant_of(rule)).counts();
        for domain in self.sorts.domains.keys() {
            let (least, most) = limits[domain];
            let constants = constants.get(&domain).map_or(0, |&count| count as i64);
            let fitted = |wanted: i64| {
                let size = wanted.min(most).max(least).max(self.must_be_inhabited(domain).into());
                u32::try_from(size).unwrap_or(u32::MAX)
            };
            let size = fitted(constants.max(bounds.default.into()));
            // Where the size has a limit, the constants are taken to enumerate the domain.
            let least = fitted(if most == i64::MAX { 0 } else { constants });
            (self.sorts.domains[domain].size, self.sorts.domains[domain].least) = (size, least);
            self.sorts.domains[domain].symmetric = !self.is_listed_in_order(domain);
        }
        for (name, size) in &bounds.exact {
            let known = || self.sorts.domains.values().map(|each| each.name.clone()).collect();
            let found = self.sorts.domains.iter().find(|(_, domain)| domain.name == *name);
            let (domain, _) =
                found.ok_or_else(|| UnknownDomain { name: name.clone(), known: known() })?;
            self.sorts.domains[domain].size = *size;
        }
        Ok(())
    }

    fn must_be_inhabited(&self, domain: DomainId) -> bool {
        self.rules.values().any(|rule| self.sorts[rule.result] == Sort::Domain(domain))
    }

    fn domain_of(&self, sort: SortId) -> Option<DomainId> {
        if let Sort::Domain(domain) = self.sorts[sort] { Some(domain) } else { None }
    }

    /// The domain that a parameterless rule names an element of.
    pub fn constant_of(&self, rule: RuleId) -> Option<DomainId> {
        let rule = &self.rules[rule];
        self.domain_of(rule.result).filter(|_| rule.params.is_empty() && rule.decl.is_some())
    }

    /// Recognises `#D = k`, `#D <= k` and the like, either way round.
    fn stated_size(&self, fact: NodeId) -> Option<(DomainId, i64, i64)> {
        let Node::Compare(op, left, right) = self.nodes[fact] else { return None };
        [(left, right, false), (right, left, true)].into_iter().find_map(
            |(size, limit, flipped)| {
                let Node::Count(list) = self.nodes[size] else { return None };
                let Node::Elements(sort) = self.nodes[list] else { return None };
                let Node::Constant(limit) = &self.nodes[limit] else { return None };
                let limit = limit.as_number()?.to_i64()?;
                let (least, most) = match (op, flipped) {
                    (Comparison::Equal, _) => (limit, limit),
                    (Comparison::LessEqual, false) | (Comparison::GreaterEqual, true) => (0, limit),
                    (Comparison::Less, false) | (Comparison::Greater, true) => (0, limit - 1),
                    (Comparison::GreaterEqual | Comparison::LessEqual, _) => (limit, i64::MAX),
                    (Comparison::Greater | Comparison::Less, _) => {
                        (limit.saturating_add(1), i64::MAX)
                    }
                    _ => return None,
                };
                Some((self.domain_of(sort)?, least, most))
            },
        )
    }

    /// Each domain in which the assumptions leave no element but some constants, with those.
    pub fn enumerations(&self) -> Vec<(DomainId, Vec<RuleId>)> {
        let covered = |fact| {
            let (domain, names) = self.covering_terms(fact)?;
            let is_constant = |&name: &NodeId| matches!(self.nodes[name], Node::Apply { rule, .. } if self.constant_of(rule).is_some());
            names.iter().all(is_constant).then_some(domain)
        };
        let filled = |fact| {
            let (domain, _, most) = self.stated_size(fact)?;
            let distinct = self.pinned.keys().filter(|&&it| self.constant_of(it) == Some(domain));
            (1..=distinct.count() as i64).contains(&most).then_some(domain)
        };
        let constants = |domain| {
            self.rules
                .keys()
                .filter(|&rule| self.constant_of(rule) == Some(domain) && self.is_constant(rule))
                .collect()
        };
        let facts = self.assumptions().flat_map(|each| self.nodes.conjuncts(each.statement.node));
        let domains = facts.filter_map(|fact| covered(fact).or_else(|| filled(fact))).unique();
        domains.map(|domain| (domain, constants(domain))).collect()
    }

    /// Recognises `all x: D | x = a or x = b`.
    fn covering_terms(&self, fact: NodeId) -> Option<(DomainId, Vec<NodeId>)> {
        let Node::Fold { kind: Fold::All, ref binders, body } = self.nodes[fact] else {
            return None;
        };
        let var = match binders[..] {
            [CoreBinder::Over(var)] => var,
            [CoreBinder::In(var, list)] if matches!(self.nodes[list], Node::Elements(_)) => var,
            _ => return None,
        };
        Some((self.domain_of(self.nodes.vars[var].sort)?, self.cover_names(var, body)?))
    }

    fn cover(&self, fact: NodeId) -> Option<(DomainId, i64, i64)> {
        let (domain, names) = self.covering_terms(fact)?;
        let rule = |&name: &NodeId| match self.nodes[name] {
            Node::Apply { rule, ref args, .. } if args.is_empty() => Ok(rule),
            _ => Err(name),
        };
        let count = names.iter().map(rule).unique().count();
        Some((domain, 0, count as i64))
    }

    fn cover_names(&self, var: CoreVarId, body: NodeId) -> Option<Vec<NodeId>> {
        match self.nodes[body] {
            Node::Or(ref options) => {
                let names = options.iter().map(|&option| self.cover_names(var, option));
                Some(names.collect::<Option<Vec<_>>>()?.concat())
            }
            Node::Compare(Comparison::Equal, a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(x, name)| {
                    let is_var = self.nodes.is_var(x, var);
                    (is_var && !self.nodes.mentions(name, |own| own == var)).then(|| vec![name])
                })
            }
            _ => None,
        }
    }

    /// Whether some sequence lists a domain's elements in order, which tells them apart.
    fn is_listed_in_order(&self, domain: DomainId) -> bool {
        let in_domain = |sort| self.sorts.mentions(sort, &|part| *part == Sort::Domain(domain));
        self.nodes.ids().filter(|&node| self.sorts.is_sequence(self.nodes.sort(node))).any(|node| {
            match &self.nodes[node] {
                Node::Elements(sort) => in_domain(*sort),
                Node::Fold { binders, .. } => binders.iter().any(
                    |binder| matches!(*binder, CoreBinder::Over(var) if in_domain(self.nodes.vars[var].sort)),
                ),
                Node::Apply { rule, .. } => {
                    let rule = &self.rules[*rule];
                    matches!(rule.kind, RuleKind::Closure { .. }) && in_domain(rule.result)
                }
                _ => false,
            }
        })
    }

    /// Gives distinct elements to constants that the assumptions say are distinct. By symmetry,
    /// that loses no state.
    pub(crate) fn pin_constants(&mut self) {
        let constant = |node| match self.nodes[node] {
            Node::Apply { rule, .. } if matches!(self.rules[rule].kind, RuleKind::Free) => {
                self.constant_of(rule).map(|_| rule)
            }
            _ => None,
        };
        let facts = self.assumptions().flat_map(|each| self.nodes.conjuncts(each.statement.node));
        let distinct = facts.filter_map(|fact| match self.nodes[fact] {
            Node::Compare(Comparison::NotEqual, a, b) => constant(a).zip(constant(b)),
            _ => None,
        });
        let distinct: FxHashSet<_> = distinct.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        let constants = distinct.iter().map(|&(rule, _)| rule).sorted().dedup();
        for (domain, rules) in constants.into_group_map_by(|&rule| self.constant_of(rule)) {
            let Some(domain) = domain.filter(|&domain| self.sorts.domains[domain].symmetric) else {
                continue;
            };
            let mut clique = Vec::new();
            for rule in rules {
                if clique.iter().all(|&other| distinct.contains(&(rule, other))) {
                    clique.push(rule);
                }
            }
            let least = &mut self.sorts.domains[domain].least;
            *least = (*least).max(clique.len() as u32);
            self.pinned.extend(clique.into_iter().zip(0..self.sorts.domains[domain].size));
        }
    }
}
