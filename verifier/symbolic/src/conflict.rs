//! Finds a minimal set of statements that cannot hold together, and what else they clash with.

use itertools::Itertools;
use pant_engine::UnknownReason;
use pant_model::relation::{self, during, holds};
use pant_model::{
    Action, ActionId, DomainId, Fact, Model, Node, Premise, PremiseRole, Property, RuleId, Sort,
    Start, Statement, Steps, Value,
};
use pant_trace::Trace;

use crate::{Purpose, Query, Worker};

/// The largest size that a domain is tried at, to see whether its size matters.
const MAX_TRIED_SIZE: i64 = 24;
/// A size at which a solver can make no use of there being a last element.
const ENDLESS: u32 = u32::MAX;

pub struct Conflict {
    /// In the order in which they are written, with the definitions that they use.
    pub statements: Vec<Statement>,
    /// The rules whose ranges are part of it.
    pub ranges: Vec<RuleId>,
    pub sizes: Vec<(DomainId, SizeEffect)>,
}

/// What a domain's size has to do with a conflict.
pub enum SizeEffect {
    /// At this size there is no conflict.
    ResolvedAt(u32),
    MayNeedFiniteness,
}

/// The action that some statements are about, and whether they include its next state.
type Stepping = Option<(ActionId, bool)>;

impl Conflict {
    /// The premises must be unsatisfiable, together with the ranges of what the action assigns.
    pub fn among(worker: &mut Worker<'_>, stepping: Stepping, mut premises: Vec<Premise>) -> Self {
        let (model, doubtful) = (worker.job.model, worker.job.doubtful());
        premises.retain(|premise| match premise.role {
            PremiseRole::WellFormed(property) => doubtful.contains(&property),
            _ => premise.statement.is_some(),
        });
        let premises = shrink(&mut open(worker, stepping, true), &[], &premises, true);
        let together = conjunction(&premises);

        let stated = premises.iter().filter_map(|premise| premise.statement);
        let reads = model.reads(stated.clone().map(|statement| statement.node));
        let used = model.definitions.iter().filter(|each| reads.contains(&each.rule));
        let statements = stated.chain(used.map(|each| each.statement)).sorted_by_key(|it| it.span);
        let statements = statements.dedup_by(|a, b| a.span == b.span).collect_vec();

        let ranged = reads.into_iter().filter(|&rule| model.rules[rule].range.is_some());
        let mut ranges = ranged.sorted().collect_vec();
        if !ranges.is_empty()
            && !premises.iter().any(|it| matches!(it.role, PremiseRole::WellFormed(_)))
            && !is_possible(open(worker, stepping, false), &together)
        {
            ranges.clear();
        }
        let sizes = model.sorts.domains.keys().filter_map(|domain| {
            let sizes = sizes_to_try(model, domain, &statements)?;
            Some((domain, size_effect(worker, stepping, &together, domain, sizes)?))
        });
        Self { sizes: sizes.collect(), statements, ranges }
    }

    pub fn includes(&self, statement: &Statement) -> bool {
        self.statements.iter().any(|own| own.span == statement.span)
    }

    /// A least part of an action's body that has no solution for the attempted step that ends a trace.
    pub fn blocking(worker: &mut Worker<'_>, trace: &Trace) -> Self {
        let (model, at) = (worker.job.model, 0);
        let mut conflict = Self { statements: Vec::new(), ranges: Vec::new(), sizes: Vec::new() };
        let Some((state, call)) = trace.states.last().zip(trace.steps.last()) else {
            return conflict;
        };
        let (action, mut query) = (call.action, open(worker, Some((call.action, true)), false));
        for rule in model.rules.keys().filter(|&rule| model.is_free(rule)) {
            for (args, value) in state.cells(rule) {
                query.assume(Fact::Cell { at, rule, args: args.to_vec(), value: value.clone() });
            }
        }
        let given =
            call.args.iter().enumerate().filter_map(|(index, it)| Some((index, it.clone()?)));
        given.for_each(|(index, value)| query.assume(Fact::Argument { at, action, index, value }));

        // The cells that the body does not assign keep their ranges.
        let Action { changes, kept_ranges, post, .. } = &model.actions[action];
        let changed = changes.iter().copied().filter(|&rule| model.is_free(rule)).sorted();
        let ranges = changed.filter_map(|rule| {
            let fact = match kept_ranges.iter().find(|kept| kept.rule == rule) {
                Some(kept) => during(action, kept.node, at),
                None => holds(model.rules[rule].range?, at + 1),
            };
            let role = PremiseRole::WellFormed(Property::Range(rule));
            Some(Premise { role, statement: None, fact })
        });
        let body = Premise::body(model, action, at).take(post.len());
        for premise in shrink(&mut query, &[], &body.chain(ranges).collect_vec(), false) {
            conflict.statements.extend(premise.statement);
            if let PremiseRole::WellFormed(Property::Range(rule)) = premise.role {
                conflict.ranges.push(rule);
            }
        }
        conflict
    }
}

fn conjunction(premises: &[Premise]) -> Fact {
    Fact::All(premises.iter().map(|premise| premise.fact.clone()).collect())
}

fn size_effect(
    worker: &mut Worker<'_>,
    stepping: Stepping,
    conflict: &Fact,
    domain: DomainId,
    sizes: Vec<u32>,
) -> Option<SizeEffect> {
    let model = worker.job.model;
    let mut ask = |size, purpose| {
        worker.on_variant(&model.resized([(domain, size)]), |worker| {
            worker.encoding.ground_domains &= size != ENDLESS;
            open(worker, stepping, true).find(conflict, purpose).map(|found| found.is_some())
        })
    };
    let resolving = sizes.into_iter().find(|&size| matches!(ask(size, Purpose::Screen), Ok(true)));
    resolving.map(SizeEffect::ResolvedAt).or_else(|| {
        matches!(ask(ENDLESS, Purpose::Dismiss), Err(UnknownReason::Unknown(_)))
            .then_some(SizeEffect::MayNeedFiniteness)
    })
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
    kept: &[Premise],
    candidates: &[Premise],
    kept_is_new: bool,
) -> Vec<Premise> {
    if kept_is_new && query.is_impossible(&conjunction(kept)) {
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
