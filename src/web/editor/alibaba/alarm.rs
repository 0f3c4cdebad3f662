//! The card for an event-triggered task.

use leptos::prelude::*;

use super::{NAME_HELP, action, effective, metric, rule};
use crate::alibaba::{Alarm, Edit, Group, MetricType, New, Value};
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{
    Part, button, div, each, editable, labelled, list, live, menu, more, remove_button, row, shown_if, span,
    when,
};
use crate::web::editor::{arrow, lit, unit_suffix};
use crate::web::memo::Memo;

pub fn card(group: Part<Group>, id: Id) -> Option<AnyView> {
    let alarm = group.part((id, 0), move |group| group.alarm(id).cloned())?;
    let direction =
        group.memo(move |group| group.alarm(id).map_or(Direction::None, |alarm| group.direction_of(alarm)));
    let is_custom = alarm.memo(|alarm| alarm.metric_type == MetricType::Custom);
    let words = row![
        "When ",
        each(alarm.memo(|alarm| (1..=alarm.conditions.len() as Id).collect()), move |part| condition(
            alarm, part, is_custom
        )),
        " for ",
        editable!(alarm.count, Value::Count)
            .integer(("Trigger after", "How many periods in a row must breach.")),
        " periods"
    ];
    let lacks_partner = group.memo(move |group| {
        direction.get() == Direction::Out
            && group.all_alarms(0.0).iter().all(|other| group.direction_of(other) != Direction::In)
    });
    let offer_partner = move || {
        let add = action(group, "Add its scale-in partner", Edit::Add(New::Partner { of: id }));
        div("callout", row!["Nothing scales in yet. ", add])
    };
    let title = row![
        when(direction, arrow),
        editable!(alarm.name, Value::Name).text(("Task name", NAME_HELP)),
        shown_if(alarm.memo(|alarm| !alarm.enabled), || span("muted aside", "disabled"))
    ];
    let rules =
        group.memo(move |group| alarm.with(|alarm| group.rules_of(alarm).map(|rule| rule.id).collect()));
    let content = row![
        div("card-title", title),
        more("More about this task", rare_fields(group, alarm)),
        div("sentence", words),
        shown_if(is_custom, move || custom_fields(alarm)),
        each(rules, move |rule| rule::run_by(group, id, rule)),
        effective::fields(editable!(alarm.effective, Value::Effective)),
        shown_if(lacks_partner, offer_partner),
    ];
    Some(lit("card", alarm.memo(|alarm| alarm.name.clone()).into(), (id, 0), content))
}

fn condition(alarm: Part<Alarm>, part: Id, is_custom: Memo<bool>) -> Option<AnyView> {
    let ids = (alarm.ids.0, part);
    let condition = alarm.part(ids, move |alarm| alarm.conditions.get(part as usize - 1).cloned())?;
    let join = (part > 1).then(|| {
        row![
            " ",
            editable!(alarm.join, Value::Join)
                .choose(("And or or", "Whether every condition must breach, or any one.")),
            " "
        ]
    });
    let unit = alarm.memo(move |alarm| condition.with(|condition| alarm.watched(condition).unit));
    let statistic =
        ("Statistic", "Across the group's instances. In the preview they are identical, so all three agree.");
    let threshold = ("Threshold", "In the metric's own unit. Steps start here.");
    Some(row![
        join,
        editable!(condition.statistic, Value::Statistic).choose(statistic),
        " ",
        metric(editable!(condition.metric, Value::Metric), is_custom, |_| true),
        " per ",
        editable!(condition.period, Value::Period).period(),
        " is ",
        editable!(condition.comparison, Value::Comparison)
            .choose(("Operator", "How the value is compared with the threshold.")),
        " ",
        span(
            "together",
            row![editable!(condition.threshold, Value::Threshold).number(threshold, unit), unit_suffix(unit)]
        ),
        (part > 1).then(|| remove_button("this condition", move || alarm.app.apply([Edit::Remove(ids)]))),
    ])
}

fn custom_fields(alarm: Part<Alarm>) -> AnyView {
    let about =
        ("Application group", "The id of the CloudMonitor application group that the metric is reported to.");
    let field = editable!(alarm.application_group, Value::ApplicationGroup).optional_integer(about);
    div("sentence", row!["It is a custom metric of application group ", field])
}

fn rare_fields(group: Part<Group>, alarm: Part<Alarm>) -> AnyView {
    let id = alarm.ids.0;
    let running = move |label: String, edit: Edit| button("", label, move || group.app.apply([edit.clone()]));
    let others = live(move || {
        group.with(|group| {
            let own: Vec<Id> = alarm.with(|alarm| group.rules_of(alarm).map(|rule| rule.id).collect());
            let runnable =
                group.rules.iter().filter(|rule| rule.simple().is_some() || rule.steps().is_some());
            let others = runnable.filter(|rule| !own.contains(&rule.id));
            list(others.map(|rule| running(rule.name.clone(), Edit::Link { alarm: id, rule: rule.id })))
        })
    });
    let actions = row![
        action(group, "+ Add condition", Edit::Add(New::Condition { alarm: id })),
        menu(
            "link",
            "+ Run another rule",
            row![running("A new rule".to_owned(), Edit::Add(New::Rule { alarm: id })), others]
        ),
        action(group, "Duplicate", Edit::Duplicate(id)),
        action(group, "Delete task", Edit::Remove((id, 0))),
    ];
    let enabled = ("Enabled", "A disabled task is created and then switched off.");
    let dimensions = editable!(alarm.dimensions, Value::Dimensions);
    row![
        labelled("State", editable!(alarm.enabled, Value::Enabled).checkbox(enabled)),
        labelled("Kind of metric", editable!(alarm.metric_type, Value::MetricType).choose(rule::METRIC_TYPE)),
        labelled(
            "Dimensions",
            dimensions.pairs("+ Add dimension", "Narrows the metric, as in device = eth0.")
        ),
        labelled(
            "Description",
            editable!(alarm.description, Value::Description)
                .text(("Description", "2 to 255 characters, or none."))
        ),
        div("actions", actions),
    ]
}
