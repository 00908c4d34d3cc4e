//! JSON that is taken apart on demand. Numbers keep their digits, and every part knows its place.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use crate::repeats::first_repeat;

/// How much of a value a message quotes.
const QUOTED_CHARACTERS: usize = 40;

/// The text of one value.
#[derive(Clone, Copy)]
pub struct JsonText<'t>(pub &'t str);

pub type JsonMembers<'t> = SmallVec<[(JsonText<'t>, JsonText<'t>); 4]>;

/// Something wrong with a part of the text.
pub struct JsonProblem<'t> {
    pub at: JsonText<'t>,
    pub message: String,
    pub help: Option<String>,
}

pub type Read<'t, T> = Result<T, Box<JsonProblem<'t>>>;

impl<'t> JsonText<'t> {
    /// The members of the object that a text consists of. This checks the syntax of all of it.
    pub fn document(text: &'t str) -> Result<JsonMembers<'t>, serde_json::Error> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let members = deserializer.deserialize_map(MembersVisitor)?;
        deserializer.end().map(|()| members)
    }

    pub fn members(self) -> Option<JsonMembers<'t>> {
        self.0.starts_with('{').then(|| Self::document(self.0).ok())?
    }

    /// The members of what must be an object, with no key twice.
    pub fn object(self) -> Read<'t, JsonMembers<'t>> {
        let members = self.members().ok_or_else(|| self.is_not("an object"))?;
        distinct_keys(&members).map(|()| members)
    }

    pub fn items(self) -> Option<Vec<JsonText<'t>>> {
        let items: Vec<&RawValue> =
            self.0.starts_with('[').then(|| serde_json::from_str(self.0).ok())??;
        Some(items.into_iter().map(|item| JsonText(item.get())).collect())
    }

    pub fn text(self) -> Option<Cow<'t, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') {
            return serde_json::from_str(self.0).ok().map(Cow::Owned);
        }
        Some(inside.into())
    }

    /// The text of a member's key.
    pub fn name(self) -> Cow<'t, str> {
        self.text().unwrap_or(self.0.into())
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// The values of an object that has exactly these keys.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> Option<[JsonText<'t>; N]> {
        let members = self.members().filter(|members| members.len() == N)?;
        let mut found = [self; N];
        for (slot, key) in found.iter_mut().zip(keys) {
            *slot = member(&members, key)?;
        }
        Some(found)
    }

    /// The items of an array, or of one that ITF has wrapped under `key`.
    pub fn items_under(self, key: &str) -> Option<Vec<JsonText<'t>>> {
        self.items().or_else(|| self.fields([key])?[0].items())
    }

    pub fn problem(self, message: String, help: Option<String>) -> Box<JsonProblem<'t>> {
        Box::new(JsonProblem { at: self, message, help })
    }

    pub fn is_not(self, wanted: &str) -> Box<JsonProblem<'t>> {
        let repeat = self.members().and_then(|members| distinct_keys(&members).err());
        repeat.unwrap_or_else(|| {
            self.problem(format!("expected {wanted}, found {}", self.quoted()), None)
        })
    }

    /// Its start, for a message.
    pub fn quoted(self) -> String {
        let quoted: String = self.0.chars().take(QUOTED_CHARACTERS).collect();
        let rest = if quoted.len() < self.0.len() { "..." } else { "" };
        format!("`{quoted}{rest}`")
    }

    /// Where it starts in the text that it is part of.
    pub fn offset_in(self, text: &str) -> usize {
        self.0.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())
    }
}

/// JSON allows a key to be repeated, but does not say which value counts.
pub fn distinct_keys<'t>(members: &JsonMembers<'t>) -> Read<'t, ()> {
    // Only an escape lets two spellings mean one key.
    let repeat = match members.iter().any(|(key, _)| key.0.as_bytes().contains(&b'\\')) {
        true => first_repeat(members, |(key, _)| key.name()),
        false => first_repeat(members, |(key, _)| (key.0.len(), key.0)),
    };
    repeat.map(|at| members[at].0).map_or(Ok(()), |key| {
        Err(key.problem(format!("the key `{}` is given twice", key.name()), None))
    })
}

pub fn member<'t>(members: &JsonMembers<'t>, key: &str) -> Option<JsonText<'t>> {
    members.iter().find(|(own, _)| own.name() == key).map(|&(_, value)| value)
}

struct MembersVisitor;

impl<'t> Visitor<'t> for MembersVisitor {
    type Value = JsonMembers<'t>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = JsonMembers::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((JsonText(key.get()), JsonText(value.get())));
        }
        Ok(members)
    }
}
