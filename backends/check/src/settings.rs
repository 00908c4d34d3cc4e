//! The options of a check.

use std::ops::RangeInclusive;
use std::time::Duration;

use pant_ir::{Diagnostic, OptionInfo, Options};
use pant_logic::{Encoding, MAX_GROUNDING};
use pant_model::{Bounds, Model, Node, Sort};

const DEFAULT_STEPS: usize = 5;
const SIZES: RangeInclusive<u32> = 1..=1_000_000;
const STEPS: RangeInclusive<u32> = 0..=10_000;
/// A week.
const MAX_SECONDS: f64 = 604_800.0;

pub struct Settings {
    pub bounds: Bounds,
    pub steps: usize,
    pub timeout: Duration,
    pub solver: String,
    pub strict: bool,
    pub deadlock: bool,
    ground_quantifiers: bool,
}

impl Settings {
    /// The options that change the obligations or their encoding, rather than how they are decided.
    pub const SHAPING: &[&str] = &["bound", "steps", "no-deadlock", "no-ground-quantifiers"];

    /// Quantifiers are kept from the start if an invariant, which nearly every question assumes,
    /// is plainly too large to ground.
    pub fn encoding(&self, model: &Model) -> Encoding {
        let mut ground_domains = self.ground_quantifiers;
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
            ("steps", "How many steps to search from the initial state (default 5)"),
            ("timeout", "Seconds for each obligation (default 30)"),
            ("solver", "auto, z3, cvc5, the path of either, or cvc5-lib (default auto)"),
            ("strict", "Fail on WARN"),
            ("no-deadlock", "Do not look for deadlocks"),
            ("no-ground-quantifiers", "Keep quantifiers over domains instead of expanding them"),
        ];
        options.map(|(name, description)| OptionInfo::new(name, description)).into()
    }

    pub fn parse(options: &Options) -> Result<Self, Diagnostic> {
        let mut bounds = Bounds::default();
        for bound in options.all("bound") {
            match bound.split_once('=') {
                Some((domain, size)) => {
                    bounds.exact.push((domain.into(), whole("bound", size, SIZES)?))
                }
                None => bounds.default = whole("bound", bound, SIZES)?,
            }
        }
        let steps = options.get("steps").map(|steps| whole("steps", steps, STEPS)).transpose()?;
        let timeout = options.get("timeout").unwrap_or("30");
        let seconds =
            timeout.parse().ok().filter(|&seconds| 0.0 < seconds && seconds <= MAX_SECONDS);
        let seconds = seconds.ok_or_else(|| {
            bad("timeout", timeout, &format!("a positive number of seconds, up to {MAX_SECONDS}"))
        })?;
        Ok(Self {
            bounds,
            steps: steps.map_or(DEFAULT_STEPS, |steps| steps as usize),
            timeout: Duration::from_secs_f64(seconds),
            solver: options.get("solver").unwrap_or("auto").into(),
            strict: switch(options, "strict")?,
            deadlock: !switch(options, "no-deadlock")?,
            ground_quantifiers: !switch(options, "no-ground-quantifiers")?,
        })
    }
}

fn whole(name: &str, text: &str, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
    let wanted =
        || bad(name, text, &format!("a whole number from {} to {}", range.start(), range.end()));
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(wanted)
}

fn switch(options: &Options, name: &str) -> Result<bool, Diagnostic> {
    let text = options.get(name).unwrap_or("false");
    text.parse().map_err(|_| bad(name, text, "true or false"))
}

fn bad(name: &str, text: &str, wanted: &str) -> Diagnostic {
    Diagnostic::error("bad-option", format!("--{name} takes {wanted}, not `{text}`"))
}
