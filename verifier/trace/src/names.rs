//! What rules, actions and the sides of sums are called in a trace.

use itertools::Itertools;
use pant_ir::Speller;
use pant_model::{Model, RuleId, SortId, Sorts};
use rustc_hash::FxHashMap;

use crate::json::{JsonProblem, JsonText, Read};

/// Each declared rule's name. Overloads add `/arity`, and what is still alike adds `#position`.
pub fn rule_names(model: &Model) -> Vec<(RuleId, String)> {
    let declared = model.rules.iter().filter(|(_, rule)| rule.decl.is_some());
    let mut names = declared.map(|(id, rule)| (id, rule.name.clone())).collect_vec();
    let suffixes: [&dyn Fn(RuleId) -> String; 2] =
        [&|rule| format!("/{}", model.rules[rule].params.len()), &|rule| {
            format!("#{}", rule.as_u32() + 1)
        }];
    for suffix in suffixes {
        let counts = names.iter().map(|(_, name)| name.clone()).counts();
        let alike = names.iter_mut().filter(|(_, name)| counts[name] > 1);
        alike.for_each(|(rule, name)| *name += &suffix(*rule));
    }
    names
}

/// A side's type, if that is one word which no other side has; otherwise `Side` and its position.
pub fn tag(sorts: &Sorts, sum: SortId, side: usize) -> String {
    let mut texts = sorts[sum].parts().iter().map(|&part| sorts.text(part)).collect_vec();
    let own = texts.remove(side);
    let is_word = own.chars().all(|c| c.is_ascii_alphanumeric());
    if is_word && !texts.contains(&own) { own } else { format!("Side{}", side + 1) }
}

/// The things of one kind, by name.
pub struct Index<T> {
    kind: &'static str,
    exact: FxHashMap<String, Vec<T>>,
    loose: FxHashMap<String, Vec<T>>,
}

impl<T: Copy> Index<T> {
    pub fn new(kind: &'static str, named: impl IntoIterator<Item = (T, String)>) -> Self {
        let mut index = Self { kind, exact: FxHashMap::default(), loose: FxHashMap::default() };
        for (item, name) in named {
            index.loose.entry(letters(&name)).or_default().push(item);
            index.exact.entry(name).or_default().push(item);
        }
        index
    }

    /// With `loosely`, a name may be written as another language would: `placeHold`.
    pub fn get(&self, name: &str, loosely: bool) -> Option<&[T]> {
        let found =
            self.exact.get(name).or_else(|| loosely.then(|| self.loose.get(&letters(name)))?);
        found.map(Vec::as_slice)
    }

    pub fn find<'t>(&self, name: JsonText<'t>, loosely: bool) -> Read<'t, &[T]> {
        let known = || self.exact.keys().map(String::as_str);
        self.get(&name.name(), loosely).ok_or_else(|| unknown(self.kind, name, known()))
    }
}

/// Without its module, its case and its punctuation.
pub fn letters(name: &str) -> String {
    let own = name.rsplit("::").next().unwrap_or(name);
    own.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn unknown<'t, 'k>(
    kind: &str,
    name: JsonText<'t>,
    known: impl Iterator<Item = &'k str>,
) -> Box<JsonProblem<'t>> {
    const LISTED: usize = 12;
    let (text, known) = (name.name(), known.sorted().dedup().collect_vec());
    let help = Speller::default().suggest(&text, known.iter().copied().map(Some)).or_else(|| {
        (1..=LISTED).contains(&known.len()).then(|| format!("expected `{}`", known.join("`, `")))
    });
    name.problem(format!("there is no {kind} `{text}`"), help)
}
