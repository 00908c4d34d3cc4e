//! Has counterexamples and conflicts explained.

use pant_model::{Domain, Hypothesis, Obligation, Property, RuleId, Statement};
use pant_symbolic::{Conflict, Extent, Purpose, Query, SizeEffect, Witness, Worker};
use pant_trace::{Explainer, Explanation, Trace};

use crate::checker::Checker;

impl Checker<'_> {
    pub fn explainer<'t>(&'t self, trace: &'t Trace) -> Explainer<'t> {
        Explainer::new(self.program, self.model, trace).with_itf(self.settings.keeps_traces)
    }

    /// Finds a simple counterexample to an obligation that is known to have one.
    pub fn counterexample(&self, query: &mut Query<'_, '_>, obligation: Obligation) -> Explanation {
        match query.find(&obligation.sought(self.model, 0), Purpose::Show) {
            Ok(Some(witness)) => self.explain(query, witness, obligation),
            Ok(None) | Err(_) => Explanation::default(),
        }
    }

    /// Shows how a state, or one step, breaks an obligation.
    pub fn explain(
        &self,
        query: &mut Query<'_, '_>,
        mut witness: Witness,
        obligation: Obligation,
    ) -> Explanation {
        let (model, hypothesis) = (self.model, obligation.hypothesis(self.model));
        let extent = match obligation {
            Obligation::Unblocked(_) => Extent { steps: 0, attempts_another: true },
            _ => Extent::steps(usize::from(hypothesis.action().is_some())),
        };
        let trace = query.trace(&mut witness, &obligation.sought(model, 0), extent);
        let explainer = self.explainer(&trace);
        match (obligation, obligation.statement(model), hypothesis) {
            (Obligation::Unblocked(_), ..) => {
                self.blocked_at_end(query.worker, &trace, Explainer::blocked)
            }
            (Obligation::Preserves(_, Property::Invariant(_)), Some(it), _) => {
                explainer.step(it, 1)
            }
            (Obligation::Preserves(_, it), ..) => explainer.ill_formed_step(model.property(it)),
            (Obligation::HoldsInitially(property), Some(&it), _) => {
                explainer.state(&Statement { node: model.property(property), ..it })
            }
            (_, Some(statement), Hypothesis::Step(_)) => explainer.step(statement, 0),
            (_, Some(statement), Hypothesis::Guards(_)) => explainer.attempt(statement),
            (_, Some(statement), _) => explainer.state(statement),
            (_, None, _) => Explanation::default(),
        }
    }

    /// Has `show` explain a trace that ends in a blocked step, given the statements that conflict.
    pub fn blocked_at_end<'t>(
        &'t self,
        worker: &mut Worker<'_>,
        trace: &'t Trace,
        show: impl FnOnce(Explainer<'t>, &[Statement]) -> Explanation,
    ) -> Explanation {
        let conflict = Conflict::blocking(worker, trace);
        let mut explanation = show(self.explainer(trace), &conflict.statements);
        explanation.lines.extend(conflict.ranges.iter().map(|&it| format!("  {}", self.range(it))));
        explanation
    }

    fn range(&self, rule: RuleId) -> String {
        let rule = &self.model.rules[rule];
        format!("the type of '{}' is {}", rule.name, self.model.sorts.text(rule.result))
    }

    pub fn conflict_lines(&self, conflict: &Conflict) -> Vec<String> {
        let Self { program, model, .. } = *self;
        let statements = conflict.statements.iter().map(|statement| {
            let is_initial = model.init.iter().any(|init| init.span == statement.span);
            let prefix = if is_initial { "initially " } else { "" };
            format!("{}: {prefix}{}", program.locate(statement.span), self.text(statement))
        });
        let ranges = conflict.ranges.iter().map(|&rule| self.range(rule));
        let sizes = conflict.sizes.iter().map(|(domain, effect)| {
            let Domain { name, size, .. } = &model.sorts.domains[*domain];
            let effect = match effect {
                SizeEffect::ResolvedAt(other) => format!("goes away with --bound {name}={other}"),
                SizeEffect::MayNeedFiniteness => format!("may rest on {name} being finite"),
            };
            format!("the size of {name} is {size}; the conflict {effect}")
        });
        let lines = statements.chain(ranges).chain(sizes).map(|line| format!("  {line}"));
        ["Conflicting constraints:".to_owned()].into_iter().chain(lines).collect()
    }
}
