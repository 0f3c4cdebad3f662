//! Reads groups from worked-out Terraform, by giving its resources the shape of task JSON.

use std::collections::HashMap;
use std::rc::Rc;

use super::*;
use crate::alibaba::formats::tasks::{ACCOUNT, REGION};
use crate::alibaba::{Field, Group};
use crate::finding::unresolved::{Cause, Unresolved};
use crate::finding::{Id, Place};
use crate::source::json::{Entry, Kind, Node, Origins};
use crate::source::terraform::names::{self, to_api, with_key};
use crate::source::{Declared, Evaluation, symbol};
use crate::words::quoted;

/// Where a group and its items are declared.
#[derive(Clone, Default)]
pub struct Addresses {
    /// `None` if the files only refer to it.
    pub group: Option<String>,
    /// What the items have as their `scaling_group_id`, as readable text.
    pub group_id: String,
    pub items: HashMap<Id, String>,
    /// The module that takes new items, as in `module.web.`
    pub module: String,
    /// Those of every group.
    pub taken: Vec<String>,
    /// The alarms whose conditions are blocks.
    pub with_expressions: Vec<String>,
}

pub struct Reading<'a> {
    pub group: Group,
    pub origins: Origins,
    pub addresses: Addresses,
    /// The group first, if it is declared.
    pub resources: Vec<&'a Declared>,
}

/// Its id or ARI as other resources have it.
fn reference(resource: &Declared, attribute: &str) -> String {
    let unknown = || symbol::readable(&symbol::marked(&format!("{}.{attribute}", resource.address)));
    resource.node.get(attribute).and_then(Node::scalar).unwrap_or_else(unknown)
}

pub fn read(evaluation: &Evaluation) -> Result<Vec<Reading<'_>>, String> {
    let of = |kind: &'static str| evaluation.resources.iter().filter(move |resource| resource.kind == kind);
    let named_group = |item: &Declared| {
        item.node.get("scaling_group_id").and_then(symbol::shown).filter(|id| !id.is_empty())
    };
    let mut groups: Vec<(String, Vec<&Declared>)> =
        of(GROUP_TYPE).map(|group| (reference(group, "id"), vec![group])).collect();
    for item in TYPES[1..].iter().flat_map(|kind| of(kind)) {
        let action = item.node.get("scheduled_action").and_then(symbol::shown);
        let rule = of(RULE_TYPE).find(|rule| Some(reference(rule, "ari")) == action);
        let id = named_group(rule.unwrap_or(item)).unwrap_or_default();
        match groups.iter_mut().find(|(other, _)| *other == id) {
            Some((_, resources)) => resources.push(item),
            None => groups.push((id, vec![item])),
        }
    }
    let count = groups.len();
    let reading = |(id, resources)| {
        let mut reading = one_group(id, resources, evaluation)?;
        if count > 1 && reading.addresses.group.is_some() && evaluation.resources.iter().any(has_untold_group)
        {
            note(&mut reading.group, "Some rules or tasks do not show which group they are for. They are listed as a group of their own.".to_owned());
        }
        Ok(reading)
    };
    groups.into_iter().map(reading).collect()
}

fn has_untold_group(item: &Declared) -> bool {
    item.node.get("scaling_group_id").is_some_and(|id| {
        id.cause().is_some()
            && !symbol::shown(id).is_some_and(|name| name.contains(GROUP_TYPE) && name.ends_with(".id›"))
    })
}

fn note(group: &mut Group, what: String) {
    group.unresolved.push(Unresolved {
        place: Place::default(),
        key: String::new(),
        cause: Cause::Part { what },
    });
}

fn one_group<'a>(
    group_id: String,
    resources: Vec<&'a Declared>,
    evaluation: &Evaluation,
) -> Result<Reading<'a>, String> {
    let mut remarks = Vec::new();
    let known_id = Some(group_id.as_str()).filter(|id| !symbol::is_in(id) && !id.is_empty());
    let nodes: Vec<Node> =
        resources.iter().map(|resource| parameters(resource, known_id, &mut remarks)).collect();
    let lists = TYPES
        .into_iter()
        .zip(["ScalingGroups", "ScalingRules", "Alarms", "ScheduledTasks", "NotificationConfigurations"])
        .map(|(kind, key)| {
            (
                key,
                Node::list(
                    resources
                        .iter()
                        .zip(&nodes)
                        .filter(|(resource, _)| resource.kind == kind)
                        .map(|(_, node)| node.clone()),
                ),
            )
        });
    let (mut group, origins) = crate::alibaba::formats::read(&[Node::object(lists)])?
        .into_iter()
        .next()
        .ok_or("The group cannot be read.")?;
    group
        .unresolved
        .retain(|entry| !matches!(&entry.cause, Cause::Part { what } if what.contains("Add the replies")));
    for entry in &mut group.unresolved {
        if let Cause::Part { what } = &mut entry.cause {
            *what = what.replace(
                "Add the reply of DescribeScalingGroups.",
                "Enter its own, or open the folder that declares it.",
            );
        }
    }
    let mut addresses = Addresses {
        group_id,
        taken: evaluation.resources.iter().map(|resource| resource.address.clone()).collect(),
        ..Addresses::default()
    };
    for (resource, node) in resources.iter().zip(&nodes) {
        let is_it = |id: &Id| {
            origins.get(&Place::whole((*id, 0))).is_some_and(|origin| Rc::ptr_eq(&origin.kind, &node.kind))
        };
        let id = group.ids().find(is_it);
        addresses.items.extend(id.map(|id| (id, resource.address.clone())));
        addresses.with_expressions.extend(resource.node.get("expressions").map(|_| resource.address.clone()));
        let own = group.unresolved.iter_mut().filter(|entry| {
            entry.place.item == id.unwrap_or(0) && (id.is_some() || resource.kind == GROUP_TYPE)
        });
        own.for_each(|entry| names::rename(std::slice::from_mut(entry), table(&resource.kind)));
        match &resource.doubt {
            Some(cause @ Cause::Parameter { .. }) => group.unresolved.push(Unresolved {
                place: Place::top(Field::Variables),
                key: resource.address.clone(),
                cause: cause.clone(),
            }),
            Some(_) => remarks.push(format!(
                "Only a deployment knows whether {} exists, and how often. One instance of it is shown.",
                resource.address
            )),
            None => {}
        }
    }
    addresses.group =
        resources.first().filter(|first| first.kind == GROUP_TYPE).map(|group| group.address.clone());
    addresses.module = resources
        .first()
        .and_then(|first| Some(first.address.split_once(&first.kind)?.0.to_owned()))
        .unwrap_or_default();
    group.region = Some(group.region)
        .filter(|region| !region.is_empty() && !symbol::is_in(region))
        .or(evaluation.region.clone())
        .unwrap_or_default();
    remarks.into_iter().for_each(|remark| note(&mut group, remark));
    Ok(Reading { group, origins, addresses, resources })
}

fn table(kind: &str) -> &'static [Name] {
    match kind {
        GROUP_TYPE => GROUP,
        RULE_TYPE => RULE,
        ALARM_TYPE => ALARM,
        TASK_TYPE => TASK,
        _ => NOTIFICATION,
    }
}

/// One resource as an item of task JSON.
fn parameters(resource: &Declared, known_group: Option<&str>, remarks: &mut Vec<String>) -> Node {
    let (names, is_group) = (table(&resource.kind), resource.kind == GROUP_TYPE);
    let mut entries = Vec::new();
    for entry in resource
        .node
        .entries()
        .iter()
        .filter(|entry| entry.value.str() != Some("") && !is_unset_zero(resource, entry, remarks))
    {
        // A group has dozens of arguments about its instances.
        if !is_group || names::has(names, &entry.key) {
            entries.extend(
                argument(&entry.key, &entry.value, is_group).map(|value| Entry { value, ..entry.clone() }),
            );
        }
    }
    let mut node = to_api(&resource.node.holding(Kind::Object(entries)), names);
    let name_key = match resource.kind.as_str() {
        GROUP_TYPE => "ScalingGroupName",
        RULE_TYPE => "ScalingRuleName",
        ALARM_TYPE => "Name",
        TASK_TYPE => "ScheduledTaskName",
        _ => "",
    };
    if !name_key.is_empty() && node.get(name_key).is_none() {
        // The service would make one up.
        let label = resource.address.split_once(&format!("{}.", resource.kind)).unwrap_or_default().1;
        let label = label
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
            .filter(|part| !part.is_empty());
        node = with_key(&node, name_key, Node::text(format!("{:-<2}", label.collect::<Vec<_>>().join("-"))));
    }
    if resource.kind == RULE_TYPE {
        node = with_key(&node, "ScalingRuleAri", Node::text(reference(resource, "ari")));
    }
    known_group.map_or(node.clone(), |id| with_key(&node, "ScalingGroupId", Node::text(id)))
}

/// What only names something may be unknown, and becomes text. `None` leaves it out.
fn argument(name: &str, value: &Node, is_group: bool) -> Option<Node> {
    let as_text = |value: &Node| match symbol::shown(value) {
        Some(text) if value.cause().is_some() && !symbol::is_invalid(value) => {
            value.holding(Kind::Text(text))
        }
        _ => value.clone(),
    };
    let is_unknown = symbol::worst_cause(std::slice::from_ref(value), true).is_some();
    Some(match name {
        "scaling_group_name" | "scaling_rule_name" | "name" | "scheduled_task_name" | "scheduled_action" => {
            as_text(value)
        }
        "notification_arn" => {
            let arn = as_text(value);
            let known = |(index, part): (usize, &str)| match index {
                2 if symbol::is_in(part) => REGION.to_owned(),
                3 if symbol::is_in(part) => ACCOUNT.to_owned(),
                _ => part.to_owned(),
            };
            arn.str().map_or(arn.clone(), |text| {
                arn.holding(Kind::Text(text.split(':').enumerate().map(known).collect::<Vec<_>>().join(":")))
            })
        }
        "alarm_actions" if value.is_list() => {
            value.holding(Kind::List(value.items().iter().map(as_text).collect()))
        }
        "dimensions" if value.is_object() => {
            let pair = |entry: &Entry| {
                Node::object([
                    ("DimensionKey", Node::text(&entry.key)),
                    ("DimensionValue", as_text(&entry.value)),
                ])
            };
            value.holding(Kind::List(value.entries().iter().map(pair).collect()))
        }
        "min_size" | "max_size" | "desired_capacity" | "default_cooldown" => value.clone(),
        _ if is_unknown && (is_group || name == "description") => return None,
        _ => value.clone(),
    })
}

/// A state shows a number that is not set as 0.
fn is_unset_zero(resource: &Declared, entry: &Entry, remarks: &mut Vec<String>) -> bool {
    let number = |name: &str| resource.node.get(name).and_then(Node::integer).unwrap_or(0);
    if resource.node.get("id").and_then(Node::scalar).is_none() || entry.value.integer() != Some(0) {
        return false;
    }
    let is_simple = resource
        .node
        .get("scaling_rule_type")
        .and_then(Node::str)
        .is_none_or(|kind| kind == "SimpleScalingRule");
    let (is_unset, is_ambiguous) = match entry.key.as_str() {
        "cooldown" => (true, is_simple),
        _ if resource.node.get("scheduled_action").is_some() => {
            (entry.key.ends_with("_value") || entry.key == "desired_capacity", false)
        }
        "desired_capacity" if resource.kind == GROUP_TYPE => (true, number("min_size") == 0),
        "min_value" | "max_value" | "desired_capacity" => {
            let is_impossible =
                entry.key != "min_value" && (number("min_value") > 0 || number("desired_capacity") > 0);
            (true, !is_impossible)
        }
        _ => (false, false),
    };
    if is_ambiguous {
        remarks.push(format!(
            "A state shows a number that is not set as 0, and so {} of {} is taken as not set.",
            quoted(&entry.key),
            resource.address
        ));
    }
    is_unset
}
