//! Turns comparisons of counts, and other numbers that are built from Booleans, into circuits.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{Op, Term, Terms};

/// The most values that one number may take.
const MAX_CASES: usize = 512;
/// The most gates that one comparison may need.
const MAX_GATES: usize = 200_000;

/// Each value of a number, with the condition under which it has it.
type Cases = Rc<[(i64, Term)]>;

#[derive(Default)]
pub struct CircuitBuilder {
    cases: FxHashMap<Term, Option<Cases>>,
}

impl CircuitBuilder {
    /// A Boolean combination of the tests inside `atom`, or `None` if that would be too large.
    pub fn circuit(&mut self, terms: &mut Terms, atom: Term) -> Option<Term> {
        let (Op::NonPositive(sum) | Op::Zero(sum)) = terms[atom] else { return None };
        let sum = terms.linear(sum);
        let summands =
            sum.summands.iter().map(|(term, factor)| self.scaled(terms, *term, factor.to_i64()?));
        let summands: Vec<_> = summands.collect::<Option<_>>()?;
        let mut spans = vec![(0i128, 0i128); summands.len() + 1];
        for (index, cases) in summands.iter().enumerate().rev() {
            let values = cases.iter().map(|&(value, _)| i128::from(value));
            let (least, most) = spans[index + 1];
            spans[index] = (least + values.clone().min()?, most + values.max()?);
        }
        let mut diagram = Diagram { summands, spans, gates: FxHashMap::default() };
        let limit = -i128::from(sum.constant.to_i64()?);
        let mut circuit = diagram.at_most(terms, 0, limit)?;
        if let Op::Zero(_) = terms[atom] {
            let below = diagram.at_most(terms, 0, limit - 1)?;
            circuit = terms.and(circuit, !below);
        }
        Some(circuit.negate_if(atom.is_negated()))
    }

    fn scaled(&mut self, terms: &mut Terms, term: Term, factor: i64) -> Option<Cases> {
        let cases = self.cases(terms, term)?;
        cases.iter().map(|&(value, when)| Some((value.checked_mul(factor)?, when))).collect()
    }

    fn cases(&mut self, terms: &mut Terms, term: Term) -> Option<Cases> {
        if let Some(known) = self.cases.get(&term) {
            return known.clone();
        }
        let cases = self.compute(terms, term);
        self.cases.insert(term, cases.clone());
        cases
    }

    fn compute(&mut self, terms: &mut Terms, term: Term) -> Option<Cases> {
        let constant = |value: i64| Cases::from([(value, Term::TRUE)]);
        match terms[term].clone() {
            Op::Number(number) => number.to_i64().map(constant),
            Op::Ite(test, then, otherwise) => {
                let mut all = Vec::new();
                for (branch, taken) in [(then, test), (otherwise, !test)] {
                    let cases = self.cases(terms, branch)?;
                    all.extend(cases.iter().map(|&(value, when)| (value, terms.and(taken, when))));
                }
                merge(terms, all)
            }
            Op::Sum(sum) => sum.summands.iter().try_fold(
                constant(sum.constant.to_i64()?),
                |total, (term, factor)| {
                    let summand = self.scaled(terms, *term, factor.to_i64()?)?;
                    combine(terms, &total, &summand, i64::checked_add)
                },
            ),
            Op::Multiply(a, b) => {
                let (a, b) = (self.cases(terms, a)?, self.cases(terms, b)?);
                combine(terms, &a, &b, i64::checked_mul)
            }
            Op::Divide { dividend, divisor, euclidean: true } => {
                let (a, b) = (self.cases(terms, dividend)?, self.cases(terms, divisor)?);
                combine(
                    terms,
                    &a,
                    &b,
                    |a, b| if b == 0 { Some(a) } else { a.checked_div_euclid(b) },
                )
            }
            _ => None,
        }
    }
}

fn combine(
    terms: &mut Terms,
    a: &Cases,
    b: &Cases,
    op: fn(i64, i64) -> Option<i64>,
) -> Option<Cases> {
    let pairs = itertools::iproduct!(a.iter(), b.iter());
    let all =
        pairs.map(|(&(a, when_a), &(b, when_b))| Some((op(a, b)?, terms.and(when_a, when_b))));
    let all = all.collect::<Option<_>>()?;
    merge(terms, all)
}

fn merge(terms: &mut Terms, all: Vec<(i64, Term)>) -> Option<Cases> {
    let mut by_value: BTreeMap<i64, Vec<Term>> = BTreeMap::new();
    for (value, when) in all.into_iter().filter(|&(_, when)| when != Term::FALSE) {
        by_value.entry(value).or_default().push(when);
    }
    (by_value.len() <= MAX_CASES)
        .then(|| by_value.into_iter().map(|(value, whens)| (value, terms.any(whens))).collect())
}

/// A decision diagram for bounds on a sum.
struct Diagram {
    summands: Vec<Cases>,
    /// The least and greatest sum of the summands from each index on.
    spans: Vec<(i128, i128)>,
    gates: FxHashMap<(usize, i128), Term>,
}

impl Diagram {
    fn at_most(&mut self, terms: &mut Terms, from: usize, limit: i128) -> Option<Term> {
        let (least, most) = self.spans[from];
        if !(least..most).contains(&limit) {
            return Some((most <= limit).into());
        }
        if let Some(&gate) = self.gates.get(&(from, limit)) {
            return Some(gate);
        }
        let cases = self.summands[from].clone();
        let rests = cases
            .iter()
            .map(|&(value, _)| self.at_most(terms, from + 1, limit - i128::from(value)));
        let rests: Vec<_> = rests.collect::<Option<_>>()?;
        let gate = match rests[..] {
            [first, second] => terms.ite(cases[0].1, first, second),
            _ => {
                let options: Vec<_> =
                    cases.iter().zip(rests).map(|(case, rest)| terms.and(case.1, rest)).collect();
                terms.any(options)
            }
        };
        self.gates.insert((from, limit), gate);
        (self.gates.len() <= MAX_GATES).then_some(gate)
    }
}
