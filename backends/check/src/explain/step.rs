//! One step, with only the cells that matter.

use super::*;

impl Writer<'_, '_> {
    /// `stepped` says whether the action's body holds in the run.
    pub(super) fn step(&mut self, action: ActionId, blame: &Blame, stepped: bool) {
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

    /// The cells from which the action computes the next value of a cell.
    fn sources(&mut self, action: ActionId, cell: &Cell) -> Vec<(Cell, Value)> {
        let cases = self.model.actions[action].solved.cases.get(&cell.rule).into_iter().flatten();
        enter(&mut self.replay, 0, true);
        let mut cases =
            cases.map(|case| self.replay.recording(|replay| replay.case(case, &cell.args)));
        cases
            .find(|(value, _)| matches!(value, Ok(Some(_))))
            .map_or_else(Vec::new, |(_, reads)| reads)
    }
}
