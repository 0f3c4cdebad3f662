//! The worked examples of Alibaba's documentation, and the rules around them.

use Reason::*;
use proptest::prelude::*;

use super::*;
use crate::alibaba::Adjustment::{Percent, Quantity, Total};
use crate::alibaba::fixtures::*;
use crate::alibaba::{Comparison, Condition, Effective, Join, Repeat, RuleRef, Simple, Steps, catalogue};
use crate::sim::StepRounding;
use crate::testing::{START, prompt, track, workload};
use crate::time::{self, Days, TimeOfDay, Weekly, at};
use crate::workload::Answer;

type Events = Vec<(usize, i64, Reason)>;

fn events_under(group: &Group, size: i64, assumptions: Assumptions, load: &Workload) -> Events {
    let (trace, journal) = simulate(group, load, &assumptions, Some(size)).unwrap();
    trace.events.iter().zip(journal.reasons).map(|(event, reason)| (event.at, event.to, reason)).collect()
}

fn cpu(runs: &[(usize, f64)]) -> Workload {
    workload(vec![track(catalogue::CPU, Answer::Fixed, runs)])
}

fn events(group: &Group, size: i64, runs: &[(usize, f64)]) -> Events {
    events_under(group, size, prompt(), &cpu(runs))
}

fn fired(value: f64) -> Reason {
    Fired { rule: 1, value, step: None }
}

fn steps_of(group: &mut Group) -> &mut Steps {
    let RuleKind::Steps(steps) = &mut group.rules[0].kind else { panic!() };
    steps
}

#[test]
fn example_4_the_articles_bands_give_11_13_and_15() {
    for (value, step, to) in [(65.0, 0, 11), (75.0, 1, 13), (85.0, 2, 15)] {
        assert_eq!(
            events(&article(), 10, &[(4, value)]),
            [(3, to, Fired { rule: 1, value, step: Some(step) })]
        );
        assert_eq!(
            article().rules[0].steps().unwrap().probe(&article().alarms[0].conditions[0], value, 10, false),
            to
        );
    }
}

#[test]
fn examples_1_and_2_results_are_cut_to_the_bounds() {
    assert_eq!(
        events(&simple((0, 3), Quantity, 3), 2, &[(3, 90.0)]),
        [(1, 3, fired(90.0)), (2, 3, AtBound { bound: 3 })]
    );
    for remove in [-5, -2] {
        assert_eq!(events(&simple((2, 9), Quantity, remove), 3, &[(2, 5.0)]), [(1, 2, fired(5.0))]);
    }
}

#[test]
fn example_5_a_band_includes_its_end_nearer_the_threshold() {
    let mut group = article();
    group.alarms[0].conditions[0].threshold = 80.0;
    set_steps(&mut group, &[(Some(0.0), Some(10.0), 2), (Some(10.0), None, 3)]);
    assert_eq!([80.0, 89.9, 90.0].map(|value| events(&group, 10, &[(4, value)])[0].1), [12, 12, 13]);
    group.alarms.truncate(1);
    group.alarms[0].conditions[0].comparison = Comparison::AtMost;
    steps_of(&mut group).mirror();
    assert_eq!([80.0, 70.1, 70.0].map(|value| events(&group, 10, &[(4, value)])[0].1), [8, 8, 7]);
}

#[test]
fn example_6_the_rule_runs_on_the_third_breach_in_a_row() {
    let first = |group: &Group, runs| events(group, 10, runs)[0].0;
    assert_eq!(first(&article(), &[(2, 85.0), (1, 10.0), (4, 85.0)]), 6);
    assert_eq!(first(&article(), &[(2, 85.0), (1, f64::NAN), (4, 85.0)]), 6);
    let mut group = article();
    group.alarms[0].conditions[0].period = 300;
    assert_eq!(first(&group, &[(16, 85.0)]), 15);
    group.alarms[0].conditions[0].period = 15;
    assert_eq!(first(&group, &[(2, 85.0)]), 1);
}

#[test]
fn states_follow_the_data() {
    let (_, journal) =
        simulate(&article(), &cpu(&[(5, 65.0), (2, f64::NAN), (2, 40.0)]), &prompt(), None).unwrap();
    let (none, ok, alarm) = (State::InsufficientData, State::Ok, State::Alarm);
    assert_eq!(journal.states[0], [(0, none), (1, ok), (3, alarm), (6, none), (8, ok)]);
}

#[test]
fn examples_8_and_9_target_tracking_rounds_up_and_waits_3_or_15_minutes() {
    assert_eq!(events(&tracking(50.0), 10, &[(4, 57.5)]), [(3, 12, fired(57.5))]);
    assert_eq!(events(&tracking(50.0), 6, &[(16, 37.5)]), [(15, 5, fired(37.5))]);
    assert_eq!(events(&tracking(50.0), 3, &[(20, 37.5)]), [(15, 3, NoChange)]);
}

#[test]
fn example_10_warming_instances_count_towards_the_next_scale_out() {
    let mut group = Group { cooldown: 0, ..article() };
    set_steps(&mut group, &[(Some(0.0), None, 2)]);
    let stepped = Fired { rule: 1, value: 65.0, step: Some(0) };
    assert_eq!(
        events(&group, 10, &[(9, 65.0)]),
        [(3, 12, stepped), (4, 12, WarmingUp { warming: 2 }), (8, 14, stepped)]
    );
}

#[test]
fn example_11_and_problem_27_the_rules_own_cooldown_counts_from_completion() {
    for (group_cooldown, own, next) in [(600, Some(900), 19), (300, Some(120), 6), (600, None, 14)] {
        let mut group = Group { cooldown: group_cooldown, ..simple((0, 20), Quantity, 3) };
        group.rules[0].kind = RuleKind::Simple(Simple { value: 3, cooldown: own, ..Simple::default() });
        let all = events_under(&group, 2, Assumptions::new(0), &cpu(&[(next + 1, 90.0)]));
        assert_eq!(
            all,
            [(1, 5, fired(90.0)), (2, 2, Busy), (4, 5, Cooldown { until: next }), (next, 8, fired(90.0))]
        );
    }
}

#[test]
fn an_alarm_looks_again_when_the_cooldown_ends_even_within_a_period() {
    let mut group = Group { cooldown: 420, ..simple((0, 20), Quantity, 1) };
    group.alarms[0].conditions[0].period = 300;
    assert_eq!(
        events(&group, 2, &[(13, 90.0)]),
        [(5, 3, fired(90.0)), (10, 3, Cooldown { until: 12 }), (12, 4, fired(90.0))]
    );
}

#[test]
fn percentages_round_as_documented_and_as_assumed() {
    let to = |group: &Group, size| events(group, size, &[(2, 90.0)])[0].1;
    assert_eq!(
        [(25, 10), (14, 10), (10, 3)].map(|(percent, size)| to(&simple((0, 50), Percent, percent), size)),
        [13, 11, 3]
    );
    assert_eq!(Percent.apply(10, Some(1), 3, true), 4);
    assert_eq!(to(&simple((0, 50), Total, 7), 3), 7);
    let mut group = article();
    set_steps(&mut group, &[(Some(0.0), None, 25)]);
    steps_of(&mut group).adjustment = Percent;
    let stepped = |step_rounding| {
        events_under(&group, 10, Assumptions { step_rounding, ..prompt() }, &cpu(&[(4, 90.0)]))[0].1
    };
    assert_eq!((stepped(StepRounding::Down), stepped(StepRounding::Nearest)), (12, 13));
}

#[test]
fn scale_in_needs_every_scale_in_task_and_conditions_join() {
    let mut group = simple((1, 20), Quantity, -1);
    let memory =
        Condition { metric: "MemoryUtilization".to_owned(), ..group.alarms[0].conditions[0].clone() };
    let load = workload(vec![
        track(catalogue::CPU, Answer::Fixed, &[(2, 5.0)]),
        track("MemoryUtilization", Answer::Fixed, &[(2, 70.0)]),
    ]);
    let mut joined = group.clone();
    joined.alarms[0].conditions.push(memory.clone());
    assert_eq!(events_under(&joined, 5, prompt(), &load), []);
    joined.alarms[0].join = Join::Any;
    assert_eq!(events_under(&joined, 5, prompt(), &load), [(1, 4, fired(5.0))]);

    group.add_alarm(crate::alibaba::Alarm { conditions: vec![memory], ..group.alarms[0].clone() });
    assert_eq!(events_under(&group, 5, prompt(), &load), [(1, 5, Reason::Quorum { other: 1 })]);
    assert_eq!(
        events_under(&group, 5, Assumptions { scale_in_quorum: crate::sim::Quorum::Any, ..prompt() }, &load),
        [(1, 4, fired(5.0))]
    );
}

#[test]
fn outside_its_effective_period_an_alarm_runs_nothing() {
    let mut group = simple((0, 20), Quantity, 1);
    group.alarms[0].effective = Effective::typed("TZ=+08 * * 9-17 * * ?");
    assert_eq!(events(&group, 2, &[(61, 90.0)]), [(1, 2, NotEffective), (60, 3, fired(90.0))]);
}

fn with_task(mut group: Group, minute: i64, action: TaskAction) -> Group {
    group.add_task("task", action, Weekly::starting(Days::EVERY, TimeOfDay::new(0, 0)), "UTC", 0);
    let task = group.tasks.last_mut().unwrap();
    (task.launch, task.repeat, task.retry) = (time::digits_of(at(START) + minute), Repeat::Once, 60);
    group
}

#[test]
fn a_scheduled_task_passes_through_a_cooldown_and_retries_while_busy() {
    let run = TaskAction::Run(RuleRef::Rule(1));
    let load = cpu(&[(1, 90.0), (9, 40.0)]);
    let at_minute = |minute| {
        events_under(
            &with_task(simple((0, 20), Quantity, 1), minute, run.clone()),
            2,
            Assumptions::new(0),
            &load,
        )[1]
    };
    assert_eq!([6, 3, 2].map(at_minute), [(6, 4, Scheduled), (4, 4, Scheduled), (4, 3, Expired)]);
}

#[test]
fn a_scheduled_task_sets_bounds_for_good() {
    let set = |minimum, desired| TaskAction::Set { minimum: Some(minimum), maximum: None, desired };
    let group = simple((1, 20), Quantity, -1);
    let outcome = |group: &Group, action| events(&with_task(group.clone(), 0, action), 2, &[(9, 5.0)]);
    assert_eq!(outcome(&group, set(8, None)), [(0, 8, Scheduled), (1, 8, AtBound { bound: 8 })]);
    assert_eq!(outcome(&group, set(8, Some(9)))[0].2, Rejected(Rejection::DesiredIsOff));
    assert_eq!(
        outcome(&Group { desired: Some(2), ..group.clone() }, set(8, None))[0].2,
        Rejected(Rejection::NeedsDesired)
    );
    let both = with_task(with_task(group, 0, set(8, None)), 0, set(5, None));
    assert_eq!(events(&both, 2, &[(1, 50.0)]), [(0, 2, Superseded { others: 0 }), (0, 5, Scheduled)]);
    let three = with_task(both, 0, set(6, None));
    assert_eq!(events(&three, 2, &[(1, 50.0)]), [(0, 2, Superseded { others: 1 }), (0, 6, Scheduled)]);
}

#[test]
fn tracking_a_metric_that_ignores_capacity_runs_away() {
    let last = |answer, value| {
        *simulate(
            &tracking(50.0),
            &workload(vec![track(catalogue::CPU, answer, &[(300, value)])]),
            &prompt(),
            Some(4),
        )
        .unwrap()
        .0
        .sizes
        .last()
        .unwrap()
    };
    assert_eq!((last(Answer::Shared { idle: 0.0 }, 280.0), last(Answer::Fixed, 70.0)), (6, 100));
}

/// The article's policy, written out plainly for periods of one minute.
fn plain_sizes(work: &[f64], lag: usize, delay: usize, cooldown: usize) -> Vec<i32> {
    let (mut sizes, mut values) = (Vec::new(), Vec::new());
    let mut activities: Vec<(usize, i32, i32)> = Vec::new();
    for t in 0..work.len() {
        let serving = |activities: &[(usize, i32, i32)]| {
            activities.iter().rfind(|(at, ..)| t >= at + delay).map_or(4, |(_, _, to)| *to)
        };
        let size = serving(&activities);
        let all_of_last = |count: usize, test: fn(&f64) -> bool| {
            t >= lag + count && values[t - lag - count..t - lag].iter().all(test)
        };
        let warming: i32 = activities
            .iter()
            .filter(|(at, ..)| t < at + delay + 5)
            .map(|(_, from, to)| (to - from).max(0))
            .sum();
        let to = match () {
            () if activities.last().is_some_and(|(at, ..)| t < at + delay + cooldown) => size,
            () if all_of_last(3, |value| *value >= 60.0) => {
                let step = [(80.0, 5), (70.0, 3), (60.0, 1)]
                    .iter()
                    .find(|(from, _)| values[t - lag - 1] >= *from)
                    .unwrap()
                    .1;
                (size - warming.min(size) + step).clamp(size, 20)
            }
            () if all_of_last(15, |value| *value <= 25.0) => (size - 1).max(4),
            () => size,
        };
        activities.extend((to != size).then_some((t, size, to)));
        sizes.push(serving(&activities));
        values.push(work[t] / f64::from(sizes[t]));
    }
    sizes
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn the_engine_agrees_with_the_plain_evaluator(
        runs in prop::collection::vec((1..40usize, prop_oneof![9 => (0..1400).prop_map(f64::from), 1 => Just(f64::NAN)]), 5..20),
        (lag, delay, cooldown) in (0..4usize, 0..5usize, 0..8usize),
    ) {
        let load = workload(vec![track(catalogue::CPU, Answer::Shared { idle: 0.0 }, &runs)]);
        let assumptions = Assumptions { resize_delay: delay as i64, ..Assumptions::new(lag as i64) };
        let (trace, _) = simulate(&Group { cooldown: cooldown as i64 * 60, ..article() }, &load, &assumptions, None).unwrap();
        prop_assert_eq!(trace.sizes, plain_sizes(&load.tracks[0].work, lag, delay, cooldown));
    }

    #[test]
    fn sleeping_changes_nothing(
        runs in prop::collection::vec((1..60usize, prop_oneof![9 => (0..28).prop_map(|level| f64::from(level * 50)), 1 => Just(f64::NAN)]), 5..20),
        (kind, lag, delay, cooldown) in (0..4usize, 0..4i64, 0..5i64, 0..8i64),
        periods in prop::array::uniform3(prop::sample::select(vec![15, 60, 60, 120, 300])),
        (count, part_time, second_condition) in (1..6i64, any::<bool>(), any::<bool>()),
        (minute, minimum) in (0..300i64, 0..9i64),
    ) {
        let kinds = [article(), tracking(50.0), simple((1, 6), Quantity, 2), simple((2, 20), Percent, -30)];
        let task = TaskAction::Set { minimum: Some(minimum), maximum: Some(9), desired: None };
        let mut group = with_task(Group { cooldown: cooldown * 60, ..kinds[kind].clone() }, minute, task);
        for (alarm, period) in group.alarms.iter_mut().zip(periods) {
            (alarm.count, alarm.conditions[0].period) = (count, period);
            if part_time {
                alarm.effective = Effective::typed("TZ=+00 * * 1,3 * * ?");
            }
            if second_condition {
                alarm.conditions.push(Condition { period: periods[2], threshold: 40.0, ..alarm.conditions[0].clone() });
            }
        }
        let load = workload(vec![track(catalogue::CPU, Answer::Shared { idle: 0.0 }, &runs)]);
        let assumptions = Assumptions { resize_delay: delay, ..Assumptions::new(lag) };
        let (asleep, awake) = crate::testing::asleep_and_awake(|| simulate(&group, &load, &assumptions, Some(5)).unwrap());
        prop_assert_eq!(asleep, awake);
    }
}
