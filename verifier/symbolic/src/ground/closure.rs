//! Transitive closures.

use std::rc::Rc;

use pant_model::{RuleId, SortId};
use pant_terms::{Lambda, Meaning, SymbolId, SymbolRole, Term, TermKind};
use rustc_hash::FxHashMap;

use super::list::{List, ListLayout, Piece};
use super::sym::Sym;
use super::unroll::{Provenance, StateId, SymbolicState};
use super::{Grounded, Grounder, Unencodable};

/// From this many values on, a solver needs help to compare the closures before and after a step.
const MANY_VALUES: usize = 3;

#[derive(Default)]
pub(super) struct Closures {
    /// For few values: whether each reaches each.
    matrices: FxHashMap<(RuleId, StateId), Rc<[Vec<Term>]>>,
    /// For many: a relation with axioms.
    relations: FxHashMap<(RuleId, StateId), SymbolId>,
}

impl Grounder<'_> {
    pub(super) fn closure(
        &mut self,
        rule: RuleId,
        target: RuleId,
        state: StateId,
        from: &Sym,
    ) -> Grounded {
        let sort = self.model.rules[rule].result;
        let element = self.model.sorts.element(sort);
        let Some(values) = self.enumeration(element) else {
            let element = self.model.sorts.unranged(element);
            let relation = self.relation(rule, target, state, element)?;
            let (vars, value, _) = self.quantified("reached", element)?;
            let present = self.related(relation, [from, &value], element)?;
            let finite = self.model.sorts.count(element).is_some();
            return Ok(List::listed(
                sort,
                ListLayout::Loose,
                vec![Piece { vars, present, value, finite }],
            ));
        };
        let matrix = self.matrix(rule, target, state, &values)?;
        let starts: Vec<_> =
            values.iter().map(|value| self.equal(from, value)).collect::<Grounded<_>>()?;
        let layout = if self.model.sorts.is_sequence(sort) {
            ListLayout::Loose
        } else {
            ListLayout::Aligned
        };
        let pieces = values.iter().enumerate().map(|(to, value)| {
            let reached = self.for_any(starts.iter().zip(&*matrix), |this, (&start, row)| {
                Ok(this.terms.and(start, row[to]))
            })?;
            Ok(Piece::ground(reached, value.clone()))
        });
        Ok(List::listed(sort, layout, pieces.collect::<Grounded<_>>()?))
    }

    fn links(&mut self, target: RuleId, state: StateId, from: &Sym, to: &Sym) -> Grounded<Term> {
        match self.apply(target, state, &mut [from.clone()])? {
            Sym::Sum(sides) => self.and_then(sides[0].0, |this| this.equal(&sides[0].1, to)),
            successors => self.member(to, successors.list()?),
        }
    }

    /// Warshall's algorithm, as a circuit.
    fn matrix(
        &mut self,
        rule: RuleId,
        target: RuleId,
        state: StateId,
        values: &[Sym],
    ) -> Grounded<Rc<[Vec<Term>]>> {
        if let Some(matrix) = self.closures.matrices.get(&(rule, state)) {
            return Ok(matrix.clone());
        }
        self.spend(values.len().saturating_pow(3))?;
        let links = self.link_matrix(target, state, values)?;
        let mut reach = links.clone();
        let all = 0..values.len();
        for (via, from, to) in itertools::iproduct!(all.clone(), all.clone(), all) {
            if from != via && to != via {
                let through = self.terms.and(reach[from][via], reach[via][to]);
                reach[from][to] = self.terms.or(reach[from][to], through);
            }
        }
        if let SymbolicState { origin: Provenance::Choice { from, ref options }, .. } =
            self.states[state]
            && options.len() == 1
            && values.len() >= MANY_VALUES
        {
            let old = self.matrix(rule, target, self.last_change(rule, from), values)?;
            let old_links = self.link_matrix(target, from, values)?;
            self.relate_to_old(&mut reach, &links, &old, &old_links);
        }
        Ok(self.closures.matrices.entry((rule, state)).or_insert(reach.into()).clone())
    }

    fn link_matrix(
        &mut self,
        target: RuleId,
        state: StateId,
        values: &[Sym],
    ) -> Grounded<Vec<Vec<Term>>> {
        let mut row = |from| values.iter().map(|to| self.links(target, state, from, to)).collect();
        values.iter().map(&mut row).collect()
    }

    /// Builds in two bounds that hold of any closure after a step. They change no value, but a solver
    /// would take exponential time to find them by comparing the two circuits.
    ///
    /// An old path remains if no link has gone. A new path follows old links up to its first new
    /// one, and from its last.
    fn relate_to_old(
        &mut self,
        reach: &mut [Vec<Term>],
        links: &[Vec<Term>],
        old: &[Vec<Term>],
        old_links: &[Vec<Term>],
    ) {
        let (terms, all) = (&mut self.terms, 0..links.len());
        let (mut sources, mut targets) =
            (vec![Term::FALSE; links.len()], vec![Term::FALSE; links.len()]);
        let mut kept = Vec::new();
        for (from, to) in itertools::iproduct!(all.clone(), all.clone()) {
            let is_new = terms.and(links[from][to], !old_links[from][to]);
            sources[from] = terms.or(sources[from], is_new);
            targets[to] = terms.or(targets[to], is_new);
            kept.push(terms.implies(old_links[from][to], links[from][to]));
        }
        let all_kept = terms.all(kept);
        let mut joins = |ends: &[Term], own: usize, path: &dyn Fn(usize) -> Term| {
            let ways: Vec<_> = all.clone().map(|end| terms.and(ends[end], path(end))).collect();
            terms.any(ways.into_iter().chain([ends[own]]))
        };
        let leads: Vec<_> =
            all.clone().map(|from| joins(&sources, from, &|end| old[from][end])).collect();
        let follows: Vec<_> =
            all.clone().map(|to| joins(&targets, to, &|end| old[end][to])).collect();
        for (from, to) in itertools::iproduct!(all.clone(), all) {
            let detour = terms.and(leads[from], follows[to]);
            let (at_most, at_least) =
                (terms.or(old[from][to], detour), terms.and(all_kept, old[from][to]));
            let bounded = terms.and(reach[from][to], at_most);
            reach[from][to] = terms.or(bounded, at_least);
        }
    }

    fn related(
        &mut self,
        relation: SymbolId,
        [from, to]: [&Sym; 2],
        sort: SortId,
    ) -> Grounded<Term> {
        let args = [self.flat(from, sort)?, self.flat(to, sort)?].concat();
        Ok(self.terms.apply(relation, &args))
    }

    /// A transitive relation that holds exactly after a link, or a link and itself. The closure is
    /// the least of these, which no axiom can say.
    fn relation(
        &mut self,
        rule: RuleId,
        target: RuleId,
        state: StateId,
        sort: SortId,
    ) -> Grounded<SymbolId> {
        if let Some(&relation) = self.closures.relations.get(&(rule, state)) {
            return Ok(relation);
        }
        if self.has_long_lists(sort) && !self.uses_handles(sort) {
            return Err(Unencodable::Unsupported("it takes the closure of a rule on lists"));
        }
        let [from, to, via] = ["from", "to", "via"].map(|name| self.quantified(name, sort));
        let ((first, from, _), (second, to, _), (middle, via, _)) = (from?, to?, via?);
        let params: Rc<[_]> = [first, second].concat().into();
        let (relation, _) = self.derived(
            &self.model.rules[rule].name,
            TermKind::Bool,
            SymbolRole::Derived { exact: false },
            &params,
        );
        let whole = self.related(relation, [&from, &to], sort)?;
        let (before, after) = (
            self.related(relation, [&from, &via], sort)?,
            self.related(relation, [&via, &to], sort)?,
        );
        let (direct, first_link) =
            (self.links(target, state, &from, &to)?, self.links(target, state, &from, &via)?);
        let [linked, joined] = [first_link, before].map(|start| {
            let path = self.terms.and(start, after);
            self.terms.exists(&middle, path)
        });
        let unfolded = self.terms.or(direct, linked);
        let facts = [self.terms.iff(whole, unfolded), self.terms.implies(joined, whole)];
        let body = self.terms.all(facts);
        self.terms.symbols[relation].meaning = Some(Meaning::Axiom(Lambda { params, body }));
        self.closures.relations.insert((rule, state), relation);
        Ok(relation)
    }
}
