//! Narrows a false proposition down to the instance that makes it false.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;
use pant_ir::Program;
use pant_model::*;

use crate::notation::{Level, operator};
use crate::{Cell, Evaluator, Namer, World};

#[derive(Clone, Debug, Default)]
pub struct Blame {
    pub bindings: Vec<(VarId, Value)>,
    /// The part that is false, with values in place of its operands.
    pub instance: String,
    /// The cells that make it false.
    pub reads: Vec<(Cell, Value)>,
}

impl Blame {
    /// `Fails for a = Account_0: -1 >= 0`
    pub fn conclusion(&self, namer: &Namer<'_>) -> String {
        let bindings =
            self.bindings.iter().map(|(var, value)| namer.binding(*var, value)).join(", ");
        if bindings.is_empty() {
            format!("Fails as {}", self.instance)
        } else {
            format!("Fails for {bindings}: {}", self.instance)
        }
    }
}

struct Blamer<'a> {
    program: &'a Program,
    namer: &'a Namer<'a>,
    antecedents: Vec<String>,
    blame: Blame,
}

impl<W: World> Evaluator<'_, W> {
    /// Explains why `node` is false in the current state.
    pub fn blame(&mut self, node: NodeId, program: &Program, namer: &Namer<'_>) -> Blame {
        let mut blamer =
            Blamer { program, namer, antecedents: Vec::new(), blame: Blame::default() };
        blamer.descend(self, node);
        blamer.blame.reads = blamer.blame.reads.into_iter().unique().collect();
        blamer.blame
    }
}

impl Blamer<'_> {
    fn descend<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        match &evaluator.model.nodes[node] {
            Node::And(parts) => {
                if let Some(&part) = parts.iter().find(|&&part| evaluator.holds(part) == Ok(false))
                {
                    return self.descend(evaluator, part);
                }
            }
            &Node::Implies(antecedent, consequent) => {
                self.note_reads(evaluator, antecedent);
                let antecedent = self.operand(evaluator, antecedent, Level::Or);
                self.antecedents.push(antecedent);
                return self.descend(evaluator, consequent);
            }
            Node::Cond { arms, .. } => {
                if let (Ok(Some(taken)), reads) = evaluator.recording(|this| this.arm_taken(arms)) {
                    self.blame.reads.extend(reads);
                    return self.descend(evaluator, taken);
                }
            }
            &Node::Fold { kind: Fold::All, ref binders, body } => {
                let found = evaluator.bindings(Fold::All, binders, body, &mut |this, _| {
                    if this.holds(body)? {
                        return Ok(Continue(()));
                    }
                    for &binder in binders {
                        let bound =
                            binder.var().and_then(|var| Some((var, this.vars[var].clone()?)));
                        self.blame.bindings.extend(bound);
                        binder.node().into_iter().for_each(|node| self.note_reads(this, node));
                    }
                    self.descend(this, body);
                    Ok(Break(()))
                });
                if found == Ok(true) {
                    return;
                }
            }
            &Node::Let { ref bindings, body } => {
                if let Ok((vars, values)) = evaluator.let_values(bindings) {
                    return evaluator.with(&vars, &values, |this| self.descend(this, body));
                }
            }
            _ => {}
        }
        self.note_reads(evaluator, node);
        let level = if self.antecedents.is_empty() { Level::Quantifier } else { Level::Implies };
        let last = self.operand(evaluator, node, level);
        self.blame.instance = self.antecedents.drain(..).chain([last]).join(" -> ");
    }

    fn note_reads<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        self.blame.reads.extend(evaluator.recording(|this| this.value(node)).1);
    }

    fn operand<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        node: NodeId,
        least: Level,
    ) -> String {
        let (text, level) = self.text(evaluator, node).unwrap_or_else(|| {
            let source = evaluator.model.nodes.origin(node);
            let source = source.map(|expr| pant_ir::print::source(self.program, expr));
            (source.unwrap_or_else(|| "false".into()), Level::Quantifier)
        });
        level.within(least, text)
    }

    /// A proposition keeps its shape, and anything else is replaced by its value.
    fn text<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        node: NodeId,
    ) -> Option<(String, Level)> {
        let nodes = &evaluator.model.nodes;
        let mut infix = |parts: &[NodeId], operator, level, operands| {
            let mut parts = parts.iter().map(|&part| self.operand(evaluator, part, operands));
            Some((parts.join(operator), level))
        };
        match &nodes[node] {
            Node::And(parts) => infix(parts, " and ", Level::And, Level::And),
            Node::Or(parts) => infix(parts, " or ", Level::Or, Level::Or),
            &Node::Implies(a, b) => infix(&[a, b], " -> ", Level::Implies, Level::Or),
            &Node::Compare(Comparison::Iff, a, b) => infix(&[a, b], " <-> ", Level::Iff, Level::Or),
            &Node::Compare(op, a, b) => {
                infix(&[a, b], operator(op), Level::Comparison, Level::Atom)
            }
            &Node::Not(a) => {
                Some((format!("~{}", self.operand(evaluator, a, Level::Atom)), Level::Atom))
            }
            Node::Fold { kind: Fold::All | Fold::Some, .. } => None,
            &Node::InRange(value, sort) => {
                let value = self.namer.value(&evaluator.value(value).ok()?, sort);
                let sort = evaluator.model.sorts.text(sort);
                Some((format!("{value} is outside {sort}"), Level::Comparison))
            }
            Node::Apply { rule, next, args } if nodes.sort(node) == SortId::BOOL => {
                let args: Vec<_> =
                    args.iter().map(|&arg| evaluator.value(arg)).try_collect().ok()?;
                Some((self.namer.cell(*rule, *next, &args), Level::Atom))
            }
            _ => Some((
                self.namer.value(&evaluator.value(node).ok()?, nodes.sort(node)),
                Level::Atom,
            )),
        }
    }
}
