//! Reads typed fields out of a JSON object, noting each one that it cannot read instead of failing.

use std::cell::RefCell;
use std::collections::HashMap;

use super::{Kind, Node, same_key};
use crate::choice::Choice;
use crate::finding::unresolved::{Cause, Unresolved};
use crate::finding::{Field, Key, Place};
use crate::limits;
use crate::message::{Expected, Gap};

/// The value that each field was read from, which knows where it stands.
pub type Origins = HashMap<Place, Node>;

/// What reading found besides the policy itself.
#[derive(Debug, Default)]
pub struct Notes {
    pub unresolved: RefCell<Vec<Unresolved>>,
    pub origins: RefCell<Origins>,
}

impl Notes {
    pub fn add(&self, place: Place, key: &str, cause: Cause) {
        let mut unresolved = self.unresolved.borrow_mut();
        if unresolved.len() < 4 * limits::ITEMS {
            unresolved.push(Unresolved { place, key: key.to_owned(), cause });
        }
    }

    pub fn missing_part(&self, what: Gap) {
        self.add(Place::default(), "", Cause::Part { what });
    }
}

/// Each getter takes the key in the file and the field of the model that it fills.
#[derive(Clone)]
pub struct Fields<'a> {
    node: Option<&'a Node>,
    /// Why the object is absent, if it should not be. Each field that it requires is then open for that reason.
    failure: Option<Unresolved>,
    place: Place,
    notes: &'a Notes,
}

impl<'a> Fields<'a> {
    pub fn new(node: &'a Node, place: Place, notes: &'a Notes) -> Self {
        let parent = Self { node: None, failure: None, place, notes };
        parent.child(Some(node), "entry", Key::default())
    }

    fn child(&self, node: Option<&'a Node>, key: &str, field: Key) -> Self {
        let as_object = |node: &'a Node| node.is_object().then_some(node);
        let object = node.and_then(|node| self.read(node, key, field, Expected::Object, as_object));
        if object.is_some() {
            return Self { node: object, ..self.clone() };
        }
        let noted = self.notes.unresolved.borrow();
        let own = noted.iter().rfind(|entry| entry.place.ids() == self.place.ids() && entry.key == key);
        Self { node: None, failure: own.cloned().or(self.failure.clone()), ..self.clone() }
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node?.get(key)
    }

    pub fn note(&self, key: &str, field: impl Into<Key>, cause: Cause) {
        self.notes.add(self.place.with_field(field), key, cause);
    }

    pub fn invalid(&self, key: &str, field: impl Into<Key>, expected: Expected) {
        let found = self.get(key).map_or_else(String::new, shown);
        self.note(key, field, Cause::invalid(&found, expected));
    }

    fn read<T>(
        &self,
        node: &'a Node,
        key: &str,
        field: Key,
        expected: Expected,
        convert: impl FnOnce(&'a Node) -> Option<T>,
    ) -> Option<T> {
        if node.written().is_some() {
            let mut origins = self.notes.origins.borrow_mut();
            let origin = origins.entry(self.place.with_field(field.clone())).or_insert(node.clone());
            // An object such as `capacity` stands for a field only until the field's own value is read.
            if origin.is_object() && !node.is_object() && field != Key::default() {
                *origin = node.clone();
            }
        }
        let value = convert(node);
        if value.is_none() {
            let invalid = Cause::invalid(&shown(node), expected);
            self.note(key, field, unknown_in(node).unwrap_or(invalid));
        }
        value
    }

    pub fn optional<T>(
        &self,
        key: &str,
        field: impl Into<Key>,
        expected: Expected,
        convert: impl FnOnce(&'a Node) -> Option<T>,
    ) -> Option<T> {
        self.read(self.get(key)?, key, field.into(), expected, convert)
    }

    /// Notes each of these keys that is absent. A key is paired with its field.
    pub fn require<F: Field>(&self, keys: &[(&str, F)]) {
        for &(key, field) in keys.iter().filter(|(key, _)| self.get(key).is_none()) {
            match &self.failure {
                None if self.node.is_some() => self.note(key, field, Cause::Missing),
                Some(failure) if failure.place.field != field => {
                    self.note(&failure.key, field, failure.cause.clone())
                }
                _ => {}
            }
        }
    }

    pub fn object(&self, key: &str, field: impl Into<Key>) -> Self {
        self.child(self.get(key), key, field.into())
    }

    pub fn is_present(&self) -> bool {
        self.node.is_some()
    }

    /// A list, also one wrapped in an object with a single key, as Alibaba's older API sends them.
    pub fn list(&self, key: &str, field: impl Into<Key>) -> &'a [Node] {
        let items = self.optional(key, field, Expected::List, |node| {
            let list = if let [only] = node.entries() { &only.value } else { node };
            (list.is_list() && list.items().len() <= limits::ITEMS).then(|| list.items())
        });
        items.unwrap_or_default()
    }

    pub fn text(&self, key: &str, field: impl Into<Key>) -> Option<String> {
        self.optional(key, field, Expected::Text, Node::scalar)
    }

    pub fn integer(&self, key: &str, field: impl Into<Key>) -> Option<i64> {
        self.optional(key, field, Expected::WholeNumber, Node::integer)
    }

    pub fn number(&self, key: &str, field: impl Into<Key>) -> Option<f64> {
        self.optional(key, field, Expected::Number, Node::number)
    }

    pub fn boolean(&self, key: &str, field: impl Into<Key>) -> Option<bool> {
        self.optional(key, field, Expected::Boolean, Node::boolean)
    }

    pub fn choice<C: Choice>(&self, key: &str, field: impl Into<Key>) -> Option<C> {
        let expected = Expected::OneOf(C::ALL.iter().map(|option| option.wire().to_owned()).collect());
        self.optional(key, field, expected, |node| C::parse(&node.scalar()?).ok())
    }

    /// Notes every key that is not in the space-separated `known`.
    pub fn allow_only(&self, known: &str) {
        for entry in self.node.map_or(&[][..], Node::entries) {
            let is_known = known.split_whitespace().any(|key| same_key(key, &entry.key));
            // .NET serialisers add keys such as `$type`.
            if !is_known && !entry.key.starts_with('$') && !matches!(*entry.value.kind, Kind::Null) {
                let suggestion =
                    crate::names::nearest(&entry.key, known.split_whitespace()).map(str::to_owned);
                self.read(&entry.value, &entry.key, Key::stray(&entry.key), Expected::Text, Some);
                self.note(&entry.key, Key::stray(&entry.key), Cause::UnknownKey { suggestion });
            }
        }
    }
}

fn unknown_in(node: &Node) -> Option<Cause> {
    match &*node.kind {
        Kind::Unknown { cause, .. } => Some(cause.clone()),
        _ => node.items().iter().find_map(unknown_in),
    }
}

fn shown(node: &Node) -> String {
    node.scalar().unwrap_or_else(|| node.to_value().to_string())
}
