//! A run: its first state, then each action with the cells that it changed.

use itertools::Itertools;
use pant_eval::Cell;
use pant_model::{Property, Rule, RuleId, Statement, Target, Value};

use super::{Explainer, Explanation};

/// A rule with more cells than this is shown only where the run reads it.
pub const MAX_SHOWN_CELLS: u64 = 4096;

/// Some cells of one rule, with their values in each state.
struct Timeline {
    rule: RuleId,
    rows: Vec<(Vec<Value>, Vec<Option<Value>>)>,
    /// Whether these are all its cells.
    complete: bool,
}

impl Explainer<'_> {
    /// Shows the whole trace, which reaches a target. `conflict` is what blocks a blocked action.
    pub fn run(self, target: Target, conflict: &[Statement]) -> Explanation {
        self.whole(target.property(), Some(target), conflict)
    }

    /// Shows the whole trace, whose last state breaks a property. That may be its first state too.
    pub fn breach(self, property: Property) -> Explanation {
        self.whole(Some(property), None, &[])
    }

    fn whole(
        mut self,
        property: Option<Property>,
        target: Option<Target>,
        conflict: &[Statement],
    ) -> Explanation {
        let (model, steps) = (self.model, self.trace.depth());
        let broken = property.map(|property| model.property(property));
        let taken = (0..steps).filter_map(|at| self.action(at)).collect_vec();
        let blame = broken.map(|node| self.blame(node, steps, false));
        let obstacles =
            if target == Some(Target::Deadlock) { self.obstacles() } else { Vec::new() };

        let bodies = taken.iter().flat_map(|&action| {
            model.actions[action].pre.iter().chain(&model.actions[action].post)
        });
        let guards =
            model.actions.values().filter(|_| broken.is_none()).flat_map(|action| &action.pre);
        let rules = model.reads(bodies.chain(guards).map(|statement| statement.node).chain(broken));
        let mut read = blame.iter().flat_map(|blame| blame.reads.clone()).collect_vec();
        for (at, &action) in taken.iter().enumerate() {
            self.enter(at);
            read.extend(
                self.replay
                    .recording(|replay| {
                        model.actions[action].pre.iter().for_each(|pre| _ = replay.holds(pre.node))
                    })
                    .1,
            );
        }
        let stored = rules.into_iter().sorted().filter(|&rule| model.is_free(rule));
        let timelines = stored.map(|rule| self.timeline(rule, steps, &read)).collect_vec();

        for state in 0..=steps {
            let cells = timelines.iter().flat_map(|timeline| {
                timeline.rows.iter().map(|(args, values)| (timeline.rule, args, values))
            });
            let new = cells.filter(|(.., values)| state == 0 || values[state] != values[state - 1]);
            self.snapshot(
                state,
                new.filter_map(|(rule, args, values)| {
                    Some((rule, &**args, values[state].as_ref()?))
                }),
            );
        }
        if let Some(property) = property {
            let invariant = property.invariant().map(|index| &model.invariants[index].statement);
            let definition = property.rule().and_then(|rule| model.definition(rule));
            let statement = invariant.or(definition.map(|it| &it.statement));
            if statement.is_some() || !taken.is_empty() {
                self.locate(statement, taken.last().copied());
            }
        }
        let first = timelines.iter().flat_map(|timeline| self.first_state(timeline)).collect();
        match self.skipped {
            0 => self.section("Initial state:", first),
            skipped => self.section(&format!("State after step {skipped}:"), first),
        }
        for (at, call) in self.trace.steps.iter().enumerate().take(steps) {
            let heading = format!("Step {}: {}", self.skipped + at + 1, call.describe(&self.namer));
            let changes =
                timelines.iter().flat_map(|timeline| self.changes(timeline, at)).collect_vec();
            self.section(
                &heading,
                if changes.is_empty() { vec!["(nothing changes)".into()] } else { changes },
            );
        }
        self.section("No action is enabled:", obstacles);
        if let Some(Target::Blocked(_)) = target {
            self.block(conflict);
        }
        self.export(steps);
        if let Some(blame) = blame {
            self.conclude(&blame);
            (0..steps).for_each(|at| self.frame_notes(at, &blame));
        }
        self.explanation
    }

    fn timeline(&mut self, rule: RuleId, steps: usize, read: &[(Cell, Value)]) -> Timeline {
        let all = self.model.cells_of(rule, MAX_SHOWN_CELLS);
        let complete = all.is_some();
        let keys = match all {
            Some(all) => all,
            None => read
                .iter()
                .filter(|(cell, _)| cell.rule == rule)
                .map(|(cell, _)| cell.args.clone())
                .chain(self.trace.changed(rule).map(<[_]>::to_vec))
                .sorted()
                .dedup()
                .collect(),
        };
        let rows = keys.into_iter().map(|args| {
            let cell = Cell { state: 0, rule, args };
            let values = (0..=steps).map(|state| self.value(&cell, state)).collect();
            (cell.args, values)
        });
        Timeline { rule, rows: rows.collect(), complete }
    }

    /// The value that most cells share is given once, with `_` for its arguments.
    fn first_state(&self, Timeline { rule, rows, complete }: &Timeline) -> Vec<String> {
        let counts = rows.iter().filter_map(|(_, values)| values[0].as_ref()).counts();
        let usual =
            counts.into_iter().max_by_key(|&(value, count)| (count, std::cmp::Reverse(value)));
        let usual = usual.filter(|&(_, count)| *complete && count > 1).map(|(value, _)| value);
        let others = rows.iter().filter(|(_, values)| values[0].as_ref() != usual);
        let others = others.filter_map(|(args, values)| {
            self.equation(
                &Cell { state: 0, rule: *rule, args: args.clone() },
                values[0].as_ref()?,
                false,
            )
        });
        let mut lines = others.collect_vec();
        if let Some(usual) = usual {
            let Rule { name, params, result, .. } = &self.model.rules[*rule];
            let elsewhere = if lines.is_empty() { "" } else { " elsewhere" };
            lines.push(format!(
                "{name}{} = {}{elsewhere}",
                " _".repeat(params.len()),
                self.namer.value(usual, *result)
            ));
        }
        lines
    }

    fn changes(&self, timeline: &Timeline, at: usize) -> Vec<String> {
        let changed = timeline.rows.iter().filter_map(|(args, values)| {
            let (old, new) =
                values[at].as_ref().zip(values[at + 1].as_ref()).filter(|(old, new)| old != new)?;
            let equation = self.equation(
                &Cell { state: at, rule: timeline.rule, args: args.clone() },
                new,
                false,
            )?;
            Some(match old {
                Value::Bool(_) => equation,
                old => format!(
                    "{equation} (was {})",
                    self.namer.value(old, self.model.rules[timeline.rule].result)
                ),
            })
        });
        changed.collect()
    }
}
