//! One rule as a sentence, with its rare fields folded away.

use leptos::prelude::*;

use crate::azure::{Action, Dimension, Edit, Profile, Rule, Setting, Value, catalogue};
use crate::choice::Choice;
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{
    Lens, Part, div, each_index, editable, field, labelled, link, more, remove_button, row, shown_if, span,
    when,
};
use crate::web::editor::{arrow, lit, unit_suffix};
use crate::web::memo::Memo;
use crate::words;

pub fn sentence(setting: Part<Setting>, profile: Part<Profile>, id: Id) -> Option<AnyView> {
    let ids = (profile.ids.0, id);
    let rule = profile.part(ids, move |profile| profile.rule(id).cloned())?;
    let watched = setting.memo(move |setting| rule.with(|rule| setting.watched_by(rule)));
    let aggregation =
        ("Time aggregation", "How the window's samples are merged into the one value that is compared.");
    let unit = Memo::new(move |_| watched.get().unit);
    let threshold =
        editable!(rule.threshold, Value::Threshold).number(("Threshold", "In the metric's own unit."), unit);
    let cooldown = ("Cooldown", "How long this rule waits after any scale action: 1 min to 7 days.");
    let is_per_instance =
        rule.memo(move |rule| setting.app.read(|design| rule.is_per_instance(&design.assumptions)));
    let words = row![
        "When ",
        editable!(rule.aggregation, Value::Aggregation).choose(aggregation),
        " ",
        metric(setting, rule),
        shown_if(is_per_instance, || row![" per instance"]),
        " over ",
        editable!(rule.window, Value::Window)
            .duration(("Window", "How far the rule looks back: 5 min to 12 h.")),
        " is ",
        editable!(rule.operator, Value::Operator)
            .choose(("Operator", "How the value is compared with the threshold.")),
        " ",
        span("together", row![threshold, unit_suffix(unit), ","]),
        " go ",
        action(rule),
        ", then wait ",
        editable!(rule.cooldown, Value::Cooldown).duration(cooldown),
    ];
    let actions = row![
        link("Duplicate", move || rule.app.apply([Edit::Duplicate(ids)])),
        link("Delete rule", move || rule.app.apply([Edit::Remove(ids)]))
    ];
    let direction = rule.memo(|rule| rule.direction);
    let label = Signal::derive(move || {
        format!("{} on {}", words::capitalised(direction.get().words()), watched.get().label)
    });
    let content = row![
        when(direction, arrow),
        div("sentence", words),
        more("More about this rule", row![rare_fields(rule), div("actions", actions)])
    ];
    Some(lit("rule", label, ids, content))
}

fn metric(setting: Part<Setting>, rule: Part<Rule>) -> AnyView {
    let kind = setting.memo(move |setting| rule.with(|rule| setting.kind_watched_by(rule)));
    let metric = editable!(rule.metric, Value::Metric);
    let about = ("Metric", "What the rule watches. Any other name can be typed under the three dots.");
    when(kind, move |kind| match catalogue::metrics(kind) {
        [] => metric.text(about),
        known => {
            let options = known.iter().map(|metric| (metric.name.to_owned(), metric.label.to_owned()));
            metric.pick(about, options.collect(), String::clone)
        }
    })
}

fn action(rule: Part<Rule>) -> AnyView {
    let kind = move |is_inward: bool| {
        let way = if is_inward { "down" } else { "up" };
        let words = [
            (Action::NextSize, "one size"),
            (Action::ChangeCount, "by"),
            (Action::Percent, "by percent"),
            (Action::ExactCount, "to"),
        ];
        let options = words.map(|(action, words)| (action, format!("{way} {words}")));
        let about =
            ("Action", "One size is the next that the service allows, which is what Service Bus needs.");
        editable!(rule.action, Value::Action).pick(about, options.into(), |action| action.words().to_owned())
    };
    let amount = move || {
        let about = ("Amount", "A count, a percentage or a total, as the action says.");
        row![
            " ",
            editable!(rule.value, Value::Amount)
                .change(about, rule.memo(|rule| rule.action == Action::Percent))
        ]
    };
    // "One size" needs no amount, but a field that is being typed in stays.
    let has_amount = Memo::new(move |last: Option<&bool>| {
        rule.with(|rule| rule.action != Action::NextSize || rule.value != 1)
            || (last == Some(&true) && rule.app.editing.draft.with(Option::is_some))
    });
    row![when(rule.memo(|rule| rule.direction == Direction::In), kind), shown_if(has_amount, amount)]
}

fn dimensions(rule: Part<Rule>) -> AnyView {
    let all = editable!(rule.dimensions, Value::Dimensions);
    let one = move |dimension: Lens<Dimension>, index| {
        let split = |text: &str| {
            Ok(text.split(',').map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned).collect())
        };
        let about = ("Dimension values", "Separated by commas.");
        let values = field!(dimension.values).typed(
            about,
            Vec::new(),
            Box::new(|values| values.join(", ")),
            Box::new(split),
        );
        let usual = ["EntityName", "Replica", "Instance"].map(str::to_owned).into();
        let name =
            field!(dimension.name).suggesting(("Dimension", "Such as EntityName, for one queue."), usual);
        let operator = field!(dimension.operator)
            .choose(("Dimension operator", "Whether the values are kept or left out."));
        div(
            "",
            row![
                name,
                " ",
                operator,
                " ",
                values,
                remove_button("this dimension", move || all.remove(index))
            ],
        )
    };
    row![
        each_index(all, one),
        link("+ Add dimension", move || all.update(|all| all.push(Dimension::default())))
    ]
}

fn rare_fields(rule: Part<Rule>) -> AnyView {
    let statistic = ("Time grain statistic", "How the instances' values are merged into one sample.");
    let samples = row![
        editable!(rule.statistic, Value::Statistic).choose(statistic),
        " per ",
        editable!(rule.grain, Value::Grain)
            .duration(("Time grain", "The length of one sample, usually 1 min.")),
    ];
    let direction = ("Direction", "A rule with no direction never acts.");
    let divided =
        ("Divide by the instance count", "For totals such as a queue's length, never for percentages.");
    let namespace = ("Metric namespace", "Usually the resource's type in lower case. It may be empty.");
    let resource = ("Metric resource id", "To watch another resource, such as a queue, paste its id.");
    let location = ("Metric resource location", "Only needed for some resources.");
    row![
        labelled("Direction", editable!(rule.direction, Value::Direction).choose(direction)),
        labelled("Samples", samples),
        labelled("Totals", editable!(rule.divided, Value::Divided).checkbox(divided)),
        labelled(
            "Metric name",
            editable!(rule.metric, Value::Metric).text(("Metric name", "As Azure Monitor spells it."))
        ),
        labelled("Namespace", editable!(rule.namespace, Value::Namespace).symbolic(namespace)),
        labelled("Other resource", editable!(rule.resource, Value::Resource).symbolic(resource)),
        labelled(
            "Its location",
            editable!(rule.resource_location, Value::ResourceLocation).symbolic(location)
        ),
        labelled("Dimensions", dimensions(rule)),
    ]
}
