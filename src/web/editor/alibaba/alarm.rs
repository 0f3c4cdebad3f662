//! The card for an event-triggered task.

use leptos::prelude::*;

use super::{NAME_HELP, effective, metric, rule};
use crate::alibaba::{Alarm, Condition, Group, MetricType, RuleKind, RuleRef, Simple, catalogue};
use crate::finding::{Id, Place};
use crate::sim::Direction;
use crate::web::controls::{
    button, div, each, each_index, labelled, link, list, live, menu, more, nothing, remove_button, row, span,
    when,
};
use crate::web::editor::{arrow, lit, unit_suffix};
use crate::web::lens::{Lens, field};
use crate::web::memo::Memo;
use crate::web::state::reveal;

pub fn card(group: Lens<Group>, id: Id) -> Option<AnyView> {
    let alarm =
        group.part(move |it| it.alarm(id).cloned(), move |it, change| it.edit_alarm(id, change))?.at(id, 0);
    let direction =
        group.memo(move |it| it.alarm(id).map_or(Direction::None, |alarm| it.direction_of(alarm)));
    let custom = alarm.memo(|it| it.metric_type == MetricType::Custom);
    let conditions = field!(alarm.conditions);
    let count = field!(alarm.count).integer(("Trigger after", "How many periods in a row must breach."));
    let words = row![
        "When ",
        each_index(conditions, move |it, index| condition(group, alarm, it.at(id, index as Id + 1), custom)),
        " for ",
        count,
        " periods"
    ];
    let lacks_partner = group.memo(move |it| {
        direction.get() == Direction::Out
            && it.all_alarms(0.0).iter().all(|other| it.direction_of(other) != Direction::In)
    });
    let add_partner = move || {
        group.update(|it| {
            it.add_partner(id);
            it.alarms.last().inspect(|added| reveal(&Place::item(added.id, "name")));
        });
    };
    let content = row![
        div(
            "card-title",
            row![
                when(direction, arrow),
                field!(alarm.name).text(("Task name", NAME_HELP)),
                when(alarm.memo(|it| it.enabled), |on| span("muted aside", if on { "" } else { "disabled" }))
            ]
        ),
        more("More about this task", rare_fields(group, alarm)),
        div("sentence", words),
        when(custom, move |custom| if custom { custom_fields(alarm) } else { nothing() }),
        each(
            alarm.memo(|it| it
                .rules
                .iter()
                .filter_map(|it| if let RuleRef::Rule(id) = it { Some(*id) } else { None })
                .collect()),
            move |rule| rule::run_by(group, id, rule)
        ),
        effective::fields(field!(alarm.effective)),
        when(lacks_partner, move |lacks| if lacks {
            div("callout", row!["Nothing scales in yet. ", link("Add its scale-in partner", add_partner)])
        } else {
            nothing()
        }),
    ];
    Some(lit("card", alarm.memo(|it| it.name.clone()).into(), (id, 0), content))
}

fn condition(group: Lens<Group>, alarm: Lens<Alarm>, it: Lens<Condition>, custom: Memo<bool>) -> AnyView {
    let (id, part) = it.ids();
    let index = part as usize - 1;
    // Steps hang on the first condition, so they follow its threshold and its side.
    let with_steps = group.map(
        move |group| {
            group.alarm(id).and_then(|alarm| alarm.conditions.get(index).cloned()).unwrap_or_default()
        },
        move |group, value| group.set_condition(id, index, value),
    );
    let with_steps = with_steps.at(id, part);
    let join = if index == 0 {
        nothing()
    } else {
        row![
            " ",
            field!(alarm.join).choose(("And or or", "Whether every condition must breach, or any one.")),
            " "
        ]
    };
    let unit = Memo::new(move |_| alarm.with(|alarm| it.with(|it| alarm.watched(it).unit)));
    row![
        join,
        field!(it.statistic).choose((
            "Statistic",
            "Across the group's instances. In the preview they are identical, so all three agree."
        )),
        " ",
        metric(field!(it.metric), custom, |_| true),
        " per ",
        field!(it.period).period(),
        " is ",
        field!(with_steps.comparison).choose(("Operator", "How the value is compared with the threshold.")),
        " ",
        span(
            "together",
            row![
                field!(with_steps.threshold)
                    .number(("Threshold", "In the metric's own unit. Steps start here.")),
                unit_suffix(unit)
            ]
        ),
        if index == 0 {
            nothing()
        } else {
            remove_button("this condition", move || alarm.update(|it| drop(it.conditions.remove(index))))
        },
    ]
}

fn custom_fields(alarm: Lens<Alarm>) -> AnyView {
    let about =
        ("Application group", "The id of the CloudMonitor application group that the metric is reported to.");
    div(
        "sentence",
        row![
            "It is a custom metric of application group ",
            field!(alarm.application_group).optional_integer(about)
        ],
    )
}

fn rare_fields(group: Lens<Group>, alarm: Lens<Alarm>) -> AnyView {
    let id = alarm.ids().0;
    let set_type = |it: &mut Alarm, kind| {
        it.metric_type = kind;
        let first = if kind == MetricType::Custom { catalogue::CUSTOM_SAMPLES[0] } else { catalogue::CPU };
        it.conditions.iter_mut().for_each(|condition| first.clone_into(&mut condition.metric));
    };
    let add_condition = move || {
        alarm.update(|it| {
            it.conditions.extend(
                it.conditions.last().cloned().or(Some(Condition { period: 60, ..Default::default() })),
            )
        })
    };
    let add_new = move || {
        group.update(|it| {
            let value = if it.alarm(id).is_some_and(|alarm| it.direction_of(alarm) == Direction::In) {
                -1
            } else {
                1
            };
            let rule = it.add_rule("rule", RuleKind::Simple(Simple { value, ..Simple::default() }));
            it.edit_alarm(id, |alarm| alarm.rules.push(RuleRef::Rule(rule)));
        });
    };
    let others = live(move || {
        let free = |rule: &crate::alibaba::Rule| rule.simple().is_some() || rule.steps().is_some();
        let rules = group.with(|it| {
            it.rules
                .iter()
                .filter(|rule| free(rule) && alarm.with(|it| !it.rules.contains(&RuleRef::Rule(rule.id))))
                .cloned()
                .collect::<Vec<_>>()
        });
        list(rules.into_iter().map(|rule| {
            button("", rule.name, move || alarm.update(|it| it.rules.push(RuleRef::Rule(rule.id))))
        }))
    });
    let duplicate = move || group.update(|it| reveal(&Place::item(it.add_alarm(alarm.get()), "name")));
    row![
        labelled(
            "State",
            field!(alarm.enabled).checkbox(("Enabled", "A disabled task is created and then switched off."))
        ),
        labelled(
            "Kind of metric",
            alarm
                .map(|it| it.metric_type, set_type)
                .named("metric_type")
                .choose(("Kind of metric", "One of the system's, or one that you report yourself."))
        ),
        labelled(
            "Dimensions",
            field!(alarm.dimensions).pairs("+ Add dimension", "Narrows the metric, as in device = eth0.")
        ),
        labelled(
            "Description",
            field!(alarm.description).text(("Description", "2 to 255 characters, or none."))
        ),
        div(
            "actions",
            row![
                link("+ Add condition", add_condition),
                menu("link", "+ Run another rule", row![button("", "A new rule", add_new), others]),
                link("Duplicate", duplicate),
                link("Delete task", move || group.update(|it| it.remove(id))),
            ]
        ),
    ]
}
