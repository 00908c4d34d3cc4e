//! The ways in which a state or a step can break the specification, and how each is explained.

use itertools::Itertools;
use pant_eval::{Cell, Evaluator};
use pant_ir::{Program, Span, print};
use pant_model::*;
use pant_trace::{Args, Blame, Namer, NodePrinter};

use crate::store::{NEXT, NOW, Store};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementRole {
    Initial,
    Guard,
    Postcondition,
    Invariant,
    /// That a defined rule's recursion ends.
    Termination(RuleId),
    /// That a defined rule is in range.
    Range(RuleId),
}

#[derive(Clone)]
pub enum Violation {
    False(StatementRole, Statement),
    /// An argument is outside its parameter's range.
    Argument(VarId, Value),
    /// A cell changed that the action cannot write.
    Frame(RuleId, Args),
    /// A logged cell cannot have its value.
    Cell(RuleId, Args),
    /// A logged cell differs from its definition.
    Derived(RuleId, Args),
    OutOfRange(RuleId, Option<Args>),
    /// No initial state, or no action, fits.
    Impossible,
}

pub struct Explanation {
    pub headline: String,
    pub span: Option<Span>,
    pub details: Vec<String>,
    /// Whether it needs no hidden cell.
    pub rests_on_log: bool,
}

pub struct Explainer<'a, 'm> {
    pub program: &'a Program,
    pub namer: &'a Namer<'a>,
    pub evaluator: &'a mut Evaluator<'m, Store<'m>>,
    /// The action of the step, if there is one and it is known.
    pub action: Option<ActionId>,
}

impl Violation {
    /// Whether it is about the state alone, whatever step led there.
    pub fn is_of_state(&self) -> bool {
        match self {
            Violation::False(role, _) => {
                !matches!(role, StatementRole::Guard | StatementRole::Postcondition)
            }
            Violation::Derived(..) | Violation::OutOfRange(..) => true,
            Violation::Argument(..)
            | Violation::Frame(..)
            | Violation::Cell(..)
            | Violation::Impossible => false,
        }
    }
}

impl Explainer<'_, '_> {
    pub fn explain(&mut self, violation: &Violation) -> Explanation {
        let (model, program, namer) = (self.namer.model, self.program, self.namer);
        let action = self.action.map(|action| &model.actions[action]);
        let of_action = action.map(|it| format!("action '{}'", it.label)).unwrap_or_default();
        let of_rule = |rule: RuleId| model.rules[rule].decl.map(|decl| program[decl].span);
        let at_action = action.map(|action| program[action.decl].span);
        let (mut reads, mut conclusion) = (Vec::new(), None);
        let (headline, span) = match violation {
            Violation::False(role, statement) => {
                let state = if violation.is_of_state() { NEXT } else { NOW };
                if self.evaluator.at(state).holds(statement.node) == Ok(false) {
                    let blame =
                        Blame::of(statement.node, self.evaluator, NodePrinter { program, namer });
                    (conclusion, reads) = (Some(blame.conclusion()), blame.reads);
                }
                let text = print::source(program, statement.expr);
                let headline = match role {
                    StatementRole::Initial => format!("Initial condition '{text}' does not hold"),
                    StatementRole::Guard => {
                        format!("Precondition '{text}' of {of_action} does not hold")
                    }
                    StatementRole::Postcondition => {
                        format!("Postcondition '{text}' of {of_action} does not hold")
                    }
                    StatementRole::Invariant => format!("Invariant '{text}' does not hold"),
                    StatementRole::Termination(rule) => {
                        format!("Rule '{}' is not well defined", model.rules[*rule].name)
                    }
                    StatementRole::Range(rule) => out_of_range(model, *rule),
                };
                (headline, Some(statement.span))
            }
            Violation::Argument(param, value) => {
                let sort = model.sorts.text(model.nodes.vars[*param].sort);
                (
                    format!(
                        "Argument {} of {of_action} is outside {sort}",
                        namer.binding(*param, value)
                    ),
                    at_action,
                )
            }
            Violation::Frame(rule, args) => {
                reads = [NOW, NEXT]
                    .into_iter()
                    .filter_map(|state| self.stored(*rule, state, args))
                    .collect();
                let cell = namer.cell(*rule, false, args);
                (format!("{cell} changed, but is outside the frame of {of_action}"), at_action)
            }
            Violation::Cell(rule, args) => {
                let value = self.stored(*rule, NEXT, args);
                let cell = value
                    .map(|(_, it)| namer.equation(*rule, false, args, &it))
                    .unwrap_or_default();
                (
                    format!("No run that fits the log so far has {cell} here"),
                    at_action.or(of_rule(*rule)),
                )
            }
            Violation::Derived(rule, args) => {
                let computed;
                (computed, reads) =
                    self.evaluator.at(NEXT).recording(|it| it.cell(*rule, NEXT, args));
                reads.retain(|(cell, _)| cell.rule != *rule);
                let logged =
                    self.stored(*rule, NEXT, args).map(|(_, value)| self.shown(*rule, &value));
                conclusion = computed.ok().zip(logged).map(|(own, logged)| {
                    format!(
                        "Fails as it is logged as {logged}, and defined as {}",
                        self.shown(*rule, &own)
                    )
                });
                (
                    format!("{} differs from its definition", namer.cell(*rule, false, args)),
                    of_rule(*rule),
                )
            }
            Violation::OutOfRange(rule, args) => {
                reads.extend(args.as_ref().and_then(|args| self.stored(*rule, NEXT, args)));
                (out_of_range(model, *rule), of_rule(*rule))
            }
            Violation::Impossible => {
                ("No run of the specification has such a step".into(), at_action)
            }
        };

        let is_step = !violation.is_of_state();
        let rests_on_log = (conclusion.is_some() || !reads.is_empty() || matches!(violation, Violation::Argument(..)))
            && reads.iter().all(|(cell, _)| {
                let is_computed = matches!(model.rules[cell.rule].kind, RuleKind::Closure { .. })
                    || matches!(&model.rules[cell.rule].kind, RuleKind::Defined { case, .. } if model.nodes.is_true(case.when));
                is_computed
                    || self.evaluator.world.is_logged(cell.rule, cell.state, &cell.args)
            });
        let mut details =
            Vec::from_iter(span.map(|span| format!("Stated at {}", program.locate(span))));
        for (state, heading) in
            [(NOW, "Before:"), (NEXT, if is_step { "After:" } else { "State:" })]
        {
            let cells = reads.iter().filter(|(cell, _)| cell.state == state).sorted().dedup();
            let lines = cells.map(|(cell, value)| {
                namer.equation(cell.rule, is_step && state == NEXT, &cell.args, value)
            });
            details.extend(pant_trace::section(heading, lines.collect()));
        }
        details.extend(conclusion);
        Explanation { headline, span, details, rests_on_log }
    }

    fn stored(&mut self, rule: RuleId, state: usize, args: &[Value]) -> Option<(Cell, Value)> {
        let value = pant_eval::World::cell(&mut self.evaluator.world, rule, state, args).ok()?;
        Some((Cell { state, rule, args: args.to_vec() }, value))
    }

    fn shown(&self, rule: RuleId, value: &Value) -> String {
        self.namer.value(value, self.namer.model.rules[rule].result)
    }
}

fn out_of_range(model: &Model, rule: RuleId) -> String {
    let Rule { name, result, .. } = &model.rules[rule];
    format!("'{name}' is outside its type {}", model.sorts.text(*result))
}
