//! A solver's model, detached from the solver.

use rustc_hash::FxHashMap;

use crate::{Lambda, Meaning, Rewriter, SymbolId, SymbolRole, Term, Terms};

/// How many times recursive definitions are unfolded under one assignment.
const MAX_UNFOLDINGS: u32 = 20_000;

/// Values for all free symbols. One that the solver never saw has its simplest value.
/// Derived symbols get none: a solver's value for them may be wrong.
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    values: FxHashMap<SymbolId, Lambda>,
    tables: FxHashMap<SymbolId, Vec<(Vec<Term>, Term)>>,
    memo: FxHashMap<Term, Term>,
    unfoldings: u32,
    keeps_witnesses: bool,
}

impl Assignment {
    pub fn define(&mut self, symbol: SymbolId, value: Lambda) {
        self.values.insert(symbol, value);
    }

    pub fn set(&mut self, symbol: SymbolId, args: Vec<Term>, value: Term) {
        self.tables.entry(symbol).or_default().push((args, value));
    }

    /// The same values for the free symbols, with witnesses left for a solver to find anew.
    pub fn without_witnesses(&self) -> Self {
        let (values, tables) = (self.values.clone(), self.tables.clone());
        Self { values, tables, keeps_witnesses: true, ..Self::default() }
    }

    /// A constant, unless the term has quantifiers or derived symbols that cannot be computed.
    pub fn evaluate(&mut self, terms: &mut Terms, term: Term) -> Term {
        terms.rewrite(term, self)
    }

    fn chosen(&self, terms: &mut Terms, symbol: SymbolId, args: &[Term]) -> Term {
        let range = terms.symbols[symbol].range;
        let rows = self.tables.get(&symbol).map_or(&[][..], Vec::as_slice);
        if let Some((_, value)) = rows.iter().find(|(own, _)| own == args) {
            return *value;
        }
        let simplest = terms.simplest(symbol);
        let mut value =
            self.values.get(&symbol).map_or(simplest, |lambda| terms.call(lambda, args));
        for (own, entry) in rows {
            let same: Vec<_> = own.iter().zip(args).map(|(&a, &b)| terms.equal(a, b)).collect();
            let same = terms.all(same);
            value = terms.ite(same, *entry, value);
        }
        if args.is_empty() {
            return value;
        }
        // A function's range is only asserted where it is applied, so it may stray elsewhere.
        let allowed = terms.within(value, range);
        terms.ite(allowed, value, simplest)
    }
}

impl Rewriter for Assignment {
    fn memo(&mut self) -> &mut FxHashMap<Term, Term> {
        &mut self.memo
    }

    fn replace(&mut self, terms: &mut Terms, symbol: SymbolId, args: &[Term]) -> Option<Term> {
        let constant = |&arg: &Term| terms[arg].is_constant();
        match (terms.symbols[symbol].role, &terms.symbols[symbol].meaning) {
            (SymbolRole::Skolem, _) if self.keeps_witnesses => None,
            (SymbolRole::Free | SymbolRole::Skolem, _) => Some(self.chosen(terms, symbol, args)),
            (SymbolRole::Derived { .. }, Some(Meaning::Definition(definition)))
                if args.iter().all(constant) && self.unfoldings < MAX_UNFOLDINGS =>
            {
                self.unfoldings += 1;
                let value = terms.call(&definition.clone(), args);
                Some(self.evaluate(terms, value))
            }
            (SymbolRole::Derived { .. } | SymbolRole::Bound { .. }, _) => None,
        }
    }
}
