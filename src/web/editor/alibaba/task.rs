//! The card for a scheduled task.

use leptos::prelude::*;

use super::{NAME_HELP, action, effective, rule};
use crate::alibaba::cron::Cron;
use crate::alibaba::{Edit, Frequency, Group, Repeat, RuleRef, Task, TaskAction, Value};
use crate::finding::Id;
use crate::time::{Span, Zone};
use crate::web::controls::{
    About, Part, div, editable, labelled, live, live_text, more, nothing, row, shown_if, span, when,
};
use crate::web::editor::{self, conversion};
use crate::web::memo::Memo;

pub fn card(group: Part<Group>, id: Id) -> Option<AnyView> {
    let task = group.part((id, 0), move |group| group.task(id).cloned())?;
    let title = row![
        span("arrow", "◆"),
        editable!(task.name, Value::Name).text(("Task name", NAME_HELP)),
        shown_if(task.memo(|task| !task.enabled), || span("muted aside", "disabled"))
    ];
    let content = row![
        div("card-title", title),
        more("More about this task", rare_fields(group, task)),
        div("sentence", timing(task)),
        coming_runs(task),
        div("conversion", live_text(move || task.with(last_day))),
        what_it_does(group, task),
        shown_if(task.memo(|task| task.weekly().is_some() || task.repeat == Repeat::Once), move || {
            conversion(id)
        }),
    ];
    Some(editor::card(task.memo(|task| task.name.clone()).into(), content))
}

/// A repeating task ends without a word from Alibaba Cloud, so its card says when.
fn last_day(task: &Task) -> String {
    let until = task.until.filter(|_| task.repeat != Repeat::Once);
    until.map_or(String::new(), |until| {
        format!("It repeats until {}, and must be renewed then.", until.format("%-d %b %Y"))
    })
}

fn rare_fields(group: Part<Group>, task: Part<Task>) -> AnyView {
    let life = move || {
        let first = task.field(Task::local_launch, Value::FirstRun);
        let until = editable!(task.until, Value::Until);
        let first_help =
            "On the task's own clock, at most 90 days ahead. It moves on to a time when the task is due.";
        row![
            labelled("First run", first.date_time(("First run", first_help))),
            labelled(
                "Repeats until",
                until.optional_date_time(("Repeats until", "In UTC, at most 365 days ahead."))
            ),
        ]
    };
    let retry =
        ("Retry window", "If the group is busy, the task is tried again for this long: up to 30 min.");
    let enabled = ("Enabled", "A disabled task is created and never runs.");
    let actions = row![
        action(group, "Duplicate", Edit::Duplicate(task.ids.0)),
        action(group, "Delete task", Edit::Remove(task.ids))
    ];
    row![
        labelled("State", editable!(task.enabled, Value::Enabled).checkbox(enabled)),
        shown_if(task.memo(|task| task.repeat != Repeat::Once), life),
        labelled("Retry window", editable!(task.retry, Value::Retry).duration(retry)),
        labelled(
            "Description",
            editable!(task.description, Value::Description)
                .text(("Description", "2 to 200 characters, or none."))
        ),
        div("actions", actions),
    ]
}

fn timing(task: Part<Task>) -> AnyView {
    let frequency = task.field(|task| task.repeat.frequency(), Value::Frequency);
    let zone = move || row![" in ", editable!(task.zone, Value::Zone).zone("Time zone")];
    let at = move || {
        let about = ("Time", "On the clock of the time zone. It is deployed in UTC.");
        row![" at ", task.field(Task::local_time, Value::Time).time(about), zone()]
    };
    let detail = when(frequency.memo(|frequency| *frequency), move |frequency| match frequency {
        Frequency::Once => {
            let about = ("Date and time", "On the clock of the time zone, at most 90 days ahead.");
            row![" on ", task.field(Task::local_launch, Value::FirstRun).date_time(about), zone()]
        }
        Frequency::Daily => {
            let get = |task: &Task| if let Repeat::Daily { every } = task.repeat { every } else { 1 };
            let every = task.field(get, |every| Value::Repeat(Repeat::Daily { every }));
            row![", every ", every.integer(("Every so many days", "From 1 to 31.")), " days", at()]
        }
        Frequency::Weekly => {
            row![task.field(|task| task.local_days().unwrap_or_default(), Value::Days).days(), at()]
        }
        Frequency::Monthly => row![days_of_month(task), at()],
        Frequency::LastOfMonth => row![" in UTC,", at()],
        Frequency::Cron => {
            let get = |task: &Task| {
                if let Repeat::Cron(text) = &task.repeat { text.clone() } else { String::new() }
            };
            let about =
                ("Cron expression", "Minute, hour, day, month, weekday, in UTC. Monday is 1 and Sunday 7.");
            row![
                " ",
                effective::expression(
                    task.field(get, |text| Value::Repeat(Repeat::Cron(text))),
                    about,
                    Cron::task
                )
            ]
        }
    });
    row![frequency.choose(("Repeats", "A repeating task also runs once at its first run.")), detail]
}

fn days_of_month(task: Part<Task>) -> AnyView {
    const HELP: &str = "From 1 to 31, counted in UTC.";
    let get =
        |task: &Task| if let Repeat::Monthly { first, last } = task.repeat { (first, last) } else { (1, 1) };
    let days = task.field(get, |(first, last)| Value::Repeat(Repeat::Monthly { first, last }));
    // A task on one day stays a task on one day.
    let first =
        days.map(|days| days.0, |days, first| *days = (first, if days.0 == days.1 { first } else { days.1 }));
    let last = days.map(|days| days.1, |days, last| days.1 = last);
    row![" on UTC days ", first.integer(("First day", HELP)), " to ", last.integer(("Last day", HELP))]
}

/// For a task whose weeks are not all alike.
fn coming_runs(task: Part<Task>) -> AnyView {
    let app = task.app;
    live(move || {
        let task = task.get();
        if task.weekly().is_some() || task.repeat == Repeat::Once {
            return nothing();
        }
        let runs = task.upcoming(app.now, 3).into_iter();
        let other_day = match task.days_ahead_of_utc() {
            _ if !task.repeat.is_monthly() => None,
            0 => None,
            1.. => Some("the day after"),
            _ => Some("the day before"),
        };
        let city = Zone::or_utc(&task.zone).city();
        let warning = other_day.map(|day| view! { <b>{format!("At this time it runs on {day} in {city}, since its days are counted in UTC.")}</b> });
        div(
            "conversion",
            row![
                warning,
                effective::on_each_clock(app, &runs.map(|at| Span::new(at, at)).collect::<Vec<_>>())
            ],
        )
    })
}

fn what_it_does(group: Part<Group>, task: Part<Task>) -> AnyView {
    let about = ("Action", "Bounds that a task sets stay until another task sets them back.");
    let kind = task.field(|task| task.action.runs_rule(), Value::RunsRule).either(
        about,
        "Set the group's",
        "Run a rule:",
    );
    let reference = task.memo(|task| match &task.action {
        TaskAction::Run(rule) => Some(rule.clone()),
        TaskAction::Set { .. } => None,
    });
    let is_simple = move |reference: &RuleRef| {
        group.with(|group| group.resolve(reference).is_some_and(|rule| rule.simple().is_some()))
    };
    let detail = when(
        Memo::new(move |_| (reference.get(), reference.get().is_some_and(|rule| is_simple(&rule)))),
        move |(reference, _)| match reference {
            None => sizes(task),
            Some(RuleRef::Rule(id)) => {
                rule_fields(group, task.ids.0, id).unwrap_or_else(|| span("muted", " one that is not simple"))
            }
            Some(RuleRef::Absent(_)) => span("muted", " not in this design"),
        },
    );
    div("inner sentence padded", row![kind, detail])
}

fn sizes(task: Part<Task>) -> AnyView {
    let size = move |index: usize, label: &'static str, value: fn(Option<i64>) -> Value| {
        let get = move |task: &Task| match task.action {
            TaskAction::Set { minimum, maximum, desired } => [minimum, maximum, desired][index],
            TaskAction::Run(_) => None,
        };
        let about: About = (label, "Leave empty to keep it as it is.");
        task.field(get, value).optional_integer(about)
    };
    row![
        " minimum ",
        size(0, "Minimum", Value::TaskMinimum),
        " maximum ",
        size(1, "Maximum", Value::TaskMaximum),
        " desired ",
        size(2, "Desired size", Value::Desired)
    ]
}

fn rule_fields(group: Part<Group>, task: Id, id: Id) -> Option<AnyView> {
    let rule = rule::part(group, id)?;
    let simple = rule::simple_part(rule)?;
    let details = more("More about this rule", rule::simple_details(simple));
    Some(row![" ", rule::name(rule), " ", rule::simple(simple), details, rule::sharing(group, task, id)])
}
