//! Hands the obligations to the workers, and reports their results in a fixed order.

use std::thread;

use itertools::Itertools;
use pant_interface::Verdict;
use pant_ir::Span;
use pant_model::{Action, ActionId, Property, RuleId, Scope};

use crate::claims;
use crate::explain::Explanation;
use crate::finding::Finding;
use crate::obligations::action::{self, Examined};
use crate::obligations::deadlock::{self, Deadlock};
use crate::obligations::goals::Premises;
use crate::obligations::states::{self, Standing};
use crate::obligations::{definitions, goals};
use crate::pool::{Pending, Pool};
use crate::report::{Report, Stop};
use crate::worker::{Cost, Job, Worker};
use pant_model::{Suspects, Target};

mod paths;
mod portfolio;

/// Goals and conds are dealt out in batches of this many, which share their premises.
const BATCH: usize = 64;

pub fn run<'a>(job: &'a Job<'a>, report: &mut Report<'a>) -> Result<(), Stop> {
    thread::scope(|scope| {
        Plan { job, pool: Pool::new(scope, job), report, out_of_range: Vec::new() }.run()?;
        report.flush()
    })
}

struct Plan<'scope, 'r, 'a> {
    job: &'a Job<'a>,
    pool: Pool<'scope, 'a>,
    report: &'r mut Report<'a>,
    /// The rules that a FAIL for some action shows out of range.
    out_of_range: Vec<(ActionId, RuleId)>,
}

/// What is known of one action, and what each of its results cost.
struct ActionResults {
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
            .then(|| self.pool.submit("deadlock", deadlock::screen));
        let definitions = (!model.definitions.is_empty())
            .then(|| self.pool.submit("definitions", definitions::well_formedness));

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
            let cost = cost.shared_by(2 + examined.properties.len());
            self.report.add("postconditions", &cost, [examined.transition.clone().at(span)])?;
            entries.push(ActionResults { action, span, examined, cost });
        }

        let deadlock = self.collect_if(deadlock)?.map_or(Deadlock::LeftOut, |(it, _)| it);
        let started = initially.as_ref().map(|initially| {
            let deadlock = (deadlock == Deadlock::Suspected).then_some(Target::Deadlock);
            let standing = initially.iter().positions(|it| matches!(it, Standing::Proved));
            let targets = suspects(&entries).chain(deadlock).collect();
            self.start_portfolio(Suspects { targets, standing: standing.collect() })
        });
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
        if let Some((findings, cost)) = self.collect_if(definitions)? {
            self.report.add("range", &cost, findings)?;
        }
        let mut settled = started.map(|started| self.settle(started)).transpose()?;
        match &mut settled {
            Some(settled) => self.reachable_well_formedness(&entries, settled)?,
            None => self.well_formedness(&entries)?,
        }
        for &ActionResults { action, span, ref cost, .. } in
            entries.iter().filter(|it| it.examined.is_blockable)
        {
            let finding = match &mut settled {
                Some(settled) => self.reachable_block(action, settled),
                None => {
                    let state = self
                        .pool
                        .submit("counterexample", move |it| action::blocking_state(it, action));
                    Some(self.collect(state)?.0)
                }
            };
            self.report.add("blocked", cost, finding.map(|finding| finding.at(span)))?;
        }
        for ActionResults { examined, span, cost, .. } in &entries {
            self.report.add("preconditions", cost, [examined.precondition.clone().at(*span)])?;
        }
        let mut claims = Vec::new();
        for (obligation, pending) in conds.into_iter().chain(goals) {
            claims.push((obligation, self.collect(pending)?));
        }
        if let Some((initially, mut settled)) = initially.zip(settled) {
            let findings = claims.iter().flat_map(|(_, (findings, _))| findings);
            let fails = self.report.has_failures()
                || findings.into_iter().any(|it| it.verdict > Verdict::Warn)
                || settled.search.doubt.is_some()
                || settled.search.traces.iter().any(|(it, _)| !matches!(it, Target::Blocked(_)));
            if !fails && !settings.has_steps {
                self.idle_actions(&entries, &settled)?;
            }
            if deadlock != Deadlock::LeftOut {
                let finding = self.deadlock(&mut settled);
                self.report.add("deadlock", &settled.cost, [finding])?;
            }
            self.reachable_invariants(&initially, &entries, settled)?;
        }
        for (obligation, (findings, cost)) in claims {
            self.report.add(obligation, &cost.shared_by(findings.len()), findings)?;
        }
        if has_facts && model.goals.is_empty() && model.actions.is_empty() && model.init.is_empty()
        {
            let advice =
                "Every statement here is assumed. Put what should follow from them under `check`.";
            let finding = Finding::new(Verdict::Warn, "Nothing was verified".into());
            self.report.add("verified", &Cost::default(), [finding.with(vec![advice.into()])])?;
        }
        Ok(())
    }

    fn collect<T>(&mut self, pending: Pending<T>) -> Result<(T, Cost), Stop> {
        self.pool.collect(pending, self.report)
    }

    fn collect_if<T>(&mut self, pending: Option<Pending<T>>) -> Result<Option<(T, Cost)>, Stop> {
        pending.map(|pending| self.collect(pending)).transpose()
    }

    fn note_out_of_range(&mut self, action: ActionId, explanation: &Explanation) {
        self.out_of_range.extend(explanation.out_of_range.iter().map(|&(rule, _)| (action, rule)));
    }

    fn explain(&mut self, (property, action): (Property, ActionId)) -> Pending<Explanation> {
        self.pool.submit("counterexample", move |it| action::breaking_step(it, action, property))
    }

    /// With `failures` off, they are left for the search to refine.
    fn preservation(&mut self, entries: &[ActionResults], failures: bool) -> Result<(), Stop> {
        let job = self.job;
        let shown = refuted_pairs(entries).filter(|(it, _)| failures && it.invariant().is_some());
        let mut explanations = shown.map(|pair| self.explain(pair)).collect_vec().into_iter();
        for ActionResults { action, examined, cost, .. } in entries {
            let label = &job.model.actions[*action].label;
            for (property, standing) in &examined.properties {
                let Some(index) = property.invariant() else { continue };
                let invariant = &job.model.invariants[index];
                let text = job.text(&invariant.statement);
                let claim = claims::preserved_by(label, &text);
                let finding = match standing {
                    Standing::Proved => Finding::ok(claim),
                    Standing::Open(doubt) => Finding::undecided(claim, doubt.clone()),
                    Standing::Refuted => {
                        let Some((explanation, _)) = self.collect_if(explanations.next())? else {
                            continue;
                        };
                        self.note_out_of_range(*action, &explanation);
                        let text =
                            format!("Invariant '{text}' may be violated by action '{label}'");
                        Finding::fail(text, explanation).with_hint(job, invariant)
                    }
                };
                self.report.add("preservation", cost, [finding.at(invariant.statement.span)])?;
            }
        }
        Ok(())
    }

    /// Ranges and recursions, where no runs are searched.
    fn well_formedness(&mut self, entries: &[ActionResults]) -> Result<(), Stop> {
        let model = self.job.model;
        for &ActionResults { action, span, ref examined, ref cost } in entries {
            for &(property, ref standing) in &examined.properties {
                let Some(rule) = property.rule() else { continue };
                let finding = match standing {
                    Standing::Proved => continue,
                    Standing::Refuted if self.out_of_range.contains(&(action, rule)) => continue,
                    Standing::Refuted => self.ill_formed_step(action, property)?,
                    Standing::Open(doubt) => {
                        let claim = claims::keeps(model, &model.actions[action].label, property);
                        Finding::unsettled(claim, doubt.clone())
                    }
                };
                self.report.add("range", cost, [finding.at(span)])?;
            }
        }
        Ok(())
    }

    fn ill_formed_step(&mut self, action: ActionId, property: Property) -> Result<Finding, Stop> {
        let (model, pending) = (self.job.model, self.explain((property, action)));
        let (step, _) = self.collect(pending)?;
        let fault = match property {
            Property::Termination(rule) => {
                format!("leave '{}' not well defined", model.rules[rule].name)
            }
            _ => format!("take {}", claims::out_of_range(model, property, &step)),
        };
        let text = format!("Action '{}' may {fault}", model.actions[action].label);
        Ok(Finding::new(Verdict::Warn, text).with(step))
    }
}

/// Splits items into batches that share a scope.
fn batches<T>(items: &[T], scope: fn(&T) -> Scope) -> impl Iterator<Item = (Scope, &[T])> {
    let runs = items.chunk_by(move |a, b| scope(a) == scope(b));
    runs.flat_map(|run| run.chunks(BATCH)).map(move |batch| (scope(&batch[0]), batch))
}

fn pairs(entries: &[ActionResults]) -> impl Iterator<Item = ((Property, ActionId), &Standing)> {
    entries.iter().flat_map(|entry| {
        entry.examined.properties.iter().map(|(it, standing)| ((*it, entry.action), standing))
    })
}

fn refuted_pairs(entries: &[ActionResults]) -> impl Iterator<Item = (Property, ActionId)> {
    pairs(entries).filter(|(_, it)| matches!(it, Standing::Refuted)).map(|(pair, _)| pair)
}

/// The targets that one step from the invariants may reach.
fn suspects(entries: &[ActionResults]) -> impl Iterator<Item = Target> {
    let unproved = pairs(entries).filter(|(_, it)| !matches!(it, Standing::Proved));
    let blockable = entries.iter().filter(|entry| entry.examined.is_blockable);
    let breaks = unproved.map(|((property, action), _)| Target::Breaks(property, action));
    breaks.chain(blockable.map(|entry| Target::Blocked(entry.action)))
}
