//! Damaged, foreign and misleading files.

use std::io::Write;

use serde_json::json;

use crate::*;

const SCOPE: &str = "/subscriptions/s/resourceGroups";

fn setting(group: &str, name: &str) -> String {
    let target = format!("{SCOPE}/{group}/providers/Microsoft.Web/serverfarms/web");
    let trigger = json!({"metricName": "CpuPercentage", "metricResourceUri": target, "timeGrain": "PT1M", "statistic": "Average",
        "timeWindow": "PT10M", "timeAggregation": "Average", "operator": "GreaterThan", "threshold": 70});
    let rule = json!({"metricTrigger": trigger, "scaleAction": {"direction": "Increase", "type": "ChangeCount", "value": "1", "cooldown": "PT5M"}});
    let profile = json!({"name": "Default", "capacity": {"minimum": "2", "maximum": "4", "default": "2"}, "rules": [rule]});
    json!({"id": format!("{SCOPE}/{group}/providers/microsoft.insights/autoscalesettings/web"), "name": name, "location": "westeurope",
        "properties": {"enabled": true, "targetResourceUri": target, "profiles": [profile]}}).to_string()
}

/// A day of one value.
fn series(resource: &str, metric: &str, value: f64) -> String {
    let point = |minute| json!({"timeStamp": format!("2026-12-01T{:02}:{:02}:00Z", minute / 60, minute % 60), "average": value});
    let id = format!("{SCOPE}/{resource}/providers/Microsoft.Insights/metrics/{metric}");
    json!({"interval": "PT1M", "value": [{"id": id, "name": {"value": metric}, "timeseries": [{"data": (0..1440).map(point).collect::<Value>()}]}]}).to_string()
}

fn cpu(group: &str) -> String {
    series(&format!("{group}/providers/Microsoft.Web/serverfarms/web"), "CpuPercentage", 40.0)
}

fn sizes(group: &str) -> String {
    series(&format!("{group}/providers/microsoft.insights/autoscalesettings/web"), "ObservedCapacity", 2.0)
}

fn zipped(files: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn archive(files: &[(&str, String)]) -> String {
    scratch(&format!("{}.zip", std::thread::current().name().unwrap()), zipped(files))
}

#[test]
fn a_truncated_or_foreign_file_is_named_and_the_rest_is_read() {
    let survey = survey(&[&archive(&[
        ("a.json", setting("whole", "whole")),
        ("b.json", cpu("whole")),
        ("c.json", sizes("whole")),
        ("d.json", setting("cut", "cut")),
        ("cut-metrics.json", cpu("cut")[..9000].to_owned()),
        ("f.json", sizes("cut")),
        ("cut-setting.json", setting("third", "third")[..200].to_owned()),
        ("notes.txt", "Ask about the sale.".to_owned()),
    ])]);
    for name in ["cut-metrics.json", "cut-setting.json", "notes.txt"] {
        mentions(&survey["unread"], name);
    }
    // Two instances, for the 730 hours of a month.
    assert_eq!(row(&survey, "whole")["summary"]["monthly_unit_hours"], 1460.0);
    assert!(row(&survey, "cut")["summary"].is_null());
}

#[test]
fn a_metric_is_never_joined_to_a_namesake_in_another_group() {
    let survey = survey(&[&archive(&[
        ("prod.json", setting("prod", "prod")),
        ("prod-cpu.json", cpu("prod-eu")),
        ("prod-sizes.json", sizes("prod")),
    ])]);
    assert!(row(&survey, "prod")["summary"].is_null());
    mentions(&survey["unread"], "prod-cpu.json");
}

#[test]
fn a_heading_cannot_give_a_setting_the_metrics_of_another() {
    let mislabelled = format!(
        "{}\n{}",
        json!({"Of": format!("{SCOPE}/prod/providers/microsoft.insights/autoscalesettings/web")}),
        cpu("test")
    );
    let survey = survey(&[&archive(&[
        ("a.json", setting("prod", "prod")),
        ("b.json", mislabelled),
        ("c.json", sizes("prod")),
    ])]);
    assert!(row(&survey, "prod")["summary"].is_null());
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused_by_its_table_of_contents() {
    let names: Vec<String> = (0..9).map(|number| format!("{number}.json")).collect();
    let mut bytes = zipped(&names.iter().map(|name| (name.as_str(), String::new())).collect::<Vec<_>>());
    // Each entry of the table gives its unpacked size 24 bytes after its signature.
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
        }
    }
    let done = scalewright(&["survey", &scratch("estate/vast.zip", bytes)], "");
    assert_eq!(done.status, 2);
    assert!(done.err.contains("limit of 32 GB"), "{}", done.err);
}

#[test]
fn an_archive_that_was_cut_short_says_so() {
    let bytes = zipped(&[("a.json", setting("prod", "prod"))]);
    let done = scalewright(&["survey", &scratch("estate/short.zip", &bytes[..bytes.len() / 2])], "");
    assert_eq!(done.status, 2);
    assert!(done.err.contains("cut short"), "{}", done.err);
}

#[test]
fn names_stay_text_in_the_csv_and_the_report() {
    let archive =
        archive(&[("a.json", setting("one", "=SUM(1,2)")), ("b.json", setting("two", "<script>x</script>"))]);
    let csv = scalewright(&["survey", &archive, "--format", "csv"], "").out;
    assert!(csv.contains("\n\"'=SUM(1,2)\","), "{csv}");
    let html = scalewright(&["survey", &archive, "--format", "html"], "").out;
    assert!(html.contains("&#60;script&#62;x") && !html.contains("<script>"), "{html}");
}

#[test]
fn one_machine_does_not_stand_for_all() {
    let of_one = cpu("prod").replace(
        r#""timeseries":[{"#,
        r#""timeseries":[{"metadatavalues":[{"name":{"value":"Instance"},"value":"web_0"}],"#,
    );
    let survey = survey(&[&archive(&[
        ("a.json", setting("prod", "prod")),
        ("b.json", of_one),
        ("c.json", sizes("prod")),
    ])]);
    assert!(row(&survey, "prod")["summary"].is_null());
}

#[test]
fn a_run_that_is_unlike_production_gives_no_cost() {
    // Production stayed at 2 with its CPU at 90, where the rule would have gone to 3.
    let busy = series("prod/providers/Microsoft.Web/serverfarms/web", "CpuPercentage", 90.0);
    let survey = survey(&[&archive(&[
        ("a.json", setting("prod", "prod")),
        ("b.json", busy),
        ("c.json", sizes("prod")),
    ])]);
    let only = row(&survey, "prod");
    assert_eq!((&only["verdict"], &only["summary"]), (&"untested".into(), &Value::Null));
    mentions(&only["caveats"], "Production ran 48 unit-hours");
}
