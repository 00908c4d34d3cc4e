//! One step, with only the cells that matter.

use pant_eval::{Cell, Evaluator};
use pant_model::{ActionId, Node, NodeId, Statement, Value};

use super::Explainer;
use crate::{Blame, Trace};

impl Explainer<'_> {
    /// `stepped` says whether the action's body holds in the run.
    pub(super) fn first_step(&mut self, blame: &Blame, stepped: bool) {
        let Some(action) = self.action(0) else { return };
        let declared = &self.model.actions[action];
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let mut pending: Vec<_> = blame.reads.clone();
        while let Some((cell, value)) = pending.pop() {
            let earlier = Cell { state: 0, ..cell.clone() };
            if cell.state == 0 || !declared.changes.contains(&cell.rule) {
                before.push((earlier, value));
            } else if !after.iter().any(|(own, _)| *own == cell) {
                before.extend(self.value(&cell, 0).map(|value| (earlier, value)));
                if stepped {
                    pending.extend(self.sources(action, &cell));
                }
                after.push((cell, value));
            }
        }
        let arguments = self.arguments(0);
        self.section("Action:", arguments);
        self.cells("Before:", &before, false);
        self.cells("After:", &after, true);
    }

    /// The arguments of the attempted step, the cells that the conflict reads, and the conflict.
    pub(super) fn block(&mut self, conflict: &[Statement]) {
        let at = self.trace.depth();
        self.section("Action:", self.arguments(at));
        self.enter(at);
        let (_, reads) = self
            .replay
            .recording(|replay| conflict.iter().for_each(|it| read_parts(replay, it.node)));
        self.cells("State:", &reads, false);
        let lines = conflict
            .iter()
            .map(|it| format!("{}: {}", self.program.locate(it.span), self.text(it)));
        self.section("Conflicting constraints:", lines.collect());
    }

    /// The cells from which the action computes the next value of a cell.
    fn sources(&mut self, action: ActionId, cell: &Cell) -> Vec<(Cell, Value)> {
        let cases = self.model.actions[action].solved.cases.get(&cell.rule).into_iter().flatten();
        self.enter(0);
        let mut cases =
            cases.map(|case| self.replay.recording(|replay| replay.case(case, &cell.args)));
        cases
            .find(|(value, _)| matches!(value, Ok(Some(_))))
            .map_or_else(Vec::new, |(_, reads)| reads)
    }
}

/// Evaluates as much of a node as can be, when some of the cells that it needs are not known.
pub(super) fn read_parts(replay: &mut Evaluator<'_, &Trace>, node: NodeId) {
    if replay.value(node).is_ok() {
        return;
    }
    match &replay.model.nodes[node] {
        &Node::Fold { kind, ref binders, body } => {
            _ = replay.each_binding((kind, body), binders, |it| {
                read_parts(it, body);
                Ok(())
            });
        }
        other => other.for_each_child(|child| read_parts(replay, child)),
    }
}
