//! The ways in which a state or a step can break the specification.

use pant_ir::{Program, Span, print};
use pant_model::{ActionId, CoreVarId, Model, Rule, RuleId, Statement, Value};

use crate::{Args, Namer, Trace};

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
    Argument(CoreVarId, Value),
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

    /// Where the specification says what is broken. `action` is that of the step, if it is known.
    pub fn span(&self, program: &Program, model: &Model, action: Option<ActionId>) -> Option<Span> {
        let of_rule = |rule: RuleId| model.rules[rule].decl.map(|decl| program[decl].span);
        let of_action = action.map(|action| program[model.actions[action].decl].span);
        match *self {
            Violation::False(_, statement) => Some(statement.span),
            Violation::Argument(..) | Violation::Frame(..) | Violation::Impossible => of_action,
            Violation::Cell(rule, _) => of_action.or(of_rule(rule)),
            Violation::Derived(rule, _) | Violation::OutOfRange(rule, _) => of_rule(rule),
        }
    }

    /// What is broken at the end of the trace, in one line.
    pub fn headline(&self, program: &Program, namer: &Namer<'_>, trace: &Trace) -> String {
        let model = namer.model;
        let label = trace.steps.last().map(|call| &model.actions[call.action].label);
        let action = label.map(|label| format!("action '{label}'")).unwrap_or_default();
        match self {
            Violation::False(role, statement) => {
                let text = print::source(program, statement.expr);
                match *role {
                    StatementRole::Initial => format!("Initial condition '{text}' does not hold"),
                    StatementRole::Guard => {
                        format!("Precondition '{text}' of {action} does not hold")
                    }
                    StatementRole::Postcondition => {
                        format!("Postcondition '{text}' of {action} does not hold")
                    }
                    StatementRole::Invariant => format!("Invariant '{text}' does not hold"),
                    StatementRole::Termination(rule) => {
                        format!("Rule '{}' is not well defined", model.rules[rule].name)
                    }
                    StatementRole::Range(rule) => out_of_range(model, rule),
                }
            }
            Violation::Argument(param, value) => {
                let sort = model.sorts.text(model.nodes.vars[*param].sort);
                format!("Argument {} of {action} is outside {sort}", namer.binding(*param, value))
            }
            Violation::Frame(rule, args) => {
                let cell = namer.cell(*rule, false, args);
                format!("{cell} changed, but is outside the frame of {action}")
            }
            Violation::Cell(rule, args) => {
                let value = trace.states.last().and_then(|state| state.get(*rule, args));
                let cell =
                    value.map(|it| namer.equation(*rule, false, args, it)).unwrap_or_default();
                format!("No run that fits the log so far has {cell} here")
            }
            Violation::Derived(rule, args) => {
                format!("{} differs from its definition", namer.cell(*rule, false, args))
            }
            Violation::OutOfRange(rule, _) => out_of_range(model, *rule),
            Violation::Impossible => "No run of the specification has such a step".into(),
        }
    }
}

fn out_of_range(model: &Model, rule: RuleId) -> String {
    let Rule { name, result, .. } = &model.rules[rule];
    format!("'{name}' is outside its type {}", model.sorts.text(*result))
}
