//! Values and cells as a person reads them.

use itertools::Itertools;
use pant_model::{CoreVar, CoreVarId, DomainId, Model, Rule, RuleId, Sort, SortId, Value};
use rustc_hash::FxHashMap;

/// The most lines that one section lists.
const MAX_LINES: usize = 40;

/// A heading with lines indented under it; nothing if there are none.
pub fn section(heading: &str, mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_LINES {
        let more = lines.drain(MAX_LINES..).count();
        lines.push(format!("... and {more} more"));
    }
    let heading = (!lines.is_empty()).then(|| heading.to_owned());
    heading.into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect()
}

/// Knows what each domain element is called.
#[derive(Clone)]
pub struct Namer<'m> {
    pub model: &'m Model,
    /// Any other element is called `Domain_N`.
    pub elements: FxHashMap<(DomainId, u32), String>,
}

impl<'m> Namer<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, elements: FxHashMap::default() }
    }

    pub fn element(&self, domain: DomainId, index: u32) -> String {
        let usual = || format!("{}_{index}", self.model.sorts.domains[domain].name);
        self.elements.get(&(domain, index)).cloned().unwrap_or_else(usual)
    }

    pub fn value(&self, value: &Value, sort: SortId) -> String {
        let sorts = &self.model.sorts;
        let part = |index: usize| sorts[sort].parts().get(index).copied().unwrap_or(sort);
        match value {
            Value::Bool(truth) => truth.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => format!("{text:?}"),
            Value::Absent => "absent".into(),
            &Value::Element(index) => match sorts[sort] {
                Sort::Domain(domain) => self.element(domain, index),
                _ => format!("element {index}"),
            },
            Value::Tuple(parts) => {
                let mut parts =
                    parts.iter().enumerate().map(|(at, each)| self.value(each, part(at)));
                format!("({})", parts.join(", "))
            }
            &Value::Variant(side, ref held) => {
                let held = self.value(held, part(side as usize));
                let alike = |&&other: &&SortId| self.look_alike(other, part(side as usize));
                match sorts[sort].parts().iter().filter(alike).count() {
                    0 | 1 => held,
                    _ => format!("(side {}: {held})", side + 1),
                }
            }
            Value::List(elements) => {
                let elements = elements.iter().map(|each| self.value(each, part(0))).join(", ");
                if sorts.is_sequence(sort) {
                    format!("[{elements}]")
                } else {
                    format!("{{{elements}}}")
                }
            }
        }
    }

    /// Whether values of two sorts could be printed the same.
    fn look_alike(&self, a: SortId, b: SortId) -> bool {
        match (&self.model.sorts[a], &self.model.sorts[b]) {
            (Sort::Domain(a), Sort::Domain(b)) => a == b,
            (Sort::Int { .. } | Sort::Real, Sort::Int { .. } | Sort::Real) => true,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }

    /// `balance' Account_0`
    pub fn cell(&self, rule: RuleId, primed: bool, args: &[Value]) -> String {
        let Rule { name, decl, .. } = &self.model.rules[rule];
        let args = args.iter().zip(self.model.param_sorts(rule)).map(|(arg, sort)| {
            let text = self.value(arg, sort);
            if text.starts_with('-') { format!("({text})") } else { text }
        });
        let head = match decl {
            Some(_) => format!("{name}{}", if primed { "'" } else { "" }),
            None => format!("({name})"),
        };
        std::iter::once(head).chain(args).join(" ")
    }

    /// `balance' Account_0 = 1`
    pub fn equation(&self, rule: RuleId, primed: bool, args: &[Value], value: &Value) -> String {
        let value = self.value(value, self.model.rules[rule].result);
        format!("{} = {value}", self.cell(rule, primed, args))
    }

    /// `a = Account_0`
    pub fn binding(&self, var: CoreVarId, value: &Value) -> String {
        let CoreVar { name, sort } = &self.model.nodes.vars[var];
        format!("{name} = {}", self.value(value, *sort))
    }
}
