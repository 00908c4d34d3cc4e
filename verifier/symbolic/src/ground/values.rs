//! Conversions between concrete and symbolic values.

use std::rc::Rc;
use std::sync::Arc;

use pant_model::{CoreVarId, Model, Node, Number, Sort, SortId, Value};
use pant_terms::{Assignment, Op, Term, TermKind};
use rustc_hash::FxHashMap;

use super::list::Piece;
use super::sym::Sym;
use super::{Encoding, Grounded, Grounder, MAX_ENUMERATED, MAX_GROUNDING, Unencodable, sym};

/// The greatest character that SMT-LIB strings can hold.
const LAST_CHARACTER: char = '\u{2FFFF}';

pub(super) struct Values {
    enumerations: FxHashMap<SortId, Option<Rc<[Sym]>>>,
    /// Where nothing joins strings, each stands for a number, which solvers handle far better.
    numbering: Option<Numbering>,
}

#[derive(Default)]
struct Numbering {
    numbers: FxHashMap<Arc<String>, Number>,
    texts: FxHashMap<Number, Arc<String>>,
}

impl Numbering {
    fn insert(&mut self, text: Arc<String>, number: Number) {
        self.numbers.insert(text.clone(), number.clone());
        self.texts.insert(number, text);
    }

    fn number(&mut self, text: &Arc<String>) -> Number {
        self.numbers.get(text).cloned().unwrap_or_else(|| {
            let mut number = Number::from(self.texts.len());
            while self.texts.contains_key(&number) {
                number = &number + &Number::ONE;
            }
            self.insert(text.clone(), number.clone());
            number
        })
    }

    fn text(&mut self, number: &Number) -> Arc<String> {
        self.texts.get(number).cloned().unwrap_or_else(|| {
            let mut text = format!("text {number}");
            while self.numbers.contains_key(&text) {
                text.push('\'');
            }
            let text = Arc::new(text);
            self.insert(text.clone(), number.clone());
            text
        })
    }
}

impl Values {
    pub fn new(model: &Model, encoding: Encoding) -> Self {
        let mut numbering = (!encoding.keep_strings).then(Numbering::default);
        for node in model.nodes.iter() {
            match (node, &mut numbering) {
                (Node::Concat(..), _) => numbering = None,
                (Node::Constant(Value::Text(text)), Some(numbering)) => _ = numbering.number(text),
                _ => {}
            }
        }
        Self { enumerations: FxHashMap::default(), numbering }
    }

    pub fn string_kind(&self) -> TermKind {
        if self.numbering.is_some() { TermKind::Int } else { TermKind::String }
    }
}

impl Grounder<'_> {
    /// All values of a sort in ascending order, if there are few enough.
    pub(super) fn enumeration(&mut self, sort: SortId) -> Option<Rc<[Sym]>> {
        if let Some(known) = self.values.enumerations.get(&sort) {
            return known.clone();
        }
        let is_domain = matches!(self.model.sorts[sort], Sort::Domain(_));
        let limit = if is_domain { MAX_GROUNDING as u64 } else { MAX_ENUMERATED };
        let values = self.model.sorts.values(sort, limit);
        let all = values
            .and_then(|all| all.iter().map(|value| self.constant(value, sort).ok()).collect());
        self.values.enumerations.entry(sort).or_insert(all).clone()
    }

    pub(super) fn constant(&mut self, value: &Value, sort: SortId) -> Grounded {
        let parts = self.model.sorts[sort].parts();
        let part = |index: usize| parts.get(index).copied().ok_or(sym::MISSHAPEN);
        Ok(match value {
            Value::Bool(truth) => Sym::Scalar((*truth).into()),
            Value::Number(number) => Sym::Scalar(self.terms.number(number.clone())),
            Value::Text(text) => Sym::Scalar(match &mut self.values.numbering {
                Some(numbering) => self.terms.number(numbering.number(text)),
                None if text.chars().all(|c| c <= LAST_CHARACTER) => self.terms.text(text.clone()),
                None => {
                    return Err(Unencodable::Unsupported(
                        "a string has a character that solvers lack",
                    ));
                }
            }),
            &Value::Element(index) if self.encoding.ground_domains => Sym::Element(index),
            &Value::Element(index) => Sym::Scalar(self.terms.number(i64::from(index))),
            Value::Absent => Sym::Absent,
            Value::Tuple(values) => {
                let values =
                    values.iter().enumerate().map(|(at, value)| self.constant(value, part(at)?));
                Sym::Tuple(values.collect::<Grounded<_>>()?)
            }
            Value::Variant(side, held) => {
                Sym::on_side(parts.len(), *side, self.constant(held, part(*side as usize)?)?)
            }
            Value::List(values) => {
                let pieces = values
                    .iter()
                    .map(|value| Ok(Piece::ground(Term::TRUE, self.constant(value, part(0)?)?)));
                let pieces = pieces.collect::<Grounded<_>>()?;
                self.list_of(sort, pieces)?
            }
        })
    }

    /// The value of `sym` under an assignment; `None` if that needs a solver.
    pub(super) fn decode(
        &mut self,
        sym: &Sym,
        sort: SortId,
        assignment: &mut Assignment,
    ) -> Option<Value> {
        let sorts = &self.model.sorts;
        let parts = sorts[sort].parts();
        let mut first_true = |tests: &mut dyn Iterator<Item = Term>| {
            let truths = tests.map(|test| assignment.evaluate(&mut self.terms, test));
            (0..).zip(truths).find_map(|(index, truth)| (truth == Term::TRUE).then_some(index))
        };
        Some(match sym {
            Sym::Element(index) => Value::Element(*index),
            Sym::Choice(tests) => Value::Element(first_true(&mut tests.iter().copied())?),
            Sym::Absent => Value::Absent,
            Sym::Sum(sides) => {
                let side = first_true(&mut sides.iter().map(|&(taken, _)| taken))?;
                let held =
                    self.decode(&sides[side as usize].1, parts[side as usize], assignment)?;
                Value::Variant(side, held.into())
            }
            Sym::Tuple(values) => {
                let values = values
                    .iter()
                    .zip(parts)
                    .map(|(value, &sort)| self.decode(value, sort, assignment));
                Value::Tuple(values.collect::<Option<_>>()?)
            }
            Sym::List(list) => {
                let mut elements = Vec::new();
                for piece in list.ground_pieces()? {
                    if assignment.evaluate(&mut self.terms, piece.present).truth()? {
                        elements.push(self.decode(&piece.value, parts[0], assignment)?);
                    }
                }
                if sorts.is_sequence(sort) {
                    Value::List(elements.into())
                } else {
                    Value::set(elements)
                }
            }
            Sym::Scalar(term) => {
                let term = assignment.evaluate(&mut self.terms, *term);
                match (&self.terms[term], &sorts[sort]) {
                    (Op::True, _) => Value::Bool(term == Term::TRUE),
                    (Op::Text(text), _) => Value::Text(text.clone()),
                    (Op::Number(n), Sort::String) => {
                        Value::Text(self.values.numbering.as_mut()?.text(n))
                    }
                    (Op::Number(n), Sort::Domain(_)) => {
                        Value::Element(n.to_i64()?.try_into().ok()?)
                    }
                    (Op::Number(n), _) => Value::Number(n.clone()),
                    _ => return None,
                }
            }
        })
    }

    /// The values that the solver's witnesses and the eliminated quantifiers gave a variable.
    pub fn candidates(&mut self, var: CoreVarId, assignment: &mut Assignment) -> Vec<Value> {
        const RECENT: usize = 64;
        let (sort, mut found) = (self.model.nodes.vars[var].sort, Vec::new());
        let syms =
            self.unlisted.get(&var).map_or(&[][..], |all| &all[all.len().saturating_sub(RECENT)..]);
        for sym in Vec::from(syms) {
            let open = sym.terms().into_iter().flat_map(|term| self.terms.open(term).to_vec());
            let count = open.filter_map(|var| self.terms.instances.get(&var)).map(Vec::len).max();
            // A list of one element may matter whatever that element is.
            let least = usize::from(matches!(sym, Sym::List(_)));
            for index in 0..count.unwrap_or(least).min(RECENT) {
                let instance = sym.map(&mut |term| self.terms.close(term, index));
                found.extend(self.decode(&instance, sort, assignment));
            }
        }
        Value::set(found).parts().to_vec()
    }
}
