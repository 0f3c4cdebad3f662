//! Reads groups from worked-out Terraform, by giving its resources the shape of task JSON.

use std::collections::HashMap;
use std::rc::Rc;

use super::*;
use crate::alibaba::formats::tasks::{ACCOUNT, REGION};
use crate::alibaba::{Field, Group, RuleRef};
use crate::finding::unresolved::{Cause, Unresolved};
use crate::finding::{Id, Place};
use crate::message::Gap;
use crate::source::json::{Entry, Kind, Node, Origins};
use crate::source::terraform::names::{self, to_api, with_key};
use crate::source::{Declared, Evaluation, symbol};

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
    pub taken: Rc<[String]>,
    /// The alarms whose conditions are blocks.
    pub with_expressions: Vec<String>,
}

pub struct DeclaredGroup<'a> {
    pub group: Group,
    pub origins: Origins,
    pub addresses: Addresses,
    /// The group first, if it is declared.
    pub resources: Vec<&'a Declared>,
}

/// Its type, by the present name.
fn kind_of(resource: &Declared) -> &str {
    if resource.kind == OLDER_TASK_TYPE { TASK_TYPE } else { &resource.kind }
}

/// Its id or ARI as other resources have it.
fn reference(resource: &Declared, attribute: &str) -> String {
    let unknown = || symbol::readable(&symbol::marked(&format!("{}.{attribute}", resource.address)));
    resource.node.get(attribute).and_then(Node::scalar).unwrap_or_else(unknown)
}

pub fn read(evaluation: &Evaluation) -> Result<Vec<DeclaredGroup<'_>>, String> {
    let of =
        |kind: &'static str| evaluation.resources.iter().filter(move |resource| kind_of(resource) == kind);
    let named_group =
        |item: &Declared| item.node.get("scaling_group_id").and_then(symbol::shown).unwrap_or_default();
    let group_of_rule: HashMap<String, String> =
        of(RULE_TYPE).map(|rule| (reference(rule, "ari"), named_group(rule))).collect();
    let mut groups: Vec<(String, Vec<&Declared>)> =
        of(GROUP_TYPE).map(|group| (reference(group, "id"), vec![group])).collect();
    let mut places: HashMap<String, usize> =
        groups.iter().enumerate().map(|(place, (id, _))| (id.clone(), place)).collect();
    for item in TYPES[1..].iter().flat_map(|kind| of(kind)) {
        let action = item.node.get("scheduled_action").and_then(symbol::shown);
        let id = action
            .and_then(|action| group_of_rule.get(&action).cloned())
            .unwrap_or_else(|| named_group(item));
        let place = *places.entry(id.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((id, Vec::new()));
        }
        groups[place].1.push(item);
    }
    let is_untold = groups.len() > 1 && evaluation.resources.iter().any(has_untold_group);
    let taken: Rc<[String]> = evaluation.resources.iter().map(|resource| resource.address.clone()).collect();
    let mut all = Vec::new();
    for (group_id, resources) in groups {
        let addresses = Addresses { group_id, taken: taken.clone(), ..Addresses::default() };
        let mut declared = one_group(addresses, resources, evaluation)?;
        if is_untold && declared.addresses.group.is_some() {
            declared.group.unresolved.push(Unresolved::gap(Gap::UntoldGroup));
        }
        all.push(declared);
    }
    let names: Vec<String> = all.iter().map(|declared| declared.group.title()).collect();
    for DeclaredGroup { group, .. } in &mut all {
        let elsewhere = |rule: &RuleRef| match rule {
            RuleRef::Absent(ari) => Some((ari.clone(), names[*places.get(group_of_rule.get(ari)?)?].clone())),
            RuleRef::Rule(_) => None,
        };
        group.rules_elsewhere =
            group.alarms.iter().flat_map(|alarm| &alarm.rules).filter_map(elsewhere).collect();
    }
    Ok(all)
}

fn has_untold_group(item: &Declared) -> bool {
    item.node.get("scaling_group_id").is_some_and(|id| {
        id.cause().is_some()
            && !symbol::shown(id).is_some_and(|name| name.contains(GROUP_TYPE) && name.ends_with(".id›"))
    })
}

fn one_group<'a>(
    mut addresses: Addresses,
    resources: Vec<&'a Declared>,
    evaluation: &Evaluation,
) -> Result<DeclaredGroup<'a>, String> {
    let mut gaps = Vec::new();
    let known_id = Some(addresses.group_id.as_str()).filter(|id| !symbol::is_in(id) && !id.is_empty());
    let nodes: Vec<Node> =
        resources.iter().map(|resource| parameters(resource, known_id, &mut gaps)).collect();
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
                        .filter(|(resource, _)| kind_of(resource) == kind)
                        .map(|(_, node)| node.clone()),
                ),
            )
        });
    let (mut group, origins) = crate::alibaba::formats::read(&[Node::object(lists)])?
        .into_iter()
        .next()
        .ok_or("The group cannot be read.")?;
    // Code declares all that it deploys, so it lacks no list.
    group
        .unresolved
        .retain(|entry| !matches!(&entry.cause, Cause::Part { what: Gap::NoRules | Gap::NoTasks }));
    for entry in &mut group.unresolved {
        if let Cause::Part { what: Gap::NoGroup { is_code, .. } } = &mut entry.cause {
            *is_code = true;
        }
    }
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
        own.for_each(|entry| names::rename(std::slice::from_mut(entry), table(kind_of(resource))));
        match resource.doubt.as_ref().and_then(Node::cause) {
            Some(cause @ Cause::Parameter { .. }) => group.unresolved.push(Unresolved {
                place: Place::top(Field::Variables),
                key: resource.address.clone(),
                cause: cause.clone(),
            }),
            _ => gaps.extend(resource.gap_of_doubt()),
        }
    }
    addresses.group =
        resources.first().filter(|first| first.kind == GROUP_TYPE).map(|group| group.address.clone());
    let lifecycle =
        resources.first().filter(|first| first.kind == GROUP_TYPE).and_then(|own| own.lifecycle.as_ref());
    group.put_back_by_apply = lifecycle
        .map(|lifecycle| {
            updates::SIZES.into_iter().filter(|size| !lifecycle.ignores(size)).map(str::to_owned).collect()
        })
        .unwrap_or_default();
    addresses.module = resources
        .first()
        .and_then(|first| Some(first.address.split_once(&first.kind)?.0.to_owned()))
        .unwrap_or_default();
    group.region = Some(group.region)
        .filter(|region| !region.is_empty() && !symbol::is_in(region))
        .or(evaluation.region.clone())
        .unwrap_or_default();
    group.unresolved.extend(gaps.into_iter().map(Unresolved::gap));
    Ok(DeclaredGroup { group, origins, addresses, resources })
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
fn parameters(resource: &Declared, known_group: Option<&str>, gaps: &mut Vec<Gap>) -> Node {
    let (names, is_group) = (table(kind_of(resource)), resource.kind == GROUP_TYPE);
    let mut entries = Vec::new();
    for entry in resource
        .node
        .entries()
        .iter()
        .filter(|entry| entry.value.str() != Some("") && !is_unset_zero(resource, entry, gaps))
    {
        // A group has dozens of arguments about its instances.
        if !is_group || names::has(names, &entry.key) {
            entries.extend(
                argument(&entry.key, &entry.value, is_group).map(|value| Entry { value, ..entry.clone() }),
            );
        }
    }
    let mut node = to_api(&resource.node.holding(Kind::Object(entries)), names);
    let name_key = match kind_of(resource) {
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
fn is_unset_zero(resource: &Declared, entry: &Entry, gaps: &mut Vec<Gap>) -> bool {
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
        gaps.push(Gap::ZeroInState { argument: entry.key.clone(), address: resource.address.clone() });
    }
    is_unset
}
