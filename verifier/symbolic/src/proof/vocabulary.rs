//! Chooses the atoms that a proof may use, from the rules that its goals can depend on.

use itertools::Itertools;
use pant_model::{
    Action, Model, Node, Number, Rule, RuleId, RuleSet, Sort, Suspects, Target, Value,
};

use super::atom::{Atom, CellRef, LinearConstraint, Quantity};

/// The most cells of one rule, and the most values of one cell, that get atoms.
const MAX_CELLS: u64 = 1024;
const MAX_VALUES: u64 = 64;
/// The most numbers that are compared with each other, and the most literals they are compared with.
const MAX_PAIRED: usize = 24;
const MAX_THRESHOLDS: usize = 6;

/// How closely a cube describes the numbers in a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// By their order, among themselves and against the specification's literals. That gives few
    /// lemmas, and general ones.
    Order,
    /// By their values and differences too, which never mistakes one state for another.
    Values,
}

#[derive(Default)]
pub struct Vocabulary {
    /// The atoms about cells with few values.
    pub finite: Vec<Atom>,
    /// The cells that hold a number, or a list of unknown length.
    pub numbers: Vec<Quantity>,
    /// The sums and counts that numbers may keep in step with.
    pub aggregates: Vec<Quantity>,
    thresholds: Vec<Number>,
}

impl Vocabulary {
    pub fn new(model: &Model, claim: &Suspects) -> Self {
        let mut vocabulary = Self::default();
        let rules = cone_of_influence(model, claim).into_iter().sorted();
        for rule in rules.filter(|&rule| model.is_free(rule) && !model.pinned.contains_key(&rule)) {
            vocabulary.add(model, rule);
        }
        let literals = model.nodes.iter().filter_map(|node| match node {
            Node::Constant(Value::Number(number)) => Some(number.clone()),
            _ => None,
        });
        let thresholds = [Number::ZERO].into_iter().chain(literals).unique();
        Self { thresholds: thresholds.take(MAX_THRESHOLDS).collect(), ..vocabulary }
    }

    fn add(&mut self, model: &Model, rule: RuleId) {
        let (sorts, Rule { params, result, .. }) = (&model.sorts, &model.rules[rule]);
        let Some(cells) = model.cells_of(rule, MAX_CELLS) else { return };
        let places = cells.into_iter().map(|args| CellRef { rule, args });
        let mut each_with = |values: Vec<Value>, atom: fn(CellRef, Value) -> Atom| {
            self.finite.extend(
                places.clone().cartesian_product(values).map(|(place, it)| atom(place, it)),
            );
        };
        match sorts[*result] {
            Sort::Bool => each_with(vec![Value::Bool(true)], Atom::Is),
            Sort::Set(element) if let Some(members) = sorts.values(element, MAX_VALUES) => {
                each_with(members, Atom::Has);
                self.aggregates.extend(places.map(Quantity::Cell));
            }
            Sort::Int { .. } | Sort::Real | Sort::Set(_) | Sort::Sequence(_) => {
                self.numbers.extend(places.map(Quantity::Cell));
            }
            _ => return each_with(sorts.values(*result, MAX_VALUES).unwrap_or_default(), Atom::Is),
        }
        self.aggregates.extend((!params.is_empty()).then_some(Quantity::Total(rule)));
    }

    pub fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// The atoms that describe a state in which the numbers have these values. Those that make the
    /// best lemmas come last.
    pub fn atoms(&self, precision: Precision, values: &[Number]) -> Vec<Atom> {
        let numbers = self.numbers.iter().zip(values).collect_vec();
        let pairs = numbers.iter().take(MAX_PAIRED).tuple_combinations::<(_, _)>();
        let difference = |a: &Quantity, b: &Quantity| vec![(a.clone(), 1), (b.clone(), -1)];
        let mut forms = Vec::new();
        if precision == Precision::Values {
            forms.extend(
                numbers.iter().map(|&(own, value)| (vec![(own.clone(), 1)], value.clone())),
            );
            forms.extend(pairs.clone().map(|(a, b)| (difference(a.0, b.0), a.1 - b.1)));
        }
        for threshold in self.thresholds.iter().rev() {
            forms
                .extend(self.numbers.iter().map(|own| (vec![(own.clone(), 1)], threshold.clone())));
        }
        forms.extend(pairs.map(|(a, b)| (difference(a.0, b.0), Number::ZERO)));
        let both_ways =
            forms.iter().cartesian_product([1i64, -1]).map(|((summands, limit), sign)| {
                let summands =
                    summands.iter().map(|(own, factor)| (own.clone(), (factor * sign).into()));
                Atom::AtMost(LinearConstraint::new(summands, limit * &sign.into()))
            });
        both_ways.unique().chain(self.finite.iter().cloned()).collect()
    }
}

/// The rules that the goals read, and all that the actions which change those read in turn.
fn cone_of_influence(model: &Model, claim: &Suspects) -> RuleSet {
    let mut nodes =
        claim.standing.iter().map(|&it| model.invariants[it].statement.node).collect_vec();
    for &target in &claim.targets {
        let actions = model.actions.iter().filter(|&(id, _)| match target {
            Target::Breaks(..) => false,
            Target::Deadlock => true,
            Target::Blocked(own) | Target::Fires(own) | Target::Meets(own, _) => own == id,
        });
        nodes.extend(actions.flat_map(|(_, it)| it.pre.iter().chain(&it.post)).map(|it| it.node));
        nodes.extend(target.property().map(|property| model.property(property)));
    }
    let mut found = model.reads(nodes);
    let mut others = model.actions.values().collect_vec();
    while let Some(index) = others.iter().position(|action| !action.changes.is_disjoint(&found)) {
        let Action { pre, post, .. } = others.swap_remove(index);
        found.extend(model.reads(pre.iter().chain(post).map(|statement| statement.node)));
    }
    found
}
