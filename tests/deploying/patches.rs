//! After a patch is applied, what runs is the edited policy at its live size, or else the edit was refused.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::common::repository::Repository;
use crate::common::{Done, json};
use crate::provider::Cloud;

const GROUP: &str = "alicloud_ess_scaling_group.shop";

/// A place in the policy, and its new value. Null at an index removes that item.
type Change = (&'static str, fn() -> Value);

fn new_task(is_enabled: bool, retry: i64) -> Value {
    json!({ "id": 90, "name": "sale", "enabled": is_enabled, "action": { "set": { "minimum": null, "maximum": 40, "desired": null } },
        "launch": "2027-02-03T01:00:00", "repeat": "once", "until": null, "retry": retry, "zone": "UTC" })
}

/// These must take effect.
const WRITTEN: [Change; 18] = [
    ("/rules/0/kind/steps/adjustment", || json!("PercentChangeInCapacity")),
    ("/rules/0/kind/steps/warm_up", || json!(120)),
    ("/rules/0/kind/steps/steps/0/value", || json!(5)),
    (
        "/rules/0/kind",
        || json!({ "simple": { "adjustment": "QuantityChangeInCapacity", "value": 3, "least": null, "cooldown": null } }),
    ),
    ("/rules/1/kind/simple/cooldown", || Value::Null),
    ("/rules/1/kind/simple/least", || Value::Null),
    ("/rules/1/name", || json!("release")),
    ("/alarms/0/dimensions", || json!([])),
    ("/alarms/0/conditions/0/threshold", || json!(80)),
    ("/alarms/0/enabled", || json!(false)),
    ("/alarms/1/effective/cron", || json!("")),
    ("/alarms/1", || Value::Null),
    ("/tasks/0/action/set", || json!({ "minimum": null, "maximum": 12, "desired": null })),
    ("/tasks/0/repeat", || json!("once")),
    ("/tasks/0/description", || json!("")),
    ("/tasks/0", || Value::Null),
    ("/tasks/1", || new_task(true, 600)),
    ("/cooldown", || json!(400)),
];

/// These cannot, each with a word of its reason.
const REFUSED: [(Change, &str); 6] = [
    (("/minimum", || json!(3)), "ignore_changes"),
    (("/desired", || Value::Null), "as 0"),
    (("/tasks/1", || new_task(false, 600)), "enabled"),
    (("/tasks/1", || new_task(true, 0)), "launch_expiration_time"),
    (("/rules/0/kind/steps/steps/0/lower", || json!(0.00001)), "three decimals"),
    (("/active", || json!(false)), "enabled"),
];

fn make(policy: &mut Value, (pointer, value): &Change) {
    let (parent, last) = pointer.rsplit_once('/').unwrap();
    match (policy.pointer_mut(parent), last.parse::<usize>(), value()) {
        (Some(Value::Array(items)), Ok(index), Value::Null) if index < items.len() => {
            drop(items.remove(index))
        }
        (Some(Value::Array(items)), Ok(_), new)
            if !new.is_null() && items.iter().all(|item| item["id"] != new["id"]) =>
        {
            items.push(new)
        }
        (Some(Value::Object(members)), _, new) => drop(members.insert(last.to_owned(), new)),
        _ => {}
    }
}

/// Every parameter of every item, in an order of their own, and with a rule's cooldown said outright.
fn behaviour(repository: &Repository, policy: &str) -> Value {
    let mut all = json(&repository.run(&format!("export {policy} --to tasks")).out);
    let cooldown = all["ScalingGroup"]["DefaultCooldown"].clone();
    for rule in all["ScalingRules"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|rule| rule["ScalingRuleType"] == "SimpleScalingRule")
    {
        rule.as_object_mut().unwrap().entry("Cooldown").or_insert(cooldown.clone());
    }
    all.as_object_mut()
        .unwrap()
        .values_mut()
        .filter_map(Value::as_array_mut)
        .for_each(|items| items.sort_by_key(Value::to_string));
    all
}

/// Returns the answer to the request for a patch.
fn deploy_to_alibaba(changes: &[&Change]) -> Done {
    let repository = Repository::of("alicloud-guarded");
    let mut cloud = Cloud::default();
    cloud.apply(&repository.read("main.tf"));
    let in_file = cloud.0[GROUP].clone();
    // The task has raised the minimum, and the group has grown.
    (cloud.0[GROUP]["min_size"], cloud.0[GROUP]["desired_capacity"]) = (8.into(), 17.into());
    let patch = repository.patch(".", |group| changes.iter().for_each(|change| make(group, change)));
    if patch.out.is_empty() {
        assert_eq!(patch.status.min(1), 1, "nothing was written, and nothing refused: {}", patch.err);
        return patch;
    }
    assert!(patch.err.contains("When deployed: It "), "{}", patch.err);
    repository.apply(&patch);
    cloud.apply(&repository.read("main.tf"));
    assert_eq!(
        (&cloud.0[GROUP]["min_size"], &cloud.0[GROUP]["desired_capacity"]),
        (&json!(8), &json!(17)),
        "{}",
        patch.out
    );
    for size in ["min_size", "desired_capacity"] {
        cloud.0[GROUP][size] = in_file[size].clone();
    }
    repository.write("running/main.tf.json", &cloud.as_code());
    assert_eq!(
        behaviour(&repository, "running"),
        behaviour(&repository, ".git/design.json"),
        "{}",
        patch.out
    );

    // A later apply must leave alone what a task has done since.
    if behaviour(&repository, "running")["ScheduledTasks"].to_string().contains("MaxValue") {
        cloud.0[GROUP]["max_size"] = 40.into();
        cloud.apply(&repository.read("main.tf"));
        assert_eq!(cloud.0[GROUP]["max_size"], 40, "{}", patch.out);
    }
    patch
}

#[test]
fn each_edit_takes_effect_or_is_refused_with_its_reason() {
    for change in &WRITTEN {
        let patch = deploy_to_alibaba(&[change]);
        assert!(
            !patch.out.is_empty() && !patch.err.contains("ignore_changes lists"),
            "{}: {}",
            change.0,
            patch.err
        );
    }
    for (change, reason) in &REFUSED {
        let refused = deploy_to_alibaba(&[change]);
        assert!(refused.out.is_empty() && refused.err.contains(reason), "{}: {}", change.0, refused.err);
    }
}

fn picked<'a>(all: &[&'a Change], seed: u8) -> Vec<&'a Change> {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    (0..4).map(|_| all[random.next_u32() as usize % all.len()]).collect()
}

#[test]
fn so_do_random_edits_together() {
    let disabling: Change = ("/tasks/0/enabled", || json!(false));
    let all: Vec<&Change> = WRITTEN.iter().chain([&disabling, &REFUSED[0].0, &REFUSED[2].0]).collect();
    let answers = (1..=60).map(|seed| deploy_to_alibaba(&picked(&all, seed)));
    let refusals: Vec<String> =
        answers.filter(|answer| answer.out.is_empty()).map(|answer| answer.err).collect();
    let has_known_cause = |refusal: &String| {
        refusal.contains("although it is disabled") || refusal.contains("ignore_changes lists it")
    };
    assert!(refusals.iter().all(has_known_cause), "{refusals:#?}");
    // Two of the 21 edits are always refused, and a third beside any that replaces its task.
    assert!(refusals.len() <= 40, "{refusals:#?}");
}

#[test]
fn the_stand_in_catches_an_edit_that_is_only_written() {
    let repository = Repository::of("alicloud-guarded");
    let mut cloud = Cloud::default();
    cloud.apply(&repository.read("main.tf"));
    cloud.apply(
        &repository.read("main.tf").replace("= 200", "= 120").replace("cooldown                 = 900", ""),
    );
    assert_eq!(cloud.0["alicloud_ess_scaling_rule.grow"]["estimated_instance_warmup"], 200);
    assert_eq!(cloud.0["alicloud_ess_scaling_rule.shrink"]["cooldown"], 0);
}

#[test]
fn random_edits_take_effect_on_azure_too() {
    const CHANGES: [Change; 8] = [
        ("/profiles/0/maximum", || json!(9)),
        ("/profiles/0/rules/0/threshold", || json!(80)),
        ("/profiles/0/rules/0/cooldown", || json!(900)),
        ("/profiles/0/rules/1", || Value::Null),
        ("/enabled", || json!(false)),
        ("/emails", || json!(["team@example.com"])),
        ("/name", || json!("shop")),
        ("/tags", || json!([["team", "shop"]])),
    ];
    let mut written = 0;
    for seed in 1..=30 {
        let (repository, changes) = (Repository::of("terraform-plain"), picked(&CHANGES.each_ref(), seed));
        repository.replace(
            "main.tf",
            "\"P1v3\"",
            "\"P1v3\"\n  worker_count = 2\n  lifecycle {\n    ignore_changes = [worker_count]\n  }",
        );
        repository.replace(
            "main.tf",
            "  profile {",
            "  lifecycle {\n    ignore_changes = [tags]\n  }\n\n  profile {",
        );
        let mut cloud = Cloud::default();
        cloud.apply(&repository.read("main.tf"));
        cloud.0["azurerm_service_plan.web"]["worker_count"] = 5.into();
        let patch = repository.patch(".", |setting| changes.iter().for_each(|change| make(setting, change)));
        assert_eq!(patch.out.is_empty(), changes.iter().any(|change| change.0 == "/tags"), "{}", patch.err);
        if patch.out.is_empty() {
            continue;
        }
        repository.apply(&patch);
        cloud.apply(&repository.read("main.tf"));
        repository.write("running/main.tf.json", &cloud.as_code());
        let setting = |policy: &str| json(&repository.run(&format!("export {policy} --to arm-setting")).out);
        assert_eq!(
            (setting("running"), &cloud.0["azurerm_service_plan.web"]["worker_count"]),
            (setting(".git/design.json"), &json!(5))
        );
        written += 1;
    }
    assert!(written >= 10, "{written}");
}

#[test]
fn a_template_is_not_patched_to_add_a_second_setting() {
    let refused =
        Repository::of("bicep-plain").patch("main.bicep", |setting| setting["name"] = json!("shop"));
    assert!(refused.status == 2 && refused.err.contains("second setting"), "{}", refused.err);
}

#[test]
fn sizes_that_an_apply_would_put_back_are_found_and_the_fix_is_a_patch() {
    let lifecycles = [
        "",
        "lifecycle {\n    prevent_destroy = true\n  }",
        "lifecycle {\n    ignore_changes = [\n      tags # ours\n    ]\n  }",
    ];
    for lifecycle in lifecycles {
        let repository = Repository::of("alicloud-guarded");
        repository.replace(
            "main.tf",
            "lifecycle {\n    ignore_changes = [desired_capacity, min_size]\n  }",
            lifecycle,
        );
        assert!(
            repository.run("check .").out.contains(
                "main.tf:5: warning[apply-resets-size]: Any apply puts desired_capacity and min_size"
            )
        );
        let unrelated = repository.patch(".", |group| make(group, &WRITTEN[8]));
        assert!(
            unrelated.err.contains("Any apply also puts the group's desired_capacity and min_size back"),
            "{}",
            unrelated.err
        );
        repository.apply(&repository.patch(".", |group| group["put_back_by_apply"] = json!(["max_size"])));
        let checked = repository.run("check .");
        assert!(checked.status == 0 && !checked.out.contains("apply-resets-size"), "{}", checked.out);
    }
}

#[test]
fn a_resource_that_is_imported_is_not_given_a_new_address() {
    let repository = Repository::of("alicloud-guarded");
    repository.write("import.tf", "import {\n  to = alicloud_ess_scaling_rule.grow\n  id = \"asr-1\"\n}\n");
    let refused = repository.patch(".", |group| make(group, &WRITTEN[0]));
    assert!(refused.status == 2 && refused.err.contains("-replace"), "{}", refused.err);
}

#[test]
fn a_resource_with_prevent_destroy_is_not_replaced() {
    let repository = Repository::of("alicloud-guarded");
    let head = "resource \"alicloud_ess_scaling_rule\" \"grow\" {";
    repository.replace("main.tf", head, &format!("{head}\n  lifecycle {{\n    prevent_destroy = true\n  }}"));
    let refused = repository.patch(".", |group| make(group, &WRITTEN[0]));
    assert!(refused.status == 2 && refused.err.contains("prevent_destroy"), "{}", refused.err);
}
