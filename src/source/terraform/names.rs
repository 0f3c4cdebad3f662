//! A resource's arguments beside the keys of its cloud's API. One table serves for reading and for writing.

use serde_json::{Map, Value};

use crate::finding::unresolved::{Cause, Unresolved};
use crate::source::json::{Entry, Kind, Node};
use crate::source::rewrite::ID_KEY;

/// An argument or block, and its key. A dot in a key leads into an object.
pub enum Name {
    Plain(&'static str, &'static str),
    /// A number that the API has as a string.
    Digits(&'static str, &'static str),
    /// A block that the API has as an object.
    One(&'static str, &'static str, &'static [Name]),
    /// Blocks that the API has as a list.
    Many(&'static str, &'static str, &'static [Name]),
    /// A key with the value that it has if no argument gives one.
    Default(&'static str, &'static str),
    /// An argument that does not bear on the policy.
    Ignored(&'static str),
}

impl Name {
    fn pair(&self) -> (&'static str, &'static str) {
        match *self {
            Self::Plain(argument, key)
            | Self::Digits(argument, key)
            | Self::One(argument, key, _)
            | Self::Many(argument, key, _) => (argument, key),
            Self::Default(key, _) => ("", key),
            Self::Ignored(argument) => (argument, ""),
        }
    }

    fn inner(&self) -> &'static [Name] {
        if let Self::One(.., inner) | Self::Many(.., inner) = self { inner } else { &[] }
    }
}

pub fn has(names: &[Name], argument: &str) -> bool {
    names.iter().any(|name| name.pair().0 == argument)
}

/// Starts the key of an argument that the provider lacks, so that the cloud's reader takes it for none of its own.
const STRAY: char = '?';

/// An argument that the table lacks is kept, so that the cloud's reader reports it.
pub fn to_api(block: &Node, names: &[Name]) -> Node {
    if !block.is_object() {
        return block.clone();
    }
    let mut api = block.holding(Kind::Object(Vec::new()));
    for name in names {
        if let Name::Default(key, value) = name {
            api = with_key(&api, key, Node::text(*value));
        }
    }
    for Entry { key: argument, value, .. } in block.entries().iter().filter(|entry| !entry.value.is_null()) {
        let (key, value) = match names.iter().find(|name| name.pair().0 == argument) {
            Some(Name::Ignored(_)) => continue,
            Some(Name::One(_, key, inner)) => match value.items() {
                [] if value.is_list() => continue,
                [only] => (*key, to_api(only, inner)),
                _ => (*key, value.clone()),
            },
            Some(Name::Many(_, key, inner)) if value.is_list() => (
                *key,
                value.holding(Kind::List(value.items().iter().map(|item| to_api(item, inner)).collect())),
            ),
            Some(name) => (name.pair().1, value.clone()),
            // A newer provider may have more arguments, but has none in the cloud's own spelling.
            None if argument.contains(char::is_uppercase) => {
                api = with_key(&api, &format!("{STRAY}{argument}"), value.clone());
                continue;
            }
            None => (argument.as_str(), value.clone()),
        };
        api = with_key(&api, key, value);
    }
    api
}

pub fn with_key(object: &Node, key: &str, value: Node) -> Node {
    let (key, value) = match key.split_once('.') {
        Some((first, rest)) => {
            let empty = object.holding(Kind::Object(Vec::new()));
            (first, with_key(object.member(first).unwrap_or(&empty), rest, value))
        }
        None => (key, value),
    };
    let others = object.entries().iter().filter(|entry| entry.key != key).cloned();
    object.holding(Kind::Object(others.chain([Entry { key: key.to_owned(), key_start: 0, value }]).collect()))
}

/// The arguments, with a list of objects for each kind of block.
pub fn from_api(api: &Value, names: &[Name]) -> Value {
    let mut block = Map::from_iter(api.get(ID_KEY).map(|id| (ID_KEY.to_owned(), id.clone())));
    for name in names {
        let (argument, key) = name.pair();
        let value = match (name, key.split('.').fold(api, |object, key| &object[key])) {
            (Name::Default(..) | Name::Ignored(_), _) | (_, Value::Null) => continue,
            (Name::Digits(..), Value::String(digits)) => {
                digits.parse::<i64>().map_or(digits.as_str().into(), Value::from)
            }
            (Name::One(.., inner), only) => Value::from([from_api(only, inner)]),
            (Name::Many(..), Value::Array(items)) if items.is_empty() => continue,
            (Name::Many(.., inner), Value::Array(items)) => {
                items.iter().map(|item| from_api(item, inner)).collect()
            }
            (_, value) => value.clone(),
        };
        block.insert(argument.to_owned(), value);
    }
    block.into()
}

/// Makes what a reader has noted speak of arguments, and not of keys.
pub fn rename(unresolved: &mut [Unresolved], names: &[Name]) {
    fn argument_for(key: &str, names: &[Name]) -> Option<String> {
        let own = names
            .iter()
            .map(Name::pair)
            .find(|(argument, other)| !argument.is_empty() && other.rsplit('.').next() == Some(key));
        own.map(|(argument, _)| argument.to_owned())
            .or_else(|| names.iter().find_map(|name| argument_for(key, name.inner())))
    }
    for entry in unresolved {
        match &mut entry.cause {
            Cause::UnknownKey { suggestion } => {
                *suggestion = suggestion.as_ref().and_then(|key| argument_for(key, names));
                if let Some(argument) = entry.key.strip_prefix(STRAY) {
                    entry.cause = Cause::UnknownArgument { suggestion: suggestion.take() };
                    entry.key = argument.to_owned();
                }
            }
            Cause::Part { .. } | Cause::UnknownArgument { .. } => {}
            _ => entry.key = argument_for(&entry.key, names).unwrap_or(entry.key.clone()),
        }
    }
}
