//! The conformance cases of Azure's documentation. Each asserts the reason as well as the size.

use Reason::*;

use super::*;
use crate::azure::fixtures::*;
use crate::sim::overlay::Clock;
use crate::sim::{Aggregation, CooldownOwner, Rounding};
use crate::time::Zone;
use crate::workload::Answer;

/// What happens once the first window is full, at `size` and with each metric steady.
fn first_decision(setting: &Setting, size: i64, metrics: &[(&str, f64)]) -> (i64, Reason) {
    let tracks = metrics
        .iter()
        .map(|(name, value)| track(metric_name(setting.target.kind, name), Answer::Fixed, &[(11, *value)]));
    let run = simulate(setting, &workload(tracks.collect()), &prompt(), Some(size)).unwrap();
    run.trace.events.first().map_or((size, Steady), |event| (event.to, run.reasons[0]))
}

fn wide(rules: &[&str]) -> Setting {
    plan([1, 100, 1], rules)
}

/// The minute and new size of each activity on a CPU curve.
fn activities(
    setting: &Setting,
    size: i64,
    assumptions: Assumptions,
    answer: Answer,
    cpu: &[(usize, f64)],
) -> Vec<(usize, i64)> {
    let load = workload(vec![track(metric_name(setting.target.kind, "cpu"), answer, cpu)]);
    simulate(setting, &load, &assumptions, Some(size))
        .unwrap()
        .trace
        .activities()
        .map(|event| (event.at, event.to))
        .collect()
}

#[test]
fn r1_to_r4_the_largest_result_wins_both_ways() {
    for (rules, cpu, size, expected) in [
        (["cpu > 70 +3", "cpu > 70 +5"], 80.0, 10, 15),
        (["cpu > 70 +3", "cpu > 70 +15%"], 80.0, 10, 13),
        (["cpu > 70 +3", "cpu > 70 +15%"], 80.0, 40, 46),
        (["cpu > 70 +10%", "cpu > 70 +3"], 80.0, 10, 13),
        (["cpu < 30 -50%", "cpu < 30 -3"], 10.0, 10, 7),
    ] {
        assert_eq!(
            first_decision(&wide(&rules), size, &[("cpu", cpu)]),
            (expected, Fired { value: cpu }),
            "{rules:?}"
        );
    }
}

#[test]
fn r5_to_r7_any_rule_scales_out_and_all_scale_in() {
    let setting = wide(&["cpu > 75 +1", "mem > 75 +1", "cpu < 30 -1", "mem < 50 -1"]);
    let at = |size, cpu, memory| first_decision(&setting, size, &[("cpu", cpu), ("mem", memory)]);
    assert_eq!(at(3, 76.0, 50.0), (4, Fired { value: 76.0 }));
    assert_eq!(at(3, 50.0, 76.0), (4, Fired { value: 76.0 }));
    assert_eq!(at(3, 25.0, 51.0), (3, OtherRule { blocker: 4, reading: Reading::Value(51.0) }));
    assert_eq!(at(3, 29.0, 49.0), (2, Fired { value: 29.0 }));
    assert_eq!(at(2, 29.0, 49.0), (2, Flapping { intended: 1, blocker: 2, projected: 98.0 }));
}

#[test]
fn q1_to_q4_totals_are_divided_per_instance() {
    let queue = |rules: &[&str], size, total| first_decision(&wide(rules), size, &[("queue", total)]);
    let pair = ["queue >= 50 +1 each", "queue <= 10 -1 each"];
    assert_eq!(queue(&pair, 2, 50.0), (2, Steady));
    assert_eq!(queue(&pair, 2, 100.0), (3, Fired { value: 50.0 }));
    assert_eq!(queue(&pair, 3, 150.0), (4, Fired { value: 50.0 }));
    assert_eq!(queue(&pair, 3, 30.0), (2, Fired { value: 10.0 }));
    assert_eq!(queue(&["queue >= 100 +1 each"], 2, 199.0), (2, Steady));
    assert_eq!(queue(&["queue >= 100 +1 each"], 2, 200.0), (3, Fired { value: 100.0 }));
    assert_eq!(queue(&["queue > 10 +1 each"], 5, 300.0), (6, Fired { value: 60.0 }));
    assert_eq!(queue(&["queue > 10 +1 each"], 2, 6.0), (2, Steady));
}

#[test]
fn a1_the_window_is_reduced_by_its_aggregation() {
    for (aggregation, value) in [
        (Aggregation::Average, 28.0),
        (Aggregation::Maximum, 90.0),
        (Aggregation::Minimum, 20.0),
        (Aggregation::Total, 280.0),
        (Aggregation::Count, 10.0),
        (Aggregation::Last, 30.0),
    ] {
        let mut setting = wide(&["cpu > 1 +1"]);
        setting.profiles[0].rules[0].aggregation = aggregation;
        let load = workload(vec![track("CpuPercentage", Answer::Fixed, &[(8, 20.0), (1, 90.0), (2, 30.0)])]);
        assert_eq!(simulate(&setting, &load, &prompt(), None).unwrap().reasons, [Fired { value }]);
    }
}

#[test]
fn b1_b2_p1_p2_bounds_apply_at_once() {
    let at = |sizes, size| first_decision(&plan(sizes, &["cpu > 75 +1"]), size, &[("cpu", 90.0)]);
    assert_eq!(at([3, 6, 4], 1), (3, ToBound));
    assert_eq!(at([3, 6, 4], 8), (6, ToBound));
    assert_eq!(at([2, 2, 2], 2), (2, AtBound));
    assert_eq!(at([3, 10, 5], 2), (3, ToBound));
    assert_eq!(at([3, 10, 5], 12), (10, ToBound));
}

#[test]
fn m1_missing_data_raises_to_the_default_and_never_lowers() {
    let setting = plan([1, 8, 3], &["cpu > 75 +1", "cpu < 25 -1"]);
    assert_eq!(first_decision(&setting, 1, &[("cpu", f64::NAN)]), (3, ToDefault));
    assert_eq!(first_decision(&setting, 6, &[("cpu", f64::NAN)]), (6, MetricMissing));
}

#[test]
fn c1_c2_each_rule_waits_its_own_cooldown() {
    let setting = wide(&["cpu > 75 +1 w1 c60", "cpu < 25 -1 w1 c40"]);
    let run = |cpu: &[(usize, f64)]| {
        let run = simulate(
            &setting,
            &workload(vec![track("CpuPercentage", Answer::Fixed, cpu)]),
            &prompt(),
            Some(5),
        )
        .unwrap();
        run.trace
            .events
            .iter()
            .zip(run.reasons)
            .map(|(event, reason)| (event.at - 1, event.to, reason))
            .collect::<Vec<_>>()
    };
    let (high, low) = (Fired { value: 90.0 }, Fired { value: 10.0 });
    assert_eq!(
        run(&[(1, 90.0), (29, 50.0), (12, 10.0)]),
        [(0, 6, high), (30, 6, Cooldown { until: 41 }), (40, 5, low)]
    );
    assert_eq!(run(&[(62, 90.0)]), [(0, 6, high), (1, 6, Cooldown { until: 61 }), (60, 7, high)]);
    assert_eq!(
        run(&[(1, 10.0), (19, 50.0), (42, 90.0)]),
        [(0, 4, low), (20, 4, Cooldown { until: 61 }), (60, 5, high)]
    );
}

#[test]
fn c3_and_problem_15_the_window_does_not_restart_after_a_cooldown() {
    let fixed = |rule| activities(&wide(&[rule]), 1, prompt(), Answer::Fixed, &[(26, 90.0)]);
    assert_eq!(fixed("cpu > 75 +1 w10 c5"), [(10, 2), (15, 3), (20, 4), (25, 5)]);
    assert_eq!(fixed("cpu > 75 +1 w15 c5"), [(15, 2), (20, 3), (25, 4)]);
}

#[test]
fn problem_16_old_samples_cause_overshoot() {
    let load = workload(vec![track("CpuPercentage", Answer::Shared { idle: 0.0 }, &[(60, 180.0)])]);
    let run = simulate(&wide(&["cpu > 70 +1 w20 c5"]), &load, &prompt(), Some(2)).unwrap();
    let fired: Vec<_> = run.reasons.iter().filter(|reason| matches!(reason, Fired { .. })).collect();
    assert_eq!(fired, [&Fired { value: 90.0 }, &Fired { value: 82.5 }, &Fired { value: 71.25 }]);
    assert_eq!(run.trace.sizes[59], 5);
}

#[test]
fn problem_17_the_cooldown_owner_is_an_assumption() {
    let setting = wide(&["cpu > 75 +1 w1 c5", "cpu < 25 -1 w1 c45"]);
    let scale_out = |cooldown_owner| {
        activities(
            &setting,
            5,
            Assumptions { cooldown_owner, ..prompt() },
            Answer::Fixed,
            &[(1, 10.0), (9, 50.0), (40, 90.0)],
        )[1]
        .0 - 1
    };
    assert_eq!((scale_out(CooldownOwner::Candidate), scale_out(CooldownOwner::LastFired)), (10, 45));
}

#[test]
fn f1_to_f5_a_scale_in_that_would_flap_is_skipped() {
    let flaps = |intended, projected| (intended + 1, Flapping { intended, blocker: 1, projected });
    let cpu = |rules: [&str; 2], size, value| first_decision(&wide(&rules), size, &[("cpu", value)]);
    let threads = |rules: [&str; 2], size, total| first_decision(&wide(&rules), size, &[("threads", total)]);
    let f1 = ["cpu > 50 +1", "cpu < 30 -1"];
    assert_eq!(cpu(f1, 1, 56.0), (2, Fired { value: 56.0 }));
    assert_eq!(cpu(f1, 2, 28.0), flaps(1, 56.0));
    let f2 = ["threads >= 600 +1 each", "threads < 600 -1 each"];
    assert_eq!(threads(f2, 2, 1250.0), (3, Fired { value: 625.0 }));
    assert_eq!(threads(f2, 3, 1250.0), flaps(2, 625.0));
    assert_eq!(threads(f2, 3, 3.0 * 575.0), flaps(2, 862.5));
    let f3 = ["threads >= 600 +1 each", "threads < 400 -1 each"];
    assert_eq!(threads(f3, 2, 1250.0), (3, Fired { value: 625.0 }));
    assert_eq!(threads(f3, 3, 1250.0), (3, Steady));
    assert_eq!(threads(f3, 3, 1180.0), (2, Fired { value: 1180.0 / 3.0 }));
    assert_eq!(threads(f3, 2, 1180.0), (2, Steady));
    let f5 = ["cpu >= 80 +1", "cpu <= 60 -1"];
    assert_eq!(cpu(f5, 2, 80.0), (3, Fired { value: 80.0 }));
    assert_eq!(cpu(f5, 3, 60.0), flaps(2, 90.0));
    assert_eq!(cpu(f5, 3, 50.0), (2, Fired { value: 50.0 }));
}

#[test]
fn f6_to_f8_a_scale_in_goes_as_far_as_is_safe() {
    let setting = wide(&["requests >= 200 +20 each", "cpu > 70 +20", "requests <= 50 -10 each"]);
    let at = |requests| first_decision(&setting, 30, &[("requests", requests), ("cpu", 65.0)]);
    assert_eq!(at(3000.0), (30, Steady));
    // The documentation says 27, but by its own rule 65 × 30 / 27 is 72.2, which is above 70.
    assert_eq!(at(1500.0), (28, FiredInPart { value: 50.0, intended: 20, blocker: 2, projected: 97.5 }));
    let setting = wide(&["requests >= 3 +1 each", "requests < 3 -5 each"]);
    let partly = FiredInPart { value: 1.5, intended: 1, blocker: 1, projected: 9.0 };
    assert_eq!(first_decision(&setting, 6, &[("requests", 9.0)]), (4, partly));
}

#[test]
fn f9_scale_out_beats_scale_in_even_while_it_cools_down() {
    let setting = wide(&["cpu > 90 +1", "mem > 90 +1 c30", "cpu < 45 -1 c1"]);
    let load = workload(vec![
        track("CpuPercentage", Answer::Fixed, &[(30, 20.0)]),
        track("MemoryPercentage", Answer::Fixed, &[(30, 95.0)]),
    ]);
    let run = simulate(&setting, &load, &prompt(), Some(5)).unwrap();
    assert_eq!((run.trace.sizes[29], run.reasons), (6, vec![Fired { value: 95.0 }, Cooldown { until: 40 }]));
}

#[test]
fn s1_service_bus_walks_the_ladder_one_size_at_a_time() {
    let mut setting = setting(Kind::ServiceBus, [1, 16, 1], &["cpu > 75 +next", "cpu < 25 -next"]);
    let sizes = |setting: &Setting, first| {
        let walked = activities(setting, first, prompt(), Answer::Fixed, &[(60, 90.0), (60, 10.0)]);
        walked.into_iter().map(|(_, size)| size).collect::<Vec<_>>()
    };
    assert_eq!(sizes(&setting, 1), [2, 4, 8, 16, 8, 4, 2, 1]);
    assert_eq!(first_decision(&setting, 4, &[("cpu", 90.0)]), (8, Fired { value: 90.0 }));
    setting.set_partitions(4);
    assert_eq!(sizes(&setting, 4), [8, 16, 32, 64, 32, 16, 8, 4]);
}

#[test]
fn p8_a_schedule_jumps_the_whole_ladder_in_one_action() {
    let setting = setting(Kind::ServiceBus, [1, 1, 1], &[])
        .with_window("Day", [16; 3], "Mon-Fri 06:00", "UTC")
        .with_window("Night", [1; 3], "Mon-Fri 21:00", "UTC");
    let run =
        simulate(&setting, &workload(vec![track("x", Answer::Fixed, &[(7 * 1440, 0.0)])]), &prompt(), None)
            .unwrap();
    let expected: Vec<_> =
        (0..5).flat_map(|day| [(day * 1440 + 360, 1, 16), (day * 1440 + 1260, 16, 1)]).collect();
    assert_eq!(
        run.trace.events.iter().map(|event| (event.at, event.from, event.to)).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(run.reasons, [ToBound; 10]);
}

#[test]
fn a_size_off_the_ladder_is_refused() {
    let setting = setting(Kind::ServiceBus, [1, 8, 1], &["cpu > 70 +1"]);
    assert_eq!(first_decision(&setting, 2, &[("cpu", 90.0)]), (2, OffLadder { asked: 3 }));
}

#[test]
fn exact_counts_and_percentages_round_as_assumed() {
    assert_eq!(first_decision(&wide(&["cpu > 70 +=6"]), 2, &[("cpu", 90.0)]), (6, Fired { value: 90.0 }));
    assert_eq!(first_decision(&wide(&["cpu > 70 +=6"]), 8, &[("cpu", 90.0)]), (8, NoChange));
    for (percent_rounding, to) in [(Rounding::Up, 13), (Rounding::Nearest, 12), (Rounding::Down, 12)] {
        let assumptions = Assumptions { percent_rounding, ..prompt() };
        assert_eq!(
            activities(&wide(&["cpu > 70 +24%"]), 10, assumptions, Answer::Fixed, &[(11, 90.0)]),
            [(10, to)]
        );
    }
}

#[test]
fn lag_and_delay_shift_the_decision_and_its_effect() {
    let load = workload(vec![track("CpuPercentage", Answer::Fixed, &[(20, 90.0)])]);
    let run = simulate(&wide(&["cpu > 70 +1 c1"]), &load, &Assumptions::new(5), Some(1)).unwrap();
    assert_eq!(run.trace.activities().map(|event| event.at).collect::<Vec<_>>(), [15, 18]);
    assert_eq!(run.trace.sizes[17..], [1, 2, 2]);
}

#[test]
fn running_sums_do_not_drift() {
    let cpu: Vec<(usize, f64)> =
        (0..5000).map(|minute| (1, 10.0 + f64::from(minute % 613) * 0.1)).chain([(100, 75.0)]).collect();
    assert_eq!(activities(&wide(&["cpu > 75 +1"]), 1, prompt(), Answer::Fixed, &cpu), []);
    assert_eq!(activities(&wide(&["cpu >= 75 +1 c600"]), 1, prompt(), Answer::Fixed, &cpu), [(5010, 2)]);
}

#[test]
fn a_minute_is_explained_with_its_numbers() {
    let setting = wide(&["cpu > 65 +1", "cpu < 50 -1"]);
    let load = workload(vec![track("CpuPercentage", Answer::Fixed, &[(30, 40.0)])]);
    let run = simulate(&setting, &load, &prompt(), Some(2)).unwrap();
    let why = setting.explain(
        &load,
        &prompt(),
        &run.trace,
        20,
        &Clock { start: load.span.start, zone: &Zone::utc() },
    );
    assert_eq!(why.lines[0].text, "Average CPU over 10 min was 40%, not above 65%.");
    assert_eq!(why.lines[1].window.as_ref().unwrap().1, 10..20);
    assert_eq!(
        why.outcome,
        "CPU was below 50%, but the scale-in would flap: at 1, CPU would be 80% and scale out again."
    );
}
