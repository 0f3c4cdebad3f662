//! Terraform's values: how they compare, convert and combine.

use std::cmp::Ordering;

use hcl_edit::expr::BinaryOperator;

use super::numbers;
use crate::message::Flaw;
use crate::source::json::{Kind, Node};
use crate::source::lineage::Collection;
use crate::source::symbol::{self, code, invalid, worst_cause};

pub fn boolean(value: bool) -> Node {
    Node::new(Kind::Bool(value))
}

pub fn number(value: f64) -> Node {
    Node::new(Kind::Number(value))
}

/// The unknown result of an operation on these values, if one of them is unknown.
pub fn unknown_by(values: &[Node], deep: bool, name: impl FnOnce() -> String) -> Option<Node> {
    Some(symbol::unknown(&name(), worst_cause(values, deep)?)).map(|result| result.made_from(values))
}

pub fn is_blank(value: &Node) -> bool {
    value.is_null() || value.str() == Some("")
}

/// Text from parts, which is unknown in part if one of them is.
pub fn joined(parts: &[Node]) -> Node {
    let mut text = String::new();
    for part in parts {
        match (&*part.kind, part.scalar()) {
            _ if symbol::is_invalid(part) => return Node { via: Vec::new(), ..part.clone() },
            (Kind::Unknown { expression, .. }, _) => text += expression,
            (_, Some(scalar)) => text += &scalar,
            (_, None) => {
                return invalid(&code(part), Flaw::NotText);
            }
        }
    }
    let Some(cause) = worst_cause(parts, false) else { return Node::text(text).made_from(parts) };
    let has_content =
        parts.iter().any(|part| part.is_filled() || (part.cause().is_none() && !is_blank(part)));
    Node::new(Kind::Unknown { expression: text, cause })
        .made_from(parts)
        .with(|lineage| lineage.is_filled = has_content)
}

/// Keys have no order, `"1"` is not `1`, and a list is not the tuple with its items.
pub fn same(left: &Node, right: &Node) -> bool {
    match (&*left.kind, &*right.kind) {
        (Kind::Number(_), Kind::Number(_)) => numbers::order(left, right).is_some_and(Ordering::is_eq),
        (Kind::List(_) | Kind::Object(_), _) if left.collection() != right.collection() => false,
        _ => left.to_value() == right.to_value(),
    }
}

/// Without repeats, and in the order in which Terraform goes through it.
pub fn set(mut items: Vec<Node>) -> Vec<Node> {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(spelt_for_order(item)));
    if items.iter().all(|item| item.str().is_some()) {
        items.sort_by(|left, right| left.str().cmp(&right.str()));
    } else if items.iter().all(|item| matches!(*item.kind, Kind::Number(_))) {
        items.sort_by(|left, right| left.number().unwrap_or(0.0).total_cmp(&right.number().unwrap_or(0.0)));
    } else {
        items.sort_by_cached_key(spelt_for_order);
    }
    items
}

/// Terraform orders other values by a text like this one, byte by byte. So an object with 10 comes before one with 9.
fn spelt_for_order(value: &Node) -> String {
    match &*value.kind {
        Kind::Null => "~".to_owned(),
        Kind::Bool(holds) => if *holds { "T" } else { "F" }.to_owned(),
        Kind::List(_) | Kind::Object(_) => {
            let member = |(_, key, value): (usize, Node, Node)| {
                format!("{:?}:{};", key.str().unwrap_or_default(), spelt_for_order(&value))
            };
            format!("[{}]", pairs(value).into_iter().flatten().map(member).collect::<String>())
        }
        Kind::Number(_) | Kind::Text(_) | Kind::Unknown { .. } => value.to_value().to_string(),
    }
}

/// Each key and value of a collection in Terraform's order, with its place among the children.
pub fn pairs(collection: &Node) -> Option<Vec<(usize, Node, Node)>> {
    if collection.is_list() {
        let key = |index: usize, item: &Node| {
            if collection.collection() == Collection::Set { item.clone() } else { number(index as f64) }
        };
        return Some(
            collection
                .items()
                .iter()
                .enumerate()
                .map(|(index, item)| (index, key(index, item), item.clone()))
                .collect(),
        );
    }
    let mut entries: Vec<_> = collection.entries().iter().enumerate().collect();
    entries.sort_by_key(|(_, entry)| &entry.key);
    let all = entries.into_iter().map(|(index, entry)| (index, Node::text(&entry.key), entry.value.clone()));
    collection.is_object().then(|| all.collect())
}

pub fn member(value: &Node, key: &Node) -> Node {
    let name = || match key.str() {
        Some(key) => format!("{}.{key}", code(value)),
        None => format!("{}[{}]", code(value), code(key)),
    };
    if let Some(unknown) = unknown_by(&[value.clone(), key.clone()], false, name) {
        return unknown;
    }
    let found = match &*value.kind {
        Kind::List(items) => key.integer().and_then(|index| items.get(usize::try_from(index).ok()?)),
        _ => key.scalar().and_then(|key| value.member(&key)),
    };
    found.cloned().unwrap_or_else(|| invalid(&code(key), Flaw::NoMember))
}

pub fn operate(operator: BinaryOperator, left: &Node, right: &Node) -> Node {
    use BinaryOperator::*;
    let operands = [left.clone(), right.clone()];
    let name = || format!("{} {} {}", code(left), operator.as_str(), code(right));
    let has = |wanted: bool| operands.iter().any(|operand| operand.boolean() == Some(wanted));
    let is_unlike = |one: &Node, other: &Node| {
        (one.is_filled() && is_blank(other)) || (one.is_null() && other.children().next().is_some())
    };
    let result = match operator {
        And if has(false) => Some(boolean(false)),
        Or if has(true) => Some(boolean(true)),
        Eq | NotEq if is_unlike(left, right) || is_unlike(right, left) => Some(boolean(operator == NotEq)),
        _ if worst_cause(&operands, true).is_some() => {
            return unknown_by(&operands, true, name).unwrap_or_else(Node::null);
        }
        Eq | NotEq => Some(boolean(same(left, right) == (operator == Eq))),
        And | Or => left.boolean().and(right.boolean()).map(boolean),
        _ => numbers::calculate(operator, left, right),
    };
    result.map_or_else(|| invalid(&name(), Flaw::NoResult), |result| result.made_from(&operands))
}

/// For a collection that a loop cannot go through.
pub fn not_iterable(collection: &Node) -> Node {
    symbol::looped(collection, |_| Node::null())
}
