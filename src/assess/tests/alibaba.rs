//! Alibaba's faults. The numbered ones are problems that users have reported, with their right answers.

use super::*;
use crate::alibaba::fixtures::*;
use crate::alibaba::{
    Adjustment, Asked, Comparison, Effective, Group, MetricType, Repeat, RuleKind, RuleRef, Simple,
    TaskAction, Tracking,
};
use crate::azure::fixtures::weekly;

fn with(change: impl FnOnce(&mut Group)) -> Group {
    let mut group = article();
    change(&mut group);
    group
}

fn steps(threshold: f64, comparison: Comparison, steps: &[(Option<f64>, Option<f64>, i64)]) -> Group {
    with(|group| {
        set_steps(group, steps);
        (group.alarms[0].conditions[0].threshold, group.alarms[0].conditions[0].comparison) =
            (threshold, comparison);
    })
}

fn effective(when: &str, zone: &str) -> Group {
    with(|group| group.alarms[0].effective = Effective::from_asked(Asked::new(weekly(when), zone, at(NOW))))
}

fn scheduled(zone: &str, added: &str) -> Group {
    with(|group| {
        let rule = group.add_rule(
            "to-ten",
            RuleKind::Simple(Simple { adjustment: Adjustment::Total, value: 10, ..Simple::default() }),
        );
        group.add_task(
            "warm-up",
            TaskAction::Run(RuleRef::Rule(rule)),
            weekly("Mon-Fri 07:30"),
            zone,
            at(added),
        );
    })
}

fn raising_for_good() -> Group {
    with(|group| _ = group.add_task("sale", group.setting_minimum(10), weekly("Fri 19:00"), "UTC", at(NOW)))
}

fn ten_percent_of_two() -> Group {
    let change = Simple { adjustment: Adjustment::Percent, value: 10, ..Simple::default() };
    with(|group| (group.minimum, group.rules[0].kind) = (2, RuleKind::Simple(change)))
}

fn monthly(repeat: Repeat) -> Group {
    let mut group = scheduled("UTC", NOW);
    group.tasks[0].set_repeat(repeat, at(NOW));
    group
}

pub fn cases() -> Vec<Case> {
    let up = |bands: &[_]| steps(60.0, Comparison::AtLeast, bands);
    let track = |metric: &str| {
        with(|group| {
            _ = group.add_rule(
                "track",
                RuleKind::Tracking(Tracking {
                    metric_type: MetricType::Custom,
                    metric: metric.into(),
                    ..Default::default()
                }),
            )
        })
    };
    let cases: Vec<(Group, &str, &[&str])> = vec![
        (
            with(|group| {
                group.add_task("sale", group.setting_minimum(10), weekly("Fri 19:00"), "UTC", at(NOW));
                group.add_task("sale-end", group.setting_minimum(3), weekly("Fri 23:00"), "UTC", at(NOW));
                group.minimum = 5;
            }),
            "old-bound-restored",
            &["leaves the minimum at 3", "Put back 5"],
        ),
        (
            with(|group| {
                group.add_cpu_alarm(crate::sim::Direction::In, true);
                group.add_rule("track", RuleKind::Tracking(Tracking::default()));
            }),
            "tracking-held-back",
            &["holds back the scale-in of “track”"],
        ),
        (raising_for_good(), "minimum-never-released", &["to 10", "after 4 h"]),
        (ten_percent_of_two(), "dead-rule", &["at 2 instances", "Move at least 1"]),
        (up(&[(Some(0.0), Some(10.0), 0), (Some(10.0), None, 2)]), "dead-rule", &["Step 1", "adds 0"]),
        (
            with(|group| {
                _ = group
                    .add_rule("track", RuleKind::Tracking(Tracking { target: 120.0, ..Default::default() }))
            }),
            "dead-rule",
            &["120%"],
        ),
        (
            monthly(Repeat::Monthly { first: 31, last: 31 }),
            "schedule-skips-months",
            &["no day 31", "Run on the last day"],
        ),
        (monthly(Repeat::Cron("0 9 30 * ?".to_owned())), "schedule-skips-months", &["no day 30"]),
        (monthly(Repeat::Cron("0 9 30 2 ?".to_owned())), "dead-rule", &["no real date"]),
        (up(&[(Some(0.0), Some(50.0), 1), (Some(50.0), None, 3)]), "dead-rule", &["starts at 110%"]),
        /* 28 */
        (
            steps(65.0, Comparison::AtLeast, &[(Some(65.0), Some(80.0), 1)]),
            "step-bounds-look-absolute",
            &["mean CPU 130 to 145", "write 0 to 15"],
        ),
        /* 29 */
        (
            steps(35.0, Comparison::Below, &[(Some(0.0), None, -1)]),
            "step-wrong-side",
            &["No step", "upper bound of 0"],
        ),
        /* job 6 */
        (
            effective("Mon-Fri 07:00-19:00", "Asia/Shanghai"),
            "cron-approximate",
            &["no documented weekday field", "Mon–Fri needs scheduled tasks"],
        ),
        (
            effective("daily 09:30-18:15", "Asia/Shanghai"),
            "cron-approximate",
            &["lasts 09:00–19:00", "75 min more", "Split into 3 tasks", "Use 10:00–18:00"],
        ),
        (
            effective("daily 09:00-18:00", "Europe/Berlin"),
            "cron-drifts-with-dst",
            &["1 h late in Berlin from 28 March 2027 to 31 October 2027"],
        ),
        (scheduled("America/New_York", NOW), "cron-drifts-with-dst", &["from 14 March 2027"]),
        (effective("daily 09:00-18:00", "Asia/Shanghai"), "grows-only-part-time", &["From 18:00 to 09:00"]),
        (
            with(|group| group.alarms[0].effective = Effective::typed("* * 1-9 * * ?")),
            "cron-zone-implicit",
            &["Write TZ=+08 * * 1-9 * * ?"],
        ),
        (scheduled("Asia/Shanghai", NOW), "schedule-undone", &["“cpu-low” can undo “warm-up”"]),
        (scheduled("Asia/Shanghai", "2020-01-01"), "expired-schedule", &[]),
        (up(&[(Some(0.0), Some(10.0), 1), (Some(15.0), None, 3)]), "step-gap", &["70% to 75%"]),
        (up(&[(Some(0.0), Some(20.0), 1), (Some(15.0), None, 3)]), "step-overlap", &["from 75%"]),
        (up(&[(Some(0.0), Some(10.0), 1)]), "step-open-end", &["from 70%"]),
        (with(|group| group.minimum = 30), "capacity-order", &[]),
        (with(|group| group.cooldown = 90_000), "out-of-range", &["25 h"]),
        (
            with(|group| group.alarms[0].effective = Effective::typed("* * 25 * *")),
            "out-of-range",
            &["hour field"],
        ),
        (with(|group| group.rules[0].name = "add steps!".into()), "invalid-name", &["Name it add-steps"]),
        (
            with(|group| group.alarms[0].conditions[0].metric = "CPUUtilisation".into()),
            "unknown-metric",
            &["“CpuUtilization”"],
        ),
        (
            with(|group| group.alarms[0].rules = vec![RuleRef::Absent("gone".into())]),
            "missing-rule",
            &["“gone”"],
        ),
        (
            with(|group| group.alarms[0].metric_type = MetricType::Custom),
            "custom-metric-incomplete",
            &["application group"],
        ),
        (
            with(|group| group.alarms[0].conditions[0].metric = "TcpConnection".into()),
            "custom-metric-incomplete",
            &["Add state = TCP_TOTAL"],
        ),
        (with(|group| group.alarms[1].enabled = false), "disabled", &["cpu-low"]),
        (with(|group| group.alarms[0].conditions[0].threshold = 120.0), "dead-rule", &["at least 120%"]),
        (
            with(|group| {
                group.alarms[0].rules = vec![RuleRef::Absent("grow".to_owned())];
                group.rules_elsewhere = vec![("grow".to_owned(), "jobs".to_owned())];
            }),
            "rule-of-other-group",
            &["resizes “jobs”"],
        ),
        (
            with(|group| {
                (group.desired, group.put_back_by_apply) =
                    (Some(group.minimum), vec!["desired_capacity".to_owned()])
            }),
            "apply-resets-size",
            &["desired_capacity", "Add ignore_changes"],
        ),
        (simple((1, 3), Adjustment::Percent, 10), "dead-rule", &["Move at least 1"]),
        (simple((1, 5), Adjustment::Quantity, 1), "never-scales-in", &["4 instances"]),
        (simple((1, 5), Adjustment::Quantity, -1), "never-scales-out", &[]),
        (simple((1, 5), Adjustment::Quantity, 1), "noisy-trigger", &["1 min"]),
        (with(|group| group.alarms[1].conditions[0].threshold = 70.0), "rules-overlap", &["At 65%"]),
        (with(|group| group.alarms[1].conditions[0].threshold = 50.0), "flapping", &["5 to 4 below 48%"]),
        (track("TotalRequests"), "poor-tracking-metric", &[]),
        (track("LatencyMs"), "poor-tracking-metric", &[]),
        (with(|group| group.alarms[0].conditions[0].metric = "MemoryUtilization".into()), "needs-agent", &[]),
        (article(), "no-failure-notification", &[]),
        (with(|group| _ = group.add_rule("guess", RuleKind::Kept(Default::default()))), "not-simulated", &[]),
    ];
    cases.into_iter().map(|(group, code, words)| (Policy::Alibaba(group), code, words)).collect()
}

#[test]
fn each_fault_is_found_and_its_fixes_work() {
    assert_cases(&cases());
}

#[test]
fn a_split_period_covers_exactly_what_was_asked() {
    let mut design = design(Policy::Alibaba(effective("daily 09:30-18:15", "Asia/Shanghai")));
    let finding =
        findings(&design, false).into_iter().find(|finding| finding.code == "cron-approximate").unwrap();
    design.apply(finding.fixes[0].edits.clone(), at(NOW)).unwrap();
    let spans = design.policy().timetable(crate::time::Span::lasting(at(NOW), DAY)).unwrap().spans;
    let minutes = spans
        .iter()
        .filter(|entry| entry.name.starts_with("cpu-high"))
        .flat_map(|entry| entry.when.start..entry.when.end);
    assert!(minutes.eq(at("2027-01-01 01:30")..at("2027-01-01 10:15")));
}

#[test]
fn a_cap_for_the_days_off_follows_a_window_that_runs_past_midnight() {
    let design = design(Policy::Alibaba(effective("Mon-Fri 22:00-04:00", "UTC")));
    let fixes = findings(&design, false).into_iter().flat_map(|finding| finding.fixes);
    let hold = fixes.into_iter().find(|fix| fix.label.starts_with("Hold the group")).unwrap();
    let held = design.edited(&hold.edits, at(NOW)).unwrap();
    let times: Vec<_> =
        held.policy().alibaba().unwrap().tasks.iter().filter_map(|task| task.weekly()).collect();
    assert_eq!(times, [weekly("Sat 04:00"), weekly("Mon 22:00")]);
}
