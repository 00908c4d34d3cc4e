//! Each obligation as one question that needs no earlier answer.

use pant_ir::{Program, Span, print};
use pant_model::{Fact, Start, Steps, Unrolling};
use pant_model::{Model, Scope, Statement};

use crate::claims;
use crate::obligations::definitions;
use crate::settings::Settings;
use pant_model::Target;
use pant_model::relation::{self, during, holds};

pub struct Question {
    /// What its file is called.
    pub name: String,
    /// Its result line when it holds.
    pub claim: String,
    pub span: Option<Span>,
    pub holds_if_sat: bool,
    pub caveat: Option<&'static str>,
    pub unrolling: Unrolling,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub label: String,
    pub span: Option<Span>,
    pub fact: Fact,
}

struct Asker<'a> {
    program: &'a Program,
    model: &'a Model,
    questions: Vec<Question>,
}

/// In the order of the result lines.
pub fn all(program: &Program, model: &Model, settings: &Settings) -> Vec<Question> {
    let mut asker = Asker { program, model, questions: Vec::new() };
    asker.states();
    asker.actions();
    if !model.init.is_empty() && !model.actions.is_empty() && settings.steps > 0 {
        asker.paths(settings);
    }
    asker.goals();
    asker.questions
}

fn part(label: impl Into<String>, fact: Fact) -> Part {
    Part { label: label.into(), span: None, fact }
}

impl Asker<'_> {
    fn text(&self, statement: &Statement) -> String {
        print::source(self.program, statement.expr)
    }

    fn stated(&self, role: &str, statement: &Statement, fact: Fact) -> Part {
        Part {
            label: format!("{role}: {}", self.text(statement)),
            span: Some(statement.span),
            fact,
        }
    }

    /// Starts a question about the runs of an unrolling, which holds if there is one.
    fn ask(
        &mut self,
        name: String,
        claim: String,
        span: Option<Span>,
        start: Start,
        steps: Steps,
    ) -> &mut Question {
        let model = self.model;
        let mut parts: Vec<_> = definitions::equations(model)
            .map(|(each, fact)| self.stated("Definition", &each, fact))
            .collect();
        for property in model.defined_properties().filter(|_| start != Start::Initial) {
            let definition = property.rule().and_then(|rule| model.definition(rule));
            let fact = holds(model.property(property), 0);
            parts.extend(definition.map(|it| self.stated("In range", &it.statement, fact)));
        }
        let init =
            model.init.iter().filter(|_| start == Start::Initial).map(|each| ("Initially", each));
        let invariants =
            model.invariants.iter().filter(|each| start == Start::Invariant || each.assumed);
        let premises = init.chain(invariants.map(|each| ("Invariant", &each.statement)));
        parts.extend(premises.map(|(role, each)| self.stated(role, each, holds(each.node, 0))));
        self.questions.push_mut(Question {
            name,
            claim,
            span,
            holds_if_sat: true,
            caveat: None,
            unrolling: Unrolling { start, steps },
            parts,
        })
    }

    /// Makes the last question one that holds if no run also satisfies this.
    fn deny(&mut self, counterexample: Part) {
        if let Some(question) = self.questions.last_mut() {
            question.holds_if_sat = false;
            question.parts.push(counterexample);
        }
    }

    fn deny_statement(&mut self, statement: &Statement, fact: Fact) {
        self.deny(self.stated("The denial of", statement, !fact));
    }

    /// Starts a question about the action's guards and, unless only its frame is wanted, its body.
    fn ask_of_action(
        &mut self,
        name: &str,
        claim: String,
        span: Option<Span>,
        steps: Steps,
    ) -> &mut Question {
        let (Steps::Of(action) | Steps::FrameOf(action)) = steps else {
            return self.ask(name.into(), claim, span, Start::Invariant, steps);
        };
        let declared = &self.model.actions[action];
        let mut parts: Vec<_> = declared
            .pre
            .iter()
            .map(|each| self.stated("Guard", each, during(action, each.node, 0)))
            .collect();
        if steps == Steps::Of(action) {
            parts.extend(
                declared
                    .post
                    .iter()
                    .map(|each| self.stated("Body", each, during(action, each.node, 0))),
            );
            parts.push(part(
                "What the action does not assign keeps its range and definition",
                relation::after_step(self.model, action, 0),
            ));
        }
        let span = span.or(Some(self.program[declared.decl].span));
        let question =
            self.ask(format!("{name} {}", declared.label), claim, span, Start::Invariant, steps);
        question.parts.extend(parts);
        question
    }

    fn states(&mut self) {
        let model = self.model;
        if !model.invariants.is_empty() || !model.definitions.is_empty() {
            self.ask(
                "invariants".into(),
                claims::CONSISTENT.into(),
                None,
                Start::Invariant,
                Steps::Any,
            );
        }
        if model.init.is_empty() {
            return;
        }
        self.ask(
            "initial state".into(),
            claims::CAN_START.into(),
            None,
            Start::Initial,
            Steps::Any,
        );
        for statement in
            model.invariants.iter().filter(|each| !each.assumed).map(|each| &each.statement)
        {
            let claim = claims::holds_initially(&self.text(statement));
            self.ask("initially".into(), claim, Some(statement.span), Start::Initial, Steps::Any);
            self.deny_statement(statement, holds(statement.node, 0));
        }
    }

    fn actions(&mut self) {
        let model = self.model;
        for (action, declared) in model.actions.iter() {
            let claim = claims::has_transition(&declared.label);
            let in_range =
                part("What it assigns is in range", relation::assigned_in_range(model, action, 1));
            let question = self.ask_of_action("postconditions", claim, None, Steps::Of(action));
            question.parts.push(in_range);
            question.caveat = Some(
                "If the preconditions are unsatisfiable too, --check asks this without the invariants.",
            );
        }
        for (action, declared) in model.actions.iter() {
            for statement in model
                .invariants
                .iter()
                .filter(|each| model.affects(action, each))
                .map(|each| &each.statement)
            {
                let claim = claims::preserved_by(&declared.label, &self.text(statement));
                self.ask_of_action("preservation", claim, Some(statement.span), Steps::Of(action));
                self.deny_statement(statement, holds(statement.node, 1));
            }
        }
        for (action, declared) in model.actions.iter() {
            for property in model.well_formedness(action) {
                let claim = claims::keeps(model, &declared.label, property);
                self.ask_of_action("range", claim, None, Steps::Of(action));
                self.deny(part("That is not so afterwards", !holds(model.property(property), 1)));
            }
        }
        for (action, declared) in model.actions.iter() {
            self.ask_of_action(
                "preconditions",
                claims::can_be_enabled(&declared.label),
                None,
                Steps::FrameOf(action),
            );
        }
    }

    fn paths(&mut self, settings: &Settings) {
        let (model, steps) = (self.model, settings.steps);
        let sound = |at| relation::well_formed(model, at);
        // Some path reaches a bad state at or after each step in turn.
        let within = |bad: &dyn Fn(usize) -> Fact| {
            (0..steps).rev().fold(bad(steps), |later, at| {
                Fact::Any(vec![
                    bad(at),
                    Fact::All(vec![sound(at), relation::any_transition(model, at), later]),
                ])
            })
        };
        if settings.deadlock {
            let claim = claims::no_deadlock(steps);
            self.ask("deadlock".into(), claim, None, Start::Initial, Steps::Any);
            self.deny(part(
                "A path ends where no action is enabled",
                within(&|at| Target::Deadlock.reached(model, at, &[])),
            ));
        }
        for statement in
            model.invariants.iter().filter(|each| !each.assumed).map(|each| &each.statement)
        {
            let claim = claims::holds_for(&self.text(statement), steps);
            self.ask(
                "reachability".into(),
                claim,
                Some(statement.span),
                Start::Initial,
                Steps::Any,
            );
            self.deny(self.stated(
                "A path ends by breaking",
                statement,
                within(&|at| !holds(statement.node, at)),
            ));
        }
    }

    fn goals(&mut self) {
        let model = self.model;
        for site in &model.conds {
            let (statement, action) = (&site.exhaustive, site.scope.action());
            let claim = claims::exhaustive(&self.text(statement));
            self.ask_of_action(
                "cond",
                claim,
                Some(statement.span),
                action.map_or(Steps::Any, Steps::FrameOf),
            );
            self.deny(self.stated(
                "No arm is true in",
                statement,
                !Fact::Holds { node: statement.node, at: 0, action },
            ));
        }
        for goal in &model.goals {
            let (statement, action) = (&goal.statement, goal.scope.action());
            let (claim, span) = (
                crate::obligations::goals::wording(self.program, model, goal).0,
                Some(statement.span),
            );
            match goal.scope {
                Scope::Initial => self.ask("goal".into(), claim, span, Start::Initial, Steps::Any),
                Scope::Plain | Scope::Action(_) => {
                    self.ask_of_action("goal", claim, span, action.map_or(Steps::Any, Steps::Of))
                }
            };
            self.deny_statement(statement, Fact::Holds { node: statement.node, at: 0, action });
        }
    }
}
