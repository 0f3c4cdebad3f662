//! Loads in the user's terms, money, scenarios and picks, on the command line.

pub mod common;

use common::*;
use serde_json::{Value, json};

/// A scale set that is held at 3 instances, at $0.10 each an hour.
const HELD: &str = r#"{"name": "held", "enabled": true,
    "targetResourceUri": "/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/v",
    "profiles": [{"name": "Default", "capacity": {"minimum": "3", "maximum": "3", "default": "3"}, "rules": []}]}"#;

/// 100 all week, and 250 from 09:00 to 10:00 on each weekday.
fn week(name: &str) -> String {
    let row = |hour| format!("{hour:02}:00,{}100,100\n", if hour == 9 { "250," } else { "100," }.repeat(5));
    scratch(name, format!("Hour,Mon,Tue,Wed,Thu,Fri,Sat,Sun\n{}", (0..24).map(row).collect::<String>()))
}

fn simulate(policy: &str, table: &str, more: &[&str]) -> Done {
    let fixed = [
        "simulate",
        "-",
        "--metrics",
        table,
        "--unit-serves",
        "100",
        "--from",
        "2027-01-04",
        "--format",
        "json",
    ];
    scalewright(&[&fixed[..], more].concat(), policy)
}

#[test]
fn a_week_by_the_hour_runs_in_each_scenario_and_is_priced_for_a_month() {
    let ran = json(&simulate(HELD, &week("week.csv"), &["--days", "14", "--assume", "price=0.1"]).out);
    let summary = &ran["summary"];
    assert_eq!(
        [&summary["monthly_cost"], &summary["hours_at_size"], &summary["overloaded_minutes"]],
        [&json!(219.0), &json!({"3": 336.0}), &json!(0)]
    );
    let scenario = |scenario: &Value| json!([scenario["name"], scenario["summary"]["overloaded_minutes"]]);
    // 250 grown by 30% needs 3.25 instances, for an hour on each of ten weekdays.
    assert_eq!(
        ran["scenarios"].as_array().unwrap().iter().map(scenario).collect::<Value>(),
        json!([
            ["Grown by 30%", 600],
            ["Doubled for an hour", 60],
            ["An hour early", 0],
            ["An hour late", 0]
        ])
    );
}

#[test]
fn growth_and_events_raise_the_load_and_an_event_outside_the_run_is_told() {
    let table = week("events.csv");
    let overload =
        |more: &[&str]| json(&simulate(HELD, &table, more).out)["summary"]["overloaded_minutes"].clone();
    assert_eq!(overload(&["--event", "2027-01-09/2027-01-10=4"]), 1440);
    // Doubling each year passes a fifth more on day 96, a Saturday, which leaves the five weekdays of the last week.
    assert_eq!(overload(&["--growth", "100", "--days", "105"]), 300);
    assert!(
        simulate(HELD, &table, &["--event", "2027-11-26/2027-11-27=4"]).err.contains("event-outside-run")
    );
}

#[test]
fn a_month_from_part_of_a_week_is_called_rough() {
    // A ramp lasts as long as its run, so a short one cannot be played on into the weekend.
    let is_rough = |days| {
        let flags = ["simulate", "-", "--load", "ramp", "--days", days, "--assume", "price=0.1"];
        scalewright(&flags, HELD).out.contains("month costs roughly $219")
    };
    assert_eq!(["2", "5", "7", "10"].map(is_rough), [true, true, false, false]);
}

#[test]
fn simulate_tests_an_expectation_in_its_scenario() {
    let mut design = json(&scalewright(&["export", "-", "--to", "design"], HELD).out);
    design["scenarios"] = json!([{"id": 7, "name": "Next year", "change": {"grown": {"percent": 50}}}]);
    design["expectations"] =
        json!([{"overload": {"most_minutes": 0}}, {"overload": {"most_minutes": 0}, "scenario": 7}]);
    let with = scratch("promises.json", design.to_string());
    for ran in [
        simulate(&design.to_string(), &week("own.csv"), &[]),
        simulate(HELD, &week("with.csv"), &["--with", &with]),
    ] {
        let verdicts = &json(&ran.out)["expectations"];
        assert_eq!(
            (ran.status, &verdicts[0]["passed"], &verdicts[1]["found"]),
            (1, &json!(true), &json!("300 minutes"))
        );
    }
}

#[test]
fn the_pick_is_what_is_recommended_on_any_number_of_cores() {
    let design = scratch("scale-set.json", example("scale-set"));
    let tune = |threads: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_scalewright"));
        command.args([
            "tune",
            &design,
            "--days",
            "2",
            "--pick",
            "cheapest",
            "--format",
            "json",
            "--now",
            "2027-01-01",
        ]);
        Done::from(command.env("RAYON_NUM_THREADS", threads).output().unwrap())
    };
    let (alone, together) = (tune("1"), tune("5"));
    assert_eq!(alone.out, together.out);
    assert!(alone.err.contains("less than a week"));
    let report = json(&alone.out);
    assert_eq!(report["recommended"], report["picks"]["cheapest"]);
    assert!(
        report["recommended"]["unit_hours"].as_f64() < report["picks"]["balanced"]["unit_hours"].as_f64()
    );
}
