//! The template functions that need nothing but their arguments.

use super::expression::quote;
use crate::azure::symbolic::{self, GROUP, SUBSCRIPTION};
use crate::finding::unresolved::Cause;
use crate::message::Flaw;
use crate::source::Budget;
use crate::source::json::{self, Entry, Kind, Node};
use crate::source::symbol::{invalid, worst_cause};

/// Bounds the functions whose result can be far larger than their arguments.
const LONGEST: usize = 1024 * 1024;

pub fn text(text: &str) -> Node {
    Node::new(Kind::Text(text.to_owned()))
}

pub fn index(index: usize) -> Node {
    Node::new(Kind::Number(index as f64))
}

/// For a value that is not the list, object or boolean that `what` needs.
pub fn unusable(what: &str, value: &Node) -> Node {
    match value.cause() {
        Some(_) => call(what, std::slice::from_ref(value)),
        None => invalid(&format!("{what}({})", value.to_value()), Flaw::Arguments),
    }
}

/// A call that is paid for, and whose result knows what it was made from.
pub fn apply(budget: &Budget, name: &str, values: &[Node]) -> Node {
    let result = call(name, values);
    budget.spend_on(values.iter().chain([&result]));
    // A value that was only passed on is still written where it was.
    if result.written().is_some() || result.children().next().is_some() {
        result
    } else {
        result.made_from(values)
    }
}

fn unknown(code: &str, cause: Cause) -> Node {
    Node::new(Kind::Unknown { expression: symbolic::mark(code), cause })
}

/// A value as text, with symbolic parts for what is unknown.
pub fn symbolic(value: &Node) -> Option<String> {
    match &*value.kind {
        Kind::Unknown { cause: Cause::Invalid { .. }, .. } => None,
        Kind::Unknown { expression, .. } => Some(expression.clone()),
        Kind::Bool(value) => Some(if *value { "True" } else { "False" }.to_owned()),
        _ => value.scalar(),
    }
}

fn code(value: &Node) -> String {
    match &*value.kind {
        Kind::Unknown { expression, .. } => symbolic::to_expression(expression, str::to_owned),
        Kind::Text(text) => quote(text),
        Kind::Number(number) => number.to_string(),
        Kind::Bool(value) => format!("{value}()"),
        _ => format!("json({})", quote(&value.to_value().to_string())),
    }
}

pub fn access(value: &Node, key: &Node) -> Node {
    if let Some(cause) = worst_cause(&[value.clone(), key.clone()], false) {
        let plain = key.str().filter(|key| key.chars().all(char::is_alphanumeric));
        let code = format!(
            "{}{}",
            code(value),
            plain.map_or_else(|| format!("[{}]", code(key)), |key| format!(".{key}"))
        );
        return match code.to_lowercase().as_str() {
            "subscription().subscriptionid" => joined(SUBSCRIPTION.to_owned(), &[]),
            "subscription().id" => joined(format!("/subscriptions/{SUBSCRIPTION}"), &[]),
            "resourcegroup().name" => joined(GROUP.to_owned(), &[]),
            "resourcegroup().id" => {
                joined(format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/{GROUP}"), &[])
            }
            "resourcegroup().location" => joined(symbolic::LOCATION.to_owned(), &[]),
            _ => unknown(&code, cause),
        };
    }
    member(value, key).unwrap_or_else(|| invalid(&code(key), Flaw::NoMember))
}

fn member(value: &Node, key: &Node) -> Option<Node> {
    match &*key.kind {
        Kind::Text(key) => value.entry(key).map(|entry| entry.value.clone()),
        _ => value.items().get(usize::try_from(key.integer()?).ok()?).cloned(),
    }
}

/// Text built from `values`, which is unknown in part if one of them is.
fn joined(built: String, values: &[Node]) -> Node {
    if !symbolic::is_symbolic(&built) {
        return text(&built);
    }
    let cause = worst_cause(values, false)
        .unwrap_or_else(|| Cause::Deployment { expression: symbolic::readable(&built) });
    Node::new(Kind::Unknown { expression: built, cause })
}

pub fn call(name: &str, values: &[Node]) -> Node {
    let lower = name.to_lowercase();
    if let Some(value) = despite_unknowns(&lower, values) {
        return value;
    }
    let code = || format!("{name}({})", values.iter().map(code).collect::<Vec<_>>().join(", "));
    let looks_inside =
        ["equals", "contains", "string", "intersection", "min", "max", "join", "indexof", "lastindexof"]
            .contains(&lower.as_str());
    if let Some(cause) = worst_cause(values, looks_inside) {
        return unknown(&code(), cause);
    }
    let known = [on_text, on_collections, on_numbers].iter().find_map(|family| family(&lower, values));
    known.unwrap_or_else(|| {
        unknown(&code(), Cause::Deployment { expression: code().chars().take(200).collect() })
    })
}

/// Functions that can make use of values that are unknown.
fn despite_unknowns(name: &str, values: &[Node]) -> Option<Node> {
    let texts = || values.iter().map(symbolic).collect::<Option<Vec<String>>>();
    let has =
        |wanted: bool| values.iter().any(|value| matches!(*value.kind, Kind::Bool(holds) if holds == wanted));
    let is_unlike =
        |one: &Node, other: &Node| one.is_filled() && (other.is_null() || other.str() == Some(""));
    Some(match (name, values) {
        ("concat", [_, ..]) => joined(texts()?.concat(), values),
        ("format", [pattern, ..]) => {
            let integers = values.iter().map(|value| value.integer().filter(|_| value.str().is_none()));
            let arguments: Vec<_> = texts()?.into_iter().zip(integers).skip(1).collect();
            joined(format(pattern.str()?, &arguments)?, values)
        }
        ("resourceid", _) => joined(resource_id(&texts()?)?, values),
        ("extensionresourceid", [_, _, ..]) => joined(
            texts().and_then(|parts| Some(format!("{}{}", parts[0], providers_path(&parts[1..])?)))?,
            values,
        ),
        ("string", [value]) if matches!(*value.kind, Kind::Unknown { .. }) => value.clone(),
        ("empty", [value]) if value.is_filled() => Node::new(Kind::Bool(false)),
        ("equals", [one, other]) if is_unlike(one, other) || is_unlike(other, one) => {
            Node::new(Kind::Bool(false))
        }
        ("createarray", _) => Node::new(Kind::List(values.to_vec())),
        ("createobject", _) => {
            let entry = |pair: &[Node]| {
                Some(Entry { key: pair[0].str()?.to_owned(), key_start: 0, value: pair.get(1)?.clone() })
            };
            Node::new(Kind::Object(values.chunks(2).map(entry).collect::<Option<_>>()?))
        }
        ("coalesce", _) => {
            values.iter().find(|value| !matches!(*value.kind, Kind::Null)).or(values.last())?.clone()
        }
        ("and", _) if has(false) => Node::new(Kind::Bool(false)),
        ("or", _) if has(true) => Node::new(Kind::Bool(true)),
        _ => return None,
    })
}

fn format(pattern: &str, arguments: &[(String, Option<i64>)]) -> Option<String> {
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(brace) = rest.find(['{', '}']).filter(|_| out.len() < LONGEST) {
        out.push_str(&rest[..brace]);
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            out.push_str(&rest[..1]);
            rest = &rest[2..];
        } else {
            let (placeholder, after) = rest.strip_prefix('{')?.split_once('}')?;
            out.push_str(&super::number_format::fill(placeholder, arguments)?);
            rest = after;
        }
    }
    (out.len() < LONGEST).then(|| out + rest)
}

/// The arguments are an optional subscription, an optional group, the type and the names.
fn resource_id(arguments: &[String]) -> Option<String> {
    let is_type = |text: &String| text.contains('/') && !text.starts_with('⟦');
    let (scope, path) = arguments.split_at(arguments.iter().position(is_type)?);
    let (subscription, group) = match scope {
        [] => (SUBSCRIPTION, GROUP),
        [group] => (SUBSCRIPTION, group.as_str()),
        [subscription, group] => (subscription.as_str(), group.as_str()),
        _ => return None,
    };
    Some(format!("/subscriptions/{subscription}/resourceGroups/{group}{}", providers_path(path)?))
}

fn providers_path(type_and_names: &[String]) -> Option<String> {
    let (resource_type, names) = type_and_names.split_first()?;
    let mut types = resource_type.split('/').filter(|part| !part.is_empty());
    let provider = types.next()?;
    Some(
        types
            .zip(names)
            .fold(format!("/providers/{provider}"), |path, (kind, name)| format!("{path}/{kind}/{name}")),
    )
}

fn number(value: impl TryInto<i64>) -> Option<Node> {
    Some(Node::new(Kind::Number(value.try_into().ok()? as f64)))
}

fn boolean(value: bool) -> Option<Node> {
    Some(Node::new(Kind::Bool(value)))
}

fn list(items: impl IntoIterator<Item = Node>) -> Option<Node> {
    Some(Node::new(Kind::List(items.into_iter().collect())))
}

/// A converted value is still spelt out where the original is, so an edit can go there.
fn converted(original: &Node, kind: Kind) -> Option<Node> {
    Some(Node { kind: kind.into(), ..original.clone() })
}

fn on_text(name: &str, values: &[Node]) -> Option<Node> {
    let (first, rest) = values.split_first()?;
    match (name, &*first.kind) {
        ("string", Kind::List(_) | Kind::Object(_)) => return Some(text(&first.to_value().to_string())),
        ("string", _) => return converted(first, Kind::Text(symbolic(first)?)),
        _ => {}
    }
    let whole = if name == "padleft" { first.scalar()? } else { first.str()?.to_owned() };
    let letters = || whole.chars();
    let size = |index: usize| Some(rest.get(index)?.integer()?.clamp(0, LONGEST as i64) as usize);
    let other = rest.first().and_then(Node::str);
    let position = |found: Option<usize>| {
        found.map_or(number(-1), |at| number(whole.to_lowercase()[..at].chars().count()))
    };
    let built: String = match name {
        "tolower" => whole.to_lowercase(),
        "toupper" => whole.to_uppercase(),
        "trim" => whole.trim().to_owned(),
        "take" => letters().take(size(0)?).collect(),
        "skip" => letters().skip(size(0)?).collect(),
        "first" => letters().take(1).collect(),
        "last" => letters().last().into_iter().collect(),
        "substring" => letters().skip(size(0)?).take(size(1).unwrap_or(usize::MAX)).collect(),
        "padleft" => {
            let fill = rest.get(1).and_then(Node::str).and_then(|fill| fill.chars().next()).unwrap_or(' ');
            std::iter::repeat_n(fill, size(0)?.saturating_sub(letters().count())).chain(letters()).collect()
        }
        "replace" => {
            let (old, new) = (other.filter(|old| !old.is_empty())?, rest.get(1)?.str()?);
            (whole.matches(old).count().saturating_mul(new.len()) < LONGEST)
                .then(|| whole.replace(old, new))?
        }
        "length" => return number(letters().count()),
        "empty" => return boolean(whole.is_empty()),
        "contains" => return boolean(whole.contains(&rest.first()?.scalar()?)),
        "startswith" => return boolean(whole.to_lowercase().starts_with(&other?.to_lowercase())),
        "endswith" => return boolean(whole.to_lowercase().ends_with(&other?.to_lowercase())),
        "indexof" => return position(whole.to_lowercase().find(&other?.to_lowercase())),
        "lastindexof" => return position(whole.to_lowercase().rfind(&other?.to_lowercase())),
        "split" => {
            let marks: Vec<&str> = other
                .into_iter()
                .chain(rest.first()?.items().iter().filter_map(Node::str))
                .take(20)
                .collect();
            let pieces =
                marks.iter().filter(|mark| !mark.is_empty()).fold(vec![whole.as_str()], |pieces, mark| {
                    pieces.into_iter().flat_map(|piece| piece.split(mark)).collect()
                });
            return list(pieces.into_iter().map(text));
        }
        "json" => {
            return Some(
                json::parse(&whole, usize::MAX)
                    .map_or_else(|_| invalid(&whole, Flaw::Syntax), |parsed| parsed.detached()),
            );
        }
        _ => return None,
    };
    Some(text(&built))
}

fn on_collections(name: &str, values: &[Node]) -> Option<Node> {
    let (first, rest) = values.split_first()?;
    let items = || first.items().iter().cloned();
    let all_items = || values.iter().flat_map(Node::items).cloned();
    let key = |value: &Node| value.to_value().to_string();
    let size = || Some(rest.first()?.integer()?.max(0) as usize);
    let null = || Node::new(Kind::Null);
    match name {
        "array" if first.is_list() => Some(first.clone()),
        "array" => list([first.clone()]),
        "equals" => boolean(first.to_value() == rest.first()?.to_value()),
        "empty" => boolean(first.children().next().is_none() && first.scalar().is_none()),
        "tryget" => {
            Some(rest.iter().try_fold(first.clone(), |value, key| member(&value, key)).unwrap_or_else(null))
        }
        _ if !first.is_list() && !first.is_object() => None,
        "length" => number(first.children().count()),
        "contains" if first.is_object() => boolean(first.entry(rest.first()?.str()?).is_some()),
        "union" | "shallowmerge" if first.is_object() || name == "shallowmerge" => {
            let objects = if first.is_object() { values } else { first.items() };
            objects.iter().cloned().reduce(|earlier, later| merged(&earlier, &later, name == "union"))
        }
        "objectkeys" | "items" => {
            let mut entries = first.entries().to_vec();
            entries.sort_by_key(|entry| entry.key.to_lowercase());
            let pair = |entry: Entry| {
                call("createObject", &[text("key"), text(&entry.key), text("value"), entry.value])
            };
            list(
                entries.into_iter().map(|entry| if name == "items" { pair(entry) } else { text(&entry.key) }),
            )
        }
        "intersection" if first.is_object() => {
            let is_shared = |entry: &&Entry| {
                rest.iter().all(|other| {
                    other.entry(&entry.key).is_some_and(|same| key(&same.value) == key(&entry.value))
                })
            };
            Some(Node::new(Kind::Object(first.entries().iter().filter(is_shared).cloned().collect())))
        }
        _ if first.is_object() => None,
        "concat" => list(all_items()),
        "contains" => {
            rest.first().map(key).and_then(|wanted| boolean(items().any(|item| key(&item) == wanted)))
        }
        "indexof" => rest
            .first()
            .map(key)
            .and_then(|wanted| items().position(|item| key(&item) == wanted).map_or(number(-1), number)),
        "lastindexof" => {
            let wanted = key(rest.first()?);
            items().rposition(|item| key(&item) == wanted).map_or(number(-1), number)
        }
        "first" => Some(items().next().unwrap_or_else(null)),
        "last" => Some(items().next_back().unwrap_or_else(null)),
        "take" => list(items().take(size()?)),
        "skip" => list(items().skip(size()?)),
        "flatten" => worst_cause(first.items(), false).map_or_else(
            || list(first.items().iter().flat_map(Node::items).cloned()),
            |cause| Some(unknown("flatten()", cause)),
        ),
        "join" => {
            let glue = rest
                .first()?
                .str()
                .filter(|glue| glue.len().saturating_mul(first.items().len()) < LONGEST)?;
            Some(text(&items().map(|item| symbolic(&item)).collect::<Option<Vec<_>>>()?.join(glue)))
        }
        "union" => {
            let mut seen = std::collections::HashSet::new();
            list(all_items().filter(|item| seen.insert(key(item))))
        }
        "intersection" => {
            let sets: Vec<std::collections::HashSet<String>> =
                rest.iter().map(|list| list.items().iter().map(key).collect()).collect();
            list(items().filter(|item| sets.iter().all(|set| set.contains(&key(item)))))
        }
        _ => None,
    }
}

fn merged(earlier: &Node, later: &Node, deep: bool) -> Node {
    if matches!(*later.kind, Kind::Unknown { .. }) || matches!(*earlier.kind, Kind::Unknown { .. }) {
        return call("union", &[earlier.clone(), later.clone()]);
    }
    let mut entries = earlier.entries().to_vec();
    let positions: std::collections::HashMap<_, _> =
        entries.iter().enumerate().map(|(at, entry)| (entry.key.to_lowercase(), at)).collect();
    for entry in later.entries() {
        match positions.get(&entry.key.to_lowercase()).map(|at| &mut entries[*at].value) {
            Some(old) if deep && old.is_object() && entry.value.is_object() => {
                *old = merged(old, &entry.value, true)
            }
            Some(_) if deep && entry.value.is_null() => {}
            Some(old) => *old = entry.value.clone(),
            None => entries.push(entry.clone()),
        }
    }
    Node::new(Kind::Object(entries))
}

fn on_numbers(name: &str, values: &[Node]) -> Option<Node> {
    let truths = || values.iter().map(Node::boolean).collect::<Option<Vec<bool>>>();
    let integers = || {
        values
            .iter()
            .flat_map(|value| if value.is_list() { value.items() } else { std::slice::from_ref(value) })
            .map(Node::integer)
            .collect::<Option<Vec<i64>>>()
    };
    match (name, values) {
        ("true" | "false", []) => boolean(name == "true"),
        ("null", []) => Some(Node::new(Kind::Null)),
        ("not", [value]) => boolean(!value.boolean()?),
        ("and", _) => boolean(!truths()?.contains(&false)),
        ("or", _) => boolean(truths()?.contains(&true)),
        ("bool", [value]) => {
            converted(value, Kind::Bool(value.boolean().or(value.number().map(|number| number != 0.0))?))
        }
        ("int", [value]) => converted(value, Kind::Number(value.integer()? as f64)),
        ("float", [value]) => converted(value, Kind::Number(value.number()?)),
        ("min", _) => number(integers()?.into_iter().min()?),
        ("max", _) => number(integers()?.into_iter().max()?),
        ("less" | "lessorequals" | "greater" | "greaterorequals", [a, b]) => {
            let order = match a.str().zip(b.str()) {
                // As in a dictionary: by letter, and then with the small letter first.
                Some((a, b)) => a.to_lowercase().cmp(&b.to_lowercase()).then(b.cmp(a)),
                None => a.number()?.total_cmp(&b.number()?),
            };
            boolean(
                (order.is_eq() && name.ends_with("equals"))
                    || (order.is_ne() && order.is_lt() == name.starts_with("less")),
            )
        }
        (_, [a, b]) => {
            let (a, b) = (a.integer()?, b.integer()?);
            let result = match name {
                "add" => a.checked_add(b),
                "sub" => a.checked_sub(b),
                "mul" => a.checked_mul(b),
                "div" => a.checked_div(b),
                "mod" => a.checked_rem(b),
                "range" if (0..=10_000).contains(&b) => return list((a..a + b).filter_map(number)),
                "range" => None,
                _ => return None,
            };
            result.map_or_else(|| Some(invalid(&format!("{name}({a}, {b})"), Flaw::NoResult)), number)
        }
        _ => None,
    }
}
