//! A shell script of `aliyun ess` calls, made from the task JSON so that the two cannot differ.

use serde_json::Value;

use super::tasks::{self, ACCOUNT, GROUP_ID, REGION};
use crate::alibaba::Group;
use crate::finding::Id;
use crate::source::Written;
use crate::source::shell::quote;

const HEAD: &str = r#"#!/bin/sh
# Creates an Auto Scaling policy with the aliyun command line: rules first, then the tasks that run them.
# Set SCALING_GROUP_ID to add it to a group that exists. Otherwise a group is created, which needs
# a scaling configuration before it can be enabled.
set -eu

# Prints one text field of a JSON reply, and fails if it is not there.
field() {
  value=$(printf '%s\n' "$reply" | sed -n "s/.*\"$1\"[[:space:]]*:[[:space:]]*\"\([^\"]*\)\".*/\1/p")
  [ -n "$value" ] || { printf 'No %s in the reply: %s\n' "$1" "$reply" >&2; exit 1; }
  printf '%s' "$value"
}
"#;

pub fn write(group: &Group, only: Option<Id>) -> Written {
    let json = tasks::tree(group, only);
    let items = |key: &str| json[key].as_array().cloned().unwrap_or_default();
    let mut script = Script { text: HEAD.to_owned(), aris: Vec::new() };
    let region = if group.region.is_empty() {
        "\"${REGION_ID:?Set REGION_ID to the region of the group}\"".to_owned()
    } else {
        quote(&group.region)
    };
    script.text += &format!(
        "\nregion={region}\ngroup_id={}\ngroup_id=${{SCALING_GROUP_ID:-$group_id}}\n",
        quote(&group.id)
    );

    script.text += "\nif [ -z \"$group_id\" ]; then\n";
    script.call("  ", "CreateScalingGroup", &json["ScalingGroup"], Some(("group_id", "ScalingGroupId")));
    if only.is_none() {
        script.text += "else\n";
        let sizes = ["MinSize", "MaxSize", "DesiredCapacity", "DefaultCooldown"]
            .map(|key| (key.to_owned(), json["ScalingGroup"][key].clone()));
        script.call(
            "  ",
            "ModifyScalingGroup",
            &[("ScalingGroupId".to_owned(), GROUP_ID.into())].into_iter().chain(sizes).collect(),
            None,
        );
    }
    script.text += "fi\n";

    for (index, rule) in items("ScalingRules").iter().enumerate() {
        let variable = format!("rule_{}", index + 1);
        script.text += "\n";
        script.call("", "CreateScalingRule", rule, Some((&variable, "ScalingRuleAri")));
        script
            .aris
            .push((tasks::ari_placeholder(rule["ScalingRuleName"].as_str().unwrap_or_default()), variable));
    }
    for alarm in items("Alarms") {
        let disabled = items("DisabledAlarms").contains(&alarm["Name"]);
        script.text += "\n";
        script.call("", "CreateAlarm", &alarm, disabled.then_some(("alarm_id", "AlarmTaskId")));
        if disabled {
            script.text += "aliyun ess DisableAlarm --RegionId \"$region\" --AlarmTaskId \"$alarm_id\"\n";
        }
    }
    for task in items("ScheduledTasks") {
        script.text += "\n";
        script.call("", "CreateScheduledTask", &task, None);
    }
    if json["NotificationConfigurations"].to_string().contains(ACCOUNT) {
        script.text += match script.aris.is_empty() {
            true => "\naccount_id=${ACCOUNT_ID:?Set ACCOUNT_ID to the id of your account}\n",
            false => {
                "\n# The fifth part of an ARI is the account.\naccount_id=$(printf '%s' \"$rule_1\" | cut -d: -f5)\n"
            }
        };
    }
    for notification in items("NotificationConfigurations") {
        script.text += "\n";
        script.call("", "CreateNotificationConfiguration", &notification, None);
    }
    let mut notes = group.export_notes();
    if !group.active {
        notes.push("The group is not active. The script neither enables nor disables it.".to_owned());
    }
    Written { text: script.text, notes }
}

struct Script {
    text: String,
    /// Each rule's placeholder, and the variable that holds its ARI.
    aris: Vec<(String, String)>,
}

impl Script {
    /// `keep` names a variable, and the field of the reply to put in it.
    fn call(&mut self, indent: &str, action: &str, parameters: &Value, keep: Option<(&str, &str)>) {
        let mut flat = Vec::new();
        flatten("", parameters, &mut flat);
        let arguments = flat.iter().filter(|(name, _)| name != "RegionId").map(|(name, value)| {
            let plain_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
            // Without the equals sign, a value such as -1 would be read as a flag.
            let glue = if value.starts_with('-') { "=" } else { " " };
            format!(
                " \\\n{indent}  --{}{glue}{}",
                if plain_name { name.clone() } else { quote(name) },
                self.word(name, value)
            )
        });
        let command = format!("aliyun ess {action} --RegionId \"$region\"{}", arguments.collect::<String>());
        self.text += &match keep {
            Some((variable, field)) => {
                format!("{indent}reply=$({command})\n{indent}{variable}=$(field {field})\n")
            }
            None => format!("{indent}{command}\n"),
        };
    }

    /// Placeholders become variables only in the parameters where they belong.
    fn word(&self, name: &str, value: &str) -> String {
        let ari = self.aris.iter().find(|(placeholder, _)| placeholder == value && name.contains("Action"));
        match (name, ari) {
            (_, Some((_, variable))) => format!("\"${variable}\""),
            ("ScalingGroupId", _) => "\"$group_id\"".to_owned(),
            ("NotificationArn", _) => {
                quote(value).replace(REGION, "'\"$region\"'").replace(ACCOUNT, "'\"$account_id\"'")
            }
            _ => quote(value),
        }
    }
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
