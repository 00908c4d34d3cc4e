//! Readies terms for a solver: gives existential claims a witness, and spells out what the
//! symbols in them mean.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Assignment, Features, Interval, Meaning, Op, SymbolId, SymbolInfo, SymbolRole, Term, TermSet,
    Terms,
};

/// The most meanings that are spelt out for one solver.
const MAX_INSTANCES: usize = 4000;

pub struct Preparer {
    /// How many times over a meaning may bring in further meanings.
    depth: u32,
    /// Values to put in place of free symbols.
    fixed: Option<Assignment>,
    skolemised: FxHashMap<Term, Term>,
    seen: TermSet,
    /// Symbols whose meaning has been stated for all arguments.
    general: FxHashSet<SymbolId>,
    stated: FxHashSet<Term>,
    instances: usize,
}

impl Preparer {
    pub fn new(depth: u32, fixed: Option<Assignment>) -> Self {
        let (skolemised, seen, general, stated) = Default::default();
        Self { depth, fixed, skolemised, seen, general, stated, instances: 0 }
    }

    /// A term to assert or assume in place of `term`. What must be asserted with it goes to `lemmas`.
    pub fn prepare(&mut self, terms: &mut Terms, term: Term, lemmas: &mut Vec<Term>) -> Term {
        let prepared = self.simplify(terms, term);
        let mut pending = VecDeque::from([(prepared, 0)]);
        while let Some((root, depth)) = pending.pop_front() {
            let mut applications = Vec::new();
            terms.walk(&[root], &mut self.seen, |term| {
                if let Op::Apply(symbol, args) = &terms[term] {
                    applications.push((*symbol, args.clone(), terms.open(term).is_empty()));
                }
            });
            for (symbol, args, closed) in applications {
                let [range, meaning] = self.facts(terms, symbol, closed.then_some(&args), depth);
                lemmas.extend(range);
                if let Some(meaning) = meaning.map(|meaning| self.simplify(terms, meaning))
                    && self.stated.insert(meaning)
                {
                    lemmas.push(meaning);
                    pending.push_back((meaning, depth + 1));
                }
            }
        }
        prepared
    }

    fn simplify(&mut self, terms: &mut Terms, term: Term) -> Term {
        let term = self.fixed.as_mut().map_or(term, |fixed| fixed.evaluate(terms, term));
        self.skolemise(terms, term)
    }

    /// A symbol's range and meaning at some arguments or, without them, at all.
    fn facts(
        &mut self,
        terms: &mut Terms,
        symbol: SymbolId,
        args: Option<&[Term]>,
        depth: u32,
    ) -> [Option<Term>; 2] {
        let SymbolInfo { params, range, role, meaning, .. } = &terms.symbols[symbol];
        let plain = *range == Interval::default() && meaning.is_none();
        if plain
            || matches!(role, SymbolRole::Bound { .. })
            || (args.is_none() && !self.general.insert(symbol))
        {
            return [None, None];
        }
        let loose = *role == SymbolRole::Derived { exact: false };
        let (params, range, meaning) = (params.clone(), *range, meaning.clone());
        let (vars, args): (Vec<_>, Vec<_>) = match args {
            Some(args) => (Vec::new(), args.to_vec()),
            None => params.iter().map(|&kind| terms.variable("argument", kind)).unzip(),
        };
        let own = terms.apply(symbol, &args);
        self.instances += usize::from(loose);
        let affordable = !loose || (depth <= self.depth && self.instances <= MAX_INSTANCES);
        let meaning = meaning.filter(|_| affordable).map(|meaning| match meaning {
            Meaning::Axiom(axiom) => terms.call(&axiom, &args),
            Meaning::Definition(definition) => {
                let value = terms.call(&definition, &args);
                terms.equal(own, value)
            }
        });
        let range = (range != Interval::default()).then(|| terms.range_fact(own, range));
        let range = range.map(|fact| {
            if vars.is_empty() { fact } else { terms.intern(Op::Forall(vars.clone().into(), fact)) }
        });
        [range, meaning.map(|meaning| terms.forall(&vars, meaning))]
    }

    /// Replaces the existential quantifiers that stand positively, and under no other, by symbols.
    fn skolemise(&mut self, terms: &mut Terms, term: Term) -> Term {
        if !terms.features(term).contains(Features::QUANTIFIER) {
            return term;
        }
        if let Some(&done) = self.skolemised.get(&term) {
            return done;
        }
        let negated = term.is_negated();
        let mut branches = |terms: &mut Terms, test, then: Term, otherwise: Term| {
            let then = terms.and(test, then.negate_if(negated));
            let otherwise = terms.and(!test, otherwise.negate_if(negated));
            let (then, otherwise) = (self.skolemise(terms, then), self.skolemise(terms, otherwise));
            terms.or(then, otherwise)
        };
        let result = match terms[term].clone() {
            Op::Iff(a, b) => branches(terms, a, b, !b),
            Op::Ite(test, then, otherwise) => branches(terms, test, then, otherwise),
            Op::And(_) => terms.map_children(term, &mut |terms, part| {
                self.skolemise(terms, part.negate_if(negated)).negate_if(negated)
            }),
            Op::Forall(vars, body) if negated => {
                let witnesses = vars.iter().map(|&var| {
                    let (_, witness) = terms.fresh(SymbolInfo {
                        role: SymbolRole::Skolem,
                        ..terms.symbols[var].clone()
                    });
                    terms.instances.entry(var).or_default().push(witness);
                    (var, witness)
                });
                let witnesses: Vec<_> = witnesses.collect();
                let instance = terms.substitute(!body, witnesses);
                self.skolemise(terms, instance)
            }
            _ => term,
        };
        self.skolemised.insert(term, result);
        result
    }
}
