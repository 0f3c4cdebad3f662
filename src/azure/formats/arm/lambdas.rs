//! The functions that take a lambda, in templates and in Bicep.

use super::functions::{index, unusable};
use crate::source::json::Node;
use crate::source::symbol;

/// Works out the function's argument at this place after the first. A lambda gets the values for its variables.
pub type Argument<'a> = &'a dyn Fn(usize, &[Node]) -> Node;

/// `name` is in lower case. `count` is the number of arguments after `first`.
pub fn call(name: &str, first: &Node, count: usize, argument: Argument) -> Node {
    let fits = if name == "mapvalues" { first.is_object() } else { first.is_list() };
    if !fits {
        let round = |item: Node| {
            Node::list((0..count).map(|place| argument(place, &[item.clone(), item.clone(), item.clone()])))
        };
        return symbol::looped(first, round);
    }
    known(name, first, count, argument).unwrap_or_else(|unknown| unknown)
}

/// The error is the result as an unknown value.
fn known(name: &str, first: &Node, count: usize, argument: Argument) -> Result<Node, Node> {
    let rounds = || first.items().iter().enumerate().map(|(number, item)| [item.clone(), index(number)]);
    let holds = |values: &[Node]| {
        let test = argument(0, values);
        test.boolean().ok_or_else(|| unusable(name, &test))
    };
    let key_of = |round: &[Node]| {
        let key = argument(0, round);
        key.scalar().ok_or_else(|| unusable(name, &key))
    };
    Ok(match (name, count) {
        ("mapvalues", 1) => Node::object(
            first.entries().iter().map(|entry| (&entry.key, argument(0, std::slice::from_ref(&entry.value)))),
        ),
        ("map", 1) => Node::list(rounds().map(|round| argument(0, &round))),
        ("filter", 1) => {
            let mut kept = Vec::new();
            for round in rounds() {
                kept.extend(holds(&round)?.then(|| round[0].clone()));
            }
            Node::list(kept)
        }
        ("reduce", 2) => {
            rounds().fold(argument(0, &[]), |so_far, [item, number]| argument(1, &[so_far, item, number]))
        }
        ("toobject", 1 | 2) => {
            let member = |round: [Node; 2]| {
                Ok((key_of(&round)?, if count == 2 { argument(1, &round) } else { round[0].clone() }))
            };
            Node::object(rounds().map(member).collect::<Result<Vec<_>, Node>>()?)
        }
        ("groupby", 1) => {
            let mut groups: Vec<(String, Vec<Node>)> = Vec::new();
            for round in rounds() {
                let key = key_of(&round)?;
                match groups.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(&key)) {
                    Some((_, group)) => group.push(round[0].clone()),
                    None => groups.push((key, vec![round[0].clone()])),
                }
            }
            Node::object(groups.into_iter().map(|(key, group)| (key, Node::list(group))))
        }
        // By insertion, since the lambda need not be an order that a library's sort would accept.
        ("sort", 1) => {
            let mut sorted: Vec<Node> = Vec::new();
            for item in first.items() {
                let mut place = sorted.len();
                while place > 0 && holds(&[item.clone(), sorted[place - 1].clone()])? {
                    place -= 1;
                }
                sorted.insert(place, item.clone());
            }
            Node::list(sorted)
        }
        _ => symbol::deployed(&format!("{name}()")),
    })
}
