//! The functions on lists, sets and maps.

use std::collections::{BTreeMap, HashSet};

use super::{Answer, Failure, LONGEST, given};
use crate::source::json::{Kind, Node};
use crate::source::lineage::Collection;
use crate::source::terraform::values::{self, boolean, number, same};

pub fn flattened(list: &Node) -> Vec<Node> {
    list.items()
        .iter()
        .flat_map(|item| if item.is_list() { flattened(item) } else { vec![item.clone()] })
        .collect()
}

fn as_set(items: impl IntoIterator<Item = Node>) -> Node {
    Node::list(values::set(items.into_iter().collect())).into_collection(Collection::Set)
}

pub fn call(name: &str, arguments: &[Node]) -> Answer {
    let at = |index: usize| given(arguments.get(index));
    let list = |index: usize| given(arguments.get(index).filter(|list| list.is_list()).map(Node::items));
    let lists = || (0..arguments.len()).map(list).collect::<Result<Vec<_>, _>>();
    let map = || given(arguments.first().filter(|map| map.is_object()));
    let size =
        |index: usize| given(arguments.get(index).and_then(|size| usize::try_from(size.integer()?).ok()));
    let key = |value: &Node| value.to_value().to_string();
    let keys = |items: &[Node]| items.iter().map(key).collect::<HashSet<String>>();
    Ok(match name {
        "length" => match &*at(0)?.kind {
            Kind::Text(text) => number(text.chars().count() as f64),
            Kind::List(_) | Kind::Object(_) => number(at(0)?.children().count() as f64),
            _ => return Err(Failure::Refused),
        },
        "tolist" | "toset" | "tomap" if at(0)?.is_null() => Node::null(),
        "tolist" => at(0)?.holding(Kind::List(list(0)?.to_vec())).into_collection(Collection::Typed),
        "toset" => {
            at(0)?.holding(Kind::List(values::set(list(0)?.to_vec()))).into_collection(Collection::Set)
        }
        "tomap" => map()?.clone().into_collection(Collection::Typed),
        "concat" => Node::list(lists()?.concat()),
        "coalescelist" => given(arguments.iter().find(|list| !list.items().is_empty()))?.clone(),
        "coalesce" | "compact" | "flatten" => return Err(Failure::Refused),
        "contains" => {
            boolean(list(0)?.iter().any(|item| arguments.get(1).is_some_and(|wanted| same(item, wanted))))
        }
        "index" => number(given(
            list(0)?.iter().position(|item| arguments.get(1).is_some_and(|wanted| same(item, wanted))),
        )? as f64),
        "element" => list(0)?
            [given(given(at(1)?.integer())?.checked_rem_euclid(list(0)?.len() as i64))? as usize]
            .clone(),
        "one" => given(Some(list(0)?).filter(|items| items.len() <= 1))?
            .first()
            .cloned()
            .unwrap_or_else(Node::null),
        "reverse" => Node::list(list(0)?.iter().rev().cloned()),
        "slice" => Node::list(given(list(0)?.get(size(1)?..size(2)?))?.to_vec()),
        "chunklist" => Node::list(
            list(0)?
                .chunks(given(Some(size(1)?).filter(|size| *size > 0))?)
                .map(|chunk| Node::list(chunk.to_vec())),
        ),
        "distinct" => {
            let mut seen = HashSet::new();
            Node::list(list(0)?.iter().filter(|item| seen.insert(key(item))).cloned())
        }
        "sort" => {
            let mut texts = given(list(0)?.iter().map(Node::scalar).collect::<Option<Vec<String>>>())?;
            texts.sort();
            Node::list(texts.into_iter().map(Node::text))
        }
        "alltrue" => boolean(list(0)?.iter().all(|item| item.boolean() == Some(true))),
        "anytrue" => boolean(list(0)?.iter().any(|item| item.boolean() == Some(true))),
        "setunion" => as_set(lists()?.concat()),
        "setintersection" | "setsubtract" => {
            let others: Vec<HashSet<String>> = lists()?.into_iter().skip(1).map(keys).collect();
            as_set(
                list(0)?
                    .iter()
                    .filter(|item| {
                        others.iter().all(|other| other.contains(&key(item)) == (name == "setintersection"))
                    })
                    .cloned(),
            )
        }
        "setproduct" => {
            let weight = arguments.iter().try_fold(1, |weight: usize, list| weight.checked_mul(list.weight));
            weight.filter(|weight| *weight <= LONGEST).ok_or(Failure::Unsupported)?;
            let mut rows = vec![Vec::new()];
            for items in lists()? {
                rows = rows
                    .iter()
                    .flat_map(|row| items.iter().map(|item| [&row[..], std::slice::from_ref(item)].concat()))
                    .collect();
            }
            Node::list(rows.into_iter().map(Node::list))
        }
        "keys" => Node::list(given(values::pairs(map()?))?.into_iter().map(|(_, key, _)| key)),
        "values" => Node::list(given(values::pairs(map()?))?.into_iter().map(|(.., value)| value)),
        "lookup" => given(map()?.member(&given(at(1)?.scalar())?).or(arguments.get(2)))?.clone(),
        "merge" => {
            given(arguments.iter().all(|map| map.is_object() || map.is_null()).then_some(()))?;
            let entries = arguments
                .iter()
                .flat_map(Node::entries)
                .map(|entry| (entry.key.as_str(), entry.value.clone()));
            Node::object(entries.collect::<BTreeMap<_, _>>())
        }
        "zipmap" => {
            let names = list(0)?
                .iter()
                .map(Node::scalar)
                .collect::<Option<Vec<String>>>()
                .ok_or(Failure::Unsupported)?;
            let items = given(Some(list(1)?).filter(|items| items.len() == names.len()))?;
            Node::object(names.into_iter().zip(items.iter().cloned()).collect::<BTreeMap<_, _>>())
        }
        _ => return Err(Failure::Unsupported),
    })
}
