//! Task JSON: each item holds exactly the parameters of its Create call in API 2022-02-22.

use serde_json::{Value, json};

use super::Selection;
use crate::alibaba::{
    Alarm, Condition, Field, Group, MetricType, Notification, Repeat, Rule, RuleKind, RuleRef, Task,
    TaskAction,
};
use crate::choice::Choice;
use crate::finding::Id;
use crate::source::Written;
use crate::source::json::{number, pretty, without_nulls};

pub const GROUP_ID: &str = "{{group-id}}";
pub const REGION: &str = "{{region}}";
pub const ACCOUNT: &str = "{{account-id}}";

pub fn write(group: &Group, only: Option<Id>) -> Written {
    Written {
        text: pretty(&tree(group, only)),
        notes: group.export_notes(),
        effects: vec![group.effect_of_creating(only)],
    }
}

/// With `only`, just that alarm, task or rule, and the rules that it runs.
pub fn tree(group: &Group, only: Option<Id>) -> Value {
    let Selection { rules, alarms, tasks, notifications } = group.select(only);
    let disabled: Vec<&str> =
        alarms.iter().filter(|alarm| !alarm.enabled).map(|alarm| alarm.name.as_str()).collect();
    without_nulls(json!({
        "ScalingGroup": own_parameters(group),
        "ScalingRules": rules.iter().map(|item| rule(group, item)).collect::<Value>(),
        "Alarms": alarms.iter().map(|item| alarm(group, item)).collect::<Value>(),
        "ScheduledTasks": tasks.iter().map(|item| task(group, item)).collect::<Value>(),
        "NotificationConfigurations": notifications.iter().map(|item| notification(group, item)).collect::<Value>(),
        "DisabledAlarms": (!disabled.is_empty()).then_some(disabled),
        "InactiveGroup": (!group.active).then_some(true),
    }))
}

/// Without guesses. If there are any, the group's id says that these are changes to a group that exists.
pub(super) fn own_parameters(group: &Group) -> Value {
    let known = |field, value: Value| (!group.guesses(field)).then_some(value);
    let own = json!({
        "RegionId": region(group),
        "ScalingGroupId": (!group.guessed_fields().is_empty()).then(|| text(&group.id).unwrap_or(GROUP_ID)),
        "ScalingGroupName": known(Field::Name, text(&group.name).into()),
        "MinSize": known(Field::Minimum, group.minimum.into()),
        "MaxSize": known(Field::Maximum, group.maximum.into()),
        "DesiredCapacity": group.desired,
        "DefaultCooldown": known(Field::Cooldown, group.cooldown.into()),
    });
    merged([own, group.kept.clone().into()])
}

pub(super) fn notification(group: &Group, notification: &Notification) -> Value {
    let arn =
        region(group).map_or(notification.arn.clone(), |region| notification.arn.replace(REGION, region));
    let types: Vec<_> = notification.events.iter().map(|event| event.wire()).collect();
    item(
        group,
        [json!({ "NotificationArn": arn, "NotificationTypes": types }), notification.kept.clone().into()],
    )
}

pub fn ari_placeholder(rule_name: &str) -> String {
    format!("{{{{ari:{rule_name}}}}}")
}

fn text(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

fn region(group: &Group) -> Option<&str> {
    text(&group.region)
}

fn merged<const N: usize>(objects: [Value; N]) -> Value {
    without_nulls(
        objects
            .into_iter()
            .filter_map(|object| if let Value::Object(members) = object { Some(members) } else { None })
            .flatten()
            .collect(),
    )
}

fn item<const N: usize>(group: &Group, parts: [Value; N]) -> Value {
    merged([
        json!({ "RegionId": region(group), "ScalingGroupId": text(&group.id).unwrap_or(GROUP_ID) }),
        merged(parts),
    ])
}

fn ari(group: &Group, reference: &RuleRef) -> String {
    match reference {
        RuleRef::Rule(id) => ari_placeholder(group.name_of(*id)),
        RuleRef::Absent(ari) if ari.starts_with("ari:") => ari.clone(),
        RuleRef::Absent(name) => ari_placeholder(name),
    }
}

fn dimensions(pairs: &[(String, String)]) -> Option<Value> {
    (!pairs.is_empty()).then(|| {
        pairs.iter().map(|(key, value)| json!({ "DimensionKey": key, "DimensionValue": value })).collect()
    })
}

pub(super) fn rule(group: &Group, rule: &Rule) -> Value {
    let fields = match &rule.kind {
        RuleKind::Simple(it) => json!({
            "ScalingRuleType": "SimpleScalingRule",
            "AdjustmentType": it.adjustment.wire(),
            "AdjustmentValue": it.value,
            "MinAdjustmentMagnitude": it.least,
            "Cooldown": it.cooldown,
        }),
        RuleKind::Steps(it) => json!({
            "ScalingRuleType": "StepScalingRule",
            "AdjustmentType": it.adjustment.wire(),
            "MinAdjustmentMagnitude": it.least,
            "EstimatedInstanceWarmup": it.warm_up,
            "StepAdjustments": it.steps.iter().map(|step| without_nulls(json!({
                "MetricIntervalLowerBound": step.lower.map(number),
                "MetricIntervalUpperBound": step.upper.map(number),
                "ScalingAdjustment": step.value,
            }))).collect::<Value>(),
        }),
        RuleKind::Tracking(it) => json!({
            "ScalingRuleType": "TargetTrackingScalingRule",
            "MetricType": (it.metric_type == MetricType::Custom).then_some("custom"),
            "MetricName": it.metric,
            "TargetValue": number(it.target),
            "EstimatedInstanceWarmup": it.warm_up,
            "DisableScaleIn": it.disable_scale_in,
            "ScaleOutEvaluationCount": it.out_count,
            "ScaleInEvaluationCount": it.in_count,
            "AlarmOptions": (it.period != 60).then(|| json!({ "Period": it.period })),
            "AlarmDimensions": dimensions(&it.dimensions),
        }),
        RuleKind::Kept(fields) => fields.clone().into(),
    };
    item(group, [json!({ "ScalingRuleName": rule.name }), fields])
}

pub(super) fn alarm(group: &Group, alarm: &Alarm) -> Value {
    let condition = |condition: &Condition| {
        json!({
            "MetricName": condition.metric,
            "Period": condition.period,
            "Statistics": condition.statistic.wire(),
            "ComparisonOperator": condition.comparison.wire(),
            "Threshold": number(condition.threshold),
        })
    };
    let conditions = match &alarm.conditions[..] {
        [only] => condition(only),
        several => {
            json!({ "Expressions": several.iter().map(condition).collect::<Value>(), "ExpressionsLogicOperator": alarm.join.wire() })
        }
    };
    let head = json!({ "Name": alarm.name, "Description": text(&alarm.description), "MetricType": alarm.metric_type.wire() });
    let rest = json!({
        "GroupId": alarm.application_group.filter(|_| alarm.metric_type == MetricType::Custom),
        "Dimensions": dimensions(&alarm.dimensions),
        "EvaluationCount": alarm.count,
        "Effective": alarm.effective.api_form(),
        "AlarmActions": alarm.rules.iter().map(|rule| ari(group, rule)).collect::<Value>(),
    });
    item(group, [head, conditions, rest])
}

pub(super) fn task(group: &Group, task: &Task) -> Value {
    let time = |time: chrono::NaiveDateTime| time.format("%Y-%m-%dT%H:%MZ").to_string();
    let recurrence = match &task.repeat {
        Repeat::Once => None,
        Repeat::Daily { every } => Some(("Daily", every.to_string())),
        Repeat::Weekly(days) => {
            Some(("Weekly", days.later_by(1).iter().map(|day| day.to_string()).collect::<Vec<_>>().join(",")))
        }
        Repeat::Monthly { first, last } => Some(("Monthly", format!("{first}-{last}"))),
        Repeat::LastOfMonth => Some(("Cron", task.launch.format("%-M %-H L * ?").to_string())),
        Repeat::Cron(text) => Some(("Cron", text.clone())),
    };
    let action = match &task.action {
        // A task names either a rule or a group, never both.
        TaskAction::Run(rule) => json!({ "ScalingGroupId": null, "ScheduledAction": ari(group, rule) }),
        TaskAction::Set { minimum, maximum, desired } => {
            json!({ "MinValue": minimum, "MaxValue": maximum, "DesiredCapacity": desired })
        }
    };
    let rest = json!({
        "LaunchTime": time(task.launch),
        "LaunchExpirationTime": task.retry,
        "RecurrenceType": recurrence.as_ref().map(|(kind, _)| kind),
        "RecurrenceValue": recurrence.as_ref().map(|(_, value)| value),
        "RecurrenceEndTime": task.until.filter(|_| recurrence.is_some()).map(time),
        "TaskEnabled": task.enabled,
    });
    merged([
        item(group, [json!({ "ScheduledTaskName": task.name, "Description": text(&task.description) })]),
        action,
        rest,
    ])
}
