//! The words for each obligation, as its result line and its script both put it.

use pant_ir::{Program, Span, print};
use pant_model::{ActionId, Model, Obligation, Property, RuleId, Scope};
use pant_trace::Explanation;

/// What a result is about.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Obligation(Obligation),
    Definition(RuleId),
    Specification,
}

impl From<Obligation> for Subject {
    fn from(obligation: Obligation) -> Self {
        Subject::Obligation(obligation)
    }
}

impl Subject {
    /// A name for programs to go by.
    pub fn kind(self) -> &'static str {
        let obligation = match self {
            Subject::Obligation(obligation) => obligation,
            Subject::Definition(_) => return "definition",
            Subject::Specification => return "verified",
        };
        match obligation {
            Obligation::Consistent => "invariants",
            Obligation::CanStart => "initial-state",
            Obligation::HoldsInitially(Property::Invariant(_)) => "initially",
            Obligation::HasTransition(_) => "postconditions",
            Obligation::Preserves(_, Property::Invariant(_)) => "preservation",
            Obligation::HoldsInitially(_) | Obligation::Preserves(..) => "range",
            Obligation::Unblocked(_) => "blocked",
            Obligation::CanBeEnabled(_) => "preconditions",
            Obligation::Fires(_) => "fires",
            Obligation::NoDeadlock => "deadlock",
            Obligation::AlwaysHolds(_) => "reachability",
            Obligation::Exhaustive(_) => "cond",
            Obligation::Entailed(_) => "goal",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Claims<'a> {
    pub program: &'a Program,
    pub model: &'a Model,
}

impl<'a> Claims<'a> {
    /// The result line of an obligation that holds. One about runs is said of every depth.
    pub fn line(self, obligation: Obligation) -> String {
        let text = self.statement(obligation);
        match obligation {
            Obligation::Consistent => "Invariants are jointly satisfiable".into(),
            Obligation::CanStart => "Initial state is satisfiable".into(),
            Obligation::HoldsInitially(Property::Invariant(_)) => {
                format!("Invariant '{text}' holds in initial state")
            }
            Obligation::HoldsInitially(property) => {
                format!("Initial state keeps {}", self.well_formed(property))
            }
            Obligation::HasTransition(action) => {
                format!("Action '{}' postconditions are satisfiable", self.label(action))
            }
            Obligation::Preserves(action, Property::Invariant(_)) => {
                format!("Invariant preserved by action '{}': {text}", self.label(action))
            }
            Obligation::Preserves(action, property) => {
                format!("Action '{}' keeps {}", self.label(action), self.well_formed(property))
            }
            Obligation::Unblocked(action) => {
                format!("Action '{}' is never blocked by its own body", self.label(action))
            }
            Obligation::CanBeEnabled(action) => {
                format!("Action '{}' preconditions are satisfiable", self.label(action))
            }
            Obligation::Fires(action) => format!("Action '{}' can fire", self.label(action)),
            Obligation::NoDeadlock => "No reachable deadlock at any depth".into(),
            Obligation::AlwaysHolds(_) => {
                format!("Invariant '{text}' holds in every reachable state")
            }
            Obligation::Exhaustive(_) => format!("Cond arms are exhaustive: {text}"),
            Obligation::Entailed(index) => match self.model.goals[index].scope.action() {
                Some(action) => format!("Entailed by action '{}': {text}", self.label(action)),
                None => format!("Entailed: {text}"),
            },
        }
    }

    /// Likewise, but one about runs is said of those with so many steps.
    pub fn line_within(self, obligation: Obligation, steps: usize) -> String {
        let reach = format!("{steps} steps from initial state");
        match obligation {
            Obligation::NoDeadlock => format!("No reachable deadlock within {reach}"),
            Obligation::AlwaysHolds(_) => {
                format!("Invariant '{}' holds for {reach}", self.statement(obligation))
            }
            Obligation::Fires(_) => format!("{} within {reach}", self.line(obligation)),
            _ => self.line(obligation),
        }
    }

    /// The text of the invariant, `cond` or goal that an obligation is about.
    pub fn statement(self, obligation: Obligation) -> String {
        let is_initial = |index: usize| self.model.goals[index].scope == Scope::Initial;
        let initially = matches!(obligation, Obligation::Entailed(index) if is_initial(index));
        let text = obligation.statement(self.model).map(|it| print::source(self.program, it.expr));
        format!("{}{}", if initially { "initially " } else { "" }, text.unwrap_or_default())
    }

    /// The claim that a subject is part of. Results are grouped by it.
    pub fn heading(self, subject: Subject) -> String {
        let obligation = match subject {
            Subject::Obligation(obligation) => obligation,
            Subject::Definition(rule) => {
                return format!("Definition of '{}'", self.model.rules[rule].name);
            }
            Subject::Specification => return "Something is verified".into(),
        };
        let text = self.statement(obligation);
        match obligation {
            Obligation::Consistent | Obligation::CanStart | Obligation::Fires(_) => {
                self.line(obligation)
            }
            // With nowhere to start, no more can be said of it.
            Obligation::Preserves(_, Property::Invariant(_)) if self.model.init.is_empty() => {
                format!("Invariant '{text}' is preserved")
            }
            Obligation::HoldsInitially(Property::Invariant(_))
            | Obligation::Preserves(_, Property::Invariant(_))
            | Obligation::AlwaysHolds(_) => format!("Invariant '{text}'"),
            Obligation::HoldsInitially(property) | Obligation::Preserves(_, property) => {
                format!("Rule '{}' stays {}", self.rule(property), wanted_of(property))
            }
            Obligation::HasTransition(action)
            | Obligation::Unblocked(action)
            | Obligation::CanBeEnabled(action) => {
                format!("Action '{}' is satisfiable", self.label(action))
            }
            Obligation::NoDeadlock => "No reachable deadlock".into(),
            Obligation::Exhaustive(_) => format!("Cond '{text}' is exhaustive"),
            Obligation::Entailed(index) => match self.model.goals[index].scope.action() {
                Some(action) => {
                    format!("Goal '{text}' is entailed by action '{}'", self.label(action))
                }
                None => format!("Goal '{text}' is entailed"),
            },
        }
    }

    /// What was asked, whatever the answer.
    pub fn name(self, subject: Subject) -> String {
        match subject {
            Subject::Obligation(obligation) => self.line(obligation),
            Subject::Definition(_) | Subject::Specification => self.heading(subject),
        }
    }

    pub fn span(self, subject: Subject) -> Option<Span> {
        match subject {
            Subject::Obligation(obligation) => obligation.span(self.program, self.model),
            Subject::Definition(rule) => self.model.definition(rule).map(|it| it.statement.span),
            Subject::Specification => None,
        }
    }

    pub fn label(self, action: ActionId) -> &'a str {
        &self.model.actions[action].label
    }

    /// The name of the rule that a range or a recursion belongs to.
    pub fn rule(self, property: Property) -> &'a str {
        property.rule().map_or("", |rule| &self.model.rules[rule].name)
    }

    /// `'stock' in range`
    fn well_formed(self, property: Property) -> String {
        format!("'{}' {}", self.rule(property), wanted_of(property))
    }

    /// `'stock' out of Nat0`, by the range that the explanation shows it to leave.
    pub fn out_of_range(self, rule: RuleId, shown: &Explanation) -> String {
        let Model { rules, sorts, .. } = self.model;
        let range = shown.out_of_range.iter().find(|&&(own, _)| own == rule);
        let range = range.map_or_else(|| sorts.text(rules[rule].result), |&(_, it)| it.into());
        format!("'{}' out of {range}", rules[rule].name)
    }
}

fn wanted_of(rule: Property) -> &'static str {
    if let Property::Range(_) = rule { "in range" } else { "well defined" }
}
