//! What is wrong with one entry of a log. The trace has the states before and after it.

use itertools::Itertools;
use pant_eval::{Cell, World};
use pant_model::{RuleId, Value};

use super::{Explainer, Explanation};
use crate::Violation;

impl Explainer<'_> {
    /// Shows the call, the cells that the violation rests on, and the part that is false.
    pub fn violation(mut self, violation: &Violation) -> Explanation {
        let is_step = !violation.is_of_state();
        let (mut reads, mut conclusion) = (Vec::new(), None);
        self.enter(0);
        match violation {
            Violation::False(_, statement) => {
                let at = usize::from(!is_step);
                if self.replay.at(at).holds(statement.node) == Ok(false) {
                    let blame = self.blame(statement.node, at, is_step);
                    (conclusion, reads) = (Some(blame.conclusion()), blame.reads);
                }
            }
            Violation::Frame(rule, args) => {
                reads.extend((0..2).filter_map(|state| self.stored(*rule, state, args)));
            }
            Violation::Derived(rule, args) => {
                let computed;
                (computed, reads) = self.replay.at(1).recording(|it| it.cell(*rule, 1, args));
                reads.retain(|(cell, _)| cell.rule != *rule);
                let shown = |value| self.namer.value(&value, self.model.rules[*rule].result);
                let both = computed.ok().zip(self.stored(*rule, 1, args));
                conclusion = both.map(|(own, (_, logged))| {
                    format!(
                        "Fails as it is logged as {}, and defined as {}",
                        shown(logged),
                        shown(own)
                    )
                });
            }
            Violation::OutOfRange(rule, args) => {
                reads.extend(args.as_ref().and_then(|args| self.stored(*rule, 1, args)));
            }
            Violation::Argument(..) | Violation::Cell(..) | Violation::Impossible => {}
        }
        if let Some(span) = violation.span(self.program, self.model, self.action(0)) {
            self.line(format!("Stated at {}", self.program.locate(span)));
        }
        if let Some(call) = self.trace.steps.first() {
            self.line(format!("Action: {}", call.describe(&self.namer)));
        }
        for (state, heading) in [(0, "Before:"), (1, if is_step { "After:" } else { "State:" })] {
            let cells = reads.iter().filter(|(cell, _)| cell.state == state).sorted().dedup();
            let lines = cells.map(|(cell, value)| {
                self.namer.equation(cell.rule, is_step && state == 1, &cell.args, value)
            });
            self.section(heading, lines.collect());
        }
        let is_shown = conclusion.is_some()
            || !reads.is_empty()
            || matches!(violation, Violation::Argument(..));
        self.explanation.grounds = is_shown.then(|| reads.into_iter().map(|it| it.0).collect());
        self.explanation.lines.extend(conclusion);
        self.explanation
    }

    fn stored(&self, rule: RuleId, state: usize, args: &[Value]) -> Option<(Cell, Value)> {
        let value = { self.trace }.cell(rule, state, args).ok()?;
        Some((Cell { state, rule, args: args.to_vec() }, value))
    }
}
