//! Hands the obligations to the workers, and reports their results in a fixed order.

use std::thread;

use itertools::Itertools;
use pant_interface::Verdict;
use pant_model::{ActionId, Hypothesis, Obligation, RuleId, Suspects, Target};
use pant_symbolic::{Provability, Query, Worker};
use pant_trace::Explanation;

use crate::checker::Checker;
use crate::claims::Subject;
use crate::cost::Cost;
use crate::finding::Finding;
use crate::obligations::action::{self, ActionResults};
use crate::obligations::deadlock::{self, Deadlock};
use crate::obligations::goals::{self, Satisfiability};
use crate::obligations::{definitions, states};
use crate::pool::{Pending, Pool};
use crate::report::{Report, Stop};

mod idle;
mod portfolio;
mod runs;
mod steps;

/// Goals and conds are dealt out in batches of this many, which share their premises.
const BATCH: usize = 64;

pub fn run<'a>(check: &'a Checker<'a>, report: &mut Report<'a>) -> Result<(), Stop> {
    thread::scope(|scope| {
        let pool = Pool::new(scope, check);
        Plan { check, pool, report, out_of_range: Vec::new() }.run()?;
        report.flush()
    })
}

struct Plan<'scope, 'r, 'a> {
    check: &'a Checker<'a>,
    pool: Pool<'scope, 'a>,
    report: &'r mut Report<'a>,
    /// The rules that a FAIL for some action shows out of range.
    out_of_range: Vec<(ActionId, RuleId)>,
}

/// What is known of each action, and what each of its results cost.
type Actions = [(ActionResults, Cost)];

impl<'a> Plan<'_, '_, 'a> {
    fn run(mut self) -> Result<(), Stop> {
        let check @ &Checker { model, settings, .. } = self.check;
        let obligations = settings.obligations(model);
        let has_facts = obligations.contains(&Obligation::Consistent);
        let has_runs = model.has_runs() && settings.steps > 0;
        let (mut consistency, mut initial, mut deadlock) = (None, None, None);
        let (mut examined, mut goals, mut asks_to_fire) = (Vec::new(), Vec::new(), false);
        for obligation in obligations {
            match obligation {
                Obligation::Consistent => {
                    consistency = Some(self.submit(obligation, states::consistency));
                }
                Obligation::CanStart => initial = Some(self.submit(obligation, states::initial)),
                Obligation::HasTransition(action) => examined.push(
                    self.submit(obligation, move |check, it| action::examine(check, it, action)),
                ),
                Obligation::NoDeadlock => {
                    deadlock = Some(self.submit(obligation, |_, it| deadlock::screen(it)));
                }
                Obligation::Fires(_) => asks_to_fire = true,
                Obligation::Exhaustive(_) | Obligation::Entailed(_) => goals.push(obligation),
                // These share a query with one of those above, or follow from its answers.
                Obligation::HoldsInitially(_)
                | Obligation::Preserves(..)
                | Obligation::Unblocked(_)
                | Obligation::CanBeEnabled(_)
                | Obligation::AlwaysHolds(_) => {}
            }
        }
        let definitions = model.definitions.first().map(|first| {
            self.submit(Subject::Definition(first.rule), definitions::well_formedness)
        });

        self.report.add(&Cost::default(), definitions::announcements(check))?;
        let (mut plain_premises, mut initial_premises) =
            (Satisfiability::Unasked, Satisfiability::Unasked);
        if let Some((finding, cost)) = self.collect_if(consistency)? {
            plain_premises = Satisfiability::after(&finding);
            self.report.add(&cost, [finding])?;
        }
        let mut initially = None;
        if let Some((initial, cost)) = self.collect_if(initial)? {
            initial_premises = Satisfiability::after(&initial.findings[0]);
            self.report.add(&cost.shared_by(initial.findings.len()), initial.findings)?;
            initially = initial.invariants.filter(|_| has_runs);
        }
        let mut actions = Vec::new();
        for pending in examined {
            let (results, cost) = self.collect(pending)?;
            let cost = cost.shared_by(2 + results.properties.len());
            self.report.add(&cost, [results.transition.clone()])?;
            actions.push((results, cost));
        }

        let deadlock = self.collect_if(deadlock)?.map_or(Deadlock::LeftOut, |(it, _)| it);
        let started = initially.as_ref().map(|initially| {
            let deadlock = (deadlock == Deadlock::Suspected).then_some(Target::Deadlock);
            let standing = initially.iter().positions(|it| matches!(it, Provability::Proved));
            let targets = suspects(&actions).chain(deadlock).collect();
            self.start_portfolio(Suspects { targets, standing: standing.collect() })
        });
        let goals = self.start_goals(&goals, |hypothesis| match hypothesis {
            Hypothesis::Invariants => plain_premises,
            Hypothesis::Initial => initial_premises,
            Hypothesis::Guards(_) => Satisfiability::Unasked,
            Hypothesis::Step(action) => actions[action.as_u32() as usize].0.premises(),
        });

        self.preservation(&actions, started.is_none())?;
        if let Some((findings, cost)) = self.collect_if(definitions)? {
            self.report.add(&cost, findings)?;
        }
        let settled = started.map(|started| self.settle(started)).transpose()?;
        match &settled {
            Some(settled) => {
                self.reachable_well_formedness(&actions, settled)?;
                self.reachable_blocks(&actions, settled)?;
            }
            None => {
                self.well_formedness(&actions)?;
                self.blocks(&actions)?;
            }
        }
        for (results, cost) in &actions {
            self.report.add(cost, results.undecided_block.clone())?;
        }
        for (results, cost) in &actions {
            self.report.add(cost, [results.precondition.clone()])?;
        }
        let goals: Vec<_> = goals.into_iter().map(|it| self.collect(it)).try_collect()?;
        if let Some((initially, settled)) = initially.zip(settled) {
            let mut findings = goals.iter().flat_map(|(findings, _)| findings);
            let fails = self.report.has_failures()
                || findings.any(|it| it.verdict > Verdict::Warn)
                || settled.fails();
            if !fails && asks_to_fire {
                self.idle_actions(&settled)?;
            }
            if deadlock != Deadlock::LeftOut {
                self.report.add(&settled.cost, [self.deadlock(&settled)])?;
            }
            self.reachable_invariants(&initially, &actions, &settled)?;
        }
        for (findings, cost) in goals {
            self.report.add(&cost.shared_by(findings.len()), findings)?;
        }
        if has_facts && model.goals.is_empty() && model.actions.is_empty() && model.init.is_empty()
        {
            let advice =
                "Every statement here is assumed. Put what should follow from them under `check`.";
            let text = "Nothing was verified".into();
            let finding = Finding::new(Subject::Specification, Verdict::Warn, text);
            self.report.add(&Cost::default(), [finding.with(vec![advice.into()])])?;
        }
        Ok(())
    }

    fn start_goals(
        &mut self,
        goals: &[Obligation],
        premises: impl Fn(Hypothesis) -> Satisfiability,
    ) -> Vec<Pending<Vec<Finding>>> {
        let model = self.check.model;
        let alike = goals.chunk_by(|a, b| a.hypothesis(model) == b.hypothesis(model));
        let batches = alike.flat_map(|run| run.chunks(BATCH)).map(|batch| {
            let (batch, hypothesis) = (batch.to_vec(), batch[0].hypothesis(model));
            let given = (hypothesis, premises(hypothesis));
            self.submit(batch[0], move |check, worker| goals::decide(check, worker, given, &batch))
        });
        batches.collect()
    }

    fn submit<T: Send + 'a>(
        &mut self,
        subject: impl Into<Subject>,
        task: impl FnOnce(&Checker<'a>, &mut Worker<'a>) -> T + Send + 'a,
    ) -> Pending<T> {
        let check = self.check;
        self.pool.submit(subject.into(), move |worker| task(check, worker))
    }

    /// Starts looking for a counterexample to an obligation that is known to have one.
    fn explain(&mut self, obligation: Obligation) -> Pending<Explanation> {
        self.submit(obligation, move |check, worker| {
            let mut query = Query::under(worker, obligation.hypothesis(check.model));
            check.counterexample(&mut query, obligation)
        })
    }

    fn collect<T>(&mut self, pending: Pending<T>) -> Result<(T, Cost), Stop> {
        self.pool.collect(pending, self.report)
    }

    fn collect_if<T>(&mut self, pending: Option<Pending<T>>) -> Result<Option<(T, Cost)>, Stop> {
        pending.map(|pending| self.collect(pending)).transpose()
    }
}

/// The targets that one step from the invariants may reach.
fn suspects(actions: &Actions) -> impl Iterator<Item = Target> {
    let breaks = actions.iter().flat_map(|(ActionResults { action, properties, .. }, _)| {
        let unproved = properties.iter().filter(|(_, it)| !matches!(it, Provability::Proved));
        unproved.map(|&(property, _)| Target::Breaks(property, *action))
    });
    breaks.chain(blockable(actions).map(|(action, _)| Target::Blocked(action)))
}

fn blockable(actions: &Actions) -> impl Iterator<Item = (ActionId, &Cost)> {
    actions.iter().filter(|(it, _)| it.is_blockable).map(|(it, cost)| (it.action, cost))
}

/// Each invariant, by its index, with each action that is known not to preserve it.
fn unpreserved_invariants(actions: &Actions) -> impl Iterator<Item = (usize, ActionId)> {
    actions.iter().flat_map(|(ActionResults { action, properties, .. }, _)| {
        let refuted = properties.iter().filter(|(_, it)| matches!(it, Provability::Refuted));
        refuted.filter_map(|(property, _)| Some((property.invariant()?, *action)))
    })
}
