//! JSON as people keep it, with comments and trailing commas, and with the position of every value.

mod fields;
pub mod splice;

use std::ops::Range;
use std::rc::Rc;

pub use fields::{Fields, Notes, Origins};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use serde_json::Value;

use super::lineage::Lineage;
use crate::finding::unresolved::Cause;
use crate::limits;
use crate::message::SyntaxError;

/// Where something is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// Which of several texts that are read together.
    pub file: usize,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Rc<Kind>,
    /// Where this very value is spelt out, unless it was computed.
    pub literal: Option<Location>,
    /// The template expressions that lead to it, outermost first.
    pub via: Vec<Location>,
    /// Roughly its size in bytes once shared parts are written out.
    pub weight: usize,
    pub depth: usize,
    pub lineage: Option<Rc<Lineage>>,
}

#[derive(Debug)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Object(Vec<Entry>),
    /// What an expression gives when it cannot be worked out here.
    Unknown {
        expression: String,
        cause: Cause,
    },
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_start: usize,
    pub value: Node,
}

impl Node {
    pub fn new(kind: Kind) -> Self {
        let total = |parts: &mut dyn Iterator<Item = (usize, &Node)>| {
            parts.fold((1, 1), |(weight, depth): (usize, usize), (key, node)| {
                (weight.saturating_add(key + node.weight), depth.max(node.depth + 1))
            })
        };
        let (weight, depth) = match &kind {
            Kind::Text(text) | Kind::Unknown { expression: text, .. } => (text.len() + 1, 0),
            Kind::List(items) => total(&mut items.iter().map(|item| (0, item))),
            Kind::Object(entries) => total(&mut entries.iter().map(|entry| (entry.key.len(), &entry.value))),
            _ => (1, 0),
        };
        Self { kind: Rc::new(kind), literal: None, via: Vec::new(), weight, depth, lineage: None }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Kind::Text(text.into()))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::List(items.into_iter().collect()))
    }

    /// One that is written nowhere.
    pub fn object<K: Into<String>>(members: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entry = |(key, value): (K, Self)| Entry { key: key.into(), key_start: 0, value };
        Self::new(Kind::Object(members.into_iter().map(entry).collect()))
    }

    /// Another value in the same place.
    pub fn holding(&self, kind: Kind) -> Self {
        Self {
            literal: self.literal.clone(),
            via: self.via.clone(),
            lineage: self.lineage.clone(),
            ..Self::new(kind)
        }
    }

    pub fn null() -> Self {
        Self::new(Kind::Null)
    }

    /// The same value in the same place, with `change` made to each item or member.
    pub fn with_children(&self, mut change: impl FnMut(&str, &Self) -> Self) -> Self {
        match &*self.kind {
            Kind::List(items) => {
                let changed = items.iter().enumerate().map(|(index, item)| change(&index.to_string(), item));
                self.holding(Kind::List(changed.collect()))
            }
            Kind::Object(entries) => {
                let entry =
                    |entry: &Entry| Entry { value: change(&entry.key, &entry.value), ..entry.clone() };
                self.holding(Kind::Object(entries.iter().map(entry).collect()))
            }
            _ => self.clone(),
        }
    }

    /// Without its positions, for one that was read from a string and not from a file.
    pub fn detached(&self) -> Self {
        match &*self.kind {
            Kind::List(items) => Self::list(items.iter().map(Self::detached)),
            Kind::Object(entries) => {
                Self::object(entries.iter().map(|entry| (&entry.key, entry.value.detached())))
            }
            _ => Self { literal: None, ..self.clone() },
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(*self.kind, Kind::Null)
    }

    /// Why it is unknown, if it is.
    pub fn cause(&self) -> Option<&Cause> {
        if let Kind::Unknown { cause, .. } = &*self.kind { Some(cause) } else { None }
    }

    /// With the key exactly as it is spelt. Null counts as present.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rfind(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// Where the value, or the expression for it, stands in its parent.
    pub fn written(&self) -> Option<&Location> {
        self.via.first().or(self.literal.as_ref())
    }

    /// Ignores letter case and underscores. The last duplicate wins, and null counts as absent.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value).filter(|node| !matches!(*node.kind, Kind::Null))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = || self.entries().iter().rev();
        let exactly = entries().find(|entry| entry.key.eq_ignore_ascii_case(key));
        exactly.or_else(|| entries().find(|entry| same_key(&entry.key, key)))
    }

    pub fn path(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn entries(&self) -> &[Entry] {
        if let Kind::Object(entries) = &*self.kind { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Kind::List(items) = &*self.kind { items } else { &[] }
    }

    /// The items of a list, or the values of an object.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.value))
    }

    pub fn is_list(&self) -> bool {
        matches!(*self.kind, Kind::List(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(*self.kind, Kind::Object(_))
    }

    pub fn str(&self) -> Option<&str> {
        if let Kind::Text(text) = &*self.kind { Some(text) } else { None }
    }

    /// A string, number or boolean as text.
    pub fn scalar(&self) -> Option<String> {
        match &*self.kind {
            Kind::Text(text) => Some(text.clone()),
            Kind::Number(number) => Some(number.to_string()),
            Kind::Bool(value) => Some(value.to_string()),
            _ => None,
        }
    }

    /// A number, or a string that holds one.
    pub fn number(&self) -> Option<f64> {
        let number =
            if let Kind::Number(number) = *self.kind { number } else { self.str()?.trim().parse().ok()? };
        (number.abs() <= limits::NUMBER).then_some(number)
    }

    pub fn integer(&self) -> Option<i64> {
        self.number().filter(|number| number.fract() == 0.0).map(|number| number as i64)
    }

    pub fn boolean(&self) -> Option<bool> {
        self.scalar()?.trim().to_lowercase().parse().ok()
    }

    pub fn to_value(&self) -> Value {
        match &*self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Number(value) => number(*value),
            Kind::Text(text) => text.as_str().into(),
            Kind::List(items) => items.iter().map(Self::to_value).collect(),
            Kind::Object(entries) => {
                entries.iter().map(|entry| (entry.key.clone(), entry.value.to_value())).collect()
            }
            Kind::Unknown { expression, .. } => format!("[{expression}]").into(),
        }
    }
}

pub fn same_key(a: &str, b: &str) -> bool {
    let letters = |key| str::bytes(key).filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase());
    letters(a).eq(letters(b))
}

/// A whole number is written without a decimal point.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() <= limits::NUMBER { (value as i64).into() } else { value.into() }
}

/// The object without its null members, which is how writers leave a key out.
pub fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// By way of a `Value`, so that each type's reader is compiled once. Each further way adds to the site's size.
pub fn typed<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str::<Value>(text).and_then(serde_json::from_value).map_err(|error| error.to_string())
}

pub fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

/// Exactly one document.
pub fn parse(text: &str, file: usize) -> Result<Node, SyntaxError> {
    let mut documents = parse_all(text, file)?;
    match documents.get(1).and_then(Node::written) {
        Some(second) => Err(SyntaxError::at(text, second.range.start, "a second JSON document starts here")),
        None => Ok(documents.remove(0)),
    }
}

/// One document, or several in a row, as when replies are pasted one after another.
pub fn parse_all(text: &str, file: usize) -> Result<Vec<Node>, SyntaxError> {
    let options = jsonc_parser::ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_hexadecimal_numbers: false,
        allow_non_finite_numbers: false,
        ..Default::default()
    };
    let mut documents = Vec::new();
    let (mut start, mut end) = (text.len() - text.trim_start_matches('\u{feff}').len(), text.len());
    loop {
        match jsonc_parser::parse_to_ast(&text[start..end], &Default::default(), &options) {
            Ok(parsed) => {
                let value =
                    parsed.value.ok_or_else(|| SyntaxError::at(text, end, "there is no JSON here"))?;
                documents.push(Converter { text, file, start }.node(&value, 0)?);
                if end == text.len() {
                    return Ok(documents);
                }
                (start, end) = (end, text.len());
            }
            Err(error) => match error.kind() {
                ParseErrorKind::MultipleRootJsonValues if start + error.range().start < end => {
                    end = start + error.range().start;
                }
                ParseErrorKind::NestingDepthExceeded => {
                    return Err(too_deep(text, start + error.range().start));
                }
                cause => return Err(SyntaxError::at(text, start + error.range().start, cause)),
            },
        }
    }
}

pub(super) fn too_deep(text: &str, offset: usize) -> SyntaxError {
    SyntaxError::at(
        text,
        offset,
        format!("values are nested deeper than the limit of {} levels", limits::NESTING),
    )
}

/// Turns the parser's values into nodes. The document begins at `start`.
struct Converter<'a> {
    text: &'a str,
    file: usize,
    start: usize,
}

impl Converter<'_> {
    fn node(&self, value: &ast::Value, depth: usize) -> Result<Node, SyntaxError> {
        let range = self.start + value.start()..self.start + value.end();
        let kind = match value {
            ast::Value::Array(_) | ast::Value::Object(_) if depth >= limits::NESTING => {
                return Err(too_deep(self.text, range.start));
            }
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::BooleanLit(literal) => Kind::Bool(literal.value),
            ast::Value::NumberLit(literal) => Kind::Number(literal.value.parse().unwrap_or(f64::INFINITY)),
            ast::Value::StringLit(literal) => Kind::Text(literal.value.to_string()),
            ast::Value::Array(list) => Kind::List(
                list.elements.iter().map(|item| self.node(item, depth + 1)).collect::<Result<_, _>>()?,
            ),
            ast::Value::Object(object) => {
                let entries = object.properties.iter().map(|property| {
                    let (key, key_start) = (property.name.as_str().to_owned(), self.start + property.start());
                    Ok(Entry { key, key_start, value: self.node(&property.value, depth + 1)? })
                });
                Kind::Object(entries.collect::<Result<_, SyntaxError>>()?)
            }
        };
        Ok(Node { literal: Some(Location { file: self.file, range }), ..Node::new(kind) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_read_as_they_are_kept() {
        let node =
            parse("\u{feff}{ // why\n \"Time_Grain\": 1, \"a\": 1, \"A\": \"2\", \"b\": null, }", 0).unwrap();
        assert_eq!(node.get("timeGrain").unwrap().integer(), Some(1));
        assert_eq!(node.get("a").unwrap().integer(), Some(2));
        assert!(node.get("b").is_none());
    }

    #[test]
    fn an_error_names_its_line_and_column() {
        let error = parse("{\n  \"a\": 1\n  \"b\": 2\n}", 0).unwrap_err().to_string();
        assert!(error.starts_with("Line 2, column 9: Expected comma"), "{error}");
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| parse(&("[".repeat(depth) + &"]".repeat(depth)), 0);
        assert!(nested(128).is_ok());
        for depth in [129, 100_000] {
            assert!(nested(depth).unwrap_err().to_string().contains("128 levels"));
        }
    }

    #[test]
    fn documents_may_follow_each_other() {
        assert_eq!(parse_all("{\"a\":1}\n{\"b\":2} [3]", 0).unwrap().len(), 3);
    }
}
