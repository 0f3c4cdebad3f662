//! `scalewright design` on twelve briefs, against the policies that reasoning alone gives.
//!
//! With `--nocapture` it prints the table of `docs/performance.md`.

#[path = "../common/mod.rs"]
pub mod common;
mod references;

use common::{Done, json, needs, scalewright, scratch};
use references::Brief;
use serde_json::Value;

fn run(arguments: &str) -> Done {
    scalewright(&["--now", "2027-01-01"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), "")
}

fn month(result: &Value) -> f64 {
    result["summary"]["monthly_unit_hours"].as_f64().unwrap()
}

/// On the traffic itself, and with the headroom used up.
fn overloads(result: &Value) -> String {
    format!(
        "{} / {}",
        result["summary"]["overloaded_minutes"], result["scenarios"][0]["summary"]["overloaded_minutes"]
    )
}

/// One fortnight of a public series, as a file of its own. `None` if the series is not there, or ends before.
fn fortnight(series: &str, number: usize) -> Option<String> {
    let text =
        std::fs::read_to_string(needs("SCALEWRIGHT_SHARED")?.join("corpus/metrics").join(series)).unwrap();
    let rows: Vec<&str> = text.lines().skip(1).collect();
    let days: Vec<&[&str]> = rows.chunk_by(|a, b| a[..10] == b[..10]).collect();
    let rows = days.get(14 * number..14 * (number + 1))?.concat().join("\n");
    Some(scratch(&format!("briefs/{number}-{series}"), format!("time,traffic\n{rows}\n")))
}

/// The exported policy on two weeks that the search never had.
fn on_other_weeks(brief: &Brief, file: &str, number: usize) -> Option<Value> {
    let mut design = json(&std::fs::read_to_string(file).unwrap());
    let format = if design["policy"]["azure"].is_null() { "tasks" } else { "arm-template" };
    let exported =
        scratch(&format!("briefs/{number}-exported.json"), run(&format!("export {file} --to {format}")).out);
    design["load"]["seed"] = 7.into();
    let mut load = format!("--with {}", scratch(&format!("briefs/{number}-other.json"), design.to_string()));
    if let Some(series) = brief.series {
        load += &format!(
            " --metrics {} --column traffic=traffic --unit-serves {}",
            fortnight(series, 1)?,
            design["load"]["traffic"]["serves"]
        );
    }
    Some(json(&run(&format!("simulate {exported} {load} --format json")).out))
}

#[test]
fn each_brief_is_met_for_no_more_than_its_reference() {
    let (mut cheaper, mut missed) = (0, Vec::new());
    for (number, brief) in references::all().iter().enumerate() {
        let metrics = match brief.series.map(|series| fortnight(series, 0)) {
            Some(None) => continue,
            found => found.flatten().map_or(String::new(), |file| format!(" --metrics {file}")),
        };
        let (name, file) = (brief.name, scratch(&format!("briefs/{number}.json"), ""));
        let done = run(&format!("design {}{metrics} --format json --out {file}", brief.flags));
        let answer = json(&done.out);
        let reference = scratch(&format!("briefs/{number}-reference.json"), brief.reference.to_string());
        let reference = json(&run(&format!("simulate {reference} --with {file} --format json")).out);
        let other = on_other_weeks(brief, &file, number);
        let against = |hours: f64| format!("{:+.0}%", 100.0 * (month(&answer) / hours - 1.0));
        let fixed = answer["fixed_size"].as_f64().map(|size| size * 730.0);
        println!(
            "| {name} | {:.0} | {}{} | {} | {} | {} | {} | {} |",
            month(&answer),
            against(month(&reference)),
            if reference["verdict"] == "pass" { "" } else { " (it fails)" },
            fixed.map_or("none".to_owned(), against),
            against(answer["foresight_unit_hours"].as_f64().unwrap()),
            if answer["held_on_unseen_days"] == true {
                "held"
            } else if fixed == Some(month(&answer)) {
                "fixed size"
            } else {
                "mended"
            },
            overloads(&answer),
            other.as_ref().map_or("no data".to_owned(), overloads),
        );
        if name.contains("more than 16") {
            assert_eq!((done.status, &answer["verdict"]), (1, &"fail".into()));
            assert!(
                answer["obstacle"].as_str().unwrap().contains("at most 16. Take 2 partitions"),
                "{answer}"
            );
            continue;
        }
        assert_eq!((done.status, &answer["verdict"]), (0, &"pass".into()), "{name}: {}", done.err);
        assert_eq!(run(&format!("check {file} --deny warnings")).status, 0, "{name}: {}", done.err);
        let targets = [
            ("its reference", reference["verdict"] != "pass" || month(&answer) <= month(&reference)),
            ("other weeks", other.is_none_or(|other| other["expectations"][0]["passed"] == true)),
            (
                "a quarter under the fixed size",
                !name.contains("taxi") || month(&answer) <= 0.75 * fixed.unwrap(),
            ),
        ];
        missed.extend(
            targets.iter().filter(|(_, is_met)| !is_met).map(|(target, _)| format!("{name}: {target}")),
        );
        cheaper += usize::from(month(&answer) < month(&reference));
    }
    assert!(cheaper >= 6 && missed.is_empty(), "{cheaper} are cheaper. Missed: {missed:?}");
}

#[test]
fn an_answer_does_not_rest_on_how_azure_rounds_a_percentage() {
    let out = scratch("rounding.json", "");
    run(&format!(
        "design --for scale-set --load business-week --low 800 --peak 5400 --unit-serves 500 --out {out}"
    ));
    let result = json(&run(&format!("simulate {out} --assume percent-rounding=down --format json")).out);
    assert_eq!(result["summary"]["overloaded_minutes"], 0);
}

#[test]
fn a_budget_that_only_the_margins_would_break_is_kept() {
    let brief = "design --for scale-set --sku Standard_D2s_v5 --load business-week --low 800 --peak 5400 --unit-serves 500 --format json";
    let cost = |result: &Value| result["summary"]["monthly_cost"].as_f64().unwrap();
    let budget = (cost(&json(&run(brief).out)) - 1.0).floor();
    let tight = json(&run(&format!("{brief} --budget {budget}")).out);
    assert!(tight["verdict"] == "pass" && cost(&tight) <= budget, "{tight:#}");
}

#[test]
fn a_working_week_from_sunday_to_thursday_gets_its_floor_on_those_days() {
    // From Monday 4 January. The traffic jumps at 08:00, and stays low on Fridays and Saturdays.
    let row = |minute: usize| {
        let (day, hour) = (minute / 1440, minute / 60 % 24);
        let is_busy = ![4, 5].contains(&(day % 7)) && (8..17).contains(&hour);
        format!("2027-01-{:02} {hour:02}:{:02},{}\n", 4 + day, minute % 60, if is_busy { 1200 } else { 150 })
    };
    let file = scratch(
        "gulf.csv",
        "time,requests\n".to_owned() + &(0..14 * 1440).step_by(5).map(row).collect::<String>(),
    );
    let result =
        json(&run(&format!("design --for scale-set --metrics {file} --unit-serves 100 --format json")).out);
    let reasons = result["reasons"].as_array().unwrap().iter().filter_map(Value::as_str);
    let floors: Vec<&str> = reasons.filter(|reason| reason.starts_with("At least")).collect();
    assert!(matches!(floors[..], [only] if only.contains("Sun–Thu")), "{floors:?}");
}
