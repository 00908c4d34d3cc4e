//! From a line of JSON Lines, or a state of ITF, to an [`Entry`].

use cranelift_entity::{PrimaryMap, SecondaryMap};
use pant_model::{ActionId, DomainId, Model, RuleId};
use smallvec::{SmallVec, smallvec};

use crate::decode::{Decoder, element_name};
use crate::json::{JsonMembers, JsonProblem, JsonText, Read, distinct_keys, member};
use crate::names::{Index, rule_names, unknown};
use crate::repeats::first_repeat;
use crate::{ACTION_TAKEN, Args, Call, Elements, Entry, NONDET_PICKS};

const FIRST_KEYS: &[&str] = &["domains", "state"];
const LATER_KEYS: &[&str] = &["action", "args", "changes", "state"];

pub struct EntryDecoder<'m> {
    pub decoder: Decoder<'m>,
    rules: Index<RuleId>,
    actions: Index<ActionId>,
    domains: Index<DomainId>,
    params: PrimaryMap<ActionId, Index<usize>>,
    /// The variable of an ITF trace that each rule has been matched with.
    variables: SecondaryMap<RuleId, Option<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LogFormat {
    Lines,
    /// Another tool wrote it, so its names are matched loosely.
    Itf,
}

impl<'m> EntryDecoder<'m> {
    pub fn new(model: &'m Model, elements: Elements) -> Self {
        let actions = model.actions.iter().map(|(id, action)| (id, action.label.clone()));
        let domains = model.sorts.domains.iter().map(|(id, domain)| (id, domain.name.clone()));
        let params = model.actions.values().map(|action| {
            let names = action.params.iter().map(|&param| model.nodes.vars[param].name.clone());
            Index::new("parameter", names.enumerate())
        });
        Self {
            decoder: Decoder { model, elements },
            rules: Index::new("rule", rule_names(model)),
            actions: Index::new("action", actions),
            domains: Index::new("domain", domains),
            params: params.collect(),
            variables: SecondaryMap::new(),
        }
    }

    pub fn line<'t>(
        &mut self,
        members: &JsonMembers<'t>,
        is_first: bool,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        distinct_keys(members)?;
        if is_first {
            self.enumerate_domains(member(members, "state"), LogFormat::Lines);
        }
        let (mut action, mut args, mut given) = (None, None, None);
        let keys = if is_first { FIRST_KEYS } else { LATER_KEYS };
        for &(key, value) in members {
            let name = key.name();
            match &*name {
                // A program's own notes, such as the time.
                _ if name.starts_with('#') => {}
                _ if !keys.contains(&&*name) => return Err(misplaced(key, is_first)),
                _ if value.is_null() => {}
                "domains" => self.declare(value)?,
                "action" => action = Some(value),
                "args" => args = Some(value),
                _ if given.is_some() => {
                    return Err(key.problem("a line takes one `state` or `changes`".into(), None));
                }
                _ => given = Some((value, name == "state")),
            }
        }
        entry.is_whole = given.is_none_or(|(_, is_whole)| is_whole);
        if let Some((cells, _)) = given {
            for (name, value) in cells.object()? {
                self.rule(name, value, LogFormat::Lines, entry)?;
            }
        }
        if is_first {
            return Ok(());
        }
        self.calls(
            action,
            &args.map(JsonText::object).transpose()?.unwrap_or_default(),
            LogFormat::Lines,
            entry,
        )
    }

    pub fn itf_state<'t>(
        &mut self,
        state: JsonText<'t>,
        is_first: bool,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let (mut action, mut args) = (None, JsonMembers::new());
        entry.is_whole = true;
        for (key, value) in state.object()? {
            match &*key.name() {
                "#meta" => {}
                ACTION_TAKEN => action = Some(value),
                NONDET_PICKS => args.extend(value.object()?.into_iter().filter_map(picked)),
                _ => self.rule(key, value, LogFormat::Itf, entry)?,
            }
        }
        if is_first { Ok(()) } else { self.calls(action, &args, LogFormat::Itf, entry) }
    }

    /// Reads the declaration that we add to the `#meta` of an ITF trace.
    pub fn itf_header<'t>(
        &mut self,
        document: &JsonMembers<'t>,
        first_state: Option<JsonText<'t>>,
    ) -> Read<'t, ()> {
        distinct_keys(document)?;
        self.enumerate_domains(first_state, LogFormat::Itf);
        let meta = member(document, "#meta").and_then(JsonText::members).unwrap_or_default();
        distinct_keys(&meta)?;
        let Some(quoted) = member(&meta, "domains") else { return Ok(()) };
        let text = quoted.name();
        self.declare(JsonText(&text))
            .map_err(|problem| quoted.problem(problem.message, problem.help))
    }

    /// Limits each domain that constants cover to their names, or to the values that the first
    /// state gives them.
    fn enumerate_domains(&mut self, first_state: Option<JsonText<'_>>, format: LogFormat) {
        let (model, loosely) = (self.decoder.model, format == LogFormat::Itf);
        self.decoder.elements.is_loose = loosely;
        for (domain, constants) in model.enumerations() {
            let cells = first_state.and_then(JsonText::members).unwrap_or_default();
            let name = |rule: RuleId| {
                let is_rule =
                    |key: JsonText<'_>| self.rules.get(&key.name(), loosely) == Some(&[rule]);
                let given = cells.iter().find(|&&(key, _)| is_rule(key));
                let given = given.and_then(|&(_, value)| element_name(value));
                given.map_or_else(|| model.rules[rule].name.clone(), String::from)
            };
            self.decoder.elements.enumerate(domain, constants.into_iter().map(name).collect());
        }
    }

    fn declare<'t>(&mut self, domains: JsonText<'t>) -> Read<'t, ()> {
        for (name, elements) in domains.object()? {
            let domain = self.domains.find(name, false)?[0];
            let items = elements.items().ok_or_else(|| elements.is_not("a list of names"))?;
            self.decoder.elements.declare(domain, items.len());
            let mut values = Vec::new();
            for &item in &items {
                values.push(
                    self.decoder.element(item, domain)?.ok_or_else(|| item.is_not("a name"))?,
                );
            }
            if let Some(item) = first_repeat(&values, |value| value).map(|at| items[at]) {
                return Err(item.problem(format!("{} is declared twice", item.quoted()), None));
            }
        }
        Ok(())
    }

    fn rule<'t>(
        &mut self,
        name: JsonText<'t>,
        value: JsonText<'t>,
        format: LogFormat,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let &[rule] = self.rules.find(name, format == LogFormat::Itf)? else {
            return Err(name.problem(format!("`{}` could be several rules", name.name()), None));
        };
        if format == LogFormat::Itf {
            let earlier = self.variables[rule].get_or_insert_with(|| name.name().into());
            if *earlier != name.name() {
                return Err(collision(earlier, name, "rule", &self.decoder.model.rules[rule].name));
            }
        }
        self.decoder.cells(value, rule, &mut Args::new(), entry)
    }

    /// Without a name, the step may be any action that takes the arguments.
    fn calls<'t>(
        &mut self,
        name: Option<JsonText<'t>>,
        args: &JsonMembers<'t>,
        format: LogFormat,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let all: Vec<_>;
        let actions = match name {
            Some(name) if name.text().is_none() => return Err(name.is_not("the name of an action")),
            Some(name) => self.actions.find(name, format == LogFormat::Itf)?,
            None => {
                all = self.params.keys().collect();
                &all
            }
        };
        let mut first_problem = None;
        for &action in actions {
            match call(&mut self.decoder, action, &self.params[action], args, format) {
                Ok(call) => entry.calls.push(call),
                Err(problem) => _ = first_problem.get_or_insert(problem),
            }
        }
        match first_problem.filter(|_| entry.calls.is_empty()) {
            Some(problem) if name.is_none() => {
                let help = Some(format!("for the first action, {}", problem.message));
                Err(problem.at.problem("no action takes these arguments".into(), help))
            }
            problem => problem.map_or(Ok(()), Err),
        }
    }
}

fn call<'t>(
    decoder: &mut Decoder<'_>,
    action: ActionId,
    index: &Index<usize>,
    args: &JsonMembers<'t>,
    format: LogFormat,
) -> Read<'t, Call> {
    let (model, params) = (decoder.model, &decoder.model.actions[action].params);
    let mut call = Call { action, args: smallvec![None; params.len()] };
    let mut keys: SmallVec<[Option<JsonText<'t>>; 4]> = smallvec![None; params.len()];
    for &(name, value) in args {
        // Quint also lists what it picked for other actions.
        if format == LogFormat::Lines || index.get(&name.name(), true).is_some() {
            let position = index.find(name, format == LogFormat::Itf)?[0];
            let param = &model.nodes.vars[params[position]];
            if let Some(earlier) = keys[position].replace(name) {
                return Err(collision(&earlier.name(), name, "parameter", &param.name));
            }
            call.args[position] = decoder.nullable(value, param.sort)?;
        }
    }
    Ok(call)
}

fn collision<'t>(earlier: &str, key: JsonText<'t>, kind: &str, name: &str) -> Box<JsonProblem<'t>> {
    let message = format!("`{earlier}` and `{}` both stand for the {kind} `{name}`", key.name());
    key.problem(message, Some("keep only one of them in the trace".into()))
}

fn picked<'t>(
    (name, option): (JsonText<'t>, JsonText<'t>),
) -> Option<(JsonText<'t>, JsonText<'t>)> {
    match option.fields(["tag", "value"]) {
        Some([tag, value]) if tag.name() == "Some" => Some((name, value)),
        Some([tag, _]) if tag.name() == "None" => None,
        _ => Some((name, option)),
    }
}

fn misplaced(key: JsonText<'_>, is_first: bool) -> Box<JsonProblem<'_>> {
    let (own, others, place) = match is_first {
        true => (FIRST_KEYS, LATER_KEYS, "the first line gives the initial state, and"),
        false => (LATER_KEYS, FIRST_KEYS, "a line after the first"),
    };
    if others.contains(&&*key.name()) {
        return key.problem(format!("{place} cannot have `{}`", key.name()), None);
    }
    unknown("key", key, own.iter().copied())
}
