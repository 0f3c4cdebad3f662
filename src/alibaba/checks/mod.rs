//! What can be wrong with an Alibaba scaling group. One check to a file, named for the fault.

mod apply_resets_size;
mod capacity_order;
mod cron_approximate;
mod cron_drifts_with_dst;
mod cron_zone_implicit;
mod custom_metric_incomplete;
mod dead_rule;
mod disabled;
mod expired_schedule;
mod flapping;
mod grows_only_part_time;
mod invalid_name;
mod minimum_never_released;
mod missing_rule;
mod needs_agent;
mod never_scales_in;
mod never_scales_out;
mod no_failure_notification;
mod noisy_trigger;
mod not_simulated;
mod old_bound_restored;
mod out_of_range;
mod poor_tracking_metric;
mod rule_of_other_group;
mod rules_overlap;
mod schedule_skips_months;
mod schedule_undone;
mod step_bounds_look_absolute;
mod step_gap;
mod step_open_end;
mod step_overlap;
mod step_wrong_side;
mod tracking_held_back;
mod unknown_metric;

use super::{
    Alarm, Condition, Edit, Field, Group, New, Rule, RuleKind, Step, Steps, Task, TaskAction, Value,
};
use crate::finding::{Code, Context, Finding, Id, Place, Severity, TOP, codes, unresolved};
use crate::sim::Direction;
use crate::time::{self, Span, WEEK, YEAR, Zone};
use crate::words::{self, quoted};
use crate::{names, numbers};

type Check = crate::finding::Check<Group, Edit>;
type Findings = Vec<Finding<Edit>>;

/// In the order in which findings of one severity are listed.
pub const ALL: &[Check] = &[
    capacity_order::CHECK,
    out_of_range::CHECK,
    invalid_name::CHECK,
    unknown_metric::CHECK,
    missing_rule::CHECK,
    rule_of_other_group::CHECK,
    step_gap::CHECK,
    step_overlap::CHECK,
    step_open_end::CHECK,
    custom_metric_incomplete::CHECK,
    disabled::CHECK,
    expired_schedule::CHECK,
    step_bounds_look_absolute::CHECK,
    step_wrong_side::CHECK,
    dead_rule::CHECK,
    never_scales_in::CHECK,
    never_scales_out::CHECK,
    rules_overlap::CHECK,
    flapping::CHECK,
    poor_tracking_metric::CHECK,
    noisy_trigger::CHECK,
    cron_zone_implicit::CHECK,
    cron_approximate::CHECK,
    cron_drifts_with_dst::CHECK,
    grows_only_part_time::CHECK,
    schedule_skips_months::CHECK,
    schedule_undone::CHECK,
    minimum_never_released::CHECK,
    old_bound_restored::CHECK,
    tracking_held_back::CHECK,
    apply_resets_size::CHECK,
    needs_agent::CHECK,
    no_failure_notification::CHECK,
    not_simulated::CHECK,
];

pub fn run(group: &Group, context: &Context) -> Findings {
    unresolved::review(group, &group.unresolved, Edit::Accept, ALL, context)
}

/// The fix that sets one field of an item.
fn set(item: Id, value: Value) -> [Edit; 1] {
    [Edit::on(item, value)]
}

/// The fix that gives a rule's steps other bounds.
fn reshaping(rule: &Rule, steps: &Steps, change: impl FnOnce(&mut [Step])) -> [Edit; 1] {
    let mut steps = steps.steps.clone();
    change(&mut steps);
    set(rule.id, Value::Steps(steps))
}

fn step_rules(group: &Group) -> impl Iterator<Item = (&Rule, &Steps)> {
    group.rules.iter().filter_map(|rule| Some((rule, rule.steps()?)))
}

/// A step bound as the metric's own value, if an alarm gives the threshold.
fn absolute(group: &Group, rule: &Rule, offset: f64) -> String {
    group.runner(rule.id).map_or_else(
        || format!("offset {}", words::number(offset)),
        |(alarm, condition)| alarm.watched(condition).amount(condition.threshold + offset),
    )
}

/// The user's own enabled alarms that scale one way.
fn going(group: &Group, direction: Direction) -> impl Iterator<Item = &Alarm> {
    group.alarms.iter().filter(move |alarm| alarm.enabled && group.direction_of(alarm) == direction)
}

/// Each scale-out and scale-in alarm that have a single condition on the same series.
fn opposed(group: &Group) -> Vec<(&Alarm, &Condition, &Alarm, &Condition)> {
    let single = |direction| {
        going(group, direction)
            .filter_map(|alarm| if let [only] = &alarm.conditions[..] { Some((alarm, only)) } else { None })
    };
    let pairs = single(Direction::In).filter_map(|(into, low)| {
        let same =
            single(Direction::Out).filter(|(out, high)| out.watched(high).key.same(&into.watched(low).key));
        same.min_by(|a, b| a.1.threshold.total_cmp(&b.1.threshold)).map(|(out, high)| (out, high, into, low))
    });
    pairs.collect()
}

/// Whether a scheduled task can move the size that way.
fn scheduled_move(group: &Group, direction: Direction) -> bool {
    group.tasks.iter().filter(|task| task.enabled).any(|task| match &task.action {
        TaskAction::Set { minimum, maximum, desired } => {
            desired.or(if direction == Direction::Out { *minimum } else { *maximum }).is_some()
        }
        TaskAction::Run(rule) => group.resolve(rule).and_then(Rule::simple).is_some_and(|simple| {
            simple.adjustment == super::Adjustment::Total || Direction::of_change(simple.value) == direction
        }),
    })
}
