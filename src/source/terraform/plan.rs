//! The output of `terraform show -json`, for a plan or a state.

use super::Interest;
use crate::finding::unresolved::Cause;
use crate::source::json::{Entry, Kind, Node};
use crate::source::{Declared, Evaluation, symbol};

/// Of variables and outputs between a reference and the resource that it means.
const MOST_HOPS: usize = 16;

pub fn is_shown_json(document: &Node) -> bool {
    document.member("format_version").is_some()
        && ["terraform_version", "planned_values", "values"].iter().any(|key| document.member(key).is_some())
}

pub fn evaluate(document: &Node, interest: &Interest) -> Evaluation {
    let mut plan = Plan { document, interest, resources: Vec::new() };
    let mut modules = Vec::from_iter(
        ["planned_values", "values"].iter().find_map(|key| document.path(&[key, "root_module"])),
    );
    while let Some(module) = modules.pop() {
        plan.resources
            .extend(items(module, "resources").iter().filter(|resource| text(resource, "mode") != "data"));
        modules.extend(items(module, "child_modules").iter().rev());
    }
    let mut evaluation = Evaluation::default();
    for resource in &plan.resources {
        let (address, kind) = (text(resource, "address").to_owned(), text(resource, "type").to_owned());
        if (interest.is_wanted)(
            &kind,
            resource.path(&["values", "type"]).and_then(Node::str).unwrap_or_default(),
        ) {
            evaluation.resources.push(Declared::new(&address, &kind, plan.arguments(resource)));
        } else {
            let known = interest
                .target_arguments
                .iter()
                .filter_map(|name| Some((*name, resource.path(&["values", name])?.clone())));
            evaluation.targets.push(Declared::new(&address, &kind, Node::object(known)));
        }
    }
    evaluation
}

struct Plan<'a> {
    document: &'a Node,
    interest: &'a Interest,
    resources: Vec<&'a Node>,
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.member(key).map_or(&[], Node::items)
}

fn text<'a>(node: &'a Node, key: &str) -> &'a str {
    node.member(key).and_then(Node::str).unwrap_or_default()
}

/// `marks` has the shape of the value, with `true` for each part that is sensitive.
fn without_secrets(value: &Node, marks: Option<&Node>, name: &str) -> Node {
    let Some(marks) = marks else { return value.clone() };
    let is_marked = marks.boolean() == Some(true);
    if is_marked && value.scalar().is_some_and(|text| !text.is_empty()) && value.boolean().is_none() {
        return symbol::unknown(name, Cause::Secret { name: name.to_owned() });
    }
    value.with_children(|key, child| {
        let own = marks.member(key).or_else(|| marks.items().get(key.parse::<usize>().ok()?));
        without_secrets(child, if is_marked { Some(marks) } else { own }, &format!("{name}.{key}"))
    })
}

/// Split at the dots outside brackets.
fn segments(address: &str) -> Vec<&str> {
    let mut is_inside = false;
    let splits = move |c: char| {
        is_inside = (is_inside || c == '[') && c != ']';
        c == '.' && !is_inside
    };
    address.split(splits).collect()
}

fn without_index(segment: &str) -> &str {
    segment.split('[').next().unwrap_or_default()
}

/// The module calls that lead to a resource, as in `web[0]`.
fn calls_of(address: &str) -> Vec<&str> {
    segments(address)
        .chunks(2)
        .filter_map(|pair| pair.get(1).filter(|_| pair[0] == "module"))
        .copied()
        .collect()
}

impl Plan<'_> {
    fn configuration(&self, calls: &[&str]) -> Option<&Node> {
        let root = self.document.path(&["configuration", "root_module"])?;
        calls.iter().try_fold(root, |module, call| {
            module.member("module_calls")?.member(without_index(call))?.member("module")
        })
    }

    fn arguments(&self, resource: &Node) -> Node {
        let address = text(resource, "address");
        let change =
            items(self.document, "resource_changes").iter().find(|change| text(change, "address") == address);
        let is_it = |declared: &&Node| {
            ["type", "name", "mode"].iter().all(|key| text(declared, key) == text(resource, key))
        };
        let declared = self
            .configuration(&calls_of(address))
            .and_then(|module| items(module, "resources").iter().find(is_it));
        let unknown = change.and_then(|change| change.path(&["change", "after_unknown"]));
        let empty = Node::object::<&str>([]);
        let values = resource.member("values").unwrap_or(&empty);
        let values = &without_secrets(values, resource.member("sensitive_values"), address);
        self.filled(values, unknown, declared.and_then(|declared| declared.member("expressions")), address)
    }

    /// Takes out what is not set, which shows as empty. Puts in what the plan leaves out as known only after apply.
    fn filled(
        &self,
        value: &Node,
        unknown: Option<&Node>,
        expressions: Option<&Node>,
        address: &str,
    ) -> Node {
        if value.is_list() {
            let at =
                |list: Option<&'_ Node>, index: usize| list.and_then(|list| list.items().get(index)).cloned();
            // A dynamic block has no expressions here, so only a list of the same length lines up.
            let expressions = expressions.filter(|list| list.items().len() == value.items().len());
            let item = |(index, item)| {
                self.filled(item, at(unknown, index).as_ref(), at(expressions, index).as_ref(), address)
            };
            return value.holding(Kind::List(value.items().iter().enumerate().map(item).collect()));
        }
        if !value.is_object() {
            return value.clone();
        }
        let mut entries = Vec::new();
        let is_open = |key: &str| {
            let flags = unknown.and_then(|unknown| unknown.member(key));
            flags.is_some_and(|flags| {
                [flags].into_iter().chain(flags.items()).any(|flag| flag.boolean() == Some(true))
            })
        };
        for entry in value.entries().iter().filter(|entry| !is_open(&entry.key)) {
            let inner = |node: Option<&'_ Node>| node.and_then(|node| node.member(&entry.key)).cloned();
            let value =
                self.filled(&entry.value, inner(unknown).as_ref(), inner(expressions).as_ref(), address);
            let is_set = value.scalar().is_some_and(|text| !text.is_empty()) || value.cause().is_some();
            if is_set || value.children().next().is_some() {
                entries.push(Entry { value, ..entry.clone() });
            }
        }
        for key in
            unknown.map_or(&[][..], Node::entries).iter().map(|entry| &entry.key).filter(|key| is_open(key))
        {
            let expression = expressions.and_then(|expressions| expressions.member(key));
            // What the provider computes when nothing is configured is simply not set.
            if expression.is_none() && (expressions.is_some() || ["id", "ari"].contains(&key.as_str())) {
                continue;
            }
            let mut ids = expression.map_or(Vec::new(), |expression| {
                self.referred_to(expression, &calls_of(address), address, 0)
            });
            let value = match ids.len() {
                1.. if key.ends_with("actions") => Node::list(ids),
                1 if key.ends_with("_id") || key.ends_with("action") => ids.remove(0),
                _ => symbol::deployed(&format!("{address}.{key}")),
            };
            entries.push(Entry { key: key.clone(), key_start: 0, value });
        }
        value.holding(Kind::Object(entries))
    }

    /// The ids that an expression refers to. `from` is the resource that asks.
    fn referred_to(&self, expression: &Node, calls: &[&str], from: &str, hops: usize) -> Vec<Node> {
        let references: Vec<&str> = items(expression, "references").iter().filter_map(Node::str).collect();
        // Each reference is followed by its shorter forms.
        let is_longest = |reference: &&&str| {
            !references
                .iter()
                .any(|other| other.strip_prefix(**reference).is_some_and(|rest| rest.starts_with(['.', '['])))
        };
        let mut ids = Vec::new();
        for reference in references.iter().filter(is_longest).take(if hops < MOST_HOPS { 5 } else { 0 }) {
            match (&segments(reference)[..], calls) {
                (["var", name], [outer @ .., call]) => {
                    let path = ["module_calls", without_index(call), "expressions", name];
                    let argument = self.configuration(outer).and_then(|module| module.path(&path));
                    return argument
                        .map_or(Vec::new(), |argument| self.referred_to(argument, outer, from, hops + 1))
                        .into_iter()
                        .filter(|_| references.len() == 1)
                        .collect();
                }
                (["module", call, name], _) if references.len() <= 3 => {
                    let inner = [calls, &[*call]].concat();
                    let output = self
                        .configuration(&inner)
                        .and_then(|module| module.path(&["outputs", name, "expression"]));
                    return output
                        .map_or(Vec::new(), |output| self.referred_to(output, &inner, from, hops + 1));
                }
                (["count", "index"] | ["each", "key"], _) => {}
                ([kind, name, attribute @ ..], _) => {
                    match self.id_of(calls, &format!("{kind}.{name}"), attribute.first().copied(), from) {
                        Some(id) => ids.push(id),
                        None => return Vec::new(),
                    }
                }
                _ => return Vec::new(),
            }
        }
        ids
    }

    fn id_of(&self, calls: &[&str], name: &str, attribute: Option<&str>, from: &str) -> Option<Node> {
        let address = calls.iter().map(|call| format!("module.{call}.")).collect::<String>() + name;
        let is_instance = |resource: &&&Node| {
            text(resource, "address")
                .strip_prefix(&address)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
        };
        let instances: Vec<&Node> = self.resources.iter().filter(is_instance).copied().collect();
        // An index that is computed is not shown. Instances in step with each other have the same one.
        let own_index = from.rfind('[').filter(|_| from.ends_with(']')).map_or("", |open| &from[open..]);
        let resource = match instances[..] {
            [only] => only,
            _ => instances
                .into_iter()
                .find(|resource| text(resource, "address") == format!("{address}{own_index}"))?,
        };
        let kind = text(resource, "type");
        let attribute = attribute.unwrap_or(if kind.ends_with("_rule") { "ari" } else { "id" });
        let unknown_name = || symbol::deployed(&format!("{}.name", text(resource, "address")));
        let argument = |name: &str| {
            resource.path(&["values", name]).cloned().or_else(|| (name == "name").then(unknown_name))
        };
        let id = argument(attribute).or_else(|| (self.interest.computed)(kind, attribute, &argument));
        ["id", "ari"].contains(&attribute).then(|| {
            id.unwrap_or_else(|| symbol::deployed(&format!("{}.{attribute}", text(resource, "address"))))
        })
    }
}
