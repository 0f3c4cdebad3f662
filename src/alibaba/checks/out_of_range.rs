use super::*;
use crate::alibaba::cron::Cron;
use crate::alibaba::{Adjustment, PERIODS, Repeat, Tracking, catalogue};
use crate::codes::Limit;
use crate::time::DAY;

pub const CHECK: Check<Group> = Check { code: &codes::OUT_OF_RANGE, yields_to: &["expired-schedule"], run };

const A_DAY: std::ops::RangeInclusive<i64> = 0..=86_400;

fn run(group: &Group, context: &Context, found: &mut Findings) {
    let quota =
        |size: i64| move |it: Finding<Group>| if size > 0 { it.graded(Severity::Warning) } else { it };
    let clamp_all = |it: &mut Group, _| {
        [&mut it.minimum, &mut it.maximum]
            .into_iter()
            .chain(&mut it.desired)
            .for_each(|size| *size = (*size).clamp(0, 2000))
    };
    let sizes = [("minimum", group.minimum), ("maximum", group.maximum)].into_iter();
    found.extend(
        sizes
            .filter_map(|(field, size)| {
                Limit::number(field, 0..=2000).check(Place::top(field), size, clamp_all).map(quota(size))
            })
            .take(1),
    );
    found.extend(Limit::seconds("default cooldown", A_DAY).check(
        Place::top("cooldown"),
        group.cooldown,
        |it: &mut Group, value| it.cooldown = value,
    ));
    for (count, most, what) in [
        (group.rules.len(), 50, "scaling rules"),
        (group.tasks.len(), 20, "scheduled tasks"),
        (group.notifications.len(), 6, "notifications"),
    ] {
        let finding = CHECK.code.at(
            Place::top("name"),
            format!("The group has {count} {what}."),
            format!("The usual quota is {most}."),
        );
        found.extend((count > most).then(|| finding.graded(Severity::Warning)));
    }
    group.rules.iter().for_each(|rule| of_rule(group, rule, found));
    group.alarms.iter().for_each(|alarm| of_alarm(group, alarm, found));
    group.tasks.iter().for_each(|task| of_task(group, task, context, found));
    for notification in group.notifications.iter().filter(|it| it.events.is_empty()) {
        found.push(CHECK.code.at(
            Place::item(notification.id, "events"),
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

fn of_rule(group: &Group, rule: &Rule, found: &mut Findings) {
    let id = rule.id;
    let place = |field| Place::item(id, field);
    let set = |change: fn(&mut RuleKind, i64)| {
        move |group: &mut Group, value| group.edit_rule(id, |rule| change(&mut rule.kind, value))
    };
    let (adjustment, least) =
        match &rule.kind {
            RuleKind::Kept(_) => return,
            RuleKind::Tracking(tracking) => return of_tracking(group, rule, tracking, found),
            RuleKind::Simple(it) => {
                found.extend(adjustment_limit(it.adjustment).check(
                    place("value"),
                    it.value,
                    set(|kind, value| {
                        if let RuleKind::Simple(it) = kind {
                            it.value = value
                        }
                    }),
                ));
                let set_cooldown = set(|kind, value| {
                    if let RuleKind::Simple(it) = kind {
                        it.cooldown = Some(value)
                    }
                });
                found.extend(Limit::seconds("cooldown", A_DAY).check(
                    place("cooldown"),
                    it.cooldown.unwrap_or(0),
                    set_cooldown,
                ));
                (it.adjustment, it.least)
            }
            RuleKind::Steps(it) => {
                found.extend(Limit::seconds("warm-up", A_DAY).check(
                    place("warm_up"),
                    it.warm_up,
                    set(|kind, value| {
                        if let RuleKind::Steps(it) = kind {
                            it.warm_up = value
                        }
                    }),
                ));
                found.extend(it.steps.is_empty().then(|| {
                    CHECK.code.at(place("steps"), format!("{} has no steps.", quoted(&rule.name)), "")
                }));
                for (index, step) in it.steps.iter().enumerate() {
                    let place = Place::new(id, index as Id + 1, "value");
                    let set_value = move |group: &mut Group, value| {
                        on_steps(id, move |it| it.steps[index].value = value)(group)
                    };
                    found.extend(adjustment_limit(it.adjustment).check(place.clone(), step.value, set_value));
                    if step.low() >= step.high() || (step.lower.is_none() && step.upper.is_none()) {
                        let headline =
                            format!("Step {} of {} has no proper bounds.", index + 1, quoted(&rule.name));
                        found.push(CHECK.code.at(
                            place.with_field("upper"),
                            headline,
                            "It needs at least one, and its lower must be below its upper.",
                        ));
                    }
                }
                (it.adjustment, it.least)
            }
        };
    if least.is_some_and(|least| least < 1 || adjustment != Adjustment::Percent) {
        let finding = CHECK.code.at(
            place("least"),
            format!("{} has a minimum step that it cannot use.", quoted(&rule.name)),
            "Only a percentage takes one, and it must be 1 or more.",
        );
        found.push(finding.fix("Remove it", move |group: &mut Group| {
            group.edit_rule(id, |rule| {
                if let RuleKind::Simple(crate::alibaba::Simple { least, .. })
                | RuleKind::Steps(Steps { least, .. }) = &mut rule.kind
                {
                    *least = None
                }
            });
        }));
    }
}

fn of_tracking(group: &Group, rule: &Rule, tracking: &Tracking, found: &mut Findings) {
    let id = rule.id;
    let check = |limit: Limit, field, value, slot: fn(&mut Tracking) -> &mut i64| {
        limit.check(Place::item(id, field), value, move |group: &mut Group, value| {
            group.edit_rule(id, |rule| {
                if let RuleKind::Tracking(it) = &mut rule.kind {
                    *slot(it) = value
                }
            })
        })
    };
    found.extend(check(Limit::seconds("warm-up", A_DAY), "warm_up", tracking.warm_up, |it| &mut it.warm_up));
    found.extend(check(
        Limit::number("number of periods", 1..=i32::MAX.into()),
        "out_count",
        tracking.out_count,
        |it| &mut it.out_count,
    ));
    found.extend(check(
        Limit::number("number of periods", 1..=i32::MAX.into()),
        "in_count",
        tracking.in_count,
        |it| &mut it.in_count,
    ));
    found.extend(period(Place::item(id, "period"), tracking.period, &tracking.metric));
    if tracking.target <= 0.0 || words::tidy(tracking.target * 1000.0).fract() != 0.0 {
        found.push(CHECK.code.at(
            Place::item(id, "target"),
            format!("The target is {}.", tracking.target),
            "It must be above 0, with at most 3 decimals.",
        ));
    }
    if group
        .rules
        .iter()
        .any(|other| other.id < id && other.tracking().is_some_and(|it| it.metric == tracking.metric))
    {
        found.push(CHECK.code.at(
            Place::item(id, "metric"),
            format!("Two rules track {}.", quoted(&tracking.metric)),
            "A group takes one for each metric.",
        ));
    }
}

fn period(place: Place, period: i64, metric: &str) -> Option<Finding<Group>> {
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

fn description(id: Id, text: &str, most: usize) -> Option<Finding<Group>> {
    let length = text.chars().count();
    let finding = || {
        CHECK.code.at(
            Place::item(id, "description"),
            format!("The description has {}.", words::count(length, "character")),
            format!("It takes 2 to {most}."),
        )
    };
    (length == 1 || length > most).then(finding)
}

fn of_alarm(group: &Group, alarm: &Alarm, found: &mut Findings) {
    let (id, name) = (alarm.id, quoted(&alarm.name));
    let place = |field| Place::item(id, field);
    let set_count = move |group: &mut Group, value| group.edit_alarm(id, |alarm| alarm.count = value);
    found.extend(Limit::number("number of periods", 1..=i32::MAX.into()).check(
        place("count"),
        alarm.count,
        set_count,
    ));
    found.extend(description(id, &alarm.description, 255));
    found.extend(
        alarm
            .conditions
            .iter()
            .enumerate()
            .filter_map(|(index, it)| period(alarm.condition_place(index, "period"), it.period, &it.metric)),
    );
    found.extend(
        alarm
            .conditions
            .is_empty()
            .then(|| CHECK.code.at(place("conditions"), format!("{name} has no condition."), "")),
    );
    found.extend((alarm.rules.len() > 5).then(|| {
        CHECK.code.at(
            place("rules"),
            format!("{name} runs {} rules.", alarm.rules.len()),
            "A task runs at most 5.",
        )
    }));
    if let Some(rule) = group.rules_of(alarm).find(|rule| rule.simple().is_none() && rule.steps().is_none()) {
        found.push(CHECK.code.at(
            place("rules"),
            format!("{name} cannot run {}.", quoted(&rule.name)),
            "A task runs simple and step rules only.",
        ));
    }
    if let Err(error) = alarm.effective.parse() {
        found.push(CHECK.code.at(
            place("effective"),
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
    let set_retry = move |group: &mut Group, value| group.edit_task(id, |task| task.retry = value);
    let retry =
        Limit::seconds("retry window", 0..=1800).check(Place::item(id, "retry"), task.retry, set_retry);
    // Older documents allow six hours.
    found.extend(
        retry.map(|it| if (0..=21_600).contains(&task.retry) { it.graded(Severity::Warning) } else { it }),
    );
    found.extend(description(id, &task.description, 200));
    found.extend((task.launch_minute() > context.now + 90 * DAY).then(|| {
        at("launch", "first runs more than 90 days from now", "It cannot be created until 90 days before.")
    }));
    if let Some(until) = task.until.map(time::minute_of).filter(|_| task.repeat != Repeat::Once) {
        found.extend(
            (until <= task.launch_minute()).then(|| at("until", "stops repeating before its first run", "")),
        );
        found.extend((until > context.now + YEAR).then(|| {
            at("until", "repeats for more than 365 days from now", "A task must be renewed within a year.")
        }));
    }
    found.extend(match &task.repeat {
        Repeat::Daily { every } if !(1..=31).contains(every) => {
            Some(at("repeat", &format!("repeats every {every} days"), "It must be from 1 to 31."))
        }
        Repeat::Weekly(days) if days.is_empty() => {
            Some(at("repeat", "repeats on no day", "Pick at least one."))
        }
        Repeat::Monthly { first, last } if !(1 <= *first && first <= last && *last <= 31) => Some(at(
            "repeat",
            &format!("repeats on days {first} to {last}"),
            "They must be in order, from 1 to 31.",
        )),
        Repeat::Cron(text) => match Cron::task(text) {
            Err(error) => Some(at("repeat", "has a cron expression that is not valid", &error.to_string())),
            Ok(cron) => (cron != cron.hourly_at_most()).then(|| {
                at(
                    "repeat",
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
            at("action", "runs a rule that is not simple", "A scheduled task runs simple rules only.")
        }),
        TaskAction::Set { minimum: None, maximum: None, desired: None } => {
            Some(at("minimum", "sets nothing", "Give a minimum, a maximum or a desired size."))
        }
        TaskAction::Set { minimum, maximum, desired }
            if [minimum, maximum, desired].iter().flatten().any(|size| !(0..=2000).contains(size)) =>
        {
            Some(at("minimum", "sets a size outside 0 to 2000", ""))
        }
        TaskAction::Set { desired: Some(_), .. } if group.desired.is_none() => {
            Some(at("desired", "sets a desired size, and the group has none", "Give the group one first."))
        }
        TaskAction::Set { desired: None, .. } if group.desired.is_some() => Some(
            at("desired", "sets no desired size, and the group has one", "Its activity is rejected.")
                .graded(Severity::Warning),
        ),
        TaskAction::Set { .. } => None,
    });
}
