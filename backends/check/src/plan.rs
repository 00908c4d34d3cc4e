//! Hands the obligations to the workers, and reports their results in a fixed order.

use std::thread;

use itertools::Itertools;
use pant_ir::Span;
use pant_model::{ActionId, RuleId, Scope};

use crate::claims;
use crate::explain::Explanation;
use crate::finding::Finding;
use crate::obligations::action::{self, Examined};
use crate::obligations::goals::Premises;
use crate::obligations::reachability::{self, Pair, Suspects};
use crate::obligations::states::{self, Standing};
use crate::obligations::{deadlock, definitions, goals};
use crate::pool::{Pending, Pool};
use crate::report::{Report, Stop};
use crate::worker::{Cost, Job, Worker};

mod paths;
mod settling;

/// Goals and conds are dealt out in batches of this many, which share their premises.
const BATCH: usize = 64;

pub fn run<'a>(job: &'a Job<'a>, report: &mut Report<'a>) -> Result<(), Stop> {
    thread::scope(|scope| {
        Plan { job, pool: Pool::new(scope, job), report, strays: Vec::new() }.run()?;
        report.flush()
    })
}

struct Plan<'scope, 'r, 'a> {
    job: &'a Job<'a>,
    pool: Pool<'scope, 'a>,
    report: &'r mut Report<'a>,
    /// The rules that a FAIL for some action shows out of range.
    strays: Vec<(ActionId, RuleId)>,
}

/// What is known of one action, and what each of its results cost.
struct Entry {
    action: ActionId,
    span: Span,
    examined: Examined,
    cost: Cost,
}

impl<'a> Plan<'_, '_, 'a> {
    fn run(mut self) -> Result<(), Stop> {
        let Job { model, settings, program, .. } = *self.job;
        let has_facts = !model.invariants.is_empty() || !model.definitions.is_empty();
        let has_paths = !model.init.is_empty() && !model.actions.is_empty() && settings.steps > 0;
        let consistency = has_facts.then(|| self.pool.submit("invariants", states::consistency));
        let initial =
            (!model.init.is_empty()).then(|| self.pool.submit("initial state", states::initial));
        let actions = model.actions.iter().map(|(id, action)| {
            self.pool.submit(&format!("action '{}'", action.label), move |worker| {
                action::examine(worker, id)
            })
        });
        let actions = actions.collect_vec();
        let deadlock = (has_paths && settings.deadlock)
            .then(|| self.pool.submit("deadlock", deadlock::deadlock));

        self.report.add("definition", &Cost::default(), definitions::announcements(self.job))?;
        let (mut plain_premises, mut initial_premises) = (Premises::Unasked, Premises::Unasked);
        if let Some((finding, cost)) = self.collect_if(consistency)? {
            plain_premises = Premises::after(&finding);
            self.report.add("invariants", &cost, [finding])?;
        }
        let mut initially = None;
        if let Some((mut initial, cost)) = self.collect_if(initial)? {
            let cost = cost.shared_by(initial.findings.len());
            initial_premises = Premises::after(&initial.findings[0]);
            self.report.add("initial-state", &cost, initial.findings.drain(..1))?;
            self.report.add("initially", &cost, initial.findings)?;
            initially = initial.standings.filter(|_| has_paths);
        }
        let mut entries = Vec::new();
        for (action, pending) in model.actions.keys().zip(actions) {
            let ((examined, cost), span) =
                (self.collect(pending)?, program[model.actions[action].decl].span);
            let cost = cost.shared_by(2 + examined.invariants.len());
            self.report.add("postconditions", &cost, [examined.transition.clone().at(span)])?;
            entries.push(Entry { action, span, examined, cost });
        }

        let mut started =
            initially.as_ref().map(|initially| self.start_settling(&entries, initially));
        let conds = batches(&model.conds, |site| site.scope).map(|(scope, sites)| {
            (
                "cond",
                self.pool.submit("cond", move |worker| goals::exhaustive(worker, scope, sites)),
            )
        });
        let conds = conds.collect_vec();
        let goals = batches(&model.goals, |goal| goal.scope).map(|(scope, goals)| {
            let premises = match scope {
                Scope::Plain => plain_premises,
                Scope::Initial => initial_premises,
                Scope::Action(action) => entries[action.as_u32() as usize].examined.premises(),
            };
            let decide =
                move |worker: &mut Worker<'_>| goals::entailed(worker, scope, premises, goals);
            ("goal", self.pool.submit("goal", decide))
        });
        let goals = goals.collect_vec();

        self.preservation(&entries, started.is_none())?;
        // A trace may show the very cell that a range warning would.
        let early = started.take_if(|_| !suspects(&entries).ranges.is_empty());
        let early = early.map(|started| self.settle(started, &entries)).transpose()?;
        for ((_, action), trace) in early.iter().flat_map(|settled| &settled.search.traces) {
            self.note_strays(*action, trace);
        }
        self.ranges(&entries)?;
        for Entry { examined, span, cost, .. } in &entries {
            self.report.add("preconditions", cost, [examined.precondition.clone().at(*span)])?;
        }
        if let Some(initially) = initially {
            if let Some((finding, cost)) = self.collect_if(deadlock)? {
                self.report.add("deadlock", &cost, finding)?;
            }
            let late = started.map(|started| self.settle(started, &entries)).transpose()?;
            if let Some(settled) = early.or(late) {
                self.paths(&initially, &entries, settled)?;
            }
        }
        for (obligation, pending) in conds.into_iter().chain(goals) {
            let (findings, cost) = self.collect(pending)?;
            self.report.add(obligation, &cost.shared_by(findings.len()), findings)?;
        }
        Ok(())
    }

    fn collect<T>(&mut self, pending: Pending<T>) -> Result<(T, Cost), Stop> {
        self.pool.collect(pending, self.report)
    }

    fn collect_if<T>(&mut self, pending: Option<Pending<T>>) -> Result<Option<(T, Cost)>, Stop> {
        pending.map(|pending| self.collect(pending)).transpose()
    }

    fn note_strays(&mut self, action: ActionId, explanation: &Explanation) {
        self.strays.extend(explanation.strays.iter().map(|&(rule, _)| (action, rule)));
    }

    fn explain(&mut self, (invariant, action): Pair) -> Pending<Explanation> {
        self.pool.submit("counterexample", move |worker| {
            action::broken_invariant(worker, action, invariant)
        })
    }

    /// With `failures` off, they are left for the search to refine.
    fn preservation(&mut self, entries: &[Entry], failures: bool) -> Result<(), Stop> {
        let job = self.job;
        let explanations =
            refuted_pairs(entries).filter(|_| failures).map(|pair| self.explain(pair));
        let mut explanations = explanations.collect_vec().into_iter();
        for Entry { action, examined, cost, .. } in entries {
            let label = &job.model.actions[*action].label;
            for (invariant, standing) in &examined.invariants {
                let statement = &job.model.invariants[*invariant].statement;
                let claim = claims::preserved_by(label);
                let finding = match standing {
                    Standing::Proved => Finding::ok(claim),
                    Standing::Open(doubt) => Finding::undecided(claim, doubt.clone())
                        .with(vec![format!("Invariant: {}", job.text(statement))]),
                    Standing::Refuted => {
                        let Some((explanation, _)) = self.collect_if(explanations.next())? else {
                            continue;
                        };
                        self.note_strays(*action, &explanation);
                        Finding::fail(
                            format!(
                                "Invariant '{}' may be violated by action '{label}'",
                                job.text(statement)
                            ),
                            explanation,
                        )
                    }
                };
                self.report.add("preservation", cost, [finding.at(statement.span)])?;
            }
        }
        Ok(())
    }

    fn ranges(&mut self, entries: &[Entry]) -> Result<(), Stop> {
        let model = self.job.model;
        for &Entry { action, span, ref examined, ref cost } in entries {
            for &(rule, ref standing) in &examined.ranges {
                let finding = match standing {
                    Standing::Proved => continue,
                    Standing::Refuted if self.strays.contains(&(action, rule)) => continue,
                    Standing::Refuted => {
                        let pending = self.pool.submit("counterexample", move |worker| {
                            action::broken_range(worker, action, rule)
                        });
                        self.collect(pending)?.0
                    }
                    Standing::Open(doubt) => {
                        let claim = claims::keeps_in_range(
                            &model.actions[action].label,
                            &model.rules[rule].name,
                        );
                        Finding::unsettled(claim, doubt.clone())
                    }
                };
                self.report.add("range", cost, [finding.at(span)])?;
            }
        }
        Ok(())
    }
}

/// Splits items into batches that share a scope.
fn batches<T>(items: &[T], scope: fn(&T) -> Scope) -> impl Iterator<Item = (Scope, &[T])> {
    let runs = items.chunk_by(move |a, b| scope(a) == scope(b));
    runs.flat_map(|run| run.chunks(BATCH)).map(move |batch| (scope(&batch[0]), batch))
}

fn pairs(entries: &[Entry]) -> impl Iterator<Item = (Pair, &Standing)> {
    entries.iter().flat_map(|entry| {
        entry.examined.invariants.iter().map(|(index, standing)| ((*index, entry.action), standing))
    })
}

fn refuted_pairs(entries: &[Entry]) -> impl Iterator<Item = Pair> {
    pairs(entries)
        .filter(|(_, standing)| matches!(standing, Standing::Refuted))
        .map(|(pair, _)| pair)
}

fn suspects(entries: &[Entry]) -> Suspects {
    let unproved = |standing: &Standing| !matches!(standing, Standing::Proved);
    let ranges = entries
        .iter()
        .flat_map(|entry| &entry.examined.ranges)
        .filter(|(_, standing)| unproved(standing));
    Suspects {
        pairs: pairs(entries)
            .filter(|(_, standing)| unproved(standing))
            .map(|(pair, _)| pair)
            .collect(),
        ranges: ranges.map(|&(rule, _)| rule).sorted().dedup().collect(),
    }
}
