//! `--simulate`: makes random runs, and checks the invariants on them.

use std::ops::Range;

use pant_explicit::{Judgement, Machine, RecordedStep, StepPlan, Store, ValueGenerator};
use pant_interface::Verdict;
use pant_ir::Diagnostic;
use pant_solvers::Fault;
use pant_trace::{Elements, Entry, Namer, StatementRole, Violation};

use crate::decide::{Validity, decide};
use crate::fitting::{Lets, instance_line};
use crate::{Invocation, RunResult};

mod failure;
mod shards;
mod shrink;
mod stepper;

use failure::Ending;
use shards::{ShardResults, in_shards};
use stepper::{Move, Stepper};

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
            let plan = StepPlan::new(&model, |rule| means.is_always_in_range(rule));
            let stepper =
                Stepper::new(Machine::new(&plan, Some(ValueGenerator::new(&model))), means);
            let simulation = Simulation {
                job,
                namer: &namer,
                stepper,
                is_certain: true,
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

struct RandomRun<'m> {
    /// Its next state is the first of the run.
    first: Store<'m>,
    /// That state as an entry, if the run is to be written.
    start: Option<Entry>,
    steps: Vec<RecordedStep>,
}

impl RandomRun<'_> {
    fn into_entries(self) -> Option<Vec<Entry>> {
        Some([self.start?].into_iter().chain(self.steps.into_iter().map(|it| it.entry)).collect())
    }
}

struct Simulation<'a, 'm, 'p> {
    job: &'a Invocation<'a>,
    namer: &'a Namer<'m>,
    stepper: Stepper<'a, 'm, 'p>,
    /// Whether every state of the current run is known to satisfy the invariants.
    is_certain: bool,
    findings: ShardResults,
}

impl<'m> Simulation<'_, 'm, '_> {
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
            let run;
            (run, self.findings.failure) = self.one(number)?;
            let is_kept = run.and_then(RandomRun::into_entries).is_none_or(|entries| {
                let name = format!("{number:0width$}-run", width = runs.to_string().len().max(3));
                self.job.console.keep_trace(&name, &pant_trace::to_itf(self.namer, &entries))
            });
            self.findings.is_cut_short = self.findings.failure.is_some() || !is_kept;
            if self.findings.is_cut_short {
                break;
            }
        }
        Ok(self.findings)
    }

    /// Makes one run, and says how it fails if it does. There is no run without a first state.
    fn one(&mut self, number: usize) -> Result<(Option<RandomRun<'m>>, Option<RunResult>), Fault> {
        match self.stepper.start()? {
            Move::Made(_) => {}
            Move::Impossible => {
                let text = "Initial state is impossible".into();
                return Ok((None, Some(RunResult::new(Verdict::Fail, text, Vec::new()))));
            }
            Move::Unknown(reason) => {
                self.give_up(&reason);
                return Ok((None, None));
            }
        }
        let machine = &self.stepper.machine;
        let start = self.job.settings.keeps_traces.then(|| machine.record(None).entry);
        let mut run = RandomRun { first: machine.store().clone(), start, steps: Vec::new() };
        self.is_certain = true;
        let failure = match self.inspect(true)? {
            Some(violation) => Some(self.failure(number, &mut run, Some(&violation))?),
            None => self.extend(number, &mut run)?,
        };
        Ok((Some(run), failure))
    }

    /// Without Init no state is known to be reachable, so ranges and deadlock only end a run.
    fn extend(
        &mut self,
        number: usize,
        run: &mut RandomRun<'m>,
    ) -> Result<Option<RunResult>, Fault> {
        let (model, settings) = (self.namer.model, &self.job.settings);
        for _ in 0..settings.steps {
            self.stepper.machine.store_mut().commit();
            let call = match self.stepper.step()? {
                Move::Made(call) => call,
                Move::Impossible if model.actions.is_empty() || !settings.deadlock => break,
                // A state that may break an invariant is not known to be a deadlock.
                Move::Impossible
                    if model.init.is_empty() || !self.is_certain || !settings.lets.is_empty() =>
                {
                    self.remark(
                        Verdict::Warn,
                        "A run ended in a state where no action is enabled".into(),
                    );
                    break;
                }
                Move::Impossible => return self.failure(number, run, None).map(Some),
                Move::Unknown(reason) => {
                    self.give_up(&reason);
                    break;
                }
            };
            let violation = self.inspect(false)?;
            if let Some(
                Violation::OutOfRange(rule, _) | Violation::False(StatementRole::Range(rule), _),
            ) = violation
                && let Some(call) = call.as_ref().filter(|_| model.init.is_empty())
            {
                let (label, rule) = (&model.actions[call.action].label, &model.rules[rule]);
                let (name, sort) = (&rule.name, model.sorts.text(rule.result));
                let remark =
                    format!("Action '{label}' took '{name}' out of {sort}, which ended a run");
                self.remark(Verdict::Warn, remark);
                break;
            }
            call.iter().for_each(|call| self.findings.fired[call.action] += 1);
            run.steps.push(self.stepper.machine.record(call));
            if let Some(violation) = violation {
                return self.failure(number, run, Some(&violation)).map(Some);
            }
        }
        Ok(None)
    }

    fn remark(&mut self, verdict: Verdict, text: String) {
        self.findings.remarks.insert((verdict, text));
    }

    fn give_up(&mut self, reason: &str) {
        self.remark(Verdict::Unknown, format!("A run could not go on (reason: {reason})"));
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
                Validity::Valid(_) => {}
                Validity::Invalid(_) => {
                    return Ok(Some(Violation::False(watched.role, watched.statement)));
                }
                Validity::Incomplete(reason) => {
                    let text =
                        pant_ir::print::source(self.job.request.program, watched.statement.expr);
                    let remark = format!(
                        "Invariant '{text}' is incomplete in some state (reason: {reason})"
                    );
                    self.findings.remarks.insert((Verdict::Unknown, remark));
                    (is_proved, self.is_certain) = (false, false);
                }
            }
        }
        if is_proved {
            machine.take_as_passing();
        }
        Ok(judgement.violation.filter(|violation| matches!(violation, Violation::OutOfRange(..))))
    }
}
