//! Quantifiers and comprehensions: the bindings of a list of binders.

use std::rc::Rc;

use pant_model::{
    Arithmetic, CoreBinder, CoreVar, CoreVarId, Fold, Model, Node, NodeId, Number, Sort, SortId,
    Value,
};
use pant_terms::{SymbolId, SymbolRole, Term};

use super::list::{List, ListLayout, Piece};
use super::sym::Sym;
use super::{Grounded, Grounder, MAX_GROUNDING, Unencodable};

/// An integer variable with no more values than this has an instance for each.
const MAX_QUANTIFIED_SPAN: i64 = 64;
const MAX_AGGREGATED_SPAN: i64 = 20_000;
/// A quantifier over lists gets instances up to this long. Short ones may have any elements.
const MAX_SUGGESTED_LENGTH: i64 = 256;
const MAX_SYMBOLIC_LENGTH: i64 = 4;

/// What the binders so far have established.
#[derive(Clone)]
pub(super) struct Binding {
    pub vars: Vec<SymbolId>,
    pub present: Term,
    pub finite: bool,
}

impl Binding {
    pub const EMPTY: Self = Self { vars: Vec::new(), present: Term::TRUE, finite: true };
}

/// The fold that some binders belong to, if any. Its conditions narrow their variables.
type Folding = Option<(Fold, NodeId)>;

/// Called for each binding; it returns false when it needs no more.
type BindingVisitor<'a, 'm> = &'a mut dyn FnMut(&mut Grounder<'m>, &Binding) -> Grounded<bool>;

impl<'m> Grounder<'m> {
    pub(super) fn fold(
        &mut self,
        kind: Fold,
        binders: &[CoreBinder],
        body: NodeId,
        sort: SortId,
    ) -> Grounded {
        let listed = binders.iter().filter_map(|&binder| match binder {
            CoreBinder::Over(var) => self.listed_values(var).map(|values| values.len()),
            CoreBinder::In(..) | CoreBinder::Filter(_) | CoreBinder::Guard(_) => None,
        });
        if listed.fold(1, usize::saturating_mul) > MAX_GROUNDING {
            return Err(Unencodable::TooLarge);
        }
        if let Fold::All | Fold::Some = kind {
            let sought = kind == Fold::Some;
            let found = self.any_binding(Some((kind, body)), binders, |this| {
                Ok(this.term(body)?.negate_if(!sought))
            })?;
            return Ok(Sym::Scalar(found.negate_if(!sought)));
        }
        let mut pieces = Vec::new();
        self.bindings(Some((kind, body)), binders, &Binding::EMPTY, &mut |this, binding| {
            let Binding { vars, present, finite } = binding.clone();
            pieces.push(Piece { vars, present, value: this.value(body)?, finite });
            Ok(true)
        })?;
        match kind {
            Fold::Sum => self.total(Arithmetic::Add, &pieces).map(Sym::Scalar),
            Fold::Product => self.total(Arithmetic::Multiply, &pieces).map(Sym::Scalar),
            Fold::Extremum { least, empty } => {
                let outcome = self.extremum(least, &pieces)?;
                self.or_unspecified(outcome, Some(empty), Vec::new(), sort)
            }
            Fold::Each | Fold::All | Fold::Some => {
                // Pieces that share a variable alternate in a sequence, and nothing records how.
                let share =
                    |pair: &[Piece]| pair[0].vars.iter().any(|var| pair[1].vars.contains(var));
                if self.model.sorts.is_sequence(sort) && pieces.windows(2).any(share) {
                    pieces.iter_mut().for_each(|piece| piece.finite = false);
                }
                self.list_of(sort, pieces)
            }
        }
    }

    /// That `test` holds for some binding.
    pub(super) fn any_binding(
        &mut self,
        fold: Folding,
        binders: &[CoreBinder],
        mut test: impl FnMut(&mut Self) -> Grounded<Term>,
    ) -> Grounded<Term> {
        let mut instances = Vec::new();
        self.bindings(fold, binders, &Binding::EMPTY, &mut |this, binding| {
            let holds = this.and_then(binding.present, &mut test)?;
            let instance = this.terms.exists(&binding.vars, holds);
            instances.push(instance);
            Ok(instance != Term::TRUE)
        })?;
        Ok(self.terms.any(instances))
    }

    fn bindings(
        &mut self,
        fold: Folding,
        binders: &[CoreBinder],
        so_far: &Binding,
        visit: BindingVisitor<'_, 'm>,
    ) -> Grounded<bool> {
        let Some((&binder, rest)) = binders.split_first() else { return visit(self, so_far) };
        let mut each = |this: &mut Self, var, piece: &Piece| {
            this.spend(1)?;
            let present = this.terms.and(so_far.present, piece.present);
            let (vars, finite) =
                ([&so_far.vars[..], &piece.vars].concat(), so_far.finite && piece.finite);
            if !piece.vars.is_empty() {
                this.unlisted.entry(var).or_default().push(piece.value.clone());
            }
            let binding = Binding { vars, present, finite };
            let value = std::slice::from_ref(&piece.value);
            Ok(this.is_impossible(&binding.vars, binding.present)
                || this.with(&[var], value, |this| this.bindings(fold, rest, &binding, visit))?)
        };
        let (var, pieces) = match binder {
            CoreBinder::Filter(test) | CoreBinder::Guard(test) => {
                let test = self.term(test)?;
                let binding =
                    Binding { present: self.terms.and(so_far.present, test), ..so_far.clone() };
                return Ok(self.is_impossible(&binding.vars, binding.present)
                    || self.assuming(test, |this| this.bindings(fold, rest, &binding, visit))?);
            }
            CoreBinder::Over(var) if let Some(values) = self.listed_values(var) => {
                for value in values.iter() {
                    if !each(self, var, &Piece::ground(Term::TRUE, value.clone()))? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            CoreBinder::Over(var) => (var, self.unlisted_values(var, fold, binders)?),
            CoreBinder::In(var, list) => {
                let list = self.value(list)?;
                let counted = matches!(fold, Some((Fold::Sum | Fold::Product, _)));
                (
                    var,
                    if counted {
                        self.distinct_pieces(list.list()?)?
                    } else {
                        self.pieces(list.list()?, false)?
                    },
                )
            }
        };
        for piece in &pieces {
            if !each(self, var, piece)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A binding on partial variables is kept even so, since other values might pass its filters.
    pub(super) fn is_impossible(&self, vars: &[SymbolId], present: Term) -> bool {
        let partial =
            |&var: &SymbolId| self.terms.symbols[var].role == SymbolRole::Bound { partial: true };
        present == Term::FALSE && !vars.iter().any(partial)
    }

    fn listed_values(&mut self, var: CoreVarId) -> Option<Rc<[Sym]>> {
        let (sorts, sort) = (&self.model.sorts, self.model.nodes.vars[var].sort);
        let keep = !self.encoding.ground_domains
            && sorts.mentions(sort, &|part| matches!(part, Sort::Domain(_)));
        (!keep || sorts.count(sort) == Some(0)).then(|| self.enumeration(sort)).flatten()
    }

    /// Lists of the lengths that a quantifier's numerals suggest. These instances say nothing new,
    /// but a solver would never think of them.
    fn list_instances(
        &mut self,
        var: CoreVarId,
        binders: &[CoreBinder],
        body: NodeId,
    ) -> Grounded<Vec<Piece>> {
        let Model { nodes, sorts, .. } = self.model;
        let CoreVar { ref name, sort } = nodes.vars[var];
        let (element, mut lengths) = (sorts.element(sort), vec![0, 1]);
        let parts = binders.iter().filter_map(|binder| binder.node()).chain([body]);
        for node in nodes.descendants(parts) {
            let Node::Compare(_, a, b) = nodes[node] else { continue };
            for (size, limit) in [(a, b), (b, a)] {
                if let (&Node::Count(list), Node::Constant(limit)) = (&nodes[size], &nodes[limit])
                    && let Some(limit @ 1..MAX_SUGGESTED_LENGTH) =
                        limit.as_number().and_then(Number::to_i64)
                    && nodes.is_var(list, var)
                {
                    lengths.extend([limit, limit + 1]);
                }
            }
        }
        lengths.sort_unstable();
        lengths.dedup();
        let mut instances = Vec::new();
        for length in lengths {
            let mut list = Piece { finite: length == 0, ..Piece::ground(Term::TRUE, Sym::Absent) };
            let mut elements = Vec::new();
            for position in 1..=length {
                let value = if length <= MAX_SYMBOLIC_LENGTH {
                    let (vars, value, present) = self.quantified(name, element)?;
                    list.vars.extend(vars);
                    list.present = self.terms.and(list.present, present);
                    value
                } else {
                    let is_number = matches!(sorts[element], Sort::Int { .. } | Sort::Real);
                    let value = is_number.then(|| Value::Number(position.into()));
                    let Some(value) = value.or(sorts.simplest(element)) else { break };
                    self.constant(&value, element)?
                };
                elements.push(Piece::ground(Term::TRUE, value));
            }
            instances
                .push(Piece { value: List::listed(sort, ListLayout::Dense, elements), ..list });
        }
        Ok(instances)
    }

    /// One piece on a bound variable or, if the filters leave an integer few values, one for each.
    fn unlisted_values(
        &mut self,
        var: CoreVarId,
        fold: Folding,
        binders: &[CoreBinder],
    ) -> Grounded<Vec<Piece>> {
        let Model { nodes, sorts, .. } = self.model;
        let CoreVar { name, sort } = &nodes.vars[var];
        let (vars, value, present) = self.quantified(name, *sort)?;
        let mut piece = Piece { vars, present, value, finite: sorts.count(*sort).is_some() };
        let Some((kind, body)) = fold else { return Ok(vec![piece]) };
        let is_quantifier = matches!(kind, Fold::All | Fold::Some);
        if is_quantifier
            && self.uses_handles(*sort)
            && let Sort::Set(_) | Sort::Sequence(_) = sorts[*sort]
        {
            let mut pieces = self.list_instances(var, binders, body)?;
            pieces.push(piece);
            return Ok(pieces);
        }
        let (&[symbol], Sort::Int { .. } | Sort::Domain(_)) = (&piece.vars[..], &sorts[*sort])
        else {
            return Ok(vec![piece]);
        };
        if is_quantifier && piece.finite {
            return Ok(vec![piece]);
        }

        let later = |own| binders[1..].iter().any(|binder| binder.var() == Some(own));
        let conditions = nodes.conditions(kind, binders, body).into_iter();
        let conditions = conditions.filter(|&node| {
            matches!(nodes[node], Node::Compare(..)) && !nodes.mentions(node, later)
        });
        let condition =
            self.with(&[var], &[piece.value.clone()], |this| this.for_all(conditions, Self::term))?;
        let (Some(first), Some(last), _) = self.limits(symbol, condition) else {
            return Ok(if condition == Term::FALSE { Vec::new() } else { vec![piece] });
        };
        piece.finite = true;
        let widest = if is_quantifier { MAX_QUANTIFIED_SPAN } else { MAX_AGGREGATED_SPAN };
        // What is known of a symbolic limit may be weaker than the variable's own range.
        let own = self.terms.symbols[symbol].range;
        let most = [self.terms.range(last).most, own.most].into_iter().flatten().min();
        let ends = self.terms.range(first).least.max(own.least).zip(most);
        let Some((least, most)) = ends.filter(|&(least, most)| most.saturating_sub(least) < widest)
        else {
            return Ok(vec![piece]);
        };
        Ok((least..=most)
            .map(|number| Piece::ground(Term::TRUE, Sym::Scalar(self.terms.number(number))))
            .collect())
    }
}
