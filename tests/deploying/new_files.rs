//! A new deployment holds what was asked for, and leaves the rest of what is running alone.

use serde_json::{Value, json};

use crate::common::*;

const SUBSCRIPTION: &str = "/subscriptions/00000000-0000-0000-0000-000000000000";

fn export(arguments: &str, policy: impl ToString) -> Done {
    scalewright(
        &["export", "-", "--to"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(),
        policy.to_string(),
    )
}

fn types(template: &Value) -> Vec<&str> {
    template["resources"].as_array().unwrap().iter().map(|own| own["type"].as_str().unwrap()).collect()
}

#[test]
fn a_namespace_is_declared_only_on_request_and_only_for_the_first_deployment() {
    let stored = std::fs::read_to_string(in_project("tests/fixtures/v2/azure.scalewright.json")).unwrap();
    for design in [example("service-bus"), stored] {
        assert_eq!(
            types(&json(&export("arm-template", &design).out)),
            ["Microsoft.Insights/autoscalesettings"]
        );
        assert!(!export("bicep", &design).out.contains("namespaces@"));
        assert!(!export("terraform", &design).out.contains("resource \"azurerm_servicebus"));
        let template = json(&export("arm --create-target", &design).out);
        assert_eq!(template["resources"][0]["condition"], "[parameters('createNamespace')]");
        assert_eq!(template["parameters"]["createNamespace"]["defaultValue"], false);
        assert!(export("bicep --create-target", &design).out.contains("' = if (createNamespace) {"));
        assert!(export("terraform --create-target", &design).out.contains("ignore_changes = [capacity]"));
    }
    assert_eq!(export("bicep --create-target", example("app-service")).status, 2);
    assert_eq!(export("terraform --with-alerts", example("alibaba-steps")).status, 2);
}

#[test]
fn every_export_says_what_deploying_it_does() {
    let azure = ["arm-template", "arm-setting", "bicep", "terraform"].map(|format| ("service-bus", format));
    let alibaba =
        ["tasks", "script", "terraform", "ros", "console"].map(|format| ("alibaba-tracking", format));
    for (name, format) in azure.into_iter().chain(alibaba) {
        assert!(export(format, example(name)).err.starts_with("When deployed: It "), "{format}");
    }
}

#[test]
fn alerts_watch_the_maximum_failures_and_throttling() {
    let design = example("service-bus");
    let template = json(&export("arm --with-alerts", &design).out);
    let [_, maximum, throttled, failed] = &template["resources"].as_array().unwrap()[..] else {
        panic!("{template}")
    };
    let watched = |alert: &Value| {
        let own = &alert["properties"]["criteria"]["allOf"][0];
        json!([alert["properties"]["scopes"][0], own["metricName"], own["threshold"]])
    };
    let most = json(&design)["policy"]["azure"]["profiles"][0]["maximum"].take();
    let setting = "[resourceId('Microsoft.Insights/autoscalesettings', 'orders-prod-autoscale')]";
    assert_eq!(watched(maximum), json!([setting, "ObservedCapacity", most]));
    assert_eq!(
        watched(throttled),
        json!(["[resourceId('Microsoft.ServiceBus/namespaces', 'orders-prod')]", "ThrottledRequests", 10])
    );
    assert_eq!(
        failed["properties"]["condition"]["allOf"][1],
        json!({ "field": "status", "equals": "Failed" })
    );
    // This one holds its highest size by day, so an alert for that would fire every day.
    assert!(!export("arm --with-alerts", example("service-bus-hours")).out.contains("ObservedCapacity"));
    assert!(!export("arm --with-alerts", example("app-service")).out.contains("ThrottledRequests"));
}

#[test]
fn a_live_setting_is_imported_in_its_own_resource_group() {
    let profile = json!({ "name": "Always", "capacity": { "minimum": "3", "maximum": "3", "default": "3" }, "rules": [] });
    let reply = json!({ "id": format!("{SUBSCRIPTION}/resourcegroups/monitoring/providers/microsoft.insights/autoscalesettings/shop"),
        "name": "shop", "type": "Microsoft.Insights/autoscaleSettings", "location": "westeurope",
        "properties": { "enabled": true, "profiles": [profile],
            "targetResourceUri": format!("{SUBSCRIPTION}/resourceGroups/shop/providers/Microsoft.Web/serverfarms/shop") } });
    let written = export("terraform", export("design", reply).out).out;
    let id = format!(
        "id = \"{SUBSCRIPTION}/resourceGroups/monitoring/providers/Microsoft.Insights/autoScaleSettings/shop\""
    );
    assert!(written.contains(&id) && written.contains("resource_group_name = \"monitoring\""), "{written}");
    assert!(!export("terraform", example("app-service")).out.contains("import"));
}

#[test]
fn the_provider_that_is_asked_for_has_every_field_that_is_written() {
    let mut tasks = json(&export("tasks", example("alibaba-tracking")).out);
    assert!(export("terraform", &tasks).out.contains(">= 1.231.0"));
    tasks["NotificationConfigurations"] = json!([{ "NotificationArn": "acs:ess:cn-hangzhou:1:cloudmonitor",
        "NotificationTypes": ["AUTOSCALING:SCALE_OUT_ERROR"], "TimeZone": "UTC+8" }]);
    assert!(export("terraform", &tasks).out.contains(">= 1.240.0"));
}

#[test]
fn a_disabled_task_is_not_created() {
    let mut design = json(&example("alibaba-campaign"));
    let tasks = design["policy"]["alibaba"]["tasks"].as_array_mut().unwrap();
    tasks[0]["enabled"] = json!(false);
    let others = tasks.len() - 1;
    let done = export("terraform", &design);
    assert_eq!(done.out.matches("resource \"alicloud_ess_scheduled_task\"").count(), others);
    assert!(done.err.contains("is left out"), "{}", done.err);
}

#[test]
fn an_edit_of_what_is_imported_takes_effect_or_is_refused() {
    let rule = |id: &str, own: Value| {
        let mut rule = json!({ "ScalingRuleId": id, "ScalingRuleName": id, "ScalingGroupId": "asg-1", "AdjustmentType": "QuantityChangeInCapacity" });
        rule.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        rule
    };
    let steps = json!({ "ScalingRuleType": "StepScalingRule", "StepAdjustments": [{ "MetricIntervalLowerBound": 0, "ScalingAdjustment": 2 }] });
    let group = json!({ "ScalingGroupId": "asg-1", "ScalingGroupName": "shop", "LifecycleState": "Active", "MinSize": 1, "MaxSize": 9, "DefaultCooldown": 240 });
    let replies = json!({ "ScalingGroups": [group], "ScalingRules": [rule("asr-1", steps), rule("asr-2", json!({ "AdjustmentValue": -1, "Cooldown": 900 }))] });
    let mut design = json(&export("design", replies).out);
    design["policy"]["alibaba"]["rules"][1]["kind"]["simple"]["cooldown"] = Value::Null;
    let written = export("terraform", &design).out;
    assert!(written.lines().any(|line| line.split_whitespace().eq(["cooldown", "=", "240"])), "{written}");
    design["policy"]["alibaba"]["rules"][0]["kind"]["steps"]["adjustment"] = json!("PercentChangeInCapacity");
    let refused = export("terraform", &design);
    assert!(refused.out.is_empty() && refused.err.contains("adjustment_type"), "{}", refused.err);
    assert!(export("ros", &design).err.contains("cannot take over"));
}

#[test]
fn the_console_sheet_is_in_the_consoles_own_terms() {
    let folder = in_project("tests/fixtures/sources/alicloud-guarded");
    let sheet = scalewright(&["export", &folder, "--to", "console"], "").out;
    let lines: Vec<String> =
        sheet.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let place = |line: &str| {
        lines.iter().position(|own| own == line).unwrap_or_else(|| panic!("{line} is not in {sheet}"))
    };
    // A step's bounds are the metric's own values, and 01:00 to 05:59 in Beijing is 17:00 to 21:59 in UTC.
    let order = [
        "Minimum Number of Instances 2",
        "Operation Remove 10%",
        "Condition Average >= 70",
        "Effective Period * * 17-21 * * (cron, in UTC)",
        "Operation Add 2 instances, from 70 to no limit",
        "Executed At 2027-02-01 00:30 UTC",
    ];
    assert!(order.map(place).is_sorted(), "{sheet}");
}

fn live_group() -> Value {
    let generated = |operator: &str, threshold: f64, count: i64| json!({ "MetricName": "CpuUtilization", "ComparisonOperator": operator, "Threshold": threshold, "EvaluationCount": count, "Period": 60 });
    let tracking = json!({ "ScalingRuleId": "asr-1", "ScalingRuleName": "track", "ScalingGroupId": "asg-1", "ScalingRuleType": "TargetTrackingScalingRule",
        "MetricName": "CpuUtilization", "TargetValue": 60, "Alarms": [generated(">", 60.0, 5), generated("<", 48.0, 30)] });
    let simple = json!({ "ScalingRuleId": "asr-2", "ScalingRuleName": "spare", "ScalingGroupId": "asg-1", "AdjustmentType": "QuantityChangeInCapacity", "AdjustmentValue": 1 });
    let group = json!({ "ScalingGroupId": "asg-1", "ScalingGroupName": "shop", "LifecycleState": "Active", "MinSize": 1, "MaxSize": 9, "DefaultCooldown": 240 });
    json(&export("design", json!({ "ScalingGroups": [group], "ScalingRules": [tracking, simple] })).out)
}

#[test]
fn a_tracking_rule_keeps_the_counts_of_its_generated_alarms() {
    let rule = json(&export("tasks", live_group()).out)["ScalingRules"][0].take();
    assert_eq!([&rule["ScaleOutEvaluationCount"], &rule["ScaleInEvaluationCount"]], [5, 30]);
}

#[test]
fn no_export_passes_over_an_edit_of_a_live_group() {
    let edited = |edit: fn(&mut Value)| {
        let mut design = live_group();
        edit(&mut design["policy"]["alibaba"]);
        design
    };
    let resized = edited(|group| group["minimum"] = json!(4));
    for format in ["script", "terraform", "console"] {
        assert!(export(format, &resized).err.contains("It sets the group's min_size at once"), "{format}");
    }
    let removed = edited(|group| drop(group["rules"].as_array_mut().unwrap().pop()));
    assert!(export("terraform", &removed).err.contains("cannot delete “spare”"));
    assert!(export("script", &removed).err.contains("deletes “spare” only if you run it with --delete"));
    assert!(export("console", &removed).out.contains("Delete these"));
    let disabled = edited(|group| group["active"] = json!(false));
    assert_eq!([export("terraform", &disabled).status, export("script", &disabled).status], [2, 2]);
    assert!(export("console", &disabled).out.contains("Scaling Groups > Disable"));
}
