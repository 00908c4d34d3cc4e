//! Writes a run as ITF, with the types that Apalache needs and the variables that Quint adds.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_model::{CoreVar, Model, Number, Rule, RuleId, RuleSet, Sort, SortId, Value};
use serde_json::{Map, Value as Json, json};

use crate::names::{rule_names, tag};
use crate::{ACTION_TAKEN, Entry, NONDET_PICKS, Namer, State};

/// A rule with more cells than this is written only where the run depends on it.
pub const MAX_WRITTEN_CELLS: u64 = 1 << 16;

/// A state goes on a line of its own, so that a line names a step.
pub fn to_itf(namer: &Namer<'_>, entries: &[Entry]) -> Vec<u8> {
    let model = namer.model;
    let cells = entries.iter().flat_map(|entry| &entry.cells);
    let written: RuleSet = cells.map(|&(rule, ..)| rule).collect();
    let rules = rule_names(model).into_iter().filter(|(rule, _)| written.contains(rule)).collect();
    let params = model.actions.values().flat_map(|action| &action.params).rev();
    let picks =
        params.map(|&param| &model.nodes.vars[param]).map(|it| (&*it.name, it.sort)).collect();
    let writer = ItfWriter { namer, model, rules, picks };

    let vars = writer.rules.iter().map(|(_, name)| &**name).chain([ACTION_TAKEN, NONDET_PICKS]);
    let mut state = State::default();
    let states = entries.iter().enumerate().map(|(index, entry)| {
        state.enter(entry);
        writer.state(index, &state, entry)
    });
    let (meta, vars, states) = (writer.meta(), Json::from_iter(vars), states.format(",\n"));
    format!("{{\"#meta\":{meta},\n\"vars\":{vars},\n\"states\":[\n{states}\n]}}\n").into_bytes()
}

struct ItfWriter<'a> {
    namer: &'a Namer<'a>,
    model: &'a Model,
    rules: Vec<(RuleId, String)>,
    /// The parameters of all actions, by name.
    picks: BTreeMap<&'a str, SortId>,
}

impl ItfWriter<'_> {
    fn meta(&self) -> Json {
        let mut types: Map<_, _> = self
            .rules
            .iter()
            .map(|(rule, name)| (name.clone(), self.rule_type(*rule).into()))
            .collect();
        let mut picks = self
            .picks
            .iter()
            .map(|(name, &sort)| format!("{name}: None(UNIT) | Some({})", self.type_of(sort)));
        types.insert(ACTION_TAKEN.into(), "Str".into());
        types.insert(NONDET_PICKS.into(), format!("{{ {} }}", picks.join(", ")).into());
        let domains = self.model.sorts.domains.iter().map(|(id, domain)| {
            (&domain.name, Json::from_iter((0..domain.size).map(|at| self.namer.element(id, at))))
        });
        json!({
            "format": "ITF",
            "format-description": "https://apalache-mc.org/docs/adr/015adr-trace.html",
            "description": "Created by pant",
            // Other readers take only strings for the entries that they do not know.
            "domains": Json::from_iter(domains).to_string(),
            "varTypes": types,
        })
    }

    fn state(&self, index: usize, cells: &State, entry: &Entry) -> Json {
        let mut state = Map::from_iter([("#meta".into(), json!({ "index": index }))]);
        for (rule, name) in &self.rules {
            state.extend(self.rule(*rule, cells.cells(*rule)).map(|json| (name.clone(), json)));
        }
        let none = variant("None", json!({ "#tup": [] }));
        let mut picks: Map<_, _> =
            self.picks.keys().map(|&name| (name.into(), none.clone())).collect();
        let mut label = "init";
        if let Some(call) = entry.calls.first() {
            let action = &self.model.actions[call.action];
            label = &action.label;
            for (&param, arg) in action.params.iter().zip(&call.args) {
                let CoreVar { name, sort } = &self.model.nodes.vars[param];
                picks.extend(
                    arg.iter().map(|arg| (name.clone(), variant("Some", self.value(arg, *sort)))),
                );
            }
        }
        state.insert(ACTION_TAKEN.into(), label.into());
        state.insert(NONDET_PICKS.into(), picks.into());
        state.into()
    }

    /// A hidden cell is left out, since `null` can mean `Nothing`.
    fn rule<'v>(
        &self,
        rule: RuleId,
        mut cells: impl Iterator<Item = (&'v [Value], &'v Value)>,
    ) -> Option<Json> {
        let Rule { params, result, .. } = &self.model.rules[rule];
        if params.is_empty() {
            return cells.next().map(|(_, value)| self.value(value, *result));
        }
        // A run may apply a rule outside the types of its parameters, where a log has no key.
        let in_range = |(arg, sort)| self.model.sorts.in_range(arg, sort);
        let cells =
            cells.filter(|(args, _)| args.iter().zip(self.model.param_sorts(rule)).all(in_range));
        let pairs = cells.map(|(args, value)| {
            let parts = args.iter().zip(self.model.param_sorts(rule));
            let key = parts.map(|(arg, sort)| self.value(arg, sort)).exactly_one();
            let key = key.unwrap_or_else(|parts| json!({ "#tup": Json::from_iter(parts) }));
            json!([key, self.value(value, *result)])
        });
        Some(json!({ "#map": Json::from_iter(pairs) }))
    }

    fn value(&self, value: &Value, sort: SortId) -> Json {
        let sorts = &self.model.sorts;
        let parts = sorts[sort].parts();
        let integer = |number: &Number| json!({ "#bigint": number.to_string() });
        let each = |values: &[Value]| {
            let values = values.iter().zip(parts.iter().cycle());
            Json::from_iter(values.map(|(value, &sort)| self.value(value, sort)))
        };
        match value {
            Value::Bool(truth) => (*truth).into(),
            Value::Number(number) if sorts[sort] == Sort::Real => {
                json!({ "num": integer(&number.numerator()), "den": integer(&number.denominator()) })
            }
            Value::Number(number) => integer(number),
            Value::Text(text) => text.as_str().into(),
            Value::Element(_) => self.namer.value(value, sort).into(),
            Value::Absent => json!({ "#tup": [] }),
            Value::Tuple(values) => json!({ "#tup": each(values) }),
            &Value::Variant(side, ref held) => {
                variant(&tag(sorts, sort, side as usize), self.value(held, parts[side as usize]))
            }
            Value::List(values) if sorts.is_sequence(sort) => each(values),
            Value::List(values) => json!({ "#set": each(values) }),
        }
    }

    fn rule_type(&self, rule: RuleId) -> String {
        let result = self.type_of(self.model.rules[rule].result);
        match &self.model.param_sorts(rule).map(|sort| self.type_of(sort)).collect_vec()[..] {
            [] => result,
            [key] => format!("{key} -> {result}"),
            keys => format!("<<{}>> -> {result}", keys.join(", ")),
        }
    }

    /// In Apalache's notation.
    fn type_of(&self, sort: SortId) -> String {
        let sorts = &self.model.sorts;
        let mut parts = sorts[sort].parts().iter().map(|&part| self.type_of(part));
        match sorts[sort] {
            Sort::Bool => "Bool".into(),
            Sort::Int { .. } => "Int".into(),
            Sort::Real => "{ num: Int, den: Int }".into(),
            Sort::String | Sort::Domain(_) => "Str".into(),
            Sort::Empty | Sort::Absent => "UNIT".into(),
            Sort::Tuple(_) => format!("<<{}>>", parts.join(", ")),
            Sort::Sum(_) => {
                let sides = parts
                    .enumerate()
                    .map(|(side, held)| format!("{}({held})", tag(sorts, sort, side)));
                format!("({})", sides.format(" | "))
            }
            Sort::Set(_) => format!("Set({})", parts.join("")),
            Sort::Sequence(_) => format!("Seq({})", parts.join("")),
        }
    }
}

fn variant(tag: &str, value: Json) -> Json {
    json!({ "tag": tag, "value": value })
}
