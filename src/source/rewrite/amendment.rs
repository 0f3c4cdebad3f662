//! The differences between a policy as it was read and as it is wanted, and how to tell that one is gone.

use serde_json::Value;

use super::ID_KEY;
use crate::finding::unresolved::Cause;
use crate::message::{Expected, Position};
use crate::source::files::Files;
use crate::source::json::{Kind, Node, same_key};
use crate::source::symbol;
use crate::time::duration;
use crate::words;

#[derive(Clone, PartialEq)]
pub enum Turn {
    Key(String),
    Index(usize),
}

pub struct Amendment {
    pub path: Vec<Turn>,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Null takes it away.
    Set(Value),
    /// The objects of a list, in their new order.
    Arrange(Vec<Item>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// By its place before the amendment.
    Kept(usize),
    New(Value),
}

/// Values come first, while every path is still right. Then come the lists, from the inside out.
pub fn between(before: &Value, after: &Value, node: &Node) -> Vec<Amendment> {
    let mut amendments = Vec::new();
    compare(before, after, Some(node), &mut Vec::new(), &mut amendments);
    amendments.sort_by_key(|amendment| match &amendment.change {
        // A resource must be there before anything refers to it, and can go only when nothing does.
        Change::Set(Value::Object(_)) if amendment.path.len() == 1 => (0, 0),
        Change::Set(Value::Null) if amendment.path.len() == 1 => (3, 0),
        Change::Set(_) => (1, 0),
        Change::Arrange(_) => (2, usize::MAX - amendment.path.len()),
    });
    let first_removal = amendments.iter().position(|amendment| {
        amendment.path.len() == 1 && matches!(amendment.change, Change::Set(Value::Null))
    });
    let count = amendments.len();
    amendments[first_removal.unwrap_or(count)..].reverse();
    amendments
}

/// The paths at which two trees differ, as in `profile[0].capacity[0].maximum`.
pub fn changed_fields(before: &Value, after: &Value, node: &Node) -> Vec<String> {
    between(before, after, node).iter().map(Amendment::field).collect()
}

fn compare(
    before: &Value,
    after: &Value,
    node: Option<&Node>,
    path: &mut Vec<Turn>,
    amendments: &mut Vec<Amendment>,
) {
    if without_ids(before) == without_ids(after) {
        return;
    }
    let mut descend = |turn: Turn, before: &Value, after: &Value| {
        let inner = node.and_then(|node| follow(node, std::slice::from_ref(&turn)));
        path.push(turn);
        compare(before, after, inner, path, amendments);
        path.pop();
    };
    let change = match (before, after, node) {
        (Value::Object(old), Value::Object(new), Some(node)) if node.is_object() => {
            for key in new
                .keys()
                .chain(old.keys().filter(|key| !new.contains_key(*key)))
                .filter(|key| *key != ID_KEY)
            {
                descend(Turn::Key(key.clone()), &before[key], &after[key]);
            }
            return;
        }
        (Value::Array(old), _, Some(node)) if node.is_list() && node.items().len() == old.len() => {
            let new = after.as_array().map_or(&[][..], Vec::as_slice);
            // A file may list days in any order, so its items need not line up with the model's.
            let lines_up = || {
                old.len() == new.len()
                    && old.iter().zip(node.items()).all(|(old, item)| agrees(&plain(item), old))
            };
            if !old.iter().chain(new).any(Value::is_object) && !lines_up() {
                Change::Set(without_ids(after))
            } else {
                let items = paired(old, new);
                for (item, new) in items.iter().zip(new) {
                    if let Item::Kept(index) = item {
                        descend(Turn::Index(*index), &old[*index], new);
                    }
                }
                if items.len() == old.len()
                    && items
                        .iter()
                        .enumerate()
                        .all(|(place, item)| matches!(item, Item::Kept(index) if *index == place))
                {
                    return;
                }
                Change::Arrange(items)
            }
        }
        _ => Change::Set(without_ids(after)),
    };
    amendments.push(Amendment { path: path.clone(), change });
}

/// By id if they have one. Otherwise those that are equal, and then those that remain, in their order.
fn paired(old: &[Value], new: &[Value]) -> Vec<Item> {
    let mut free: Vec<usize> = (0..old.len()).collect();
    let mut take = |fits: &dyn Fn(&Value) -> bool| {
        free.iter().position(|index| fits(&old[*index])).map(|place| free.remove(place))
    };
    let is_same =
        |old: &Value, new: &Value| new.get(ID_KEY).map_or(old == new, |id| old.get(ID_KEY) == Some(id));
    let by_place = old.len() == new.len() && new.iter().all(|item| item.get(ID_KEY).is_none());
    let exact: Vec<Option<usize>> =
        new.iter().map(|new| take(&|old| by_place || is_same(old, new))).collect();
    let item = |(exact, new): (Option<usize>, &Value)| {
        exact
            .or_else(|| take(&|_| new.get(ID_KEY).is_none()))
            .map_or_else(|| Item::New(without_ids(new)), Item::Kept)
    };
    exact.into_iter().zip(new).map(item).collect()
}

pub fn without_ids(tree: &Value) -> Value {
    match tree {
        Value::Array(items) => items.iter().map(without_ids).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, value)| *key != ID_KEY || value.is_string());
            kept.map(|(key, value)| (key.clone(), without_ids(value))).collect()
        }
        other => other.clone(),
    }
}

/// Without nulls and empty lists, which say nothing, and with what is unknown as readable text.
pub fn plain(node: &Node) -> Value {
    match &*node.kind {
        Kind::List(items) if items.is_empty() => Value::Null,
        Kind::List(items) => items.iter().map(plain).collect(),
        Kind::Object(entries) => entries
            .iter()
            .map(|entry| (entry.key.clone(), plain(&entry.value)))
            .filter(|(_, value)| !value.is_null())
            .collect(),
        Kind::Unknown { .. } => symbol::shown(node).into(),
        _ => node.to_value(),
    }
}

pub fn follow<'a>(node: &'a Node, path: &[Turn]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, turn| match turn {
        Turn::Key(key) => node.member(key).or_else(|| {
            node.entries().iter().find(|entry| is_spelling_of(&entry.key, key)).map(|entry| &entry.value)
        }),
        Turn::Index(index) => node.items().get(*index),
    })
}

/// A template's keys have no case. The addresses of resources do.
fn is_spelling_of(written: &str, key: &str) -> bool {
    written == key || (!key.contains('.') && same_key(written, key))
}

fn value_at<'a>(value: &'a Value, path: &[Turn]) -> &'a Value {
    path.iter().fold(value, |value, turn| match turn {
        Turn::Key(key) => value
            .as_object()
            .into_iter()
            .flatten()
            .find(|(written, _)| is_spelling_of(written, key))
            .map_or(&Value::Null, |(_, member)| member),
        Turn::Index(index) => &value[index],
    })
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), symbol::readable)
}

/// Whether what a file says can be read as `wanted`.
pub fn agrees(said: &Value, wanted: &Value) -> bool {
    match (said, wanted) {
        (Value::Null, Value::Array(items)) => items.is_empty(),
        (_, Value::Object(members)) => {
            members.iter().all(|(key, member)| agrees(value_at(said, &[Turn::Key(key.clone())]), member))
        }
        (Value::Array(said), Value::Array(wanted)) => {
            said.len() == wanted.len()
                && wanted.iter().all(|wanted| said.iter().any(|said| agrees(said, wanted)))
        }
        (Value::Null, _) | (_, Value::Null) => said == wanted,
        _ => {
            let (said, wanted) = (as_text(said), as_text(wanted));
            let seconds = |text: &str| duration::parse(text).filter(|_| text.starts_with('P'));
            said == wanted
                || said.parse::<f64>().is_ok_and(|number| wanted.parse() == Ok(number))
                || seconds(&said).is_some_and(|said| seconds(&wanted) == Some(said))
        }
    }
}

impl Amendment {
    /// `old` and `new` are the plain resource before and after a way was tried.
    pub fn is_made(&self, old: &Value, new: &Value) -> bool {
        let (old, new) = (value_at(old, &self.path), value_at(new, &self.path));
        match &self.change {
            Change::Set(wanted) => agrees(new, wanted),
            Change::Arrange(items) => {
                let is_in_place = |(place, item): (usize, &Item)| {
                    if let Item::Kept(index) = item { new[place] == old[index] } else { true }
                };
                new.as_array().map_or(0, Vec::len) == items.len()
                    && items.iter().enumerate().all(is_in_place)
                    && (new != old || items.iter().all(|item| matches!(item, Item::Kept(_))))
            }
        }
    }

    /// Why the files refuse the value that the amendment has put there, if they do.
    pub fn forbidden_in(&self, root: &Node) -> Option<(String, Expected)> {
        let Change::Set(wanted) = &self.change else { return None };
        let mut enclosing = (0..=self.path.len()).filter_map(|length| follow(root, &self.path[..length]));
        match enclosing.find_map(Node::cause)? {
            Cause::Invalid { found, expected }
                if expected.is_authors_limit() && found.contains(&as_text(wanted)) =>
            {
                Some((found.clone(), expected.clone()))
            }
            _ => None,
        }
    }

    /// Takes out what the amendment is about.
    pub fn blank(&self, value: &mut Value) {
        fn blank(value: &mut Value, path: &[Turn]) {
            match (path, value) {
                ([Turn::Key(key)], Value::Object(members)) => {
                    members.retain(|written, _| !is_spelling_of(written, key))
                }
                ([Turn::Key(key), rest @ ..], Value::Object(members)) => {
                    members
                        .iter_mut()
                        .filter(|(written, _)| is_spelling_of(written, key))
                        .for_each(|(_, member)| blank(member, rest));
                }
                ([Turn::Index(index), rest @ ..], Value::Array(items)) => {
                    items.get_mut(*index).into_iter().for_each(|item| blank(item, rest))
                }
                ([], value) => *value = Value::Null,
                _ => {}
            }
        }
        blank(value, &self.path);
    }

    /// As in `profile[0].capacity[0].maximum`.
    pub fn field(&self) -> String {
        let turn = |turn: &Turn| match turn {
            Turn::Key(key) => format!(".{key}"),
            Turn::Index(index) => format!("[{index}]"),
        };
        self.path.iter().map(turn).collect::<String>().trim_start_matches('.').to_owned()
    }

    pub fn by_hand(&self, root: &Node, files: &Files) -> ByHand {
        let mut nearest = (0..=self.path.len()).rev().filter_map(|length| follow(root, &self.path[..length]));
        let place = nearest.find_map(|node| {
            let looped = node.items().iter().find_map(Node::round).map(|round| &round.block);
            looped.or(node.written()).or_else(|| node.items().first()?.written())
        });
        let at = place.map(|at| files.position(at));
        let is_downloaded = at.as_ref().is_some_and(|at| files.is_downloaded(&at.path));
        ByHand { at, is_downloaded, field: self.field(), change: self.change.clone() }
    }
}

/// An amendment that no way makes, with where it would have to be made.
#[derive(Clone, Debug, PartialEq)]
pub struct ByHand {
    at: Option<Position>,
    is_downloaded: bool,
    field: String,
    change: Change,
}

impl std::fmt::Display for ByHand {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (name, shown) =
            (&self.field, |value: &Value| words::without_addresses(&symbol::readable(&value.to_string())));
        let item = |item: &Item| match item {
            Item::Kept(index) => format!("its item {index}"),
            Item::New(value) => format!("a new {}", shown(value)),
        };
        let what = match &self.change {
            Change::Set(Value::Null) => format!("remove {name}"),
            Change::Set(value) => format!("make {name} {}", shown(value)),
            Change::Arrange(items) if items.is_empty() => format!("make {name} hold nothing"),
            Change::Arrange(items) => format!("make {name} hold {}", words::all(items.iter().map(item))),
        };
        match &self.at {
            Some(at) if self.is_downloaded => {
                write!(out, "In the source of the downloaded module at {at}, {what}.")
            }
            Some(at) => write!(out, "At {at}, {what}."),
            None => write!(out, "{}.", words::capitalised(&what)),
        }
    }
}
