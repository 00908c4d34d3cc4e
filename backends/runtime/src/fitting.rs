//! Fits a model to the names in a log, and to the values that `--let` gives.

use std::sync::Arc;

use itertools::Itertools;
use pant_ir::{Diagnostic, Speller};
use pant_model::{CoreVar, Model, OpenTerm, RuleId, SortId, Value};
use pant_trace::{Args, Elements, Entry, parse_value};

use crate::oracle::{Instance, instantiate};

/// Sizes each domain by its names, and adds to `first` each constant that a name stands for.
///
/// A domain that is not declared also gets the unnamed elements that the specification needs, or
/// its usual size if it has no names at all.
pub fn fit(model: &Model, elements: &mut Elements, first: &mut Entry) -> Arc<Model> {
    let (pinned, mut sizes) = (&model.pinned, Vec::new());
    let constants =
        model.rules.keys().filter(|&rule| model.is_free(rule) && model.is_constant(rule));
    let constants = constants.filter(|&rule| first.cells.iter().all(|cell| cell.0 != rule));
    let mut constants = constants.into_group_map_by(|&rule| model.constant_of(rule));
    for domain in model.sorts.domains.keys() {
        let constants = constants.remove(&Some(domain)).unwrap_or_default();
        let name = |rule: &RuleId| &*model.rules[*rule].name;
        // While a log calls elements only by the names of distinct constants, it is an enumeration.
        let distinct =
            constants.iter().filter(|rule| pinned.contains_key(rule)).map(name).collect_vec();
        if !elements.is_declared(domain) && elements.names(domain).all(|it| distinct.contains(&it))
        {
            distinct.iter().for_each(|name| elements.expect(domain, name));
        }
        first.cells.extend(constants.iter().filter_map(|rule| {
            Some((*rule, Args::new(), Some(Value::Element(elements.get(domain, name(rule))?))))
        }));
        let (named, sized) = (elements.names(domain).len() as u32, &model.sorts.domains[domain]);
        let size = match named {
            _ if elements.is_declared(domain) => named,
            _ if elements.is_only_expected(domain) => sized.size.max(named),
            _ => sized.least.max(named),
        };
        sizes.push((domain, size));
    }
    model.resized(sizes)
}

/// The values of `--let`, by the name of the variable.
pub struct Lets(Vec<(String, SortId, Value)>);

impl Lets {
    /// Each must name a variable that is free in one of the terms, or quantified at its top.
    pub fn new(
        given: &[(String, String)],
        model: &Model,
        terms: &[OpenTerm],
        elements: &mut Elements,
    ) -> Result<Self, Diagnostic> {
        let (mut vars, mut nodes) = (Vec::new(), None);
        for term in terms.iter().filter(|_| !given.is_empty()) {
            let mut note = |var: &CoreVar| {
                vars.push(var.clone());
                None
            };
            let nodes = nodes.get_or_insert_with(|| model.nodes.clone());
            instantiate(nodes, term.statement.node, &term.free, &mut note, &mut Instance::new());
        }
        let mut lets = Vec::new();
        for (name, text) in given {
            let refusal = |cause: String| {
                Diagnostic::error(
                    "bad-option",
                    format!("cannot apply --let {name}={text}: {cause}"),
                )
            };
            let sorts = vars
                .iter()
                .filter(|var| var.name == *name)
                .map(|var| var.sort)
                .unique()
                .collect_vec();
            if sorts.is_empty() {
                let help =
                    Speller::default().suggest(name, vars.iter().map(|var| Some(&*var.name)));
                let cause = format!("no top-level `all` binds `{name}`");
                return Err(Diagnostic { help, ..refusal(cause) });
            }
            for sort in sorts {
                let value = parse_value(model, elements, text, sort).map_err(refusal)?;
                if let Some(range) = model.sorts.broken_range(&value, sort) {
                    return Err(refusal(format!("it is outside {range}")));
                }
                lets.push((name.clone(), sort, value));
            }
        }
        Ok(Self(lets))
    }

    pub fn value(&self, var: &CoreVar) -> Option<Value> {
        let mut lets = self.0.iter().rev();
        lets.find(|(name, sort, _)| *name == var.name && *sort == var.sort)
            .map(|(.., value)| value.clone())
    }

    /// Narrows each invariant that is checked, rather than assumed, to the chosen instance.
    pub fn narrow_invariants(
        given: &[(String, String)],
        model: &Model,
        elements: &mut Elements,
    ) -> Result<(Arc<Model>, Instance), Diagnostic> {
        let checked = model.invariants.iter().filter(|each| !each.assumed);
        let terms = checked.map(|each| OpenTerm { statement: each.statement, free: Vec::new() });
        let (lets, mut instance) =
            (Self::new(given, model, &terms.collect_vec(), elements)?, Instance::new());
        let oracle = &mut |var: &CoreVar| lets.value(var);
        let narrowed =
            model.narrowed(|nodes, it| instantiate(nodes, it, &[], oracle, &mut instance));
        Ok((narrowed, instance))
    }
}

/// The line that says which instance was decided, if the oracle chose one.
pub fn instance_line(namer: &pant_trace::Namer<'_>, instance: &Instance) -> Option<String> {
    let mut bindings = instance.iter().map(|(var, value)| namer.binding(*var, value)).unique();
    (!instance.is_empty()).then(|| format!("Only for the instance {}", bindings.join(", ")))
}
