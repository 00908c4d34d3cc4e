//! The arena of hash-consed terms.

use std::ops::{Index, Not};
use std::rc::Rc;
use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexSet;
use itertools::Itertools;
use pant_number::Number;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Interval, Linear, SymbolId, SymbolInfo, SymbolRole, TermKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OpId(u32);
entity_impl!(OpId, "op");

/// An operation or, for a Boolean one, its negation. Equal terms have equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn op(self) -> OpId {
        OpId(self.0 >> 1)
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    pub fn negate_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    pub fn truth(self) -> Option<bool> {
        (self.positive() == Self::TRUE).then_some(self == Self::TRUE)
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        Self::FALSE.negate_if(truth)
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        self.negate_if(true)
    }
}

/// Integers and reals mix freely; an emitter adds the conversions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    True,
    Number(Number),
    Text(Arc<String>),
    Apply(SymbolId, Box<[Term]>),
    And(Box<[Term]>),
    Iff(Term, Term),
    Ite(Term, Term, Term),
    Sum(Linear),
    Multiply(Term, Term),
    Divide { dividend: Term, divisor: Term, euclidean: bool },
    Concat(Term, Term),
    NonPositive(Term),
    Zero(Term),
    SameText(Term, Term),
    Forall(Box<[SymbolId]>, Term),
}

impl Op {
    pub fn is_constant(&self) -> bool {
        matches!(self, Op::True | Op::Number(_) | Op::Text(_))
    }

    pub fn for_each_child(&self, mut visit: impl FnMut(Term)) {
        match *self {
            Op::True | Op::Number(_) | Op::Text(_) => {}
            Op::Apply(_, ref all) | Op::And(ref all) => all.iter().copied().for_each(visit),
            Op::Sum(ref sum) => sum.summands.iter().for_each(|&(term, _)| visit(term)),
            Op::NonPositive(a) | Op::Zero(a) | Op::Forall(_, a) => visit(a),
            Op::Iff(a, b)
            | Op::Multiply(a, b)
            | Op::Divide { dividend: a, divisor: b, .. }
            | Op::Concat(a, b)
            | Op::SameText(a, b) => [a, b].into_iter().for_each(visit),
            Op::Ite(a, b, c) => [a, b, c].into_iter().for_each(visit),
        }
    }
}

bitflags::bitflags! {
    /// What occurs in a term.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u16 {
        /// Any number, even a count of Booleans.
        const ARITHMETIC = 1;
        const INTEGER_SYMBOL = 1 << 1;
        const REAL = 1 << 2;
        const STRING = 1 << 3;
        const FUNCTION = 1 << 4;
        /// A function on anything but Booleans.
        const INFINITE_FUNCTION = 1 << 5;
        const QUANTIFIER = 1 << 6;
        const NONLINEAR = 1 << 7;
        /// A derived symbol that is not pinned down: a solver may find models that do not exist.
        const LOOSE = 1 << 8;
        /// A partial bound variable: the term is not what it stands for.
        const PARTIAL = 1 << 9;
        /// A quantifier over reals with products in it. A solver's reals include the irrational
        /// ones, and there that can change the answer.
        const ALGEBRAIC = 1 << 10;
    }
}

impl Features {
    /// Whether the term can be turned into clauses.
    pub fn is_finite(self) -> bool {
        let infinite = Self::INTEGER_SYMBOL | Self::REAL | Self::STRING;
        !self.intersects(infinite | Self::INFINITE_FUNCTION | Self::QUANTIFIER)
    }
}

struct TermInfo {
    kind: TermKind,
    features: Features,
    range: Interval,
    /// The bound symbols that occur free, in ascending order.
    open: Option<Rc<[SymbolId]>>,
}

pub struct Terms {
    ops: IndexSet<Op, FxBuildHasher>,
    infos: PrimaryMap<OpId, TermInfo>,
    pub symbols: PrimaryMap<SymbolId, SymbolInfo>,
    /// What has been put in place of each bound symbol: where to look for a failing instance.
    pub instances: FxHashMap<SymbolId, Vec<Term>>,
}

impl Default for Terms {
    fn default() -> Self {
        let (ops, instances) = Default::default();
        let mut terms =
            Self { ops, infos: PrimaryMap::new(), symbols: PrimaryMap::new(), instances };
        terms.intern(Op::True);
        terms
    }
}

/// The operation under a term, without its sign.
impl Index<Term> for Terms {
    type Output = Op;

    fn index(&self, term: Term) -> &Op {
        &self.ops[term.op().index()]
    }
}

impl Terms {
    pub fn size(&self) -> usize {
        self.ops.len()
    }

    pub fn kind(&self, term: Term) -> TermKind {
        self.infos[term.op()].kind
    }

    pub fn features(&self, term: Term) -> Features {
        self.infos[term.op()].features
    }

    pub fn range(&self, term: Term) -> Interval {
        self.infos[term.op()].range
    }

    /// The bound symbols that occur free in a term.
    pub fn open(&self, term: Term) -> &[SymbolId] {
        self.infos[term.op()].open.as_deref().unwrap_or_default()
    }

    pub fn text(&mut self, text: Arc<String>) -> Term {
        self.intern(Op::Text(text))
    }

    pub fn apply(&mut self, symbol: SymbolId, args: &[Term]) -> Term {
        self.intern(Op::Apply(symbol, args.into()))
    }

    /// A new symbol without parameters, and the term for it.
    pub fn fresh(&mut self, info: SymbolInfo) -> (SymbolId, Term) {
        let symbol = self.symbols.push(info);
        (symbol, self.apply(symbol, &[]))
    }

    /// A new variable for a quantifier or a [`Lambda`].
    pub fn variable(&mut self, name: &str, kind: TermKind) -> (SymbolId, Term) {
        self.fresh(SymbolInfo::named(name, kind, SymbolRole::Bound { partial: false }))
    }

    /// The value that a symbol has when nothing says otherwise.
    pub fn simplest(&mut self, symbol: SymbolId) -> Term {
        let SymbolInfo { kind, range, true_by_default, .. } = self.symbols[symbol];
        match kind {
            TermKind::Bool => true_by_default.into(),
            TermKind::Int | TermKind::Real => self.number(range.least.unwrap_or(0)),
            TermKind::String => self.text(Arc::default()),
        }
    }

    pub fn concat(&mut self, a: Term, b: Term) -> Term {
        match (&self[a], &self[b]) {
            (Op::Text(a), Op::Text(b)) if a.len() + b.len() < 1 << 20 => {
                self.text(Arc::new(format!("{a}{b}")))
            }
            (Op::Text(empty), _) if empty.is_empty() => b,
            (_, Op::Text(empty)) if empty.is_empty() => a,
            _ => self.intern(Op::Concat(a, b)),
        }
    }

    /// Equality at any kind.
    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        match (self.kind(a), &self[a], &self[b]) {
            _ if a == b => Term::TRUE,
            (TermKind::Bool, ..) => self.iff(a, b),
            (TermKind::Int | TermKind::Real, ..) => self.same_number(a, b),
            (TermKind::String, Op::Text(_), Op::Text(_)) => Term::FALSE,
            (TermKind::String, ..) => self.intern(Op::SameText(a.min(b), a.max(b))),
        }
    }

    pub(crate) fn intern(&mut self, op: Op) -> Term {
        let (index, new) = self.ops.insert_full(op);
        if new {
            self.infos.push(self.describe(&self.ops[index]));
        }
        Term((index as u32) << 1)
    }

    fn describe(&self, op: &Op) -> TermInfo {
        let (mut features, mut open, mut any_real) = (Features::empty(), Vec::new(), false);
        op.for_each_child(|child| {
            features |= self.features(child);
            any_real |= self.kind(child) == TermKind::Real;
            open.extend(self.open(child));
        });
        let numeric = |real| if real { TermKind::Real } else { TermKind::Int };
        let kind = match op {
            Op::Number(number) => numeric(!number.is_integer()),
            Op::Sum(sum) => numeric(any_real || !sum.is_integral()),
            Op::Text(_) | Op::Concat(..) => TermKind::String,
            Op::Ite(_, then, _) if !any_real => self.kind(*then),
            Op::Ite(..) => TermKind::Real,
            Op::Multiply(..) => {
                features |= Features::NONLINEAR;
                numeric(any_real)
            }
            Op::Divide { divisor, euclidean, .. } => {
                features.set(
                    Features::NONLINEAR,
                    features.contains(Features::NONLINEAR) || self.as_number(*divisor).is_none(),
                );
                numeric(!euclidean)
            }
            Op::Apply(symbol, _) => {
                let info = &self.symbols[*symbol];
                features |= symbol_features(info);
                open.extend(matches!(info.role, SymbolRole::Bound { .. }).then_some(symbol));
                info.kind
            }
            Op::Forall(vars, _) => {
                features |= Features::QUANTIFIER;
                features |= vars.iter().map(|&var| partiality(&self.symbols[var])).collect();
                if features.contains(Features::NONLINEAR)
                    && vars.iter().any(|&var| self.symbols[var].kind == TermKind::Real)
                {
                    features |= Features::ALGEBRAIC;
                }
                open.retain(|symbol| !vars.contains(symbol));
                TermKind::Bool
            }
            Op::True
            | Op::And(_)
            | Op::Iff(..)
            | Op::NonPositive(_)
            | Op::Zero(_)
            | Op::SameText(..) => TermKind::Bool,
        };
        let range = if kind == TermKind::Int { self.interval(op) } else { Interval::default() };
        let open = (!open.is_empty()).then(|| open.into_iter().sorted().dedup().collect());
        TermInfo { kind, features: features | kind_features(kind), range, open }
    }
}

fn kind_features(kind: TermKind) -> Features {
    match kind {
        TermKind::Bool => Features::empty(),
        TermKind::Int => Features::ARITHMETIC,
        TermKind::Real => Features::ARITHMETIC | Features::REAL,
        TermKind::String => Features::STRING,
    }
}

fn symbol_features(info: &SymbolInfo) -> Features {
    let mut features = info.params.iter().copied().map(kind_features).collect::<Features>();
    features.set(Features::INFINITE_FUNCTION, !features.is_empty());
    features.set(Features::FUNCTION, !info.params.is_empty());
    features.set(Features::INTEGER_SYMBOL, info.kind == TermKind::Int);
    features.set(Features::LOOSE, info.role == SymbolRole::Derived { exact: false });
    features | partiality(info)
}

fn partiality(info: &SymbolInfo) -> Features {
    if info.role == (SymbolRole::Bound { partial: true }) {
        Features::PARTIAL
    } else {
        Features::empty()
    }
}
