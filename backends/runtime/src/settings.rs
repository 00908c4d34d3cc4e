//! The options of a runtime check.

use itertools::Itertools;
use pant_interface::options::{
    BOUND, DEFAULT_TIMEOUT, NO_DEADLOCK, SOLVER_OPTION, STEPS, TRACE_OUT, bad, bounds, seconds,
    solver_options, switch, whole,
};
use pant_interface::{Flag, solver_failure};
use pant_ir::{Diagnostic, Options};
use pant_model::Bounds;
use pant_solvers::Tuning;
use pant_symbolic::ProverSetup;

use crate::Procedure;

const DEFAULT_STEPS: usize = 20;
const MAX_STEPS: usize = 1_000_000;
const MAX_RUNS: usize = 1_000_000_000;
const MAX_MEGABYTES: u32 = 1 << 22;
const TASK_FOLDER: &str = "PANT_RAC_TASK_DIR";

const TRACE: Flag = Flag::valued(
    "trace",
    "FILE|DIR",
    "Check a log, as JSON Lines or ITF, or a folder of logs; `-` is standard input; repeatable",
)
.accumulating();
const EVAL: Flag =
    Flag::valued("eval", "EXPR", "Print the value of an expression, or decide a proposition")
        .allowing_hyphen();
const STATE: Flag =
    Flag::valued("state", "FILE", "With `--eval`: take the cells from the last state of this log");
const SIMULATE: Flag = Flag::valued(
    "simulate",
    "RUNS",
    "Make RUNS random runs of `--steps` steps, and check the invariants on them",
);
const SEED: Flag = Flag::valued("seed", "N", "The seed of the random runs [default: 0]");
const RAC_TRANS: Flag = Flag::valued(
    "rac-trans",
    "STEP",
    "`compute` before asking the prover, or `none` [default: compute]",
);
const RAC_PROVER: Flag = Flag::valued(
    "rac-prover",
    "NAME [SECONDS [MB]]",
    "The prover with its limits, as in 'z3 5 1000', or `none` [default: auto]",
);
const LET: Flag = Flag::valued(
    "let",
    "NAME=VALUE",
    "Decide only the instance in which a quantified variable has this value; repeatable",
)
.accumulating();

pub const FLAGS: &[Flag] = &[
    TRACE,
    EVAL,
    STATE,
    SIMULATE,
    STEPS,
    SEED,
    NO_DEADLOCK,
    TRACE_OUT,
    BOUND,
    RAC_TRANS,
    RAC_PROVER,
    LET,
    SOLVER_OPTION,
];

/// Each option that goes with one command only, and that command.
const OWNERS: &[(Flag, Flag)] = &[
    (STATE, EVAL),
    (STEPS, SIMULATE),
    (SEED, SIMULATE),
    (NO_DEADLOCK, SIMULATE),
    (TRACE_OUT, SIMULATE),
];

pub enum Command {
    Trace(Vec<String>),
    Eval { state: Option<String> },
    Simulate { runs: usize },
}

pub struct RuntimeSettings {
    pub command: Command,
    pub procedure: Procedure,
    pub bounds: Bounds,
    pub lets: Vec<(String, String)>,
    pub steps: usize,
    pub seed: u64,
    /// Whether a random run fails if it ends where no action is enabled.
    pub deadlock: bool,
    pub keeps_traces: bool,
}

impl RuntimeSettings {
    pub fn parse(options: &Options) -> Result<Self, Diagnostic> {
        let misuse = |message: String| Err(Diagnostic::error("bad-option", message));
        let command = match [TRACE, EVAL, SIMULATE].map(|flag| flag.get(options)) {
            [Some(_), None, None] => {
                Command::Trace(TRACE.all(options).unique().map_into().collect())
            }
            [None, Some(_), None] => Command::Eval { state: STATE.get(options).map(String::from) },
            [None, None, Some(runs)] => {
                Command::Simulate { runs: whole(SIMULATE, runs, 1..=MAX_RUNS)? }
            }
            _ => {
                return misuse(
                    "a runtime check takes one of --trace, --eval and --simulate".into(),
                );
            }
        };
        for (flag, owner) in OWNERS {
            if flag.is_given(options) && !owner.is_given(options) {
                return misuse(format!("`--{}` goes with `--{}`", flag.name, owner.name));
            }
        }
        let computes = match RAC_TRANS.get(options) {
            None | Some("compute") => true,
            Some("none") => false,
            Some(other) => return Err(bad(RAC_TRANS, other, "compute or none")),
        };
        let lets = LET.all(options).map(|text| {
            let (name, value) = text.split_once('=').ok_or_else(|| bad(LET, text, "NAME=VALUE"))?;
            Ok((name.trim().into(), value.into()))
        });
        let lets: Vec<(String, String)> = lets.collect::<Result<_, Diagnostic>>()?;
        if let Some(name) = lets.iter().unique().map(|(name, _)| name).duplicates().next() {
            return misuse(format!("`--let` gives `{name}` two values"));
        }
        if !computes && !lets.is_empty() {
            return misuse(
                "`--let` is part of computing, which `--rac-trans none` leaves out".into(),
            );
        }
        Ok(Self {
            command,
            procedure: Procedure { computes, prover: prover(options)? },
            bounds: bounds(options)?,
            lets,
            steps: STEPS
                .get(options)
                .map_or(Ok(DEFAULT_STEPS), |text| whole(STEPS, text, 0..=MAX_STEPS))?,
            seed: SEED.get(options).map_or(Ok(0), |text| whole(SEED, text, 0..=u64::MAX))?,
            deadlock: !switch(options, NO_DEADLOCK)?,
            keeps_traces: TRACE_OUT.is_given(options),
        })
    }
}

/// Reads `NAME [SECONDS [MEGABYTES]]` from its end, since a path may have spaces in it.
fn prover(options: &Options) -> Result<Option<ProverSetup>, Diagnostic> {
    let (mut name, mut limits) = (RAC_PROVER.get(options).unwrap_or("auto").trim(), Vec::new());
    while let Some((before, last)) = name.rsplit_once(char::is_whitespace)
        && limits.len() < 2
        && last.parse::<f64>().is_ok()
    {
        limits.insert(0, last);
        name = before.trim_end();
    }
    let tuning = Tuning {
        timeout: limits.first().map_or(Ok(DEFAULT_TIMEOUT), |text| seconds(RAC_PROVER, text))?,
        megabytes: limits
            .get(1)
            .map(|text| whole(RAC_PROVER, text, 1..=MAX_MEGABYTES))
            .transpose()?,
        options: solver_options(options)?,
        task_folder: std::env::var_os(TASK_FOLDER).filter(|path| !path.is_empty()).map(Into::into),
    };
    if name == "none" && !(limits.is_empty() && tuning.options.is_empty()) {
        let message = "`--rac-prover none` takes no limits and no `--solver-option`";
        return Err(Diagnostic::error("bad-option", message));
    }
    (name != "none").then(|| ProverSetup::new(name, tuning).map_err(solver_failure)).transpose()
}
