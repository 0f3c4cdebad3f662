//! `calibrate`, and the incidents of `simulate`. The history is made up.

pub mod common;

use common::*;
use serde_json::json;

/// From 1 to 2: out above 50% and in below 20%, each over 5 minutes.
fn policy() -> String {
    let id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/v";
    let rule = |operator, threshold, direction| {
        json!({
            "metricTrigger": {"metricName": "Percentage CPU", "metricResourceUri": id, "timeGrain": "PT1M", "statistic": "Average",
                "timeWindow": "PT5M", "timeAggregation": "Average", "operator": operator, "threshold": threshold},
            "scaleAction": {"direction": direction, "type": "ChangeCount", "value": "1", "cooldown": "PT5M"},
        })
    };
    let rules = [rule("GreaterThan", 50, "Increase"), rule("LessThan", 20, "Decrease")];
    let profile = json!({"name": "Default", "capacity": {"minimum": "1", "maximum": "2", "default": "1"}, "rules": rules});
    json!({"name": "n", "enabled": true, "targetResourceUri": id, "profiles": [profile]}).to_string()
}

/// CPU is 10 in even hours and 90 in odd ones. The average passes 50 with three new samples, and falls below 20 with
/// five. The size follows 12 minutes after that.
fn day(name: &str) -> String {
    let row = |t: usize| {
        let (cpu, size) = (
            if t % 120 < 60 { 10 } else { 90 },
            if t >= 75 && !(17..75).contains(&(t % 120)) { 2 } else { 1 },
        );
        format!("2027-01-04T{:02}:{:02}:00Z,{cpu},{size}\n", t / 60, t % 60)
    };
    scratch(name, format!("time,Percentage CPU,ObservedCapacity\n{}", (0..1440).map(row).collect::<String>()))
}

#[test]
fn a_capacity_column_is_fitted_and_the_saved_design_keeps_the_fit() {
    let (metrics, out) = (day("capacity.csv"), scratch("fitted.scalewright.json", ""));
    let fit = json(
        &scalewright(&["calibrate", "-", "--metrics", &metrics, "--format", "json", "--out", &out], policy())
            .out,
    );
    assert_eq!([&fit["actual"], &fit["matched_before"], &fit["matched"]], [23, 0, 23], "{fit:#}");
    let minutes = |key: &str| fit["assumptions"][key].as_i64().unwrap();
    assert_eq!(minutes("metric-lag") + minutes("resize-delay"), 12);
    assert_eq!(json(&scalewright(&["calibrate", &out, "--format", "json"], "").out)["matched_before"], 23);
}

#[test]
fn without_a_history_the_flags_are_named() {
    let done = scalewright(&["calibrate", "-"], policy());
    assert!(done.status == 2 && done.err.contains("--metrics and --history"), "{}", done.err);
}

#[test]
fn each_busy_hour_is_an_incident_at_the_maximum() {
    // 90% of 4 instances is more than the 2 that the policy allows.
    let ran = json(
        &scalewright(
            &["simulate", "-", "--metrics", &day("busy.csv"), "--recorded-at", "4", "--format", "json"],
            policy(),
        )
        .out,
    );
    let incidents = ran["incidents"].as_array().unwrap();
    assert_eq!(incidents.len(), 12);
    assert_eq!(
        [&incidents[0]["start"], &incidents[0]["end"], &incidents[0]["cause"]],
        ["2027-01-04T01:00:00Z", "2027-01-04T02:00:00Z", "maximum"]
    );
}
