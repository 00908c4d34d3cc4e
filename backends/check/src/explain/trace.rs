//! A run: its first state, then each action with the cells that it changed.

use super::*;

/// A rule with more cells than this is shown only where the run reads it.
const MAX_TABLE: u64 = 4096;

/// Some cells of one rule, with their values in each state.
struct Table {
    rule: RuleId,
    rows: Vec<(Vec<Value>, Vec<Option<Value>>)>,
    /// Whether these are all its cells.
    complete: bool,
}

impl Writer<'_, '_> {
    pub(super) fn trace(&mut self, steps: usize, target: Target) {
        let model = self.model;
        let broken = target.property().map(|property| model.property(property));
        let taken =
            (0..steps).filter_map(|at| Some(self.replay.world.step(at).ok()?.0)).collect_vec();
        let blame = broken.map(|node| self.blame(node, steps, false));
        let obstacles = if target == Target::Deadlock { self.obstacles(steps) } else { Vec::new() };

        let bodies = taken.iter().flat_map(|&action| {
            model.actions[action].pre.iter().chain(&model.actions[action].post)
        });
        let guards =
            model.actions.values().filter(|_| broken.is_none()).flat_map(|action| &action.pre);
        let rules = model.reads(bodies.chain(guards).map(|statement| statement.node).chain(broken));
        let mut read = blame.iter().flat_map(|blame| blame.reads.clone()).collect_vec();
        for (at, &action) in taken.iter().enumerate() {
            enter(&mut self.replay, at, true);
            read.extend(
                self.replay
                    .recording(|replay| {
                        model.actions[action].pre.iter().for_each(|pre| _ = replay.holds(pre.node))
                    })
                    .1,
            );
        }
        let stored = rules.into_iter().sorted().filter(|&rule| model.is_free(rule));
        let tables = stored.map(|rule| self.table(rule, steps, &read)).collect_vec();

        for state in 0..=steps {
            let cells = tables.iter().flat_map(|table| {
                table.rows.iter().map(|(args, values)| (table.rule, args, values))
            });
            let new = cells.filter(|(.., values)| state == 0 || values[state] != values[state - 1]);
            self.snapshot(
                state,
                new.filter_map(|(rule, args, values)| {
                    Some((rule, &**args, values[state].as_ref()?))
                }),
            );
        }
        if let Some(property) = target.property() {
            let invariant = property.invariant().map(|index| &model.invariants[index].statement);
            let definition = property.rule().and_then(|rule| model.definition(rule));
            self.locate(invariant.or(definition.map(|it| &it.statement)), taken.last().copied());
        }
        let first = tables.iter().flat_map(|table| self.first_state(table)).collect();
        self.section("Initial state:", first);
        for (at, &action) in taken.iter().enumerate() {
            let args = self.replay.world.step(at).map_or(&[][..], |(_, args)| args);
            let call = pant_trace::Call::complete(action, args).describe(&self.namer);
            let heading = format!("Step {}: {call}", at + 1);
            let changes = tables.iter().flat_map(|table| self.changes(table, at)).collect_vec();
            self.section(
                &heading,
                if changes.is_empty() { vec!["(nothing changes)".into()] } else { changes },
            );
        }
        self.section("No action is enabled:", obstacles);
        if let Target::Blocked(action) = target {
            self.block(steps, action);
        }
        self.export(steps, broken);
        if let Some(blame) = blame {
            self.conclude(&blame);
            (0..steps).for_each(|at| self.frame_notes(at, &blame));
        }
    }

    /// The arguments, and the statements of the body that they leave in force.
    pub(super) fn block(&mut self, at: usize, action: ActionId) {
        let (arguments, post) = (self.arguments(at), &self.model.actions[action].post);
        self.section("Action:", arguments);
        enter(&mut self.replay, at, true);
        let (_, mut reads) =
            self.replay.recording(|it| post.iter().for_each(|post| _ = it.holds(post.node)));
        reads.retain(|(cell, _)| cell.state == at);
        self.cells("State:", &reads, false);
        let lines = post
            .iter()
            .map(|it| format!("{}: {}", self.job.program.locate(it.span), self.job.text(it)));
        self.section("Conflicting constraints:", lines.collect());
    }

    /// For each action, what keeps it from being taken in the last state.
    fn obstacles(&mut self, at: usize) -> Vec<String> {
        let obstacle = |action: &Action| {
            let reason = match self.replay.at(at).holds(action.permitted) {
                Ok(true) => "its body cannot be satisfied".into(),
                _ if action.pre.is_empty() => "its body cannot be satisfied".into(),
                Ok(false) => {
                    format!("needs {}", action.pre.iter().map(|pre| self.job.text(pre)).join(", "))
                }
                Err(_) => format!(
                    "needs {}, and its body",
                    action.pre.iter().map(|pre| self.job.text(pre)).join(", ")
                ),
            };
            format!("{}: {reason}", action.label)
        };
        self.model.actions.values().map(obstacle).collect()
    }

    fn table(&mut self, rule: RuleId, steps: usize, read: &[(Cell, Value)]) -> Table {
        let all = self.model.cells_of(rule, MAX_TABLE);
        let complete = all.is_some();
        let keys = match all {
            Some(all) => all,
            None => read
                .iter()
                .filter(|(cell, _)| cell.rule == rule)
                .map(|(cell, _)| cell.args.clone())
                .sorted()
                .dedup()
                .collect(),
        };
        let rows = keys.into_iter().map(|args| {
            let cell = Cell { state: 0, rule, args };
            let values = (0..=steps).map(|state| self.value(&cell, state)).collect();
            (cell.args, values)
        });
        Table { rule, rows: rows.collect(), complete }
    }

    /// The value that most cells share is given once, with `_` for its arguments.
    fn first_state(&self, Table { rule, rows, complete }: &Table) -> Vec<String> {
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

    fn changes(&self, table: &Table, at: usize) -> Vec<String> {
        let changed = table.rows.iter().filter_map(|(args, values)| {
            let (old, new) =
                values[at].as_ref().zip(values[at + 1].as_ref()).filter(|(old, new)| old != new)?;
            let equation = self.equation(
                &Cell { state: at, rule: table.rule, args: args.clone() },
                new,
                false,
            )?;
            Some(match old {
                Value::Bool(_) => equation,
                old => format!(
                    "{equation} (was {})",
                    self.namer.value(old, self.model.rules[table.rule].result)
                ),
            })
        });
        changed.collect()
    }
}
