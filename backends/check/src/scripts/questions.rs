//! Each obligation as one question that needs no earlier answer.

use pant_ir::{Span, print};
use pant_model::{
    Fact, Model, Obligation, Premise, PremiseRole, Property, Statement, Unrolling, relation,
};

use crate::claims::{Claims, Subject};
use crate::settings::Settings;

pub struct ScriptQuestion {
    /// What its file is called.
    pub name: String,
    /// Its result line when it holds.
    pub claim: String,
    pub span: Option<Span>,
    pub holds_if_sat: bool,
    pub caveat: Option<&'static str>,
    pub unrolling: Unrolling,
    pub assertions: Vec<Assertion>,
}

pub struct Assertion {
    pub label: String,
    pub span: Option<Span>,
    pub fact: Fact,
}

/// In the order of the result lines.
pub fn all(claims: Claims<'_>, settings: &Settings) -> Vec<ScriptQuestion> {
    let asked = settings.obligations(claims.model).into_iter();
    asked.map(|obligation| question(claims, obligation, settings.steps)).collect()
}

fn question(claims: Claims<'_>, obligation: Obligation, steps: usize) -> ScriptQuestion {
    let (model, hypothesis) = (claims.model, obligation.hypothesis(claims.model));
    let assertion = |label: &str, statement: Option<&Statement>, fact| Assertion {
        label: match statement {
            Some(statement) => {
                format!("{label}: {}", print::source(claims.program, statement.expr))
            }
            None => label.into(),
        },
        span: statement.map(|statement| statement.span),
        fact,
    };
    // A script cannot unfold a recursion further on demand, so each one states its equation.
    let premises = Premise::equations(model).chain(hypothesis.premises(model));
    let premises = premises.map(|it| assertion(role(it.role), it.statement.as_ref(), it.fact));
    let mut assertions: Vec<_> = premises.collect();
    assertions.extend(sought(obligation).map(|label| {
        let steps = if obligation.is_of_runs() { steps } else { 0 };
        assertion(label, obligation.statement(model), within(model, obligation, steps))
    }));
    let kind = Subject::from(obligation).kind();
    ScriptQuestion {
        name: format!("{kind} {}", obligation.action(model).map_or("", |it| claims.label(it))),
        claim: claims.line_within(obligation, steps),
        span: obligation.span(claims.program, model),
        holds_if_sat: obligation.is_existential(),
        caveat: caveat(model, obligation),
        unrolling: hypothesis.unrolling(),
        assertions,
    }
}

/// That a run has what is sought after so many steps, or fewer.
fn within(model: &Model, obligation: Obligation, steps: usize) -> Fact {
    (0..steps).rev().fold(obligation.sought(model, steps), |later, at| {
        let goes_on =
            [relation::well_formed(model, at), relation::canonical_transition(model, at), later];
        Fact::Any(vec![obligation.sought(model, at), Fact::All(goes_on.into())])
    })
}

fn role(role: PremiseRole) -> &'static str {
    match role {
        PremiseRole::Equation => "Definition",
        PremiseRole::WellFormed(_) => "In range",
        PremiseRole::Initially => "Initially",
        PremiseRole::Invariant => "Invariant",
        PremiseRole::Guard => "Guard",
        PremiseRole::Body => "Body",
        PremiseRole::KeptRanges => "What the action does not assign keeps its range and definition",
    }
}

/// What the last assertion is called, unless the premises are the whole question.
fn sought(obligation: Obligation) -> Option<&'static str> {
    Some(match obligation {
        Obligation::Consistent | Obligation::CanStart | Obligation::CanBeEnabled(_) => return None,
        Obligation::HoldsInitially(Property::Invariant(_))
        | Obligation::Preserves(_, Property::Invariant(_))
        | Obligation::Entailed(_) => "The denial of",
        Obligation::HoldsInitially(_) => "That is not so for",
        Obligation::HasTransition(_) => "What it assigns is in range",
        Obligation::Preserves(..) => "That is not so afterwards",
        Obligation::Unblocked(_) => "Its conditions hold, and its body has no solution",
        Obligation::Fires(_) => "A path ends with a step by the action",
        Obligation::NoDeadlock => "A path ends where no action is enabled",
        Obligation::AlwaysHolds(_) => "A path ends by breaking",
        Obligation::Exhaustive(_) => "No arm is true in",
    })
}

fn caveat(model: &Model, obligation: Obligation) -> Option<&'static str> {
    match obligation {
        Obligation::HasTransition(_) => Some(
            "If the preconditions are unsatisfiable too, --check asks this without the invariants.",
        ),
        Obligation::Unblocked(_) if model.has_runs() => {
            Some("If this fails, --check goes on to ask whether a run reaches such a state.")
        }
        Obligation::Fires(_) => Some("If this fails, --check goes on to search longer paths."),
        _ => None,
    }
}
