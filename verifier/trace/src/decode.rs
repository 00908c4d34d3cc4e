//! From JSON to values. Both formats take the plain form of a value and its ITF form alike.

use std::sync::Arc;

use itertools::Itertools;
use pant_model::{CoreVar, DomainId, Model, Number, Rule, RuleId, Sort, SortId, Value};
use smallvec::SmallVec;

use crate::json::{JsonProblem, JsonText, Read, distinct_keys};
use crate::names::{tag, unknown};
use crate::repeats::first_repeat;
use crate::{Args, Elements, Entry};

/// The largest exponent of ten that a number may be written with.
const MAX_EXPONENT: u32 = 10_000;
const MAX_NUMERAL_LENGTH: usize = 100_000;

pub struct Decoder<'m> {
    pub model: &'m Model,
    pub elements: Elements,
}

/// Reads a value as a log writes it. The quotes around a name or a string may be left out.
pub fn parse_value(
    model: &Model,
    elements: &mut Elements,
    text: &str,
    sort: SortId,
) -> Result<Value, String> {
    let quoted = serde_json::Value::from(text).to_string();
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let is_bare_text = model.sorts[sort] == Sort::String && !text.starts_with('"');
    let json = JsonText(if is_json && !is_bare_text { text.trim() } else { &quoted });
    let mut decoder = Decoder { model, elements: std::mem::take(elements) };
    let value = decoder.value(json, sort);
    *elements = decoder.elements;
    value.map_err(|problem| problem.message)
}

impl Decoder<'_> {
    /// A value outside the range of its sort is read as it is: that is for a check to find.
    pub fn value<'t>(&mut self, json: JsonText<'t>, sort: SortId) -> Read<'t, Value> {
        let sorts = &self.model.sorts;
        let mismatch = || json.is_not(&format!("a value of type `{}`", sorts.text(sort)));
        let value = match &sorts[sort] {
            Sort::Bool => json.0.parse().ok().map(Value::Bool),
            Sort::Int { .. } => number(json).filter(Number::is_integer).map(Value::Number),
            Sort::Real => number(json).map(Value::Number),
            Sort::String => json.text().map(Value::text),
            Sort::Empty => None,
            Sort::Absent => is_unit(json).then_some(Value::Absent),
            &Sort::Domain(domain) => self.element(json, domain)?,
            Sort::Tuple(parts) => {
                let items = json.items_under("#tup").filter(|items| items.len() == parts.len());
                let values = items.ok_or_else(mismatch)?.into_iter().zip(parts);
                Some(Value::Tuple(
                    values.map(|(item, &part)| self.value(item, part)).try_collect()?,
                ))
            }
            &Sort::Set(element) => {
                Some(self.set(&json.items_under("#set").ok_or_else(mismatch)?, element)?)
            }
            &Sort::Sequence(element) => {
                Some(Value::List(self.each(&json.items().ok_or_else(mismatch)?, element)?.into()))
            }
            Sort::Sum(sides) => {
                let (side, held) = self.side(json, sort)?;
                Some(Value::Variant(side as u32, Arc::new(self.value(held, sides[side])?)))
            }
        };
        value.ok_or_else(|| {
            let is_number = matches!(sorts[sort], Sort::Int { .. } | Sort::Real);
            let is_quoted = is_number && json.text().is_some_and(|text| numeral(&text).is_some());
            let help = is_quoted.then(|| "write a number without quotes, however large".into());
            Box::new(JsonProblem { help, ..*mismatch() })
        })
    }

    /// `null` stands for a value that is left out, unless the sort has an absent side.
    pub fn nullable<'t>(&mut self, json: JsonText<'t>, sort: SortId) -> Read<'t, Option<Value>> {
        let sorts = &self.model.sorts;
        let can_be_absent = || sorts[sort].parts().iter().any(|&side| sorts[side] == Sort::Absent);
        (!json.is_null() || can_be_absent()).then(|| self.value(json, sort)).transpose()
    }

    /// `None` for what is no name at all.
    pub fn element<'t>(&mut self, json: JsonText<'t>, domain: DomainId) -> Read<'t, Option<Value>> {
        let Some(name) = element_name(json) else { return Ok(None) };
        let index = self.elements.admit(domain, &name).map_err(|known| {
            let (domain, known) = (&self.model.sorts.domains[domain].name, known.join("`, `"));
            json.problem(
                format!("there is no `{name}` in `{domain}`, whose constants cover it: `{known}`"),
                Some("if that is your name for one of them, give it as the constant's value in the first state".into()),
            )
        })?;
        Ok(Some(Value::Element(index)))
    }

    fn each<'t>(&mut self, items: &[JsonText<'t>], sort: SortId) -> Read<'t, Vec<Value>> {
        items.iter().map(|&item| self.value(item, sort)).collect()
    }

    fn set<'t>(&mut self, items: &[JsonText<'t>], element: SortId) -> Read<'t, Value> {
        let members = self.each(items, element)?;
        match first_repeat(&members, |member| member).map(|at| items[at]) {
            None => Ok(Value::set(members)),
            Some(item) => Err(item.problem(
                format!("{} is repeated in a list that is read as a set", item.quoted()),
                Some(
                    "a list keeps repeats only if the specification indexes or searches it".into(),
                ),
            )),
        }
    }

    /// The side of a sum that a value is on, and what it holds. The tag may be left out if only
    /// one side can take the value.
    fn side<'t>(&self, json: JsonText<'t>, sum: SortId) -> Read<'t, (usize, JsonText<'t>)> {
        let (model, sides) = (self.model, self.model.sorts[sum].parts());
        let tags = || (0..sides.len()).map(|side| tag(&model.sorts, sum, side)).collect_vec();
        let held = match json.fields(["tag", "value"]) {
            None => json,
            Some([name, held]) => match tags().iter().position(|tag| *tag == name.name()) {
                Some(side) => return Ok((side, held)),
                None if name.name() == "Some" => held,
                None if name.name() == "None" => JsonText("null"),
                None => return Err(unknown("side", name, tags().iter().map(String::as_str))),
            },
        };
        let is_list =
            |&side: &SortId| matches!(model.sorts[side], Sort::Set(_) | Sort::Sequence(_));
        let mut scratch = Decoder { model, elements: Elements::default() };
        match sides.iter().positions(|&side| scratch.value(held, side).is_ok()).at_most_one() {
            Ok(Some(side)) => Ok((side, held)),
            // Where only a list could be meant, reading it says best what is wrong with it.
            Ok(None) => (sides.iter().positions(is_list).exactly_one().ok())
                .filter(|_| held.items_under("#set").is_some())
                .map(|side| (side, held))
                .ok_or_else(|| {
                    json.is_not(&format!("a value of type `{}`", model.sorts.text(sum)))
                }),
            Err(_) => Err(json.problem(
                format!("this could be on several sides of `{}`", model.sorts.text(sum)),
                Some(format!(
                    r#"write {{"tag": TAG, "value": ...}} with `{}`"#,
                    tags().join("` or `")
                )),
            )),
        }
    }

    /// Adds the cells of a rule whose arguments start with `args`.
    pub fn cells<'t>(
        &mut self,
        json: JsonText<'t>,
        rule: RuleId,
        args: &mut Args,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let (model, depth) = (self.model, args.len());
        let Rule { name, params, result, .. } = &model.rules[rule];
        let Some(&param) = params.get(depth) else {
            entry.cells.push((rule, args.clone(), self.nullable(json, *result)?));
            return Ok(());
        };
        let CoreVar { name: param, sort } = &model.nodes.vars[param];
        let wanted = || json.is_not(&format!("an object that gives `{name}` for each `{param}`"));
        let members = json.members().ok_or_else(wanted)?;
        if let [(key, pairs)] = members[..]
            && key.0 == "\"#map\""
        {
            let (start, mut keys) = (entry.cells.len(), Vec::new());
            for pair in pairs.items().ok_or_else(wanted)? {
                let pair = pair.items().and_then(|pair| pair.into_iter().collect_tuple());
                let (key, value) =
                    pair.ok_or_else(|| pairs.is_not("pairs of a key and a value"))?;
                self.map_key(key, rule, args)?;
                self.cells(value, rule, args, entry)?;
                keys.resize(entry.cells.len() - start, key);
                args.truncate(depth);
            }
            let repeat = first_repeat(&entry.cells[start..], |(_, args, _)| args);
            return repeat.map_or(Ok(()), |at| Err(given_twice(keys[at], name)));
        }
        let mut keys = SmallVec::<[Value; 4]>::new();
        for &(key, value) in &members {
            let arg = self.object_key(key, *sort)?;
            args.push(self.within_parameter(key, arg, *sort, rule)?);
            self.cells(value, rule, args, entry)?;
            keys.extend(args.pop());
        }
        let Some(at) = first_repeat(&keys, |key| key) else { return Ok(()) };
        distinct_keys(&members).and(Err(given_twice(members[at].0, name)))
    }

    /// A rule has no cell at an argument outside the type of its parameter.
    fn within_parameter<'t>(
        &self,
        key: JsonText<'t>,
        arg: Value,
        sort: SortId,
        rule: RuleId,
    ) -> Read<'t, Value> {
        let Model { sorts, rules, .. } = self.model;
        if sorts.in_range(&arg, sort) {
            return Ok(arg);
        }
        let (quoted, ty, rule) = (key.quoted(), sorts.text(sort), &rules[rule].name);
        Err(key.problem(format!("the key {quoted} is outside `{ty}`, which `{rule}` takes"), None))
    }

    /// A tuple of all the arguments that are left, or else the next one alone.
    fn map_key<'t>(&mut self, key: JsonText<'t>, rule: RuleId, args: &mut Args) -> Read<'t, ()> {
        let sorts = self.model.param_sorts(rule).skip(args.len());
        let left = sorts.clone().count();
        let parts = key.items_under("#tup").filter(|parts| left > 1 && parts.len() == left);
        for (part, sort) in parts.unwrap_or_else(|| vec![key]).into_iter().zip(sorts) {
            let arg = self.value(part, sort)?;
            args.push(self.within_parameter(part, arg, sort, rule)?);
        }
        Ok(())
    }

    /// A key is always a string, so any other value is written inside one.
    fn object_key<'t>(&mut self, key: JsonText<'t>, sort: SortId) -> Read<'t, Value> {
        if let Sort::Domain(_) | Sort::String = self.model.sorts[sort] {
            return self.value(key, sort);
        }
        parse_value(self.model, &mut self.elements, &key.name(), sort)
            .map_err(|message| key.problem(message, None))
    }
}

fn given_twice<'t>(key: JsonText<'t>, rule: &str) -> Box<JsonProblem<'t>> {
    key.problem(format!("`{rule}` is given twice for the key {}", key.quoted()), None)
}

fn is_unit(json: JsonText<'_>) -> bool {
    json.is_null() || json.items_under("#tup").is_some_and(|items| items.is_empty())
}

/// A string, a whole number, or a Quint constructor that holds nothing.
pub fn element_name(json: JsonText<'_>) -> Option<std::borrow::Cow<'_, str>> {
    json.text()
        .or_else(|| Some(number(json).filter(Number::is_integer)?.to_string().into()))
        .or_else(|| json.fields(["tag", "value"]).filter(|&[_, held]| is_unit(held))?[0].text())
}

fn number(json: JsonText<'_>) -> Option<Number> {
    if let Some([numerator, denominator]) = json.fields(["num", "den"]) {
        return plain_number(numerator)?.divide(&plain_number(denominator)?);
    }
    plain_number(json)
}

fn plain_number(json: JsonText<'_>) -> Option<Number> {
    match json.fields(["#bigint"]) {
        Some([digits]) => numeral(&digits.text()?),
        None => numeral(json.0),
    }
}

fn numeral(text: &str) -> Option<Number> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, ""));
    let number = (text.len() <= MAX_NUMERAL_LENGTH).then(|| Number::parse(digits))??;
    if digits.len() == text.len() {
        return Some(number);
    }
    let exponent = exponent.parse::<i32>().ok().filter(|it| it.unsigned_abs() <= MAX_EXPONENT)?;
    let scale = Number::parse(&format!("1{}", "0".repeat(exponent.unsigned_abs() as usize)))?;
    if exponent < 0 { number.divide(&scale) } else { Some(&number * &scale) }
}
