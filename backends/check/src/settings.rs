//! The options of a check.

use pant_interface::options::{DEFAULT_TIMEOUT, bounds, seconds, solver_options, steps, switch};
use pant_ir::{Diagnostic, OptionInfo, Options};
use pant_model::{Bounds, Model, Node, RuleId, Sort};
use pant_solvers::Tuning;
use pant_symbolic::{Encoding, MAX_GROUNDING};

const DEFAULT_STEPS: usize = 5;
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
    /// The options that change the obligations or their encoding, rather than how they are decided.
    pub const SHAPING: &[&str] = &["bound", "steps", "no-deadlock", "no-ground-quantifiers"];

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

    pub fn options() -> Vec<OptionInfo> {
        let options = [
            ("bound", "The size of every domain, as N, or of one, as Domain=N (default 3)"),
            ("steps", "How many steps to search from the initial state (default 5, then on)"),
            ("prove", "Search deeper and try to prove for up to twice the timeout"),
            ("timeout", "Seconds for each obligation (default 30)"),
            ("solver", "auto, z3, cvc5, the path of either, or cvc5-lib (default auto)"),
            ("solver-option", "An option of the SMT solver, as KEY=VALUE"),
            ("trace-out", "A folder that receives each counterexample as ITF"),
            ("strict", "Fail on WARN"),
            ("no-deadlock", "Do not look for deadlocks"),
            ("no-ground-quantifiers", "Keep quantifiers over domains instead of expanding them"),
        ];
        options.map(|(name, description)| OptionInfo::new(name, description)).into()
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
        let timeout = options.get("timeout").map(|text| seconds("timeout", text)).transpose()?;
        let tuning = Tuning {
            options: solver_options(options)?,
            ..Tuning::new(timeout.unwrap_or(DEFAULT_TIMEOUT))
        };
        Ok(Self {
            bounds: bounds(options)?,
            steps: steps(options)?.unwrap_or(DEFAULT_STEPS),
            has_steps: options.get("steps").is_some(),
            reach: match (switch(options, "prove")?, options.get("steps")) {
                (true, _) => Reach::Timeout,
                (false, Some(_)) => Reach::Steps,
                (false, None) => Reach::Effort,
            },
            strict: switch(options, "strict")?,
            deadlock: !switch(options, "no-deadlock")?,
            keeps_traces: options.get("trace-out").is_some(),
            ground_quantifiers: !switch(options, "no-ground-quantifiers")?,
            ..Self::new(options.get("solver").unwrap_or("auto"), tuning)
        })
    }
}
