//! Edits whose right result is known.

use super::*;
use crate::alibaba::{self, Frequency};
use crate::azure::{self, Field, Kind};
use crate::finding::{Id, Place, TOP};
use crate::time::TimeOfDay;

/// In the example of step bands.
const STEP_RULE: Id = 2;
const CPU_HIGH: Id = 3;
const CPU_LOW: Id = 5;

fn apply(design: &mut Design, edit: impl Into<Edit>) {
    design.apply([edit], at(NOW)).unwrap();
}

fn thresholds(document: &Document) -> Vec<Vec<f64>> {
    let profiles = &document.design.policy.azure().unwrap().profiles;
    profiles.iter().map(|profile| profile.rules.iter().map(|rule| rule.threshold).collect()).collect()
}

fn written_back(document: &Document) -> String {
    document.export(Format::OpenedFile).unwrap().text
}

#[test]
fn a_stand_in_is_not_written_back_from_a_copy_and_is_filled_while_set_aside() {
    let mut document = open_one(&fixture("editing/missing-parameter.json"));
    apply(&mut document.design, azure::Edit::Duplicate((1, 1)));
    assert!(document.export(Format::OpenedFile).unwrap_err().contains("outAt"));
    apply(&mut document.design, azure::Edit::Set((1, 0), azure::Value::Holds(true)));
    assert!(document.design.run().is_ok());
    document.type_value("outAt", "75").unwrap();
    apply(&mut document.design, azure::Edit::Set((1, 0), azure::Value::Holds(false)));
    assert_eq!(thresholds(&document), [[75.0, 25.0, 75.0]]);
    assert_eq!(document.design.policy.unresolved(), []);
}

#[test]
fn every_field_of_an_object_that_a_parameter_gives_is_open() {
    let mut template: Value = serde_json::from_str(&fixture("editing/missing-parameter.json")).unwrap();
    template["parameters"]["sizes"] = json!({ "type": "object" });
    template["resources"][0]["properties"]["profiles"][0]["capacity"] = json!("[parameters('sizes')]");
    let mut document = open_one(&template.to_string());
    apply(&mut document.design, azure::Edit::Set((1, 0), azure::Value::Minimum(2)));
    assert!(document.design.policy.is_open(&Place::item(1, Field::Maximum)));
    document.type_value("sizes", r#"{"minimum": 1, "maximum": 16, "default": 4}"#).unwrap();
    let profile = &document.design.policy.azure().unwrap().profiles[0];
    assert_eq!((profile.minimum, profile.maximum, profile.default), (2, 16, 4));
}

#[test]
fn a_parameter_that_gives_the_end_of_a_window_reaches_its_condition() {
    let text = fixture("editing/deployment-threshold.json")
        .replace("\"[reference('limits').outputs.outAt.value]\"", "70")
        .replace(" 18\n", " \"[parameters('closesAt')]\"\n");
    let mut document = open_one(&text);
    assert!(document.design.policy.is_open(&Place::item(2, Field::End)));
    let mut typed = document.clone();
    document.type_value("closesAt", "19").unwrap();
    apply(&mut typed.design, azure::Edit::Set((2, 0), azure::Value::EndTime(Some(TimeOfDay::new(19, 0)))));
    for design in [document.design, typed.design] {
        assert_eq!(design.policy.window_of(2).unwrap().to_string(), "Mon 08:00–19:00");
        assert_eq!(design.policy.unresolved(), []);
    }
}

#[test]
fn a_value_that_the_template_forbids_is_an_error_even_if_it_only_names_something() {
    let mut template: Value = serde_json::from_str(&fixture("editing/missing-parameter.json")).unwrap();
    template["parameters"]["tier"] = json!({ "type": "string", "allowedValues": ["dev", "prod"] });
    template["resources"][0]["name"] = json!("[parameters('tier')]");
    let mut document = open_one(&template.to_string());
    let file = json!({ "parameters": { "outAt": { "value": 70 }, "tier": { "value": "test" } } });
    document.take_values(&file.to_string()).unwrap();
    assert!(document.design.run().err().unwrap().contains("dev or prod"));
    document.type_value("tier", "prod").unwrap();
    assert!(document.design.run().is_ok());
}

#[test]
fn a_second_parameters_file_does_not_inherit_from_the_first() {
    let mut document = open_one(&fixture("editing/two-missing-parameters.json"));
    for values in
        [json!({ "outAt": { "value": 70 }, "inAt": { "value": 20 } }), json!({ "outAt": { "value": 80 } })]
    {
        document.take_values(&json!({ "parameters": values }).to_string()).unwrap();
    }
    assert_eq!(crate::project::values::missing_names(&document.design.policy), ["inAt"]);
}

#[test]
fn a_setting_inside_its_parent_is_written_back() {
    let document = open_one(&fixture("editing/child-setting.scalewright.json"));
    let reopened = open_one(&written_back(&document));
    assert_ne!(
        *written_back(&document),
        *document.origin.as_ref().unwrap().kept.as_ref().unwrap().files.values().next().unwrap().text
    );
    assert_eq!(
        reopened.design.policy.azure().unwrap().profiles,
        document.design.policy.azure().unwrap().profiles
    );
}

#[test]
fn a_comment_stays_with_its_rule() {
    let text = fixture("editing/commented-rules.json");
    let without = |comment: &str| -> String {
        text.split_inclusive('\n').filter(|line| !line.contains(comment)).collect()
    };
    for (rule, expected) in [
        (1, without("// CPU out")),
        (2, without("// memory out")),
        (3, without("// CPU in").replace(", // memory out", " // memory out")),
    ] {
        let mut document = open_one(&text);
        apply(&mut document.design, azure::Edit::Remove((1, rule)));
        assert_eq!(written_back(&document), expected);
    }
    let mut document = open_one(&text);
    apply(&mut document.design, azure::Edit::Duplicate((1, 1)));
    assert!(written_back(&document).contains("}}, // CPU in\n"));
}

#[test]
fn a_lock_stays_with_its_step_when_an_earlier_one_is_removed() {
    let mut design = Example::Steps.design(at(NOW));
    design.locks = [1, 3].map(|step| Place::new((STEP_RULE, step), alibaba::Field::Value)).into();
    apply(&mut design, alibaba::Edit::Remove((STEP_RULE, 1)));
    assert_eq!(design.locks, [Place::new((STEP_RULE, 2), alibaba::Field::Value)]);
}

#[test]
fn a_threshold_does_not_move_the_bands_of_another_task_that_shares_its_rule() {
    let mut design = Example::Steps.design(at(NOW));
    apply(&mut design, alibaba::Edit::Link { alarm: CPU_LOW, rule: STEP_RULE });
    let steps = |design: &Design| design.policy.alibaba().unwrap().rules[0].clone();
    let before = steps(&design);
    apply(&mut design, alibaba::Edit::Set((CPU_HIGH, 1), alibaba::Value::Threshold(65.0)));
    apply(
        &mut design,
        alibaba::Edit::Set((CPU_HIGH, 1), alibaba::Value::Comparison(alibaba::Comparison::Below)),
    );
    assert_eq!(steps(&design), before);
}

#[test]
fn a_monthly_task_keeps_its_local_time_across_a_clock_change() {
    let mut group = alibaba::fixtures::tracking(60.0);
    let now = at("2027-03-10");
    group.apply(group.usual_task(), now).unwrap();
    let id = group.tasks[0].id;
    for value in
        [alibaba::Value::Zone("Europe/Berlin".to_owned()), alibaba::Value::Frequency(Frequency::LastOfMonth)]
    {
        group.apply(alibaba::Edit::on(id, value), now).unwrap();
    }
    // Berlin is at UTC+2 from 28 March.
    let runs = group.tasks[0].firings(Span::lasting(now, 60 * DAY));
    assert_eq!(runs, [at("2027-03-31 05:30"), at("2027-04-30 05:30")]);
}

#[test]
fn a_target_is_understood_however_it_is_given() {
    let id = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/shop/providers/Microsoft.ServiceBus/namespaces/billing-bus";
    let target = |text: &str| {
        let mut design = Example::ScaleSet.design(at(NOW));
        design.apply([azure::Edit::Set(TOP, azure::Value::TargetName(text.to_owned()))], at(NOW))?;
        Ok::<_, crate::edit::Refusal>((
            design.policy.azure().unwrap().target.clone(),
            design.assumptions.metric_lag,
        ))
    };
    for text in [
        id.to_owned(),
        format!("{id}/queues/orders"),
        format!("https://portal.azure.com/#@example.com/resource{id}/overview"),
    ] {
        assert_eq!(target(&text).unwrap().0.id, id);
    }
    for text in [
        "billing-bus.servicebus.windows.net",
        "Endpoint=sb://billing-bus.servicebus.windows.net/;SharedAccessKey=a/b",
    ] {
        let (target, lag) = target(text).unwrap();
        assert_eq!((target.name(), target.kind, lag), ("billing-bus", Kind::ServiceBus, 5));
    }
    for text in ["", "https://example.com/billing-bus", "/subscriptions/1/resourceGroups/shop", "https:"] {
        assert!(target(text).is_err(), "{text}");
    }
}

fn example(example: Example) -> Design {
    example.design(at(NOW))
}

#[test]
fn a_schedule_comes_back_when_its_kind_is_switched_back() {
    let mut design = example(Example::BusinessHours);
    let weekly = |design: &Design| {
        let conditions = design.policy.azure().unwrap().conditions();
        conditions.into_iter().find(|condition| condition.name == "Business hours").unwrap().clone()
    };
    let before = weekly(&design);
    for kind in [azure::ScheduleKind::Dates, azure::ScheduleKind::Weekly] {
        apply(&mut design, azure::Edit::Set((before.id, 0), azure::Value::ScheduleKind(kind)));
    }
    assert_eq!(weekly(&design).schedule, before.schedule);
}

#[test]
fn a_task_keeps_its_weekdays_through_other_frequencies() {
    let mut design = example(Example::Steps);
    let added = design.policy.alibaba().unwrap().usual_task();
    apply(&mut design, added);
    let task = |design: &Design| design.policy.alibaba().unwrap().tasks[0].clone();
    let (id, days) = (task(&design).id, [2, 3, 4, 5].into_iter().collect());
    apply(&mut design, alibaba::Edit::on(id, alibaba::Value::Days(days)));
    let mut switch = |frequency| {
        apply(&mut design, alibaba::Edit::on(id, alibaba::Value::Frequency(frequency)));
        task(&design)
    };
    // Wednesday to Saturday at 07:30 in Shanghai is Tuesday to Friday at 23:30 in UTC.
    assert_eq!(switch(Frequency::Cron).repeat, alibaba::Repeat::Cron("30 23 ? * 2,3,4,5".to_owned()));
    switch(Frequency::Daily);
    assert_eq!(switch(Frequency::Weekly).local_days(), Some(days));
}

#[test]
fn a_setting_that_is_named_after_its_target_follows_it() {
    let mut design = example(Example::ArticleCpu);
    apply(&mut design, azure::Edit::Set(TOP, azure::Value::TargetName("billing-prod".to_owned())));
    assert_eq!(design.policy.azure().unwrap().name, "billing-prod-autoscale");
}

#[test]
fn a_campaign_raises_the_minimum_and_puts_it_back() {
    let mut design = example(Example::Steps);
    let [start, end] = ["2027-02-01 20:00", "2027-02-02 02:00"].map(|wall| crate::time::digits_of(at(wall)));
    let campaign = alibaba::Campaign { minimum: 12, start, end, zone: "Asia/Shanghai".to_owned() };
    let adding = |campaign| alibaba::Edit::Add(alibaba::New::Campaign(campaign));
    assert!(design.apply([adding(alibaba::Campaign { end: start, ..campaign.clone() })], at(NOW)).is_err());
    apply(&mut design, adding(campaign));
    let written = alibaba::formats::tasks::tree(design.policy.alibaba().unwrap(), None);
    let task = |index: usize| {
        json!([written["ScheduledTasks"][index]["LaunchTime"], written["ScheduledTasks"][index]["MinValue"]])
    };
    assert_eq!([task(0), task(1)], [json!(["2027-02-01T12:00Z", 12]), json!(["2027-02-01T18:00Z", 4])]);
}

#[test]
fn a_guess_is_exported_only_once_it_is_typed() {
    let rule = json!({"ScalingGroupId": "asg-1", "ScalingRuleId": "asr-1", "AdjustmentType": "TotalCapacity", "AdjustmentValue": 5});
    let mut document = open_one(&rule.to_string());
    let group = |document: &Document| document.design.policy.alibaba().unwrap().clone();
    assert!(document.design.apply([group(&document).usual_task()], at(NOW)).is_err());
    assert!(group(&document).knobs().iter().all(|knob| knob.place.item != 0));
    apply(&mut document.design, alibaba::Edit::Set(TOP, alibaba::Value::Maximum(20)));
    let exported = document.export(Format::Tasks).unwrap().text;
    assert!(exported.contains("\"MaxSize\": 20") && !exported.contains("MinSize"));
    assert_eq!(group(&open_one(&exported)).guesses_in_words().unwrap(), "name, minimum and cooldown");
}

#[test]
fn a_percentage_that_ignores_capacity_stops_at_100() {
    let mut design = example(Example::ArticleCpu);
    design.load.peak = 5.0;
    design.load.series[0].response = crate::workload::Response::Fixed { serves: None };
    let workload = design.run().unwrap().workload;
    assert_eq!(workload.tracks[0].work.iter().copied().fold(0.0, f64::max), 100.0);
}

#[test]
fn a_threshold_that_passes_a_bands_edge_takes_the_edges_along_and_says_so() {
    let edges_and_remarks = |threshold: f64| {
        let mut design = Example::Steps.design(at(NOW));
        let edit = alibaba::Edit::Set((CPU_HIGH, 1), alibaba::Value::Threshold(threshold));
        let remarks = design.apply([edit], at(NOW)).unwrap().remarks.len();
        let steps = design.policy.alibaba().unwrap().rule(STEP_RULE).unwrap().steps().unwrap();
        (steps.bands(threshold).iter().map(|band| band.low).collect::<Vec<_>>(), remarks)
    };
    assert_eq!(edges_and_remarks(65.0), (vec![65.0, 70.0, 80.0], 0));
    assert_eq!(edges_and_remarks(75.0), (vec![75.0, 85.0, 95.0], 1));
}
