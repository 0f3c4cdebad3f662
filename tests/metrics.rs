//! Metric files on the command line: what it says that it read, and the flags that answer its questions.

pub mod common;

use common::*;
use serde_json::Value;

/// The opening example, which watches CPU and memory, on a table.
fn simulate(name: &str, table: &str, more: &[&str]) -> Done {
    let design = example("service-bus");
    let metrics = scratch(name, table);
    scalewright(&[&["simulate", "-", "--metrics", &metrics, "--format", "json"], more].concat(), design)
}

fn minutes(values: impl IntoIterator<Item = f64>) -> String {
    let rows =
        values.into_iter().enumerate().map(|(minute, value)| format!("2027-01-04 09:{minute:02},{value}\n"));
    format!("time,cpu\n{}", rows.collect::<String>())
}

#[test]
fn each_question_names_the_flag_that_answers_it() {
    let table = "when;left;right\n03/02/2027 09:00;10;1.520\n03/02/2027 09:05;20;950";
    let mut flags = Vec::new();
    for (flag, answer) in [
        ("--date-order", "day-first"),
        ("--decimal", "comma"),
        ("--column", "3=NamespaceCpuUsage"),
        ("--recorded-at", "2"),
    ] {
        let asked = simulate("asked.csv", table, &flags);
        assert!(asked.status == 2 && asked.err.contains(flag), "{}", asked.err);
        flags.extend([flag, answer]);
    }
    let ran = simulate("asked.csv", table, &flags);
    // It runs, and is overloaded.
    assert_eq!(ran.status, 1, "{}", ran.err);
    for said in [
        "3 Feb 2027 09:00 to 3 Feb 2027 09:10 in UTC: 2 rows, one every 5 min",
        "“right” feeds “NamespaceCpuUsage”: 950 to 1,520",
        "above 100",
    ] {
        assert!(ran.err.contains(said), "{}", ran.err);
    }
}

#[test]
fn a_pinned_minute_is_overloaded_unless_the_run_has_more_capacity() {
    // Three minutes are too few for any rule to act.
    let table = minutes([99.4, 99.5, 100.0]);
    let summary = |more: &[&str]| {
        let ran = simulate("pinned.csv", &table, more);
        assert!(ran.err.contains("load-saturated"), "{}", ran.err);
        let summary = &json(&ran.out)["summary"];
        (summary["pinned_minutes"].clone(), summary["overloaded_minutes"].clone())
    };
    assert_eq!(summary(&["--recorded-at", "2", "--initial", "2"]), (2.into(), 2.into()));
    assert_eq!(summary(&["--recorded-at", "2", "--initial", "4"]), (2.into(), 0.into()));
    assert_eq!(summary(&["--replay"]), (2.into(), Value::Null));
}

#[test]
fn overloaded_above_moves_the_line() {
    let flags = ["--recorded-at", "2", "--initial", "2", "--assume", "overloaded-above=80"];
    let ran = simulate("line.csv", &minutes([79.0, 80.0, 81.0, 95.0]), &flags);
    assert_eq!(json(&ran.out)["summary"]["overloaded_minutes"], 2);
}
