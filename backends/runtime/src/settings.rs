//! The options of a runtime check.

use itertools::Itertools;
use pant_check::ProverSetup;
use pant_interface::options::{DEFAULT_TIMEOUT, bad, bounds, seconds, solver_options, whole};
use pant_interface::solver_failure;
use pant_ir::{Diagnostic, OptionInfo, Options};
use pant_model::Bounds;
use pant_solvers::Tuning;

use crate::Procedure;

const DEFAULT_STEPS: usize = 20;
const MAX_STEPS: usize = 1_000_000;
const MAX_RUNS: usize = 1_000_000_000;
const MAX_MEGABYTES: u32 = 1 << 22;
const TASK_FOLDER: &str = "PANT_RAC_TASK_DIR";

/// Each option, what it does, and the only command that it goes with.
const OPTIONS: &[(&str, &str, Option<&str>)] = &[
    ("trace", "A log to check, as JSON Lines or ITF, or a folder; `-` is standard input", None),
    ("eval", "An expression to compute or decide", None),
    ("simulate", "How many random runs to make", None),
    ("state", "A log whose last state the expression is read in", Some("eval")),
    ("steps", "The length of each random run (default 20)", Some("simulate")),
    ("seed", "The seed of the random runs (default 0)", Some("simulate")),
    ("trace-out", "A folder that receives each random run as ITF", Some("simulate")),
    ("bound", "The size of each domain that a log does not name, as N or Domain=N", None),
    ("rac-trans", "compute, or none to go straight to the prover (default compute)", None),
    ("rac-prover", "The prover, with optional seconds and megabytes, or none (default auto)", None),
    ("let", "A value for a quantified variable, as NAME=VALUE", None),
    ("solver-option", "An option of the SMT solver, as KEY=VALUE", None),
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
    pub keeps_traces: bool,
}

impl RuntimeSettings {
    pub fn options() -> Vec<OptionInfo> {
        OPTIONS.iter().map(|(name, description, _)| OptionInfo::new(name, description)).collect()
    }

    pub fn parse(options: &Options) -> Result<Self, Diagnostic> {
        let misuse = |message: String| Err(Diagnostic::error("bad-option", message));
        let command = match ["trace", "eval", "simulate"].map(|name| options.get(name)) {
            [Some(_), None, None] => {
                Command::Trace(options.all("trace").unique().map_into().collect())
            }
            [None, Some(_), None] => {
                Command::Eval { state: options.get("state").map(String::from) }
            }
            [None, None, Some(runs)] => {
                Command::Simulate { runs: whole("simulate", runs, 1..=MAX_RUNS)? }
            }
            _ => {
                return misuse(
                    "a runtime check takes one of --trace, --eval and --simulate".into(),
                );
            }
        };
        for (name, _, owner) in OPTIONS {
            if let Some(owner) =
                owner.filter(|owner| options.get(name).is_some() && options.get(owner).is_none())
            {
                return misuse(format!("`--{name}` goes with `--{owner}`"));
            }
        }
        let computes = match options.get("rac-trans") {
            None | Some("compute") => true,
            Some("none") => false,
            Some(other) => return Err(bad("rac-trans", other, "compute or none")),
        };
        let lets = options.all("let").map(|text| {
            let (name, value) =
                text.split_once('=').ok_or_else(|| bad("let", text, "NAME=VALUE"))?;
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
            steps: options
                .get("steps")
                .map_or(Ok(DEFAULT_STEPS), |text| whole("steps", text, 0..=MAX_STEPS))?,
            seed: options.get("seed").map_or(Ok(0), |text| whole("seed", text, 0..=u64::MAX))?,
            keeps_traces: options.get("trace-out").is_some(),
        })
    }
}

/// Reads `NAME [SECONDS [MEGABYTES]]` from its end, since a path may have spaces in it.
fn prover(options: &Options) -> Result<Option<ProverSetup>, Diagnostic> {
    let (mut name, mut limits) = (options.get("rac-prover").unwrap_or("auto").trim(), Vec::new());
    while let Some((before, last)) = name.rsplit_once(char::is_whitespace)
        && limits.len() < 2
        && last.parse::<f64>().is_ok()
    {
        limits.insert(0, last);
        name = before.trim_end();
    }
    let tuning = Tuning {
        timeout: limits.first().map_or(Ok(DEFAULT_TIMEOUT), |text| seconds("rac-prover", text))?,
        megabytes: limits
            .get(1)
            .map(|text| whole("rac-prover", text, 1..=MAX_MEGABYTES))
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
