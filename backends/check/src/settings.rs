//! The options of a check.

use pant_interface::Flag;
use pant_interface::options::{
    BOUND, DEFAULT_TIMEOUT, NO_DEADLOCK, SOLVER_OPTION, STEPS, TRACE_OUT, bounds, seconds,
    solver_options, switch, whole,
};
use pant_ir::{Diagnostic, Options};
use pant_model::{Bounds, Model, Node, RuleId, Sort};
use pant_solvers::Tuning;
use pant_symbolic::{Encoding, MAX_GROUNDING};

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
const MAX_GROUND_CELLS: u64 = 50_000;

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
        if self == Reach::Timeout { crate::budget::UNLIMITED } else { usual }
    }

    /// The longest path that is searched beyond `steps`.
    pub fn deepest(self) -> usize {
        if self == Reach::Timeout { 10_000 } else { 1_000 }
    }
}

pub struct Settings {
    pub bounds: Bounds,
    pub steps: usize,
    /// Whether the user gave that number.
    pub has_steps: bool,
    pub reach: Reach,
    pub tuning: Tuning,
    pub solver: String,
    pub strict: bool,
    pub deadlock: bool,
    pub keeps_traces: bool,
    ground_quantifiers: bool,
}

impl Settings {
    /// Quantifiers are kept from the start if an invariant, which nearly every question assumes,
    /// is plainly too large to ground, or reads a rule so wide that an SMT solver would do better.
    pub fn encoding(&self, model: &Model, has_smt: impl FnOnce() -> bool) -> Encoding {
        let is_wide = |&rule: &RuleId| {
            let mut params = model.param_sorts(rule);
            params.all(|sort| matches!(model.sorts[sort], Sort::Domain(_)))
                && model.cell_count(rule) > Some(MAX_GROUND_CELLS)
        };
        let has_wide = model.invariants.iter().flat_map(|each| &each.reads).any(is_wide);
        let mut ground_domains = self.ground_quantifiers && !(has_wide && has_smt());
        for invariant in &model.invariants {
            if let Node::Fold { binders, .. } = &model.nodes[invariant.statement.node] {
                let over_domains = binders
                    .iter()
                    .filter_map(|binder| binder.var())
                    .all(|var| matches!(model.sorts[model.nodes.vars[var].sort], Sort::Domain(_)));
                ground_domains &=
                    !over_domains || model.combinations(binders) <= MAX_GROUNDING as u64;
            }
        }
        Encoding { ground_domains, ..Encoding::default() }
    }

    /// The defaults, for a solver.
    pub fn new(solver: &str, tuning: Tuning) -> Self {
        Self {
            bounds: Bounds::default(),
            steps: DEFAULT_STEPS,
            has_steps: false,
            reach: Reach::Effort,
            tuning,
            solver: solver.into(),
            strict: false,
            deadlock: true,
            keeps_traces: false,
            ground_quantifiers: true,
        }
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
            ..Self::new(SOLVER.get(options).unwrap_or("auto"), tuning)
        })
    }
}
