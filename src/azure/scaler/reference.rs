//! A plain evaluator, written for being obviously right, and the properties that hold the fast one to it.

use proptest::prelude::*;

use super::*;
use crate::azure::fixtures::*;
use crate::choice::Choice;
use crate::sim::overlay::Clock;
use crate::sim::{Aggregation, Statistic};
use crate::workload::Answer;

/// `None` while waiting, and NaN when there is no data.
fn read(rule: &Rule, values: &[f64], size: i64, t: usize, lag: usize) -> Option<f64> {
    let (grain, length) = (rule.grain as usize / 60, rule.window as usize / 60);
    let end = t.checked_sub(lag).filter(|end| *end >= length)?;
    let sum = |all: &[f64]| all.iter().sum::<f64>();
    let [least, most] =
        [f64::min, f64::max].map(|pick| move |all: &[f64]| all.iter().copied().fold(f64::NAN, pick));
    let mut grains = Vec::new();
    for close in (end - length + 1..=end).filter(|close| close % grain == 0) {
        let samples: Vec<f64> =
            values[close - grain..close].iter().copied().filter(|sample| !sample.is_nan()).collect();
        grains.extend((!samples.is_empty()).then(|| match rule.statistic {
            Statistic::Average => sum(&samples) / samples.len() as f64,
            Statistic::Min => least(&samples),
            Statistic::Max => most(&samples),
            Statistic::Sum => sum(&samples),
            Statistic::Count => samples.len() as f64,
        }));
    }
    let value = match rule.aggregation {
        _ if grains.is_empty() => f64::NAN,
        Aggregation::Average => sum(&grains) / grains.len() as f64,
        Aggregation::Minimum => least(&grains),
        Aggregation::Maximum => most(&grains),
        Aggregation::Total => sum(&grains),
        Aggregation::Count => grains.len() as f64,
        Aggregation::Last => grains[grains.len() - 1],
    };
    Some(if rule.divided { value / size as f64 } else { value })
}

fn wanted(
    profile: &Profile,
    ladder: Sizes,
    size: i64,
    value: &dyn Fn(&Rule) -> Option<f64>,
    since: usize,
) -> i64 {
    let holds =
        |rule: &Rule| value(rule).is_some_and(|observed| rule.operator.holds(observed, rule.threshold));
    let cooled = |rule: &Rule| since >= rule.cooldown as usize / 60;
    let result = |rule: &Rule, sign: i64| match rule.action {
        Action::ChangeCount => size + sign * rule.value,
        Action::Percent => ((size * (100 + sign * rule.value)) as f64 / 100.0).ceil() as i64,
        Action::ExactCount => rule.value,
        Action::NextSize if ladder == Sizes::Whole => size + sign,
        Action::NextSize => (size as f64 * 2f64.powi(sign as i32)) as i64,
    };
    let (outs, ins): (Vec<&Rule>, Vec<&Rule>) =
        profile.rules.iter().partition(|rule| rule.direction == Direction::Out);
    let missing = profile.rules.iter().any(|rule| value(rule).is_some_and(f64::is_nan));
    if size < profile.minimum || size > profile.maximum {
        size.clamp(profile.minimum, profile.maximum)
    } else if missing && size < profile.default {
        profile.default
    } else if outs.iter().any(|rule| holds(rule)) {
        outs.iter()
            .filter(|rule| holds(rule) && cooled(rule))
            .map(|rule| result(rule, 1))
            .fold(size, i64::max)
            .min(profile.maximum)
    } else if !missing && !ins.is_empty() && ins.iter().all(|rule| holds(rule) && cooled(rule)) {
        let intended = ins.iter().map(|rule| result(rule, -1)).fold(profile.minimum, i64::max);
        let flaps = |to: i64| {
            outs.iter().any(|rule| {
                value(rule)
                    .is_some_and(|value| rule.operator.holds(value * size as f64 / to as f64, rule.threshold))
            })
        };
        (intended..size)
            .filter(|to| *to == intended || ladder.allows(*to))
            .find(|to| !flaps(*to))
            .unwrap_or(size)
    } else {
        size
    }
}

fn plain_sizes(setting: &Setting, load: &Workload, assumptions: &Assumptions, mut size: i64) -> Vec<i32> {
    let (mut sizes, mut values) = (Vec::new(), Vec::new());
    let mut last: Option<(usize, i64)> = None;
    for t in 0..load.minutes() {
        let serving = |last: Option<(usize, i64)>, size| {
            last.filter(|(at, _)| t >= at + assumptions.delay()).map_or(size, |(_, to)| to)
        };
        size = serving(last, size);
        let profile = &setting.profiles[schedule::resolve(
            setting,
            crate::time::Span::lasting(load.span.start + t as i64, 1),
        )[0]
        .1
        .unwrap()];
        if last.is_none_or(|(at, _)| t >= at + assumptions.delay()) {
            let value = |rule: &Rule| read(rule, &values, size, t, assumptions.lag());
            let to = wanted(
                profile,
                setting.target.sizes(),
                size,
                &value,
                last.map_or(usize::MAX, |(at, _)| t - at),
            );
            if to != size && setting.target.sizes().allows(to) {
                last = Some((t, to));
                size = serving(last, size);
            }
        }
        sizes.push(size as i32);
        values.push(
            load.tracks[0].work[t] / if load.tracks[0].answer == Answer::Fixed { 1.0 } else { size as f64 },
        );
    }
    sizes
}

prop_compose! {
    fn any_rule()(out: bool, operator in 0..4usize, threshold in 0..120, statistic in 0..5usize, aggregation in 0..6usize,
                  grain in prop::sample::select(vec![1, 1, 5]), window in 5..40i64, cooldown in 1..30i64,
                  action in 0..4usize, value in 1..60i64, divided in prop::bool::weighted(0.1)) -> Rule {
        let action = Action::ALL[action];
        Rule {
            operator: Operator::ALL[operator],
            // Away from any value that the load can produce, where the two may round differently.
            threshold: f64::from(threshold) + 0.123_45,
            statistic: Statistic::ALL[statistic],
            aggregation: Aggregation::ALL[aggregation],
            grain: grain * 60,
            window: window * 60,
            cooldown: cooldown * 60,
            value: if action == Action::Percent { value } else { value % 6 + 1 },
            action,
            divided,
            ..Setting::new(Kind::ServiceBus, "").new_rule(if out { Direction::Out } else { Direction::In })
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn the_engine_agrees_with_the_plain_evaluator_and_keeps_its_bounds(
        rules in prop::collection::vec(any_rule(), 1..5),
        mut rungs in prop::array::uniform3(0..5u32),
        night in 0..5u32,
        on_ladder: bool,
        (lag, delay) in (0..6i64, 0..5i64),
        runs in prop::collection::vec((1..50usize, prop_oneof![9 => (0..400).prop_map(f64::from), 1 => Just(f64::NAN)]), 8..14),
    ) {
        rungs.sort_unstable();
        let [minimum, default, maximum] = rungs.map(|rung| 1 << rung);
        let kind = if on_ladder { Kind::ServiceBus } else { Kind::ScaleSet };
        let mut setting = setting(kind, [minimum, maximum, default], &[]);
        rules.into_iter().for_each(|rule| setting.profiles[0].add_rule(rule));
        let setting = setting.with_window("Night", [1 << night; 3], "daily 02:00-02:30", "UTC");
        let answer = if on_ladder { Answer::Shared { idle: 0.0 } } else { Answer::Fixed };
        let load = workload(vec![track("NamespaceCpuUsage", answer, &runs)]);
        let assumptions = Assumptions { resize_delay: delay, ..Assumptions::new(lag) };

        let run = simulate(&setting, &load, &assumptions, Some(default)).unwrap();
        prop_assert_eq!(&run.trace.sizes, &plain_sizes(&setting, &load, &assumptions, default));
        prop_assert!(run.trace.sizes.iter().all(|size| setting.target.sizes().allows(i64::from(*size))));
        for (span, index) in schedule::resolve(&setting, load.span) {
            // An activity that is under way has to finish before the move to the bound can start.
            let settled = span.start + 2 * delay - load.span.start..span.end - load.span.start;
            let profile = &setting.profiles[index.unwrap()];
            prop_assert!(settled.into_iter().all(|t| (profile.minimum..=profile.maximum).contains(&run.trace.sizes[t as usize].into())));
        }
        let (asleep, awake) = crate::testing::asleep_and_awake(|| {
            simulate(&setting, &load, &assumptions, Some(default)).map(|run| (run.trace, run.reasons))
        });
        prop_assert_eq!(asleep, awake);
        let clock = Clock { start: load.span.start, zone: &crate::time::Zone::utc() };
        for (event, reason) in run.trace.events.iter().zip(&run.reasons).take(8) {
            let recalled = setting.explain(&load, &assumptions, &run.trace, event.at, &clock).outcome;
            prop_assert_eq!(recalled, setting.describe(event, *reason, &clock));
        }
    }

    #[test]
    fn a_queue_is_as_deep_and_as_busy_when_its_scaler_sleeps(
        rules in prop::collection::vec((any_rule(), any::<bool>()), 1..4),
        runs in prop::collection::vec((1..80usize, prop_oneof![9 => (0..60).prop_map(f64::from), 1 => Just(f64::NAN)]), 8..14),
    ) {
        let mut setting = setting(Kind::ScaleSet, [1, 6, 2], &[]);
        for (rule, is_on_depth) in rules {
            let metric = if is_on_depth { "depth" } else { "busy" }.to_owned();
            // Only windows of single samples are served a stretch at a time.
            setting.profiles[0].add_rule(Rule { metric, grain: 60, statistic: Statistic::Average, ..rule });
        }
        let load = workload(vec![
            track("depth", Answer::Backlog { drain: 9.0, tolerated: None }, &runs),
            track("busy", Answer::Consuming { idle: 5.0, drain: 9.0 }, &runs),
        ]);
        let (asleep, awake) = crate::testing::asleep_and_awake(|| {
            simulate(&setting, &load, &Assumptions::new(1), None).map(|run| (run.trace, run.reasons)).unwrap()
        });
        prop_assert_eq!(asleep, awake);
    }
}
