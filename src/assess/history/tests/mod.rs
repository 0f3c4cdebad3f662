//! The histories here are made up, by the plain scalers in `plain`.

mod incidents;
mod plain;

use plain::{Hidden, Record};
use serde_json::{Value, json};

use super::*;
use crate::design::Design;
use crate::design::examples::Example;
use crate::sim::{CooldownOwner, StepRounding};
use crate::testing::NOW;
use crate::time::{at, rfc3339};
use crate::workload::feed::Basis;
use crate::workload::import::Options;
use crate::workload::{RecordedAt, reader};

const START: &str = "2027-01-04";
const TARGET: &str =
    "/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/web-vmss";

fn time(minute: usize, second: usize) -> String {
    rfc3339(at(START) + (minute + second / 60) as i64).replace(":00Z", &format!(":{:02}Z", second % 60))
}

fn with_metrics(mut design: Design, record: &Record, with_capacity: bool) -> Design {
    let row = |t: usize| {
        format!(
            "{},{}{}\n",
            time(t, 0),
            record.cpu[t],
            if with_capacity { format!(",{}", record.sizes[t]) } else { String::new() }
        )
    };
    let head = if with_capacity { "time,cpu,instances\n" } else { "time,cpu\n" };
    let text: String = [head.to_owned()]
        .into_iter()
        .chain((0..record.cpu.len()).filter(|t| !record.cpu[*t].is_nan()).map(row))
        .collect();
    let import = reader::read("cpu.csv", text.as_bytes(), &Options::default(), &mut |_| ()).series().unwrap();
    let basis = if with_capacity { Basis::RecordedAt(RecordedAt::Column(1)) } else { Basis::Replay };
    design
        .use_recording(&import, &crate::workload::feed::Feed { columns: vec![Some(0)], traffic: None, basis })
        .unwrap();
    design
}

/// Out by 2 above 60% over 5 min, and in by 1 below 25% over 30 min, with cooldowns of 10 and 25 min.
fn azure() -> Design {
    let mut design = Example::ScaleSet.design(at(NOW));
    let profile = design.policy().azure().unwrap().profiles[0].clone();
    let timing = |rule, window: i64, cooldown: i64| {
        [crate::azure::Value::Window(window * 60), crate::azure::Value::Cooldown(cooldown * 60)]
            .map(|value| profile.setting_rule(&profile.rules[rule], value))
    };
    design.apply([timing(0, 5, 10), timing(1, 30, 25)].concat(), at(NOW)).unwrap();
    design
}

/// Newest first, with a second event for each outcome, and without the change by hand.
fn activity_log(record: &Record, target: &str) -> Vec<Value> {
    let mut events = Vec::new();
    for (id, action) in record.actions.iter().enumerate().filter(|(_, action)| !action.by_hand) {
        let way = if action.to > action.from { "Scaleup" } else { "Scaledown" };
        let outcome = if action.failed { "Failed" } else { "Succeeded" };
        for (minute, operation, status) in
            [(action.at, way.to_owned(), "Succeeded"), (action.end, format!("{way}Result"), outcome)]
        {
            events.insert(0, json!({
                "eventTimestamp": time(minute, action.jitter), "correlationId": id.to_string(), "caller": "someone@example.com",
                "operationName": {"value": format!("Microsoft.Insights/AutoscaleSettings/{operation}/Action")}, "status": {"value": status},
                "properties": {"ResourceName": target, "OldInstancesCount": action.from.to_string(), "NewInstancesCount": action.to},
            }));
        }
    }
    events
}

fn take(design: &mut Design, text: String) -> Result<Vec<String>, String> {
    design.take_history(&[("log".to_owned(), text)])
}

fn hidden() -> Hidden {
    Hidden { lag: 7, delay: 5, other_reading: true }
}

#[test]
fn an_activity_log_gives_back_azures_hidden_assumptions() {
    let record = plain::azure(hidden());
    let mut design = with_metrics(azure(), &record, false);
    take(&mut design, json!(activity_log(&record, TARGET)).to_string()).unwrap();
    let calibration = calibrate(&design).unwrap();
    let fitted = calibration.fitted;
    assert_eq!(
        (fitted.metric_lag, fitted.resize_delay, fitted.cooldown_owner),
        (7, 5, CooldownOwner::LastFired)
    );
    let logged = record.actions.iter().filter(|action| !action.by_hand && !action.failed).count();
    assert_eq!(calibration.actual, logged);
    assert!(calibration.matched == logged && calibration.matched_before < logged, "{calibration:#?}");
    for cause in ["action failed", "change by hand"] {
        assert!(calibration.misses.iter().any(|miss| miss.cause.contains(cause)), "{cause}");
    }
    assert!(!crate::design::Document::from(design.clone()).to_json().contains("someone@"));
    assert_eq!(crate::design::link::read(&design.fragment(true)).unwrap().unwrap().design.history, None);
}

#[test]
fn capacity_alone_gives_the_sum_of_lag_and_delay_and_the_change_by_hand() {
    let record = plain::azure(Hidden { other_reading: false, ..hidden() });
    let mut design = with_metrics(azure(), &record, true);
    design.take_history(&[]).unwrap();
    let calibration = calibrate(&design).unwrap();
    assert_eq!(calibration.fitted.metric_lag + calibration.fitted.resize_delay, 12);
    assert!(calibration.remarks[0].contains("only the sum"));
    let by_hand = record.actions.iter().find(|action| action.by_hand).unwrap();
    let is_by_hand = |miss: &Miss| {
        (miss.kind, miss.time, miss.to) == (Kind::Unexplained, at(START) + by_hand.at as i64, by_hand.to)
    };
    assert!(
        calibration.misses.iter().any(is_by_hand) && calibration.matched + 3 >= calibration.actual,
        "{calibration:#?}"
    );

    // The policy of the history is the one that is judged.
    let profile = design.policy().azure().unwrap().profiles[0].clone();
    design
        .apply([profile.setting_rule(&profile.rules[0], crate::azure::Value::Threshold(90.0))], at(NOW))
        .unwrap();
    assert_eq!(calibrate(&design).unwrap(), calibration);
}

#[test]
fn the_actions_log_reads_the_same_as_a_table_and_as_json() {
    let record = plain::azure(hidden());
    let mut rows = vec![
        [
            "TimeGenerated [UTC]",
            "OperationName",
            "ResultType",
            "CurrentInstanceCount",
            "NewInstanceCount",
            "CorrelationId",
        ]
        .map(str::to_owned),
    ];
    for (id, action) in record.actions.iter().enumerate().filter(|(_, action)| !action.by_hand) {
        let stamp = |minute| {
            let digits =
                chrono::NaiveDateTime::parse_from_str(&time(minute, action.jitter), "%Y-%m-%dT%H:%M:%SZ")
                    .unwrap();
            digits.format("%-m/%-d/%Y, %-I:%M:%S.000 %p").to_string()
        };
        let row = |minute, result: &str, from: String, to: String| {
            [stamp(minute), "InstanceScaleAction".into(), result.into(), from, to, id.to_string()]
        };
        rows.push(row(action.at, "InProgress", action.from.to_string(), action.to.to_string()));
        rows.push(row(
            action.end,
            if action.failed { "Failed" } else { "Succeeded" },
            String::new(),
            String::new(),
        ));
    }
    let table: String = rows.iter().map(|row| format!("\"{}\"\r\n", row.join("\",\""))).collect();
    let columns: Vec<Value> =
        rows[0].iter().map(|name| json!({ "name": name.trim_end_matches(" [UTC]") })).collect();
    let query = json!({"tables": [{"columns": columns, "rows": rows[1..]}]});
    let histories =
        [json!(activity_log(&record, TARGET)).to_string(), table, query.to_string()].map(|text| {
            let mut design = with_metrics(azure(), &record, false);
            take(&mut design, text).unwrap();
            design.history
        });
    assert!(histories[0] == histories[1] && histories[0] == histories[2]);
}

#[test]
fn paged_activities_give_back_alibabas_hidden_assumptions() {
    use crate::alibaba::{Adjustment, Edit, Value as Set};
    let record = plain::alibaba(hidden());
    let mut design = Example::Steps.design(at(NOW));
    let steps = design.policy().alibaba().unwrap().rules[0].id;
    let percents =
        (1..).zip([25, 35, 50]).map(|(part, percent)| Edit::Set((steps, part), Set::Change(percent)));
    design
        .apply(
            [Edit::on(steps, Set::Adjustment(Adjustment::Percent)), Edit::on(steps, Set::WarmUp(0))]
                .into_iter()
                .chain(percents),
            at(NOW),
        )
        .unwrap();
    let activity = |(id, action): (usize, &plain::Action)| {
        let minute = |minute| time(minute, action.jitter)[..16].to_owned() + "Z";
        json!({
            "ScalingActivityId": format!("asa-{id}"), "ScalingGroupId": "asg-1", "StartTime": minute(action.at), "EndTime": minute(action.end),
            "StatusCode": if action.failed { "Failed" } else { "Successful" }, "TriggerSourceType": if action.by_hand { "APIs" } else { "Cms" },
            "Cause": format!("A rule ran, changing the Total Capacity from \"{}\" to \"{}\".", action.from, action.to),
        })
    };
    let all: Vec<Value> = record.actions.iter().enumerate().rev().map(activity).collect();
    let (first, rest) = all.split_at(10);
    let pages = format!(
        "{}\n{}",
        json!({"TotalCount": all.len(), "ScalingActivities": {"ScalingActivity": first}}),
        json!({ "ScalingActivities": rest })
    );
    let mut design = with_metrics(design, &record, false);
    assert!(
        take(&mut design.clone(), pages.lines().next().unwrap().to_owned()).unwrap()[0]
            .contains("Fetch the other pages")
    );
    take(&mut design, pages).unwrap();
    let calibration = calibrate(&design).unwrap();
    let fitted = calibration.fitted;
    assert_eq!(
        (fitted.metric_lag, fitted.resize_delay, fitted.step_rounding),
        (7, 5, StepRounding::Nearest),
        "{calibration:#?}"
    );
    assert!(calibration.matched + 2 >= calibration.actual, "{calibration:#?}");
    assert!(
        calibration
            .misses
            .iter()
            .any(|miss| miss.kind == Kind::Unexplained && miss.cause.contains("by hand"))
    );
}

#[test]
fn a_history_that_does_not_fit_says_why() {
    let record = plain::azure(hidden());
    let (design, events) = (with_metrics(azure(), &record, false), activity_log(&record, TARGET));
    let take = |text: String| take(&mut design.clone(), text);
    assert!(
        take(json!(activity_log(&record, "/a/b/api-vmss")).to_string())
            .unwrap_err()
            .contains("another resource: “api-vmss”")
    );
    assert!(
        take(json!(events).to_string().replace("2027-", "2026-")).unwrap_err().contains("does not overlap")
    );
    assert!(take(json!({ "value": events[..50] }).to_string()).unwrap()[0].contains("looks cut short"));
}

#[test]
fn a_few_actions_are_no_evidence_and_an_edited_policy_is_named() {
    let record = plain::azure(hidden());
    let mut events = activity_log(&record, TARGET);
    events.truncate(8);
    let profile = json!({"Capacity": {"Minimum": "2", "Maximum": "10"}, "Rules": [{"MetricTrigger": {"Threshold": 80}}]});
    events
        .iter_mut()
        .for_each(|event| event["properties"]["ActiveAutoscaleProfile"] = profile.to_string().into());
    let mut design = with_metrics(azure(), &record, false);
    take(&mut design, json!(events).to_string()).unwrap();
    let calibration = calibrate(&design).unwrap();
    assert_eq!(
        (calibration.actual, calibration.is_evidence, calibration.fitted),
        (4, false, design.assumptions)
    );
    assert!(calibration.misses.iter().any(|miss| miss.cause.contains("edited since")));
}

#[test]
fn a_size_that_the_log_does_not_show_is_not_guessed() {
    let record = plain::azure(hidden());
    let (design, events) = (with_metrics(azure(), &record, false), activity_log(&record, TARGET));
    for half in [&events[..events.len() / 2], &events[events.len() / 2..]] {
        let mut design = design.clone();
        assert!(take(&mut design, json!(half).to_string()).unwrap()[0].contains("replayed as they were"));
        assert_eq!(design.run().unwrap().summary.overloaded_minutes, None);
    }
    // The whole log lacks only the change by hand.
    let mut design = design.clone();
    take(&mut design, json!(events).to_string()).unwrap();
    let sizes = design.history.as_ref().unwrap().known_sizes(design.load.span(), 5);
    assert!(sizes[record.actions.iter().find(|action| action.by_hand).unwrap().at - 1].is_nan());
}

#[test]
fn two_resources_of_one_name_are_not_merged() {
    let record = plain::azure(hidden());
    let both =
        [activity_log(&record, TARGET), activity_log(&record, &TARGET.replace("/g/", "/other/"))].concat();
    assert!(
        take(&mut with_metrics(azure(), &record, false), json!(both).to_string())
            .unwrap_err()
            .contains("several resources")
    );
}

#[test]
fn a_resize_during_a_gap_in_the_metrics_is_no_change_by_hand() {
    let mut record = plain::azure(hidden());
    let events = activity_log(&record, TARGET);
    let pause = record.actions.windows(2).find(|pair| pair[1].at > pair[0].at + 40).unwrap()[0].at;
    record.cpu[pause..pause + 75].fill(f64::NAN);
    let mut design = with_metrics(azure(), &record, true);
    take(&mut design, json!(events).to_string()).unwrap();
    let by_hand = design
        .history
        .as_ref()
        .unwrap()
        .actions
        .iter()
        .filter(|action| action.origin == crate::sim::shadow::Origin::ByHand);
    assert_eq!(by_hand.count(), 1);
}
