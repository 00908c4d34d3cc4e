//! Where z3 and cvc5 differ.

use pant_terms::Features;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Z3,
    Cvc5,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Z3 => "z3",
            Dialect::Cvc5 => "cvc5",
        }
    }

    /// The tightest logic that the solver accepts for terms with these features.
    pub fn logic(self, features: Features) -> &'static str {
        let has = |feature| features.intersects(feature);
        match (has(Features::ARITHMETIC), has(Features::FUNCTION)) {
            _ if has(Features::QUANTIFIER
                | Features::STRING
                | Features::REAL
                | Features::NONLINEAR) =>
            {
                "ALL"
            }
            (false, false) if self == Dialect::Z3 => "QF_FD",
            (false, _) => "QF_UF",
            (true, false) => "QF_LIA",
            (true, true) => "QF_UFLIA",
        }
    }

    /// The options and logic that a script starts with. The user's options come last, and so win.
    pub fn preamble<'a>(
        self,
        features: Features,
        users: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        let mut options = vec![("produce-models", "true")];
        if self == Dialect::Cvc5 {
            options.extend(features.contains(Features::STRING).then_some(("strings-exp", "true")));
            options.extend(features.contains(Features::QUANTIFIER).then_some(("mbqi", "true")));
        }
        let options = options
            .into_iter()
            .chain(users)
            .map(|(name, value)| format!("(set-option :{name} {value})\n"));
        options.chain([format!("(set-logic {})\n", self.logic(features))]).collect()
    }

    /// By default z3 spells out every shared term in a model, which takes longer than finding it.
    pub fn brief_models(self) -> Option<&'static str> {
        (self == Dialect::Z3).then_some("(set-option :model.user_functions false)\n")
    }

    /// Bounds the work of each later check, in a way that does not depend on the clock. An effort
    /// of one is about a conflict in a SAT solver.
    pub fn effort_limit(self, effort: Option<u32>) -> String {
        let (option, scale) = match self {
            Dialect::Z3 => ("rlimit", 200),
            Dialect::Cvc5 => ("reproducible-resource-limit", 100),
        };
        format!(
            "(set-option :{option} {})\n",
            effort.map_or(0, |effort| effort.saturating_mul(scale))
        )
    }
}
