//! One rule as a sentence, with its rare fields folded away.

use leptos::prelude::*;

use crate::azure::{Action, Dimension, Kind, Profile, Rule, Setting, catalogue};
use crate::choice::Choice;
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{div, each_index, labelled, link, more, nothing, remove_button, row, span, when};
use crate::web::editor::{arrow, lit, unit_suffix};
use crate::web::lens::{Lens, field};
use crate::web::memo::Memo;

pub fn sentence(setting: Lens<Setting>, profile: Lens<Profile>, id: Id) -> Option<AnyView> {
    let rule = profile.part(
        move |it| it.rule(id).cloned(),
        move |it, change| it.rules.iter_mut().filter(|it| it.id == id).for_each(change),
    )?;
    let rule = rule.at(profile.ids().0, id);
    let watched = setting.memo(move |it| rule.with(|rule| it.watched_by(rule)));
    let words = row![
        "When ",
        field!(rule.aggregation).choose((
            "Time aggregation",
            "How the window's samples are merged into the one value that is compared."
        )),
        " ",
        metric(setting, rule),
        when(rule.memo(|it| it.divided), |divided| if divided { row![" per instance"] } else { nothing() }),
        " over ",
        field!(rule.window).duration(("Window", "How far the rule looks back: 5 min to 12 h.")),
        " is ",
        field!(rule.operator).choose(("Operator", "How the value is compared with the threshold.")),
        " ",
        span(
            "together",
            row![
                field!(rule.threshold).number(("Threshold", "In the metric's own unit.")),
                unit_suffix(Memo::new(move |_| watched.get().unit)),
                ","
            ]
        ),
        " go ",
        action(rule),
        ". Cooldown ",
        field!(rule.cooldown)
            .duration(("Cooldown", "How long this rule waits after any scale action: 1 min to 7 days.")),
    ];
    let actions = row![
        link("Duplicate", move || profile.update(|it| it.add_rule(rule.get()))),
        link("Delete rule", move || profile.update(|it| it.rules.retain(|it| it.id != id)))
    ];
    let label = Signal::derive(move || {
        format!(
            "{} on {}",
            crate::words::capitalised(rule.with(|it| it.direction.words())),
            watched.get().label
        )
    });
    let content = row![
        when(rule.memo(|it| it.direction), arrow),
        div("sentence", words),
        more("More about this rule", row![rare_fields(rule), div("actions", actions)])
    ];
    Some(lit("rule", label, rule.ids(), content))
}

fn metric(setting: Lens<Setting>, rule: Lens<Rule>) -> AnyView {
    let kind = setting.memo(move |it| {
        rule.with(|rule| if rule.resource.is_empty() { it.target.kind } else { Kind::of_id(&rule.resource) })
    });
    let about = ("Metric", "What the rule watches. Any other name can be typed under the three dots.");
    when(kind, move |kind| match catalogue::metrics(kind) {
        [] => field!(rule.metric).text(about),
        known => field!(rule.metric).pick(
            about,
            known.iter().map(|it| (it.name.to_owned(), it.label.to_owned())).collect(),
            String::clone,
        ),
    })
}

fn action(rule: Lens<Rule>) -> AnyView {
    let kind = rule
        .map(
            |it| it.action,
            |it, action| (it.action, it.value) = (action, if action == Action::Percent { 50 } else { 1 }),
        )
        .named("action");
    let options = move |way: &str| {
        let words = [
            (Action::NextSize, "one size"),
            (Action::ChangeCount, "by"),
            (Action::Percent, "by percent"),
            (Action::ExactCount, "to"),
        ];
        words.map(|(action, words)| (action, format!("{way} {words}"))).into()
    };
    let about = ("Action", "One size is the next that the service allows, which is what Service Bus needs.");
    row![
        when(rule.memo(|it| it.direction == Direction::In), move |inward| kind.pick(
            about,
            options(if inward { "down" } else { "up" }),
            |it| it.words().to_owned()
        )),
        when(rule.memo(|it| it.action == Action::NextSize && it.value == 1), move |plain| match plain {
            true => nothing(),
            false => row![
                " ",
                field!(rule.value)
                    .integer(("Amount", "A count, a percentage or a total, as the action says."))
            ],
        }),
    ]
}

fn rare_fields(rule: Lens<Rule>) -> AnyView {
    let dimensions = field!(rule.dimensions);
    let dimension = move |it: Lens<Dimension>, index| {
        let split = |text: &str| {
            Ok(text.split(',').map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned).collect())
        };
        let values = field!(it.values).typed(
            ("Dimension values", "Separated by commas."),
            Vec::new(),
            Box::new(|values| values.join(", ")),
            Box::new(split),
        );
        let name = field!(it.name).named("dimensions").suggesting(
            ("Dimension", "Such as EntityName, for one queue."),
            ["EntityName", "Replica", "Instance"].map(str::to_owned).into(),
        );
        let operator = field!(it.operator)
            .named("dimensions")
            .choose(("Dimension operator", "Whether the values are kept or left out."));
        div(
            "",
            row![
                name,
                " ",
                operator,
                " ",
                values,
                remove_button("this dimension", move || dimensions.remove(index))
            ],
        )
    };
    let samples = row![
        field!(rule.statistic)
            .choose(("Time grain statistic", "How the instances' values are merged into one sample.")),
        " per ",
        field!(rule.grain).duration(("Time grain", "The length of one sample, usually 1 min.")),
    ];
    row![
        labelled(
            "Direction",
            field!(rule.direction).choose(("Direction", "A rule with no direction never acts."))
        ),
        labelled("Samples", samples),
        labelled(
            "Totals",
            field!(rule.divided).checkbox((
                "Divide by the instance count",
                "For totals such as a queue's length, never for percentages."
            ))
        ),
        labelled("Metric name", field!(rule.metric).text(("Metric name", "As Azure Monitor spells it."))),
        labelled(
            "Namespace",
            field!(rule.namespace).symbolic((
                "Metric namespace",
                "Usually the resource's type in lower case. It may be empty."
            ))
        ),
        labelled(
            "Other resource",
            field!(rule.resource).symbolic((
                "Metric resource id",
                "To watch another resource, such as a queue, paste its id."
            ))
        ),
        labelled(
            "Its location",
            field!(rule.resource_location)
                .symbolic(("Metric resource location", "Only needed for some resources."))
        ),
        labelled(
            "Dimensions",
            row![
                each_index(dimensions, dimension),
                link("+ Add dimension", move || dimensions.update(|it| it.push(Dimension::default())))
            ]
        ),
    ]
}
