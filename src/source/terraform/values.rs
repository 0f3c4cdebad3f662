//! Terraform's values: how they compare, convert and combine.

use hcl_edit::expr::BinaryOperator;

use crate::finding::unresolved::Cause;
use crate::source::json::{Kind, Node};
use crate::source::symbol::{self, invalid, worst_cause};

pub fn boolean(value: bool) -> Node {
    Node::new(Kind::Bool(value))
}

pub fn number(value: f64) -> Node {
    Node::new(Kind::Number(value))
}

pub fn null() -> Node {
    Node::new(Kind::Null)
}

/// As it would stand in the name of an unknown value.
pub fn code(value: &Node) -> String {
    match &*value.kind {
        Kind::Unknown { expression, .. } => symbol::readable(expression).replace(['‹', '›'], ""),
        _ => symbol::readable(&value.to_value().to_string()),
    }
}

/// The unknown result of an operation on these values, if one of them is unknown.
pub fn unknown_by(values: &[Node], deep: bool, name: impl FnOnce() -> String) -> Option<Node> {
    Some(symbol::unknown(&name(), worst_cause(values, deep)?)).map(|result| result.made_from(values))
}

/// Whether it is unknown, and yet certain to be neither null nor empty.
pub fn is_filled(value: &Node) -> bool {
    value.cause().is_some() && value.lineage.as_ref().is_some_and(|lineage| lineage.is_filled)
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
                return invalid(&code(part), "only a string, a number or a boolean can stand in a string");
            }
        }
    }
    let Some(cause) = worst_cause(parts, false) else { return Node::text(text).made_from(parts) };
    let has_content = parts.iter().any(|part| is_filled(part) || (part.cause().is_none() && !is_blank(part)));
    Node::new(Kind::Unknown { expression: text, cause })
        .made_from(parts)
        .with(|lineage| lineage.is_filled = has_content)
}

/// Keys have no order, and `"1"` is not `1`.
pub fn same(left: &Node, right: &Node) -> bool {
    left.to_value() == right.to_value()
}

/// Without repeats, and in the order in which Terraform goes through it.
pub fn set(mut items: Vec<Node>) -> Vec<Node> {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(item.to_value().to_string()));
    if items.iter().all(|item| item.str().is_some()) {
        items.sort_by(|left, right| left.str().cmp(&right.str()));
    } else if items.iter().all(|item| matches!(*item.kind, Kind::Number(_))) {
        items.sort_by(|left, right| left.number().unwrap_or(0.0).total_cmp(&right.number().unwrap_or(0.0)));
    }
    items
}

/// Each key and value of a collection in Terraform's order, with its place among the children.
pub fn pairs(collection: &Node) -> Option<Vec<(usize, Node, Node)>> {
    if collection.is_list() {
        let key =
            |index: usize, item: &Node| if collection.is_set() { item.clone() } else { number(index as f64) };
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
    found.cloned().unwrap_or_else(|| invalid(&code(key), "there is no such attribute or index"))
}

pub fn operate(operator: BinaryOperator, left: &Node, right: &Node) -> Node {
    use BinaryOperator::*;
    let operands = [left.clone(), right.clone()];
    let name = || format!("{} {} {}", code(left), operator.as_str(), code(right));
    let has = |wanted: bool| operands.iter().any(|operand| operand.boolean() == Some(wanted));
    let is_unlike = |one: &Node, other: &Node| {
        (is_filled(one) && is_blank(other)) || (one.is_null() && other.children().next().is_some())
    };
    let result = match operator {
        And if has(false) => Some(boolean(false)),
        Or if has(true) => Some(boolean(true)),
        Eq | NotEq if is_unlike(left, right) || is_unlike(right, left) => Some(boolean(operator == NotEq)),
        _ if worst_cause(&operands, true).is_some() => {
            return unknown_by(&operands, true, name).unwrap_or_else(null);
        }
        Eq | NotEq => Some(boolean(same(left, right) == (operator == Eq))),
        And | Or => left.boolean().and(right.boolean()).map(boolean),
        _ => left.number().zip(right.number()).and_then(|(left, right)| calculate(operator, left, right)),
    };
    result.map_or_else(|| invalid(&name(), "it has no result"), |result| result.made_from(&operands))
}

fn calculate(operator: BinaryOperator, left: f64, right: f64) -> Option<Node> {
    use BinaryOperator::*;
    let result = match operator {
        Less => return Some(boolean(left < right)),
        LessEq => return Some(boolean(left <= right)),
        Greater => return Some(boolean(left > right)),
        GreaterEq => return Some(boolean(left >= right)),
        Plus => left + right,
        Minus => left - right,
        Mul => left * right,
        Div => left / right,
        Mod => left % right,
        And | Or | Eq | NotEq => return None,
    };
    // Terraform computes with 512 bits, so 0.7 × 100 is 70 there.
    format!("{result:.14e}").parse().ok().filter(|result: &f64| result.is_finite()).map(number)
}

/// For a collection that a loop cannot go through.
pub fn not_iterable(collection: &Node) -> Node {
    match collection.cause() {
        Some(Cause::Invalid { .. }) => Node { via: Vec::new(), ..collection.clone() },
        Some(cause) => symbol::unknown(&format!("for each of {}", code(collection)), cause.clone()),
        None => invalid(&code(collection), "a loop needs a list, a set or a map"),
    }
}
