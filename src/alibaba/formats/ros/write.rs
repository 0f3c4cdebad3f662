//! The group as a new stack.

use serde_json::{Map, Value, json};

use super::*;
use crate::alibaba::formats::tasks::{self, ACCOUNT, REGION};
use crate::alibaba::formats::{Selection, terraform};
use crate::alibaba::{Group, RuleRef};
use crate::finding::Id;
use crate::message::Undeployable;
use crate::source::Written;
use crate::source::json::{pretty, without_nulls};

/// The API's parameters that ROS has no property for, each with what it says.
const UNSAYABLE: [(&str, &str); 8] = [
    ("Effective", "the effective period"),
    ("Expressions", "the several conditions"),
    ("AlarmOptions", "the period"),
    ("AlarmDimensions", "the dimensions"),
    ("HybridMetrics", "the hybrid metrics"),
    ("HybridMonitorNamespace", "the hybrid metrics"),
    ("TimeZone", "the time zone"),
    ("MessageEncoding", "the encoding"),
];

pub fn write(group: &Group, only: Option<Id>) -> Result<Written, String> {
    let selection = group.select(only);
    selection.require_rules()?;
    let Selection { rules, alarms, tasks, notifications } = &selection;
    if group.ids().any(|id| {
        group.live_id(id).is_some() && (selection.holds_task(id) || rules.iter().any(|rule| rule.id == id))
    }) {
        return Err(Undeployable::RosCannotImport.into());
    }
    let is_declared = group.is_declared(only) && group.id.is_empty();
    let group_id = json!({ "Ref": if is_declared { GROUP } else { "ScalingGroupId" } });
    let label =
        |kind: &str, id: Id| format!("{kind}{id}{}", terraform::label(group, id).replace(['-', '_'], ""));
    let ari = |rule: &RuleRef| match rule {
        RuleRef::Rule(id) => json!({ "Fn::GetAtt": [label(RULE, *id), "ScalingRuleAri"] }),
        RuleRef::Absent(ari) => ari.as_str().into(),
    };
    let (mut resources, mut parameters, mut notes) = (Map::new(), Map::new(), group.export_notes());
    let mut add = |label: String, kind: &str, name: &str, mut own: Value| {
        if let Some(id) = own.get_mut("ScalingGroupId") {
            id.clone_from(&group_id);
        }
        let resource = json!({ "Type": format!("{PREFIX}{kind}"), "Properties": properties(name, own)? });
        resources.insert(label, resource);
        Ok::<_, Undeployable>(())
    };
    if is_declared {
        let mut own = tasks::own_parameters(group);
        if group.vswitches().is_empty() {
            parameters.insert(
                "VSwitchIds".to_owned(),
                json!({ "Type": "Json", "Description": "A list of vSwitch ids." }),
            );
            own["VSwitchIds"] = json!({ "Ref": "VSwitchIds" });
        }
        let inline = notifications.iter().map(|notification| {
            let mut own = properties(&notification.arn, tasks::notification(group, notification))?;
            own["ScalingGroupId"].take();
            own["NotificationArn"] = with_references(own["NotificationArn"].as_str().unwrap_or_default());
            Ok(without_nulls(own))
        });
        let inline: Vec<Value> = inline.collect::<Result<_, Undeployable>>()?;
        own["NotificationConfigurations"] = (!inline.is_empty()).then_some(inline).into();
        add(GROUP.to_owned(), GROUP, &group.name, own)?;
        notes.push("The group needs a scaling configuration before it can be enabled.".to_owned());
    } else if let Some(first) = notifications.iter().find(|own| group.live_id(own.id).is_none()) {
        return Err(unsayable("a notification for a group that exists, as that", &first.arn).into());
    } else {
        let default = Some(&group.id).filter(|id| !id.is_empty());
        parameters.insert(
            "ScalingGroupId".to_owned(),
            without_nulls(json!({ "Type": "String", "Default": default })),
        );
        notes.push(
            "The group itself is not declared here. It must exist, and none of its own settings change."
                .to_owned(),
        );
    }
    for rule in rules {
        let own = tasks::rule(group, rule);
        if own.get("MetricType").is_some_and(|kind| kind != "system") {
            return Err(unsayable("the kind of metric", &rule.name).into());
        }
        add(label(RULE, rule.id), RULE, &rule.name, own)?;
    }
    for alarm in alarms {
        let mut own = tasks::alarm(group, alarm);
        own["AlarmActions"] = alarm.rules.iter().map(ari).collect();
        add(label(ALARM, alarm.id), ALARM, &alarm.name, own)?;
        if !alarm.enabled {
            let switch = json!({ "AlarmTaskId": { "Fn::GetAtt": [label(ALARM, alarm.id), "AlarmTaskId"] }, "Enable": false });
            add(label(ALARM_SWITCH, alarm.id), ALARM_SWITCH, &alarm.name, switch)?;
        }
    }
    for task in tasks {
        let mut own = tasks::task(group, task);
        own["ScheduledAction"] = task.action.rule().map(ari).into();
        add(label(TASK, task.id), TASK, &task.name, own)?;
    }
    let parameters = (!parameters.is_empty()).then_some(parameters);
    let template =
        json!({ "ROSTemplateFormatVersion": "2015-09-01", "Parameters": parameters, "Resources": resources });
    Ok(Written {
        text: pretty(&without_nulls(template)),
        notes,
        effects: vec![group.effect_of_creating(only)],
    })
}

fn unsayable(what: &'static str, name: &str) -> Undeployable {
    Undeployable::Unsayable { format: "ROS", what, name: name.to_owned() }
}

/// From the parameters of an item's Create call.
fn properties(name: &str, parameters: Value) -> Result<Value, Undeployable> {
    let parameters = without_nulls(parameters);
    if let Some((_, what)) = UNSAYABLE.iter().find(|(key, _)| parameters.get(key).is_some()) {
        return Err(unsayable(what, name));
    }
    let renamed = |(key, value): (&String, &Value)| {
        let own = RENAMED.iter().find(|(in_api, _)| in_api == key).map_or(key.as_str(), |(_, own)| own);
        (own.to_owned(), value.clone())
    };
    Ok(parameters
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| *key != "RegionId")
        .map(renamed)
        .collect())
}

fn with_references(arn: &str) -> Value {
    if !arn.contains(REGION) && !arn.contains(ACCOUNT) {
        return arn.into();
    }
    let text =
        arn.replace("${", "${!").replace(REGION, "${ALIYUN::Region}").replace(ACCOUNT, "${ALIYUN::TenantId}");
    json!({ "Fn::Sub": text })
}
