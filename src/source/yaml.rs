//! YAML, as the values that `yamldecode` and `loadYamlContent` give, with the position of each.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::json::{Entry, Kind, Location, Node, too_deep};
use crate::limits;
use crate::message::SyntaxError;

/// The languages read a few plain words differently.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `yes`, `no`, `on` and `off` are booleans.
    Terraform,
    Bicep,
    /// A tag such as `!Ref` stands for a call of that function.
    Ros,
}

/// A list or a map whose end has not come yet.
struct Open {
    is_map: bool,
    anchor: usize,
    function: Option<String>,
    start: usize,
    /// In a map, keys and values in turn.
    children: Vec<Node>,
}

/// One document.
pub fn parse(text: &str, file: usize, dialect: Dialect) -> Result<Node, SyntaxError> {
    let body = text.trim_start_matches('\u{feff}');
    // The parser counts characters, and a location counts bytes.
    let offsets: Vec<usize> =
        body.char_indices().map(|(offset, _)| offset + text.len() - body.len()).collect();
    let offset = |index: usize| offsets.get(index).copied().unwrap_or(text.len());
    let (mut open, mut anchors, mut document) = (Vec::<Open>::new(), HashMap::new(), None);
    for next in Parser::new_from_str(body) {
        let (event, span) =
            next.map_err(|error| SyntaxError::at(text, offset(error.marker().index()), error.info()))?;
        let (start, end) = (offset(span.start.index()), offset(span.end.index()));
        let function = match &event {
            Event::SequenceStart(_, Some(tag))
            | Event::MappingStart(_, Some(tag))
            | Event::Scalar(_, _, _, Some(tag)) => {
                Some(tag.suffix.clone()).filter(|_| dialect == Dialect::Ros && tag.handle == "!")
            }
            _ => None,
        };
        let (node, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() >= limits::NESTING {
                    return Err(too_deep(text, start));
                }
                let is_map = matches!(event, Event::MappingStart(..));
                open.push(Open { is_map, anchor, function, start, children: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(closed) = open.pop() else { continue };
                let at = Location { file, range: closed.start..end.max(closed.start) };
                let kind = if closed.is_map { map_of(&closed.children) } else { Kind::List(closed.children) };
                (called(closed.function, Node { literal: Some(at), ..Node::new(kind) }), closed.anchor)
            }
            Event::Scalar(word, style, anchor, tag) => {
                let is_text = style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                let kind = if is_text { Kind::Text(word.into_owned()) } else { plain(&word, dialect) };
                (
                    called(
                        function,
                        Node { literal: Some(Location { file, range: start..end }), ..Node::new(kind) },
                    ),
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let named = anchors.get(&anchor).cloned();
                (named.ok_or_else(|| SyntaxError::at(text, start, "an alias refers to itself"))?, 0)
            }
            _ => continue,
        };
        // Aliases can make a small file stand for a huge value.
        if node.weight > limits::POLICY_BYTES || node.depth > limits::NESTING {
            return Err(SyntaxError::at(text, start, "its aliases make a value larger than the limit"));
        }
        anchors.insert(anchor, node.clone());
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if document.is_some() => {
                return Err(SyntaxError::at(text, start, "a second document ends here"));
            }
            None => document = Some(node),
        }
    }
    Ok(document.unwrap_or_else(Node::null))
}

fn called(function: Option<String>, argument: Node) -> Node {
    let Some(name) = function else { return argument };
    let key = if ["Ref", "Condition"].contains(&name.as_str()) { name } else { format!("Fn::{name}") };
    Node { literal: argument.literal.clone(), ..Node::object([(key, argument)]) }
}

/// A later key wins, also over what a `<<` merges in.
fn map_of(children: &[Node]) -> Kind {
    let (mut entries, mut places) = (Vec::<Entry>::new(), HashMap::new());
    for pair in children.chunks_exact(2) {
        let (key, value) = (&pair[0], &pair[1]);
        let key_start = key.literal.as_ref().map_or(0, |at| at.range.start);
        let new = if key.str() == Some("<<") {
            let merged = value.items().iter().rev().chain([value]);
            merged.flat_map(|map| map.entries().to_vec()).collect()
        } else {
            vec![Entry { key: key.scalar().unwrap_or_default(), key_start, value: value.clone() }]
        };
        for entry in new {
            match places.get(&entry.key) {
                Some(place) => entries[*place] = entry,
                None => {
                    places.insert(entry.key.clone(), entries.len());
                    entries.push(entry);
                }
            }
        }
    }
    Kind::Object(entries)
}

fn plain(word: &str, dialect: Dialect) -> Kind {
    let is_terraform = dialect == Dialect::Terraform;
    match word {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" if is_terraform => Kind::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" if is_terraform => Kind::Bool(false),
        _ => match word.parse::<f64>() {
            Ok(number) if number.is_finite() => Kind::Number(number),
            _ => Kind::Text(word.to_owned()),
        },
    }
}
