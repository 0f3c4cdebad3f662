//! Scaling rules: inside the task that runs them, or on a card of their own.

use leptos::prelude::*;

use super::{NAME_HELP, action, bands, metric};
use crate::alibaba::{
    Adjustment, Edit, Group, MetricType, Rule, RuleKind, Simple, Steps, Tracking, Value, catalogue,
};
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{
    About, Lens, Part, div, editable, labelled, list, live, more, nothing, row, span, when,
};
use crate::web::editor::{arrow, lit, set_aside, unit_suffix};
use crate::web::memo::Memo;
use crate::words;

pub const METRIC_TYPE: About = ("Kind of metric", "One of the system's, or one that you report yourself.");
const ADJUSTMENT: About =
    ("Kind of change", "By a number of instances, by a percentage of the size, or to a total.");
const LEAST: About = ("Minimum step", "For a percentage only: the fewest instances that it moves.");
const WARM_UP: About = ("Warm-up", "For this long, new instances count towards the next scale-out.");

pub fn part(group: Part<Group>, id: Id) -> Option<Part<Rule>> {
    group.part((id, 0), move |group| group.rule(id).cloned())
}

pub fn simple_part(rule: Part<Rule>) -> Option<Part<Simple>> {
    rule.part(rule.ids, |rule| rule.simple().copied())
}

fn steps_part(rule: Part<Rule>) -> Option<Part<Steps>> {
    rule.part(rule.ids, |rule| rule.steps().cloned())
}

pub fn name(rule: Part<Rule>) -> AnyView {
    editable!(rule.name, Value::Name).text(("Rule name", NAME_HELP))
}

/// A rule that no task of the user's runs.
pub fn card(group: Part<Group>, id: Id) -> Option<AnyView> {
    let rule = part(group, id)?;
    let (what, body, rare) = match rule.part(rule.ids, |rule| rule.tracking().cloned()) {
        Some(fields) => ("target tracking", tracking(rule, fields), tracking_details(fields)),
        None => {
            let changes: Vec<String> =
                rule.get().adjustments().iter().map(|(kind, value)| kind.label(*value)).collect();
            let words = if changes.is_empty() {
                "Kept and exported as it is, and not simulated.".to_owned()
            } else {
                format!("It changes the size by {}. Any task can run it.", words::either(changes))
            };
            ("", div("conversion", row![words]), nothing())
        }
    };
    let title = div("card-title", row![name(rule), span("muted aside", what)]);
    let rare = row![rare, div("actions", action(group, "Delete rule", Edit::Remove((id, 0))))];
    let content = row![title, more("More about this rule", rare), body];
    Some(lit("card", rule.memo(|rule| rule.name.clone()).into(), (id, 0), content))
}

/// A rule inside the card of the alarm that runs it.
pub fn run_by(group: Part<Group>, alarm: Id, id: Id) -> Option<AnyView> {
    let rule = part(group, id)?;
    let condition = group.memo(move |group| {
        group.alarm(alarm).and_then(|alarm| alarm.conditions.first().cloned()).unwrap_or_default()
    });
    let stepped = rule.field(|rule| rule.steps().is_some(), Value::Stepped);
    let about = (
        "Kind of rule",
        "A simple rule makes one fixed change. A step rule changes more for a larger breach.",
    );
    let shape = stepped.memo(|stepped| *stepped);
    let head = row![
        "Run the ",
        stepped.either(about, "simple rule", "step rule"),
        " ",
        name(rule),
        when(shape, move |_| row![simple_part(rule).map(|fields| row![": ", simple(fields)])])
    ];
    let details =
        when(shape, move |_| row![simple_part(rule).map(simple_details), steps_part(rule).map(step_details)]);
    let unlink = action(group, "Stop running this rule", Edit::Unlink { alarm, rule: id });
    let steps_aside = rule.memo(|rule| match &rule.set_aside {
        Some(RuleKind::Steps(steps)) if steps.steps.len() > 1 => steps.steps.len(),
        _ => 0,
    });
    let content = row![
        div("sentence padded", head),
        more("More about this rule", row![details, div("actions", unlink)]),
        sharing(group, alarm, id),
        set_aside(steps_aside, "step"),
        when(shape, move |_| row![
            steps_part(rule).map(|steps| bands::editor(group, alarm, steps, condition))
        ])
    ];
    Some(div("inner", content))
}

/// Says which other tasks run the rule too, since an edit to it reaches them all.
pub fn sharing(group: Part<Group>, task: Id, rule: Id) -> AnyView {
    let others = group.memo(move |group| {
        let others = group.runners(rule).into_iter().filter(|runner| *runner != task);
        others.map(|runner| group.name_of(runner).to_owned()).collect::<Vec<_>>()
    });
    when(others, move |others| {
        if others.is_empty() {
            return nothing();
        }
        let words =
            format!("Shared with {}, so an edit to this rule reaches there too. ", words::all(others));
        div("conversion", row![words, action(group, "Use a copy here", Edit::Unshare { task, rule })])
    })
}

/// "add 3", "remove 20 %" or "set to 10".
pub fn change(value: Lens<i64>, adjustment: Memo<Adjustment>) -> AnyView {
    when(adjustment, move |adjustment| {
        if adjustment == Adjustment::Total {
            return row!["set to ", value.count(("Total", "The size that the group goes to."))];
        }
        let sign = |removes: bool| if removes { -1 } else { 1 };
        let removes =
            value.map(|value| *value < 0, move |value, removes| *value = value.abs().max(1) * sign(removes));
        let amount = value.magnitude(
            ("Amount", "The result is cut to the group's minimum and maximum."),
            adjustment == Adjustment::Percent,
        );
        row![
            removes.unplaced().either(("Add or remove", "Which way the size changes."), "add", "remove"),
            " ",
            span("together", row![amount, (adjustment == Adjustment::Percent).then(|| span("unit", "%"))]),
        ]
    })
}

pub fn simple(rule: Part<Simple>) -> AnyView {
    change(editable!(rule.value, Value::Change), rule.memo(|rule| rule.adjustment))
}

pub fn simple_details(rule: Part<Simple>) -> AnyView {
    let cooldown =
        ("Cooldown", "Applies after this rule, in place of the group's. Leave empty for the group's.");
    row![
        labelled("Change", editable!(rule.adjustment, Value::Adjustment).choose(ADJUSTMENT)),
        labelled("Minimum step", editable!(rule.least, Value::Least).optional_integer(LEAST)),
        labelled("Own cooldown", editable!(rule.cooldown, Value::OwnCooldown).optional_duration(cooldown)),
    ]
}

fn step_details(rule: Part<Steps>) -> AnyView {
    row![
        labelled("Change", editable!(rule.adjustment, Value::Adjustment).choose(ADJUSTMENT)),
        labelled("Minimum step", editable!(rule.least, Value::Least).optional_integer(LEAST)),
        labelled("Warm-up", editable!(rule.warm_up, Value::WarmUp).duration(WARM_UP))
    ]
}

fn tracking(rule: Part<Rule>, fields: Part<Tracking>) -> AnyView {
    let app = rule.app;
    let alarms =
        rule.memo(move |rule| rule.generated_alarms(app.read(|design| design.assumptions.scale_in_factor)));
    let generated = live(move || {
        list(alarms.get().iter().zip([Direction::Out, Direction::In]).map(|(alarm, way)| {
            let words =
                format!(" {} for {} × {}", alarm.trigger(), alarm.count, words::duration(alarm.period()));
            div("", row![arrow(way), words])
        }))
    });
    let unit = Memo::new(move |_| {
        alarms.with(|all| all.first().map_or("", |alarm| alarm.watched(&alarm.conditions[0]).unit))
    });
    let is_custom = fields.memo(|fields| fields.metric_type == MetricType::Custom);
    let target = ("Target", "The service works out how many instances bring the metric here.");
    let words = row![
        "Keep ",
        metric(editable!(fields.metric, Value::Metric), is_custom, catalogue::can_be_tracked),
        " near ",
        span(
            "together",
            row![editable!(fields.target, Value::Target).number(target, unit), unit_suffix(unit)]
        ),
        ". Warm-up ",
        editable!(fields.warm_up, Value::WarmUp).duration(WARM_UP),
        " ",
        editable!(fields.disable_scale_in, Value::DisableScaleIn)
            .checkbox(("Disable scale-in", "The rule then only adds instances.")),
    ];
    row![
        div("sentence", words),
        div("conversion", row!["The service generates these tasks, which cannot be edited:", generated])
    ]
}

fn tracking_details(rule: Part<Tracking>) -> AnyView {
    let out = ("Periods before scale-out", "The service's default is 3.");
    let back = ("Periods before scale-in", "The service's default is 15.");
    let dimensions = editable!(rule.dimensions, Value::Dimensions);
    row![
        labelled("Kind of metric", editable!(rule.metric_type, Value::MetricType).choose(METRIC_TYPE)),
        labelled("Period", editable!(rule.period, Value::Period).period()),
        labelled("Scale out after", editable!(rule.out_count, Value::OutCount).integer(out)),
        labelled("Scale in after", editable!(rule.in_count, Value::InCount).integer(back)),
        labelled("Dimensions", dimensions.pairs("+ Add dimension", "Requests per server need rulePool.")),
    ]
}
