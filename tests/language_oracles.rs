//! OpenTofu and Bicep work out expressions whose meaning is easy to mistake, and we must get the same.

pub mod common;

use std::process::Command;

use common::repository::Repository;
use common::*;
use serde_json::{Value, json};

/// Each expression is the value of a tag, which comes through an export as it is.
fn tags_as_we_read(repository: &Repository, policy: &str) -> Value {
    let done = repository.run(&format!("export {policy} --to arm-template"));
    assert!(!done.out.is_empty(), "{}", done.err);
    json(&done.out)["resources"][0]["tags"].take()
}

const TERRAFORM: [&str; 22] = [
    "{ a = 3, a = 8 }.a",
    "var.none == [] ? 3 : 8",
    "length(var.none) == 0 ? 3 : 8",
    "tolist(var.objects)[0].most",
    "join(\"\", [for own in var.objects : own.most])",
    "join(\"\", toset([10, 9, 2]))",
    "join(\"\", toset([\"b\", \"a\", \"B\"]))",
    "ceil(100 * 0.3)",
    "ceil(10 * 1.1)",
    "floor(100 * 0.29)",
    "0.1 + 0.2 == 0.3",
    "7 % 3 + 7 / 2",
    "local.overridden",
    "local.overridden_in_json",
    "local.in_json",
    "yamldecode(file(\"${path.module}/sizes.yaml\")).prod.most",
    "yamldecode(file(\"sizes.yaml\")).dev.most",
    "yamldecode(file(\"sizes.yaml\")).prod.on",
    "jsondecode(file(\"sizes.json\")).sizes[1]",
    "tolist([1, 2]) == [1, 2]",
    "merge({ a = 1 }, { a = null }).a == null",
    "coalesce(\"\", \"b\")",
];

#[test]
fn opentofu_agrees() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    let repository = Repository::empty("");
    let tags: String =
        TERRAFORM.iter().enumerate().map(|(index, own)| format!("t{index} = tostring({own})\n")).collect();
    let values = r#"
        variable "none" {
          type    = list(string)
          default = []
        }
        variable "objects" {
          type    = set(object({ most = number }))
          default = [{ most = 9 }, { most = 10 }]
        }
        locals {
          overridden         = 1
          overridden_in_json = 1
        }
    "#;
    repository.write("values.tf", &format!("{values}locals {{\n tags = {{\n{tags}}}\n}}\n"));
    repository.write("web.prod_override.tf", "locals {\n  overridden = 2\n}\n");
    repository.write("override.tf.json", r#"{"locals": {"overridden_in_json": 3}}"#);
    repository.write("more.tf.json", r#"{"locals": {"in_json": "${local.overridden + 2}"}}"#);
    repository.write("sizes.yaml", "dev: &dev\n  most: 4\nprod:\n  <<: *dev\n  \"on\": yes\n");
    repository.write("sizes.json", r#"{"sizes": [1, 2.5]}"#);
    repository.write(".git/question", "jsonencode(local.tags)\n");
    let question = std::fs::File::open(repository.0.join(".git/question")).unwrap();
    let printed = succeeds(
        Command::new(conda.join("bin/tofu")).current_dir(&repository.0).arg("console").stdin(question),
    );
    let theirs = json(json(printed.lines().next().unwrap()).as_str().unwrap());

    repository.copy("terraform-plain", ".");
    repository.replace("main.tf", "  target_resource_id", "  tags = local.tags\n  target_resource_id");
    let ours = tags_as_we_read(&repository, ".");
    for (index, expression) in TERRAFORM.iter().enumerate() {
        assert_eq!(ours[format!("t{index}")], theirs[format!("t{index}")], "{expression}");
    }
}

const BICEP: [&str; 8] = [
    "union({ a: 8 }, { a: null }).a",
    "union({ a: { b: 1, c: 2 } }, { a: { c: 3 } }).a.b",
    "sort([3, 8, 5], (one, other) => one > other)[0]",
    "loadJsonContent('sizes.json', '$.prod').most",
    "loadJsonContent('sizes.json', 'prod.most')",
    "loadYamlContent('sizes.yaml').prod.most",
    "int(readEnvironmentVariable('SCALEWRIGHT_UNSET', '6'))",
    "-7 / 2",
];

#[test]
fn bicep_agrees() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    let repository = Repository::of("bicep-plain");
    repository.write("sizes.json", r#"{"prod": {"most": 8}}"#);
    repository.write("sizes.yaml", "prod:\n  most: 9\n");
    repository.replace(
        "main.bicep",
        "autoscalesettings@2022-10-01' = {",
        "autoscalesettings@2022-10-01' = {\n  tags: tags",
    );
    repository.write("main.bicep", &format!("param tags object\n{}", repository.read("main.bicep")));
    // Bicep works out the expressions of a parameters file itself.
    let tags: String =
        BICEP.iter().enumerate().map(|(index, own)| format!("  t{index}: string({own})\n")).collect();
    repository.write("main.bicepparam", &format!("using 'main.bicep'\nparam tags = {{\n{tags}}}\n"));
    let build = ["build-params", "main.bicepparam", "--outfile", ".git/values.json"];
    succeeds(bicep(&conda).current_dir(&repository.0).args(build));
    let theirs = json(&repository.read(".git/values.json"))["parameters"]["tags"]["value"].take();
    assert_eq!(theirs["t2"], json!("8"));
    assert_eq!(tags_as_we_read(&repository, "main.bicepparam"), theirs);
}
