//! What definitions ask of a state, and what is said about them.

use pant_logic::{Encoding, Fact, Start, Steps};
use pant_model::{NodeId, RuleKind, Statement};

use crate::facts;
use crate::finding::Finding;
use crate::inquiry::Inquiry;
use crate::worker::{Job, Worker};

pub fn announcements<'a>(job: &'a Job<'_>) -> impl Iterator<Item = Finding> + 'a {
    job.model.definitions.iter().filter(|each| each.follows_state).map(|each| {
        let name = &job.model.rules[each.rule].name;
        Finding::ok(format!(
            "Rule '{name}' follows its definition and is not checked as an invariant"
        ))
        .at(each.statement.span)
    })
}

/// What the definitions demand of a first state, beyond what computing them gives.
pub fn constraints(worker: &mut Worker<'_>) -> Vec<(Statement, Fact)> {
    let job = worker.job;
    let ranges = job.defined_ranges.get_or_init(|| doubtful_ranges(worker)).iter().copied();
    let recursive =
        facts::recursive_definitions(job.model).map(|statement| (statement, statement.node));
    recursive.chain(ranges).map(|(statement, node)| (statement, facts::holds(node, 0))).collect()
}

/// The ranges of defined rules, less those that hold in any state. Dropping them rids most
/// questions of quantifiers, and for a recursive rule it is a proof by induction.
fn doubtful_ranges(worker: &mut Worker<'_>) -> Vec<(Statement, NodeId)> {
    let model = worker.job.model;
    let ranged =
        model.definitions.iter().filter_map(|each| Some((each, model.rules[each.rule].range?)));
    let is_recursive =
        |rule| matches!(model.rules[rule].kind, RuleKind::Defined { recursive: true, .. });
    let mut inquiry = Inquiry::bare(worker, Start::Any, Steps::Any);
    inquiry.encoding = Encoding { assume_recursion: true, ..inquiry.encoding };
    let doubtful =
        ranged.clone().filter(|&(_, range)| !inquiry.is_impossible(&!facts::holds(range, 0)));
    let mut doubtful: Vec<_> = doubtful.collect();
    // Each proof took all recursive calls to be in range, so one failure voids them all.
    if doubtful.iter().any(|(each, _)| is_recursive(each.rule)) {
        doubtful = ranged.collect();
    }
    doubtful.into_iter().map(|(each, range)| (each.statement, range)).collect()
}
