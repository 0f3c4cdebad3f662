//! `check` on a repository, `diff`, and the script of the action.

mod checking;
#[path = "../common/mod.rs"]
pub mod common;

use std::process::Command;

use common::repository::Repository;
use common::*;
use serde_json::{Value, json};

/// With `old/` and `new/`, each a copy of the fixture.
fn two_checkouts(fixture: &str) -> Repository {
    let repository = Repository::empty(fixture);
    ["old", "new"].iter().for_each(|side| repository.copy(fixture, side));
    repository
}

fn settings(repository: &Repository, arguments: &str) -> (i32, Vec<Value>) {
    let done = repository.run(&format!("diff {arguments} --format json"));
    assert!(!done.out.is_empty(), "{}", done.err);
    (done.status, json(&done.out)["settings"].as_array().unwrap().clone())
}

fn codes(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

fn line_of(repository: &Repository, path: &str, text: &str) -> usize {
    repository.read(path).lines().position(|line| line.contains(text)).unwrap() + 1
}

#[test]
fn a_pull_request_on_forty_settings_gets_its_comment_and_annotations() {
    let repository = Repository::empty("forty");
    let template = scalewright(&["export", "-", "--to", "arm"], example("service-bus")).out;
    for number in 1..=13 {
        repository.copy("terraform-plain", &format!("terraform-{number}"));
        repository.copy("bicep-plain", &format!("bicep-{number}"));
    }
    (1..=14).for_each(|number| repository.write(&format!("arm/{number}.json"), &template));
    repository.write("package.json", "{ not JSON, and none of ours");
    repository.git(&["add", "."]);
    repository.git(&["commit", "-m", "Before"]);
    assert_eq!(json(&repository.run("check . --format json").out)["checked"], 40);
    repository.replace("terraform-1/main.tf", "= 70", "= 80");
    repository.replace("bicep-1/main.bicep", "minimum: '1'", "minimum: '9'");
    repository.replace("terraform-2/main.tf", "maximum = 6", "maximum = = 6");
    repository.write("arm/1.json", &json(&template).to_string());
    repository.git(&["commit", "-am", "After"]);

    let mut script = Command::new(in_project("scripts/review-pull-request"));
    script
        .current_dir(&repository.0)
        .env("SCALEWRIGHT", env!("CARGO_BIN_EXE_scalewright"))
        .env("GITHUB_STEP_SUMMARY", ".git/summary.md");
    let done = Done::from(script.arg("HEAD~1").output().unwrap());
    assert_eq!(done.status, 1, "{}", done.err);
    let errors: Vec<&str> =
        done.out.lines().filter_map(|line| line.strip_prefix("::error ")?.split("::").next()).collect();
    let broken = format!(
        "file=terraform-2/main.tf,line={},title=unreadable-file",
        line_of(&repository, "terraform-2/main.tf", "= = 6")
    );
    let disordered = format!(
        "file=bicep-1/main.bicep,line={},title=capacity-order",
        line_of(&repository, "bicep-1/main.bicep", "minimum")
    );
    assert_eq!(errors, [broken, disordered]);
    let comment = repository.read(".git/summary.md");
    let headings: Vec<&str> = comment.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(
        headings,
        [
            "## 1 changed place could not be read, and 3 autoscale settings differ, 2 with a new error or a broken expectation",
            "### Not read: terraform-2/main.tf:29 (from terraform-2)",
            "### Changed: web (bicep-1/main.bicep)",
            "### Changed: web (terraform-2/main.tf, from terraform-2)",
            "### Changed: web (terraform-1/main.tf, from terraform-1)"
        ]
    );
    assert!(
        comment.contains("threshold | above 70% | above 80% |")
            && comment.contains("a sample sized to the old policy"),
        "{comment}"
    );
    assert_eq!(repository.git(&["status", "--porcelain"]), "");
}

#[test]
fn formatting_and_the_order_of_rules_make_no_difference() {
    let repository = two_checkouts("terraform-plain");
    repository.apply(
        &repository
            .patch("new", |setting| setting["profiles"][0]["rules"].as_array_mut().unwrap().swap(0, 1)),
    );
    repository.write(
        "new/main.tf",
        &repository.read("new/main.tf").replace("  ", " ").replace("PT10M", "PT600S").replace('\n', "\r\n"),
    );
    assert_eq!(settings(&repository, "old new"), (0, Vec::new()));
}

#[test]
fn both_sides_meet_one_load() {
    let repository = two_checkouts("terraform-plain");
    // Held at 2 and then at 5, a month of 730 hours at the 0.155 of a Linux P1v3 costs 226.30 and 565.75.
    for (side, size) in [("old", 2), ("new", 5)] {
        for field in ["minimum = 1", "default = 2", "maximum = 6"] {
            repository.replace(&format!("{side}/main.tf"), field, &format!("{}{size}", &field[..10]));
        }
    }
    let (_, found) = settings(&repository, "old/main.tf new/main.tf");
    assert_eq!(
        (&found[0]["before"]["monthly_cost"], &found[0]["after"]["monthly_cost"]),
        (&json!(226.3), &json!(565.75))
    );
    // The same demand leaves three more units idle, for 168 hours.
    let idle = |side: &str| found[0][side]["idle_unit_hours"].as_f64().unwrap();
    assert!((idle("after") - idle("before") - 3.0 * 168.0).abs() < 0.01);
    assert_eq!(found[0]["changes"][0], json!({"field": "Default: minimum", "from": "2", "to": "5"}));
}

#[test]
fn a_design_beside_the_setting_gives_the_load_and_the_expectations() {
    let repository = two_checkouts("terraform-plain");
    let mut design = json(&repository.run("export old --to design").out);
    (design["load"]["shape"], design["load"]["base"], design["load"]["peak"]) =
        (json!("steady"), json!(1.5), json!(1.5));
    design["expectations"] = json!([{"overload": {"most_minutes": 0}}]);
    ["old", "new"]
        .iter()
        .for_each(|side| repository.write(&format!("{side}/web.scalewright.json"), &design.to_string()));
    repository.replace("new/main.tf", "default = 2", "default = 1");
    repository.replace("new/main.tf", "maximum = 6", "maximum = 1");
    for arguments in ["old new", "old/main.tf new/main.tf"] {
        let (status, found) = settings(&repository, arguments);
        assert_eq!((status, found.len()), (1, 1), "{found:?}");
        assert_eq!(
            (&found[0]["before"]["overloaded_minutes"], &found[0]["after"]["overloaded_minutes"]),
            (&json!(0), &json!(7 * 1440))
        );
        assert_eq!(found[0]["broken_expectations"][0]["promise"], "At most 0 overloaded minutes");
    }
}

#[test]
fn only_the_environment_that_changed_is_listed_and_its_link_holds_the_old_policy() {
    let repository = two_checkouts("terraform-environments");
    repository.replace("new/prod.tfvars", "= 70", "= 45");
    let (status, found) = settings(&repository, "old new");
    assert_eq!((status, found.len(), &found[0]["name"]), (0, 1, &json!("orders-prod-autoscale")));
    assert!(
        codes(&found[0]["new_findings"])
            .iter()
            .any(|code| ["flapping", "narrow-threshold-gap"].contains(code)),
        "{found:?}"
    );
    let comment = repository.run("diff old new --format markdown --base https://example.com/page/").out;
    let link = comment.split("](").nth(1).unwrap().split(')').next().unwrap();
    assert!(link.starts_with("https://example.com/page/#v3."));
    let design = json(&scalewright(&["export", link, "--to", "design"], "").out);
    let threshold = |policy: &Value| policy["azure"]["profiles"][0]["rules"][0]["threshold"].clone();
    assert_eq!(
        (threshold(&design["alternatives"][0]["policy"]), threshold(&design["policy"])),
        (json!(70.0), json!(45.0))
    );
}

#[test]
fn settings_come_and_go_and_an_old_error_fails_nothing() {
    let repository = two_checkouts("terraform-plain");
    ["old", "new"]
        .iter()
        .for_each(|side| repository.replace(&format!("{side}/main.tf"), "default = 2", "default = 9"));
    repository.replace("new/main.tf", "= 70", "= 75");
    repository.copy("bicep-plain", "old/gone");
    repository.copy("alicloud", "new/come");
    let (status, found) = settings(&repository, "old new");
    let statuses: Vec<String> = found
        .iter()
        .map(|setting| format!("{} {}", setting["status"], setting["path"]).replace('"', ""))
        .collect();
    assert_eq!(
        (status, statuses),
        (0, ["changed main.tf", "added come/main.tf", "removed gone/main.bicep"].map(str::to_owned).to_vec())
    );
}

fn fields(setting: &Value) -> Vec<String> {
    setting["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| format!("{}: {} → {}", change["field"], change["from"], change["to"]).replace('"', ""))
        .collect()
}

#[test]
fn each_side_reads_its_own_copy_of_a_values_file() {
    let repository = two_checkouts("terraform-environments");
    repository.replace("new/prod.tfvars", "= 16", "= 8");
    for sides in ["old new", "old/main.tf new/main.tf"] {
        for values in ["new/prod.tfvars", "old/prod.tfvars", "prod.tfvars"] {
            assert_eq!(
                fields(&settings(&repository, &format!("{sides} --parameters {values}")).1[0]),
                ["Default: maximum: 16 → 8"]
            );
        }
    }
}

#[test]
fn a_change_to_how_a_policy_is_judged_is_listed() {
    let repository = two_checkouts("terraform-plain");
    let mut design = json(&repository.run("export old --to design").out);
    design["expectations"] = json!([{"overload": {"most_minutes": 9999}}]);
    repository.write("old/web.scalewright.json", &design.to_string());
    (design["expectations"], design["load"]["peak"]) = (json!([{"cost": {"most": 1}}]), json!(1));
    repository.write("new/web.scalewright.json", &design.to_string());
    let (status, found) = settings(&repository, "old new");
    let listed = fields(&found[0]);
    assert!(
        status == 1
            && listed[0].starts_with("Design file: expectations: At most 9,999")
            && listed[1].starts_with("Design file: load"),
        "{listed:?}"
    );
    // Without its setting, the design file does not pass for a new one.
    std::fs::remove_file(repository.0.join("new/main.tf")).unwrap();
    assert_eq!(
        json!(
            settings(&repository, "old new").1.iter().map(|setting| &setting["status"]).collect::<Vec<_>>()
        ),
        json!(["removed"])
    );
}

#[test]
fn a_moved_setting_is_compared_with_what_it_was() {
    let repository = two_checkouts("terraform-plain");
    std::fs::rename(repository.0.join("new/main.tf"), repository.0.join("new/other.tf")).unwrap();
    assert_eq!(settings(&repository, "old new").1.len(), 0);
    repository
        .write("new/moved/main.tf", &repository.read("new/other.tf").replace("maximum = 6", "maximum = 2"));
    std::fs::remove_file(repository.0.join("new/other.tf")).unwrap();
    let (_, found) = settings(&repository, "old new");
    assert_eq!((&found[0]["status"], &found[1]["status"]), (&json!("added"), &json!("removed")));
    assert!(
        fields(&found[0]) == ["Default: maximum: 6 → 2"]
            && found[0]["after"]["overloaded_minutes"].as_i64() > Some(0)
    );
}

#[test]
fn no_change_hides_behind_rounding_or_a_stand_in() {
    let cases = [
        ("= 70", "= 70.004", "threshold: above 70% → above 70.004%"),
        ("maximum = 6", "maximum = data.a.b.size", "maximum: 6 → unknown (data.a.b.size)"),
        (
            "metric_name        =",
            "metric_namespace = \"custom\"\nmetric_name =",
            "namespace: the usual one → custom",
        ),
    ];
    for (old, new, expected) in cases {
        let repository = two_checkouts("terraform-plain");
        repository.replace("new/main.tf", old, new);
        repository.write("new/data.tf", "data \"a\" \"b\" {}\n");
        let listed = fields(&settings(&repository, "old new").1[0]);
        assert!(listed.len() == 1 && listed[0].ends_with(expected), "{listed:?}");
    }
}

#[test]
fn a_merge_is_compared_with_its_first_parent_and_new_findings_come_first() {
    let repository = Repository::empty("");
    for name in ["a", "b", "c"] {
        repository.copy("terraform-plain", name);
    }
    repository.replace("a/main.tf", "minimum = 1", "minimum = 9");
    repository.git(&["add", "."]);
    repository.git(&["commit", "-m", "Base"]);
    repository.git(&["checkout", "--quiet", "-b", "author"]);
    repository.replace("c/main.tf", "minimum = 1", "minimum = 9");
    repository.git(&["commit", "-am", "The author's"]);
    repository.git(&["checkout", "--quiet", "-"]);
    repository.replace("b/main.tf", "= 70", "= 80");
    repository.git(&["commit", "-am", "Someone else's"]);
    repository.git(&["merge", "--no-edit", "author"]);

    let mut script = Command::new(in_project("scripts/review-pull-request"));
    script
        .current_dir(&repository.0)
        .env("SCALEWRIGHT", env!("CARGO_BIN_EXE_scalewright"))
        .env_remove("GITHUB_STEP_SUMMARY");
    let done = Done::from(script.args(["", ".", "--base", ""]).output().unwrap());
    let errors = done.out.lines().filter_map(|line| line.strip_prefix("::error file=")?.split(',').next());
    assert_eq!(errors.collect::<Vec<_>>(), ["c/main.tf", "a/main.tf"], "{}", done.err);
    assert!(
        done.out.contains("## 1 autoscale setting differs") && !done.out.contains("http"),
        "{}",
        done.out
    );
}

#[cfg(unix)]
#[test]
fn on_request_the_script_downloads_the_modules_of_both_sides() {
    let repository = Repository::empty("");
    repository.write("main.tf", "module \"shop\" {\n  source = \"example/autoscale/azurerm\"\n  stage = \"a\"\n  token = \"a\"\n  most = 10\n}\n");
    repository.git(&["add", "."]);
    repository.git(&["commit", "-m", "Base"]);
    repository.replace("main.tf", "10", "3");
    let list = json!({ "Modules": [{ "Key": "shop", "Source": "registry.terraform.io/example/autoscale/azurerm", "Dir": ".terraform/modules/shop" }] });
    let module = in_project("tests/fixtures/sources/parity-terraform");
    let download = format!(
        "cd \"${{1#-chdir=}}\" && mkdir -p .terraform/modules && cp -R '{module}' .terraform/modules/shop && echo '{list}' >.terraform/modules/modules.json"
    );
    repository.write(".git/bin/terraform", &format!("#!/bin/sh\n{download}\n"));
    succeeds(Command::new("chmod").arg("+x").arg(repository.0.join(".git/bin/terraform")));
    let review = |is_asked: &str| {
        let path = format!("{}:{}", repository.0.join(".git/bin").display(), std::env::var("PATH").unwrap());
        let mut script = Command::new(in_project("scripts/review-pull-request"));
        script
            .current_dir(&repository.0)
            .env("SCALEWRIGHT", env!("CARGO_BIN_EXE_scalewright"))
            .env_remove("GITHUB_STEP_SUMMARY");
        succeeds(script.env("PATH", path).env("DOWNLOAD_MODULES", is_asked).arg("HEAD"))
    };
    assert!(review("false").contains("## 1 changed place could not be read"));
    assert!(review("true").contains("### Changed: web-a"));
}
