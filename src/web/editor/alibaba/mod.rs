//! The editor for an Alibaba scaling group.

mod alarm;
mod bands;
mod effective;
mod rule;
mod task;

use leptos::prelude::*;

use super::card;
use crate::alibaba::{Event, Group, Notification, RuleKind, catalogue};
use crate::choice::Choice;
use crate::finding::{Id, Place};
use crate::sim::Direction;
use crate::time::{Days, TimeOfDay, Weekly};
use crate::web::controls::{
    button, div, each, heading, labelled, link, list, menu, more, nothing, remove_button, row, when,
};
use crate::web::lens::{Lens, field};
use crate::web::memo::Memo;
use crate::web::state::reveal;

const NAME_HELP: &str = "2 to 64 letters, digits, underscores, hyphens and dots.";

pub fn editor(group: Lens<Group>) -> AnyView {
    let add =
        move |make: fn(&mut Group) -> Id| move || group.update(|it| reveal(&Place::item(make(it), "name")));
    let kinds = row![
        button(
            "",
            "Target tracking (start with this)",
            add(|it| it.add_rule("track-cpu", RuleKind::Tracking(Default::default())))
        ),
        button("", "Scale out in steps", add(|it| it.add_cpu_alarm(Direction::Out, true))),
        button("", "Scale out by a simple rule", add(|it| it.add_cpu_alarm(Direction::Out, false))),
        button("", "Scale in by a simple rule", add(|it| it.add_cpu_alarm(Direction::In, false))),
    ];
    let add_scheduled = move || {
        let morning = Weekly::starting(Days::WEEKDAYS, TimeOfDay::new(7, 30));
        group.update(|it| {
            reveal(&Place::item(
                it.add_task(
                    "warm-up",
                    it.setting_minimum(it.minimum.midpoint(it.maximum)),
                    morning,
                    "Asia/Shanghai",
                    group.app.now,
                ),
                "name",
            ))
        });
    };
    let rules_where = move |test: fn(&Group, &crate::alibaba::Rule) -> bool| {
        group.memo(move |it| {
            it.rules.iter().filter(|rule| test(it, rule)).map(|rule| rule.id).collect::<Vec<Id>>()
        })
    };
    let idle = rules_where(|group, rule| rule.tracking().is_none() && !group.is_used(rule.id));
    row![
        own_fields(group),
        heading("Event-triggered tasks", menu("link", "+ Add task", kinds)),
        each(rules_where(|_, rule| rule.tracking().is_some()), move |id| rule::card(group, id)),
        each(group.memo(|it| it.alarms.iter().map(|it| it.id).collect()), move |id| alarm::card(group, id)),
        heading("Scheduled tasks", link("+ Add scheduled task", add_scheduled)),
        each(group.memo(|it| it.tasks.iter().map(|it| it.id).collect()), move |id| task::card(group, id)),
        when(Memo::new(move |_| idle.with(Vec::is_empty)), |none| if none {
            nothing()
        } else {
            heading("Rules that no task runs", nothing())
        }),
        each(idle, move |id| rule::card(group, id)),
        heading("Notifications", link("+ Add notification", move || group.update(Group::add_notification))),
        each(group.memo(|it| it.notifications.iter().map(|it| it.id).collect()), move |id| notification(
            group, id
        )),
    ]
}

fn own_fields(group: Lens<Group>) -> AnyView {
    let words = row![
        "Group ",
        field!(group.name).text(("Group name", NAME_HELP)),
        " keeps ",
        field!(group.minimum).integer(("Minimum", "No rule takes the group below this.")),
        " to ",
        field!(group.maximum).integer(("Maximum", "No rule takes the group above this.")),
        " instances. Cooldown ",
        field!(group.cooldown).duration((
            "Default cooldown",
            "After an activity ends, event-triggered tasks wait this long. Scheduled tasks do not."
        )),
    ];
    let details = row![
        labelled(
            "Desired size",
            field!(group.desired).optional_integer((
                "Desired size",
                "Optional. With one, a scheduled task that sets bounds must set it too."
            ))
        ),
        labelled(
            "Region",
            field!(group.region)
                .suggesting(("Region", "Such as cn-hangzhou."), catalogue::REGIONS.map(str::to_owned).into())
        ),
        labelled(
            "Group id",
            field!(group.id).text(("Group id", "Of a group that exists. Leave empty to create one."))
        ),
        labelled(
            "State",
            field!(group.active).checkbox(("Active", "Nothing runs in a group that is not active."))
        ),
    ];
    card(
        "Scaling group".into(),
        row![
            div("card-title", row!["Alibaba Cloud scaling group"]),
            div("sentence", words),
            more("Details of the group", details)
        ],
    )
}

fn notification(group: Lens<Group>, id: Id) -> Option<AnyView> {
    let it = group
        .part(
            move |it| it.notifications.iter().find(|it| it.id == id).cloned(),
            move |it, change| it.notifications.iter_mut().filter(|it| it.id == id).for_each(change),
        )?
        .at(id, 0);
    let event = |event: &'static Event| {
        let set = move |it: &mut Notification, on: bool| {
            it.events = Event::ALL
                .iter()
                .copied()
                .filter(|other| if other == event { on } else { it.events.contains(other) })
                .collect()
        };
        it.map(|it| it.events.contains(event), set)
            .named("events")
            .checkbox((event.words(), "Send a notification when this happens."))
    };
    let about = (
        "Where to notify",
        "CloudMonitor, or an MNS queue or topic. The script fills in the region and the account.",
    );
    Some(card(
        "Notification".into(),
        row![
            div("corner", remove_button("this notification", move || group.update(|it| it.remove(id)))),
            div("sentence padded", row!["Notify ", field!(it.arn).text(about)]),
            div("checks", list(Event::ALL.iter().map(event))),
            div("conversion", row!["Routing to e-mail, SMS or a webhook is finished in CloudMonitor."]),
        ],
    ))
}

fn metric_options(offered: fn(&str) -> bool) -> Vec<(String, String)> {
    catalogue::METRICS
        .iter()
        .filter(|it| offered(it.name))
        .map(|it| (it.name.to_owned(), it.label.to_owned()))
        .collect()
}

/// A system metric from the catalogue, or any name for a custom one.
fn metric(name: Lens<String>, custom: Memo<bool>, offered: fn(&str) -> bool) -> AnyView {
    when(custom, move |custom| match custom {
        true => name.suggesting(
            (
                "Metric",
                "The name that you report to CloudMonitor. Queue depth and latency get fitting sample loads.",
            ),
            catalogue::CUSTOM_SAMPLES.map(str::to_owned).into(),
        ),
        false => name.pick(
            ("Metric", "Those marked (agent) need the CloudMonitor agent on each instance."),
            metric_options(offered),
            String::clone,
        ),
    })
}

impl Lens<i64> {
    fn period(self) -> AnyView {
        let periods = crate::alibaba::PERIODS.map(|period| (period, crate::words::duration(period))).into();
        self.pick(
            ("Statistical period", "The metric is judged once for each period, as it closes."),
            periods,
            |it| crate::words::duration(*it),
        )
    }
}
