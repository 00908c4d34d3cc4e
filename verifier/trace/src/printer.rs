//! Writes core expressions as a specification would.

use itertools::Itertools;
use pant_ir::{Expr, Program, print};
use pant_model::{Arithmetic, Comparison, CoreBinder, Fold, Node, NodeId, SortId, Value};

use crate::Namer;

/// How tightly a piece of text binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tightness {
    Quantifier,
    Iff,
    Implies,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Application,
    Atom,
}

pub(crate) struct Printed {
    pub text: String,
    pub tightness: Tightness,
}

impl Printed {
    pub fn new(text: String, tightness: Tightness) -> Self {
        Self { text, tightness }
    }

    /// The text, in a place that takes only `least` or tighter.
    pub fn within(self, least: Tightness) -> String {
        if self.tightness < least { format!("({})", self.text) } else { self.text }
    }

    /// Operands with an associative operator between them; `None` if there are none.
    pub fn joined(mut parts: Vec<Self>, sign: &str, tightness: Tightness) -> Option<Self> {
        if parts.len() <= 1 {
            return parts.pop();
        }
        Some(Self::new(parts.into_iter().map(|it| it.within(tightness)).join(sign), tightness))
    }
}

pub fn operator(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => " = ",
        Comparison::Iff => " <-> ",
        Comparison::NotEqual => " ~= ",
        Comparison::Less => " < ",
        Comparison::LessEqual => " <= ",
        Comparison::Greater => " > ",
        Comparison::GreaterEqual => " >= ",
        Comparison::In => " in ",
        Comparison::Subset => " subset ",
    }
}

#[derive(Clone, Copy)]
pub struct NodePrinter<'a> {
    pub program: &'a Program,
    pub namer: &'a Namer<'a>,
}

impl NodePrinter<'_> {
    /// A node as it was written or, if the model made it, as it could be. `None` where the
    /// language cannot say it.
    pub fn text(self, node: NodeId) -> Option<String> {
        Some(self.written(node)?.text)
    }

    pub(crate) fn written(self, node: NodeId) -> Option<Printed> {
        self.source(node).or_else(|| self.compose(node, &mut |part| self.written(part)))
    }

    pub(crate) fn source(self, node: NodeId) -> Option<Printed> {
        let expr = self.namer.model.nodes.origin(node)?;
        let text = print::source(self.program, expr);
        let tightness = match &self.program[expr] {
            Expr::Apply { .. } => Tightness::Application,
            Expr::Unary(..) => Tightness::Product,
            Expr::Binary(..) => {
                let blank = &mut |_| Some(Printed::new(String::new(), Tightness::Atom));
                self.compose(node, blank).map_or(Tightness::Quantifier, |it| it.tightness)
            }
            _ if print::source_operand(self.program, expr) == text => Tightness::Atom,
            _ => Tightness::Quantifier,
        };
        Some(Printed::new(text, tightness))
    }

    pub(crate) fn value(self, value: &Value, sort: SortId) -> Printed {
        let text = self.namer.value(value, sort);
        let is_compound = text.contains(['-', '/']) && value.as_number().is_some();
        Printed::new(text, if is_compound { Tightness::Product } else { Tightness::Atom })
    }

    /// A node's own syntax, around whatever `part` gives for the nodes directly under it.
    pub(crate) fn compose(
        self,
        node: NodeId,
        part: &mut dyn FnMut(NodeId) -> Option<Printed>,
    ) -> Option<Printed> {
        use Tightness::{And, Application, Atom, Iff, Implies, Or, Product, Quantifier, Sum};
        let model = self.namer.model;
        let mut each = |nodes: &[NodeId], least| -> Option<Vec<String>> {
            nodes.iter().map(|&node| Some(part(node)?.within(least))).collect()
        };
        let mut infix = |a, sign: &str, b, [own, left, right]: [Tightness; 3]| {
            let sides = [each(&[a], left)?, each(&[b], right)?];
            Some((sides.concat().join(sign), own))
        };
        let (text, tightness) = match model.nodes[node] {
            Node::Constant(ref value) => return Some(self.value(value, model.nodes.sort(node))),
            Node::Var(var) => (model.nodes.vars[var].name.clone(), Atom),
            Node::Apply { rule, next, ref args } => {
                let head = self.namer.cell(rule, next, &[]);
                let text = [head].into_iter().chain(each(args, Atom)?).join(" ");
                (text, if args.is_empty() { Atom } else { Application })
            }
            Node::And(ref parts) => (each(parts, And)?.join(" and "), And),
            Node::Or(ref parts) => (each(parts, Or)?.join(" or "), Or),
            Node::Implies(a, b) => infix(a, " -> ", b, [Implies, Or, Implies])?,
            Node::Compare(Comparison::Iff, a, b) => infix(a, " <-> ", b, [Iff, Or, Or])?,
            Node::Compare(op, a, b) => {
                infix(a, operator(op), b, [Tightness::Comparison, Sum, Sum])?
            }
            Node::Arithmetic(Arithmetic::Add, a, b) | Node::Concat(a, b) => {
                infix(a, " + ", b, [Sum, Sum, Product])?
            }
            Node::Arithmetic(Arithmetic::Subtract, a, b) => {
                infix(a, " - ", b, [Sum, Sum, Product])?
            }
            Node::Arithmetic(Arithmetic::Multiply, a, b) => {
                infix(a, " * ", b, [Product, Product, Application])?
            }
            Node::Divide { dividend, divisor, .. } => {
                infix(dividend, " / ", divisor, [Product, Product, Application])?
            }
            Node::Not(a) => (format!("~{}", part(a)?.within(Application)), Product),
            Node::Count(a) => (format!("#{}", part(a)?.within(Application)), Product),
            Node::Tuple(ref parts) => (format!("({})", each(parts, Iff)?.join(", ")), Atom),
            Node::Project(tuple, index) => {
                (format!("{}.{}", part(tuple)?.within(Atom), index + 1), Atom)
            }
            Node::Lookup { list, key, .. } => infix(list, " ", key, [Application, Atom, Atom])?,
            Node::Elements(sort) => (model.sorts.text(sort), Atom),
            Node::InRange(value, sort) => {
                let value = part(value)?.within(Sum);
                (format!("{value} in {}", model.sorts.text(sort)), Tightness::Comparison)
            }
            Node::Cond { ref arms, .. } => {
                let arms = arms.iter().map(|&(test, it)| Some(each(&[test, it], Or)?.join(" => ")));
                (format!("cond {}", arms.collect::<Option<Vec<_>>>()?.join(", ")), Quantifier)
            }
            Node::Fold { kind: kind @ (Fold::All | Fold::Some | Fold::Sum), ref binders, body } => {
                // A guard goes without saying.
                let written = binders.iter().filter(|it| !matches!(it, CoreBinder::Guard(_)));
                let items = written.map(|&binder| self.binder(binder, part));
                let (items, body) = (items.collect::<Option<Vec<_>>>()?, part(body)?);
                if items.is_empty() && kind != Fold::Sum {
                    return Some(body);
                }
                let word = match kind {
                    Fold::All => "all",
                    Fold::Some => "some",
                    _ => "+ over each",
                };
                (format!("{word} {} | {}", items.join(", "), body.text), Quantifier)
            }
            Node::Fold { .. }
            | Node::Let { .. }
            | Node::Inject(..)
            | Node::Union { .. }
            | Node::Unsupported(_) => return None,
        };
        Some(Printed::new(text, tightness))
    }

    fn binder(
        self,
        binder: CoreBinder,
        part: &mut dyn FnMut(NodeId) -> Option<Printed>,
    ) -> Option<String> {
        let (sorts, vars) = (&self.namer.model.sorts, &self.namer.model.nodes.vars);
        Some(match binder {
            CoreBinder::Over(var) => format!("{}: {}", vars[var].name, sorts.text(vars[var].sort)),
            CoreBinder::In(var, list) => {
                format!("{} in {}", vars[var].name, part(list)?.within(Tightness::Sum))
            }
            CoreBinder::Filter(test) | CoreBinder::Guard(test) => part(test)?.within(Tightness::Or),
        })
    }
}
