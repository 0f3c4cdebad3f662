//! A group and its items as the arguments of their resources.

use serde_json::{Map, Value, json};

use super::*;
use crate::alibaba::effective::ALWAYS;
use crate::alibaba::formats::tasks::{self, ACCOUNT, REGION};
use crate::alibaba::{Alarm, Group, Notification, Rule, RuleRef, Task};
use crate::finding::{Id, Place, unresolved};
use crate::message::Undeployable;
use crate::source::terraform::names::from_api;

/// Gives the text that stands for a rule's ARI.
pub(super) type Ari<'a> = &'a dyn Fn(&RuleRef) -> String;

pub(super) fn rule(group: &Group, rule: &Rule) -> Value {
    let mut arguments = from_api(&tasks::rule(group, rule), RULE);
    // The provider takes only one.
    arguments
        .get_mut("alarm_dimension")
        .and_then(Value::as_array_mut)
        .into_iter()
        .for_each(|all| all.truncate(1));
    arguments
}

/// With `as_expression`, even a single condition is a block of its own.
pub(super) fn alarm(group: &Group, alarm: &Alarm, ari: Ari, as_expression: bool) -> Value {
    let mut parameters = tasks::alarm(group, alarm);
    // The provider refuses a period of 15 seconds outside an expression.
    if let ([only], Some(members)) = (&alarm.conditions[..], parameters.as_object_mut())
        && (as_expression || only.period == 15)
    {
        let keys = ["MetricName", "Period", "Statistics", "ComparisonOperator", "Threshold"];
        let condition: Value =
            keys.into_iter().filter_map(|key| Some((key, members.shift_remove(key)?))).collect();
        members.insert("Expressions".to_owned(), json!([condition]));
    }
    parameters["Dimensions"] =
        (!alarm.dimensions.is_empty()).then(|| alarm.dimensions.iter().cloned().collect::<Value>()).into();
    // The provider keeps a period that is left out, so one that is written to mean "always" must stay written.
    if parameters["Effective"].is_null() && !alarm.effective.cron.is_empty() {
        parameters["Effective"] = ALWAYS.into();
    }
    parameters["Enable"] = alarm.enabled.into();
    parameters["AlarmActions"] = alarm.rules.iter().map(ari).collect();
    from_api(&parameters, ALARM)
}

pub(super) fn task(group: &Group, task: &Task, ari: Ari) -> Value {
    let mut parameters = tasks::task(group, task);
    parameters["ScheduledAction"] = task.action.rule().map(ari).into();
    from_api(&parameters, TASK)
}

pub(super) fn notification(group: &Group, notification: &Notification) -> Value {
    from_api(&tasks::notification(group, notification), NOTIFICATION)
}

pub(super) fn require_expressible(group: &Group, rule: &Rule) -> Result<(), Undeployable> {
    let parameters = tasks::rule(group, rule);
    let what = if parameters["AlarmDimensions"].as_array().is_some_and(|all| all.len() > 1) {
        "a second dimension"
    } else if parameters["AlarmOptions"]["Period"].as_i64().is_some_and(|period| period != 60) {
        "the period"
    } else {
        return Ok(());
    };
    Err(Undeployable::Unsayable { format: "The provider", what, name: rule.name.clone() })
}

/// Made from the item's name, so that it stays the same when other items come and go.
pub(in crate::alibaba::formats) fn label(group: &Group, id: Id) -> String {
    let plain = |id| {
        let name = group.name_of(id).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("item{name}") }
    };
    let is_taken = group.ids().any(|other| other < id && plain(other) == plain(id));
    if is_taken { format!("{}_{id}", plain(id)) } else { plain(id) }
}

/// Each resource by its address, to be compared with the files. A new item gets an address that is free.
pub fn tree(group: &Group, addresses: &Addresses) -> Value {
    let address = |kind: &str, id: Id| {
        let wanted = || format!("{}{kind}.{}", addresses.module, label(group, id));
        addresses.items.get(&id).cloned().unwrap_or_else(|| {
            crate::names::unused(&wanted(), "_", |address| {
                addresses
                    .taken
                    .iter()
                    .any(|taken| taken.split('[').next() == Some(address) || taken == address)
            })
        })
    };
    let ari = |rule: &RuleRef| match rule {
        RuleRef::Rule(id) => format!("‹{}.ari›", address(RULE_TYPE, *id)),
        RuleRef::Absent(ari) => ari.clone(),
    };
    let mut tree = Map::new();
    let mut add = |kind: &str, id: Id, mut arguments: Value, is_of_group: bool| {
        if is_of_group {
            arguments["scaling_group_id"] = addresses.group_id.as_str().into();
        }
        tree.insert(address(kind, id), arguments);
    };
    for item in &group.rules {
        add(RULE_TYPE, item.id, rule(group, item), true);
    }
    for item in &group.alarms {
        add(
            ALARM_TYPE,
            item.id,
            alarm(group, item, &ari, addresses.with_expressions.contains(&address(ALARM_TYPE, item.id))),
            true,
        );
    }
    for item in &group.tasks {
        add(TASK_TYPE, item.id, task(group, item, &ari), item.action.rule().is_none());
    }
    // A notification takes its region from the group, which a file does not say.
    let anywhere = Group { region: String::new(), ..group.clone() };
    for item in &group.notifications {
        let mut arguments = notification(&anywhere, item);
        arguments["notification_arn"] =
            item.arn.replace(REGION, "‹the region›").replace(ACCOUNT, "‹the account›").into();
        add(NOTIFICATION_TYPE, item.id, arguments, true);
    }
    if let Some(address) = &addresses.group {
        tree.insert(address.clone(), from_api(&tasks::own_parameters(group), GROUP));
    }
    let mut tree = Value::Object(tree);
    blank_stand_ins(&mut tree, group, addresses);
    tree
}

/// So that a value which the user gives always differs from the stand-in that it replaces.
fn blank_stand_ins(tree: &mut Value, group: &Group, addresses: &Addresses) {
    for entry in group.unresolved.iter().filter(|entry| unresolved::is_open(&group.unresolved, &entry.place))
    {
        let Place { item, part, .. } = entry.place;
        let address = if item == 0 { addresses.group.as_ref() } else { addresses.items.get(&item) };
        let Some(resource) = address.and_then(|address| tree.get_mut(address)) else { continue };
        let blocks = ["step_adjustment", "expressions"]
            .into_iter()
            .find(|kind| part > 0 && resource.get(kind).is_some());
        let holder = match blocks {
            Some(kind) => resource[kind].get_mut(part as usize - 1),
            None => Some(resource),
        };
        holder.and_then(Value::as_object_mut).map(|arguments| arguments.shift_remove(&entry.key));
    }
}

/// Refuses the edits that the files have no place for.
pub fn require_expressible_edits(
    original: &Group,
    wanted: &Group,
    addresses: &Addresses,
) -> Result<(), Undeployable> {
    wanted.rules.iter().try_for_each(|rule| require_expressible(wanted, rule))?;
    let own = |group: &Group| from_api(&tasks::own_parameters(group), GROUP);
    if addresses.group.is_none() && own(original) != own(wanted) {
        return Err(Undeployable::GroupElsewhere);
    }
    let is_moved = original.region != wanted.region && !original.region.is_empty();
    if original.id != wanted.id || original.active != wanted.active || is_moved {
        return Err(Undeployable::GroupIdentity);
    }
    Ok(())
}
