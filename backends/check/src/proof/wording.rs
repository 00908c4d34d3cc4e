//! A lemma as a proposition: the node that is confirmed, and beside it the text that says the same.

use itertools::Itertools;
use pant_ir::{Program, print};
use pant_model::{Comparison, *};

use super::atom::{Atom, AtomLiteral, CellRef, Cube, LinearConstraint, Quantity};
use super::symmetry::{self, Element};

/// The text is absent where the language cannot say it.
type Phrase = (NodeId, Option<String>);

pub struct Wording<'a> {
    program: &'a Program,
    model: &'a Model,
    variant: &'a mut Model,
    /// The variable for each element that the lemma holds for any renaming of.
    vars: Vec<(Element, VarId)>,
    taken: Vec<String>,
}

impl<'a> Wording<'a> {
    /// The node is added to `variant`, which is a copy of `model`.
    pub fn lemma(
        program: &'a Program,
        model: &'a Model,
        variant: &'a mut Model,
        cube: &Cube,
    ) -> Phrase {
        let taken = model.rules.values().map(|rule| rule.name.clone()).collect();
        let mut this = Self { program, model, variant, vars: Vec::new(), taken };
        let (mut binders, mut texts, mut filters) = (Vec::new(), Vec::new(), Vec::new());
        for element @ (domain, _) in symmetry::elements(model, cube) {
            let sort = this.variant.sorts.intern(Sort::Domain(domain));
            let (var, text) = this.declare(sort);
            let pinned =
                (0..symmetry::interchangeable(model, domain).start).map(|index| (domain, index));
            let others =
                pinned.chain(this.vars.iter().map(|&(other, _)| other)).filter(|it| it.0 == domain);
            let others = others.collect_vec();
            this.vars.push((element, var));
            for (_, other) in others {
                let [a, b] =
                    [other, element.1].map(|index| this.value(&Value::Element(index), sort));
                filters.push(this.relate(a, Comparison::NotEqual, b));
            }
            binders.push(Binder::Over(var));
            texts.push(Some(text));
        }
        binders.extend(filters.iter().map(|&(node, _)| Binder::Filter(node)));
        texts.extend(filters.into_iter().map(|(_, text)| text));
        let (body, text) = this.clause(cube);
        let node = this.variant.nodes.all(binders, body);
        if texts.is_empty() {
            return (node, text);
        }
        (
            node,
            joined(texts, ", ").zip(text).map(|(binders, body)| format!("all {binders} | {body}")),
        )
    }

    /// A variable that is named after its type, and the text that binds it.
    fn declare(&mut self, sort: SortId) -> (VarId, String) {
        let ty = self.model.sorts.text(sort);
        let initial =
            ty.chars().find(char::is_ascii_alphabetic).unwrap_or('x').to_ascii_lowercase();
        let mut names =
            [initial.to_string()].into_iter().chain((2..).map(|n| format!("{initial}{n}")));
        let name = names.find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.push(name.clone());
        (self.variant.nodes.new_var(&name, sort), format!("{name}: {ty}"))
    }

    /// What the cube has true becomes the antecedent, and the rest is denied after the arrow.
    fn clause(&mut self, cube: &Cube) -> Phrase {
        let mut cube = with_equations(cube);
        let is_condition = |it: &AtomLiteral| it.truth && !matches!(it.atom, Atom::AtMost(_));
        cube.sort_by_key(|literal| !is_condition(literal));
        let split =
            cube.iter().filter(|it| is_condition(it)).count().min(cube.len().saturating_sub(1));
        let is_alone = cube.len() == 1;
        let mut side = |literals: &[AtomLiteral], denied: bool| -> (Vec<_>, Vec<_>) {
            let phrases =
                literals.iter().map(|it| self.atom(&it.atom, it.truth != denied, is_alone));
            // `a <= b` denied and `b < a` affirmed read the same.
            phrases.unique_by(|(node, text)| text.clone().ok_or(*node)).unzip()
        };
        let ((conditions, if_texts), (options, then_texts)) =
            (side(&cube[..split], false), side(&cube[split..], true));
        let (nodes, consequent) = (&mut self.variant.nodes, joined(then_texts, " or "));
        let options = nodes.or(options);
        if conditions.is_empty() {
            return (options, consequent.filter(|text| !text.is_empty()));
        }
        let conditions = nodes.and(conditions);
        let text = joined(if_texts, " and ").zip(consequent).map(|(a, b)| format!("{a} -> {b}"));
        (nodes.proposition(Node::Implies(conditions, options)), text)
    }

    fn atom(&mut self, atom: &Atom, truth: bool, is_alone: bool) -> Phrase {
        let equality = if truth { Comparison::Equal } else { Comparison::NotEqual };
        let (node, text) = match atom {
            Atom::Is(place, Value::Bool(true)) => self.cell(place),
            Atom::Is(place, value) => {
                let (cell, value) =
                    (self.cell(place), self.value(value, self.model.rules[place.rule].result));
                return self.relate(cell, equality, value);
            }
            Atom::Has(place, member) => {
                let sort = self.model.sorts.element(self.model.rules[place.rule].result);
                let (member, cell) = (self.value(member, sort), self.cell(place));
                let (node, text) = self.relate(member, Comparison::In, cell);
                (node, text.map(|text| if truth { text } else { format!("({text})") }))
            }
            &Atom::Holds(node) => {
                let expr = self.model.nodes.origin(node).filter(|_| is_alone && truth);
                // In a conjunct of a larger statement, that statement's guards would be missing.
                let is_plain = self.model.reads([node]).into_iter().all(|rule| self.can_name(rule));
                (node, expr.filter(|_| is_plain).map(|expr| print::source(self.program, expr)))
            }
            Atom::AtMost(sum) => {
                return self
                    .compare(sum, if truth { Comparison::LessEqual } else { Comparison::Greater });
            }
            Atom::Exactly(sum) => return self.compare(sum, equality),
        };
        if truth {
            (node, text)
        } else {
            (self.variant.nodes.not(node), text.map(|text| format!("~{text}")))
        }
    }

    /// Each summand goes to the side on which it is positive, with a quantity on the left.
    fn compare(
        &mut self,
        LinearConstraint { summands, limit }: &LinearConstraint,
        relation: Comparison,
    ) -> Phrase {
        let mut sides = [Vec::new(), Vec::new()];
        for (quantity, factor) in summands {
            let mut own = self.quantity(quantity);
            if factor.abs() != Number::ONE {
                let factor = self.number(factor.abs());
                own = self.combine(factor, Arithmetic::Multiply, own);
            }
            sides[usize::from(factor.is_negative())].push(own);
        }
        let is_flipped = sides[0].is_empty();
        let (constant, side) = if is_flipped { (-limit, 0) } else { (limit.clone(), 1) };
        let (mut constant, mut phrases) = (Some(constant), Vec::new());
        for (index, summands) in sides.into_iter().enumerate() {
            let sum = summands.into_iter().reduce(|a, b| self.combine(a, Arithmetic::Add, b));
            phrases.push(match (sum, constant.take_if(|_| index == side)) {
                (Some(sum), Some(constant)) if !constant.is_zero() => {
                    let op =
                        if constant.is_negative() { Arithmetic::Subtract } else { Arithmetic::Add };
                    let size = self.number(constant.abs());
                    self.combine(sum, op, size)
                }
                (Some(sum), _) => sum,
                (None, constant) => self.number(constant.unwrap_or(Number::ZERO)),
            });
        }
        let (left, right) = phrases.into_iter().collect_tuple().expect("there are two sides");
        match relation {
            _ if !is_flipped => self.relate(left, relation, right),
            Comparison::LessEqual => self.relate(right, Comparison::GreaterEqual, left),
            Comparison::Greater => self.relate(right, Comparison::Less, left),
            _ => self.relate(right, relation, left),
        }
    }

    fn quantity(&mut self, quantity: &Quantity) -> Phrase {
        let rule = match quantity {
            Quantity::Cell(place) => {
                let cell = self.cell(place);
                return self.measure(cell);
            }
            Quantity::Total(rule) => *rule,
        };
        let (vars, texts): (Vec<_>, Vec<_>) =
            self.model.param_sorts(rule).map(|sort| self.declare(sort)).unzip();
        self.taken.truncate(self.taken.len() - vars.len());
        let args = vars.iter().map(|&var| self.var(var)).collect();
        let cell = self.apply(rule, args);
        let mut binders = vars.into_iter().map(Binder::Over).collect_vec();
        let (body, text) = if self.model.rules[rule].result == SortId::BOOL {
            binders.push(Binder::Filter(cell.0));
            (self.number(Number::ONE).0, cell.1.map(|test| format!(", {test} | 1")))
        } else {
            let (body, text) = self.measure(cell);
            (body, text.map(|body| format!(" | {body}")))
        };
        let sort = self.number_sort(body);
        let node = self
            .variant
            .nodes
            .add(Node::Fold { kind: Fold::Sum, binders: binders.into(), body }, sort);
        (node, text.map(|rest| format!("(+ over each {}{rest})", texts.join(", "))))
    }

    fn measure(&mut self, (node, text): Phrase) -> Phrase {
        if let Sort::Int { .. } | Sort::Real = self.variant.sorts[self.variant.nodes.sort(node)] {
            return (node, text);
        }
        (
            self.variant.nodes.add(Node::Count(node), SortId::INT),
            text.map(|list| format!("#({list})")),
        )
    }

    fn cell(&mut self, CellRef { rule, args }: &CellRef) -> Phrase {
        let args = args
            .iter()
            .zip(self.model.param_sorts(*rule))
            .map(|(arg, sort)| self.value(arg, sort))
            .collect();
        self.apply(*rule, args)
    }

    fn apply(&mut self, rule: RuleId, args: Vec<Phrase>) -> Phrase {
        let (args, mut words): (Vec<_>, Vec<_>) = args.into_iter().unzip();
        let Rule { name, result, .. } = &self.model.rules[rule];
        words.insert(0, self.can_name(rule).then(|| name.clone()));
        (
            self.variant.nodes.add(Node::Apply { rule, next: false, args: args.into() }, *result),
            joined(words, " "),
        )
    }

    /// Applying a guarded rule in a proposition would bring its guard, and so say less.
    fn can_name(&self, rule: RuleId) -> bool {
        let own = &self.model.rules[rule];
        let mut alike = self
            .model
            .rules
            .values()
            .filter(|it| it.name == own.name && it.params.len() == own.params.len());
        own.decl.is_none_or(|decl| self.program[decl].guards().next().is_none())
            && alike.nth(1).is_none()
    }

    fn var(&mut self, var: VarId) -> Phrase {
        (self.variant.nodes.var(var), Some(self.variant.nodes.vars[var].name.clone()))
    }

    fn value(&mut self, value: &Value, sort: SortId) -> Phrase {
        let model = self.model;
        let node = match (value, &self.variant.sorts[sort].clone()) {
            (&Value::Element(index), &Sort::Domain(domain)) => {
                let pinned = model
                    .pinned
                    .iter()
                    .find(|&(&rule, &own)| own == index && model.constant_of(rule) == Some(domain));
                match (self.vars.iter().find(|(element, _)| *element == (domain, index)), pinned) {
                    (Some(&(_, var)), _) => return self.var(var),
                    (None, Some((&rule, _))) => return self.apply(rule, Vec::new()),
                    (None, None) => Node::Constant(value.clone()),
                }
            }
            (Value::Bool(truth), _) => {
                return (self.variant.nodes.truth(*truth), Some(truth.to_string()));
            }
            (Value::Tuple(values), Sort::Tuple(sorts)) => {
                let (parts, texts): (Vec<_>, Vec<_>) =
                    values.iter().zip(sorts).map(|(it, &sort)| self.value(it, sort)).unzip();
                let node = self.variant.nodes.add(Node::Tuple(parts.into()), sort);
                return (node, joined(texts, ", ").map(|parts| format!("({parts})")));
            }
            (&Value::Variant(side, ref held), Sort::Sum(sides)) => {
                Node::Inject(side, self.value(held, sides[side as usize]).0)
            }
            (Value::List(members), &Sort::Set(element)) => {
                let values = members.iter().map(|member| self.value(member, element).0).collect();
                Node::Union { values, sets: Box::default() }
            }
            _ => Node::Constant(value.clone()),
        };
        (self.variant.nodes.add(node, sort), None)
    }

    fn number(&mut self, number: Number) -> Phrase {
        let text = number.to_string();
        (self.variant.nodes.add(Node::Constant(Value::Number(number)), SortId::INT), Some(text))
    }

    fn number_sort(&self, node: NodeId) -> SortId {
        self.variant.sorts.unranged(self.variant.nodes.sort(node))
    }

    fn combine(&mut self, a: Phrase, op: Arithmetic, b: Phrase) -> Phrase {
        let sign = match op {
            Arithmetic::Add => " + ",
            Arithmetic::Subtract => " - ",
            Arithmetic::Multiply => " * ",
        };
        let sort = self.number_sort(a.0).max(self.number_sort(b.0));
        (self.variant.nodes.add(Node::Arithmetic(op, a.0, b.0), sort), joined(vec![a.1, b.1], sign))
    }

    fn relate(&mut self, a: Phrase, relation: Comparison, b: Phrase) -> Phrase {
        (
            self.variant.nodes.compare(relation, a.0, b.0),
            joined(vec![a.1, b.1], pant_trace::operator(relation)),
        )
    }
}

fn joined(texts: Vec<Option<String>>, separator: &str) -> Option<String> {
    Some(texts.into_iter().collect::<Option<Vec<_>>>()?.join(separator))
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
