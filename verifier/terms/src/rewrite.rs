//! Substitution, which simplifies as it rebuilds.

use rustc_hash::FxHashMap;

use crate::{Lambda, Linear, Op, OpId, SymbolId, SymbolRole, Term, Terms};

/// A replacement of symbols.
pub trait Rewriter {
    /// Results so far, for unnegated terms.
    fn memo(&mut self) -> &mut FxHashMap<Term, Term>;

    /// Whether nothing in the term can change.
    fn skips(&self, _terms: &Terms, _term: Term) -> bool {
        false
    }

    /// What an application becomes, given its rewritten arguments. `None` keeps it.
    fn replace(&mut self, terms: &mut Terms, symbol: SymbolId, args: &[Term]) -> Option<Term>;
}

/// Puts terms in place of symbols that have no parameters.
pub struct Substitution {
    values: Vec<(SymbolId, Term)>,
    only_bound: bool,
    memo: FxHashMap<Term, Term>,
}

impl Substitution {
    pub fn new(terms: &Terms, values: impl IntoIterator<Item = (SymbolId, Term)>) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_unstable();
        let is_bound = |&(symbol, _): &(SymbolId, Term)| {
            matches!(terms.symbols[symbol].role, SymbolRole::Bound { .. })
        };
        Self { only_bound: values.iter().all(is_bound), values, memo: FxHashMap::default() }
    }

    fn get(&self, symbol: SymbolId) -> Option<Term> {
        let index = self.values.binary_search_by_key(&symbol, |&(symbol, _)| symbol).ok()?;
        Some(self.values[index].1)
    }
}

impl Rewriter for Substitution {
    fn memo(&mut self) -> &mut FxHashMap<Term, Term> {
        &mut self.memo
    }

    fn skips(&self, terms: &Terms, term: Term) -> bool {
        self.only_bound && terms.open(term).iter().all(|&symbol| self.get(symbol).is_none())
    }

    fn replace(&mut self, _: &mut Terms, symbol: SymbolId, _: &[Term]) -> Option<Term> {
        self.get(symbol)
    }
}

impl Terms {
    pub fn substitute(
        &mut self,
        term: Term,
        values: impl IntoIterator<Item = (SymbolId, Term)>,
    ) -> Term {
        self.rewrite(term, &mut Substitution::new(self, values))
    }

    pub fn call(&mut self, lambda: &Lambda, args: &[Term]) -> Term {
        self.substitute(lambda.body, lambda.params.iter().copied().zip(args.iter().copied()))
    }

    pub fn rewrite(&mut self, term: Term, rewriter: &mut dyn Rewriter) -> Term {
        let positive = term.positive();
        if rewriter.skips(self, positive) {
            return term;
        }
        let result = rewriter.memo().get(&positive).copied().unwrap_or_else(|| {
            let result = match self[positive].clone() {
                Op::Apply(symbol, args) => {
                    let args: Vec<_> =
                        args.iter().map(|&arg| self.rewrite(arg, rewriter)).collect();
                    rewriter
                        .replace(self, symbol, &args)
                        .unwrap_or_else(|| self.apply(symbol, &args))
                }
                _ => {
                    self.map_children(positive, &mut |terms, child| terms.rewrite(child, rewriter))
                }
            };
            rewriter.memo().insert(positive, result);
            result
        });
        result.negate_if(term.is_negated())
    }

    /// Rebuilds a term on new children. A child that turns out not to matter is never mapped.
    pub fn map_children(
        &mut self,
        term: Term,
        map: &mut dyn FnMut(&mut Terms, Term) -> Term,
    ) -> Term {
        let mut pair = |terms: &mut Terms, a, b, build: &dyn Fn(&mut Terms, Term, Term) -> Term| {
            let (a, b) = (map(terms, a), map(terms, b));
            build(terms, a, b)
        };
        let rebuilt = match self[term].clone() {
            Op::True | Op::Number(_) | Op::Text(_) => return term,
            Op::Iff(a, b) | Op::SameText(a, b) => pair(self, a, b, &Terms::equal),
            Op::Multiply(a, b) => pair(self, a, b, &Terms::multiply),
            Op::Concat(a, b) => pair(self, a, b, &Terms::concat),
            Op::Divide { dividend, divisor, euclidean } => {
                pair(self, dividend, divisor, &|terms, a, b| terms.divide(a, b, euclidean))
            }
            Op::NonPositive(a) | Op::Zero(a) => {
                let (a, zero) = (map(self, a), self.number(0i64));
                if let Op::Zero(_) = self[term] {
                    self.equal(a, zero)
                } else {
                    self.at_most(a, zero)
                }
            }
            Op::Apply(symbol, args) => {
                let args: Vec<_> = args.iter().map(|&arg| map(self, arg)).collect();
                self.apply(symbol, &args)
            }
            Op::And(mut parts) => {
                let alive = parts.iter_mut().all(|part| {
                    *part = map(self, *part);
                    *part != Term::FALSE
                });
                if alive { self.all(parts) } else { Term::FALSE }
            }
            Op::Ite(test, then, otherwise) => match map(self, test) {
                Term::TRUE => map(self, then),
                Term::FALSE => map(self, otherwise),
                test => {
                    let (then, otherwise) = (map(self, then), map(self, otherwise));
                    self.ite(test, then, otherwise)
                }
            },
            Op::Sum(Linear { mut summands, constant }) => {
                summands.iter_mut().for_each(|(term, _)| *term = map(self, *term));
                summands.push((self.number(1i64), constant));
                self.combination(summands)
            }
            Op::Forall(vars, body) => {
                let body = map(self, body);
                self.forall(&vars, body)
            }
        };
        rebuilt.negate_if(term.is_negated())
    }

    /// Calls `visit` once on each operation under the roots that is not in `seen`.
    pub fn walk(&self, roots: &[Term], seen: &mut TermSet, mut visit: impl FnMut(Term)) {
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            if seen.insert(term.op()) {
                visit(term.positive());
                self[term].for_each_child(|child| pending.push(child));
            }
        }
    }
}

pub type TermSet = rustc_hash::FxHashSet<OpId>;
