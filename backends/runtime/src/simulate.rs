//! `--simulate`: makes random runs, and checks the invariants on them.

use std::ops::Range;

use itertools::Itertools;
use pant_interface::Verdict;
use pant_ir::Diagnostic;
use pant_solvers::Fault;
use pant_trace::{Call, Elements, Entry};
use pant_trace::{Namer, section};

use crate::decide::{Answer, decide};
use crate::fitting::{Lets, instance_line};
use crate::generator::ValueGenerator;
use crate::machine::{Judgement, Machine, StepPlan};
use crate::violation::{Explainer, StatementRole, Violation};
use crate::{Invocation, RunResult, counted};

mod shards;
mod stepper;

use shards::{ShardResults, in_shards};
use stepper::{Move, Stepper};

/// A failing run is shown from this many steps before its end.
const SHOWN_STEPS: usize = 30;

pub fn simulate(job: &Invocation<'_>, runs: usize) -> Result<Vec<RunResult>, Diagnostic> {
    let mut elements = Elements::numbered(&job.model);
    let (model, instance) = Lets::narrow_invariants(&job.settings.lets, &job.model, &mut elements)?;
    if elements.total() > Elements::numbered(&model).total() {
        let message = "in a simulation, --let takes elements such as `Account_0`";
        return Err(Diagnostic::error("bad-option", message));
    }
    let namer = Namer::new(&model);
    let shard = |numbers, is_wanted: &dyn Fn() -> bool| {
        job.settings.procedure.with(&model, |mut means| {
            let plan = StepPlan::new(&model, &mut means);
            let stepper =
                Stepper::new(Machine::new(&plan, Some(ValueGenerator::new(&model))), means);
            let simulation = Simulation {
                job,
                namer: &namer,
                stepper,
                run: Vec::new(),
                findings: ShardResults::default(),
            };
            simulation.all(numbers, runs, is_wanted)
        })
    };
    // Runs are written in order, so that none is written after the one that fails.
    let findings = in_shards(job.request.program, runs, !job.settings.keeps_traces, shard)
        .map(|all| all.report(&model, runs, job.settings.seed));
    let note = instance_line(&namer, &instance);
    let findings = findings.map_err(pant_interface::solver_failure)?.into_iter();
    Ok(findings.map(|finding| finding.about(&model, note.clone())).collect())
}

struct Simulation<'a, 'm, 'p> {
    job: &'a Invocation<'a>,
    namer: &'a Namer<'m>,
    stepper: Stepper<'a, 'm, 'p>,
    /// The current run, as the cells that each step changed.
    run: Vec<Entry>,
    findings: ShardResults,
}

impl Simulation<'_, '_, '_> {
    fn all(
        mut self,
        numbers: Range<usize>,
        runs: usize,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<ShardResults, Fault> {
        for number in numbers.clone().take_while(|_| is_wanted()) {
            if numbers.start == 1 {
                self.job.console.progress(number - 1, numbers.len(), "runs");
            }
            self.stepper
                .machine
                .generator
                .iter_mut()
                .for_each(|generator| generator.reseed(self.job.settings.seed, number));
            self.findings.failure = self.one(number)?;
            let is_kept = !self.job.settings.keeps_traces || self.run.is_empty() || {
                let name = format!("{number:0width$}-run", width = runs.to_string().len().max(3));
                self.job.console.keep_trace(&name, &pant_trace::to_itf(self.namer, &self.run))
            };
            self.findings.is_cut_short = self.findings.failure.is_some() || !is_kept;
            if self.findings.is_cut_short {
                break;
            }
        }
        Ok(self.findings)
    }

    /// Makes one run, and says how it fails if it does.
    fn one(&mut self, number: usize) -> Result<Option<RunResult>, Fault> {
        self.run.clear();
        for step in 0..=self.job.settings.steps {
            let (verdict, remark) =
                match if step == 0 { self.stepper.start()? } else { self.stepper.step()? } {
                    Move::Made(call) => match self.inspect(step == 0)? {
                        Some(
                            Violation::OutOfRange(rule, _)
                            | Violation::False(StatementRole::Range(rule), _),
                        ) if let Some(call) = &call => {
                            let (model, rule) = (self.namer.model, &self.namer.model.rules[rule]);
                            let (label, sort) =
                                (&model.actions[call.action].label, model.sorts.text(rule.result));
                            (
                                Verdict::Warn,
                                format!(
                                    "Action '{label}' took '{}' out of {sort}, which ended a run",
                                    rule.name
                                ),
                            )
                        }
                        violation => {
                            self.record(call);
                            if let Some(violation) = violation {
                                return Ok(Some(self.failure(number, &violation)));
                            }
                            self.stepper.machine.store_mut().commit();
                            continue;
                        }
                    },
                    Move::Impossible if step == 0 => {
                        return Ok(Some(RunResult::new(
                            Verdict::Fail,
                            "Initial state is impossible".into(),
                            vec![],
                        )));
                    }
                    Move::Impossible if self.namer.model.actions.is_empty() => break,
                    Move::Impossible => {
                        (Verdict::Warn, "A run ended in a state where no action is enabled".into())
                    }
                    Move::Unknown(reason) => {
                        (Verdict::Unknown, format!("A run could not go on (reason: {reason})"))
                    }
                };
            self.findings.remarks.insert((verdict, remark));
            break;
        }
        Ok(None)
    }

    /// What computing leaves open is put to the prover, statement by statement.
    fn inspect(&mut self, afresh: bool) -> Result<Option<Violation>, Fault> {
        let (Stepper { machine, means, .. }, mut judgement) =
            (&mut self.stepper, Judgement::default());
        machine.inspect(afresh, &mut judgement);
        if means.computes && (judgement.violation.is_some() || judgement.stuck.is_none()) {
            return Ok(judgement.violation);
        }
        let mut is_proved = true;
        for watched in &machine.plan.watched {
            match decide(&mut machine.evaluator, watched.statement.node, means)? {
                Answer::Valid(_) => {}
                Answer::Invalid(_) => {
                    return Ok(Some(Violation::False(watched.role, watched.statement)));
                }
                Answer::Incomplete(reason) => {
                    let text =
                        pant_ir::print::source(self.job.request.program, watched.statement.expr);
                    let remark = format!(
                        "Invariant '{text}' is incomplete in some state (reason: {reason})"
                    );
                    self.findings.remarks.insert((Verdict::Unknown, remark));
                    is_proved = false;
                }
            }
        }
        if is_proved {
            machine.take_as_passing();
        }
        Ok(judgement.violation.filter(|violation| matches!(violation, Violation::OutOfRange(..))))
    }

    fn record(&mut self, call: Option<Call>) {
        let (model, store) = (self.namer.model, self.stepper.machine.store());
        let rules = store.touched_rules().iter().filter(|&&rule| model.is_free(rule));
        let cells = rules.flat_map(|&rule| {
            store
                .changed(rule)
                .map(move |(args, [_, next])| (rule, args.clone(), next.value.clone()))
        });
        call.iter().for_each(|call| self.findings.fired[call.action] += 1);
        self.run.push(Entry {
            calls: call.into_iter().collect(),
            cells: cells.collect(),
            ..Entry::default()
        });
    }

    fn failure(&mut self, number: usize, violation: &Violation) -> RunResult {
        let (namer, steps) = (self.namer, self.run.len() - 1);
        let evaluator = &mut self.stepper.machine.evaluator;
        let mut explanation =
            Explainer { program: self.job.request.program, namer, evaluator, action: None }
                .explain(violation);
        let skipped = self.run.len().saturating_sub(SHOWN_STEPS + 1);
        let mut lines = Vec::from_iter(
            (skipped > 0).then(|| format!("... {} before these", counted(skipped, "state"))),
        );
        for (step, entry) in self.run.iter().enumerate().skip(skipped) {
            let heading = match entry.calls.first() {
                Some(call) => format!("Step {step}: {}", call.describe(namer)),
                None => "Initial state:".into(),
            };
            let cells = entry.cells.iter().sorted().filter_map(|(rule, args, value)| {
                Some(namer.equation(*rule, false, args, value.as_ref()?))
            });
            let cells = cells.pad_using(1, |_| "(nothing changes)".into());
            lines.extend(section(&heading, cells.collect()));
        }
        let after_place = usize::from(explanation.span.is_some());
        explanation.details.splice(after_place..after_place, lines);
        let text = format!(
            "Run {number} (seed {}) is invalid at step {steps}: {}",
            self.job.settings.seed, explanation.headline
        );
        RunResult {
            span: explanation.span,
            ..RunResult::new(Verdict::Fail, text, explanation.details)
        }
    }
}
