//! What is left of a term once all that can be computed has been.

use itertools::Itertools;
use pant_eval::{Evaluator, Stuck, World};
use pant_model::{CoreBinder, Fold, Node, NodeId, Number, Value};

use crate::printer::{NodePrinter, Printed, Tightness};

/// A fold that would leave more instances than this stays as it was written.
const MAX_INSTANCES: usize = 32;

impl NodePrinter<'_> {
    /// The term with a value in place of each part that has one, and without the parts that no
    /// longer matter.
    pub fn residual<W: World>(
        self,
        evaluator: &mut Evaluator<'_, W>,
        node: NodeId,
    ) -> Option<String> {
        Some(self.rest(evaluator, node)?.text)
    }

    fn rest<W: World>(self, evaluator: &mut Evaluator<'_, W>, node: NodeId) -> Option<Printed> {
        let nodes = &evaluator.model.nodes;
        if let Ok(value) = evaluator.value(node) {
            return Some(self.value(&value, nodes.sort(node)));
        }
        self.reduced(evaluator, node).or_else(|| {
            // The source will not do once a variable in it has been given a value.
            let is_current = !nodes.mentions(node, |var| evaluator.bound(var).is_some());
            self.source(node).filter(|_| is_current)
        })
    }

    fn reduced<W: World>(self, evaluator: &mut Evaluator<'_, W>, node: NodeId) -> Option<Printed> {
        match evaluator.model.nodes[node] {
            Node::And(ref parts) => self.undecided(evaluator, parts, " and ", Tightness::And),
            Node::Or(ref parts) => self.undecided(evaluator, parts, " or ", Tightness::Or),
            Node::Implies(a, b) if evaluator.holds(a).is_ok() => self.rest(evaluator, b),
            Node::Cond { ref arms, .. } => {
                let taken = evaluator.arm_taken(arms).ok()??;
                self.rest(evaluator, taken)
            }
            Node::Fold { kind, ref binders, body } => self.fold(evaluator, kind, binders, body),
            Node::Let { ref bindings, body } => {
                let (vars, values) = evaluator.let_values(bindings).ok()?;
                evaluator.with(&vars, &values, |evaluator| self.rest(evaluator, body))
            }
            _ => self.compose(node, &mut |part| self.rest(evaluator, part)),
        }
    }

    /// The operands that have a value are neutral, or the whole would have one too.
    fn undecided<W: World>(
        self,
        evaluator: &mut Evaluator<'_, W>,
        parts: &[NodeId],
        sign: &str,
        tightness: Tightness,
    ) -> Option<Printed> {
        let open = parts.iter().filter(|&&part| evaluator.holds(part).is_err()).collect_vec();
        let texts = open.into_iter().map(|&part| self.rest(evaluator, part));
        Printed::joined(texts.collect::<Option<_>>()?, sign, tightness)
    }

    fn fold<W: World>(
        self,
        evaluator: &mut Evaluator<'_, W>,
        kind: Fold,
        binders: &[CoreBinder],
        body: NodeId,
    ) -> Option<Printed> {
        let (sign, tightness) = match kind {
            Fold::All => (" and ", Tightness::And),
            Fold::Some => (" or ", Tightness::Or),
            Fold::Sum => (" + ", Tightness::Sum),
            Fold::Each | Fold::Product | Fold::Extremum { .. } => return None,
        };
        let (mut texts, mut total) = (Vec::new(), Number::ZERO);
        let listed = evaluator.each_binding((kind, body), binders, |evaluator| {
            match evaluator.value(body) {
                Ok(Value::Number(number)) => total = &total + &number,
                Ok(_) => {}
                Err(_) if texts.len() == MAX_INSTANCES => return Err(Stuck::TooLong),
                Err(stuck) => texts.push(self.rest(evaluator, body).ok_or(stuck)?),
            }
            Ok(())
        });
        listed.ok()?;
        let known = Printed::new(total.to_string(), Tightness::Product);
        texts.extend((!total.is_zero()).then_some(known));
        Printed::joined(texts, sign, tightness)
    }
}
