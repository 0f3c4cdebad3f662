use super::*;
use crate::alibaba::cron::Cron;
use crate::alibaba::{Adjustment, PERIODS, Repeat, Tracking, catalogue};
use crate::finding::codes::Limit;
use crate::finding::{Field as _, Ids};
use crate::time::DAY;

pub const CHECK: Check = Check { code: &codes::OUT_OF_RANGE, yields_to: &["expired-schedule"], run };

const PERIOD_COUNT: Limit = Limit::number("number of periods", 1..=i32::MAX as i64);
const A_DAY: std::ops::RangeInclusive<i64> = 0..=86_400;

fn run(group: &Group, context: &Context, found: &mut Findings) {
    let quota = |size: i64| {
        move |finding: Finding<Edit>| if size > 0 { finding.graded(Severity::Warning) } else { finding }
    };
    let clamp_all = |_| group.resizing(group.minimum.clamp(0, 2000), group.maximum.clamp(0, 2000));
    found.extend([(Field::Minimum, group.minimum), (Field::Maximum, group.maximum)].into_iter().find_map(
        |(field, size)| {
            Limit::number(field.key(), 0..=2000).check(Place::top(field), size, clamp_all).map(quota(size))
        },
    ));
    found.extend(within(Limit::seconds("default cooldown", A_DAY), TOP, group.cooldown, Value::Cooldown));
    for (count, most, what) in [
        (group.rules.len(), 50, "scaling rules"),
        (group.tasks.len(), 20, "scheduled tasks"),
        (group.notifications.len(), 6, "notifications"),
    ] {
        let finding = CHECK.code.at(
            Place::top(Field::Name),
            format!("The group has {count} {what}."),
            format!("The usual quota is {most}."),
        );
        found.extend((count > most).then(|| finding.graded(Severity::Warning)));
    }
    group.rules.iter().for_each(|rule| of_rule(group, rule, found));
    group.alarms.iter().for_each(|alarm| of_alarm(group, alarm, found));
    group.tasks.iter().for_each(|task| of_task(group, task, context, found));
    for notification in group.notifications.iter().filter(|notification| notification.events.is_empty()) {
        found.push(CHECK.code.at(
            Place::item(notification.id, Field::Events),
            "A notification names no event.",
            "It needs at least one.",
        ));
    }
}

fn adjustment_limit(adjustment: Adjustment) -> Limit {
    match adjustment {
        Adjustment::Quantity => Limit::number("change", -1000..=1000),
        Adjustment::Percent => Limit::number("percentage", -100..=10_000),
        Adjustment::Total => Limit::number("total", 0..=2000),
    }
}

/// A finding if the `present` value of a field is outside its limit.
fn within(limit: Limit, ids: Ids, present: i64, value: fn(i64) -> Value) -> Option<Finding<Edit>> {
    limit.check(Place::new(ids, value(present).fields()[0]), present, |nearest| {
        [Edit::Set(ids, value(nearest))]
    })
}

fn of_rule(group: &Group, rule: &Rule, found: &mut Findings) {
    let ids = (rule.id, 0);
    let (adjustment, least) = match &rule.kind {
        RuleKind::Kept(_) => return,
        RuleKind::Tracking(tracking) => return of_tracking(group, rule, tracking, found),
        RuleKind::Simple(simple) => {
            found.extend(within(adjustment_limit(simple.adjustment), ids, simple.value, Value::Change));
            let own_cooldown = |seconds| Value::OwnCooldown(Some(seconds));
            found.extend(within(
                Limit::seconds("cooldown", A_DAY),
                ids,
                simple.cooldown.unwrap_or(0),
                own_cooldown,
            ));
            (simple.adjustment, simple.least)
        }
        RuleKind::Steps(steps) => {
            of_steps(rule, steps, found);
            (steps.adjustment, steps.least)
        }
    };
    if least.is_some_and(|least| least < 1 || adjustment != Adjustment::Percent) {
        let finding = CHECK.code.at(
            Place::new(ids, Field::Least),
            format!("{} has a minimum step that it cannot use.", quoted(&rule.name)),
            "Only a percentage takes one, and it must be 1 or more.",
        );
        found.push(finding.fix("Remove it", set(rule.id, Value::Least(None))));
    }
}

fn of_steps(rule: &Rule, steps: &Steps, found: &mut Findings) {
    let name = quoted(&rule.name);
    found.extend(within(Limit::seconds("warm-up", A_DAY), (rule.id, 0), steps.warm_up, Value::WarmUp));
    if steps.steps.is_empty() {
        found.push(CHECK.code.at(Place::item(rule.id, Field::Steps), format!("{name} has no steps."), ""));
    }
    for (part, step) in (1..).zip(&steps.steps) {
        found.extend(within(adjustment_limit(steps.adjustment), (rule.id, part), step.value, Value::Change));
        if step.low() >= step.high() || (step.lower.is_none() && step.upper.is_none()) {
            found.push(CHECK.code.at(
                Place::new((rule.id, part), Field::Upper),
                format!("Step {part} of {name} has no proper bounds."),
                "It needs at least one, and its lower must be below its upper.",
            ));
        }
    }
}

fn of_tracking(group: &Group, rule: &Rule, tracking: &Tracking, found: &mut Findings) {
    let id = rule.id;
    found.extend(within(Limit::seconds("warm-up", A_DAY), (id, 0), tracking.warm_up, Value::WarmUp));
    found.extend(within(PERIOD_COUNT, (id, 0), tracking.out_count, Value::OutCount));
    found.extend(within(PERIOD_COUNT, (id, 0), tracking.in_count, Value::InCount));
    found.extend(period(Place::item(id, Field::Period), tracking.period, &tracking.metric));
    if tracking.target <= 0.0 || numbers::tidy(tracking.target * 1000.0).fract() != 0.0 {
        found.push(CHECK.code.at(
            Place::item(id, Field::Target),
            format!("The target is {}.", tracking.target),
            "It must be above 0, with at most 3 decimals.",
        ));
    }
    if group
        .rules
        .iter()
        .any(|other| other.id < id && other.tracking().is_some_and(|rival| rival.metric == tracking.metric))
    {
        found.push(CHECK.code.at(
            Place::item(id, Field::Metric),
            format!("Two rules track {}.", quoted(&tracking.metric)),
            "A group takes one for each metric.",
        ));
    }
}

fn period(place: Place, period: i64, metric: &str) -> Option<Finding<Edit>> {
    let headline = format!("The period is {}.", words::duration(period));
    if !PERIODS.contains(&period) {
        return Some(CHECK.code.at(
            place,
            headline,
            format!("It must be {}.", words::either(PERIODS.map(words::duration))),
        ));
    }
    let without_agent = period == 15 && catalogue::find(metric).is_some() && !catalogue::needs_agent(metric);
    without_agent.then(|| {
        CHECK
            .code
            .at(place, headline, "Only metrics from the CloudMonitor agent are reported that often.")
            .graded(Severity::Warning)
    })
}

fn description(id: Id, text: &str, most: usize) -> Option<Finding<Edit>> {
    let length = text.chars().count();
    let finding = || {
        CHECK.code.at(
            Place::item(id, Field::Description),
            format!("The description has {}.", words::count(length, "character")),
            format!("It takes 2 to {most}."),
        )
    };
    (length == 1 || length > most).then(finding)
}

fn of_alarm(group: &Group, alarm: &Alarm, found: &mut Findings) {
    let (id, name) = (alarm.id, quoted(&alarm.name));
    let place = |field| Place::item(id, field);
    found.extend(within(PERIOD_COUNT, (id, 0), alarm.count, Value::Count));
    found.extend(description(id, &alarm.description, 255));
    found.extend(alarm.conditions.iter().enumerate().filter_map(|(index, condition)| {
        period(alarm.condition_place(index, Field::Period), condition.period, &condition.metric)
    }));
    found.extend(
        alarm
            .conditions
            .is_empty()
            .then(|| CHECK.code.at(place(Field::Conditions), format!("{name} has no condition."), "")),
    );
    found.extend((alarm.rules.len() > 5).then(|| {
        CHECK.code.at(
            place(Field::Rules),
            format!("{name} runs {} rules.", alarm.rules.len()),
            "A task runs at most 5.",
        )
    }));
    if let Some(rule) = group.rules_of(alarm).find(|rule| rule.simple().is_none() && rule.steps().is_none()) {
        found.push(CHECK.code.at(
            place(Field::Rules),
            format!("{name} cannot run {}.", quoted(&rule.name)),
            "A task runs simple and step rules only.",
        ));
    }
    if let Err(error) = alarm.effective.parse() {
        found.push(CHECK.code.at(
            place(Field::Effective),
            format!("The effective period of {name} is not valid."),
            error.to_string(),
        ));
    }
}

fn of_task(group: &Group, task: &Task, context: &Context, found: &mut Findings) {
    let (id, name) = (task.id, quoted(&task.name));
    let at = |field, what: &str, detail: &str| {
        CHECK.code.at(Place::item(id, field), format!("{name} {what}."), detail)
    };
    let retry = within(Limit::seconds("retry window", 0..=1800), (id, 0), task.retry, Value::Retry);
    // Older documents allow six hours.
    found.extend(retry.map(|finding| {
        if (0..=21_600).contains(&task.retry) { finding.graded(Severity::Warning) } else { finding }
    }));
    found.extend(description(id, &task.description, 200));
    found.extend((task.launch_minute() > context.now + 90 * DAY).then(|| {
        at(
            Field::Launch,
            "first runs more than 90 days from now",
            "It cannot be created until 90 days before.",
        )
    }));
    if let Some(until) = task.until.map(time::minute_of).filter(|_| task.repeat != Repeat::Once) {
        found.extend(
            (until <= task.launch_minute())
                .then(|| at(Field::Until, "stops repeating before its first run", "")),
        );
        found.extend((until > context.now + YEAR).then(|| {
            at(
                Field::Until,
                "repeats for more than 365 days from now",
                "A task must be renewed within a year.",
            )
        }));
    }
    found.extend(match &task.repeat {
        Repeat::Daily { every } if !(1..=31).contains(every) => {
            Some(at(Field::Repeat, &format!("repeats every {every} days"), "It must be from 1 to 31."))
        }
        Repeat::Weekly(days) if days.is_empty() => {
            Some(at(Field::Repeat, "repeats on no day", "Pick at least one."))
        }
        Repeat::Monthly { first, last } if !(1 <= *first && first <= last && *last <= 31) => Some(at(
            Field::Repeat,
            &format!("repeats on days {first} to {last}"),
            "They must be in order, from 1 to 31.",
        )),
        Repeat::Cron(text) => match Cron::task(text) {
            Err(error) => {
                Some(at(Field::Repeat, "has a cron expression that is not valid", &error.to_string()))
            }
            Ok(cron) => (cron != cron.hourly_at_most()).then(|| {
                at(
                    Field::Repeat,
                    "asks to run more than once an hour",
                    "A task runs at most hourly. The preview keeps the first minute of each hour.",
                )
                .graded(Severity::Warning)
            }),
        },
        _ => None,
    });
    found.extend(match task.action {
        TaskAction::Run(ref rule) => group.resolve(rule).filter(|rule| rule.simple().is_none()).map(|_| {
            at(Field::Action, "runs a rule that is not simple", "A scheduled task runs simple rules only.")
        }),
        TaskAction::Set { minimum: None, maximum: None, desired: None } => {
            Some(at(Field::Minimum, "sets nothing", "Give a minimum, a maximum or a desired size."))
        }
        TaskAction::Set { minimum, maximum, desired }
            if [minimum, maximum, desired].iter().flatten().any(|size| !(0..=2000).contains(size)) =>
        {
            Some(at(Field::Minimum, "sets a size outside 0 to 2000", ""))
        }
        TaskAction::Set { desired: Some(_), .. } if group.desired.is_none() => Some(at(
            Field::Desired,
            "sets a desired size, and the group has none",
            "Give the group one first.",
        )),
        TaskAction::Set { desired: None, .. } if group.desired.is_some() => Some(
            at(Field::Desired, "sets no desired size, and the group has one", "Its activity is rejected.")
                .graded(Severity::Warning),
        ),
        TaskAction::Set { .. } => None,
    });
}
