//! A lemma as a proposition of the core language, arranged as a person would write it.

use itertools::Itertools;
use pant_model::{
    Arithmetic, Comparison, CoreBinder, CoreVarId, Fold, Model, Node, NodeId, Nodes, Number,
    RuleId, Sort, SortId, Sorts, Value,
};

use super::atom::{Atom, AtomLiteral, CellRef, Cube, LinearConstraint, Quantity};
use super::symmetry::{self, Element};

/// That no state is in the cube, however its elements are renamed. `nodes` and `sorts` extend the
/// model's own.
pub fn excluding(model: &Model, nodes: &mut Nodes, sorts: &mut Sorts, cube: &Cube) -> NodeId {
    let taken = model.rules.values().map(|rule| rule.name.clone()).collect();
    let mut this = LemmaBuilder { model, nodes, sorts, vars: Vec::new(), taken };
    let (mut binders, mut filters) = (Vec::new(), Vec::new());
    for element @ (domain, _) in symmetry::elements(model, cube) {
        let sort = this.sorts.intern(Sort::Domain(domain));
        let var = this.declare(sort);
        let earlier = this.vars.iter().filter(|((own, _), _)| *own == domain);
        let pinned = 0..symmetry::interchangeable(model, domain).start;
        let others = pinned.chain(earlier.map(|&((_, index), _)| index)).collect_vec();
        this.vars.push((element, var));
        for other in others {
            let [a, b] = [other, element.1].map(|index| this.value(&Value::Element(index), sort));
            filters.push(CoreBinder::Filter(this.nodes.compare(Comparison::NotEqual, a, b)));
        }
        binders.push(CoreBinder::Over(var));
    }
    let body = this.clause(cube);
    this.nodes.all([binders, filters].concat(), body)
}

struct LemmaBuilder<'a> {
    model: &'a Model,
    nodes: &'a mut Nodes,
    sorts: &'a mut Sorts,
    /// The variable for each element that the lemma holds for any renaming of.
    vars: Vec<(Element, CoreVarId)>,
    taken: Vec<String>,
}

impl LemmaBuilder<'_> {
    /// A variable that is named after its type.
    fn declare(&mut self, sort: SortId) -> CoreVarId {
        let ty = self.sorts.text(sort);
        let initial =
            ty.chars().find(char::is_ascii_alphabetic).unwrap_or('x').to_ascii_lowercase();
        let mut names =
            [initial.to_string()].into_iter().chain((2..).map(|n| format!("{initial}{n}")));
        let name = names.find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.push(name.clone());
        self.nodes.new_var(&name, sort)
    }

    /// What the cube has true becomes the antecedent, and the rest is denied after the arrow.
    fn clause(&mut self, cube: &Cube) -> NodeId {
        let mut cube = with_equations(cube);
        let is_condition = |it: &AtomLiteral| it.truth && !matches!(it.atom, Atom::AtMost(_));
        cube.sort_by_key(|literal| !is_condition(literal));
        let split =
            cube.iter().filter(|it| is_condition(it)).count().min(cube.len().saturating_sub(1));
        let conditions = cube[..split].iter().map(|it| self.atom(&it.atom, it.truth)).collect_vec();
        let options = cube[split..].iter().map(|it| self.atom(&it.atom, !it.truth)).collect();
        let options = self.nodes.or(options);
        if conditions.is_empty() {
            return options;
        }
        let conditions = self.nodes.and(conditions);
        self.nodes.proposition(Node::Implies(conditions, options))
    }

    fn atom(&mut self, atom: &Atom, truth: bool) -> NodeId {
        let equality = if truth { Comparison::Equal } else { Comparison::NotEqual };
        let node = match atom {
            Atom::Is(place, Value::Bool(true)) => self.cell(place),
            Atom::Is(place, value) => {
                let (cell, value) =
                    (self.cell(place), self.value(value, self.model.rules[place.rule].result));
                return self.nodes.compare(equality, cell, value);
            }
            Atom::Has(place, member) => {
                let sort = self.sorts.element(self.model.rules[place.rule].result);
                let (member, cell) = (self.value(member, sort), self.cell(place));
                self.nodes.compare(Comparison::In, member, cell)
            }
            &Atom::Holds(node) => node,
            Atom::AtMost(sum) if truth => return self.compare(sum, Comparison::LessEqual),
            Atom::AtMost(sum) => return self.compare(sum, Comparison::Greater),
            Atom::Exactly(sum) => return self.compare(sum, equality),
        };
        if truth { node } else { self.nodes.not(node) }
    }

    /// Each summand goes to the side on which it is positive, with a quantity on the left.
    fn compare(&mut self, constraint: &LinearConstraint, relation: Comparison) -> NodeId {
        let (LinearConstraint { summands, limit }, mut sides) = (constraint, [vec![], vec![]]);
        for (quantity, factor) in summands {
            let mut own = self.quantity(quantity);
            if factor.abs() != Number::ONE {
                let factor = self.number(factor.abs());
                own = self.combine(factor, Arithmetic::Multiply, own);
            }
            sides[usize::from(factor.is_negative())].push(own);
        }
        let [positive, negative] = sides;
        let (left, right, limit, relation) = match relation {
            _ if !positive.is_empty() => (positive, negative, limit.clone(), relation),
            Comparison::LessEqual => (negative, positive, -limit, Comparison::GreaterEqual),
            Comparison::Greater => (negative, positive, -limit, Comparison::Less),
            _ => (negative, positive, -limit, relation),
        };
        let (left, right) = (self.sum(left, Number::ZERO), self.sum(right, limit));
        self.nodes.compare(relation, left, right)
    }

    fn sum(&mut self, summands: Vec<NodeId>, constant: Number) -> NodeId {
        match summands.into_iter().reduce(|a, b| self.combine(a, Arithmetic::Add, b)) {
            None => self.number(constant),
            Some(sum) if constant.is_zero() => sum,
            Some(sum) => {
                let op =
                    if constant.is_negative() { Arithmetic::Subtract } else { Arithmetic::Add };
                let size = self.number(constant.abs());
                self.combine(sum, op, size)
            }
        }
    }

    fn quantity(&mut self, quantity: &Quantity) -> NodeId {
        let rule = match quantity {
            Quantity::Cell(place) => {
                let cell = self.cell(place);
                return self.measure(cell);
            }
            Quantity::Total(rule) => *rule,
        };
        let vars = self.model.param_sorts(rule).map(|sort| self.declare(sort)).collect_vec();
        self.taken.truncate(self.taken.len() - vars.len());
        let args = vars.iter().map(|&var| self.nodes.var(var)).collect();
        let cell = self.apply(rule, args);
        let mut binders = vars.into_iter().map(CoreBinder::Over).collect_vec();
        let body = if self.model.rules[rule].result == SortId::BOOL {
            binders.push(CoreBinder::Filter(cell));
            self.number(Number::ONE)
        } else {
            self.measure(cell)
        };
        let sort = self.number_sort(body);
        self.nodes.add(Node::Fold { kind: Fold::Sum, binders: binders.into(), body }, sort)
    }

    /// A number as it is, and a list by its size.
    fn measure(&mut self, node: NodeId) -> NodeId {
        match self.sorts[self.nodes.sort(node)] {
            Sort::Int { .. } | Sort::Real => node,
            _ => self.nodes.add(Node::Count(node), SortId::INT),
        }
    }

    fn cell(&mut self, CellRef { rule, args }: &CellRef) -> NodeId {
        let args = args.iter().zip(self.model.param_sorts(*rule));
        let args = args.map(|(arg, sort)| self.value(arg, sort)).collect();
        self.apply(*rule, args)
    }

    fn apply(&mut self, rule: RuleId, args: Box<[NodeId]>) -> NodeId {
        self.nodes.add(Node::Apply { rule, next: false, args }, self.model.rules[rule].result)
    }

    fn value(&mut self, value: &Value, sort: SortId) -> NodeId {
        let model = self.model;
        let node = match (value, &self.sorts[sort].clone()) {
            (&Value::Element(index), &Sort::Domain(domain)) => {
                let pinned = model
                    .pinned
                    .iter()
                    .find(|&(&rule, &own)| own == index && model.constant_of(rule) == Some(domain));
                match (self.vars.iter().find(|(element, _)| *element == (domain, index)), pinned) {
                    (Some(&(_, var)), _) => return self.nodes.var(var),
                    (None, Some((&rule, _))) => return self.apply(rule, Box::default()),
                    (None, None) => Node::Constant(value.clone()),
                }
            }
            (Value::Bool(truth), _) => return self.nodes.truth(*truth),
            (Value::Tuple(values), Sort::Tuple(sorts)) => Node::Tuple(
                values.iter().zip(sorts).map(|(it, &sort)| self.value(it, sort)).collect(),
            ),
            (&Value::Variant(side, ref held), Sort::Sum(sides)) => {
                Node::Inject(side, self.value(held, sides[side as usize]))
            }
            (Value::List(members), &Sort::Set(element)) => {
                let values = members.iter().map(|member| self.value(member, element)).collect();
                Node::Union { values, sets: Box::default() }
            }
            _ => Node::Constant(value.clone()),
        };
        self.nodes.add(node, sort)
    }

    fn number(&mut self, number: Number) -> NodeId {
        self.nodes.add(Node::Constant(Value::Number(number)), SortId::INT)
    }

    fn number_sort(&self, node: NodeId) -> SortId {
        self.sorts.unranged(self.nodes.sort(node))
    }

    fn combine(&mut self, a: NodeId, op: Arithmetic, b: NodeId) -> NodeId {
        let sort = self.number_sort(a).max(self.number_sort(b));
        self.nodes.add(Node::Arithmetic(op, a, b), sort)
    }
}

/// Puts `a = b` in place of `a <= b` and `b <= a`.
fn with_equations(cube: &Cube) -> Cube {
    let mut merged = Cube::new();
    for literal in cube {
        if let AtomLiteral { atom: Atom::AtMost(sum), truth: true } = literal {
            let summands =
                sum.summands.iter().map(|(quantity, factor)| (quantity.clone(), -factor));
            let opposite = LinearConstraint::new(summands, -&sum.limit);
            let twin = AtomLiteral { atom: Atom::AtMost(opposite.clone()), truth: true };
            if let Some(twin) = merged.iter_mut().find(|other| **other == twin) {
                twin.atom = Atom::Exactly(opposite);
                continue;
            }
        }
        merged.push(literal.clone());
    }
    merged
}
