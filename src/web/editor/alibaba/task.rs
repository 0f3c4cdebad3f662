//! The card for a scheduled task.

use leptos::prelude::*;

use super::{NAME_HELP, effective, rule};
use crate::alibaba::cron::Cron;
use crate::alibaba::{Adjustment, Group, Repeat, RuleKind, RuleRef, Simple, Task, TaskAction};
use crate::finding::Id;
use crate::time::{self, DAY, Days, TimeOfDay};
use crate::web::controls::{About, div, labelled, link, more, nothing, row, span, when};
use crate::web::editor::{self, conversion};
use crate::web::lens::{Lens, field, variant};
use crate::web::zone_picker;

const REPEATS: [&str; 5] = ["Once", "Daily", "Weekly", "Monthly", "By cron"];

pub fn card(group: Lens<Group>, id: Id) -> Option<AnyView> {
    let task = group
        .part(
            move |it| it.tasks.iter().find(|it| it.id == id).cloned(),
            move |it, change| it.edit_task(id, change),
        )?
        .at(id, 0);
    let first = task
        .map(Task::local_launch, |it, first| {
            it.set_local(time::minute_of(first), it.local_days(), &it.zone.clone())
        })
        .named("launch");
    let until =
        task.map(|it| it.until.unwrap_or(it.launch), |it, until| it.until = Some(until)).named("until");
    let rare = row![
        labelled(
            "State",
            field!(task.enabled).checkbox(("Enabled", "A disabled task is created and never runs."))
        ),
        labelled(
            "First run",
            first.date_time(("First run", "On the task's own clock, at most 90 days ahead."))
        ),
        labelled("Repeats until", until.date_time(("Repeats until", "In UTC, at most 365 days ahead."))),
        labelled(
            "Retry window",
            field!(task.retry).duration((
                "Retry window",
                "If the group is busy, the task is tried again for this long: up to 30 min."
            ))
        ),
        labelled(
            "Description",
            field!(task.description).text(("Description", "2 to 200 characters, or none."))
        ),
        div("actions", link("Delete task", move || group.update(|it| it.remove(id)))),
    ];
    let content = row![
        div("card-title", row![span("arrow", "◆"), field!(task.name).text(("Task name", NAME_HELP))]),
        more("More about this task", rare),
        div("sentence", timing(task, first)),
        action(group, task),
        conversion(id),
    ];
    Some(editor::card(task.memo(|it| it.name.clone()).into(), content))
}

fn timing(task: Lens<Task>, first: Lens<chrono::NaiveDateTime>) -> AnyView {
    let now = task.app.now;
    let case = |it: &Task| match it.repeat {
        Repeat::Once => REPEATS[0],
        Repeat::Daily { .. } => REPEATS[1],
        Repeat::Weekly(_) => REPEATS[2],
        Repeat::Monthly { .. } => REPEATS[3],
        Repeat::Cron(_) => REPEATS[4],
    };
    let switch = move |it: &mut Task, case: &str| {
        let at = TimeOfDay::from_minutes(it.launch_minute());
        let all = [
            Repeat::Once,
            Repeat::Daily { every: 1 },
            Repeat::Weekly(Days::WEEKDAYS),
            Repeat::Monthly { first: 1, last: 1 },
            Repeat::Cron(format!("{} {} * * ?", at.minute(), at.hour())),
        ];
        REPEATS
            .iter()
            .zip(all)
            .filter(|(name, _)| **name == case)
            .for_each(|(_, repeat)| it.set_repeat(repeat, now));
    };
    let repeat =
        task.map(|it| it.repeat.clone(), move |it, repeat| it.set_repeat(repeat, now)).named("repeat");
    let number = move |about: About, slot: fn(&mut Repeat) -> Option<&mut i64>| {
        repeat
            .map(
                move |it| slot(&mut it.clone()).map_or(1, |it| *it),
                move |it, value| slot(it).into_iter().for_each(|it| *it = value),
            )
            .integer(about)
    };
    let zone = move || {
        let zone = task.map(
            |it| it.zone.clone(),
            |it, zone| it.set_local(time::minute_of(it.local_launch()), it.local_days(), &zone),
        );
        row![" in ", zone.named("zone").zone(("Time zone", zone_picker::HELP))]
    };
    let at = move || {
        let of_day = first.map(
            |it| TimeOfDay::from_minutes(time::minute_of(*it)),
            |it, at| *it = time::digits_of(time::minute_of(*it).div_euclid(DAY) * DAY + at.minutes()),
        );
        row![" at ", of_day.time(("Time", "On the clock of the time zone. It is deployed in UTC.")), zone()]
    };
    let detail = when(task.memo(case), move |_| match repeat.get() {
        Repeat::Once => row![
            " on ",
            first.date_time(("Date and time", "On the clock of the time zone, at most 90 days ahead.")),
            zone()
        ],
        Repeat::Daily { .. } => row![
            ", every ",
            number(("Every so many days", "From 1 to 31."), |it| if let Repeat::Daily { every } = it {
                Some(every)
            } else {
                None
            }),
            " days",
            at()
        ],
        Repeat::Weekly(_) => row![
            task.map(
                |it| it.local_days().unwrap_or_default(),
                move |it, days| it.set_repeat(Repeat::Weekly(days), now)
            )
            .named("repeat")
            .days(),
            at()
        ],
        Repeat::Monthly { .. } => row![
            " on UTC days ",
            number(("First day", "From 1 to 31, counted in UTC."), |it| {
                if let Repeat::Monthly { first, .. } = it { Some(first) } else { None }
            }),
            " to ",
            number(("Last day", "From 1 to 31, counted in UTC."), |it| {
                if let Repeat::Monthly { last, .. } = it { Some(last) } else { None }
            }),
            at(),
        ],
        Repeat::Cron(_) => {
            let about =
                ("Cron expression", "Minute, hour, day, month, weekday, in UTC. Monday is 1 and Sunday 7.");
            variant!(repeat, Repeat::Cron)
                .map_or_else(nothing, |text| row![" ", effective::expression(text, about, Cron::task)])
        }
    });
    row![
        task.named("repeat").mode(
            ("Repeats", "A repeating task also runs once at its first run."),
            &REPEATS,
            case,
            switch
        ),
        detail
    ]
}

fn action(group: Lens<Group>, task: Lens<Task>) -> AnyView {
    const CASES: [&str; 2] = ["Set the group's", "Run a rule:"];
    let id = task.ids().0;
    let action = field!(task.action);
    let switch = move |case: &str| {
        group.update(|it| {
            let simple = Simple {
                adjustment: Adjustment::Total,
                value: it.maximum.midpoint(it.minimum),
                ..Simple::default()
            };
            let action = if case == CASES[0] {
                it.setting_minimum(it.minimum)
            } else {
                TaskAction::Run(RuleRef::Rule(it.add_rule("set-size", RuleKind::Simple(simple))))
            };
            it.edit_task(id, |task| task.action = action);
        });
    };
    let about = ("Action", "Bounds that a task sets stay until another task sets them back.");
    let control =
        action.control(about, Box::new(|it| CASES[usize::from(matches!(it, TaskAction::Run(_)))].to_owned()));
    let kind = control.select(
        Signal::stored(CASES.map(|case| (case.to_owned(), case.to_owned())).into()),
        Box::new(switch),
    );
    let size = move |index: usize, field: &'static str, label: &'static str| {
        fn slot(action: &mut TaskAction, index: usize) -> Option<&mut Option<i64>> {
            if let TaskAction::Set { minimum, maximum, desired } = action {
                [minimum, maximum, desired].into_iter().nth(index)
            } else {
                None
            }
        }
        let lens = action.map(
            move |it| slot(&mut it.clone(), index).and_then(|it| *it),
            move |it, value| slot(it, index).into_iter().for_each(|it| *it = value),
        );
        row![
            format!(" {field} "),
            lens.named(field).optional_integer((label, "Leave empty to keep it as it is."))
        ]
    };
    let rule_id = action.memo(|it| if let TaskAction::Run(rule) = it { Some(rule.clone()) } else { None });
    let detail = when(rule_id, move |reference| {
        let Some(reference) = reference else {
            return row![
                size(0, "minimum", "Minimum"),
                size(1, "maximum", "Maximum"),
                size(2, "desired", "Desired size")
            ];
        };
        let rule = if let RuleRef::Rule(id) = reference { rule::lens(group, id) } else { None };
        let simple = rule.and_then(|rule| Some((rule, variant!(field!(rule.kind), RuleKind::Simple)?)));
        simple.map_or_else(
            || span("muted", " not in this design"),
            |(rule, it)| {
                row![
                    " ",
                    field!(rule.name).text(("Rule name", NAME_HELP)),
                    " ",
                    rule::simple(it),
                    more("More about this rule", rule::simple_details(it))
                ]
            },
        )
    });
    div("inner sentence padded", row![kind, detail])
}
