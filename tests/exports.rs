//! The exports, judged by the vendors' own tools. `scripts/test` installs those. No test calls a cloud.

mod common;

use std::path::Path;
use std::process::Command;

use common::*;
use serde_json::{Value, json};

const AZURE: [&str; 6] = [
    "service-bus",
    "service-bus-cpu",
    "service-bus-hours",
    "service-bus-weekends",
    "scale-set",
    "app-service",
];
const ALIBABA: [&str; 4] = ["alibaba-tracking", "alibaba-steps", "alibaba-queue", "alibaba-campaign"];

/// Each example's export, and that of the fixture that uses every field and has awkward text in them.
fn exports(examples: &[&str], cloud: &str, format: &str, ending: &str) -> Vec<String> {
    let fixture =
        std::fs::read_to_string(in_project(&format!("tests/fixtures/v1/{cloud}.scalewright.json"))).unwrap();
    let designs = examples.iter().map(|name| (*name, example(name))).chain([("every-field", fixture)]);
    let write = |(name, design): (&str, String)| {
        let done = scalewright(&["export", "-", "--to", format], design);
        assert!(done.status < 2 && !done.out.is_empty(), "{name}: {}", done.err);
        scratch(&format!("{}/{name}/main.{ending}", std::thread::current().name().unwrap()), done.out)
    };
    designs.map(write).collect()
}

/// All that the command printed. It must succeed.
fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{command:?}\n{printed}");
    printed
}

/// Bicep 0.29 has no types for Service Bus 2024-01-01. The preview before it has the same fields, and types.
fn with_typed_version(file: &str) -> String {
    let typed = file.replace("main.", "typed.");
    std::fs::write(
        &typed,
        std::fs::read_to_string(file).unwrap().replace("2024-01-01", "2022-10-01-preview"),
    )
    .unwrap();
    typed
}

#[test]
fn bicep_finds_nothing_in_the_bicep_or_the_arm() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    let bicep = |arguments: &[&str]| {
        let mut command = Command::new(conda.join("bin/bicep"));
        command
            .env("CONDA_PREFIX", &conda)
            .env("DOTNET_ROOT", conda.join("lib/dotnet"))
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        succeeds(command.args(arguments))
    };
    for file in exports(&AZURE, "azure", "bicep", "bicep") {
        assert_eq!(bicep(&["build", &file, "--no-restore"]), "", "{file}");
        assert_eq!(bicep(&["build", &with_typed_version(&file), "--no-restore"]), "", "{file}");
        // What Bicep makes of the file must be the same policy, with its text intact.
        let profiles = |policy: &str| {
            json(&scalewright(&["export", policy, "--to", "arm-setting"], "").out)["properties"]["profiles"]
                .clone()
        };
        let name = Path::new(&file).parent().unwrap().file_name().unwrap().to_str().unwrap();
        let source = if name == "every-field" {
            in_project("tests/fixtures/v1/azure.scalewright.json")
        } else {
            scratch("for-bicep.json", example(name))
        };
        assert_eq!(profiles(&file.replace("main.bicep", "main.json")), profiles(&source), "{file}");
    }
    for file in exports(&AZURE, "azure", "arm-template", "arm.json") {
        let printed = bicep(&["decompile", &with_typed_version(&file), "--force"]);
        assert!(!printed.contains("BCP") && !printed.contains("Error"), "{printed}");
    }
}

#[test]
fn the_terraform_is_formatted_and_valid() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    let plugins = format!("-plugin-dir={}", conda.join("plugins").display());
    for file in exports(&AZURE, "azure", "terraform", "tf") {
        let folder = Path::new(&file).parent().unwrap();
        for arguments in [
            &["fmt", "-check", "-diff"][..],
            &["init", "-backend=false", &plugins],
            &["validate", "-no-color"],
        ] {
            succeeds(Command::new(conda.join("bin/tofu")).current_dir(folder).args(arguments));
        }
    }
}

#[test]
fn the_arm_is_valid_against_the_published_schemas() {
    let (Some(python), Some(shared)) = (needs("SCALEWRIGHT_PYTHON"), needs("SCALEWRIGHT_SHARED")) else {
        return;
    };
    let files = [
        exports(&AZURE, "azure", "arm-template", "arm.json"),
        exports(&AZURE, "azure", "arm-setting", "json"),
    ]
    .concat();
    succeeds(
        Command::new(python)
            .arg(in_project("tests/validators/arm_schema.py"))
            .arg(shared.join("reference/schemas"))
            .args(files),
    );
}

#[test]
fn every_task_item_survives_the_official_sdk() {
    let Some(python) = needs("SCALEWRIGHT_PYTHON") else { return };
    succeeds(
        Command::new(python)
            .arg(in_project("tests/validators/alibaba_sdk.py"))
            .args(exports(&ALIBABA, "alibaba", "tasks", "json")),
    );
}

#[cfg(unix)]
#[test]
fn the_script_passes_every_value_intact_and_hands_on_the_aris() {
    use std::os::unix::fs::PermissionsExt;
    let stand_in = r#"#!/bin/sh
printf '%s\0' "$@" >>"$CALLS"; printf '\1' >>"$CALLS"
n=$(tr -cd '\1' <"$CALLS" | wc -c | tr -d ' ')
printf '{\n\t"ScalingGroupId": "asg-new",\n\t"AlarmTaskId": "alarm-%s",\n\t"ScalingRuleAri": "ari:acs:ess:r:42:scalingrule/%s"\n}\n' "$n" "$n"
"#;
    let aliyun = scratch("stand-in/aliyun", stand_in);
    std::fs::set_permissions(&aliyun, std::fs::Permissions::from_mode(0o755)).unwrap();
    let awkward = "it's \"$HOME\" `id` $(id) \\ *\nsecond line";
    let mut design = json(&example("alibaba-steps"));
    let alarm = &mut design["policy"]["alibaba"]["alarms"][1];
    (alarm["description"], alarm["enabled"]) = (json!(awkward), json!(false));
    let script = scratch(
        "stand-in/policy.sh",
        scalewright(&["export", "-", "--to", "script"], design.to_string()).out,
    );
    let (log, path) =
        (scratch("stand-in/calls", ""), format!("{}:/usr/bin:/bin", aliyun.trim_end_matches("/aliyun")));
    succeeds(Command::new("sh").arg(script).env_clear().env("PATH", path).env("CALLS", &log));

    let log = std::fs::read_to_string(log).unwrap();
    let calls: Vec<Vec<&str>> =
        log.split_terminator('\u{1}').map(|call| call.split_terminator('\0').collect()).collect();
    let actions = [
        "CreateScalingGroup",
        "CreateScalingRule",
        "CreateScalingRule",
        "CreateAlarm",
        "CreateAlarm",
        "DisableAlarm",
        "CreateNotificationConfiguration",
    ];
    assert_eq!(calls.iter().map(|call| call[1]).collect::<Vec<_>>(), actions);
    let value = |call: usize, flag: &str| {
        Value::from(calls[call].windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]))
    };
    assert!(calls[2].contains(&"--AdjustmentValue=-1"));
    assert_eq!(
        [value(1, "--ScalingGroupId"), value(1, "--StepAdjustment.3.MetricIntervalLowerBound")],
        ["asg-new", "20"]
    );
    assert_eq!(
        [value(4, "--AlarmAction.1"), value(4, "--Description"), value(4, "--ComparisonOperator")],
        ["ari:acs:ess:r:42:scalingrule/3", awkward, "<="]
    );
    assert_eq!(
        [value(5, "--AlarmTaskId"), value(6, "--NotificationArn")],
        ["alarm-5", "acs:ess:cn-hangzhou:42:cloudmonitor"]
    );
}
