//! Says, under a proved claim, whether the proof needs exact arithmetic, whole numbers or
//! small domains.
//!
//! The claims are checked again with `number` as `Real`, and with larger domains.

use std::sync::OnceLock;

use itertools::Itertools;
use pant_frontend::{Sources, analyse};
use pant_interface::{Flag, Outcome, PlainText, Premises, Recorder, ResultSink, Verdict, Verifier};
use pant_ir::{
    Backend, Console, Expr, Info, ModuleId, Options, Program, Request, Response, Source, Stage,
};

use crate::Untranslatable;

/// Seconds for each obligation of a second check, unless the user gave a `--timeout`.
const TIMEOUT: &str = "2";

/// The checker, with details added to its results.
pub struct QualifyingChecker {
    pub checker: Box<dyn Verifier>,
    /// The module with `number` as `Real`, unless that is the one being checked.
    pub with_fractions: Option<Result<Source, Box<Untranslatable>>>,
}

impl Backend for QualifyingChecker {
    fn info(&self) -> Info {
        self.checker.info()
    }

    fn run(&self, request: &Request<'_>, console: &dyn Console) -> Response {
        self.verify(request, &PlainText(console))
    }
}

impl Verifier for QualifyingChecker {
    fn flags(&self) -> &'static [Flag] {
        self.checker.flags()
    }

    fn verify(&self, request: &Request<'_>, console: &dyn ResultSink) -> Response {
        let (fractions, larger) = (OnceLock::new(), OnceLock::new());
        self.checker
            .verify(request, &Annotator { owner: self, request, console, fractions, larger })
    }
}

/// Each goal's result, by its place in the `check` block.
type Goals = Vec<(usize, Outcome)>;

struct Annotator<'a> {
    owner: &'a QualifyingChecker,
    request: &'a Request<'a>,
    console: &'a dyn ResultSink,
    fractions: OnceLock<Goals>,
    larger: OnceLock<Goals>,
}

impl Annotator<'_> {
    fn annotated(&self, mut outcome: Outcome) -> Outcome {
        let goal = goal_of(self.request.program, self.request.module, &outcome);
        if let Some(goal) = goal.filter(|_| outcome.verdict == Verdict::Ok) {
            let notes = [
                self.about_rounding(),
                self.about_fractions(goal),
                self.about_sizes(goal, &outcome),
            ];
            outcome.details.extend(notes.concat());
        }
        outcome
    }

    fn about_rounding(&self) -> Vec<String> {
        let mut parts = self.request.program.exprs.values();
        let note = "Proved for exact arithmetic. JavaScript rounds fractions.";
        parts.any(|it| matches!(it, Expr::Real(_))).then(|| note.into()).into_iter().collect()
    }

    fn about_fractions(&self, goal: usize) -> Vec<String> {
        const UNDECIDED: &str = "Proved for whole numbers. With fractions it is not decided";
        let module = match &self.owner.with_fractions {
            None => return Vec::new(),
            Some(Err(refusal)) => return vec![format!("{UNDECIDED}: {}", refusal.0.message)],
            Some(Ok(module)) => module,
        };
        let goals = self.fractions.get_or_init(|| {
            let analysis = analyse(module.clone(), &mut Sources::default(), Stage::Typed);
            self.check_again(&analysis.program, analysis.module, Vec::new())
        });
        match result(goals, goal) {
            Some(again) if again.verdict == Verdict::Ok => Vec::new(),
            Some(again) if again.verdict == Verdict::Fail => {
                refutation("Holds only for whole numbers. With `--numeric-type Real`:", again)
            }
            Some(_) | None => vec![format!("{UNDECIDED}.")],
        }
    }

    fn about_sizes(&self, goal: usize, outcome: &Outcome) -> Vec<String> {
        if outcome.bounds.is_empty() {
            return Vec::new();
        }
        let goals = self.larger.get_or_init(|| {
            let doubled =
                outcome.bounds.iter().map(|(domain, size)| format!("{domain}={}", 2 * size));
            let options = doubled.map(|bound| ("bound".into(), bound)).collect();
            self.check_again(self.request.program, self.request.module, options)
        });
        let own = sizes(outcome);
        match result(goals, goal) {
            Some(again) if again.verdict == Verdict::Fail => {
                refutation(&format!("Holds only because {own}. With {}:", sizes(again)), again)
            }
            Some(again) if again.verdict == Verdict::Ok && again.bounds != outcome.bounds => {
                vec![format!(
                    "Proved with {own}, and with {}. Other sizes were not checked.",
                    sizes(again)
                )]
            }
            Some(_) | None => vec![format!("Proved with {own}. Other sizes were not checked.")],
        }
    }

    fn check_again(
        &self,
        program: &Program,
        module: ModuleId,
        more: Vec<(String, String)>,
    ) -> Goals {
        let given = self.request.options.0.iter().filter(|(name, _)| name != "trace-out").cloned();
        let timeout = self
            .request
            .options
            .get("timeout")
            .is_none()
            .then(|| ("timeout".into(), TIMEOUT.into()));
        let options = Options(given.chain(timeout).chain(more).collect());
        let recorder = Recorder::default();
        self.owner.checker.verify(&Request::new(program, module, &options), &recorder);
        let outcomes = recorder.into_outcomes();
        outcomes.into_iter().filter_map(|it| Some((goal_of(program, module, &it)?, it))).collect()
    }
}

fn goal_of(program: &Program, module: ModuleId, outcome: &Outcome) -> Option<usize> {
    let start = outcome.span.filter(|_| outcome.obligation == "goal")?.start as usize;
    let mut goals = program[module].chapters.iter().flat_map(|chapter| &chapter.checks);
    goals.position(|&goal| program[goal].span.range().contains(&start))
}

fn result(goals: &Goals, goal: usize) -> Option<&Outcome> {
    goals.iter().find(|(own, _)| *own == goal).map(|(_, outcome)| outcome)
}

fn sizes(outcome: &Outcome) -> String {
    pant_interface::sizes_text(outcome.bounds.iter())
}

/// A heading over a counterexample. Its position is left out, as it is in another module.
fn refutation(heading: &str, failure: &Outcome) -> Vec<String> {
    let lines = failure.details.iter().filter(|line| !line.starts_with("Stated at "));
    [heading.to_owned()].into_iter().chain(lines.map(|line| format!("  {line}"))).collect()
}

impl Console for Annotator<'_> {
    fn print(&self, text: &str) -> bool {
        self.console.print(text)
    }

    fn remark(&self, text: &str) {
        self.console.remark(text);
    }

    fn progress(&self, done: usize, total: usize, activity: &str) {
        self.console.progress(done, total, activity);
    }

    fn summary(&self, text: &str) {
        self.console.summary(text);
    }
}

impl ResultSink for Annotator<'_> {
    fn report(&self, outcomes: &[Outcome]) -> bool {
        self.console.report(&outcomes.iter().map(|it| self.annotated(it.clone())).collect_vec())
    }

    fn keep_trace(&self, name: &str, itf: &[u8]) -> bool {
        self.console.keep_trace(name, itf)
    }

    fn conclude(&self, premises: Premises) {
        self.console.conclude(premises);
    }
}
