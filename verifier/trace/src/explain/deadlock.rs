//! What keeps each action from being taken in the last state.

use indexmap::IndexMap;
use itertools::Itertools;
use pant_eval::{Cell, Evaluator};
use pant_model::{ActionId, Statement, Value};

use super::Explainer;
use super::step::read_parts;
use crate::{Blame, Trace};

/// The most combinations of arguments that are tried for one action.
const MAX_CALLS: u64 = 4096;
/// The most cells that one line lists.
const MAX_LISTED: usize = 8;

type Reads = Vec<(Cell, Value)>;

impl Explainer<'_> {
    /// A line for each condition that some call of an action fails on, with the cells at fault.
    pub(super) fn obstacles(&self) -> Vec<String> {
        let model = self.model;
        let each = model.actions.iter().flat_map(|(id, action)| {
            self.obstacles_of(id).into_iter().map(move |(obstacle, reads)| {
                let cells = reads.iter().sorted().dedup();
                let mut cells = cells
                    .filter_map(|(cell, value)| self.equation(cell, value, false))
                    .collect_vec();
                if cells.len() > MAX_LISTED {
                    let more = cells.drain(MAX_LISTED..).count();
                    cells.push(format!("and {more} more"));
                }
                let but = if cells.is_empty() { "" } else { ", but " };
                format!("{}: {obstacle}{but}{}", action.label, cells.join(", "))
            })
        });
        each.collect()
    }

    fn obstacles_of(&self, action: ActionId) -> IndexMap<String, Reads> {
        let (model, conditions) = (self.model, self.model.conditions(action));
        let mut replay = self.trace.evaluator(model);
        if let Some(obstacle) = self.false_condition(&mut replay, &conditions) {
            return IndexMap::from([obstacle]);
        }
        // A parameter with too many values stays unknown.
        let (mut listed, mut options, mut room) = (Vec::new(), Vec::new(), MAX_CALLS);
        for &param in &model.actions[action].params {
            if let Some(values) = model.sorts.values(model.nodes.vars[param].sort, room) {
                room /= values.len().max(1) as u64;
                listed.push(param);
                options.push(values);
            }
        }
        let mut obstacles = IndexMap::<_, Reads>::new();
        for args in options.into_iter().multi_cartesian_product() {
            replay.bind(&listed, &args);
            let (obstacle, reads) = self
                .false_condition(&mut replay, &conditions)
                .unwrap_or_else(|| self.open_conditions(&mut replay, action, &conditions));
            obstacles.entry(obstacle).or_default().extend(reads);
        }
        if obstacles.is_empty() {
            obstacles.insert("a parameter has no possible value".into(), Vec::new());
        }
        obstacles
    }

    fn false_condition(
        &self,
        replay: &mut Evaluator<'_, &Trace>,
        conditions: &[Statement],
    ) -> Option<(String, Reads)> {
        let at = self.trace.depth();
        let failed = conditions.iter().find(|it| replay.at(at).holds(it.node) == Ok(false))?;
        let reads = Blame::of(failed.node, replay, self.printer()).reads;
        Some((format!("needs {}", self.text(failed)), reads))
    }

    /// Where no condition is plainly false, it is those on the unknown arguments, or the body.
    fn open_conditions(
        &self,
        replay: &mut Evaluator<'_, &Trace>,
        action: ActionId,
        conditions: &[Statement],
    ) -> (String, Reads) {
        let (at, action) = (self.trace.depth(), &self.model.actions[action]);
        let mut open =
            conditions.iter().filter(|it| replay.at(at).holds(it.node).is_err()).collect_vec();
        let mut needs = open.iter().map(|it| self.text(it)).collect_vec();
        if open.is_empty() || replay.at(at).holds(action.permitted) == Ok(true) {
            needs.push("a next state that satisfies its body".into());
            open.extend(&action.post);
        }
        let (_, reads) = replay
            .at(at)
            .recording(|replay| open.iter().for_each(|it| read_parts(replay, it.node)));
        (format!("needs {}", needs.join(" and ")), reads)
    }
}
