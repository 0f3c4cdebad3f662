//! Azure's faults. The numbered ones are problems that users have reported, with their right answers.

use serde_json::{Value, json};

use super::*;
use crate::azure::fixtures::*;
use crate::azure::formats::arm;
use crate::azure::{Kind, Rival, Rule, Setting, Webhook};
use crate::sim::comparison::Operator;
use crate::sim::{Aggregation, Direction};

pub(super) fn changed(mut setting: Setting, change: impl FnOnce(&mut Setting)) -> Setting {
    change(&mut setting);
    setting
}

pub(super) fn bus(sizes: [i64; 3], rules: &[&str]) -> Setting {
    setting(Kind::ServiceBus, sizes, rules)
}

/// The setting as a file would give it, after `change` has been made to the JSON of its properties.
fn reread(setting: &Setting, change: impl FnOnce(&mut Value)) -> Setting {
    let mut resource: Value = serde_json::from_str(&arm::bare_resource(setting).unwrap().text).unwrap();
    change(&mut resource["properties"]);
    crate::testing::setting_in(&resource.to_string())
}

fn start_of(properties: &mut Value, profile: usize) -> &mut Value {
    &mut properties["profiles"][profile]["recurrence"]["schedule"]
}

pub(super) fn problem_1() -> Setting {
    plan([1, 3, 1], &[]).with_window("Morning", [5, 9, 5], "Mon-Fri 07:00", "UTC")
}

pub fn cases() -> Vec<Case> {
    let sound = || plan([2, 8, 2], &["cpu > 70 +1 c30", "cpu < 25 -1"]);
    let office = || sound().with_window("Office", [8; 3], "Mon-Fri 08:00-17:00", "UTC");
    let rule = |setting, change: fn(&mut crate::azure::Rule)| {
        changed(setting, |setting| change(&mut setting.profiles[0].rules[0]))
    };
    let nested = sound().with_window("Day", [5; 3], "Mon 08:00-18:00", "UTC").with_window(
        "Lunch",
        [8; 3],
        "Mon 12:00-14:00",
        "UTC",
    );
    let cases: Vec<(Setting, &str, &[&str])> = vec![
        /* 1 */ (problem_1(), "default-unreachable", &["runs all 168 hours", "Return to it at"]),
        /* 2 */
        (
            sound().with_window("Night", [1; 3], "daily 22:00", "UTC").with_window(
                "Day",
                [3; 3],
                "daily 06:00",
                "UTC",
            ),
            "default-unreachable",
            &["rules are active 0 h a week", "Move its rules into “Day”"],
        ),
        /* 3 */
        (
            reread(&office(), |properties| {
                properties["profiles"][0]["name"] = json!(r#"{"name":"Base","for":"Gone"}"#)
            }),
            "dangling-companion",
            &["“Gone”", "It does end “Office”"],
        ),
        /* 4 */
        (
            reread(&problem_1(), |properties| {
                (start_of(properties, 1)["hours"], start_of(properties, 1)["minutes"]) =
                    (json!([7, 19]), json!([0, 30]))
            }),
            "out-of-range",
            &["Run from 07:00 to 19:30"],
        ),
        /* 5 */
        (
            plan([1, 2, 1], &[]).with_window("A", [8, 12, 8], "Mon 08:00-13:59", "UTC").with_window(
                "B",
                [6, 12, 6],
                "Mon 14:00-18:00",
                "UTC",
            ),
            "schedule-sliver",
            &["At 13:59", "from 8 or more to 2", "Close the gap"],
        ),
        /* 6 */
        (
            changed(sound().with_dates("Once", [2, 6, 2], ["2020-01-01", "2020-01-02"], "UTC"), |setting| {
                drop(setting.profiles.remove(0))
            }),
            "expired-schedule",
            &["No profile applies now"],
        ),
        /* 7 */
        (
            bus([1, 8, 1], &["cpu > 70 +1"]),
            "size-not-on-ladder",
            &["From 2 units", "asks for 3", "Move by one size"],
        ),
        /* 7 */ (bus([1, 6, 1], &[]), "size-not-on-ladder", &["maximum", "1, 2, 4, 8 and 16"]),
        /* 9 */
        (
            changed(bus([1, 8, 1], &[]), |setting| {
                (setting.target.declared, setting.target.capacity) = (true, Some(1))
            }),
            "redeploy-resets-capacity",
            &["from 8 to 1"],
        ),
        (plan([1, 5, 1], &["cpu > 0.7 +1", "cpu < 25 -1"]), "threshold-is-fraction", &["Use 70%"]),
        (plan([1, 5, 1], &["cpu > 70 +1", "cpu > 25 -1"]), "wrong-direction", &["[\"Use “below”"]),
        (
            first_rule(|rule| rule.aggregation = crate::sim::Aggregation::Total),
            "total-of-percentages",
            &["a steady 7"],
        ),
        (
            first_rule(|rule| {
                rule.resource = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/a/services/queue/queues/q".into();
                rule.metric = "ActiveMessageCount".into();
            }),
            "unknown-metric",
            &["Use ApproximateMessageCount"],
        ),
        (
            changed(job_1(), |setting| {
                setting.webhooks.push(crate::azure::Webhook {
                    uri: crate::azure::Webhook::PLACEHOLDER.into(),
                    ..Default::default()
                })
            }),
            "placeholder-webhook",
            &["Remove the webhook"],
        ),
        (sale_below_office_hours(), "dated-lowers-minimum", &["keeps 4 where", "Keep at least 8"]),
        /* 10 */ (plan([1, 5, 1], &["cpu > 65 +1", "cpu < 50 -1"]), "flapping", &["2 to 1 at 32.5%"]),
        /* 11 */
        (
            plan([1, 10, 1], &["cpu > 75 +1", "cpu < 55 -1"]),
            "flapping",
            &["2 to 1 at 37.5%; 3 to 2 at 50%; from 4 upwards, 55%"],
        ),
        /* 12 */
        (
            plan([1, 5, 1], &["mem > 75 +1", "cpu < 20 -1"]),
            "flapping",
            &["The rule on memory above 75% can block scale-in"],
        ),
        /* 13 */
        (
            plan([1, 4, 1], &["HttpQueueLength > 25 +1"]),
            "never-scales-in",
            &["can only grow", "3 instances", "$438"],
        ),
        /* 14 */
        (
            plan([2, 6, 2], &["cpu > 70 +1", "mem > 80 +1", "cpu < 30 -1"]),
            "flapping",
            &["3 to 2 at 53.3%; 4 to 3 at 60%"],
        ),
        (plan([2, 9, 2], &["cpu > 70 +1", "cpu > 70 +1", "cpu < 25 -1"]), "repeated-rule", &["adds nothing"]),
        (plan([2, 9, 2], &["cpu > 70 +=20", "cpu < 25 -1"]), "exact-count-outside", &["holds it at 9"]),
        /* 18 */
        (changed(sound(), |setting| setting.enabled = None), "disabled", &["leaves out “enabled”"]),
        /* 19 */
        (
            reread(&sound(), |properties| properties["enable"] = properties["enabled"].take()),
            "unknown-key",
            &["Did you mean “enabled”?"],
        ),
        /* 20 */
        (
            rule(plan([1, 8, 1], &["HttpQueueLength > 200 +=6"]), |rule| rule.direction = Direction::None),
            "dead-rule",
            &["no direction", "Increase"],
        ),
        /* 22 */
        (
            rule(plan([1, 8, 1], &["MessageCount < 20 -1 each"]), |rule| {
                rule.resource =
                    "/subscriptions/s/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/n/queues/q"
                        .into()
            }),
            "dead-letters-counted",
            &["Use ActiveMessageCount"],
        ),
        /* 23 */ (plan([1, 8, 1], &["cpu > 70 +1 each"]), "divided-average", &["With 2 or more"]),
        /* 24 */ (plan([2, 5, 2], &["cpu > 70 +4"]), "step-exceeds-range", &["The largest step is 3"]),
        /* 25 */
        (plan([4, 10, 2], &[]), "capacity-order", &["below its minimum", "Make the default 4"]),
        /* 26 */
        (
            rule(sound(), |rule| rule.metric = "Percentage CPU".into()),
            "unknown-metric",
            &["Did you mean “CpuPercentage”?"],
        ),
        /* 30 */
        (
            reread(
                &sound().with_dates(
                    "Launch",
                    [8; 3],
                    ["2027-05-03 09:00", "2027-05-04"],
                    "Turkey Standard Time",
                ),
                |_| (),
            ),
            "fixed-date-ambiguous",
            &["06:00 UTC, which is simulated", "09:00 UTC"],
        ),
        /* job 1 */ (job_1(), "flapping", &["3 to 2 at 53.3%", "Resting at 3", "$146 a month"]),
        /* job 3 */
        (
            sound().with_dates(
                "Sale",
                [15, 30, 15],
                ["2027-11-26", "2027-11-29 23:59"],
                "W. Europe Standard Time",
            ),
            "schedule-cuts-capacity",
            &["to 8 at Mon 29 Nov 23:59", "at least 15"],
        ),
        (plan([9, 3, 5], &[]), "capacity-order", &["Swap them"]),
        (plan([1, 8, 1], &["cpu > 70 +1 w900 c0"]), "out-of-range", &["window is 15 h", "5 min to 12 h"]),
        (
            changed(sound(), |setting| {
                (0..10).for_each(|hour| {
                    _ = setting.add_window("W", weekly(&format!("Mon {hour}:00-{hour}:30")), "UTC")
                })
            })
            .with_window("One more", [2; 3], "Tue 1:00-2:00", "UTC"),
            "out-of-range",
            &["needs 22 profiles"],
        ),
        (
            changed(sound(), |setting| setting.emails.push("ops".into())),
            "invalid-name",
            &["not an e-mail address"],
        ),
        (
            sound().with_window("A", [8; 3], "Mon 08:00-09:00", "Europe/Berlin"),
            "unknown-time-zone",
            &["Use W. Europe Standard Time"],
        ),
        (changed(sound(), |setting| setting.email_administrator = true), "retired-admin-email", &[]),
        (
            changed(sound(), |setting| {
                setting.webhooks.push(Webhook { uri: "HTTP://example.com".into(), properties: Vec::new() })
            }),
            "insecure-webhook",
            &[],
        ),
        (
            sound()
                .with_window("London", [8; 3], "Mon 09:00-12:00", "GMT Standard Time")
                .with_window("Dakar", [4; 3], "Mon 11:30-15:00", "UTC")
                .with_window("Early", [3; 3], "Mon 06:00-08:30", "UTC"),
            "schedule-inexpressible",
            &["all year"],
        ),
        (
            changed(office().with_window("B", [8; 3], "Sat 08:00-09:00", "UTC"), |setting| {
                setting.profiles[3].maximum = 4
            }),
            "companions-differ",
            &["2–4"],
        ),
        (
            reread(&sound().with_window("Night", [8; 3], "Mon-Fri 22:00-06:00", "UTC"), |properties| {
                start_of(properties, 0)["days"] = start_of(properties, 1)["days"].clone()
            }),
            "dangling-companion",
            &["overnight"],
        ),
        (problem_1().with_window("Other", [2; 3], "Mon 07:00", "UTC"), "schedule-tie", &["Mon 07:00"]),
        (
            reread(&nested, |properties| {
                properties["profiles"][3]["name"] = json!(r#"{"name":"Default","for":"Lunch"}"#)
            }),
            "window-cut-short",
            &["Mon 14:00"],
        ),
        (plan([2, 2, 2], &["cpu > 70 +1"]), "dead-rule", &["both 2"]),
        (plan([1, 4, 1], &["cpu > 100 +1"]), "dead-rule", &["never fire"]),
        (plan([1, 4, 1], &["cpu < 25 -1"]), "never-scales-out", &[]),
        (plan([1, 4, 1], &["cpu > 50 +1", "cpu < 60 -1"]), "rules-overlap", &["At 55%"]),
        (bus([1, 8, 1], &["cpu > 75 +next", "cpu < 25 -next"]), "no-memory-rule", &[]),
        (
            bus([1, 8, 1], &["cpu > 75 +next", "cpu < 25 -next c30"]),
            "short-scale-in-cooldown",
            &["after 30 min"],
        ),
        (bus([1, 8, 1], &["cpu > 75 +next", "cpu < 25 -next"]), "short-scale-in-window", &["10 min"]),
        (bus([1, 8, 1], &["mem > 75 +next"]), "late-memory-scale-out", &[]),
        (bus([1, 8, 1], &["cpu > 80 +next", "cpu < 40 -next"]), "narrow-threshold-gap", &["Scale in at 35%"]),
        (bus([1, 8, 1], &["mem > 60 +next", "cpu < 25 -next"]), "memory-blocks-scale-in", &["above 30%"]),
        (changed(sound(), |setting| setting.target.assumed = true), "target-assumed", &[]),
        (
            reread(&sound(), |properties| properties["targetResourceUri"] = Value::Null),
            "missing-field",
            &["targetResourceUri", "That is right"],
        ),
        (
            reread(&sound(), |properties| {
                properties["profiles"][0]["rules"][0]["scaleAction"]["cooldown"] = json!("P1DT")
            }),
            "invalid-value",
            &["P1DT"],
        ),
        (plan([1, 4, 1], &["cpu > 75 +1", "cpu < 25 +1"]), "wrong-direction", &["CPU below 25%", "Decrease"]),
        (plan([1, 4, 1], &["cpu > 75 -1"]), "wrong-direction", &["when the resource is busy"]),
        (plan([1, 4, 1], &["FreeSlots > 75 +1"]), "wrong-direction", &["idle"]),
        (
            first_rule(|rule| rule.aggregation = Aggregation::Count),
            "dead-rule",
            &["at most 10", "Compare the average"],
        ),
        (first_rule(|rule| rule.operator = Operator::Equals), "dead-rule", &["exactly"]),
        (
            first_rule(|rule| (rule.aggregation, rule.threshold) = (Aggregation::Total, 1000.0)),
            "dead-rule",
            &[],
        ),
        (plan([1, 4, 1], &["cpu > 75 +1", "cpu < 0.3 -1"]), "dead-rule", &["Use 30%"]),
        (
            first_rule(|rule| {
                rule.resource = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Web/sites/shop".into()
            }),
            "unknown-metric",
            &["Microsoft.Web/sites", "Watch the App Service plan"],
        ),
        (declared(sound(), "B1"), "tier-cannot-autoscale", &["Standard or above"]),
        (declared(plan([1, 11, 1], &["cpu > 75 +1"]), "S3"), "tier-cannot-autoscale", &["Lower it to 10"]),
        (declared(plan([1, 31, 1], &["cpu > 75 +1"]), "P1v3"), "tier-cannot-autoscale", &["Lower it to 30"]),
        (
            declared(bus([1, 8, 1], &["cpu > 75 +next"]), "Standard"),
            "tier-cannot-autoscale",
            &["Deploy it as Premium"],
        ),
        (
            changed(sound(), |setting| {
                setting.target.rival =
                    Some(Rival { name: "other".into(), target: setting.target.id.clone(), is_deployed: true })
            }),
            "one-setting-per-target",
            &["other"],
        ),
    ];
    cases.into_iter().map(|(setting, code, words)| (Policy::Azure(setting), code, words)).collect()
}

fn sale_below_office_hours() -> Setting {
    let mut setting = bus([1, 16, 1], &["cpu > 70 +next", "cpu < 25 -next"]);
    let office = setting.add_window("Office", weekly("Mon-Fri 08:00-18:00"), "UTC");
    setting.edit(office, |profile| (profile.minimum, profile.default) = (8, 8));
    let [start, end] = ["2027-11-26", "2027-11-27"].map(|day| crate::time::digits_of(at(day)));
    let schedule = crate::azure::Schedule::Dates(crate::azure::Dates {
        zone: "UTC".into(),
        start,
        end,
        written_offset: None,
    });
    setting
        .profiles
        .push(crate::azure::Profile { schedule, ..crate::azure::Profile::new(99, "Sale", [4, 4, 4]) });
    setting
}

fn first_rule(change: impl FnOnce(&mut Rule)) -> Setting {
    changed(plan([1, 4, 1], &["cpu > 70 +1 c30", "cpu < 25 -1"]), |setting| {
        change(&mut setting.profiles[0].rules[0])
    })
}

fn declared(setting: Setting, sku: &str) -> Setting {
    changed(setting, |setting| (setting.target.declared, setting.target.sku) = (true, sku.to_owned()))
}

pub(super) fn job_1() -> Setting {
    plan([2, 10, 2], &["cpu > 70 +1", "mem > 80 +1", "cpu < 30 -1", "mem < 60 -1"])
}

#[test]
fn each_fault_is_found_and_its_fixes_work() {
    assert_cases(&cases());
}

#[test]
fn one_cause_gives_one_finding() {
    let codes = |setting| {
        findings(&design(Policy::Azure(setting)), false)
            .into_iter()
            .map(|finding| finding.code)
            .collect::<Vec<_>>()
    };
    assert_eq!(codes(plan([1, 4, 1], &["cpu > 50 +1 c30", "cpu < 60 -1"])), ["rules-overlap"]);
    assert_eq!(codes(plan([2, 2, 2], &["cpu > 50 +1", "cpu < 60 -1"])), ["dead-rule"]);
    assert_eq!(codes(plan([2, 8, 2], &["cpu > 70 +1 c30", "cpu < 25 -1"])), [""; 0]);
    assert_eq!(codes(plan([1, 4, 1], &["cpu > 75 +1 c30", "cpu < 25 +1 c30"])), ["wrong-direction"]);
    assert_eq!(codes(first_rule(|rule| rule.aggregation = Aggregation::Count)), ["dead-rule"]);
    assert!(!codes(plan([1, 4, 1], &["FreeSlots < 5 +1", "FreeSlots > 50 -1"])).contains(&"wrong-direction"));
}

#[test]
fn the_articles_template_gets_the_findings_that_follow_from_its_faults() {
    let Some(text) = crate::testing::shared_text("corpus/azure/servicebus-docs-template.json") else {
        return;
    };
    let design = crate::testing::open_one(&text).design;
    let expected = [
        "dangling-companion",
        "no-memory-rule",
        "short-scale-in-cooldown",
        "short-scale-in-window",
        "schedule-cuts-capacity",
        "redeploy-resets-capacity",
    ];
    assert_eq!(findings(&design, false).iter().map(|finding| finding.code).collect::<Vec<_>>(), expected);
}
