//! The command line as a pipeline uses it, and the stored formats that must open for good.

pub mod common;

use common::*;
use serde_json::{Value, json};

fn setting(default: i64, threshold: i64) -> String {
    let rule = |direction, operator, threshold| {
        let trigger = json!({"metricName": "CpuPercentage", "metricResourceUri": PLAN, "timeGrain": "PT1M", "statistic": "Average",
            "timeWindow": "PT10M", "timeAggregation": "Average", "operator": operator, "threshold": threshold});
        json!({"metricTrigger": trigger, "scaleAction": {"direction": direction, "type": "ChangeCount", "value": "1", "cooldown": "PT15M"}})
    };
    let profile = json!({"name": "Default", "capacity": {"minimum": "2", "maximum": "4", "default": default.to_string()},
        "rules": [rule("Increase", "GreaterThan", 70), rule("Decrease", "LessThan", threshold)]});
    format!(
        "{:#}",
        json!({"name": format!("plan-{default}"), "enabled": true, "targetResourceUri": PLAN, "profiles": [profile]})
    )
}

const PLAN: &str = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Web/serverfarms/web";

#[test]
fn check_exits_by_what_it_finds_and_what_is_denied() {
    let status = |text: String, more: &[&str]| scalewright(&[&["check", "-"], more].concat(), text).status;
    // Long enough for the window, the lag and the resize.
    let slower = |text: String| text.replace("PT15M", "PT20M");
    assert_eq!(status(slower(setting(2, 25)), &["--deny", "warnings"]), 0);
    assert_eq!(status(setting(2, 60), &[]), 0);
    assert_eq!(status(setting(2, 60), &["--deny", "flapping"]), 1);
    assert_eq!(status(slower(setting(2, 60)), &["--deny", "warnings", "--allow", "flapping"]), 0);
    assert_eq!(status(setting(1, 25), &[]), 1);
    assert_eq!(status(setting(2, 25), &["--deny", "flaping"]), 2);
    assert_eq!(status("{".to_owned(), &[]), 2);
}

#[test]
fn a_finding_points_at_its_line_also_in_utf_16() {
    let text = setting(1, 25);
    let line = text.lines().position(|line| line.contains("\"default\"")).unwrap() + 1;
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let finding = &json(&scalewright(&["check", "-", "--format", "json"], utf16).out)["findings"][0];
    assert_eq!(
        [&finding["code"], &finding["severity"], &finding["path"], &finding["line"]],
        [&json!("capacity-order"), &json!("error"), &json!("profiles[0].default"), &json!(line)]
    );
}

#[test]
fn several_settings_are_all_checked_and_one_must_be_chosen_to_run() {
    let both = format!("[{}, {}]", setting(2, 25), setting(1, 25));
    assert_eq!(scalewright(&["check", "-"], &both).status, 1);
    assert!(scalewright(&["simulate", "-"], &both).err.contains("2  plan-1"));
    assert_eq!(scalewright(&["check", "-", "--setting", "plan-2"], &both).status, 0);
}

#[test]
fn recorded_metrics_are_replayed_or_answer_capacity() {
    let rows: String = (0..60).map(|minute| format!("2027-01-04 09:{minute:02},90\n")).collect();
    let metrics = scratch("cpu.csv", format!("time,value\n{rows}"));
    let run = |more: &[&str]| {
        let fixed = [
            "simulate",
            "-",
            "--metrics",
            &metrics,
            "--assume",
            "metric-lag=0",
            "--assume",
            "resize-delay=0",
            "--format",
            "json",
        ];
        let result = json(&scalewright(&[&fixed, more].concat(), setting(2, 25)).out);
        let sizes = result["activities"]
            .as_array()
            .unwrap()
            .iter()
            .map(|activity| json!([activity["time"], activity["to"]]))
            .collect::<Value>();
        (sizes, result["summary"]["overloaded_minutes"].clone())
    };
    assert_eq!(
        run(&["--replay"]),
        (json!([["2027-01-04T09:10:00Z", 3], ["2027-01-04T09:25:00Z", 4]]), Value::Null)
    );
    // 90% of 2 instances is 60% of 3.
    assert_eq!(run(&["--recorded-at", "2"]), (json!([["2027-01-04T09:10:00Z", 3]]), json!(0)));
}

#[test]
fn a_failed_expectation_fails_simulate() {
    let mut design = json(&example("service-bus"));
    for (most, status) in [(1e6, 0), (1.0, 1)] {
        design["expectations"] = json!([{"cost": {"most": most}}]);
        assert_eq!(scalewright(&["simulate", "-"], design.to_string()).status, status);
    }
}

#[test]
fn schedule_lists_spans_and_firings_in_utc() {
    let listing = |name| {
        json(
            &scalewright(
                &["schedule", "-", "--from", "2027-01-04", "--days", "1", "--format", "json"],
                example(name),
            )
            .out,
        )
    };
    let hours =
        json!({"start": "2027-01-04T06:00:00Z", "end": "2027-01-04T21:00:00Z", "name": "Business hours"});
    assert_eq!(listing("service-bus-hours")["spans"][1], hours);
    assert_eq!(
        listing("alibaba-campaign")["firings"][0],
        json!({"time": "2027-01-04T13:30:00Z", "name": "warm-up"})
    );
}

#[test]
fn a_link_exports_the_same_setting_as_its_source() {
    let link = scalewright(&["link", "-", "--base", "https://example.com/tools/"], setting(2, 25)).out;
    assert!(link.starts_with("https://example.com/tools/#v3."));
    let exported =
        |policy: &str, input: String| scalewright(&["export", policy, "--to", "arm-setting"], input).out;
    assert_eq!(exported(link.trim(), String::new()), exported("-", setting(2, 25)));
    let with_error = scalewright(&["export", "-", "--to", "arm"], setting(1, 25));
    assert!(
        with_error.status == 1
            && with_error.out.contains("deploymentTemplate")
            && with_error.err.contains("capacity-order")
    );
}

#[test]
fn tune_saves_a_design_that_runs_as_it_reported() {
    let out = scratch("tuned.json", "");
    let report = json(
        &scalewright(
            &["tune", "-", "--days", "1", "--pick", "cheapest", "--format", "json", "--out", &out],
            setting(2, 25),
        )
        .out,
    );
    let again = json(&scalewright(&["simulate", &out, "--format", "json"], "").out);
    assert_eq!(again["summary"]["unit_hours"], report["recommended"]["unit_hours"]);
    assert!(report["recommended"]["unit_hours"].as_f64() < report["current"]["unit_hours"].as_f64());
}

#[test]
fn job_5_the_peak_needs_17_instances() {
    let Some(shared) = needs("SCALEWRIGHT_SHARED") else { return };
    let metrics = shared.join("corpus/metrics/nab-elb-request-count.csv");
    let policy = setting(2, 30).replace("\"maximum\": \"4\"", "\"maximum\": \"12\"");
    let load = [
        "tune",
        "-",
        "--metrics",
        metrics.to_str().unwrap(),
        "--unit-serves",
        "40",
        "--assume",
        "resize-delay=6",
    ];
    let tuned = scalewright(&[&load[..], &["--goal", "0", "--lock", "maximum"]].concat(), policy);
    assert!(
        tuned.out.contains("The peak needs 17 instances, and the maximum cannot go above 12."),
        "{}{}",
        tuned.out,
        tuned.err
    );
}

#[test]
fn what_each_version_stored_opens_whole() {
    for (version, cloud) in
        [1, 2, 3].into_iter().flat_map(|version| [(version, "azure"), (version, "alibaba")])
    {
        let read = |ending| {
            std::fs::read_to_string(in_project(&format!("tests/fixtures/v{version}/{cloud}.{ending}")))
                .unwrap()
        };
        let stored = json(&read("scalewright.json"));
        let mut expected = comparable(&stored);
        if version == 1 {
            expected = json(&expected.to_string().replace(" is any of ", "=").replace(" is none of ", "!="));
        }
        // These versions stored this price where none was known.
        if version < 3 && expected["assumptions"]["price"] == 0.1 {
            expected["assumptions"].as_object_mut().unwrap().remove("price");
        }
        let reopened = |text: &str| json(&scalewright(&["export", "-", "--to", "design"], text).out);
        let mut whole = vec![read("scalewright.json")];
        // Later versions store a design in parts, which the browser tests put together.
        whole
            .extend((version == 1).then(|| json(&read("storage.json"))["text"].as_str().unwrap().to_owned()));
        for design in whole.iter().map(|text| reopened(text)) {
            assert_eq!(
                (comparable(&design), kept_texts(&design)),
                (expected.clone(), kept_texts(&stored)),
                "{cloud}"
            );
        }
        assert_eq!(comparable(&reopened(&read("link.txt"))), expected, "{cloud}");
    }
}

/// Without its version and its files, and without the keys that only say that a recording lacks something.
fn comparable(design: &serde_json::Value) -> serde_json::Value {
    let lacking = [r#""clock":null,"#, r#""interval":null,"#, r#""is_local":false,"#];
    let mut design = json(&lacking.iter().fold(design.to_string(), |text, key| text.replace(key, "")));
    design
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["scalewright", "source", "origin"].contains(&key.as_str()));
    design
}

fn kept_texts(design: &serde_json::Value) -> std::collections::BTreeSet<String> {
    let kept = design["origin"]["kept"]["files"].as_object().into_iter().flat_map(|files| files.values());
    let all =
        kept.map(|file| &file["text"]).chain([&design["source"]["text"], &design["source"]["parameters"]]);
    all.filter_map(|text| text.as_str().map(str::to_owned)).collect()
}

#[test]
fn a_file_that_is_not_utf_8_opens_with_a_remark_and_is_not_written_back() {
    let path = in_project("tests/fixtures/editing/windows-1252.json");
    let checked = scalewright(&["check", &path], "");
    assert!(
        checked.out.contains("short-scale-in-window") && checked.err.contains("is not UTF-8"),
        "{}",
        checked.err
    );
    let written = scalewright(&["export", &path, "--to", "source"], "");
    assert!(written.status != 0 && written.out.is_empty() && written.err.contains("would change its text"));
}
