//! What the clouds would refuse is found first, and what is exported deploys as it was meant.

pub mod common;

use common::*;
use serde_json::{Value, json};

const PLAN: &str = "[resourceId('Microsoft.Web/serverfarms', 'shop')]";

fn rule(metric: &str, resource: &str, operator: &str, threshold: i64) -> Value {
    let trigger = json!({"metricName": metric, "metricResourceUri": resource, "timeGrain": "PT1M", "statistic": "Average",
        "timeWindow": "PT10M", "timeAggregation": "Average", "operator": operator, "threshold": threshold});
    let direction = if operator == "LessThan" { "Decrease" } else { "Increase" };
    json!({"metricTrigger": trigger, "scaleAction": {"direction": direction, "type": "ChangeCount", "value": "1", "cooldown": "PT90M"}})
}

fn setting(name: &str, target: &str) -> Value {
    let rules =
        [rule("CpuPercentage", target, "GreaterThan", 75), rule("CpuPercentage", target, "LessThan", 25)];
    let profile = json!({"name": "Base", "capacity": {"minimum": "2", "maximum": "10", "default": "2"}, "rules": rules});
    json!({"type": "Microsoft.Insights/autoscaleSettings", "name": name,
        "properties": {"enabled": true, "targetResourceUri": target, "profiles": [profile]}})
}

fn with(mut value: Value, key: &str, member: Value) -> Value {
    value[key] = member;
    value
}

fn template(resources: &[Value]) -> String {
    json!({ "resources": resources }).to_string()
}

/// The severity of each finding with this code.
fn severities(code: &str, files: &[&str], input: &str) -> Vec<String> {
    let report = json(&scalewright(&[&["check", "--format", "json"], files].concat(), input).out);
    let found = report["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code);
    found.map(|finding| finding["severity"].as_str().unwrap().to_owned()).collect()
}

fn export(format: &str, input: impl ToString) -> Done {
    scalewright(&["export", "-", "--to", format], input.to_string())
}

#[test]
fn two_settings_conflict_only_if_both_reach_one_resource() {
    let conflicts = |resources: &[Value]| severities("one-setting-per-target", &["-"], &template(resources));
    let looped = |target, count| {
        with(setting("[concat('s', copyIndex())]", target), "copy", json!({"name": "each", "count": count}))
    };
    let in_group = |group, name| json!({"type": "Microsoft.Resources/deployments", "resourceGroup": group, "properties": {"template": {"resources": [setting(name, PLAN)]}}});
    let numbered = "[resourceId('Microsoft.Web/serverfarms', concat('shop', copyIndex()))]";
    assert_eq!(conflicts(&[setting("a", PLAN), setting("b", &PLAN.replace("shop", "SHOP"))]), ["error"; 2]);
    assert_eq!(conflicts(&[looped(PLAN, 2)]), ["error"; 2]);
    assert_eq!(conflicts(&[looped(numbered, 3), setting("b", &PLAN.replace("shop", "shop2"))]), ["error"; 2]);
    assert_eq!(conflicts(&[in_group("east", "a"), in_group("east", "b")]), ["error"; 2]);
    for sound in [
        vec![looped(PLAN, 1)],
        vec![looped(numbered, 3)],
        vec![setting("a", PLAN), with(setting("b", PLAN), "condition", json!(false))],
        vec![in_group("east", "a"), in_group("west", "b")],
    ] {
        assert_eq!(conflicts(&sound), [""; 0]);
    }
    let [a, b] =
        ["a", "b"].map(|name| scratch(&format!("rival-{name}.json"), template(&[setting(name, PLAN)])));
    assert_eq!(severities("one-setting-per-target", &[&a, &b], ""), ["warning"; 2]);
    assert_eq!(severities("one-setting-per-target", &[&a, &a], ""), [""; 0]);
}

#[test]
fn the_tier_is_read_however_the_file_declares_it() {
    let errors = |sku: Value| {
        let plan = json!({"type": "Microsoft.Web/serverfarms", "name": "shop", "sku": sku});
        severities("tier-cannot-autoscale", &["-"], &template(&[plan, setting("a", PLAN)])).len()
    };
    let skus = [
        json!({"name": "B1"}),
        json!({"tier": "basic"}),
        json!({"name": "[concat('F', 1)]"}),
        json!({"name": "S1"}),
        json!({"name": "EP1"}),
    ];
    assert_eq!(skus.map(errors), [1, 1, 1, 0, 0]);
}

#[test]
fn a_setting_without_a_target_runs_and_its_guess_is_not_exported() {
    let mut lacking = setting("a", PLAN);
    lacking["properties"].as_object_mut().unwrap().shift_remove("targetResourceUri");
    let (whole, profiles) = (lacking.to_string(), lacking["properties"]["profiles"].to_string());
    assert_eq!(severities("missing-field", &["-"], &whole), ["error"]);
    assert_eq!(severities("missing-field", &["-"], &profiles), [""; 0]);
    assert_eq!(scalewright(&["simulate", "-"], &whole).status, 0);
    assert_eq!(export("source", &whole).out, whole);
    for input in [whole, profiles] {
        let written = json(&export("arm-template", input).out);
        let properties = &written["resources"][0]["properties"];
        assert_eq!(properties["targetResourceUri"], "[parameters('targetResourceId')]");
        assert_eq!(properties["profiles"][0]["rules"][0]["metricTrigger"]["metricResourceUri"], PLAN);
    }
}

#[test]
fn durations_are_written_as_azure_stores_them() {
    for (given, stored) in
        [("PT90M", "PT1H30M"), ("PT36H", "P1DT12H"), ("PT90S", "PT1M30S"), ("PT24H", "P1D")]
    {
        let written = export("terraform", setting("a", PLAN).to_string().replace("PT90M", given)).out;
        assert!(written.contains(&format!("\"{stored}\"")), "{given}");
    }
}

#[test]
fn a_partitioned_namespace_gets_a_partitioned_queue_and_a_size_that_the_provider_takes() {
    let mut design = json(&example("service-bus"));
    let target = &mut design["policy"]["azure"]["target"];
    for (key, value) in [("partitions", json!(4)), ("capacity", json!(32)), ("queue", json!("orders"))] {
        target[key] = value;
    }
    let creating =
        |format| scalewright(&["export", "-", "--to", format, "--create-target"], design.to_string());
    assert!(creating("arm-template").out.contains(r#""enablePartitioning": true"#));
    assert!(creating("bicep").out.contains("enablePartitioning: true"));
    let terraform = creating("terraform");
    assert!(
        terraform.out.contains("partitioning_enabled = true")
            && terraform.err.contains("16 units and not 32")
    );
    design["policy"]["azure"]["manual"] = json!(8);
    assert!(export("arm-setting", &design).err.contains("Set the size to 8"));
}

#[test]
fn every_format_warns_of_a_time_zone_that_azure_does_not_list() {
    let mut design = json(&example("service-bus-hours"));
    for profile in design["policy"]["azure"]["profiles"].as_array_mut().unwrap() {
        profile["schedule"]["weekly"]["zone"] = json!("Cuba Standard Time");
    }
    for format in ["arm-template", "arm-setting", "bicep", "terraform"] {
        assert!(export(format, &design).err.contains("does not document the time zone Cuba"), "{format}");
    }
}

#[test]
fn template_functions_give_what_azure_gives() {
    for (expression, expected) in [
        ("string(less('A', 'a'))", "False"),
        ("string(greater('A', 'a'))", "True"),
        ("string(less('a', 'B'))", "True"),
        ("format('{0:D2}-{1:000}-{2,3}-{3:N0}', 7, 12, 'x', 1234567)", "07-012-  x-1,234,567"),
        ("string(lastIndexOf(createArray('a', 'b', 'a'), 'a'))", "2"),
        ("string(intersection(createObject('a', 1, 'b', 2), createObject('a', 1, 'b', 3)))", r#"{"a":1}"#),
    ] {
        let written = export("arm-setting", template(&[setting(&format!("[{expression}]"), PLAN)]));
        assert_eq!(json(&written.out)["name"], expected);
    }
}

#[test]
fn a_queues_messages_are_compared_per_instance() {
    let queue = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/a/services/queue/queues/q";
    let mut setting = setting("a", PLAN);
    setting["properties"]["profiles"][0]["rules"] =
        json!([rule("ApproximateMessageCount", queue, "GreaterThanOrEqual", 100)]);
    let rows: String =
        (0..120).map(|minute| format!("2027-01-04 {:02}:{:02},150\n", minute / 60, minute % 60)).collect();
    let metrics = scratch("queue.csv", format!("time,ApproximateMessageCount\n{rows}"));
    let actions = |more: &[&str]| {
        let fixed = ["simulate", "-", "--metrics", &metrics, "--replay", "--format", "json"];
        json(&scalewright(&[&fixed, more].concat(), setting.to_string()).out)["activities"]
            .as_array()
            .unwrap()
            .len()
    };
    // 75 each stays below 100. As a total it fires once at the start, and once after the cooldown.
    assert_eq!((actions(&[]), actions(&["--assume", "queue-length=total"])), (0, 2));
    assert_eq!(json(&export("design", &setting).out)["assumptions"]["metric-lag"], 4);
}

#[test]
fn a_secure_parameters_value_is_not_exported() {
    let mut setting = setting("a", PLAN);
    setting["properties"]["notifications"] = json!([{"webhooks": [{"serviceUri": "[parameters('hook')]"}]}]);
    let file = json!({"parameters": {"hook": {"type": "securestring"}}, "resources": [setting]});
    let given = ["export", "-", "--to", "bicep", "--param", "hook=https://example.com/?token=1"];
    let written = scalewright(&given, file.to_string()).out;
    assert!(written.contains("serviceUri: hook") && !written.contains("token"), "{written}");
}
