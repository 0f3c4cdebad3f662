//! A shell script that brings a group to the design. It lists the items with the parameters of the task JSON, so
//! that the two cannot differ, and `apply.sh` compares those with what exists.

use serde_json::Value;

use super::Selection;
use super::tasks::{self, ACCOUNT, REGION};
use crate::alibaba::{Field, Group, RuleRef};
use crate::finding::Id;
use crate::message::Effect;
use crate::source::Written;
use crate::source::shell::quote;

const HEAD: &str = "#!/bin/sh
# Brings an Alibaba Cloud scaling group to the design below. It needs aliyun and jq, and is safe to run again:
# it reads the group, prints its plan, modifies what exists and creates what is missing.
#
#   --dry-run      Print the plan and change nothing.
#   --delete       Also delete what the design no longer holds, and replace what cannot be modified.
#   --shrink       Also lower bounds that a scheduled task has raised, or shrink a group found by its name.
#   --set-desired  Also set the desired size, which is otherwise left alone unless it was edited.
#
# SCALING_GROUP_ID picks another group. A new group needs VSWITCH_IDS, unless the design names its vSwitches.
# shellcheck disable=SC2016 # Dollar signs in single quotes are jq's, or plain text.
set -eu
";

const ALWAYS: &str = "* * * * * ?";

pub fn write(group: &Group, only: Option<Id>) -> Result<Written, String> {
    let selection = group.select(only);
    selection.require_rules()?;
    group.require_unswitched(only)?;
    let text = format!(
        "{HEAD}\n{}\ndesign() {{\n{}}}\n\n{}",
        settings(group, &selection, only.is_none()),
        steps(group, &selection).join("\n"),
        include_str!("apply.sh")
    );
    let mut notes = group.export_notes();
    if group.id.is_empty() && group.guessed_fields().is_empty() {
        notes.push("A group of this name is changed if there is one, and otherwise created. A new one needs a scaling configuration before you can enable it.".to_owned());
        if group.vswitches().is_empty() {
            notes.push("A new group needs a vSwitch. Give one in the group's details, or set VSWITCH_IDS: the script stops without it.".to_owned());
        }
    }
    if !group.active {
        notes.push("The group is not active. The script neither enables nor disables it.".to_owned());
    }
    let mut effects = vec![Effect::Converges, group.effect_on_sizes(only).unwrap_or(Effect::KeepsBounds)];
    let removed = group.removed_items();
    effects.extend((only.is_none() && !removed.is_empty()).then_some(Effect::DeletesOnRequest(removed)));
    Ok(Written { text, notes, effects })
}

/// The variables that `apply.sh` reads.
fn settings(group: &Group, selection: &Selection, is_whole: bool) -> String {
    let region = if group.region.is_empty() {
        "${REGION_ID:?Set REGION_ID to the region of the group}".to_owned()
    } else {
        quote(&group.region)
    };
    let (id, name) = (quote(&group.id), quote(if group.guesses(Field::Name) { "" } else { &group.name }));
    let guessed = quote(&group.guesses_in_words().unwrap_or_default());
    let edited = quote(&edited_parameters(group).join(" "));
    let imported = group.ids().filter(|id| !group.name_of(*id).is_empty()).filter_map(|id| group.live_id(id));
    let imported = quote(&imported.collect::<Vec<_>>().join(" "));
    // A design that was read from some of the replies never held the rest, and so cannot have removed it.
    let deletable = group.live().map_or("all".to_owned(), |live| {
        quote(&live.items.iter().map(|(_, id)| id.as_str()).collect::<Vec<_>>().join(" "))
    });
    let borrowed = selection.absent_rules().filter_map(|ari| ari.rsplit('/').next());
    let borrowed = quote(&borrowed.collect::<Vec<_>>().join(" "));
    let needs_account = selection.notifications.iter().any(|notification| notification.arn.contains(ACCOUNT));
    format!(
        "region={region}
group_id={id}
group_name={name}
guessed={guessed}
edited={edited}
imported_ids={imported}
borrowed_ids={borrowed}
deletable={deletable}
whole={is_whole}
needs_account={needs_account}
if [ -n \"${{SCALING_GROUP_ID:-}}\" ] && [ \"$SCALING_GROUP_ID\" != \"$group_id\" ]; then
  group_id=$SCALING_GROUP_ID edited=''
fi
"
    )
}

/// The group's parameters that are set only if the user has changed them since the group was read.
fn edited_parameters(group: &Group) -> Vec<&'static str> {
    // A design that was never read from a group is all the user's own, but its name may only label it.
    let Some(live) = group.live() else { return vec!["VSwitchIds"] };
    let all = [
        ("ScalingGroupName", live.name != group.name),
        ("MinSize", live.minimum != group.minimum),
        ("MaxSize", live.maximum != group.maximum),
        ("DesiredCapacity", live.desired != group.desired),
        ("VSwitchIds", live.vswitches != group.vswitches()),
    ];
    all.into_iter().filter(|(_, is_edited)| *is_edited).map(|(name, _)| name).collect()
}

/// One command for the group and for each item. Rules come before the tasks that need their ARIs.
fn steps(group: &Group, selection: &Selection) -> Vec<String> {
    let item = |sort: &str, id: Id, parameters: Value, rules: &[RuleRef]| {
        command(&format!("item {sort} {}", quote(group.live_id(id).unwrap_or_default())), &parameters, rules)
    };
    let mut own = tasks::own_parameters(group);
    (own["VSwitchId"], own["VSwitchIds"]) = (Value::Null, group.vswitches().into());
    let mut steps = vec![command("group", &own, &[])];
    for rule in &selection.rules {
        let mut parameters = tasks::rule(group, rule);
        // Defaults are spelt out, since Modify leaves alone what it is not given.
        if let Some(tracking) = rule.tracking().filter(|_| !group.guesses_period(rule)) {
            parameters["AlarmOptions"]["Period"] = tracking.period.into();
        }
        let is_run = group.runners(rule.id).into_iter().any(|runner| selection.holds_task(runner));
        let keeping = if is_run { format!("  rule_{}=$ari\n", rule.id) } else { String::new() };
        steps.push(item("rule", rule.id, parameters, &[]) + &keeping);
    }
    for alarm in &selection.alarms {
        let mut parameters = tasks::alarm(group, alarm);
        parameters["Effective"] = alarm.effective.api_form().as_deref().unwrap_or(ALWAYS).into();
        parameters["Enable"] = alarm.enabled.into();
        steps.push(item("alarm", alarm.id, parameters, &alarm.rules));
    }
    for task in &selection.tasks {
        let rules = Vec::from_iter(task.action.rule().cloned());
        steps.push(item("task", task.id, tasks::task(group, task), &rules));
    }
    for notification in &selection.notifications {
        // Its ARN is its name, so one with another ARN is another notification.
        steps.push(command("item notification ''", &tasks::notification(group, notification), &[]));
    }
    steps
}

/// `rules` are those that the item runs, in the order of its parameters.
fn command(head: &str, parameters: &Value, rules: &[RuleRef]) -> String {
    let mut flags = Vec::new();
    flatten("", parameters, &mut flags);
    // Of the items, only a scheduled task chooses whether to name its group.
    let is_task = parameters.get("LaunchTime").is_some();
    flags.retain(|(name, _)| name != "RegionId" && (name != "ScalingGroupId" || is_task));
    let mut rules = rules.iter();
    let mut text = format!("  {head}");
    for (name, value) in &flags {
        let runs_a_rule = name == "ScheduledAction" || name.starts_with("AlarmAction.");
        let word = match (name.as_str(), runs_a_rule.then(|| rules.next()).flatten()) {
            (_, Some(RuleRef::Rule(id))) => format!("\"$rule_{id}\""),
            ("ScalingGroupId", _) => "\"$group_id\"".to_owned(),
            ("NotificationArn", _) => {
                quote(value).replace(REGION, "'\"$region\"'").replace(ACCOUNT, "'\"$account\"'")
            }
            _ => quote(value),
        };
        // Without the equals sign, a value such as -1 would be read as a flag.
        let glue = if value.starts_with('-') { "=" } else { " " };
        text += &format!(" \\\n    --{}{glue}{word}", quote(name));
    }
    text + "\n"
}

/// The command line speaks API 2014-08-28, where lists are singular and numbered from 1.
fn flatten(name: &str, value: &Value, flat: &mut Vec<(String, String)>) {
    match value {
        Value::Null => {}
        Value::String(text) => flat.push((name.to_owned(), text.clone())),
        Value::Object(members) => members
            .iter()
            .for_each(|(key, value)| flatten(format!("{name}.{key}").trim_start_matches('.'), value, flat)),
        Value::Array(items) => {
            let singular = match name {
                "RemovalPolicies" => "RemovalPolicy",
                "AlarmActions" | "Dimensions" | "Expressions" | "StepAdjustments" | "AlarmDimensions"
                | "NotificationTypes" | "Tags" => &name[..name.len() - 1],
                // These two are JSON text in that version.
                "LoadBalancerIds" | "DBInstanceIds" => {
                    return flat.push((name.to_owned(), value.to_string()));
                }
                _ => name,
            };
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| flatten(&format!("{singular}.{}", index + 1), item, flat));
        }
        other => flat.push((name.to_owned(), other.to_string())),
    }
}
