//! A sheet of what to enter in each field of the Auto Scaling console, in the order in which things must be made.

use crate::alibaba::formats::tasks;
use crate::alibaba::{
    Adjustment, Alarm, Group, MetricType, Notification, Repeat, Rule, RuleKind, RuleRef, Task, TaskAction,
};
use crate::choice::Choice;
use crate::finding::Id;
use crate::message::Effect;
use crate::message::Undeployable;
use crate::source::Written;
use crate::time::Zone;
use crate::words;

/// A field's label with its value. One without a value is left alone.
type Line = (&'static str, Option<String>);

pub fn write(group: &Group, only: Option<Id>) -> Result<Written, String> {
    let selection = group.select(only);
    selection.require_rules()?;
    let verb = |id: Id| if group.live_id(id).is_some() { "Edit" } else { "Create" };
    let mut forms: Vec<(String, Vec<Line>)> = Vec::new();
    if group.is_declared(only) {
        forms.push((
            format!("Scaling Groups > {}", if group.id.is_empty() { "Create" } else { "Edit" }),
            own_form(group),
        ));
    }
    // A step rule is entered with its task's threshold in view, so the tasks that run one come first.
    let (stepped, plain): (Vec<&Rule>, Vec<&Rule>) =
        selection.rules.iter().partition(|rule| rule.steps().is_some());
    let rule_form =
        |rule: &Rule| (format!("Scaling Rules > {} Scaling Rule", verb(rule.id)), of_rule(group, rule));
    forms.extend(plain.into_iter().map(rule_form));
    for alarm in &selection.alarms {
        forms.push((
            format!("Event-triggered Tasks > {} Event-triggered Task", verb(alarm.id)),
            of_alarm(group, alarm)?,
        ));
    }
    forms.extend(stepped.into_iter().map(rule_form));
    forms.extend(
        selection.tasks.iter().map(|task| {
            (format!("Scheduled Tasks > {} Scheduled Task", verb(task.id)), of_task(group, task))
        }),
    );
    forms.extend(
        selection
            .notifications
            .iter()
            .map(|own| (format!("Notifications > {} Notification", verb(own.id)), of_notification(own))),
    );

    let removed = if only.is_none() { group.removed_items() } else { Vec::new() };
    if !removed.is_empty() {
        let lines = removed.iter().map(|name| ("Delete", given(name))).collect();
        forms.push(("Delete these, tasks before rules".to_owned(), lines));
    }
    if only.is_none() && group.is_switched() {
        let title = format!("Scaling Groups > {}", if group.active { "Enable" } else { "Disable" });
        forms.push((title, vec![("Scaling Group", given(group.title()))]));
    }
    let one_line = |text: &str| text.replace(char::is_control, " ");
    let mut text = format!("Auto Scaling console: {}\n", one_line(&group.title()));
    for (number, (title, lines)) in (1..).zip(forms) {
        text += &format!("\n{number}. {title}\n");
        for (label, value) in lines.into_iter().filter_map(|(label, value)| Some((label, value?))) {
            text += &format!("   {label:<28}{}\n", one_line(&value));
        }
    }
    let mut effects =
        vec![if group.live().is_some() { Effect::ImportsGroup } else { group.effect_of_creating(only) }];
    effects.extend(group.effect_on_sizes(only));
    effects.extend((!removed.is_empty()).then_some(Effect::Deletes(removed)));
    Ok(Written { text, notes: group.export_notes(), effects })
}

fn given(value: impl ToString) -> Option<String> {
    Some(value.to_string()).filter(|text| !text.is_empty())
}

fn own_form(group: &Group) -> Vec<Line> {
    let is_unedited = group.live().is_some_and(|live| live.desired == group.desired);
    let bound = |name: &str, size: i64, was: fn(&crate::alibaba::Live) -> i64| {
        let is_moved =
            group.moving_sizes().contains(&name) && group.live().is_some_and(|live| was(live) == size);
        given(size).filter(|_| !is_moved)
    };
    let mut lines = vec![
        ("Scaling Group Name", given(&group.name)),
        ("Minimum Number of Instances", bound("min_size", group.minimum, |live| live.minimum)),
        ("Maximum Number of Instances", bound("max_size", group.maximum, |live| live.maximum)),
        ("Expected Number", group.desired.filter(|_| !is_unedited).and_then(given)),
        ("Default Cooldown (seconds)", given(group.cooldown)),
        ("vSwitch", given(group.vswitches().join(", "))),
    ];
    // A live group has these already.
    let others = group.kept.iter().filter(|(key, _)| !key.starts_with("VSwitch") && group.id.is_empty());
    lines.extend(others.map(|(key, value)| ("Parameter", given(format!("{key} = {value}")))));
    lines
}

fn operation(adjustment: Adjustment, value: i64) -> String {
    let verb = if value < 0 { "Remove" } else { "Add" };
    match adjustment {
        Adjustment::Total => format!("Change to {}", words::count(value, "instance")),
        Adjustment::Percent => format!("{verb} {}%", value.unsigned_abs()),
        Adjustment::Quantity => format!("{verb} {}", words::count(value.saturating_abs(), "instance")),
    }
}

fn dimensions(pairs: &[(String, String)]) -> Option<String> {
    given(pairs.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", "))
}

fn period(seconds: i64) -> Option<String> {
    given(words::duration(seconds))
}

fn of_rule(group: &Group, rule: &Rule) -> Vec<Line> {
    let mut lines = vec![("Rule Name", given(&rule.name))];
    match &rule.kind {
        RuleKind::Simple(own) => lines.extend([
            ("Rule Type", given("Simple Scaling Rule")),
            ("Operation", given(operation(own.adjustment, own.value))),
            ("Minimum Instances to Adjust", own.least.and_then(given)),
            ("Cooldown Time (seconds)", own.cooldown.map_or(given("leave empty, for the group's"), given)),
        ]),
        RuleKind::Steps(own) => {
            let runner = group.runner(rule.id);
            let runners: Vec<&str> = group.runners(rule.id).into_iter().map(|id| group.name_of(id)).collect();
            lines.extend([
                ("Rule Type", given("Step Scaling Rule")),
                ("Start Time (task)", given(runners.join(", "))),
            ]);
            // The console takes the metric's own values, where the API takes offsets from the threshold.
            for band in own.bands(runner.map_or(0.0, |(_, condition)| condition.threshold)) {
                let edge =
                    |value: f64| if value.is_finite() { value.to_string() } else { "no limit".to_owned() };
                let range = format!("from {} to {}", edge(band.low), edge(band.high));
                lines.push((
                    "Operation",
                    given(format!("{}, {range}", operation(own.adjustment, band.value))),
                ));
            }
            lines.extend([
                ("Minimum Instances to Adjust", own.least.and_then(given)),
                ("Warmup Time (seconds)", given(own.warm_up)),
            ]);
        }
        RuleKind::Tracking(own) => lines.extend([
            ("Rule Type", given("Target Tracking Scaling Rule")),
            ("Metric Type", given(&own.metric)),
            ("Dimensions", dimensions(&own.dimensions)),
            ("Target Value", given(own.target)),
            ("Warmup Time (seconds)", given(own.warm_up)),
            ("Statistical Period", period(own.period).filter(|_| !group.guesses_period(rule))),
            ("Scale-out After (times)", given(own.out_count)),
            ("Scale-in After (times)", given(own.in_count)),
            ("Disable Scale-in", given(if own.disable_scale_in { "on" } else { "off" })),
        ]),
        RuleKind::Kept(fields) => {
            lines.extend(fields.iter().map(|(key, value)| ("Parameter", given(format!("{key} = {value}")))));
        }
    }
    lines
}

fn rule_name(group: &Group, rule: &RuleRef) -> String {
    match rule {
        RuleRef::Rule(id)
            if group.rule(*id).is_some_and(|rule| rule.steps().is_some()) && group.live_id(*id).is_none() =>
        {
            format!("{} (made below, which links it)", group.name_of(*id))
        }
        RuleRef::Rule(id) => group.name_of(*id).to_owned(),
        RuleRef::Absent(ari) => ari.clone(),
    }
}

fn of_alarm(group: &Group, alarm: &Alarm) -> Result<Vec<Line>, Undeployable> {
    let is_custom = alarm.metric_type == MetricType::Custom;
    let mut lines = vec![
        ("Name", given(&alarm.name)),
        ("Description", given(&alarm.description)),
        ("Resource Monitored", given(group.title())),
        ("Monitoring Type", given(if is_custom { "Custom Monitoring" } else { "System Monitoring" })),
        ("Application Group", alarm.application_group.filter(|_| is_custom).and_then(given)),
    ];
    for (index, own) in alarm.conditions.iter().enumerate() {
        lines.extend([
            ("Joined by", given(alarm.join.words()).filter(|_| index > 0)),
            ("Metric", given(&own.metric)),
            ("Dimensions", dimensions(&alarm.dimensions).filter(|_| index == 0)),
            ("Statistical Period", period(own.period)),
            (
                "Condition",
                given(format!("{} {} {}", own.statistic.wire(), own.comparison.wire(), own.threshold)),
            ),
        ]);
    }
    let unsayable = || Undeployable::Unsayable {
        format: "The console",
        what: "the effective period",
        name: alarm.name.clone(),
    };
    let effective = match alarm.effective.api_form() {
        None => "Not Set".to_owned(),
        Some(_) => format!("{}   (cron, in UTC)", alarm.effective.console_form().ok_or_else(unsayable)?),
    };
    lines.extend([
        ("Trigger After", given(words::count(alarm.count, "time"))),
        ("Effective Period", given(effective)),
        (
            "Triggered Rule",
            given(alarm.rules.iter().map(|rule| rule_name(group, rule)).collect::<Vec<_>>().join(", ")),
        ),
        ("Afterwards", given("Disable the task").filter(|_| !alarm.enabled)),
    ]);
    Ok(lines)
}

fn of_task(group: &Group, task: &Task) -> Vec<Line> {
    let (zone, in_api) = (Zone::or_utc(&task.zone), tasks::task(group, task));
    let time = |time: chrono::NaiveDateTime| {
        let local = zone.format(time.and_utc().timestamp() / 60, "%Y-%m-%d %H:%M");
        let beside = if zone.name() == "UTC" {
            String::new()
        } else {
            format!(", which is {local} in {}", zone.name())
        };
        format!("{} UTC{beside}", time.format("%Y-%m-%d %H:%M"))
    };
    let recurrence = match &task.repeat {
        Repeat::Once => "Not Set".to_owned(),
        Repeat::Daily { every } => format!("Daily, every {}", words::count(*every, "day")),
        Repeat::Weekly(days) => format!("Weekly, on {} in UTC", words::all(days.names())),
        Repeat::Monthly { first, last } => format!("Monthly, from day {first} to day {last} in UTC"),
        Repeat::LastOfMonth | Repeat::Cron(_) => {
            format!("{}   (cron, in UTC)", in_api["RecurrenceValue"].as_str().unwrap_or_default())
        }
    };
    let mut lines = vec![
        ("Task Name", given(&task.name)),
        ("Description", given(&task.description)),
        ("Executed At", given(time(task.launch))),
        ("Scaling Group", given(group.title())),
    ];
    match &task.action {
        TaskAction::Run(rule) => {
            lines.extend([
                ("Scaling Method", given("Select Existing Scaling Rule")),
                ("Simple Scaling Rule", given(rule_name(group, rule))),
            ]);
        }
        TaskAction::Set { minimum, maximum, desired } => lines.extend([
            ("Scaling Method", given("Configure Number of Instances")),
            ("Minimum Number of Instances", minimum.and_then(given)),
            ("Maximum Number of Instances", maximum.and_then(given)),
            ("Expected Number", desired.and_then(given)),
        ]),
    }
    lines.extend([
        ("Retry Interval (seconds)", given(task.retry)),
        ("Recurrence", given(recurrence)),
        ("Expired At", task.until.filter(|_| task.repeat != Repeat::Once).map(time)),
        ("Afterwards", given("Disable the task").filter(|_| !task.enabled)),
    ]);
    lines
}

fn of_notification(notification: &Notification) -> Vec<Line> {
    let method = notification.arn.splitn(5, ':').last().unwrap_or_default();
    let mut lines = vec![
        ("Notification Method", given(if method == "cloudmonitor" { "CloudMonitor" } else { method })),
        ("Events", given(words::all(notification.events.iter().map(|event| event.words())))),
    ];
    lines.extend(
        notification.kept.iter().map(|(key, value)| ("Parameter", given(format!("{key} = {value}")))),
    );
    lines
}
