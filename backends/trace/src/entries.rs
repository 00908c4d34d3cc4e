//! From a line of JSON Lines, or a state of ITF, to an [`Entry`].

use cranelift_entity::PrimaryMap;
use smallvec::smallvec;

use pant_model::*;

use crate::decode::Decoder;
use crate::json::{Json, Members, Read, member};
use crate::names::{Index, rule_names, unknown};
use crate::{ACTION_TAKEN, Args, Call, Elements, Entry, NONDET_PICKS};

const FIRST_KEYS: &[&str] = &["domains", "state"];
const LATER_KEYS: &[&str] = &["action", "args", "changes", "state"];

pub struct Entries<'m> {
    pub decoder: Decoder<'m>,
    rules: Index<RuleId>,
    actions: Index<ActionId>,
    domains: Index<DomainId>,
    params: PrimaryMap<ActionId, Index<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Lines,
    /// Another tool wrote it, so its names are matched loosely.
    Itf,
}

impl<'m> Entries<'m> {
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
        }
    }

    pub fn line<'t>(
        &mut self,
        members: &Members<'t>,
        is_first: bool,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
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
            for (name, value) in object(cells)? {
                self.rule(name, value, Format::Lines, entry)?;
            }
        }
        if is_first {
            return Ok(());
        }
        self.calls(action, &args.map(object).transpose()?.unwrap_or_default(), Format::Lines, entry)
    }

    pub fn itf_state<'t>(
        &mut self,
        state: Json<'t>,
        is_first: bool,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let (mut action, mut args) = (None, Members::new());
        entry.is_whole = true;
        for (key, value) in object(state)? {
            match &*key.name() {
                "#meta" => {}
                ACTION_TAKEN => action = Some(value),
                NONDET_PICKS => args.extend(object(value)?.into_iter().filter_map(picked)),
                _ => self.rule(key, value, Format::Itf, entry)?,
            }
        }
        if is_first { Ok(()) } else { self.calls(action, &args, Format::Itf, entry) }
    }

    /// Reads the declaration that we add to the `#meta` of an ITF trace.
    pub fn itf_header<'t>(&mut self, document: &Members<'t>) -> Read<'t, ()> {
        let meta = member(document, "#meta").and_then(Json::members);
        let Some(quoted) = meta.and_then(|meta| member(&meta, "domains")) else { return Ok(()) };
        let text = quoted.name();
        self.declare(Json(&text)).map_err(|problem| quoted.problem(problem.message, problem.help))
    }

    fn declare<'t>(&mut self, domains: Json<'t>) -> Read<'t, ()> {
        for (name, elements) in object(domains)? {
            let domain = self.domains.find(name, false)?[0];
            self.decoder.elements.declare(domain);
            for element in elements.items().ok_or_else(|| elements.is_not("a list of names"))? {
                self.decoder.element(element, domain).ok_or_else(|| element.is_not("a name"))?;
            }
        }
        Ok(())
    }

    fn rule<'t>(
        &mut self,
        name: Json<'t>,
        value: Json<'t>,
        format: Format,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let &[rule] = self.rules.find(name, format == Format::Itf)? else {
            return Err(name.problem(format!("`{}` could be several rules", name.name()), None));
        };
        self.decoder.cells(value, rule, &mut Args::new(), entry)
    }

    /// Without a name, the step may be any action that takes the arguments.
    fn calls<'t>(
        &mut self,
        name: Option<Json<'t>>,
        args: &Members<'t>,
        format: Format,
        entry: &mut Entry,
    ) -> Read<'t, ()> {
        let all: Vec<_>;
        let actions = match name {
            Some(name) if name.text().is_none() => return Err(name.is_not("the name of an action")),
            Some(name) => self.actions.find(name, format == Format::Itf)?,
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
                Err(problem.at.problem("no action takes these arguments".into(), None))
            }
            problem => problem.map_or(Ok(()), Err),
        }
    }
}

fn call<'t>(
    decoder: &mut Decoder<'_>,
    action: ActionId,
    index: &Index<usize>,
    args: &Members<'t>,
    format: Format,
) -> Read<'t, Call> {
    let (model, params) = (decoder.model, &decoder.model.actions[action].params);
    let mut call = Call { action, args: smallvec![None; params.len()] };
    for &(name, value) in args {
        // Quint also lists what it picked for other actions.
        if format == Format::Lines || index.get(&name.name(), true).is_some() {
            let position = index.find(name, format == Format::Itf)?[0];
            call.args[position] =
                decoder.nullable(value, model.nodes.vars[params[position]].sort)?;
        }
    }
    Ok(call)
}

fn object(json: Json<'_>) -> Read<'_, Members<'_>> {
    json.members().ok_or_else(|| json.is_not("an object"))
}

fn picked<'t>((name, option): (Json<'t>, Json<'t>)) -> Option<(Json<'t>, Json<'t>)> {
    match option.fields(["tag", "value"]) {
        Some([tag, value]) if tag.name() == "Some" => Some((name, value)),
        Some([tag, _]) if tag.name() == "None" => None,
        _ => Some((name, option)),
    }
}

fn misplaced(key: Json<'_>, is_first: bool) -> Box<crate::json::Problem<'_>> {
    let (own, others, place) = match is_first {
        true => (FIRST_KEYS, LATER_KEYS, "the first line gives the initial state, and"),
        false => (LATER_KEYS, FIRST_KEYS, "a line after the first"),
    };
    if others.contains(&&*key.name()) {
        return key.problem(format!("{place} cannot have `{}`", key.name()), None);
    }
    unknown("key", key, own.iter().copied())
}
