//! `--trace`: takes a log through the monitor, and starts again if it turns out to have more names.

use std::io::{self, Read};

use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use pant_explicit::{Machine, StepPlan};
use pant_interface::Verdict;
use pant_ir::Diagnostic;
use pant_model::{Model, RuleId};
use pant_trace::{Elements, Entry, Malformed, Reader, rule_names};

use crate::fitting::{Lets, fit, instance_line};
use crate::monitor::{Fit, Monitor};
use crate::{Invocation, RunResult, counted};

/// How many undecided steps, or undeclared names, are listed.
const MAX_LISTED: usize = 5;

/// A file or a stream with a log in it.
pub trait Log {
    /// What messages call it.
    fn name(&self) -> String;

    /// Reads it from the start.
    fn open(&self) -> io::Result<Box<dyn Read>>;

    /// Whether more of it may still be on the way.
    fn is_live(&self) -> bool;

    /// Says that it is not expected to be opened again, so that a stream need not be kept.
    fn release(&self);
}

struct Reading<'a> {
    log: &'a dyn Log,
    reader: Reader<'a, Box<dyn Read>>,
    entry: Entry,
}

impl<'a> Reading<'a> {
    /// Reads the first entry.
    fn start(log: &'a dyn Log, model: &'a Model, elements: Elements) -> Result<Self, Diagnostic> {
        let input = log.open().map_err(|error| {
            Diagnostic::error("unreadable-input", format!("cannot read {}: {error}", log.name()))
        })?;
        let mut reading =
            Self { log, reader: Reader::new(model, elements, input), entry: Entry::default() };
        reading.advance().map(|_| reading)
    }

    fn advance(&mut self) -> Result<bool, Diagnostic> {
        self.reader.read(&mut self.entry).map_err(|Malformed { position, message, help }| {
            let place = format!("{}:{}:{}", self.log.name(), position.line, position.column);
            Diagnostic { help, ..Diagnostic::error("bad-trace", format!("{place}: {message}")) }
        })
    }
}

/// The last state of a log, as one whole entry.
pub fn last_state(log: &dyn Log, model: &Model) -> Result<(Entry, Elements), Diagnostic> {
    log.release();
    let (mut reading, mut state) =
        (Reading::start(log, model, Elements::default())?, pant_trace::State::default());
    state.enter(&reading.entry);
    while reading.advance()? {
        state.enter(&reading.entry);
    }
    Ok((state.into_entry(), std::mem::take(reading.reader.elements())))
}

/// The conclusion names a log that is one of several.
pub fn check(
    job: &Invocation<'_>,
    log: &dyn Log,
    is_one_of_several: bool,
) -> Result<Vec<RunResult>, Diagnostic> {
    let mut elements = Elements::default();
    loop {
        let mut reading = Reading::start(log, &job.model, elements)?;
        if job
            .model
            .sorts
            .domains
            .keys()
            .all(|domain| reading.reader.elements().is_declared(domain))
        {
            log.release();
        }
        if let Some(findings) = follow(job, &mut reading, is_one_of_several)? {
            return Ok(findings);
        }
        elements = std::mem::take(reading.reader.elements());
        elements.drop_unused();
    }
}

/// `None` if the log has names that the domains were too small for. All are then known.
fn follow(
    job: &Invocation<'_>,
    reading: &mut Reading<'_>,
    is_one_of_several: bool,
) -> Result<Option<Vec<RunResult>>, Diagnostic> {
    let program = job.request.program;
    let (model, instance) =
        Lets::narrow_invariants(&job.settings.lets, &job.model, reading.reader.elements())?;
    let model = fit(&model, reading.reader.elements(), &mut reading.entry);
    let (namer, names) =
        (reading.reader.elements().namer(&model), reading.reader.elements().total());

    let (findings, reads_on) = job.settings.procedure.with(&model, |mut means| {
        let plan = StepPlan::new(&model, |rule| means.is_always_in_range(rule));
        let mut monitor = Monitor::new(program, &namer, Machine::new(&plan, None), means);
        let (mut findings, mut undecided) = (Vec::new(), 0);
        let mut shown = SecondaryMap::<RuleId, bool>::new();
        for step in 0usize.. {
            for (rule, _, value) in &reading.entry.cells {
                shown[*rule] |= value.is_some();
            }
            let place = || format!("step {step} ({}:{})", reading.log.name(), reading.entry.line);
            match monitor.follow(&reading.entry).map_err(pant_interface::solver_failure)? {
                Fit::Valid => {}
                Fit::Invalid(explanation) => {
                    let text = format!("Trace is invalid at {}: {}", place(), explanation.headline);
                    let finding = RunResult::new(Verdict::Fail, text, explanation.details);
                    findings.push(RunResult { span: explanation.span, ..finding });
                    return Ok((findings, !(reading.log.is_live() && monitor.is_fully_logged())));
                }
                Fit::Incomplete(reason) => {
                    undecided += 1;
                    let text = format!("Trace is incomplete at {} (reason: {reason})", place());
                    findings.extend(
                        (undecided <= MAX_LISTED)
                            .then(|| RunResult::new(Verdict::Unknown, text, vec![])),
                    );
                }
            }
            if !reading.advance()? {
                let mut finding = conclusion(step, undecided, monitor.questions());
                finding.details.extend(never_shown(&model, &shown));
                if is_one_of_several {
                    finding.text += &format!(" ({})", reading.log.name());
                }
                findings.push(finding);
                break;
            }
            if reading.reader.elements().total() > names {
                return Ok((findings, true));
            }
        }
        Ok::<_, Diagnostic>((findings, false))
    })?;

    // A step that breaks the specification with these elements might not with more. What is
    // malformed further on is met again, if it is reached.
    let is_closed =
        model.sorts.domains.keys().all(|domain| reading.reader.elements().is_declared(domain));
    while reads_on && !(is_closed && reading.log.is_live()) && reading.advance().unwrap_or(false) {}
    let note = instance_line(&namer, &instance);
    let undeclared = undeclared_names(&model, reading.reader.elements());
    let findings = findings.into_iter().map(|mut finding| {
        finding.details.extend(undeclared.clone());
        finding.about(&model, note.clone())
    });
    Ok((reading.reader.elements().total() == names).then(|| findings.collect()))
}

/// Such a name is one more element, but is as likely to be a slip, such as `Ann` for `ann`.
fn undeclared_names(model: &Model, elements: &Elements) -> Vec<String> {
    let lines = model.sorts.domains.iter().filter_map(|(id, domain)| {
        let names = elements.undeclared(id).take(MAX_LISTED).map(|it| format!("{it:?}")).join(", ");
        (!names.is_empty()).then(|| {
            format!("The log uses names that it does not declare in {}: {names}.", domain.name)
        })
    });
    lines.collect()
}

/// Names the rules whose values were guessed or worked out, and never compared with the program's.
fn never_shown(model: &Model, shown: &SecondaryMap<RuleId, bool>) -> Option<String> {
    let hidden =
        rule_names(model).into_iter().filter(|&(rule, _)| model.is_free(rule) && !shown[rule]);
    let names = hidden.map(|(_, name)| format!("'{name}'")).join(", ");
    (!names.is_empty()).then(|| format!("The log never showed {names}."))
}

fn conclusion(steps: usize, undecided: usize, questions: usize) -> RunResult {
    let (verdict, text) = match undecided {
        0 => (Verdict::Ok, format!("Trace is valid for all {}", counted(steps, "step"))),
        _ => (
            Verdict::Unknown,
            format!("Trace is incomplete at {undecided} of {}", counted(steps + 1, "state")),
        ),
    };
    let asked = (questions > 0)
        .then(|| format!("The prover was asked {}.", counted(questions, "question")));
    RunResult::new(verdict, text, asked.into_iter().collect())
}
