//! What the scripts ask, and what they leave.

use std::process::Command;

use crate::common::succeeds;
use crate::*;

fn both() -> impl Iterator<Item = &'static Collected> {
    [Collected::azure(), Collected::alibaba()].into_iter().flatten()
}

#[test]
fn shellcheck_passes_both_scripts() {
    let Some(conda) = needs("SCALEWRIGHT_CONDA") else { return };
    for cloud in ["azure", "alibaba"] {
        let script = scratch(&format!("estate/{cloud}.sh"), scalewright(&["collect", cloud], "").out);
        succeeds(Command::new(conda.join("bin/shellcheck")).arg(script));
    }
}

#[test]
fn the_real_parser_takes_every_az_line() {
    let (Some(azure), Some(python)) = (Collected::azure(), needs("SCALEWRIGHT_PYTHON")) else { return };
    let misspelt = r#"["monitor", "metrics", "list", "--resource", "/a", "--agregation", "Average"]"#;
    let calls = scratch("estate/calls", azure.read("state.calls") + misspelt);
    let printed = succeeds(Command::new(python).arg(in_project("tests/validators/az_parser.py")).arg(calls));
    let refused: Vec<&str> = printed.lines().filter(|line| line.starts_with("REFUSED")).collect();
    assert_eq!(refused, ["REFUSED monitor metrics list --resource --agregation Average"]);
    for form in [
        "account show",
        "rest --method get",
        "resource show",
        "activity-log list",
        "--filter EntityName eq 'new'",
    ] {
        assert!(
            printed.lines().any(|line| line.starts_with("accepted") && line.contains(form)),
            "{form}: {printed}"
        );
    }
}

#[test]
fn the_alibaba_script_only_reads() {
    let Some(alibaba) = Collected::alibaba() else { return };
    let actions: Vec<Value> = alibaba.read("state.calls").lines().map(|call| json(call)[1].clone()).collect();
    assert!(actions.len() > 50);
    for action in actions.iter().map(|action| action.as_str().unwrap()) {
        assert!(action.starts_with("Describe") || action == "GetCallerIdentity", "{action}");
    }
}

/// The stand-ins throttle their third, fourth and eleventh calls.
#[test]
fn a_throttled_call_is_repeated_after_ever_longer_pauses() {
    for collected in both() {
        assert_eq!(collected.read("state.pauses"), "10\n30\n10\n");
        assert!(collected.printed.out.contains("5 of "), "{}", collected.printed.out);
    }
}

#[test]
fn no_secret_and_no_caller_reaches_the_archive() {
    for collected in both() {
        assert!(collected.read("state.json").contains("hunter2"));
        for (name, text) in collected.replies() {
            assert!(!text.contains("hunter2") && !text.contains("someone@"), "{name}");
        }
    }
}

#[test]
fn a_second_run_asks_only_for_what_the_first_did_not_get() {
    let scope = [("RESOURCE_GROUP", "payments"), ("DAYS", "1")];
    let Some(first) = Collected::afresh("resumed", "azure", &scope) else { return };
    assert!(first.printed.out.contains("1 of 1: secret"), "{}", first.printed.out);
    assert!(first.replies().iter().any(|(name, _)| name.ends_with("size.refused.json")));

    let mut state = json(&first.read("state.json"));
    state["forbidden"] = serde_json::json!([]);
    scratch("estate/resumed/state.json", state.to_string());
    let earlier = first.read("state.calls").len();
    let second = Collected::in_folder("resumed", "azure", &scope).unwrap();
    let calls = &second.read("state.calls")[earlier..];
    assert!(calls.contains("CpuPercentage"), "{calls}");
    assert!(
        ["rest", "activity-log", "ObservedCapacity"]
            .iter()
            .all(|word| !calls.contains(&format!("\"{word}\""))),
        "{calls}"
    );
    assert!(second.replies().iter().all(|(name, _)| !name.ends_with("size.refused.json")));
}
