//! Hands the obligations to the workers, and reports their results in a fixed order.

use std::thread;

use itertools::Itertools;
use pant_model::{ActionId, RuleId, Scope};

use crate::explain::Explanation;
use crate::finding::{Finding, Verdict};
use crate::obligations::action::{self, Examined};
use crate::obligations::reachability::{self, Pair, Search, Suspects};
use crate::obligations::states::{self, Standing};
use crate::obligations::{deadlock, definitions, goals};
use crate::pool::{Pending, Pool};
use crate::report::{Report, Stop};
use crate::worker::{Job, Worker};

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

impl<'a> Plan<'_, '_, 'a> {
    fn run(mut self) -> Result<(), Stop> {
        let Job { model, settings, .. } = *self.job;
        let has_facts = !model.invariants.is_empty() || !model.definitions.is_empty();
        let has_paths = !model.init.is_empty() && !model.actions.is_empty() && settings.steps > 0;
        let consistency =
            has_facts.then(|| self.pool.submit("invariants".into(), states::consistency));
        let initial = (!model.init.is_empty())
            .then(|| self.pool.submit("initial state".into(), states::initial));
        let actions = model.actions.iter().map(|(id, action)| {
            self.pool.submit(format!("action '{}'", action.label), move |worker| {
                action::examine(worker, id)
            })
        });
        let actions = actions.collect_vec();
        let deadlock = (has_paths && settings.deadlock)
            .then(|| self.pool.submit("deadlock".into(), deadlock::deadlock));

        self.report.add(definitions::announcements(self.job))?;
        let consistency = self.collect_if(consistency)?;
        self.report.add(consistency)?;
        let (findings, initially) = self
            .collect_if(initial)?
            .map_or_else(Default::default, |each| (each.findings, each.standings));
        self.report.add(findings)?;
        let mut examined = Vec::new();
        for pending in actions {
            examined.push(self.collect(pending)?);
            self.report.add(examined.last().map(|each| each.transition.clone()))?;
        }
        let examined = model.actions.keys().zip(examined).collect_vec();

        let initially = initially.filter(|_| has_paths);
        let suspects = suspects(&examined);
        let mut search = initially.is_some().then(|| {
            let suspects = suspects.clone();
            self.pool.submit("paths".into(), move |worker| {
                reachability::search(worker, &suspects, settings.steps)
            })
        });
        let mut last = self.in_batches("conds", &model.conds, |site| site.scope, goals::exhaustive);
        last.extend(self.in_batches("goals", &model.goals, |goal| goal.scope, goals::entailed));

        self.preservation(&examined, search.is_none())?;
        let early = self.collect_if(search.take_if(|_| !suspects.ranges.is_empty()))?;
        for ((_, action), trace) in early.iter().flat_map(|search| &search.traces) {
            self.note_strays(*action, trace);
        }
        self.ranges(&examined)?;
        self.report.add(examined.iter().map(|(_, each)| each.precondition.clone()))?;
        if let Some(initially) = initially {
            let deadlock = self.collect_if(deadlock)?;
            self.report.add(deadlock.flatten())?;
            if let Some(search) = early.or(self.collect_if(search)?) {
                self.reachability(&initially, &examined, search)?;
            }
        }
        for pending in last {
            let findings = self.collect(pending)?;
            self.report.add(findings)?;
        }
        Ok(())
    }

    fn collect<T>(&mut self, pending: Pending<T>) -> Result<T, Stop> {
        self.pool.collect(pending, self.report)
    }

    fn collect_if<T>(&mut self, pending: Option<Pending<T>>) -> Result<Option<T>, Stop> {
        pending.map(|pending| self.collect(pending)).transpose()
    }

    fn in_batches<T: Sync>(
        &mut self,
        activity: &str,
        items: &'a [T],
        scope: fn(&T) -> Scope,
        decide: fn(&mut Worker<'_>, Scope, &[T]) -> Vec<Finding>,
    ) -> Vec<Pending<Vec<Finding>>> {
        let batches = items.chunk_by(|a, b| scope(a) == scope(b)).flat_map(|run| run.chunks(BATCH));
        batches
            .map(|batch| {
                self.pool
                    .submit(activity.into(), move |worker| decide(worker, scope(&batch[0]), batch))
            })
            .collect()
    }

    fn note_strays(&mut self, action: ActionId, explanation: &Explanation) {
        self.strays.extend(explanation.strays.iter().map(|&(rule, _)| (action, rule)));
    }

    fn explain(&mut self, (invariant, action): Pair) -> Pending<Explanation> {
        self.pool.submit("counterexample".into(), move |worker| {
            action::broken_invariant(worker, action, invariant)
        })
    }

    /// The texts of an invariant and an action's label.
    fn names(&self, (invariant, action): Pair) -> (String, &'a str) {
        let model = self.job.model;
        (self.job.text(&model.invariants[invariant].statement), &model.actions[action].label)
    }

    /// With `failures` off, they are left for the search to refine.
    fn preservation(
        &mut self,
        examined: &[(ActionId, Examined)],
        failures: bool,
    ) -> Result<(), Stop> {
        let mut explanations = refuted_pairs(examined)
            .filter(|_| failures)
            .map(|pair| self.explain(pair))
            .collect_vec()
            .into_iter();
        for (pair, standing) in pairs(examined) {
            let claim =
                format!("Invariant preserved by action '{}'", self.job.model.actions[pair.1].label);
            let finding = match standing {
                Standing::Proved => Finding::ok(claim),
                Standing::Open(doubt) => Finding::undecided(claim, doubt.clone())
                    .with(vec![format!("Invariant: {}", self.names(pair).0)]),
                Standing::Refuted => {
                    let Some(explanation) = self.collect_if(explanations.next())? else { continue };
                    self.note_strays(pair.1, &explanation);
                    let (invariant, label) = self.names(pair);
                    Finding::fail(
                        format!("Invariant '{invariant}' may be violated by action '{label}'"),
                        explanation.lines,
                    )
                }
            };
            self.report.add([finding])?;
        }
        Ok(())
    }

    fn ranges(&mut self, examined: &[(ActionId, Examined)]) -> Result<(), Stop> {
        let model = self.job.model;
        for &(action, ref each) in examined {
            for &(rule, ref standing) in &each.ranges {
                let finding = match standing {
                    Standing::Proved => continue,
                    Standing::Refuted if self.strays.contains(&(action, rule)) => continue,
                    Standing::Refuted => {
                        let pending = self.pool.submit("counterexample".into(), move |worker| {
                            action::broken_range(worker, action, rule)
                        });
                        self.collect(pending)?
                    }
                    Standing::Open(doubt) => {
                        let claim = format!(
                            "Action '{}' keeps '{}' in range",
                            model.actions[action].label, model.rules[rule].name
                        );
                        Finding::unsettled(claim, doubt.clone())
                    }
                };
                self.report.add([finding])?;
            }
        }
        Ok(())
    }

    fn reachability(
        &mut self,
        initially: &[Standing],
        examined: &[(ActionId, Examined)],
        search: Search,
    ) -> Result<(), Stop> {
        let Search { traces, depth, doubt } = search;
        let steps = self.job.settings.steps;
        let something_breaks =
            !traces.is_empty() || initially.iter().any(|each| matches!(each, Standing::Refuted));
        let unproved =
            pairs(examined).filter(|(_, standing)| !matches!(standing, Standing::Proved));
        let unproved = unproved.into_group_map_by(|&((invariant, _), _)| invariant);
        let inductive =
            unproved.is_empty() && initially.iter().all(|each| matches!(each, Standing::Proved));
        let mut traces: rustc_hash::FxHashMap<_, _> = traces.into_iter().collect();
        let untraced = refuted_pairs(examined).filter(|pair| !traces.contains_key(pair));
        let mut explanations: rustc_hash::FxHashMap<_, _> =
            untraced.map(|pair| (pair, self.explain(pair))).collect();

        for (index, invariant) in self.job.model.invariants.iter().enumerate() {
            let text = self.job.text(&invariant.statement);
            let claim = format!("Invariant '{text}' holds for {steps} steps from initial state");
            let (mut findings, mut cut_short) = (Vec::new(), None);
            for &(pair, _) in unproved.get(&index).into_iter().flatten() {
                let label = &self.job.model.actions[pair.1].label;
                if let Some(trace) = traces.remove(&pair) {
                    let text = format!(
                        "Invariant '{text}' violated by action '{label}' (reachable from initial state)"
                    );
                    findings.push(Finding::fail(text, trace.lines));
                    continue;
                }
                cut_short = doubt.clone();
                if let Some(explanation) = self.collect_if(explanations.remove(&pair))? {
                    let outlook =
                        match something_breaks || matches!(initially[index], Standing::Open(_)) {
                            true => format!("no such step within {depth} steps"),
                            false => format!("but holds for {depth} steps from initial state"),
                        };
                    let text =
                        format!("Invariant '{text}' not preserved by action '{label}' ({outlook})");
                    findings.push(Finding::new(Verdict::Warn, text).with(explanation.lines));
                }
            }
            if let Standing::Open(doubt) = &initially[index] {
                cut_short = Some(doubt.clone());
            }
            match cut_short {
                Some(doubt) => findings.push(Finding::undecided(claim, doubt)),
                None if something_breaks || !findings.is_empty() => {}
                None => findings
                    .push(Finding::ok(claim + if inductive { ", and at every depth" } else { "" })),
            }
            self.report.add(findings)?;
        }
        Ok(())
    }
}

fn pairs(examined: &[(ActionId, Examined)]) -> impl Iterator<Item = (Pair, &Standing)> {
    examined.iter().flat_map(|(action, each)| {
        each.invariants.iter().map(move |(index, standing)| ((*index, *action), standing))
    })
}

fn refuted_pairs(examined: &[(ActionId, Examined)]) -> impl Iterator<Item = Pair> {
    pairs(examined)
        .filter(|(_, standing)| matches!(standing, Standing::Refuted))
        .map(|(pair, _)| pair)
}

fn suspects(examined: &[(ActionId, Examined)]) -> Suspects {
    let unproved = |standing: &Standing| !matches!(standing, Standing::Proved);
    let ranges = examined
        .iter()
        .flat_map(|(_, each)| &each.ranges)
        .filter(|(_, standing)| unproved(standing));
    Suspects {
        pairs: pairs(examined)
            .filter(|(_, standing)| unproved(standing))
            .map(|(pair, _)| pair)
            .collect(),
        ranges: ranges.map(|&(rule, _)| rule).sorted().dedup().collect(),
    }
}
