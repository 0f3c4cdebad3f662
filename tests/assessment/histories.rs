//! Agreement, and run histories as people really save them.

use super::*;

fn calibrated(metrics: &str, histories: &[&str]) -> (Value, String) {
    let flags: Vec<&str> = histories.iter().flat_map(|path| ["--history", path]).collect();
    let done =
        run("calibrate", &on_cpu(), &[&["--metrics", metrics, "--format", "json"], &flags[..]].concat());
    assert_eq!(done.status, 0, "{}", done.err);
    (json(&done.out), done.err)
}

#[test]
fn actions_that_only_the_model_takes_count_against_it() {
    // CPU is high three times, and production grows only the first time: at 01:07 the ten minutes that it sees average above 70.
    let is_high = |t: usize| t % 240 >= 55 && t % 240 < 70;
    let cells =
        |t: usize| Some(format!("{},{}", if is_high(t) { 90 } else { 50 }, if t < 68 { 2 } else { 3 }));
    let (result, _) = calibrated(&table("agreement.csv", "CpuPercentage,Capacity", 720, 1, cells), &[]);
    assert_eq!((&result["matched"], result["not_taken"].as_array().unwrap().len()), (&json!(1), 2));
    assert!((result["agreement"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-6);
    assert!(result["summary_to_share"].as_str().unwrap().contains("2 more"));
}

#[test]
fn a_late_action_is_listed_once() {
    let cells = |t: usize| {
        Some(format!("{},{}", if (55..75).contains(&t) { 90 } else { 50 }, if t < 78 { 2 } else { 3 }))
    };
    let (result, _) = calibrated(&table("late.csv", "CpuPercentage,Capacity", 200, 1, cells), &[]);
    assert_eq!(
        [&result["unexplained"], &result["not_taken"]].map(|misses| misses.as_array().unwrap().len()),
        [1, 0]
    );
}

#[test]
fn a_history_opens_however_it_was_saved() {
    let metrics = table("history.csv", "CpuPercentage", 1440, 1, |_| Some("50".to_owned()));
    let page = |time: &str, from: u32| {
        json!([{ "TimeGenerated": time, "CurrentInstanceCount": from, "NewInstanceCount": from + 1 }])
            .to_string()
    };
    let (first, second) = (page("2027-02-01T06:00:00Z", 2), page("2027-02-01T12:00:00Z", 3));
    let head = "TimeGenerated [UTC],CurrentInstanceCount,NewInstanceCount";
    let spellings = [
        format!("// The first of February\n{first}\nWARNING: The command is in preview.\n{second}"),
        format!("\u{feff}{first}\n\u{feff}{second}"),
        format!("{head}\n46419.25,2,3\n46419.5,3,4\n"),
        format!("{head}\n2027-02-01T06:00:00Z,2,3\n2027-02-01T12:00:00Z,3,4\n2027-02-01T18:00:00Z,4,\n"),
    ];
    for (index, text) in spellings.iter().enumerate() {
        let (result, notes) =
            calibrated(&metrics, &[&scratch(&format!("assessment/history-{index}.txt"), text)]);
        assert_eq!((&result["actual"], notes.contains("line 4")), (&json!(2), index == 3), "{text}");
    }

    // A page that is opened later is added to the one that a design has.
    let design = scratch("assessment/paged.json", "");
    let [first, second] = [("first", first), ("second", second)]
        .map(|(name, text)| scratch(&format!("assessment/{name}.json"), text));
    run("calibrate", &on_cpu(), &["--metrics", &metrics, "--history", &first, "--out", &design]);
    assert_eq!(
        json(&scalewright(&["calibrate", &design, "--history", &second, "--format", "json"], "").out)["actual"],
        2
    );
}
