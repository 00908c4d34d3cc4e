//! A counterexample as a trace that `--trace` can read back.

use pant_trace::{Call, Entry, MAX_WRITTEN_CELLS};

use super::*;

impl Writer<'_, '_> {
    /// `broken` is the statement that is false in the last state.
    pub(super) fn export(&mut self, steps: usize, broken: Option<NodeId>) {
        if !self.job.settings.keeps_traces {
            return;
        }
        // A rule with endless cells is written where the run depends on it.
        broken.into_iter().for_each(|node| _ = self.replay.at(steps).holds(node));
        for at in 0..steps {
            let Ok(&(action, _)) = self.replay.world.step(at) else { return };
            enter(&mut self.replay, at, true);
            let Action { pre, post, .. } = &self.model.actions[action];
            pre.iter().chain(post).for_each(|statement| _ = self.replay.holds(statement.node));
        }
        let (model, mut read) = (self.model, self.replay.world.cells_read());
        let cells = model.rules.keys().filter(|&rule| model.is_free(rule)).flat_map(|rule| {
            let all = model.cells_of(rule, MAX_WRITTEN_CELLS);
            let keys = all.unwrap_or_else(|| read.remove(&rule).into_iter().flatten().collect());
            keys.into_iter().map(move |args| Cell { state: 0, rule, args })
        });
        let cells = cells.collect_vec();
        let entries = (0..=steps).map(|state| self.entry(state, &cells)).collect_vec();
        self.explanation.itf = Some(pant_trace::to_itf(&self.namer, &entries));
    }

    fn entry(&mut self, state: usize, cells: &[Cell]) -> Entry {
        let step = state.checked_sub(1).and_then(|at| self.replay.world.step(at).ok());
        let calls = step.map(|(action, args)| Call::complete(*action, args)).into_iter().collect();
        let cells = cells.iter().filter_map(|cell| {
            Some((cell.rule, cell.args[..].into(), Some(self.value(cell, state)?)))
        });
        Entry { calls, cells: cells.collect(), is_whole: true, line: 0 }
    }
}
