//! OpenTofu and Bicep work out each fixture, and we must read the same policy, before and after a patch.

pub mod common;

use std::path::Path;
use std::process::Command;

use common::repository::Repository;
use common::*;
use serde_json::{Value, json};

const MOCK: &str = r#"
mock_provider "azurerm" {
  mock_resource "azurerm_service_plan" {
    defaults = { id = "/subscriptions/0/resourceGroups/web/providers/Microsoft.Web/serverFarms/web" }
  }
  mock_resource "azurerm_servicebus_namespace" {
    defaults = { id = "/subscriptions/0/resourceGroups/messaging/providers/Microsoft.ServiceBus/namespaces/orders" }
  }
}
run "read" { command = plan }
"#;

/// The names of a rule's values in Terraform and in a template.
const TRIGGER: [(&str, &str); 6] = [
    ("metric_name", "metricName"),
    ("statistic", "statistic"),
    ("time_window", "timeWindow"),
    ("time_aggregation", "timeAggregation"),
    ("operator", "operator"),
    ("threshold", "threshold"),
];

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Values as text, since one side has `"1"` where the other has `1`.
fn line<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(|value| value.to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
}

fn sorted_days(days: &Value) -> Value {
    let mut days: Vec<String> = items(days).iter().map(Value::to_string).collect();
    days.sort();
    json!(days)
}

/// One line for each profile and each rule.
fn as_we_read(repository: &Repository, policy: &str) -> Vec<String> {
    let done = repository.run(&format!("export {policy} --to arm-template"));
    assert!(!done.out.is_empty(), "{}", done.err);
    let mut lines = Vec::new();
    for profile in items(&items(&json(&done.out)["resources"]).last().unwrap()["properties"]["profiles"]) {
        let (capacity, schedule) = (&profile["capacity"], &profile["recurrence"]["schedule"]);
        lines.push(line([
            &profile["name"],
            &capacity["minimum"],
            &capacity["default"],
            &capacity["maximum"],
            &sorted_days(&schedule["days"]),
            &schedule["hours"],
            &schedule["timeZone"],
        ]));
        for rule in items(&profile["rules"]) {
            let action = ["direction", "type", "value", "cooldown"].map(|key| &rule["scaleAction"][key]);
            lines.push(line(TRIGGER.iter().map(|(_, key)| &rule["metricTrigger"][key]).chain(action)));
        }
    }
    lines
}

fn as_tofu_plans(conda: &Path, repository: &Repository, values: Option<&str>) -> Vec<String> {
    let tofu = |arguments: &[&str]| {
        succeeds(Command::new(conda.join("bin/tofu")).current_dir(&repository.0).args(arguments))
    };
    repository.write("read.tftest.hcl", MOCK);
    tofu(&["init", "-backend=false", &format!("-plugin-dir={}", conda.join("plugins").display())]);
    let values = values.map(|file| format!("-var-file={file}"));
    let printed =
        tofu(&["test", "-verbose", "-json"].into_iter().chain(values.as_deref()).collect::<Vec<_>>());
    let plan = json(printed.lines().find(|line| line.contains("\"test_plan\":")).unwrap());
    let changes = items(&plan["test_plan"]["resource_changes"]);
    let setting =
        changes.iter().find(|change| change["type"] == "azurerm_monitor_autoscale_setting").unwrap();
    let mut lines = Vec::new();
    for profile in items(&setting["change"]["after"]["profile"]) {
        let (capacity, schedule) = (&profile["capacity"][0], &profile["recurrence"][0]);
        // A mock applies none of the provider's defaults.
        let zone = if schedule.is_object() && schedule["timezone"].is_null() {
            json!("UTC")
        } else {
            schedule["timezone"].clone()
        };
        lines.push(line([
            &profile["name"],
            &capacity["minimum"],
            &capacity["default"],
            &capacity["maximum"],
            &sorted_days(&schedule["days"]),
            &schedule["hours"],
            &zone,
        ]));
        for rule in items(&profile["rule"]) {
            let action = ["direction", "type", "value", "cooldown"].map(|key| &rule["scale_action"][0][key]);
            lines.push(line(TRIGGER.iter().map(|(key, _)| &rule["metric_trigger"][0][key]).chain(action)));
        }
    }
    lines
}

/// A changed threshold and size. With `rearranges`, a third rule comes first too.
fn edit(setting: &mut Value, rearranges: bool) {
    let profile = &mut setting["profiles"][0];
    profile["maximum"] = json!(8);
    profile["rules"][0]["threshold"] = json!(66);
    if rearranges {
        let mut added = profile["rules"][0].clone();
        (added["id"], added["threshold"]) = (json!(900), json!(91));
        profile["rules"].as_array_mut().unwrap().insert(0, added);
    }
}

fn assert_edited(lines: &[String], rearranges: bool) {
    let has = |threshold: &str| {
        lines.iter().any(|line| line.contains(&format!("GreaterThan {threshold} Increase")))
    };
    assert!(has("66") && has("91") == rearranges && lines[0].contains(" 8 ["), "{lines:#?}");
}

#[test]
fn opentofu_plans_what_we_read() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    let cases = [
        ("terraform-plain", None, true),
        ("terraform-language", None, false),
        ("terraform-environments", Some("prod.tfvars"), true),
        ("terraform-environments", Some("dev.tfvars"), false),
    ];
    for (fixture, values, rearranges) in cases {
        let repository = Repository::of(fixture);
        let policy = values.map_or(".".to_owned(), |file| format!(". --parameters {file}"));
        assert_eq!(as_we_read(&repository, &policy), as_tofu_plans(&conda, &repository, values), "{fixture}");
        repository.apply(&repository.shared_patch(&policy, |setting| edit(setting, rearranges)));
        let planned = as_tofu_plans(&conda, &repository, values);
        assert_eq!(as_we_read(&repository, &policy), planned, "{fixture}");
        assert_edited(&planned, rearranges);
    }
}

#[test]
fn bicep_builds_what_we_read() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    let cases = [
        ("bicep-plain", None),
        ("bicep-environments", Some("prod.bicepparam")),
        ("bicep-environments", Some("dev.parameters.json")),
    ];
    for (fixture, values) in cases {
        let repository = Repository::of(fixture);
        let with = |file: &str, values: Option<&str>| {
            values.map_or(file.to_owned(), |values| format!("{file} --parameters {values}"))
        };
        let as_built = || {
            succeeds(bicep(&conda).current_dir(&repository.0).args([
                "build",
                "main.bicep",
                "--outfile",
                ".git/main.json",
            ]));
            let values = values.map(|file| match file.ends_with(".bicepparam") {
                true => {
                    succeeds(bicep(&conda).current_dir(&repository.0).args([
                        "build-params",
                        file,
                        "--outfile",
                        ".git/values.json",
                    ]));
                    ".git/values.json"
                }
                false => file,
            });
            as_we_read(&repository, &with(".git/main.json", values))
        };
        let policy = with("main.bicep", values);
        assert_eq!(as_we_read(&repository, &policy), as_built(), "{fixture}");
        repository.apply(&repository.shared_patch(&policy, |setting| edit(setting, true)));
        let built = as_built();
        assert_eq!(as_we_read(&repository, &policy), built, "{fixture}");
        assert_edited(&built, true);
    }
}
