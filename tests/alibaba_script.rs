//! The exported script, run against a stand-in `aliyun` that keeps state. No test calls a cloud.
#![cfg(unix)]

pub mod common;

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use common::*;
use serde_json::{Value, json};

struct Account {
    /// The test's own folder, under the folder of scratch files.
    name: String,
    aliyun: String,
    state: String,
}

impl Account {
    /// `state` lists the items that exist, under the nouns of their calls.
    fn new(state: Value) -> Option<Self> {
        let python = needs("SCALEWRIGHT_PYTHON")?;
        let schemas = needs("SCALEWRIGHT_SHARED").map(|shared| shared.join("reference/schemas/aliyun-cli"));
        let name = std::thread::current().name()?.to_owned();
        let state = scratch(&format!("{name}/state.json"), state.to_string());
        let launcher = format!(
            "#!/bin/sh\nALIYUN_STATE='{state}' ALIYUN_SCHEMAS='{}' exec '{}' -S '{}' \"$@\"\n",
            schemas.unwrap_or_default().display(),
            python.display(),
            in_project("tests/validators/aliyun.py")
        );
        let aliyun = scratch(&format!("{name}/aliyun"), launcher);
        std::fs::set_permissions(&aliyun, std::fs::Permissions::from_mode(0o755)).unwrap();
        Some(Self { name, aliyun, state })
    }

    /// A group of 34 with one rule and one task each way.
    fn in_production() -> Option<Self> {
        let ari = |id: &str| format!("ari:acs:ess:cn-hangzhou:42:scalingrule/{id}");
        let rule = |id, name, value| {
            json!({"ScalingGroupId": "asg-live", "ScalingRuleId": id, "ScalingRuleAri": ari(id), "ScalingRuleName": name,
                "AdjustmentType": "QuantityChangeInCapacity", "AdjustmentValue": value})
        };
        let alarm = |id, name, operator, threshold, rule| {
            json!({"ScalingGroupId": "asg-live", "AlarmTaskId": id, "Name": name, "MetricName": "CpuUtilization", "Period": 60,
                "Statistics": "Average", "ComparisonOperator": operator, "Threshold": threshold, "EvaluationCount": 3,
                "Enable": true, "AlarmActions": {"AlarmAction": [ari(rule)]}})
        };
        Self::new(json!({
            "ScalingGroup": [{"ScalingGroupId": "asg-live", "ScalingGroupName": "web", "RegionId": "cn-hangzhou", "MinSize": 30,
                "MaxSize": 100, "DesiredCapacity": 34, "DefaultCooldown": 600, "LifecycleState": "Active"}],
            "ScalingRule": [rule("asr-a", "out", 2), rule("asr-b", "in", -1)],
            "Alarm": [alarm("a1", "high", ">=", 70.0, "asr-a"), alarm("a2", "low", "<=", 20.0, "asr-b")],
        }))
    }

    fn state(&self) -> Value {
        json(&std::fs::read_to_string(&self.state).unwrap())
    }

    fn change(&self, change: impl FnOnce(&mut Value)) {
        let mut state = self.state();
        change(&mut state);
        std::fs::write(&self.state, state.to_string()).unwrap();
    }

    /// What the script printed, and the calls by which it changed anything.
    fn run(&self, design: &Value, options: &[&str], vswitches: &str) -> (Done, Vec<String>) {
        let exported = scalewright(&["export", "-", "--to", "script"], design.to_string());
        assert!(!exported.out.is_empty(), "{}", exported.err);
        let script = scratch(&format!("{}/apply.sh", self.name), exported.out);
        let log = || self.state()["log"].as_array().cloned().unwrap_or_default();
        let before = log().len();
        let path = format!("{}:{}", self.aliyun.trim_end_matches("/aliyun"), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.arg(script).args(options).env_clear().env("PATH", path).env("VSWITCH_IDS", vswitches);
        let done = Done::from(command.output().unwrap());
        (done, log()[before..].iter().map(|call| call.as_str().unwrap().to_owned()).collect())
    }

    fn apply(&self, design: &Value, options: &[&str]) -> Vec<String> {
        let (done, calls) = self.run(design, options, "vsw-1,vsw-2");
        assert_eq!(done.status, 0, "{}{}", done.out, done.err);
        calls
    }

    /// The design that every page of these Describe calls opens as.
    fn opened(&self, lists: &[&str]) -> Value {
        let group = self.state()["ScalingGroup"][0]["ScalingGroupId"].as_str().unwrap().to_owned();
        let mut replies = String::new();
        for list in lists {
            for page in 1..=if list.starts_with("Notification") { 1 } else { 4 } {
                let (page, mut call) = (page.to_string(), Command::new(&self.aliyun));
                call.args(["ess", &format!("Describe{list}"), "--RegionId", "cn-hangzhou"]);
                call.args(match *list {
                    "NotificationConfigurations" => vec!["--ScalingGroupId", &group],
                    "ScalingRules" => vec!["--PageNumber", &page, "--ShowAlarmRules", "true"],
                    _ => vec!["--PageNumber", &page],
                });
                replies += &Done::from(call.output().unwrap()).out;
            }
        }
        json(&scalewright(&["export", "-", "--to", "design"], replies).out)
    }
}

const EVERY_LIST: [&str; 5] =
    ["ScalingGroups", "ScalingRules", "Alarms", "ScheduledTasks", "NotificationConfigurations"];
const NO_CALLS: [&str; 0] = [];

fn group(design: &mut Value) -> &mut Value {
    &mut design["policy"]["alibaba"]
}

/// The size in every minute of the policy of `design`, under the load of `example`.
fn sizes(design: &Value, example: &Value) -> String {
    let mut both = example.clone();
    both["policy"] = design["policy"].clone();
    let run = scalewright(&["simulate", "-", "--format", "csv"], both.to_string());
    assert!(run.out.lines().count() > 1000, "{}", run.err);
    run.out
}

#[test]
fn a_group_is_created_opened_edited_and_applied_twice() {
    for name in ["alibaba-tracking", "alibaba-steps", "alibaba-queue", "alibaba-campaign"] {
        let Some(account) = Account::new(json!({})) else { return };
        let first = json(&example(name));
        assert_eq!(account.apply(&first, &["--dry-run"]), NO_CALLS);
        assert_eq!(account.apply(&first, &[])[0], "CreateScalingGroup");
        assert_eq!(account.state()["ScalingGroup"][0]["VSwitchIds"]["VSwitchId"], json!(["vsw-1", "vsw-2"]));
        assert_eq!(account.apply(&first, &[]), NO_CALLS, "{name}");

        let mut design = account.opened(&EVERY_LIST);
        assert!(sizes(&design, &first) == sizes(&first, &first), "{name}");
        group(&mut design)["maximum"] = json!(17);
        group(&mut design)["rules"][0]["name"] = json!("renamed");
        assert_eq!(account.apply(&design, &[]), ["ModifyScalingGroup", "ModifyScalingRule"], "{name}");
        assert_eq!(account.apply(&design, &[]), NO_CALLS);
        assert!(sizes(&account.opened(&EVERY_LIST), &first) == sizes(&design, &first), "{name}");
    }
}

#[test]
fn every_field_and_awkward_text_arrive_intact() {
    let Some(account) = Account::new(json!({})) else { return };
    let mut design =
        json(&std::fs::read_to_string(in_project("tests/fixtures/v1/alibaba.scalewright.json")).unwrap());
    let awkward = "-it's \"$HOME\" `id` $(id) \\ * a=b\nsecond line";
    group(&mut design)["id"] = json!("");
    let alarm = &mut group(&mut design)["alarms"][0];
    (alarm["description"], alarm["enabled"]) = (json!(awkward), json!(false));
    let alarms = group(&mut design)["alarms"].as_array_mut().unwrap();
    // One runs a rule of another account.
    alarms
        .iter_mut()
        .for_each(|alarm| alarm["rules"].as_array_mut().unwrap().retain(|rule| rule["absent"].is_null()));
    account.apply(&design, &[]);
    let alarm = &account.state()["Alarm"][0];
    assert_eq!((&alarm["Description"], &alarm["Enable"]), (&json!(awkward), &json!(false)));
    assert_eq!(account.apply(&design, &[]), NO_CALLS);
}

#[test]
fn a_new_group_without_a_vswitch_stops_before_its_first_change() {
    let Some(account) = Account::new(json!({})) else { return };
    let (done, calls) = account.run(&json(&example("alibaba-steps")), &[], "");
    assert!(done.status == 1 && done.err.contains("VSWITCH_IDS") && calls.is_empty(), "{}", done.err);
}

#[test]
fn a_guess_never_reaches_a_live_group() {
    let Some(account) = Account::in_production() else { return };
    let (before, mut design) =
        (account.state()["ScalingGroup"].clone(), account.opened(&["ScalingRules", "Alarms"]));
    group(&mut design)["alarms"][0]["conditions"][0]["threshold"] = json!(65.5);
    assert_eq!(account.apply(&design, &[]), ["ModifyAlarm"]);
    assert_eq!(
        (&account.state()["ScalingGroup"], &account.state()["Alarm"][0]["Threshold"]),
        (&before, &json!(65.5))
    );
    for format in ["tasks", "terraform"] {
        let exported = scalewright(&["export", "-", "--to", format], design.to_string());
        let text = exported.out.to_lowercase().replace('_', "");
        assert!(
            text.contains("asg-live")
                && ["minsize", "maxsize", "defaultcooldown"].iter().all(|key| !text.contains(key))
        );
        assert!(exported.err.contains("only guesses them: the group's name, minimum, maximum and cooldown"));
    }
}

#[test]
fn the_desired_size_moves_only_when_it_is_edited_or_outside_the_bounds() {
    let Some(account) = Account::in_production() else { return };
    let mut design = account.opened(&EVERY_LIST);
    let desired = || account.state()["ScalingGroup"][0]["DesiredCapacity"].clone();
    account.change(|state| state["ScalingGroup"][0]["DesiredCapacity"] = json!(60));
    assert_eq!(account.apply(&design, &[]), NO_CALLS);
    for (field, value, expected) in [
        ("maximum", json!(50), json!(50)),
        ("desired", json!(40), json!(40)),
        ("desired", Value::Null, Value::Null),
    ] {
        group(&mut design)[field] = value;
        account.apply(&design, &[]);
        assert_eq!(desired(), expected);
    }
}

#[test]
fn what_the_design_removed_is_listed_and_deleted_only_when_asked() {
    let Some(account) = Account::in_production() else { return };
    let mut design = account.opened(&EVERY_LIST);
    for list in ["alarms", "rules"] {
        group(&mut design)[list].as_array_mut().unwrap().pop();
    }
    let task = |id, group| json!({"ScheduledTaskId": id, "ScheduledTaskName": id, "ScalingGroupId": group, "MinValue": 40});
    account.change(|state| {
        state["ScheduledTask"] = json!([task("added-since", "asg-live"), task("of-another", "asg-other")])
    });
    let (done, calls) = account.run(&design, &[], "");
    assert!(
        done.out.contains("task low is not in the design")
            && done.out.contains("added-since stays")
            && !done.out.contains("of-another")
    );
    assert_eq!((calls, account.apply(&design, &["--delete", "--dry-run"])), (vec![], vec![]));
    assert_eq!(account.apply(&design, &["--delete"]), ["DeleteAlarm", "DeleteScalingRule"]);
}

#[test]
fn a_rule_that_the_design_only_names_is_not_deleted() {
    let Some(account) = Account::in_production() else { return };
    let mut design = account.opened(&["Alarms"]);
    group(&mut design)["region"] = json!("cn-hangzhou");
    group(&mut design)["live"] = Value::Null;
    assert_eq!(account.apply(&design, &["--delete"]), NO_CALLS);
}

#[test]
fn a_rule_that_cannot_be_modified_is_replaced_only_when_asked() {
    let Some(account) = Account::in_production() else { return };
    let mut design = account.opened(&EVERY_LIST);
    group(&mut design)["maximum"] = json!(90);
    let steps = json!([{"lower": 0.0, "upper": null, "value": 4}]);
    group(&mut design)["rules"][0]["kind"] = json!({"steps": {"adjustment": "QuantityChangeInCapacity", "least": null, "warm_up": 300, "steps": steps}});
    let (done, calls) = account.run(&design, &[], "");
    assert!(
        done.status == 1 && done.out.contains("replace scaling rule out") && calls.is_empty(),
        "{}",
        done.err
    );
    let calls = ["ModifyScalingGroup", "DeleteScalingRule", "CreateScalingRule", "ModifyAlarm"];
    assert_eq!(account.apply(&design, &["--delete"]), calls);
    assert_eq!(account.apply(&design, &["--delete"]), NO_CALLS);
}

#[test]
fn a_tracking_period_is_set_changed_back_and_never_guessed() {
    let Some(account) = Account::new(json!({})) else { return };
    let mut design = json(&example("alibaba-tracking"));
    let period = || account.state()["ScalingRule"][0]["AlarmOptions.Period"].clone();
    for seconds in [300, 60, 120] {
        group(&mut design)["rules"][0]["kind"]["tracking"]["period"] = json!(seconds);
        account.apply(&design, &[]);
        assert_eq!(period(), seconds);
    }
    let mut rule = account.state()["ScalingRule"][0].clone();
    rule.as_object_mut().unwrap().shift_remove("AlarmOptions.Period");
    rule["TargetValue"] = json!(55);
    assert_eq!((account.apply(&rule, &[]), period()), (vec!["ModifyScalingRule".to_owned()], json!(120)));
}

#[test]
fn a_name_that_another_groups_task_has_stops_the_script() {
    let task = json!({"ScheduledTaskId": "t", "ScheduledTaskName": "warm-up", "ScalingGroupId": "asg-other", "MinValue": 4});
    let Some(account) = Account::new(json!({"ScheduledTask": [task]})) else { return };
    let (done, calls) = account.run(&json(&example("alibaba-campaign")), &[], "vsw-1");
    assert!(done.err.contains("already named warm-up") && calls.is_empty(), "{}", done.err);
}

#[test]
fn a_rule_is_not_replaced_under_a_task_outside_the_design() {
    let Some(account) = Account::in_production() else { return };
    account.change(|state| state["ScalingRule"][0]["Cooldown"] = json!(60));
    let mut design = account.opened(&["ScalingGroups", "ScalingRules"]);
    group(&mut design)["rules"][0]["kind"]["simple"]["cooldown"] = Value::Null;
    let (done, calls) = account.run(&design, &["--delete"], "");
    assert!(done.err.contains("left without it: high") && calls.is_empty(), "{}", done.err);
}

#[test]
fn a_run_during_a_campaign_does_not_end_it() {
    let Some(account) = Account::in_production() else { return };
    let task = json!({"ScheduledTaskId": "t", "ScheduledTaskName": "sale", "ScalingGroupId": "asg-live", "MinValue": 150,
        "MaxValue": 200, "DesiredCapacity": 150, "LaunchTime": "2027-01-05T00:00Z", "LaunchExpirationTime": 600, "TaskEnabled": true});
    account.change(|state| state["ScheduledTask"] = json!([task]));
    let design = account.opened(&EVERY_LIST);
    account.change(|state| {
        for (key, size) in [("MinSize", 150), ("MaxSize", 200), ("DesiredCapacity", 180)] {
            state["ScalingGroup"][0][key] = json!(size);
        }
    });
    assert_eq!(account.apply(&design, &[]), NO_CALLS);
    assert_eq!(account.apply(&design, &["--shrink"]), ["ModifyScalingGroup"]);
    assert_eq!(account.state()["ScalingGroup"][0]["DesiredCapacity"], 100);
}

#[test]
fn a_group_that_only_shares_the_name_is_not_shrunk() {
    let Some(account) = Account::in_production() else { return };
    let (done, calls) = account.run(
        &json!({"RegionId": "cn-hangzhou", "ScalingGroupName": "web", "MinSize": 1, "MaxSize": 10}),
        &[],
        "",
    );
    assert!(done.err.contains("would lose 24 instances") && calls.is_empty(), "{}", done.err);
}

#[test]
fn another_groups_scheduled_task_stays_out_of_the_design() {
    let Some(account) = Account::in_production() else { return };
    let task = json!({"ScheduledTaskId": "t", "ScheduledTaskName": "api-morning", "LaunchTime": "2027-01-05T00:00Z",
        "ScheduledAction": "ari:acs:ess:cn-hangzhou:42:scalingrule/asr-of-api"});
    account.change(|state| state["ScheduledTask"] = json!([task]));
    assert_eq!(group(&mut account.opened(&EVERY_LIST))["tasks"], json!([]));
}
