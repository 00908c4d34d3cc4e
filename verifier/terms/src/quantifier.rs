//! Quantifiers, eliminated where that is cheap.

use pant_number::Number;

use crate::{Op, SymbolId, SymbolInfo, SymbolRole, Term, TermKind, TermSet, Terms};

/// The most test points that an integer quantifier is replaced with.
const MAX_POINTS: usize = 8;
/// The most terms that expanding Boolean variables may add.
const MAX_EXPANSION: usize = 100_000;

/// A comparison, solved for an integer variable.
#[derive(Clone, Copy)]
pub enum SolvedBound {
    AtLeast(Term),
    AtMost(Term),
    Exactly(Term),
}

impl Terms {
    pub fn exists(&mut self, vars: &[SymbolId], body: Term) -> Term {
        !self.forall(vars, !body)
    }

    /// Like [`Self::exists`], but also tries both values of each Boolean, while that stays small.
    pub fn exists_eagerly(&mut self, vars: &[SymbolId], mut body: Term) -> Term {
        let limit = self.size() + MAX_EXPANSION;
        for &var in vars {
            let info = &self.symbols[var];
            if info.kind == TermKind::Bool
                && info.role == (SymbolRole::Bound { partial: false })
                && self.size() < limit
            {
                let (with, mut without): (Vec<_>, Vec<_>) = self
                    .conjuncts(body)
                    .into_iter()
                    .partition(|&part| self.open(part).contains(&var));
                let with = self.all(with);
                let either =
                    [Term::TRUE, Term::FALSE].map(|value| self.substitute(with, [(var, value)]));
                without.push(self.any(either));
                body = self.all(without);
            }
        }
        self.exists(vars, body)
    }

    /// Puts one of its instances in place of each bound symbol that has any.
    pub fn close(&mut self, mut term: Term, index: usize) -> Term {
        // An instance may mention the variables around it, but not without end.
        for _ in 0..8 {
            let instance =
                |&var: &SymbolId| self.instances.get(&var).map(|all| (var, all[index % all.len()]));
            let values: Vec<_> = self.open(term).iter().filter_map(instance).collect();
            term = self.substitute(term, values);
        }
        let unused: Vec<_> = self.open(term).to_vec();
        let values = unused.into_iter().map(|var| (var, self.simplest(var))).collect::<Vec<_>>();
        self.substitute(term, values)
    }

    pub fn forall(&mut self, vars: &[SymbolId], mut body: Term) -> Term {
        let is_partial =
            |&var: &SymbolId| self.symbols[var].role == SymbolRole::Bound { partial: true };
        let partial = vars.iter().copied().find(is_partial);
        let mut kept = Vec::new();
        for &var in vars.iter().rev() {
            if self.open(body).contains(&var) {
                match self.eliminate(var, body).filter(|_| partial.is_none()) {
                    Some(simpler) => body = simpler,
                    None => kept.insert(0, var),
                }
            }
        }
        kept.retain(|var| self.open(body).contains(var));
        // Even a body that ignores a partial variable may do so only for the values that it has.
        kept.extend(partial.filter(|var| !kept.contains(var) && body != Term::FALSE));
        if kept.is_empty() { body } else { self.intern(Op::Forall(kept.into(), body)) }
    }

    fn eliminate(&mut self, var: SymbolId, body: Term) -> Option<Term> {
        if let Some(point) =
            self.conjuncts(!body).into_iter().find_map(|fact| self.pinned_by(var, fact))
        {
            return Some(self.instance(var, point, body));
        }
        if let (Op::And(parts), false) = (self[body].clone(), body.is_negated()) {
            let parts: Vec<_> = parts.iter().map(|&part| self.forall(&[var], part)).collect();
            return Some(self.all(parts));
        }
        let points = self.test_points(var, body)?;
        let instances: Vec<_> =
            points.into_iter().map(|point| self.instance(var, point, body)).collect();
        Some(self.all(instances))
    }

    fn instance(&mut self, var: SymbolId, value: Term, body: Term) -> Term {
        self.instances.entry(var).or_default().push(value);
        let allowed = self.within(value, self.symbols[var].range);
        let instance = self.substitute(body, [(var, value)]);
        self.implies(allowed, instance)
    }

    /// The value that `fact` forces on `var`, if it is an equation.
    fn pinned_by(&mut self, var: SymbolId, fact: Term) -> Option<Term> {
        let own = self.apply(var, &[]);
        match self[fact] {
            _ if fact.positive() == own => Some((fact == own).into()),
            Op::SameText(a, b) if !fact.is_negated() => {
                [(a, b), (b, a)].into_iter().find_map(|(x, value)| {
                    (x == own && !self.open(value).contains(&var)).then_some(value)
                })
            }
            _ => match self.limit(var, fact)? {
                SolvedBound::Exactly(value) => Some(value),
                SolvedBound::AtLeast(_) | SolvedBound::AtMost(_) => None,
            },
        }
    }

    /// Solves a comparison in which `var` is a summand and occurs nowhere else.
    pub fn limit(&mut self, var: SymbolId, fact: Term) -> Option<SolvedBound> {
        let (Op::NonPositive(sum) | Op::Zero(sum)) = self[fact] else { return None };
        let (own, mut rest) = (self.apply(var, &[]), self.linear(sum));
        let index = rest.summands.iter().position(|&(term, _)| term == own)?;
        let (_, factor) = rest.summands.remove(index);
        let value = self.of_linear(rest.times(&Number::from(-1i64).divide(&factor)?));
        let (integer, equation) =
            (self.kind(own) == TermKind::Int, matches!(self[fact], Op::Zero(_)));
        if self.open(value).contains(&var) || (integer && self.kind(value) != TermKind::Int) {
            return None;
        }
        match (factor.is_negative(), fact.is_negated()) {
            (_, negated) if equation => (!negated).then_some(SolvedBound::Exactly(value)),
            _ if !integer => None,
            (false, false) => Some(SolvedBound::AtMost(value)),
            (true, false) => Some(SolvedBound::AtLeast(value)),
            (false, true) => Some(SolvedBound::AtLeast(self.offset(value, 1))),
            (true, true) => Some(SolvedBound::AtMost(self.offset(value, -1))),
        }
    }

    /// Values that include one from each stretch of integers on which `body` is constant.
    fn test_points(&mut self, var: SymbolId, body: Term) -> Option<Vec<Term>> {
        let SymbolInfo { kind: TermKind::Int, range, .. } = self.symbols[var] else { return None };
        let (mut starts, mut pending, mut seen) = (Vec::new(), vec![body], TermSet::default());
        while let Some(term) = pending.pop() {
            if !self.open(term).contains(&var) || !seen.insert(term.op()) {
                continue;
            }
            match self[term] {
                Op::And(_) | Op::Iff(..) | Op::Ite(..) => {
                    self[term].for_each_child(|c| pending.push(c))
                }
                _ => match self.limit(var, term.positive())? {
                    SolvedBound::AtLeast(value) => starts.push(value),
                    SolvedBound::AtMost(value) => starts.push(self.offset(value, 1)),
                    SolvedBound::Exactly(value) => starts.extend([value, self.offset(value, 1)]),
                },
            }
        }
        // The first stretch starts at the floor, or else ends just before one of the others.
        let firsts: Vec<_> = match range.least {
            Some(least) => vec![self.number(least)],
            None => starts.iter().map(|&start| self.offset(start, -1)).collect(),
        };
        starts.extend(firsts);
        starts.sort_unstable();
        starts.dedup();
        (starts.len() <= MAX_POINTS).then_some(starts)
    }
}
