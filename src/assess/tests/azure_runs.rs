//! What Azure does in the problems and jobs that users have reported. `azure.rs` has their findings.

use super::azure::{bus, changed, job_1, problem_1};
use super::*;
use crate::azure::fixtures::*;
use crate::azure::formats::arm;
use crate::azure::{Action, Setting};
use crate::sim::Direction;
use crate::time::Span;
use crate::workload::{Answer, Curve, Response};

/// The size at the end of two hours of steady metrics.
fn rests_at(setting: &Setting, size: i64, metrics: &[(&str, f64)]) -> i32 {
    let tracks = metrics
        .iter()
        .map(|(name, value)| track(metric_name(setting.target.kind, name), Answer::Fixed, &[(120, *value)]));
    crate::azure::scaler::simulate(setting, &workload(tracks.collect()), &prompt(), Some(size))
        .unwrap()
        .trace
        .sizes[119]
}

#[test]
fn reported_problems_come_to_rest_where_their_answers_say() {
    let memory_rule = plan([1, 6, 1], &["cpu > 70 +1", "mem > 80 +1", "cpu < 30 -1"]);
    let guest = |default| plan([1, 8, default], &["guest > 70 +1", "guest < 30 -1"]);
    for (problem, setting, size, metrics, expected) in [
        ("10", plan([1, 5, 1], &["cpu > 65 +1", "cpu < 50 -1"]), 2, &[("cpu", 40.0)][..], 2),
        ("12", plan([1, 5, 1], &["mem > 75 +1", "cpu < 20 -1"]), 1, &[("mem", 80.0), ("cpu", 10.0)], 5),
        ("14", memory_rule, 6, &[("cpu", 5.0), ("mem", 56.0)], 3),
        (
            "18",
            changed(plan([1, 5, 1], &["cpu > 65 +1"]), |setting| setting.enabled = None),
            1,
            &[("cpu", 99.0)],
            1,
        ),
        ("21", guest(1), 2, &[("guest", f64::NAN)], 2),
        ("21", guest(4), 2, &[("guest", f64::NAN)], 4),
        ("22", plan([1, 8, 1], &["MessageCount < 20 -1 each"]), 5, &[("MessageCount", 400.0)], 5),
        ("23", plan([1, 8, 1], &["cpu > 70 +1 each"]), 4, &[("cpu", 95.0)], 4),
        ("job 1", job_1(), 10, &[("cpu", 8.0), ("mem", 58.0)], 3),
        (
            "job 1, tried",
            changed(job_1(), |setting| setting.profiles[0].rules[1].threshold = 90.0),
            10,
            &[("cpu", 8.0), ("mem", 58.0)],
            2,
        ),
    ] {
        assert_eq!(rests_at(&setting, size, metrics), expected, "problem {problem}");
    }
}

fn floor_hours(setting: &Setting) -> i64 {
    let week = crate::azure::schedule::resolve(setting, Span::lasting(at(START), WEEK));
    week.iter().map(|(span, index)| span.minutes() * setting.profiles[index.unwrap()].minimum).sum::<i64>()
        / 60
}

#[test]
fn problem_1_a_recurrence_without_an_end_triples_the_floor() {
    let ended = changed(problem_1(), |setting| {
        setting.edit(2, |profile| profile.recurrence_mut().unwrap().window = weekly("Mon-Fri 07:00-12:00"))
    });
    assert_eq!((floor_hours(&problem_1()), floor_hours(&ended)), (840, 268));
}

#[test]
fn problem_8_the_recommended_setting_has_a_target_both_metrics_and_is_enabled() {
    let setting = Example::Recommended.design(0).policy().azure().unwrap().clone();
    let text = arm::template(&setting, arm::Extras::default()).unwrap().text;
    assert!(
        ["targetResourceUri", "NamespaceCpuUsage", "NamespaceMemoryUsage", "\"enabled\": true"]
            .iter()
            .all(|part| text.contains(part))
    );
    assert!(setting.profiles[0].rules.iter().all(|rule| rule.action == Action::NextSize));
}

#[test]
fn job_2_idle_memory_holds_the_size_until_the_evening_limit() {
    let mut setting =
        bus([1, 4, 1], &["cpu > 70 +next", "mem > 60 +next", "cpu < 25 -next c45", "mem < 25 -next c45"]);
    let id = setting.add_window("Day", weekly("Mon-Fri 08:00-20:00"), "Europe/Istanbul");
    setting.edit(id, |profile| (profile.minimum, profile.maximum, profile.default) = (4, 16, 4));
    assert_eq!(floor_hours(&setting), 348);
    let mut design = design(Policy::Azure(setting));
    design.load.minutes = DAY;
    let memory = &mut design.load.series[1];
    (memory.curve, memory.response) =
        (Curve::Own { shape: Shape::Steady, base: 35.0, peak: 35.0 }, Response::Fixed { serves: None });
    let outcome = design.run().unwrap();
    let cuts: Vec<_> = outcome
        .trace
        .activities()
        .filter(|event| event.direction == Direction::In)
        .map(|event| (event.at, event.to))
        .collect();
    assert_eq!(cuts, [(20 * 60, 4)]);
}
