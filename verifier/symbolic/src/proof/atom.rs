//! The facts about a state that lemmas are made of.

use pant_model::{NodeId, Number, RuleId, Value};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellRef {
    pub rule: RuleId,
    pub args: Vec<Value>,
}

/// A cell counts as its number, as the size of its list, or as 1 if it is true.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quantity {
    Cell(CellRef),
    /// Over all the cells of a rule.
    Total(RuleId),
}

/// Multiples of some quantities, and the number that their sum is compared with. All are whole.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinearConstraint {
    pub summands: Vec<(Quantity, Number)>,
    pub limit: Number,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Is(CellRef, Value),
    Has(CellRef, Value),
    /// A proposition of the specification.
    Holds(NodeId),
    AtMost(LinearConstraint),
    Exactly(LinearConstraint),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AtomLiteral {
    pub atom: Atom,
    pub truth: bool,
}

/// The states in which all its literals hold. A lemma says that there are none.
pub type Cube = Vec<AtomLiteral>;

impl LinearConstraint {
    /// Scales both sides to the smallest whole numbers.
    pub fn new(summands: impl IntoIterator<Item = (Quantity, Number)>, limit: Number) -> Self {
        let summands: Vec<_> =
            summands.into_iter().filter(|(_, factor)| !factor.is_zero()).collect();
        let unit = summands.iter().fold(limit.abs(), |unit, (_, factor)| unit.gcd(factor));
        let scaled = |number: Number| number.divide(&unit).unwrap_or(number);
        let summands = summands.into_iter().map(|(quantity, factor)| (quantity, scaled(factor)));
        Self { summands: summands.collect(), limit: scaled(limit) }
    }
}

impl Atom {
    /// The cube that a lemma must rule out for this to hold.
    pub fn denial(self) -> Cube {
        vec![AtomLiteral { atom: self, truth: false }]
    }
}
