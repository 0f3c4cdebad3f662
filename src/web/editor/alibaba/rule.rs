//! Scaling rules: inside the task that runs them, or on a card of their own.

use leptos::prelude::*;

use super::{NAME_HELP, bands, metric};
use crate::alibaba::{
    Adjustment, Group, MetricType, Rule, RuleKind, RuleRef, Simple, Step, Steps, Tracking, catalogue,
};
use crate::finding::Id;
use crate::sim::Direction;
use crate::web::controls::{div, labelled, link, list, live, more, nothing, row, span, when};
use crate::web::editor::{arrow, lit, unit_suffix};
use crate::web::lens::{Lens, field, variant};
use crate::web::memo::Memo;
use crate::words;

pub fn lens(group: Lens<Group>, id: Id) -> Option<Lens<Rule>> {
    Some(group.part(move |it| it.rule(id).cloned(), move |it, change| it.edit_rule(id, change))?.at(id, 0))
}

/// A rule that no task of the user's runs.
pub fn card(group: Lens<Group>, id: Id) -> Option<AnyView> {
    let rule = lens(group, id)?;
    let kind = field!(rule.kind);
    let delete = div("actions", link("Delete rule", move || group.update(|it| it.remove(id))));
    let (what, body, rare) = match variant!(kind, RuleKind::Tracking) {
        Some(it) => ("target tracking", tracking(rule, it), tracking_details(it)),
        None => {
            let changes = rule.with(|it| {
                it.adjustments().iter().map(|(kind, value)| kind.label(*value)).collect::<Vec<_>>()
            });
            let words = if changes.is_empty() {
                "Kept and exported as it is, and not simulated.".to_owned()
            } else {
                format!("It changes the size by {}. Any task can run it.", words::either(changes))
            };
            ("", div("conversion", row![words]), nothing())
        }
    };
    let title =
        div("card-title", row![field!(rule.name).text(("Rule name", NAME_HELP)), span("muted aside", what)]);
    Some(lit(
        "card",
        rule.memo(|it| it.name.clone()).into(),
        (id, 0),
        row![title, more("More about this rule", row![rare, delete]), body],
    ))
}

/// A rule inside the card of the alarm that runs it.
pub fn run_by(group: Lens<Group>, alarm: Id, id: Id) -> Option<AnyView> {
    const CASES: [&str; 2] = ["simple rule", "step rule"];
    let rule = lens(group, id)?;
    let kind = field!(rule.kind);
    let condition = group
        .memo(move |it| it.alarm(alarm).and_then(|it| it.conditions.first().cloned()).unwrap_or_default());
    let convert = move |it: &mut Rule, case: &str| {
        let (adjustment, value) = it.adjustments().first().copied().unwrap_or((Adjustment::Quantity, 1));
        let (lower, upper) = if condition.get_untracked().comparison.is_upward() {
            (Some(0.0), None)
        } else {
            (None, Some(0.0))
        };
        it.kind = match case == CASES[0] {
            true => RuleKind::Simple(Simple { adjustment, value, ..Simple::default() }),
            false => RuleKind::Steps(Steps {
                adjustment,
                steps: vec![Step { lower, upper, value }],
                ..Steps::default()
            }),
        };
    };
    let about = (
        "Kind of rule",
        "A simple rule makes one fixed change. A step rule changes more for a larger breach.",
    );
    let head = row![
        "Run the ",
        rule.named("kind").mode(about, &CASES, |it| CASES[usize::from(it.steps().is_some())], convert),
        " ",
        field!(rule.name).text(("Rule name", NAME_HELP))
    ];
    let shape = kind.memo(std::mem::discriminant);
    let inline = when(shape, move |_| {
        variant!(kind, RuleKind::Simple).map_or_else(nothing, |it| row![": ", simple(it)])
    });
    let below = when(shape, move |_| {
        variant!(kind, RuleKind::Steps).map_or_else(nothing, |it| bands::editor(group, alarm, it, condition))
    });
    let rare = when(shape, move |_| {
        variant!(kind, RuleKind::Simple)
            .map(simple_details)
            .or_else(|| variant!(kind, RuleKind::Steps).map(step_details))
            .unwrap_or_else(nothing)
    });
    let detach = move || {
        group.update(|it| {
            it.edit_alarm(alarm, |it| it.rules.retain(|other| *other != RuleRef::Rule(id)));
            if !it.is_used(id) {
                it.remove(id);
            }
        });
    };
    let rare =
        more("More about this rule", row![rare, div("actions", link("Stop running this rule", detach))]);
    Some(div("inner", row![div("sentence padded", row![head, inline]), rare, below]))
}

/// "add 3", "remove 20 %" or "set to 10".
pub fn change(value: Lens<i64>, adjustment: Memo<Adjustment>) -> AnyView {
    when(adjustment, move |adjustment| {
        if adjustment == Adjustment::Total {
            return row!["set to ", value.integer(("Total", "The size that the group goes to."))];
        }
        let removes =
            value.map(|it| *it < 0, |it, removes| *it = it.abs().max(1) * if removes { -1 } else { 1 });
        let amount = value.map(|it| it.abs(), |it, amount| *it = if *it < 0 { -amount } else { amount });
        let ways = vec![(false, "add".to_owned()), (true, "remove".to_owned())];
        row![
            removes.named("way").pick(
                ("Add or remove", "Which way the size changes."),
                ways,
                bool::to_string
            ),
            " ",
            span(
                "together",
                row![
                    amount.integer(("Amount", "The result is cut to the group's minimum and maximum.")),
                    if adjustment == Adjustment::Percent { span("unit", "%") } else { nothing() }
                ]
            ),
        ]
    })
}

const ADJUSTMENT: (&str, &str) =
    ("Kind of change", "By a number of instances, by a percentage of the size, or to a total.");
const LEAST: (&str, &str) = ("Minimum step", "For a percentage only: the fewest instances that it moves.");
const WARM_UP: (&str, &str) = ("Warm-up", "For this long, new instances count towards the next scale-out.");

pub fn simple(it: Lens<Simple>) -> AnyView {
    change(field!(it.value), it.memo(|it| it.adjustment))
}

pub fn simple_details(it: Lens<Simple>) -> AnyView {
    row![
        labelled("Change", field!(it.adjustment).choose(ADJUSTMENT)),
        labelled("Minimum step", field!(it.least).optional_integer(LEAST)),
        labelled(
            "Own cooldown",
            field!(it.cooldown).optional_duration((
                "Cooldown",
                "Applies after this rule, in place of the group's. Leave empty for the group's."
            ))
        ),
    ]
}

fn step_details(it: Lens<Steps>) -> AnyView {
    row![
        labelled("Change", field!(it.adjustment).choose(ADJUSTMENT)),
        labelled("Minimum step", field!(it.least).optional_integer(LEAST)),
        labelled("Warm-up", field!(it.warm_up).duration(WARM_UP))
    ]
}

fn tracking(rule: Lens<Rule>, it: Lens<Tracking>) -> AnyView {
    let app = it.app;
    let alarms =
        rule.memo(move |it| it.generated_alarms(app.read(|design| design.assumptions.scale_in_factor)));
    let generated = live(move || {
        list(alarms.get().iter().zip([Direction::Out, Direction::In]).map(|(alarm, way)| {
            div(
                "",
                row![
                    arrow(way),
                    format!(" {} for {} × {}", alarm.trigger(), alarm.count, words::duration(alarm.period()))
                ],
            )
        }))
    });
    let unit = Memo::new(move |_| {
        alarms.with(|it| it.first().map_or("", |alarm| alarm.watched(&alarm.conditions[0]).unit))
    });
    let words = row![
        "Keep ",
        metric(
            field!(it.metric),
            it.memo(|it| it.metric_type == MetricType::Custom),
            catalogue::can_be_tracked
        ),
        " near ",
        span(
            "together",
            row![
                field!(it.target)
                    .number(("Target", "The service works out how many instances bring the metric here.")),
                unit_suffix(unit)
            ]
        ),
        ". Warm-up ",
        field!(it.warm_up).duration(WARM_UP),
        " ",
        field!(it.disable_scale_in).checkbox(("Disable scale-in", "The rule then only adds instances.")),
    ];
    row![
        div("sentence", words),
        div("conversion", row!["The service generates these tasks, which cannot be edited:", generated])
    ]
}

fn tracking_details(it: Lens<Tracking>) -> AnyView {
    row![
        labelled(
            "Kind of metric",
            field!(it.metric_type)
                .choose(("Kind of metric", "One of the system's, or one that you report yourself."))
        ),
        labelled("Period", field!(it.period).period()),
        labelled(
            "Scale out after",
            field!(it.out_count).integer(("Periods before scale-out", "The service's default is 3."))
        ),
        labelled(
            "Scale in after",
            field!(it.in_count).integer(("Periods before scale-in", "The service's default is 15."))
        ),
        labelled(
            "Dimensions",
            field!(it.dimensions).pairs("+ Add dimension", "Requests per server need rulePool.")
        ),
    ]
}
