//! Small projects that were once read wrongly, each with its right result. They are kept outside the repository.

use serde_json::{Value, json};

use crate::common::repository::Repository;
use crate::common::{json, needs};
use crate::{differences, lines};

fn project(name: &str) -> Option<Repository> {
    Some(Repository(needs("SCALEWRIGHT_SHARED")?.join("faults/projects").join(name)))
}

fn result(project: &Repository, command: &str) -> Value {
    json(&project.run(&format!("{command} --format json")).out)
}

#[test]
fn no_change_is_missed() {
    let lowered = "web changed: 10 3";
    for (name, expected) in [
        ("downloaded-module", lowered),
        ("setting-flag", lowered),
        ("azapi", lowered),
        ("terragrunt", lowered),
        ("tf-json", lowered),
        ("environment-variable", lowered),
        ("copy-loop", "jobs changed: 10 3"),
        ("off-by-default", "web changed: above 70% above 95%"),
        ("ess-schedule", "web changed: minimum 8, maximum 10 minimum 3, maximum 10"),
        ("switched-off", "web left-running: "),
        ("lifecycle-enabled", "web removed: "),
    ] {
        let Some(project) = project(name) else { return };
        let result = result(&project, "diff before after");
        assert_eq!(
            (differences(&result), &result["unread"]),
            (vec![expected.to_owned()], &json!([])),
            "{name}"
        );
    }
}

#[test]
fn each_has_its_environments_and_its_findings() {
    let cases: [(&str, usize, &[&str]); 13] = [
        ("stage-parameters", 2, &["error capacity-order"]),
        ("undeployed-defaults", 2, &[]),
        ("stray-tfvars", 1, &[]),
        ("library-module", 1, &[]),
        ("azd-tokens", 1, &[]),
        ("six-environments", 6, &["warning disabled"]),
        ("may-hold-noise", 1, &[]),
        ("stale-window-noise", 1, &[]),
        ("disabled-on-basic", 1, &["warning disabled"]),
        ("exact-count-outside", 1, &["warning exact-count-outside"]),
        ("count-scale-in-dead", 1, &["warning dead-rule", "warning flapping"]),
        ("repeated-rule", 1, &["warning repeated-rule"]),
        ("arm-key-in-terraform", 1, &["error unknown-argument", "error missing-field"]),
    ];
    for (name, checked, expected) in cases {
        let Some(project) = project(name) else { return };
        let result = result(&project, "check . --allow never-scales-out --allow never-scales-in");
        let mut findings = lines(&result["findings"], &["severity", "code"]);
        findings.retain(|finding| !finding.starts_with("note"));
        assert_eq!((&result["checked"], &result["unread"]), (&json!(checked), &json!([])), "{name}");
        assert_eq!(findings, expected, "{name}");
    }
}

#[test]
fn each_language_means_what_its_own_tool_does() {
    for (name, maximum) in [
        ("repeated-key", "8"),
        ("empty-list", "8"),
        ("set-order", "10"),
        ("float-arithmetic", "31"),
        ("override-file", "3"),
        ("override-json", "3"),
        ("union-null", "8"),
        ("bicep-sort", "8"),
        ("load-json-content", "8"),
    ] {
        let Some(project) = project(name) else { return };
        let setting = json(&project.run("export . --to arm-setting").out);
        assert_eq!(setting["properties"]["profiles"][0]["capacity"]["maximum"], maximum, "{name}");
    }
}

#[test]
fn a_rule_of_another_group_is_a_warning() {
    let Some(project) = project("alibaba-rule-other-group") else { return };
    let findings = lines(&result(&project, "check .")["findings"], &["severity", "code"]);
    assert!(findings.contains(&"warning rule-of-other-group".to_owned()), "{findings:?}");
    assert!(findings.iter().all(|finding| !finding.starts_with("error")), "{findings:?}");
}

#[test]
fn a_comment_dismisses_in_a_design_and_in_a_link() {
    let Some(project) = project("allow-comment") else { return };
    for command in ["export . --to design", "link ."] {
        let checked = crate::common::scalewright(&["check", "-"], project.run(command).out);
        assert!(checked.status == 0 && !checked.out.contains("never-scales-out"), "{}", checked.out);
    }
}
