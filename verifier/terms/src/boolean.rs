//! Connectives, simplified as they are built.

use crate::{Op, Term, TermKind, Terms};

/// Up to this many operands are looked through for one that another cancels.
const PEEK: usize = 4;

impl Terms {
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        match (a.truth(), b.truth()) {
            (Some(truth), _) => {
                if truth {
                    b
                } else {
                    a
                }
            }
            (_, Some(truth)) => {
                if truth {
                    a
                } else {
                    b
                }
            }
            _ => self.all([a, b]),
        }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        !self.and(!a, !b)
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        !self.and(a, !b)
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        !self.all(parts.into_iter().map(|part| !part))
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        let mut parts: Vec<_> = parts.into_iter().filter(|&part| part != Term::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        // A term and its negation sort next to each other.
        let opposed = parts.windows(2).any(|pair| pair[0] == !pair[1]);
        match parts[..] {
            [] => Term::TRUE,
            [Term::FALSE, ..] => Term::FALSE,
            _ if opposed => Term::FALSE,
            [only] => only,
            [a, b] if let Some(simpler) = self.absorb(a, b) => simpler,
            _ => self.intern(Op::And(parts.into())),
        }
    }

    /// `a and b`, where the later term `b` is a small conjunction or disjunction that mentions `a`.
    fn absorb(&self, a: Term, b: Term) -> Option<Term> {
        let Op::And(parts) = &self[b] else { return None };
        let part = parts.iter().take(PEEK).find(|part| part.positive() == a.positive())?;
        match (b.is_negated(), *part == a) {
            (false, true) => Some(b),
            (false, false) => Some(Term::FALSE),
            (true, false) => Some(a),
            (true, true) => None,
        }
    }

    pub fn iff(&mut self, a: Term, b: Term) -> Term {
        let negated = a.is_negated() != b.is_negated();
        let (a, b) = (a.positive().min(b.positive()), a.positive().max(b.positive()));
        let same = match a {
            _ if a == b => Term::TRUE,
            Term::TRUE => b,
            _ => self.intern(Op::Iff(a, b)),
        };
        same.negate_if(negated)
    }

    pub fn ite(&mut self, test: Term, then: Term, otherwise: Term) -> Term {
        if test.is_negated() {
            return self.ite(!test, otherwise, then);
        }
        let (then, otherwise) = (self.given(test, then), self.given(!test, otherwise));
        if test == Term::TRUE || then == otherwise {
            return then;
        }
        match (self.kind(then), then.truth(), otherwise.truth()) {
            (TermKind::Int | TermKind::Real, ..) => self.choose_number(test, then, otherwise),
            (_, Some(true), _) => self.or(test, otherwise),
            (_, Some(false), _) => self.and(!test, otherwise),
            (_, _, Some(true)) => self.or(!test, then),
            (_, _, Some(false)) => self.and(test, then),
            _ if then == !otherwise => self.iff(test, then),
            _ => {
                let flip = then.is_negated();
                self.intern(Op::Ite(test, then.negate_if(flip), otherwise.negate_if(flip)))
                    .negate_if(flip)
            }
        }
    }

    /// `term`, simplified at its top by knowing that `fact` is true.
    fn given(&self, fact: Term, term: Term) -> Term {
        match self[term] {
            _ if term.positive() == fact.positive() && fact.truth().is_none() => {
                (term == fact).into()
            }
            Op::Ite(test, then, otherwise) if test == fact.positive() => {
                (if fact == test { then } else { otherwise }).negate_if(term.is_negated())
            }
            _ => term,
        }
    }

    /// The operands of `term` if it is a conjunction, however nested; otherwise itself.
    pub fn conjuncts(&self, term: Term) -> Vec<Term> {
        let (mut found, mut pending) = (Vec::new(), vec![term]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(term) = pending.pop() {
            match &self[term] {
                Op::And(parts) if !term.is_negated() => {
                    pending.extend(parts.iter().rev().filter(|&&part| seen.insert(part)));
                }
                _ => found.push(term),
            }
        }
        found
    }

    /// That exactly one of the terms is true.
    pub fn exactly_one(&mut self, bits: &[Term]) -> Term {
        let mut facts = vec![self.any(bits.iter().copied())];
        // Pairs propagate best, but there are quadratically many.
        let mut before = Term::FALSE;
        for group in bits.chunks(8) {
            for (index, &bit) in group.iter().enumerate() {
                facts.extend(
                    group[..index].iter().chain([&before]).map(|&other| !self.and(bit, other)),
                );
            }
            if bits.len() > 8 {
                before = self.any(group.iter().copied().chain([before]));
            }
        }
        self.all(facts)
    }
}
