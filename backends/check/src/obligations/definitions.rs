//! What definitions ask of a state, and what is said about them.

use pant_interface::Verdict;
use pant_model::{Definition, Model, Property, Statement};
use pant_model::{Fact, Start, Steps};
use pant_symbolic::Encoding;

use crate::finding::{Finding, UnknownReason};
use crate::query::{Purpose, Query};
use crate::worker::{Job, Worker};
use crate::{claims, explain};
use pant_model::relation;

pub fn announcements<'a>(job: &'a Job<'_>) -> impl Iterator<Item = Finding> + 'a {
    job.model.definitions.iter().filter(|each| each.follows_state).map(|each| {
        let name = &job.model.rules[each.rule].name;
        Finding::ok(format!(
            "Rule '{name}' follows its definition and is not checked as an invariant"
        ))
        .at(each.statement.span)
    })
}

/// The ranges and recursions of definitions that some state may break.
pub fn doubtful(worker: &mut Worker<'_>) -> Vec<Property> {
    worker.job.doubtful.get_or_init(|| find_doubtful(worker)).clone()
}

/// Those as demands on the first state, each with the definition that it comes from.
pub fn constraints(worker: &mut Worker<'_>) -> Vec<(Statement, Fact)> {
    let model = worker.job.model;
    let each = doubtful(worker).into_iter().filter_map(|property| {
        Some((
            model.definition(property.rule()?)?.statement,
            relation::holds(model.property(property), 0),
        ))
    });
    each.collect()
}

/// The equations of recursions that may not end, and so may have no solution. Other questions
/// unfold them where they are applied.
pub fn equations(model: &Model) -> impl Iterator<Item = (Statement, Fact)> {
    let unproven = model.definitions.iter().filter(|each| model.may_diverge(each.rule));
    unproven.map(|each| (each.statement, relation::holds(each.statement.node, 0)))
}

/// Leaving out what holds in any state rids most questions of quantifiers, and for a recursive rule
/// it is a proof by induction.
fn find_doubtful(worker: &mut Worker<'_>) -> Vec<Property> {
    let model = worker.job.model;
    let mut query = Query::bare(worker, Start::Any, Steps::Any);
    query.encoding = Encoding { assume_recursion: true, ..query.encoding };
    let is_doubtful =
        |&it: &Property| !query.is_impossible(&!relation::holds(model.property(it), 0));
    let doubtful: Vec<_> = model.defined_properties().filter(is_doubtful).collect();
    // Each proof took all recursive calls to be in range, so one failure voids them all.
    match doubtful.iter().filter_map(|it| it.rule()).any(|rule| model.is_infinite_recursion(rule)) {
        true => model.defined_properties().collect(),
        false => doubtful,
    }
}

/// Whether the definitions are in range, and well defined, in each first state. Without Init, that
/// is any state that satisfies the invariants.
pub fn well_formedness(worker: &mut Worker<'_>) -> Vec<Finding> {
    let (model, mut findings) = (worker.job.model, Vec::new());
    let (properties, has_init) = (doubtful(worker), !model.init.is_empty());
    let start = if has_init { Start::Initial } else { Start::Invariant };
    let mut query = Query::bare(worker, start, Steps::Any);
    query.assume(if has_init { relation::initial(model) } else { relation::invariants(model, 0) });
    for property in properties {
        let Some(definition) = property.rule().and_then(|it| model.definition(it)) else {
            continue;
        };
        let (name, node) = (&model.rules[definition.rule].name, model.property(property));
        let purpose = if has_init { Purpose::Show } else { Purpose::Screen };
        let finding = match query.find(&!relation::holds(node, 0), purpose) {
            Ok(Some(mut witness)) => {
                let statement = Statement { node, ..definition.statement };
                let state = explain::state(&mut query, &mut witness, &statement, None, 0);
                let fault = claims::out_of_range(model, property, &state);
                let (verdict, text) = match (has_init, property) {
                    (true, Property::Range(_)) => {
                        (Verdict::Fail, format!("Initial state takes {fault}"))
                    }
                    (false, Property::Range(_)) => {
                        (Verdict::Warn, format!("A definition may take {fault}"))
                    }
                    (true, _) => (
                        Verdict::Fail,
                        format!("Rule '{name}' is not well defined (reachable from initial state)"),
                    ),
                    (false, _) => (Verdict::Warn, format!("Rule '{name}' may not be well defined")),
                };
                Finding::new(verdict, text).with(state)
            }
            Err(doubt) if has_init => {
                let claim = format!("Initial state keeps {}", claims::well_formed(model, property));
                Finding::unsettled(claim, doubt)
            }
            // Without Init it is assumed, like a type.
            Ok(None) | Err(_) => continue,
        };
        findings.push(finding.at(definition.statement.span));
    }
    for Definition { rule, statement, follows_state } in &model.definitions {
        let reads_state = || model.sources([*rule]).into_iter().any(|it| model.is_free(it));
        if model.may_diverge(*rule) && (*follows_state || has_init && reads_state()) {
            let claim = format!("Rule '{}' is well defined", model.rules[*rule].name);
            let reason = "it has infinitely many cells, and no argument moves towards a limit";
            findings.push(
                Finding::unsettled(claim, UnknownReason::Unknown(reason.into())).at(statement.span),
            );
        }
    }
    findings
}
