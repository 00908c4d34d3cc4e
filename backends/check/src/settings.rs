//! The options of a check.

use pant_interface::Flag;
use pant_interface::options::{
    BOUND, DEFAULT_TIMEOUT, NO_DEADLOCK, SOLVER_OPTION, STEPS, TRACE_OUT, bounds, seconds,
    solver_options, switch, whole,
};
use pant_ir::{Diagnostic, Options};
use pant_model::{Bounds, Model, Obligation};
use pant_solvers::Tuning;

const PROVE: Flag =
    Flag::switch("prove", "Go on looking for a longer run or a proof, for up to twice the timeout");
const TIMEOUT: Flag =
    Flag::valued("timeout", "SECONDS", "Time allowed for each obligation [default: 30]")
        .overriding();
const SOLVER: Flag =
    Flag::valued("solver", "SOLVER", "The solver to use: `auto`, a name or a path [default: auto]")
        .overriding();
const STRICT: Flag = Flag::switch("strict", "Fail on WARN results too");
const NO_GROUND_QUANTIFIERS: Flag = Flag::switch(
    "no-ground-quantifiers",
    "Keep quantifiers over domains instead of expanding them",
);

pub const FLAGS: &[Flag] = &[
    BOUND,
    STEPS,
    PROVE,
    TIMEOUT,
    SOLVER,
    SOLVER_OPTION,
    STRICT,
    NO_DEADLOCK,
    NO_GROUND_QUANTIFIERS,
    TRACE_OUT,
];

/// The options that change the obligations or their encoding, rather than how they are decided.
pub const SHAPING_FLAGS: &[Flag] = &[BOUND, STEPS, NO_DEADLOCK, NO_GROUND_QUANTIFIERS];

const DEFAULT_STEPS: usize = 5;
const MAX_STEPS: usize = 10_000;

/// How far the checker goes when the invariants are not inductive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It searches paths of `steps` steps, and no more.
    Steps,
    /// It searches further and tries to prove, with a fixed effort.
    Effort,
    /// Likewise, until time runs out.
    Timeout,
}

impl Reach {
    /// The work allowed for something that usually gets this much.
    pub fn work(self, usual: u64) -> u64 {
        if self == Reach::Timeout { pant_engine::UNLIMITED } else { usual }
    }
}

pub struct Settings {
    pub bounds: Bounds,
    pub steps: usize,
    /// Whether the user gave that number.
    has_steps: bool,
    pub reach: Reach,
    pub tuning: Tuning,
    pub solver: String,
    pub strict: bool,
    deadlock: bool,
    pub keeps_traces: bool,
    pub ground_quantifiers: bool,
}

impl Settings {
    /// Whether the checker goes on where a search of `steps` steps settles nothing.
    pub fn is_deep(&self) -> bool {
        self.reach != Reach::Steps
    }

    /// The longest run that is searched, where that goes beyond `steps`.
    pub fn deepest(&self) -> Option<usize> {
        match self.reach {
            Reach::Steps => None,
            Reach::Effort => Some(self.steps.max(1_000)),
            Reach::Timeout => Some(MAX_STEPS),
        }
    }

    /// The obligations that these options leave in.
    pub fn obligations(&self, model: &Model) -> Vec<Obligation> {
        let is_asked = |obligation: &Obligation| match obligation {
            Obligation::NoDeadlock if !self.deadlock => false,
            Obligation::Fires(_) => !self.has_steps,
            _ => !obligation.is_of_runs() || self.steps > 0,
        };
        model.obligations().into_iter().filter(is_asked).collect()
    }

    pub fn parse(options: &Options) -> Result<Self, Diagnostic> {
        let timeout = TIMEOUT.get(options).map(|text| seconds(TIMEOUT, text)).transpose()?;
        let tuning = Tuning {
            options: solver_options(options)?,
            ..Tuning::new(timeout.unwrap_or(DEFAULT_TIMEOUT))
        };
        Ok(Self {
            bounds: bounds(options)?,
            steps: STEPS
                .get(options)
                .map_or(Ok(DEFAULT_STEPS), |text| whole(STEPS, text, 0..=MAX_STEPS))?,
            has_steps: STEPS.is_given(options),
            reach: match (switch(options, PROVE)?, STEPS.get(options)) {
                (true, _) => Reach::Timeout,
                (false, Some(_)) => Reach::Steps,
                (false, None) => Reach::Effort,
            },
            strict: switch(options, STRICT)?,
            deadlock: !switch(options, NO_DEADLOCK)?,
            keeps_traces: TRACE_OUT.is_given(options),
            ground_quantifiers: !switch(options, NO_GROUND_QUANTIFIERS)?,
            solver: SOLVER.get(options).unwrap_or("auto").into(),
            tuning,
        })
    }
}
