//! Terraform's functions. One that is not here gives a value that only a deployment knows.

mod collections;
mod text;

use crate::message::Flaw;
use hcl_edit::expr::BinaryOperator;

use super::numbers::{self, exact, from_exact};
use super::types;
use super::values::{is_blank, number, unknown_by};
use crate::source::json::Node;
use crate::source::lineage::Collection;
use crate::source::symbol::{self, code, invalid};

/// Bounds the functions whose result can be far larger than their arguments.
const LONGEST: usize = 1024 * 1024;

/// Why a function gave no value.
enum Failure {
    /// Terraform would refuse the call.
    Refused,
    /// The function, or this use of it, is not worked out here.
    Unsupported,
}

type Answer = Result<Node, Failure>;

/// For what a function cannot do without.
fn given<T>(value: Option<T>) -> Result<T, Failure> {
    value.ok_or(Failure::Refused)
}

/// Those that only move the items of a collection about, which may therefore be unknown.
const SHALLOW: [&str; 15] = [
    "coalescelist",
    "concat",
    "element",
    "keys",
    "length",
    "lookup",
    "merge",
    "one",
    "reverse",
    "slice",
    "tolist",
    "tomap",
    "toset",
    "values",
    "zipmap",
];

/// Those whose result is a list, and not a tuple.
const LISTS: [&str; 8] =
    ["chunklist", "compact", "distinct", "formatlist", "range", "regexall", "sort", "split"];
/// Those whose result is a list or a map if their arguments are.
const FOLLOWERS: [&str; 6] = ["concat", "keys", "merge", "reverse", "slice", "values"];

pub fn call(name: &str, arguments: &[Node]) -> Node {
    let call = || format!("{name}({})", arguments.iter().map(code).collect::<Vec<_>>().join(", "));
    let answer = match despite_unknowns(name, arguments) {
        Some(value) => Ok(value),
        None => match unknown_by(arguments, !SHALLOW.contains(&name), call) {
            Some(unknown) => return unknown,
            None => known(name, arguments),
        },
    };
    let is_typed = |value: &Node| value.collection() != Collection::Literal;
    let gives_list = LISTS.contains(&name)
        || (FOLLOWERS.contains(&name)
            && arguments.iter().filter(|value| value.scalar().is_none()).all(is_typed));
    let result = match answer {
        Ok(pieces) if name == "split" => {
            Node::list(pieces.items().iter().map(|piece| piece.clone().made_from(arguments)))
        }
        // A value that was only passed on is still written where it was.
        Ok(value) if value.written().is_some() || value.children().next().is_some() => value,
        Ok(value) => value.made_from(arguments),
        Err(Failure::Refused) => invalid(&call(), Flaw::Arguments),
        Err(Failure::Unsupported) => symbol::deployed(&call()).made_from(arguments),
    };
    if gives_list && result.cause().is_none() { result.into_collection(Collection::Typed) } else { result }
}

fn known(name: &str, arguments: &[Node]) -> Answer {
    for family in [on_numbers, collections::call, text::call] {
        match family(name, arguments) {
            Err(Failure::Unsupported) => {}
            answer => return answer,
        }
    }
    Err(Failure::Unsupported)
}

fn despite_unknowns(name: &str, arguments: &[Node]) -> Option<Node> {
    let is_decided = |value: &Node| value.cause().is_none() || value.is_filled();
    match (name, arguments) {
        ("nonsensitive", [value]) => Some(value.clone()),
        ("tostring", [value]) if value.cause().is_some() => Some(value.clone()),
        ("coalesce", _) => {
            arguments.iter().find(|value| !is_blank(value)).filter(|value| is_decided(value)).cloned()
        }
        ("lookup", [map, key, _]) => map.member(&key.scalar()?).cloned(),
        ("compact", [list]) if list.is_list() && list.items().iter().all(is_decided) => {
            Some(Node::list(list.items().iter().filter(|item| !is_blank(item)).cloned()))
        }
        ("flatten", [list]) if list.is_list() => {
            Some(Node::list(collections::flattened(list))).filter(|flat| flat.items().iter().all(is_decided))
        }
        ("join", [glue, list]) => text::join(glue, list),
        ("format", [pattern, rest @ ..]) => text::format(pattern.str()?, rest).ok(),
        _ => None,
    }
}

fn on_numbers(name: &str, arguments: &[Node]) -> Answer {
    let at = |index: usize| given(arguments.get(index).and_then(Node::number));
    let all = |values: &[Node]| given(values.iter().map(Node::number).collect::<Option<Vec<f64>>>());
    let first = || given(arguments.first());
    Ok(number(match name {
        "tostring" | "tonumber" | "tobool" => return given(types::single(first()?, &name[2..])),
        "abs" => at(0)?.abs(),
        "ceil" => return Ok(from_exact(given(exact(first()?))?.ceil())),
        "floor" => return Ok(from_exact(given(exact(first()?))?.floor())),
        "signum" => f64::from(at(0)?.total_cmp(&0.0) as i8),
        "pow" => at(0)?.powi(given(
            i32::try_from(given(arguments.get(1).and_then(Node::integer)).or(Err(Failure::Unsupported))?)
                .ok(),
        )?),
        "sum" => {
            let (start, rest) = given(first()?.items().split_first())?;
            let add = |sum: Node, next: &Node| numbers::calculate(BinaryOperator::Plus, &sum, next);
            return given(rest.iter().try_fold(start.clone(), add));
        }
        "min" | "max" => {
            let numbers = all(arguments)?.into_iter().zip(arguments);
            let order = |(left, _): &(f64, _), (right, _): &(f64, _)| left.total_cmp(right);
            let (_, chosen) =
                given(if name == "min" { numbers.min_by(order) } else { numbers.max_by(order) })?;
            return given(types::single(chosen, "number")).map(|chosen| chosen.made_from(arguments));
        }
        "parseint" => {
            let base = given(Some(at(1)? as u32).filter(|base| (2..=36).contains(base)))?;
            given(i64::from_str_radix(given(first()?.str())?, base).ok())? as f64
        }
        "range" => {
            let (start, end) = if arguments.len() == 1 { (0.0, at(0)?) } else { (at(0)?, at(1)?) };
            let step = at(2).unwrap_or(if end < start { -1.0 } else { 1.0 });
            // Terraform stops at 1,024.
            let count =
                given(Some(((end - start) / step).ceil()).filter(|count| (0.0..=1024.0).contains(count)))?;
            return Ok(Node::list((0..count as u32).map(|index| number(start + step * f64::from(index)))));
        }
        _ => return Err(Failure::Unsupported),
    }))
}
