//! What cannot be read is named, and what has been downloaded is read.

use serde_json::json;

use crate::common::json;
use crate::common::repository::Repository;
use crate::{differences, lines};

const SOURCE: &str = "example/plan/azurerm";

fn call(most: i32) -> String {
    format!(
        "module \"shop\" {{\n  source = \"{SOURCE}\"\n  stage = \"prod\"\n  token = \"a\"\n  most = {most}\n  autoscale = true\n}}\n"
    )
}

fn list_of_downloads(folder: &str) -> String {
    let module = json!({ "Key": "shop", "Source": format!("registry.terraform.io/{SOURCE}"), "Version": "1.0.0", "Dir": folder });
    json!({ "Modules": [module] }).to_string()
}

fn download(repository: &Repository, side: &str) {
    repository.copy("parity-terraform", &format!("{side}/.terraform/modules/shop"));
    repository.write(
        &format!("{side}/.terraform/modules/modules.json"),
        &list_of_downloads(".terraform/modules/shop"),
    );
}

fn calling() -> Repository {
    let repository = Repository::empty("");
    repository.write(".gitignore", ".terraform\n");
    repository.write("old/main.tf", &call(10));
    repository.write("new/main.tf", &call(3));
    repository
}

#[test]
fn a_changed_call_of_an_unread_module_is_no_all_clear() {
    let repository = calling();
    let done = repository.run("diff old new --format json");
    let unread = &json(&done.out)["unread"];
    assert_eq!((done.status, lines(unread, &["file", "line"])), (0, vec!["main.tf 1".to_owned()]));
    assert_eq!(unread[0]["changes"], json!([{ "field": "most", "from": "10", "to": "3" }]));
    for format in ["text", "markdown"] {
        let done = repository.run(&format!("diff old new --deny unread --format {format}"));
        assert!(done.status == 1 && done.out.contains("terraform init"), "{}", done.out);
        assert!(!done.out.contains("No autoscale setting differs"), "{}", done.out);
    }
    assert_eq!(repository.run("diff old old --deny unread").status, 0);
    assert_eq!(
        ["check new", "check new --deny unread"].map(|command| repository.run(command).status),
        [0, 1]
    );
}

#[test]
fn a_downloaded_module_is_read_and_never_patched() {
    let repository = calling();
    download(&repository, "old");
    download(&repository, "new");
    let result = json(&repository.run("diff old new --format json").out);
    assert_eq!(
        (differences(&result), &result["unread"]),
        (vec!["web-prod changed: 10 3".to_owned()], &json!([]))
    );

    let web = "new --setting web-prod";
    let patch = repository.patch(web, |setting| setting["profiles"][0]["rules"][0]["threshold"] = 78.into());
    assert!(patch.out.starts_with("--- a/new/main.tf") && !patch.out.contains(".terraform"), "{}", patch.out);
    repository.patch(web, |setting| setting["profiles"][0]["rules"][1]["threshold"] = 20.into());
    let refused = repository.run("export .git/design.json --to patch --shared");
    assert!(refused.status == 2 && refused.err.contains("downloaded"), "{}", refused.err);
}

#[test]
fn terragrunt_gives_values_through_what_it_includes() {
    let repository = Repository::empty("");
    for (side, most) in [("old", 10), ("new", 3)] {
        repository.copy("parity-terraform", &format!("{side}/modules/plan"));
        repository.git(&["clean", "--quiet", "--force", "--", "*.tfvars"]);
        let root =
            format!("locals {{\n  most = {most}\n}}\ninputs = {{ token = \"a\", most = local.most }}\n");
        repository.write(&format!("{side}/live/root.hcl"), &root);
        let unit = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n\
            terraform {\n  source = \"../../modules//plan\"\n}\ninputs = { stage = \"prod\" }\n";
        repository.write(&format!("{side}/live/prod/terragrunt.hcl"), unit);
    }
    let result = json(&repository.run("diff old new --format json").out);
    assert_eq!(differences(&result), ["web-prod changed: 10 3"]);
    assert_eq!(result["settings"][0]["environment"], "live/prod");
}

#[test]
fn no_list_and_no_include_leads_out_of_the_repository() {
    let outside = Repository::of("parity-terraform");
    outside.write("root.hcl", "inputs = { stage = \"outside\", token = \"a\" }\n");
    let repository = Repository::empty("inside");
    repository.write("listed/main.tf", &call(10));
    repository.copy("parity-terraform", "module");
    for folder in ["../../parity-terraform", outside.0.to_str().unwrap()] {
        repository.write("listed/.terraform/modules/modules.json", &list_of_downloads(folder));
        let unit = format!(
            "include {{\n  path = \"{folder}/root.hcl\"\n}}\nterraform {{\n  source = \"../module\"\n}}\n"
        );
        repository.write("including/terragrunt.hcl", &unit);
        for own in ["listed", "including"] {
            let result = json(&repository.run(&format!("check {own} --format json")).out);
            assert_eq!(
                (&result["checked"], lines(&result["unread"], &[]).len()),
                (&json!(0), 1),
                "{result:#}"
            );
        }
    }
}

#[test]
fn what_is_not_modelled_is_named() {
    let repository = Repository::empty("");
    repository.write(
        "keda.yaml",
        "apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nspec:\n  maxReplicaCount: 5\n",
    );
    let app = "resource app 'Microsoft.App/containerApps@2024-03-01' = {\n  name: 'a'\n  \
        properties: { template: { scale: { maxReplicas: 5 } } }\n}\n";
    repository.write("app.bicep", app);
    let plan = "resource \"azurerm_service_plan\" \"a\" {\n  premium_plan_auto_scale_enabled = true\n}\n";
    repository.write("plan/main.tf", plan);
    let unread = json(&repository.run("check . --format json").out)["unread"].take();
    assert_eq!(lines(&unread, &["file"]), ["app.bicep", "keda.yaml", "plan/main.tf"]);
    assert!(lines(&unread, &["message"]).iter().all(|message| message.contains("not modelled")));
}
