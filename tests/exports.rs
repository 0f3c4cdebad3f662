//! The exports, judged by the vendors' own tools. `scripts/test` installs those. No test calls a cloud.

pub mod common;
#[path = "common/random_designs.rs"]
mod random_designs;

use std::path::Path;
use std::process::Command;

use common::*;

const AZURE: [&str; 6] = [
    "service-bus",
    "service-bus-cpu",
    "service-bus-hours",
    "service-bus-weekends",
    "scale-set",
    "app-service",
];
const ALIBABA: [&str; 4] = ["alibaba-tracking", "alibaba-steps", "alibaba-queue", "alibaba-campaign"];

/// The examples, the fixture that uses every field and has awkward text in them, and random designs, by name.
fn designs(examples: &[&str], cloud: &str) -> Vec<(String, String)> {
    let fixture =
        std::fs::read_to_string(in_project(&format!("tests/fixtures/v1/{cloud}.scalewright.json"))).unwrap();
    let own = examples.iter().map(|name| (name.to_string(), example(name)));
    own.chain([("every-field".to_owned(), fixture)]).chain(random_designs::of(cloud)).collect()
}

/// With all that can be deployed beside an Azure setting. An export that is refused for what its format cannot say is left out.
fn exports(examples: &[&str], cloud: &str, format: &str, ending: &str) -> Vec<String> {
    let write = |(name, design): (String, String)| {
        let mut arguments = vec!["export", "-", "--to", format];
        if cloud == "azure" && format != "arm-setting" {
            arguments.push("--with-alerts");
            arguments.extend(design.contains("Microsoft.ServiceBus/namespaces").then_some("--create-target"));
        }
        let done = scalewright(&arguments, &design);
        if done.out.is_empty() && done.err.contains("aliyun script") && !examples.contains(&name.as_str()) {
            return None;
        }
        assert!(done.status < 2 && !done.out.is_empty(), "{name}: {}", done.err);
        Some(scratch(&format!("{}/{name}/main.{ending}", std::thread::current().name().unwrap()), done.out))
    };
    designs(examples, cloud).into_iter().filter_map(write).collect()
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
    let bicep = |arguments: &[&str]| succeeds(bicep(&conda).args(arguments));
    for (file, (_, design)) in
        exports(&AZURE, "azure", "bicep", "bicep").into_iter().zip(designs(&AZURE, "azure"))
    {
        assert_eq!(bicep(&["build", &file, "--no-restore"]), "", "{file}");
        assert_eq!(bicep(&["build", &with_typed_version(&file), "--no-restore"]), "", "{file}");
        // What Bicep makes of the file must be the same policy, with its text intact.
        let profiles = |policy: &str| {
            json(&scalewright(&["export", policy, "--to", "arm-setting"], "").out)["properties"]["profiles"]
                .clone()
        };
        let source = scratch("for-bicep.json", design);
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

#[test]
fn the_alicloud_terraform_is_formatted_and_uses_the_providers_names() {
    let (Some(conda), Some(python)) = (needs("SCALEWRIGHT_CONDA"), needs("SCALEWRIGHT_PYTHON")) else {
        return;
    };
    let files = exports(&ALIBABA, "alibaba", "terraform", "tf");
    succeeds(Command::new(conda.join("bin/tofu")).args(["fmt", "-check", "-diff"]).args(&files));
    succeeds(Command::new(python).arg(in_project("tests/validators/alicloud_names.py")).args(files));
}

#[test]
fn the_ros_template_passes_the_constraints_of_alibabas_own_library() {
    let Some(python) = needs("SCALEWRIGHT_PYTHON") else { return };
    let files = exports(&["alibaba-tracking", "alibaba-campaign"], "alibaba", "ros", "json");
    succeeds(Command::new(python).arg(in_project("tests/validators/ros_constraints.py")).args(files));
}

#[test]
fn shellcheck_finds_nothing_in_the_script() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    succeeds(Command::new(conda.join("bin/shellcheck")).args(exports(&ALIBABA, "alibaba", "script", "sh")));
}

#[test]
fn every_terraform_and_bicep_export_opens_to_the_same_run() {
    let kinds = [
        (&AZURE[..], "azure", "bicep", "bicep"),
        (&AZURE, "azure", "terraform", "tf"),
        (&ALIBABA, "alibaba", "terraform", "tf"),
    ];
    let mut compared = 0;
    for (examples, cloud, format, ending) in kinds {
        for (name, policy) in designs(examples, cloud) {
            let design =
                scratch("same-run.json", scalewright(&["export", "-", "--to", "design"], policy).out);
            let exported = scalewright(&["export", &design, "--to", format], "");
            // Its notes say what the provider cannot express.
            if exported.err.contains("The provider") {
                continue;
            }
            let file = scratch(&format!("same-run/{cloud}-{format}-{name}/main.{ending}"), exported.out);
            let run =
                |policy: &str| scalewright(&["simulate", policy, "--with", &design, "--format", "csv"], "");
            let (original, reopened) = (run(&design), run(&file));
            // While autoscale is off the size is the resource's own, which a new deployment does not declare.
            if original.err.contains("[disabled]") {
                continue;
            }
            assert!(!original.out.is_empty() && original.out == reopened.out, "{file}: {}", reopened.err);
            compared += 1;
        }
    }
    assert!(compared >= 25, "{compared}");
}
