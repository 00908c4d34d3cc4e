//! The symbolic value of a node.

use pant_model::{Arithmetic, Comparison, Lookup, Node, NodeId, RuleId, SortId};
use pant_terms::Term;

use super::list::{List, ListLayout, Piece};
use super::sym::Sym;
use super::{Grounded, Grounder, Unencodable, sym};

impl Grounder<'_> {
    pub(super) fn term(&mut self, node: NodeId) -> Grounded<Term> {
        self.value(node)?.term()
    }

    fn values_of(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> Grounded<Vec<Sym>> {
        nodes.into_iter().map(|node| self.value(node)).collect()
    }

    pub(super) fn value(&mut self, node: NodeId) -> Grounded {
        let model = self.model;
        let sort = model.nodes.sort(node);
        let term = match model.nodes[node] {
            Node::Constant(ref value) => return self.constant(value, sort),
            Node::Var(var) => {
                let value = self.vars[var]
                    .clone()
                    .ok_or(Unencodable::Unsupported("a variable has no value"))?;
                return Ok(self.narrowed(value));
            }
            Node::Apply { rule, next, ref args } => {
                let mut args = self.values_of(args.iter().copied())?;
                let value = self.apply(
                    rule,
                    if next { self.moment.next } else { self.moment.now },
                    &mut args,
                )?;
                return Ok(self.narrowed(value));
            }
            Node::Not(operand) => !self.term(operand)?,
            Node::And(ref parts) => self.for_all(parts, |this, &part| this.term(part))?,
            Node::Or(ref parts) => self.for_any(parts, |this, &part| this.term(part))?,
            Node::Implies(antecedent, consequent) => {
                let antecedent = self.term(antecedent)?;
                !self.and_then(antecedent, |this| Ok(!this.term(consequent)?))?
            }
            Node::Compare(comparison, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                self.compare(comparison, &a, &b)?
            }
            Node::Arithmetic(Arithmetic::Multiply, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                self.terms.multiply(a, b)
            }
            Node::Arithmetic(..) => self.additive_chain(node)?,
            Node::Divide { dividend, divisor, euclidean, by_zero } => {
                let (a, b, zero) =
                    (self.term(dividend)?, self.term(divisor)?, self.terms.number(0i64));
                let outcome =
                    (!self.terms.equal(b, zero), Sym::Scalar(self.terms.divide(a, b, euclidean)));
                return self.or_unspecified(outcome, by_zero, vec![Sym::Scalar(a)], sort);
            }
            Node::Concat(a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                self.terms.concat(a, b)
            }
            Node::Tuple(ref parts) => {
                return Ok(Sym::Tuple(self.values_of(parts.iter().copied())?.into()));
            }
            Node::Inject(side, held) => {
                return Ok(Sym::on_side(model.sorts[sort].parts().len(), side, self.value(held)?));
            }
            Node::Project(tuple, index) => {
                let Sym::Tuple(parts) = self.value(tuple)? else { return Err(sym::MISSHAPEN) };
                return Ok(parts[index].clone());
            }
            Node::Elements(element) => return self.elements(element, sort),
            Node::Union { ref values, ref sets } => {
                let values = self.values_of(values.iter().copied())?.into_iter();
                let mut pieces: Vec<_> =
                    values.map(|value| Piece::ground(Term::TRUE, value)).collect();
                for set in self.values_of(sets.iter().copied())? {
                    pieces.extend(self.pieces(set.list()?, false)?);
                }
                return self.list_of(sort, pieces);
            }
            Node::Count(list) => {
                let list = self.value(list)?;
                self.count(list.list()?)?
            }
            Node::Lookup { kind, list, key, missing } => {
                let (list, key) = (self.value(list)?, self.value(key)?);
                let outcome = match kind {
                    Lookup::Index => self.at(list.list()?, key.term()?)?,
                    Lookup::Search => self.search(list.list()?, &key)?,
                };
                return self.or_unspecified(outcome, Some(missing), vec![list, key], sort);
            }
            Node::Cond { ref arms, gap } => return self.cond(arms, gap, sort),
            Node::Fold { kind, ref binders, body } => return self.fold(kind, binders, body, sort),
            Node::Let { ref bindings, body } => {
                let values = self.values_of(bindings.iter().map(|&(_, value)| value))?;
                let vars: Vec<_> = bindings.iter().map(|&(var, _)| var).collect();
                return self.with(&vars, &values, |this| this.value(body));
            }
            Node::InRange(value, sort) => {
                let value = self.value(value)?;
                self.in_range(&value, sort)?
            }
            Node::Unsupported(reason) => return Err(Unencodable::Unsupported(reason)),
        };
        Ok(Sym::Scalar(term))
    }

    /// An element that the enclosing tests have identified is as good as known.
    fn narrowed(&self, value: Sym) -> Sym {
        let Sym::Choice(tests) = &value else { return value };
        let known = self.assumed.iter().find_map(|fact| tests.iter().position(|test| test == fact));
        known.map_or(value, |index| Sym::Element(index as u32))
    }

    fn compare(&mut self, comparison: Comparison, a: &Sym, b: &Sym) -> Grounded<Term> {
        Ok(match comparison {
            Comparison::Equal | Comparison::Iff => self.equal(a, b)?,
            Comparison::NotEqual => !self.equal(a, b)?,
            Comparison::Less => self.terms.less(a.term()?, b.term()?),
            Comparison::LessEqual => self.terms.at_most(a.term()?, b.term()?),
            Comparison::Greater => self.terms.less(b.term()?, a.term()?),
            Comparison::GreaterEqual => self.terms.at_most(b.term()?, a.term()?),
            Comparison::In => self.member(a, b.list()?)?,
            Comparison::Subset => self.subset(a.list()?, b.list()?)?,
        })
    }

    /// Adds a whole chain at once, since each partial sum would be a term as long as itself.
    fn additive_chain(&mut self, mut node: NodeId) -> Grounded<Term> {
        let mut operands = Vec::new();
        while let Node::Arithmetic(op @ (Arithmetic::Add | Arithmetic::Subtract), left, right) =
            self.model.nodes[node]
        {
            operands.push((right, if op == Arithmetic::Add { 1i64 } else { -1 }));
            node = left;
        }
        operands.push((node, 1));
        let summands =
            operands.into_iter().rev().map(|(node, sign)| Ok((self.term(node)?, sign.into())));
        let summands: Vec<_> = summands.collect::<Grounded<_>>()?;
        Ok(self.terms.combination(summands))
    }

    /// A value where it is defined, and elsewhere what `rule` gives for the operands.
    pub(super) fn or_unspecified(
        &mut self,
        (defined, value): (Term, Sym),
        rule: Option<RuleId>,
        mut operands: Vec<Sym>,
        sort: SortId,
    ) -> Grounded {
        let Some(rule) = rule.filter(|_| defined != Term::TRUE) else { return Ok(value) };
        let unspecified = self.apply(rule, self.moment.now, &mut operands)?;
        self.ite(defined, &value, &unspecified, sort)
    }

    fn cond(&mut self, arms: &[(NodeId, NodeId)], gap: Option<RuleId>, sort: SortId) -> Grounded {
        let mut options: Vec<(Term, Sym)> = Vec::new();
        for &(test, consequence) in arms {
            let test = self.term(test)?;
            // An arm whose test is the opposite of the one before is as good as `true`.
            if test == Term::TRUE || options.last().is_some_and(|&(before, _)| test == !before) {
                let reached = options.last().map_or(Term::TRUE, |&(before, _)| !before);
                let last = self.assuming(reached, |this| this.value(consequence))?;
                return self.first_of(&options, last, sort);
            }
            if test != Term::FALSE {
                options.push((test, self.assuming(test, |this| this.value(consequence))?));
            }
        }
        let consequences = self.values_of(arms.iter().map(|&(_, consequence)| consequence))?;
        let unspecified =
            self.or_unspecified((Term::FALSE, Sym::Absent), gap, consequences, sort)?;
        self.first_of(&options, unspecified, sort)
    }

    fn elements(&mut self, element: SortId, sort: SortId) -> Grounded {
        let Some(all) = self.enumeration(element) else {
            let (vars, value, present) = self.quantified("element", element)?;
            let finite = self.model.sorts.count(element).is_some();
            return self.list_of(sort, vec![Piece { vars, present, value, finite }]);
        };
        self.spend(all.len())?;
        let pieces = all.iter().map(|value| Piece::ground(Term::TRUE, value.clone())).collect();
        Ok(List::listed(
            sort,
            if self.model.sorts.is_sequence(sort) {
                ListLayout::Dense
            } else {
                ListLayout::Aligned
            },
            pieces,
        ))
    }
}
