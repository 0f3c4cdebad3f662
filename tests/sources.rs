//! Terraform and Bicep on the command line: what opens, what is asked for, and what a patch changes.

pub mod common;

use common::repository::Repository;
use common::*;
use serde_json::{Value, json};

/// The file headings and the changed lines of a patch, with their spaces squeezed.
fn changed(patch: &Done) -> Vec<String> {
    let lines = patch.out.lines().filter(|line| line.starts_with(['+', '-']) && !line.starts_with("---"));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn policy(repository: &Repository, arguments: &str) -> Value {
    let done = repository.run(&format!("export {arguments} --to design"));
    assert!(!done.out.is_empty(), "{}", done.err);
    json(&done.out)["policy"].as_object().unwrap().values().next().unwrap().clone()
}

fn threshold(rule: usize, value: i64) -> impl FnOnce(&mut Value) {
    move |setting| setting["profiles"][0]["rules"][rule]["threshold"] = json!(value)
}

#[test]
fn an_edit_lands_in_the_environments_own_file() {
    let repository = Repository::of("terraform-environments");
    let prod = repository.patch(". --parameters prod.tfvars", threshold(0, 65));
    assert_eq!(
        changed(&prod),
        [
            "+++ b/prod.tfvars",
            "-cpu_high = 70 # lower since the spring sale",
            "+cpu_high = 65 # lower since the spring sale"
        ]
    );
    let dev = repository.patch(". --parameters dev.tfvars", threshold(0, 65));
    assert_eq!(changed(&dev), ["+++ b/dev.tfvars", "+cpu_high = 65"]);
    assert!(!prod.err.contains("environments") && !dev.err.contains("environments"), "{}", dev.err);
    assert_eq!(repository.patch(". --parameters dev.tfvars", |_| ()).out, "");

    let bicep = Repository::of("bicep-environments");
    assert_eq!(
        changed(&bicep.patch("prod.bicepparam", threshold(0, 65))),
        ["+++ b/prod.bicepparam", "-param cpuHigh = 70", "+param cpuHigh = 65"]
    );
}

#[test]
fn an_edit_of_shared_text_names_the_other_environments() {
    let repository = Repository::of("terraform-environments");
    let patch = repository
        .shared_patch(". --parameters prod.tfvars", |setting| setting["profiles"][0]["default"] = json!(4));
    assert_eq!(changed(&patch), ["+++ b/modules/autoscale/main.tf", "- default = 2", "+ default = 4"]);
    assert!(patch.err.contains("also changes") && patch.err.contains("dev.tfvars"), "{}", patch.err);
}

#[test]
fn a_reference_tells_the_targets_kind_and_partitions() {
    let target =
        policy(&Repository::of("terraform-environments"), ". --parameters prod.tfvars")["target"].clone();
    assert_eq!(
        (&target["kind"], &target["partitions"], &target["sku"]),
        (&json!("service-bus"), &json!(2), &json!("Premium"))
    );
}

#[test]
fn a_typed_value_wins_and_a_misspelt_one_is_refused() {
    let repository = Repository::of("terraform-environments");
    let maximum = |arguments| policy(&repository, arguments)["profiles"][0]["maximum"].clone();
    assert_eq!(maximum(". --parameters prod.tfvars --parameters dev.tfvars"), 4);
    assert_eq!(maximum(". --param maximum=8 --parameters prod.tfvars"), 8);
    let misspelt = repository.run("simulate . --parameters prod.tfvars --param maximun=8");
    assert!(misspelt.status == 2 && misspelt.err.contains("Did you mean maximum?"), "{}", misspelt.err);
    let lacking = repository.run("simulate .");
    assert!(
        lacking.status == 2
            && lacking.err.contains("“maximum” has no value")
            && lacking.err.contains("prod.tfvars"),
        "{}",
        lacking.err
    );
}

#[test]
fn a_design_keeps_only_the_files_that_it_reads_and_a_link_keeps_none() {
    let repository = Repository::of("terraform-environments");
    let done = repository.run("export . --parameters prod.tfvars --to design --keep-files");
    let kept: Vec<String> =
        json(&done.out)["origin"]["kept"]["files"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(kept, ["main.tf", "modules/autoscale/main.tf", "prod.tfvars", "variables.tf"]);
    assert!(done.err.contains("holds the whole text of main.tf"), "{}", done.err);
    let link = repository.run("link . --parameters prod.tfvars").out;
    assert!(json(&scalewright(&["export", link.trim(), "--to", "design"], "").out).get("origin").is_none());
}

#[test]
fn blocks_move_with_their_comments_in_the_files_own_layout() {
    for (fixture, file, mark) in [("terraform-plain", "main.tf", "#"), ("bicep-plain", "main.bicep", "//")] {
        let repository = Repository::of(fixture);
        let original = repository
            .read(file)
            .replace("    ", "\t\t")
            .replace("\n  ", "\n\t")
            .replace("\t  ", "\t\t")
            .replace('\n', "\r\n");
        repository.write(file, &original);
        let swap = |setting: &mut Value| setting["profiles"][0]["rules"].as_array_mut().unwrap().swap(0, 1);
        repository.apply(&repository.patch(file, swap));
        let swapped = repository.read(file);
        assert!(
            swapped.find(&format!("{mark} In slowly")) < swapped.find("LessThan")
                && swapped.find("LessThan") < swapped.find(&format!("{mark} Out quickly")),
            "{swapped}"
        );
        repository.apply(&repository.patch(file, swap));
        assert_eq!(repository.read(file), original);

        repository.apply(&repository.patch(file, |setting| {
            let mut added = setting["profiles"][0]["rules"][1].clone();
            added["id"] = json!(900);
            setting["profiles"][0]["rules"].as_array_mut().unwrap().push(added);
        }));
        let longer = repository.read(file);
        assert!(
            longer.matches("LessThan").count() == 2
                && !longer.contains("\n ")
                && !longer.replace("\r\n", "").contains('\n'),
            "{longer}"
        );
        repository.apply(
            &repository
                .patch(file, |setting| drop(setting["profiles"][0]["rules"].as_array_mut().unwrap().pop())),
        );
        assert_eq!(repository.read(file), original);
    }
}

#[test]
fn what_is_too_indirect_is_named_with_its_line_and_value() {
    let repository = Repository::of("terraform-language");
    let patch = repository.patch(".", |setting| setting["profiles"][1]["rules"][3]["cooldown"] = json!(1200));
    let line = repository.read("main.tf").lines().position(|line| line.contains("cooldown")).unwrap() + 1;
    assert!(
        patch.out.is_empty() && patch.err.contains(&format!("main.tf:{line}")) && patch.err.contains("PT20M"),
        "{}",
        patch.err
    );
}

#[test]
fn the_providers_defaults_apply_to_an_alarm() {
    let repository = Repository::of("alicloud");
    let alarm = json(&repository.run("export . --to tasks").out)["Alarms"][0].clone();
    let keys = ["Period", "Statistics", "ComparisonOperator", "EvaluationCount", "Threshold"];
    assert_eq!(json!(keys.map(|key| &alarm[key])), json!([300, "Average", ">=", 3, 70]));
    assert_eq!(
        changed(&repository.patch(".", |group| group["maximum"] = json!(12))),
        ["+++ b/main.tf", "- default = 10", "+ default = 12"]
    );
}

#[test]
fn what_the_policy_does_not_need_is_only_a_remark() {
    let repository = Repository::of("terraform-plain");
    repository.write("broken.tf", "resource \"azurerm_subnet\" {{");
    repository.write("calls.tf", "module \"gone\" {\n  source = \"./gone\"\n}\nmodule \"far\" {\n  source = \"acme/scaler/azurerm\"\n}\n");
    let done = repository.run("simulate .");
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(
        ["broken.tf", "./gone", "acme/scaler/azurerm"].iter().all(|name| done.err.contains(name)),
        "{}",
        done.err
    );
    repository.replace("main.tf", "maximum = 6", "maximum = = 6");
    let refused = repository.run("simulate .");
    assert!(refused.status == 2 && refused.err.contains("main.tf: Line "), "{}", refused.err);
}

#[test]
fn circles_end_with_their_cause() {
    let repository = Repository::of("terraform-plain");
    repository.replace("main.tf", "maximum = 6", "maximum = local.a");
    repository.write("locals.tf", "locals {\n  a = local.b\n  b = local.a\n}\n");
    assert!(repository.run("simulate .").err.contains("local.a → local.b → local.a"));
    repository.write("locals.tf", "locals {\n  a = 6\n}\nmodule \"again\" {\n  source = \"./\"\n}\n");
    assert!(repository.run("simulate .").err.contains("Modules call each other in a circle"));
}

#[test]
fn a_variable_that_is_left_empty_is_asked_for() {
    let repository = Repository::of("terraform-plain");
    repository.replace("main.tf", "maximum = 6", "maximum = var.sizes.most + try(var.sizes.extra, 1)");
    repository.write("variables.tf", "variable \"sizes\" {\n  type    = map(number)\n  default = {}\n}\n");
    assert!(repository.run("simulate .").err.contains("“sizes” has no value"));
    assert_eq!(policy(&repository, ". --param sizes={most=4}")["profiles"][0]["maximum"], 5);
}

#[test]
fn a_plan_opens_and_nothing_else_of_it_is_kept() {
    let capacity = json!([{"minimum": 1, "default": 2, "maximum": 7}]);
    let setting = json!({"address": "azurerm_monitor_autoscale_setting.web", "mode": "managed", "type": "azurerm_monitor_autoscale_setting", "name": "web",
        "values": {"name": "web", "enabled": true, "profile": [{"name": "Default", "capacity": capacity, "rule": [], "recurrence": [], "fixed_date": []}]}});
    let plan = json!({"address": "azurerm_service_plan.web", "mode": "managed", "type": "azurerm_service_plan", "name": "web", "values": {"name": "web", "sku_name": "S1", "password": "hunter2"}});
    let reference = json!({"target_resource_id": {"references": ["azurerm_service_plan.web.id", "azurerm_service_plan.web"]}});
    let shown = json!({"format_version": "1.2", "planned_values": {"root_module": {"resources": [setting, plan]}},
        "resource_changes": [{"address": setting["address"], "change": {"after_unknown": {"id": true, "target_resource_id": true}}}],
        "configuration": {"root_module": {"resources": [{"mode": "managed", "type": setting["type"], "name": "web", "expressions": reference}]}}});
    let done = scalewright(&["export", "-", "--to", "design"], shown.to_string());
    let azure = &json(&done.out)["policy"]["azure"];
    assert_eq!(
        (&azure["target"]["kind"], &azure["profiles"][0]["maximum"]),
        (&json!("app-service-plan"), &json!(7))
    );
    assert!(!done.out.contains("hunter2"));
}

#[test]
fn scripts_are_told_apart() {
    let cases = [
        ("#!/bin/sh\naz monitor autoscale create --count 2\n", "script of az commands"),
        ("$rule = New-AzAutoscaleScaleRuleObject -MetricTriggerThreshold 70\n", "PowerShell script"),
    ];
    for (text, what) in cases {
        let done = scalewright(&["check", "-"], text);
        assert!(done.status == 2 && done.err.contains(what), "{}", done.err);
    }
}

#[test]
fn an_arm_template_comes_back_as_a_patch_too() {
    let repository = Repository::empty("arm");
    repository.write(
        "infra/main.json",
        &scalewright(&["export", "-", "--to", "arm-template"], example("service-bus-cpu")).out,
    );
    let patch = repository.patch("infra/main.json", threshold(0, 61));
    assert_eq!(changed(&patch).len(), 3, "{}", patch.out);
    repository.apply(&patch);
    assert_eq!(policy(&repository, "infra/main.json")["profiles"][0]["rules"][0]["threshold"], 61.0);
}

#[test]
fn a_patch_names_what_else_reads_a_list_or_a_default() {
    let repository = Repository::of("terraform-environments");
    repository.replace("main.tf", "rules = [", "rules = local.rules\n}\n\nresource \"azurerm_monitor_metric_alert\" \"each\" {\n  count = length(local.rules)\n}\n\nlocals {\n  rules = [");
    let patch = repository.patch(". --parameters prod.tfvars", |setting| {
        drop(setting["profiles"][0]["rules"].as_array_mut().unwrap().pop())
    });
    assert!(patch.err.contains("and azurerm_monitor_metric_alert.each"), "{}", patch.err);

    let bicep = Repository::of("bicep-environments");
    let shared = bicep.patch(". --parameters prod.bicepparam", threshold(1, 20));
    assert!(shared.err.contains("dev.parameters.json"), "{}", shared.err);
    // The default is left alone, since the farm follows it.
    bicep.replace("main.bicep", "var name", "param workers int = cpuHigh\nresource farm 'Microsoft.Web/serverfarms@2022-09-01' = {\n  name: 'a'\n  sku: { capacity: workers }\n}\nvar name");
    let patch = bicep.patch("main.bicep --parameters dev.parameters.json", threshold(0, 60));
    assert!(patch.err.contains("also changes farm"), "{}{}", patch.out, patch.err);
}

#[test]
fn a_patch_keeps_to_the_types_and_limits_that_the_files_declare() {
    let repository = Repository::of("bicep-environments");
    repository.replace("main.bicep", "maximum: maximum", "maximum: maximum / 2");
    let resize = |size: i64| move |setting: &mut Value| setting["profiles"][0]["maximum"] = json!(size);
    assert!(
        changed(&repository.shared_patch("prod.bicepparam", resize(4))).contains(&"+ maximum: 4".to_owned())
    );
    for declaration in ["param maximum 4 | 16", "param maximum size\n@minValue(4)\ntype size = int"] {
        let repository = Repository::of("bicep-environments");
        repository.replace("main.bicep", "param maximum int", declaration);
        let refused = repository.patch("prod.bicepparam", resize(2));
        assert!(
            refused.out.is_empty() && refused.err.contains("The files do not allow maximum = 2"),
            "{}",
            refused.err
        );
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_patched_where_it_really_is() {
    let repository = Repository::empty("linked");
    repository.copy("terraform-plain", "shared");
    repository.write("prod/empty.tf", "");
    std::os::unix::fs::symlink("../shared/main.tf", repository.0.join("prod/main.tf")).unwrap();
    let patch = repository.patch("prod", threshold(0, 65));
    assert!(patch.out.starts_with("--- a/shared/main.tf"), "{}", patch.out);
    repository.apply(&patch);
}

#[test]
fn an_edit_of_a_field_that_is_still_listed_as_unknown_is_not_lost() {
    let repository = Repository::of("terraform-plain");
    repository.replace("main.tf", "= 70", "= data.a.b.threshold");
    let patch = repository.patch(".", threshold(0, 65));
    assert!(patch.status == 2 && patch.err.contains("still listed under `unresolved`"), "{}", patch.err);
}

#[test]
fn another_values_file_makes_the_first_one_another_environment() {
    let repository = Repository::of("terraform-environments");
    repository.write("prod.json", &repository.run("export . --parameters prod.tfvars --to design").out);
    let patch = repository
        .patch("prod.json --parameters dev.tfvars", |setting| setting["profiles"][0]["default"] = json!(4));
    assert!(patch.err.contains("also changes prod.tfvars"), "{}", patch.err);
}

#[test]
fn a_stored_design_still_gives_its_patch() {
    // Version 2 kept the files. Version 3 reads them from disk.
    for version in [2, 3] {
        let repository = Repository::of("terraform-environments");
        let name = if version == 2 { "editing/version-2-project" } else { "v3/project" };
        let stored = std::fs::read_to_string(in_project(&format!("tests/fixtures/{name}.scalewright.json")));
        repository.write("design.json", &stored.unwrap());
        repository.apply(&repository.run("export design.json --to patch"));
        assert!(repository.read("prod.tfvars").contains("= 65 # lower"));
    }
}
