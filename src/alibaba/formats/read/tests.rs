use serde_json::json;

use super::*;
use crate::alibaba::Repeat;
use crate::alibaba::fixtures::*;
use crate::alibaba::formats::tasks;
use crate::finding::unresolved::Cause;
use crate::time::{Days, TimeOfDay, Weekly, at};

fn open(text: &str) -> Vec<Group> {
    read(&crate::source::json::parse_all(text, 0).unwrap())
        .unwrap()
        .into_iter()
        .map(|(group, _)| group)
        .collect()
}

fn remarks(group: &Group) -> String {
    let part = |field: &crate::finding::unresolved::Unresolved| {
        if let Cause::Part { what } = &field.cause { what.to_string() } else { panic!("{field:?}") }
    };
    group.unresolved.iter().map(part).collect()
}

#[test]
fn job_6_steps_export_as_offsets_and_open_again() {
    let group = article();
    let written = tasks::tree(&group, None);
    let steps = json!([
        {"MetricIntervalLowerBound": 0, "MetricIntervalUpperBound": 10, "ScalingAdjustment": 1},
        {"MetricIntervalLowerBound": 10, "MetricIntervalUpperBound": 20, "ScalingAdjustment": 3},
        {"MetricIntervalLowerBound": 20, "ScalingAdjustment": 5},
    ]);
    assert_eq!(written["ScalingRules"][0]["StepAdjustments"], steps);
    assert_eq!(written["Alarms"][0]["AlarmActions"], json!(["{{ari:add-steps}}"]));
    assert_eq!(tasks::tree(&open(&written.to_string())[0], None), written);
    let one_task = tasks::tree(&group, Some(group.alarms[1].id));
    assert_eq!(
        (one_task["ScalingRules"].as_array().unwrap().len(), &one_task["ScalingRules"][0]["AdjustmentValue"]),
        (1, &json!(-1))
    );
}

#[test]
fn monday_morning_in_shanghai_is_exported_as_sunday_night() {
    let mut group = article();
    group.add_task(
        "warm",
        group.setting_minimum(10),
        Weekly::starting(Days::WEEKDAYS, TimeOfDay::new(7, 30)),
        "Asia/Shanghai",
        at("2027-01-01"),
    );
    let written = tasks::tree(&group, None);
    let task = &written["ScheduledTasks"][0];
    assert_eq!(
        (&task["LaunchTime"], &task["RecurrenceValue"]),
        (&json!("2027-01-03T23:30Z"), &json!("0,1,2,3,4"))
    );
    assert_eq!(open(&written.to_string())[0].tasks[0].repeat, Repeat::Weekly(Days::WEEKDAYS.later_by(-1)));
}

#[test]
fn problem_27_a_rules_own_value_and_cooldown_survive() {
    let rule = json!({"ScalingRuleName": "less", "AdjustmentType": "QuantityChangeInCapacity", "AdjustmentValue": -2, "Cooldown": 120});
    let written = tasks::tree(&open(&rule.to_string())[0], None);
    assert_eq!(
        (&written["ScalingRules"][0]["AdjustmentValue"], &written["ScalingRules"][0]["Cooldown"]),
        (&json!(-2), &json!(120))
    );
}

#[test]
fn replies_of_both_versions_are_joined_by_ari() {
    let ari = |id| format!("ari:acs:ess:cn-beijing:1:scalingrule/{id}");
    let rules = json!({"TotalCount": 3, "ScalingRules": [
        {"ScalingGroupId": "asg-1", "ScalingRuleAri": ari("a"), "ScalingRuleName": "more", "AdjustmentType": "TotalCapacity", "AdjustmentValue": 5},
        {"ScalingGroupId": "asg-1", "ScalingRuleAri": ari("t"), "ScalingRuleName": "track", "ScalingRuleType": "TargetTrackingScalingRule", "MetricName": "CpuUtilization", "TargetValue": 80},
        {"ScalingGroupId": "asg-1", "ScalingRuleName": "guess", "ScalingRuleType": "PredictiveScalingRule", "PredictiveValueBuffer": 10},
    ]});
    let alarm = |name, id| json!({"ScalingGroupId": "asg-1", "Name": name, "MetricName": "CpuUtilization", "Period": 60, "ComparisonOperator": "<", "Threshold": 56, "AlarmActions": {"AlarmAction": [ari(id)]}});
    let alarms = json!({"TotalCount": 12, "AlarmList": {"Alarm": [alarm("own", "a"), alarm("TargetTracking-t-AlarmLow", "t")]}});
    let [group] = &open(&format!("{rules}\n{alarms}"))[..] else { panic!() };
    assert_eq!(
        (group.region.as_str(), group.alarms.len(), &group.alarms[0].rules[0]),
        ("cn-beijing", 1, &RuleRef::Rule(1))
    );
    assert_eq!(group.rules[1].generated_alarms(0.8)[1].conditions[0].threshold, 56.0);
    assert_eq!(tasks::tree(group, None)["ScalingRules"][2]["PredictiveValueBuffer"], 10);
    assert!(
        remarks(group).contains("2 of 12 event-triggered tasks")
            && remarks(group).contains("DescribeScalingGroups")
    );
}

#[test]
fn every_public_reply_opens_alone_and_together() {
    let names = ["Alarms", "NotificationConfigurations", "ScalingGroups", "ScalingRules", "ScheduledTasks"];
    let Some(texts) = names
        .iter()
        .map(|name| crate::testing::shared_text(&format!("corpus/alibaba/Describe{name}.2014-08-28.json")))
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let alone: Vec<Vec<Group>> = texts.iter().map(|text| open(text)).collect();
    assert_eq!(alone.iter().map(Vec::len).collect::<Vec<_>>(), [2, 2, 1, 1, 1]);
    assert!(alone.iter().flatten().all(|group| !remarks(group).is_empty()));
    assert!(!alone[0][0].alarms[0].enabled && alone[0][0].alarms[0].dimensions.is_empty());
    assert_eq!((alone[2][0].minimum, alone[2][0].maximum, alone[2][0].active), (1, 2, false));
    assert!(remarks(&alone[4][0]).contains("2 of 34 scheduled tasks"));
    assert_eq!(open(&texts.concat()).len(), 6);
}
