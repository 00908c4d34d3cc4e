//! What is left of a term once all that can be computed has been.

use itertools::Itertools;
use pant_ir::Program;
use pant_model::*;

use crate::notation::{Level, operator};
use crate::{Evaluator, Namer, Stuck, World};

/// A fold that would leave more instances than this stays as it was written.
const MAX_INSTANCES: usize = 32;

type Text = (String, Level);

struct Reducer<'a> {
    program: &'a Program,
    namer: &'a Namer<'a>,
}

impl<W: World> Evaluator<'_, W> {
    /// The term with a value in place of each part that has one, and without the parts that no
    /// longer matter.
    pub fn residual(
        &mut self,
        node: NodeId,
        program: &Program,
        namer: &Namer<'_>,
    ) -> Option<String> {
        Some(Reducer { program, namer }.text(self, node)?.0)
    }
}

impl Reducer<'_> {
    fn text<W: World>(&self, evaluator: &mut Evaluator<'_, W>, node: NodeId) -> Option<Text> {
        if let Ok(value) = evaluator.value(node) {
            let text = self.namer.value(&value, evaluator.model.nodes.sort(node));
            let level = if text.contains(['-', '/']) && value.as_number().is_some() {
                Level::Product
            } else {
                Level::Atom
            };
            return Some((text, level));
        }
        self.reduced(evaluator, node).or_else(|| self.as_written(evaluator, node))
    }

    /// The source will not do once a variable in it has been given a value.
    fn as_written<W: World>(&self, evaluator: &Evaluator<'_, W>, node: NodeId) -> Option<Text> {
        let nodes = &evaluator.model.nodes;
        let expr = nodes.origin(node)?;
        let is_current = !nodes.mentions(node, |var| evaluator.bound(var).is_some());
        is_current.then(|| (pant_ir::print::source(self.program, expr), Level::Quantifier))
    }

    fn operand<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        node: NodeId,
        least: Level,
    ) -> Option<String> {
        self.text(evaluator, node).map(|(text, level)| level.within(least, text))
    }

    fn reduced<W: World>(&self, evaluator: &mut Evaluator<'_, W>, node: NodeId) -> Option<Text> {
        let model = evaluator.model;
        let (a, sign, b, [level, left, right]) = match model.nodes[node] {
            Node::And(ref parts) => return self.undecided(evaluator, parts, " and ", Level::And),
            Node::Or(ref parts) => return self.undecided(evaluator, parts, " or ", Level::Or),
            Node::Implies(a, b) if evaluator.holds(a).is_ok() => return self.text(evaluator, b),
            Node::Implies(a, b) => (a, " -> ", b, [Level::Implies, Level::Or, Level::Implies]),
            Node::Compare(Comparison::Iff, a, b) => {
                (a, " <-> ", b, [Level::Iff, Level::Or, Level::Or])
            }
            Node::Compare(op, a, b) => {
                (a, operator(op), b, [Level::Comparison, Level::Sum, Level::Sum])
            }
            Node::Arithmetic(Arithmetic::Add, a, b) | Node::Concat(a, b) => {
                (a, " + ", b, [Level::Sum, Level::Sum, Level::Product])
            }
            Node::Arithmetic(Arithmetic::Subtract, a, b) => {
                (a, " - ", b, [Level::Sum, Level::Sum, Level::Product])
            }
            Node::Arithmetic(Arithmetic::Multiply, a, b) => {
                (a, " * ", b, [Level::Product, Level::Product, Level::Application])
            }
            Node::Divide { dividend, divisor, .. } => {
                (dividend, " / ", divisor, [Level::Product, Level::Product, Level::Application])
            }
            Node::Not(a) => return self.prefixed(evaluator, '~', a),
            Node::Count(a) => return self.prefixed(evaluator, '#', a),
            Node::Var(var) => return Some((model.nodes.vars[var].name.clone(), Level::Atom)),
            Node::Apply { rule, ref args, .. } => return self.call(evaluator, rule, args),
            Node::Tuple(ref parts) => {
                let parts = parts.iter().map(|&part| self.operand(evaluator, part, Level::Iff));
                let parts: Vec<_> = parts.collect::<Option<_>>()?;
                return Some((format!("({})", parts.join(", ")), Level::Atom));
            }
            Node::Cond { ref arms, .. } => {
                let taken = evaluator.arm_taken(arms).ok()??;
                return self.text(evaluator, taken);
            }
            Node::Fold { kind, ref binders, body } => {
                return self.fold(evaluator, kind, binders, body);
            }
            Node::Let { ref bindings, body } => {
                let (vars, values) = evaluator.let_values(bindings).ok()?;
                return evaluator.with(&vars, &values, |evaluator| self.text(evaluator, body));
            }
            Node::Constant(_)
            | Node::Inject(..)
            | Node::Project(..)
            | Node::Elements(_)
            | Node::Union { .. }
            | Node::Lookup { .. }
            | Node::InRange(..)
            | Node::Unsupported(_) => return None,
        };
        Some((
            [self.operand(evaluator, a, left)?, self.operand(evaluator, b, right)?].join(sign),
            level,
        ))
    }

    fn prefixed<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        sign: char,
        node: NodeId,
    ) -> Option<Text> {
        Some((
            format!("{sign}{}", self.operand(evaluator, node, Level::Application)?),
            Level::Product,
        ))
    }

    /// The operands that have a value are neutral, or the whole would have one too.
    fn undecided<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        parts: &[NodeId],
        sign: &str,
        level: Level,
    ) -> Option<Text> {
        let open = parts.iter().filter(|&&part| evaluator.holds(part).is_err()).collect_vec();
        let texts = open.into_iter().map(|&part| self.text(evaluator, part));
        joined(texts.collect::<Option<_>>()?, sign, level)
    }

    fn call<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        rule: RuleId,
        args: &[NodeId],
    ) -> Option<Text> {
        let mut words = vec![evaluator.model.rules[rule].name.clone()];
        for &arg in args {
            words.push(self.operand(evaluator, arg, Level::Atom)?);
        }
        Some((words.join(" "), if args.is_empty() { Level::Atom } else { Level::Application }))
    }

    fn fold<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        kind: Fold,
        binders: &[Binder],
        body: NodeId,
    ) -> Option<Text> {
        let (sign, level) = match kind {
            Fold::All => (" and ", Level::And),
            Fold::Some => (" or ", Level::Or),
            Fold::Sum => (" + ", Level::Sum),
            Fold::Each | Fold::Product | Fold::Extremum { .. } => return None,
        };
        let (mut texts, mut total) = (Vec::new(), Number::ZERO);
        let listed = evaluator.each_binding((kind, body), binders, |evaluator| {
            match evaluator.value(body) {
                Ok(Value::Number(number)) => total = &total + &number,
                Ok(_) => {}
                Err(_) if texts.len() == MAX_INSTANCES => return Err(Stuck::TooLong),
                Err(stuck) => texts.push(self.text(evaluator, body).ok_or(stuck)?),
            }
            Ok(())
        });
        listed.ok()?;
        texts.extend((!total.is_zero()).then(|| (total.to_string(), Level::Product)));
        joined(texts, sign, level)
    }
}

fn joined(mut texts: Vec<Text>, sign: &str, level: Level) -> Option<Text> {
    if texts.len() <= 1 {
        return texts.pop();
    }
    Some((texts.into_iter().map(|(text, own)| own.within(level, text)).join(sign), level))
}
