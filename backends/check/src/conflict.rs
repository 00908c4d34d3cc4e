//! Finds a minimal set of statements that cannot hold together, and what else they clash with.

use itertools::Itertools;
use pant_model::{ActionId, Domain, DomainId, Model, Node, Sort, Statement, Value};
use pant_model::{Fact, Start, Steps};

use crate::finding::UnknownReason;
use crate::query::{Purpose, Query};
use crate::worker::Worker;
use pant_model::relation::{self, holds};

/// The largest size that a domain is tried at, to see whether its size matters.
const MAX_TRIED_SIZE: i64 = 24;
/// A size at which a solver can make no use of there being a last element.
const ENDLESS: u32 = u32::MAX;

type Item = (Statement, Fact);

pub struct Conflict {
    statements: Vec<Statement>,
    pub lines: Vec<String>,
}

/// The action that some statements are about, and whether they include its next state.
type Stepping = Option<(ActionId, bool)>;

impl Conflict {
    /// The statements must be unsatisfiable.
    pub fn among(
        worker: &mut Worker<'_>,
        stepping: Stepping,
        statements: impl Iterator<Item = Item>,
    ) -> Self {
        let (job, items) = (worker.job, statements.collect_vec());
        let items = shrink(&mut open(worker, stepping, true), &[], &items, true);
        let together = Fact::All(items.iter().map(|(_, fact)| fact.clone()).collect());

        let reads = job.model.reads(items.iter().map(|(statement, _)| statement.node));
        let used = job
            .model
            .definitions
            .iter()
            .filter(|each| reads.contains(&each.rule))
            .map(|each| each.statement);
        let statements = items.iter().map(|&(statement, _)| statement).chain(used);
        let statements = statements
            .sorted_by_key(|each| each.span)
            .dedup_by(|a, b| a.span == b.span)
            .collect_vec();
        let mut lines = vec!["Conflicting constraints:".to_owned()];
        for statement in &statements {
            let prefix = if job.model.init.iter().any(|init| init.span == statement.span) {
                "initially "
            } else {
                ""
            };
            lines.push(format!(
                "  {}: {prefix}{}",
                job.program.locate(statement.span),
                job.text(statement)
            ));
        }

        let ranged = reads
            .into_iter()
            .sorted()
            .map(|rule| &job.model.rules[rule])
            .filter(|rule| rule.range.is_some())
            .collect_vec();
        if !ranged.is_empty()
            && (items.iter().any(|item| is_range(job.model, item))
                || is_possible(open(worker, stepping, false), &together))
        {
            lines.extend(ranged.iter().map(|rule| {
                format!("  the type of '{}' is {}", rule.name, job.model.sorts.text(rule.result))
            }));
        }
        for (domain, Domain { name, size: own, .. }) in job.model.sorts.domains.iter() {
            let Some(sizes) = sizes_to_try(job.model, domain, &statements) else { continue };
            let at = |worker: &mut Worker<'_>, size, ask: &dyn Fn(Query<'_, '_>) -> bool| {
                let mut variant = job.model.clone();
                variant.sorts.domains[domain].size = size;
                worker.on_variant(&variant, |worker| {
                    worker.encoding.ground_domains &= size != ENDLESS;
                    ask(open(worker, stepping, true))
                })
            };
            let resolves = |query: Query<'_, '_>| is_possible(query, &together);
            let escapes = |mut query: Query<'_, '_>| {
                matches!(query.find(&together, Purpose::Dismiss), Err(UnknownReason::Unknown(_)))
            };
            if let Some(size) = sizes.into_iter().find(|&size| at(worker, size, &resolves)) {
                lines.push(format!("  the size of {name} is {own}; the conflict goes away with --bound {name}={size}"));
            } else if at(worker, ENDLESS, &escapes) {
                lines.push(format!(
                    "  the size of {name} is {own}; the conflict may rest on {name} being finite"
                ));
            }
        }
        Self { statements, lines }
    }

    pub fn includes(&self, statement: &Statement) -> bool {
        self.statements.iter().any(|own| own.span == statement.span)
    }
}

fn is_range(model: &Model, (statement, fact): &Item) -> bool {
    *fact != holds(statement.node, 0)
        && model.definitions.iter().any(|each| each.statement.span == statement.span)
}

/// A query in which nothing is built to satisfy any statement, so that each can be left out.
fn open<'w, 'a>(worker: &'w mut Worker<'a>, stepping: Stepping, ranges: bool) -> Query<'w, 'a> {
    let model = worker.job.model;
    let mut query = Query::bare(
        worker,
        Start::Any,
        stepping.map_or(Steps::Any, |(action, _)| Steps::FrameOf(action)),
    );
    query.encoding.ranges = ranges;
    if let (Some((action, true)), true) = (stepping, ranges) {
        query.assume(relation::assigned_in_range(model, action, 1));
    }
    query
}

fn is_possible(mut query: Query<'_, '_>, fact: &Fact) -> bool {
    matches!(query.find(fact, Purpose::Screen), Ok(Some(_)))
}

/// QuickXplain: the least of `candidates` that still clashes with `kept`, preferring the earlier.
fn shrink(
    query: &mut Query<'_, '_>,
    kept: &[Item],
    candidates: &[Item],
    kept_is_new: bool,
) -> Vec<Item> {
    if kept_is_new
        && query.is_impossible(&Fact::All(kept.iter().map(|(_, fact)| fact.clone()).collect()))
    {
        return Vec::new();
    }
    if candidates.len() <= 1 {
        return candidates.to_vec();
    }
    let (early, late) = candidates.split_at(candidates.len() / 2);
    let late = shrink(query, &[kept, early].concat(), late, true);
    [shrink(query, &[kept, &late].concat(), early, !late.is_empty()), late].concat()
}

/// Other sizes that may suit the statements; `None` if they do not mention the domain.
fn sizes_to_try(model: &Model, domain: DomainId, statements: &[Statement]) -> Option<Vec<u32>> {
    let own = i64::from(model.sorts.domains[domain].size);
    let (mut mentioned, mut sizes) = (false, vec![own + 1, own - 1, 2 * own + 2]);
    let mentions = |sort| model.sorts.mentions(sort, &|part| *part == Sort::Domain(domain));
    for statement in statements {
        model.nodes.walk(statement.node, |node| match *node {
            Node::Constant(Value::Number(ref number)) => {
                sizes.extend(number.to_i64().into_iter().flat_map(|n| [n, n.saturating_add(1)]))
            }
            Node::Var(var) => mentioned |= mentions(model.nodes.vars[var].sort),
            Node::Fold { ref binders, .. } => {
                mentioned |= binders
                    .iter()
                    .filter_map(|binder| binder.var())
                    .any(|var| mentions(model.nodes.vars[var].sort));
            }
            Node::Apply { rule, .. } => mentioned |= mentions(model.rules[rule].result),
            Node::Elements(sort) => mentioned |= mentions(sort),
            _ => {}
        });
    }
    let sizes = sizes.into_iter().filter(|&it| it != own && (1..=MAX_TRIED_SIZE).contains(&it));
    mentioned.then(|| sizes.unique().take(6).map(|size| size as u32).collect())
}
