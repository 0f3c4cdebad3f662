//! What can be wrong with an Alibaba scaling group. One check to a file, named for the fault.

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
mod missing_rule;
mod needs_agent;
mod never_scales_in;
mod never_scales_out;
mod no_failure_notification;
mod noisy_trigger;
mod not_simulated;
mod out_of_range;
mod poor_tracking_metric;
mod rules_overlap;
mod schedule_undone;
mod step_bounds_look_absolute;
mod step_gap;
mod step_open_end;
mod step_overlap;
mod step_wrong_side;
mod unknown_metric;

use super::{Alarm, Condition, Group, Rule, RuleKind, Steps, Task, TaskAction};
use crate::codes;
use crate::finding::{Check, Code, Context, Finding, Id, Place, Severity};
use crate::sim::Direction;
use crate::time::{self, Span, WEEK, YEAR, Zone};
use crate::words::{self, quoted};

type Findings = Vec<Finding<Group>>;

/// In the order in which findings of one severity are listed.
pub const ALL: &[Check<Group>] = &[
    capacity_order::CHECK,
    out_of_range::CHECK,
    invalid_name::CHECK,
    unknown_metric::CHECK,
    missing_rule::CHECK,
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
    schedule_undone::CHECK,
    needs_agent::CHECK,
    no_failure_notification::CHECK,
    not_simulated::CHECK,
];

pub fn run(group: &Group, context: &Context) -> Findings {
    crate::unresolved::review(group, &group.unresolved, |it| &mut it.unresolved, ALL, context)
}

fn on_alarm<F: Fn(&mut Alarm) + Send + Sync>(
    id: Id,
    change: F,
) -> impl Fn(&mut Group) + Send + Sync + use<F> {
    move |group| group.edit_alarm(id, &change)
}

fn on_task<F: Fn(&mut Task) + Send + Sync>(id: Id, change: F) -> impl Fn(&mut Group) + Send + Sync + use<F> {
    move |group| group.edit_task(id, &change)
}

fn on_steps<F: Fn(&mut Steps) + Send + Sync>(
    id: Id,
    change: F,
) -> impl Fn(&mut Group) + Send + Sync + use<F> {
    move |group| {
        group.edit_rule(id, |rule| {
            if let RuleKind::Steps(steps) = &mut rule.kind {
                change(steps)
            }
        })
    }
}

fn step_rules(group: &Group) -> impl Iterator<Item = (&Rule, &Steps)> {
    group.rules.iter().filter_map(|rule| Some((rule, rule.steps()?)))
}

/// The first alarm that runs a rule, and the condition that its steps are offsets from.
fn runner<'a>(group: &'a Group, rule: &Rule) -> Option<(&'a Alarm, &'a Condition)> {
    let alarm = group.alarms.iter().find(|alarm| group.rules_of(alarm).any(|other| other.id == rule.id))?;
    Some((alarm, alarm.conditions.first()?))
}

/// A step bound as the metric's own value, if an alarm gives the threshold.
fn absolute(group: &Group, rule: &Rule, offset: f64) -> String {
    runner(group, rule).map_or_else(
        || format!("offset {}", words::number(offset)),
        |(alarm, it)| alarm.watched(it).amount(it.threshold + offset),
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
        TaskAction::Run(rule) => group.resolve(rule).and_then(Rule::simple).is_some_and(|it| {
            it.adjustment == super::Adjustment::Total || Direction::of_change(it.value) == direction
        }),
    })
}
