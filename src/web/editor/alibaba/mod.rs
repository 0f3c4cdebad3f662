//! The editor for an Alibaba scaling group.

mod alarm;
mod bands;
mod campaign;
mod effective;
mod rule;
mod strip;
mod task;

use leptos::prelude::*;

use super::card;
use super::cards::cards;
use crate::alibaba::{Edit, Group, New, NotificationType, PERIODS, Rule, Value, catalogue};
use crate::choice::Choice;
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{
    Lens, Part, button, div, editable, heading, labelled, link, list, menu, more, nothing, remove_button,
    row, shown_if, when,
};
use crate::web::memo::Memo;
use crate::words;

const NAME_HELP: &str = "2 to 64 letters, digits, underscores, hyphens and dots.";

pub fn editor(group: Part<Group>) -> AnyView {
    let app = group.app;
    let adding = move |label, new: New| button("", label, move || app.apply([Edit::Add(new.clone())]));
    let kinds = row![
        adding("Target tracking (start with this)", New::Tracking),
        adding("Scale out in steps", New::Alarm { direction: Direction::Out, with_steps: true }),
        adding("Scale out by a simple rule", New::Alarm { direction: Direction::Out, with_steps: false }),
        adding("Scale in by steps", New::Alarm { direction: Direction::In, with_steps: true }),
        adding("Scale in by a simple rule", New::Alarm { direction: Direction::In, with_steps: false }),
    ];
    let rules_where = move |test: fn(&Group, &Rule) -> bool| {
        group.memo(move |group| {
            group.rules.iter().filter(|rule| test(group, rule)).map(|rule| rule.id).collect::<Vec<Id>>()
        })
    };
    let idle = rules_where(|group, rule| rule.tracking().is_none() && group.runners(rule.id).is_empty());
    let alarms = group.memo(|group| group.alarms.iter().map(|alarm| alarm.id).collect());
    let tasks = group.memo(|group| group.tasks.iter().map(|task| task.id).collect());
    let notifications =
        group.memo(|group| group.notifications.iter().map(|notification| notification.id).collect());
    let is_planning_campaign = RwSignal::new(false);
    row![
        own_fields(group),
        heading("Event-triggered tasks", menu("link", "+ Add task", kinds)),
        cards(rules_where(|_, rule| rule.tracking().is_some()), None, move |id| rule::card(group, id)),
        cards(alarms, None, move |id| alarm::card(group, id)),
        heading(
            "Scheduled tasks",
            div(
                "actions",
                row![
                    link("+ Add campaign window", move || is_planning_campaign.set(true)),
                    link("+ Add scheduled task", move || app.apply([group.with(Group::usual_task)]))
                ]
            )
        ),
        shown_if(Memo::new(move |_| is_planning_campaign.get()), move || campaign::form(
            group,
            is_planning_campaign
        )),
        cards(tasks, None, move |id| task::card(group, id)),
        shown_if(Memo::new(move |_| !idle.with(Vec::is_empty)), || heading(
            "Rules that no task runs",
            nothing()
        )),
        cards(idle, None, move |id| rule::card(group, id)),
        heading(
            "Notifications",
            link("+ Add notification", move || app.apply([Edit::Add(New::Notification)]))
        ),
        cards(notifications, None, move |id| notification(group, id)),
    ]
}

/// A link that makes one edit.
fn action(group: Part<Group>, label: &'static str, edit: Edit) -> AnyView {
    link(label, move || group.app.apply([edit.clone()]))
}

fn own_fields(group: Part<Group>) -> AnyView {
    let cooldown = (
        "Default cooldown",
        "After an activity ends, event-triggered tasks wait this long. Scheduled tasks do not.",
    );
    let climb = super::climb(0);
    let words = row![
        "Group ",
        editable!(group.name, Value::Name).text(("Group name", NAME_HELP)),
        " keeps ",
        editable!(group.minimum, Value::Minimum).integer(("Minimum", "No rule takes the group below this.")),
        " to ",
        editable!(group.maximum, Value::Maximum).integer(("Maximum", "No rule takes the group above this.")),
        " instances. Cooldown ",
        editable!(group.cooldown, Value::Cooldown).duration(cooldown),
        div("conversion", crate::web::controls::live_text(move || climb.get())),
    ];
    let desired = ("Desired size", "Optional. With one, a scheduled task that sets bounds must set it too.");
    let regions = catalogue::REGIONS.map(str::to_owned).into();
    let id = ("Group id", "Of a group that exists. Leave empty to create one.");
    let active = ("Active", "Nothing runs in a group that is not active.");
    let details = row![
        labelled("Desired size", editable!(group.desired, Value::Desired).optional_integer(desired)),
        labelled(
            "Region",
            editable!(group.region, Value::Region).suggesting(("Region", "Such as cn-hangzhou."), regions)
        ),
        labelled("Group id", editable!(group.id, Value::GroupId).text(id)),
        labelled("vSwitches", vswitches(group)),
        labelled("State", editable!(group.active, Value::Active).checkbox(active)),
    ];
    let title = div("card-title", row!["Alibaba Cloud scaling group"]);
    card(
        "Scaling group".into(),
        row![title, div("sentence", words), guesses(group), more("Details of the group", details)],
    )
}

fn vswitches(group: Part<Group>) -> AnyView {
    let help = "Ids such as vsw-bp1a2b3c, with commas between. A new group needs at least one.";
    let split =
        |text: &str| Ok(text.split([',', ';', ' ']).filter(|id| !id.is_empty()).map(str::to_owned).collect());
    let ids = group.field(Group::vswitches, Value::VSwitches);
    ids.typed(("vSwitches", help), Vec::new(), Box::new(|ids: &Vec<String>| ids.join(", ")), Box::new(split))
}

fn guesses(group: Part<Group>) -> AnyView {
    when(group.memo(Group::guesses_in_words), move |fields| {
        let Some(fields) = fields else { return nothing() };
        let text = format!(
            "Guessed for the preview, and left out of every export: the {fields}. Type the real values, or open the group's reply too."
        );
        div("callout warning", row![text])
    })
}

fn notification(group: Part<Group>, id: Id) -> Option<AnyView> {
    let notification =
        group.part((id, 0), move |group| group.notifications.iter().find(|other| other.id == id).cloned())?;
    let events = editable!(notification.events, Value::Events);
    let checkbox = |event: &'static NotificationType| {
        let set = move |chosen: &mut Vec<NotificationType>, on: bool| {
            let is_chosen =
                |other: &NotificationType| if other == event { on } else { chosen.contains(other) };
            *chosen = NotificationType::ALL.iter().copied().filter(is_chosen).collect();
        };
        events
            .map(|chosen| chosen.contains(event), set)
            .checkbox((event.words(), "Send a notification when this happens."))
    };
    let about = (
        "Where to notify",
        "CloudMonitor, or an MNS queue or topic. The script fills in the region and the account.",
    );
    let content = row![
        div("corner", remove_button("this notification", move || group.app.apply([Edit::Remove((id, 0))]))),
        div("sentence padded", row!["Notify ", editable!(notification.arn, Value::Arn).text(about)]),
        div("checks", list(NotificationType::ALL.iter().map(checkbox))),
        div("conversion", row!["Routing to e-mail, SMS or a webhook is finished in CloudMonitor."]),
    ];
    Some(card("Notification".into(), content))
}

/// A system metric from the catalogue, or any name for a custom one.
fn metric(name: Lens<String>, is_custom: Memo<bool>, is_offered: fn(&str) -> bool) -> AnyView {
    when(is_custom, move |is_custom| {
        if is_custom {
            let help =
                "The name that you report to CloudMonitor. Queue depth and latency get fitting sample loads.";
            return name.suggesting(("Metric", help), catalogue::CUSTOM_SAMPLES.map(str::to_owned).into());
        }
        let offered = catalogue::METRICS.iter().filter(|metric| is_offered(metric.name));
        let options = offered.map(|metric| (metric.name.to_owned(), metric.label.to_owned())).collect();
        name.pick(
            ("Metric", "Those marked (agent) need the CloudMonitor agent on each instance."),
            options,
            String::clone,
        )
    })
}

impl Lens<i64> {
    fn period(self) -> AnyView {
        let about = ("Statistical period", "The metric is judged once for each period, as it closes.");
        self.pick(about, PERIODS.map(|period| (period, words::duration(period))).into(), |period| {
            words::duration(*period)
        })
    }
}
